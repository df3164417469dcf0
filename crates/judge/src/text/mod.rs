//! The verdicts on a text: every word with a digit and every negation, each at its place among its neighbours.

mod meaning;
mod negations;
mod omissions;
mod support;

use std::ops::Range;

use g6_page::value::Notation;
use g6_page::value::atoms::{self, Atom, Piece};
use g6_page::{Certainty, words};

use self::negations::{Dropped, is_abbreviation};
use self::support::Placed;
use crate::claims::markup::{self, Token};
use crate::page::Page;
use crate::place::align::{Fit, Pair};
use crate::place::lines::{self, Line};
use crate::sums::{self, Stated};
use crate::verdict::{self, Finding};
use crate::{Basis, Case, Check, Judgement, Origin, Verdict, share};

const LONGEST_CLAIM: usize = 120;
/// A reader misspells words, so its word stands against the caller's only where it read nearly all the others alike.
const COVERAGE_TO_DISPUTE_WORDS: f64 = 0.9;
/// A PDF's own text is spelt right, so there it is enough that the caller is clearly copying this page.
const COVERAGE_TO_DISPUTE_EXACT_WORDS: f64 = 0.75;
/// Shorter words are too easily laid over the wrong one.
const SHORTEST_DISPUTED_WORD: usize = 3;

/// A claim that the page disputes, or a number or negation that it has and the text lacks.
pub struct Dispute {
    /// The number of the caller's word, or of the one before which it is missing.
    pub token: usize,
    pub is_missing: bool,
    /// The page's words. Empty where the page has nothing there.
    pub words: Range<usize>,
    /// False for an omission that only matters if the text was meant to be complete.
    pub is_misreading: bool,
}

pub struct Judged {
    pub judgement: Judgement,
    pub disputes: Vec<Dispute>,
    /// The caller's words without markup.
    pub words: Vec<String>,
}

struct Judge<'a> {
    tokens: &'a [Token],
    claims: &'a [Atom],
    page: &'a Page<'a>,
    placed: Vec<Placed<'a>>,
    /// For each of the caller's atoms, its entry in `placed`.
    place_of: Vec<Option<usize>>,
    notation: Notation,
    is_faced: Vec<bool>,
    coverage: f64,
}

pub fn judge(text: &str, case: &Case) -> Judged {
    let (tokens, page) = (markup::tokens(text), Page::new(case));
    let follows =
        |at: usize| at > 0 && tokens[at - 1].line == tokens[at].line && tokens[at - 1].cell == tokens[at].cell;
    let piece = |(at, token): (usize, &'_ Token)| Piece {
        text: &tokens[at].text,
        row: token.line,
        is_raised: token.is_raised,
        follows_closely: false,
        follows: follows(at),
    };
    let mut claims = atoms::of(&tokens.iter().enumerate().map(piece).collect::<Vec<_>>());
    let notation = Notation::of_claims(&claims, page.notation);
    atoms::add_keys(&mut claims, notation);

    let lines = lines::lines(&claims, &page, case.cancelled);
    let mut judge = Judge::new(&tokens, &claims, &page, &lines, notation);
    let (mut findings, spots) = (judge.findings(), judge.spots());
    judge.judge_meanings(&mut findings, &spots, case);
    for finding in findings.iter_mut().flatten().filter(|finding| finding.is_ambiguous) {
        finding.verdict = Verdict::Unconfirmed;
    }
    if case.has_unread_pages {
        judge.soften_the_end(&mut findings);
    }

    let (mut checks, mut disputes) = (Vec::new(), Vec::new());
    for (token, finding) in findings.iter().enumerate().filter_map(|(token, finding)| Some((token, finding.as_ref()?)))
    {
        disputes.extend(judge.dispute(token, finding));
        checks.push(judge.check(token, finding));
        finding.fact.into_iter().for_each(|fact| judge.is_faced[page.facts[fact].written.atoms.clone()].fill(true));
    }
    for Dropped { token, words } in judge.dropped_negations() {
        disputes.push(Dispute { token, is_missing: true, words: words.start..words.start + 1, is_misreading: true });
        checks.push(judge.check(token, &found(Verdict::Contradicted, Some(words), true)));
    }
    checks.sort_by_key(|check| check.at);
    let omitted = judge.omissions(&mut disputes);
    let stated = spots.iter().filter_map(|spot| {
        let at = [tokens[spot.tokens.start].at.start, tokens[spot.tokens.end - 1].at.end];
        Stated::of(spot.claim.amount()?, findings[spot.tokens.clone()].iter().flatten().next()?, Origin::At(at), &page)
    });
    let sums = sums::of(
        &page,
        &sums::Reading { stated: stated.collect(), is_complete: case.is_complete, ..sums::Reading::default() },
    );
    // A reshaped table has few of its words in the page's order, and is no less checked for that.
    let placed = checks.iter().filter(|check| check.basis == Basis::Cell).count();
    let coverage =
        if placed * 2 > checks.len() { judge.coverage.max(share(placed, checks.len())) } else { judge.coverage };
    let judgement = Judgement { checks, coverage, omitted, sums };
    Judged { judgement, disputes, words: tokens.into_iter().map(|token| token.text).collect() }
}

