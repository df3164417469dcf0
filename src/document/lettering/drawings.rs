//! What a page's paths and pictures are to a reader: ruled lines, bullets, text as outlines, and figures.

use std::collections::{HashMap, HashSet};

use hayro::kurbo::{BezPath, PathEl, PathSeg, Point, Rect, Shape};

use super::modules::Modules;
use super::pixels_of;
use crate::document::text_layer::{Patch, Word};
use crate::picture::Size;

/// Sizes here are in source pixels, two to a point. A filled shape no thicker than this is a line.
const THICKEST_RULE: f64 = 6.0;
const SHORTEST_RULE: f64 = 6.0;
/// A line whose ends differ by less than this is level, or upright.
const STRAIGHT: f64 = 1.0;
/// No legible word fits in a smaller picture.
const SMALLEST_PICTURE: (f64, f64) = (24.0, 10.0);
/// Outlines of this height may be letters, if there are enough of them in a row.
const LETTER_HEIGHTS: std::ops::Range<f64> = 5.0..160.0;
const FEWEST_OUTLINED_LETTERS: usize = 4;
/// From a footnote's bullet to a slide's tick box.
const DOT_SIZES: std::ops::Range<f64> = 3.0..48.0;
/// The parts of one figure lie no further apart, and all of it is no smaller.
const WITHIN_A_FIGURE: f64 = 40.0;
const SMALLEST_FIGURE: (f64, f64) = (140.0, 80.0);
/// A page with more separate drawings is a map or a plan.
const MOST_FIGURES: usize = 64;
const FEWEST_BARS: usize = 3;

struct Outlines {
    bounds: Rect,
    count: usize,
}

/// A straight line with no height or no width.
#[derive(Clone, Copy)]
pub struct Rule {
    pub line: Rect,
    /// Of the filled shape that it stands for, which is 0 for an area's edge. Nothing for a stroke.
    pub filled_thickness: Option<f64>,
}

/// A line that is about level, which may strike out the text that it crosses.
pub struct LevelStroke {
    pub bounds: Rect,
    pub thickness: f64,
    /// How many paints there were once it was drawn.
    pub paints: usize,
}

#[derive(Default)]
pub struct Drawings {
    pub rules: Vec<Rule>,
    pub lines: Vec<LevelStroke>,
    /// Small round or square shapes, which may be bullets or tick boxes.
    pub dots: Vec<Rect>,
    /// Each with its own pixels for each source pixel.
    pictures: Vec<(Rect, f64)>,
    /// Runs of small shapes side by side: perhaps text that was turned into outlines.
    outlines: Vec<Outlines>,
    /// Slanted lines and free curves, which no table or card has.
    artwork: Vec<Rect>,
    boxes: Vec<Rect>,
    pub modules: Modules,
}

pub fn is_white(colour: [u8; 3]) -> bool {
    colour.iter().all(|&value| value >= 253)
}

/// A path's separate figures.
pub fn parts(path: &BezPath) -> impl Iterator<Item = BezPath> {
    path.elements()
        .chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_)))
        .filter(|steps| steps.len() > 1)
        .map(|steps| steps.iter().copied().collect())
}

pub fn fills_its_bounds(path: &BezPath) -> bool {
    /// A rectangle has a move, three or four lines and a close.
    const MOST_STEPS: usize = 6;
    path.elements().len() <= MOST_STEPS && !path.is_empty() && {
        let mut closed = path.clone();
        closed.close_path();
        closed.area().abs() >= 0.99 * path.control_box().area()
    }
}

impl Drawings {
    pub fn add_fill(&mut self, path: &BezPath, clip: Rect, paints: usize) {
        self.add_dot(path.control_box(), clip);
        self.modules.add_fill(path);
        for part in parts(path) {
            let bounds = part.control_box();
            let (centre, thickness, is_a_box) =
                (bounds.center(), bounds.width().min(bounds.height()), fills_its_bounds(&part));
            if !is_a_box && LETTER_HEIGHTS.contains(&bounds.height()) && bounds.width() < 2.0 * bounds.height() {
                self.add_outline(bounds);
                self.add_artwork(&part, clip);
            } else if thickness > THICKEST_RULE {
                self.add_straight_edges(&part, Some(0.0), clip);
                self.add_artwork(&part, clip);
                self.boxes.extend(is_a_box.then_some(bounds));
            } else if bounds.width() > bounds.height() {
                self.add_rule(Point::new(bounds.x0, centre.y), Point::new(bounds.x1, centre.y), Some(thickness), clip);
                self.lines.push(LevelStroke { bounds, thickness, paints });
            } else {
                self.add_rule(Point::new(centre.x, bounds.y0), Point::new(centre.x, bounds.y1), Some(thickness), clip);
            }
        }
    }

