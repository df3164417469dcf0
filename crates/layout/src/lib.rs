//! Words put into blocks, and blocks into reading order, whichever reader they came from.
//!
//! 1. The [`words`] are put in lines, which give the page's [`metrics`].
//! 2. Its [`separators`] are found once, and cut the lines into runs. No later step joins or parts words.
//! 3. The page is [`cut`] into regions.
//! 4. Each region is given its kind, with reasons ([`classify`]).
//! 5. The [`blocks`] are built, and then a form's fields and a chart's values are found among them.
//! 6. One pass over the [`document`] finds its furniture, its headings and the tables that go on.

mod blocks;
mod classify;
mod cut;
mod document;
mod fixed_width;
mod metrics;
mod run;
mod separators;
#[cfg(test)]
mod tests;
mod words;

use g6_page::{Marks, Reading, Rect, UnreadPicture};

pub use self::blocks::chart::{Pixels, read_charts};
pub use self::document::{Furniture, HeadingCandidate, heading_candidates, join_pages};
use self::metrics::Metrics;
pub use self::metrics::median;
use self::separators::{Rules, Separators};
pub use self::words::rows;

/// All of a page but its words.
struct Page {
    metrics: Metrics,
    separators: Separators,
    /// Where charts, diagrams and pictures are.
    drawings: Vec<Rect>,
    pictures: Vec<UnreadPicture>,
}

impl Page {
    fn rules(&self) -> &Rules {
        &self.separators.rules
    }
}

/// The parts of one page, one after another. `about` has all that a reader knows of the page beside its marks.
pub fn arrange_parts(parts: Vec<Marks>, mut about: Reading) -> Reading {
    parts.into_iter().for_each(|marks| about.append(arrange(marks)));
    about
}

pub fn arrange(Marks { words, rules, figures, pane_edges, mut stamps, pictures }: Marks) -> Reading {
    let lines = words::lines(words);
    let metrics = Metrics::of(&lines);
    let rules = separators::without_strokes(rules, &lines);
    let separators = Separators { rules: Rules::new(&rules, metrics.body_size), pane_edges };
    let runs = separators.runs(lines, &metrics);
    let (page, mut reading) = (Page { metrics, separators, drawings: figures, pictures }, Reading::default());

    let mut receipts = cut::receipts::part(runs).into_iter().peekable();
    while let Some(runs) = receipts.next() {
        let classified = cut::regions(runs, &page).into_iter().map(|region| {
            let support = classify::classify(&region, &page);
            (region, support)
        });
        let mut drafts = blocks::build(classified, &page);
        if receipts.peek().is_none() {
            drafts.extend(blocks::stamps(std::mem::take(&mut stamps)));
        }
        let mut own = blocks::assembled(drafts);
        own.fields = blocks::form::fields(&own, &rules);
        own.blocks.iter_mut().take(1).for_each(|first| first.begins_a_paper = !reading.blocks.is_empty());
        reading.append(own);
    }
    read_charts(&mut reading, None);
    reading
}
