//! Stand-ins for the fonts that a PDF names and does not hold.

use std::sync::{Arc, LazyLock};

use ab_glyph::{Font, FontRef};
use hayro::hayro_interpret::font::{FallbackFontQuery, FontData, FontQuery};
use hayro::hayro_interpret::hayro_cmap::CidFamily;
use resvg::usvg::fontdb::{Database, ID};

static INSTALLED: LazyLock<Database> = LazyLock::new(|| {
    let mut database = Database::new();
    crate::document::fonts::add_installed(&mut database);
    database
});

#[derive(Clone, Copy, PartialEq)]
pub enum Substitutes {
    /// The fourteen standard fonts, which have only Western letters.
    BuiltIn,
    /// An installed font of the same name or script, else DejaVu.
    System,
}

impl Substitutes {
    /// A font file, and the number of the face in it.
    pub fn find(self, query: &FontQuery) -> Option<(FontData, u32)> {
        match (query, self) {
            (FontQuery::Standard(standard), _) => Some(standard.get_font_data()),
            (FontQuery::Fallback(wanted), _) if typical_character(wanted).is_some() => {
                installed(wanted).or_else(|| Some((Arc::new(dejavu(wanted)), 0)))
            }
            (FontQuery::Fallback(wanted), Self::BuiltIn) => Some(wanted.pick_standard_font().get_font_data()),
            (FontQuery::Fallback(wanted), Self::System) => {
                installed(wanted).or_else(|| Some((Arc::new(dejavu(wanted)), 0)))
            }
        }
    }
}

fn installed(wanted: &FallbackFontQuery) -> Option<(FontData, u32)> {
    let by_name = INSTALLED.faces().find(|face| Some(&face.post_script_name) == wanted.post_script_name.as_ref());
    let by_script = || {
        let typical = typical_character(wanted)?;
        let is_regular = |face: &&resvg::usvg::fontdb::FaceInfo| (face.weight.0 >= 600) == wanted.is_bold;
        INSTALLED.faces().filter(is_regular).chain(INSTALLED.faces()).find(|face| has_glyph(face.id, typical))
    };
    INSTALLED.with_face_data(by_name.or_else(by_script)?.id, |data, index| (Arc::new(data.to_vec()) as FontData, index))
}

/// Of a Chinese, Japanese or Korean font, which no built-in one can stand in for.
fn typical_character(wanted: &FallbackFontQuery) -> Option<char> {
    Some(match wanted.character_collection.as_ref()?.family {
        CidFamily::AdobeJapan1 => 'の',
        CidFamily::AdobeGB1 => '这',
        CidFamily::AdobeCNS1 => '這',
        CidFamily::AdobeKorea1 => '한',
        _ => return None,
    })
}

fn has_glyph(face: ID, character: char) -> bool {
    let has_it = |data: &[u8], index| {
        FontRef::try_from_slice_and_index(data, index).is_ok_and(|font| font.glyph_id(character).0 != 0)
    };
    INSTALLED.with_face_data(face, has_it) == Some(true)
}

fn dejavu(wanted: &FallbackFontQuery) -> &'static [u8] {
    match wanted {
        FallbackFontQuery { is_fixed_pitch: true, .. } => dejavu::sans_mono::regular(),
        FallbackFontQuery { is_bold: true, .. } => dejavu::sans_condensed::bold(),
        _ => dejavu::sans_condensed::regular(),
    }
}
