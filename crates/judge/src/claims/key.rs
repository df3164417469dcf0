//! A key is every name on the way to a value.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use g6_page::languages::KNOWN;
use g6_page::wording::{Term, Wording, spaced};
use g6_page::words;

/// One name: a key of JSON, a heading, or a label.
pub struct Step {
    /// Its letters and digits alone.
    pub spelling: String,
    pub wording: Wording,
    /// Whether it is meant to be the page's own words.
    pub is_quoted: bool,
    /// Whether it only gathers other keys, as `details` does.
    pub is_container: bool,
    /// Whether it must be one of an entry's own names, and cannot be a title somewhere above it.
    pub is_required: bool,
}

impl Step {
    /// A key with spaces in it was copied from the page. One in snake or camel case is the caller's own.
    pub fn of_key(key: &str) -> Rc<Self> {
        let is_quoted = key.trim().contains(' ');
        let as_words = if is_quoted { key.into() } else { spaced(key) };
        let is_container = as_words.to_lowercase().split_whitespace().all(|word| KNOWN.containers.contains(word));
        Rc::new(Self {
            spelling: words::spelling(key),
            wording: Wording::of_text(&as_words),
            is_quoted,
            is_container,
            is_required: false,
        })
    }

    pub fn quoted(label: &str) -> Rc<Self> {
        Rc::new(Self::of_label(label))
    }

    pub fn required(label: &str) -> Rc<Self> {
        Rc::new(Self { is_required: true, ..Self::of_label(label) })
    }

    fn of_label(label: &str) -> Self {
        let (spelling, wording) = (words::spelling(label), Wording::of_text(label));
        Self { spelling, wording, is_quoted: true, is_container: false, is_required: false }
    }

    /// Whether it says only that this is the value of the step before it, as `value`, `amount` and `raw` do.
    pub fn is_generic(&self) -> bool {
        let is_plain = self.wording.is_made_of(&[Term::Amount]) && !self.wording.is_empty();
        is_plain || self.spelling == "value" || KNOWN.wrappers.contains(&self.spelling)
    }
}

#[derive(Clone, Default)]
pub struct Key {
    /// From the outer to the inner.
    pub steps: Vec<Rc<Step>>,
    /// How many of them lead to the list that its record is in.
    pub outside_record: usize,
    /// Equal for equal keys.
    pub id: u64,
}

impl Key {
    pub fn of(steps: impl IntoIterator<Item = Rc<Step>>) -> Self {
        steps.into_iter().fold(Self::default(), |key, step| key.with(step))
    }

    pub fn with(&self, step: Rc<Step>) -> Self {
        let mut hasher = DefaultHasher::new();
        (self.id, self.outside_record, &step.spelling, step.is_quoted, step.is_required, step.wording.tokens.len())
            .hash(&mut hasher);
        let steps = self.steps.iter().cloned().chain([step]).collect();
        Self { steps, outside_record: self.outside_record, id: hasher.finish() }
    }

    /// The steps that are added from here on belong to a record of a list.
    pub fn entering_a_record(&self) -> Self {
        Self { outside_record: self.steps.len(), ..self.clone() }
    }

    pub fn of_its_list(&self) -> &[Rc<Step>] {
        &self.steps[..self.outside_record]
    }

    pub fn inside_record(&self) -> &[Rc<Step>] {
        &self.steps[self.outside_record..]
    }

    /// Without the generic steps at its end: the `amount` under `tax` is the tax.
    pub fn telling(steps: &[Rc<Step>]) -> &[Rc<Step>] {
        match steps {
            [.., outer, last] if last.is_generic() && !outer.is_container => Self::telling(&steps[..steps.len() - 1]),
            _ => steps,
        }
    }
}
