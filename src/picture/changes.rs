//! Where two pictures differ, measured from their pixels.

use super::raster::luma;
use super::{Raster, Rect, Size};

const BLOCK: u32 = 8;
/// Changed blocks this many blocks apart, or nearer, belong to one change: the letters of a word, the words of a line.
const NEAR: u32 = 2;

/// What may differ between two pictures of the same thing.
#[derive(Clone, Copy, PartialEq)]
pub enum Noise {
    /// Both files are lossless.
    None,
    Compression,
    /// One was resized to match the other, so edges differ too.
    Resampling,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Block {
    Same,
    Faint,
    Changed,
}

/// The boxes, top to bottom, in which two RGB pictures of one width differ over the height that both have.
pub fn between(before: &Raster, after: &Raster, noise: Noise) -> Vec<Rect> {
    let size = Size::new(after.size.width, before.size.height.min(after.size.height));
    let grid = Size::new(size.width.div_ceil(BLOCK), size.height.div_ceil(BLOCK));
    let rect_of = |cells: Rect| cells.area().scaled(BLOCK.into(), BLOCK.into()).pixels_in(size);
    let blocks: Vec<Block> = (0..grid.height)
        .flat_map(|y| (0..grid.width).map(move |x| Rect::new(x, y, x + 1, y + 1)))
        .map(|cell| judge(before, after, rect_of(cell), noise))
        .collect();
    // Between lossless files a faint change is real, unless it is everywhere: then one of them was once a JPEG.
    let faint = blocks.iter().filter(|&&block| block == Block::Faint).count();
    let least = if noise == Noise::None && faint * 20 < blocks.len() { Block::Faint } else { Block::Changed };
    groups(blocks.iter().map(|&block| block >= least).collect(), grid).into_iter().map(rect_of).collect()
}

fn judge(before: &Raster, after: &Raster, rect: Rect, noise: Noise) -> Block {
    let rows = || before.rows_in(rect).zip(after.rows_in(rect));
    if rows().all(|(before, after)| before == after) {
        return Block::Same;
    }
    // Compression noise swings both ways and averages out over a block. It is far stronger in colour than in brightness.
    let (mut drift, mut brightness, mut strongest) = ([0i32; 3], 0i32, 0);
    for (before, after) in rows().flat_map(|(before, after)| before.chunks_exact(3).zip(after.chunks_exact(3))) {
        let step = i32::from(luma(after)) - i32::from(luma(before));
        (brightness, strongest) = (brightness + step, strongest.max(step.abs()));
        (0..3).for_each(|channel| drift[channel] += i32::from(after[channel]) - i32::from(before[channel]));
    }
    let (most_in_a_pixel, most_brightness, most_colour) = match noise {
        Noise::None => (64, 4, 16),
        Noise::Compression => (72, 7, 28),
        Noise::Resampling => (128, 16, 36),
    };
    let count = (BLOCK * BLOCK) as i32;
    let changed = strongest > most_in_a_pixel
        || brightness.abs() > most_brightness * count
        || drift.iter().any(|drift| drift.abs() > most_colour * count);
    if changed { Block::Changed } else { Block::Faint }
}

/// The bounds, in blocks, of each group of marked blocks. A group inside another's bounds joins it.
fn groups(mut marked: Vec<bool>, grid: Size) -> Vec<Rect> {
    // Bounds the search for an enclosing group, which only tidies the list.
    const MOST_TO_SEARCH: usize = 200;
    let mut found: Vec<Rect> = Vec::new();
    for start in 0..marked.len() as u32 {
        if !std::mem::take(&mut marked[start as usize]) {
            continue;
        }
        let mut bounds = Rect::at(start % grid.width, start / grid.width, Size::new(1, 1));
        let mut pending = vec![bounds];
        while let Some(cell) = pending.pop() {
            bounds = bounds.union(cell);
            let around = cell.padded(NEAR, NEAR, grid);
            for (x, y) in (around.top..around.bottom).flat_map(|y| (around.left..around.right).map(move |x| (x, y))) {
                if std::mem::take(&mut marked[(y * grid.width + x) as usize]) {
                    pending.push(Rect::new(x, y, x + 1, y + 1));
                }
            }
        }
        if !found.iter().take(MOST_TO_SEARCH).any(|outer| outer.union(bounds) == *outer) {
            found.push(bounds);
        }
    }
    found
}
