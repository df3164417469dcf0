//! What shows where a document comes from: its language, its script, its currency and its addresses.

use std::collections::{HashMap, HashSet};

use crate::languages::{Conventions, KNOWN};
use crate::script;
use crate::value::Unit;
use crate::value::atoms::Atom;

/// A postal code of five digits follows these. Those that are common words, or Germany's prefix, are left out.
const US_STATES: &str = "al ak az ar ca co ct dc fl ga hi il ia ks ky la md ma mi mn ms mo mt ne nv nh nj nm ny nc nd oh ok \
    pa ri sc sd tn tx ut vt va wa wv wi wy";

pub struct Country {
    /// Those of its language or its script.
    pub conventions: Conventions,
    pub currency: Option<&'static str>,
    pub has_a_us_address: bool,
    pub has_a_british_address: bool,
    /// Chinese, Japanese or Korean.
    pub is_east_asian: bool,
    pub has_only_ascii_letters: bool,
}

impl Country {
    pub fn of(atoms: &[Atom], currency: Option<Unit>) -> Self {
        let words = || atoms.iter().filter(|atom| !atom.is_number && atom.tick.is_none());
        let initials = || words().filter_map(|word| word.text.chars().next());
        let is_written_in = |has: fn(char) -> bool| initials().filter(|&own| has(own)).count() * 3 > initials().count();
        let is_east_asian = is_written_in(|own| matches!(own, '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}'));
        let conventions = match () {
            () if is_east_asian => Conventions { decimal_mark: Some('.'), day_first: None, is_faint: false },
            // Greek and Cyrillic.
            () if is_written_in(|own| ('\u{370}'..='\u{52f}').contains(&own)) => {
                Conventions { decimal_mark: Some(','), day_first: Some(true), is_faint: false }
            }
            // Hebrew, and the scripts from India to Thailand.
            () if is_written_in(|own| matches!(own, '\u{590}'..='\u{5ff}' | '\u{900}'..='\u{e7f}')) => {
                Conventions { decimal_mark: Some('.'), day_first: Some(true), is_faint: false }
            }
            () if is_written_in(|own| script::is_right_to_left(own.encode_utf8(&mut [0; 4]))) => Conventions::default(),
            () => KNOWN.conventions_of(words().map(|word| word.text.as_str())),
        };
        Self {
            conventions,
            currency: currency.and_then(Unit::currency),
            has_a_us_address: atoms.windows(3).any(is_a_us_address),
            has_a_british_address: atoms.windows(4).any(is_a_british_postcode),
            is_east_asian,
            has_only_ascii_letters: words().all(|word| word.text.is_ascii()),
        }
    }
}

/// Whether a bare "$" is the US dollar: there is an American address, and no sign of another country with a dollar.
pub fn has_us_dollars(atoms: &[Atom]) -> bool {
    /// Countries, their taxes and their business numbers.
    const OF_OTHER_DOLLARS: [&str; 16] = [
        "canada",
        "australia",
        "zealand",
        "singapore",
        "hong",
        "mexico",
        "méxico",
        "gst",
        "hst",
        "pst",
        "qst",
        "tps",
        "iva",
        "vat",
        "abn",
        "rfc",
    ];
    let is_a_canadian_postcode =
        |six: &[Atom]| six.iter().enumerate().all(|(at, atom)| atom.text.len() == 1 && atom.is_number == (at % 2 == 1));
    atoms.windows(3).any(is_a_us_address)
        && !atoms.iter().any(|atom| OF_OTHER_DOLLARS.contains(&atom.text.as_str()))
        && !atoms.windows(6).any(is_a_canadian_postcode)
}

/// A town, a state and a ZIP code. In "28001 Madrid" or "MI 20121 Milano", the town comes last.
fn is_a_us_address(three: &[Atom]) -> bool {
    let [town, state, code] = three else { return false };
    let is_a_zip_code = || crate::pattern!(r"^\d{5}(-\d{4})?$").is_match(&code.text);
    !town.is_number
        && town.row == code.row
        && state.text.len() == 2
        && US_STATES.split(' ').any(|own| own == state.text)
        && is_a_zip_code()
}

/// "LS1 4AP", which is cut into letters and digits.
fn is_a_british_postcode(four: &[Atom]) -> bool {
    let [area, district, sector, unit] = four else { return false };
    let has = |atom: &Atom, is_number: bool, lengths: [usize; 2]| {
        atom.is_number == is_number && lengths.contains(&atom.text.len())
    };
    has(area, false, [1, 2])
        && has(district, true, [1, 2])
        && has(sector, true, [1, 1])
        && has(unit, false, [2, 2])
        && [area, district, sector, unit].map(|atom| atom.is_attached) == [false, true, false, true]
        && !unit.text.contains(['c', 'i', 'k', 'm', 'o', 'v'])
}

/// The currency that more than half of the amounts with one have. A code that is a word too, such as "PEN", counts only
/// where it stands beside two different amounts and no other currency is named.
pub fn currency_of(atoms: &[Atom]) -> Option<Unit> {
    let (mut sure, mut wordlike) = (Vec::new(), HashMap::<Unit, HashSet<&str>>::new());
    for (at, number) in atoms.iter().enumerate().filter(|(_, atom)| atom.is_number) {
        let is_beside = |word: &&Atom| !word.is_number && word.row == number.row;
        let [before, after] = [at.wrapping_sub(1), at + 1].map(|next| atoms.get(next).filter(is_beside));
        let named =
            [before, after].into_iter().flatten().find_map(|word| word.unit.or_else(|| Unit::of_word(&word.text)));
        sure.extend(named.or(number.unit).filter(|unit| *unit != Unit::Percent));
        // One letter after a price is a till's tax code.
        let words = [before, after.filter(|word| word.text.len() > 1)].into_iter().flatten();
        for unit in words.filter_map(|word| word.may_name).filter(|_| number.text.contains(['.', ',', '\''])) {
            wordlike.entry(unit).or_default().insert(&number.text);
        }
    }
    let mut counts: HashMap<Unit, usize> = HashMap::new();
    sure.iter().for_each(|&unit| *counts.entry(unit).or_default() += 1);
    let most_used = counts.into_iter().find(|(_, count)| count * 2 > sure.len()).map(|(unit, _)| unit);
    let mut repeated = wordlike.into_iter().filter(|(_, amounts)| amounts.len() > 1 && sure.is_empty());
    most_used.or_else(|| repeated.next().filter(|_| repeated.next().is_none()).map(|(unit, _)| unit))
}
