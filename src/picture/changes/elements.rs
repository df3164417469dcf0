//! The things on a screen that can be told apart and followed: words, icons and photos.
//!
//! An element is a set of edges that lie close together. Long straight edges are left out first: they belong to boxes
//! and rules, which touch everything, and stretch when what they hold grows.

use crate::picture::{Channels, Raster, Rect, Size, luma, shapes};

/// The step in brightness that makes an edge. JPEG's ripples stay below it.
const EDGE: u8 = 28;
/// A straight edge longer than this is no part of a letter.
const LONGEST_STROKE: usize = 40;
/// Edges are gathered on a grid of this many pixels, and touch across one empty cell sideways.
const CELL: u32 = 2;

/// From the top down.
pub fn find(rgb: &Raster) -> Vec<Rect> {
    let (width, height) = (rgb.size.width as usize, rgb.size.height as usize);
    let grey: Vec<u8> = rgb.data.as_chunks::<3>().0.iter().map(|pixel| luma(pixel)).collect();
    let steps_to = |distance: usize| {
        let mut edges: Vec<u8> =
            grey.iter().zip(grey.iter().skip(distance)).map(|(a, b)| u8::from(a.abs_diff(*b) >= EDGE)).collect();
        edges.resize(grey.len(), 0);
        Raster { size: rgb.size, channels: Channels::Grey, data: edges }
    };
    let (mut level, mut upright) = (steps_to(width), steps_to(1));
    upright.data.iter_mut().skip(width - 1).step_by(width).for_each(|wrapped| *wrapped = 0);
    for (edges, long) in [
        (&mut level, shapes::keep_long_in_rows as fn(&mut Raster, usize)),
        (&mut upright, shapes::keep_long_in_columns),
    ] {
        let mut straight = edges.clone();
        long(&mut straight, LONGEST_STROKE);
        edges.data.iter_mut().zip(straight.data).for_each(|(edge, is_straight)| *edge &= !is_straight);
    }

    let grid = Size::new(rgb.size.width.div_ceil(CELL) + 1, rgb.size.height.div_ceil(CELL));
    let mut cells = Raster::filled(grid, Channels::Grey, 0);
    for y in 0..height {
        let row = &mut cells.data[y / CELL as usize * grid.width as usize..][..grid.width as usize];
        let edges = level.data[y * width..][..width]
            .chunks(CELL as usize)
            .zip(upright.data[y * width..][..width].chunks(CELL as usize));
        for (x, _) in edges.enumerate().filter(|(_, (level, upright))| level.contains(&1) || upright.contains(&1)) {
            row[x..x + 2].fill(1);
        }
    }
    let in_pixels = |cells: Rect| {
        Rect::new(cells.left * CELL, cells.top * CELL, (cells.right - 1) * CELL + 1, cells.bottom * CELL + 1)
            .intersection(rgb.size.rect())
    };
    shapes::find(&cells, |cell| cell > 0).into_iter().map(|shape| in_pixels(shape.bounds)).collect()
}
