//! The words around a claim in a text, and where each was found on the page.

use std::ops::Range;

/// How a claim stands in its text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Setting {
    /// At the end of a line, after a label and a colon.
    AfterColon,
    /// At the end of a line, after a few words and no other value.
    AfterLabel,
    /// In a table under a heading, which says what it is.
    Cell {
        is_header_copied: bool,
    },
    Heading,
    /// In a text that has nothing but numbers.
    Bare,
    /// An exact value that ends a short clause, as in "The total is 9.94."
    Stated {
        /// Whether its sentence has another value before it, from which it may be worked out.
        follows_a_value: bool,
    },
    Running,
}

pub struct Neighbour {
    /// The page's atoms that it faces.
    pub faced: Option<Range<usize>>,
    /// Whether they are the same, or the same word but for a letter or two.
    pub is_alike: bool,
    pub is_number: bool,
    pub is_year: bool,
    /// Whether it says nothing, as "of" and "was" do.
    pub is_filler: bool,
    pub is_in_its_line: bool,
}

pub struct Neighbours {
    pub setting: Setting,
    /// Both have the nearest first.
    pub before: Vec<Neighbour>,
    pub after: Vec<Neighbour>,
    /// The page's atoms that the claim was laid over.
    pub proposed: Option<Range<usize>>,
    /// Whether another line had already been laid over them.
    pub is_second: bool,
    /// Whether it is wrong for the page to have nothing in its place, as it is for a negation.
    pub may_be_absent: bool,
}

impl Neighbours {
    pub fn in_its_line(&self) -> impl Iterator<Item = &Neighbour> + Clone {
        self.before.iter().chain(&self.after).filter(|neighbour| neighbour.is_in_its_line)
    }
}
