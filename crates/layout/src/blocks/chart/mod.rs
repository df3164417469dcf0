//! Charts, known by where their labels stand. An axis's ticks are set apart, and printed values are given to their
//! categories and series.

mod captions;
mod colours;
mod legend;
mod ticks;

use std::collections::HashSet;

use g6_page::wording::{Term, Wording};
use g6_page::{Category, Chart, ChartValue, Content, Field, Placing, Reading, Rect};

use self::captions::{Axis, Caption, UNEVENNESS};
pub use self::colours::Pixels;
use self::legend::{Paint, Series};
use crate::metrics::{ALIGNED, BREAK, FEWEST_ALIKE, middle};

/// A page with more labels is text or a table.
const MOST_LABELS: usize = 400;
/// No legend has more colours that can be told apart.
const MOST_SLICES: usize = 24;
/// In font sizes. A reader's boxes vary more around letters, which have heads and tails, than around digits.
const NAMES_ALIGNED: f32 = 0.75;

struct Finder<'a> {
    reading: &'a Reading,
    /// The first word of each amount that is a tick, or a value of a chart that was found already.
    taken: HashSet<usize>,
    charts: Vec<Chart>,
}

/// A form's line numbers rise evenly as an axis's ticks do, and its boxes line up as bars do.
fn words_of_a_form(reading: &Reading) -> HashSet<usize> {
    // A chart's grid lines may box in a few labels by chance.
    let is_ruled = |field: &&Field| matches!(field.placing, Placing::Boxed | Placing::LineNumber);
    let is_a_form = reading.fields.iter().filter(is_ruled).count() > FEWEST_ALIKE;
    let fields = reading.fields.iter().filter(|_| is_a_form);
    fields.flat_map(|field| field.label.iter().chain(field.value.iter().flatten())).copied().collect()
}

/// Gives a page its charts and ticks. If it then `needs_colour`, call again with its pixels.
pub fn read_charts(reading: &mut Reading, in_colour: Option<&Pixels>) {
    let (mut captions, of_a_form) = (captions::of(reading), words_of_a_form(reading));
    captions.retain(|caption| !of_a_form.contains(&caption.words.start));
    let amounts = || captions.iter().filter(|caption| caption.amount.is_some());
    if captions.len() > MOST_LABELS || amounts().nth(1).is_none() {
        return;
    }
    let (mut ticks, mut feet) = (Vec::new(), Vec::new());
    for axis in [Axis::Level, Axis::Upright] {
        for line in axis.lines(amounts().cloned(), ALIGNED) {
            let own = ticks::among(&line, axis, &captions);
            feet.extend(own.last().filter(|_| axis == Axis::Upright).map(|lowest| lowest.rect));
            ticks.extend(own.into_iter().flat_map(|tick| tick.words.clone()));
        }
    }
    if ticks.is_empty() && is_a_bill(reading, &captions) {
        return;
    }
    let paint = Paint::of(reading, in_colour);
    let mut finder = Finder { reading, taken: ticks.iter().copied().collect(), charts: Vec::new() };
    for axis in [Axis::Level, Axis::Upright] {
        let may_be_a_name =
            |caption: &&Caption| caption.amount.is_none() || (axis == Axis::Level && is_under_an_axis(caption, &feet));
        let lines = axis.lines(captions.iter().filter(may_be_a_name).cloned(), NAMES_ALIGNED);
        let mut stretches: Vec<&[Caption]> = lines.iter().flat_map(|line| evenly_spaced(line, axis)).collect();
        // A legend is evenly spaced too, but the categories are as wide as the chart.
        let length = |stretch: &[Caption]| axis.along(&stretch[stretch.len() - 1]) - axis.along(&stretch[0]);
        stretches.sort_by(|a, b| length(b).total_cmp(&length(a)));
        stretches.into_iter().for_each(|categories| finder.read_chart(categories, axis, &captions, &paint));
    }
    finder.read_pie(&captions, &paint);
    (reading.charts, reading.ticks, reading.needs_colour) = (finder.charts, ticks, paint.was_asked());
}

