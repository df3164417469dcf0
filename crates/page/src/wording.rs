//! What the words of a label, a heading or a key mean.

use std::sync::LazyLock;

use serde::Deserialize;
use serde::de::IntoDeserializer;

use crate::languages::{KNOWN, without_accents};
use crate::value::atoms::{self, Atom};
use crate::value::{Unit, is_year};

/// In words.
const LONGEST_PHRASE: usize = 4;
/// A shorter word with one wrong letter is often another word.
const SHORTEST_TO_MISREAD: usize = 7;
/// Of the two words that a reader may have run together, as in "SalesTax".
const SHORTEST_GLUED: usize = 3;

/// A sense that some rule asks for.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Term {
    Total,
    Grand,
    Subtotal,
    Net,
    Due,
    Tax,
    Tip,
    Service,
    Suggested,
    Discount,
    Savings,
    Shipping,
    Paid,
    Change,
    Rounding,
    Including,
    Excluding,
    Quantity,
    Rate,
    Date,
    Invoice,
    Receipt,
    Number,
    Opening,
    Closing,
    Balance,
    Debit,
    Credit,
    Price,
    Each,
    Amount,
    Description,
    Currency,
    PerShare,
    /// Of another bill or period than this one.
    Earlier,
    /// Marks a value that stands beside the bill's own: a minimum, an instalment, a withheld tax or a day of travel.
    Aside,
    /// These two are ways to pay.
    Cash,
    Card,
    /// A word that says nothing, such as "of". The terms after it are no part of a bill's arithmetic.
    Filler,
    Vendor,
    Customer,
    /// Whom the goods go to.
    Consignee,
    /// Any other person or firm that a paper names.
    Party,
    Address,
    Street,
    /// A town, a state or a country.
    Locality,
    Postcode,
    /// Stands before the number of a form's box or line.
    Box,
    Code,
    Phone,
    Account,
    Reference,
    /// Of a program, or a contract's clause or a book's section.
    Version,
    Clause,
    Birth,
    Result,
    Period,
    Year,
}

impl Term {
    fn named(sense: &str) -> Option<Self> {
        Self::deserialize(sense.into_deserializer()).map_err(|_: serde::de::value::Error| ()).ok()
    }
}

/// One word, or one sense of a known phrase: "Rechnungsdatum" gives the tokens "invoice" and "date".
#[derive(Clone, Debug, PartialEq)]
pub struct Token {
    /// In small letters, without accents. All tokens of a phrase have the whole phrase here.
    pub spelling: String,
    /// An English word, in the singular.
    pub sense: String,
    pub term: Option<Term>,
}

impl Token {
    fn unknown(word: &str) -> Self {
        Self { spelling: word.into(), sense: singular(word), term: None }
    }

    pub fn is(&self, terms: &[Term]) -> bool {
        self.term.is_some_and(|term| terms.contains(&term))
    }

    pub fn is_number(&self) -> bool {
        self.spelling.starts_with(|first: char| first.is_ascii_digit())
    }

    fn bill_term(&self) -> Option<Term> {
        self.term.filter(|&term| term <= Term::Filler)
    }
}

pub fn singular(word: &str) -> String {
    match (word.strip_suffix("ies"), word.strip_suffix('s')) {
        (Some(stem), _) if stem.len() > 2 => format!("{stem}y"),
        (_, Some(stem)) if stem.len() > 2 && !stem.ends_with('s') => stem.into(),
        _ => word.into(),
    }
}

/// The words of a label, a heading or a key, without those that say nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Wording {
    pub tokens: Vec<Token>,
    /// How many of its words mean nothing on a bill. Numbers and single letters do not count.
    pub unknown: usize,
}

/// A key as words: "amountDue" is "amount Due", and "SSNCode" is "SSN Code".
pub fn spaced(key: &str) -> String {
    let (characters, mut spaced) = (key.chars().collect::<Vec<_>>(), String::new());
    for (at, &character) in characters.iter().enumerate() {
        let ends_capitals =
            spaced.ends_with(char::is_uppercase) && characters.get(at + 1).is_some_and(|next| next.is_lowercase());
        let begins_a_word = character.is_uppercase() && (spaced.ends_with(char::is_lowercase) || ends_capitals);
        spaced.extend(begins_a_word.then_some(' '));
        spaced.push(if character == '_' { ' ' } else { character });
    }
    spaced
}

