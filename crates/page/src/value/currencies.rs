//! The world's currencies: their codes, their signs, and how their countries write figures.

use std::collections::HashMap;
use std::sync::LazyLock;

use iso_currency::{Currency, IntoEnumIterator};
use unicode_normalization::UnicodeNormalization;

use super::Unit;

/// Each sign with the currencies that it may stand for, beyond those that `iso_currency` gives it.
const SIGNS: [(&str, &str); 44] = [
    ("$", "SGD HKD TWD BRL UYU DOP FJD BBD BND NAD GYD LRD SBD NIO CUP"),
    ("US$", "USD"),
    ("$US", "USD"),
    ("U$S", "USD"),
    ("A$", "AUD"),
    ("AU$", "AUD"),
    ("$AU", "AUD"),
    ("CA$", "CAD"),
    ("$CA", "CAD"),
    ("C$", "CAD"),
    ("NZ$", "NZD"),
    ("MX$", "MXN"),
    ("S$", "SGD"),
    ("CN¥", "CNY"),
    ("JP¥", "JPY"),
    ("E£", "EGP"),
    ("ج.م", "EGP"),
    ("ریال", "IRR SAR QAR OMR YER"),
    ("₾", "GEL"),
    ("₵", "GHS"),
    ("đ", "VND"),
    ("円", "JPY"),
    ("元", "CNY TWD"),
    ("원", "KRW"),
    ("руб", "RUB BYN"),
    ("грн", "UAH"),
    ("RMB", "CNY"),
    ("RM", "MYR"),
    ("Rp", "IDR"),
    ("Rs", "INR PKR LKR NPR MUR"),
    ("kr", "SEK NOK DKK ISK"),
    ("Ksh", "KES"),
    ("TSh", "TZS"),
    ("USh", "UGX"),
    ("SFr", "CHF"),
    ("FCFA", "XAF XOF"),
    ("Dhs", "AED MAD"),
    ("KD", "KWD"),
    ("dinar", "KWD BHD JOD TND LYD IQD"),
    ("dinars", "KWD BHD JOD TND LYD IQD"),
    ("euro", "EUR"),
    ("euros", "EUR"),
    ("yen", "JPY"),
    ("reais", "BRL"),
];
/// Other currencies use these signs too, but say so.
const TAKEN: [(&str, &str); 3] = [("£", "GBP"), ("₩", "KRW"), ("₱", "PHP")];
/// Codes that are words or abbreviations too.
const WORDLIKE_CODES: &str = "ALL AMD ANG AWG BAM BOB BSD BTN CDF COP CRC CUP CVE DOP ERN GEL GIP KGS LAK LSL MAD MDL MOP \
    MUR NAD NPR PEN PHP RON RSD SAR SCR SDG SOS SSP STN SVC TMT TOP TRY WST YER";
/// Signs of which the same holds, as they are printed.
const WORDLIKE_SIGNS: [(&str, &str); 9] = [
    ("R", "ZAR"),
    ("Q", "GTQ"),
    ("Ft", "HUF"),
    ("Fr", "CHF"),
    ("TL", "TRY"),
    ("lei", "RON"),
    ("DT", "TND"),
    ("BD", "BHD"),
    ("JD", "JOD"),
];

const WITH_A_DECIMAL_COMMA: &str =
    "IDR VND BRL ARS CLP COP UYU PYG TRY RUB BYN UAH PLN CZK HUF RON BGN RSD DKK NOK SEK ISK TND";
const WITH_A_DECIMAL_POINT: &str = "USD GBP JPY CNY TWD HKD KRW INR PKR LKR NPR MUR BDT AUD NZD SGD MYR THB PHP MXN ILS CHF \
    AED SAR KWD BHD EGP KES NGN";
/// Their countries put the month or the year first, or do not agree.
const WITHOUT_THE_DAY_FIRST: &str = "USD CAD PHP ZAR KES GHS PAB BZD JPY CNY TWD KRW MNT HUF SEK IRR NPR";

/// All by their spelling in small letters.
#[derive(Default)]
pub struct Currencies {
    pub sure: HashMap<String, Unit>,
    /// Each with its spelling in print.
    pub wordlike: HashMap<String, (&'static str, Unit)>,
    /// What each sign that several share may stand for.
    shared: HashMap<String, Vec<Currency>>,
}

/// Each sign, without a final point, and its currencies.
static BY_SIGN: LazyLock<HashMap<String, Vec<Currency>>> = LazyLock::new(|| {
    let mut all: HashMap<String, Vec<Currency>> = HashMap::new();
    // A sign of plain letters, such as "KM", more often means something else.
    let is_telling = |sign: &str| sign != "¤" && !sign.chars().all(|c| c.is_ascii_alphabetic() || c == '.');
    for currency in in_use() {
        let sign = currency.symbol().symbol;
        if is_telling(&sign) {
            all.entry(sign.trim_matches('.').nfkc().collect()).or_default().push(currency);
        }
    }
    for (sign, codes) in SIGNS {
        let known = all.entry(sign.into()).or_default();
        known.extend(with_codes(codes).filter(|currency| !known.contains(currency)).collect::<Vec<_>>());
    }
    all.extend(TAKEN.map(|(sign, code)| (sign.into(), with_codes(code).collect())));
    all
});

pub static CURRENCIES: LazyLock<Currencies> = LazyLock::new(|| {
    let mut all = Currencies::default();
    for code in in_use().map(|currency| currency.code()) {
        if WORDLIKE_CODES.contains(code) {
            all.wordlike.insert(code.to_lowercase(), (code, Unit::Currency(code)));
        } else {
            all.sure.insert(code.to_lowercase(), Unit::Currency(code));
        }
    }
    for (sign, currencies) in BY_SIGN.iter() {
        let name = if let [only] = currencies[..] { only.code() } else { sign };
        all.sure.insert(sign.to_lowercase(), Unit::Currency(name));
        all.shared.insert(sign.clone(), currencies.clone());
    }
    for (sign, code) in WORDLIKE_SIGNS {
        all.wordlike.insert(sign.to_lowercase(), (sign, Unit::Currency(sign)));
        all.shared.insert(sign.into(), with_codes(code).collect());
    }
    all.sure.extend(["dollar", "dollars"].map(|name| (name.into(), Unit::Currency("$"))));
    all
});

fn in_use() -> impl Iterator<Item = Currency> {
    Currency::iter().filter(|currency| !currency.is_fund() && !currency.is_special())
}

fn with_codes(codes: &str) -> impl Iterator<Item = Currency> {
    codes.split(' ').filter_map(Currency::from_code)
}

/// What a code or a sign may stand for.
pub fn meant_by(name: &str) -> Vec<Currency> {
    CURRENCIES.shared.get(name).cloned().unwrap_or_else(|| with_codes(name).collect())
}

/// The decimal mark of all the countries that a code or a sign may belong to, if they agree.
pub fn decimal_mark(name: &str) -> Option<char> {
    let meant = meant_by(name);
    let are_all_in = |codes: &str| !meant.is_empty() && meant.iter().all(|currency| codes.contains(currency.code()));
    [(WITH_A_DECIMAL_COMMA, ','), (WITH_A_DECIMAL_POINT, '.')]
        .into_iter()
        .find(|(codes, _)| are_all_in(codes))
        .map(|(_, mark)| mark)
}

pub fn has_the_day_first(name: &str) -> bool {
    meant_by(name).iter().all(|currency| !WITHOUT_THE_DAY_FIRST.contains(currency.code()))
}

pub fn may_have_three_decimals(name: &str) -> bool {
    meant_by(name).iter().any(|currency| currency.exponent() == Some(3))
}
