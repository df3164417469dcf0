//! Reading one line of text.

use super::Networks;
use super::detect::Strip;
use super::network::recogniser::{HEIGHT, STEP};
use crate::ocr::{Word, page};
use crate::picture::{Raster, Size};

/// The output has 18,710 numbers for every eight pixels of width.
const MAX_WIDTH: f64 = 4800.0;
/// A line that is less sure than this on average is a logo, a stain or a rule.
const LEAST_CONFIDENCE: f32 = 0.5;

struct Character {
    text: char,
    /// As a share of the line's length.
    at: f64,
    probability: f32,
}

pub fn words(networks: &Networks, grey: &Raster, strip: &Strip) -> Vec<Word> {
    let mut best = (LEAST_CONFIDENCE, Vec::new());
    for strip in [Some(*strip), strip.reversed_if_upright()].into_iter().flatten() {
        let characters = characters(networks, grey, &strip);
        let mean = characters.iter().map(|character| character.probability).sum::<f32>() / characters.len() as f32;
        if mean > best.0 {
            best = (mean, split(&characters, &strip, grey.size));
        }
    }
    best.1
}

fn characters(networks: &Networks, grey: &Raster, strip: &Strip) -> Vec<Character> {
    let width = (f64::from(HEIGHT) * strip.length / strip.height).clamp(16.0, MAX_WIDTH) as u32 / STEP * STEP;
    let (x, y) = strip.point(0.0, 0.0);
    let corner = crate::picture::Area([x, y, x, y]).pixels_in(grey.size);
    let outside = grey.rows_in(corner).flatten().copied().next().unwrap_or(u8::MAX);
    let line = page::sample(grey, Size::new(width, HEIGHT), outside, |x, y| {
        strip.point(x / f64::from(width), y / f64::from(HEIGHT))
    });
    let steps = networks.recogniser.steps(&line);

    // The likeliest class at each step; a repeat is the same character, unless a blank comes between.
    let (mut characters, mut previous) = (Vec::<Character>::new(), None);
    for (step, best) in steps.iter().enumerate().filter_map(|(step, guesses)| Some((step, guesses.first()?))) {
        let probability = best.probability;
        match (characters.last_mut(), best.character) {
            (_, None) => {}
            (Some(last), same) if same == previous => last.probability = last.probability.max(probability),
            (_, Some(text)) => {
                characters.push(Character { text, at: (step as f64 + 0.5) / steps.len() as f64, probability })
            }
        }
        previous = best.character;
    }
    characters
}

/// A word is as sure as its least sure character.
fn split(characters: &[Character], strip: &Strip, page: Size) -> Vec<Word> {
    let half_a_letter = 0.27 * strip.height / strip.length;
    let words = characters.split(|character| character.text.is_whitespace());
    words
        .filter_map(|word| {
            let (start, end) = (word.first()?.at - half_a_letter, word.last()?.at + half_a_letter);
            Some(Word {
                text: word.iter().map(|character| character.text).collect(),
                confidence: word.iter().map(|character| character.probability).fold(1.0, f32::min),
                rect: strip.bounds(start.max(0.0), end.min(1.0), 0.14).pixels_in(page),
            })
        })
        .collect()
}
