//! Text that something drawn holds together: a figure's labels, a grid's cells, a form's box, a card, or a button.

use std::collections::BTreeMap;

use g6_page::{Rect, Size, UnreadPicture};

use super::{Bond, Item, Region};
use crate::Page;
use crate::metrics::*;
use crate::run::{Run, bounds};
use crate::separators::enclosures::{self, Grid};
use crate::separators::{Rule, columns};
use crate::words::rows;

pub(super) fn items(mut runs: Vec<Run>, pictures: &[UnreadPicture], page: &Page) -> Vec<Item> {
    let enclosed =
        |rect: Rect, runs: Vec<Run>, bond: Bond| Item::Enclosed { rect, regions: vec![Region::enclosed(runs, bond)] };
    let mut items = Vec::new();
    let grids = enclosures::grids(page.rules(), &page.metrics);
    for &drawing in &page.drawings {
        let is_in_its_cell = |grid: &Grid| {
            holds(grid.rect, drawing)
                && grid.rect.size().pixels() > 2 * drawing.size().pixels()
                && parts_cells(grid, &runs, page)
        };
        if !grids.iter().any(is_in_its_cell)
            && let Some(labels) = take_labels(drawing, &mut runs, page)
        {
            items.push(enclosed(bounds(&labels).union(drawing), labels, Bond::Drawing));
        }
    }
    for grid in grids {
        if let Some(boxes) = boxes_of_a_form(&grid, &runs, page) {
            for filled in boxes {
                let inside: Vec<Run> = runs.extract_if(.., |run| holds(filled, run.rect)).collect();
                items.extend((!inside.is_empty()).then(|| enclosed(bounds(&inside), inside, Bond::Box)));
            }
        } else if parts_cells(&grid, &runs, page) {
            let inside: Vec<Run> = runs.extract_if(.., |run| holds(grid.rect, run.rect)).collect();
            items.push(enclosed(bounds(&inside), inside, Bond::Grid(grid.rules)));
        }
    }
    items.extend(runs.into_iter().map(Item::Run));
    let frames = enclosures::frames(page.rules(), &page.metrics);
    for &frame in &frames {
        if is_a_card(frame, &frames, &items, page) {
            let inside = items.extract_if(.., |item| holds(frame, item.rect())).collect();
            items.push(Item::Enclosed { rect: frame, regions: super::in_order(inside, page) });
        }
    }
    // A picture stands before what is written on it or beside it, and parts no columns.
    for &picture in pictures {
        let Rect { left, top, .. } = picture.rect;
        items.push(enclosed(Rect::new(left, top, left, top), Vec::new(), Bond::Picture(picture)));
    }
    items
}

/// Nothing where the drawing is only the ground of a text or a table.
fn take_labels(drawing: Rect, runs: &mut Vec<Run>, page: &Page) -> Option<Vec<Run>> {
    let on_it = runs.iter().filter(|run| holds(drawing, run.rect));
    if most(on_it.flat_map(|run| run.words.iter().map(move |_| run)), |run| run.is_wordy) {
        return None;
    }
    if lies_in_ruled_rows(drawing, page) {
        return None;
    }
    // Labels have labels: an axis's ticks, its title, and a legend.
    let rect = (0..FEWEST_ALIKE).fold(drawing, |rect, _| with_what_is_near(rect, runs, page));
    let is_a_label = |run: &Run| holds(drawing, run.rect) || (holds(rect, run.rect) && !is_prose(run, page));
    let labels = rows(runs.iter().filter(|run| is_a_label(run)).collect(), |run| run.rect);
    (!labels.is_empty() && !fill_a_table(labels)).then(|| runs.extract_if(.., |run| is_a_label(run)).collect())
}

/// Blacked-out entries look like a chart's bars, but the table's rules go on far beyond them.
fn lies_in_ruled_rows(drawing: Rect, page: &Page) -> bool {
    let crosses = |rule: &&Rule| {
        rule.span.contains(&centre(drawing)) && rule.span.len() as f32 > MUCH_LARGER * drawing.width() as f32
    };
    page.rules().level_within(drawing.top..drawing.bottom).iter().filter(crosses).count() >= FEWEST_ALIKE
}

fn with_what_is_near(rect: Rect, runs: &[Run], page: &Page) -> Rect {
    let is_near = |run: &&Run| {
        let reach = (BREAK * run.size.min(page.metrics.body_size)) as u32;
        rect.padded(reach, reach, Size::new(u32::MAX, u32::MAX)).meets(run.rect) && !is_prose(run, page)
    };
    runs.iter().filter(is_near).map(|run| run.rect).fold(rect, Rect::union)
}

/// A caption or a line of the text around a figure, which is no smaller than the body.
fn is_prose(run: &Run, page: &Page) -> bool {
    let is_a_caption = run.words[0].text.to_lowercase().starts_with("fig");
    let is_a_sentence = run.is_wordy || run.words.last().is_some_and(|last| last.text.ends_with('.'));
    is_a_caption
        || run.words.len() > WORDS_OF_A_LINE
        || (LARGER * run.size > page.metrics.body_size && (is_a_sentence || run.is_bold()))
}