    pub fn add_stroke(&mut self, path: &BezPath, thickness: f64, clip: Rect, paints: usize) {
        self.add_dot(path.bounding_box(), clip);
        self.add_straight_edges(path, None, clip);
        self.add_artwork(path, clip);
        /// A wavy line's waves are no higher.
        const HIGHEST_WAVE: f64 = 10.0;
        /// Width over height. A pen crosses an amount out from corner to corner.
        const FLAT: f64 = 2.0;
        let may_strike = |part: &BezPath| {
            let (bounds, is_open) = (part.bounding_box(), part.elements().last() != Some(&PathEl::ClosePath));
            let is_a_line = is_open && (part.elements().len() == 2 || bounds.height() < HIGHEST_WAVE);
            clip.overlaps(bounds)
                && (bounds.height() < STRAIGHT || (is_a_line && bounds.width() > FLAT * bounds.height()))
        };
        let level = parts(path).filter(may_strike).map(|part| part.bounding_box().intersect(clip));
        self.lines.extend(level.map(|bounds| LevelStroke { bounds, thickness, paints }));
    }

    /// Scanners store a page as many strips, which are one picture to a reader.
    pub fn add_picture(&mut self, bounds: Rect, sharpness: f64) {
        match self.pictures.last_mut().filter(|(last, _)| last.inflate(1.0, 1.0).overlaps(bounds)) {
            _ if bounds.is_zero_area() => {}
            Some(last) => *last = (last.0.union(bounds), last.1.max(sharpness)),
            None => self.pictures.push((bounds, sharpness)),
        }
    }

    fn add_rule(&mut self, from: Point, to: Point, filled_thickness: Option<f64>, clip: Rect) {
        let (line, clip) = (Rect::from_points(from, to), clip.inflate(STRAIGHT, STRAIGHT));
        if line.width().min(line.height()) < STRAIGHT && clip.overlaps(line) {
            let line = line.intersect(clip);
            if line.width() >= SHORTEST_RULE {
                self.rules.push(Rule { line: Rect { y1: line.y0, ..line }, filled_thickness });
            } else if line.height() >= SHORTEST_RULE {
                self.rules.push(Rule { line: Rect { x1: line.x0, ..line }, filled_thickness });
            }
        }
    }

    fn add_straight_edges(&mut self, path: &BezPath, filled_thickness: Option<f64>, clip: Rect) {
        for segment in path.segments() {
            if let PathSeg::Line(line) = segment {
                self.add_rule(line.p0, line.p1, filled_thickness, clip);
            }
        }
    }

    fn add_dot(&mut self, bounds: Rect, clip: Rect) {
        let is_square = (bounds.width() - bounds.height()).abs() < bounds.height() / 5.0;
        if is_square && DOT_SIZES.contains(&bounds.height()) && clip.contains(bounds.center()) {
            self.dots.push(bounds);
        }
    }

    fn add_outline(&mut self, bounds: Rect) {
        let reach = 3.0 * bounds.height();
        match self.outlines.last_mut().filter(|run| run.bounds.inflate(reach, 0.0).overlaps(bounds)) {
            // The hole of an "o" or of a box is no further letter.
            Some(run) => {
                (run.count, run.bounds) =
                    (run.count + usize::from(!run.bounds.contains(bounds.center())), run.bounds.union(bounds))
            }
            None => self.outlines.push(Outlines { bounds, count: 1 }),
        }
    }

    /// A card's rounded corners, a tick and a letter are too short to count.
    fn add_artwork(&mut self, path: &BezPath, clip: Rect) {
        const SHORTEST: f64 = 30.0;
        let is_free = |segment: &PathSeg| {
            let bounds =
                Rect::from_points(hayro::kurbo::ParamCurve::start(segment), hayro::kurbo::ParamCurve::end(segment));
            bounds.width().min(bounds.height()) > if matches!(segment, PathSeg::Line(_)) { 0.0 } else { SHORTEST }
        };
        // A corner may be made of short straight lines, so each stretch between level or upright edges counts by itself.
        let segments: Vec<PathSeg> = path.segments().collect();
        let extent = |stretch: &[PathSeg]| stretch.iter().map(Shape::bounding_box).reduce(|a, b| a.union(b));
        let stretches = segments.split(|segment| !is_free(segment)).filter_map(extent);
        let is_a_corner = |stretch: &Rect| stretch.size().max_side() < SHORTEST;
        let free: f64 =
            stretches.filter(|stretch| !is_a_corner(stretch)).map(|stretch| stretch.size().min_side()).sum();
        let bounds = path.control_box().intersect(clip);
        if free > SHORTEST && bounds.size().max_side() > 2.0 * SHORTEST {
            self.artwork.push(bounds);
        }
    }

