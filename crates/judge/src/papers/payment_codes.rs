//! The QR codes by which a bill is paid: the Swiss QR-bill, and the European Payments Council's code for a transfer.

use std::str::FromStr;

use rust_decimal::Decimal;

#[derive(Debug, PartialEq)]
pub struct Payment {
    pub creditor: String,
    pub amount: Decimal,
    pub currency: &'static str,
}

/// Each has one value a line, in a fixed order. Nothing for another code, or one that leaves its amount open.
pub fn payment_in(code: &str) -> Option<Payment> {
    let lines: Vec<&str> = code.lines().map(str::trim).collect();
    let (creditor, amount, currency) = match *lines.first()? {
        "SPC" => (lines.get(5)?, *lines.get(18)?, ["CHF", "EUR"].into_iter().find(|own| lines.get(19) == Some(own))?),
        "BCD" => (lines.get(5)?, lines.get(7)?.strip_prefix("EUR")?, "EUR"),
        _ => return None,
    };
    Some(Payment {
        creditor: (*creditor).into(),
        amount: Decimal::from_str(amount).ok().filter(|own| !own.is_zero())?,
        currency,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_gives_its_creditor_and_its_amount() {
        let swiss =
            |amount: &str| format!("SPC\r\n0200\r\n1\r\nCH00\r\nS\r\nQuay AG{}{amount}\r\nCHF\r\n", "\r\n".repeat(13));
        let payment = |currency| Some(Payment { creditor: "Quay AG".into(), amount: Decimal::new(4150, 2), currency });
        assert_eq!(payment_in(&swiss("41.50")), payment("CHF"));
        assert_eq!(payment_in("BCD\n002\n1\nSCT\n\nQuay AG\nDE00\nEUR41.5"), payment("EUR"));
        assert_eq!(
            [swiss(""), "BCD\n002".into(), "https://example.org".into()].map(|code| payment_in(&code)),
            [None, None, None]
        );
    }
}
