//! Which way each amount goes, and whether the opening balance and the rows then make the closing balance.

use g6_page::Certainty;
use g6_page::entries::EntryId;
use rust_decimal::Decimal;

use super::accounts::{Account, Balance};
use super::lists::{List, Posting, Use};
use crate::page::Page;
use crate::sums::{Fault, Rule, Sum};

/// With more ways to count the lists or the rows of a day, one would hold by chance.
const MOST_WAYS: usize = 1000;

pub struct Proved<'a> {
    /// With the amounts signed as they change the balance.
    pub lists: Vec<Directed<'a>>,
    pub outcome: Outcome,
    /// The running balances that do not follow from the one before.
    pub wrong_steps: Vec<Sum>,
}

pub struct Directed<'a> {
    pub list: List<'a>,
    /// Whether nothing shows which way its amounts go.
    pub is_open: bool,
}

pub enum Outcome {
    /// The sum `statement`, whether it holds or not.
    Tried(Sum),
    /// A balance at one end is not printed, but each running balance follows from the one before.
    OnlySteps,
    NoBalances,
}

/// How a list counts towards its account's balance.
#[derive(Clone, Copy, PartialEq)]
enum Way {
    AsPrinted,
    Negated,
    /// It repeats transactions of another list, or is none.
    Not,
}

impl Way {
    fn of(self, amount: Decimal) -> Decimal {
        match self {
            Self::AsPrinted => amount,
            Self::Negated => -amount,
            Self::Not => Decimal::ZERO,
        }
    }
}

fn is_unsigned(list: &List) -> bool {
    list.has(Use::Amount) && list.amounts().all(|amount| amount.is_sign_positive())
}

/// The likeliest first. A card's balance grows with its debits.
fn ways(list: &List, is_alone: bool) -> Vec<Way> {
    let is_of_debits = is_unsigned(list) && list.side() == Some(Use::Debit);
    let mut ways = if is_of_debits { vec![Way::Negated, Way::AsPrinted] } else { vec![Way::AsPrinted, Way::Negated] };
    if !is_alone && !list.is_described() && !list.has(Use::Balance) {
        ways.insert(if list.side().is_some() { ways.len() } else { 0 }, Way::Not);
    }
    ways
}

pub fn of<'a>(page: &Page, Account { mut lists, openings, closings }: Account<'a>) -> Proved<'a> {
    let mut follow_their_balances = Vec::new();
    for list in &mut lists {
        follow_their_balances.push(sign_by_the_balance(page, list, openings.last()));
    }
    let choices: Vec<Vec<Way>> = lists.iter().map(|list| ways(list, lists.len() == 1)).collect();
    let totals: Vec<Decimal> = lists.iter().map(|list| list.amounts().sum()).collect();
    let change = |ways: &[Way]| ways.iter().zip(&totals).map(|(way, &total)| way.of(total)).sum::<Decimal>();
    let ends =
        || openings.iter().rev().flat_map(|opening| closings.iter().rev().map(move |closing| (opening, closing)));
    let holding = combinations(&choices).find_map(|ways| {
        let ends = ends().find(|(opening, closing)| opening.amount + change(&ways) == closing.amount)?;
        Some((ways, ends))
    });
    let (holds, likeliest) =
        (holding.is_some(), || (choices.iter().map(|ways| ways[0]).collect::<Vec<Way>>(), ends().next()));
    let (ways, ends) = holding.map_or_else(likeliest, |(ways, ends)| (ways, Some(ends)));
    let expected = ends.map(|(opening, _)| opening.amount + change(&ways));

    let mut directed = Vec::new();
    for ((mut list, way), follows_its_balance) in
        lists.into_iter().zip(ways).zip(follow_their_balances).filter(|((_, way), _)| *way != Way::Not)
    {
        let is_open = !holds && !follows_its_balance && is_unsigned(&list) && list.side().is_none();
        // Signs that the bank prints stay as they are.
        if is_unsigned(&list) {
            list.lines.iter_mut().for_each(|line| line.amount = line.amount.map(|amount| way.of(amount)));
        }
        directed.push(Directed { list, is_open });
    }
    let lines: Vec<&Posting> = directed.iter().flat_map(|own| &own.list.lines).collect();
    let steps = steps(page, &lines);
    let outcome = match ends.zip(expected) {
        Some(((opening, closing), expected)) => {
            let figures = lines.iter().flat_map(|line| &page.entries[line.row].figures).copied().chain([opening.entry]);
            Outcome::Tried(sum(page, Rule::Statement, expected, (closing.entry, closing.amount), figures))
        }
        None if steps.is_empty() => Outcome::NoBalances,
        None => Outcome::OnlySteps,
    };
    Proved { outcome, wrong_steps: steps.into_iter().filter(|step| !step.holds).collect(), lists: directed }
}

