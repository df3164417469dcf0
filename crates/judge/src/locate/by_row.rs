//! A member of a record: its row is found by the record's other members, which are its witnesses, and its cell by its
//! key.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use g6_page::entries::{EntryId, NameId};
use g6_page::value::{Likeness, Side};
use g6_page::wording::{Term, Wording};

use super::by_name::{ByName, Reach};
use super::by_neighbours::Copied;
use super::by_role::are_opposites;
use super::cells::{Asked, Beside, Cell, Cells};
use super::evidence::{Evidence, Lack, Places, Target, Weight};
use super::items::{Item, Items};
use super::names::Names;
use super::which_document::Meant;
use crate::check::Basis;
use crate::claims::{Context, Key, Member, Others, Step};
use crate::column::Column;
use crate::compare::{self, Place, SignRule};
use crate::page::Page;
use crate::search::{MOST_PLACES, Search};

/// More members say nothing new of a row.
const MOST_WITNESSES: usize = 8;
/// The rows of the rarest witnesses are tried. One of them may be wrong, and another printed in part.
const WITNESSES_TO_SEEK: usize = 3;
/// A row that one witness speaks against is still surely the record's if so many speak for it.
const FITS_FOR_EACH_MISFIT: usize = 3;

/// What one witness says of an item.
#[derive(Clone, Copy, PartialEq)]
enum Testimony {
    /// It stands in its own cell.
    InPlace,
    /// It stands in the item, and its key names no cell or another one.
    InRow {
        has_a_cell: bool,
    },
    /// Its cell has something else, and so has the rest of the item.
    Against,
    Silent,
}

struct Support {
    item: Item,
    in_place: usize,
    fits: usize,
    misfits: usize,
    is_astray: bool,
    is_named: bool,
    is_the_only_named: bool,
}

impl Support {
    fn rank(&self) -> (isize, usize) {
        (self.fits as isize - self.misfits as isize, self.in_place)
    }

    fn is_perfect(&self) -> bool {
        self.misfits == 0 && !self.is_astray
    }
}

/// What is known of the record that was last asked about, by the numbers of its members.
#[derive(Default)]
struct Memory {
    record: Option<usize>,
    items: HashMap<usize, Rc<[Item]>>,
    testimony: HashMap<(usize, Item), Testimony>,
}

pub struct ByRow<'a> {
    page: &'a Page<'a>,
    search: &'a Search<'a>,
    items: Items,
    memory: RefCell<Memory>,
    asked: RefCell<HashMap<u64, Rc<Asked>>>,
    columns: RefCell<HashMap<u64, Evidence>>,
    /// For records that fit several rows. Each of a hundred like rows would otherwise be held against all the others.
    alike: RefCell<HashMap<Question, Evidence>>,
}

/// All that a member's row depends on: its key, its witnesses' keys and values, and its documents.
#[derive(PartialEq, Eq, Hash)]
struct Question {
    key: u64,
    witnesses: Vec<(u64, String)>,
    documents: Option<Vec<usize>>,
}

/// One call's arguments.
struct Task<'t> {
    key: &'t Key,
    witnesses: Vec<(usize, &'t Member)>,
    beside: Beside,
    meant: &'t Meant,
    by_name: &'t ByName<'t>,
}

impl<'a> ByRow<'a> {
    pub fn new(page: &'a Page<'a>, search: &'a Search<'a>) -> Self {
        Self {
            page,
            search,
            items: Items::of(&page.entries),
            memory: RefCell::default(),
            asked: RefCell::default(),
            columns: RefCell::default(),
            alike: RefCell::default(),
        }
    }

    pub fn locate(&self, context: &Context, others: Others, meant: &Meant, by_name: &ByName) -> Result<Evidence, Lack> {
        if self.memory.borrow().record != Some(others.number()) {
            self.memory.replace(Memory { record: Some(others.number()), ..Memory::default() });
        }
        let witnesses: Vec<_> =
            others.iter().filter(|(_, member)| member.claimed.tick().is_none()).take(MOST_WITNESSES).collect();
        let task =
            Task { key: context.name(), beside: self.beside(context.name(), &witnesses), witnesses, meant, by_name };
        let found =
            self.in_a_known_row(&task).or_else(|| self.under_a_witness(&task)).or_else(|| self.over_a_witness(&task));
        let found = found.or_else(|| self.in_its_column(&task)).ok_or(Lack::NoPlace)?;
        Ok(found.no_heavier_than(if context.is_one_of_several { Weight::Confirms } else { Weight::Settles }))
    }

