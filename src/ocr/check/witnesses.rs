//! Whether the readers are sure enough of a suspect place that a person should look at it.
//!
//! Every pass and every fresh look is a witness. A misreading by OCR rarely repeats under another preparation, and
//! rarely happens to be the model's text; so one witness for the model clears it.

use super::Kind;
use super::align::Token;
use super::suspects::Suspect;
use crate::ocr::merge::same_place;
use crate::ocr::{Reading, Word, tune};
use crate::picture::Rect;

/// What a witness says at `place`: each word there, alone and run together with its neighbours, and how surely.
fn testimony(witness: &[Word], place: Rect) -> Vec<(Token, f32)> {
    let beside = Rect { left: place.left.saturating_sub(place.height()), right: place.right + place.height(), ..place };
    let is_near = |word: &&Word| {
        let shared = word.rect.intersection(beside);
        shared.width() > 0 && shared.height() * 2 > word.rect.height().min(place.height())
    };
    let mut near: Vec<&Word> = witness.iter().filter(is_near).collect();
    near.sort_by_key(|word| word.rect.left);
    let runs = (1..=3).flat_map(|length| near.windows(length));
    runs.filter(|run| run.iter().any(|word| same_place(word.rect, place)))
        .map(|run| {
            let mut token = Token::new(&run.iter().map(|word| word.text.as_str()).collect::<String>(), 0);
            // A neighbour's own number is not what stands here.
            for neighbour in run.iter().filter(|word| !same_place(word.rect, place)) {
                token.numbers.retain(|number| !crate::ocr::words::numbers(&neighbour.text).contains(number));
            }
            (token, run.iter().map(|word| word.confidence).fold(1.0, f32::min))
        })
        .collect()
}

fn says(token: &Token, disputed: &str) -> bool {
    let unsigned = disputed.strip_prefix('+');
    token.numbers.iter().any(|number| number == disputed)
        || token.text == unsigned.unwrap_or(disputed)
        || (token.letters == disputed && !token.numbers.iter().any(|number| number.contains('.')))
}

pub fn is_cleared(suspect: &Suspect, place: Rect, witnesses: &[Vec<Word>]) -> bool {
    let mut heard = witnesses.iter().flat_map(|witness| testimony(witness, place));
    suspect.model.is_some() && heard.any(|(token, _)| says(&token, &suspect.claimed))
}

pub fn is_upheld(suspect: &Suspect, place: Rect, witnesses: &[Vec<Word>]) -> bool {
    let surest = |witness: &Vec<Word>| {
        let agreeing = testimony(witness, place).into_iter().filter(|(token, _)| says(token, &suspect.read));
        agreeing.map(|(_, confidence)| confidence).reduce(f32::max)
    };
    let mut agreeing: Vec<f32> = witnesses.iter().filter_map(surest).collect();
    agreeing.sort_by(|a, b| b.total_cmp(a));
    let (first, second) = (agreeing.first().copied().unwrap_or(0.0), agreeing.get(1).copied().unwrap_or(0.0));
    if tune("LOG", 0.0) > 0.0 {
        eprintln!("{suspect:?} {agreeing:?} cleared {}", is_cleared(suspect, place, witnesses));
    }
    let is_sure = match suspect.kind {
        // A misspelt word matters less than a number, and OCR misspells more of them.
        Kind::Word => second >= 0.9,
        _ if suspect.model.is_none() || !suspect.read.contains('.') => second >= 0.75,
        _ => first >= tune("W1", 0.6) as f32 || second >= tune("W2", 0.3) as f32,
    };
    is_sure && !is_cleared(suspect, place, witnesses)
}

/// For a word that the model added: absence is evidence only where all else was read surely and agrees.
pub fn is_surely_absent(suspect: &Suspect, reading: &Reading, agreement: f64) -> bool {
    let around = reading.words.iter().skip(suspect.at.1.saturating_sub(1)).take(2);
    let is_read_somewhere = || {
        let count =
            |words: &[Word]| words.iter().filter(|word| says(&Token::new(&word.text, 0), &suspect.claimed)).count();
        reading.passes.iter().any(|pass| count(pass) > count(&reading.words))
    };
    agreement >= 0.97 && around.into_iter().all(|word| word.confidence >= 0.85) && !is_read_somewhere()
}
