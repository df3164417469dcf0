//! The entries that hold the role which a key names.

use g6_page::entries::{Entries, EntryId};
use g6_page::wording::{Term, Token, Wording};

use super::evidence::{Evidence, Lack, Places, Target, Weight};
use super::label::links;
use super::which_document::Meant;
use crate::check::Basis;
use crate::claims::Key;
use crate::compare::{Place, Portion, SignRule};
use crate::page::Page;
use crate::roles::{Holders, ProvedSum, Role, roles_of_key};

/// More than this are the rows of a statement.
const MOST_OF_A_ROLE: usize = 12;

/// Every step counts: `previous/total` is not the total, and `invoice/number` is the invoice's number.
pub fn roles_of(key: &Key) -> Vec<Role> {
    const OF_A_BILL_S_FOOT: [Term; 4] = [Term::Total, Term::Subtotal, Term::Amount, Term::Price];
    let Some((last, outer)) = Key::telling(&key.steps).split_last() else { return Vec::new() };
    let says_nothing = |wording: &Wording| !wording.is_empty() && wording.is_made_of(&OF_A_BILL_S_FOOT);
    let telling = outer.iter().filter(|step| !step.is_container && !says_nothing(&step.wording));
    let whole = telling.fold(Wording::default(), |all, step| all.joined(&step.wording)).joined(&last.wording);
    match (roles_of_key(&whole), outer.last()) {
        (roles, Some(next)) if roles.is_empty() && whole.is_made_of(&[Term::Number, Term::Date, Term::Description]) => {
            roles_of_key(&next.wording.joined(&whole))
        }
        (roles, _) => roles,
    }
}

/// Whether one value often has both: what is due is mostly the total, and so is what was paid.
pub fn may_be_one(roles: &[Role], other: Role) -> bool {
    other == Role::Total && roles.contains(&Role::AmountDue)
}

/// With several documents and no word of which is meant, all must have the same value.
pub fn locate(roles: &[Role], key: &Key, meant: &Meant, page: &Page) -> Option<Evidence> {
    let wording = &Key::telling(&key.steps).last()?.wording;
    let (mut places, mut is_sure) = (Places::default(), true);
    for &role in roles {
        let all: Vec<&Holders> = meant.documents(page).filter_map(|document| document.roles.get(role)).collect();
        let of_each: Vec<Places> = all.iter().map(|holders| held(role, wording, holders, &page.entries)).collect();
        is_sure &= all.iter().all(|holders| holders.is_sure);
        match &of_each[..] {
            [only] => places.choices.extend(only.choices.iter().cloned()),
            several => places.choices.extend(
                several
                    .iter()
                    .map(|own| own.all().next())
                    .collect::<Option<Vec<Place>>>()
                    .filter(|all| !all.is_empty()),
            ),
        }
        if let [only] = all[..] {
            places.proved_sum = only.proved_sum.clone().filter(|sum| names_all_parts(wording, sum, &page.entries));
        }
        places.tolerated.extend(of_each.iter().flat_map(|own| &own.tolerated));
        places.tolerated_amounts.extend(all.iter().flat_map(|holders| &holders.tolerated_amounts));
    }
    let weight = Weight::contradicts_if(is_sure).min(meant.weight);
    (!places.choices.is_empty() || !places.tolerated.is_empty())
        .then(|| Evidence::new(Target::Places(places), Basis::Label, weight))
}

/// `tax` names any taxes, but `gst` only those that are called so.
fn names_all_parts(key: &Wording, sum: &ProvedSum, entries: &Entries) -> bool {
    let is_in_each = |own: &Token| {
        let has_it = |&part: &EntryId| {
            entries.label(part).is_some_and(|label| label.tokens.iter().any(|printed| links(own, printed)))
        };
        sum.parts.iter().all(has_it)
    };
    key.tokens.iter().filter(|own| own.is(&[Term::Tax])).all(is_in_each)
}

/// Under `shipping`, a caller may give the "Express" that the label has too.
fn words_among(named: &Evidence, page: &Page) -> Vec<Place> {
    let is_no_figure =
        |place: &Place| page.entries[place.entry].is_text() || page.entries[place.entry].tick().is_some();
    named.places().into_iter().flat_map(Places::all).filter(is_no_figure).collect()
}

pub fn only_words(named: &Evidence, page: &Page) -> Result<Evidence, Lack> {
    let words = Some(words_among(named, page)).filter(|words| !words.is_empty()).ok_or(Lack::NoPlace)?;
    Ok(Evidence::new(Target::Places(Places::all_of(words)), named.basis(), Weight::Confirms))
}