    /// Whether a copied figure could be in a key's column. If a heading of its table fits the key, its own heading must.
    /// If one merely contains the key's words, its own must too. Without a fit, the row must be in the page's order.
    pub fn may_be_under(&self, key: &Key, copy: &Copied, by_name: &ByName) -> bool {
        let Some(figure) = copy.figure else { return copy.is_in_order };
        let (entries, asked) = (&self.page.entries, self.asked(key));
        let fits = |&heading: &NameId| asked.fits(heading, &by_name.names).is_some();
        let has_its_words = |&heading: &NameId| {
            key.steps.last().is_some_and(|last| super::fit::is_among(last, &[by_name.names.of_name(heading)]))
        };
        let own = &entries[figure];
        let headings = || own.cell.into_iter().flat_map(|cell| entries[cell.grid].headings.iter().flatten());
        match &own.column {
            _ if entries.is_in_a_chart(figure) => false,
            Some(heading) if headings().any(fits) => fits(heading),
            Some(heading) if headings().any(has_its_words) => has_its_words(heading) && copy.is_in_order,
            _ => copy.is_in_order,
        }
    }

    fn asked(&self, key: &Key) -> Rc<Asked> {
        self.asked.borrow_mut().entry(key.id).or_insert_with(|| Rc::new(Asked::by(key))).clone()
    }

    fn beside(&self, key: &Key, witnesses: &[(usize, &Member)]) -> Beside {
        let keys = witnesses.iter().map(|(_, member)| &*member.key).chain([key]);
        let meanings: Vec<Option<Column>> = keys.map(|key| self.asked(key).meaning()).collect();
        let is_a_direction = |member: &Member| {
            let wording = Wording::of(&member.claimed.atoms);
            let is_a_side = !wording.is_empty() && wording.is_made_of(&[Term::Debit, Term::Credit]);
            (is_a_side || Side::marked_by(&member.claimed.atoms[0].text).is_some())
                && !self.asked(&member.key).is_its_name
        };
        Beside {
            has_a_unit_price: meanings.contains(&Some(Column::UnitPrice)),
            has_an_amount: meanings.contains(&Some(Column::Amount)),
            has_a_direction: witnesses
                .iter()
                .any(|(_, member)| member.claimed.atoms.len() == 1 && is_a_direction(member)),
        }
    }

    fn cell(&self, key: &Key, item: Item, task: &Task) -> Option<Cell> {
        Cells { entries: &self.page.entries, names: &task.by_name.names, item }.named(&self.asked(key), task.beside)
    }

    fn in_a_known_row(&self, task: &Task) -> Option<Evidence> {
        let witnesses =
            task.witnesses.iter().map(|(_, member)| (member.name().id, member.claimed.text.clone())).collect();
        let question = Question { key: task.key.id, witnesses, documents: task.meant.numbers().map(Into::into) };
        if let Some(known) = self.alike.borrow().get(&question) {
            return Some(known.clone());
        }
        let found = self.in_its_row(task)?;
        if found.places().is_some_and(|places| places.choices.len() > 1) {
            self.alike.borrow_mut().insert(question, found.clone());
        }
        Some(found)
    }

