//! Dots smoothed back into greys.

use crate::picture::Raster;

/// Joins the dots of thermal and dot-matrix print.
pub fn blurred(mut grey: Raster) -> Raster {
    for distance in [1, grey.size.width as usize] {
        let sharp = grey.data.clone();
        let around = sharp.iter().zip(sharp.iter().skip(2 * distance));
        for (pixel, (&before, &after)) in grey.data.iter_mut().skip(distance).zip(around) {
            *pixel = ((u16::from(before) + 2 * u16::from(*pixel) + u16::from(after) + 2) / 4) as u8;
        }
    }
    grey
}

/// Blurs a dithered scan or a very noisy photograph, in which a pixel is no more like its neighbour than like the next.
pub fn smoothed(grey: Raster) -> Raster {
    /// The mean step between neighbours that even the calmest rows have. Print, however fine, has blank rows.
    const LEAST_STEP: u64 = 8;
    let steps = |row: &[u8], distance: usize| {
        row.iter().zip(row.iter().skip(distance)).map(|(a, b)| u64::from(a.abs_diff(*b))).sum::<u64>()
    };
    let near: Vec<u64> = grey.rows().map(|row| steps(row, 1)).collect();
    let calm_rows = near.iter().filter(|&&steps| steps < LEAST_STEP * u64::from(grey.size.width)).count();
    let is_grainy = calm_rows * 10 < near.len()
        && near.iter().sum::<u64>() * 100 > grey.rows().map(|row| steps(row, 2)).sum::<u64>() * 92;
    if is_grainy { blurred(blurred(grey)) } else { grey }
}
