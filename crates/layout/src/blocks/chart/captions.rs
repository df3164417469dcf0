//! A chart's labels, and the axes that they line up along.

use std::ops::Range;

use g6_page::value::{self, Notation, atoms};
use g6_page::{Reading, Rect, Word};
use rust_decimal::prelude::ToPrimitive;

/// In font sizes: the widest space within one label. Labels may stand closer than the cells of a table.
const WIDEST_SPACE: f32 = 0.7;
/// Of the step from one category to the next: how much it varies.
pub const UNEVENNESS: f32 = 0.2;

/// Words with only spaces between them.
#[derive(Clone)]
pub struct Caption {
    pub words: Range<usize>,
    pub rect: Rect,
    /// In source pixels, without a bullet that a swatch was read as.
    pub place: Rect,
    pub size: f32,
    /// The amount that it consists of, unless that is a year.
    pub amount: Option<f32>,
    pub has_cents: bool,
}

/// The way in which the categories or the ticks follow one another.
#[derive(Clone, Copy, PartialEq)]
pub enum Axis {
    Level,
    Upright,
}

impl Axis {
    pub fn along(self, caption: &Caption) -> f32 {
        let (x, y) = caption.rect.area().centre();
        (if self == Self::Level { x } else { y }) as f32
    }

    /// The edge that an axis's labels have in common, and which faces the chart. It grows towards the values.
    pub fn edge(self, caption: &Caption) -> f32 {
        if self == Self::Level { -(caption.rect.top as f32) } else { caption.rect.right as f32 }
    }

    pub fn other(self) -> Self {
        if self == Self::Level { Self::Upright } else { Self::Level }
    }

    /// The sets of captions that could be one axis, each in its order.
    pub fn lines(self, captions: impl Iterator<Item = Caption>, tolerance: f32) -> Vec<Vec<Caption>> {
        let mut captions: Vec<Caption> = captions.collect();
        captions.sort_by(|a, b| self.edge(a).total_cmp(&self.edge(b)));
        let lines = captions.chunk_by(|a, b| self.edge(b) - self.edge(a) < tolerance * a.size);
        let mut lines: Vec<Vec<Caption>> = lines.map(<[_]>::to_vec).collect();
        lines.iter_mut().for_each(|line| line.sort_by(|a, b| self.along(a).total_cmp(&self.along(b))));
        lines
    }
}

pub fn of(reading: &Reading) -> Vec<Caption> {
    let mut begins_a_cell = vec![false; reading.words.len()];
    let cells = reading.tables().flat_map(|table| table.rows.iter().flatten());
    cells.filter_map(|cell| cell.words.first()).for_each(|&first| begins_a_cell[first] = true);
    let goes_on = |&last: &usize, &next: &usize| {
        let (last, word) = (&reading.words[last], &reading.words[next]);
        !begins_a_cell[next] && last.gap_to(word).max(word.gap_to(last)) < WIDEST_SPACE * word.size
    };
    let mut captions = Vec::new();
    for line in &reading.lines {
        let numbers: Vec<usize> = line.words.clone().collect();
        captions.extend(numbers.chunk_by(goes_on).map(|words| caption(reading, words[0]..words[0] + words.len())));
    }
    captions
}

fn caption(reading: &Reading, words: Range<usize>) -> Caption {
    let own = &reading.words[words.clone()];
    let written = own.iter().filter(|word| word.text.contains(char::is_alphanumeric));
    let amount = amount_in(own);
    Caption {
        rect: whole_rect(own),
        place: written.map(|word| word.place).reduce(Rect::union).unwrap_or(own[0].place),
        size: own[0].size,
        amount: amount.as_ref().and_then(|amount| amount.signed().to_f32()),
        has_cents: amount.is_some_and(|amount| amount.has_cents()),
        words,
    }
}

/// The only value of words that begin with it.
fn amount_in(words: &[Word]) -> Option<value::Amount> {
    let first = &words[0];
    let has_digits = words.iter().take(2).any(|word| word.text.contains(char::is_numeric));
    if first.text.starts_with(char::is_alphabetic) || first.style.struck || !has_digits {
        return None;
    }
    let atoms = atoms::of_text(&g6_page::joined(words));
    let [only] = value::all_in(&atoms, 0..atoms.len(), Notation::default()).try_into().ok()?;
    only.amount().filter(|_| only.atoms.start == 0 && !value::is_year(&atoms[0].text)).cloned()
}

/// A label on its side has only its foot in `rect`, and it is its other end that lines up with the axis.
fn whole_rect(words: &[Word]) -> Rect {
    let (rect, word) = (words.iter().map(|word| word.rect).fold(words[0].rect, Rect::union), &words[0]);
    let is_sideways = word.style.turned && word.place.height() > word.place.width();
    let length = u64::from(word.place.height()) * u64::from(rect.width()) / u64::from(word.place.width().max(1));
    if is_sideways { Rect { top: rect.bottom.saturating_sub(length as u32), ..rect } } else { rect }
}