    fn in_its_row(&self, task: &Task) -> Option<Evidence> {
        let rows = self.rows(task);
        let cells: Vec<(&Support, Cell)> =
            rows.iter().filter_map(|row| Some((row, self.cell(task.key, row.item, task)?))).collect();
        let (row, first) = cells.first()?;
        let is_a_name = self.asked(task.key).is_its_name;
        let is_found = |row: &Support| {
            let is_sure =
                row.fits >= FITS_FOR_EACH_MISFIT * row.misfits || (row.is_the_only_named && row.fits > row.misfits);
            (row.is_named || (row.fits >= 2 && !is_a_name)) && is_sure
        };
        let is_the_only_row = rows.len() == 1 || (rows.len() == cells.len() && rows.iter().all(Support::is_perfect));
        let weight = match is_the_only_row && cells.iter().all(|(row, cell)| cell.is_sure && is_found(row)) {
            true if row.fits >= 2 && row.misfits == 0 => Weight::Settles,
            is_sure => Weight::contradicts_if(is_sure),
        };
        if cells.iter().all(|(_, cell)| cell.places.is_empty()) {
            let figures = row.item.figures(&self.page.entries).filter(|_| first.is_sure).collect();
            return Some(Evidence::new(Target::EmptyCell(figures), Basis::Cell, weight));
        }
        let mut places = match rows.iter().all(Support::is_perfect) {
            // The whole record is then printed, in whichever of them.
            true => {
                let of_each = cells.iter().flat_map(|(_, cell)| {
                    [
                        cell.places.clone(),
                        cell.other_choice.into_iter().filter(|other| self.differs(*other, &cell.places)).collect(),
                    ]
                });
                Places { choices: of_each.filter(|choice| !choice.is_empty()).collect(), ..Places::default() }
            }
            false if rows.len() > cells.len() || cells.iter().any(|(_, cell)| cell.places.is_empty()) => return None,
            false => Places::all_of(cells.iter().flat_map(|(_, cell)| cell.places.clone()).collect()),
        };
        places.tolerated = cells
            .iter()
            .flat_map(|(_, cell)| cell.tolerated.iter().copied().chain(cell.other_choice.map(|other| other.entry)))
            .collect();
        Some(Evidence::new(Target::Places(places), Basis::Cell, weight))
    }

    fn differs(&self, other: Place, places: &[Place]) -> bool {
        places
            .iter()
            .all(|place| self.page.entries[place.entry].meanings() != self.page.entries[other.entry].meanings())
    }

    /// Those that most witnesses speak for, and with them the only one that has the record's name.
    fn rows(&self, task: &Task) -> Vec<Support> {
        let mut by_rarity: Vec<_> =
            task.witnesses.iter().map(|&(at, member)| (self.search.frequency(&member.claimed), at, member)).collect();
        by_rarity.sort_by_key(|(frequency, at, _)| (*frequency, *at));
        let printed =
            by_rarity.into_iter().map(|(_, at, member)| self.items_with(at, member)).filter(|items| !items.is_empty());
        let (mut items, mut is_cut_short) = (Vec::<Item>::new(), true);
        for own in printed.take(WITNESSES_TO_SEEK) {
            if items.is_empty() || own.len() < MOST_PLACES {
                is_cut_short &= own.len() >= MOST_PLACES;
                items.extend(own.iter());
            }
        }
        items.sort_unstable();
        items.dedup();
        items.retain(|&item| self.may_be_in_its_list(item, task));
        let mut all: Vec<Support> = items.into_iter().map(|item| self.support(item, task)).collect();
        let best = all.iter().filter(|row| row.fits > row.misfits).map(Support::rank).max();
        let has_one_named = all.iter().filter(|row| row.is_named).count() == 1;
        all.iter_mut().for_each(|row| row.is_the_only_named = has_one_named && row.is_named);
        let is_kept =
            |row: &Support| (Some(row.rank()) == best || row.is_the_only_named) && (!is_cut_short || row.is_perfect());
        all.into_iter().filter(is_kept).collect()
    }

    fn items_with(&self, at: usize, member: &Member) -> Rc<[Item]> {
        let entries = &self.page.entries;
        let item_at = |atoms: &std::ops::Range<usize>| {
            let words = entries.text.words_of(atoms);
            let figure = entries
                .figure_at(atoms.start)
                .filter(|&figure| entries.is_in_a_chart(figure) && !entries[figure].is_axis);
            let row = figure
                .map(|figure| entries[figure].row)
                .or_else(|| entries.category_at(words.start))
                .unwrap_or_else(|| entries.row_of(words.start));
            (!entries.heads_columns(row)).then(|| self.items.with(row))
        };
        let find = || {
            let mut items: Vec<Item> =
                self.search.places(&member.claimed, SignRule::Either, MOST_PLACES).iter().filter_map(item_at).collect();
            if items.is_empty() {
                items.extend(self.search.beginnings(&member.claimed, Likeness::Open).iter().filter_map(item_at));
            }
            if items.is_empty() {
                items.extend(self.search.first_words(&member.claimed).iter().filter_map(item_at));
            }
            items.sort_unstable();
            items.dedup();
            items.into()
        };
        self.memory.borrow_mut().items.entry(at).or_insert_with(find).clone()
    }

