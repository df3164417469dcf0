//! Pixels, and nothing of where they came from: resizing, colour, drawing, comparing and encoding.
//!
//! `geometry` and `raster` are at the bottom, the tools that work on a [`Raster`] above them, and [`Picture`] and
//! [`Prepared`] at the top. A picture leaves the server only as a `Prepared`.

pub mod annotate;
pub mod changes;
pub mod colour;
mod decoded;
pub mod draw;
pub mod encode;
mod format;
mod geometry;
pub mod gif;
pub mod jpeg_segments;
pub mod libwebp;
pub mod moments;
mod orientation;
mod palette;
mod prepared;
mod raster;
pub mod shapes;
pub mod sheet;
pub mod shrink;
pub mod swatches;
pub mod tiles;
pub mod tone_map;
pub mod ycbcr;

pub use self::decoded::Picture;
pub use self::format::Format;
pub use self::geometry::{Area, Mapping, Rect, Size, View};
pub use self::orientation::Orientation;
pub use self::prepared::{Budget, Prepared};
pub use self::raster::{Channels, Raster, luma};
