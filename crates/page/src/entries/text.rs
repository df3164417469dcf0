//! The words of all pages as one run, cut into atoms.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use crate::value::Notation;
use crate::value::atoms::{self, Atom, Piece};
use crate::wording::{Term, Wording};
use crate::{Block, Certainty, Reading, Rect, Word};

/// In font sizes: the widest space between thousands, and between the words of a phrase.
const THIN_SPACE: f32 = 0.5;
const WIDEST_SPACE: f32 = 1.5;
/// In digits. A typewriter's or a till's space is as wide as one, and a word's box may be a little tight.
const FIXED_WIDTH_SPACE: f32 = 1.4;

pub struct TextWord<'a> {
    pub word: &'a Word,
    pub reading: &'a Reading,
    /// Its number in that reading.
    pub index: usize,
    /// These three are counted through all pages. A table's row may have several lines.
    pub line: usize,
    pub row: usize,
    pub block: usize,
    /// Its column, if it is in a table.
    pub column: Option<usize>,
    /// Whether only a space parts it from the word before.
    pub follows: bool,
}

impl<'a> TextWord<'a> {
    pub fn block(&self) -> Option<&'a Block> {
        self.reading.blocks.get(self.reading.blocks.partition_point(|block| block.words.end <= self.index))
    }
}

#[derive(Default)]
pub struct Text<'a> {
    readings: &'a [Arc<Reading>],
    pub words: Vec<TextWord<'a>>,
    pub atoms: Vec<Atom>,
    /// That of all the pages together, by which claims are read.
    pub notation: Notation,
    /// That of each page of each document, with its atoms.
    notations: Vec<(Range<usize>, Notation)>,
    /// For each key, the atoms at which a span with that key begins, in order.
    starts: HashMap<u64, Vec<usize>>,
}

impl<'a> Text<'a> {
    /// `starts` are the words at which a further document begins.
    pub fn of(readings: &'a [Arc<Reading>], starts: &[usize]) -> Self {
        let mut text = Self::of_words(readings);
        text.atoms = atoms::of(&(0..text.words.len()).map(|at| text.piece(at)).collect::<Vec<_>>());
        text.notation = Notation::of_document(&text.atoms, |at| text.is_a_total(at));
        text.notations = text.notations_of(starts);
        for (own, notation) in &text.notations {
            atoms::add_keys(&mut text.atoms[own.clone()], *notation);
        }
        for (at, atom) in text.atoms.iter().enumerate() {
            atom.keys.iter().for_each(|key| text.starts.entry(key.hash).or_default().push(at));
        }
        text
    }

    /// The words alone, with no atoms.
    pub fn of_words(readings: &'a [Arc<Reading>]) -> Self {
        let (mut text, mut lines, mut rows, mut blocks) = (Self { readings, ..Self::default() }, 0, 0, 0);
        for reading in readings {
            let columns = columns_of(reading);
            for line in &reading.lines {
                (lines, rows) = (lines + 1, rows + usize::from(!line.continues_row || rows == 0));
                for index in line.words.clone() {
                    let (word, column, block) = (&reading.words[index], columns[index], blocks + line.block);
                    let is_same_cell = index > line.words.start && columns[index - 1] == column;
                    let follows = is_same_cell && gap_between(&reading.words[index - 1], word) < WIDEST_SPACE;
                    let (line, row) = (lines - 1, rows - 1);
                    text.words.push(TextWord { word, reading, index, line, row, block, column, follows });
                }
            }
            blocks += reading.blocks.len();
        }
        text
    }

    fn notations_of(&self, starts: &[usize]) -> Vec<(Range<usize>, Notation)> {
        let ends: Vec<usize> = [0].into_iter().chain(starts.iter().copied()).chain([self.words.len()]).collect();
        let mut notations = Vec::new();
        for document in ends.windows(2).map(|two| self.atoms_of(&(two[0]..two[1]))) {
            let (atoms, mut start) = (&self.atoms[document.clone()], document.start);
            let is_a_total = |at: usize| self.is_a_total(document.start + at);
            let own = if starts.is_empty() { self.notation } else { Notation::of_document(atoms, is_a_total) };
            let page_of = |atom: &Atom| self.words[atom.words.start].reading.page;
            for page in atoms.chunk_by(|a, b| page_of(a) == page_of(b)) {
                notations.push((start..start + page.len(), own.on_page(page)));
                start += page.len();
            }
        }
        notations
    }

    /// Whether its values would be read the same if further documents began at these words.
    pub fn is_the_same_in_parts(&self, starts: &[usize]) -> bool {
        self.notations_of(starts).iter().all(|(atoms, own)| self.notation_at(atoms.start) == *own)
    }

    pub fn notation_at(&self, atom: usize) -> Notation {
        let part = self.notations.get(self.notations.partition_point(|(atoms, _)| atoms.end <= atom));
        part.map_or(self.notation, |(_, notation)| *notation)
    }

    /// Each page's reading, with the number of its first word.
    pub fn pages(&self) -> impl Iterator<Item = (usize, &'a Reading)> + use<'a> {
        self.readings.iter().scan(0, |next, reading| {
            *next += reading.words.len();
            Some((*next - reading.words.len(), &**reading))
        })
    }

    fn piece(&self, at: usize) -> Piece<'a> {
        let TextWord { word, row, line, column, follows, .. } = self.words[at];
        let opens_a_line = column.is_none() && (at == 0 || self.words[at - 1].line != line);
        let follows_closely = follows && (self.gap_before(at) < THIN_SPACE || self.is_a_typed_group(at));
        Piece { text: &word.text, row, is_raised: word.style.raised, follows_closely, follows, opens_a_line }
    }

