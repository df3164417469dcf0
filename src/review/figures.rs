//! The pictures that a doubt is shown with: its spot, enlarged, and its page with every checked value marked.

use std::collections::BTreeMap;

use serde::Serialize;

use super::record::{CellAt, Record};
use crate::document::{Limits, Page, Want};
use crate::error::{Code, Result};
use crate::ops::Call;
use crate::picture::{Budget, Picture, Rect, Size, View};
use crate::source::Source;

/// Both pictures together stay well under the megabyte that a host passes on.
const BUDGET: Budget = Budget { bytes: 220_000, jpeg_quality: 80 };
const SPOT: Size = Size::new(900, 300);
const PAGE: Size = Size::new(1000, 1300);
/// In heights of the value: enough of its line to show its label, and a line above and below.
const AROUND: (u32, u32) = (9, 2);
/// More would hide the page.
const MOST_MARKS: usize = 400;

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Own,
    Doubted,
    Clear,
}

#[derive(Serialize)]
struct Mark {
    /// Its edges, in per cent of the picture.
    edges: [f64; 4],
    kind: Kind,
}

#[derive(Serialize)]
struct Figure {
    /// Its key among the images.
    image: String,
    marks: Vec<Mark>,
}

#[derive(Default, Serialize)]
pub struct Shown {
    spot: Option<Figure>,
    page: Option<Figure>,
    /// Why there is no picture.
    note: Option<String>,
}

/// As `data:` addresses. The doubts on one page share its picture.
#[derive(Default, Serialize)]
pub struct Images(BTreeMap<String, String>);

impl Record {
    pub async fn shown(&self, call: &Call, at: CellAt, password: Option<&str>, images: &mut Images) -> Shown {
        self.figures(call, at, password, images)
            .await
            .unwrap_or_else(|error| Shown { note: Some(error.cause), ..Shown::default() })
    }

    async fn figures(&self, call: &Call, at: CellAt, password: Option<&str>, images: &mut Images) -> Result<Shown> {
        let lacking = |cause: &str| Code::Input.error(cause, "");
        let (sheet, cell) = self.cell(at).ok_or_else(|| lacking("There is no such cell."))?;
        let (file, number) = (sheet.file_of(at.row), cell.page.unwrap_or(1));
        let kept = self
            .sources
            .get(&file)
            .filter(|kept| kept.uri.starts_with("file:"))
            .ok_or_else(|| lacking("There is no page to show."))?;
        let mut source = Source::from_path(kept.uri.clone());
        (source.selection.page, source.selection.password) = (Some(number), password.map(Into::into));
        let opened = call
            .open(source, Limits::READ)
            .await
            .map_err(|error| lacking(&format!("The file is gone, or cannot be opened. {}", error.cause)))?;
        if opened.facts().await.sha256 != kept.sha256 {
            return Err(lacking("The file has changed since it was read, so it is not shown."));
        }
        let page = &opened.page;
        let is_here = |own: CellAt| self.sheets[own.sheet].file_of(own.row) == file;
        let others = self.cells().filter(|&(own, _, other)| {
            own != at && other.page == Some(number) && other.place.is_some() && is_here(own)
        });
        let others = others.filter_map(|(_, _, other)| {
            Some((other.place?, if other.doubt.is_some() { Kind::Doubted } else { Kind::Clear }))
        });
        let own = cell.place.filter(|place| place.meets(page.size.rect()));
        let marks: Vec<(Rect, Kind)> = others.take(MOST_MARKS).chain(own.map(|place| (place, Kind::Own))).collect();

        let key = format!("{:.16} {number}", kept.sha256);
        let whole = images.figure(key.clone(), page, page.fitted(page.size.rect(), PAGE), &marks).await?;
        let Some(place) = own else { return Ok(Shown { page: Some(whole), ..Shown::default() }) };
        let line = place.height().min(place.width());
        let region = place.padded(AROUND.0 * line, AROUND.1 * line, page.size);
        let size = if page.is_drawing() {
            region.size().scaled(region.size().scale_into(SPOT))
        } else {
            region.size().fitted(SPOT)
        };
        let spot =
            images.figure(format!("{key} {region:?}"), page, View { region, size }, &[(place, Kind::Own)]).await?;
        Ok(Shown { spot: Some(spot), page: Some(whole), note: None })
    }
}

impl Images {
    async fn figure(&mut self, key: String, page: &Page, view: View, marks: &[(Rect, Kind)]) -> Result<Figure> {
        if !self.0.contains_key(&key) {
            let picture = page.decode(Want::Still(view), |picture: Picture| picture.prepare(BUDGET)).await?;
            self.0.insert(key.clone(), format!("data:{};base64,{}", picture.format().mime_type(), picture.base64()));
        }
        let in_per_cent = |place: Rect| {
            place.area().carried(view.region, Size::new(100, 100).rect()).0.map(|edge| (edge * 100.0).round() / 100.0)
        };
        Ok(Figure {
            image: key,
            marks: marks.iter().map(|&(place, kind)| Mark { edges: in_per_cent(place), kind }).collect(),
        })
    }
}
