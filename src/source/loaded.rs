//! The server's own list of loaded pictures.
//!
//! It keeps each picture's bytes, since the file may be overwritten by the next screenshot before they are compared.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use schemars::JsonSchema;
use serde::Serialize;

use super::{Facts, Kept, Opened, Source};

pub const LIMIT: usize = 3;

#[derive(Default)]
pub struct Loaded(Mutex<Vec<Arc<Entry>>>);

pub struct Entry {
    /// Unique in the list.
    pub name: String,
    file_name: String,
    sha256: String,
    page: u32,
    kept: Arc<Kept>,
}

impl Entry {
    pub fn source(&self) -> Source {
        Source::kept(self.kept.clone())
    }
}

/// `result.context`.
#[derive(Serialize, JsonSchema)]
pub struct Context {
    pub count: usize,
    pub limit: usize,
    pub cleared: Vec<String>,
    pub loaded_as: String,
}

impl Loaded {
    fn list(&self) -> MutexGuard<'_, Vec<Arc<Entry>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn entries(&self) -> Vec<Arc<Entry>> {
        self.list().clone()
    }

    pub fn find(&self, name: &str) -> Option<Arc<Entry>> {
        self.list().iter().find(|entry| entry.name == name).cloned()
    }

    pub fn names(&self) -> Vec<String> {
        self.list().iter().map(|entry| entry.name.clone()).collect()
    }

    pub fn clear(&self) -> Vec<String> {
        self.list().drain(..).map(|entry| entry.name.clone()).collect()
    }

    /// A picture is the same one while its name, its bytes and its page are.
    pub async fn add(&self, opened: &Opened, facts: &Facts) -> Context {
        let context = |count, cleared, loaded_as| Context { count, limit: LIMIT, cleared, loaded_as };
        let is_same = |entry: &&Arc<Entry>| {
            entry.file_name == facts.name && entry.sha256 == facts.sha256 && entry.page == facts.page
        };
        let known = |list: &[Arc<Entry>]| {
            list.iter().find(is_same).map(|entry| context(list.len(), Vec::new(), entry.name.clone()))
        };
        if let Some(unchanged) = known(&self.list()) {
            return unchanged;
        }
        let mut kept = opened.keep().await;

        let mut list = self.list();
        if let Some(unchanged) = known(&list) {
            return unchanged;
        }
        let cleared =
            if list.len() == LIMIT { list.drain(..).map(|entry| entry.name.clone()).collect() } else { Vec::new() };
        let name = match list.iter().filter(|entry| entry.file_name == facts.name).count() {
            0 => facts.name.clone(),
            namesakes => format!("{} ({})", facts.name, namesakes + 1),
        };
        kept.origin.name = name.clone();
        let (file_name, sha256) = (facts.name.clone(), facts.sha256.clone());
        list.push(Arc::new(Entry { name: name.clone(), file_name, sha256, page: facts.page, kept: kept.into() }));
        context(list.len(), cleared, name)
    }
}
