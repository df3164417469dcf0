//! Whether a key and a label say the same.
//!
//! Every word of the key must link to a printed word, and every word of the label to a word of the key, unless it is
//! harmless. So "Previous balance" does not fit `balance`, nor does "Balance" fit `previous_balance`.

use std::rc::Rc;

use g6_page::entries::Entry;
use g6_page::value::Value;
use g6_page::wording::{Term, Token, Wording};

use super::label::{Kind, Label, changes_the_meaning, links};
use crate::claims::Step;
use crate::compare::Portion;

/// In words. A caller who quotes fewer of a label has not shown that it is that label.
const SHORTEST_QUOTATION: usize = 3;

/// The best last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// The key quotes a good part of a long label.
    Abridged,
    /// The key has the label's words up to a bracket, a comma or a full stop.
    Core,
    Sense,
    Spelling,
}

/// A key, ready to be held against labels.
pub struct Sought {
    /// Its last step, or the steps inside its record. All their words must link.
    pub own: Wording,
    pub spelling: String,
    is_quoted: bool,
    pub outer: Vec<Rc<Step>>,
}

impl Sought {
    pub fn new(outer: &[Rc<Step>], own: &[Rc<Step>]) -> Self {
        Self {
            own: own.iter().fold(Wording::default(), |all, step| all.joined(&step.wording)),
            spelling: own.iter().map(|step| step.spelling.as_str()).collect(),
            is_quoted: own.iter().all(|step| step.is_quoted),
            outer: outer.to_vec(),
        }
    }

    pub fn tokens(&self) -> impl Iterator<Item = &Token> + Clone {
        self.own.tokens.iter().chain(self.outer.iter().flat_map(|step| &step.wording.tokens))
    }

    pub fn portion(&self) -> Portion {
        let asks_for_several = self.own.tokens.iter().filter_map(Kind::of).nth(1).is_some();
        if self.is_quoted && asks_for_several { Portion::Any } else { Portion::asked_by(&self.own) }
    }

    fn says(&self, printed: &Token) -> bool {
        self.tokens().any(|own| links(own, printed))
    }

    /// How fully the key has what a label says.
    pub fn covers(&self, label: &Label) -> Option<Fit> {
        let is_spelt = |spelling: &String| !spelling.is_empty() && *spelling == label.spelling;
        if is_spelt(&self.spelling) || self.outer.iter().any(|step| is_spelt(&step.spelling)) {
            return Some(Fit::Spelling);
        }
        let unsaid = || (0..label.tokens.len()).filter(|&at| !self.says(&label.tokens[at]));
        if unsaid().count() == label.tokens.len() {
            return None;
        }
        let lacking: Vec<usize> = unsaid().filter(|&at| !label.is_harmless(at)).collect();
        let changes = |&at: &usize| changes_the_meaning(&label.tokens[at]);
        let narrows = |&at: &usize| {
            changes(&at)
                || label.tokens[at].is(&[Term::Including, Term::Excluding, Term::Net, Term::Grand])
                || g6_page::value::is_year(&label.tokens[at].spelling)
        };
        let has_its_number = label.is_numbered
            && self.says(&label.tokens[0])
            && self.own.tokens.iter().all(|own| is_optional(own) || has(label, own));
        /// What follows a label's core in so many words is an instruction, such as "do not include tips".
        const SHORTEST_INSTRUCTION: usize = 5;
        let is_instructed =
            label.tokens.len() - label.core >= SHORTEST_INSTRUCTION || (self.is_quoted && label.core > 1);
        match lacking.first() {
            None if self.has_another_kind(label) => None,
            None => Some(Fit::Sense),
            Some(_) if has_its_number => Some(Fit::Sense),
            Some(&first) if first >= label.core && (is_instructed || !lacking.iter().any(narrows)) => Some(Fit::Core),
            Some(_) if self.quotes(label) && !lacking.iter().filter(|&&at| at < label.core).any(changes) => {
                Some(Fit::Abridged)
            }
            Some(_) => None,
        }
    }

