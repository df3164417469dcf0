//! Each claim of a text is judged once, and each of its words with a digit gets that verdict.

use std::collections::BTreeMap;
use std::ops::Range;

use g6_page::clip;
use g6_page::value::is_money;

use super::judged::{Dispute, Judged};
use super::laid::Laid;
use super::spots::{Cut, Spot};
use super::tables::Tables;
use super::words::{self, Why};
use super::{lines, omissions};
use crate::case::Case;
use crate::check::{Basis, Check, Origin, Verdict};
use crate::claims::{Context, Key, Setting};
use crate::decide::{Finding, Judge};
use crate::judgement::{Judgement, share};
use crate::locate::Locator;
use crate::page::Page;
use crate::search::Search;
use crate::slips;
use crate::sums::Statements;

const LONGEST_CLAIM: usize = 120;
/// A column is a copy of the page's if this share of its table's header, and of its own heading, was found there.
const SHARE_OF_A_COPIED_HEADER: f64 = 0.5;

struct Court<'a> {
    cut: &'a Cut,
    laid: &'a Laid<'a>,
    tables: Tables,
    locator: Locator<'a>,
    judge: Judge<'a>,
    has_only_numbers: bool,
}

pub fn judge(text: &str, case: &Case) -> Judged {
    let page = Page::of(case.readings);
    let (cut, search) = (Cut::of(text, page.text().notation), Search::of(&page));
    let (laid, tables) = (Laid::over(page.text(), &cut, case.cancelled), Tables::of(&cut));
    let values = cut.values(|one, next| {
        laid.pair_of(one).is_some_and(|pair| pair.claim.contains(&next)) || tables.is_one_value(one, next)
    });
    let court = Court {
        cut: &cut,
        laid: &laid,
        tables,
        locator: Locator::new(&page, &search),
        judge: Judge { page: &page, search: &search, case },
        has_only_numbers: values.iter().map(|spot| spot.atoms.len()).sum::<usize>() == cut.atoms.len(),
    };
    let lines = values.chunk_by(|a, b| cut.atoms[a.atoms.start].row == cut.atoms[b.atoms.start].row);
    let each = lines.flat_map(|line| (0..line.len()).map(move |at| (line, at))).take_while(|_| !(case.cancelled)());
    let findings: Vec<Finding> = each.map(|(line, at)| court.on_value(line, at)).collect();

    let mut is_faced = vec![false; page.text().atoms.len()];
    laid.pairs.iter().for_each(|pair| is_faced[pair.page.clone()].fill(true));
    let (mut checks, mut disputes) = court.on_words(&is_faced, case);
    for (token, finding) in worst_of_each_word(&cut, &values, &findings) {
        checks.push(court.check(token, finding));
        disputes.extend(court.dispute(token, finding));
    }
    checks.sort_by_key(|check| check.at);
    disputes.sort_by_key(|dispute| dispute.token);
    for spot in findings.iter().filter_map(Finding::place) {
        is_faced[page.text().atoms_of(&spot.words)].fill(true);
    }
    let omitted = omissions::of(&cut, &laid, &page, &is_faced, &mut disputes);
    let stated = values.iter().zip(&findings).filter_map(|(spot, finding)| {
        let at = [cut.tokens[spot.tokens.start].at.start, cut.tokens[spot.tokens.end - 1].at.end];
        finding.stated(&spot.claimed, Origin::At(at), &page)
    });
    let sums =
        page.sums(&Statements { stated: stated.collect(), is_complete: case.is_complete, ..Statements::default() });
    let judgement =
        Judgement { coverage: coverage(&laid, &cut, &checks), checks, omitted, sums, unused_labels: Vec::new() };
    Judged { judgement, disputes, words: cut.tokens.iter().map(|token| token.text.clone()).collect() }
}

/// A reshaped table has few of its words in the page's order, and is no less checked for that.
fn coverage(laid: &Laid, cut: &Cut, checks: &[Check]) -> f64 {
    let (of_words, placed) =
        (laid.coverage(0..cut.atoms.len()), checks.iter().filter(|check| check.basis == Basis::Cell).count());
    if placed * 2 > checks.len() { of_words.max(share(placed, checks.len())) } else { of_words }
}

