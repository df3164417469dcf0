//! A picture of doubtful places, enlarged and numbered, so that the caller can settle them by looking.

use crate::document::Want;
use crate::error::Result;
use crate::ops::Call;
use crate::ops::reading::{Place, Read};
use crate::picture::annotate::{self, Spot};
use crate::picture::{Orientation, Picture, Rect, View};
use crate::source::Opened;

pub const MOST_SPOTS: usize = 12;
/// Of the part of a page that holds all its spots, as it is decoded.
const MOST_PIXELS: u64 = 16_000_000;
/// A drawn page is drawn this much larger, so that its small print is sharp.
const SHARPNESS: f64 = 3.0;

pub struct Doubt {
    pub caption: String,
    pub place: Place,
}

/// Nothing if there are no doubts.
pub async fn gallery(call: &Call, opened: &Opened, read: &Read, doubts: Vec<Doubt>) -> Result<Option<Picture>> {
    let doubts = &doubts[..doubts.len().min(MOST_SPOTS)];
    let mut spots = Vec::new();
    for reading in &read.readings {
        let here: Vec<(usize, Rect)> = doubts
            .iter()
            .enumerate()
            .filter(|(_, doubt)| doubt.place.page == reading.page)
            .map(|(at, doubt)| (at, doubt.place.r#box))
            .collect();
        if here.is_empty() {
            continue;
        }
        let (page, turn) = (opened.page(reading.page).await?, reading.turn);
        let around: Vec<Rect> =
            here.iter().map(|(_, place)| surroundings(*place, turn).intersection(page.size.rect())).collect();
        let region = around.iter().copied().reduce(Rect::union).unwrap_or(page.size.rect());
        let scale = if page.is_drawing() { SHARPNESS } else { 1.0 }.min(region.size().scale_to_pixels(MOST_PIXELS));
        let cut_out = move |picture: Picture| {
            Ok(here
                .iter()
                .zip(around)
                .map(|(&(at, place), around)| (at, spot(&picture, place, around, turn)))
                .collect::<Vec<_>>())
        };
        spots.extend(page.decode(Want::Still(View { region, size: region.size().scaled(scale) }), cut_out).await?);
    }
    spots.sort_by_key(|(at, _)| *at);
    let (captioned, bounds): (Vec<_>, _) =
        (spots.into_iter().map(|(at, spot)| (doubts[at].caption.clone(), spot)).collect(), call.bounds());
    crate::work::blocking(move || (!captioned.is_empty()).then(|| annotate::gallery(&captioned, bounds)).transpose())
        .await
}

/// A few words to either side, and a little above and below.
fn surroundings(place: Rect, turn: Orientation) -> Rect {
    let line = turn.size(place.size()).height.max(8);
    let margin = turn.size(crate::picture::Size::new(6 * line, line / 2));
    Rect::new(
        place.left.saturating_sub(margin.width),
        place.top.saturating_sub(margin.height),
        place.right + margin.width,
        place.bottom + margin.height,
    )
}

fn spot(picture: &Picture, place: Rect, around: Rect, turn: Orientation) -> Spot {
    let shown = |rect: Rect| picture.mapping().to_shown(rect.area()).pixels_in(picture.size());
    let (place, around) = (shown(place), shown(around));
    let place = place.area().carried(around, around.size().rect()).pixels_in(around.size());
    Spot { surroundings: picture.raster().crop(around).turned(turn), place: turn.turned_rect(place, around.size()) }
}
