//! Finding what must not be shown in a reading of a page. Everything here is pure.
//!
//! A reader seldom gets a key exactly right, so nothing depends on that: a secret is known by its prefix, its label or
//! its randomness, and a card or an account by its shape. What is found is widened to whole words, to the pieces that a
//! reader split off, and to the lines on which it goes on.

mod fuzzy;
mod looks;
mod named;
mod recovery;
#[cfg(test)]
mod tests;

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::picture::{Rect, Size};
use crate::read::{Reading, Word};

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Secret,
    Email,
    Card,
    Iban,
    Phone,
}

impl Kind {
    pub const ALL: [Self; 5] = [Self::Secret, Self::Email, Self::Card, Self::Iban, Self::Phone];

    pub fn name(self) -> &'static str {
        match self {
            Self::Secret => "secret",
            Self::Email => "email",
            Self::Card => "card",
            Self::Iban => "iban",
            Self::Phone => "phone",
        }
    }
}

/// The boxes, in source pixels, of everything of one kind.
pub fn of_kind(reading: &Reading, kind: Kind) -> Vec<Rect> {
    let mut places = Vec::new();
    for (number, line) in reading.lines.iter().enumerate() {
        // With the next line, for a number that is wrapped, and the one before, for a label above its value.
        let first = reading.lines[number.saturating_sub(1)].words.start;
        let last = reading.lines.get(number + 1).map_or(line.words.end, |next| next.words.end);
        let text = Spelt::of(&reading.words, first..last, &line.words);
        for found in
            looks::find(kind, &text.text).into_iter().filter(|found| line.words.contains(&text.word_at(found.start)))
        {
            let words = text.word_at(found.start)..text.word_at(found.end - 1) + 1;
            let mut here = boxes(
                reading,
                if kind == Kind::Secret { widened(reading, words.clone(), &line.words) } else { words.clone() },
            );
            if let Some(first) = here.first_mut().filter(|first| first.left == reading.words[words.start].place.left) {
                first.left += text.width_before(found.start, &reading.words[words.start]);
            }
            let is_closed = text.text[found.end..].starts_with(['@', '"']);
            if kind == Kind::Secret && !is_closed {
                here.extend(wrapped_rest(reading, number, words.end));
            }
            places.extend(here);
        }
    }
    if kind == Kind::Secret {
        places.extend(key_blocks(reading));
        places.extend(recovery::phrases(reading).into_iter().flat_map(|words| boxes(reading, words)));
    }
    let mut places = with_unread_ink(places, reading);
    places.extend(reading.codes.iter().filter(|code| !looks::find(kind, &code.text).is_empty()).map(|code| code.place));
    places
}

/// The boxes of every place where `sought` stands, despite small reading errors.
pub fn of_text(reading: &Reading, sought: &str) -> Vec<Rect> {
    fuzzy::find(&reading.words, sought).into_iter().flat_map(|words| boxes(reading, words)).collect()
}

/// What to fill for a find. A word's box may clip its tallest letters and its tails, so it gets a margin. Sideways, that
/// ends in the middle of a space, which keeps the next word legible.
pub fn with_margin(place: Rect, reading: &Reading, page: Size) -> Rect {
    /// In heights of the find. A narrower gap may lie between two letters of the find itself.
    const NARROWEST_SPACE: f32 = 0.2;
    let is_a_code = reading.codes.iter().any(|code| code.place == place);
    let margin = place.height().min(place.width()) / if is_a_code { 25 } else { 4 } + 2;
    let padded = place.padded(margin, margin, page);
    let is_on_its_line = |other: &Rect| other.intersection(place).height() * 2 > other.height().min(place.height());
    let beside: Vec<Rect> = reading.words.iter().map(|word| word.place).filter(is_on_its_line).collect();
    let before = beside.iter().filter(|word| word.left < place.left).map(|word| place.left.saturating_sub(word.right));
    let after = beside.iter().filter(|word| word.right > place.right).map(|word| word.left.saturating_sub(place.right));
    let reach = |gap: Option<u32>| match gap {
        Some(gap) if gap as f32 >= NARROWEST_SPACE * place.height() as f32 => margin.min(gap / 2),
        _ => margin,
    };
    Rect {
        left: place.left.saturating_sub(reach(before.min())),
        right: padded.right.min(place.right + reach(after.min())),
        ..padded
    }
}

/// Some words as one text, with a line break where a line ends.
struct Spelt {
    text: String,
    first_word: usize,
    /// Where each word begins in `text`.
    starts: Vec<usize>,
}

