//! Words put into blocks, and blocks into reading order, whichever reader they came from.
//!
//! 1. Receipts side by side ([`papers`]) and a window's [`panes`] are parted, and each is laid out by itself.
//! 2. Large [`initials`] join their words, [`signs`] their numbers, and neighbouring words become [`runs`]: a column's
//!    line, or a table's cell. Runs are parted at [`narrow_gutters`].
//! 3. The labels of [`figures`] are set apart. Runs inside a grid of ruled lines become a table, and those inside a
//!    card's frame a panel ([`frames`]).
//! 4. In what is left, the wide spaces of [`justified`] lines are closed. It is then split at the gutters between
//!    [`columns`] and between [`text_boxes`], again and again.
//! 5. Each column is read from the top: stretches of aligned runs are tables ([`open_tables`]) unless they are
//!    [`formulas`], fixed-width lines are [`code`], and the rest is [`prose`], with its [`headings`] and [`lists`].
//! 6. Labels are paired with their values as [`fields`], and the values of [`charts`] with their categories.
//! 7. One pass over the [`document`] finds its furniture, its headings' levels and the tables that go on.
//!
//! Distances are measured in font sizes, so that the rules hold for a PDF and a photo alike.

mod cells;
mod charts;
mod code;
mod columns;
mod document;
mod fields;
mod figures;
mod formulas;
mod frames;
mod header;
mod headings;
mod initials;
mod justified;
mod lists;
mod narrow_gutters;
mod open_tables;
mod panes;
mod papers;
mod prose;
mod rules;
mod runs;
mod signs;
mod table;
mod table_rows;
#[cfg(test)]
mod tests;
mod text_boxes;
mod text_lines;
mod tight_cells;

pub use self::charts::{Pixels, read_charts};
pub use self::document::{Furniture, join_pages};
use self::rules::Rules;
use self::runs::Run;
pub use self::runs::rows;
use g6_page::{Block, Content, Line, Marks, Reading, Rect, Word};

/// In font sizes: the widest gap between two lines of one paragraph, as in double-spaced text.
const LOOSEST_LINES: f32 = 1.2;

/// Runs side by side, from left to right.
type Row = Vec<Run>;

/// A block with its words, line by line.
struct Draft {
    content: Content,
    lines: Vec<DraftLine>,
}

struct DraftLine {
    words: Vec<Word>,
    continues_row: bool,
}

impl Draft {
    fn of_rows(content: Content, rows: Vec<Row>) -> Self {
        let line = |row| DraftLine { words: runs::in_reading_order(row), continues_row: false };
        Self { content, lines: rows.into_iter().map(line).collect() }
    }
}

/// Something that has its place on the page.
enum Item {
    Run(Run),
    /// A ruled table or a panel, which is already laid out.
    Framed {
        rect: Rect,
        drafts: Vec<Draft>,
    },
}

impl Item {
    fn rect(&self) -> Rect {
        match self {
            Self::Run(run) => run.rect,
            Self::Framed { rect, .. } => *rect,
        }
    }

    fn run(&self) -> Option<&Run> {
        match self {
            Self::Run(run) => Some(run),
            Self::Framed { .. } => None,
        }
    }
}

/// What is the same all over the page.
struct Page {
    rules: Rules,
    /// The size that most of the text has.
    body_size: f32,
    is_right_to_left: bool,
    /// Around all of its words.
    text: Rect,
}

pub fn arrange(marks: Marks) -> Reading {
    let is_a_picture = marks.words.iter().all(|word| word.certainty < g6_page::Certainty::Exact);
    let mut papers = if is_a_picture { papers::part(marks) } else { vec![marks] }.into_iter().map(arrange_paper);
    let mut reading = papers.next().unwrap_or_default();
    for mut paper in papers {
        paper.blocks.iter_mut().take(1).for_each(|first| first.begins_a_paper = true);
        reading.append(paper);
    }
    read_charts(&mut reading, None);
    reading
}

/// The parts of one page, one after another. `about` has all that a reader knows of the page beside its marks.
pub fn arrange_parts(parts: Vec<Marks>, mut about: Reading) -> Reading {
    parts.into_iter().for_each(|marks| about.append(arrange(marks)));
    about
}

fn arrange_paper(mut marks: Marks) -> Reading {
    let stamps = figures::stamps(std::mem::take(&mut marks.stamps));
    let rules = marks.rules.clone();
    let mut reading = assembled(panes::part(marks).into_iter().flat_map(drafts_of_a_pane).chain(stamps).collect());
    reading.fields = fields::find(&reading, &rules);
    reading
}

