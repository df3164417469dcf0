//! What was read on one page: its words, and the blocks that they stand in.

use std::ops::Range;

use schemars::JsonSchema;
use serde::Serialize;

use crate::{Chart, Field, Orientation, Passage, Rect, Table, Word, joined};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ReadBy {
    TextLayer,
    Ppocr,
    Tesseract,
}

impl ReadBy {
    pub fn name(self) -> &'static str {
        match self {
            Self::TextLayer => "text_layer",
            Self::Ppocr => "ppocr",
            Self::Tesseract => "tesseract",
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Line {
    pub words: Range<usize>,
    /// The number of its block.
    pub block: usize,
    /// Whether it goes on with the table row of the line above.
    pub continues_row: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Content {
    /// The level is 1 for the highest.
    Heading {
        level: usize,
        text: Passage,
    },
    Paragraph(Passage),
    Table(Table),
    Code(String),
    /// The labels of a chart, a diagram or a picture.
    Figure(Passage),
    /// A watermark or a stamp.
    Stamp(Passage),
    /// A picture that was not read. It has no words.
    Picture,
}

impl Content {
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Heading { .. } => "heading",
            Self::Paragraph(_) => "paragraph",
            Self::Table(_) => "table",
            Self::Code(_) => "code",
            Self::Figure(_) => "figure",
            Self::Stamp(_) => "stamp",
            Self::Picture => "picture",
        }
    }

    pub fn passage(&self) -> Option<&Passage> {
        match self {
            Self::Heading { text, .. } | Self::Paragraph(text) | Self::Figure(text) | Self::Stamp(text) => Some(text),
            Self::Table(_) | Self::Code(_) | Self::Picture => None,
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Block {
    pub content: Content,
    pub words: Range<usize>,
    /// In source pixels.
    pub place: Rect,
    /// Whether it is the rest of the paragraph before, which a column's end broke off.
    pub resumes: bool,
    /// Whether it is a page number, or a header, footer or watermark that an earlier page has too.
    pub is_furniture: bool,
    /// Whether another receipt in the same picture begins with it.
    pub begins_a_paper: bool,
    /// Why the layout took it for its kind. A paragraph needs no reason.
    pub reasons: Vec<&'static str>,
}

#[derive(Clone, Debug, Serialize)]
pub struct QrCode {
    pub text: String,
    pub place: Rect,
}

/// What an e-invoice says of itself, as text from its file. Its date is an ISO date.
#[derive(Clone, Debug, Default, Serialize, serde::Deserialize)]
pub struct InvoiceData {
    pub number: Option<String>,
    pub date: Option<String>,
    pub is_a_credit_note: bool,
    pub seller: Option<String>,
    pub currency: Option<String>,
    pub tax: Option<String>,
    pub total: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Reading {
    /// From 1.
    pub page: u32,
    /// In source pixels.
    pub size: Option<crate::Size>,
    /// These three are in reading order.
    pub words: Vec<Word>,
    pub lines: Vec<Line>,
    pub blocks: Vec<Block>,
    /// Labels with their values, wherever the two stand in the reading order.
    pub fields: Vec<Field>,
    pub charts: Vec<Chart>,
    /// The words that are an axis's ticks.
    pub ticks: Vec<usize>,
    /// Whether only the page's colours can tell a chart's series apart.
    pub needs_colour: bool,
    /// The ruled lines that the layout went by, in source pixels.
    pub rules: Vec<Rect>,
    /// Places that look like text and were not read, in source pixels.
    pub unread: Vec<Rect>,
    pub codes: Vec<QrCode>,
    /// Only the first page has its file's.
    pub invoice_data: Option<Box<InvoiceData>>,
    pub read_by: Vec<ReadBy>,
    /// What makes the source's text upright.
    pub turn: Orientation,
    /// Characters of a text layer that nobody would see.
    pub hidden: usize,
    pub notes: Vec<String>,
}

impl Reading {
    pub fn has_unread_pictures(&self) -> bool {
        self.blocks.iter().any(|block| block.content == Content::Picture)
    }

    /// Line by line, with no markup.
    pub fn text(&self) -> String {
        self.lines.iter().map(|line| self.line_text(line)).collect::<Vec<_>>().join("\n")
    }

    pub fn line_text(&self, line: &Line) -> String {
        joined(&self.words[line.words.clone()])
    }

    /// The text of the line that holds a word.
    pub fn line_around(&self, word: usize) -> String {
        let line = self.lines.get(self.lines.partition_point(|line| line.words.end <= word));
        line.map(|line| self.line_text(line)).unwrap_or_default()
    }

    pub fn tables(&self) -> impl Iterator<Item = &Table> {
        self.blocks
            .iter()
            .filter_map(|block| if let Content::Table(table) = &block.content { Some(table) } else { None })
    }

    /// Around these words, in source pixels.
    pub fn place(&self, words: Range<usize>) -> Option<Rect> {
        self.words.get(words)?.iter().map(|word| word.place).reduce(Rect::union)
    }

    /// Adds another part of the same page below this one.
    pub fn append(&mut self, other: Self) {
        let (words, blocks) = (self.words.len(), self.blocks.len());
        let moved = |line: Line| Line {
            words: line.words.start + words..line.words.end + words,
            block: line.block + blocks,
            ..line
        };
        self.lines.extend(other.lines.into_iter().map(moved));
        self.words.extend(other.words);
        self.fields.extend(other.fields.into_iter().map(|field| field.moved_by(words)));
        self.charts.extend(other.charts.into_iter().map(|chart| chart.moved_by(words)));
        self.ticks.extend(other.ticks.into_iter().map(|word| word + words));
        self.needs_colour |= other.needs_colour;
        for mut block in other.blocks {
            block.words = block.words.start + words..block.words.end + words;
            if let Content::Table(table) = &mut block.content {
                table.rows.iter_mut().flatten().flat_map(|cell| &mut cell.words).for_each(|word| *word += words);
            }
            self.blocks.push(block);
        }
    }

    /// Roughly, with each word's text counted in its block too.
    pub fn bytes_in_memory(&self) -> usize {
        let word = |word: &Word| size_of::<Word>() + (2 + word.rivals.len()) * (word.text.len() + size_of::<String>());
        size_of::<Self>()
            + self.words.iter().map(word).sum::<usize>()
            + self.unread.len() * size_of::<Rect>()
            + self.codes.iter().map(|code| code.text.len()).sum::<usize>()
    }
}