/// A finding that rests on the words around its claim.
fn found(verdict: Verdict, words: Option<Range<usize>>, differs: bool) -> Finding {
    Finding { verdict, words, differs, basis: Basis::Place, ..Finding::default() }
}

impl<'a> Judge<'a> {
    fn new(tokens: &'a [Token], claims: &'a [Atom], page: &'a Page, lines: &'a [Line], notation: Notation) -> Self {
        let mut judge = Self {
            tokens,
            claims,
            page,
            placed: Vec::new(),
            place_of: vec![None; claims.len()],
            notation,
            is_faced: vec![false; page.atoms.len()],
            coverage: 0.0,
        };
        let all: Vec<(&Line, &Pair)> =
            lines.iter().flat_map(|line| line.pairs.iter().map(move |pair| (line, pair))).collect();
        for (at, &(line, pair)) in all.iter().enumerate() {
            let [before, after] = [at.wrapping_sub(1), at + 1].map(|at| all.get(at).map(|(_, pair)| *pair));
            judge.place_of[pair.claim.clone()].fill(Some(at));
            judge.is_faced[pair.page.clone()].fill(true);
            judge.placed.push(judge.with_support(line, pair, before, after));
        }
        judge.leave_numbers_to_their_rows();
        let found = all.iter().filter(|(_, pair)| judge.is_match(pair)).map(|(_, pair)| pair.claim.len()).sum();
        judge.coverage = share(found, claims.len());
        judge
    }

    /// By the words around each claim alone.
    fn findings(&self) -> Vec<Option<Finding>> {
        let (mut findings, mut start) = (vec![None; self.tokens.len()], 0);
        for atoms in self.claims.chunk_by(|a, b| a.words == b.words) {
            findings[atoms[0].words.start] = self.on_word(start..start + atoms.len());
            start += atoms.len();
        }
        findings
    }

    /// What follows the last line that is wholly right may be on a page that was not read.
    fn soften_the_end(&self, findings: &mut [Option<Finding>]) {
        let numbers: Vec<usize> = (0..findings.len()).filter(|&at| findings[at].is_some()).collect();
        let is_confirmed =
            |&at: &usize| findings[at].as_ref().is_some_and(|finding| finding.verdict == Verdict::Confirmed);
        let mut lines = numbers.chunk_by(|&a, &b| self.tokens[a].line == self.tokens[b].line);
        let end = lines.rfind(|line| line.iter().all(is_confirmed)).map_or(0, |line| line[line.len() - 1] + 1);
        findings[end..]
            .iter_mut()
            .flatten()
            .filter(|finding| finding.basis != Basis::Cell)
            .for_each(|finding| *finding = Finding::default());
    }

    /// An invented row may copy the figures of the next. They confirm only the line that has that row's label.
    fn leave_numbers_to_their_rows(&mut self) {
        let mut is_owned = vec![false; self.page.atoms.len()];
        for placed in self.placed.iter().filter(|placed| placed.has_label_in_row && placed.pair.fit == Fit::Equal) {
            is_owned[placed.pair.page.start] = true;
        }
        for placed in
            self.placed.iter_mut().filter(|placed| !placed.has_label_in_row && is_owned[placed.pair.page.start])
        {
            placed.may_confirm = false;
        }
    }

