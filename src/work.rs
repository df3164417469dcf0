//! Admission of heavy work by the memory it needs.
//!
//! A call takes from the pools in the order in which they are declared here, so waiting cannot deadlock.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use tokio::sync::{Notify, OwnedSemaphorePermit, Semaphore};

use crate::error::{Error, Result};

pub const MIB: u64 = 1 << 20;

/// Requests that still hold their arguments.
pub static REQUESTS: LazyLock<Pool> = LazyLock::new(|| Pool::new(80 * MIB));
/// Picture files as they were read.
pub static FILES: LazyLock<Pool> = LazyLock::new(|| Pool::new(128 * MIB));
/// What a call keeps while it waits for a model or a reader.
pub static WAITING: LazyLock<Pool> = LazyLock::new(|| Pool::new(128 * MIB));
/// Decoded pixels.
pub static PIXELS: LazyLock<Pool> = LazyLock::new(|| Pool::new(320 * MIB));

/// Every job is charged at least this, which also bounds how many threads run.
const SMALLEST_JOB: u64 = 40 * MIB;
const LARGE_JOB: u64 = 64 * MIB;

/// How long an idle thread, and the memory that it caches, is kept.
pub const THREAD_LIFE: Duration = Duration::from_secs(1);
static JOB_ENDED: Notify = Notify::const_new();

pub struct Pool {
    kibibytes: Arc<Semaphore>,
    capacity: u64,
}

/// Memory taken from a [`Pool`] until this is dropped.
pub struct Share {
    _permit: Option<OwnedSemaphorePermit>,
}

impl Pool {
    fn new(capacity: u64) -> Self {
        Self { kibibytes: Arc::new(Semaphore::new((capacity >> 10) as usize)), capacity }
    }

    /// Waits for room. A need above the pool's size takes the whole pool and so runs alone.
    pub async fn take(&self, bytes: u64) -> Share {
        let kibibytes = (bytes.min(self.capacity) >> 10) as u32;
        Share { _permit: self.kibibytes.clone().acquire_many_owned(kibibytes).await.ok() }
    }
}

/// Runs `job` off the async thread once `bytes` of pixel memory are free.
pub async fn heavy<T: Send + 'static>(bytes: u64, job: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    let share = PIXELS.take(bytes.max(SMALLEST_JOB)).await;
    blocking(move || {
        // The job holds the share: it runs on even if its call is cancelled.
        let (_share, result) = (share, job());
        if bytes > LARGE_JOB {
            // The allocator would hold this job's memory for another second, while the next takes more.
            mimalloc::collect(true);
        }
        result
    })
    .await
}

/// Runs `job` off the async thread. A panic becomes an error.
pub async fn blocking<T: Send + 'static>(job: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    let job = || {
        let result = job();
        JOB_ENDED.notify_one();
        result
    };
    tokio::task::spawn_blocking(job).await.map_err(Error::internal)?
}

/// Returns freed memory to the system whenever work stops. The allocator itself does so only while it is busy.
pub async fn return_memory_at_rest() {
    loop {
        JOB_ENDED.notified().await;
        while tokio::time::timeout(2 * THREAD_LIFE, JOB_ENDED.notified()).await.is_ok() {}
        mimalloc::collect(true);
    }
}

/// Runs two jobs at once, on two cores where there are two.
pub fn both<A: Send, B>(first: impl FnOnce() -> A + Send, second: impl FnOnce() -> B) -> (A, B) {
    std::thread::scope(|scope| {
        let first = scope.spawn(first);
        let second = second();
        (first.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), second)
    })
}

/// Held by a future, so that the blocking job it started can see that it was cancelled.
#[derive(Default)]
pub struct Interest(Arc<AtomicBool>);

impl Interest {
    pub fn lost(&self) -> impl Fn() -> bool + Send + Sync + use<> {
        let dropped = self.0.clone();
        move || dropped.load(Ordering::Relaxed)
    }
}

impl Drop for Interest {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// `job` for each item, on every core, with the results in the items' order. The first failure ends it.
pub fn on_every_core<I: Sync, T: Send>(items: &[I], job: impl Fn(&I) -> Result<T> + Sync) -> Result<Vec<T>> {
    /// Each thread holds its own working memory, and beyond this many they mostly wait for memory.
    const MOST_THREADS: usize = 16;
    let next = AtomicUsize::new(0);
    let take_turns = || {
        let mut done = Vec::new();
        loop {
            let at = next.fetch_add(1, Ordering::Relaxed);
            let Some(item) = items.get(at) else { return Ok(done) };
            done.push((at, job(item).inspect_err(|_| next.store(items.len(), Ordering::Relaxed))?));
        }
    };
    let threads = std::thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS).min(items.len());
    let mut done = std::thread::scope(|scope| {
        let others: Vec<_> = (1..threads).map(|_| scope.spawn(take_turns)).collect();
        let mut done = take_turns()?;
        for other in others {
            done.extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
        }
        Ok::<_, Error>(done)
    })?;
    done.sort_by_key(|(at, _)| *at);
    Ok(done.into_iter().map(|(_, result)| result).collect())
}
