//! Which glyphs a person would see.
//!
//! Most glyphs are plain ink on a plain ground, with nothing painted over them, and cost nothing here. For any other,
//! the renderer decides: the page is drawn, and the glyph counts if its own shape stands out in that drawing. So no
//! way of covering, clipping or blending has to be known by name.

use hayro::kurbo::{Affine, Rect};

use super::glyph::{Glyph, Ink};
use super::mask::Mask;
use super::survey::Survey;
use super::{cut_off, pixels_of, words};
use crate::picture::{self, Raster, Size, View};

/// In source pixels: three quarters of a point.
const SMALLEST_VISIBLE: f64 = 1.5;
/// Type of one point among type that is this much larger is meant for a screen reader, and looks like a speck.
const SPECK: f64 = 2.1;
const LARGER_THAN_A_SPECK: f64 = 6.0;
/// Of 255, in the channel that differs most.
const LEAST_CONTRAST: u8 = 12;
/// The drawing is made so large that a font's size has this many pixels, as far as the other two limits allow.
const PIXELS_OF_A_SIZE: f64 = 26.0;
const LARGEST_SCALE: f64 = 3.0;
const MOST_PIXELS: u64 = 12_000_000;
/// The share of a glyph's ink that must be there, and of the blank around it that may be inked, as by a strike.
const LEAST_INK: f32 = 0.85;
const MOST_STRAY_INK: f32 = 0.45;
/// A picture over a glyph may show another letter in its very place.
const MOST_STRAY_INK_UNDER_A_PICTURE: f32 = 0.2;
/// A point or a comma has fewer pixels of ink, and shares the fate of its word.
const FEWEST_PIXELS: usize = 6;

#[derive(Clone, Copy, PartialEq)]
enum Sight {
    Seen,
    Unseen,
    /// Until the page is drawn; and after that, for a glyph too small to tell.
    Open,
}

pub struct Visible {
    pub glyphs: Vec<Glyph>,
    pub hidden: usize,
    /// Words of which only some glyphs show. Their pixels must be read.
    pub damaged: Vec<Rect>,
}

pub fn visible(survey: &Survey, page: Size, draw: impl FnOnce(View) -> Raster) -> Visible {
    let ordinary = survey.glyphs.iter().filter(|glyph| glyph.size > LARGER_THAN_A_SPECK * SPECK).count();
    let smallest = if 2 * ordinary > survey.glyphs.len() { SPECK } else { SMALLEST_VISIBLE };
    let mut sights: Vec<Sight> = survey.glyphs.iter().map(|glyph| at_a_glance(glyph, smallest, survey)).collect();
    let open: Vec<usize> = (0..sights.len()).filter(|&at| sights[at] == Sight::Open).collect();
    cut_off::read_with_their_words(&survey.glyphs).into_iter().for_each(|at| sights[at] = Sight::Open);
    let mut damaged = Vec::new();
    if let Some(view) = view_of(open.iter().map(|&at| &survey.glyphs[at]), page) {
        let drawn = Drawn { raster: draw(view), view };
        open.iter().for_each(|&at| sights[at] = drawn.sight_of(&survey.glyphs[at], survey));
        let mut start = 0;
        for word in survey.glyphs.chunk_by(words::are_one_word) {
            let has_open = open.get(open.partition_point(|&at| at < start)).is_some_and(|&at| at < start + word.len());
            damaged.extend(has_open.then(|| settle(word, &mut sights[start..start + word.len()])).flatten());
            start += word.len();
        }
    }
    let with = |wanted: bool| {
        survey
            .glyphs
            .iter()
            .zip(&sights)
            .filter(move |(_, sight)| (**sight != Sight::Unseen) == wanted)
            .map(|(glyph, _)| glyph)
    };
    let is_hidden = |glyph: &&Glyph| {
        !glyph.is_space() && !glyph.shape.is_missing && !damaged.iter().any(|word| word.contains(glyph.bounds.center()))
    };
    let mut glyphs = Vec::with_capacity(sights.len());
    glyphs.extend(with(true).cloned());
    Visible { hidden: with(false).filter(is_hidden).count(), glyphs, damaged }
}

fn differ_by(a: [u8; 3], b: [u8; 3]) -> u8 {
    a.iter().zip(b).map(|(a, b)| a.abs_diff(b)).max().unwrap_or(0)
}

fn at_a_glance(glyph: &Glyph, smallest: f64, survey: &Survey) -> Sight {
    if glyph.ink == Ink::None || glyph.size < smallest {
        return Sight::Unseen;
    }
    // Parts of one character may be named with its first glyph, and a space has no ink.
    let Some(inked) = glyph.inked().filter(|_| !glyph.is_space()) else {
        let is_a_letter = glyph
            .text
            .as_ref()
            .is_some_and(|text| text.contains(|sign: char| sign.is_alphanumeric() || sign.is_ascii_punctuation()));
        return if is_a_letter && !glyph.shape.is_missing { Sight::Unseen } else { Sight::Seen };
    };
    // A rule that only touches a letter's edge takes nothing from it.
    let core = inked.inflate(-inked.width() / 5.0, -inked.height() / 5.0);
    let latest = survey.paints.at(core).max_by_key(|(number, _)| *number);
    let ground = latest.map_or(survey.paper, |(_, paint)| paint.solid.filter(|_| paint.bounds.contains_rect(core)));
    match (latest, ground, glyph.ink) {
        (None, None, Ink::Plain { .. }) => Sight::Seen,
        (Some((number, _)), Some(_), _) if number >= glyph.paints_beneath => Sight::Unseen,
        (_, Some(ground), Ink::Plain { colour, opacity })
            if f32::from(differ_by(colour, ground)) * opacity >= f32::from(LEAST_CONTRAST) =>
        {
            Sight::Seen
        }
        (_, Some(_), Ink::Plain { .. }) => Sight::Unseen,
        _ => Sight::Open,
    }
}

