//! A small model may repeat itself until the token limit stops it.

/// A form has some equal rows and a contents page has runs of dots, but none ends in this many, this long.
const LEAST_REPEATS: usize = 6;
const LEAST_BYTES: usize = 200;

/// The text with only the first of the repeats that it ends in, if it does end in a loop.
pub fn without_repeats(text: &str) -> Option<&str> {
    // The Knuth-Morris-Pratt table of the reversed text gives the shortest period of each ending.
    let reversed: Vec<u8> = text.bytes().rev().collect();
    let (mut borders, mut keep) = (vec![0; reversed.len()], None);
    for at in 1..reversed.len() {
        let mut border = borders[at - 1];
        while border > 0 && reversed[at] != reversed[border] {
            border = borders[border - 1];
        }
        borders[at] = border + usize::from(reversed[at] == reversed[border]);
        let (length, period) = (at + 1, at + 1 - borders[at]);
        if length >= LEAST_BYTES && length / period >= LEAST_REPEATS {
            keep = Some(text.len() - length + period);
        }
    }
    let end = (keep?..=text.len()).find(|&end| text.is_char_boundary(end))?;
    Some(text[..end].trim_end())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_loop_is_trimmed() {
        let looping = format!("Café:{}Rye 4", "Rye 4.20 €\n".repeat(90));
        assert_eq!(without_repeats(&looping), Some("Café:Rye 4.20 €"));
        let rows: String = (0..200).map(|number| format!("Row {number}\n")).collect();
        for text in [&rows, "a a a a a a a a", ""] {
            assert_eq!(without_repeats(text), None);
        }
    }
}
