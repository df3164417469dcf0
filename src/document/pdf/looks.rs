//! Whether a glyph that its font names as one character has the shape of another.
//!
//! A font's map of names can be wrong, by damage or by design, and then the text layer gives an amount that nobody
//! sees. Each glyph of each font is held once against the characters of five fonts that we know.

use std::sync::{LazyLock, OnceLock};

use ab_glyph::{Font, FontRef};
use hayro::kurbo::{Affine, BezPath, Shape};

use crate::document::lettering::mask::Mask;
use crate::document::lettering::outline;
use crate::picture::Size;

/// Coarse enough that two fonts' characters look alike in it.
const GRID: Size = Size::new(7, 10);
/// Correlations: the other character must fit this well, and this much better than the one that is named.
const FITTING: f32 = 0.7;
const LEAD: f32 = 0.2;
/// No typeface's letter fits ours worse. One of another alphabet does.
const UNLIKE: f32 = 0.15;
/// Width over height.
const NARROW: f64 = 0.55;

const DIGITS: &str = "0123456789";
const CURRENCIES: &str = "$£€¥";
const LETTERS: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

static FONTS: LazyLock<Vec<FontRef<'static>>> = LazyLock::new(|| {
    let fonts = [
        dejavu::sans_condensed::regular(),
        dejavu::sans_condensed::bold(),
        dejavu::sans_mono::regular(),
        dejavu::serif::regular(),
        dejavu::serif::italic(),
    ];
    fonts.into_iter().filter_map(|bytes| FontRef::try_from_slice(bytes).ok()).collect()
});

/// A character, and its look in each of those fonts once that is needed.
struct Sample(char, OnceLock<Vec<Vec<f32>>>);

static SAMPLES: LazyLock<Vec<Sample>> =
    LazyLock::new(|| ('!'..='~').chain("£€¥¤".chars()).map(|character| Sample(character, OnceLock::new())).collect());

/// How well a look fits the best of these characters.
fn fit(own: &[f32], characters: impl Iterator<Item = char>) -> f32 {
    let samples = characters.filter_map(|character| SAMPLES.iter().find(|sample| sample.0 == character));
    let looks = samples.flat_map(|Sample(character, looks)| {
        looks.get_or_init(|| {
            FONTS.iter().filter_map(|font| look(&outline::of(font, font.glyph_id(*character))?)).collect()
        })
    });
    looks.map(|look| look.iter().zip(own).map(|(a, b)| a * b).sum::<f32>()).fold(-1.0, f32::max)
}

/// Small capitals are named as small letters, so the case does not count.
fn fit_as_named(own: &[f32], named: char) -> f32 {
    fit(own, [named.to_ascii_lowercase(), named.to_ascii_uppercase()].into_iter())
}

fn is_rather_one_of(others: &str, own: &[f32], named: char) -> bool {
    let least = FITTING.max(fit_as_named(own, named) + LEAD);
    least < 1.0 && fit(own, others.chars().filter(|&other| other != named)) > least
}

/// Whether a glyph is another digit or currency than it is named as. One such glyph changes an amount.
pub fn is_another_figure(named: char, outline: &BezPath) -> bool {
    // Our fonts give their "1" a foot, and many do not. No other digit is as narrow.
    let bounds = outline.bounding_box();
    let others = match named {
        '1' if bounds.width() < NARROW * bounds.height() => return false,
        '0'..='9' => DIGITS,
        '$' | '£' | '€' | '¥' | '¤' => CURRENCIES,
        _ => return false,
    };
    look(outline).is_some_and(|own| is_rather_one_of(others, &own, named))
}

/// Nothing unless it is named as a plain letter or digit. Typefaces differ too much for one letter to prove anything.
pub fn is_another_letter(text: &str, outline: &BezPath) -> Option<bool> {
    let (named, own) = (text.parse::<char>().ok().filter(char::is_ascii_alphanumeric)?, look(outline)?);
    Some(fit_as_named(&own, named) < UNLIKE || is_rather_one_of(LETTERS, &own, named))
}

/// Its ink in the grid, with a mean of 0 and a length of 1. A narrow "1" keeps its shape.
fn look(outline: &BezPath) -> Option<Vec<f32>> {
    let bounds = outline.bounding_box();
    let width = bounds.width().max(bounds.height() * NARROW);
    let scale = Affine::scale_non_uniform(f64::from(GRID.width) / width, f64::from(GRID.height) / bounds.height());
    let mask = Mask::of(outline, scale * Affine::translate((width / 2.0 - bounds.center().x, -bounds.y0)), GRID)?;
    let ink: Vec<f32> = mask.coverage().iter().map(|&covered| f32::from(covered)).collect();
    let mean = ink.iter().sum::<f32>() / ink.len() as f32;
    let length = ink.iter().map(|value| (value - mean).powi(2)).sum::<f32>().sqrt();
    (length > 0.0).then(|| ink.iter().map(|value| (value - mean) / length).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_digit_of_another_font_is_known_for_what_it_is() {
        for bytes in [dejavu::serif::bold(), dejavu::sans::oblique()] {
            let font = FontRef::try_from_slice(bytes).unwrap();
            let (mut noticed, mut false_alarms) = (0, 0);
            for drawn in '0'..='9' {
                let outline = outline::of(&font, font.glyph_id(drawn)).unwrap();
                for named in ('0'..='9').filter(|&named| is_another_figure(named, &outline)) {
                    *(if named == drawn { &mut false_alarms } else { &mut noticed }) += 1;
                }
            }
            assert!(false_alarms == 0 && noticed >= 80, "{noticed} of 90, and {false_alarms} false alarms");
        }
    }
}
