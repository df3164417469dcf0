//! Times of day.

use super::atoms::Atom;
use super::date::small;

/// Seconds since midnight, and how many atoms give them.
pub fn time(atoms: &[Atom]) -> Option<(u32, usize)> {
    let numbers: Vec<u32> = atoms[0].text.split(':').map(small).collect::<Option<_>>()?;
    let next = |at: usize| atoms.get(at).map_or("", |atom| atom.text.as_str());
    let (is_afternoon, count) = match (next(1), next(2)) {
        ("am" | "pm", _) => (Some(next(1) == "pm"), 2),
        ("a" | "p", "m") => (Some(next(1) == "p"), 3),
        _ => (None, 1),
    };
    let (hour, minute, second) = match numbers[..] {
        [hour] if is_afternoon.is_some() => (hour, 0, 0),
        [hour, minute] => (hour, minute, 0),
        [hour, minute, second] => (hour, minute, second),
        _ => return None,
    };
    let hour = is_afternoon.map_or(hour, |is_afternoon| hour % 12 + 12 * u32::from(is_afternoon));
    (hour < 24 && minute < 60 && second < 60).then_some((hour * 3600 + minute * 60 + second, count))
}