fn combinations(choices: &[Vec<Way>]) -> impl Iterator<Item = Vec<Way>> {
    let count = choices.iter().fold(1_usize, |count, ways| count.saturating_mul(ways.len())).min(MOST_WAYS);
    let numbered = |mut number: usize| {
        let choose = |ways: &Vec<Way>| {
            let way = ways[number % ways.len()];
            number /= ways.len();
            way
        };
        choices.iter().map(choose).collect()
    };
    // A card turns every list round.
    let all_turned = choices.iter().map(|ways| ways[usize::from(ways[0] != Way::Not)]).collect();
    (0..count).map(numbered).chain([all_turned])
}

fn printed(page: &Page, entry: EntryId) -> Decimal {
    page.entries[entry].amount().map_or(Decimal::ZERO, |amount| amount.signed())
}

/// Gives amounts that are printed with no sign the one that leads to the next balance. Returns whether all have one.
fn sign_by_the_balance(page: &Page, list: &mut List, opening: Option<&Balance>) -> bool {
    if !is_unsigned(list) || !list.has(Use::Balance) {
        return false;
    }
    let (mut before, mut are_all_signed) = (opening.map(|opening| opening.amount), true);
    for day in list.lines.split_inclusive_mut(|line| line.balance.is_some()) {
        let after = day.last().and_then(|last| last.balance).map(|balance| printed(page, balance));
        let mut amounts: Vec<&mut Decimal> = day.iter_mut().filter_map(|line| line.amount.as_mut()).collect();
        let choices = vec![vec![Way::AsPrinted, Way::Negated]; amounts.len()];
        let change = after.zip(std::mem::replace(&mut before, after)).map(|(after, before)| after - before);
        let leads_there =
            |ways: &Vec<Way>| Some(ways.iter().zip(&amounts).map(|(way, amount)| way.of(**amount)).sum()) == change;
        match combinations(&choices).find(leads_there) {
            Some(ways) => amounts.iter_mut().zip(ways).for_each(|(amount, way)| **amount = way.of(**amount)),
            None => are_all_signed &= amounts.is_empty(),
        }
    }
    are_all_signed
}

/// From each running balance to the next, in the order and with the sign under which most of them hold.
fn steps(page: &Page, lines: &[&Posting]) -> Vec<Sum> {
    let reversed: Vec<&Posting> = lines.iter().rev().copied().collect();
    let ways =
        [(&reversed[..], Way::Negated), (&reversed, Way::AsPrinted), (lines, Way::Negated), (lines, Way::AsPrinted)];
    let holding = |steps: &Vec<Sum>| steps.iter().filter(|step| step.holds).count();
    ways.into_iter().map(|(lines, way)| steps_along(page, lines, way)).max_by_key(holding).unwrap_or_default()
}

fn steps_along(page: &Page, lines: &[&Posting], way: Way) -> Vec<Sum> {
    let (mut steps, mut before) = (Vec::new(), None::<EntryId>);
    let are_neighbours = |a: EntryId, b: EntryId| page.entries.page_of(a).abs_diff(page.entries.page_of(b)) <= 1;
    for day in lines.split_inclusive(|line| line.balance.is_some()) {
        let Some(after) = day[day.len() - 1].balance else { break };
        if let Some(before) = before.replace(after).filter(|&before| are_neighbours(before, after)) {
            let expected = printed(page, before) + way.of(day.iter().filter_map(|line| line.amount).sum());
            let figures = day.iter().flat_map(|line| &page.entries[line.row].figures).copied().chain([before]);
            steps.push(sum(page, Rule::Balance, expected, (after, printed(page, after)), figures));
        }
    }
    steps
}

/// The page is to blame only where its text is exact.
fn sum(
    page: &Page,
    rule: Rule,
    expected: Decimal,
    (result, found): (EntryId, Decimal),
    mut figures: impl Iterator<Item = EntryId>,
) -> Sum {
    let fault = (expected != found).then(|| {
        let is_exact = figures.all(|figure| page.certainty(page.entries[figure].words.clone()) == Certainty::Exact);
        if is_exact && rule == Rule::Balance { Fault::Page } else { Fault::Unknown }
    });
    let page = Some(page.entries.page_of(result));
    Sum {
        rule,
        holds: fault.is_none(),
        expected,
        found,
        fault,
        pointers: Vec::new(),
        at: Vec::new(),
        page,
        result: Some(result),
    }
}
