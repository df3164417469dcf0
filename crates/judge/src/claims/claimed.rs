//! A value as the caller gave it.

use g6_page::value::atoms::{self, Atom};
use g6_page::value::{Amount, Notation, Sign, Value, Written, is_year, key_of_amount};

#[derive(Clone)]
pub struct Claimed {
    pub text: String,
    pub atoms: Vec<Atom>,
    /// If it is one value, and not a longer text.
    pub value: Option<Written>,
    /// How many times its list has had the very same row before. The page must have it once more than that.
    pub repetition: usize,
    /// Whether a text marks it as struck out.
    pub is_struck: bool,
    /// Whether it is a number of JSON, and so no copy of the print.
    pub is_a_number: bool,
}

impl Claimed {
    pub fn new(text: String, atoms: Vec<Atom>, value: Option<Written>) -> Self {
        Self { text, atoms, value, repetition: 0, is_struck: false, is_a_number: false }
    }

    pub fn of_text(text: &str, notation: Notation) -> Self {
        let mut atoms = atoms::of_text(text);
        let own = Notation::of_claims(&atoms, notation);
        atoms::add_keys(&mut atoms, own);
        let value =
            Written::whole(&atoms, own).or_else(|| date_at_midnight(&atoms, own)).or_else(|| as_on_a_till(&atoms, own));
        Self::new(text.into(), atoms, value)
    }

    pub fn of_tick(is_ticked: bool) -> Self {
        let value = Written { meanings: vec![Value::Tick(is_ticked)], atoms: 0..0 };
        Self::new(is_ticked.to_string(), Vec::new(), Some(value))
    }

    /// JSON's point is a decimal point, so 1.25 is not a printed 1.250 that means thousands.
    pub fn of_number(number: &serde_json::Number) -> Self {
        let written = number.as_f64().filter(|_| number.is_f64()).map_or_else(|| number.to_string(), without_noise);
        let mut atoms = atoms::of_text(&written);
        atoms::add_keys(&mut atoms, Notation::of_json());
        let value = Written::whole(&atoms, Notation::of_json());
        for atom in &mut atoms {
            atom.keys.retain(|_| !written.contains('.'));
            atom.keys.extend(value.as_ref().and_then(Written::amount).map(|amount| key_of_amount(amount.size)));
            atom.filter = u64::MAX;
            atom.sign = if written.trim_start_matches('-') == "0" { Sign::Either } else { atom.sign };
        }
        Self { is_a_number: true, ..Self::new(number.to_string(), atoms, value) }
    }

    pub fn amount(&self) -> Option<&Amount> {
        self.value.as_ref()?.amount()
    }

    pub fn tick(&self) -> Option<bool> {
        if let [Value::Tick(is_ticked)] = self.value.as_ref()?.meanings[..] { Some(is_ticked) } else { None }
    }

    pub fn is_year(&self) -> bool {
        is_year(self.text.trim())
    }

    pub fn is_code(&self) -> bool {
        self.value.as_ref().is_some_and(|value| matches!(value.meanings[0], Value::Identifier(_)))
    }

    /// Whether it is compared by its spelling, as words and codes are.
    pub fn is_spelt(&self) -> bool {
        self.value.is_none() || self.is_code()
    }

    /// Whether it could name a row: it has a word, or is a code such as "Q1". The "x" of "2 x" is no word.
    pub fn is_a_name(&self) -> bool {
        let mut words = self.atoms.iter().filter(|atom| !atom.is_number);
        self.is_spelt() && words.any(|word| word.text != "x")
    }
}

/// To the 15 digits that a float holds for sure, so that 0.30000000000000004 is 0.3.
fn without_noise(float: f64) -> String {
    const WRITTEN_OUT: std::ops::Range<f64> = 1e-20..1e15;
    let rounded: f64 = format!("{float:.14e}").parse().unwrap_or(float);
    if rounded == 0.0 || WRITTEN_OUT.contains(&rounded.abs()) { rounded.to_string() } else { format!("{rounded:e}") }
}

/// A count with its "x", or a price with the letter of its tax rate.
fn as_on_a_till(atoms: &[Atom], notation: Notation) -> Option<Written> {
    let [_, mark] = atoms else { return None };
    let is_a_tax_code = |price: &Written| {
        ["a", "b", "s", "z", "sr", "zr", "t"].contains(&mark.text.as_str())
            && price.amount().is_some_and(Amount::has_cents)
    };
    Written::whole(&atoms[..1], notation).filter(|figure| mark.text == "x" || is_a_tax_code(figure))
}

/// An ISO date may come with a time of zero, which is then not what its key asks for.
fn date_at_midnight(atoms: &[Atom], notation: Notation) -> Option<Written> {
    let [_, time] = atoms else { return None };
    let is_time =
        Written::whole(&atoms[1..], notation).is_some_and(|rest| matches!(rest.meanings[..], [Value::Time(_)]));
    Written::whole(&atoms[..1], notation).filter(|date| date.is_date() && is_time && time.text.starts_with("00:00"))
}