impl Wording {
    pub fn of_key(key: &str) -> Self {
        Self::of_text(&spaced(key))
    }

    pub fn of_text(text: &str) -> Self {
        Self::of(&atoms::of_text(text))
    }

    pub fn of<'a>(atoms: impl IntoIterator<Item = &'a Atom>) -> Self {
        let is_word = |atom: &&Atom| {
            let unit = atom.unit.filter(|_| !atom.is_number).or_else(|| Unit::of_word(&atom.text));
            atom.tick.is_none() && !atom.is_raised && unit.is_none_or(|unit| unit == Unit::Percent)
        };
        let words: Vec<String> = atoms.into_iter().filter(is_word).map(|atom| without_accents(&atom.text)).collect();
        let (mut wording, mut rest) = (Self::default(), &words[..]);
        while !rest.is_empty() {
            // The letter of "line 25d" or "vitamin A" is no article.
            let follows_a_number = wording.tokens.last().is_some_and(Token::is_number);
            let is_an_index = rest[0].len() == 1 && !wording.is_empty() && (follows_a_number || rest.len() == 1);
            let (length, tokens) = match phrase_at(rest) {
                (1, tokens) if is_an_index && tokens.iter().all(|own| own.is(&[Term::Filler])) => {
                    (1, vec![Token::unknown(&rest[0])])
                }
                phrase => phrase,
            };
            let is_telling = rest[0].chars().count() > 1 && rest[0].starts_with(char::is_alphabetic);
            wording.unknown += usize::from(is_telling && tokens.iter().any(|token| token.bill_term().is_none()));
            wording.tokens.extend(tokens.into_iter().filter(|token| !token.is(&[Term::Filler])));
            rest = &rest[length..];
            // "FY2025" says no more than "2025".
            wording.tokens.pop_if(|last| last.is(&[Term::Year]) && rest.first().is_some_and(|next| is_year(next)));
        }
        wording
    }

    /// Only the known phrases of a long text, with no search for misread ones, which is quick.
    pub fn exactly_of(words: &[&Atom]) -> Self {
        let words: Vec<String> = words.iter().map(|word| without_accents(&word.text)).collect();
        let pairs = words.windows(2).map(<[String]>::concat);
        Self {
            tokens: words.iter().cloned().chain(pairs).filter_map(|phrase| known(&phrase)).flatten().collect(),
            unknown: 0,
        }
    }

    pub fn joined(&self, other: &Self) -> Self {
        Self { tokens: [&self.tokens[..], &other.tokens].concat(), unknown: self.unknown + other.unknown }
    }

    pub fn is_empty(&self) -> bool {
        self.tokens.is_empty()
    }

    pub fn has(&self, term: Term) -> bool {
        self.has_any(&[term])
    }

    pub fn has_any(&self, terms: &[Term]) -> bool {
        self.tokens.iter().any(|token| token.is(terms))
    }

    /// Whether it has no terms of a bill but these. It may have unknown words.
    pub fn has_only(&self, terms: &[Term]) -> bool {
        self.tokens.iter().filter_map(Token::bill_term).all(|term| terms.contains(&term))
    }

    /// Whether each of its words is one of these terms.
    pub fn is_made_of(&self, terms: &[Term]) -> bool {
        self.tokens.iter().all(|token| token.is(terms))
    }

    /// Whether it says more than a bill's terms do, as "state tax" and "tax 2" do.
    pub fn has_words_of_its_own(&self) -> bool {
        self.unknown > 0 || self.numbers().next().is_some()
    }

    pub fn has_letters(&self) -> bool {
        self.tokens.iter().any(|token| token.spelling.starts_with(char::is_alphabetic))
    }

    pub fn numbers(&self) -> impl Iterator<Item = &str> {
        self.tokens.iter().filter(|token| token.is_number()).map(|token| token.spelling.as_str())
    }

    pub fn starts_with(&self, term: Term) -> bool {
        self.tokens.first().is_some_and(|token| token.is(&[term]))
    }

    pub fn ends_with_a_term(&self) -> bool {
        self.tokens.last().is_some_and(|token| token.bill_term().is_some())
    }

    /// Its words run together, in the singular.
    pub fn spelling(&self) -> String {
        let phrases = self.tokens.chunk_by(|a, b| a.spelling == b.spelling && a.sense != b.sense);
        phrases.map(|phrase| singular(&phrase[0].spelling)).collect()
    }

    pub fn is_spelt_like(&self, other: &Self) -> bool {
        !self.is_empty() && self.spelling() == other.spelling()
    }
}

