//! Two screens that show the same things in other type and places, as a design and its rebuild do.
//!
//! Hardly a pixel of theirs is alike, so their texts are put in [`pairs`], and the [`looks`] of each pair are compared.

mod looks;
mod pairs;

use self::looks::{FLAT, Looks, page_ground};
use super::tints::apart;
use super::{Area, Kind, Name, Side, What, elements};
use crate::picture::{Raster, Rect};

/// Pairing is quadratic, and a screen has fewer texts.
const MOST_TEXTS: usize = 1500;
/// Of 255: thin letters of one colour differ this much between two fonts.
const SAME_INK: u8 = 40;
/// In pixels: letters of two fonts begin so far apart in the same place.
const IN_PLACE: u32 = 2;
/// As a share: the same words in the same type differ so much in width, and in height by twice that.
const SAME_WIDTH: f32 = 0.04;
/// Bold letters cover half as much again as plain ones.
const SAME_WEIGHT: f32 = 0.25;
/// In pixels. A smaller shape is a corner of a box or a bullet.
const SMALLEST_ICON: u32 = 12;

pub struct Text {
    pub words: String,
    pub place: Rect,
    /// Whether the reader doubts some of it.
    pub is_unsure: bool,
}

/// An RGB picture and its texts in reading order.
pub struct Screen<'a> {
    pub picture: &'a Raster,
    pub texts: &'a [Text],
}

/// What is missing or added comes first, then what is restyled, and then what moved, each with the largest first.
/// Nothing unless most of one screen's texts are on the other too.
pub fn between(before: &Screen, after: &Screen) -> Option<Vec<Area>> {
    let (earlier, later) = (before.texts, after.texts);
    if earlier.len().max(later.len()) > MOST_TEXTS {
        return None;
    }
    let pairs = pairs::of(earlier, later);
    let paired: Vec<(&Text, &Text)> =
        earlier.iter().zip(&pairs).filter_map(|(old, pair)| Some((old, &later[(*pair)?]))).collect();
    let same = paired.iter().filter(|(old, new)| old.key() == new.key()).count();
    if same < 2 || same * 2 < earlier.len().min(later.len()) {
        return None;
    }
    let expected =
        |place: Rect| pairs::expected_place(place, earlier, later, &pairs).area().pixels_in(after.picture.size);
    let mut areas = of_the_ground(before.picture, after.picture);
    let mut moves = Vec::new();
    for (old, new) in paired {
        let (restyled, moved) = of_a_pair((old, before.picture), (new, after.picture));
        areas.extend(restyled);
        moves.extend(moved);
    }
    areas.extend(in_groups(moves));
    let gone = earlier.iter().zip(&pairs).filter(|(old, pair)| pair.is_none() && !old.is_unsure);
    areas.extend(gone.map(|(old, _)| removed(old.place, expected(old.place), Some(old))));
    let new = later.iter().enumerate().filter(|(at, new)| !pairs.contains(&Some(*at)) && !new.is_unsure);
    areas.extend(new.map(|(_, new)| added(new.place.area().pixels_in(before.picture.size), new.place, Some(new))));
    areas.extend(of_the_icons(before, after, expected));
    areas.sort_by_key(|area| (rank(area.kind), std::cmp::Reverse(weight(area))));
    Some(areas)
}

fn rank(kind: Kind) -> u8 {
    match kind {
        Kind::Removed | Kind::Added => 0,
        Kind::Changed => 1,
        Kind::Moved => 2,
    }
}

fn weight(area: &Area) -> u64 {
    let (old, new) = (area.before.rect, area.after.rect);
    let pixels = old.size().pixels().max(new.size().pixels());
    if area.kind == Kind::Moved { pixels * u64::from(pairs::distance(old, new)) } else { pixels }
}

fn side(rect: Rect, is_present: bool) -> Side {
    Side { rect, is_present, whole_words: rect }
}

fn removed(old: Rect, expected: Rect, text: Option<&Text>) -> Area {
    Area {
        texts: [text.map(|own| own.words.clone()), None],
        ..Area::new(Kind::Removed, side(old, true), side(expected, false))
    }
}

fn added(expected: Rect, new: Rect, text: Option<&Text>) -> Area {
    Area {
        texts: [None, text.map(|own| own.words.clone())],
        ..Area::new(Kind::Added, side(expected, false), side(new, true))
    }
}

fn changed(old: Rect, new: Rect, name: Name) -> Area {
    Area { name, ..Area::new(Kind::Changed, side(old, true), side(new, true)) }
}

fn of_the_ground(before: &Raster, after: &Raster) -> Vec<Area> {
    let colours = Some((page_ground(before), page_ground(after))).filter(|(old, new)| apart(*old, *new) > FLAT);
    Vec::from_iter(
        colours.map(|_| changed(before.size.rect(), after.size.rect(), Name { what: vec![What::Color], colours })),
    )
}

fn differ(one: u32, other: u32, share: f32) -> bool {
    one.abs_diff(other) as f32 > (share * one.max(other) as f32).max(IN_PLACE as f32)
}