    /// A list's key is part of the claim: what stands under "Withdrawals" is none of the `deposits`.
    fn may_be_in_its_list(&self, item: Item, task: &Task) -> bool {
        let (entries, names) = (&self.page.entries, &task.by_name.names);
        let Some(first) = item.entries(entries).next().map(|first| &entries[first]) else { return false };
        let titles = || first.sections.into_iter().flatten();
        let is_elsewhere = |step: &Rc<Step>| {
            let is_called_so = |label| names.is_a_title(label) && names.label(label).spelling == step.spelling;
            let is_its_title = |title| super::fit::is_among(step, &[names.of_name(title)]);
            let has_a_title_elsewhere =
                !titles().any(is_its_title) && names.having(step).take(MOST_PLACES).any(is_called_so);
            let is_of_another_time = step.wording.has_any(&[Term::Earlier, Term::Aside]) && !titles().any(is_its_title);
            has_a_title_elsewhere
                || is_of_another_time
                || titles().take(1).any(|title| are_opposites(&step.wording, &entries[title].wording))
        };
        task.meant.has(first.words.start, self.page)
            && !task.key.of_its_list().iter().filter(|step| !step.is_container).any(is_elsewhere)
    }

    fn support(&self, item: Item, task: &Task) -> Support {
        let mut support = Support {
            item,
            in_place: 0,
            fits: 0,
            misfits: 0,
            is_astray: false,
            is_named: false,
            is_the_only_named: false,
        };
        for &(at, member) in &task.witnesses {
            let known = self.memory.borrow().testimony.get(&(at, item)).copied();
            let testimony = known.unwrap_or_else(|| self.testimony(at, member, item, task));
            self.memory.borrow_mut().testimony.insert((at, item), testimony);
            let is_there = matches!(testimony, Testimony::InPlace | Testimony::InRow { .. });
            support.in_place += usize::from(testimony == Testimony::InPlace);
            support.fits += usize::from(is_there);
            support.misfits += usize::from(testimony == Testimony::Against);
            support.is_astray |= testimony == Testimony::InRow { has_a_cell: true } && member.claimed.value.is_some();
            support.is_named |= is_there && (member.claimed.is_a_name() || self.is_its_first_cell(member, item));
        }
        support
    }

    fn is_its_first_cell(&self, member: &Member, item: Item) -> bool {
        let entries = &self.page.entries;
        let name = entries[item.first].name.map(|name| &entries[name].text);
        name.is_some_and(|name| *name == member.claimed.text)
            && member.claimed.value.as_ref().is_some_and(|value| !value.is_date())
            && self.asked(member.name()).meaning().is_none()
    }

    fn testimony(&self, at: usize, member: &Member, item: Item, task: &Task) -> Testimony {
        let likeness = |place: &Place| compare::likeness(&member.claimed, self.page, place.signed(SignRule::Either));
        let cell = self.cell(member.name(), item, task);
        let best = cell.as_ref().map(|cell| cell.places.iter().chain(&cell.other_choice).map(likeness).max());
        let items = self.items_with(at, member);
        let is_in_the_row = || {
            items.binary_search(&item).is_ok()
                || item.entries(&self.page.entries).any(|entry| likeness(&Place::of(entry)) == Likeness::Same)
        };
        let is_zero = member.claimed.amount().is_some_and(|amount| amount.size.is_zero());
        match best {
            Some(Some(Likeness::Same)) => Testimony::InPlace,
            _ if is_in_the_row() => Testimony::InRow { has_a_cell: best.is_some() },
            Some(Some(Likeness::Open)) => Testimony::InRow { has_a_cell: false },
            Some(None) if is_zero => Testimony::Silent,
            Some(_) => Testimony::Against,
            None => Testimony::Silent,
        }
    }

