//! From the glyphs that a file draws to the characters that a person reads.

use std::collections::HashMap;

use g6_page::script;
use hayro::kurbo::Vec2;

use super::glyph::{EM, Glyph};

/// Of the font's size: how far apart the two prints of a bold letter or a shadow lie. Two "l" are 0.2 apart.
const DOUBLE_PRINT: f64 = 0.12;
/// Of the font's size: the usual width of a letter, which gives the size of a font that does not tell it.
const USUAL_WIDTH: f64 = 0.52;

/// Gives the glyphs of a stretch the text that the file says they stand for, unless they show other digits.
pub fn name_anew(glyphs: &mut [Glyph], actual: &str) {
    let Some(first) = glyphs.first() else { return };
    let own: String = glyphs.iter().filter_map(|glyph| glyph.text.as_deref()).collect();
    let those = |text: &str, keep: fn(&char) -> bool| text.chars().filter(keep).collect::<String>();
    let has_other_digits = own.contains(|digit: char| digit.is_ascii_digit())
        && those(&own, char::is_ascii_digit) != those(actual, char::is_ascii_digit);
    // A file that names its glyphs in plain letters is believed before what it says of them.
    let is_plain = glyphs.iter().all(|glyph| {
        glyph.text.as_ref().is_some_and(|text| text.chars().all(|letter| letter.is_ascii_graphic() || letter == ' '))
    });
    // A font may name a ligature by its first letter.
    let is_a_ligature = glyphs.len() == 1 && actual.starts_with(&own) && actual.chars().all(char::is_alphabetic);
    let is_one_line =
        glyphs.iter().all(|glyph| (glyph.origin - first.origin).cross(first.direction()).abs() < first.size / 2.0);
    if has_other_digits || (is_plain && !is_a_ligature) || !is_one_line || actual.is_empty() || own == actual {
        return;
    }
    let (direction, start) = (first.direction(), first.origin);
    let along = |glyph: &Glyph| (glyph.origin - start).dot(direction);
    let (from, to) = glyphs
        .iter()
        .fold((f64::MAX, f64::MIN), |(from, to), glyph| (from.min(along(glyph)), to.max(along(glyph) + glyph.width())));
    let bounds = glyphs.iter().map(|glyph| glyph.bounds).fold(first.bounds, |a, b| a.union(b));
    glyphs
        .iter_mut()
        .for_each(|glyph| (glyph.text, glyph.advance, glyph.origin) = (Some("".into()), Vec2::ZERO, start));
    let first = &mut glyphs[0];
    (first.text, first.bounds, first.origin, first.advance) =
        (Some(actual.into()), bounds, start + direction * from, direction * (to - from));
}

/// A font of drawings has whatever units it likes, so its size is taken from its letters' widths.
pub fn measure_drawn_fonts(glyphs: &mut [Glyph]) {
    let mut widths: HashMap<u64, (f64, f64)> = HashMap::new();
    for glyph in glyphs.iter().filter(|glyph| glyph.shape.outline.is_none()) {
        let (sum, count) = widths.entry(glyph.size.to_bits()).or_default();
        (*sum, *count) = (*sum + glyph.shape.width, *count + 1.0);
    }
    for glyph in glyphs.iter_mut().filter(|glyph| glyph.shape.outline.is_none()) {
        let (sum, count) = widths[&glyph.size.to_bits()];
        if !(EM / 5.0..2.0 * EM).contains(&(sum / count)) {
            glyph.measure(sum / count / USUAL_WIDTH);
        }
    }
}

pub fn mended(mut glyphs: Vec<Glyph>) -> Vec<Glyph> {
    glyphs.retain(|glyph| glyph.text.as_deref() != Some(""));
    let mut glyphs = with_accents(without_doubles(glyphs));
    turn_upright_columns(&mut glyphs);
    glyphs
}

