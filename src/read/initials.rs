//! Where the large first letter of an article stands, which readers pass over.
//!
//! Its own shape is no guide, since its stems look like ruled lines. But it cuts a notch out of the first lines, and
//! leaves the first word without its capital.

use super::{Scan, Word, layout, scan};
use crate::picture::{Raster, Rect};

/// In font sizes: how well the lines beside the letter are aligned, and how far they are set in.
const ALIGNED: f32 = 0.6;
const WIDTHS: std::ops::Range<f32> = 0.6..8.0;
/// In font sizes: from two lines to five.
const HEIGHTS: std::ops::Range<f32> = 1.5..9.0;
/// The lines beside the letter fill this share of the width below it. A name and a date beside an avatar do not.
const FULL_LINE: f32 = 0.55;
/// In font sizes. Narrower text is a label, not a column of an article.
const NARROWEST_COLUMN: f32 = 10.0;
/// Of 255: how much darker than the paper the letter is.
const LEAST_CONTRAST: u8 = 64;
/// Of the notch. An editor's indent guide covers less, and a photograph more.
const INK_SHARES: std::ops::Range<f32> = 0.08..0.7;

/// The bounds of each letter's ink.
pub fn with_a_letter(scan: &Scan, words: &[Word]) -> Vec<Rect> {
    let (lines, paper) = (lines(words), scan::paper(&scan.grey));
    let mut found: Vec<Rect> = Vec::new();
    for at in (0..lines.len()).filter(|&at| lines[at].starts_small) {
        let Some(notch) = notch(&lines[at], &lines[at + 1..]) else { continue };
        let holds_a_word = |word: &Word| word.rect.intersection(notch).size().pixels() * 2 > word.rect.size().pixels();
        if !found.iter().any(|letter| letter.meets(notch)) && !words.iter().any(holds_a_word) {
            found.extend(letter_in(notch.intersection(scan.size().rect()), &scan.grey, paper));
        }
    }
    found.retain(|letter| HEIGHTS.contains(&(letter.height() as f32 / scan.font_size())));
    found
}

struct LineOutline {
    rect: Rect,
    size: f32,
    starts_small: bool,
}

/// From the top down.
fn lines(words: &[Word]) -> Vec<LineOutline> {
    let mut lines = Vec::new();
    for row in layout::rows(words.iter().collect(), |word| word.rect) {
        for words in row.chunk_by(|left, right| left.is_followed_by(right)) {
            let rect = words.iter().map(|word| word.rect).fold(words[0].rect, Rect::union);
            lines.push(LineOutline {
                rect,
                size: words[0].size,
                starts_small: words[0].text.starts_with(char::is_lowercase),
            });
        }
    }
    lines.sort_by_key(|line| line.rect.top);
    lines
}

/// The room left of `first` and the lines aligned with it, down to the next line that begins further left.
fn notch(first: &LineOutline, later: &[LineOutline]) -> Option<Rect> {
    let in_sizes = |pixels: u32| pixels as f32 / first.size;
    let near = later.iter().map(|line| line.rect).take_while(|line| in_sizes(line.top - first.rect.top) < HEIGHTS.end);
    let mut below = near.filter(|line| line.intersection(first.rect).width() > 0);
    let is_aligned = |line: &Rect| in_sizes(line.left.abs_diff(first.rect.left)) < ALIGNED;
    let second = below.next().filter(is_aligned)?;
    let under = below.find(|line| !is_aligned(line))?;
    let right = first.rect.left.min(second.left);
    let is_full = |line: Rect| line.width() as f32 > FULL_LINE * under.width() as f32;
    let is_running_text = is_full(first.rect) && is_full(second) && in_sizes(under.width()) > NARROWEST_COLUMN;
    (is_running_text && WIDTHS.contains(&in_sizes(right.saturating_sub(under.left))))
        .then(|| Rect::new(under.left, first.rect.top, right, under.top))
}

fn letter_in(notch: Rect, grey: &Raster, paper: u8) -> Option<Rect> {
    let (mut bounds, mut inked) = (None::<Rect>, 0);
    for (y, row) in (notch.top..).zip(grey.rows_in(notch)) {
        for (x, _) in (notch.left..).zip(row).filter(|(_, pixel)| **pixel < paper.saturating_sub(LEAST_CONTRAST)) {
            let pixel = Rect::new(x, y, x + 1, y + 1);
            bounds = Some(bounds.map_or(pixel, |known| known.union(pixel)));
            inked += 1;
        }
    }
    bounds.filter(|_| INK_SHARES.contains(&(inked as f32 / notch.size().pixels() as f32)))
}
