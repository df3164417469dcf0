//! A JPEG's segments: where the picture ends, and which parts are metadata.

use std::ops::Range;

use crate::error::{Result, corrupt, cut_short};

pub const START_OF_SCAN: u8 = 0xDA;
const START_OF_IMAGE: u8 = 0xD8;
pub const END_OF_IMAGE: u8 = 0xD9;

pub struct Segment<'a> {
    pub marker: u8,
    pub body: &'a [u8],
    /// In the file, from the marker on. A scan's includes its coded data.
    pub place: Range<usize>,
}

impl Segment<'_> {
    pub fn is_frame(&self) -> bool {
        matches!(self.marker, 0xC0..=0xCF) && !matches!(self.marker, 0xC4 | 0xC8 | 0xCC)
    }

    /// Adobe's segment says how the colours are coded.
    pub fn adobe_transform(&self) -> Option<u8> {
        (self.marker == 0xEE && self.body.starts_with(b"Adobe")).then(|| self.body.get(11).copied()).flatten()
    }

    pub fn is_metadata(&self) -> bool {
        let plain_jfif = self.marker == 0xE0 && self.body.len() == 14 && self.body.starts_with(b"JFIF\0");
        let plain_adobe = self.adobe_transform().is_some() && self.body.len() == 12;
        matches!(self.marker, 0xE0..=0xEF | 0xFE) && !plain_jfif && !plain_adobe
    }
}

/// Every segment up to and with the end marker. Whatever follows it, such as a motion photo's video, is ignored.
///
/// Some phones' panoramas have other data where the end marker belongs. The picture then ends with its last scan, and
/// the end marker here takes no bytes; only decoding tells such a file from one that was cut short.
pub fn read(bytes: &[u8]) -> Result<Vec<Segment<'_>>> {
    // Far above the few hundred of a large profile; it bounds this list.
    const MAX_SEGMENTS: usize = 100_000;
    let mut segments = vec![Segment { marker: START_OF_IMAGE, body: &[], place: 0..2 }];
    let (mut at, mut after_last_scan) = (2, None);
    while let Some(segment) = next_segment(bytes, at) {
        let is_foreign = segment.marker < 0xC0 || segment.marker == START_OF_IMAGE || segment.is_frame();
        if after_last_scan.is_some() && is_foreign {
            break;
        }
        let marker = segment.marker;
        at = segment.place.end;
        segments.push(segment);
        match marker {
            END_OF_IMAGE => return Ok(segments),
            START_OF_SCAN => after_last_scan = Some(segments.len()),
            _ if segments.len() > MAX_SEGMENTS => return Err(corrupt("it has too many segments")),
            _ => {}
        }
    }
    segments.truncate(after_last_scan.ok_or_else(cut_short)?);
    segments.push(Segment { marker: END_OF_IMAGE, body: &[], place: at..at });
    Ok(segments)
}

fn next_segment(bytes: &[u8], from: usize) -> Option<Segment<'_>> {
    let start = next_marker(bytes, from)?;
    let marker = bytes[start + 1];
    if marker == END_OF_IMAGE {
        return Some(Segment { marker, body: &[], place: start..start + 2 });
    }
    let mut end = start + 2 + usize::from(u16::from_be_bytes(*bytes.get(start + 2..)?.first_chunk()?));
    let body = bytes.get(start + 4..end)?;
    if marker == START_OF_SCAN {
        end = next_marker(bytes, end).unwrap_or(bytes.len());
    }
    Some(Segment { marker, body, place: start..end })
}

/// Skips coded data, fill bytes and restart markers.
fn next_marker(bytes: &[u8], from: usize) -> Option<usize> {
    let is_marker = |at: &usize| bytes.get(at + 1).is_some_and(|next| !matches!(next, 0 | 0xFF | 0xD0..=0xD7));
    memchr::memchr_iter(0xFF, bytes.get(from..)?).map(|offset| from + offset).find(is_marker)
}
