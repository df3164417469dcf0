//! Work that is of use only when it is whole, and that goes on between the calls which wait for it.
//!
//! At its call's deadline it is put aside, still running, and the same call made again takes it up. So nothing is done
//! twice, failures included, and it ends whatever its size. Cancelling a call ends it at once.

use std::any::Any;
use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use lru::LruCache;
use tokio::task::JoinHandle;
use tokio::time::Instant;

use super::{Call, Progress, Session};
use crate::error::{Code, Error, Result};

/// A few jobs side by side, of which a search has several files in hand.
const MOST_PUT_ASIDE: NonZeroUsize = NonZeroUsize::new(16).unwrap();
/// An agent that means to go on has called again by then, even if it asked the person first.
const PATIENCE: Duration = Duration::from_secs(300);
const PROGRESS_INTERVAL: Duration = Duration::from_millis(500);

/// Dropping it ends the work.
struct Running {
    task: JoinHandle<Box<dyn Any + Send>>,
    progress: Progress,
    last_wanted: Instant,
}

impl Drop for Running {
    fn drop(&mut self) {
        self.task.abort();
    }
}

pub struct PutAside(Mutex<LruCache<String, Running>>);

impl Default for PutAside {
    fn default() -> Self {
        Self(Mutex::new(LruCache::new(MOST_PUT_ASIDE)))
    }
}

impl PutAside {
    fn with<T>(&self, change: impl FnOnce(&mut LruCache<String, Running>) -> T) -> T {
        change(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

/// A call's hold on the work.
struct Waiting {
    running: Option<Running>,
    key: String,
    session: Arc<Session>,
    stop: Option<Instant>,
}

impl Drop for Waiting {
    fn drop(&mut self) {
        let now = Instant::now();
        let Some(mut running) = self.running.take().filter(|_| self.stop.is_some_and(|stop| stop <= now)) else {
            return;
        };
        running.last_wanted = now;
        let (session, key) = (self.session.clone(), std::mem::take(&mut self.key));
        session.put_aside.with(|all| all.put(key.clone(), running));
        tokio::spawn(async move {
            tokio::time::sleep(PATIENCE).await;
            session
                .put_aside
                .with(|all| all.peek(&key).is_some_and(|own| own.last_wanted == now).then(|| all.pop(&key)));
        });
    }
}

impl Call {
    /// The result of `job`, which gets a call with no deadline. `key` is all that it depends on, the state of its files too.
    /// It refuses with [`Code::Deadline`] when the time is up.
    pub async fn outlasting<T, F>(&self, key: &str, job: impl FnOnce(Call) -> F) -> Result<T>
    where
        T: Send + 'static,
        F: Future<Output = Result<T>> + Send + 'static,
    {
        let key = crate::text::sha256(format!("{} {key}", std::any::type_name::<T>()).as_bytes());
        let running = self.session.put_aside.with(|all| all.pop(&key)).unwrap_or_else(|| {
            let call = self.without_deadline();
            let (progress, job) = (call.progress.clone(), Box::pin(job(call)));
            let task = tokio::spawn(async move { Box::new(job.await) as Box<dyn Any + Send> });
            Running { task, progress, last_wanted: Instant::now() }
        });
        let mut waiting = Waiting { running: None, key, session: self.session.clone(), stop: self.time_to_stop() };
        let running = waiting.running.insert(running);
        let Some(ended) = self.in_time(self.following(running)).await else {
            let done = running.progress.latest().map(|done| format!(" after {done}")).unwrap_or_default();
            return Err(Code::Deadline.error(
                format!("Time ran out{done}. Nothing was written or sent yet."),
                "The work goes on. Call again with the same arguments within five minutes, until it is done.",
            ));
        };
        waiting.running = None;
        *ended?.downcast::<Result<T>>().map_err(|_| Error::internal("a job gave another kind of result"))?
    }

    async fn following(&self, running: &mut Running) -> Result<Box<dyn Any + Send>> {
        loop {
            if let Ok(ended) = tokio::time::timeout(PROGRESS_INTERVAL, &mut running.task).await {
                return ended.map_err(Error::internal);
            }
            self.progress.follow(&running.progress);
        }
    }
}
