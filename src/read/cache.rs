//! Recent readings, so that a second question about a page costs no second reading.

use std::sync::{Arc, Mutex, PoisonError};

use lru::LruCache;
use tokio::sync::OnceCell;

use super::Reading;
use crate::error::Result;
use crate::picture::Rect;

/// About 200 dense pages.
const MOST_BYTES: usize = 32 << 20;
/// Bounds the entries of readings that failed or are empty.
const MOST_ENTRIES: usize = 2048;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Key {
    pub sha256: String,
    pub page: u32,
    pub region: Rect,
    /// Which readers, and their settings.
    pub readers: String,
    pub has_illustrations_read: bool,
}

type Slot = Arc<OnceCell<Arc<Reading>>>;

struct Entry {
    slot: Slot,
    bytes: usize,
}

struct Entries {
    recent: LruCache<Key, Entry>,
    bytes: usize,
}

pub struct Cache(Mutex<Entries>);

impl Default for Cache {
    fn default() -> Self {
        Self(Mutex::new(Entries { recent: LruCache::unbounded(), bytes: 0 }))
    }
}

impl Cache {
    /// Calls that ask for one page together share one reading.
    pub async fn get_or(&self, key: Key, read: impl Future<Output = Result<Reading>>) -> Result<Arc<Reading>> {
        let slot = self.with(|entries| {
            entries.recent.get_or_insert(key.clone(), || Entry { slot: Slot::default(), bytes: 0 }).slot.clone()
        });
        let reading = slot.get_or_try_init(|| async { read.await.map(Arc::new) }).await?.clone();
        self.with(|entries| {
            if let Some(entry) = entries.recent.peek_mut(&key).filter(|entry| entry.bytes == 0) {
                entry.bytes = reading.bytes_in_memory();
                entries.bytes += entry.bytes;
            }
        });
        Ok(reading)
    }

    /// Runs `change`, then drops the oldest readings until the rest are within the limits.
    fn with<T>(&self, change: impl FnOnce(&mut Entries) -> T) -> T {
        let mut entries = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let result = change(&mut entries);
        while entries.bytes > MOST_BYTES || entries.recent.len() > MOST_ENTRIES {
            entries.bytes -= entries.recent.pop_lru().map_or(0, |(_, entry)| entry.bytes);
        }
        result
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn the_oldest_reading_gives_way() {
        let cache = Cache::default();
        let text = "word ".repeat(MOST_BYTES / 450);
        let ask = async |page, read_as| {
            let key = Key {
                sha256: String::new(),
                page,
                region: Rect::new(0, 0, 1, 1),
                readers: String::new(),
                has_illustrations_read: false,
            };
            let read = async { Ok(Reading { page: read_as, words: g6_page::typed(&text), ..Reading::default() }) };
            cache.get_or(key, read).await.unwrap().page
        };
        assert_eq!(
            [ask(1, 10).await, ask(1, 11).await, ask(2, 20).await, ask(3, 30).await, ask(1, 12).await],
            [10, 10, 20, 30, 12]
        );
    }
}
