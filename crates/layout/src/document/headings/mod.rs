//! Which paragraphs are headings, and of what level.
//!
//! Boosted [`trees`] decide by a paragraph's [`features`], each of which is relative to its own document.
//! `scripts/headings` trains them.

mod features;
mod levels;
mod trees;

use std::collections::HashMap;

use g6_page::{Content, Passage, Reading};
use serde::Serialize;

use self::features::{Document, Paragraph};
use super::furniture::Margin;
use crate::metrics::{is_exact, median};

/// A first page with more has begun its text.
const MOST_WORDS_OF_A_COVER: usize = 60;

/// A paragraph that is short enough for a heading, as the training sees it.
#[derive(Serialize)]
pub struct HeadingCandidate {
    pub text: String,
    pub features: Vec<(&'static str, f32)>,
}

pub fn candidates(pages: &[Reading], margins: &[Vec<Margin>]) -> Vec<HeadingCandidate> {
    let document = Document::of(pages, margins);
    let candidate =
        |at: usize| HeadingCandidate { text: document.paragraphs[at].text.clone(), features: document.features(at) };
    document.candidates().map(candidate).collect()
}

pub fn mark(pages: &mut [Reading], margins: &[Vec<Margin>]) {
    let document = Document::of(pages, margins);
    let mut headings = chosen(&document);
    let has_a_cover = pages.len() > 1 && pages[0].page == 1 && pages[0].words.len() < MOST_WORDS_OF_A_COVER;
    let on_the_cover = headings.iter().take_while(|heading| has_a_cover && heading.page == 0).count();
    // A cover has one title. The rest is a logo, its authors and its date.
    let title = headings.drain(..on_the_cover).rev().max_by_key(|own| (is_exact(&own.words[0]), own.size as u32));
    let levels = levels::of(&headings, usize::from(title.is_some()));
    let found = title.into_iter().zip([1]).chain(headings.into_iter().zip(levels));
    let found: Vec<_> =
        found.map(|(own, level)| (own.page, own.block, Content::Heading { level, text: own.as_one_line() })).collect();
    for (page, block, heading) in found {
        (pages[page].blocks[block].content, pages[page].blocks[block].reasons) = (heading, vec!["the classifier"]);
    }
}

/// A document keeps a style for one purpose, so each candidate is judged half by itself and half by its like.
fn chosen<'a>(document: &'a Document) -> Vec<&'a Paragraph<'a>> {
    let scored: Vec<(&Paragraph, f32)> =
        document.candidates().map(|at| (&document.paragraphs[at], trees::log_odds(&document.features(at)))).collect();
    let mut of_style: HashMap<_, Vec<f32>> = HashMap::new();
    scored.iter().for_each(|(own, score)| of_style.entry((own.style, own.numbering)).or_default().push(*score));
    let usual: HashMap<_, f32> =
        of_style.into_iter().map(|(style, scores)| (style, median(scores).unwrap_or(0.0))).collect();
    let is_a_heading = |(own, score): &(&Paragraph, f32)| {
        let has_no_style = document.is_plain(own) && own.numbering.is_none();
        score + if has_no_style { *score } else { usual[&(own.style, own.numbering)] } > 0.0
    };
    scored.into_iter().filter(is_a_heading).map(|(own, _)| own).collect()
}

impl Paragraph<'_> {
    fn as_one_line(&self) -> Passage {
        Passage::unwrapped(self.lines.iter().map(|line| Passage::of(*line)))
    }
}