    /// Whether a number is alone in its row, after the words for a total.
    fn is_a_total(&self, atom: usize) -> bool {
        /// A longer row is a sentence.
        const MOST_ATOMS: usize = 12;
        let row = self.atoms[atom].row;
        let row = self.atoms_in(row..row + 1);
        row.len() <= MOST_ATOMS && row.clone().all(|at| at == atom || !self.atoms[at].is_number) && {
            let label = Wording::of(&self.atoms[row.start..atom]);
            label.unknown == 0 && label.has_any(&[Term::Total, Term::Due]) && !label.has(Term::Quantity)
        }
    }

    /// Whether a word goes on with the number before it, as "120,00" does in a fixed-width "1 120,00". That takes a
    /// decimal comma: "1 120.00" with so wide a space is a quantity and its price.
    fn is_a_typed_group(&self, at: usize) -> bool {
        const GROUP: usize = 3;
        /// Amounts end below a trillion.
        const MOST_GROUPS: usize = 3;
        let word = self.words[at].word;
        let is_a_group = |text: &str| text.len() == GROUP && text.bytes().all(|byte| byte.is_ascii_digit());
        let mut texts = self.words[at..].iter().take(MOST_GROUPS).map(|own| own.word.text.as_str());
        let ends_with_cents =
            texts.find(|text| !is_a_group(text)).and_then(|last| last.split_once(',')).is_some_and(|(group, cents)| {
                is_a_group(group) && cents.bytes().take_while(u8::is_ascii_digit).count() == 2
            });
        ends_with_cents
            && self.gap_before(at) * word.size
                < FIXED_WIDTH_SPACE * word.rect.width() as f32 / word.text.chars().count() as f32
    }

    /// From the word before, in font sizes.
    pub fn gap_before(&self, at: usize) -> f32 {
        gap_between(self.words[at - 1].word, self.words[at].word)
    }

    pub fn starts_of(&self, hash: u64) -> &[usize] {
        self.starts.get(&hash).map_or(&[], Vec::as_slice)
    }

    /// The words that hold these atoms.
    pub fn words_of(&self, atoms: &Range<usize>) -> Range<usize> {
        self.atoms[atoms.start].words.start..self.atoms[atoms.end - 1].words.end
    }

    /// The atoms that begin in these words.
    pub fn atoms_of(&self, words: &Range<usize>) -> Range<usize> {
        let first_from = |word: usize| self.atoms.partition_point(|atom| atom.words.start < word);
        first_from(words.start)..first_from(words.end)
    }

    /// The atoms of these rows.
    pub fn atoms_in(&self, rows: Range<usize>) -> Range<usize> {
        self.atoms.partition_point(|atom| atom.row < rows.start)..self.atoms.partition_point(|atom| atom.row < rows.end)
    }

    pub fn word_of(&self, atom: usize) -> &TextWord<'a> {
        &self.words[self.atoms[atom].words.start]
    }

    pub fn is_one_phrase(&self, first: &Atom, second: &Atom) -> bool {
        first.words == second.words || (first.words.end..=second.words.start).all(|word| self.words[word].follows)
    }

    /// The stretches of these atoms that have only spaces within them.
    pub fn phrases(&self, atoms: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let phrases = self.atoms[atoms.clone()].chunk_by(|a, b| self.is_one_phrase(a, b));
        phrases.scan(atoms.start, |next, phrase| {
            *next += phrase.len();
            Some(*next - phrase.len()..*next)
        })
    }

    pub fn printed(&self, words: impl IntoIterator<Item = usize>) -> String {
        crate::joined(words.into_iter().map(|word| self.words[word].word))
    }

    /// Around these words, on the level page.
    pub fn rect(&self, words: &Range<usize>) -> Rect {
        self.words[words.clone()].iter().map(|own| own.word.rect).reduce(Rect::union).unwrap_or(Rect::new(0, 0, 0, 0))
    }

    /// That of the least certain word. A word that is unsure is doubtful.
    pub fn certainty(&self, words: impl IntoIterator<Item = usize>) -> Certainty {
        let of = |word: &Word| if word.is_unsure() { Certainty::Doubtful } else { word.certainty };
        words.into_iter().map(|word| of(self.words[word].word)).min().unwrap_or(Certainty::Doubtful)
    }

    pub fn is_struck(&self, words: impl IntoIterator<Item = usize>) -> bool {
        words.into_iter().any(|word| self.words[word].word.style.struck)
    }
}

/// In font sizes, whichever way the script runs.
fn gap_between(before: &Word, word: &Word) -> f32 {
    before.gap_to(word).max(word.gap_to(before)) / word.size
}

fn columns_of(reading: &Reading) -> Vec<Option<usize>> {
    let mut columns = vec![None; reading.words.len()];
    for (column, cell) in reading.tables().flat_map(|table| &table.rows).flat_map(|row| row.iter().enumerate()) {
        cell.words.iter().for_each(|&word| columns[word] = Some(column));
    }
    columns
}
