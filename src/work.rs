//! Work that runs off the async thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use tokio::sync::Notify;

use crate::error::{Error, Result};

/// How long an idle thread, and the memory that it caches, is kept.
pub const THREAD_LIFE: Duration = Duration::from_secs(1);
static JOB_ENDED: Notify = Notify::const_new();

/// Runs `job` off the async thread. A panic becomes an error.
pub async fn blocking<T: Send + 'static>(job: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    let job = || {
        let result = job();
        note_activity();
        result
    };
    tokio::task::spawn_blocking(job).await.map_err(Error::internal)?
}

pub fn note_activity() {
    JOB_ENDED.notify_one();
}

/// Waits for work to begin, and then to have stopped for long enough that its threads have ended.
pub async fn next_rest() {
    JOB_ENDED.notified().await;
    while tokio::time::timeout(2 * THREAD_LIFE, JOB_ENDED.notified()).await.is_ok() {}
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