/// With what the key's own words name: any text, and of several totals the one that is called `current_charges`.
pub fn with_named(by_role: Evidence, named: &Evidence, key: &Key, page: &Page) -> Evidence {
    let Some(mut places) = by_role.places().cloned() else { return by_role };
    let is_a_kind_of_total = key
        .steps
        .last()
        .is_some_and(|last| last.wording.is_made_of(&[Term::Total]) && !last.spelling.contains("total"));
    let is_one_of_them = |place: &Place| is_a_kind_of_total && places.tolerated.contains(&place.entry);
    let totals: Vec<Place> = named.places().into_iter().flat_map(Places::all).filter(is_one_of_them).collect();
    places.choices.extend([words_among(named, page), totals].into_iter().filter(|choice| !choice.is_empty()));
    Evidence::new(Target::Places(places), by_role.basis(), by_role.weight())
}

fn held(role: Role, key: &Wording, holders: &Holders, entries: &Entries) -> Places {
    let sign = if role.has_either_sign() { SignRule::Either } else { SignRule::AsPrinted };
    let portion = if matches!(role, Role::Vendor | Role::Customer) && key.has(Term::Description) {
        Portion::Name
    } else {
        Portion::Any
    };
    let place = |entry: EntryId| Place::of(entry).signed(sign).in_part(portion);
    let labelled = holders.entries.iter().chain(&holders.tolerated).copied();
    let may_go_by_its_label = !holders.is_sure && !holders.has_slipped && role.is_an_amount();
    if may_go_by_its_label && let Some(named) = only_one_called(key, labelled.clone(), entries) {
        return Places {
            tolerated: labelled.filter(|&other| other != named).collect(),
            ..Places::any_of([place(named)])
        };
    }
    let is_in_doubt = |entry: &EntryId| {
        holders.parts.binary_search(entry).is_ok()
            || (role == Role::AmountDue && is_a_credit(*entry, entries))
            || entries.label(*entry).is_some_and(|label| are_opposites(key, label))
    };
    let (mut tolerated, right): (Vec<EntryId>, Vec<EntryId>) = holders.entries.iter().copied().partition(is_in_doubt);
    tolerated.extend(&holders.tolerated);
    Places { tolerated, ..Places::any_of(right.into_iter().map(place)) }
}

/// Among several taxes or payments, `gst` or `cash` names one. `tax` does not, beside a "City tax".
fn only_one_called(key: &Wording, figures: impl Iterator<Item = EntryId>, entries: &Entries) -> Option<EntryId> {
    let labelled = figures.take(MOST_OF_A_ROLE + 1).map(|figure| Some((figure, entries.label(figure)?)));
    let labels = labelled.collect::<Option<Vec<_>>>().filter(|labels| (2..=MOST_OF_A_ROLE).contains(&labels.len()))?;
    let is_just_a_sum = key.tokens.len() == 1 && key.has_any(&[Term::Total, Term::Subtotal]);
    let has_all_of = |whole: &Wording, part: &Wording| {
        let mut words =
            part.tokens.iter().filter(|token| !token.is_number() && !token.is(&[Term::Amount, Term::Price]));
        words.all(|word| whole.tokens.iter().any(|token| token.spelling == word.spelling))
    };
    let with_its_words: Vec<_> = labels.iter().filter(|(_, label)| has_all_of(label, key)).collect();
    let [(figure, label)] = with_its_words[..] else { return None };
    (has_all_of(key, label) && !is_just_a_sum).then_some(*figure)
}

/// "15.00 CR" is owed to the customer. Its sign is open, so neither 15 nor -15 is confirmed as due.
fn is_a_credit(figure: EntryId, entries: &Entries) -> bool {
    let (end, atoms) = (entries[figure].atoms().end, &entries.text.atoms);
    end > 0 && atoms.get(end).is_some_and(|next| next.text == "cr" && next.row == atoms[end - 1].row)
}

/// What was paid by card is not the `cash`, and what was paid out is not a deposit.
pub fn are_opposites(key: &Wording, label: &Wording) -> bool {
    const OPPOSITES: [(Term, Term); 2] = [(Term::Cash, Term::Card), (Term::Debit, Term::Credit)];
    let differs = |own: Term, other: Term| key.has(own) && label.has(other) && !label.has(own);
    OPPOSITES.into_iter().any(|(one, other)| differs(one, other) || differs(other, one))
}
