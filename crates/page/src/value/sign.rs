//! A number's sign and unit, from what stands around it.

use super::currencies::CURRENCIES;
use super::{Unit, is_year};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sign {
    Plus,
    Minus,
    /// The print leaves it open, as in "Balance - 45.10" or "note (3)".
    Unsure,
    /// It does not matter, as in a search.
    Either,
}

/// The letters that accounts put beside an amount for its sign.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Debit,
    Credit,
}

impl Side {
    /// `word` is in small letters.
    pub fn marked_by(word: &str) -> Option<Self> {
        match word {
            "dr" | "s" | "d" | "af" => Some(Self::Debit),
            "cr" | "h" | "c" | "bij" => Some(Self::Credit),
            _ => None,
        }
    }
}

/// A number amid the nearest words of its phrase, all in small letters.
pub struct Setting<'a> {
    pub ahead: &'a str,
    pub number: &'a str,
    pub behind: &'a str,
    /// Whether nothing more stands before it in its line, where a dash may be a bullet.
    pub opens_a_line: bool,
}

/// "-$5" and "(RM5.00)" may have so many letters between the sign and the digits, whichever they are.
const LONGEST_UNKNOWN_CURRENCY: usize = 3;

/// What can be no part of a currency's sign.
pub fn ends_a_currency(character: char) -> bool {
    character.is_ascii_digit() || " ()-+:,;△▲▼".contains(character)
}

fn is_a_unit(text: &str) -> bool {
    let text = text.trim_end_matches('.');
    text == "%" || CURRENCIES.sure.contains_key(text) || CURRENCIES.wordlike.contains_key(text)
}

/// Nothing unless it begins with a unit.
fn after_a_unit(text: &str) -> Option<&str> {
    let rest = text.trim_start();
    let (unit, rest) = rest.split_at(rest.find(ends_a_currency).unwrap_or(rest.len()));
    is_a_unit(unit).then_some(rest)
}

fn before_a_unit(text: &str) -> Option<&str> {
    let rest = text.trim_end().trim_end_matches(|character| !ends_a_currency(character));
    is_a_unit(&text.trim_end()[rest.len()..]).then_some(rest)
}

/// Whether a text has nothing but a unit and what ends a sentence.
fn says_no_more(text: &str) -> bool {
    after_a_unit(text).unwrap_or(text).chars().all(|character| " .,;)".contains(character))
}

