//! What each kind of private thing looks like in a line of text, as a reader would spell it.

use std::ops::{Range, RangeInclusive};

use super::{Kind, named};
use crate::text::pattern;

/// Each country's code and the length of its account numbers, from the IBAN registry.
const IBAN_LENGTHS: &str = "AD24 AE23 AL28 AT20 AZ28 BA20 BE16 BG22 BH22 BR29 BY28 CH21 CR22 CY28 CZ24 DE22 DK18 DO28 \
                            EE20 EG29 ES24 FI18 FO18 FR27 GB22 GE22 GI23 GL18 GR27 GT28 HR21 HU28 IE22 IL23 IQ23 IS26 \
                            IT27 JO30 KW30 KZ20 LB28 LC32 LI21 LT20 LU20 LV21 MC27 MD24 ME22 MK19 MR27 MT31 MU30 NL18 \
                            NO15 PK24 PL28 PS29 PT25 QA29 RO24 RS22 SA24 SE24 SI19 SK24 SM27 TN24 TR26 UA29 VA22 XK20";
/// A string without a prefix or a label must be this long to count as a key.
const SHORTEST_RANDOM: usize = 20;
/// The oldest cards in use have this many digits.
const SHORTEST_CARD: usize = 13;
/// From a local number with its area code to the longest that the international plan allows.
const PHONE_DIGITS: RangeInclusive<usize> = 8..=15;
/// A reader takes a digit for a letter now and then. With more letters than this, the text is no number.
const MOST_MISREAD: usize = 2;

/// In bytes of the text, where a tab stands for a wide gap.
pub fn find(kind: Kind, with_tabs: &str) -> Vec<Range<usize>> {
    let text = &with_tabs.replace('\t', " ");
    let all = |pattern: &regex_lite::Regex| pattern.find_iter(text).map(|found| found.range()).collect::<Vec<_>>();
    match kind {
        Kind::Secret => secrets(with_tabs),
        Kind::Email => all(pattern!(
            r"(?:[^\s@<>()\[\]\x22':=,;]+[-._]\n)?[^\s@<>()\[\]\x22':=,;]+\s?@\s?[^\s@.]+(?:\s?\.[A-Za-z0-9-]+|-\n[A-Za-z0-9]+)*\s?[.,][A-Za-z]{2,}\b"
        )),
        Kind::Card => cards(text).into_iter().chain(card_codes(text)).collect(),
        Kind::Iban => ibans(text),
        Kind::Phone => phones(text),
    }
}

fn secrets(text: &str) -> Vec<Range<usize>> {
    let prefixed = pattern!(
        r"(?x)
        \b(?: (?:sk|pk|rk)[-_] | gh[pousr][_\ ] | github_pat_ | g[lI1]pat- | xox[abprs]-
            | (?:npm|hf|whsec|shpat|dop_v1)_ | pyp[il]- | SG\. | ya29\. ) [\w.+/=-]{10,}
        | \b(?:AK[Il1]A|AS[Il1]A|A[Il1]za|eyJ) [\w.+/=-]{12,}"
    );
    let strings = pattern!(r"[A-Za-z0-9+/_=-]+").find_iter(text).filter(|found| found.len() >= SHORTEST_RANDOM);
    let random = strings.filter_map(|found| {
        // "NAME=value" is judged by its value.
        let start = found.as_str().trim_end_matches('=').rfind('=').map_or(0, |at| at + 1);
        is_random(&found.as_str()[start..]).then(|| found.start() + start..found.end())
    });
    let with_digit_or_capital = |found: &regex_lite::Match| {
        found.as_str().chars().skip(4).any(|character| character.is_ascii_digit() || character.is_ascii_uppercase())
    };
    let known = prefixed.find_iter(text).filter(with_digit_or_capital).map(|found| found.range());
    known.chain(named::values(text)).chain(random).collect()
}

