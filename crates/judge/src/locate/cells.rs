//! The cell of an item that a key names: by its heading's words, by what its heading means, or as a till sets it.

use std::rc::Rc;

use g6_page::entries::{Entries, EntryId, NameId};
use g6_page::value::Sign;
use g6_page::value::is_year;
use g6_page::wording::{Term, Wording};

use super::fit::{Fit, Sought};
use super::items::Item;
use super::names::Names;
use super::till::Till;
use crate::claims::{Key, Step};
use crate::column::Column;
use crate::compare::{Place, Portion, SignRule};
use crate::roles::{Role, role_of_amount};

/// What a key of a record asks for.
pub struct Asked {
    sought: Sought,
    meaning: Option<Column>,
    pub is_its_name: bool,
    /// Whether it says no more than `value`.
    pub is_generic: bool,
}

impl Asked {
    pub fn by(key: &Key) -> Self {
        let inside = Key::telling(key.inside_record());
        let last = inside.len().saturating_sub(1);
        let own: Vec<Rc<Step>> = (0..inside.len())
            .filter(|&at| at == last || !inside[at].is_container)
            .map(|at| inside[at].clone())
            .collect();
        let sought = Sought::new(key.of_its_list(), &own);
        let side = [(Term::Debit, Column::Debit), (Term::Credit, Column::Credit)].into_iter();
        let mut side_of_the_list =
            side.filter(|(term, _)| key.of_its_list().last().is_some_and(|list| list.wording.has(*term)));
        let meaning = match (Column::plainly_named(&sought.own), side_of_the_list.next()) {
            (Some(Column::Amount), Some((_, side))) if side_of_the_list.next().is_none() => Some(side),
            (meaning, _) => meaning,
        };
        let is_made_of = |terms: &[Term]| !sought.own.is_empty() && sought.own.is_made_of(terms);
        let is_generic = sought.spelling == "value" || is_made_of(&[Term::Result]);
        Self { is_its_name: is_made_of(&[Term::Description]), is_generic, meaning, sought }
    }

    pub fn meaning(&self) -> Option<Column> {
        self.meaning
    }

    pub fn fits(&self, name: NameId, names: &Names) -> Option<Fit> {
        let label = names.of_name(name);
        self.sought.covers(label).filter(|_| self.sought.touches(label))
    }
}

/// What the record's other keys and words say of this one.
#[derive(Clone, Copy, Default)]
pub struct Beside {
    pub has_a_unit_price: bool,
    pub has_an_amount: bool,
    /// Whether another member says "debit" or "credit", so that the amount needs no sign.
    pub has_a_direction: bool,
}

#[derive(Default)]
pub struct Cell {
    /// All must agree. A cell that is empty has none.
    pub places: Vec<Place>,
    /// It is as right as `places`.
    pub other_choice: Option<Place>,
    pub tolerated: Vec<EntryId>,
    pub is_sure: bool,
}

impl Cell {
    fn of(places: impl IntoIterator<Item = Place>, is_sure: bool) -> Option<Self> {
        let places: Vec<Place> = places.into_iter().collect();
        (!places.is_empty()).then_some(Self { places, is_sure, ..Self::default() })
    }
}

pub struct Cells<'a> {
    pub entries: &'a Entries<'a>,
    pub names: &'a Names,
    pub item: Item,
}

