//! Finding each line of a text on the page, in whatever order the lines come.
//!
//! First the lines that clearly fit one place take it. Then the others are placed in order, drawn towards where the
//! line before them ended. Last, what is left of each line is sought in the rows around it, since a model may write
//! "code, name, price" where the page has the name below the other two.

use std::collections::HashMap;
use std::ops::Range;

use g6_page::entries::Text;
use g6_page::value::atoms::Atom;

use super::line::{Alignment, Fit, Pair, Task};
use crate::case::Cancelled;

/// A longer line is placed in parts, which keeps the time in line with the text's length.
const LONGEST_PART: usize = 40;
const MOST_WINDOWS: usize = 4;
/// Of an atom that stands in more places than this, only the nearest are tried.
const MOST_PLACES: usize = 12;
/// A line fits one place clearly if it scores this much there, and this much more than anywhere else.
const CLEAR_SCORE: f32 = 4.0;
const CLEAR_LEAD: f32 = 1.5;
/// Atoms of the page that a window holds beyond the line's own length, on each side.
const SLACK: usize = 12;

pub struct AlignedLine {
    pub atoms: Range<usize>,
    pub pairs: Vec<Pair>,
}

struct Aligner<'a> {
    claims: &'a [Atom],
    page: &'a Text<'a>,
    taken: Vec<bool>,
}

pub fn lines(claims: &[Atom], page: &Text, cancelled: Cancelled) -> Vec<AlignedLine> {
    let mut aligner = Aligner { claims, page, taken: vec![false; page.atoms.len()] };
    let mut lines: Vec<AlignedLine> =
        parts(claims).into_iter().map(|atoms| AlignedLine { atoms, pairs: Vec::new() }).collect();
    aligner.place_clear_lines(&mut lines, cancelled);
    aligner.place_in_order(&mut lines, cancelled);
    for line in lines.iter_mut().take_while(|_| !cancelled()) {
        aligner.place_leftovers(line);
        aligner.uncross(line);
    }
    lines
}

/// The text's lines. A column of bare numbers, one a line, is kept together, since only their order places them.
fn parts(claims: &[Atom]) -> Vec<Range<usize>> {
    let (mut lines, mut start) = (Vec::<Range<usize>>::new(), 0);
    let mut follows_bare_number = false;
    for line in claims.chunk_by(|a, b| a.row == b.row) {
        let is_bare_number = matches!(line, [only] if only.is_number);
        match lines.last_mut().filter(|_| is_bare_number && follows_bare_number) {
            Some(last) => last.end += 1,
            None => lines.push(start..start + line.len()),
        }
        (start, follows_bare_number) = (start + line.len(), is_bare_number);
    }
    let mut parts = Vec::new();
    for mut line in lines {
        while line.len() > LONGEST_PART {
            // Between two words, where no value can be cut in two.
            let mut cuts = (line.start + LONGEST_PART / 2..line.start + LONGEST_PART * 3 / 4).rev();
            let cut = cuts
                .find(|&at| claims[at - 2..at + 2].iter().all(|atom| !atom.is_number))
                .unwrap_or(line.start + LONGEST_PART * 3 / 4);
            parts.push(line.start..cut);
            line.start = cut;
        }
        parts.push(line);
    }
    parts
}

fn span(pairs: &[Pair]) -> Option<Range<usize>> {
    Some(pairs.iter().map(|pair| pair.page.start).min()?..pairs.iter().map(|pair| pair.page.end).max()?)
}

fn matches(pairs: &[Pair]) -> impl Iterator<Item = &Pair> {
    pairs.iter().filter(|pair| pair.fit == Fit::Equal)
}

