//! What a column of items or transactions holds, by its heading or its key.

use g6_page::wording::{Term, Wording};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Column {
    Quantity,
    UnitPrice,
    /// For one, or for the whole line.
    Price,
    Amount,
    Debit,
    Credit,
    Balance,
    Date,
}

impl Column {
    pub fn named(name: &Wording) -> Option<Self> {
        use Term::*;
        Some(match () {
            () if name.has_any(&[Tax, Discount]) && !name.has_any(&[Including, Excluding]) => return None,
            () if name.has(Date) => Self::Date,
            () if name.has(Balance) => Self::Balance,
            () if name.has(Debit) && name.has(Credit) => Self::Amount,
            () if name.has(Debit) => Self::Debit,
            () if name.has(Credit) => Self::Credit,
            () if name.has(Each) || (!name.is_empty() && name.is_made_of(&[Rate])) => Self::UnitPrice,
            () if name.has(Quantity) => Self::Quantity,
            () if name.has_any(&[Amount, Total, Subtotal]) => Self::Amount,
            () if name.has(Price) => Self::Price,
            () => return None,
        })
    }

    /// The same, where the name says no more than that: "Amount", and not "Amount last year".
    pub fn plainly_named(name: &Wording) -> Option<Self> {
        use Term::*;
        const OF_ANOTHER_VALUE: [Term; 14] = [
            Earlier, Aside, Opening, Closing, Due, Paid, Change, Tip, Shipping, Service, Savings, Suggested, Rounding,
            PerShare,
        ];
        let is_plain = |token: &g6_page::wording::Token| {
            token.is(&[Term::Description, Term::Box])
                || token.sense == "transaction"
                || (token.term.is_some_and(|term| term <= Term::Filler) && !token.is(&OF_ANOTHER_VALUE))
        };
        Self::named(name).filter(|_| name.tokens.iter().all(is_plain))
    }
}

/// Whether a heading, a label or a key is that of codes, whose digits are no quantity and no date.
pub fn names_codes(name: &Wording) -> bool {
    use Term::*;
    // "Number of shares" counts, and "Invoice number" names.
    let counts = name.starts_with(Number)
        && name.tokens[1..].iter().any(|token| token.spelling != token.sense && token.spelling.ends_with('s'));
    name.has_any(&[Number, Code, Postcode, Phone, Account, Reference, Version, Clause])
        && !name.has_any(&[Amount, Price, Total, Balance, Quantity, Date, Rate, Debit, Credit])
        && !counts
}
