//! Eight-bit pixels in rows.

use super::{Orientation, Rect, Size};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channels {
    Grey = 1,
    Rgb = 3,
    /// Not premultiplied.
    Rgba = 4,
}

impl Channels {
    pub fn count(self) -> usize {
        self as usize
    }
}

#[derive(Clone, Debug)]
pub struct Raster {
    pub size: Size,
    pub channels: Channels,
    pub data: Vec<u8>,
}

pub fn luma(pixel: &[u8]) -> u8 {
    ((77 * u32::from(pixel[0]) + 150 * u32::from(pixel[1]) + 29 * u32::from(pixel[2]) + 128) >> 8) as u8
}

impl Raster {
    pub fn filled(size: Size, channels: Channels, value: u8) -> Self {
        Self { size, channels, data: vec![value; size.pixels() as usize * channels.count()] }
    }

    pub fn stride(&self) -> usize {
        self.size.width as usize * self.channels.count()
    }

    pub fn rows(&self) -> std::slice::ChunksExact<'_, u8> {
        self.data.chunks_exact(self.stride())
    }

    /// The bytes of `rect`, row by row. It must lie inside.
    pub fn rows_in(&self, rect: Rect) -> impl Iterator<Item = &[u8]> {
        let columns = rect.left as usize * self.channels.count()..rect.right as usize * self.channels.count();
        let stride = self.stride();
        (rect.top as usize..rect.bottom as usize).map(move |y| &self.data[y * stride..][columns.clone()])
    }

    pub fn rows_in_mut(&mut self, rect: Rect) -> impl Iterator<Item = &mut [u8]> {
        let columns = rect.left as usize * self.channels.count()..rect.right as usize * self.channels.count();
        let stride = self.stride();
        let rows = self.data.chunks_exact_mut(stride).skip(rect.top as usize).take(rect.height() as usize);
        rows.map(move |row| &mut row[columns.clone()])
    }

    pub fn crop(&self, rect: Rect) -> Self {
        Self { size: rect.size(), channels: self.channels, data: self.rows_in(rect).collect::<Vec<_>>().concat() }
    }

    pub fn turned(self, orientation: Orientation) -> Self {
        match self.channels {
            _ if orientation == Orientation::UPRIGHT => self,
            Channels::Grey => self.turned_pixels::<1>(orientation),
            Channels::Rgb => self.turned_pixels::<3>(orientation),
            Channels::Rgba => self.turned_pixels::<4>(orientation),
        }
    }

    fn turned_pixels<const N: usize>(&self, orientation: Orientation) -> Self {
        // Working in narrow columns keeps the rows being read in the cache.
        const COLUMNS: usize = 64;
        let mut turned = Self::filled(orientation.size(self.size), self.channels, 0);
        let (width, height) = (self.size.width as usize, self.size.height as usize);
        let turned_width = turned.size.width as usize;
        let (from, to) = (self.data.as_chunks::<N>().0, turned.data.as_chunks_mut::<N>().0);
        for start in (0..turned_width).step_by(COLUMNS) {
            for (y, row) in to.chunks_exact_mut(turned_width).enumerate() {
                for (x, pixel) in row.iter_mut().enumerate().skip(start).take(COLUMNS) {
                    let (x, y) = if orientation.transposed { (y, x) } else { (x, y) };
                    let x = if orientation.mirror_x { width - 1 - x } else { x };
                    let y = if orientation.mirror_y { height - 1 - y } else { y };
                    *pixel = from[y * width + x];
                }
            }
        }
        turned
    }

    /// Drops alpha without looking at it.
    pub fn into_rgb(mut self) -> Self {
        match self.channels {
            Channels::Rgb => {}
            Channels::Grey => {
                self.data = self.data.iter().map(|&value| [value; 3]).collect::<Vec<_>>().into_flattened()
            }
            Channels::Rgba => {
                let pixels = self.data.as_chunks::<4>().0.iter();
                self.data =
                    pixels.map(|&[red, green, blue, _]| [red, green, blue]).collect::<Vec<_>>().into_flattened();
            }
        }
        Self { channels: Channels::Rgb, ..self }
    }

    /// Drops alpha without looking at it.
    pub fn into_grey(self) -> Self {
        if self.channels == Channels::Grey {
            return self;
        }
        let data = self.data.chunks_exact(self.channels.count()).map(luma).collect();
        Self { size: self.size, channels: Channels::Grey, data }
    }

    pub fn has_transparency(&self) -> bool {
        self.channels == Channels::Rgba && !is_opaque(&self.data)
    }
}

pub(super) fn is_opaque(rgba: &[u8]) -> bool {
    // No early exit, so that this compiles to vector code.
    rgba.as_chunks::<4>().0.iter().fold(u32::MAX, |all, pixel| all & u32::from_le_bytes(*pixel)) >> 24 == 255
}
