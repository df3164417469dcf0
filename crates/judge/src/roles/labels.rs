//! Which role a label or a key names.

use g6_page::wording::Term::{self, *};
use g6_page::wording::Wording;

use super::role::Role;
use super::rule::Rule;

pub struct Names {
    /// Nothing, for a rule that keeps a label from the rules after it.
    pub role: Option<Role>,
    pub test: fn(&Wording) -> bool,
}

/// The first rule that applies decides.
pub const OF_AMOUNTS: [Rule<Names>; 19] = [
    Rule {
        name: "beside the bill",
        why: "A suggestion, a saving, a price for one, an earlier bill or a minimum is not among the bill's own sums.",
        example: "Total savings",
        against: "Total",
        applies: Names { role: None, test: |name| name.has_any(&[Suggested, Savings, Each, Earlier, Aside]) },
    },
    Rule {
        name: "a count",
        why: "A total of pieces is no money, but a subtotal or a tax may say how many items it is for.",
        example: "Total qty",
        against: "Subtotal (3 items)",
        applies: Names { role: None, test: |name| name.has(Quantity) && !name.has(Subtotal) && !name.starts_with(Tax) },
    },
    Rule {
        name: "opening balance",
        why: "A statement begins with it.",
        example: "Balance brought forward",
        against: "Opening hours",
        applies: Names { role: Some(Role::OpeningBalance), test: |name| name.has(Opening) && name.has(Balance) },
    },
    Rule {
        name: "closing balance",
        why: "A statement ends with it.",
        example: "New balance",
        against: "Balance",
        applies: Names { role: Some(Role::ClosingBalance), test: |name| name.has(Closing) && name.has(Balance) },
    },
    Rule {
        name: "a number or a date",
        why: "The figure after such a label identifies something.",
        example: "VAT number",
        against: "VAT",
        applies: Names { role: None, test: |name| name.has_any(&[Number, Date]) },
    },
    Rule {
        name: "change",
        why: "It is given back, whatever else the label calls it.",
        example: "Cash change due",
        against: "Cash",
        applies: Names { role: Some(Role::Change), test: |name| name.has(Change) },
    },
    Rule {
        name: "rounded total",
        why: "A total stays one when it is rounded to the smallest coin.",
        example: "Total rounded",
        against: "Rounding",
        applies: Names { role: Some(Role::Total), test: |name| name.has(Rounding) && name.has_any(&[Total, Due]) },
    },
    Rule {
        name: "rounding",
        why: "It is the few cents between two totals.",
        example: "Rounding adj",
        against: "Total rounded",
        applies: Names { role: Some(Role::Rounding), test: |name| name.has(Rounding) },
    },
    Rule {
        name: "shipping",
        why: "Shipping is meant where it is the label's subject, and not where a total or a tax only mentions it.",
        example: "Shipping incl. VAT",
        against: "Total incl. shipping",
        applies: Names { role: Some(Role::Shipping), test: names_shipping },
    },
    Rule {
        name: "before tax",
        why: "A sum that leaves something out is a subtotal.",
        example: "Total excl. VAT",
        against: "Total incl. VAT",
        applies: Names { role: Some(Role::Subtotal), test: names_a_subtotal },
    },
    Rule {
        name: "with tax",
        why: "A total that includes the tax is not the tax.",
        example: "Total incl. VAT",
        against: "VAT included",
        applies: Names { role: Some(Role::Total), test: |name| name.has(Including) && name.has_any(&[Total, Due]) },
    },
    Rule {
        name: "tax",
        why: "A total of taxes is the tax.",
        example: "Total VAT",
        against: "Total incl. VAT",
        applies: Names { role: Some(Role::Tax), test: |name| name.has(Tax) },
    },
    Rule {
        name: "tip",
        why: "A tip counts only if it was given.",
        example: "Gratuity",
        against: "Suggested tip",
        applies: Names { role: Some(Role::Tip), test: |name| name.has(Tip) },
    },
    Rule {
        name: "discount",
        why: "A total of discounts is the discount.",
        example: "Total discount",
        against: "Total before discount",
        applies: Names { role: Some(Role::Discount), test: |name| name.has(Discount) },
    },
    Rule {
        name: "service",
        why: "A charge for service is added like a tip, and is none.",
        example: "Service charge",
        against: "Service tax",
        applies: Names { role: Some(Role::Service), test: |name| name.has(Service) },
    },
    Rule {
        name: "due",
        why: "What is to be paid is the total, unless a part was paid before.",
        example: "Balance due",
        against: "Past due",
        applies: Names { role: Some(Role::AmountDue), test: |name| name.has(Due) },
    },
    Rule {
        name: "paid",
        why: "A way to pay stands for the payment.",
        example: "Visa",
        against: "To be paid",
        applies: Names { role: Some(Role::Paid), test: |name| name.has(Paid) },
    },
    Rule {
        name: "total",
        why: "The invoice's amount is its total too.",
        example: "Invoice amount",
        against: "Amount",
        applies: Names {
            role: Some(Role::Total),
            test: |name| name.has(Total) || (name.has(Invoice) && name.has(Amount)),
        },
    },
    Rule {
        name: "net",
        why: "Alone, the word means before tax.",
        example: "Net",
        against: "Net price",
        applies: Names { role: Some(Role::Subtotal), test: |name| name.has(Net) && name.has_only(&[Net]) },
    },
];

