//! A document's row, read with no model: a cell for each role that was found.

use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, PoisonError};

use g6_judge::{Field, Role, Sum};
use lru::LruCache;

use super::rows::{CURRENCY, Row};
use crate::document::Limits;
use crate::error::Result;
use crate::ops::reading::Job;
use crate::ops::{Call, Pages, Region};
use crate::read::Readers;
use crate::source::Source;
use crate::work;
use crate::workbook::{Cell, Content};

/// As many as a folder may hold. Each takes about a kilobyte.
const REMEMBERED: NonZeroUsize = NonZeroUsize::new(20_000).unwrap();

/// What one file holds.
pub struct Papers {
    /// One for each receipt or invoice, with no `file` yet.
    pub rows: Vec<Row>,
    pub failed_sums: Vec<Sum>,
}

/// Outlasts the readings themselves, so that a call which ran out of time goes on however large its folder is.
#[derive(Default)]
pub struct Remembered(Mutex<Option<LruCache<String, Arc<Papers>>>>);

impl Remembered {
    fn with<T>(&self, change: impl FnOnce(&mut LruCache<String, Arc<Papers>>) -> T) -> T {
        change(
            self.0.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert_with(|| LruCache::sparse(REMEMBERED)),
        )
    }
}

pub fn columns() -> Vec<String> {
    Role::OF_FIELDS.into_iter().map(Role::name).chain([CURRENCY.into()]).collect()
}

/// Nothing if time ran out.
pub async fn read(
    call: &Call,
    readers: &Readers,
    mut source: Source,
    pages: Option<Pages>,
    region: Option<Region>,
) -> Result<Option<Arc<Papers>>> {
    let pages = Pages::chosen(pages, &mut source, Some(Pages::all()))?;
    let opened = call.open(source, Limits::READ).await?;
    let (facts, pages) = (opened.facts().await, pages.of(opened.document())?);
    let content = format!("{} {:?} {region:?}", facts.sha256, crate::ops::pages::notation(&pages));
    let key = format!("{content} {}", readers.settings);
    if let Some(known) = call.session.papers.with(|papers| papers.get(&key).cloned()) {
        return Ok(Some(known));
    }
    let read = Job { readers, opened, facts: &facts, pages, region }.read_in_time(call).await?;
    if !read.rest.is_empty() {
        return Ok(None);
    }
    let papers = work::blocking(move || {
        let found = g6_judge::fields(&read.readings);
        let mut rows: Vec<Row> = found.papers.iter().map(|fields| row(fields)).collect();
        rows.resize_with(rows.len().max(1), || row(&[]));
        for (at, row) in rows.iter_mut().enumerate() {
            row.content = Some(format!("{content} {at}"));
            row.doubts.extend(read.gap());
        }
        let failed_sums: Vec<Sum> = found.sums.into_iter().filter(|sum| !sum.holds).collect();
        let is_unmarked = |sum: &&Sum| {
            found.papers.iter().flatten().all(|field| field.role.is_none() || field.failed_sum != Some(sum.in_words()))
        };
        let elsewhere = failed_sums
            .iter()
            .filter(is_unmarked)
            .map(|sum| format!("page {} does not add up: {}", sum.page.unwrap_or(1), sum.in_words()));
        rows[0].doubts.extend(elsewhere);
        Ok(Arc::new(Papers { rows, failed_sums }))
    });
    let papers = papers.await?;
    call.session.papers.with(|known| known.put(key, papers.clone()));
    Ok(Some(papers))
}

fn row(fields: &[Field]) -> Row {
    let mut row = Row::default();
    for (role, field) in fields.iter().filter_map(|field| Some((field.role?, field))) {
        let (name, page) = (role.name(), field.page);
        let doubt = match &field.failed_sum {
            Some(sum) => Some(format!("{name} does not add up on page {page}: {sum}")),
            None if field.unsure => Some(format!("{name} is hard to read on page {page}")),
            None => field.doubt.map(|doubt| {
                format!("{name} is printed as {} on page {page}, and its {}", field.printed, doubt.in_words())
            }),
        };
        let content = if field.value == field.printed && (role == Role::InvoiceNumber || field.ambiguous) {
            Content::text(&field.printed)
        } else {
            Content::of_json(&field.value)
        };
        row.cells.push((name, Cell { doubt, ..content.into() }));
    }
    let with_role = |role: Role| fields.iter().find(|field| field.role == Some(role));
    let sum = with_role(Role::Total).or_else(|| with_role(Role::ClosingBalance));
    row.cells.push((CURRENCY.into(), Content::text(sum.and_then(|sum| sum.currency).unwrap_or_default()).into()));
    let lacking = [
        (sum.is_none(), "total"),
        (with_role(Role::Date).is_none() && with_role(Role::ClosingBalance).is_none(), "date"),
    ];
    row.doubts.extend(lacking.into_iter().filter(|(lacks, _)| *lacks).map(|(_, what)| format!("no {what} was found")));
    row
}
