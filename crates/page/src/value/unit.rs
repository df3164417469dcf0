//! What an amount counts: a currency or per cent, and the words that scale or round it.

use crate::languages::KNOWN;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unit {
    Percent,
    /// An ISO code, or a sign such as "$" that several currencies share.
    Currency(&'static str),
}

/// The codes that are no words in the languages that are known.
const CODES: [&str; 34] = [
    "USD", "EUR", "GBP", "CHF", "JPY", "CNY", "CAD", "AUD", "NZD", "SEK", "NOK", "DKK", "PLN", "CZK", "HUF", "INR",
    "MYR", "SGD", "HKD", "BRL", "MXN", "ZAR", "IDR", "KRW", "RUB", "ILS", "AED", "THB", "VND", "TWD", "ARS", "CLP",
    "BGN", "UAH",
];
const DOLLARS: [&str; 11] = ["USD", "CAD", "AUD", "NZD", "SGD", "HKD", "TWD", "MXN", "ARS", "CLP", "BRL"];
const YEN: [&str; 2] = ["JPY", "CNY"];

impl Unit {
    pub fn of_sign(sign: char) -> Option<Self> {
        Some(Self::Currency(match sign {
            '%' => return Some(Self::Percent),
            '$' => "$",
            '¥' => "¥",
            '€' => "EUR",
            '£' => "GBP",
            '₹' => "INR",
            '₩' => "KRW",
            '₽' => "RUB",
            '₺' => "TRY",
            '₪' => "ILS",
            _ => return None,
        }))
    }

    /// `word` is in small letters.
    pub fn of_word(word: &str) -> Option<Self> {
        Some(Self::Currency(match word {
            "percent" | "prozent" => return Some(Self::Percent),
            "dollar" | "dollars" => "$",
            "euro" | "euros" => "EUR",
            "rm" => "MYR",
            "rp" => "IDR",
            _ if word.len() == 3 => CODES.into_iter().find(|code| code.eq_ignore_ascii_case(word))?,
            _ => return None,
        }))
    }

    /// Of a text that is nothing but a sign, a code or a name.
    pub fn named(text: &str) -> Option<Self> {
        text.trim().parse().ok().and_then(Self::of_sign).or_else(|| Self::of_word(&text.trim().to_lowercase()))
    }

    /// Whether the two can be the same, as "$" and USD can.
    pub fn fits(self, other: Self) -> bool {
        let is_sign_of = |sign: Self, code: Self| match (sign, code) {
            (Self::Currency("$"), Self::Currency(code)) => DOLLARS.contains(&code),
            (Self::Currency("¥"), Self::Currency(code)) => YEN.contains(&code),
            _ => false,
        };
        self == other || is_sign_of(self, other) || is_sign_of(other, self)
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
