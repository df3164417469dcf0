//! The words that are known, as data: one file a language in `words/`.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::LazyLock;

use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

const FILES: [&str; 7] = [
    include_str!("../words/en.toml"),
    include_str!("../words/de.toml"),
    include_str!("../words/fr.toml"),
    include_str!("../words/es.toml"),
    include_str!("../words/it.toml"),
    include_str!("../words/pt.toml"),
    include_str!("../words/nl.toml"),
];
/// "Ju" could be June or July, and "ma" March or May.
const SHORTEST_MONTH: usize = 3;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Language {
    /// Of ISO 639-1.
    code: String,
    decimal_mark: Option<char>,
    day_first: Option<bool>,
    /// Frequent words that none of the other languages has.
    common: Vec<String>,
    months: [String; 12],
    negations: Vec<String>,
    yes: Vec<String>,
    no: Vec<String>,
    about: Vec<String>,
    asking: Vec<String>,
    supposing: Vec<String>,
    scales: [Vec<String>; 4],
    #[serde(default)]
    containers: Vec<String>,
    #[serde(default)]
    wrappers: Vec<String>,
    senses: BTreeMap<String, Vec<String>>,
    titles: BTreeMap<String, Vec<String>>,
}

/// How the countries of a language write figures, as far as they agree.
#[derive(Clone, Copy, Default)]
pub struct Conventions {
    pub decimal_mark: Option<char>,
    pub day_first: Option<bool>,
    /// Whether the language shows in only a word or two, such as English headings over figures from anywhere.
    pub is_faint: bool,
}

/// The words of all languages together, in small letters.
#[derive(Default)]
pub struct Known {
    /// Each beginning of a month's name, without accents. It has no number if it fits several months.
    months: HashMap<String, Option<u32>>,
    /// The whole names and abbreviations of months in further languages.
    foreign_months: HashMap<String, Option<u32>>,
    codes: Vec<String>,
    conventions: Vec<Conventions>,
    /// For each common word, its language's number among those.
    common: HashMap<String, usize>,
    pub negations: HashSet<String>,
    /// The words for yes and no.
    pub answers: HashMap<String, bool>,
    pub about: HashSet<String>,
    /// The words that make a sentence a question, and those that make it one about what would be.
    pub asking: HashSet<String>,
    pub supposing: HashSet<String>,
    /// The power of ten that each scale word stands for.
    pub scales: HashMap<String, u32>,
    pub containers: HashSet<String>,
    pub wrappers: HashSet<String>,
    /// Each phrase, without accents and spaces, and the English words that it stands for.
    pub senses: HashMap<String, Vec<String>>,
    /// For each kind of paper, its titles without accents.
    pub titles: HashMap<String, Vec<String>>,
}

pub static KNOWN: LazyLock<Known> = LazyLock::new(|| {
    let mut known = Known::default();
    FILES.into_iter().for_each(|file| known.add(toml::from_str(file).expect("a valid word list")));
    let foreign: BTreeMap<String, [String; 12]> =
        toml::from_str(include_str!("../words/months.toml")).expect("a valid word list");
    for (number, names) in foreign.values().flat_map(|months| (1..).zip(months)) {
        for name in names.split(' ') {
            let month = known.foreign_months.entry(name.into()).or_insert(Some(number));
            *month = month.filter(|&other| other == number);
        }
    }
    known
});

impl Known {
    fn add(&mut self, language: Language) {
        for (number, names) in (1..).zip(&language.months) {
            names.split(' ').for_each(|name| self.add_month(&without_accents(name), number));
        }
        self.common.extend(language.common.into_iter().map(|word| (word, self.conventions.len())));
        self.conventions.push(Conventions {
            decimal_mark: language.decimal_mark,
            day_first: language.day_first,
            is_faint: false,
        });
        self.negations.extend(language.negations);
        self.answers.extend(language.yes.into_iter().map(|word| (word, true)));
        self.answers.extend(language.no.into_iter().map(|word| (word, false)));
        self.about.extend(language.about);
        self.asking.extend(language.asking);
        self.supposing.extend(language.supposing);
        self.codes.push(language.code);
        for (power, words) in (3..).step_by(3).zip(language.scales) {
            self.scales.extend(words.into_iter().map(|word| (word, power)));
        }
        self.containers.extend(language.containers);
        self.wrappers.extend(language.wrappers);
        for (kind, titles) in language.titles {
            self.titles.entry(kind).or_default().extend(titles.iter().map(|title| without_accents(title)));
        }
        for (sense, phrases) in language.senses {
            for phrase in phrases {
                let spelling = without_accents(&phrase).replace([' ', '\''], "");
                self.senses.entry(spelling).or_insert_with(|| sense.split(' ').map(Into::into).collect());
            }
        }
    }

    fn add_month(&mut self, name: &str, number: u32) {
        for length in SHORTEST_MONTH..=name.len() {
            let month = self.months.entry(name[..length].into()).or_insert(Some(number));
            *month = month.filter(|&other| other == number);
        }
    }

    /// The code of the language that has most of the common words among these.
    pub fn language_of<'a>(&self, words: impl Iterator<Item = &'a str>) -> Option<&str> {
        let counts = self.common_words_among(words);
        (0..counts.len()).filter(|&at| counts[at] > 0).max_by_key(|&at| counts[at]).map(|at| self.codes[at].as_str())
    }

    /// For each language, how many.
    fn common_words_among<'a>(&self, words: impl Iterator<Item = &'a str>) -> Vec<usize> {
        let mut counts = vec![0; self.codes.len()];
        words.filter_map(|word| self.common.get(word)).for_each(|&language| counts[language] += 1);
        counts
    }

    /// Those of the language that has more than two thirds of the common words among these. A word or two of
    /// it in a long text may be a quotation, or belong to a language that is not known.
    pub fn conventions_of<'a>(&self, words: impl Iterator<Item = &'a str> + Clone) -> Conventions {
        const FAINT: usize = 2;
        const WORDS_FOR_EACH_COMMON_ONE: usize = 50;
        let (fewest, counts) = (words.clone().count() / WORDS_FOR_EACH_COMMON_ONE, self.common_words_among(words));
        let leader = counts.iter().position(|&count| count > fewest && count * 3 > counts.iter().sum::<usize>() * 2);
        leader
            .map(|language| Conventions { is_faint: counts[language] <= FAINT, ..self.conventions[language] })
            .unwrap_or_default()
    }

    /// As [`Self::month`], in many more languages. Their short names are common words, so only a whole date may use it.
    pub fn month_anywhere(&self, word: &str) -> Option<u32> {
        self.month(word).or_else(|| *self.foreign_months.get(word)?)
    }

    /// The number of the month that a word in small letters names.
    pub fn month(&self, word: &str) -> Option<u32> {
        *if word.is_ascii() { self.months.get(word) } else { self.months.get(&without_accents(word)) }?
    }
}

pub fn without_accents(word: &str) -> String {
    if word.is_ascii() { word.into() } else { word.nfd().filter(|&mark| !is_combining_mark(mark)).nfc().collect() }
}