fn view_of<'a>(glyphs: impl Iterator<Item = &'a Glyph> + Clone, page: Size) -> Option<View> {
    let bounds = glyphs.clone().filter_map(Glyph::inked).reduce(|a, b| a.union(b))?;
    let (region, smallest) =
        (pixels_of(bounds.inflate(4.0, 4.0), page), glyphs.map(|glyph| glyph.size).fold(f64::MAX, f64::min));
    let scale = (PIXELS_OF_A_SIZE / smallest).clamp(1.0, LARGEST_SCALE).min(region.size().scale_to_pixels(MOST_PIXELS));
    Some(View { region, size: region.size().scaled(scale) })
}

/// A word is seen whole or not at all. Returns its place if only a part of it shows.
fn settle(word: &[Glyph], sights: &mut [Sight]) -> Option<Rect> {
    let count = |wanted: Sight| {
        word.iter().zip(&*sights).filter(|(glyph, sight)| **sight == wanted && !glyph.is_space()).count()
    };
    let (seen, unseen) = (count(Sight::Seen), count(Sight::Unseen));
    if unseen == 0 {
        return None;
    }
    sights.fill(Sight::Unseen);
    // One glyph of a covered amount may be that of the amount written over it.
    word.iter().map(|glyph| glyph.bounds).reduce(|a, b| a.union(b)).filter(|_| seen > 0)
}

struct Drawn {
    raster: Raster,
    view: View,
}

impl Drawn {
    fn sight_of(&self, glyph: &Glyph, survey: &Survey) -> Sight {
        let View { region, size } = self.view;
        let to_view = Affine::scale_non_uniform(
            f64::from(size.width) / f64::from(region.width()),
            f64::from(size.height) / f64::from(region.height()),
        ) * Affine::translate((-f64::from(region.left), -f64::from(region.top)));
        let Some(inked) = glyph.inked() else { return Sight::Seen };
        let place = pixels_of(to_view.transform_rect_bbox(inked).inflate(2.0, 2.0), size);
        let pixels: Vec<[u8; 3]> = self.raster.rows_in(place).flat_map(|row| row.as_chunks().0).copied().collect();
        let to_mask = Affine::translate((-f64::from(place.left), -f64::from(place.top))) * to_view * glyph.transform;
        let is_under_a_picture =
            survey.paints.at(inked).any(|(number, paint)| paint.is_picture && number >= glyph.paints_beneath);
        let Some(mask) = glyph.shape.outline.as_ref().and_then(|outline| Mask::of(outline, to_mask, place.size()))
        else {
            // A glyph that is a drawing has no outline to look for.
            let ground = middle(pixels.clone());
            let has_ink = pixels.iter().any(|&pixel| differ_by(pixel, ground) >= LEAST_CONTRAST);
            return if has_ink && !is_under_a_picture { Sight::Seen } else { Sight::Unseen };
        };
        let fullest = mask.coverage().iter().copied().max().unwrap_or(0);
        let those = |is_wanted: &dyn Fn(u8) -> bool| -> Vec<[u8; 3]> {
            pixels
                .iter()
                .zip(mask.coverage())
                .filter(|(_, covered)| is_wanted(**covered))
                .map(|(pixel, _)| *pixel)
                .collect()
        };
        let (ink, blank) = (those(&|covered| covered > fullest / 4 * 3), those(&|covered| covered == 0));
        if ink.len() < FEWEST_PIXELS || blank.len() < FEWEST_PIXELS {
            return Sight::Open;
        }
        let ground = middle(blank.clone());
        let contrast = differ_by(middle(ink.clone()), ground);
        let inked_share = |pixels: &[[u8; 3]], least: u8| {
            pixels.iter().filter(|&&pixel| differ_by(pixel, ground) > least).count() as f32 / pixels.len() as f32
        };
        let most_stray = if is_under_a_picture { MOST_STRAY_INK_UNDER_A_PICTURE } else { MOST_STRAY_INK };
        let stands_out = contrast >= LEAST_CONTRAST
            && inked_share(&ink, contrast / 3) >= LEAST_INK
            && inked_share(&blank, contrast / 2) <= most_stray;
        if stands_out { Sight::Seen } else { Sight::Unseen }
    }
}

/// The pixel of middle brightness.
fn middle(mut pixels: Vec<[u8; 3]>) -> [u8; 3] {
    let at = pixels.len() / 2;
    if pixels.is_empty() {
        picture::draw::WHITE
    } else {
        *pixels.select_nth_unstable_by_key(at, |pixel| picture::luma(pixel)).1
    }
}
