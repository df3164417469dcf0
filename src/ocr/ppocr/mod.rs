//! PP-OCRv6 small, run in this process: one network finds lines of text, another reads each.

mod detect;
pub mod files;
mod network;
mod recognise;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use std::time::{Duration, Instant};

use tokio::sync::Mutex;

use self::detect::Strip;
use self::network::detector::Detector;
use self::network::recogniser::Recogniser;
use super::{Page, Word};
use crate::config::OcrConfig;
use crate::error::{Code, Error, Result};
use crate::picture::{Raster, Rect};
use crate::work::{self, Interest};

const TIME_LIMIT: Duration = Duration::from_secs(300);

pub struct Ppocr {
    folder: PathBuf,
}

struct Networks {
    folder: PathBuf,
    detector: Detector,
    recogniser: Recogniser,
}

/// Fails once the call was cancelled or has run too long.
type GoOn<'a> = &'a (dyn Fn() -> Result<()> + Sync);

impl Ppocr {
    pub fn find(config: &OcrConfig) -> Result<Self> {
        files::DETECTOR.require_in(&config.reader_models)?;
        files::RECOGNISER.require_in(&config.reader_models)?;
        Ok(Self { folder: config.reader_models.clone() })
    }

    pub async fn read(&self, page: &Arc<Page>) -> Result<Vec<Word>> {
        let page = page.clone();
        self.run(move |networks, go_on| networks.read(&page.grey, &detect::lines(networks, &page, go_on)?, go_on)).await
    }

    pub async fn read_spots(&self, page: &Arc<Page>, spots: &[Rect]) -> Result<Vec<Word>> {
        let (page, strips) = (page.clone(), spots.iter().map(|spot| Strip::level(*spot)).collect::<Vec<_>>());
        self.run(move |networks, go_on| networks.read(&page.ink, &strips, go_on)).await
    }

    /// One job at a time, since each uses every core. The networks are loaded by the first.
    async fn run(&self, job: impl FnOnce(&Networks, GoOn) -> Result<Vec<Word>> + Send + 'static) -> Result<Vec<Word>> {
        static LOADED: Mutex<Option<Networks>> = Mutex::const_new(None);
        let (mut loaded, folder, interest) = (LOADED.lock().await, self.folder.clone(), Interest::default());
        let is_cancelled = interest.lost();
        work::blocking(move || {
            let networks = match loaded.take().filter(|networks| networks.folder == folder) {
                Some(networks) => networks,
                None => Networks::load(&folder)?,
            };
            let deadline = Instant::now() + TIME_LIMIT;
            let go_on =
                || if is_cancelled() || Instant::now() > deadline { Err(failed("it ran out of time")) } else { Ok(()) };
            job(loaded.insert(networks), &go_on)
        })
        .await
    }
}

impl Networks {
    fn load(folder: &Path) -> Result<Self> {
        let unknown = || failed("its model file is not the network that was expected");
        let (detector, recogniser) = work::both(
            || Detector::read(&files::DETECTOR.read_from(folder)?).ok_or_else(unknown),
            || Recogniser::read(&files::RECOGNISER.read_from(folder)?).ok_or_else(unknown),
        );
        Ok(Self { folder: folder.into(), detector: detector?, recogniser: recogniser? })
    }

    fn read(&self, grey: &Raster, strips: &[Strip], go_on: GoOn) -> Result<Vec<Word>> {
        let lines = work::on_every_core(strips, |strip| go_on().map(|()| recognise::words(self, grey, strip)))?;
        Ok(lines.into_iter().flatten().collect())
    }
}

fn failed(reason: impl std::fmt::Display) -> Error {
    Code::OcrFailed
        .error(format!("The ppocr reader failed: {reason}."), "Read a smaller `region`, or use reader \"tesseract\".")
}
