//! Bullets that are drawn as shapes, as a browser prints them, made into words.

use hayro::kurbo::Rect;

use crate::document::text_layer::Word;

/// In font sizes. A smaller dot is a point, and a larger one a tick box or a chart's key.
const SIZES: std::ops::Range<f64> = 0.2..0.55;
/// In font sizes: the blank between a bullet and its text.
const GAPS: std::ops::Range<f64> = 0.2..2.0;
/// In font sizes: how far a bullet's middle may be from that of its line.
const OFF_CENTRE: f64 = 0.25;
/// A page with more is a chart.
const MOST_DOTS: usize = 300;

pub fn among(dots: &[Rect], words: &[Word]) -> Vec<Word> {
    let mut bullets: Vec<Word> = Vec::new();
    for dot in dots.iter().filter(|_| dots.len() <= MOST_DOTS) {
        let Some(first) = words.iter().find(|word| stands_before(dot, word)) else { continue };
        // A dot between two words only parts them, and a shape may be both filled and outlined.
        let before = Rect { x0: dot.x0 - f64::from(first.size), ..*dot };
        if !words.iter().chain(&bullets).any(|word| word.bounds().overlaps(before)) {
            let edges = [dot.x0 as f32, first.edges[1], dot.x1 as f32, first.edges[3]];
            bullets.push(Word { text: "•".into(), edges, size: first.size, style: Default::default(), foot: None });
        }
    }
    bullets
}

fn stands_before(dot: &Rect, word: &Word) -> bool {
    let (bounds, size) = (word.bounds(), f64::from(word.size));
    SIZES.contains(&(dot.height() / size))
        && GAPS.contains(&((bounds.x0 - dot.x1) / size))
        && (dot.center().y - bounds.center().y).abs() < OFF_CENTRE * size
}