/// How often the text changes between digits, capitals and small letters, as a share of its length. The capital that
/// begins a word is no change.
fn restlessness(text: &str) -> f32 {
    let class = |byte: &u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase());
    let (bytes, mut changes) = (text.as_bytes(), 0);
    for at in (1..bytes.len()).filter(|&at| bytes[at].is_ascii_alphanumeric() && bytes[at - 1].is_ascii_alphanumeric())
    {
        let begins_a_word = |start: usize| {
            bytes[start].is_ascii_uppercase()
                && bytes.get(start + 1..start + 3).is_some_and(|next| next.iter().all(u8::is_ascii_lowercase))
        };
        changes +=
            usize::from(class(&bytes[at]) != class(&bytes[at - 1]) && !begins_a_word(at - 1) && !begins_a_word(at));
    }
    changes as f32 / text.len().max(1) as f32
}

/// Random letters and digits change about every other character, and random hexadecimal nearly as often. Names in
/// programs hardly do. An identifier in the form 8-4-4-4-12 is taken to be public.
fn is_random(text: &str) -> bool {
    const LEAST_RESTLESSNESS: f32 = 0.24;
    let is_uuid = text.split('-').map(str::len).eq([8, 4, 4, 4, 12]);
    text.len() >= SHORTEST_RANDOM && !is_uuid && restlessness(text) >= LEAST_RESTLESSNESS
}

/// A reader may break a key into pieces, each too short to be judged as strictly as a whole.
pub fn is_piece_of_a_key(word: &str) -> bool {
    const SHORTEST_PIECE: usize = 4;
    const LEAST_RESTLESSNESS: f32 = 0.2;
    word.len() >= SHORTEST_PIECE && word.is_ascii() && restlessness(word) >= LEAST_RESTLESSNESS
}

/// The last few characters of a wrapped key are too few to look random, but they are no plain word.
pub fn could_end_a_key(word: &str) -> bool {
    let is_key_like =
        word.chars().all(|character| character.is_ascii_alphanumeric() || "+/_=-.\"',;".contains(character));
    is_key_like
        && word.contains(char::is_alphanumeric)
        && (word.len() <= 3
            || word.chars().skip(1).any(|character| character.is_ascii_digit() || character.is_ascii_uppercase()))
}

/// Such as "PORT=8080", which begins a setting of its own.
pub fn is_assignment(word: &str) -> bool {
    pattern!(r"^[A-Z][A-Z0-9_]{2,}=[^=]").is_match(word)
}

fn cards(text: &str) -> Vec<Range<usize>> {
    let accounts = ibans(text);
    let numbers = pattern!(r"\b(?:[\dOIlSB]{4}(?:[\s.-]?[\dOIlSB]){8,12}(?: \d{3}\b)?|\d{17,19})\b").find_iter(text);
    let own = numbers.filter(|found| !accounts.iter().any(|account| account.contains(&found.start())));
    own.filter(|found| is_card(found.as_str())).map(|found| found.range()).collect()
}

/// The three or four digits that are a card's security code by their label.
fn card_codes(text: &str) -> Vec<Range<usize>> {
    let labelled = pattern!(
        r"(?i)\b(?:cv[vc]2?|csc|security code|card code|prüfziffer|prüfnummer|cryptogramme)\b[\s:.#]*(\d{3,4})\b"
    );
    labelled.captures_iter(text).filter_map(|found| Some(found.get(1)?.range())).collect()
}

/// A digit, or the one that a reader took for this letter.
fn digit(character: char) -> Option<u32> {
    match character {
        'O' => Some(0),
        'I' | 'l' => Some(1),
        'S' => Some(5),
        'B' => Some(8),
        _ => character.to_digit(10),
    }
}

