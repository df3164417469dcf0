//! The verdicts on JSON. A key says what its value is meant to be, and the members of an item belong to one row.

use g6_page::value::Unit;

use crate::claims::json::Claims;
use crate::claims::{Claim, List};
use crate::page::{Page, Paper};
use crate::place::columns::{self, Meaning};
use crate::place::labels::Labels;
use crate::place::records::{self, Seating};
use crate::place::{Placement, anywhere, roles};
use crate::sums::{self, Item, Stated};
use crate::verdict::{self, Finding};
use crate::vocabulary::{Name, Term};
use crate::{Basis, Case, Judgement, Origin, Verdict, share};

pub fn judge(data: &serde_json::Value, case: &Case) -> Judgement {
    let page = Page::new(case);
    let (json, labels) = (Claims::of(data, page.notation), Labels::of(&page));
    let claims = &json.claims;
    let mut findings: Vec<Finding> = vec![Finding::default(); claims.len()];
    for members in &json.papers {
        let paper = paper_of(members, claims, &page);
        for &member in members.iter().take_while(|_| !(case.cancelled)()) {
            findings[member] = on_field(&claims[member], paper, &labels, &page).softened_if(case.has_unread_pages);
        }
    }
    for list in &json.lists {
        for OnMember { claim, finding, .. } in on_list(list, claims, &labels, &page, case) {
            findings[claim] = finding;
        }
    }

    // Being printed says nothing for a key, and a date that could be two may be the other one.
    for (finding, pointer) in findings.iter_mut().zip(&json.pointers) {
        let has_a_key = pointer.split('/').any(|step| !step.is_empty() && step.parse::<usize>().is_err());
        if finding.verdict == Verdict::Confirmed
            && (finding.is_ambiguous || (has_a_key && finding.basis == Basis::Anywhere))
        {
            finding.verdict = Verdict::Unconfirmed;
        }
    }

    // A truth value is a claim about a box, and where the page has none it is the caller's own conclusion.
    let has_boxes = page.facts.iter().any(|fact| fact.tick().is_some()) || claims.iter().all(Claim::is_tick);
    let judged = (0..claims.len()).filter(|&at| has_boxes || !claims[at].is_tick());
    let origin = |at: usize| Origin::Pointer(json.pointers[at].clone());
    let checks: Vec<_> = judged.map(|at| findings[at].check(&claims[at].text, origin(at), &page)).collect();
    let stated = |at: usize| Stated::of(claims[at].amount()?, &findings[at], origin(at), &page);
    let mut reading = sums::Reading { is_complete: case.is_complete, ..sums::Reading::default() };
    reading.stated = (0..claims.len()).filter_map(stated).collect();
    let of_role = |&at: &usize| Some((roles::role_of(&claims[at])?, stated(at)?));
    if let [members] = json.papers.iter().filter(|members| !members.is_empty()).collect::<Vec<_>>()[..] {
        reading.roles = members.iter().filter_map(of_role).collect();
    }
    for record in json.lists.iter().flat_map(|list| &list.records) {
        let member = |meaning| {
            record.members.iter().copied().filter(|&at| Meaning::of(&claims[at].key) == Some(meaning)).find_map(stated)
        };
        let (amount, price) = (member(Meaning::Amount), member(Meaning::Price));
        let unit_price = member(Meaning::UnitPrice).or_else(|| price.clone().filter(|_| amount.is_some()));
        reading.items.push(Item { quantity: member(Meaning::Quantity), unit_price, amount });
    }
    let found = checks.iter().filter(|check| check.found.is_some()).count();
    Judgement { coverage: share(found, checks.len()), checks, sums: sums::of(&page, &reading), omitted: Vec::new() }
}

