//! Words put in reading order: row by row, except that columns of running text are read one after the other.

use super::Word;
use crate::picture::Rect;

type Line = Vec<Word>;

pub fn lines(words: Vec<Word>) -> Vec<Line> {
    by_columns(rows(words), 0)
}

/// Each word joins the row whose latest word it lines up with best, so a row may sag as a curled receipt's does.
fn rows(mut words: Vec<Word>) -> Vec<Line> {
    words.sort_by_key(|word| (word.rect.left, word.rect.top));
    let mut rows: Vec<(Rect, Line)> = Vec::new();
    for word in words {
        let rect = word.rect;
        let fit = |last: Rect| {
            let (shared, smaller) = (last.intersection(rect), last.height().min(rect.height()));
            let lines_up = shared.height() * 2 > smaller && shared.width() * 2 <= rect.width().min(last.width());
            let is_next = rect.left.saturating_sub(last.right) < 2 * smaller;
            lines_up.then(|| (is_next, shared.height() * 1000 / last.union(rect).height()))
        };
        match rows.iter_mut().filter_map(|row| Some((fit(row.0)?, row))).max_by_key(|(fit, _)| *fit) {
            Some((_, (last, row))) => {
                // A comma or a dash says little about where the row runs.
                *last = if rect.height() * 2 > last.height() { rect } else { Rect { right: rect.right, ..*last } };
                row.push(word);
            }
            None => rows.push((rect, vec![word])),
        }
    }
    let mut rows: Vec<Line> = rows.into_iter().map(|(_, row)| row).collect();
    rows.sort_by_cached_key(|row| {
        row.iter().map(|word| u64::from(word.rect.top + word.rect.bottom)).sum::<u64>() / row.len() as u64
    });
    rows
}

fn by_columns(mut lines: Vec<Line>, depth: usize) -> Vec<Line> {
    const MOST_COLUMNS: usize = 6;
    let (mut ordered, mut start) = (Vec::new(), 0);
    while start < lines.len() {
        let Some((x, count)) = gutter(&lines[start..]).filter(|_| depth < MOST_COLUMNS) else {
            ordered.push(std::mem::take(&mut lines[start]));
            start += 1;
            continue;
        };
        let words = lines[start..start + count].iter_mut().flat_map(std::mem::take);
        let (left, right) = words.partition(|word| word.rect.left < x);
        ordered.extend([left, right].into_iter().flat_map(|column| by_columns(rows(column), depth + 1)));
        start += count;
    }
    ordered
}

/// A gap that runs down from the first line with running text on both sides, and how many lines it parts.
/// A table's columns hold few words or numbers, and stay together in their rows.
fn gutter(lines: &[Line]) -> Option<(u32, usize)> {
    const FEWEST_LINES: usize = 4;
    let is_prose = |words: &[Word]| {
        let plain = words.iter().filter(|word| !word.text.contains(|c: char| c.is_ascii_digit())).count();
        plain >= 4 && words.iter().any(|word| word.text.contains(char::is_lowercase))
    };
    let gaps = lines.iter().take(2).flat_map(|line| line.windows(2)).filter_map(|pair| {
        let (before, after) = (pair[0].rect, pair[1].rect);
        let height = before.height().min(after.height());
        (after.left > before.right + height).then_some(after.left - height / 2)
    });
    gaps.into_iter().find_map(|x| {
        let is_parted = |line: &&Line| line.iter().all(|word| word.rect.right <= x || word.rect.left >= x);
        let parted = &lines[..lines.iter().take_while(is_parted).count()];
        let sides = parted.iter().map(|line| line.split_at(line.partition_point(|word| word.rect.left < x)));
        let reads_as_prose = |side: Vec<&[Word]>| {
            let prose = side.iter().filter(|words| is_prose(words)).count();
            prose >= FEWEST_LINES && prose * 3 >= side.iter().filter(|words| !words.is_empty()).count() * 2
        };
        let (left, right) = sides.unzip();
        (reads_as_prose(left) && reads_as_prose(right)).then_some((x, parted.len()))
    })
}
