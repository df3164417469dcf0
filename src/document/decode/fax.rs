//! The three kinds of fax compression in a TIFF.

use hayro_ccitt::{DecodeSettings, DecoderContext, EncodingMode};

use crate::error::{Result, corrupt};
use crate::picture::{Channels, Raster, Size};

pub struct Coding {
    pub mode: EncodingMode,
    pub rows_are_byte_aligned: bool,
    /// Whether each byte's bits come lowest first, as fax modems deliver them.
    pub bits_reversed: bool,
    /// Whether the code's white runs are black.
    pub inverted: bool,
}

impl Coding {
    /// From a TIFF's Compression and T4Options tags. Nothing if that is no fax compression.
    pub fn mode_of(compression: u16, options: u32) -> Option<EncodingMode> {
        match compression {
            3 if options & 1 == 1 => Some(EncodingMode::Group3_2D),
            2 | 3 => Some(EncodingMode::Group3_1D),
            4 => Some(EncodingMode::Group4),
            _ => None,
        }
    }

    pub fn decode(&self, data: &[u8], size: Size) -> Result<Raster> {
        let data: Vec<u8> =
            data.iter().map(|&byte| if self.bits_reversed { byte.reverse_bits() } else { byte }).collect();
        let settings = DecodeSettings {
            columns: size.width,
            rows: size.height,
            end_of_block: false,
            end_of_line: false,
            rows_are_byte_aligned: self.rows_are_byte_aligned,
            encoding: self.mode,
            strict: false,
        };
        let mut rows = Rows { size, first_colour: if self.inverted { 0 } else { u8::MAX }, data: Vec::new() };
        let outcome = hayro_ccitt::decode(&data, &mut rows, &mut DecoderContext::new(settings));
        if (rows.data.len() as u64) < size.pixels() {
            return Err(outcome.map_or_else(corrupt, |_| corrupt("its fax data ends early")));
        }
        Ok(Raster { size, channels: Channels::Grey, data: rows.data })
    }
}

struct Rows {
    size: Size,
    first_colour: u8,
    data: Vec<u8>,
}

impl hayro_ccitt::Decoder for Rows {
    fn push_row(&mut self, changes: &[u32]) {
        let (start, mut colour) = (self.data.len(), self.first_colour);
        if start as u64 >= self.size.pixels() {
            return;
        }
        for &end in changes.iter().chain([&self.size.width]) {
            self.data.resize(start + end as usize, colour);
            colour = !colour;
        }
    }
}