/// Of several papers, the one that a set of claims fits best. Its date and its number count before its amounts.
fn paper_of<'a>(members: &[usize], claims: &[Claim], page: &'a Page) -> Option<&'a Paper> {
    let fit = |paper: &Paper| {
        let score = |claim: &Claim| {
            let places = roles::by_role(roles::role_of(claim)?, &claim.key, std::slice::from_ref(paper), page)?;
            let is_right = verdict::of(claim, Placement::At(places), page).verdict == Verdict::Confirmed;
            is_right.then_some(if claim.amount().is_some_and(|amount| amount.size.scale() > 0) { 2 } else { 3 })
        };
        let is_named_in_it = |claim: &Claim| {
            claim.is_a_name()
                && anywhere::places(claim, page, anywhere::MOST_PLACES)
                    .iter()
                    .any(|place| paper.words.contains(&page.words_of(place).start))
        };
        members
            .iter()
            .map(|&member| score(&claims[member]).unwrap_or_else(|| 3 * usize::from(is_named_in_it(&claims[member]))))
            .sum::<usize>()
    };
    if page.papers.len() < 2 {
        return page.papers.first();
    }
    let scores: Vec<usize> = page.papers.iter().map(fit).collect();
    let (best, &score) = scores.iter().enumerate().max_by_key(|(_, score)| **score)?;
    (score > 0 && scores.iter().filter(|&&other| other == score).count() == 1).then(|| &page.papers[best])
}

fn on_field(claim: &Claim, paper: Option<&Paper>, labels: &Labels, page: &Page) -> Finding {
    match Unit::named(&claim.text).filter(|_| claim.key.has(Term::Currency)) {
        Some(unit) => on_currency(unit, paper, page),
        None => verdict::of(claim, labels.place(claim, paper, &Name::default()), page),
    }
}

/// "$" is right for US dollars, but a "$" alone does not show that they are the US's.
fn on_currency(claimed: Unit, paper: Option<&Paper>, page: &Page) -> Finding {
    let Some(printed) = paper.and_then(|paper| paper.currency.as_ref()) else { return Finding::default() };
    let (words, differs) = (printed.words.clone(), !claimed.fits(printed.unit));
    let verdict = match differs {
        true => verdict::for_other("", page, words.clone()),
        false if claimed != printed.unit && matches!(printed.unit, Unit::Currency("$" | "¥")) => Verdict::Unconfirmed,
        false => verdict::for_equal(page, words.clone()),
    };
    Finding { verdict, words: Some(words), differs, basis: Basis::Label, ..Finding::default() }
}

pub struct OnMember {
    pub claim: usize,
    pub finding: Finding,
    /// Whether the finding rests on a row and a column, or on the page's table lacking the row.
    pub is_firm: bool,
}

/// For the records of JSON and the rows of a text's table alike.
pub fn on_list(list: &List, claims: &[Claim], labels: &Labels, page: &Page, case: &Case) -> Vec<OnMember> {
    if let Some(turned) = on_turned_table(list, claims, labels, page) {
        return turned;
    }
    let seatings = records::seat(list, claims, page, case.cancelled);
    let mut found = Vec::new();
    for member in columns::place(list, &seatings, claims, page) {
        let claim = &claims[member.claim];
        let mut finding = verdict::of(claim, member.placement, page);
        // A category or a currency is often printed once for all the items.
        if finding.verdict != Verdict::Confirmed
            && claim.value.is_none()
            && !claim.atoms.iter().any(|atom| atom.is_number)
        {
            let anywhere = verdict::of(claim, Placement::Anywhere, page);
            finding = if is_another_item_s_name(claim, &anywhere, page) { finding } else { anywhere };
        }
        found.push(OnMember { claim: member.claim, finding, is_firm: member.has_its_column });
    }
    let (has_its_table, has_a_chart) = (columns::has_its_table(list, claims, page), page.has_a_chart());
    for (record, seating) in
        list.records.iter().zip(&seatings).filter(|(_, seating)| !matches!(seating, Seating::At(_)))
    {
        let names: Vec<&Claim> =
            record.members.iter().map(|&member| &claims[member]).filter(|claim| claim.is_a_name()).collect();
        let is_repeated = matches!(seating, Seating::Repeated);
        for &member in &record.members {
            let claim = &claims[member];
            let placement = match names[..] {
                _ if is_repeated => Placement::Nowhere,
                _ if claim.is_a_name() || claim.value.is_none() => Placement::Anywhere,
                // A label may stand over its value, in a row of its own.
                [name] if record.members.len() == 2 && !has_its_table => {
                    match labels.by_words(claim, &Name::of(&name.atoms), None, &claim.key) {
                        Placement::At(places) => Placement::At(crate::place::Places { is_sure: false, ..places }),
                        _ => Placement::Nowhere,
                    }
                }
                // A year and its value, for which the chart has no bar or slice.
                [] if has_a_chart && record.members.len() > 1 => Placement::Nowhere,
                [] if !has_its_table
                    && record
                        .members
                        .iter()
                        .all(|&other| other == member || Meaning::of(&claims[other].key).is_none()) =>
                {
                    labels.place(claim, None, &Name::default())
                }
                _ => Placement::Nowhere,
            };
            let finding = verdict::of(claim, placement, page).softened_if(case.has_unread_pages);
            found.push(OnMember { claim: member, finding, is_firm: has_its_table || is_repeated });
        }
    }
    if case.has_unread_pages {
        soften_rows_without_support(list, &mut found);
    }
    found
}