/// One wrong digit always breaks the check digit, so that is asked only of a number whose shape says nothing.
fn is_card(written: &str) -> bool {
    let digits: Vec<u32> = written.chars().filter_map(digit).collect();
    let groups: Vec<usize> = written.split([' ', '\n', '.', '-']).map(str::len).collect();
    if digits.len() < SHORTEST_CARD || written.chars().filter(char::is_ascii_alphabetic).count() > MOST_MISREAD {
        return false;
    }
    let doubled = |(place, &digit): (usize, &u32)| if place % 2 == 1 { digit * 2 % 10 + digit / 5 } else { digit };
    let passes_check = digits.iter().rev().enumerate().map(doubled).sum::<u32>() % 10 == 0;
    let is_issued = matches!(
        (digits.len(), &digits[..]),
        (16, [4, ..] | [5, 1..=5, ..] | [2, 2..=7, ..] | [6, 0 | 2 | 5, ..] | [3, 5, ..]) | (15, [3, 4 | 7, ..])
    );
    matches!(groups[..], [4, 4, 4, 4] | [4, 4, 4, 4, 3] | [4, 6, 4 | 5])
        || (is_issued && groups.len() <= 5)
        || (passes_check && (3..=6).contains(&digits[0]) && groups.len() <= 5)
}

/// A country's code, two check digits, and about as many more characters as that country's accounts have.
fn ibans(text: &str) -> Vec<Range<usize>> {
    let starts = pattern!(r"(?:\b|IBAN)([A-Z]{2}) ?[\dOIlSB]{2}").captures_iter(text).filter_map(|found| found.get(1));
    let whole = |country: regex_lite::Match| {
        let length: usize =
            IBAN_LENGTHS.split(' ').find_map(|entry| entry.strip_prefix(country.as_str()))?.parse().ok()?;
        let rest = text[country.start()..]
            .char_indices()
            .take_while(|(_, character)| character.is_ascii_alphanumeric() || character.is_whitespace());
        let characters: Vec<(usize, char)> =
            rest.filter(|(_, character)| !character.is_whitespace()).take(length).collect();
        let digits = characters.iter().filter(|(_, character)| character.is_ascii_digit()).count();
        let small_letters = characters.iter().filter(|(_, character)| character.is_ascii_lowercase()).count();
        (characters.len() + 1 >= length && digits * 2 >= length && small_letters <= MOST_MISREAD)
            .then(|| country.start()..country.start() + characters[characters.len() - 1].0 + 1)
    };
    starts.filter_map(whole).collect()
}

fn phones(text: &str) -> Vec<Range<usize>> {
    let written = pattern!(
        r"(?x) (\+\ ?\d{1,3} (?:[\ \n./-]{0,2}\(?\d{1,5}\)?){2,6})
        | (\(\d{2,5}\)\s?\d{3,4}[\s.-]{0,2}\d{3,4}\b)
        | (\b\d{3}[.-]\d{3}[.-]\d{4}\b)
        | (\b0\d{1,4}(?:[\ /-]\d{2,8}){1,4}\b)
        | (?i:\b(?:tel|phone|telephone|mobile|cell|fax|call)\b[.:\ ]{1,3}) (\d[\d\ ./-]{5,16}\d)"
    );
    let numbers = written.captures_iter(text).filter_map(|found| (1..=5).find_map(|group| found.get(group)));
    let is_phone = |found: &regex_lite::Match| {
        let is_inside_a_number = text[..found.start()]
            .trim_end_matches([' ', '-', '/', '.', ':'])
            .ends_with(|character: char| character.is_ascii_digit())
            && found.as_str().starts_with('0');
        let is_date = pattern!(r"^\d\d[/-]\d\d[/-]\d\d").is_match(found.as_str());
        let digits = |text: &str| text.bytes().filter(u8::is_ascii_digit).count();
        // What follows on the next line may be another number, so either length will do.
        found.as_str().lines().take(1).chain([found.as_str()]).any(|number| PHONE_DIGITS.contains(&digits(number)))
            && !is_inside_a_number
            && !is_date
    };
    numbers.filter(is_phone).map(|found| found.range()).collect()
}
