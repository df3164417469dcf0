//! The claims in JSON: its strings, numbers and truth values, with their keys and records.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use g6_page::value::Notation;
use g6_page::wording::Term;
use serde_json::{Map, Value as Json};

use super::claimed::Claimed;
use super::context::{Context, Member, Record};
use super::key::{Key, Step};
use super::labels::{Citations, Labels};
use crate::roles::{Role, roles_of_key};

pub struct Claim {
    pub pointer: String,
    /// The number of the record that holds its document's fields.
    document: usize,
    /// The number of its own record, which is a row unless it is the document's.
    pub record: usize,
    member: usize,
}

pub struct Claims {
    /// In the order of the JSON.
    pub claims: Vec<Claim>,
    pub records: Vec<Record>,
    /// The pointers of `labels` that lead to nothing.
    pub unused_labels: Vec<String>,
}

struct Walk<'a> {
    claims: Claims,
    citations: Citations<'a>,
    steps: HashMap<&'a str, Rc<Step>>,
    notation: Notation,
}

/// How far the walk has come.
#[derive(Clone, Default)]
struct Way {
    pointer: String,
    key: Rc<Key>,
    cited: Option<Rc<Key>>,
    document: usize,
    record: usize,
    is_one_of_several: bool,
}

/// Whether there is a string that is not blank, a number or a truth value.
pub fn has_claims(data: &Json) -> bool {
    match data {
        Json::Array(items) => items.iter().any(has_claims),
        Json::Object(members) => members.values().any(has_claims),
        Json::String(text) => !text.trim().is_empty(),
        other => !other.is_null(),
    }
}

/// The length of all its values' pointers, which grows with each long key times the values under it.
pub fn bytes_of_pointers(data: &Json) -> usize {
    fn under(value: &Json, own: usize) -> usize {
        match value {
            Json::Array(items) => items.iter().map(|item| under(item, own + "/0".len())).sum(),
            Json::Object(members) => members.iter().map(|(key, member)| under(member, own + 1 + key.len())).sum(),
            _ => own,
        }
    }
    under(data, 0)
}

impl Claim {
    pub fn is_in_a_row(&self) -> bool {
        self.record != self.document
    }
}

impl Claims {
    pub fn of(data: &Json, labels: &Labels, notation: Notation) -> Self {
        let claims = Self { claims: Vec::new(), records: vec![Record::default()], unused_labels: Vec::new() };
        let mut walk = Walk { claims, citations: Citations::of(labels), steps: HashMap::new(), notation };
        walk.add(data, Way::default());
        walk.claims.mark_rivals();
        Self { unused_labels: walk.citations.unused(), ..walk.claims }
    }

    pub fn member(&self, claim: &Claim) -> &Member {
        &self.records[claim.record].members[claim.member]
    }

    pub fn context(&self, claim: &Claim) -> Context<'_> {
        let (document, own) = (&self.records[claim.document], &self.records[claim.record]);
        match claim.is_in_a_row() {
            true => Context::of_cell(Some(document), own, claim.member),
            false => Context::of_field(document, claim.member),
        }
    }

    fn mark_rivals(&mut self) {
        let last_of = |key: &Key| Key::telling(&key.steps).last().map(|step| step.spelling.clone());
        for record in &mut self.records {
            let mut ways: HashMap<Option<String>, HashSet<u64>> = HashMap::new();
            for member in &record.members {
                ways.entry(last_of(member.name())).or_default().insert(member.name().id);
            }
            record.members.iter_mut().for_each(|member| member.has_a_rival = ways[&last_of(member.name())].len() > 1);
        }
    }
}

impl Way {
    fn inner(&self, step: &str) -> Self {
        let pointer = format!("{}/{}", self.pointer, step.replace('~', "~0").replace('/', "~1"));
        Self { pointer, is_one_of_several: false, ..self.clone() }
    }
}

impl<'a> Walk<'a> {
    /// The parser limits the depth, and so this recursion.
    fn add(&mut self, value: &'a Json, mut way: Way) {
        way.cited = self.citations.at(&way.pointer).or(way.cited);
        let claimed = match value {
            Json::Array(items) => return self.add_array(items, &way),
            Json::Object(members) => return self.add_object(members, &way),
            Json::String(text) if !text.trim().is_empty() => Claimed::of_text(text, self.notation),
            Json::Number(number) => Claimed::of_number(number),
            Json::Bool(is_ticked) => Claimed::of_tick(*is_ticked),
            Json::String(_) | Json::Null => return,
        };
        let Way { pointer, key, cited, document, record, is_one_of_several } = way;
        let members = &mut self.claims.records[record].members;
        self.claims.claims.push(Claim { pointer, document, record, member: members.len() });
        members.push(Member { cited, is_one_of_several, ..Member::new(key, claimed) });
    }

    fn step(&mut self, key: &'a str) -> Rc<Step> {
        self.steps.entry(key).or_insert_with(|| Step::of_key(key)).clone()
    }

    fn add_object(&mut self, members: &'a Map<String, Json>, way: &Way) {
        for (key, member) in members {
            let step = self.step(key);
            let cited = way.cited.as_ref().map(|cited| Rc::new(cited.with(step.clone())));
            self.add(member, Way { key: Rc::new(way.key.with(step)), cited, ..way.inner(key) });
        }
    }

    fn add_array(&mut self, items: &'a [Json], way: &Way) {
        let mut seen: HashMap<&Json, usize> = HashMap::new();
        for (at, item) in items.iter().enumerate() {
            let mut inner = way.inner(&at.to_string());
            let Json::Object(members) = item else {
                inner.is_one_of_several = way.is_one_of_several || items.len() > 1;
                self.add(item, inner);
                continue;
            };
            let record = self.claims.records.len();
            self.claims.records.push(Record { number: record, members: Vec::new() });
            inner.record = record;
            if self.is_a_document(members) {
                inner.document = record;
            } else {
                inner.key = Rc::new(way.key.entering_a_record());
                inner.cited = way.cited.as_ref().map(|cited| Rc::new(cited.entering_a_record()));
            }
            self.add(item, inner);
            let repetition = *seen.entry(item).and_modify(|count| *count += 1).or_default();
            self.claims.records[record].members.iter_mut().for_each(|member| member.claimed.repetition = repetition);
        }
    }

    /// Whether an object in an array is about a whole receipt, and not about one of its items.
    fn is_a_document(&mut self, members: &'a Map<String, Json>) -> bool {
        const OF_ITEMS: [Term; 6] = [Term::Quantity, Term::Price, Term::Balance, Term::Debit, Term::Credit, Term::Rate];
        let steps: Vec<Rc<Step>> = members.keys().map(|key| self.step(key)).collect();
        let keys = || steps.iter().map(|step| &step.wording);
        let roles: Vec<Role> = keys().flat_map(roles_of_key).collect();
        let has = |some: &[Role]| roles.iter().any(|role| some.contains(role));
        let has_an_item_s_key =
            keys().any(|key| key.unknown == 0 && key.has_any(&OF_ITEMS) && roles_of_key(key).is_empty());
        let has_items = members.values().filter_map(Json::as_array).any(|items| items.iter().any(Json::is_object));
        let is_described = keys().any(|key| key.has(Term::Description) && key.unknown == 0);
        let has_its_own_key = has(&[Role::Date, Role::InvoiceNumber, Role::Subtotal, Role::Change, Role::Vendor]);
        let has_only_numbers = !is_described && members.values().all(Json::is_number);
        has(&[Role::Total, Role::AmountDue]) && !has_an_item_s_key && (has_items || has_its_own_key || has_only_numbers)
    }
}
