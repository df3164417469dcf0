//! Which balances open and close a statement.

use g6_page::entries::{Entries, EntryId};
use g6_page::wording::Term;

use super::candidates::Candidate;
use super::role::Role;

pub fn settle<'a>(entries: &'a Entries, money: &[EntryId], candidates: &mut Vec<Candidate<'a>>) {
    match candidates.iter().any(is_a_balance) {
        true => drop_balances_carried_over(candidates),
        false => candidates.extend(dated_balances(entries, money)),
    }
}

pub fn is_a_balance(candidate: &Candidate) -> bool {
    matches!(candidate.role, Role::OpeningBalance | Role::ClosingBalance)
}

/// A balance that one page ends with and the next begins with neither opens nor closes the statement.
fn drop_balances_carried_over(candidates: &mut Vec<Candidate>) {
    let balances: Vec<&Candidate> = candidates.iter().filter(|one| is_a_balance(one)).collect();
    let is_carried = |two: &&[&Candidate]| {
        (two[0].role, two[1].role) == (Role::ClosingBalance, Role::OpeningBalance) && two[0].amount == two[1].amount
    };
    let inner = balances.get(1..balances.len().saturating_sub(1)).unwrap_or_default();
    let carried: Vec<EntryId> = inner.windows(2).filter(is_carried).flatten().map(|one| one.entry).collect();
    candidates.retain(|candidate| carried.binary_search(&candidate.entry).is_err());
}

/// "Balance on 1 March" opens a statement, and "Balance on 31 March" closes it.
fn dated_balances<'a>(entries: &'a Entries, money: &[EntryId]) -> Vec<Candidate<'a>> {
    let dated = |&entry: &EntryId| {
        let label =
            entries.label(entry).filter(|label| label.has(Term::Balance) && label.has_only(&[Term::Balance]))?;
        let before = Some(&entries[entries.figure_before(entry)?]).filter(|own| own.label == entries[entry].label)?;
        let date = before.dates().next().filter(|_| label.unknown == 0 && before.dates().count() == 1)?;
        let amount = entries[entry].amount()?.signed();
        Some((date, Candidate { entry, role: Role::OpeningBalance, amount, label, is_beside: true }))
    };
    let mut balances: Vec<_> = money.iter().filter_map(dated).collect();
    balances.sort_by_key(|(date, _)| (date.year, date.month, date.day));
    match balances[..] {
        [(first_day, first), (last_day, last)] if first_day != last_day && first_day.year.is_some() => {
            vec![first, Candidate { role: Role::ClosingBalance, ..last }]
        }
        _ => Vec::new(),
    }
}
