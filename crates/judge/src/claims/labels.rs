//! The labels that a caller cites: where on the page it read each value.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::key::{Key, Step};

const EVERY_INDEX: &str = "*";

/// One printed label, or several from the outer to the inner.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(untagged, expecting = "a label as it is printed, or a list of such labels")]
#[schemars(inline)]
pub enum Cited {
    One(String),
    Several(Vec<String>),
}

impl Cited {
    fn labels(&self) -> &[String] {
        match self {
            Self::One(label) => std::slice::from_ref(label),
            Self::Several(labels) => labels,
        }
    }
}

/// By JSON pointer, in which `*` stands for every index.
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[schemars(inline)]
pub struct Labels(pub BTreeMap<String, Cited>);

/// The labels, ready to be looked up as the values are walked.
pub struct Citations<'a> {
    /// By pointer, with its first slash even where the caller left that out.
    keys: HashMap<String, (&'a str, Rc<Key>)>,
    /// For each pointer with a star, which of its steps are stars.
    stars: HashSet<Vec<bool>>,
    used: HashSet<&'a str>,
}

impl<'a> Citations<'a> {
    pub fn of(labels: &'a Labels) -> Self {
        let mut citations = Self { keys: HashMap::new(), stars: HashSet::new(), used: HashSet::new() };
        for (given, cited) in &labels.0 {
            let pointer = if given.starts_with('/') || given.is_empty() { given.clone() } else { format!("/{given}") };
            let steps = cited.labels().iter().filter(|label| !label.trim().is_empty()).map(|label| Step::quoted(label));
            let stars: Vec<bool> = pointer.split('/').map(|step| step == EVERY_INDEX).collect();
            citations.stars.extend(stars.contains(&true).then_some(stars));
            citations.keys.insert(pointer, (given, Rc::new(Key::of(steps))));
        }
        citations
    }

    /// The pointer with the fewest stars wins.
    pub fn at(&mut self, pointer: &str) -> Option<Rc<Key>> {
        let patterns = self.stars.iter().filter_map(|stars| starred(pointer, stars)).chain([pointer.to_owned()]);
        let fitting = patterns.filter_map(|pattern| Some((pattern.matches('*').count(), self.keys.get(&pattern)?)));
        let mut fitting: Vec<_> = fitting.collect();
        fitting.sort_by_key(|(stars, (given, _))| (*stars, *given));
        self.used.extend(fitting.iter().map(|(_, (given, _))| *given));
        fitting.first().map(|(_, (_, key))| key.clone()).filter(|key| !key.steps.is_empty())
    }

    /// The pointers that led to nothing.
    pub fn unused(&self) -> Vec<String> {
        let given = self.keys.values().map(|(given, _)| *given);
        let mut unused: Vec<String> = given.filter(|given| !self.used.contains(given)).map(Into::into).collect();
        unused.sort();
        unused
    }
}

fn starred(pointer: &str, stars: &[bool]) -> Option<String> {
    let steps: Vec<&str> = pointer.split('/').collect();
    let fits = steps.len() == stars.len()
        && steps.iter().zip(stars).all(|(step, star)| !star || step.parse::<usize>().is_ok());
    let pattern = steps.iter().zip(stars).map(|(step, &star)| if star { EVERY_INDEX } else { step });
    fits.then(|| pattern.collect::<Vec<_>>().join("/"))
}
