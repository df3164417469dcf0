//! What the print itself leaves open, however well it was read.

use super::{Sign, Value, Written};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Doubt {
    DayAndMonth,
    Century,
    Calendar,
    Size,
    Sign,
}

impl Doubt {
    /// The rest of a sentence that begins with "its".
    pub fn in_words(self) -> &'static str {
        match self {
            Self::DayAndMonth => "day and month could be the other way round",
            Self::Century => "century is not printed",
            Self::Calendar => "year may be that of another calendar",
            Self::Size => "separator could mark thousands or decimals",
            Self::Sign => "sign is not sure",
        }
    }
}

impl Written {
    pub fn doubt(&self) -> Option<Doubt> {
        match &self.meanings[..] {
            [Value::Date(first), ..] if self.dates().any(|date| (date.month, date.day) != (first.month, first.day)) => {
                Some(Doubt::DayAndMonth)
            }
            [Value::Date(_), Value::Date(_), ..] => Some(Doubt::Century),
            [Value::Date(only)] if !only.is_gregorian() => Some(Doubt::Calendar),
            [Value::Amount(_), Value::Amount(_), ..] => Some(Doubt::Size),
            [Value::Amount(only)] if only.sign == Sign::Unsure && !only.size.is_zero() => Some(Doubt::Sign),
            _ => None,
        }
    }
}
