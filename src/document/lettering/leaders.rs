//! Rows of dots that lead the eye to a page number or a price. They are a blank, and no part of the words at their ends.

use super::glyph::Glyph;

/// Fewer dots are an ellipsis.
const FEWEST_DOTS: usize = 5;
/// How much the steps of one leader vary. The points of "etc." and ".25" beside it are mostly out of step.
const UNEVENNESS: f64 = 0.1;

/// `run` is glyphs that follow one another on a baseline.
pub fn parts_between<'a, 'b>(run: &'a [&'b Glyph]) -> Vec<&'a [&'b Glyph]> {
    let inked: Vec<usize> = (0..run.len()).filter(|&at| !run[at].is_space()).collect();
    let is_free_dot = |at: usize| is_dot(run[at]) && !is_drawn_with_text(run, at);
    let step = |from: usize, to: usize| run[from].origin.distance(run[to].origin);
    let (mut parts, mut start) = (Vec::new(), 0);
    for dots in inked.chunk_by(|&a, &b| is_free_dot(a) && is_free_dot(b)).filter(|dots| dots.len() >= FEWEST_DOTS) {
        let usual = step(dots[dots.len() / 2], dots[dots.len() / 2 + 1]);
        let mut in_step = dots.windows(2).filter(|two| (step(two[0], two[1]) - usual).abs() <= UNEVENNESS * usual);
        if let Some((first, last)) = in_step.next().zip(in_step.next_back()) {
            parts.push(&run[start..first[0]]);
            start = last[1] + 1;
        }
    }
    parts.push(&run[start..]);
    parts.retain(|part| !part.is_empty());
    parts
}

fn is_dot(glyph: &Glyph) -> bool {
    matches!(glyph.text.as_deref(), Some("." | "·"))
}

/// A point that is in step by chance is still known by being drawn in one string with its word, and apart from the dots.
fn is_drawn_with_text(run: &[&Glyph], at: usize) -> bool {
    let before = at.checked_sub(1).filter(|_| !run[at].begins_a_string).map(|before| run[before]);
    let after = run.get(at + 1).copied().filter(|after| !after.begins_a_string);
    before.xor(after).is_some_and(|neighbour| !is_dot(neighbour) && !neighbour.is_space())
}
