//! A document's row, read with no model: its kind, and a cell for each role that was found.

use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, PoisonError};

use g6_judge::{Field, Kind, Paper, Role, Sum};
use lru::LruCache;

use super::rows::Row;
use crate::document::Limits;
use crate::error::Result;
use crate::ops::reading::Job;
use crate::ops::{Call, Pages, Region};
use crate::read::Readers;
use crate::review::record::SourceFile;
use crate::source::Source;
use crate::work;
use crate::workbook::{Cell, Content, Gravity};

/// As many as a folder may hold. Each takes about a kilobyte.
const REMEMBERED: NonZeroUsize = NonZeroUsize::new(20_000).unwrap();

const CURRENCY: &str = "currency";
const KIND: &str = "kind";
const PAGE: &str = "page";
/// A CSV file that was begun without these goes on without them.
pub const OPTIONAL_COLUMNS: [&str; 3] = ["vendor", KIND, PAGE];

/// What one file holds.
pub struct Papers {
    /// One for each receipt or invoice, with no `file` yet.
    pub rows: Vec<Row>,
    pub failed_sums: Vec<Sum>,
}

/// By their files' stamps, so that a folder that has gained a file is not opened again.
#[derive(Default)]
pub struct Remembered(Mutex<Option<LruCache<String, Arc<Papers>>>>);

impl Remembered {
    fn with<T>(&self, change: impl FnOnce(&mut LruCache<String, Arc<Papers>>) -> T) -> T {
        change(
            self.0.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert_with(|| LruCache::sparse(REMEMBERED)),
        )
    }
}

/// Who, when and how much come first.
pub fn columns() -> Vec<String> {
    let first = [Role::Vendor, Role::InvoiceNumber, Role::Date, Role::Total];
    let others = Role::OF_FIELDS.into_iter().filter(|role| !first.contains(role)).map(Role::name);
    first.map(Role::name).into_iter().chain([CURRENCY.into(), KIND.into()]).chain(others).chain([PAGE.into()]).collect()
}

/// `call` has no deadline.
pub async fn read(
    call: &Call,
    readers: &Readers,
    mut source: Source,
    pages: Option<Pages>,
    region: Option<Region>,
) -> Result<Arc<Papers>> {
    let pages = Pages::chosen(pages, &mut source, Some(Pages::all()))?;
    let stamp = source.stamp(&call.places()).await?;
    let key = format!("{} {pages:?} {region:?} {}", stamp.text, readers.settings);
    if let Some(known) = call.session.papers.with(|papers| papers.get(&key).cloned()) {
        return Ok(known);
    }
    let opened = call.open(source, Limits::READ).await?;
    let (facts, pages) = (opened.facts().await, pages.of(opened.document())?);
    let content = format!("{} {:?} {region:?}", facts.sha256, crate::ops::pages::notation(&pages));
    let read = Job { readers, opened, facts: &facts, pages, region }.read_in_time(call).await?;
    let papers = work::blocking(move || {
        let found = g6_judge::papers(&read.readings);
        let mut rows: Vec<Row> = found.iter().map(row).collect();
        rows.resize_with(rows.len().max(1), || Row { doubts: vec!["no text was found".into()], ..Row::default() });
        for (at, row) in rows.iter_mut().enumerate() {
            row.content = Some(format!("{content} {at}"));
            row.doubts.extend(read.gap());
            row.source = Some(SourceFile::from(&facts));
            row.lacks_a_reader = read.lacks_a_reader;
        }
        Ok(Arc::new(Papers { rows, failed_sums: found.into_iter().flat_map(|paper| paper.failed_sums).collect() }))
    });
    let papers = papers.await?;
    if stamp.is_settled {
        call.session.papers.with(|known| known.put(key, papers.clone()));
    }
    Ok(papers)
}

fn row(paper: &Paper) -> Row {
    let with_role = |role: Role| paper.fields.iter().find(|field| field.role == Some(role));
    let mut row = Row { page: Some(paper.page), time: paper.time, doubts: paper.differences.clone(), ..Row::default() };
    let is_printed_negative =
        with_role(Role::Total).and_then(|total| total.value.as_f64()).is_some_and(|total| total < 0.0);
    for (role, field) in paper.fields.iter().filter_map(|field| Some((field.role?, field))) {
        let mut cell = cell(role, field);
        if let Content::Number(number, _) = &mut cell.content {
            match role {
                Role::Paid | Role::Change => number.set_sign_positive(true),
                // So that the column adds up to what was spent.
                Role::Total | Role::Subtotal | Role::Tax if paper.kind == Kind::CreditNote && !is_printed_negative => {
                    *number = -*number
                }
                Role::Tax if number.is_sign_negative() && !is_printed_negative => {
                    cell.doubt.get_or_insert_with(|| {
                        format!("tax has a minus on page {}, and the total has none", field.page)
                    });
                }
                _ => {}
            }
        }
        row.cells.push((role.name(), cell));
    }
    let sum = with_role(Role::Total).or_else(|| with_role(Role::ClosingBalance));
    row.cells.push((CURRENCY.into(), Content::text(sum.and_then(|sum| sum.currency).unwrap_or_default()).into()));
    row.cells.push((KIND.into(), Content::text(paper.kind.name()).into()));
    row.cells.push((PAGE.into(), Content::of_json(&paper.page.into()).into()));

    let is_unmarked = |sum: &&Sum| paper.fields.iter().all(|field| field.failed_sum != Some(sum.in_words()));
    let elsewhere = paper.failed_sums.iter().filter(is_unmarked);
    row.doubts.extend(
        elsewhere.map(|sum| format!("page {} does not add up: {}", sum.page.unwrap_or(paper.page), sum.in_words())),
    );
    let lacking = [Role::Total, Role::Date]
        .into_iter()
        .filter(|&role| paper.kind != Kind::Statement && with_role(role).is_none());
    let empty = |role: Role| Cell {
        doubt: Some(format!("no {} was found", role.name())),
        page: Some(paper.page),
        ..Cell::default()
    };
    row.cells.extend(lacking.map(|role| (role.name(), empty(role))));
    row
}

fn cell(role: Role, field: &Field) -> Cell {
    let (name, page) = (role.name(), field.page);
    let doubt = match &field.failed_sum {
        Some(sum) => Some(format!("{name} does not add up on page {page}: {sum}")),
        None if field.unsure => Some(format!("{name} is hard to read on page {page}")),
        None => field.doubt.map(|doubt| {
            format!("{name} is printed as {} on page {page}, and its {}", field.printed, doubt.in_words())
        }),
    };
    let is_text = matches!(role, Role::InvoiceNumber | Role::Vendor) || field.ambiguous;
    let content = if field.value == field.printed && is_text {
        Content::text(&field.printed)
    } else {
        Content::of_json(&field.value)
    };
    let gravity = if field.failed_sum.is_some() { Gravity::Wrong } else { Gravity::Open };
    Cell {
        doubt,
        gravity,
        page: Some(page),
        place: Some(field.r#box).filter(|place| place.width() > 0),
        ..content.into()
    }
}
