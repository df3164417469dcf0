//! A verdict as a reply gives it.

use g6_page::Rect;
use schemars::JsonSchema;
use serde::Serialize;

/// The worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// The page surely gives the claim's meaning to another value.
    Contradicted,
    /// Not found, not legible, or in doubt.
    Unconfirmed,
    Confirmed,
}

/// Why a claim is unconfirmed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    NotFound,
    /// It is printed, but nothing ties it to the claim's meaning. Its label in `labels` may.
    OnlyPrinted,
    /// It is printed, but the claim's meaning belongs to another value.
    OtherMeaning,
    /// Several values fit its meaning, or the print can be read in two ways.
    Ambiguous,
    Illegible,
    PageNotRead,
}

impl Reason {
    /// For a person, such as "It was not found on the page".
    pub fn in_words(self) -> &'static str {
        match self {
            Self::NotFound => "It was not found on the page",
            Self::OnlyPrinted => "It is printed, but nothing on the page shows that it has this meaning",
            Self::OtherMeaning => "It is printed with another meaning",
            Self::Ambiguous => "The page can be understood in more than one way here",
            Self::Illegible => "It is hard to read on the page",
            Self::PageNotRead => "It may be on a page that was not read",
        }
    }
}

/// What a verdict rests on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Basis {
    /// The page gives the value the meaning of the claim's key.
    Label,
    /// Its row, and its column where there are columns.
    Cell,
    /// The words around it.
    Place,
    /// Only that it is printed.
    Anywhere,
}

/// Where a claim stands: in characters of a text, or in JSON.
#[derive(Clone)]
pub enum Origin {
    At([usize; 2]),
    Pointer(String),
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Check {
    pub claim: String,
    pub verdict: Verdict,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<Reason>,
    /// In characters of the text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<[usize; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pointer: Option<String>,
    /// What was read there instead.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub printed: Option<String>,
    pub basis: Basis,
    /// What the page calls the value that was found.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// For a date whose day and month could be the other way round.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub ambiguous: bool,
    #[serde(flatten)]
    pub found: Option<Found>,
    /// Whether the claimed value stands on the page, under whatever meaning.
    #[serde(skip)]
    pub is_printed: bool,
}

impl Check {
    /// Whether nothing speaks for the value but that it is printed.
    pub fn is_only_printed(&self) -> bool {
        self.reason == Some(Reason::OnlyPrinted)
            || (self.verdict == Verdict::Confirmed && self.basis == Basis::Anywhere)
    }
}

/// A place on a page.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Found {
    pub line: String,
    pub page: u32,
    pub r#box: Rect,
}

/// A number or a negation that a text lacks, or a row that `values` lacks.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Omission {
    pub text: String,
    #[serde(flatten)]
    pub found: Found,
}

/// An amount for a reply. All arithmetic is done before this.
pub fn number(amount: rust_decimal::Decimal) -> serde_json::Number {
    amount.normalize().to_string().parse().unwrap_or_else(|_| 0.into())
}