/// How a text and its box are restyled, and whether it moved.
fn of_a_pair((old, before): (&Text, &Raster), (new, after): (&Text, &Raster)) -> (Vec<Area>, Option<Area>) {
    let (was, is) = (Looks::of(before, old.place), Looks::of(after, new.place));
    let has_other_words = old.key() != new.key() && !old.is_unsure && !new.is_unsure;
    let has_another_size = differ(was.rect.width(), is.rect.width(), SAME_WIDTH)
        || differ(was.rect.height(), is.rect.height(), 2.0 * SAME_WIDTH);
    let has_another_weight = (was.cover - is.cover).abs() > SAME_WEIGHT * was.cover.max(is.cover);
    let inks = Some((was.ink, is.ink)).filter(|(old, new)| apart(*old, *new) > SAME_INK);
    let what = [
        (What::Text, has_other_words),
        (What::Size, has_another_size && !has_other_words),
        (What::Weight, has_another_weight && !has_other_words),
        (What::Color, inks.is_some()),
    ];
    let of_the_text = changed(was.rect, is.rect, named(what, inks));

    let is_on_the_page = apart(was.ground, page_ground(before)) <= FLAT && apart(is.ground, page_ground(after)) <= FLAT;
    let grounds = Some((was.ground, is.ground)).filter(|(old, new)| apart(*old, *new) > FLAT && !is_on_the_page);
    let is_resized = was
        .frame
        .zip(is.frame)
        .is_some_and(|(old, new)| differ(old.width(), new.width(), 0.0) || differ(old.height(), new.height(), 0.0));
    let name = named([(What::Size, is_resized), (What::Ground, grounds.is_some())], grounds);
    let of_the_box = changed(was.frame.unwrap_or(was.rect), is.frame.unwrap_or(is.rect), name);

    // Text of another width may be flush right, or centred.
    let across = [|own: Rect| own.left, |own: Rect| own.right, |own: Rect| own.left.midpoint(own.right)];
    let has_moved = across.iter().all(|edge| differ(edge(was.rect), edge(is.rect), 0.0))
        || differ(was.rect.top.midpoint(was.rect.bottom), is.rect.top.midpoint(is.rect.bottom), 0.0);
    let with_texts = |area: Area| Area { texts: [old, new].map(|own| Some(own.words.clone())), ..area };
    let restyled = [of_the_text, of_the_box].into_iter().filter(|area| !area.name.what.is_empty()).map(with_texts);
    (
        restyled.collect(),
        has_moved.then(|| with_texts(Area::new(Kind::Moved, side(was.rect, true), side(is.rect, true)))),
    )
}

fn named<const N: usize>(what: [(What, bool); N], colours: Option<([u8; 3], [u8; 3])>) -> Name {
    Name { what: what.into_iter().filter_map(|(what, differs)| differs.then_some(what)).collect(), colours }
}

/// Texts that follow one another and moved alike are one move, which has the first one's words.
fn in_groups(moves: Vec<Area>) -> Vec<Area> {
    let mut groups: Vec<([i64; 2], Area)> = Vec::new();
    for own in moves {
        let is_alike = |(by, _): &&mut ([i64; 2], Area)| {
            by.iter().zip(own.moved_by()).all(|(a, b)| a.abs_diff(b) <= IN_PLACE.into())
        };
        match groups.last_mut().filter(is_alike) {
            Some((_, group)) => {
                (group.before, group.after) = (
                    side(group.before.rect.union(own.before.rect), true),
                    side(group.after.rect.union(own.after.rect), true),
                );
            }
            None => groups.push((own.moved_by(), own)),
        }
    }
    groups.into_iter().map(|(_, group)| group).collect()
}

/// The icons and photos that have nothing near their place on the other screen.
fn of_the_icons(before: &Screen, after: &Screen, expected: impl Fn(Rect) -> Rect) -> Vec<Area> {
    let shapes = |screen: &Screen| elements::find(screen.picture, &(0..u32::MAX));
    let is_an_icon = |own: Rect, screen: &Screen| {
        own.width().min(own.height()) >= SMALLEST_ICON && !screen.texts.iter().any(|text| text.place.meets(own))
    };
    let (old, new) = (shapes(before), shapes(after));
    let reach = |own: Rect| own.padded(own.width(), own.height(), after.picture.size);
    let moved: Vec<Rect> = old.iter().take(MOST_TEXTS).map(|&own| reach(expected(own))).collect();
    let gone = old
        .iter()
        .zip(&moved)
        .filter(|&(&own, there)| is_an_icon(own, before) && !new.iter().any(|other| other.meets(*there)));
    let fresh = new.iter().filter(|&&own| {
        old.len() <= MOST_TEXTS && is_an_icon(own, after) && !moved.iter().any(|there| there.meets(own))
    });
    let gone = gone.map(|(&own, _)| removed(own, expected(own), None));
    gone.chain(fresh.map(|&own| added(own.area().pixels_in(before.picture.size), own, None))).collect()
}
