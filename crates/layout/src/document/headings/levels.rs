//! The levels of a document's headings: by their size, then by their numbering, then by which style comes first.

use g6_page::pattern;

use super::features::{Paragraph, Style};
use crate::blocks::lists;
use crate::metrics::{SAME_SIZE, noise};

/// Markdown has no more.
const DEEPEST: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Numbering {
    /// "2.1" has the depth 2, and "2.0" the depth 1.
    Decimal(usize),
    Roman,
    Letter,
}

impl Numbering {
    pub fn of(text: &str) -> Option<Self> {
        let (number, _) = text.split_once(' ')?;
        if lists::is_a_section_number(number) {
            return Some(Self::Decimal(number.trim_end_matches('.').trim_end_matches(".0").split('.').count()));
        }
        let is_roman = pattern!(r"^[IVX]{1,4}\.$").is_match(number);
        if is_roman { Some(Self::Roman) } else { pattern!(r"^[A-H]\.$").is_match(number).then_some(Self::Letter) }
    }

    pub fn depth(self) -> usize {
        if let Self::Decimal(depth) = self { depth } else { 1 }
    }
}

/// Headings of one rank have one level. Lower ranks are higher headings.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    /// From the largest.
    size: usize,
    /// The number of the first heading that is set and numbered so. A section comes before its subsections.
    first_use: usize,
}

/// What sets a heading apart from others of its size.
#[derive(PartialEq)]
struct Manner {
    style: Style,
    numbering: Option<Numbering>,
}

/// `headings` are in the document's order. The first `taken` levels are a title's.
pub fn of(headings: &[&Paragraph], taken: usize) -> Vec<usize> {
    let mut by_size = Vec::from_iter(0..headings.len());
    by_size.sort_by(|&a, &b| headings[b].size.total_cmp(&headings[a].size));
    let is_one_size = |&a: &usize, &b: &usize| {
        headings[a].size < headings[b].size * SAME_SIZE.max(noise(&headings[a].words[0]).sqrt())
    };
    let mut ranks = vec![Rank { size: 0, first_use: 0 }; headings.len()];
    for (size, alike) in by_size.chunk_by_mut(is_one_size).enumerate() {
        alike.sort_unstable();
        let mut manners: Vec<(Manner, usize)> = Vec::new();
        for &at in &*alike {
            let own = manner(at, alike, headings);
            let known = manners.iter().find(|(other, _)| *other == own).map(|(_, first_use)| *first_use);
            manners.extend(known.is_none().then_some((own, at)));
            ranks[at] = Rank { size, first_use: known.unwrap_or(at) };
        }
    }
    level_the_outer_matter(&mut ranks, headings);
    let mut distinct = ranks.clone();
    distinct.sort_unstable();
    distinct.dedup();
    // Where there are more ranks than levels, one that is used once shares the level of the next.
    while taken + distinct.len() > DEEPEST {
        let uses = |rank: &Rank| ranks.iter().filter(|own| *own == rank).count();
        let Some(rarest) = (1..distinct.len().min(2 * DEEPEST)).min_by_key(|&at| uses(&distinct[at])) else { break };
        distinct.remove(rarest);
        distinct.truncate(2 * DEEPEST);
    }
    ranks.iter().map(|rank| (taken + distinct.partition_point(|other| other < rank) + 1).min(DEEPEST)).collect()
}

/// The contents and the appendices stand at the level of the chapters, however they are set.
fn level_the_outer_matter(ranks: &mut [Rank], headings: &[&Paragraph]) {
    let outer =
        pattern!(r"(?i)^((table of )?contents$|list of (figures|tables)$|(appendix|annex) [\dA-Z]([ :.–-]+\D|$))");
    let is_outer = |at: &usize| outer.is_match(&headings[*at].text);
    let mut inner: Vec<Rank> = (0..ranks.len()).filter(|at| !is_outer(at)).map(|at| ranks[at]).collect();
    inner.sort_unstable();
    if let Some(chapters) = inner.windows(2).find(|two| two[0] == two[1]) {
        (0..ranks.len()).filter(is_outer).for_each(|at| ranks[at] = chapters[0]);
    }
}

/// "References" stands at the level of the highest numbered headings that look like it.
fn manner(at: usize, alike: &[usize], headings: &[&Paragraph]) -> Manner {
    let style_of = |at: usize| Style { step: 0, ..headings[at].style };
    let of_its_look =
        || alike.iter().filter(|&&other| style_of(other) == style_of(at)).find_map(|&other| headings[other].numbering);
    let numbering = headings[at].numbering.or_else(of_its_look);
    // A number shows the level better than capitals do, which an abbreviation has in any style.
    Manner {
        style: Style { is_in_capitals: numbering.is_none() && style_of(at).is_in_capitals, ..style_of(at) },
        numbering,
    }
}
