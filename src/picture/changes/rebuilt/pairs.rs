//! Which text of one screen is which of the other.

use g6_page::words;

use super::Text;
use crate::picture::Rect;

/// The share of their letters that two texts have in common if one is a reworded other.
const ALIKE: f64 = 0.6;

/// For each earlier text, the number of its later one. The same words pair first, then like words, and then texts that
/// stand in one place. Among equals, the order decides if there are as many of them on both sides, and else the distance.
pub fn of(earlier: &[Text], later: &[Text]) -> Vec<Option<usize>> {
    let (old, new): (Vec<String>, Vec<String>) =
        (earlier.iter().map(Text::key).collect(), later.iter().map(Text::key).collect());
    let (mut pairs, mut is_taken) = (vec![None; old.len()], vec![false; new.len()]);
    for (at, key) in old.iter().enumerate() {
        let twins: Vec<usize> = (0..new.len()).filter(|&other| new[other] == *key).collect();
        if twins.len() == old.iter().filter(|other| *other == key).count() {
            let other = twins[old[..at].iter().filter(|other| *other == key).count()];
            (pairs[at], is_taken[other]) = (Some(other), true);
        }
    }
    let is_the_same = |at: usize, other: usize, _: Rect| old[at] == new[other];
    let is_alike = |at: usize, other: usize, _: Rect| {
        let (short, long) = (old[at].len().min(new[other].len()), old[at].len().max(new[other].len()));
        short as f64 >= ALIKE * long as f64 && strsim::normalized_levenshtein(&old[at], &new[other]) >= ALIKE
    };
    let is_in_its_place = |_: usize, other: usize, expected: Rect| expected.meets(later[other].place);
    for fits in [&is_the_same as &dyn Fn(usize, usize, Rect) -> bool, &is_alike, &is_in_its_place] {
        let mut candidates = Vec::new();
        for at in (0..old.len()).filter(|&at| pairs[at].is_none()) {
            let expected = expected_place(earlier[at].place, earlier, later, &pairs);
            let free = (0..new.len()).filter(|&other| !is_taken[other] && fits(at, other, expected));
            candidates.extend(free.map(|other| (distance(expected, later[other].place), at, other)));
        }
        candidates.sort_unstable();
        for (_, at, other) in candidates {
            if pairs[at].is_none() && !is_taken[other] {
                (pairs[at], is_taken[other]) = (Some(other), true);
            }
        }
    }
    pairs
}

pub fn distance(one: Rect, other: Rect) -> u32 {
    one.left.abs_diff(other.left) + one.top.abs_diff(other.top)
}

/// Where a place of the earlier screen would be if it had moved with the nearest text that has a pair.
pub fn expected_place(place: Rect, earlier: &[Text], later: &[Text], pairs: &[Option<usize>]) -> Rect {
    let paired = earlier.iter().zip(pairs).filter_map(|(old, pair)| Some((old.place, later[(*pair)?].place)));
    let Some((old, new)) = paired.min_by_key(|(old, _)| distance(*old, place)) else { return place };
    Rect::at(
        (place.left + new.left).saturating_sub(old.left),
        (place.top + new.top).saturating_sub(old.top),
        place.size(),
    )
}

impl Text {
    /// Without what a reader confuses.
    pub(super) fn key(&self) -> String {
        self.words
            .chars()
            .filter(|own| own.is_alphanumeric())
            .map(|own| if own.is_numeric() { own.into() } else { words::fold(&own.to_string()) })
            .collect()
    }
}
