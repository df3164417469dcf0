//! Two readings of one page made into one: at each place, the surer.

use super::{Word, tune};
use crate::picture::Rect;

pub fn same_place(a: Rect, b: Rect) -> bool {
    let shared = a.intersection(b);
    shared.width() * 5 > a.width().min(b.width()) * 2 && shared.height() * 2 > a.height().min(b.height())
}

/// `second` wins a place only if it is surer by more than `lead`. Words that only it found need `alone` confidence.
pub fn merge(first: &[Word], second: &[Word], lead: f32, alone: f32) -> Vec<Word> {
    let mut left = [first.iter().collect::<Vec<_>>(), second.iter().collect()];
    let mut merged = Vec::new();
    while let Some(start) = left[0].pop() {
        // One reading may have two words where the other has one, so a place is a chain of overlaps.
        let (mut place, mut pending) = ([Vec::new(), Vec::new()], vec![(0, start)]);
        while let Some((side, word)) = pending.pop() {
            place[side].push(word);
            pending.extend(
                left[1 - side].extract_if(.., |other| same_place(word.rect, other.rect)).map(|other| (1 - side, other)),
            );
        }
        let letters = |words: &[&Word]| words.iter().map(|word| word.text.chars().count() as f32).sum::<f32>();
        let sure_letters =
            |words: &[&Word]| words.iter().map(|word| word.confidence * word.text.chars().count() as f32).sum::<f32>();
        // Reading only the easy half of a place must not win it.
        let sureness = |words: &[&Word]| {
            sure_letters(words) / letters(words).max(0.8 * letters(&place[0]).max(letters(&place[1])))
        };
        let winner = usize::from(sureness(&place[1]) > sureness(&place[0]) + lead);
        merged.extend(place[winner].iter().copied().cloned());
    }
    merged.extend(left[1].iter().copied().filter(|word| word.confidence >= alone).cloned());
    merged
}

/// Stains, rules and logos come out as unsure scraps.
pub fn is_noise(word: &Word) -> bool {
    let letters = word.text.chars().filter(|character| character.is_alphanumeric()).count();
    word.confidence
        < match letters {
            0 => tune("N0", 0.8),
            1 | 2 => tune("N1", 0.5),
            _ => tune("N3", 0.15),
        } as f32
}