impl Setting<'_> {
    fn has_a_separator(&self) -> bool {
        self.number.contains(['.', ',', '\''])
    }

    fn is_like_money(&self) -> bool {
        self.has_a_separator() || before_a_unit(self.ahead).is_some() || after_a_unit(self.behind).is_some()
    }

    /// What stands before the number and its currency.
    fn lead(&self) -> &str {
        let rest = self.ahead.trim_end_matches(char::is_alphabetic);
        let may_be_a_currency = self.has_a_separator() && self.ahead.len() - rest.len() <= LONGEST_UNKNOWN_CURRENCY;
        before_a_unit(self.ahead).unwrap_or(if may_be_a_currency { rest } else { self.ahead })
    }

    /// The dash or triangle before it whose meaning only its document can tell.
    pub fn open_mark(&self) -> Option<char> {
        match self.lead().trim_end().chars().next_back()? {
            '▲' => Some('▲'),
            '-' if self.lead().ends_with(' ') && self.sign() == Sign::Unsure => Some('-'),
            _ => None,
        }
    }

    pub fn sign(&self) -> Sign {
        let mantissa = self.number.split('e').next().unwrap_or_default();
        if mantissa.contains([':', '/', '-']) {
            return Sign::Plus;
        }
        self.leading().or_else(|| self.in_brackets()).or_else(|| self.trailing()).unwrap_or(Sign::Plus)
    }

    fn leading(&self) -> Option<Sign> {
        let lead = self.lead();
        let before = lead.trim_end().strip_suffix(['-', '△', '▼'])?;
        match lead.trim_end().chars().next_back()? {
            '△' => Some(Sign::Minus),
            '▼' => Some(Sign::Unsure),
            _ if before.ends_with('-') => Some(Sign::Unsure),
            _ if lead.ends_with(' ') => self.after_a_dash_apart(before.trim_end()),
            _ => self.after_a_hyphen(before),
        }
    }

    /// "RM-4.80" has a minus, "INV-204" a hyphen, and "5%-10%" a range. "Refund-4.80" and "CLP-109" may have either.
    fn after_a_hyphen(&self, before: &str) -> Option<Sign> {
        let unit = before_a_unit(before).filter(|_| !before.ends_with(' '));
        match unit.unwrap_or(before).chars().next_back() {
            Some('0'..='9') => None,
            _ if unit.is_some() && (self.has_a_separator() || !before.ends_with(char::is_alphabetic)) => {
                Some(Sign::Minus)
            }
            _ if before.ends_with(char::is_alphabetic) => {
                (self.has_a_separator() || unit.is_some()).then_some(Sign::Unsure)
            }
            _ => Some(Sign::Minus),
        }
    }

    /// A dash that stands apart is a minus where it opens an amount, and may be a bullet or punctuation elsewhere.
    fn after_a_dash_apart(&self, before: &str) -> Option<Sign> {
        let (before, is_all) = (before_a_unit(before).unwrap_or(before).trim_end(), says_no_more(self.behind));
        let last_word = before.rsplit(' ').next().unwrap_or_default();
        let is_a_range = before.ends_with(|last: char| last.is_ascii_digit()) && !last_word.contains(['/', '-']);
        match before.chars().next_back() {
            _ if is_a_range => None,
            None if self.opens_a_line => (is_all && self.is_like_money()).then_some(Sign::Unsure),
            None | Some(':' | '=' | '(') if is_all => Some(Sign::Minus),
            _ => self.is_like_money().then_some(Sign::Unsure),
        }
    }

    /// Accounts put a loss in brackets. Prose does so with a year, a rate, a count and a footnote's number.
    fn in_brackets(&self) -> Option<Sign> {
        let before = self.lead().trim_end().strip_suffix('(')?;
        let after = after_a_unit(self.behind).unwrap_or(self.behind).trim_start().strip_prefix(')')?;
        let is_first = before_a_unit(before).unwrap_or(before).trim().is_empty();
        let is_a_rate = self.behind.trim_start().starts_with('%') && before.trim_end().ends_with(char::is_alphabetic);
        Some(match () {
            () if is_a_rate || (is_year(self.number) && !self.is_like_money()) => Sign::Plus,
            () if self.is_like_money() || (is_first && !self.opens_a_line && says_no_more(after)) => Sign::Minus,
            () => Sign::Unsure,
        })
    }

    fn trailing(&self) -> Option<Sign> {
        let behind = after_a_unit(self.behind).unwrap_or(self.behind);
        let after = behind.trim_start().strip_prefix('-')?;
        let (is_apart, is_first) = (behind.starts_with(' '), self.lead().trim().is_empty());
        let ends_its_word = says_no_more(after) || (!is_apart && after.starts_with(' '));
        match () {
            () if !ends_its_word || is_year(self.number) => None,
            () if self.is_like_money() && (is_first || !is_apart) => Some(Sign::Minus),
            () => (is_first || self.is_like_money()).then_some(Sign::Unsure),
        }
    }

    /// A sign of one character in the number's own word, or else one that stands alone beside it.
    pub fn unit(&self) -> Option<Unit> {
        let (mut before, mut after) = (self.ahead.rsplit(' '), self.behind.split(' '));
        let (ahead, behind) = (before.next().unwrap_or_default(), after.next().unwrap_or_default());
        let closed = behind.strip_prefix(')').filter(|rest| rest.starts_with('%')).unwrap_or(behind);
        let own = ahead.chars().rev().take(2).chain(closed.chars().next()).find_map(Unit::of_sign);
        let alone =
            |word: Option<&str>| word?.trim_matches(['(', ')', ':', '-', '+']).parse().ok().and_then(Unit::of_sign);
        // Between two figures of a row of accounts, a dollar sign belongs to the second.
        let (next, is_last) = (alone(after.next()), after.next().is_none());
        let following = next.filter(|unit| behind.is_empty() && (is_last || *unit != Unit::Currency("$")));
        own.or(following).or_else(|| alone(before.find(|word| *word != "-")).filter(|unit| *unit != Unit::Percent))
    }
}
