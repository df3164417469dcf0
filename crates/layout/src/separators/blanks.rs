//! Whether the blank between two words is a space, or parts them.
//!
//! Width alone does not tell: a newspaper's gutter is as narrow as its justified spaces are wide, and a table's column
//! may be little wider than its longest entry. But a gutter goes on as an empty strip through the lines above and
//! below, whose words begin or end at its edges (Breuel, "Two geometric algorithms for layout analysis", 2002).

use std::ops::Range;

use g6_page::{Word, pattern};

use crate::blocks::lists;
use crate::metrics::*;
use crate::run::are_a_figure;

/// A blank of a line that is wide enough for a gutter. The margins at the line's two ends are such blanks too.
struct Blank {
    across: Range<f32>,
    /// The number of the word after it.
    before_word: usize,
    /// Whether it is plainly wider than the spaces beside it.
    stands_out: bool,
}

struct SpacedLine<'a> {
    words: &'a [Word],
    y: f32,
    blanks: Vec<Blank>,
}

/// What the lines above and below a blank show.
#[derive(Default)]
struct Strip {
    /// The lines that begin or end a word at one of its edges, and those of them whose own blank stands out.
    witnesses: usize,
    clear_witnesses: usize,
    /// Whether the nearest of them is the next line of the same text.
    has_a_close_witness: bool,
    /// Of above and below: on how many sides the very next line runs across it.
    closed_ends: usize,
}

/// For each line, the numbers of the words that a blank parts from the word before.
pub fn partings(lines: &[Vec<Word>], metrics: &Metrics) -> Vec<Vec<usize>> {
    let lines: Vec<SpacedLine> = lines.iter().map(|words| SpacedLine::of(words, metrics)).collect();
    let of_line = |(at, line): (usize, &SpacedLine)| {
        let inner = line.blanks.iter().filter(|blank| (1..line.words.len()).contains(&blank.before_word));
        inner.filter(|blank| parts(&lines, at, blank, metrics)).map(|blank| blank.before_word).collect()
    };
    lines.iter().enumerate().map(of_line).collect()
}

/// The blank before a word, in font sizes. A large word's spaces count as those of type a little larger than its
/// neighbour's.
fn gap_before(words: &[Word], at: usize) -> Option<f32> {
    let (left, right) = (words.get(at.checked_sub(1)?)?, words.get(at)?);
    Some(left.gap_to(right) / left.size.max(right.size).min(MUCH_LARGER * left.size.min(right.size)))
}

impl<'a> SpacedLine<'a> {
    fn of(words: &'a [Word], metrics: &Metrics) -> Self {
        let blank = |at: usize| {
            let gap = gap_before(words, at).unwrap_or(f32::INFINITY);
            (gap >= NARROWEST_GUTTER).then_some(())?;
            let beside = [at.wrapping_sub(1), at + 1].into_iter().filter_map(|other| gap_before(words, other));
            let space = beside.filter(|&other| other < WIDEST_SPACE).reduce(f32::min).unwrap_or(0.0).max(metrics.space);
            let start = at.checked_sub(1).map_or(f32::NEG_INFINITY, |before| words[before].rect.right as f32);
            let end = words.get(at).map_or(f32::INFINITY, |after| after.rect.left as f32);
            Some(Blank {
                across: start..end,
                before_word: at,
                stands_out: gap >= metrics.widest_space().min(MUCH_LARGER * space),
            })
        };
        let y = words.iter().map(|word| middle(word.rect)).sum::<f32>() / words.len() as f32;
        Self { words, y, blanks: (0..=words.len()).filter_map(blank).collect() }
    }

    /// Its blank that shares most with a strip.
    fn blank_in(&self, strip: &Range<f32>) -> Option<&Blank> {
        let further = &self.blanks[self.blanks.partition_point(|blank| blank.across.end <= strip.start)..];
        let shared = |blank: &Blank| blank.across.end.min(strip.end) - blank.across.start.max(strip.start);
        further.iter().take_while(|blank| blank.across.start < strip.end).max_by(|a, b| shared(a).total_cmp(&shared(b)))
    }
}

