//! Splitting at gutters, the blank strips with text on both sides. The tallest one that parts two texts goes first.

use std::ops::Range;

use g6_page::Rect;

use super::Item;
use super::sides::Sides;
use crate::Page;
use crate::metrics::*;
use crate::run::Run;
use crate::words::rows;

/// Items times the places tried for a gutter, over all of a page's splits. A dense newspaper needs a third of this. It
/// bounds the time that a map with thousands of scattered names takes.
const MOST_WORK: usize = 400_000;
/// Of the places where items begin, only so many of the busiest are tried.
const MOST_PLACES: usize = 120;

struct Gutter {
    x: u32,
    down: Range<u32>,
}

/// The columns, sidebars and boxes of text, in reading order.
pub(super) fn columns(items: Vec<Item>, page: &Page) -> Vec<Vec<Item>> {
    let (mut done, mut pending, mut work) = (Vec::new(), vec![items], 0);
    while let Some(items) = pending.pop() {
        let places = places(&items, page);
        work += items.len() * places.len();
        let Some(Gutter { x, down }) = (work < MOST_WORK).then(|| tallest(&items, places, page)).flatten() else {
            done.push(items);
            continue;
        };
        let [mut above, mut first, mut second, mut below] = std::array::from_fn(|_| Vec::new());
        for item in items {
            match middle(item.rect()) as u32 {
                y if y < down.start => above.push(item),
                y if y >= down.end => below.push(item),
                _ if (item.rect().left < x) != page.metrics.is_right_to_left => first.push(item),
                _ => second.push(item),
            }
        }
        pending.extend([below, second, first, above].into_iter().filter(|part| !part.is_empty()));
    }
    done
}

/// Where a gutter may be: just left of where some items begin.
struct Place {
    x: u32,
    /// How many begin there. What is enclosed counts as two.
    beginnings: usize,
}

fn places(items: &[Item], page: &Page) -> Vec<Place> {
    let inset = page.metrics.pixels(FLUSH).max(1);
    let place = |item: &Item| Place {
        x: item.rect().left.saturating_sub(inset),
        beginnings: if item.run().is_some() { 1 } else { 2 },
    };
    let mut each: Vec<Place> = items.iter().filter(|item| item.rect().width() > 0).map(place).collect();
    each.sort_by_key(|place| place.x);
    let as_one = |near: &[Place]| Place { x: near[0].x, beginnings: near.iter().map(|place| place.beginnings).sum() };
    let mut places: Vec<Place> = each.chunk_by(|a, b| b.x - a.x <= inset).map(as_one).collect();
    // Among few items, as on a slide, lines may be centred, and so each one's beginning is tried.
    places.retain(|place| place.beginnings > 1 || 2 * items.len() <= MOST_PLACES);
    places.sort_by_key(|place| std::cmp::Reverse(place.beginnings));
    places.truncate(MOST_PLACES);
    places
}

/// A blank strip, and what stands on its two sides.
struct Candidate<'a> {
    gutter: Gutter,
    left: Vec<&'a Item>,
    right: Vec<&'a Item>,
    /// Whether it is too short, or too few lines begin at it, to be anything but the gap between two boxes of text.
    is_slight: bool,
}

