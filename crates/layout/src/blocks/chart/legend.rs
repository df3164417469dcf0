//! Which series each of a chart's values is of, by its colour or by where it stands.

use std::cell::Cell;

use g6_page::{Orientation, Reading, Rect};

use super::captions::{Axis, Caption, UNEVENNESS};
use super::colours::{self, Beside, Canvas, Pixels, Rgb};
use crate::metrics::ALIGNED;

/// A page's colours, if it was given in colour, and whether any chart would need them.
pub struct Paint<'a> {
    canvas: Option<Canvas<'a>>,
    was_asked: Cell<bool>,
}

impl<'a> Paint<'a> {
    pub fn of(reading: &Reading, in_colour: Option<&'a Pixels>) -> Self {
        // A legend's swatches are sought to the left of its entries.
        let pixels = in_colour.filter(|_| reading.turn == Orientation::UPRIGHT);
        let canvas = pixels.zip(reading.size).and_then(|(pixels, source)| Canvas::new(pixels, source));
        Self { canvas, was_asked: Cell::new(false) }
    }

    pub fn was_asked(&self) -> bool {
        self.was_asked.get()
    }

    /// A legend's entries are evenly spaced too, and each has a swatch of its own.
    pub fn shows_a_legend(&self, captions: &[Caption]) -> bool {
        let names: Vec<&Caption> = captions.iter().collect();
        let legend = self.canvas().and_then(|canvas| Legend::of(&names, |name| canvas.swatch_before(name)));
        legend.is_some_and(|legend| legend.names.len() == captions.len())
    }

    fn canvas(&self) -> Option<&Canvas<'a>> {
        self.was_asked.set(true);
        self.canvas.as_ref()
    }
}

struct Legend {
    names: Vec<Caption>,
    colours: Vec<Rgb>,
}

impl Legend {
    /// Nothing unless at least two names have a colour, and each has its own.
    fn of(names: &[&Caption], colour_of: impl Fn(Rect) -> Option<Rgb>) -> Option<Self> {
        let with_colour = |&name: &&Caption| Some((name.clone(), colour_of(name.place)?));
        let (names, colours): (Vec<Caption>, Vec<Rgb>) = names.iter().filter_map(with_colour).unzip();
        (colours.len() > 1 && colours::are_distinct(&colours)).then_some(Self { names, colours })
    }

    /// A title stands near a slice too, but further from it than its name.
    fn around_a_pie(names: &[&Caption], canvas: &Canvas) -> Self {
        let beside: Vec<_> = names.iter().filter_map(|&name| Some((name, canvas.slice_beside(name.place)?))).collect();
        let is_nearest = |own: &Beside| {
            let rivals = beside.iter().filter(|(_, other)| colours::are_alike(own.colour, other.colour));
            rivals.filter(|(_, other)| other.distance <= own.distance).count() == 1
        };
        let nearest = beside.iter().filter(|(_, own)| is_nearest(own));
        let (names, colours) = nearest.map(|&(name, own)| (name.clone(), own.colour)).unzip();
        Self { names, colours }
    }
}

#[derive(Default)]
pub struct Series {
    pub names: Vec<Caption>,
    /// For each value of each category, the number of its series, where that is known.
    pub of_values: Vec<Vec<Option<usize>>>,
}

impl Series {
    /// `count` is how many values most categories have, and `names` are the captions that could be the legend's.
    pub fn of(values: &mut [Vec<&Caption>], count: usize, names: &[&Caption], axis: Axis, paint: &Paint) -> Self {
        if count == 1 {
            return Self::single(values);
        }
        let by_place = order_by_legend(values, count, names, axis).map(|names| Self::in_order(values, names, count));
        match (by_place, Self::by_colour(values, names, axis, paint)) {
            (Some(by_place), Some(by_colour)) if by_colour.known() < by_place.known() && by_colour.fits(&by_place) => {
                by_place
            }
            (by_place, by_colour) => by_colour.or(by_place).unwrap_or_default(),
        }
    }

    /// One series, which needs no name.
    pub fn single(values: &[Vec<&Caption>]) -> Self {
        Self::in_order(values, Vec::new(), 1)
    }

    fn in_order(values: &[Vec<&Caption>], names: Vec<Caption>, count: usize) -> Self {
        let numbered =
            |values: &Vec<&Caption>| (0..values.len()).map(|at| (values.len() == count).then_some(at)).collect();
        Self { names, of_values: values.iter().map(numbered).collect() }
    }