    fn is_match(&self, pair: &Pair) -> bool {
        pair.fit == Fit::Equal || (pair.fit == Fit::Similar && !self.claims[pair.claim.start].is_number)
    }

    /// Nothing if the word is no claim.
    fn on_word(&self, atoms: Range<usize>) -> Option<Finding> {
        let own = &self.claims[atoms.clone()];
        let text = &self.tokens[own[0].words.start].text;
        if own.iter().any(|atom| atom.is_number && !atom.is_raised) {
            Some(self.on_number(atoms, text))
        } else if own.iter().any(|atom| atom.is_negation()) && !is_abbreviation(text) {
            Some(self.on_negation(atoms, text))
        } else {
            self.on_other_word(atoms, text)
        }
    }

    fn placed(&self, claim: usize) -> Option<&Placed<'a>> {
        self.placed.get((*self.place_of.get(claim)?)?)
    }

    fn is_equal(&self, pair: &Pair) -> bool {
        pair.fit == Fit::Equal && verdict::agree(&self.claims[pair.claim.clone()], &self.page.atoms[pair.page.clone()])
    }

    fn on_number(&self, atoms: Range<usize>, text: &str) -> Finding {
        let own = &self.claims[atoms.clone()];
        // The "RM" of "RM9.00" and the "th" of "4th" may be missing from the page. An identifier's letters may not.
        let is_one_number = own.iter().filter(|atom| atom.is_number && !atom.is_raised).count() == 1;
        let is_identifier =
            !is_one_number || (!own[0].is_number && own[own.len() - 1].is_number && !text.contains(['.', ',', ':']));
        let matters = |&at: &usize| {
            !self.claims[at].is_raised
                && (self.claims[at].is_number || (is_identifier && self.claims[at].text.is_ascii()))
        };
        let needed: Vec<usize> = atoms.clone().filter(matters).collect();
        let placed: Vec<&Placed> = needed.iter().filter_map(|&at| self.placed(at)).collect();
        let Some(first) =
            placed.iter().find(|placed| self.claims[placed.pair.claim.start].is_number).or(placed.first())
        else {
            return found(Verdict::Unconfirmed, self.between_neighbours(&atoms), false);
        };
        let is_near = |other: &&&Placed| other.pair.page.start.abs_diff(first.pair.page.start) <= 2 * own.len();
        let faced = placed
            .iter()
            .filter(is_near)
            .map(|placed| placed.pair.page.clone())
            .reduce(|a, b| a.start.min(b.start)..a.end.max(b.end));
        let faced = faced.unwrap_or(first.pair.page.clone());
        let words = self.page.words_of(&faced);
        if let Some(price) = verdict::price_beside_a_count(text, self.page, words.clone()) {
            return found(Verdict::Unconfirmed, Some(price), true);
        }
        let is_contiguous = !is_identifier || faced.clone().all(|at| self.is_faced[at]);

        let is_equal =
            placed.len() == needed.len() && is_contiguous && placed.iter().all(|placed| self.is_equal(placed.pair));
        let may_contradict = placed.iter().any(|placed| placed.may_contradict);
        let other_letters = atoms
            .clone()
            .filter(|at| !needed.contains(at))
            .filter_map(|at| self.placed(at))
            .any(|placed| self.swaps_a_letter(placed.pair, &words));
        let differs_in_sign = placed.iter().any(|placed| placed.pair.fit == Fit::Equal && !self.is_equal(placed.pair));
        let is_spelt_alike = words::gist(&self.page.text(words.clone())) == words::gist(text);
        let (verdict, differs) = match is_equal && !other_letters {
            // A strike is part of what the page says.
            true if self.tokens[own[0].words.start].is_struck != self.page.is_struck(&words) => {
                (Verdict::Unconfirmed, false)
            }
            true if self.page.is_struck(&words) && self.page.certainty(words.clone()) >= Certainty::Likely => {
                (Verdict::Confirmed, false)
            }
            true if placed.iter().any(|placed| placed.may_confirm) => {
                (verdict::for_equal(self.page, words.clone()), false)
            }
            true => (Verdict::Unconfirmed, false),
            false if may_contradict && (differs_in_sign || !is_spelt_alike) => {
                (verdict::for_other(text, self.page, words.clone()), true)
            }
            false => (Verdict::Unconfirmed, true),
        };
        let is_alone = !differs && !placed.iter().any(|placed| placed.has_company);
        Finding { basis: if is_alone { Basis::Anywhere } else { Basis::Place }, ..found(verdict, Some(words), differs) }
    }

    /// Whether letters that are part of a number's word, as in "12kg" or "789417-W", face other letters in the page's.
    fn swaps_a_letter(&self, pair: &Pair, words: &Range<usize>) -> bool {
        pair.fit == Fit::Other
            && self.claims[pair.claim.start].text.is_ascii()
            && words.contains(&self.page.atoms[pair.page.start].words.start)
    }

    /// The pairs on either side of these atoms, if both are equal.
    fn neighbours(&self, atoms: &Range<usize>) -> Option<(&Pair, &Pair)> {
        let (before, after) = (self.placed(atoms.start.checked_sub(1)?)?.pair, self.placed(atoms.end)?.pair);
        (before.fit == Fit::Equal && after.fit == Fit::Equal).then_some((before, after))
    }

    /// Where a claim that was not found would stand, for the picture of doubtful spots.
    fn between_neighbours(&self, atoms: &Range<usize>) -> Option<Range<usize>> {
        let row = self.claims[atoms.start].row;
        let in_line = |at: usize| {
            self.placed(at)
                .filter(|_| self.claims[at].row == row)
                .map(|placed| placed.pair)
                .filter(|pair| self.is_match(pair))
        };
        let near = in_line(atoms.start.wrapping_sub(1)).or_else(|| in_line(atoms.end))?;
        Some(self.page.words_of(&near.page))
    }

    /// A word without a digit is a claim only where the page surely has another between the same neighbours.
    fn on_other_word(&self, atoms: Range<usize>, text: &str) -> Option<Finding> {
        let pair = self.placed(atoms.start).filter(|_| atoms.len() == 1)?.pair;
        let (before, after) = self.neighbours(&atoms)?;
        let (claim, printed) = (&self.claims[atoms.start].text, &self.page.atoms[pair.page.start].text);
        let words = self.page.words_of(&pair.page);
        let is_hemmed_in =
            pair.fit != Fit::Equal && before.page.end == pair.page.start && pair.page.end == after.page.start;
        let is_exact = self.page.certainty(words.clone()) == Certainty::Exact;
        let are_words = [claim, printed].iter().all(|word| word.chars().count() >= SHORTEST_DISPUTED_WORD)
            && claim.is_ascii() == printed.is_ascii();
        let is_well_read =
            self.coverage >= if is_exact { COVERAGE_TO_DISPUTE_EXACT_WORDS } else { COVERAGE_TO_DISPUTE_WORDS };
        let is_contradicted = is_hemmed_in
            && are_words
            && is_well_read
            && verdict::for_other(text, self.page, words.clone()) == Verdict::Contradicted;
        is_contradicted.then_some(found(Verdict::Contradicted, Some(words), true))
    }

    fn check(&self, token: usize, finding: &Finding) -> Check {
        let Token { text, at, .. } = &self.tokens[token];
        finding.check(&g6_page::clip(text, LONGEST_CLAIM), Origin::At([at.start, at.end]), self.page)
    }

    /// A contradiction, or an amount that faces another which was read well enough to be worth a look.
    fn dispute(&self, token: usize, finding: &Finding) -> Option<Dispute> {
        let (text, words) = (&self.tokens[token].text, finding.words.clone()?);
        let is_likely = || {
            finding.differs
                && verdict::are_digits_legible(self.page, words.clone())
                && g6_page::value::is_money(text)
                && g6_page::value::is_money(&self.page.text(words.clone()))
                && !verdict::may_be_the_reader_s_slip(text, self.page, words.clone())
        };
        let words_there = if text.contains(char::is_numeric) || words.len() == 1 {
            words.clone()
        } else {
            words.start + 1..words.end - 1
        };
        (finding.verdict == Verdict::Contradicted || is_likely()).then_some(Dispute {
            token,
            is_missing: false,
            words: words_there,
            is_misreading: true,
        })
    }
}