impl<'a> Candidate<'a> {
    /// `stretch` runs from the top down, and none of it crosses `x`.
    fn at(x: u32, stretch: &[&'a Item], is_slight: bool) -> Option<Self> {
        let down = middle(stretch.first()?.rect()) as u32..middle(stretch.last()?.rect()) as u32 + 1;
        let (left, right): (Vec<&Item>, Vec<&Item>) = stretch.iter().partition(|item| item.rect().left < x);
        let are_side_by_side = extent(&left).intersection(extent(&right)).height() > 0;
        are_side_by_side.then_some(Self { gutter: Gutter { x, down }, left, right, is_slight })
    }

    fn parts_two_texts(&self, page: &Page) -> bool {
        let sides = Sides::of(&self.left, &self.right);
        let mut rules = page.rules().upright_within(extent(&self.left).right..extent(&self.right).left).iter();
        let is_ruled =
            rules.any(|rule| LARGER * rule.overlap(&self.gutter.down) as f32 > self.gutter.down.len() as f32);
        sides.are_two_boxes() || (!self.is_slight && sides.are_two_columns(is_ruled, page))
    }

    /// A right side whose lines are set flush right may go on with longer ones, which reach into the strip.
    fn with_longer_lines_below(self, sorted: &[&Item], page: &Page) -> Gutter {
        let (mut gutter, edge, mut right) = (self.gutter, extent(&self.left).right, extent(&self.right));
        let below = sorted.iter().map(|item| item.rect()).filter(|rect| middle(*rect) as u32 >= gutter.down.end);
        for row in rows(below.take(MOST_PLACES).collect(), |rect| *rect).into_iter().map(around) {
            let is_flush = agree(row.right, right.right, FLUSH, page.metrics.body_size);
            if row.left <= edge || !is_flush || row.top > right.bottom + page.metrics.pixels(NEAR) {
                break;
            }
            (gutter.x, gutter.down.end, right.bottom) = (gutter.x.min(row.left), row.bottom, row.bottom);
        }
        gutter
    }
}

fn extent(items: &[&Item]) -> Rect {
    around(items.iter().map(|item| item.rect()))
}

fn tallest(items: &[Item], places: Vec<Place>, page: &Page) -> Option<Gutter> {
    let mut sorted: Vec<&Item> = items.iter().filter(|item| item.rect().width() > 0).collect();
    sorted.sort_by_key(|item| middle(item.rect()) as u32);
    let mut found = Vec::new();
    for Place { x, beginnings } in places {
        // A level rule across the gutter ends it: it belongs to a table, or parts two sections.
        let is_unruled = |above: &&Item, below: &&Item| {
            !page.rules().lies_between(middle(above.rect()) as u32..middle(below.rect()) as u32, x)
        };
        let uncrossed = sorted.split(|item| (item.rect().left..item.rect().right).contains(&x));
        for stretch in uncrossed.flat_map(|stretch| stretch.chunk_by(is_unruled)) {
            found.extend(Candidate::at(x, without_margins(stretch, page), beginnings == 1));
            found.extend(sections(stretch, page).filter_map(|section| Candidate::at(x, section, true)));
        }
    }
    found.sort_by_key(|candidate| std::cmp::Reverse(candidate.gutter.down.len()));
    let tallest = found.into_iter().find(|candidate| candidate.parts_two_texts(page))?;
    Some(tallest.with_longer_lines_below(&sorted, page))
}

/// The parts between blanks that run right across.
fn sections<'a, 'b>(stretch: &'a [&'b Item], page: &Page) -> impl Iterator<Item = &'a [&'b Item]> {
    let (mut bottom, blank) = (0, page.metrics.pixels(BREAK));
    stretch.chunk_by(move |above, below| {
        bottom = above.rect().bottom.max(bottom);
        below.rect().top < bottom + blank
    })
}

/// Without a first or last row that stands well apart, such as a running head or the end of a paragraph that spans the
/// columns.
fn without_margins<'a, 'b>(stretch: &'a [&'b Item], page: &Page) -> &'a [&'b Item] {
    let is_apart = |at: usize, blank: f32| {
        (1..stretch.len()).contains(&at)
            && extent(&stretch[at..]).top > extent(&stretch[..at]).bottom + page.metrics.pixels(blank)
    };
    let in_the_row_of = |end: Option<&&Item>| {
        let is_level = |item: &Item| {
            end.is_some_and(|end| (middle(item.rect()) - middle(end.rect())).abs() < page.metrics.body_size)
        };
        stretch.iter().filter(|item| item.run().is_some() && is_level(item)).count()
    };
    let (head, foot) = (in_the_row_of(stretch.first()), stretch.len() - in_the_row_of(stretch.last()));
    let ends_a_paragraph = head == 1 && stretch[0].run().is_some_and(Run::starts_small);
    let start = if is_apart(head, if ends_a_paragraph { ALIGNED } else { BREAK }) { head } else { 0 };
    let end = if is_apart(foot, BREAK) { foot } else { stretch.len() };
    &stretch[start..end.max(start)]
}
