//! Marks that change what a page's words mean: tick boxes, strikes, raised marks and links.

use g6_page::{NOT_TICKED, TICKED, pattern};
use hayro::kurbo::Rect;

use super::pixels_of;
use super::survey::Survey;
use crate::document::text_layer::Word;
use crate::picture::{Raster, Size, View, controls};

/// In font sizes: the side of a drawn tick box, and the blank after it.
const BOX_SIZES: std::ops::Range<f64> = 0.55..2.0;
const GAPS_AFTER_A_BOX: std::ops::Range<f64> = 0.1..3.0;
/// A page with more small shapes is a chart, and one with more lines a map.
const MOST_DOTS: usize = 1200;
const MOST_LINES: usize = 5000;
/// Of a word's height, from its top: where a strike crosses it, and where an underline lies.
const STRIKE_LEVELS: std::ops::Range<f64> = 0.33..0.68;
const UNDERLINE_LEVELS: std::ops::Range<f64> = 0.8..1.05;
/// In font sizes: how far a strike and an underline go beyond their words. A chart's or a table's line goes further.
const OVERHANG_OF_A_STRIKE: f64 = 2.0;
const OVERHANG_OF_AN_UNDERLINE: f64 = 0.35;

fn box_word(is_ticked: bool, place: Rect, size: f64) -> Word {
    let rect = Rect::from_center_size(place.center(), (place.width(), size));
    Word::plain(if is_ticked { TICKED } else { NOT_TICKED }.into(), rect, size)
}

fn label_after(dot: Rect, words: &[Word]) -> Option<&Word> {
    words.iter().find(|word| {
        let (bounds, size) = (word.bounds(), f64::from(word.size));
        (dot.center().y - bounds.center().y).abs() < size / 2.0
            && GAPS_AFTER_A_BOX.contains(&((bounds.x0 - dot.x1) / size))
            && BOX_SIZES.contains(&(dot.height() / size))
            && word.text.contains(char::is_alphanumeric)
    })
}

/// A form's field knows its state. A drawn box is judged by its pixels, as one on a scan is.
pub fn add_boxes(
    words: &mut Vec<Word>,
    survey: &Survey,
    fields: &[(Rect, bool)],
    page: Size,
    draw: impl FnOnce(View) -> Raster,
) -> Vec<Rect> {
    /// Drawn pixels for each source pixel.
    const SCALE: f64 = 1.5;
    let dots = survey.drawings.dots.iter().filter(|_| survey.drawings.dots.len() <= MOST_DOTS);
    let is_a_field = |dot: &Rect| fields.iter().any(|(field, _)| field.overlaps(*dot));
    let mut drawn: Vec<Rect> =
        dots.copied().filter(|dot| !is_a_field(dot) && label_after(*dot, words).is_some()).collect();
    let all = drawn.clone();
    drawn.retain(|dot| !all.iter().any(|other| other.area() > dot.area() && other.contains(dot.center())));
    drawn.dedup();

    let mut boxes = fields.to_vec();
    if let Some(bounds) = drawn.iter().copied().reduce(|a, b| a.union(b)) {
        let region = pixels_of(bounds.inflate(12.0, 12.0), page);
        let grey = draw(View { region, size: region.size().scaled(SCALE) }).into_grey();
        let shown = |dot: Rect| {
            pixels_of(dot.inflate(2.0, 2.0), page).area().carried(region, grey.size.rect()).pixels_in(grey.size)
        };
        boxes.extend(drawn.into_iter().filter_map(|dot| Some((dot, controls::at(&grey, shown(dot))?.is_on))));
    }
    for &(place, is_ticked) in &boxes {
        let size = label_after(place, words).map_or(place.height(), |label| label.size.into());
        words.retain(|word| !place.contains(word.bounds().center()) || word.text.chars().count() > 3);
        words.push(box_word(is_ticked, place, size));
    }
    boxes.into_iter().map(|(place, _)| place).collect()
}