/// Bold type and shadows are often made by printing each letter, word or line again, a hair apart.
fn without_doubles(mut glyphs: Vec<Glyph>) -> Vec<Glyph> {
    /// How many neighbours in the order of places may be the same print.
    const REACH: usize = 12;
    let mut order: Vec<usize> = (0..glyphs.len()).collect();
    // Lines are a source pixel or more apart in any band, so two bandings catch every pair.
    let mut is_double = vec![false; glyphs.len()];
    for shift in [0.0, 0.5] {
        order.sort_by_cached_key(|&at| {
            ((glyphs[at].origin.y / 8.0 + shift) as i32, (glyphs[at].origin.x * 16.0) as i32)
        });
        for (place, &at) in order.iter().enumerate() {
            let (own, reach) = (&glyphs[at], DOUBLE_PRINT * glyphs[at].size);
            let near = order[place + 1..]
                .iter()
                .take(REACH)
                .take_while(|&&other| (glyphs[other].origin.x - own.origin.x).abs() < reach);
            let is_the_same = |&&other: &&usize| {
                glyphs[other].text == own.text
                    && (glyphs[other].origin.y - own.origin.y).abs() < reach
                    && (glyphs[other].size - own.size).abs() < reach
            };
            let doubles: Vec<usize> = near.filter(is_the_same).copied().collect();
            for other in doubles {
                is_double[at.max(other)] = true;
                let is_shifted = glyphs[at].origin != glyphs[other].origin && glyphs[at].ink == glyphs[other].ink;
                glyphs[at.min(other)].bold |= is_shifted;
            }
        }
    }
    let mut is_double = is_double.into_iter();
    glyphs.retain(|_| is_double.next() == Some(false));
    glyphs
}

fn combining(accent: &str) -> Option<char> {
    const ACCENTS: [(&str, char); 13] = [
        ("`", '\u{300}'),
        ("´", '\u{301}'),
        ("ˆ", '\u{302}'),
        ("˜", '\u{303}'),
        ("¯", '\u{304}'),
        ("˘", '\u{306}'),
        ("˙", '\u{307}'),
        ("¨", '\u{308}'),
        ("˚", '\u{30a}'),
        ("˝", '\u{30b}'),
        ("ˇ", '\u{30c}'),
        ("¸", '\u{327}'),
        ("˛", '\u{328}'),
    ];
    ACCENTS
        .iter()
        .filter(|_| !accent.starts_with(|first: char| first.is_ascii_alphanumeric()))
        .find(|(alone, _)| *alone == accent)
        .map(|(_, mark)| *mark)
}

/// TeX draws an accent by itself, over the letter that it draws next or has just drawn.
fn with_accents(mut glyphs: Vec<Glyph>) -> Vec<Glyph> {
    for at in 0..glyphs.len() {
        let Some(mark) = glyphs[at].text.as_deref().and_then(combining) else { continue };
        let centre = glyphs[at].bounds.center();
        let is_its_letter = |&other: &usize| {
            glyphs.get(other).is_some_and(|letter| {
                letter.bounds.inflate(0.0, letter.size / 2.0).contains(centre)
                    && letter.text.as_ref().is_some_and(|text| text.starts_with(char::is_alphabetic))
            })
        };
        if let Some(letter) = [at + 1, at.wrapping_sub(1)].into_iter().find(is_its_letter) {
            glyphs[letter].text =
                glyphs[letter].text.as_ref().map(|text| format!("{}{mark}", text.replace('ı', "i")).into());
            glyphs[at].text = Some("".into());
        }
    }
    glyphs.retain(|glyph| glyph.text.as_deref() != Some(""));
    glyphs
}

/// Browsers set Japanese in columns by placing each upright glyph under the last.
fn turn_upright_columns(glyphs: &mut [Glyph]) {
    const FEWEST: usize = 4;
    let is_unspaced = |glyph: &Glyph| {
        glyph.text.as_ref().is_some_and(|text| {
            text.starts_with(|first| script::is_unspaced(first) || ('\u{fe10}'..='\u{fe4f}').contains(&first))
        })
    };
    let is_under = |above: &Glyph, below: &Glyph| {
        let step = (below.bounds.center() - above.bounds.center()) / above.size;
        is_unspaced(above) && is_unspaced(below) && step.x.abs() < 0.3 && (0.7..1.3).contains(&step.y)
    };
    for glyph in glyphs.chunk_by_mut(is_under).filter(|column| column.len() >= FEWEST).flatten() {
        glyph.advance = Vec2::new(0.0, glyph.size);
        glyph.origin = glyph.bounds.center() - glyph.advance / 2.0;
    }
}