    /// Where text may stand that only the pixels show. Two outlines are enough in a line of `words`.
    pub fn patches(&self, page: Size, words: &[Word]) -> Vec<Patch> {
        let pictures = self
            .pictures
            .iter()
            .filter(|(bounds, _)| bounds.width() >= SMALLEST_PICTURE.0 && bounds.height() >= SMALLEST_PICTURE.1);
        let is_in_a_line = |run: Rect| {
            let reach = run.inflate(run.height(), -run.height() / 3.0);
            words.iter().any(|word| {
                word.bounds().overlaps(reach)
                    && !word.bounds().overlaps(run.inflate(-1.0, -1.0))
                    && run.height() < f64::from(word.size)
            })
        };
        let is_text = |run: &&Outlines| {
            run.count >= FEWEST_OUTLINED_LETTERS
                || (run.count >= 2 && self.outlines.len() <= MOST_FIGURES && is_in_a_line(run.bounds))
        };
        // An "I" or an "l" at either end is a plain bar.
        let outlines = self
            .outlines
            .iter()
            .filter(is_text)
            .map(|run| run.bounds.inflate(run.bounds.height().min(WITHIN_A_FIGURE), 0.0));
        let pictures = pictures
            .map(|&(bounds, sharpness)| Patch { rect: pixels_of(bounds, page), sharpness: Some(sharpness as f32) });
        // On a page that is all outlines, a digit that stands alone is text too.
        let mut outlines: Vec<Rect> = outlines.collect();
        if outlines.len() > words.len().max(MOST_FIGURES) {
            outlines =
                Vec::from_iter(self.outlines.iter().map(|run| run.bounds).chain(outlines).reduce(|a, b| a.union(b)));
        }
        pictures
            .chain(outlines.into_iter().map(|bounds| Patch { rect: pixels_of(bounds, page), sharpness: None }))
            .collect()
    }

    /// Charts, diagrams and pictures, with their axes. None covers most of the page, as a scan or a border does.
    pub fn figures(&self, page: Size) -> Vec<Rect> {
        let is_a_part = |bounds: &Rect| bounds.area() < page.pixels() as f64 / 2.0;
        let mut figures: Vec<Rect> = Vec::new();
        for mut part in self.artwork.iter().copied().chain(self.bars()).filter(is_a_part) {
            while let Some(at) =
                figures.iter().position(|other| other.inflate(WITHIN_A_FIGURE, WITHIN_A_FIGURE).overlaps(part))
            {
                part = part.union(figures.swap_remove(at));
            }
            figures.push(part);
            if figures.len() > MOST_FIGURES {
                return Vec::new();
            }
        }
        for figure in &mut figures {
            let (drawn, near) = (*figure, figure.inflate(WITHIN_A_FIGURE, WITHIN_A_FIGURE));
            let rules = self.rules.iter().map(|rule| rule.line);
            let is_an_axis = |rule: &Rect| {
                near.overlaps(*rule) && rule.width() < 1.5 * drawn.width() && rule.height() < 2.0 * drawn.height()
            };
            *figure = rules.filter(is_an_axis).fold(drawn, |all, rule| all.union(rule));
        }
        figures.extend(self.pictures.iter().map(|(bounds, _)| *bounds).take(MOST_FIGURES));
        figures.retain(|figure| {
            is_a_part(figure) && figure.width() >= SMALLEST_FIGURE.0 && figure.height() >= SMALLEST_FIGURE.1
        });
        figures
    }

    /// Boxes of one thickness that stand on one line and end at different places. A table's cells end together.
    fn bars(&self) -> Vec<Rect> {
        let mut sets: HashMap<(bool, i32, i32), Vec<Rect>> = HashMap::new();
        for &bar in &self.boxes {
            sets.entry((true, bar.y1.round() as i32, bar.width().round() as i32)).or_default().push(bar);
            sets.entry((false, bar.x0.round() as i32, bar.height().round() as i32)).or_default().push(bar);
        }
        let are_bars = |&(&(stand, ..), set): &(&(bool, i32, i32), &Vec<Rect>)| {
            let lengths: HashSet<i32> =
                set.iter().map(|bar| if stand { bar.height() } else { bar.width() }.round() as i32).collect();
            let have_one_spacing = || {
                let mut starts: Vec<f64> = set.iter().map(|bar| if stand { bar.x0 } else { bar.y0 }).collect();
                starts.sort_by(f64::total_cmp);
                let thickness = if stand { set[0].width() } else { set[0].height() };
                starts.windows(2).filter(|two| (1.05 * thickness..6.0 * thickness).contains(&(two[1] - two[0]))).count()
                    + 1
                    >= FEWEST_BARS
            };
            lengths.len() >= FEWEST_BARS && lengths.len() * 3 > set.len() && have_one_spacing()
        };
        let mut bars: Vec<Rect> = sets.iter().filter(are_bars).flat_map(|(_, set)| set).copied().collect();
        bars.sort_by(|a, b| a.x0.total_cmp(&b.x0).then(a.y0.total_cmp(&b.y0)));
        bars
    }
}