    /// A pie's names stand in a legend, or around it.
    pub fn of_a_pie(values: &[&Caption], names: &[&Caption], paint: &Paint) -> Option<Self> {
        let (canvas, values) = (paint.canvas()?, [values.to_vec()]);
        let around = Some(Legend::around_a_pie(names, canvas));
        let beside = Legend::of(names, |name| canvas.swatch_before(name));
        let legends = [around, beside].into_iter().flatten();
        legends.filter_map(|legend| Self::by_legend(&values, legend, None, canvas)).max_by_key(Self::known)
    }

    fn by_colour(values: &[Vec<&Caption>], names: &[&Caption], axis: Axis, paint: &Paint) -> Option<Self> {
        let canvas = paint.canvas()?;
        Self::by_legend(values, Legend::of(names, |name| canvas.swatch_before(name))?, Some(axis), canvas)
    }

    /// Nothing where no value has one of the legend's colours.
    fn by_legend(values: &[Vec<&Caption>], legend: Legend, axis: Option<Axis>, canvas: &Canvas) -> Option<Self> {
        let Legend { names, colours } = legend;
        let of_category = |values: &Vec<&Caption>| {
            let found: Vec<Option<usize>> =
                values.iter().map(|value| canvas.series_of(value.place, &colours, axis)).collect();
            // A stack's total stands over its top series, and then neither value is known to be that series'.
            let is_alone = |own: &usize| found.iter().flatten().filter(|other| *other == own).count() == 1;
            found.iter().map(|series| series.filter(is_alone)).collect()
        };
        Some(Self { names, of_values: values.iter().map(of_category).collect() }).filter(|series| series.known() > 0)
    }

    pub fn known(&self) -> usize {
        self.of_values.iter().flatten().flatten().count()
    }

    /// Whether no value is of one series here and of another there.
    fn fits(&self, other: &Self) -> bool {
        let pairs = self.of_values.iter().flatten().zip(other.of_values.iter().flatten());
        pairs
            .filter_map(|(own, theirs)| own.zip(*theirs))
            .all(|(own, theirs)| self.names[own].words.end == other.names[theirs].words.end)
    }
}

/// Puts each category's values in the order of their series, and returns the series' names. Nothing where only the
/// colours would tell which is which.
fn order_by_legend(
    values: &mut [Vec<&Caption>],
    series: usize,
    others: &[&Caption],
    axis: Axis,
) -> Option<Vec<Caption>> {
    let mut whole = values.iter().filter(|values| values.len() == series);
    let are_side_by_side = whole
        .all(|values| values.iter().any(|value| (axis.along(value) - axis.along(values[0])).abs() > value.size * 0.8));
    let legend_along = |way: Axis| {
        let start = |caption: &Caption| {
            if way == Axis::Level { Axis::Upright.along(caption) } else { caption.rect.left as f32 }
        };
        let mut captions: Vec<Caption> = others.iter().map(|&caption| caption.clone()).collect();
        captions.sort_by(|a, b| start(a).total_cmp(&start(b)));
        let mut lines = captions.chunk_by(|a, b| {
            start(b) - start(a) < ALIGNED * a.size && (a.size / b.size - 1.0).abs() < 2.0 * UNEVENNESS
        });
        let mut legend = lines.rfind(|line| line.len() == series)?.to_vec();
        legend.sort_by(|a, b| way.along(a).total_cmp(&way.along(b)));
        Some(legend)
    };
    let (in_a_row, in_a_column) = (legend_along(Axis::Level), legend_along(Axis::Upright));
    if are_side_by_side {
        values.iter_mut().for_each(|values| values.sort_by(|a, b| axis.along(a).total_cmp(&axis.along(b))));
        return in_a_row.or(in_a_column);
    }
    let across = axis.other();
    values.iter_mut().for_each(|values| values.sort_by(|a, b| across.along(a).total_cmp(&across.along(b))));
    if axis == Axis::Upright {
        return in_a_row.or(in_a_column);
    }
    // Lines are often named at their right ends.
    let last = values.last().filter(|last| last.len() == series)?;
    let is_at_the_ends = |legend: &Vec<Caption>| {
        legend.iter().zip(last).all(|(name, value)| {
            (across.along(name) - across.along(value)).abs() < 2.0 * value.size && name.rect.left > value.rect.left
        })
    };
    in_a_column.filter(is_at_the_ends)
}
