//! GIF. Frames are composed in place, so a long screen recording costs only what changes in it.

use gif::{ColorOutput, DecodeOptions, DisposalMethod, MemoryLimit};

use super::{Decoded, Decoder, EachFrame, Frame, Header, corrupt, cut_short};
use crate::error::{Error, Result};
use crate::picture::{Channels, Format, Raster, Rect, Size, View};

pub struct Gif;

impl Decoder for Gif {
    fn header(&self, bytes: &[u8], _: u32) -> Result<Header> {
        header(bytes)
    }

    fn still(&self, _: &Header, _: &[u8], _: View, _: bool) -> Result<Decoded> {
        Err(Error::internal("a GIF is always decoded as frames"))
    }

    fn frames(&self, header: &Header, bytes: &[u8], each: EachFrame) -> Result<()> {
        frames(header.stored, bytes, each)
    }
}

fn header(bytes: &[u8]) -> Result<Header> {
    let byte = |at: usize| bytes.get(at).copied().ok_or_else(cut_short);
    let number = |at: usize| Ok(u32::from(byte(at)?) | u32::from(byte(at + 1)?) << 8);
    let palette_bytes = |flags: u8| if flags & 0x80 == 0 { 0 } else { 3 << ((flags & 7) + 1) };
    let after_blocks = |mut at: usize| loop {
        match byte(at)? {
            0 => return Ok(at + 1),
            length => at += 1 + usize::from(length),
        }
    };

    let mut header = Header {
        frames: 0,
        animated: true,
        working_bytes: 12,
        ..Header::new(Format::Gif, Size::new(number(6)?, number(8)?))
    };
    let mut at = 13 + palette_bytes(byte(10)?);
    let mut bare = Vec::from([0..at; 1]);
    loop {
        let start = at;
        let keep = match byte(at)? {
            b',' => {
                header.frames += 1;
                // Some encoders declare a canvas smaller than their frames.
                header.stored.width = header.stored.width.max(number(at + 1)? + number(at + 5)?);
                header.stored.height = header.stored.height.max(number(at + 3)? + number(at + 7)?);
                at = after_blocks(at + 11 + palette_bytes(byte(at + 9)?))?;
                true
            }
            b'!' => {
                at = after_blocks(at + 2)?;
                // Timing and looping stay; comments, XMP and the like go.
                byte(start + 1)? == 0xF9 || bytes[start + 2..].starts_with(b"\x0bNETSCAPE2.0")
            }
            b';' => {
                bare.push(at..at + 1);
                return Ok(Header { bare: Some(bare), ..header });
            }
            _ => return Err(corrupt("it has a block of no known kind")),
        };
        match bare.last_mut() {
            Some(last) if keep && last.end == start => last.end = at,
            _ if keep => bare.push(start..at),
            _ => {}
        }
    }
}

fn frames(size: Size, bytes: &[u8], each: EachFrame) -> Result<()> {
    let mut options = DecodeOptions::new();
    options.set_color_output(ColorOutput::RGBA);
    // The header's size covers every frame, and has passed the limits.
    options.set_memory_limit(MemoryLimit::Unlimited);
    let mut decoder = options.read_info(bytes).map_err(corrupt)?;
    let mut canvas = Raster::filled(size, Channels::Rgba, 0);
    let mut index = 0;
    while let Some(frame) = decoder.read_next_frame().map_err(corrupt)? {
        let place = Rect::at(frame.left.into(), frame.top.into(), Size::new(frame.width.into(), frame.height.into()));
        if place.intersection(size.rect()) != place {
            return Err(corrupt("a frame lies outside it"));
        }
        let beneath = (frame.dispose == DisposalMethod::Previous).then(|| canvas.crop(place));
        for (pixel, new) in pixels_in(&mut canvas, place).zip(frame.buffer.as_chunks::<4>().0) {
            if new[3] != 0 {
                *pixel = *new;
            }
        }
        each(Frame { index, canvas: &canvas, milliseconds: u32::from(frame.delay) * 10 })?;
        if let Some(beneath) = beneath {
            pixels_in(&mut canvas, place).zip(beneath.data.as_chunks().0).for_each(|(pixel, old)| *pixel = *old);
        } else if frame.dispose == DisposalMethod::Background {
            pixels_in(&mut canvas, place).for_each(|pixel| *pixel = [0; 4]);
        }
        index += 1;
    }
    Ok(())
}

fn pixels_in(canvas: &mut Raster, place: Rect) -> impl Iterator<Item = &mut [u8; 4]> {
    let rows = canvas.data.as_chunks_mut().0.chunks_exact_mut(canvas.size.width as usize);
    rows.skip(place.top as usize)
        .take(place.height() as usize)
        .flat_map(move |row| &mut row[place.left as usize..place.right as usize])
}
