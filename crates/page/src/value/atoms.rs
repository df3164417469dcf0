//! The smallest things that are compared: runs of letters, and numbers with their separators and signs.
//!
//! "RM-4.80" is the word "rm" and the negative number "4.80". Readers and models put spaces in different places, so
//! several atoms on one side may equal one on the other: each atom lists the [`Key`]s of the spans that begin with it.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::sign::{self, Setting, Sign};
use super::{Key, Notation, Unit, amount, keys};
use crate::script;
use crate::words;

/// A sign and a currency may stand so many words from their number, as in "- EUR 45.10".
const WORDS_AROUND: usize = 3;

#[derive(Clone, Debug)]
pub struct Atom {
    /// Case-folded.
    pub text: String,
    pub is_number: bool,
    pub sign: Sign,
    /// A dash or a triangle before it, which its document must explain.
    pub(super) open_mark: Option<char>,
    /// A currency sign or a per cent sign beside a number, or the currency that letters with a sign name, as "R$" does.
    pub unit: Option<Unit>,
    /// The currency that a word such as "TRY" names, if its document uses that.
    pub(super) may_name: Option<Unit>,
    /// Whether a point follows it, as one does "14.03." and the "4." of "4. 3. 2026".
    pub(super) ends_with_a_point: bool,
    /// Whether the box that it stands for is ticked.
    pub tick: Option<bool>,
    /// Whether it goes on with the identifier before it, as "204" does in "INV-204" and not in "No:204".
    pub is_attached: bool,
    /// A footnote mark or an exponent.
    pub is_raised: bool,
    /// The words that it was cut from: one, but for a number that is grouped with spaces.
    pub words: Range<usize>,
    pub row: usize,
    pub keys: Vec<Key>,
    /// One bit for each key, which rules out most pairs of atoms at a glance.
    pub filter: u64,
}

/// A word on either side.
pub struct Piece<'a> {
    pub text: &'a str,
    pub row: usize,
    pub is_raised: bool,
    /// Whether only a thin space parts it from the word before, as between the thousands of "12 480,90".
    pub follows_closely: bool,
    /// Whether it is in one cell, or one phrase, with the word before.
    pub follows: bool,
    /// Whether it is the first of a line outside any table.
    pub opens_a_line: bool,
}

impl Atom {
    fn new(text: String, is_number: bool) -> Self {
        Self {
            text,
            is_number,
            sign: Sign::Plus,
            open_mark: None,
            unit: None,
            may_name: None,
            ends_with_a_point: false,
            tick: None,
            is_attached: false,
            is_raised: false,
            words: 0..0,
            row: 0,
            keys: Vec::new(),
            filter: 0,
        }
    }

    pub fn is_negation(&self) -> bool {
        !self.is_number && words::is_negation(&self.text)
    }

    pub fn digits(&self) -> impl Iterator<Item = u8> {
        self.text.bytes().filter(u8::is_ascii_digit)
    }

    /// The fewest atoms on each side that are equal from here on. A date is taken whole, since "4 Mar" is "4 March".
    pub fn equal_spans(&self, other: &Self) -> Option<(usize, usize)> {
        if self.filter & other.filter == 0 {
            return None;
        }
        let pairs = self.keys.iter().flat_map(|mine| {
            other.keys.iter().filter(|theirs| theirs.hash == mine.hash).map(move |theirs| (mine, theirs))
        });

        let ranked = pairs.min_by_key(|(mine, theirs)| (!mine.is_date, mine.atoms + theirs.atoms));
        ranked.map(|(mine, theirs)| (mine.atoms, theirs.atoms))
    }
}

pub fn of(pieces: &[Piece]) -> Vec<Atom> {
    let (mut atoms, mut ahead_of_the_last) = (Vec::<Atom>::new(), Lead::default());
    for (at, piece) in pieces.iter().enumerate() {
        let characters = plain(piece.text);
        for (index, (mut atom, span)) in cut(piece.text, &characters).into_iter().enumerate() {
            (atom.words, atom.row) = (at..at + 1, piece.row);
            atom.is_raised |= piece.is_raised && index == 0;
            if !atom.is_number {
                atoms.push(atom);
                continue;
            }
            let may_join = span.start == 0
                && piece.follows_closely
                && !atom.is_raised
                && at > 0
                && pieces[at - 1].text.ends_with(char::is_numeric);
            match atoms.pop_if(|last| may_join && amount::is_next_group(&last.text, &atom.text)) {
                Some(last) => {
                    atom =
                        Atom { text: format!("{}'{}", last.text, atom.text), words: last.words.start..at + 1, ..last }
                }
                None => ahead_of_the_last = Lead::of(pieces, at, &characters[..span.start]),
            }
            let behind = behind(pieces, at, &characters[span.end..]);
            let Lead { text: ahead, opens_a_line } = &ahead_of_the_last;
            let setting = Setting { ahead, number: &atom.text, behind: &behind, opens_a_line: *opens_a_line };
            let (sign, open_mark, unit) = (setting.sign(), setting.open_mark(), setting.unit());
            atoms.push(Atom { sign, open_mark, unit, ..atom });
        }
    }
    atoms
}