/// A number just below the lowest tick of a scale, one of `feet`, names a category, such as a size or an age.
fn is_under_an_axis(caption: &Caption, feet: &[Rect]) -> bool {
    let is_under =
        |foot: &Rect| (middle(*foot)..foot.bottom as f32 + BREAK * caption.size).contains(&(caption.rect.top as f32));
    feet.iter().any(|foot| is_under(foot) && caption.rect.left > foot.right)
}

/// A receipt's amounts are scattered too, over the evenly spaced headings of its tax summary.
fn is_a_bill(reading: &Reading, captions: &[Caption]) -> bool {
    const OF_SUMS: [Term; 6] = [Term::Total, Term::Subtotal, Term::Tax, Term::Paid, Term::Change, Term::Due];
    let is_a_sum = |two: &&[Caption]| {
        two[1].has_cents && Wording::of_text(&g6_page::joined(&reading.words[two[0].words.clone()])).has_any(&OF_SUMS)
    };
    captions.windows(2).filter(is_a_sum).count() > 1
}

impl Finder<'_> {
    fn is_a_free_value(&self, caption: &Caption) -> bool {
        caption.amount.is_some() && !self.taken.contains(&caption.words.start)
    }

    /// A statement's debits and credits stand now left and now right, as the ends of bars do.
    fn are_rows_of_a_table(&self, categories: &[Caption]) -> bool {
        categories.iter().all(|category| {
            let block = self.reading.blocks.iter().find(|block| block.words.contains(&category.words.start));
            let Some(Content::Table(table)) = block.map(|block| &block.content) else { return false };
            let is_named = |column: usize| table.heading(column).contains(char::is_alphabetic);
            table.columns.len() > 2 && (0..table.columns.len()).all(is_named)
        })
    }

    fn read_chart(&mut self, categories: &[Caption], axis: Axis, all: &[Caption], paint: &Paint) {
        let step = (axis.along(&categories[categories.len() - 1]) - axis.along(&categories[0]))
            / (categories.len() - 1) as f32;
        let category_of = |caption: &Caption| {
            categories.iter().position(|category| (axis.along(category) - axis.along(caption)).abs() < step / 2.0)
        };
        let edge = axis.edge(&categories[0]) + categories[0].size / 2.0;
        let facing: Vec<&Caption> =
            all.iter().filter(|caption| axis.edge(caption) > edge && category_of(caption).is_some()).collect();
        let is_value = |caption: &&Caption| self.is_a_free_value(caption);
        // The chart ends at its title, or at whatever else is written across it.
        let is_across = |caption: &&&Caption| {
            axis == Axis::Level && caption.amount.is_none() && caption.rect.width() as f32 > 2.0 * step
        };
        let end = facing.iter().filter(is_across).map(|caption| axis.edge(caption)).fold(f32::MAX, f32::min);
        // A legend under the categories is evenly spaced too, but they stand between it and the values.
        let nearest =
            facing.iter().copied().filter(is_value).map(|caption| axis.edge(caption)).fold(f32::MAX, f32::min);
        let is_a_name = |caption: &&&Caption| caption.amount.is_none();
        let between = facing.iter().filter(is_a_name).filter(|caption| axis.edge(caption) < nearest);
        if axis == Axis::Level && between.count() > 1 {
            return;
        }
        let mut values: Vec<Vec<&Caption>> = vec![Vec::new(); categories.len()];
        for caption in facing.into_iter().filter(|caption| is_value(caption) && axis.edge(caption) < end) {
            values[category_of(caption).unwrap_or_default()].push(caption);
        }
        let mut counts: Vec<usize> = values.iter().map(Vec::len).collect();
        counts.sort_unstable();
        let series = counts[counts.len() / 2];
        let is_uneven = counts[counts.len() - 1] > 2 * series + 1;
        if axis == Axis::Level && is_uneven {
            return;
        }
        if series == 0
            || !is_scattered(&values, axis)
            || (axis == Axis::Upright && self.are_rows_of_a_table(categories))
            || paint.shows_a_legend(categories)
        {
            return;
        }
        let others: Vec<&Caption> = all
            .iter()
            .filter(|caption| {
                caption.amount.is_none() && !categories.iter().any(|category| category.words == caption.words)
            })
            .collect();
        let series = Series::of(&mut values, series, &others, axis, paint);
        self.add_chart(categories, &values, &series);
    }

    /// A pie has no axis. Only its colours say which entry of the legend each value belongs to.
    fn read_pie(&mut self, all: &[Caption], paint: &Paint) {
        let is_a_name = |caption: &&Caption| caption.amount.is_none();
        let (names, mut values): (Vec<&Caption>, Vec<&Caption>) = all.iter().partition(is_a_name);
        values.retain(|value| self.is_a_free_value(value));
        values.sort_by_key(|value| value.rect.top);
        let one_by_one: Vec<Vec<&Caption>> = values.iter().map(|&value| vec![value]).collect();
        if !(2..=names.len().min(MOST_SLICES)).contains(&values.len()) || !is_scattered(&one_by_one, Axis::Upright) {
            return;
        }
        let Some(slices) = Series::of_a_pie(&values, &names, paint) else { return };
        let value_of = |name: usize| {
            let at = slices.of_values[0].iter().position(|&own| own == Some(name));
            at.map(|at| values[at]).into_iter().collect()
        };
        let by_name: Vec<Vec<&Caption>> = (0..slices.names.len()).map(value_of).collect();
        // One value that happens to stand near a colour makes no pie.
        if 2 * slices.known() > values.len() {
            self.add_chart(&slices.names, &by_name, &Series::single(&by_name));
        }
    }

    fn add_chart(&mut self, categories: &[Caption], values: &[Vec<&Caption>], series: &Series) {
        let category = |(number, (name, values)): (usize, (&Caption, &Vec<&Caption>))| {
            let value = |(place, value): (usize, &&Caption)| ChartValue {
                words: value.words.clone(),
                series: series.of_values.get(number).and_then(|of_values| of_values[place]),
            };
            Category { name: name.words.clone(), values: values.iter().enumerate().map(value).collect() }
        };
        self.taken.extend(values.iter().flatten().map(|value| value.words.start));
        self.charts.push(Chart {
            series: series.names.iter().map(|name| name.words.clone()).collect(),
            categories: categories.iter().zip(values).enumerate().map(category).collect(),
        });
    }
}

