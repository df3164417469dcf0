//! What a person would say of a changed area: that its text, its colour, its size or its picture is another.

use std::collections::HashMap;

use schemars::JsonSchema;
use serde::Serialize;

use super::tints::{Colour, apart};
use crate::picture::{Raster, Rect};

/// Of 255. A pixel that differs from the ground by less is ground, and two inks that differ by less are one.
const INK: u8 = 40;
/// The share of their ink that two drawings of one shape have in common.
const SAME_SHAPE: f32 = 0.72;
/// Letters cover less of their place than this. An icon or a photo covers more.
const MOST_INK_OF_TEXT: f32 = 0.36;
/// Of the pixels that differ, the share that one colour has where a plain shape grew or shrank.
const SOLID: f32 = 0.75;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum What {
    Text,
    Color,
    Size,
    Picture,
    /// Of a text's strokes.
    Weight,
    /// The colour behind a text.
    Ground,
}

#[derive(Clone, Default)]
pub struct Name {
    pub what: Vec<What>,
    /// Before and after.
    pub colours: Option<(Colour, Colour)>,
}

struct Part {
    pixels: Vec<Colour>,
    ground: Colour,
}

pub(super) fn commonest<T: Copy + Ord + std::hash::Hash>(things: impl Iterator<Item = T>) -> Option<(T, usize)> {
    let mut counts = HashMap::new();
    things.for_each(|thing| *counts.entry(thing).or_insert(0) += 1);
    counts.into_iter().max_by_key(|&(thing, count)| (count, thing))
}

impl Part {
    fn of(picture: &Raster, rect: Rect) -> Self {
        /// A sample of this many says as much.
        const MOST_PIXELS: u64 = 60_000;
        let rows = picture.rows_in(rect).step_by(rect.size().pixels().div_ceil(MOST_PIXELS).max(1) as usize);
        let pixels: Vec<Colour> = rows.flat_map(|row| row.as_chunks().0).copied().collect();
        Self { ground: commonest(pixels.iter().copied()).map_or([0; 3], |(colour, _)| colour), pixels }
    }

    fn inked(&self) -> impl Iterator<Item = bool> {
        self.pixels.iter().map(|&pixel| apart(pixel, self.ground) > INK)
    }

    fn ink_share(&self) -> f32 {
        self.inked().filter(|&is_ink| is_ink).count() as f32 / self.pixels.len().max(1) as f32
    }

    /// Thin strokes have their own colour only where they are deepest.
    fn ink(&self) -> Colour {
        self.pixels.iter().copied().max_by_key(|&pixel| apart(pixel, self.ground)).unwrap_or(self.ground)
    }
}

/// `old` and `new` are the area in the two RGB pictures.
pub fn of(before: &Raster, old: Rect, after: &Raster, new: Rect) -> Name {
    let size = old.size().rect().union(new.size().rect()).size();
    let (old, new) = (
        Rect::at(old.left, old.top, size).intersection(before.size.rect()),
        Rect::at(new.left, new.top, size).intersection(after.size.rect()),
    );
    let shared = old.size().rect().intersection(new.size().rect()).size();
    let (earlier, later) =
        (Part::of(before, Rect::at(old.left, old.top, shared)), Part::of(after, Rect::at(new.left, new.top, shared)));
    let differing = || earlier.pixels.iter().copied().zip(later.pixels.iter().copied()).filter(|(a, b)| a != b);
    let Some((usual, count)) = commonest(differing()) else { return Name { what: vec![What::Size], colours: None } };
    let is_solid = count as f32 > SOLID * differing().count() as f32 && count * 4 > later.pixels.len();
    let goes_on_beside = |picture: &Raster, rect: Rect, colour: Colour| {
        let around = Part::of(picture, rect.padded(6, 6, picture.size));
        around.pixels.iter().filter(|&&pixel| pixel == colour).count() >= rect.height().min(rect.width()) as usize
    };
    if is_solid
        && goes_on_beside(before, old, usual.1)
        && goes_on_beside(after, new, usual.0)
        && earlier.ink_share().min(later.ink_share()) < MOST_INK_OF_TEXT / 3.0
    {
        return Name { what: vec![What::Size], colours: None };
    }
    let is_one_line =
        count as f32 > SOLID * differing().count() as f32 && usual.0 != earlier.ground && usual.1 != later.ground;
    if is_one_line && earlier.ground == later.ground {
        return Name { what: vec![What::Color], colours: Some(usual) };
    }
    let count_of =
        |both: fn(bool, bool) -> bool| earlier.inked().zip(later.inked()).filter(|&(a, b)| both(a, b)).count() as f32;
    let has_its_shape = count_of(|a, b| a && b) >= SAME_SHAPE * count_of(|a, b| a || b);
    let colours = match () {
        () if earlier.ground != later.ground && (is_solid || has_its_shape) => Some((earlier.ground, later.ground)),
        () => (apart(earlier.ink(), later.ink()) > INK && earlier.ink_share().min(later.ink_share()) > 0.0)
            .then(|| (earlier.ink(), later.ink())),
    };
    let shape = if earlier.ink_share().max(later.ink_share()) < MOST_INK_OF_TEXT { What::Text } else { What::Picture };
    let has_only_another_colour = colours.is_some() && (has_its_shape || is_solid);
    let what = (!has_only_another_colour).then_some(shape).into_iter().chain(colours.map(|_| What::Color)).collect();
    Name { what, colours }
}
