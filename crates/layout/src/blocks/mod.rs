//! Blocks, built from classified regions. No builder moves a word out of its region.
//!
//! A [`form`]'s fields and a [`chart`]'s values only refer to the words of other blocks, so they are found last.

pub mod chart;
mod code;
pub mod form;
pub mod lists;
mod prose;
mod table;

use g6_page::{Block, Content, Line, Passage, Reading, Rect, Word};

use crate::Page;
use crate::classify::{Kind, Support};
use crate::cut::{Bond, Region};
use crate::run::{Row, bounds, in_reading_order, text_of};

/// A block with its words, line by line.
pub struct Draft {
    content: Content,
    lines: Vec<DraftLine>,
    reasons: Vec<&'static str>,
    /// Of a block that has no words, in source pixels.
    place: Option<Rect>,
}

struct DraftLine {
    words: Vec<Word>,
    continues_row: bool,
}

impl Draft {
    fn of_lines(content: Content, lines: Vec<DraftLine>) -> Self {
        Self { content, lines, reasons: Vec::new(), place: None }
    }

    fn of_rows(content: Content, rows: Vec<Row>) -> Self {
        Self::of_lines(
            content,
            rows.into_iter().map(|row| DraftLine { words: in_reading_order(row), continues_row: false }).collect(),
        )
    }
}

/// Neighbouring regions of text in one column are built together, since a paragraph or a listing may reach over several.
pub fn build(regions: impl Iterator<Item = (Region, Support)>, page: &Page) -> Vec<Draft> {
    let (mut regions, mut drafts) = (regions.peekable(), Vec::new());
    let is_text = |kind: &Kind| matches!(kind, Kind::Prose | Kind::Code { .. });
    while let Some((Region { mut rows, bond, pitch, .. }, Support { kind, reasons })) = regions.next() {
        let mut reasons = vec![(bounds(rows.iter().flatten()), reasons)];
        let goes_on = |(next, own): &(Region, Support)| {
            next.follows && next.pitch == pitch && is_text(&kind) && is_text(&own.kind)
        };
        while let Some((next, support)) = regions.next_if(goes_on) {
            reasons.push((bounds(next.rows.iter().flatten()), support.reasons));
            rows.extend(next.rows);
        }
        let built = match kind {
            Kind::Prose => prose::paragraphs(rows),
            Kind::Code { pitch } => vec![Draft::of_rows(Content::Code(code::typed(&rows, pitch)), rows)],
            Kind::Table { columns } => {
                vec![table::build(rows, columns, if let Bond::Grid(grid) = bond { Some(grid) } else { None }, page)]
            }
            Kind::Figure => vec![figure(rows)],
            Kind::Picture(picture) => {
                vec![Draft { place: Some(picture.place), ..Draft::of_lines(Content::Picture, Vec::new()) }]
            }
        };
        for draft in built {
            let first = draft.lines.first().map(|line| line.words[0].rect);
            let of_its_region = reasons.iter().find(|(region, _)| first.is_none_or(|first| region.meets(first)));
            drafts.push(Draft {
                reasons: of_its_region.map(|(_, reasons)| reasons.clone()).unwrap_or_default(),
                ..draft
            });
        }
    }
    drafts
}

fn figure(labels: Vec<Row>) -> Draft {
    let mut text = Passage::default();
    labels.iter().for_each(|row| text.append(if text.is_empty() { "" } else { "\n" }, text_of(row)));
    Draft::of_rows(Content::Figure(text), labels)
}

/// Each text once, however often it is repeated over the page.
pub fn stamps(mut words: Vec<Word>) -> impl Iterator<Item = Draft> {
    let mut seen = std::collections::HashSet::new();
    words.retain(|word| seen.insert(word.text.clone()));
    words.into_iter().map(|word| {
        Draft::of_lines(
            Content::Stamp(word.text.as_str().into()),
            vec![DraftLine { words: vec![word], continues_row: false }],
        )
    })
}

/// Numbers the drafts' words and lines through the page.
pub fn assembled(drafts: Vec<Draft>) -> Reading {
    let (mut reading, mut resumes) = (Reading::default(), vec![false]);
    resumes.extend(drafts.windows(2).map(|two| prose::resumes(&two[0], &two[1])));
    for (Draft { mut content, lines, reasons, place }, resumes) in drafts.into_iter().zip(resumes) {
        let first_word = reading.words.len();
        for DraftLine { words, continues_row } in lines {
            let start = reading.words.len();
            reading.words.extend(words);
            reading.lines.push(Line { words: start..reading.words.len(), block: reading.blocks.len(), continues_row });
        }
        if let Content::Table(table) = &mut content {
            for cell in table.rows.iter_mut().flatten() {
                cell.words.iter_mut().for_each(|word| *word += first_word);
                cell.place = cell.words.iter().map(|&word| reading.words[word].place).reduce(Rect::union);
            }
        }
        let words = first_word..reading.words.len();
        if let Some(place) = place.or_else(|| reading.place(words.clone())) {
            reading.blocks.push(Block {
                content,
                words,
                place,
                resumes,
                is_furniture: false,
                begins_a_paper: false,
                reasons,
            });
        }
    }
    reading
}
