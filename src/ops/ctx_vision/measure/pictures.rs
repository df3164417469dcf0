//! Two pages as pictures at one density, and the areas in which they differ.

use std::collections::HashSet;
use std::sync::Arc;

use g6_page::{Content, Line, Reading, Word};

use super::Part;
use crate::document::Want;
use crate::error::Result;
use crate::picture::changes::rebuilt::{self, Screen, Text};
use crate::picture::changes::{self, Area, Noise, Side, density};
use crate::picture::{Mapping, Picture, Raster, Rect, View, draw};

/// In words. A line this long may go on in the next, where another font would break it elsewhere.
const SHORTEST_WRAPPED_LINE: usize = 6;

pub struct Pictures {
    pub earlier: Raster,
    pub later: Raster,
    from: Mapping,
    to: Mapping,
    pub noise: Noise,
}

pub async fn decoded(part: &Part) -> Result<Picture> {
    part.page.decode(Want::Still(View::unscaled(part.region)), Ok).await
}

impl Pictures {
    /// The denser is shrunk, since enlarging would blur every edge into a change. What is `ignored` is made alike.
    pub fn of(pictures: [Picture; 2], is_lossy: bool, ignored: &[Rect]) -> Result<Self> {
        let [mut before, mut after] =
            pictures.map(|picture| (picture.mapping().clone(), picture.into_raster().into_rgb()));
        let (wide, narrow) =
            if before.1.size.width > after.1.size.width { (&mut before, &after) } else { (&mut after, &before) };
        let mut noise = if is_lossy { Noise::Compression } else { Noise::None };
        if wide.1.size.width > narrow.1.size.width && density::is_denser(&wide.1, &narrow.1) {
            let size = wide.1.size.scaled(f64::from(narrow.1.size.width) / f64::from(wide.1.size.width));
            (*wide, noise) = ((wide.0.resized(wide.1.size, size), wide.1.resized(size)?), Noise::Resampling);
        }
        let ((from, mut earlier), (to, later)) = (before, after);
        for place in ignored.iter().filter(|place| place.meets(to.region)) {
            let shown = to.to_shown(place.intersection(to.region).area()).pixels_in(later.size);
            draw::paste(&mut earlier, &later.crop(shown), (shown.left, shown.top));
        }
        Ok(Self { earlier, later, from, to, noise })
    }

    pub fn by_pixels(&self) -> Vec<Area> {
        changes::between(&self.earlier, &self.later, self.noise)
    }

    pub fn by_texts(&self, [old, new]: &[Arc<Reading>; 2], ignored: &[Rect]) -> Option<Vec<Area>> {
        let texts = |reading: &Reading, other: &Reading, mapping: &Mapping, picture: &Raster| {
            let shown =
                |text: Text| Text { place: mapping.to_shown(text.place.area()).pixels_in(picture.size), ..text };
            texts_of(reading, other).into_iter().map(shown).collect::<Vec<Text>>()
        };
        let (old, new) = (texts(old, new, &self.from, &self.earlier), texts(new, old, &self.to, &self.later));
        let mut areas = rebuilt::between(
            &Screen { picture: &self.earlier, texts: &old },
            &Screen { picture: &self.later, texts: &new },
        )?;
        areas.retain(|area| {
            let place = to_source(area.after, &self.to).rect;
            !ignored.iter().any(|ignored| ignored.union(place) == *ignored)
        });
        Some(areas)
    }

    pub fn in_source_pixels(&self, area: Area) -> Area {
        Area { before: to_source(area.before, &self.from), after: to_source(area.after, &self.to), ..area }
    }
}

fn to_source(side: Side, mapping: &Mapping) -> Side {
    let carried = |rect: Rect| mapping.to_source(rect.area()).pixels_in(mapping.source);
    Side { rect: carried(side.rect), whole_words: carried(side.whole_words), ..side }
}

fn phrases_in<'a>(reading: &'a Reading, line: &Line) -> impl Iterator<Item = &'a [Word]> + use<'a> {
    reading.words[line.words.clone()].chunk_by(Word::is_followed_by)
}

/// Labels that stand close together are parted where the other screen has them apart.
fn parted_as<'a>(phrase: &'a [Word], known: &HashSet<String>) -> Vec<&'a [Word]> {
    let (mut parts, mut rest) = (Vec::new(), phrase);
    while let Some(length) = (1..=rest.len()).rfind(|&length| known.contains(&g6_page::joined(&rest[..length]))) {
        parts.push(&rest[..length]);
        rest = &rest[length..];
    }
    if rest.is_empty() { parts } else { vec![phrase] }
}

/// Each label, cell and paragraph. A single character is more likely an icon.
fn texts_of(reading: &Reading, other: &Reading) -> Vec<Text> {
    let known: HashSet<String> =
        other.lines.iter().flat_map(|line| phrases_in(other, line)).map(g6_page::joined).collect();
    let (mut texts, mut open): (Vec<Text>, Option<usize>) = (Vec::new(), None);
    for line in &reading.lines {
        let phrases: Vec<&[Word]> = phrases_in(reading, line).flat_map(|phrase| parted_as(phrase, &known)).collect();
        for words in &phrases {
            let place = words.iter().map(|word| word.place).fold(words[0].place, Rect::union);
            let own = Text { words: g6_page::joined(*words), place, is_unsure: words.iter().any(Word::is_unsure) };
            match texts.last_mut().filter(|_| open == Some(line.block) && phrases.len() == 1) {
                Some(last) => {
                    *last = Text {
                        words: format!("{} {}", last.words, own.words),
                        place: last.place.union(place),
                        is_unsure: last.is_unsure || own.is_unsure,
                    }
                }
                None => texts.push(own),
            }
        }
        let is_prose = matches!(reading.blocks[line.block].content, Content::Paragraph(_));
        open = (is_prose && phrases.len() == 1 && line.words.len() >= SHORTEST_WRAPPED_LINE).then_some(line.block);
    }
    texts.retain(|text| {
        text.words.chars().filter(|own| own.is_alphanumeric()).count() > 1 || text.words.contains(char::is_numeric)
    });
    texts
}
