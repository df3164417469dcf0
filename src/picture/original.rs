//! A file whose format and size have passed the limits, and the one way from it to a [`Picture`].

use std::sync::Arc;

use super::colour::{self, ToSrgb};
use super::decode::{self, Header};
use super::svg::Svg;
use super::{
    Budget, Format, Limits, Mapping, Orientation, Picture, Prepared, Raster, Rect, Size, View, animation, format,
};
use crate::error::{Code, Result};
use crate::work;

/// Bytes per wanted pixel for the decoded planes, their conversion, and what the caller makes of them.
const BYTES_PER_WANTED_PIXEL: u64 = 8;

#[derive(Clone)]
pub struct Original {
    pub(super) bytes: Arc<Vec<u8>>,
    pub(super) header: Arc<Header>,
    svg: Option<Svg>,
}

#[derive(Clone, Copy)]
pub enum Want {
    /// Opaque. Of an animation, the first frame.
    Still(View),
    /// The same without colour.
    Grey(View),
    /// The same with its transparency.
    Transparent(View),
    /// Numbered frames in one picture no larger than `within`.
    Sheet { region: Rect, within: Size },
}

impl Original {
    pub async fn inspect(bytes: Arc<Vec<u8>>, limits: Limits) -> Result<Self> {
        if bytes.is_empty() {
            return Err(Code::Input.error("The picture is empty: it has no bytes.", "Save or download it again."));
        }
        limits.check_bytes(bytes.len() as u64)?;
        let file = bytes.clone();
        let header = work::blocking(move || {
            let accepted = Format::sniff(&file).filter(|format| limits.formats.contains(format));
            match accepted.ok_or_else(|| format::refusal(&file, limits.formats))? {
                Format::Svg => Ok(None),
                format => Header::read(format, &file).and_then(|header| limits.check(&header).map(|()| Some(header))),
            }
        });
        Ok(match header.await? {
            Some(header) => Self { bytes, header: header.into(), svg: None },
            None => {
                let (svg, size) = Svg::measure(&bytes).await?;
                Self { bytes, header: Header::new(Format::Svg, size).into(), svg: Some(svg) }
            }
        })
    }

    /// The upright size in the header of a file that this program wrote.
    pub fn measure(format: Format, bytes: &[u8]) -> Result<Size> {
        Header::read(format, bytes).map(|header| header.orientation.size(header.stored))
    }

    pub fn bytes(&self) -> &Arc<Vec<u8>> {
        &self.bytes
    }

    pub fn format(&self) -> Format {
        self.header.format
    }

    /// Upright.
    pub fn size(&self) -> Size {
        self.header.orientation.size(self.header.stored)
    }

    pub fn frames(&self) -> u32 {
        self.header.frames
    }

    pub fn is_lossy(&self) -> bool {
        self.header.lossy
    }

    /// `region` fitted into `bounds`. Only an SVG is enlarged, since that makes its text legible.
    pub fn fitted(&self, region: Rect, bounds: Size) -> View {
        let size = region.size();
        let largest = if self.svg.is_some() { (768.0 / f64::from(size.longest())).max(2.0) } else { 1.0 };
        View { region, size: size.scaled(size.scale_into(bounds).min(largest)) }
    }

    /// Decodes the whole file, and runs `then` on the part wanted while its memory is still accounted for.
    pub async fn decode<T: Send + 'static>(
        &self,
        want: Want,
        then: impl FnOnce(Picture) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let view = match want {
            Want::Still(view) | Want::Grey(view) | Want::Transparent(view) => view,
            Want::Sheet { region, within } => View { region, size: within },
        };
        let drawing = match &self.svg {
            Some(svg) => Some(svg.draw(&self.bytes, view).await?),
            None => None,
        };
        let original = self.clone();
        work::heavy(self.memory_for(view.size), move || {
            let mut picture = match (drawing, want) {
                (Some((raster, notes)), _) => {
                    Picture { notes, ..Picture::of(raster, Mapping::still(original.size(), view)) }
                }
                (None, Want::Sheet { region, within }) => animation::sheet(&original, region, within)?,
                (None, _) => original.still(view, matches!(want, Want::Grey(_)))?,
            };
            picture.raster = match want {
                Want::Transparent(_) => picture.raster,
                Want::Grey(_) => colour::opaque(picture.raster).into_grey(),
                _ => colour::opaque(picture.raster),
            };
            then(picture)
        })
        .await
    }

    /// An animated GIF as one, if it can be made to fit.
    pub async fn animation(&self, view: View, budget: Budget) -> Result<Option<Prepared>> {
        let original = self.clone();
        work::heavy(self.memory_for(view.size), move || animation::kept(&original, view, budget.bytes)).await
    }

    /// Decodes everything and keeps nothing.
    pub async fn verify(&self) -> Result<()> {
        let corner = View::unscaled(Size::new(1, 1).rect());
        self.decode(Want::Grey(corner), |_| Ok(())).await
    }

    fn memory_for(&self, wanted: Size) -> u64 {
        self.bytes.len() as u64
            + self.header.stored.pixels() * self.header.working_bytes
            + wanted.pixels() * BYTES_PER_WANTED_PIXEL
    }

    fn still(&self, view: View, grey: bool) -> Result<Picture> {
        let decoded = decode::still(&self.header, &self.bytes, self.stored_view(view), grey)?;
        let to_srgb = self.to_srgb().filter(|_| decoded.needs_profile);
        let untouched = view == View::unscaled(self.size().rect())
            && self.header.orientation == Orientation::UPRIGHT
            && matches!(self.format(), Format::Png | Format::Jpeg)
            && !grey
            && to_srgb.is_none()
            && !decoded.raster.has_transparency();
        Ok(Picture {
            as_given: untouched.then(|| self.without_metadata()).flatten().map(|bytes| (self.format(), bytes)),
            lossy: self.is_lossy().then(|| self.format()),
            ..Picture::of(self.upright(decoded.raster, to_srgb.as_ref()), Mapping::still(self.size(), view))
        })
    }

    pub(super) fn stored_view(&self, view: View) -> View {
        let orientation = self.header.orientation;
        View { region: orientation.stored_rect(view.region, self.header.stored), size: orientation.size(view.size) }
    }

    pub(super) fn to_srgb(&self) -> Option<ToSrgb> {
        ToSrgb::new(self.header.profile.as_deref()?)
    }

    /// Colours are converted and the picture is turned after shrinking, where there is least to do.
    pub(super) fn upright(&self, raster: Raster, to_srgb: Option<&ToSrgb>) -> Raster {
        let raster = match to_srgb {
            Some(to_srgb) => to_srgb.apply(raster),
            None => raster,
        };
        raster.turned(self.header.orientation)
    }

    pub(super) fn without_metadata(&self) -> Option<Vec<u8>> {
        let parts = self.header.bare.as_ref()?.iter().map(|part| self.bytes.get(part.clone()));
        Some(parts.collect::<Option<Vec<_>>>()?.concat())
    }
}