fn drafts_of_a_pane(Marks { words, rules, figures, .. }: Marks) -> Vec<Draft> {
    let body_size = runs::usual_size(words.iter());
    let backward = words.iter().filter(|word| g6_page::script::is_right_to_left(&word.text)).count();
    let text = words
        .iter()
        .filter(|word| !word.style.turned)
        .map(|word| word.rect)
        .reduce(Rect::union)
        .unwrap_or(Rect::new(0, 0, 0, 0));
    let page =
        Page { text, rules: Rules::new(&rules, body_size), body_size, is_right_to_left: backward * 2 > words.len() };
    let mut runs = runs::of(initials::join(words, body_size), &page.rules);
    let mut items = figures::gather(&mut runs, &figures, &page);
    items.extend(frames::gather(runs, &page));
    in_order(items, &page)
}

/// Numbers the drafts' words and lines through the page.
fn assembled(drafts: Vec<Draft>) -> Reading {
    let (mut reading, mut resumes) = (Reading::default(), vec![false]);
    resumes.extend(drafts.windows(2).map(|two| prose::resumes(&two[0], &two[1])));
    for (Draft { mut content, lines }, resumes) in drafts.into_iter().zip(resumes) {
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
        if let Some(place) = reading.place(words.clone()) {
            reading.blocks.push(Block {
                content,
                words,
                place,
                resumes,
                is_furniture: false,
                begins_a_paper: false,
                reasons: Vec::new(),
            });
        }
    }
    reading
}

fn in_order(items: Vec<Item>, page: &Page) -> Vec<Draft> {
    let (mut runs, mut blocks) = (Vec::new(), Vec::new());
    for item in items {
        match item {
            Item::Run(run) => runs.push(run),
            framed => blocks.push(framed),
        }
    }
    let mended = justified::mended(runs).into_iter().map(Item::Run);
    let items = blocks.into_iter().chain(mended).collect();
    columns::split(items, page).into_iter().flat_map(|column| down_a_column(column, page)).collect()
}

fn down_a_column(mut items: Vec<Item>, page: &Page) -> Vec<Draft> {
    items.sort_by_key(|item| item.rect().top + item.rect().bottom);
    let (mut drafts, mut loose) = (Vec::new(), Vec::new());
    for item in items {
        match item {
            Item::Run(run) => loose.push(run),
            Item::Framed { drafts: framed, .. } => {
                drafts.extend(flow(std::mem::take(&mut loose), page));
                drafts.extend(framed);
            }
        }
    }
    drafts.extend(flow(loose, page));
    drafts
}

/// Runs with no frame between them.
fn flow(runs: Vec<Run>, page: &Page) -> Vec<Draft> {
    let mut drafts = Vec::new();
    for stretch in code::stretches(rows(runs, |run| run.rect)) {
        match stretch {
            code::Stretch::Code(draft) => drafts.push(draft),
            code::Stretch::Other(rows) => drafts.extend(open_tables::among(rows, page)),
        }
    }
    drafts
}

fn bounds<'a>(runs: impl IntoIterator<Item = &'a Run>) -> Rect {
    runs.into_iter().map(|run| run.rect).reduce(Rect::union).unwrap_or(Rect::new(0, 0, 0, 0))
}

fn size_of_row(row: &Row) -> f32 {
    runs::usual_size(row.iter().flat_map(|run| &run.words))
}

/// The blank between two rows, in font sizes. It is negative where they overlap.
fn gap_between(above: &Row, below: &Row) -> f32 {
    let (upper, lower) = (size_of_row(above), size_of_row(below));
    (middle_of_row(below) - middle_of_row(above) - upper.midpoint(lower)) / upper.min(lower)
}

pub fn median(mut values: Vec<f32>) -> Option<f32> {
    values.sort_by(f32::total_cmp);
    values.get(values.len() / 2).copied()
}

/// The usual spacing of lines. The median would be a blank line's where paragraphs are short.
fn lower_third(mut values: Vec<f32>) -> Option<f32> {
    values.sort_by(f32::total_cmp);
    values.get(values.len() / 3).copied()
}

fn middle_of_row(row: &Row) -> f32 {
    row.iter().map(|run| middle(run.rect)).sum::<f32>() / row.len().max(1) as f32
}

fn middle(rect: Rect) -> f32 {
    (rect.top as f32).midpoint(rect.bottom as f32)
}
