//! What a page measures, and the few yardsticks that all of the layout goes by.
//!
//! Distances are in font sizes, so that they hold for a PDF and a photo alike.

use g6_page::{Certainty, Rect, Word, script};

/// Edges that were set to one line differ by less.
pub const FLUSH: f32 = 0.25;
/// Edges that look aligned differ by less: the width of a letter.
pub const ALIGNED: f32 = 0.5;
/// The least indent, and the most that two things which touch may be apart.
pub const NEAR: f32 = 1.0;
/// A mark stands no further from its text, no justified space is wider, and no blank within a block is taller.
pub const FAR: f32 = 3.2;
/// An ordinary space between words is narrower.
pub const NARROWEST_GUTTER: f32 = 0.45;
/// The space of a fixed-width font is 0.6, and that of justified text seldom more.
pub const WIDEST_SPACE: f32 = 0.85;
/// The widest blank between the lines of one cell or one address.
pub const CLOSE_LINES: f32 = 0.75;
/// The widest blank between the lines of one paragraph, as in double-spaced text.
pub const LOOSEST_LINES: f32 = 1.2;
/// A blank this large sets things apart, as a footer is from the text.
pub const BREAK: f32 = 1.5;

/// Factors between two sizes or two blanks: the least that is meant, that is seen, and that is plain at a glance.
pub const SAME_SIZE: f32 = 1.05;
pub const LARGER: f32 = 1.15;
pub const MUCH_LARGER: f32 = 1.5;
/// A reader's measure of a line's size varies by this factor with the letters in it.
const NOISE_OF_A_READER: f32 = 1.2;

/// Two things agree by chance.
pub const FEWEST_ALIKE: usize = 3;
/// Of a cell, a label or an address. More lines are a paragraph.
pub const MOST_LINES: usize = 6;
/// A line of running text has so many. Fewer may be a label or a menu's entry.
pub const WORDS_OF_A_LINE: usize = 6;
/// So many rows above or below are enough to show their columns.
pub const ROWS_IN_VIEW: usize = 8;

pub struct Metrics {
    /// The size that most of the text has.
    pub body_size: f32,
    /// The usual blank between two words, in font sizes.
    pub space: f32,
    pub is_right_to_left: bool,
    /// Around all of its level words.
    pub text: Rect,
}

impl Metrics {
    pub fn of(lines: &[Vec<Word>]) -> Self {
        let words = || lines.iter().flatten();
        let pairs = lines.iter().flat_map(|line| line.windows(2));
        let lettered = pairs.filter(|two| two.iter().all(|word| word.text.contains(char::is_alphabetic)));
        let spaces = lettered.map(|two| two[0].gap_to(&two[1]) / two[0].size).filter(|&gap| gap < NEAR);
        Self {
            body_size: usual_size(words()),
            space: median(spaces.collect()).unwrap_or(FLUSH),
            is_right_to_left: most(words(), |word| script::is_right_to_left(&word.text)),
            text: around(words().filter(|word| !word.style.turned).map(|word| word.rect)),
        }
    }

    /// In font sizes. A till's letters are small for their places, and so its spaces are wide.
    pub fn widest_space(&self) -> f32 {
        WIDEST_SPACE.max(MUCH_LARGER * self.space)
    }

    /// A distance in the body's font sizes, in pixels.
    pub fn pixels(&self, distance: f32) -> u32 {
        (distance * self.body_size) as u32
    }
}

/// Whether its box and its style are the file's own, and not a reader's measure.
pub fn is_exact(word: &Word) -> bool {
    word.certainty == Certainty::Exact
}

/// By what factor the measure of its size may be off.
pub fn noise(word: &Word) -> f32 {
    if is_exact(word) { 1.0 } else { NOISE_OF_A_READER }
}

/// Whether a word looks like the answer to a form's label: it is larger, or in another ink.
pub fn is_written_in(word: &Word, label: &Word) -> bool {
    let is_in_other_ink = word.style.colour != label.style.colour && word.style.link.is_none() && !label.style.bold;
    is_in_other_ink || word.size > SAME_SIZE * noise(word).max(noise(label)) * label.size
}

/// Whether two edges are within `distance` of each other, in type of this size.
pub fn agree(one: u32, other: u32, distance: f32, size: f32) -> bool {
    (one.abs_diff(other) as f32) < distance * size
}

/// Whether two boxes begin, end or have their middles within `distance` of each other.
pub fn line_up(one: Rect, other: Rect, distance: f32, size: f32) -> bool {
    let edges = |rect: Rect| [rect.left, centre(rect), rect.right];
    edges(one).into_iter().zip(edges(other)).any(|(one, other)| agree(one, other, distance, size))
}

/// Of the things, the share that pass. It is 0 where there are none.
pub fn share<T>(things: impl IntoIterator<Item = T>, passes: impl Fn(T) -> bool) -> f32 {
    let counts = |(passed, all), thing| (passed + usize::from(passes(thing)), all + 1_usize);
    let (passed, all) = things.into_iter().fold((0, 0), counts);
    passed as f32 / all.max(1) as f32
}

pub fn most<T>(things: impl IntoIterator<Item = T>, passes: impl Fn(T) -> bool) -> bool {
    2.0 * share(things, passes) > 1.0
}

pub fn nearly_all<T>(things: impl IntoIterator<Item = T>, passes: impl Fn(T) -> bool) -> bool {
    /// Leaves room for a header, a total or a misreading among a few rows.
    const NEARLY_ALL: f32 = 0.75;
    share(things, passes) >= NEARLY_ALL
}

/// The size of the middle character, when all are put in order of size.
pub fn usual_size<'a>(words: impl IntoIterator<Item = &'a Word>) -> f32 {
    let mut sizes: Vec<(f32, usize)> = words.into_iter().map(|word| (word.size, word.text.len())).collect();
    sizes.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut left = sizes.iter().map(|(_, length)| length).sum::<usize>() / 2;
    let reached = sizes.iter().find(|(_, length)| {
        left = left.saturating_sub(*length);
        left == 0
    });
    reached.map_or(1.0, |(size, _)| size.max(1.0))
}

pub fn median(mut values: Vec<f32>) -> Option<f32> {
    values.sort_by(f32::total_cmp);
    values.get(values.len() / 2).copied()
}

/// The usual spacing of lines. The median would be a blank line's where paragraphs are short.
pub fn lower_third(mut values: Vec<f32>) -> Option<f32> {
    values.sort_by(f32::total_cmp);
    values.get(values.len() / 3).copied()
}

/// Empty where there are none.
pub fn around(rects: impl IntoIterator<Item = Rect>) -> Rect {
    rects.into_iter().reduce(Rect::union).unwrap_or(Rect::new(0, 0, 0, 0))
}

/// Halfway down.
pub fn middle(rect: Rect) -> f32 {
    (rect.top as f32).midpoint(rect.bottom as f32)
}

/// Halfway across.
pub fn centre(rect: Rect) -> u32 {
    rect.left.midpoint(rect.right)
}

/// Whether the middle of `rect` is in the frame.
pub fn holds(frame: Rect, rect: Rect) -> bool {
    (frame.left..frame.right).contains(&centre(rect)) && (frame.top..frame.bottom).contains(&(middle(rect) as u32))
}
