//! Glyphs joined into words.
//!
//! A PDF places each glyph by itself, and need not hold spaces. Glyphs that follow one another along a baseline form a
//! run, and a run is cut wherever its gap is clearly wider than its usual one: "T o t a l   5", set with wide letter
//! spacing, is two words.

use g6_page::{NOT_TICKED, Style, TICKED, script};
use hayro::kurbo::Vec2;
use unicode_normalization::UnicodeNormalization;

use super::glyph::{EM, Glyph, Ink};
use super::{leaders, pixels_of};
use crate::document::text_layer::{Patch, TextLayer, Word, edges};
use crate::picture::Size;

/// These are shares of the font's size. The narrowest space in justified text is about a fifth.
const LEAST_SPACE: f64 = 0.14;
const WIDEST_LETTER_SPACING: f64 = 0.45;
const TIGHTEST_LETTER_SPACING: f64 = 0.0;
/// A glyph that is further than this from the baseline is a footnote mark or an index.
const OFF_THE_BASELINE: f64 = 0.2;
/// The same for one that is so much smaller than its neighbour.
const SMALLER: f64 = 0.85;
const SMALL_AND_OFF_THE_BASELINE: f64 = 0.1;
/// A glyph further along than this begins another run.
const WIDEST_GAP_IN_A_RUN: f64 = 1.0;

/// The cosine of the angle by which two letters of one word may differ, as on a curve.
const SAME_DIRECTION: f64 = 0.8;
/// The sine of the angle, about six degrees, from which text is slanted on purpose and not by a scanner.
const SLANTED: f64 = 0.1;
/// Of the size of most of the text: the least for a watermark or a stamp.
const SMALLEST_STAMP: f64 = 1.6;

pub fn layer(glyphs: &[Glyph], rules: &[[f32; 4]], page: Size) -> TextLayer {
    let glyphs: Vec<&Glyph> = glyphs.iter().collect();
    let mut by_turns = [0; 4];
    glyphs.iter().for_each(|glyph| by_turns[usize::from(turns(glyph))] += 1);
    let main_turns = (0..4).rev().max_by_key(|&turns| by_turns[usize::from(turns)]).unwrap_or(0);
    let mut sizes: Vec<f64> = glyphs.iter().map(|glyph| glyph.size).collect();
    let usual_size =
        if sizes.is_empty() { 0.0 } else { *sizes.select_nth_unstable_by(glyphs.len() / 2, f64::total_cmp).1 };
    let is_crooked = glyphs.iter().filter(|glyph| is_slanted(glyph)).count() * 2 > glyphs.len();
    let has_backward_text = glyphs.iter().any(|glyph| glyph.text.as_deref().is_some_and(script::is_right_to_left));

    let mut layer = TextLayer { turns: main_turns, ..TextLayer::default() };
    let mut upright: Vec<[f32; 4]> = rules.iter().copied().filter(|[left, _, right, _]| left == right).collect();
    upright.sort_by(|a, b| a[0].total_cmp(&b[0]));
    for run in
        glyphs.chunk_by(|a, b| continues(a, b) && !are_in_two_cells(a, b, &upright)).flat_map(leaders::parts_between)
    {
        let words = split(run);
        // A turned label, as on a chart's axis, stays in one piece, since the layout knows only one direction.
        let turned = turns(run[0]) != main_turns || (is_slanted(run[0]) && !is_crooked);
        let is_stamp = is_a_stamp(run, turned, usual_size, &glyphs);
        for words in words.chunks(if turned || is_stamp { words.len().max(1) } else { 1 }) {
            let own = || words.iter().flatten();
            let Some(bounds) = own().map(|glyph| glyph.bounds).reduce(|a, b| a.union(b)) else { continue };
            let Some(texts) = words.iter().map(|word| spelt(word)).collect::<Option<Vec<_>>>() else {
                let is_text = !own().all(|glyph| is_part_of_a_tall_sign(glyph));
                layer.patches.extend(is_text.then(|| Patch { rect: pixels_of(bounds, page), sharpness: None }));
                continue;
            };
            let first = own()
                .find(|glyph| glyph.text.as_ref().is_some_and(|text| text.contains(char::is_alphanumeric)))
                .unwrap_or(&words[0][0]);
            let lowest = own()
                .map(|glyph| glyph.bounds)
                .max_by(|a, b| a.y1.total_cmp(&b.y1))
                .filter(|_| turned && main_turns == 0);
            let foot = lowest.map(|lowest| {
                edges(hayro::kurbo::Rect::from_center_size(
                    (lowest.center().x, lowest.y1 - first.size * 0.3),
                    (first.size, first.size),
                ))
            });
            let colour = if let Ink::Plain { colour, .. } = first.ink { colour } else { [0; 3] };
            let style = Style { bold: first.bold, italic: first.italic, turned, colour, ..Style::default() };
            let text = if has_backward_text { with_brackets_turned(texts.join(" ")) } else { texts.join(" ") };
            let list = if is_stamp { &mut layer.stamps } else { &mut layer.words };
            list.extend((!text.is_empty()).then(|| Word { style, foot, ..Word::plain(text, bounds, first.size) }));
        }
    }
    layer.words.dedup_by(joins_its_column);
    layer
}