/// Whether a name was found in a row that has a figure. It is not the record's own row, which lacks that name.
fn is_another_item_s_name(claim: &Claim, found: &Finding, page: &Page) -> bool {
    let row = found.words.as_ref().map(|words| &page.rows[page.words[words.start].row]);
    claim.key.has(Term::Description) && row.is_some_and(|row| !row.is_header && !row.facts.is_empty())
}

/// A row of which no value is confirmed may be another with the same name, on a page that was not read.
fn soften_rows_without_support(list: &List, found: &mut [OnMember]) {
    found.sort_by_key(|member| member.claim);
    for record in &list.records {
        let places: Vec<usize> = record
            .members
            .iter()
            .filter_map(|claim| found.binary_search_by_key(claim, |member| member.claim).ok())
            .collect();
        let confirmed = places
            .iter()
            .filter(|&&at| found[at].finding.verdict == Verdict::Confirmed && found[at].finding.fact.is_some())
            .count();
        for at in places {
            found[at].finding = std::mem::take(&mut found[at].finding).softened_if(confirmed < 2);
        }
    }
}

/// Records whose keys are the labels of a table's rows, and whose first members are its headings, such as years.
fn on_turned_table(list: &List, claims: &[Claim], labels: &Labels, page: &Page) -> Option<Vec<OnMember>> {
    let is_a_heading = |&member: &usize| {
        let name = Name::of(&claims[member].atoms);
        let mut headings = page.grids.iter().flat_map(|grid| grid.headings.iter().skip(1));
        headings.any(|heading| {
            !heading.name.words.is_empty()
                && (heading.name.is_the_same_as(&name)
                    || (name.numbers().next().is_some_and(|year| year.len() == 4)
                        && name.lacking_in(&[&heading.name]) == 0))
        })
    };
    let mut found = Vec::new();
    for record in &list.records {
        let head = record.members.iter().copied().find(is_a_heading)?;
        let context = Name::of(&claims[head].atoms);
        let mut has_a_cell = false;
        for &member in &record.members {
            let claim = &claims[member];
            let placement =
                if member == head { Placement::Anywhere } else { labels.by_words(claim, &claim.key, None, &context) };
            has_a_cell |= matches!(&placement, Placement::At(places) if places.basis == Basis::Cell);
            let placement = if matches!(placement, Placement::Anywhere) && member != head && claim.value.is_some() {
                Placement::Nowhere
            } else {
                placement
            };
            let finding = verdict::of(claim, placement, page);
            let basis = if member == head { Basis::Cell } else { finding.basis };
            found.push(OnMember { claim: member, finding: Finding { basis, ..finding }, is_firm: true });
        }
        has_a_cell.then_some(())?;
    }
    Some(found)
}
