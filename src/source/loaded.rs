//! The server's own list of loaded pictures.
//!
//! It keeps each picture's bytes, since the file may be overwritten by the next screenshot before they are compared.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::Serialize;

use super::{Opened, Origin};
use crate::error::{Error, Result};
use crate::picture::Limits;
use crate::work::{self, MIB};

pub const LIMIT: usize = 3;
/// A larger file waits in a nameless temporary file, so that an idle server stays small.
const KEPT_IN_MEMORY: u64 = 8 * MIB;

#[derive(Default)]
pub struct Loaded(Mutex<Vec<Arc<Entry>>>);

pub struct Entry {
    /// Unique in the list.
    pub name: String,
    file_name: String,
    sha256: String,
    origin: Origin,
    length: u64,
    content: Content,
}

enum Content {
    Memory(Arc<Vec<u8>>),
    File(Mutex<File>),
}

/// `result.context`.
#[derive(Serialize)]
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

    /// A picture is the same one while both its name and its bytes are.
    pub async fn add(&self, opened: &Opened) -> Context {
        let (facts, bytes) = (opened.facts(), opened.original.bytes().clone());
        let length = bytes.len() as u64;
        let context = |count, cleared, loaded_as| Context { count, limit: LIMIT, cleared, loaded_as };
        let known = |list: &[Arc<Entry>]| {
            let entry = list.iter().find(|entry| entry.file_name == facts.name && entry.sha256 == facts.sha256)?;
            Some(context(list.len(), Vec::new(), entry.name.clone()))
        };
        let spills = length > KEPT_IN_MEMORY && known(&self.list()).is_none();
        let file = if spills { spill(bytes.clone()).await.ok() } else { None };
        let content = file.map_or(Content::Memory(bytes), |file| Content::File(file.into()));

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
        let origin = Origin { name: name.clone(), ..opened.origin.clone() };
        list.push(Arc::new(Entry {
            name: name.clone(),
            file_name: facts.name,
            sha256: facts.sha256,
            origin,
            length,
            content,
        }));
        context(list.len(), cleared, name)
    }
}

async fn spill(bytes: Arc<Vec<u8>>) -> Result<File> {
    let write = move || tempfile::tempfile().and_then(|mut file| file.write_all(&bytes).map(|()| file));
    work::blocking(move || write().map_err(Error::internal)).await
}

impl Entry {
    pub async fn open(self: Arc<Self>, limits: Limits) -> Result<Opened> {
        let (share, origin) = (work::FILES.take(self.length).await, self.origin.clone());
        let bytes = work::blocking(move || match &self.content {
            Content::Memory(bytes) => Ok(bytes.clone()),
            Content::File(file) => {
                let (mut file, mut bytes) = (file.lock().unwrap_or_else(PoisonError::into_inner), Vec::new());
                file.rewind().and_then(|()| file.read_to_end(&mut bytes)).map_err(Error::internal)?;
                Ok(bytes.into())
            }
        });
        Opened::new(bytes.await?, origin, limits, share).await
    }
}
