//! The pages that an op asks about, as the pictures that the model is sent.

use crate::document::{Page, Want};
use crate::error::Result;
use crate::model::Model;
use crate::model::family::Family;
use crate::ops::{Region, pages};
use crate::picture::{Budget, Picture, Prepared, Rect, Size, View};
use crate::read::pieces::{self, MOST_PIECES, Piece, Plan};
use crate::reply::Outcome;
use crate::source::{Facts, Opened};

/// Well inside the strictest provider's 5 MB as base64.
pub const MODEL_BUDGET: Budget = Budget { bytes: 2_500_000, jpeg_quality: 90 };

#[derive(Clone, Copy)]
pub struct Needs {
    pub family: Family,
    /// Cut a page that the model could not read whole.
    pub in_pieces: bool,
    /// Keep what the model was shown, to draw on.
    pub canvas: bool,
}

impl Needs {
    pub fn for_model(model: &Model) -> Self {
        Self { family: Family::of(&model.config), in_pieces: false, canvas: false }
    }
}

/// Which part of the file a picture for the model shows.
#[derive(Clone, Copy)]
pub struct Shown {
    pub page: u32,
    /// Whether it repeats the end of the picture before.
    pub overlaps: bool,
}

/// It holds no file and no pixels but its canvas, so a call can wait for a model with it.
pub struct Subject {
    pub facts: Facts,
    /// In reading order, with an entry in `shown` for each.
    pub for_model: Vec<Prepared>,
    pub shown: Vec<Shown>,
    /// The pages that were taken, and those that would have been too many pictures.
    pub pages: Vec<u32>,
    pub rest: Vec<u32>,
    /// Whether the model gets all of the region.
    pub is_complete: bool,
    pub canvas: Option<Picture>,
    notes: Vec<String>,
}

impl Subject {
    pub async fn of(opened: &Opened, mut pages: Vec<u32>, region: Option<Region>, needs: Needs) -> Result<Self> {
        let facts = opened.facts().await;
        let mut subject = Self {
            facts,
            for_model: Vec::new(),
            shown: Vec::new(),
            pages: Vec::new(),
            rest: Vec::new(),
            is_complete: true,
            canvas: None,
            notes: Vec::new(),
        };
        for (at, &number) in pages.iter().enumerate() {
            let page = opened.page(number).await?;
            let region = Region::resolve(region, page.size, "region")?;
            page.check(region)?;
            let plan = plan(&page, region, needs).await?;
            if at > 0 && subject.for_model.len() + plan.pieces.len().max(1) > MOST_PIECES {
                break;
            }
            subject.pages.push(number);
            if plan.pieces.is_empty() {
                let (prepared, picture) = whole_for_model(&page, region, needs.family).await?;
                subject.notes.extend_from_slice(picture.notes());
                subject.for_model.push(prepared);
                subject.shown.push(Shown { page: number, overlaps: false });
                subject.canvas = needs.canvas.then_some(picture);
            } else {
                subject.cut(&page, region, needs.family, plan).await?;
            }
        }
        subject.rest = pages.split_off(subject.pages.len());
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
            self.notes.push(format!(
                "The rest was not read by the model: it gets at most {MOST_PIECES} tiles. Call again with region \
                 {rest:?}."
            ));
            self.is_complete = false;
        }
        self.shown.extend(plan.pieces.iter().map(|piece| Shown { page: page.number, overlaps: piece.overlaps }));
        let prepare = move |whole: Picture| {
            let prepare =
                |piece: &Piece| whole.part(piece.rect, family.size_for(piece.rect.size()))?.prepare(MODEL_BUDGET);
            plan.pieces.iter().map(prepare).collect::<Result<Vec<_>>>()
        };
        self.for_model.extend(page.decode(Want::Still(View::unscaled(region)), prepare).await?);
        Ok(())
    }

    /// Of pages that each went whole.
    pub fn keep_only(&mut self, page: u32) {
        let mut shown = self.shown.iter();
        self.for_model.retain(|_| shown.next().is_some_and(|own| own.page == page));
        self.shown.retain(|own| own.page == page);
        self.pages.retain(|own| *own == page);
    }

    pub fn is_sheet(&self) -> bool {
        self.facts.frames > 1
    }

    pub fn recorded_in(&self, outcome: Outcome) -> Outcome {
        let more = (!self.rest.is_empty()).then(|| {
            format!("A model gets at most {MOST_PIECES} pictures in one call: pass `next_pages` as `pages` to go on.")
        });
        let mut notes = self.notes.clone();
        notes.dedup();
        outcome
            .noting(pages::note(&self.pages, self.facts.pages))
            .noting(more)
            .noting(notes)
            .about_pages_of(&self.facts)
    }
}

/// No pieces if the page is legible whole.
async fn plan(page: &Page, region: Rect, Needs { family, in_pieces, .. }: Needs) -> Result<Plan> {
    if !in_pieces || page.frames() > 1 || family.fit(region.size()) == region.size() {
        return Ok(Plan::default());
    }
    page.decode(Want::Grey(View::unscaled(region)), move |grey| pieces::plan(grey.raster(), |size| family.fit(size)))
        .await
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
