//! The system's fonts, with built-in ones behind them so that text is drawn on a machine that has none.

use std::sync::Arc;

use resvg::usvg::fontdb::{Database, Family, Language, Query, Source, Stretch};
use resvg::usvg::{Font, FontData, FontKey, FontResolver, FontdbResolver};

use crate::document::notes::Notes;

const SANS: &str = "Built-in Sans";
const MONO: &str = "Built-in Mono";

pub struct Fonts<'a> {
    database: FontdbResolver,
    notes: &'a Notes,
}

impl<'a> Fonts<'a> {
    /// Fonts are loaded when the first text needs one.
    pub fn new(notes: &'a Notes) -> Self {
        Self { database: FontdbResolver::new(database), notes }
    }
}

/// Condensed, because diagrams are laid out for Arial or Trebuchet, and plain DejaVu is much wider.
pub fn sans(bold: bool) -> &'static [u8] {
    if bold { dejavu::sans_condensed::bold() } else { dejavu::sans_condensed::regular() }
}

fn database() -> Database {
    let mut database = Database::new();
    for (family, data) in [(SANS, sans(false)), (SANS, sans(true)), (MONO, dejavu::sans_mono::regular())] {
        for id in database.load_font_source(Source::Binary(Arc::new(data))) {
            if let Some(mut face) = database.face(id).cloned() {
                database.remove_face(id);
                face.families = vec![(family.into(), Language::English_UnitedStates)];
                face.stretch = Stretch::Normal;
                database.push_face_info(face);
            }
        }
    }
    crate::document::fonts::add_installed(&mut database);
    let first_present = |names: [&'static str; 3], fallback: &'static str| {
        let is_present =
            |name: &&str| database.query(&Query { families: &[Family::Name(name)], ..Query::default() }).is_some();
        names.into_iter().find(is_present).unwrap_or(fallback)
    };
    let sans = first_present(["Arial", "Helvetica", "Liberation Sans"], SANS);
    let serif = first_present(["Times New Roman", "Times", "Liberation Serif"], sans);
    database.set_sans_serif_family(sans);
    database.set_serif_family(serif);
    database.set_cursive_family(sans);
    database.set_fantasy_family(sans);
    database.set_monospace_family(MONO);
    database
}

impl FontResolver for Fonts<'_> {
    fn select_font(&self, font: &Font) -> Option<FontKey> {
        self.database.select_font(font)
    }

    fn select_fallback(&self, character: char, font: &Font, used: &[FontKey]) -> Option<FontKey> {
        let found = self.database.select_fallback(character, font, used);
        if found.is_none() && !character.is_whitespace() && !character.is_control() {
            self.notes.add("No installed font has some of the characters; they are drawn as boxes.");
        }
        found
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        self.database.load(key)
    }
}