/// Returns where the underlines are.
pub fn strike_and_underline(words: &mut [Word], survey: &Survey) -> Vec<Rect> {
    let mut underlines = Vec::new();
    let mut order: Vec<usize> = (0..words.len()).collect();
    order.sort_by(|&a, &b| words[a].edges[1].total_cmp(&words[b].edges[1]));
    let tallest = f64::from(words.iter().map(|word| word.size).fold(0.0, f32::max));
    for line in survey.drawings.lines.iter().take(MOST_LINES) {
        let y = line.bounds.center().y;
        let near = &order[order.partition_point(|&at| words[at].bounds().y0 < y - UNDERLINE_LEVELS.end * tallest)
            ..order.partition_point(|&at| words[at].bounds().y0 <= y)];
        let is_crossed = |at: usize, levels: &std::ops::Range<f64>| {
            let bounds = words[at].bounds();
            let shared = Rect::new(bounds.x0.max(line.bounds.x0), y, bounds.x1.min(line.bounds.x1), y);
            let is_covered = || {
                survey.paints.at(shared).any(|(number, paint)| {
                    number >= line.paints
                        && paint.solid.is_some()
                        && paint.bounds.contains(shared.center())
                        && paint.bounds.height() > bounds.height() / 2.0
                })
            };
            levels.contains(&((y - bounds.y0) / bounds.height()))
                && shared.width() > 0.7 * bounds.width()
                && line.thickness < bounds.height() / 4.0
                && line.bounds.height() < 1.5 * bounds.height()
                && !words[at].style.turned
                && !is_covered()
        };
        let crossed = |levels: std::ops::Range<f64>, overhang: f64| {
            let crossed: Vec<usize> = near.iter().copied().filter(|&at| is_crossed(at, &levels)).collect();
            let text = crossed.iter().map(|&at| words[at].bounds()).reduce(|a, b| a.union(b));
            let fits = |text: Rect| (text.x0 - line.bounds.x0).max(line.bounds.x1 - text.x1) < overhang * text.height();
            if text.is_some_and(fits) { crossed } else { Vec::new() }
        };
        let struck = crossed(STRIKE_LEVELS, OVERHANG_OF_A_STRIKE);
        let underlined = crossed(UNDERLINE_LEVELS, OVERHANG_OF_AN_UNDERLINE);
        underlines.extend((!underlined.is_empty()).then_some(line.bounds));
        struck.into_iter().for_each(|at| words[at].style.struck = words[at].text.contains(char::is_alphanumeric));
        underlined.into_iter().for_each(|at| words[at].style.underlined = true);
    }
    underlines
}

/// `words` are in the order in which they were drawn. Raised cents become decimals.
pub fn raise(words: &mut Vec<Word>) {
    /// Of the size of the word before: how large a raised mark is at most, how near, and how far above its foot.
    const LARGEST: f32 = 0.85;
    const NEAREST: f32 = 0.25;
    const RISES: std::ops::Range<f32> = 0.18..0.85;
    words.dedup_by(|mark, word| {
        let ([_, _, right, bottom], [left, _, _, foot]) = (word.edges, mark.edges);
        let is_raised = mark.size < LARGEST * word.size
            && (left - right).abs() < NEAREST * word.size
            && RISES.contains(&((bottom - foot) / word.size));
        let are_cents = is_raised
            && pattern!(r"^\d\d$").is_match(&mark.text)
            && pattern!(r"^(?:[$€£]\d[\d,]*[.]?|\d+[.,])$").is_match(&word.text);
        if are_cents {
            word.text = format!("{}{}{}", word.text, if word.text.ends_with(['.', ',']) { "" } else { "." }, mark.text);
            word.edges[2] = mark.edges[2];
        }
        mark.style.raised = is_raised && !mark.style.turned;
        are_cents
    });
}

/// TeX draws an underscore as a short line on the baseline. `words` are in the order in which they were drawn.
pub fn join_at_underscores(words: &mut Vec<Word>, survey: &Survey) {
    /// In source pixels, a large font's widest letter.
    const LONGEST: f64 = 24.0;
    /// Of a word's height, from its top.
    const BASELINE: std::ops::Range<f64> = 0.68..0.95;
    let lines = survey.drawings.lines.iter().take(MOST_LINES).map(|line| line.bounds);
    let short: Vec<Rect> = lines.filter(|line| line.width() < LONGEST).take(MOST_DOTS).collect();
    words.dedup_by(|next, word| {
        let (left, right) = (word.bounds(), next.bounds());
        let gap = right.x0 - left.x1;
        let fills_the_gap = |line: &Rect| {
            line.x0 >= left.x1 - 0.5
                && line.x1 <= right.x0 + 0.5
                && line.width() > 0.6 * gap
                && BASELINE.contains(&((line.center().y - left.y0) / left.height()))
        };
        let is_joined =
            gap < left.height() * 0.7 && (left.y0 - right.y0).abs() < 1.0 && short.iter().any(fills_the_gap);
        if is_joined {
            (word.text, word.edges[2]) = (format!("{}_{}", word.text, next.text), next.edges[2]);
        }
        is_joined
    });
}

pub fn link(words: &mut [Word], links: &[(Rect, String)]) {
    for (place, address) in links {
        let inside = words.iter_mut().filter(|word| place.contains(word.bounds().center()));
        inside.for_each(|word| word.style.link = Some(address.clone()));
    }
}
