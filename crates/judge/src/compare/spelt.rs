//! Atoms against atoms.

use g6_page::entries::Text;
use g6_page::value::Sign;
use g6_page::value::atoms::Atom;

/// Where the claim ends, if it is printed from `start` on.
pub fn end_of_match(claim: &[Atom], text: &Text, start: usize) -> Option<usize> {
    let (mut done, mut at) = (0, start);
    while done < claim.len() {
        let (claims, atoms) = claim[done].equal_spans(text.atoms.get(at)?)?;
        let (claimed, printed) = (claim.get(done..done + claims)?, &text.atoms[at..at + atoms]);
        // Digits in two cells, or on two rows, are two numbers.
        let is_one = |two: &[Atom]| !(two[0].is_number && two[1].is_number) || text.is_one_phrase(&two[0], &two[1]);
        if !printed.windows(2).all(is_one) || !agree(claimed, printed) {
            return None;
        }
        (done, at) = (done + claims, at + atoms);
    }
    Some(at)
}

/// Whether two equal numbers also agree in sign and unit.
fn agree(claimed: &[Atom], printed: &[Atom]) -> bool {
    let sign =
        |atoms: &[Atom]| atoms.iter().map(|atom| atom.sign).find(|&sign| sign != Sign::Plus).unwrap_or(Sign::Plus);
    let unit = |atoms: &[Atom]| atoms.iter().find_map(|atom| atom.unit);
    let signs_differ = matches!((sign(claimed), sign(printed)), (Sign::Plus, Sign::Minus) | (Sign::Minus, Sign::Plus));
    !signs_differ && unit(claimed).zip(unit(printed)).is_none_or(|(a, b)| a.fits(b))
}