fn names_shipping(name: &Wording) -> bool {
    match name.has_any(&[Including, Excluding]) {
        true => name.starts_with(Shipping),
        false => name.has(Shipping) && !name.has(Tax),
    }
}

fn names_a_subtotal(name: &Wording) -> bool {
    name.has(Subtotal) || (name.has(Excluding) && name.has_any(&[Total, Amount, Due, Price, Tax]))
}

pub fn rule_for(label: &Wording) -> Option<&'static Rule<Names>> {
    OF_AMOUNTS.iter().find(|rule| (rule.applies.test)(label))
}

pub fn role_of_amount(label: &Wording) -> Option<Role> {
    rule_for(label)?.applies.role
}

pub fn role_of_date(label: &Wording) -> Option<Role> {
    match label.has(Due) {
        true => (!label.has(Discount)).then_some(Role::DueDate),
        false => {
            (label.has_any(&[Date, Invoice]) && label.has_only(&[Date, Invoice, Receipt, Number])).then_some(Role::Date)
        }
    }
}

pub fn names_an_invoice_number(label: &Wording) -> bool {
    label.has(Invoice) && label.has_only(&[Invoice, Number, Tax])
}

/// "Bill to" and `vendor_name` name the party itself, and `vendor_address` does not.
pub fn role_of_party(label: &Wording) -> Option<Role> {
    let is_just = |party: Term| label.has(party) && label.is_made_of(&[party, Description]);
    is_just(Vendor).then_some(Role::Vendor).or(is_just(Customer).then_some(Role::Customer))
}

/// What a key asks for. `due` may be an amount or a date. A key with words of its own, such as `state_tax`, has no role.
pub fn roles_of_key(key: &Wording) -> Vec<Role> {
    // A statement's total of debits is not a bill's total.
    let is_of_one_side = key.has(Total) && key.has_any(&[Debit, Credit]);
    let is_a_part_of_the_subtotal =
        key.has(Subtotal) && key.has_any(&[Tax, Service, Discount, Tip]) && !key.has_any(&[Including, Excluding]);
    if key.has_words_of_its_own() || key.has(Rate) || is_of_one_side || is_a_part_of_the_subtotal {
        return role_of_party(key).into_iter().collect();
    }
    if key.has(Date) {
        return role_of_date(key).filter(|_| !key.has_any(&[Number, Earlier, Aside])).into_iter().collect();
    }
    if names_an_invoice_number(key) && (key.has(Number) || !key.has(Tax)) {
        return vec![Role::InvoiceNumber];
    }
    match role_of_amount(key) {
        // Beside `total`, this key means the sum before tax. On a till it is often the total itself.
        Some(Role::Total) if key.has(Net) => vec![Role::Subtotal],
        Some(Role::AmountDue) if key.is_made_of(&[Due]) => vec![Role::AmountDue, Role::DueDate],
        Some(Role::Service) | None => Vec::new(),
        Some(role) => vec![role],
    }
}

impl Role {
    /// The role that a key or a column's name means, in any usual spelling.
    pub fn named(key: &str) -> Option<Self> {
        let role = *roles_of_key(&Wording::of_key(key)).first()?;
        Some(if role == Self::AmountDue { Self::Total } else { role })
    }
}
