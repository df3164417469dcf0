//! The picture that an op asks about, in the forms that the model and the readers need.

use crate::document::{Limits, Page, Want};
use crate::error::Result;
use crate::model::Model;
use crate::model::family::Family;
use crate::ocr::pieces::{self, MOST_PIECES, Piece, Plan};
use crate::ops::{Call, Region};
use crate::picture::{Budget, Picture, Prepared, Rect, Size, View};
use crate::reply::Outcome;
use crate::source::{Facts, Source};

/// Well inside the strictest provider's 5 MB as base64.
const MODEL_BUDGET: Budget = Budget { bytes: 2_500_000, jpeg_quality: 90 };

#[derive(Clone, Copy, Default)]
pub struct Needs {
    pub model: Option<Family>,
    /// Cut a page that the model could not read whole.
    pub in_pieces: bool,
    pub reader: bool,
    /// Keep what the model was shown, to draw on.
    pub canvas: bool,
}

impl Needs {
    pub fn for_model(model: &Model) -> Self {
        Self { model: Some(Family::of(&model.config)), ..Self::default() }
    }
}

pub struct Subject {
    pub facts: Facts,
    /// One picture, or a page's pieces in reading order.
    pub for_model: Vec<Prepared>,
    /// Empty unless the page was cut.
    pub pieces: Vec<Piece>,
    /// Whether the model gets all of the region.
    pub is_complete: bool,
    pub for_reader: Option<Picture>,
    pub canvas: Option<Picture>,
    notes: Vec<String>,
}

impl Subject {
    /// The file itself is let go on return, before any model or reader is waited for.
    pub async fn open(call: &Call, source: Source, region: Option<Region>, needs: Needs) -> Result<Self> {
        let opened = call.open(source, if needs.model.is_some() { Limits::ASK } else { Limits::READ }).await?;
        let page = &opened.page;
        let region = Region::resolve(region, page.size, "region")?;
        page.check(region)?;
        let mut subject = Self {
            facts: opened.facts().await,
            for_model: Vec::new(),
            pieces: Vec::new(),
            is_complete: true,
            for_reader: None,
            canvas: None,
            notes: Vec::new(),
        };
        if let Some(family) = needs.model {
            let may_be_illegible = needs.in_pieces && page.frames() == 1 && family.fit(region.size()) != region.size();
            let plan = move |grey: Picture| pieces::plan(grey.raster(), |size| family.fit(size));
            let plan = if may_be_illegible {
                page.decode(Want::Grey(View::unscaled(region)), plan).await?
            } else {
                Plan::default()
            };
            if plan.pieces.is_empty() {
                let (prepared, picture) = whole_for_model(page, region, family).await?;
                subject.notes = picture.notes().to_vec();
                (subject.for_model, subject.canvas) = (vec![prepared], needs.canvas.then_some(picture));
            } else {
                subject.cut(page, region, family, plan).await?;
            }
        }
        if needs.reader {
            let want = match page.frames() {
                1 => Want::Grey(View::unscaled(region)),
                _ => Want::Sheet { region, within: Size::new(3000, 3000) },
            };
            let picture = page.decode(want, Ok).await?;
            if needs.model.is_none() {
                subject.notes = picture.notes().to_vec();
            }
            subject.for_reader = Some(picture);
        }
        Ok(subject)
    }

    async fn cut(&mut self, page: &Page, region: Rect, family: Family, mut plan: Plan) -> Result<()> {
        let unread = plan.pieces.split_off(plan.pieces.len().min(MOST_PIECES));
        self.notes.push(format!("To stay legible, the page went to the model in {} tiles.", plan.pieces.len()));
        if plan.in_columns {
            self.notes
                .push("It is too wide to read across, so the text runs down one column of tiles after another.".into());
        }
        if let Some(rest) = unread.iter().map(|piece| piece.rect).reduce(Rect::union) {
            let rest = <[u32; 4]>::from(Rect::at(region.left + rest.left, region.top + rest.top, rest.size()));
            self.notes.push(format!("The rest was not read by the model: it gets at most {MOST_PIECES} tiles. Call again with region {rest:?}."));
            self.is_complete = false;
        }
        self.pieces = plan.pieces.clone();
        let prepare = move |page: Picture| {
            let prepare =
                |piece: &Piece| page.part(piece.rect, family.size_for(piece.rect.size()))?.prepare(MODEL_BUDGET);
            plan.pieces.iter().map(prepare).collect()
        };
        self.for_model = page.decode(Want::Still(View::unscaled(region)), prepare).await?;
        Ok(())
    }

    pub fn is_sheet(&self) -> bool {
        self.facts.frames > 1
    }

    pub fn recorded_in(&self, outcome: Outcome) -> Outcome {
        outcome.noting(&self.notes).about(&self.facts)
    }
}

/// `region` at the size that the model's provider takes as it is; of an animation, a sheet.
pub async fn whole_for_model(page: &Page, region: Rect, family: Family) -> Result<(Prepared, Picture)> {
    let want = match page.frames() {
        1 => Want::Still(View { region, size: family.size_for(region.size()) }),
        _ => Want::Sheet { region, within: family.fit(Size::new(2000, 1500)) },
    };
    let prepare = move |picture: Picture| {
        let size = if matches!(want, Want::Sheet { .. }) { family.size_for(picture.size()) } else { picture.size() };
        let picture = picture.resized(size)?;
        Ok((picture.clone().prepare(MODEL_BUDGET)?, picture))
    };
    page.decode(want, prepare).await
}
