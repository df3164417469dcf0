//! The list of entries, with their names, rows and grids.

use std::collections::HashMap;
use std::ops::{Index, IndexMut, Range};

use super::text::Text;
use crate::value::{self, Amount, Date, Value, Written};
use crate::wording::Wording;
use crate::{Cell, Certainty, Reading, Rect, clip};

macro_rules! id {
    ($id:ident, $list:ident, $item:ty) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $id(pub(super) usize);

        impl<'a> Index<$id> for Entries<'a> {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$list[id.0]
            }
        }

        impl<'a> IndexMut<$id> for Entries<'a> {
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$list[id.0]
            }
        }
    };
}

id!(EntryId, entries, Entry);
id!(NameId, names, Name);
id!(RowId, rows, Row);
id!(GridId, grids, Grid<'a>);

#[derive(Default)]
pub struct Entries<'a> {
    pub text: Text<'a>,
    /// The figures in reading order, and then the texts.
    pub(super) entries: Vec<Entry>,
    figure_count: usize,
    pub(super) names: Vec<Name>,
    /// Those of the text in reading order, and then the charts' categories.
    pub(super) rows: Vec<Row>,
    pub(super) grids: Vec<Grid<'a>>,
    /// The rows outside any table's header that head columns all the same, in order.
    pub(super) loose_headers: Vec<RowId>,
    /// For each word of a chart's category, that category's row.
    pub(super) categories: HashMap<usize, RowId>,
}

pub enum Printed {
    Figure(Written),
    /// Its words, line by line.
    Text(Vec<Vec<usize>>),
}

pub struct Entry {
    pub printed: Printed,
    /// A figure's words, or those that a text begins with.
    pub words: Range<usize>,
    pub row: RowId,
    pub cell: Option<CellAt>,
    /// Beside it, or in its ruled box.
    pub label: Option<NameId>,
    /// Over it, or under the line that it is written on.
    pub caption: Option<NameId>,
    /// The number of a form's line, where that stands just before it.
    pub line_number: Option<NameId>,
    pub column: Option<NameId>,
    /// The last title before it, and the heading of the page or the chapter that it is in.
    pub sections: [Option<NameId>; 2],
    /// Whether a figure stands among other words, in a sentence, an address or another value's label.
    pub is_among_words: bool,
    /// Whether it is part of another value's label, as the 1 of "Tax 1 4.00" is.
    pub is_in_a_label: bool,
    /// Whether it is all that a form's label has, by where the two stand.
    pub is_a_field: bool,
    /// Whether it is a tick of a chart's axis, which proves nothing.
    pub is_axis: bool,
    /// Whether its column or its page has a per cent sign that may be meant for it.
    pub may_be_percent: bool,
}

/// Something that the page calls its values.
pub struct Name {
    pub text: String,
    /// Without its percentages, which tell what kind of tax it is and not whether it is one.
    pub wording: Wording,
    /// Those that it begins with. A header that was carried over from an earlier page has none.
    pub words: Range<usize>,
}

/// How a name belongs to an entry.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Naming {
    Label,
    LineNumber,
    Row,
    Column,
    Section,
}

/// A line of text, a table's row, or a chart's category.
#[derive(Default)]
pub struct Row {
    pub atoms: Range<usize>,
    pub figures: Vec<EntryId>,
    pub texts: Vec<EntryId>,
    pub grid: Option<GridId>,
    pub is_header: bool,
    /// Its first cell, in a table or a chart.
    pub name: Option<NameId>,
}

/// A table or a chart. A table that goes on over pages is one grid.
#[derive(Default)]
pub struct Grid<'a> {
    pub headings: Vec<Option<NameId>>,
    /// Without the header.
    pub rows: Vec<RowId>,
    /// The cells of each of those rows. A chart has none.
    pub cells: Vec<GridRow<'a>>,
    pub is_chart: bool,
}