    /// A member may be a label or a heading itself, as the year is in `{"year": 2025, "revenue": 12354}`.
    fn under_a_witness(&self, task: &Task) -> Option<Evidence> {
        let could_be_a_name = |member: &&Member| {
            member.claimed.is_a_name()
                || member.claimed.is_year()
                || member.claimed.value.as_ref().is_some_and(|own| own.is_date())
        };
        let own: Vec<Rc<Step>> = task.key.inside_record().to_vec();
        let is_generic = self.asked(task.key).is_generic || own.iter().all(|step| step.is_generic());
        // A row that has the key's cell was weighed already, against all the witnesses.
        let has_no_cell = |(at, member): &&(usize, &Member)| {
            self.items_with(*at, member)
                .iter()
                .take(WITNESSES_TO_SEEK)
                .all(|&item| self.cell(task.key, item, task).is_none())
        };
        task.witnesses
            .iter()
            .filter(has_no_cell)
            .map(|(_, member)| *member)
            .filter(could_be_a_name)
            .take(WITNESSES_TO_SEEK)
            .find_map(|member| {
                let name = Step::required(&member.claimed.text);
                task.by_name.names.having(&name).next()?;
                let steps = task
                    .key
                    .of_its_list()
                    .iter()
                    .cloned()
                    .chain([name])
                    .chain(own.iter().filter(|_| !is_generic).cloned());
                let found = task.by_name.locate(&Key::of(steps), false, task.meant, Reach::All).ok()?;
                let is_its_cell = is_generic || found.basis() == Basis::Cell;
                Some(if is_its_cell { found } else { found.no_heavier_than(Weight::Confirms) })
            })
    }

    /// That member itself is what the page calls another of the record.
    fn over_a_witness(&self, task: &Task) -> Option<Evidence> {
        let (entries, asked) = (&self.page.entries, self.asked(task.key));
        let last = &task.key.steps.last()?.wording;
        if !asked.is_its_name && !last.has_any(&[Term::Year, Term::Period]) {
            return None;
        }
        let mut names = Vec::new();
        for (_, member) in task.witnesses.iter().filter(|(_, member)| member.claimed.value.is_some()) {
            let is_it =
                |&entry: &EntryId| compare::likeness(&member.claimed, self.page, Place::of(entry)) == Likeness::Same;
            let named = task.by_name.locate(member.name(), false, task.meant, Reach::AnyOfSeveral).ok();
            let cells = named.iter().filter_map(Evidence::places).flat_map(Places::all).map(|place| place.entry);
            names.extend(cells.filter(is_it).filter_map(|entry| entries[entry].column.filter(|_| !asked.is_its_name)));
            if asked.is_its_name && self.asked(member.name()).is_generic {
                let places = self.search.places(&member.claimed, SignRule::AsPrinted, MOST_PLACES);
                let figures = places.iter().filter_map(|atoms| entries.figure_at(atoms.start));
                names.extend(figures.filter_map(|figure| entries[figure].label.or(entries[figure].caption)));
            }
        }
        (!names.is_empty()).then(|| Evidence::new(Target::Names(names), Basis::Cell, Weight::Confirms))
    }

    /// With no witness that has a cell, all that a record says is that its column has this value.
    fn in_its_column(&self, task: &Task) -> Option<Evidence> {
        let (names, asked): (&Names, _) = (&task.by_name.names, self.asked(task.key));
        let entries = &self.page.entries;
        let has_a_witness = task.witnesses.iter().any(|&(at, member)| !self.items_with(at, member).is_empty());
        if has_a_witness || (!asked.is_its_name && !task.witnesses.is_empty()) {
            return None;
        }
        let column = || {
            let items = entries
                .rows()
                .map(|row| self.items.with(row))
                .filter(|&item| !entries[item.first].is_header && self.may_be_in_its_list(item, task));
            let is_an_item = |item: &Item| {
                entries[item.first].grid.is_some()
                    || item.figures(entries).any(|figure| super::items::is_a_price(entries, figure))
            };
            let cells = items
                .filter(is_an_item)
                .filter_map(|item| Cells { entries, names, item }.named(&asked, Beside::default()));
            let is_headed = |entry: &EntryId| asked.is_its_name || entries[*entry].column.is_some();
            let mut column: Vec<EntryId> =
                cells.flat_map(|cell| cell.places).map(|place| place.entry).filter(is_headed).collect();
            column.sort_unstable();
            Evidence::new(Target::Column(column), Basis::Cell, Weight::Confirms)
        };
        /// Each takes a pass over all rows.
        const MOST_COLUMNS: usize = 64;
        let mut columns = self.columns.borrow_mut();
        let has_room = columns.len() < MOST_COLUMNS || columns.contains_key(&task.key.id);
        (has_room && task.meant.numbers().is_none()).then(|| columns.entry(task.key.id).or_insert_with(column).clone())
    }
}
