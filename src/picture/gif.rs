//! Writing an animated GIF from opaque frames.

use super::{Raster, Rect, Size, palette};
use crate::error::{Error, Result};

/// The palette entry for a pixel that stays as it was.
const UNCHANGED: u8 = 255;

pub struct Writer {
    encoder: gif::Encoder<Vec<u8>>,
    previous: Option<Raster>,
}

impl Writer {
    pub fn new(size: Size) -> Result<Self> {
        let mut encoder =
            gif::Encoder::new(Vec::new(), size.width as u16, size.height as u16, &[]).map_err(Error::internal)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(Error::internal)?;
        Ok(Self { encoder, previous: None })
    }

    pub fn add(&mut self, rgb: Raster, milliseconds: u32) -> Result<()> {
        let changed = self.previous.as_ref().map_or(rgb.size.rect(), |previous| changed_rows(previous, &rgb));
        let part = rgb.crop(changed);
        let mut paletted = palette::reduce(&part, UNCHANGED.into());
        if let Some(previous) = &self.previous {
            let before = previous.rows_in(changed).flat_map(|row| row.as_chunks::<3>().0);
            for ((index, before), after) in paletted.indices.data.iter_mut().zip(before).zip(part.data.as_chunks().0) {
                if before == after {
                    *index = UNCHANGED;
                }
            }
        }
        paletted.colours.resize(256, [0; 3]);
        let frame = gif::Frame {
            delay: u16::try_from(milliseconds / 10).unwrap_or(u16::MAX),
            dispose: gif::DisposalMethod::Keep,
            transparent: self.previous.is_some().then_some(UNCHANGED),
            top: changed.top as u16,
            width: changed.width() as u16,
            height: changed.height() as u16,
            palette: Some(paletted.colours.into_flattened()),
            buffer: paletted.indices.data.into(),
            ..gif::Frame::default()
        };
        self.previous = Some(rgb);
        self.encoder.write_frame(&frame).map_err(Error::internal)
    }

    pub fn bytes_written(&self) -> usize {
        self.encoder.get_ref().len()
    }

    pub fn finish(self) -> Result<Vec<u8>> {
        self.encoder.into_inner().map_err(Error::internal)
    }
}

/// The band of rows that differ; one row if none does.
fn changed_rows(before: &Raster, after: &Raster) -> Rect {
    let differ = || before.rows().zip(after.rows()).map(|(before, after)| before != after);
    let (first, last) = (differ().position(|row| row).unwrap_or(0), differ().rposition(|row| row).unwrap_or(0));
    Rect::new(0, first as u32, after.size.width, last as u32 + 1)
}
