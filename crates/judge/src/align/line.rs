//! One line of claims laid over a stretch of the page, by dynamic programming.
//!
//! The scores make labels count for more than the numbers that are being checked. Against the page "Cash 50.00 / Total
//! 41.20", the line "Cash 41.20" scores more with 41.20 facing 50.00 than by skipping to the next row for a match. And
//! two swapped cells score more facing each other's numbers than with one matched and the other left over.

use std::ops::Range;

use g6_page::value::atoms::Atom;

const EQUAL: f32 = 3.0;
/// A word or number of one or two characters matches by chance too often to count in full.
const EQUAL_AND_SHORT: f32 = 2.2;
/// Of what an equal word would score.
const SIMILAR_WORD: f32 = 0.75;
const SIMILAR_NUMBER: f32 = 1.5;
const OTHER_NUMBER: f32 = 0.8;
const OTHER_WORD: f32 = -0.3;
/// Of its score, where another line has already taken the page's atom.
const TAKEN: f32 = 0.2;
const UNPLACED_WORD: f32 = -0.3;
const UNPLACED_NUMBER: f32 = -1.0;
/// Passing over the page's atoms: the first of them, each further one, and the end of a row on the way.
const FIRST_SKIP: f32 = -1.2;
const FURTHER_SKIP: f32 = -0.15;
const SKIP_TO_ANOTHER_ROW: f32 = -1.5;
/// For a pair that begins a new row of the page in the middle of the line.
const NEW_ROW: f32 = -0.4;
/// For beginning right where the line before ended, or ending where the next begins.
const FOLLOWING_ON: f32 = 2.5;
/// Words this long are a row's label, and together outweigh all of its numbers.
const SHORTEST_LABEL: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fit {
    Equal,
    /// A word that is nearly the same, or a number that differs in a digit or two.
    Similar,
    Other,
}

#[derive(Clone, Debug)]
pub struct Pair {
    pub claim: Range<usize>,
    pub page: Range<usize>,
    pub fit: Fit,
    /// Whether another line had already taken its place.
    pub is_second: bool,
}

#[derive(Clone, Default)]
pub struct Alignment {
    pub score: f32,
    pub pairs: Vec<Pair>,
}

pub struct Task<'a> {
    pub claims: &'a [Atom],
    pub page: &'a [Atom],
    /// For each atom of the page, whether a line has taken it.
    pub taken: &'a [bool],
    /// The claims to place.
    pub line: Range<usize>,
    /// Where on the page the line before ends, and the next begins.
    pub after: Option<usize>,
    pub before: Option<usize>,
}

#[derive(Clone, Copy)]
enum Step {
    Start,
    Unplaced,
    /// So many claims face so many atoms, having come from a skip or not.
    Pair {
        claims: u8,
        atoms: u8,
        fit: Fit,
        after_skip: bool,
    },
}

#[derive(Clone, Copy)]
struct Cell {
    score: f32,
    step: Step,
    /// The best score that ends in passing over the page's last atom, and how many atoms that skip has passed.
    skip_score: f32,
    skipped: u16,
}

