//! An op's typed result, and the parts of it that may be cut to fit a client.

use std::any::Any;

use serde::Serialize;
use serde_json::{Map, Value};

use crate::text::{json_len, keep_within, start_within};

/// A struct whose fields become the reply's `result`. Their doc comments are the reference's.
pub trait Output: Fields + Any + Send + Sync {
    /// The texts and lists that may lose their ends.
    fn parts(&mut self) -> Vec<Part<'_>> {
        Vec::new()
    }

    /// Brings the other fields in line after a cut, and says how to get the rest.
    fn after_cut(&mut self) -> Option<String> {
        None
    }

    /// What a command prints for a person.
    fn lines(&self) -> Vec<String> {
        Vec::new()
    }
}

pub trait Fields {
    fn fields(&self) -> Map<String, Value>;
}

impl<T: Serialize> Fields for T {
    fn fields(&self) -> Map<String, Value> {
        match serde_json::to_value(self) {
            Ok(Value::Object(fields)) => fields,
            _ => Map::new(),
        }
    }
}

pub struct Part<'a> {
    /// The field, as the card names it.
    pub name: &'static str,
    pub content: &'a mut dyn Cut,
}

impl<'a> Part<'a> {
    pub fn new(name: &'static str, content: &'a mut dyn Cut) -> Self {
        Self { name, content }
    }
}

/// Sizes are bytes of JSON.
pub trait Cut {
    fn bytes(&self) -> usize;
    fn cut_to(&mut self, bytes: usize);

    /// After a cut. False if it only ends earlier, at a place from which the next call goes on.
    fn is_cut_short(&self) -> bool {
        true
    }
}

impl Cut for String {
    fn bytes(&self) -> usize {
        json_len(self)
    }

    fn cut_to(&mut self, bytes: usize) {
        self.truncate(start_within(self, bytes).len());
    }
}

impl<T: Serialize> Cut for Vec<T> {
    fn bytes(&self) -> usize {
        json_len(self)
    }

    fn cut_to(&mut self, bytes: usize) {
        keep_within(self, bytes);
    }
}

/// Cuts a list that is kept in the page's order, so that the items which rank lowest stay.
pub fn cut_by_rank<T: Serialize, R: Ord>(items: &mut Vec<T>, bytes: usize, rank: impl Fn(&T) -> R) {
    let mut numbered: Vec<(usize, T)> = std::mem::take(items).into_iter().enumerate().collect();
    numbered.sort_by_key(|(_, item)| rank(item));
    let mut ranked: Vec<&T> = numbered.iter().map(|(_, item)| item).collect();
    keep_within(&mut ranked, bytes);
    numbered.truncate(ranked.len());
    numbered.sort_by_key(|(at, _)| *at);
    items.extend(numbered.into_iter().map(|(_, item)| item));
}