impl Spelt {
    fn of(words: &[Word], range: Range<usize>, line: &Range<usize>) -> Self {
        let (mut text, mut starts) = (String::new(), Vec::new());
        for at in range.clone() {
            let is_apart = at > range.start && !words[at - 1].is_followed_by(&words[at]);
            text.push(match at {
                _ if at == line.start || at == line.end => '\n',
                _ if is_apart => '\t',
                _ => ' ',
            });
            starts.push(text.len());
            text += &words[at].text;
        }
        Self { text, first_word: range.start, starts }
    }

    fn word_at(&self, byte: usize) -> usize {
        self.first_word + self.starts.partition_point(|&start| start <= byte).saturating_sub(1)
    }

    /// How much of a word such as "password=hunter2" may stay in view. Letters vary in width, so this errs far low.
    fn width_before(&self, byte: usize, word: &Word) -> u32 {
        const SAFE_SHARE: f32 = 0.6;
        let before = byte.saturating_sub(self.starts[self.word_at(byte) - self.first_word]);
        let is_level = word.place.width() > 2 * word.place.height();
        if is_level {
            (word.place.width() as f32 * SAFE_SHARE * before as f32 / word.text.len() as f32) as u32
        } else {
            0
        }
    }
}

/// One box for each line that the words are on.
fn boxes(reading: &Reading, words: Range<usize>) -> Vec<Rect> {
    let lines = reading.lines[reading.lines.partition_point(|line| line.words.end <= words.start)..].iter();
    let parts = lines
        .take_while(|line| line.words.start < words.end)
        .map(|line| line.words.start.max(words.start)..line.words.end.min(words.end));
    parts.filter_map(|part| reading.place(part)).collect()
}

/// With the neighbours on its line that are pieces of the same key.
fn widened(reading: &Reading, mut words: Range<usize>, line: &Range<usize>) -> Range<usize> {
    /// In font sizes: less than any real space, and more than any.
    const TOUCHING: f32 = 0.2;
    const APART: f32 = 1.0;
    let is_piece = |piece: &Word, left: &Word, right: &Word| {
        let gap = left.gap_to(right) / piece.size;
        gap < TOUCHING || (gap < APART && looks::is_piece_of_a_key(&piece.text))
    };
    let all = &reading.words;
    while words.start > line.start
        && is_piece(&all[words.start - 1], &all[words.start - 1], &all[words.start])
        && !all[words.start - 1].text.ends_with([':', '='])
    {
        words.start -= 1;
    }
    while words.end < line.end && is_piece(&all[words.end], &all[words.end - 1], &all[words.end]) {
        words.end += 1;
    }
    words
}

/// A key that ends its line goes on below for as long as the next line begins with more of it.
fn wrapped_rest(reading: &Reading, line: usize, end: usize) -> Vec<Rect> {
    let (mut rest, mut above) = (Vec::new(), &reading.lines[line]);
    let mut words = widened(reading, end - 1..end, &above.words);
    for below in &reading.lines[line + 1..] {
        let (last, first) = (&reading.words[words.end - 1], &reading.words[below.words.start]);
        let is_next_line =
            (first.rect.top as f32) < last.rect.bottom as f32 + last.size && first.rect.left < last.rect.right;
        let is_all_of_it = below.words.len() == 1 && looks::could_end_a_key(&first.text);
        if words.end < above.words.end
            || !is_next_line
            || !(is_all_of_it || looks::is_piece_of_a_key(&first.text))
            || looks::is_assignment(&first.text)
        {
            break;
        }
        (words, above) = (widened(reading, below.words.start..below.words.start + 1, &below.words), below);
        rest.extend(reading.place(words.clone()));
    }
    rest
}

/// The lines between "BEGIN ... PRIVATE KEY" and its "END".
fn key_blocks(reading: &Reading) -> Vec<Rect> {
    let (mut places, mut is_inside) = (Vec::new(), false);
    for line in &reading.lines {
        let text = reading.line_text(line).replace(' ', "");
        if text.contains("PRIVATEKEY") && (text.contains("BEGIN") || text.contains("END")) {
            is_inside = text.contains("BEGIN");
        } else if is_inside {
            places.extend(reading.place(line.words.clone()));
        }
    }
    places
}

/// Ink that nobody could read, and that touches a find on its line, is taken to be part of it.
fn with_unread_ink(places: Vec<Rect>, reading: &Reading) -> Vec<Rect> {
    let widen = |place: Rect| {
        let reach =
            Rect { left: place.left.saturating_sub(place.height()), right: place.right + place.height(), ..place };
        let touching = reading
            .unread
            .iter()
            .filter(|ink| ink.intersection(reach).width() > 0 && ink.intersection(reach).height() * 2 > place.height());
        touching.copied().fold(place, Rect::union)
    };
    places.into_iter().map(widen).collect()
}
