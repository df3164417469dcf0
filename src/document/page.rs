//! One page of a document, and the one way from it to a [`Picture`].

use std::sync::Arc;

use super::pixels::Pixels;
use super::text_layer::TextLayer;
use super::worker::Worker;
use super::{Document, animation};
use crate::error::Result;
use crate::picture::{Budget, Format, Mapping, Picture, Prepared, Rect, Size, View};

/// Bytes per wanted pixel for the decoded planes, their conversion, and what the caller makes of them.
const BYTES_PER_WANTED_PIXEL: u64 = 8;
/// A small SVG is enlarged to this many pixels along its longer side, since that makes its text legible.
const LEGIBLE_SVG: f64 = 768.0;

#[derive(Clone)]
pub struct Page {
    pub document: Document,
    /// From 1.
    pub number: u32,
    /// Upright, in source pixels.
    pub size: Size,
    pub(super) content: Content,
}

#[derive(Clone)]
pub(super) enum Content {
    Pixels(Arc<Pixels>),
    /// Drawn afresh at whatever size is wanted.
    Drawing(Arc<Worker>),
}

#[derive(Clone, Copy)]
pub enum Want {
    /// Opaque. Of an animation, the first frame.
    Still(View),
    /// The same without colour.
    Grey(View),
    /// The same with its transparency.
    Transparent(View),
    /// The frame of an animation that is on show at this second.
    Moment(View, f64),
    /// Numbered frames in one picture no larger than `within`.
    Sheet { region: Rect, within: Size },
}

impl Want {
    fn view(self) -> View {
        match self {
            Self::Still(view) | Self::Grey(view) | Self::Transparent(view) | Self::Moment(view, _) => view,
            Self::Sheet { region, within } => View { region, size: within },
        }
    }

    fn finish(self, picture: Picture) -> Picture {
        match self {
            Self::Transparent(_) => picture,
            Self::Grey(_) => picture.grey(),
            Self::Still(_) | Self::Moment(..) | Self::Sheet { .. } => picture.opaque(),
        }
    }
}

impl Page {
    fn pixels(&self) -> Option<&Arc<Pixels>> {
        match &self.content {
            Content::Pixels(pixels) => Some(pixels),
            Content::Drawing(_) => None,
        }
    }

    pub fn is_drawing(&self) -> bool {
        self.pixels().is_none()
    }

    pub fn frames(&self) -> u32 {
        self.pixels().map_or(1, |pixels| pixels.header.frames)
    }

    pub fn is_lossy(&self) -> bool {
        self.pixels().is_some_and(|pixels| pixels.header.lossy)
    }

    /// `region` fitted into `bounds`. Only an SVG is enlarged.
    pub fn fitted(&self, region: Rect, bounds: Size) -> View {
        let size = region.size();
        let is_svg = self.document.format == Format::Svg;
        let largest = if is_svg { (LEGIBLE_SVG / f64::from(size.longest())).max(2.0) } else { 1.0 };
        View { region, size: size.scaled(size.scale_into(bounds).min(largest)) }
    }

    /// Refuses a part that is larger than the op works on.
    pub fn check(&self, region: Rect) -> Result<()> {
        self.document.limits.check_part(self.document.format, region.size())
    }

    /// Decodes or draws what is wanted, and runs `then` on it while its memory is still accounted for.
    pub async fn decode<T: Send + 'static>(
        &self,
        want: Want,
        then: impl FnOnce(Picture) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (view, resources) = (want.view(), &self.document.resources);
        let memory = self.memory_for(view.size);
        match self.content.clone() {
            Content::Drawing(worker) => {
                super::limits::check_size(view.size)?;
                let drawn = worker.draw(self.number, view).await?;
                let picture = Picture::of(drawn.raster, Mapping::still(self.size, view)).noting(drawn.notes);
                let _turn = drawn.turn;
                resources.heavy(memory, move || then(want.finish(picture))).await
            }
            Content::Pixels(pixels) => {
                let decode = move || match want {
                    Want::Sheet { region, within } => animation::sheet(&pixels, region, within),
                    Want::Moment(view, seconds) => animation::moment(&pixels, view, seconds),
                    Want::Grey(view) => pixels.still(view, true),
                    Want::Still(view) | Want::Transparent(view) => pixels.still(view, false),
                };
                resources.heavy(memory, move || then(want.finish(decode()?))).await
            }
        }
    }

    /// Nothing for a page of pixels.
    pub async fn text_layer(&self) -> Result<Option<TextLayer>> {
        match &self.content {
            Content::Drawing(worker) => worker.text_layer(self.number).await.map(Some),
            Content::Pixels(_) => Ok(None),
        }
    }

    /// An animated GIF as one, if it can be made to fit.
    pub async fn animation(&self, view: View, budget: Budget) -> Result<Option<Prepared>> {
        let Some(pixels) = self.pixels().cloned() else { return Ok(None) };
        self.document
            .resources
            .heavy(self.memory_for(view.size), move || animation::kept(&pixels, view, budget.bytes))
            .await
    }

    /// Decodes everything and keeps nothing.
    pub async fn verify(&self) -> Result<()> {
        /// A drawing is checked whole, at this small size.
        const THUMBNAIL: Size = Size::new(64, 64);
        let view = match self.content {
            Content::Pixels(_) => View::unscaled(Size::new(1, 1).rect()),
            Content::Drawing(_) => self.fitted(self.size.rect(), THUMBNAIL),
        };
        self.decode(Want::Grey(view), |_| Ok(())).await
    }

    /// Rows that stream take no memory, but time; a byte each keeps such a job out of the queue for small ones.
    fn memory_for(&self, wanted: Size) -> u64 {
        let source =
            self.pixels().map_or(0, |pixels| pixels.header.stored.pixels() * pixels.header.working_bytes.max(1));
        source + wanted.pixels() * BYTES_PER_WANTED_PIXEL
    }
}
