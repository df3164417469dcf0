//! One pass over a page's drawing instructions, which notes its glyphs, paint and lines without drawing them.

use std::collections::BTreeMap;
use std::rc::Rc;

use hayro::kurbo::{BezPath, PathSeg, Point, Rect, Shape};

use super::drawings::{Drawings, fills_its_bounds, is_white, parts};
use super::glyph::{Glyph, Ink};
use super::paints::{Paint, Paints};

/// Paint that is fainter than this is not seen, and paint that is stronger hides what lies beneath.
const FAINTEST: f32 = 0.05;
const OPAQUE: f32 = 0.95;
/// A cell's clip often takes a little off a letter's top or tail. With this share of its ink it is still legible.
const LEGIBLE_SHARE: f64 = 0.5;
/// A dense page has about so many. Room for them saves moving them as the list grows.
const GLYPHS_OF_A_PAGE: usize = 6000;

#[derive(Clone)]
struct Clip {
    bounds: Rect,
    /// Those of the clips so far that are no rectangles.
    outlines: Vec<Rc<BezPath>>,
}

pub struct Survey {
    /// Nothing for a drawing that is shown on whatever ground suits it.
    pub paper: Option<[u8; 3]>,
    pub glyphs: Vec<Glyph>,
    pub paints: Paints,
    pub drawings: Drawings,
    pub missing_glyphs: usize,
    /// For each mask, by its key, where it holds text.
    pub stencils: BTreeMap<u128, Option<Rect>>,
}

pub struct Surveyor {
    pub survey: Survey,
    clip: Clip,
    outer_clips: Vec<Clip>,
    /// For each open group, its opacity; nothing where it is masked or blended.
    pub groups: Vec<Option<f32>>,
}

impl Surveyor {
    pub fn new(page: Rect, paper: Option<[u8; 3]>) -> Self {
        let survey = Survey {
            paper,
            glyphs: Vec::with_capacity(GLYPHS_OF_A_PAGE),
            paints: Paints::default(),
            drawings: Drawings::default(),
            missing_glyphs: 0,
            stencils: BTreeMap::new(),
        };
        let clip = Clip { bounds: page, outlines: Vec::new() };
        Self { survey, clip, outer_clips: Vec::new(), groups: Vec::new() }
    }

    /// What comes of a colour in the open groups. `is_plain` says that it is not masked or blended itself.
    pub fn ink(&self, [red, green, blue, alpha]: [u8; 4], is_plain: bool) -> Ink {
        let (own, of_the_groups) = (f32::from(alpha) / 255.0, self.groups.iter().copied().product::<Option<f32>>());
        match of_the_groups.filter(|_| is_plain).map(|opacity| opacity * own) {
            _ if own < FAINTEST => Ink::None,
            Some(opacity) if opacity < FAINTEST => Ink::None,
            Some(opacity) => Ink::Plain { colour: [red, green, blue], opacity },
            None => Ink::Uncertain,
        }
    }

    pub fn push_clip(&mut self, path: &BezPath) {
        self.outer_clips.push(self.clip.clone());
        self.clip.bounds = self.clip.bounds.intersect(path.control_box());
        self.clip.outlines.extend((!fills_its_bounds(path)).then(|| Rc::new(path.clone())));
    }

    pub fn pop_clip(&mut self) {
        if let Some(outer) = self.outer_clips.pop() {
            self.clip = outer;
        }
    }

    pub fn add_glyph(&mut self, mut glyph: Glyph) {
        let share = self.share_in_the_clip(&glyph);
        glyph.left_by_its_clip = Some(share).filter(|&share| share < LEGIBLE_SHARE && glyph.ink != Ink::None);
        glyph.ink = if share < LEGIBLE_SHARE { Ink::None } else { self.within_outlines(&glyph) };
        glyph.paints_beneath = self.survey.paints.all.len();
        self.survey.missing_glyphs += usize::from(glyph.shape.is_missing && glyph.ink != Ink::None);
        self.survey.glyphs.push(glyph);
    }

    /// A picture of so many pixels, at this place on the page.
    pub fn add_picture(&mut self, whole: Rect, pixels: f64) {
        self.add_paint(whole, None, true);
        self.survey.drawings.add_picture(whole.intersect(self.clip.bounds), (pixels / whole.area()).sqrt());
    }

    /// Paint through which the page shows, and which is no line or box.
    pub fn add_tint(&mut self, bounds: Rect) {
        self.add_paint(bounds, None, false);
    }

    fn add_paint(&mut self, bounds: Rect, solid: Option<[u8; 3]>, is_picture: bool) {
        if bounds.overlaps(self.clip.bounds) {
            let solid = solid.filter(|_| self.clip.outlines.is_empty());
            self.survey.paints.add(Paint { bounds: bounds.intersect(self.clip.bounds), solid, is_picture });
        }
    }

    /// `path` is on the page.
    pub fn add_fill(&mut self, path: &BezPath, ink: Ink) {
        let colour =
            if let Ink::Plain { colour, opacity } = ink { Some(colour).filter(|_| opacity >= OPAQUE) } else { None };
        let is_lost_on_white = colour.is_some_and(is_white) && self.is_white_at(path.control_box().center());
        let is_one_part = parts(path).nth(1).is_none();
        for part in parts(path) {
            self.add_paint(part.control_box(), colour.filter(|_| is_one_part && fills_its_bounds(&part)), false);
        }
        if !is_lost_on_white {
            self.survey.drawings.add_fill(path, self.clip.bounds, self.survey.paints.all.len());
        }
    }

    pub fn add_stroke(&mut self, path: &BezPath, width: f64) {
        for segment in path.segments() {
            let bounds = match segment {
                PathSeg::Line(line) => Rect::from_points(line.p0, line.p1),
                curve => curve.bounding_box(),
            };
            self.add_paint(bounds.inflate(width / 2.0, width / 2.0), None, false);
        }
        self.survey.drawings.add_stroke(path, width, self.clip.bounds, self.survey.paints.all.len());
    }

    /// Whether a white shape would be lost here. On a tinted ground it is a card or a pane.
    fn is_white_at(&self, point: Point) -> bool {
        let ground = self.survey.paints.at(Rect::from_points(point, point)).max_by_key(|(number, _)| *number);
        ground.and_then(|(_, paint)| paint.solid).is_none_or(is_white)
    }

    fn share_in_the_clip(&self, glyph: &Glyph) -> f64 {
        match glyph.inked().filter(|inked| !inked.is_zero_area()) {
            Some(inked) => inked.intersect(self.clip.bounds).area() / inked.area(),
            None => f64::from(self.clip.bounds.contains(glyph.bounds.center())),
        }
    }

    /// Where a clip that is no rectangle may cut a glyph, the renderer decides.
    fn within_outlines(&self, glyph: &Glyph) -> Ink {
        let Some(inked) = glyph.inked().filter(|_| glyph.ink != Ink::None && !self.clip.outlines.is_empty()) else {
            return glyph.ink;
        };
        let corners = [(inked.x0, inked.y0), (inked.x1, inked.y0), (inked.x0, inked.y1), (inked.x1, inked.y1)];
        let is_inside = |outline: &Rc<BezPath>| {
            corners.into_iter().chain([inked.center().into()]).all(|corner| outline.contains(corner.into()))
        };
        if self.clip.outlines.iter().all(is_inside) { glyph.ink } else { Ink::Uncertain }
    }
}
