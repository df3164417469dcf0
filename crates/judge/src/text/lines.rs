//! The key that a line's own words give a value in it.

use std::ops::Range;

use super::spots::{Cut, Spot};
use crate::claims::{Key, Setting, Step};

/// In words. More before a value are a sentence.
const LONGEST_LABEL: usize = 6;
/// In words. The rest of a longer clause says nothing of the value.
const LONGEST_CLAUSE: usize = 24;

pub struct Keyed {
    pub key: Key,
    pub setting: Setting,
}

/// `line` holds all the values of one line, and `at` is the number of one.
pub fn key_of(cut: &Cut, line: &[Spot], at: usize) -> Keyed {
    let (spot, tokens) = (&line[at], cut.tokens_of(&cut.line_of(line[at].atoms.start)));
    if spot.claimed.tick().is_some() {
        return key_of_a_box(cut, line, at, &tokens);
    }
    let is_a_value =
        |other: &&Spot| !other.claimed.is_year() && other.claimed.amount().is_none_or(|amount| !amount.is_percent());
    let after_the_last = line[..at].iter().rev().take(LONGEST_CLAUSE).find(is_a_value).map(|last| last.tokens.end);
    let ends_the_line = spot.atoms.end == cut.line_of(spot.atoms.start).end;
    let ends_a_label = |token: usize| cut.tokens[token].text.ends_with([':', '：']);
    let has_a_colon = spot.tokens.start > tokens.start && ends_a_label(spot.tokens.start - 1);
    let is_the_only_colon = || {
        spot.tokens.start - tokens.start <= LONGEST_CLAUSE && !(tokens.start..spot.tokens.start - 1).any(ends_a_label)
    };
    let (start, setting) = match after_the_last {
        _ if has_a_colon && ends_the_line && is_the_only_colon() => (tokens.start, Setting::AfterColon),
        None if ends_the_line && spot.tokens.start - tokens.start <= LONGEST_LABEL && !is_a_sentence(cut, spot) => {
            (tokens.start, Setting::AfterLabel)
        }
        _ => {
            let start = start_of_the_clause(
                cut,
                after_the_last.unwrap_or(tokens.start).min(spot.tokens.start)..spot.tokens.start,
            );
            let is_stated = spot.tokens.start - start <= LONGEST_LABEL && is_exact_and_final(cut, line, at, &tokens);
            let follows_a_value = after_the_last == Some(start) && !cut.tokens[start - 1].text.ends_with('.');
            (start, if is_stated { Setting::Stated { follows_a_value } } else { Setting::Running })
        }
    };
    // A year that the sentence names further off belongs to the key too.
    let years = line.iter().take(LONGEST_CLAUSE).filter(|other| {
        other.claimed.is_year()
            && other.atoms != spot.atoms
            && !(start..spot.tokens.start).contains(&other.tokens.start)
    });
    let own = Some(start..spot.tokens.start).filter(|own| !own.is_empty()).map(|own| Step::quoted(&cut.text_of(own)));
    let steps = own
        .filter(|own| own.wording.has_letters())
        .map(|own| years.map(|year| Step::required(&year.claimed.text)).chain([own]));
    Keyed { key: Key::of(steps.into_iter().flatten()), setting }
}

/// Whether a value has its cents, so that it is not rounded, and nothing that might qualify it follows: only the end of
/// its sentence, or a few words and another value.
fn is_exact_and_final(cut: &Cut, line: &[Spot], at: usize, tokens: &Range<usize>) -> bool {
    let (spot, end) = (&line[at], line[at].tokens.end);
    let last = &cut.tokens[end - 1].text;
    let is_in_a_list = || {
        let goes_on = last.ends_with(',') || cut.tokens[end].text == "and";
        goes_on && line.get(at + 1).is_some_and(|next| next.tokens.start.saturating_sub(end) <= LONGEST_LABEL)
    };
    spot.claimed.amount().is_some_and(|amount| amount.has_cents() && !amount.is_rough && amount.power.is_none())
        && (end >= tokens.end || last.ends_with(['.', ';', '!']) || is_in_a_list())
}

/// A label ends with no "is" or "was", and its value with no full stop.
fn is_a_sentence(cut: &Cut, spot: &Spot) -> bool {
    let before = spot.atoms.start.checked_sub(1).map(|before| &cut.atoms[before]);
    cut.tokens[spot.tokens.end - 1].text.ends_with('.')
        || before.is_some_and(|before| {
            before.text.len() > 1
                && g6_page::wording::Wording::of([before]).is_empty()
                && before.row == cut.atoms[spot.atoms.start].row
        })
}

fn start_of_the_clause(cut: &Cut, tokens: Range<usize>) -> usize {
    let mut near = tokens.clone().rev().take(LONGEST_CLAUSE);
    let end_of_the_last = near.find(|&token| cut.tokens[token].text.ends_with(['.', ';', '!', '?']));
    end_of_the_last.map_or(tokens.start.max(tokens.end.saturating_sub(LONGEST_CLAUSE)), |end| end + 1)
}

/// A box's label follows it, unless the line ends with a box.
fn key_of_a_box(cut: &Cut, line: &[Spot], at: usize, tokens: &Range<usize>) -> Keyed {
    let is_a_box = |spot: &&Spot| spot.claimed.tick().is_some();
    let own = &line[at].tokens;
    let before = line[..at].iter().rfind(is_a_box).map_or(tokens.start, |last| last.tokens.end)..own.start;
    let after = own.end..line[at + 1..].iter().find(is_a_box).map_or(tokens.end, |next| next.tokens.start);
    let ends_with_a_box = line.last().filter(is_a_box).is_some_and(|last| last.tokens.end == tokens.end);
    let in_one_cell = after
        .clone()
        .take_while(|&token| cut.tokens[token].cell == cut.tokens[after.start].cell)
        .take(LONGEST_CLAUSE)
        .count();
    let label = if ends_with_a_box {
        before.start.max(before.end.saturating_sub(LONGEST_CLAUSE)).min(before.end)..before.end
    } else {
        after.start..after.start + in_one_cell
    };
    Keyed { key: Key::of([Step::quoted(&cut.text_of(label))]), setting: Setting::AfterColon }
}