fn parts(lines: &[SpacedLine], line: usize, blank: &Blank, metrics: &Metrics) -> bool {
    let (words, at) = (lines[line].words, blank.before_word);
    let (left, right, gap) = (&words[at - 1], &words[at], gap_before(words, at).unwrap_or(0.0));
    let opens_a_run = gap_before(words, at - 1).is_none_or(|before| before >= WIDEST_SPACE);
    if g6_page::words::is_bullet(&left.text) && opens_a_run && !are_a_figure(std::slice::from_ref(right)) {
        return gap >= FAR + NEAR;
    }
    if gap >= FAR {
        return true;
    }
    let strip = Strip::through(lines, line, blank);
    let lines_up = strip.witnesses + 1 >= FEWEST_ALIKE;
    if gap >= metrics.widest_space() {
        return lines_up || !is_stretched(words, at, &strip);
    }
    // A colon stays with its label, a sign with its amount, and an item's number with its text.
    let is_a_sign = |word: &Word| pattern!(r"^[-−–+(%)$€£¥]$").is_match(&word.text);
    let is_numbered = lists::is_a_counter(&left.text) && opens_a_run && right.text.starts_with(char::is_alphabetic);
    let is_set_off = blank.stands_out && strip.clear_witnesses + 1 >= FEWEST_ALIKE;
    let is_in_a_gutter =
        strip.clear_witnesses >= FEWEST_ALIKE && strip.has_a_close_witness && !is_within_a_number(words, at);
    right.text != ":"
        && !is_a_sign(left)
        && !is_a_sign(right)
        && !is_numbered
        && (is_set_off || is_in_a_gutter || (lines_up && is_among_figures(words, at)))
}

/// Whether a wide blank is a space of justified text: one of several equal ones, or in the midst of a paragraph.
fn is_stretched(words: &[Word], at: usize, strip: &Strip) -> bool {
    let gap = gap_before(words, at).unwrap_or(0.0);
    let is_equal = |other: &usize| gap_before(words, *other).is_some_and(|own| (own - gap).abs() < FLUSH);
    let (before, after) = (
        (0..at).rev().take(ROWS_IN_VIEW).take_while(is_equal).count(),
        (at + 1..).take(ROWS_IN_VIEW).take_while(is_equal).count(),
    );
    let starts_small = |word: &Word| word.text.starts_with(char::is_lowercase);
    let evenly_spaced = &words[at - 1 - before..=at + after];
    let follows_a_sentence =
        words[at - 1].text.ends_with(['.', '?', '!']) && words[at].text.starts_with(char::is_alphabetic);
    (evenly_spaced.len() >= FEWEST_ALIKE && 2.0 * share(evenly_spaced, starts_small) >= 1.0)
        || (strip.closed_ends == 2 && (starts_small(&words[at]) || follows_a_sentence))
}

/// Whether a space may be that between thousands, as in "1 250 000".
fn is_within_a_number(words: &[Word], at: usize) -> bool {
    pattern!(r"^\W?\d{1,3}$").is_match(&words[at - 1].text) && pattern!(r"^\d{3}(\D|$)").is_match(&words[at].text)
}

/// A timetable's figures follow one another at one narrow blank. No number has so many groups.
fn is_among_figures(words: &[Word], at: usize) -> bool {
    let is_a_figure = |word: &&Word| word.text.contains(char::is_numeric) && !word.text.contains(char::is_alphabetic);
    let is_close = |at: &usize| gap_before(words, *at).is_some_and(|gap| gap < WIDEST_SPACE);
    let before =
        (1..=at).rev().take_while(is_close).map(|at| &words[at - 1]).take_while(is_a_figure).take(FEWEST_ALIKE).count();
    let after = (at..).take_while(is_close).map(|at| &words[at]).take_while(is_a_figure).take(FEWEST_ALIKE).count();
    before > 0 && after > 0 && before + after > FEWEST_ALIKE
}

impl Strip {
    fn through(lines: &[SpacedLine], line: usize, blank: &Blank) -> Self {
        let (mut strip, own) = (Self::default(), &lines[line]);
        strip.follow(own, blank, lines[..line].iter().rev());
        strip.follow(own, blank, lines[line + 1..].iter());
        strip
    }

    /// Goes up or down until a word stands in the way.
    fn follow<'a>(&mut self, own: &SpacedLine, blank: &Blank, lines: impl Iterator<Item = &'a SpacedLine<'a>>) {
        let (size, mut across, mut y) = (own.words[blank.before_word].size, blank.across.clone(), own.y);
        let is_flush = |one: f32, other: f32| (one - other).abs() < FLUSH * size;
        for (count, line) in lines.take(ROWS_IN_VIEW).enumerate() {
            if (line.y - y).abs() > (FAR + 1.0) * size {
                return;
            }
            let Some(other) = line.blank_in(&across) else {
                self.closed_ends += usize::from(count == 0);
                return;
            };
            (across, y) = (across.start.max(other.across.start)..across.end.min(other.across.end), line.y);
            if is_flush(other.across.start, blank.across.start) || is_flush(other.across.end, blank.across.end) {
                self.witnesses += 1;
                self.has_a_close_witness |= (line.y - own.y).abs() < (1.0 + LOOSEST_LINES) * size;
                self.clear_witnesses += usize::from(other.stands_out);
            }
        }
    }
}
