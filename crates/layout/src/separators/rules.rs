//! A page's ruled lines, with the pieces of each joined into one.

use std::ops::Range;

use g6_page::Rect;

use crate::metrics::{ALIGNED, NARROWEST_GUTTER, middle};

/// A page with more is a map or a drawing. Only its longest lines are kept.
const MOST_RULES: usize = 1500;

#[derive(Clone, Debug)]
pub struct Rule {
    /// Its y if it is level, its x if it is upright.
    pub at: u32,
    pub span: Range<u32>,
}

impl Rule {
    pub fn overlap(&self, other: &Range<u32>) -> u32 {
        self.span.end.min(other.end).saturating_sub(self.span.start.max(other.start))
    }
}

/// Each list is in order of `at`.
#[derive(Default)]
pub struct Rules {
    pub level: Vec<Rule>,
    pub upright: Vec<Rule>,
}

impl Rules {
    pub fn new(lines: &[Rect], size: f32) -> Self {
        let (level, upright): (Vec<Rect>, Vec<Rect>) = lines.iter().partition(|line| line.width() >= line.height());
        Self {
            level: joined(level.iter().map(|line| Rule { at: line.top, span: line.left..line.right }).collect(), size),
            upright: joined(
                upright.iter().map(|line| Rule { at: line.left, span: line.top..line.bottom }).collect(),
                size,
            ),
        }
    }

    pub fn level_within(&self, down: Range<u32>) -> &[Rule] {
        within(&self.level, down)
    }

    pub fn upright_within(&self, across: Range<u32>) -> &[Rule] {
        within(&self.upright, across)
    }

    pub fn stands_between(&self, across: Range<u32>, y: u32) -> bool {
        self.upright_within(across).iter().any(|rule| rule.span.contains(&y))
    }

    /// Whether an upright rule stands between two neighbours in a row. A reader's boxes may reach a little over it.
    pub fn part(&self, left: Rect, right: Rect) -> bool {
        let inset = |rect: Rect| rect.width().min(rect.height() * 2) / 4;
        self.stands_between(left.right - inset(left)..right.left + inset(right), middle(right) as u32)
    }

    pub fn lies_between(&self, down: Range<u32>, x: u32) -> bool {
        self.level_within(down).iter().any(|rule| rule.span.contains(&x))
    }
}

fn within(rules: &[Rule], range: Range<u32>) -> &[Rule] {
    let from = &rules[rules.partition_point(|rule| rule.at < range.start)..];
    &from[..from.partition_point(|rule| rule.at < range.end)]
}

fn joined(mut pieces: Vec<Rule>, size: f32) -> Vec<Rule> {
    // Lines with no room for text between them are one, such as a double rule or the two edges of a thick one.
    let (same_line, longest_break) = ((NARROWEST_GUTTER * size) as u32, (ALIGNED * size) as u32);
    pieces.sort_by_key(|piece| piece.at);
    let (mut rules, mut rest) = (Vec::new(), &mut pieces[..]);
    while let Some(first) = rest.first().map(|piece| piece.at) {
        let (line, after) = rest.split_at_mut(rest.partition_point(|piece| piece.at <= first + same_line));
        let (at, start) = (line[line.len() / 2].at, rules.len());
        line.sort_by_key(|piece| piece.span.start);
        for piece in line {
            match rules[start..].last_mut().filter(|last: &&mut Rule| piece.span.start <= last.span.end + longest_break)
            {
                Some(last) => last.span.end = last.span.end.max(piece.span.end),
                None => rules.push(Rule { at, span: piece.span.clone() }),
            }
        }
        rest = after;
    }
    rules.retain(|rule| rule.span.len() as f32 >= size);
    if rules.len() > MOST_RULES {
        rules.sort_by_key(|rule| std::cmp::Reverse(rule.span.len()));
        rules.truncate(MOST_RULES);
        rules.sort_by_key(|rule| rule.at);
    }
    rules
}