    /// As `policy_date` has beside "Policy number".
    fn has_another_kind(&self, label: &Label) -> bool {
        let [own, printed] =
            [&self.own.tokens, &label.tokens].map(|tokens| tokens.iter().filter_map(Kind::of).collect::<Vec<_>>());
        !own.is_empty() && !printed.is_empty() && !own.iter().any(|kind| printed.contains(kind))
    }

    fn quotes(&self, label: &Label) -> bool {
        self.is_quoted && self.own.tokens.len() >= SHORTEST_QUOTATION && label.spelling.contains(&self.spelling)
    }

    /// Whether the key's own words are about this label at all.
    pub fn touches(&self, label: &Label) -> bool {
        self.spelling == label.spelling || self.own.tokens.iter().any(|own| has(label, own))
    }

    /// Whether each of the key's own words is in one of these labels, or says what the entry shows by itself.
    pub fn is_linked(&self, labels: &[&Label], entry: &Entry) -> bool {
        if labels.iter().any(|label| label.spelling == self.spelling) {
            return true;
        }
        let is_printed = |own: &Token| labels.iter().any(|label| has(label, own));
        let is_shown =
            |own: &Token| own.is(&[Term::Box]) || Kind::of(own).is_some_and(|kind| is_of_kind(entry, kind, labels));
        let telling = || self.own.tokens.iter().filter(|own| !is_optional(own));
        let is_about_it =
            if telling().next().is_some() { telling().all(is_printed) } else { self.tokens().any(is_printed) };
        is_about_it && self.own.tokens.iter().all(|own| is_printed(own) || is_shown(own))
    }

    pub fn is_all_in(&self, labels: &[&Label]) -> bool {
        self.own.tokens.iter().all(|own| own.is(&[Term::Box]) || labels.iter().any(|label| has(label, own)))
    }

    /// Whether a heading or a title that the key only partly names makes its values something else.
    pub fn is_at_odds_with(&self, label: &Label) -> bool {
        let mut unsaid = label.tokens[..label.core].iter().filter(|token| !self.says(token));
        unsaid.any(|token| changes_the_meaning(token) || (token.is(&[Term::Rate]) && token.spelling.len() > 1))
            || self.has_another_kind(label)
    }
}

pub fn has(label: &Label, own: &Token) -> bool {
    label.tokens.iter().chain(&label.rates).any(|printed| links(own, printed))
}

/// Whether all of a step's words are in these labels.
pub fn is_among(step: &Step, labels: &[&Label]) -> bool {
    let mut telling = step.wording.tokens.iter().filter(|own| !is_optional(own)).peekable();
    labels.iter().any(|label| label.spelling == step.spelling)
        || (telling.peek().is_some() && telling.all(|own| labels.iter().any(|label| has(label, own))))
}

pub fn is_optional(own: &Token) -> bool {
    own.is(&[Term::Box]) || Kind::of(own).is_some()
}

fn is_of_kind(entry: &Entry, kind: Kind, labels: &[&Label]) -> bool {
    const WITH_AN_ADDRESS: [Term; 5] = [Term::Address, Term::Vendor, Term::Customer, Term::Consignee, Term::Party];
    match kind {
        Kind::Amount => entry.plain_amount().is_some(),
        Kind::Date => entry.is_date(),
        Kind::Rate => entry.is_percent(),
        Kind::Name => entry.is_text(),
        Kind::Address => {
            entry.is_text() && labels.iter().flat_map(|label| &label.tokens).any(|token| token.is(&WITH_AN_ADDRESS))
        }
        Kind::Number => match entry.meanings().first() {
            Some(Value::Amount(amount)) => amount.size.scale() == 0 && amount.unit.is_none(),
            Some(Value::Identifier(_)) => true,
            _ => false,
        },
    }
}
