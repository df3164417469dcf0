//! What a drawing lacks, for the card.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use crate::text::{clip, quote};

const MAX_NOTES: usize = 8;

#[derive(Default)]
pub struct Notes(Mutex<BTreeSet<String>>);

impl Notes {
    pub fn add(&self, note: impl Into<String>) {
        let (mut notes, note) = (self.0.lock().unwrap_or_else(PoisonError::into_inner), note.into());
        let has_room = notes.len() < MAX_NOTES || notes.contains(&note);
        notes.insert(if has_room { note } else { "More was left out.".into() });
    }

    pub fn not_opened(&self, link: &str) {
        let link = quote(&clip(link, 80));
        self.add(format!("The linked file {link} was not opened, and is missing from the drawing."));
    }

    pub fn list(&self) -> Vec<String> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).iter().cloned().collect()
    }
}