impl Cells<'_> {
    pub fn named(&self, asked: &Asked, beside: Beside) -> Option<Cell> {
        let meaning = match asked.meaning {
            Some(Column::Price) if beside.has_a_unit_price => Some(Column::Amount),
            Some(Column::Price) if beside.has_an_amount => Some(Column::UnitPrice),
            meaning => meaning,
        };
        let is_renamed = meaning != asked.meaning
            || (matches!(meaning, Some(Column::Debit | Column::Credit)) && asked.sought.own.has(Term::Amount));
        let is_on_its_side = |cell: &Cell| {
            let mut headings = cell.places.iter().filter_map(|place| self.entries.heading(place.entry));
            headings.all(|heading| {
                is_with_tax(&asked.sought.own).zip(is_with_tax(heading)).is_none_or(|(own, printed)| own == printed)
            })
        };
        let by_meaning = || {
            self.by_meaning(meaning?, beside)
                .or_else(|| self.on_a_till(meaning?))
                .filter(is_on_its_side)
                .map(|cell| Cell { is_sure: cell.is_sure && !self.is_below_the_items(), ..cell })
        };
        let found = if is_renamed {
            by_meaning().or_else(|| self.by_words(asked, beside))
        } else {
            self.by_words(asked, beside).or_else(by_meaning)
        };
        found.or_else(|| self.empty(asked)).or_else(|| match () {
            () if asked.is_its_name => self.its_name(),
            () if asked.sought.own.has(Term::Tax) => self.its_tax(&asked.sought.own),
            () if asked.is_generic || self.is_of_one_series() => self.its_value(),
            () => None,
        })
    }

    fn by_words(&self, asked: &Asked, beside: Beside) -> Option<Cell> {
        let (entries, sought) = (self.entries, &asked.sought);
        let fit_of = |id: EntryId| {
            let entry = &entries[id];
            // A row's first cell is the label of all its figures, so under headings it tells none of them apart.
            let label = entry.label.filter(|_| entry.column.is_none() && !entry.is_among_words);
            // The "days" of "13 days @ 0.39" belong to the 13.
            let label = label.filter(|&label| !self.names.of_name(label).is_numbered);
            let is_linked = |&name: &NameId| sought.is_linked(&[self.names.of_name(name)], entry);
            let fits = [entry.column, label, entry.caption]
                .into_iter()
                .flatten()
                .filter_map(|name| Some((asked.fits(name, self.names)?, name)));
            fits.filter(|(_, name)| is_linked(name)).map(|(fit, _)| (fit, id)).max()
        };
        let fitting: Vec<(Fit, EntryId)> = self.item.entries(entries).filter_map(fit_of).collect();
        let best = fitting.iter().map(|(fit, _)| *fit).max()?;
        let has_no_sign = matches!(asked.meaning, Some(Column::Debit | Column::Credit))
            || sought.own.has(Term::Discount)
            || beside.has_a_direction;
        let sign = if has_no_sign { SignRule::Either } else { SignRule::AsPrinted };
        let portion = if asked.is_its_name { Portion::Item } else { sought.portion() };
        let own = fitting.into_iter().filter(|(fit, _)| *fit == best).map(|(_, entry)| entry);
        let cell = Cell::of(
            self.without_parts(own).map(|entry| Place::of(entry).signed(sign).in_part(portion)),
            best >= Fit::Sense,
        )?;
        // A `price` may be that of the whole line.
        let tolerated = self
            .under(Column::Amount)
            .filter(|_| asked.meaning == Some(Column::Price) && !beside.has_an_amount)
            .collect();
        Some(Cell { tolerated, ..cell })
    }

    /// A bill's tax and total stand in the columns of its items, whose headings do not say what they are.
    fn is_below_the_items(&self) -> bool {
        let role = self
            .item
            .figures(self.entries)
            .last()
            .and_then(|last| role_of_amount(self.entries.label(last).filter(|label| label.unknown == 0)?));
        matches!(role, Some(Role::Subtotal | Role::Tax | Role::Total))
    }

    /// Without the figures that are only part of a cell's words.
    fn without_parts(&self, all: impl Iterator<Item = EntryId>) -> impl Iterator<Item = EntryId> {
        all.filter(|&entry| !self.entries[entry].is_among_words)
    }

    fn under(&self, meaning: Column) -> impl Iterator<Item = EntryId> {
        let is_under_it =
            move |&figure: &EntryId| self.entries.heading(figure).and_then(Column::plainly_named) == Some(meaning);
        self.without_parts(self.item.figures(self.entries).filter(is_under_it))
    }

    fn by_meaning(&self, meaning: Column, beside: Beside) -> Option<Cell> {
        let signed = |column: Column, sign: SignRule| {
            let sign = if beside.has_a_direction { SignRule::Either } else { sign };
            Cell::of(self.under(column).map(|figure| Place::of(figure).signed(sign)), true)
        };
        let plain = |column: Column| signed(column, SignRule::AsPrinted);
        let has = |column: Column| self.under(column).next().is_some();
        let of_one_side = |is_debit: bool| {
            let is_on_it = |&figure: &EntryId| {
                self.entries[figure].amount().is_some_and(|own| (own.sign == Sign::Minus) == is_debit)
            };
            Cell::of(
                self.under(Column::Amount).filter(is_on_it).map(|figure| Place::of(figure).signed(SignRule::Either)),
                false,
            )
        };
        match meaning {
            Column::Quantity | Column::Balance | Column::Date => plain(meaning),
            Column::UnitPrice => plain(meaning).or_else(|| plain(Column::Price).filter(|_| has(Column::Amount))),
            Column::Price => {
                let for_one = plain(meaning).or_else(|| plain(Column::UnitPrice));
                for_one
                    .map(|cell| Cell { tolerated: self.under(Column::Amount).collect(), ..cell })
                    .or_else(|| plain(Column::Amount))
            }
            Column::Amount if has(Column::Debit) && has(Column::Credit) => None,
            Column::Amount => plain(meaning)
                .or_else(|| signed(Column::Debit, SignRule::Minus))
                .or_else(|| signed(Column::Credit, SignRule::Plus)),
            Column::Debit | Column::Credit => {
                signed(meaning, SignRule::Either).or_else(|| of_one_side(meaning == Column::Debit))
            }
        }
    }

    /// A figure under a heading that says something else is not taken.
    fn on_a_till(&self, meaning: Column) -> Option<Cell> {
        let entries = self.entries;
        let is_free = |&figure: &EntryId| {
            let is_of_prices = |heading: &Wording| {
                let printed = Column::named(heading);
                // A line such as "Till 3" may stand where a header would.
                let is_no_heading = heading.has_letters() && heading.numbers().any(|number| !is_year(number));
                is_no_heading
                    || heading.has(Term::Description)
                    || printed == Some(meaning)
                    || (printed == Some(Column::Price) && meaning != Column::Quantity)
            };
            entries.heading(figure).is_none_or(is_of_prices) && !entries.is_in_a_chart(figure)
        };
        if meaning == Column::Date {
            let mut dates = self.item.figures(entries).filter(|&figure| entries[figure].is_date());
            return Cell::of(dates.next().filter(|_| dates.next().is_none()).filter(is_free).map(Place::of), false);
        }
        let till = Till::of(self.item, entries);
        let cell = |figure: Option<EntryId>, is_sure: bool| Cell::of(figure.filter(is_free).map(Place::of), is_sure);
        match meaning {
            Column::Quantity => cell(till.quantity, till.is_sure),
            Column::UnitPrice => cell(till.unit_price, till.is_sure && till.unit_price != till.amount),
            Column::Amount => cell(till.amount, till.is_sure),
            Column::Price => {
                Some(Cell { other_choice: till.unit_price.map(Place::of), ..cell(till.amount, till.is_sure)? })
            }
            _ => None,
        }
    }

    /// The key's column is in this table, and has nothing in this row.
    fn empty(&self, asked: &Asked) -> Option<Cell> {
        let grid = &self.entries[self.entries[self.item.first].grid?];
        let is_its_heading = |&heading: &NameId| {
            let is_its_side = matches!(asked.meaning, Some(Column::Debit | Column::Credit))
                && Column::plainly_named(&self.entries[heading].wording) == asked.meaning;
            is_its_side || self.names.of_name(heading).spelling == asked.sought.spelling
        };
        let heading = grid.headings.iter().flatten().copied().find(is_its_heading)?;
        let is_empty = self.item.entries(self.entries).all(|entry| self.entries[entry].column != Some(heading));
        (is_empty && !grid.is_chart).then(|| Cell { is_sure: true, ..Cell::default() })
    }

    /// The text under a heading for names, or else the first that has a word.
    fn its_name(&self) -> Option<Cell> {
        let entries = self.entries;
        let is_a_name =
            |heading: &Wording| heading.has(Term::Description) && !heading.has_any(&[Term::Number, Term::Code]);
        let headed = self.item.texts(entries).find(|&text| entries.heading(text).is_some_and(is_a_name));
        let has_a_word = |&text: &EntryId| entries.printed(text).chars().filter(|own| own.is_alphabetic()).count() > 1;
        let first_cell =
            || self.item.figures(entries).find(|&figure| entries[figure].cell.is_some_and(|cell| cell.column == 0));
        let name = headed.or_else(|| self.item.texts(entries).find(has_a_word)).or_else(first_cell)?;
        Cell::of([Place::of(name).in_part(Portion::Item)], false)
    }

    /// The row's only tax, or its only rate of tax, by whatever name.
    fn its_tax(&self, key: &Wording) -> Option<Cell> {
        const OF_A_TAX: [Term; 3] = [Term::Tax, Term::Amount, Term::Rate];
        let is_it = |&figure: &EntryId| {
            let heading = self.entries[figure].column.map(|heading| self.names.of_name(heading));
            heading.is_some_and(|heading| {
                let has = |term: Term| heading.tokens.iter().any(|token| token.is(&[term]));
                let is_a_rate = has(Term::Rate) || self.entries[figure].is_percent();
                has(Term::Tax)
                    && heading.tokens.iter().all(|token| token.is(&OF_A_TAX))
                    && is_a_rate == key.has(Term::Rate)
            })
        };
        Cell::of(
            self.item.figures(self.entries).filter(|_| key.is_made_of(&OF_A_TAX)).filter(is_it).map(Place::of),
            false,
        )
    }

    /// A chart with no legend shows one thing, whatever the caller calls it.
    fn is_of_one_series(&self) -> bool {
        let grid = self.entries[self.item.first].grid.map(|grid| &self.entries[grid]);
        grid.is_some_and(|grid| grid.is_chart && !grid.has_header())
    }

    /// What stands under "Result" or "Value", or else the row's only figure.
    fn its_value(&self) -> Option<Cell> {
        let entries = self.entries;
        let is_a_result = |&entry: &EntryId| {
            entries.heading(entry).is_some_and(|heading| heading.has(Term::Result) && heading.tokens.len() == 1)
        };
        let is_in_its_name = |figure: EntryId| entries[figure].cell.is_some_and(|cell| cell.column == 0);
        let mut figures = self.without_parts(self.item.figures(entries)).filter(|&figure| !is_in_its_name(figure));
        let only = figures.next().filter(|_| figures.next().is_none());
        let results = self.without_parts(self.item.entries(entries).filter(is_a_result));
        Cell::of(results.map(Place::of), true).or_else(|| Cell::of(only.map(Place::of), true))
    }
}

/// Whether an amount is called gross or net, if it is either.
fn is_with_tax(name: &Wording) -> Option<bool> {
    let is_net = name.has_any(&[Term::Net, Term::Subtotal, Term::Excluding]);
    (is_net || name.has_any(&[Term::Grand, Term::Including])).then_some(!is_net)
}