/// In characters. A sign or a currency stands no further from its number.
const CHARACTERS_AROUND: usize = 24;

/// The words of its phrase just before a number.
#[derive(Default)]
struct Lead {
    text: String,
    opens_a_line: bool,
}

impl Lead {
    fn of(pieces: &[Piece], at: usize, in_its_word: &[char]) -> Self {
        let first = at - pieces[1..=at].iter().rev().take(WORDS_AROUND).take_while(|piece| piece.follows).count();
        let words = pieces[first..at].iter().flat_map(|piece| [plain(piece.text), vec![' ']]).flatten();
        let near = &in_its_word[in_its_word.len().saturating_sub(CHARACTERS_AROUND)..];
        let text = if near.len() < in_its_word.len() {
            near.iter().collect()
        } else {
            words.chain(near.iter().copied()).collect()
        };
        Self { text, opens_a_line: pieces[first].opens_a_line }
    }
}

fn behind(pieces: &[Piece], at: usize, in_its_word: &[char]) -> String {
    let words = pieces[at + 1..].iter().take(WORDS_AROUND).take_while(|piece| piece.follows && !piece.is_raised);
    let words = words.flat_map(|piece| [vec![' '], plain(piece.text)]).flatten();
    in_its_word
        .iter()
        .copied()
        .chain(words)
        .take_while(|&character| character != RAISED)
        .take(CHARACTERS_AROUND)
        .collect()
}

/// Of a short text, such as a cell's or a JSON value's. They have no keys yet.
pub fn of_text(text: &str) -> Vec<Atom> {
    let piece =
        |text| Piece { text, row: 0, is_raised: false, follows_closely: true, follows: true, opens_a_line: false };
    let text = text.replace(crate::NOT_TICKED, "☐");
    let words =
        text.split(|character: char| character.is_whitespace() && !matches!(character, '\u{202f}' | '\u{2009}'));
    let mut atoms = of(&words.filter(|word| !word.is_empty()).map(piece).collect::<Vec<_>>());
    // The "T" between an ISO date and its time is not printed.
    if let [date, between, time, ..] = &atoms[..]
        && date.is_number
        && between.text == "t"
        && time.text.contains(':')
    {
        atoms.remove(1);
        atoms.truncate(2);
    }
    atoms
}

pub fn add_keys(atoms: &mut [Atom], notation: Notation) {
    for at in 0..atoms.len() {
        let keys = keys::keys(&atoms[at..], notation);
        atoms[at].filter = keys.iter().fold(0, |filter, key| filter | 1 << (key.hash % 64));
        atoms[at].keys = keys;
    }
}

/// Raised digits are kept apart from plain ones by a control character.
const RAISED: char = '\u{1d}';

fn plain(text: &str) -> Vec<char> {
    let mut characters = Vec::new();
    for (character, before) in text.chars().zip([' '].into_iter().chain(text.chars())) {
        let is_raised = |character: char| matches!(character, '¹' | '²' | '³' | '⁰' | '⁴'..='⁻');
        characters.extend((is_raised(character) && !is_raised(before)).then_some(RAISED));
        match character {
            '−' | '–' | '‑' | '‐' | '‒' | '⁻' => characters.push('-'),
            '^' if before == '0' => characters.push(RAISED),
            '٪' => characters.push('%'),
            // These only say which way the text runs.
            '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {}
            '’' | '‘' | 'ʼ' | '٬' => characters.push('\''),
            '٫' => characters.push('.'),
            // Spaces that only ever stand between thousands.
            '\u{202f}' | '\u{2009}' => characters.push('\''),
            'ß' => characters.extend(['s', 's']),
            _ if character.is_ascii() => characters.push(character.to_ascii_lowercase()),
            _ => characters.extend(western_digit(character).unwrap_or(character).nfkc().flat_map(char::to_lowercase)),
        }
    }
    characters.into_iter().nfc().collect()
}

/// Arabic, Persian, Devanagari, Bengali and Thai digits.
fn western_digit(character: char) -> Option<char> {
    [0x660, 0x6f0, 0x966, 0x9e6, 0xe50]
        .into_iter()
        .find_map(|zero| char::from_digit(u32::from(character).checked_sub(zero)?, 10))
}

fn tick_of(word: &str) -> Option<bool> {
    match word {
        crate::TICKED | "[X]" | "☑" | "☒" => Some(true),
        crate::NOT_TICKED | "☐" => Some(false),
        _ => None,
    }
}

