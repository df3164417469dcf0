//! Whether the readers are sure enough of a suspect place that a person should look at it.
//!
//! Every pass and every fresh look is a witness. A misreading by OCR rarely repeats under another preparation, and
//! rarely happens to be the model's text; so one witness for the model clears it.

use std::collections::HashSet;

use super::Kind;
use super::align::{self, Token};
use super::suspects::Suspect;
use crate::ocr::merge::same_place;
use crate::ocr::{Reading, Word, words};
use crate::picture::Rect;

/// Readers split a word into at most this many.
const LONGEST_RUN: usize = 3;

/// What a witness says at `place`: each word there, alone and run together with its neighbours, and how surely.
fn testimony(witness: &[Word], place: Rect, longest_run: usize) -> Vec<(Token, f32)> {
    let beside = Rect { left: place.left.saturating_sub(place.height()), right: place.right + place.height(), ..place };
    let is_near = |word: &&Word| {
        let shared = word.rect.intersection(beside);
        shared.width() > 0 && shared.height() * 2 > word.rect.height().min(place.height())
    };
    let mut near: Vec<&Word> = witness.iter().filter(is_near).collect();
    near.sort_by_key(|word| word.rect.left);
    let runs = (1..=longest_run).flat_map(|length| near.windows(length));
    runs.filter(|run| run.iter().any(|word| same_place(word.rect, place)))
        .map(|run| {
            let mut token = Token::new(&run.iter().map(|word| word.text.as_str()).collect::<String>(), 0);
            // A neighbour's own number is not what stands here.
            for neighbour in run.iter().filter(|word| !same_place(word.rect, place)) {
                token.numbers.retain(|number| !words::numbers(&neighbour.text).contains(number));
            }
            (token, run.iter().map(|word| word.confidence).fold(1.0, f32::min))
        })
        .collect()
}

fn says(token: &Token, disputed: &str) -> bool {
    if disputed.is_empty() {
        return false;
    }
    let unsigned = disputed.strip_prefix('+');
    token.numbers.iter().any(|number| number == disputed)
        || token.text == unsigned.unwrap_or(disputed)
        || (token.letters == disputed && !token.numbers.iter().any(|number| number.contains('.')))
}

pub fn is_cleared(suspect: &Suspect, place: Rect, witnesses: &[Vec<Word>]) -> bool {
    // "17 92" saw something between the digits, so it does not speak for 1792 against 17.92.
    let lost_a_point = suspect.read.replace('.', "") == suspect.claimed;
    let longest_run = if lost_a_point { 1 } else { LONGEST_RUN };
    let mut heard = witnesses.iter().flat_map(|witness| testimony(witness, place, longest_run));
    suspect.model.is_some() && heard.any(|(token, _)| says(&token, &suspect.claimed))
}

pub struct Jury<'a> {
    model: &'a [Token],
    ocr: &'a [Token],
    reading: &'a Reading,
    /// The share of the OCR's words that the model has too.
    agreement: f64,
    /// The share of the model's words that the OCR has too.
    coverage: f64,
    /// The model's decimal numbers that no witness read anywhere, if the witnesses found nearly all the others.
    unseen: HashSet<&'a str>,
}

impl<'a> Jury<'a> {
    pub fn new(model: &'a [Token], ocr: &'a [Token], reading: &'a Reading) -> Self {
        /// Words in dispute, which say nothing about how well the rest was read.
        const IN_DISPUTE: i32 = 2;
        let gists = align::excess(model.iter().map(Token::gist), ocr.iter().map(Token::gist));
        let matched = |side: &[Token], sign: i32| {
            let unmatched = gists.values().map(|count| (count * sign).max(0)).sum::<i32>();
            1.0 - f64::from((unmatched - IN_DISPUTE).max(0)) / side.len().max(1) as f64
        };
        let unseen = unseen_amounts(model, &reading.passes);
        Self { model, ocr, reading, agreement: matched(ocr, -1), coverage: matched(model, 1), unseen }
    }

    pub fn upholds(&self, suspect: &Suspect) -> bool {
        let is_unseen = suspect.kind == Kind::Number && self.unseen.contains(suspect.claimed.as_str());
        match self.reading.bounds(suspect.ocr) {
            Some(place) => {
                (is_unseen || self.is_sure(suspect, place)) && !is_cleared(suspect, place, &self.reading.passes)
            }
            None => is_unseen || self.is_surely_absent(suspect),
        }
    }

    fn is_sure(&self, suspect: &Suspect, place: Rect) -> bool {
        let surest = |witness: &Vec<Word>| {
            let agreeing =
                testimony(witness, place, LONGEST_RUN).into_iter().filter(|(token, _)| says(token, &suspect.read));
            agreeing.map(|(_, confidence)| confidence).reduce(f32::max)
        };
        let mut agreeing: Vec<f32> = self.reading.passes.iter().filter_map(surest).collect();
        agreeing.sort_by(|a, b| b.total_cmp(a));
        let (first, second) = (agreeing.first().copied().unwrap_or(0.0), agreeing.get(1).copied().unwrap_or(0.0));
        let looks_alike = suspect.model.zip(suspect.ocr).is_some_and(|(model, ocr)| {
            let (claimed, read) = (&self.model[model].letters, &self.ocr[ocr].letters);
            claimed != read && words::shapes(claimed) == words::shapes(read)
        });
        match suspect.kind {
            // OCR misspells words, and takes I for 1, surely and often: it counts only on a page that it reads well.
            _ if suspect.kind == Kind::Word || looks_alike => second >= 0.9 && self.agreement >= 0.95,
            _ if suspect.model.is_none() || !suspect.read.contains('.') => second >= 0.75,
            _ => first >= 0.6 || second >= 0.3,
        }
    }

    /// For a word that the model added: absence is evidence only where all else was read surely and agrees.
    fn is_surely_absent(&self, suspect: &Suspect) -> bool {
        let Reading { words, passes, .. } = self.reading;
        let mut around = words.iter().skip(suspect.at.1.saturating_sub(1)).take(2);
        let count =
            |words: &[Word]| words.iter().filter(|word| says(&Token::new(&word.text, 0), &suspect.claimed)).count();
        !words.is_empty()
            && self.agreement.min(self.coverage) >= 0.98
            && around.all(|word| word.confidence >= 0.85)
            && passes.iter().all(|pass| count(pass) <= count(words))
    }
}

/// Compared by their digits alone, in words and pairs of words, since a witness may have lost the point.
fn unseen_amounts<'a>(model: &'a [Token], witnesses: &[Vec<Word>]) -> HashSet<&'a str> {
    let runs = witnesses.iter().flat_map(|witness| witness.windows(1).chain(witness.windows(2)));
    let seen: HashSet<String> = runs
        .flat_map(|run| words::numbers(&run.iter().map(|word| word.text.as_str()).collect::<String>()))
        .map(|number| number.replace('.', ""))
        .collect();
    let amounts = || model.iter().flat_map(|token| &token.numbers).filter(|number| number.contains('.'));
    let (found, unseen): (Vec<&str>, Vec<&str>) =
        amounts().map(String::as_str).partition(|amount| seen.contains(&amount.replace('.', "")));
    let unseen: HashSet<&str> = unseen.into_iter().collect();
    let is_thorough = unseen.len() <= 3 && found.len() >= 2 * unseen.len();
    if is_thorough { unseen } else { HashSet::new() }
}
