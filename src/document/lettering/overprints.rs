//! Words that are printed over one another, with nothing painted between them.

use hayro::kurbo::Rect;

use crate::document::text_layer::Word;

/// Of the smaller word: how much of it two words share if one is printed over the other. Tight lines share far less.
const LEAST_SHARED: f64 = 0.6;

/// A word under "XXX" or "///" is struck out. Two numbers in one place are taken out, and their place is returned, to be
/// read from its pixels.
pub fn take(words: &mut Vec<Word>) -> Vec<Rect> {
    let is_a_deletion = |word: &Word| word.text.len() > 1 && word.text.chars().all(|sign| "Xx/".contains(sign));
    let is_a_number = |word: &Word| word.text.bytes().any(|byte| byte.is_ascii_digit());
    let mut order: Vec<usize> = (0..words.len()).filter(|&at| !words[at].style.turned).collect();
    order.sort_by(|&a, &b| words[a].edges[1].total_cmp(&words[b].edges[1]));
    let (mut is_taken, mut places) = (vec![false; words.len()], Vec::new());
    for at in order.iter().copied() {
        let (own, deletes) = (words[at].bounds(), is_a_deletion(&words[at]));
        // An index may stand over another, and each is one digit.
        if !deletes && (!is_a_number(&words[at]) || words[at].text.len() == 1) {
            continue;
        }
        let reach = (1.0 - LEAST_SHARED) * own.height();
        let first = order.partition_point(|&other| words[other].bounds().y0 < own.y0 - reach);
        let near = order[first..].iter().copied().take_while(|&other| words[other].bounds().y0 < own.y0 + reach);
        let is_under = |&other: &usize| {
            let bounds = words[other].bounds();
            other != at && own.intersect(bounds).area() > LEAST_SHARED * own.area().min(bounds.area())
        };
        for other in near.filter(is_under).collect::<Vec<_>>() {
            if deletes {
                (words[other].style.struck, is_taken[at]) = (true, true);
            } else if is_a_number(&words[other]) && words[other].text != words[at].text {
                (is_taken[at], is_taken[other]) = (true, true);
                places.push(own.union(words[other].bounds()));
            }
        }
    }
    let mut is_taken = is_taken.into_iter();
    words.retain(|_| is_taken.next() == Some(false));
    places
}
