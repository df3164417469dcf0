//! From a file's bytes to pixels that are checked, upright and in sRGB, and on to a file within a budget.
//!
//! [`Original`] has passed the limits, [`Picture`] has been decoded whole, and [`Prepared`] may leave the server.
//! Each can be made only from the one before. Nothing here opens a file or a connection.

mod animation;
pub mod annotate;
pub mod changes;
mod colour;
mod decode;
pub mod draw;
pub mod encode;
mod format;
mod geometry;
mod libwebp;
mod limits;
mod orientation;
mod original;
mod palette;
mod prepared;
mod raster;
pub mod shapes;
mod shrink;
pub mod svg;
pub mod tiles;
pub mod ycbcr;

pub use self::format::Format;
pub use self::geometry::{Area, Mapping, Rect, Size, View};
pub use self::limits::Limits;
pub use self::orientation::Orientation;
pub use self::original::{Original, Want};
pub use self::prepared::{Budget, Prepared};
pub use self::raster::{Channels, Raster};
use crate::error::Result;

/// Pixels from a file that decoded from end to end, or that this program drew.
#[derive(Clone)]
pub struct Picture {
    raster: Raster,
    mapping: Mapping,
    /// The file without its metadata, while it still shows exactly `raster`.
    as_given: Option<(Format, Vec<u8>)>,
    /// The file's format, if its compression was lossy.
    lossy: Option<Format>,
    /// What could not be drawn, or was left out.
    notes: Vec<String>,
}

impl Picture {
    fn of(raster: Raster, mapping: Mapping) -> Self {
        Self { raster, mapping, as_given: None, lossy: None, notes: Vec::new() }
    }

    pub fn drawn(raster: Raster) -> Self {
        let mapping = Mapping::still(raster.size, View::unscaled(raster.size.rect()));
        Self::of(raster, mapping)
    }

    pub fn raster(&self) -> &Raster {
        &self.raster
    }

    pub fn into_raster(self) -> Raster {
        self.raster
    }

    pub fn size(&self) -> Size {
        self.raster.size
    }

    pub fn mapping(&self) -> &Mapping {
        &self.mapping
    }

    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    pub fn resized(self, size: Size) -> Result<Self> {
        if size == self.size() {
            return Ok(self);
        }
        let mapping = self.mapping.resized(self.size(), size);
        Ok(Self { raster: self.raster.resized(size)?, mapping, as_given: None, ..self })
    }

    /// A part of a still picture, given in its own pixels, at `size`.
    pub fn part(&self, part: Rect, size: Size) -> Result<Self> {
        let source = self.mapping.source;
        let view = View { region: self.mapping.to_source(part.area()).pixels_in(source), size };
        Ok(Self { lossy: self.lossy, ..Self::of(self.raster.resample(part, size)?, Mapping::still(source, view)) })
    }

    /// The picture in colour, after `paint` has drawn on it.
    fn painted(self, paint: impl FnOnce(&mut Raster, &Mapping)) -> Self {
        let mut raster = self.raster.into_rgb();
        paint(&mut raster, &self.mapping);
        Self { raster, as_given: None, ..self }
    }
}
