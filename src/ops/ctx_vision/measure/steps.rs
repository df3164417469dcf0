//! Every step from one version to the next, on each of its pages.

use super::{Change, Part, Wanted, between};
use crate::error::Result;
use crate::ops::{Call, Region, pages};
use crate::picture::{Channels, Picture, Raster, Size, draw};
use crate::source::Opened;
use crate::work;

/// More steps or pages in one picture would be too small to make out.
const MOST_DRAWN: usize = 2;

pub struct Versions<'a> {
    pub files: &'a [Opened],
    /// Nothing for the page at which each file is open.
    pub pages: Option<Vec<u32>>,
    pub region: Option<Region>,
}

#[derive(Default)]
pub struct Steps {
    /// For each step, one for each page that differs, or else one that says that none does.
    pub changes: Vec<Change>,
    pub notes: Vec<String>,
    pub drawn: Option<Picture>,
}

impl Versions<'_> {
    /// Nothing if the file has no such page.
    pub async fn part(&self, file: &Opened, page: Option<u32>) -> Result<Option<Part>> {
        let number = page.unwrap_or(file.page.number);
        if number > file.document().pages {
            return Ok(None);
        }
        let page = file.page(number).await?;
        let region = Region::resolve(self.region, page.size, "region")?;
        page.check(region)?;
        Ok(Some(Part { page, region, facts: file.facts().await }))
    }

    pub async fn measured(&self, call: &Call, wanted: Wanted<'_>) -> Result<Steps> {
        let (mut steps, mut drawn) = (Steps::default(), Vec::new());
        let pages: Vec<Option<u32>> =
            self.pages.as_ref().map_or(vec![None], |pages| pages.iter().copied().map(Some).collect());
        let (bounds, has_several) = (call.bounds(), self.files.len() > 2 || pages.len() > 1);
        let room = Size::new(bounds.width, bounds.height / if has_several { MOST_DRAWN as u32 } else { 1 });
        for pair in self.files.windows(2) {
            let (mut differing, mut same) = (Vec::new(), None);
            for (at, &page) in pages.iter().enumerate() {
                let wanted =
                    Wanted { drawing: wanted.drawing.map(|_| room).filter(|_| drawn.len() < MOST_DRAWN), ..wanted };
                let step = self.on_page(call, pair, page, &wanted);
                // The first page is compared however late it is, so that there is an answer.
                let Some(measured) = (if at == 0 { Some(step.await) } else { call.in_time(step).await }) else {
                    let rest: Vec<u32> = pages[at..].iter().flatten().copied().collect();
                    steps.notes.extend(
                        pages::notation(&rest)
                            .map(|rest| format!("There was no time for pages {rest}: pass them as `pages` to go on.")),
                    );
                    same = same.map(|same: super::Measured| super::Measured {
                        change: Change { identical: false, ..same.change },
                        ..same
                    });
                    break;
                };
                match measured? {
                    Some(measured) if measured.change.identical => same = same.or(Some(measured)),
                    Some(mut measured) => {
                        drawn.extend(measured.drawn.take());
                        differing.push(measured);
                    }
                    None => {}
                }
            }
            if let Some(mut same) = same.filter(|_| differing.is_empty()) {
                drawn.extend(same.drawn.take().filter(|_| drawn.len() < MOST_DRAWN));
                same.change.page = None;
                differing.push(same);
            }
            for (at, measured) in differing.into_iter().enumerate() {
                steps.notes.extend(measured.notes.into_iter().filter(|_| at < MOST_DRAWN));
                steps.changes.push(measured.change);
            }
        }
        if let Some(pages) = self.pages.as_deref().and_then(pages::notation) {
            let differing: Vec<u32> =
                std::collections::BTreeSet::from_iter(steps.changes.iter().filter_map(|change| change.page))
                    .into_iter()
                    .collect();
            steps.notes.push(format!(
                "Of pages {pages}, each held against that of its number, these differ: {}.",
                pages::notation(&differing).unwrap_or("none".into())
            ));
        }
        steps.notes.extend(
            (wanted.drawing.is_some() && steps.changes.len() > MOST_DRAWN)
                .then(|| format!("Only the first {MOST_DRAWN} of `changes` are drawn.")),
        );
        steps.drawn = work::blocking(move || Ok(stacked(drawn))).await?;
        Ok(steps)
    }

    /// Nothing if neither file has the page.
    async fn on_page(
        &self,
        call: &Call,
        pair: &[Opened],
        page: Option<u32>,
        wanted: &Wanted<'_>,
    ) -> Result<Option<super::Measured>> {
        let mut measured = match (self.part(&pair[0], page).await?, self.part(&pair[1], page).await?) {
            (Some(before), Some(after)) => between(call, &before, &after, wanted).await?,
            (None, None) => return Ok(None),
            (before, after) => {
                let names = [pair[0].facts().await.name, pair[1].facts().await.name];
                super::of_a_lone_page(names, before.map(|part| part.region), after.map(|part| part.region))
            }
        };
        measured.change.put_on(page);
        Ok(Some(measured))
    }
}

fn stacked(mut pictures: Vec<Picture>) -> Option<Picture> {
    if pictures.len() < 2 {
        return pictures.pop();
    }
    let sizes = || pictures.iter().map(Picture::size);
    let size = Size::new(sizes().map(|size| size.width).max()?, sizes().map(|size| size.height).sum());
    let (mut canvas, mut top) = (Raster::filled(size, Channels::Rgb, u8::MAX), 0);
    for picture in &pictures {
        draw::paste(&mut canvas, picture.raster(), (0, top));
        top += picture.size().height;
    }
    Some(Picture::drawn(canvas))
}
