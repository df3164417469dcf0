//! What an amount counts: a currency or per cent, and the words that scale or round it.

use super::currencies::{self, CURRENCIES};
use crate::languages::KNOWN;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unit {
    Percent,
    /// An ISO code, or a sign such as "$" that several currencies share.
    Currency(&'static str),
}

impl Unit {
    pub fn of_sign(sign: char) -> Option<Self> {
        match sign {
            '%' => Some(Self::Percent),
            _ if sign.is_alphabetic() || (sign.is_ascii() && sign != '$') => None,
            _ => CURRENCIES.sure.get(&*sign.encode_utf8(&mut [0; 4])).copied(),
        }
    }

    /// `word` is in small letters. A code that is a word too, such as "TRY", is left out.
    pub fn of_word(word: &str) -> Option<Self> {
        match word {
            "percent" | "prozent" => Some(Self::Percent),
            _ => CURRENCIES.sure.get(word).copied(),
        }
    }

    /// The currency that a word may name, if it is printed as that currency's code or sign is.
    pub(super) fn of_wordlike(word: &str, printed: &str) -> Option<Self> {
        CURRENCIES.wordlike.get(word).filter(|(spelling, _)| printed.contains(spelling)).map(|(_, unit)| *unit)
    }

    /// Of a text that is nothing but a sign, a code or a name.
    pub fn named(text: &str) -> Option<Self> {
        let (text, folded) = (text.trim(), text.trim().trim_end_matches('.').to_lowercase());
        text.parse()
            .ok()
            .and_then(Self::of_sign)
            .or_else(|| Self::of_word(&folded))
            .or_else(|| Self::of_wordlike(&folded, text))
    }

    /// Whether the two can be the same, as "$" and USD can.
    pub fn fits(self, other: Self) -> bool {
        let share_a_currency = |(own, other): (&str, &str)| {
            let others = currencies::meant_by(other);
            currencies::meant_by(own).iter().any(|currency| others.contains(currency))
        };
        self == other || self.currency().zip(other.currency()).is_some_and(share_a_currency)
    }

    /// Whether it is a sign that several currencies share.
    pub fn is_shared(self) -> bool {
        self.currency().is_some_and(|name| currencies::meant_by(name).len() > 1)
    }

    pub fn currency(self) -> Option<&'static str> {
        match self {
            Self::Currency(code) => Some(code),
            Self::Percent => None,
        }
    }
}

/// The power of ten that a word in small letters stands for. "Billion" is taken as in English.
pub fn power_of(word: &str) -> Option<u32> {
    KNOWN.scales.get(word).copied()
}

/// The same for the letter in "$1.2M". Without a currency, "5m" may be metres.
pub fn power_of_letter(letter: &str) -> Option<u32> {
    ["k", "m", "b"].into_iter().zip([3, 6, 9]).find(|(known, _)| *known == letter).map(|(_, power)| power)
}

pub fn says_about(word: &str) -> bool {
    KNOWN.about.contains(word)
}
