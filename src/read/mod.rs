//! Reading a page without a model.
//!
//! A PDF's text layer gives words exactly. Whatever is pixels is prepared as a [`scan::Scan`] and given to each
//! [`Reader`]. All words then go through one [`layout`], and come out as a [`Reading`], which is plain data.

mod bend;
mod bullets;
mod cache;
mod choice;
mod from_layer;
mod from_pixels;
mod icons;
mod initials;
mod logos;
mod marks;
mod merge;
mod panes;
pub mod pieces;
pub mod ppocr;
mod qr;
mod scan;
mod sideways;
mod strikes;
mod suspects;
mod tesseract;
mod unread;
mod votes;
mod weight;

use std::sync::Arc;

use futures_util::future::BoxFuture;
pub use g6_layout as layout;
use g6_page::Marks;
pub use g6_page::{Certainty, ReadBy, Reading, Word, markdown, words};

use self::cache::{Cache, Key};
pub use self::choice::{Choice, Readers, Wanted};
use self::scan::Scan;
pub use self::tesseract::check_language;
use crate::document::{Page, Want};
use crate::error::Result;
use crate::picture::{Rect, Size, View};
use crate::work;

/// The sheet of frames that an animation is read from.
const SHEET_TO_READ: Size = Size::new(3000, 3000);

/// What a server keeps from one reading to the next.
#[derive(Default)]
pub struct Memory {
    readings: Cache,
    logos: logos::Logos,
    networks: Arc<ppocr::Loaded>,
}

/// A page that is read, and not yet laid out.
pub struct Unarranged {
    /// A scan that was levelled is a part of its own.
    pub parts: Vec<Marks>,
    /// All but the words and their blocks.
    about: Reading,
}

impl Unarranged {
    async fn arranged(self) -> Result<Reading> {
        work::blocking(move || Ok(layout::arrange_parts(self.parts, self.about))).await
    }
}

/// One way to get words from pixels. Their boxes are on the scan.
trait Reader: Send + Sync {
    fn name(&self) -> ReadBy;

    /// One list of words for each pass that it makes. With `quickly`, only the first.
    fn read<'a>(&'a self, scan: &'a Arc<Scan>, quickly: bool) -> BoxFuture<'a, Result<Vec<Vec<Word>>>>;

    /// A fresh and differently prepared look at each spot, which holds part of one line.
    fn look_again<'a>(&'a self, scan: &'a Arc<Scan>, spots: Vec<Rect>) -> BoxFuture<'a, Result<Vec<Word>>>;

    /// The same for spots whose text runs from the bottom up. Not every reader can.
    fn read_upwards<'a>(&'a self, _: &'a Arc<Scan>, _: Vec<Rect>) -> BoxFuture<'a, Result<Vec<Word>>> {
        Box::pin(async { Ok(Vec::new()) })
    }

    fn trust(&self) -> votes::Trust;
}

impl Readers {
    /// `sha256` is the file's.
    pub async fn read(&self, page: &Page, region: Rect, sha256: &str) -> Result<Arc<Reading>> {
        // Most pages have no illustrations, and then one reading serves those who want them read and those who do not.
        let plain = self.clone().without_illustrations().remembered(page, region, sha256).await?;
        match self.reads_illustrations && plain.has_unread_pictures() {
            true => self.remembered(page, region, sha256).await,
            false => Ok(plain),
        }
    }

    async fn remembered(&self, page: &Page, region: Rect, sha256: &str) -> Result<Arc<Reading>> {
        let key = Key {
            sha256: sha256.into(),
            page: page.number,
            region,
            readers: self.settings.clone(),
            has_illustrations_read: self.reads_illustrations,
        };
        let read = async {
            let reading = self.find_marks(page, region).await?.arranged().await?;
            Ok(Reading { page: page.number, size: Some(page.size), ..reading })
        };
        self.memory.readings.get_or(key, Box::pin(read)).await
    }

    /// What a PDF's page says by its text layer alone, which is quick.
    pub async fn skim(&self, page: &Page) -> Result<Reading> {
        let mut layer = page.text_layer().await?.unwrap_or_default();
        (layer.patches, layer.illustrations, layer.drawn_codes) = Default::default();
        let reading = from_layer::read(self, page, page.size.rect(), layer).await?.arranged().await?;
        Ok(Reading { page: page.number, size: Some(page.size), ..reading })
    }

    pub async fn find_marks(&self, page: &Page, region: Rect) -> Result<Unarranged> {
        if let Some(layer) = page.text_layer().await? {
            return from_layer::read(self, page, region, layer).await;
        }
        self.require_one_for_pixels()?;
        page.check(region)?;
        let want = match page.frames() {
            1 => Want::Grey(View::unscaled(region)),
            _ => Want::Sheet { region, within: SHEET_TO_READ },
        };
        let _turn = self.resources.readers.take(region.size().pixels()).await;
        Ok(from_pixels::read(self, page.decode(want, Ok).await?).await?.into())
    }

    /// Reads a picture that this program drew.
    pub async fn read_drawn(&self, picture: crate::picture::Picture) -> Result<Reading> {
        self.require_one_for_pixels()?;
        let _turn = self.resources.readers.take(picture.size().pixels()).await;
        let reading = Unarranged::from(from_pixels::read(self, picture).await?).arranged().await?;
        Ok(Reading { page: 1, ..reading })
    }
}
