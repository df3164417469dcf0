//! Several receipts side by side in one picture.
//!
//! A blank strip parts them from top to bottom, as it does a table's columns. But each side has its own amounts after
//! its own labels, and its own lines of heading above those.

use super::sides::share_level;
use crate::metrics::{FEWEST_ALIKE, NEAR, is_exact};
use crate::run::{Run, bounds};
use crate::words::rows;

/// From left to right. A page with a text layer is one document.
pub fn part(mut runs: Vec<Run>) -> Vec<Vec<Run>> {
    let mut receipts = Vec::new();
    let is_a_picture = !runs.iter().any(|run| is_exact(&run.words[0]));
    while let Some(x) = is_a_picture.then(|| first_gap(&runs)).flatten() {
        receipts.push(runs.extract_if(.., |run| run.rect.left < x).collect());
    }
    receipts.push(runs);
    receipts
}

fn first_gap(runs: &[Run]) -> Option<u32> {
    let has_text = |run: &&Run| run.words.iter().any(|word| word.text.contains(char::is_alphanumeric));
    let mut sorted: Vec<&Run> = runs.iter().filter(has_text).collect();
    sorted.sort_by_key(|run| run.rect.left);
    let mut right = 0_u32;
    for (at, run) in sorted.iter().enumerate() {
        let is_a_gap = at > 0 && run.rect.left as f32 > right as f32 + NEAR * run.size;
        if is_a_gap && are_two_receipts(&sorted[..at], &sorted[at..]) {
            return Some(right.midpoint(run.rect.left));
        }
        right = right.max(run.rect.right);
    }
    None
}

/// The two halves of one table, such as a payslip's, have their amounts level, and no centred names over them.
fn are_two_receipts(left: &[&Run], right: &[&Run]) -> bool {
    let Some(left) = Receipt::of(left) else { return false };
    Receipt::of(right).is_some_and(|right| {
        (left.has_a_centred_name && right.has_a_centred_name)
            || (left.has_its_own_head && right.has_its_own_head)
            || 2.0 * share_level(&left.amounts, &right.amounts) < 1.0
    })
}

struct Receipt<'a> {
    /// The last run of each line that has a label and an amount.
    amounts: Vec<&'a Run>,
    has_a_centred_name: bool,
    /// Whether several lines stand over the first amount, with a date or a number among them.
    has_its_own_head: bool,
}

impl<'a> Receipt<'a> {
    fn of(runs: &[&'a Run]) -> Option<Self> {
        let lines = rows(runs.to_vec(), |run| run.rect);
        let is_priced = |line: &&Vec<&Run>| {
            line.iter()
                .position(|run| !run.is_figure)
                .is_some_and(|label| line[label..].iter().any(|run| run.has_money()))
        };
        let amounts: Vec<&Run> = lines.iter().filter(is_priced).filter_map(|line| line.last().copied()).collect();
        let first = lines.iter().position(|line| is_priced(&line)).filter(|&first| first > 0)?;
        let (head, priced) = (&lines[..first], bounds(lines[first].iter().copied()));
        let is_centred = |line: &Vec<&Run>| {
            let (own, margin) = (bounds(line.iter().copied()), (NEAR * line[0].size) as u32);
            own.left > priced.left + margin && own.right + margin < priced.right
        };
        (amounts.len() >= FEWEST_ALIKE).then(|| Self {
            amounts,
            has_a_centred_name: head.iter().any(is_centred),
            has_its_own_head: head.iter().filter(|line| line.len() == 1).count() > 1
                && head.iter().flatten().any(|run| run.is_figure),
        })
    }
}
