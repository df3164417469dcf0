//! The charts whose series only their colours tell apart.

use std::sync::Arc;

use g6_layout::Pixels;

use crate::document::Want;
use crate::error::Result;
use crate::picture::{Size, View};
use crate::read::Reading;
use crate::source::Opened;
use crate::work;

/// A legend's swatch is still several pixels wide on a page of this size.
const ENOUGH: Size = Size::new(1600, 1600);
/// Each is drawn again, which takes time. The charts of a page that is left out stay unconfirmed.
const MOST_PAGES: usize = 8;

pub async fn read_in_colour(opened: &Opened, mut readings: Vec<Arc<Reading>>) -> Result<Vec<Arc<Reading>>> {
    for reading in readings.iter_mut().filter(|reading| reading.needs_colour).take(MOST_PAGES) {
        let Some(pixels) = pixels_of(opened, reading.page).await? else { continue };
        let mut coloured = Reading::clone(reading);
        let read = move || {
            g6_layout::read_charts(&mut coloured, Some(&pixels));
            Ok(Arc::new(coloured))
        };
        *reading = work::blocking(read).await?;
    }
    Ok(readings)
}

/// Nothing for an animation, which is read from a sheet of its frames.
async fn pixels_of(opened: &Opened, number: u32) -> Result<Option<Pixels>> {
    let page = opened.page(number).await?;
    if page.frames() > 1 {
        return Ok(None);
    }
    let view = View { region: page.size.rect(), size: page.size.fitted(ENOUGH) };
    let raster = page.decode(Want::Still(view), |picture| Ok(picture.into_raster().into_rgb())).await.ok();
    Ok(raster.map(|raster| Pixels { size: raster.size, rgb: raster.data }))
}