pub struct GridRow<'a> {
    pub cells: &'a [Cell],
    pub reading: &'a Reading,
    /// The number of that reading's first word among all the words.
    pub first_word: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CellAt {
    pub grid: GridId,
    pub column: usize,
}

impl RowId {
    /// How many rows further down it is than `other`.
    pub fn below(self, other: Self) -> usize {
        self.0.saturating_sub(other.0)
    }
}

impl Grid<'_> {
    pub fn has_header(&self) -> bool {
        self.headings.iter().any(Option::is_some)
    }
}

impl Entry {
    pub(super) fn new(printed: Printed, words: Range<usize>, row: RowId) -> Self {
        Self {
            printed,
            words,
            row,
            cell: None,
            label: None,
            caption: None,
            line_number: None,
            column: None,
            sections: [None; 2],
            is_among_words: false,
            is_in_a_label: false,
            is_a_field: false,
            is_axis: false,
            may_be_percent: false,
        }
    }

    pub fn written(&self) -> Option<&Written> {
        match &self.printed {
            Printed::Figure(written) => Some(written),
            Printed::Text(_) => None,
        }
    }

    /// A text has none.
    pub fn meanings(&self) -> &[Value] {
        self.written().map_or(&[], |written| &written.meanings)
    }

    pub(super) fn meanings_mut(&mut self) -> &mut [Value] {
        match &mut self.printed {
            Printed::Figure(written) => &mut written.meanings,
            Printed::Text(_) => &mut [],
        }
    }

    pub(super) fn set_meanings(&mut self, meanings: Vec<Value>) {
        if let Printed::Figure(written) = &mut self.printed {
            written.meanings = meanings;
        }
    }

    /// A figure's atoms. A text has none.
    pub fn atoms(&self) -> Range<usize> {
        self.written().map_or(0..0, |written| written.atoms.clone())
    }

    pub fn all_words(&self) -> Vec<usize> {
        match &self.printed {
            Printed::Figure(_) => self.words.clone().collect(),
            Printed::Text(lines) => lines.concat(),
        }
    }

    pub fn is_text(&self) -> bool {
        self.written().is_none()
    }

    pub fn amount(&self) -> Option<&Amount> {
        self.written()?.amount()
    }

    /// Its amount, unless it is a percentage, or more likely a code such as "A12".
    pub fn plain_amount(&self) -> Option<&Amount> {
        match self.meanings().first()? {
            Value::Amount(amount) if !amount.is_percent() => Some(amount),
            _ => None,
        }
    }

    pub fn is_percent(&self) -> bool {
        self.amount().is_some_and(Amount::is_percent)
    }

    pub fn is_date(&self) -> bool {
        self.written().is_some_and(Written::is_date)
    }

    pub fn dates(&self) -> impl Iterator<Item = Date> {
        self.written().into_iter().flat_map(Written::dates)
    }

    pub fn tick(&self) -> Option<bool> {
        if let [Value::Tick(is_ticked)] = self.meanings() { Some(*is_ticked) } else { None }
    }
}

impl<'a> Entries<'a> {
    /// The figures alone, with no names, which is enough to find something. A struck value is left out.
    pub fn of_figures(text: Text<'a>) -> Self {
        let count = text.words.last().map_or(0, |last| last.row + 1);
        let mut rows: Vec<Row> =
            (0..count).map(|row| Row { atoms: text.atoms_in(row..row + 1), ..Row::default() }).collect();
        let mut entries = Vec::new();
        for phrase in text.phrases(0..text.atoms.len()) {
            for written in value::all_in(&text.atoms, phrase.clone(), text.notation_at(phrase.start)) {
                let (words, row) = (text.words_of(&written.atoms), text.atoms[written.atoms.start].row);
                if !text.is_struck(words.clone()) {
                    rows[row].figures.push(EntryId(entries.len()));
                    entries.push(Entry::new(Printed::Figure(written), words, RowId(row)));
                }
            }
        }
        Self { text, figure_count: entries.len(), entries, rows, ..Self::default() }
    }

