//! The verdicts on JSON. A key says what its value is meant to be, and the members of an item belong to one row.

use std::collections::{BTreeMap, HashSet};

use g6_page::entries::{GridId, RowId};
use g6_page::wording::Term;
use g6_page::{Certainty, clip};

use crate::case::Case;
use crate::check::{Check, Omission, Origin};
use crate::claims::Key;
use crate::claims::json::{Claim, Claims};
use crate::claims::labels::Labels;
use crate::column::Column;
use crate::decide::{Finding, Judge};
use crate::judgement::{Judgement, share};
use crate::locate::{Locator, roles_of};
use crate::page::{Page, found};
use crate::roles::{Role, role_of_amount};
use crate::search::Search;
use crate::sums::{Item, Stated, Statements};

const LONGEST_ROW: usize = 120;

struct Judged<'a> {
    claim: &'a Claim,
    finding: Finding,
    stated: Option<Stated>,
}

pub fn judge(data: &serde_json::Value, labels: &Labels, case: &Case) -> Judgement {
    let page = Page::of(case.readings);
    let (json, search) = (Claims::of(data, labels, page.text().notation), Search::of(&page));
    let locator = Locator::new(&page, &search);
    let judge = Judge { page: &page, search: &search, case };
    let (mut checks, mut all): (Vec<Check>, Vec<Judged>) = (Vec::new(), Vec::new());
    for claim in json.claims.iter().take_while(|_| !(case.cancelled)()) {
        let (claimed, origin) = (&json.member(claim).claimed, Origin::Pointer(claim.pointer.clone()));
        let finding = judge.decide(claimed, locator.locate(&json.context(claim)));
        checks.push(finding.check(&claimed.text, origin.clone(), &page));
        all.push(Judged { claim, stated: finding.stated(claimed, origin, &page), finding });
    }
    Judgement {
        coverage: share(checks.iter().filter(|check| check.found.is_some()).count(), checks.len()),
        checks,
        sums: page.sums(&statements(&all, &json, case.is_complete)),
        omitted: omitted_rows(&all, &page),
        unused_labels: json.unused_labels.clone(),
    }
}

fn statements(all: &[Judged], json: &Claims, is_complete: bool) -> Statements {
    let mut records: BTreeMap<usize, Vec<&Judged>> = BTreeMap::new();
    all.iter().for_each(|judged| records.entry(judged.claim.record).or_default().push(judged));
    let (rows, documents): (Vec<_>, Vec<_>) = records.into_values().partition(|members| members[0].claim.is_in_a_row());
    // `net` is a subtotal only where the page says so. On a payslip it is what the deductions leave.
    let is_net = |key: &Key| key.steps.last().is_some_and(|last| last.wording.has(Term::Net));
    let with_its_role = |judged: &&Judged| {
        let key = Some(&json.member(judged.claim).key).filter(|key| !is_net(key))?;
        Some((*roles_of(key).first()?, judged.stated.clone()?))
    };
    Statements {
        stated: all.iter().filter_map(|judged| judged.stated.clone()).collect(),
        roles: if let [only] = &documents[..] { only.iter().filter_map(with_its_role).collect() } else { Vec::new() },
        items: rows.iter().map(|members| item(members, json)).collect(),
        is_complete,
    }
}

fn item(members: &[&Judged], json: &Claims) -> Item {
    let meaning =
        |judged: &Judged| Column::named(&Key::telling(json.member(judged.claim).key.inside_record()).last()?.wording);
    let member = |wanted: Column| {
        members.iter().filter(|judged| meaning(judged) == Some(wanted)).find_map(|judged| judged.stated.clone())
    };
    let amount = member(Column::Amount);
    let unit_price = member(Column::UnitPrice).or_else(|| member(Column::Price).filter(|_| amount.is_some()));
    Item { quantity: member(Column::Quantity), unit_price, amount }
}

/// The rows with a figure that no record is about, in the tables that some record is about.
fn omitted_rows(all: &[Judged], page: &Page) -> Vec<Omission> {
    let entries = &page.entries;
    let row_of = |judged: &Judged| Some(entries[judged.finding.place()?.entry?].row);
    let claimed: HashSet<RowId> = all.iter().filter_map(row_of).collect();
    let of_records: Vec<RowId> = all.iter().filter(|judged| judged.claim.is_in_a_row()).filter_map(row_of).collect();
    let grids: HashSet<GridId> = of_records.iter().filter_map(|&row| entries[row].grid).collect();
    let loose = of_records.iter().copied().filter(|&row| entries[row].grid.is_none());
    let stretch = loose.clone().min().zip(loose.max());
    let is_in_a_list = |row: RowId| match entries[row].grid {
        Some(grid) => grids.contains(&grid),
        None => stretch.is_some_and(|(first, last)| first < row && row < last),
    };
    let is_an_item = |row: RowId| {
        let role = entries[row].figures.last().and_then(|&last| role_of_amount(entries.label(last)?));
        let has_a_figure = entries[row]
            .figures
            .iter()
            .any(|&figure| entries[figure].amount().is_some() && !entries[figure].is_among_words);
        has_a_figure && !entries[row].is_header && role.is_none_or(|role| role == Role::Discount)
    };
    let omission = |row: RowId| {
        let words = entries.text.words_of(&Some(entries[row].atoms.clone()).filter(|atoms| !atoms.is_empty())?);
        let is_legible = page.certainty(words.clone()) >= Certainty::Likely;
        Some(Omission {
            text: clip(&entries.text.printed(words.clone()), LONGEST_ROW),
            found: found(&entries.text, words).filter(|_| is_legible)?,
        })
    };
    entries
        .rows()
        .filter(|&row| !claimed.contains(&row) && is_in_a_list(row) && is_an_item(row))
        .filter_map(omission)
        .collect()
}
