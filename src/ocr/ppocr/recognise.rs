//! Reading one line of text.

use rten::RunOptions;
use rten_tensor::NdTensor;
use rten_tensor::prelude::*;

use super::detect::Strip;
use super::{Networks, failed, tensor};
use crate::error::Result;
use crate::ocr::{Word, page};
use crate::picture::{Raster, Size};

const HEIGHT: u32 = 48;
/// The output has 18,710 numbers for every eight pixels of width.
const MAX_WIDTH: f64 = 4800.0;
/// A line that is less sure than this on average is a logo, a stain or a rule.
const LEAST_CONFIDENCE: f32 = 0.5;

struct Character<'a> {
    text: &'a str,
    /// As a share of the line's length.
    at: f64,
    probability: f32,
}

pub fn words(networks: &Networks, grey: &Raster, strip: &Strip, options: RunOptions) -> Result<Vec<Word>> {
    let mut best = (LEAST_CONFIDENCE, Vec::new());
    for strip in [Some(*strip), strip.reversed_if_upright()].into_iter().flatten() {
        let characters = characters(networks, grey, &strip, options.clone())?;
        let mean = characters.iter().map(|character| character.probability).sum::<f32>() / characters.len() as f32;
        if mean > best.0 {
            best = (mean, split(&characters, &strip, grey.size));
        }
    }
    Ok(best.1)
}

fn characters<'a>(
    networks: &'a Networks,
    grey: &Raster,
    strip: &Strip,
    options: RunOptions,
) -> Result<Vec<Character<'a>>> {
    let width = (f64::from(HEIGHT) * strip.length / strip.height).clamp(16.0, MAX_WIDTH) as u32;
    let (x, y) = strip.point(0.0, 0.0);
    let corner = crate::picture::Area([x, y, x, y]).pixels_in(grey.size);
    let outside = grey.rows_in(corner).flatten().copied().next().unwrap_or(u8::MAX);
    let line = page::sample(grey, Size::new(width, HEIGHT), outside, |x, y| {
        strip.point(x / f64::from(width), y / f64::from(HEIGHT))
    });
    let output = networks.recogniser.run_one(tensor(&line).into(), Some(options)).map_err(failed)?;
    let output: NdTensor<f32, 3> = output.try_into().map_err(failed)?;
    let [_, steps, classes] = output.shape();

    // The likeliest class at each step; a repeat is the same character, unless a blank comes between.
    let (mut characters, mut previous) = (Vec::<Character>::new(), 0);
    for (step, probabilities) in output.into_data().chunks_exact(classes).enumerate() {
        let probability = probabilities.iter().fold(0.0, |best, &other| other.max(best));
        let class = probabilities.iter().position(|&other| other == probability).unwrap_or(0);
        match (characters.last_mut(), networks.alphabet.get(class)) {
            _ if class == 0 => {}
            (Some(last), _) if class == previous => last.probability = last.probability.max(probability),
            (_, Some(text)) => characters.push(Character { text, at: (step as f64 + 0.5) / steps as f64, probability }),
            (_, None) => {}
        }
        previous = class;
    }
    Ok(characters)
}

/// A word is as sure as its least sure character.
fn split(characters: &[Character], strip: &Strip, page: Size) -> Vec<Word> {
    let half_a_letter = 0.27 * strip.height / strip.length;
    let words = characters.split(|character| character.text.trim().is_empty());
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