/// Two numbers that fill their cells may stand closer than a space. `upright` rules are in order from the left.
fn are_in_two_cells(a: &Glyph, b: &Glyph, upright: &[[f32; 4]]) -> bool {
    /// Of the font's size. The digits of one number stand closer.
    const LEAST_GAP: f64 = 0.02;
    let is_a_digit = |glyph: &Glyph| glyph.text.as_ref().is_some_and(|text| text.contains(char::is_numeric));
    if !b.begins_a_string || !is_a_digit(a) || !is_a_digit(b) || gap(a, b) < LEAST_GAP {
        return false;
    }
    let (from, to) = (a.bounds.center(), b.bounds.center());
    let further = &upright[upright.partition_point(|rule| f64::from(rule[0]) <= from.x)..];
    let mut between = further.iter().take_while(|rule| f64::from(rule[0]) < to.x);
    between.any(|&[_, top, _, bottom]| (top..bottom).contains(&(to.y as f32)))
}

/// Upright Chinese and Japanese goes on in the column to the left.
fn joins_its_column(next: &mut Word, column: &mut Word) -> bool {
    /// In font sizes.
    const WIDEST_GAP: f32 = 1.5;
    let is_a_column = |word: &Word| word.style.turned && word.text.starts_with(script::is_unspaced);
    let gap = (column.edges[0] - next.edges[2]) / column.size;
    let is_next = is_a_column(column)
        && is_a_column(next)
        && (-0.5..WIDEST_GAP).contains(&gap)
        && (column.edges[1] - next.edges[1]).abs() < WIDEST_GAP * column.size;
    if is_next {
        column.text += &next.text;
        column.edges = edges(column.bounds().union(next.bounds()));
    }
    is_next
}

/// TeX builds a formula's tall brackets from pieces that hang far below the baseline, and a reader would take them for
/// letters.
fn is_part_of_a_tall_sign(glyph: &Glyph) -> bool {
    /// No letter's tail is as long.
    const DEPTH: f64 = 0.45 * EM;
    glyph.shape.outline.is_some() && glyph.shape.bounds.is_some_and(|ink| ink.y0 < -DEPTH && ink.y1 < DEPTH)
}

fn is_slanted(glyph: &Glyph) -> bool {
    let Vec2 { x, y } = glyph.direction();
    x.abs().min(y.abs()) > SLANTED
}

/// Large text that is turned, or that is faint and lies across other text. A large grey title does neither.
fn is_a_stamp(run: &[&Glyph], is_turned: bool, usual_size: f64, all: &[&Glyph]) -> bool {
    const FAINT: f32 = 0.75;
    const PALE: u8 = 150;
    let first = run[0];
    let is_faint = match first.ink {
        Ink::Plain { colour, opacity } => opacity < FAINT || crate::picture::luma(&colour) > PALE,
        _ => true,
    };
    let is_large = first.size >= SMALLEST_STAMP * usual_size;
    let lies_across = |own: &&Glyph| {
        own.inked().is_some_and(|inked| {
            all.iter().any(|other| other.size * SMALLEST_STAMP <= own.size && inked.contains(other.bounds.center()))
        })
    };
    let is_see_through = matches!(first.ink, Ink::Plain { opacity, .. } if opacity < FAINT);
    (is_turned && (is_large || (is_see_through && is_slanted(first))))
        || (is_large && is_faint && run.iter().any(lies_across))
}

/// Where text runs from the right, some programs name a bracket by its shape and some by its meaning.
fn with_brackets_turned(word: String) -> String {
    const PAIRS: [(char, char); 3] = [('(', ')'), ('[', ']'), ('{', '}')];
    let inner = word.trim_end_matches(['.', ',', '،', ':']);
    let is_reversed = PAIRS
        .iter()
        .any(|&(open, close)| (inner.starts_with(close) || inner.ends_with(open)) && inner.chars().count() > 1);
    let turned = |own: char| {
        PAIRS
            .iter()
            .find_map(|&(open, close)| [(open, close), (close, open)].into_iter().find(|(from, _)| *from == own))
            .map_or(own, |(_, to)| to)
    };
    if is_reversed { word.chars().map(turned).collect() } else { word }
}

/// Roughly, for glyphs in the order in which they are drawn.
pub fn are_one_word(a: &Glyph, b: &Glyph) -> bool {
    !a.is_space() && !b.is_space() && a.paints_beneath == b.paints_beneath && continues(a, b) && gap(a, b) < LEAST_SPACE
}

fn turns(glyph: &Glyph) -> u8 {
    match glyph.direction() {
        Vec2 { x, y } if x.abs() >= y.abs() => {
            if x >= 0.0 {
                0
            } else {
                2
            }
        }
        Vec2 { y, .. } => {
            if y > 0.0 {
                1
            } else {
                3
            }
        }
    }
}

/// The blank between two glyphs, in either order along the baseline, as a share of the font's size.
fn gap(a: &Glyph, b: &Glyph) -> f64 {
    let start = (b.origin - a.origin).dot(a.direction());
    (start - a.width()).max(-start - b.width()) / a.size.max(b.size)
}

