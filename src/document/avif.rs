//! What ffmpeg does not hand over of an AVIF, or does only in some versions.

use std::path::Path;

use heifer::heifer_isobmff::HeifFile;
use heifer::heifer_isobmff::boxes::Property;

use crate::error::{Code, Result};

/// Far more than a still picture takes.
const MAX_BYTES: u64 = 200 << 20;
/// The unit that begins every frame of a bare AV1 stream, and that an AVIF leaves out.
const START_OF_A_FRAME: [u8; 2] = [0x12, 0];

fn read(path: &Path) -> Option<Vec<u8>> {
    path.metadata().ok().filter(|file| file.len() <= MAX_BYTES).and_then(|_| std::fs::read(path).ok())
}

/// ffmpeg's filters that turn it upright, each followed by a comma. Fails for a picture that is stored in tiles.
pub fn turning(path: &Path) -> Result<String> {
    let bytes = read(path).unwrap_or_default();
    let Ok(file) = HeifFile::parse(&bytes) else { return Ok(String::new()) };
    if file.primary_item().is_ok_and(|item| item.item_type.0 == *b"grid") {
        return Err(Code::Format.error(
            "The AVIF is stored in tiles, of which ffmpeg gives only the first.",
            "Export it as JPEG or PNG from a browser or a photo viewer.",
        ));
    }
    let filter = |property: &Property| match *property {
        Property::Rotation(quarters) => "transpose=cclock,".repeat(quarters.into()),
        Property::Mirror(true) => "vflip,".into(),
        Property::Mirror(false) => "hflip,".into(),
        _ => String::new(),
    };
    Ok(file.item_properties(file.primary_id).into_iter().flatten().map(filter).collect())
}

/// The picture of its transparency as a bare AV1 stream, if it has one.
pub fn transparency(path: &Path) -> Option<Vec<u8>> {
    let bytes = read(path)?;
    let file = HeifFile::parse(&bytes).ok()?;
    let is_transparency = |item: &u32| {
        file.item_properties(*item)
            .is_ok_and(|mut all| all.any(|one| matches!(one, Property::AuxiliaryType(kind) if kind.contains("alpha"))))
    };
    let coded =
        file.item_data(file.referencing_items(file.primary_id, b"auxl").into_iter().find(is_transparency)?).ok()?;
    Some([&START_OF_A_FRAME, &coded[..]].concat())
}