impl Task<'_> {
    pub fn align(&self, window: Range<usize>) -> Alignment {
        let (line, width) = (&self.claims[self.line.clone()], window.len() + 1);
        let label_weight = label_weight(line);
        // A list of bare amounts is laid over the page's numbers, whatever labels stand between them.
        let is_bare = line.len() > 1 && line.iter().all(|atom| atom.is_number);
        let unreached = Cell { score: f32::MIN, step: Step::Start, skip_score: f32::MIN, skipped: 0 };
        let mut cells = vec![unreached; (line.len() + 1) * width];
        for (cell, at) in cells.iter_mut().zip(window.start..=window.end) {
            cell.score = self.bonus(self.after, at);
        }

        for done in 0..line.len() {
            let claim = &line[done];
            for (column, at) in (window.start..=window.end).enumerate() {
                let here = cells[done * width + column];
                let unplaced = here.score + if claim.is_number { UNPLACED_NUMBER } else { UNPLACED_WORD };
                offer(&mut cells[(done + 1) * width + column], unplaced, Step::Unplaced);
                if at == window.end {
                    continue;
                }
                let starts_row = at > 0 && self.page[at - 1].row != self.page[at].row;
                let ends_row = self.page.get(at + 1).is_some_and(|next| next.row != self.page[at].row);
                let (first, further) = match (is_bare && !self.page[at].is_number, starts_row || ends_row) {
                    (true, _) => (FURTHER_SKIP, FURTHER_SKIP / 3.0),
                    (false, true) => (FIRST_SKIP + SKIP_TO_ANOTHER_ROW, FURTHER_SKIP + SKIP_TO_ANOTHER_ROW),
                    (false, false) => (FIRST_SKIP, FURTHER_SKIP),
                };
                let next = &mut cells[done * width + column + 1];
                (next.skip_score, next.skipped) = match (here.score + first, here.skip_score + further) {
                    (opened, extended) if opened >= extended => (opened, 1),
                    (_, extended) => (extended, here.skipped + 1),
                };

                let Some((claims, atoms, fit, gain)) = self.pair(claim, at, label_weight) else { continue };
                if done + claims <= line.len() && at + atoms <= window.end {
                    let after_skip = here.skip_score > here.score;
                    let new_row = if starts_row && done > 0 && !is_bare { NEW_ROW } else { 0.0 };
                    let step = Step::Pair { claims: claims as u8, atoms: atoms as u8, fit, after_skip };
                    offer(
                        &mut cells[(done + claims) * width + column + atoms],
                        here.score.max(here.skip_score) + gain + new_row,
                        step,
                    );
                }
            }
        }

        let last_row = &cells[line.len() * width..];
        let ends = last_row
            .iter()
            .enumerate()
            .map(|(column, cell)| (cell.score + self.bonus(self.before, window.start + column) / 2.0, column));
        let (score, column) = ends.rev().max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
        Alignment { score, pairs: self.way_back(&cells, &window, column) }
    }

    /// For being at or near the place of a neighbouring line.
    fn bonus(&self, neighbour: Option<usize>, at: usize) -> f32 {
        let row_of = |at: usize| self.page.get(at).or(self.page.last()).map_or(0, |atom| atom.row);
        match neighbour {
            Some(neighbour) if neighbour == at => FOLLOWING_ON,
            Some(neighbour) if row_of(neighbour).abs_diff(row_of(at)) <= 1 => {
                FOLLOWING_ON / 2.0 - 0.01 * neighbour.abs_diff(at).min(50) as f32
            }
            _ => 0.0,
        }
    }

    /// How many atoms of each side face each other here, how well, and for what score.
    fn pair(&self, claim: &Atom, at: usize, label_weight: f32) -> Option<(usize, usize, Fit, f32)> {
        let atom = &self.page[at];
        let full = match claim.text.len() {
            ..=2 => EQUAL_AND_SHORT,
            SHORTEST_LABEL.. if !claim.is_number => EQUAL * label_weight,
            _ => EQUAL,
        };
        let (claims, atoms, fit, gain) = match (claim.equal_spans(atom), claim.is_number, atom.is_number) {
            (Some((claims, atoms)), ..) => (claims, atoms, Fit::Equal, full + EQUAL_AND_SHORT * (claims - 1) as f32),
            (None, true, true) if is_similar(&claim.text, &atom.text) => (1, 1, Fit::Similar, SIMILAR_NUMBER),
            (None, true, true) if has_decimals(claim) == has_decimals(atom) => (1, 1, Fit::Other, OTHER_NUMBER),
            (None, true, true) => (1, 1, Fit::Other, 0.0),
            (None, false, false) if is_similar_word(&claim.text, &atom.text) => {
                (1, 1, Fit::Similar, SIMILAR_WORD * full)
            }
            (None, false, false) => (1, 1, Fit::Other, OTHER_WORD),
            (None, ..) => return None,
        };
        match (self.taken[at], fit) {
            (false, _) => Some((claims, atoms, fit, gain)),
            (true, Fit::Equal) => Some((claims, atoms, fit, gain * TAKEN)),
            (true, _) => (claim.is_number).then_some((claims, atoms, fit, UNPLACED_NUMBER / 2.0)),
        }
    }

    fn way_back(&self, cells: &[Cell], window: &Range<usize>, mut column: usize) -> Vec<Pair> {
        let (width, mut done, mut pairs) = (window.len() + 1, self.line.len(), Vec::new());
        while done > 0 {
            match cells[done * width + column].step {
                Step::Start => break,
                Step::Unplaced => done -= 1,
                Step::Pair { claims, atoms, fit, after_skip } => {
                    let (claim_end, page_end) = (self.line.start + done, window.start + column);
                    pairs.push(Pair {
                        claim: claim_end - usize::from(claims)..claim_end,
                        page: page_end - usize::from(atoms)..page_end,
                        fit,
                        is_second: self.taken[page_end - usize::from(atoms)],
                    });
                    (done, column) = (done - usize::from(claims), column - usize::from(atoms));
                    if after_skip {
                        column -= usize::from(cells[done * width + column].skipped);
                    }
                }
            }
        }
        pairs.reverse();
        pairs
    }
}

fn offer(cell: &mut Cell, score: f32, step: Step) {
    if score > cell.score {
        (cell.score, cell.step) = (score, step);
    }
}

/// By how much a label's words must count more, so that its row wins over a row with the same numbers.
fn label_weight(line: &[Atom]) -> f32 {
    let labels = line.iter().filter(|atom| !atom.is_number && atom.text.len() >= SHORTEST_LABEL).count();
    let at_stake = line.iter().filter(|atom| atom.is_number).count() as f32 * (EQUAL - OTHER_NUMBER);
    ((at_stake + 0.5) / (labels.max(1) as f32 * EQUAL)).max(1.0)
}

fn has_decimals(atom: &Atom) -> bool {
    atom.text.contains(['.', ','])
}

/// Alike in at least half of their characters, counted from both ends or place by place.
fn is_similar(a: &str, b: &str) -> bool {
    let (a, b) = (a.as_bytes(), b.as_bytes());
    let from_start = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let from_end = a.iter().rev().zip(b.iter().rev()).take_while(|(a, b)| a == b).count();
    let in_place = if a.len() == b.len() { a.iter().zip(b).filter(|(a, b)| a == b).count() } else { 0 };
    (from_start + from_end).max(in_place) * 2 >= a.len().max(b.len())
}

pub fn is_similar_word(a: &str, b: &str) -> bool {
    /// Longer runs of letters are no words, and would be slow to compare.
    const LONGEST_WORD: usize = 64;
    let (shorter, longer) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    shorter.len() >= SHORTEST_LABEL
        && longer.len() <= LONGEST_WORD
        && is_similar(a, b)
        && strsim::levenshtein(a, b) * 4 <= longer.chars().count() + 1
}
