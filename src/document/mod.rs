//! From a file's bytes to pixels that are checked, upright and in sRGB.
//!
//! A [`Document`] has a known format and has passed the limits. It gives a [`Page`], which gives a
//! [`Picture`](crate::picture::Picture) only after decoding whole. Formats that store pixels are decoded in this
//! process. Those that are drawn can take any time and memory, so they go to a [`worker`] process that can be stopped.

mod animation;
mod avif;
mod decode;
mod fonts;
mod lettering;
pub mod limits;
mod notes;
mod page;
mod pdf;
mod pixels;
pub mod sniff;
pub mod svg;
pub mod text_layer;
pub mod video;
pub mod worker;

use std::sync::Arc;

use secrecy::SecretString;

use self::decode::Decoder;
pub use self::limits::Limits;
use self::page::Content;
pub use self::page::{Page, Want};
use self::pixels::Pixels;
use self::worker::Worker;
use crate::error::{Code, Result};
use crate::picture::Format;
use crate::resources::Resources;
use crate::text::plural;
use crate::work;

#[derive(Clone)]
pub struct Document {
    pub bytes: Arc<Vec<u8>>,
    pub format: Format,
    pub pages: u32,
    limits: Limits,
    resources: Arc<Resources>,
    opener: Opener,
}

#[derive(Clone)]
enum Opener {
    Decoder(&'static dyn Decoder),
    Worker(Arc<Worker>),
}

impl Document {
    pub async fn open(
        bytes: Arc<Vec<u8>>,
        password: Option<&SecretString>,
        limits: Limits,
        resources: Arc<Resources>,
    ) -> Result<Self> {
        if bytes.is_empty() {
            return Err(Code::Input.error("The picture is empty: it has no bytes.", "Save or download it again."));
        }
        limits.check_bytes(&bytes, bytes.len() as u64)?;
        let file = bytes.clone();
        let inspect = move || {
            let format = sniff::format(&file).filter(|&format| limits.takes(format));
            let format = format.ok_or_else(|| sniff::refusal(&file, limits.only))?;
            let pages = decode::decoder(format).map(|decoder| decoder.pages(&file)).transpose()?;
            Ok((format, pages))
        };
        let (format, pages) = work::blocking(inspect).await?;
        let (opener, pages) = match decode::decoder(format).zip(pages) {
            Some((decoder, pages)) => (Opener::Decoder(decoder), pages),
            None => {
                let (worker, pages) = Worker::open(format, &bytes, password, resources.clone()).await?;
                (Opener::Worker(worker.into()), pages)
            }
        };
        limits::check_pages(pages)?;
        Ok(Self { bytes, format, pages, limits, resources, opener })
    }

    /// `number` counts from 1.
    pub async fn page(&self, number: u32) -> Result<Page> {
        self.require_page(number)?;
        let (size, content) = match self.opener.clone() {
            Opener::Decoder(decoder) => {
                let bytes = self.bytes.clone();
                let pixels = work::blocking(move || Pixels::new(decoder, bytes, number - 1)).await?;
                limits::check_header(&pixels.header)?;
                (pixels.size(), Content::Pixels(pixels.into()))
            }
            Opener::Worker(worker) => (worker.measure(number).await?, Content::Drawing(worker)),
        };
        Ok(Page { document: self.clone(), number, size, content })
    }

    pub fn require_page(&self, number: u32) -> Result<()> {
        if !(1..=self.pages).contains(&number) {
            return Err(Code::Input.error(
                format!("There is no page {number}: the file has {}.", plural(self.pages as usize, "page")),
                format!("Give a page from 1 to {}.", self.pages),
            ));
        }
        Ok(())
    }
}
