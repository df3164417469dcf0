//! What a value can be on a bill or a statement.

use schemars::JsonSchema;
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Vendor,
    Customer,
    InvoiceNumber,
    Date,
    DueDate,
    Subtotal,
    Discount,
    Shipping,
    Tax,
    Tip,
    Total,
    Paid,
    Change,
    AmountDue,
    OpeningBalance,
    ClosingBalance,
    /// These two help to add up, and are never given as a field's role.
    #[serde(skip)]
    Service,
    #[serde(skip)]
    Rounding,
}

impl Role {
    /// Those that fields are given, in the order of a spreadsheet's columns.
    pub const OF_FIELDS: [Self; 13] = [
        Self::InvoiceNumber,
        Self::Date,
        Self::DueDate,
        Self::Subtotal,
        Self::Discount,
        Self::Shipping,
        Self::Tax,
        Self::Tip,
        Self::Total,
        Self::Paid,
        Self::Change,
        Self::OpeningBalance,
        Self::ClosingBalance,
    ];

    /// As in a reply.
    pub fn name(self) -> String {
        serde_json::to_value(self).ok().and_then(|name| name.as_str().map(Into::into)).unwrap_or_default()
    }

    pub fn is_an_amount(self) -> bool {
        !matches!(self, Self::Vendor | Self::Customer | Self::InvoiceNumber | Self::Date | Self::DueDate)
    }

    /// Whether a careful person could write it with or without a minus.
    pub(crate) fn has_either_sign(self) -> bool {
        matches!(self, Self::Discount | Self::Paid | Self::Change | Self::Rounding)
    }
}
