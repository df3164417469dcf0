//! Whether a difference may be the reader's fault and not the caller's.

use std::ops::Range;

use g6_page::entries::Text;
use g6_page::{Certainty, words};

use crate::claims::Claimed;

/// A JSON number with as many decimals as the printed one has, so that it can be compared with the reader's rivals.
pub fn spelt_like(claim: &Claimed, printed: &str) -> String {
    let decimals =
        printed.rsplit_once(['.', ',']).map(|(_, fraction)| fraction.bytes().take_while(u8::is_ascii_digit).count());
    match claim.amount().filter(|_| claim.text.parse::<f64>().is_ok()) {
        Some(amount) => format!("{:.*}", decimals.unwrap_or(if amount.size.scale() > 0 { 2 } else { 0 }), amount.size),
        None => claim.text.clone(),
    }
}

/// Whether the digits here were read well enough to question a claim. A doubtful word counts if every look saw the
/// same digits in it, and they differed only over a tick or a speck.
pub fn are_digits_legible(text: &Text, place: Range<usize>) -> bool {
    text.words[place].iter().map(|own| own.word).all(|word| {
        let has_the_same_digits = |rival: &String| words::numbers(rival) == words::numbers(&word.text);
        word.certainty >= Certainty::Likely || (!word.rivals.is_empty() && word.rivals.iter().all(has_the_same_digits))
    })
}

/// A reader's usual slips are to lose a point or all before it, to lose the space after a word, and to confuse a letter
/// with a digit that looks like it.
pub fn may_be_the_reader_s_slip(claim: &str, text: &Text, place: Range<usize>) -> bool {
    let (claimed, printed) = (words::gist(claim), words::gist(&text.printed(place.clone())));
    let cents_follow = |cents: &str| text.words.get(place.end).is_some_and(|next| next.word.text == cents);
    let rivals = text.words[place.clone()].iter().flat_map(|own| &own.word.rivals);
    let is_a_rival = rivals.map(|rival| words::gist(rival)).any(|rival| {
        rival != printed
            && (rival == claimed || (claimed.len() > 2 && rival.contains(&claimed) && !printed.contains(&claimed)))
    });
    let lost_a_point = claimed.contains('.') && claimed.replace('.', "") == printed;

    let lost_a_half = claimed
        .rsplit_once('.')
        .is_some_and(|(whole, cents)| printed == cents || (printed == whole && cents_follow(cents)));
    let ran_together = printed.strip_suffix(&claimed).is_some_and(|start| {
        start.len() > 1 && start.ends_with(|last: char| last.is_alphabetic() || (last == '.' && claim.contains('-')))
    });

    is_a_rival
        || lost_a_point
        || lost_a_half
        || (ran_together && claimed.contains(char::is_numeric))
        || (claimed != printed && words::shapes(&claimed) == words::shapes(&printed))
}