/// Most rows of a table have all their entries, which a chart's labels never do.
fn fill_a_table(rows: Vec<Vec<&Run>>) -> bool {
    let columns = columns::among(rows.iter().cloned()).len();
    let is_full = |row: &&Vec<&Run>| row.len() == columns;
    let are_enough =
        if columns > FEWEST_ALIKE { most(&rows, |row| is_full(&row)) } else { nearly_all(&rows, |row| is_full(&row)) };
    columns > 1 && rows.iter().filter(is_full).count() >= FEWEST_ALIKE && are_enough
}

/// Whether a grid's upright rules stand between texts, and it is not a window's panes or a page's columns.
fn parts_cells(Grid { rect, rules }: &Grid, runs: &[Run], page: &Page) -> bool {
    let inside: Vec<&Run> = runs.iter().filter(|run| holds(*rect, run.rect)).collect();
    let text = bounds(inside.iter().copied());
    let are_figures = 3.0 * share(&inside, |run| run.is_figure) > 1.0;
    let rows = rows(inside, |run| run.rect);
    let is_parted = |row: &&Vec<&Run>| row.windows(2).any(|two| rules.part(two[0].rect, two[1].rect));
    let y = |row: &Vec<&Run>| middle(row[0].rect) as u32;
    let bands: Vec<usize> =
        rows.chunk_by(|above, below| rules.level_within(y(above)..y(below)).is_empty()).map(<[_]>::len).collect();
    let has_walls = !rules.upright_within(text.left + 1..text.right).is_empty();
    // A tick box or an icon in a cell is lower than a card.
    let is_of_a_card = |rule: &Rule| {
        rule.overlap(&(text.top..text.bottom)) > page.metrics.pixels(FAR)
            && rules.upright_within(rule.at..rule.at + 1).is_empty()
    };
    let is_a_window = bands.len() <= FEWEST_ALIKE
        && ((bands.iter().any(|&rows| rows > 2 * ROWS_IN_VIEW) && !are_figures)
            || page.rules().upright_within(text.left..text.right).iter().any(is_of_a_card));
    has_walls && !is_a_window && rows.iter().filter(is_parted).count() >= if bands.len() > 1 { 1 } else { 2 }
}

/// The boxes that hold a label and its answer. Nothing unless the grid is a form's: it has several such boxes, or other
/// widths in each row, so that its walls are many and most of them short.
fn boxes_of_a_form(Grid { rect, rules }: &Grid, runs: &[Run], page: &Page) -> Option<Vec<Rect>> {
    let mut boxes: BTreeMap<[u32; 4], Vec<&Run>> = BTreeMap::new();
    for run in runs.iter().filter(|run| holds(*rect, run.rect)) {
        enclosures::box_around(run.rect, page.metrics.body_size, rules)
            .inspect(|&own| boxes.entry(own.into()).or_default().push(run));
    }
    let is_filled_in = |inside: &[&Run]| {
        let Some(label) = inside.iter().min_by_key(|run| run.rect.top).filter(|label| !label.is_figure) else {
            return false;
        };
        let is_an_answer =
            |run: &&Run| middle(run.rect) > label.rect.bottom as f32 && is_written_in(&run.words[0], &label.words[0]);
        inside.len() <= ROWS_IN_VIEW && inside.iter().any(is_an_answer)
    };
    let filled: Vec<Rect> =
        boxes.iter().filter(|(_, inside)| is_filled_in(inside)).map(|(&own, _)| own.into()).collect();
    let walls = rules.upright_within(rect.left + 1..rect.right).chunk_by(|a, b| a.at == b.at);
    let is_short =
        |wall: &[Rule]| 3 * wall.iter().map(|piece| piece.span.len()).sum::<usize>() < rect.height() as usize;
    let is_irregular = walls.clone().count() > MOST_LINES && most(walls, is_short);
    (is_irregular || (filled.len() > 1 && 5 * filled.len() > boxes.len())).then_some(filled)
}

/// A frame counts where something stands beside it. Elsewhere the text in it is read in its place anyway.
fn is_a_card(frame: Rect, frames: &[Rect], items: &[Item], page: &Page) -> bool {
    let is_beside = |rect: &Rect| rect.intersection(frame).width() == 0 && rect.intersection(frame).height() > 0;
    let lines = rows(items.iter().map(Item::rect).filter(|&rect| holds(frame, rect)).collect(), |rect| *rect);
    let mut beside = items.iter().map(Item::rect).filter(is_beside).peekable();
    // The boxes of a form's fields, one under another, have the outline of a card.
    let is_boxed = |two: &[Vec<Rect>]| {
        page.rules().lies_between(middle(two[0][0]) as u32..middle(two[1][0]) as u32, centre(frame))
    };
    match &lines[..] {
        [] => false,
        // A button has only other buttons beside it. A form's field has its label there.
        [only] => {
            let is_a_button = |rect: Rect| rect.height() < page.metrics.pixels(FAR + NEAR) && is_beside(&rect);
            let buttons: Vec<Rect> = frames.iter().copied().filter(|&other| is_a_button(other)).collect();
            only.len() == 1
                && beside.peek().is_some()
                && beside.all(|rect| buttons.iter().any(|&button| holds(button, rect)))
        }
        _ => {
            let has_a_neighbour =
                frames.iter().any(|other| is_beside(other) && other.intersection(frame).height() * 2 > frame.height());
            (has_a_neighbour || beside.peek().is_some())
                && !(lines.iter().all(|line| line.len() == 1) && lines.windows(2).all(is_boxed))
        }
    }
}
