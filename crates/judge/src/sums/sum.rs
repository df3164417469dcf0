//! A sum as a reply gives it.

use g6_page::entries::EntryId;
use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::{Serialize, Serializer};

use crate::check::number;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Rule {
    /// Quantity times price.
    Line,
    /// The lines make the subtotal or the total.
    Items,
    Total,
    Change,
    /// A running balance.
    Balance,
    /// A total row.
    Column,
    /// An opening balance and all rows make the closing balance.
    Statement,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Fault {
    /// The page's own figures add up.
    Reading,
    /// The figures are confirmed, and the document itself is wrong.
    Page,
    Unknown,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Sum {
    pub rule: Rule,
    pub holds: bool,
    #[serde(serialize_with = "as_number")]
    #[schemars(with = "f64")]
    pub expected: Decimal,
    #[serde(serialize_with = "as_number")]
    #[schemars(with = "f64")]
    pub found: Decimal,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fault: Option<Fault>,
    /// Its claims, the result last.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub pointers: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub at: Vec<[usize; 2]>,
    /// Where its result is printed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub page: Option<u32>,
    #[serde(skip)]
    pub(crate) result: Option<EntryId>,
}

fn as_number<S: Serializer>(amount: &Decimal, serializer: S) -> Result<S::Ok, S::Error> {
    number(*amount).serialize(serializer)
}

impl Sum {
    /// Such as "The items come to 396.70, not 393.70".
    pub fn in_words(&self) -> String {
        let what = match self.rule {
            Rule::Line => "Quantity times price is",
            Rule::Items => "The items come to",
            Rule::Total => "The parts of the total come to",
            Rule::Change => "The payment less the total is",
            Rule::Balance => "The balance before and this row's amount come to",
            Rule::Column => "The column comes to",
            Rule::Statement => "The opening balance and the rows come to",
        };
        format!("{what} {}, not {}", self.expected, self.found)
    }
}