pub fn continues(a: &Glyph, b: &Glyph) -> bool {
    let is_mark = a.width() == 0.0 || b.width() == 0.0;
    let rise = (b.origin - a.origin).cross(a.direction()).abs() / a.size.max(b.size);
    let is_smaller = !is_mark && a.size.min(b.size) < SMALLER * a.size.max(b.size);
    // Going back further than its own width, a glyph begins the text anew.
    let step = (b.origin - a.origin).dot(a.direction());
    let restarts = step < 0.0 && gap(a, b) > LEAST_SPACE && !b.text.as_deref().is_some_and(script::is_right_to_left);
    (is_mark || a.direction().dot(b.direction()) > SAME_DIRECTION)
        && rise < if is_smaller { SMALL_AND_OFF_THE_BASELINE } else { OFF_THE_BASELINE }
        && gap(a, b) < WIDEST_GAP_IN_A_RUN
        && (is_mark || !restarts)
}

/// A run's words, each with its glyphs in the order in which they stand.
fn split<'a>(run: &[&'a Glyph]) -> Vec<Vec<&'a Glyph>> {
    /// Fewer glyphs do not show their usual spacing.
    const FEWEST_TO_JUDGE: usize = 4;
    let along = run[0].direction();
    let mut run = run.to_vec();
    run.sort_by(|a, b| a.origin.to_vec2().dot(along).total_cmp(&b.origin.to_vec2().dot(along)));
    let mut gaps: Vec<f64> = run.windows(2).map(|pair| gap(pair[0], pair[1])).collect();
    gaps.sort_by(f64::total_cmp);
    let usual = gaps
        .get(gaps.len() / 3)
        .copied()
        .filter(|&usual| run.len() >= FEWEST_TO_JUDGE && usual < WIDEST_LETTER_SPACING);
    let widest = usual.unwrap_or(0.0).max(TIGHTEST_LETTER_SPACING) + LEAST_SPACE;

    let (mut words, mut after_space) = (Vec::<Vec<&Glyph>>::new(), false);
    for glyph in run {
        if glyph.is_space() {
            after_space = true;
            continue;
        }
        // Some programs write a space and then step back over it.
        let limit = if std::mem::take(&mut after_space) { LEAST_SPACE / 2.0 } else { widest };
        let nearest = |word: &[&Glyph]| word.iter().rev().take(2).map(|last| gap(last, glyph)).fold(f64::MAX, f64::min);
        let is_a_box = |glyph: &Glyph| matches!(glyph.text.as_deref(), Some("☐" | "☑" | "☒"));
        match words.last_mut().filter(|word| nearest(word) < limit && !is_a_box(glyph) && !is_a_box(word[0])) {
            Some(word) => word.push(glyph),
            None => words.push(vec![glyph]),
        }
    }
    words
}

/// Nothing if a glyph names no character.
fn spelt(word: &[&Glyph]) -> Option<String> {
    let as_ascii = |mut text: String, glyph: &&Glyph| {
        text += glyph.text.as_deref().filter(|own| own.bytes().all(|byte| byte.is_ascii_graphic()))?;
        Some(text)
    };
    // Most words need nothing of what follows.
    if let Some(text) = word.iter().try_fold(String::with_capacity(word.len()), as_ascii) {
        return Some(text);
    }
    let is_usable =
        |character: char| !character.is_control() && !matches!(character, '\u{e000}'..='\u{f8ff}' | '\u{fffd}');
    let texts: Option<Vec<&str>> =
        word.iter().map(|glyph| glyph.text.as_deref().filter(|text| text.chars().all(is_usable))).collect();
    let Some(mut texts) = texts else {
        // A symbol font's bullet, tick or arrow.
        let [only] = word else { return None };
        match only.text.as_deref()? {
            // Those of Wingdings.
            "\u{f06f}" | "\u{f070}" | "\u{f0a8}" => return Some(NOT_TICKED.into()),
            "\u{f078}" | "\u{f0fd}" | "\u{f0fe}" => return Some(TICKED.into()),
            _ => {}
        }
        let is_symbol = only.text.as_ref()?.starts_with(|c| ('\u{f000}'..='\u{f0ff}').contains(&c));
        return is_symbol.then(|| "•".into());
    };
    script::into_logical_order(&mut texts, |text| text);
    let mut text = String::new();
    for character in texts.into_iter().flat_map(str::chars) {
        match character {
            '\u{ad}' => text.push('-'),
            // Ligatures, and the shapes that Arabic letters take within a word.
            '\u{fb00}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}' => text.extend(character.nfkc()),
            // Radicals that look like ordinary characters, and the punctuation of upright columns.
            '\u{2f00}'..='\u{2fdf}' | '\u{fe10}'..='\u{fe19}' | '\u{fe30}'..='\u{fe48}' => {
                text.extend(character.nfkc())
            }
            '☐' => text += NOT_TICKED,
            '☑' | '☒' => text += TICKED,
            _ => text.push(character),
        }
    }
    Some(text.nfc().collect())
}
