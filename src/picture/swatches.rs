//! The main colours of a picture. Each is a colour that really occurs, never an average.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::{Raster, Rect};

const MOST_COLOURS: usize = 8;
/// A larger area is sampled, row by row, which bounds the memory that a photo's million colours take.
const MOST_PIXELS: u64 = 2_000_000;
/// In any channel. A rare colour this near a common one is its compression noise or its shading.
const NEAR: u8 = 10;
/// A colour with this share is one of the design's own, however near another it is: a white card on a pale page.
const OWN_SHARE: f64 = 0.02;
/// More groups than this need not be told apart to find the largest.
const MOST_GROUPS: usize = 256;

/// As RGBA.
pub fn pixels(raster: &Raster, rect: Rect) -> impl Iterator<Item = [u8; 4]> {
    raster.rows_in(rect).flat_map(|row| row.chunks_exact(raster.channels.count())).map(|pixel| match *pixel {
        [red, green, blue, alpha] => [red, green, blue, alpha],
        [red, green, blue] => [red, green, blue, u8::MAX],
        _ => [pixel[0], pixel[0], pixel[0], u8::MAX],
    })
}

/// Each with its share of the pixels that are not transparent, the largest first.
pub fn dominant(raster: &Raster, rect: Rect) -> Vec<([u8; 3], f64)> {
    let rows = (rect.top..rect.bottom).step_by(rect.size().pixels().div_ceil(MOST_PIXELS) as usize);
    let mut counts: HashMap<[u8; 3], u64> = HashMap::new();
    for [red, green, blue, _] in
        rows.flat_map(|y| pixels(raster, Rect { top: y, bottom: y + 1, ..rect })).filter(|pixel| pixel[3] > 0)
    {
        *counts.entry([red, green, blue]).or_default() += 1;
    }
    let mut counts: Vec<([u8; 3], u64)> = counts.into_iter().collect();
    counts.sort_by_key(|&(colour, count)| (Reverse(count), colour));
    let total = counts.iter().map(|(_, count)| count).sum::<u64>() as f64;

    let mut groups: Vec<([u8; 3], u64)> = Vec::new();
    for (colour, count) in counts {
        let reach = if count as f64 >= OWN_SHARE * total { 1 } else { NEAR };
        let has_room = groups.len() < MOST_GROUPS;
        match groups.iter_mut().find(|(own, _)| own.iter().zip(colour).all(|(a, b)| a.abs_diff(b) <= reach)) {
            Some((_, sum)) => *sum += count,
            None if has_room => groups.push((colour, count)),
            None => {}
        }
    }
    groups.sort_by_key(|&(_, count)| Reverse(count));
    groups.into_iter().take(MOST_COLOURS).map(|(colour, count)| (colour, count as f64 / total)).collect()
}
