//! A text as words, atoms and values.

use std::ops::Range;

use g6_page::value::atoms::{self, Atom, Piece};
use g6_page::value::{self, Notation, Written};

use crate::claims::Claimed;
use crate::claims::markup::{self, Cell, Token};

pub struct Cut {
    pub tokens: Vec<Token>,
    pub atoms: Vec<Atom>,
    pub notation: Notation,
}

/// A claim in the text.
pub struct Spot {
    pub atoms: Range<usize>,
    pub tokens: Range<usize>,
    pub claimed: Claimed,
}

impl Cut {
    pub fn of(text: &str, of_the_page: Notation) -> Self {
        let tokens = markup::tokens(text);
        let piece = |at: usize| {
            let (token, before) = (&tokens[at], tokens.get(at.wrapping_sub(1)));
            let follows = before.is_some_and(|before| before.line == token.line && before.cell == token.cell);
            Piece {
                text: &token.text,
                row: token.line,
                is_raised: token.is_raised,
                follows_closely: false,
                follows,
                opens_a_line: !follows && token.cell.is_none(),
            }
        };
        let mut atoms = atoms::of(&(0..tokens.len()).map(piece).collect::<Vec<_>>());
        let notation = Notation::of_claims(&atoms, of_the_page);
        atoms::add_keys(&mut atoms, notation);
        Self { tokens, atoms, notation }
    }

    pub fn cell_of(&self, atom: usize) -> Option<Cell> {
        self.tokens[self.atoms[atom].words.start].cell
    }

    pub fn tokens_of(&self, atoms: &Range<usize>) -> Range<usize> {
        self.atoms[atoms.start].words.start..self.atoms[atoms.end - 1].words.end
    }

    pub fn line_of(&self, atom: usize) -> Range<usize> {
        let row = self.atoms[atom].row;
        self.atoms.partition_point(|other| other.row < row)..self.atoms.partition_point(|other| other.row <= row)
    }

    /// Without footnote marks.
    pub fn text_of(&self, tokens: Range<usize>) -> String {
        let words = self.tokens[tokens].iter().filter(|token| !token.is_raised);
        words.map(|token| token.text.as_str()).collect::<Vec<_>>().join(" ")
    }

    /// The atoms of each line, or of each cell where it has cells.
    pub fn phrases(&self) -> Vec<Range<usize>> {
        let numbers: Vec<usize> = (0..self.atoms.len()).collect();
        let phrases =
            numbers.chunk_by(|&a, &b| self.atoms[a].row == self.atoms[b].row && self.cell_of(a) == self.cell_of(b));
        phrases.map(|phrase| phrase[0]..phrase[0] + phrase.len()).collect()
    }

    /// "12 480" is one number or two. `is_one` says of the atoms of both whether the page or their cell shows which.
    pub fn values(&self, is_one: impl Fn(usize, usize) -> bool) -> Vec<Spot> {
        let mut all: Vec<Spot> = Vec::new();
        for spot in self.each_value() {
            match all
                .last_mut()
                .filter(|last| last.atoms.end == spot.atoms.start && is_one(last.atoms.end - 1, spot.atoms.start))
            {
                Some(last) => {
                    (last.atoms.end, last.tokens.end) = (spot.atoms.end, spot.tokens.end);
                    last.claimed = Claimed::of_text(&self.text_of(last.tokens.clone()), self.notation);
                }
                None => all.push(spot),
            }
        }
        all
    }

    fn each_value(&self) -> Vec<Spot> {
        let all = self.phrases().into_iter().flat_map(|phrase| value::all_in(&self.atoms, phrase, self.notation));
        all.map(|written| self.spot(written.atoms.clone(), Some(written))).collect()
    }

    pub fn spot(&self, atoms: Range<usize>, value: Option<Written>) -> Spot {
        let tokens = self.tokens_of(&atoms);
        let claimed = Claimed::new(self.text_of(tokens.clone()), self.atoms[atoms.clone()].to_vec(), value);
        Spot { claimed: Claimed { is_struck: self.tokens[tokens.start].is_struck, ..claimed }, atoms, tokens }
    }
}