/// The stretches of a line whose captions follow one another at one step.
fn evenly_spaced(line: &[Caption], axis: Axis) -> Vec<&[Caption]> {
    let step = |at: usize| axis.along(&line[at + 1]) - axis.along(&line[at]);
    let (mut stretches, mut start) = (Vec::new(), 0);
    while start + FEWEST_ALIKE <= line.len() {
        let steps =
            (start..line.len() - 1).take_while(|&at| (step(at) - step(start)).abs() < UNEVENNESS * step(start)).count();
        stretches.extend((steps + 1 >= FEWEST_ALIKE).then(|| &line[start..=start + steps]));
        start += steps.max(1);
    }
    stretches
}

/// A table's figures line up from one category to the next. A chart's stand where their bars end.
fn is_scattered(values: &[Vec<&Caption>], axis: Axis) -> bool {
    let edges = |caption: &Caption| {
        let Rect { left, top, right, bottom } = caption.rect;
        if axis == Axis::Level { [top, top.midpoint(bottom), bottom] } else { [left, left.midpoint(right), right] }
    };
    let lines_up = |a: &Caption, b: &Caption| {
        edges(a).into_iter().zip(edges(b)).any(|(own, other)| (own.abs_diff(other) as f32) < ALIGNED / 2.0 * a.size)
    };
    let pairs =
        values.windows(2).flat_map(|two| two[0].iter().map(|own| two[1].iter().any(|other| lines_up(own, other))));
    let (aligned, all) = pairs.fold((0, 0), |(aligned, all), is_aligned| (aligned + usize::from(is_aligned), all + 1));
    all >= FEWEST_ALIKE - 1 && aligned * 2 <= all
}
