//! The system's fonts, as far as they can be drawn.

use resvg::usvg::fontdb::{Database, ID};
use ttf_parser::{RawFace, Tag};

/// The tables that hold outlines, or the pictures of emoji.
const DRAWABLE: [&[u8; 4]; 6] = [b"glyf", b"CFF ", b"CFF2", b"CBDT", b"sbix", b"SVG "];

/// Some of Apple's fonts list their letters and keep the outlines in a private table. Text in them would vanish.
pub fn add_installed(database: &mut Database) {
    database.load_system_fonts();
    let is_drawable = |data: &[u8], index: u32| {
        RawFace::parse(data, index)
            .is_ok_and(|face| DRAWABLE.iter().any(|name| face.table(Tag::from_bytes(name)).is_some()))
    };
    let hollow: Vec<ID> = database
        .faces()
        .map(|face| face.id)
        .filter(|&id| database.with_face_data(id, is_drawable) != Some(true))
        .collect();
    hollow.into_iter().for_each(|id| database.remove_face(id));
}
