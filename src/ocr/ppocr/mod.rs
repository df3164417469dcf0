//! PP-OCRv6 small, run in this process: one network finds lines of text, another reads each.

mod detect;
pub mod files;
mod recognise;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use rten::{Model, RunOptions, ThreadPool};
use rten_tensor::NdTensor;
use tokio::sync::Mutex;

use self::detect::Strip;
use super::{Page, Word};
use crate::config::OcrConfig;
use crate::error::{Code, Error, Result};
use crate::picture::{Raster, Rect};
use crate::work::{self, Interest, MIB};

const MEMORY: u64 = 220 * MIB;
const TIME_LIMIT: Duration = Duration::from_secs(300);
const MAX_THREADS: usize = 4;

pub struct Ppocr {
    folder: PathBuf,
}

struct Networks {
    folder: PathBuf,
    detector: Model,
    recogniser: Model,
    /// What the recogniser's classes stand for; the first is the blank between characters.
    alphabet: Vec<String>,
    /// One thread each: lines are too small to share out, so several are read at once instead.
    lanes: Vec<Arc<ThreadPool>>,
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
        work::heavy(MEMORY, move || {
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
        let load = |file: files::ModelFile| Model::load(file.read_from(folder)?).map_err(failed);
        let (detector, recogniser) = work::both(|| load(files::DETECTOR), || load(files::RECOGNISER));
        let (detector, recogniser) = (detector?, recogniser?);
        let characters = recogniser.metadata().get("character").ok_or_else(|| failed("its model has no alphabet"))?;
        let alphabet = [""].into_iter().chain(characters.lines()).chain([" "]).map(String::from).collect();
        let threads = std::thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS);
        let lanes = (0..threads).map(|_| Arc::new(ThreadPool::with_num_threads(1))).collect();
        Ok(Self { folder: folder.into(), detector, recogniser, alphabet, lanes })
    }

    fn read(&self, grey: &Raster, strips: &[Strip], go_on: GoOn) -> Result<Vec<Word>> {
        let lines = self.in_lanes(strips, go_on, |strip, options| recognise::words(self, grey, strip, options))?;
        Ok(lines.into_iter().flatten().collect())
    }

    /// `job` for each item, several at once, in the items' order.
    fn in_lanes<I: Sync, T: Send>(
        &self,
        items: &[I],
        go_on: GoOn,
        job: impl Fn(&I, RunOptions) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let next = AtomicUsize::new(0);
        let run_lane = |lane: &Arc<ThreadPool>| {
            let taken = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed))
                .map_while(|at| Some((at, items.get(at)?)));
            let options = || RunOptions::default().with_thread_pool(Some(lane.clone()));
            taken.map(|(at, item)| go_on().and_then(|()| Ok((at, job(item, options())?)))).collect::<Result<Vec<_>>>()
        };
        let lanes = std::thread::scope(|scope| {
            let running: Vec<_> = self.lanes.iter().map(|lane| scope.spawn(|| run_lane(lane))).collect();
            running
                .into_iter()
                .map(|lane| lane.join().unwrap_or_else(|_| Err(failed("it crashed"))))
                .collect::<Result<Vec<_>>>()
        });
        let mut done: Vec<(usize, T)> = lanes?.into_iter().flatten().collect();
        done.sort_by_key(|(at, _)| *at);
        Ok(done.into_iter().map(|(_, result)| result).collect())
    }
}

/// Both networks take three channels from -1 to 1.
fn tensor(grey: &Raster) -> NdTensor<f32, 4> {
    let channel: Vec<f32> = grey.data.iter().map(|&pixel| f32::from(pixel) / 127.5 - 1.0).collect();
    NdTensor::from_data([1, 3, grey.size.height as usize, grey.size.width as usize], channel.repeat(3))
}

fn failed(reason: impl std::fmt::Display) -> Error {
    Code::OcrFailed
        .error(format!("The ppocr reader failed: {reason}."), "Read a smaller `region`, or use reader \"tesseract\".")
}
