//! A model's boxes held against the picture.

use g6_page::{Reading, Word};

use crate::model::phrases::{PHRASES, plain};
use crate::picture::{Raster, Rect};
use crate::text::quote;

/// In levels of 255: more than paper's grain and JPEG's noise, and less than the faintest line that is meant to be seen.
const GRAIN: u8 = 12;
/// In pixels: a right box may lie just inside its object's edge.
const LOOSENESS: u32 = 4;
/// The share of their union that two boxes on one object have in common.
const SAME_PLACE: f64 = 0.95;

pub struct Boxed<'a> {
    pub label: &'a str,
    /// In the pixels that the model was sent, and in the source's.
    pub as_sent: Rect,
    pub in_source: Rect,
}

pub struct Scene<'a> {
    picture: &'a Raster,
    background: &'a [u8],
    reading: Option<&'a Reading>,
}

impl<'a> Scene<'a> {
    pub fn new(picture: &'a Raster, reading: Option<&'a Reading>) -> Self {
        let mut edge: Vec<&[u8]> = picture
            .rows()
            .flat_map(|row| {
                let mut pixels = row.chunks_exact(picture.channels.count());
                [pixels.next(), pixels.next_back()].into_iter().flatten()
            })
            .collect();
        edge.sort_unstable();
        Self { picture, background: edge.get(edge.len() / 2).copied().unwrap_or_default(), reading }
    }

    /// What speaks against a box. `earlier` are those listed before it.
    pub fn doubt(&self, own: &Boxed, earlier: &[Boxed]) -> Option<String> {
        let label = plain(own.label);
        if !PHRASES.blank.are_in(&label) && self.is_blank(own.as_sent) {
            return Some("the box is on blank space".into());
        }
        if let Some(text) = self.other_caption(&label, own.in_source) {
            return Some(format!("the box is on {}, and its own words stand elsewhere", quote(&text)));
        }
        let twin = earlier.iter().find(|other| {
            are_one_place(own.as_sent, other.as_sent) && !may_be_one_thing(&label, &plain(other.label))
        })?;
        Some(format!("the same box was given for {}", quote(twin.label)))
    }

    fn is_blank(&self, rect: Rect) -> bool {
        let is_background =
            |pixel: &[u8]| pixel.iter().zip(self.background).all(|(own, other)| own.abs_diff(*other) <= GRAIN);
        let mut rows = self.picture.rows_in(rect.padded(LOOSENESS, LOOSENESS, self.picture.size));
        rows.all(|row| row.chunks_exact(self.background.len()).all(is_background))
    }

    /// The text in the box of a "Save button", if that is not "Save" and the page has a "Save" elsewhere.
    fn other_caption(&self, label: &str, rect: Rect) -> Option<String> {
        let (reading, kind) = (self.reading?, PHRASES.captioned.first_in(label)?);
        let rest = label.replace(kind, " ");
        let name = words_of(rest.trim().trim_start_matches("the "));
        let is_inside = |word: &&Word| word.place.meets(rect);
        let inside: Vec<&str> = reading.words.iter().filter(is_inside).map(|word| word.text.as_str()).collect();
        let text = inside.join(" ");
        let is_own = words_of(&plain(&text)).iter().any(|word| name.contains(word));
        // "Total text" may be boxed around the total's amount.
        let is_a_name = text.contains(char::is_alphabetic) && !text.contains(char::is_numeric);
        let is_elsewhere =
            || format!(" {} ", words_of(&plain(&reading.text())).join(" ")).contains(&format!(" {} ", name.join(" ")));
        (!name.is_empty() && is_a_name && !is_own && is_elsewhere()).then_some(text)
    }
}

fn words_of(text: &str) -> Vec<String> {
    text.split(|own: char| !own.is_alphanumeric()).filter(|word| !word.is_empty()).map(Into::into).collect()
}

fn are_one_place(one: Rect, other: Rect) -> bool {
    one.meets(other)
        && one.intersection(other).size().pixels() as f64 >= SAME_PLACE * one.union(other).size().pixels() as f64
}

/// "Pay button" and "the blue button" may be one. "cup" twice, or "cup 1" and "cup 2", count one thing as two.
fn may_be_one_thing(label: &str, other: &str) -> bool {
    let [own, other] = [label, other].map(|label| words_of(&label.replace(char::is_numeric, "")));
    own != other && own.iter().any(|word| other.contains(word))
}
