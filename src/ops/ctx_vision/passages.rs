//! The passages of some pages that bear on a question, ranked by BM25 over the stems of their words.

use std::collections::HashMap;
use std::ops::Range;

use bm25::{Document, SearchEngineBuilder, Tokenizer};
use g6_judge::Match;
use g6_page::languages::KNOWN;
use g6_page::wording::Wording;
use g6_page::{Content, Reading, clip};
use rust_stemmers::{Algorithm, Stemmer};

/// In words: two or three sentences. Each passage begins halfway through the one before.
const PASSAGE: usize = 50;
/// In characters, so that all of a reply's passages take under 8,000.
const LONGEST_TEXT: usize = 560;
const LONGEST_LINE: usize = 120;
const MOST_PASSAGES: usize = 8;
/// A passage that scores less than this share of the best has only common words of the question.
const LEAST_SHARE: f32 = 0.25;
/// In words: enough to know a language by.
const SAMPLE: usize = 5000;

pub struct Passage {
    /// The number of its file, among those that were searched.
    pub file: usize,
    pub place: Match,
    words: Range<usize>,
    /// The heading that it stands under, whose words count as its own.
    heading: String,
    /// Its lines, unabridged.
    lines: Vec<String>,
}

pub fn of(readings: &[std::sync::Arc<Reading>], file: usize) -> Vec<Passage> {
    let (mut passages, mut heading) = (Vec::new(), String::new());
    for reading in readings {
        let lines: Vec<_> = reading.lines.iter().filter(|line| !reading.blocks[line.block].is_furniture).collect();
        let heading_at = |at: usize| match &reading.blocks[lines[at].block].content {
            Content::Heading { text, .. } if at == 0 || lines[at - 1].block != lines[at].block => {
                Some(text.to_string())
            }
            _ => None,
        };
        let mut start = 0;
        while start < lines.len() {
            heading = heading_at(start).unwrap_or(heading);
            let end_after = |count: usize| {
                let is_past =
                    |&at: &usize| lines[at].words.start - lines[start].words.start >= count || heading_at(at).is_some();
                (start + 1..lines.len()).find(is_past).unwrap_or(lines.len())
            };
            let end = end_after(PASSAGE);
            let words = lines[start].words.start..lines[end - 1].words.end;
            let texts: Vec<String> = lines[start..end].iter().map(|line| reading.line_text(line)).collect();
            let place = Match::of(reading, words.clone())
                .map(|place| Match { text: clip(&texts.join(" "), LONGEST_TEXT), ..place });
            passages.extend(place.map(|place| Passage { file, place, words, heading: heading.clone(), lines: texts }));
            start = if end == lines.len() { end } else { end_after(PASSAGE / 2) };
        }
    }
    passages
}

/// The best first, of which no two overlap. Each one's `line` is the one with most of the question's words.
pub fn ranked(passages: Vec<Passage>, question: &str) -> Vec<Passage> {
    let mut stems = Stems::for_language_of(&passages);
    let is_telling = |word: &&str| !KNOWN.asking.contains(&word.to_lowercase()) && !Wording::of_text(word).is_empty();
    let asked =
        stems.of(&question.split(|own: char| !own.is_alphanumeric()).filter(is_telling).collect::<Vec<_>>().join(" "));
    let document =
        |(at, own): (usize, &Passage)| Document::new(at, stems.of(&format!("{} {}", own.heading, own.lines.join(" "))));
    let documents: Vec<Document<usize>> = passages.iter().enumerate().map(document).collect();
    let mut found = SearchEngineBuilder::<usize, u32, _>::with_tokenizer_and_documents(Spaces, documents)
        .build()
        .search(&asked, None);
    found.sort_by(|a, b| b.score.total_cmp(&a.score).then(a.document.id.cmp(&b.document.id)));

    let least = found.first().map_or(0.0, |best| best.score * LEAST_SHARE);
    let (mut left, mut best): (Vec<Option<Passage>>, Vec<Passage>) =
        (passages.into_iter().map(Some).collect(), Vec::new());
    for mut own in
        found.iter().take_while(|result| result.score >= least).filter_map(|result| left[result.document.id].take())
    {
        if best.len() == MOST_PASSAGES {
            break;
        }
        if !best.iter().any(|other| other.overlaps(&own)) {
            let shared = |line: &&String| {
                stems.of(line).split(' ').filter(|stem| asked.split(' ').any(|own| own == *stem)).count()
            };
            own.place.line =
                own.lines.iter().rev().max_by_key(shared).map(|line| clip(line, LONGEST_LINE)).unwrap_or_default();
            best.push(own);
        }
    }
    best
}

impl Passage {
    fn overlaps(&self, other: &Self) -> bool {
        (self.file, self.place.page) == (other.file, other.place.page)
            && self.words.start < other.words.end
            && other.words.start < self.words.end
    }
}

/// For texts that are stems already.
struct Spaces;

impl Tokenizer for Spaces {
    fn tokenize(&self, text: &str) -> Vec<String> {
        text.split_whitespace().map(Into::into).collect()
    }
}

struct Stems {
    /// For words in Latin letters.
    stemmer: Stemmer,
    known: HashMap<String, String>,
}

impl Stems {
    fn for_language_of(passages: &[Passage]) -> Self {
        let words = passages.iter().flat_map(|own| &own.lines).flat_map(|line| line.split_whitespace());
        let sample: Vec<String> = words.take(SAMPLE).map(str::to_lowercase).collect();
        let algorithm = match KNOWN.language_of(sample.iter().map(String::as_str)) {
            Some("de") => Algorithm::German,
            Some("fr") => Algorithm::French,
            Some("es") => Algorithm::Spanish,
            Some("it") => Algorithm::Italian,
            Some("pt") => Algorithm::Portuguese,
            Some("nl") => Algorithm::Dutch,
            _ => Algorithm::English,
        };
        Self { stemmer: Stemmer::create(algorithm), known: HashMap::new() }
    }

    /// With a space after each.
    fn of(&mut self, text: &str) -> String {
        let mut stems = String::new();
        for word in text.to_lowercase().split(|own: char| !own.is_alphanumeric()).filter(|word| !word.is_empty()) {
            if !self.known.contains_key(word) {
                self.known.insert(word.into(), self.stem(word));
            }
            stems.extend([self.known[word].as_str(), " "]);
        }
        stems
    }

    fn stem(&self, word: &str) -> String {
        let letters: Vec<char> = word.chars().collect();
        match letters[0] {
            '\u{370}'..='\u{3ff}' => Stemmer::create(Algorithm::Greek).stem(word).into(),
            '\u{400}'..='\u{52f}' => Stemmer::create(Algorithm::Russian).stem(word).into(),
            // Chinese and Japanese have no spaces, so each pair of characters stands for a word.
            _ if letters.len() > 2 && word.contains(|own| ('\u{3040}'..='\u{9fff}').contains(&own)) => {
                letters.windows(2).map(String::from_iter).collect::<Vec<_>>().join(" ")
            }
            _ => g6_page::languages::without_accents(&self.stemmer.stem(word)),
        }
    }
}