/// The longest phrase that these words begin with: its length in words, and its tokens.
fn phrase_at(words: &[String]) -> (usize, Vec<Token>) {
    let word = words[0].as_str();
    // At a label's end these two are the ends of a range, and elsewhere they say nothing.
    if let Some((sense, term)) = match (word, words.len()) {
        ("from", 1) => Some(("opening", Term::Opening)),
        ("to", 1) => Some(("closing", Term::Closing)),
        ("from", _) => Some(("filler", Term::Filler)),
        _ => None,
    } {
        return (1, vec![Token { spelling: word.into(), sense: sense.into(), term: Some(term) }]);
    }
    if !word.starts_with(char::is_alphabetic) {
        return (1, vec![Token::unknown(word)]);
    }
    let mut lengths = (1..=LONGEST_PHRASE.min(words.len())).rev();
    let exact = lengths.find_map(|length| Some((length, known(&words[..length].concat())?)));
    let in_the_singular =
        || known(&singular(word)).filter(|tokens| tokens.iter().all(|token| token.bill_term().is_none()));
    let near = || in_the_singular().or_else(|| glued(word)).or_else(|| known(misread(word)?));
    exact.unwrap_or_else(|| (1, near().unwrap_or_else(|| vec![Token::unknown(word)])))
}

fn known(phrase: &str) -> Option<Vec<Token>> {
    let token = |sense: &String| Token { spelling: phrase.into(), sense: sense.clone(), term: Term::named(sense) };
    Some(KNOWN.senses.get(phrase)?.iter().map(token).collect())
}

/// Two terms of a bill that were run together.
fn glued(word: &str) -> Option<Vec<Token>> {
    (SHORTEST_GLUED..=word.len().checked_sub(SHORTEST_GLUED)?).find_map(|at| {
        let (first, second) = word.split_at_checked(at)?;
        let tokens = [known(first)?, known(second)?].concat();
        tokens.iter().all(|token| token.bill_term().is_some()).then_some(tokens)
    })
}

/// The term of a bill that a word was meant to be. That is a long word with one letter wrong, or any with letters that
/// print hardly tells apart, as in "Totai". No reader takes a narrow letter for a wide one, so "shopping" is not
/// "shipping".
fn misread(word: &str) -> Option<&'static str> {
    static BY_LENGTH: LazyLock<Vec<&str>> = LazyLock::new(|| {
        let is_of_a_bill = |sense: &String| Term::named(sense).is_some_and(|term| term <= Term::Filler);
        let of_bills = KNOWN.senses.iter().filter(|(_, senses)| senses.iter().all(is_of_a_bill));
        let mut phrases: Vec<&str> = of_bills.map(|(phrase, _)| phrase.as_str()).collect();
        phrases.sort_by_key(|phrase| (phrase.len(), *phrase));
        phrases
    });
    const SHORTEST_WITH_A_LOOK_ALIKE: usize = 5;
    const NARROW_LETTERS: &[u8] = b"fijlrt";
    let same_length = &BY_LENGTH[BY_LENGTH.partition_point(|phrase| phrase.len() < word.len())..];
    let is_near = |phrase: &&str| {
        let mut wrong = phrase.bytes().zip(word.bytes()).filter(|(a, b)| a != b);
        let looks_alike = |(a, b): (u8, u8)| {
            ["ilt", "aoe"].iter().any(|set| set.as_bytes().contains(&a) && set.as_bytes().contains(&b))
        };
        let is_as_wide = |(a, b): (u8, u8)| NARROW_LETTERS.contains(&a) == NARROW_LETTERS.contains(&b);
        wrong.next().is_some_and(|pair| (word.len() >= SHORTEST_TO_MISREAD && is_as_wide(pair)) || looks_alike(pair))
            && wrong.next().is_none()
    };
    let is_as_long = |phrase: &&str| phrase.len() == word.len() && word.len() >= SHORTEST_WITH_A_LOOK_ALIKE;
    same_length.iter().copied().take_while(is_as_long).find(is_near)
}
