//! Things that stand side by side, gathered into rows.

use std::collections::BTreeSet;

use g6_page::Rect;

/// From the top down. Each thing joins the row whose latest member it lines up with best, so a row may sag as a curled
/// receipt's does.
pub fn rows<T>(mut things: Vec<T>, rect_of: impl Fn(&T) -> Rect) -> Vec<Vec<T>> {
    things.sort_by_key(|thing| rect_of(thing).top);
    let mut rows = Vec::new();
    // A row never spans a blank band, and taking the bands one by one keeps a long page's time in line with its length.
    let (mut band, mut bottom) = (Vec::new(), 0);
    for thing in things {
        if rect_of(&thing).top >= bottom {
            rows.extend(rows_of_band(std::mem::take(&mut band), &rect_of));
        }
        bottom = bottom.max(rect_of(&thing).bottom);
        band.push(thing);
    }
    rows.extend(rows_of_band(band, &rect_of));
    rows
}

fn rows_of_band<T>(mut things: Vec<T>, rect_of: &impl Fn(&T) -> Rect) -> Vec<Vec<T>> {
    things.sort_by_key(|thing| (rect_of(thing).left, rect_of(thing).top));
    let mut rows: Vec<(Rect, Vec<T>)> = Vec::new();
    // Each row's number under the top of its latest member, so that only rows at a thing's height are tried.
    let (mut by_top, mut tallest) = (BTreeSet::<(u32, usize)>::new(), 0);
    for thing in things {
        let rect = rect_of(&thing);
        tallest = rect.height().max(tallest);
        let fit = |last: Rect| {
            let (shared, smaller) = (last.intersection(rect), last.height().min(rect.height()));
            let lines_up = shared.height() * 2 > smaller && shared.width() * 2 <= rect.width().min(last.width());
            let is_next = rect.left.saturating_sub(last.right) < 2 * smaller;
            lines_up.then(|| (is_next, u64::from(shared.height()) * 1000 / u64::from(last.union(rect).height())))
        };
        let near = by_top.range((rect.top.saturating_sub(tallest), 0)..=(rect.bottom.max(rect.top), 0));
        let Some((_, at)) = near.filter_map(|&(_, at)| Some((fit(rows[at].0)?, at))).max() else {
            by_top.insert((rect.top, rows.len()));
            rows.push((rect, vec![thing]));
            continue;
        };
        let (last, row) = &mut rows[at];
        // A comma or a footnote mark says little about where the row runs.
        let is_telling = rect.height() * 3 > last.height() * 2 || rect.width() > rect.height();
        if is_telling && rect.top != last.top {
            by_top.remove(&(last.top, at));
            by_top.insert((rect.top, at));
        }
        *last = if is_telling { rect } else { Rect { right: rect.right, ..*last } };
        row.push(thing);
    }
    let mut rows: Vec<Vec<T>> = rows.into_iter().map(|(_, row)| row).collect();
    rows.sort_by_cached_key(|row| {
        row.iter().map(|thing| u64::from(rect_of(thing).top + rect_of(thing).bottom)).sum::<u64>() / row.len() as u64
    });
    rows
}