/// A word may hold several values, as "2@7.75" does.
fn worst_of_each_word<'f>(cut: &Cut, values: &[Spot], findings: &'f [Finding]) -> BTreeMap<usize, &'f Finding> {
    let mut worst: BTreeMap<usize, &Finding> = BTreeMap::new();
    for (spot, finding) in values.iter().zip(findings) {
        let claimed = cut.atoms[spot.atoms.clone()].iter().filter(|atom| atom.is_number || atom.tick.is_some());
        for token in claimed.flat_map(|atom| atom.words.clone()) {
            let known = worst.entry(token).or_insert(finding);
            *known = if finding.verdict() < known.verdict() { finding } else { known };
        }
    }
    worst
}

impl Court<'_> {
    fn on_value(&self, line: &[Spot], at: usize) -> Finding {
        let spot = &line[at];
        let cell = self.tables.cells.get(&spot.atoms.start).map(|cell| (cell, &self.tables.records[cell.record]));
        if let Some((cell, row)) = cell.filter(|(cell, row)| row.members[cell.member].claimed.value.is_some()) {
            let is_copied = |atoms: &Range<usize>| self.laid.coverage(atoms.clone()) >= SHARE_OF_A_COPIED_HEADER;
            let is_header_copied = is_copied(&cell.header) && cell.heading.as_ref().is_none_or(is_copied);
            let neighbours = self.laid.around(&spot.atoms, Setting::Cell { is_header_copied });
            let context = Context { neighbours: Some(&neighbours), ..Context::of_cell(None, row, cell.member) };
            return self.judge.decide(&row.members[cell.member].claimed, self.locator.locate(&context));
        }
        let keyed = lines::key_of(self.cut, line, at);
        let setting = match () {
            () if self.tables.is_in_a_header(spot.atoms.start) => Setting::Heading,
            () if self.has_only_numbers => Setting::Bare,
            () => keyed.setting,
        };
        let neighbours = self.laid.around(&spot.atoms, setting);
        let is_a_box = spot.claimed.tick().is_some();
        let context = Context { neighbours: Some(&neighbours).filter(|_| !is_a_box), ..Context::of_key(&keyed.key) };
        self.judge.decide(&spot.claimed, self.locator.locate(&context))
    }

    /// Apart from a negation, a word is listed only if it is contradicted.
    fn on_words(&self, is_faced: &[bool], case: &Case) -> (Vec<Check>, Vec<Dispute>) {
        let (mut checks, mut disputes, key) = (Vec::new(), Vec::new(), Key::default());
        let all = words::claims(self.cut, self.laid, self.judge.page.text(), is_faced);
        for word in all.iter().take_while(|_| !(case.cancelled)()) {
            let context = Context { neighbours: Some(&word.neighbours), ..Context::of_key(&key) };
            let (token, finding) =
                (word.spot.tokens.start, self.judge.decide(&word.spot.claimed, self.locator.locate(&context)));
            let place =
                finding.place().filter(|_| finding.verdict() == Verdict::Contradicted).map(|spot| spot.words.clone());
            if word.why == Why::Negation || place.is_some() {
                checks.push(self.check(token, &finding));
            }
            disputes.extend(place.map(|words| {
                let words = match word.why {
                    Why::DroppedNegation => words.start..words.start + 1,
                    _ if word.neighbours.proposed.is_none() => words.end - 1..words.end - 1,
                    _ => words,
                };
                Dispute { token, is_missing: word.why == Why::DroppedNegation, words, is_misreading: true }
            }));
        }
        (checks, disputes)
    }

    fn check(&self, token: usize, finding: &Finding) -> Check {
        let token = &self.cut.tokens[token];
        finding.check(&clip(&token.text, LONGEST_CLAIM), Origin::At([token.at.start, token.at.end]), self.judge.page)
    }

    /// A contradiction, or an amount that faces another which was read well enough to be worth a look.
    fn dispute(&self, token: usize, finding: &Finding) -> Option<Dispute> {
        let (claim, page, words) =
            (&self.cut.tokens[token].text, self.judge.page.text(), finding.place()?.words.clone());
        let is_likely = || {
            finding.differs()
                && slips::are_digits_legible(page, words.clone())
                && is_money(claim)
                && is_money(&page.printed(words.clone()))
                && !slips::may_be_the_reader_s_slip(claim, page, words.clone())
        };
        (finding.verdict() == Verdict::Contradicted || is_likely()).then(|| Dispute {
            token,
            is_missing: false,
            words: words.clone(),
            is_misreading: true,
        })
    }
}