impl Aligner<'_> {
    fn task(&self, line: Range<usize>, after: Option<usize>, before: Option<usize>) -> Task<'_> {
        Task { claims: self.claims, page: &self.page.atoms, taken: &self.taken, line, after, before }
    }

    fn window(&self, start: usize, length: usize) -> Range<usize> {
        let end = (start + length + length / 2 + SLACK).min(self.page.atoms.len());
        start.saturating_sub(length / 2 + SLACK).min(end)..end
    }

    /// Where the line might begin: where most of its rarer atoms agree that it would.
    fn likely_starts(&self, line: &Range<usize>, near: usize) -> Vec<usize> {
        const BUCKET: usize = 8;
        let mut votes: HashMap<usize, f32> = HashMap::new();
        for (offset, claim) in self.claims[line.clone()].iter().enumerate() {
            for places in claim.keys.iter().map(|key| self.page.starts_of(key.hash)) {
                let first = places
                    .partition_point(|&at| at < near)
                    .saturating_sub(2)
                    .min(places.len().saturating_sub(MOST_PLACES));
                for at in places.iter().skip(first).take(MOST_PLACES) {
                    *votes.entry(at.saturating_sub(offset) / BUCKET).or_default() += 1.0 / places.len() as f32;
                }
            }
        }
        let mut buckets: Vec<(usize, f32)> = votes.into_iter().collect();
        buckets.sort_by(|a, b| {
            b.1.total_cmp(&a.1)
                .then((a.0 * BUCKET).abs_diff(near).cmp(&(b.0 * BUCKET).abs_diff(near)))
                .then(a.0.cmp(&b.0))
        });
        let mut starts: Vec<usize> = Vec::new();
        for (bucket, _) in buckets {
            if starts.len() < MOST_WINDOWS && starts.iter().all(|start| start.abs_diff(bucket * BUCKET) > BUCKET) {
                starts.push(bucket * BUCKET + BUCKET / 2);
            }
        }
        starts
    }

    fn best(&self, task: &Task, starts: &[usize]) -> Alignment {
        let alignments = starts.iter().map(|&start| task.align(self.window(start, task.line.len())));
        alignments.rev().max_by(|a, b| a.score.total_cmp(&b.score)).unwrap_or_default()
    }

    fn place_clear_lines(&mut self, lines: &mut [AlignedLine], cancelled: Cancelled) {
        let (mut clear, mut near) = (Vec::new(), 0);
        for (number, line) in lines.iter().enumerate().take_while(|_| !cancelled()) {
            if self.claims[line.atoms.clone()].iter().all(|atom| atom.is_number) && line.atoms.len() < 3 {
                continue;
            }
            let starts = self.likely_starts(&line.atoms, near);
            let best = self.best(&self.task(line.atoms.clone(), None, None), &starts);
            let Some(place) = span(&best.pairs).filter(|_| best.score >= CLEAR_SCORE) else { continue };
            // Its runner-up is the best that it does with that place taken.
            self.taken[place.clone()].fill(true);
            let runner_up = self.best(&self.task(line.atoms.clone(), None, None), &starts).score;
            self.taken[place.clone()].fill(false);
            near = place.end;
            if best.score >= runner_up + CLEAR_LEAD {
                clear.push((number, best));
            }
        }
        // Of two lines that want one place, the better gets it only if it is clearly better.
        let mut suitors: HashMap<usize, Vec<f32>> = HashMap::new();
        for (_, alignment) in &clear {
            for pair in matches(&alignment.pairs) {
                let scores = suitors.entry(pair.page.start).or_default();
                scores.push(alignment.score);
                scores.sort_by(|a, b| b.total_cmp(a));
                scores.truncate(2);
            }
        }
        for (number, alignment) in clear {
            let is_contested = |pair: &&Pair| {
                suitors[&pair.page.start].get(1).is_some_and(|second| second + CLEAR_LEAD > alignment.score)
            };
            if matches(&alignment.pairs).filter(is_contested).count() * 2 < matches(&alignment.pairs).count() {
                self.take(&mut lines[number], alignment.pairs);
            }
        }
    }

    fn place_in_order(&mut self, lines: &mut [AlignedLine], cancelled: Cancelled) {
        let mut after = None;
        for number in (0..lines.len()).take_while(|_| !cancelled()) {
            if lines[number].pairs.is_empty() {
                let before = lines.get(number + 1).and_then(|next| span(&next.pairs)).map(|next| next.start);
                let atoms = lines[number].atoms.clone();
                let mut starts: Vec<usize> =
                    after.into_iter().chain(before.map(|before| before.saturating_sub(atoms.len()))).collect();
                starts.extend(self.likely_starts(&atoms, after.unwrap_or(0)));
                let best = self.best(&self.task(atoms, after, before), &starts);
                self.take(&mut lines[number], best.pairs);
            }
            after = span(&lines[number].pairs).map(|place| place.end).or(after);
        }
    }

    /// Keeps the pairs that mean something: differing numbers only in a row that holds more of the line, or where the
    /// line has nothing else to go by.
    fn take(&mut self, line: &mut AlignedLine, mut pairs: Vec<Pair>) {
        let rows: Vec<usize> = pairs
            .iter()
            .filter(|pair| pair.fit != Fit::Other)
            .map(|pair| self.page.atoms[pair.page.start].row)
            .collect();
        let is_bare = self.claims[line.atoms.clone()].iter().all(|atom| atom.is_number);
        pairs.retain(|pair| is_bare || rows.is_empty() || rows.contains(&self.page.atoms[pair.page.start].row));
        for pair in pairs {
            if pair.fit != Fit::Other || self.claims[pair.claim.start].is_number {
                self.taken[pair.page.clone()].fill(true);
            }
            line.pairs.push(pair);
        }
    }

    /// Two amounts side by side, which the page has the other way round, each face the other's place.
    fn uncross(&self, line: &mut AlignedLine) {
        let is_amount = |pair: &Pair| {
            pair.fit == Fit::Equal
                && pair.claim.len() == 1
                && g6_page::value::is_money(&self.claims[pair.claim.start].text)
        };
        for at in 1..line.pairs.len() {
            let [first, second] = &mut line.pairs[at - 1..=at] else { continue };
            let is_crossed = first.claim.end == second.claim.start && second.page.end == first.page.start;
            let is_one_row = self.page.atoms[first.page.start].row == self.page.atoms[second.page.start].row;
            if is_crossed && is_one_row && is_amount(first) && is_amount(second) {
                std::mem::swap(&mut first.page, &mut second.page);
                if self.claims[first.claim.start].equal_spans(&self.page.atoms[first.page.start]).is_none() {
                    (first.fit, second.fit) = (Fit::Other, Fit::Other);
                }
            }
        }
    }

    fn place_leftovers(&mut self, line: &mut AlignedLine) {
        let Some(place) = span(&line.pairs).filter(|_| matches(&line.pairs).next().is_some()) else { return };
        let rows = self.page.atoms[place.start].row.saturating_sub(1)..self.page.atoms[place.end - 1].row + 2;
        let around = self.page.atoms_in(rows);
        let around =
            around.start.max(place.start.saturating_sub(LONGEST_PART))..around.end.min(place.end + LONGEST_PART);
        let is_placed = |at: &usize| {
            line.pairs
                .iter()
                .any(|pair| pair.claim.contains(at) && (pair.fit != Fit::Other || self.claims[*at].is_number))
        };
        let left: Vec<usize> = line.atoms.clone().filter(|at| !is_placed(at)).collect();
        for run in left.chunk_by(|a, b| a + 1 == *b) {
            let found = self.task(run[0]..run[run.len() - 1] + 1, None, None).align(around.clone()).pairs;
            let is_anchored = matches(&found).any(|pair| !self.taken[pair.page.start]);
            for pair in found {
                if !self.taken[pair.page.start]
                    && (pair.fit != Fit::Other || (is_anchored && self.claims[pair.claim.start].is_number))
                {
                    self.taken[pair.page.clone()].fill(true);
                    line.pairs.retain(|old| !pair.claim.contains(&old.claim.start));
                    let at = line.pairs.partition_point(|other| other.claim.start < pair.claim.start);
                    line.pairs.insert(at, pair);
                }
            }
        }
    }
}