/// A word's atoms, each with its characters. Numbers have no sign or unit yet.
fn cut(word: &str, characters: &[char]) -> Vec<(Atom, Range<usize>)> {
    if let Some(is_ticked) = tick_of(word) {
        let text = if is_ticked { "☑" } else { "☐" };
        return vec![(Atom { tick: Some(is_ticked), ..Atom::new(text.into(), false) }, 0..0)];
    }
    let (mut atoms, mut at) = (Vec::new(), 0);
    while at < characters.len() {
        let (ahead, rest) = characters.split_at(at);
        let (number, currency) = (length_of_a_number(ahead, rest), spelt_currency(ahead, rest));
        let Some(length) = number.or(currency.map(|(length, _)| length)).or_else(|| length_of_a_word(rest)) else {
            at += 1;
            continue;
        };
        let is_attached = match ahead {
            [.., last, '-' | '/' | '_'] | [.., last] => last.is_alphanumeric() && !script::is_unspaced(*last),
            [] => false,
        } && !script::is_unspaced(rest[0]);
        let atom = Atom {
            is_raised: matches!(ahead, [.., RAISED] | [.., RAISED, '-' | '+']),
            is_attached,
            ends_with_a_point: rest.get(length) == Some(&'.'),
            ..Atom::new(String::new(), number.is_some())
        };
        if number.is_some() {
            atoms.extend(numbers(&rest[..length], at, &atom));
        } else {
            let text: String =
                rest[..length].iter().filter(|&&own| own.is_alphanumeric() || is_combining_mark(own)).collect();
            let (unit, may_name) = (currency.map(|(_, unit)| unit), Unit::of_wordlike(&text, word));
            atoms.push((Atom { text, unit, may_name, ..atom }, at..at + length));
        }
        at += length;
    }
    atoms
}

/// The numbers in a run of digits and separators, which begins at the character `start`.
fn numbers(run: &[char], start: usize, like: &Atom) -> Vec<(Atom, Range<usize>)> {
    let (text, mut end) = (run.iter().collect::<String>(), 0);
    let number = |part: &str| {
        let from = end + text[end..].find(part).unwrap_or(0);
        end = from + part.len();
        let text = if part.starts_with('.') { format!("0{part}") } else { part.replace('+', "") };
        (Atom { text, ..like.clone() }, start + from..start + end)
    };
    keys::unglued(&text).into_iter().filter(|part| !part.is_empty()).map(number).collect()
}

fn length_of_a_number(ahead: &[char], rest: &[char]) -> Option<usize> {
    let is_digit = |at: usize| rest.get(at).is_some_and(char::is_ascii_digit);
    let goes_on = |last: &char| last.is_alphanumeric() || *last == '.';
    if !(is_digit(0) || (rest[0] == '.' && is_digit(1) && !ahead.last().is_some_and(goes_on))) {
        return None;
    }
    let is_a_separator = |at: usize| matches!(rest[at], '.' | ',' | '\'' | ':' | '/' | '-') && is_digit(at + 1);
    let length = (1..rest.len()).find(|&at| !is_digit(at) && !is_a_separator(at)).unwrap_or(rest.len());
    let is_free = !ahead.last().is_some_and(|last| last.is_alphanumeric());
    Some(length + length_of_an_exponent(&rest[..length], &rest[length..]).filter(|_| is_free).unwrap_or(0))
}

/// "4.2E3" and "1e-5" have one. "12E3" and "4E-12-B" are codes.
fn length_of_an_exponent(mantissa: &[char], rest: &[char]) -> Option<usize> {
    const MOST_DIGITS: usize = 3;
    let has_a_sign = matches!(rest, ['e', '-' | '+', ..]);
    let has_a_fraction = matches!(mantissa, [_, '.' | ',', fraction @ ..] if fraction.iter().all(char::is_ascii_digit));
    let start = 1 + usize::from(has_a_sign);
    let digits =
        rest.strip_prefix(&['e']).and(rest.get(start..))?.iter().take_while(|own| own.is_ascii_digit()).count();
    let runs_on = rest.get(start + digits).is_some_and(|&next| next.is_alphanumeric() || next == '-');
    let is_one = has_a_fraction || (has_a_sign && mantissa.len() == 1);
    (is_one && (1..=MOST_DIGITS).contains(&digits) && !runs_on).then_some(start + digits)
}

/// A currency that is written with letters and other signs, as "US$" and "S/" are.
fn spelt_currency(ahead: &[char], rest: &[char]) -> Option<(usize, Unit)> {
    const LONGEST: usize = 6;
    ahead.last().is_none_or(|&last| sign::ends_a_currency(last)).then_some(())?;
    let length = rest.iter().take(LONGEST + 1).take_while(|&&own| !sign::ends_a_currency(own)).count();
    let letters = rest[..length].iter().filter(|own| own.is_alphabetic()).count();
    (0 < letters && letters < length).then_some(())?;
    Some((length, Unit::of_word(rest[..length].iter().collect::<String>().trim_end_matches('.'))?))
}

/// In a script without spaces, each character is a word.
fn length_of_a_word(rest: &[char]) -> Option<usize> {
    let is_letter = |at: usize| {
        rest.get(at).is_some_and(|&own| (own.is_alphabetic() || is_combining_mark(own)) && !script::is_unspaced(own))
    };
    if !is_letter(0) {
        return rest[0].is_alphanumeric().then_some(1);
    }
    (1..).find(|&at| !(is_letter(at) || (rest.get(at) == Some(&'\'') && is_letter(at + 1))))
}
