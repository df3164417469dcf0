//! QR codes that a page draws, as hundreds of small squares or as their outlines.

use hayro::kurbo::{BezPath, PathSeg, Rect, Shape};

/// In source pixels: from a code of one centimetre to one of twelve.
const SIDES: std::ops::Range<f64> = 50.0..700.0;
/// The white between two black modules of one row is no wider.
const WIDEST_GAP: f64 = 60.0;
/// The smallest code has about 110 runs of black modules, each with four corners.
const FEWEST_CORNERS: usize = 200;
/// About half of a code is black, and little of a table's grid.
const INK_SHARES: std::ops::Range<f64> = 0.25..0.8;

/// Filled shapes with only level and upright edges, drawn one after another in one place.
struct Cluster {
    bounds: Rect,
    corners: usize,
    ink: f64,
}

#[derive(Default)]
pub struct Modules(Vec<Cluster>);

impl Modules {
    pub fn add_fill(&mut self, path: &BezPath) {
        let is_straight = |segment: PathSeg| matches!(segment, PathSeg::Line(line) if Rect::from_points(line.p0, line.p1).size().min_side() < 0.1);
        let bounds = path.control_box();
        if bounds.size().max_side() >= SIDES.end || !path.segments().all(is_straight) {
            return;
        }
        let own = Cluster { bounds, corners: path.elements().len(), ink: path.area().abs() };
        // A code's own white ground is larger than all that is drawn on it.
        let is_near = |last: &&mut Cluster| {
            last.bounds.inflate(WIDEST_GAP, WIDEST_GAP).contains_rect(bounds) && !last.is_one_box()
        };
        match self.0.last_mut().filter(is_near) {
            Some(last) => {
                *last = Cluster {
                    bounds: last.bounds.union(bounds),
                    corners: last.corners + own.corners,
                    ink: last.ink + own.ink,
                }
            }
            None => {
                self.0.pop_if(|last| !last.may_be_a_code());
                self.0.push(own);
            }
        }
    }

    pub fn codes(&self) -> impl Iterator<Item = Rect> {
        self.0.iter().filter(|cluster| cluster.may_be_a_code()).map(|cluster| cluster.bounds)
    }
}

impl Cluster {
    fn is_one_box(&self) -> bool {
        self.bounds.size().min_side() > SIDES.start && self.ink > 0.99 * self.bounds.area()
    }

    fn may_be_a_code(&self) -> bool {
        let size = self.bounds.size();
        self.corners >= FEWEST_CORNERS
            && SIDES.contains(&size.width)
            && size.max_side() < 1.1 * size.min_side()
            && INK_SHARES.contains(&(self.ink / self.bounds.area()))
    }
}
