//! Planes of brightness and colour, as JPEG and WebP store them, turned into RGB.

use rten_simd::{Isa, SimdOp};

use super::{Channels, Raster};

/// BT.601's factors in 14-bit fixed point, for one range of values.
#[derive(Clone, Copy)]
pub struct Range {
    black: i32,
    luma: i32,
    red: i32,
    green_from_blue: i32,
    green_from_red: i32,
    blue: i32,
}

impl Range {
    /// JPEG's.
    pub const FULL: Self =
        Self { black: 0, luma: 16384, red: 22970, green_from_blue: 5638, green_from_red: 11700, blue: 29032 };
    /// WebP's, in which black is 16 and white 235.
    pub const LIMITED: Self =
        Self { black: 16, luma: 19077, red: 26149, green_from_blue: 6419, green_from_red: 13320, blue: 33050 };

    #[inline(always)]
    pub fn rgb(self, luma: u8, blue: u8, red: u8) -> [u8; 3] {
        let luma = (i32::from(luma) - self.black) * self.luma + (1 << 13);
        let (blue, red) = (i32::from(blue) - 128, i32::from(red) - 128);
        let level = |value: i32| (value >> 14).clamp(0, 255) as u8;
        let green = luma - self.green_from_blue * blue - self.green_from_red * red;
        [level(luma + self.red * red), level(green), level(luma + self.blue * blue)]
    }
}

/// The planes are of one size.
pub fn to_rgb(luma: &Raster, blue: &Raster, red: &Raster, range: Range) -> Raster {
    let mut rgb = Raster::filled(luma.size, Channels::Rgb, 0);
    Conversion { planes: [&luma.data, &blue.data, &red.data], range, rgb: rgb.data.as_chunks_mut().0 }.dispatch();
    rgb
}

/// A plain loop, which the dispatch lets the compiler turn into the processor's widest vectors.
struct Conversion<'a> {
    planes: [&'a [u8]; 3],
    range: Range,
    rgb: &'a mut [[u8; 3]],
}

impl SimdOp for Conversion<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, _: I) {
        let [luma, blue, red] = self.planes;
        for (((pixel, &luma), &blue), &red) in self.rgb.iter_mut().zip(luma).zip(blue).zip(red) {
            *pixel = self.range.rgb(luma, blue, red);
        }
    }
}