    pub fn all(&self) -> impl Iterator<Item = EntryId> + Clone + use<> {
        (0..self.entries.len()).map(EntryId)
    }

    pub fn figures(&self) -> impl ExactSizeIterator<Item = EntryId> + Clone + use<> {
        (0..self.figure_count).map(EntryId)
    }

    pub fn rows(&self) -> impl Iterator<Item = RowId> + use<> {
        (0..self.rows.len()).map(RowId)
    }

    pub fn grids(&self) -> impl Iterator<Item = &Grid<'a>> {
        self.grids.iter()
    }

    pub fn row_of(&self, word: usize) -> RowId {
        RowId(self.text.words[word].row)
    }

    pub fn category_at(&self, word: usize) -> Option<RowId> {
        self.categories.get(&word).copied()
    }

    pub fn heads_columns(&self, row: RowId) -> bool {
        self[row].is_header || self.loose_headers.binary_search(&row).is_ok()
    }

    /// The rows that hold these words.
    pub fn rows_of(&self, words: &Range<usize>) -> impl DoubleEndedIterator<Item = RowId> + use<> {
        let words = &self.text.words[words.clone()];
        words.first().zip(words.last()).map_or(0..0, |(first, last)| first.row..last.row + 1).map(RowId)
    }

    /// A row and those before it, the nearest first.
    pub fn rows_up_from(&self, row: RowId) -> impl Iterator<Item = RowId> + use<> {
        (0..=row.0).rev().map(RowId)
    }

    /// The figures that are printed in these words, or reach into them.
    pub fn figures_in(
        &self,
        words: &Range<usize>,
    ) -> impl DoubleEndedIterator<Item = EntryId> + ExactSizeIterator + Clone + use<> {
        let figures = &self.entries[..self.figure_count];
        let first = figures.partition_point(|figure| figure.words.end <= words.start);
        (first..figures.partition_point(|figure| figure.words.start < words.end).max(first)).map(EntryId)
    }

    /// The text that these words begin in, or else their first figure.
    pub fn at(&self, words: &Range<usize>) -> Option<EntryId> {
        let mut texts = self[self.row_of(words.start)].texts.iter().copied();
        texts.find(|&text| self[text].all_words().contains(&words.start)).or_else(|| self.figures_in(words).next())
    }

    /// The figure that an atom is part of.
    pub fn figure_at(&self, atom: usize) -> Option<EntryId> {
        let figures = &self.entries[..self.figure_count];
        let at = figures.partition_point(|figure| figure.atoms().end <= atom);
        figures.get(at).filter(|figure| figure.atoms().contains(&atom)).map(|_| EntryId(at))
    }

    pub fn figure_before(&self, figure: EntryId) -> Option<EntryId> {
        figure.0.checked_sub(1).filter(|&at| at < self.figure_count).map(EntryId)
    }

    pub fn figure_after(&self, figure: EntryId) -> Option<EntryId> {
        Some(figure.0 + 1).filter(|&at| at < self.figure_count).map(EntryId)
    }

    /// The figures in one cell.
    pub fn figures_at(&self, row: RowId, column: usize) -> impl Iterator<Item = EntryId> {
        let is_in_it = move |figure: &EntryId| self[*figure].cell.is_some_and(|cell| cell.column == column);
        self[row].figures.iter().copied().filter(is_in_it)
    }

    /// All that the page calls an entry.
    pub fn names(&self, entry: EntryId) -> impl Iterator<Item = (Naming, NameId)> + use<> {
        let own = &self[entry];
        let names = [
            (Naming::Label, own.label),
            (Naming::Label, own.caption),
            (Naming::LineNumber, own.line_number),
            (Naming::Row, self.row_name(entry)),
            (Naming::Column, own.column),
            (Naming::Section, own.sections[0]),
            (Naming::Section, own.sections[1]),
        ];
        names.into_iter().filter_map(|(naming, name)| Some((naming, name?)))
    }

    /// In a form of labels and values side by side, a row's first cell names only the value after it.
    fn row_name(&self, entry: EntryId) -> Option<NameId> {
        let own = &self[entry];
        let has_a_heading = own.cell.is_some_and(|cell| self[cell.grid].has_header());
        let is_in_the_first_cell = own.cell.is_some_and(|cell| cell.column == 0);
        let is_named_otherwise = own.label.is_some() || own.caption.is_some();
        self[own.row].name.filter(|_| !is_in_the_first_cell && (has_a_heading || !is_named_otherwise))
    }

    pub fn label(&self, entry: EntryId) -> Option<&Wording> {
        Some(&self[self[entry].label?].wording)
    }

    pub fn heading(&self, entry: EntryId) -> Option<&Wording> {
        Some(&self[self[entry].column?].wording)
    }

    /// What the page calls an entry, for a reply: its label or its row, and its column.
    pub fn called(&self, entry: EntryId) -> Option<String> {
        const LONGEST: usize = 100;
        let Entry { label, caption, column, .. } = self[entry];
        let own = label.or(caption.filter(|_| column.is_none())).or_else(|| self.row_name(entry));
        // A label with one figure may stand below a table, and only happen to be in line with a column.
        let is_a_pair = label.is_some() && self[self[entry].row].figures.len() == 1;
        let parts: Vec<&str> =
            own.into_iter().chain(column.filter(|_| !is_a_pair)).map(|name| self[name].text.as_str()).collect();
        (!parts.is_empty()).then(|| clip(&parts.join(", "), LONGEST))
    }

    /// An entry as it is printed, without a label that ran into it, as in "No:A12".
    pub fn printed(&self, entry: EntryId) -> String {
        let (text, own) = (self.text.printed(self[entry].all_words()), &self[entry]);
        if own.is_text() {
            return text;
        }
        let (first, atoms) = (own.atoms().start, &self.text.atoms);
        let shares_its_word = first > 0 && atoms[first - 1].words == atoms[first].words;
        let after_label = text.split_once([':', '#']).filter(|_| shares_its_word).map_or(&text[..], |(_, rest)| rest);
        after_label.trim_start_matches([':', '#']).trim_end_matches([',', ';', '.']).into()
    }

    pub fn rect(&self, entry: EntryId) -> Rect {
        self.text.rect(&self[entry].words)
    }

    pub fn page_of(&self, entry: EntryId) -> u32 {
        self.text.words[self[entry].words.start].reading.page
    }

    /// Whether an entry comes from a text layer, and so cannot have been misread.
    pub fn is_exact(&self, entry: EntryId) -> bool {
        self.text.words[self[entry].words.clone()].iter().all(|own| own.word.certainty == Certainty::Exact)
    }

    pub fn is_year(&self, entry: EntryId) -> bool {
        matches!(&self.text.atoms[self[entry].atoms()], [only] if value::is_year(&only.text))
    }

    /// Nothing for a text with no letter or digit.
    pub(super) fn add_name(&mut self, text: &str, words: Range<usize>) -> Option<NameId> {
        let text = text.trim_matches(|mark: char| mark.is_whitespace() || matches!(mark, ':' | '：'));
        let atoms = value::atoms::of_text(text);
        let wording = Wording::of(atoms.iter().filter(|atom| atom.unit.is_none()));
        (!atoms.is_empty()).then(|| {
            self.names.push(Name { text: text.into(), wording, words });
            NameId(self.names.len() - 1)
        })
    }

    /// The same for words of the page, which need not follow one another.
    pub(super) fn add_name_of(&mut self, words: &[usize]) -> Option<NameId> {
        self.add_name(&self.text.printed(words.iter().copied()), first_stretch(words)?)
    }
}

/// The words at the start that follow one another in the reading order.
pub(super) fn first_stretch(words: &[usize]) -> Option<Range<usize>> {
    words.chunk_by(|a, b| a + 1 == *b).next().map(|stretch| stretch[0]..stretch[0] + stretch.len())
}
