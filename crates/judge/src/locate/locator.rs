//! Which kind of evidence a context asks for.

use std::rc::Rc;

use g6_page::entries::EntryId;
use g6_page::wording::Term;

use super::by_name::{ByName, Reach};
use super::by_row::ByRow;
use super::evidence::{Evidence, Lack, Places, Target, Weight};
use super::label::changes_the_meaning;
use super::names::Names;
use super::which_document::{Meant, WhichDocument};
use super::{by_neighbours, by_role};
use crate::check::Basis;
use crate::claims::{Context, Neighbours, Setting, Step};
use crate::compare::Place;
use crate::page::Page;
use crate::roles::Role;
use crate::search::Search;

pub struct Locator<'a> {
    page: &'a Page<'a>,
    by_name: ByName<'a>,
    by_row: ByRow<'a>,
    which_document: WhichDocument<'a>,
    header_figures: Evidence,
}

impl<'a> Locator<'a> {
    pub fn new(page: &'a Page<'a>, search: &'a Search<'a>) -> Self {
        let headers = page.entries.rows().filter(|&row| page.entries.heads_columns(row)).map(|row| &page.entries[row]);
        let figures = Places::any_of(headers.flat_map(|row| &row.figures).copied().map(Place::of));
        Self {
            page,
            by_name: ByName::new(page, Names::of(&page.entries)),
            by_row: ByRow::new(page, search),
            which_document: WhichDocument::new(page, search),
            header_figures: Evidence::new(Target::Places(figures), Basis::Cell, Weight::Confirms),
        }
    }

    pub fn locate(&self, context: &Context) -> Result<Evidence, Lack> {
        match context.neighbours {
            Some(neighbours) => self.in_a_text(context, neighbours),
            None if context.name().steps.is_empty() => Ok(anywhere()),
            None => self.by_key(context),
        }
    }

    fn by_key(&self, context: &Context) -> Result<Evidence, Lack> {
        let meant = self.which_document.meant_by(context.document);
        let found = match context.row {
            Some(row) => self.by_row.locate(context, row, &meant, &self.by_name),
            None => self.of_a_field(context, &meant),
        };
        let is_its_name = |last: &Rc<Step>| {
            last.wording.has(Term::Currency) && last.wording.is_made_of(&[Term::Currency, Term::Code])
        };
        let mut words = context.key.steps.iter().flat_map(|step| &step.wording.tokens);
        let asks_for_currency = context.key.steps.last().is_some_and(is_its_name) && !words.any(changes_the_meaning);
        let currency =
            meant.only(self.page).and_then(|document| document.currency.clone()).filter(|_| asks_for_currency);
        match currency {
            Some(currency) if found.is_err() || context.row.is_none() => {
                Ok(Evidence::new(Target::Currency(currency), Basis::Label, meant.weight))
            }
            _ => found,
        }
    }

    /// A sure role comes first, since a label never overrules it. An unsure one yields to a cited label.
    fn of_a_field(&self, context: &Context, meant: &Meant) -> Result<Evidence, Lack> {
        let roles = by_role::roles_of(context.key);
        let reach = if context.is_one_of_several { Reach::AnyOfSeveral } else { Reach::All };
        let named = self.by_name.locate(context.name(), context.has_a_rival, meant, reach);
        let is_quoted = context.name().steps.last().is_some_and(|last| last.is_quoted);
        let Some(by_role) = by_role::locate(&roles, context.key, meant, self.page) else {
            // On a bill, the rules for roles have looked at that label and refused it.
            let is_refused = !is_quoted
                && roles.first().is_some_and(|role| role.is_an_amount())
                && meant.only(self.page).is_some_and(|own| own.roles.is_a_bill());
            let named = named.and_then(|named| self.without_a_holder(named, &roles, meant, context.cited.is_some()));
            return named.and_then(|named| if is_refused { by_role::only_words(&named, self.page) } else { Ok(named) });
        };
        let is_sure = by_role.weight() > Weight::Confirms;
        let yields = is_quoted || !roles[0].is_an_amount();
        match named {
            Ok(named) if yields && !is_sure => self.without_a_holder(named, &roles, meant, context.cited.is_some()),
            _ if context.is_one_of_several => Ok(by_role.no_heavier_than(Weight::Confirms)),
            Ok(named) => Ok(by_role::with_named(by_role, &named, context.key, self.page)),
            Err(_) => Ok(by_role),
        }
    }

    /// The page gives the key's role to nothing for sure. So its label confirms no value that has another role.
    fn without_a_holder(
        &self,
        named: Evidence,
        roles: &[Role],
        meant: &Meant,
        is_cited: bool,
    ) -> Result<Evidence, Lack> {
        if roles.is_empty() {
            return Ok(named);
        }
        let has_another_role = |entry: EntryId| {
            let others = Role::OF_FIELDS.into_iter().filter(|other| !roles.contains(other));
            meant.documents(self.page).any(|document| {
                others
                    .clone()
                    .any(|other| document.roles.sure(other) == Some(entry) && !by_role::may_be_one(roles, other))
            })
        };
        match named.places().is_some_and(|places| places.all().any(|place| has_another_role(place.entry))) {
            true => Err(Lack::OtherMeaning),
            false if roles[0].is_an_amount() && !is_cited => Ok(named.no_heavier_than(Weight::Confirms)),
            false => Ok(named),
        }
    }

    /// A copy is checked as a copy. A line that is not surely part of one goes by its label first.
    fn in_a_text(&self, context: &Context, neighbours: &Neighbours) -> Result<Evidence, Lack> {
        let copy = by_neighbours::locate(neighbours, self.page);
        if let Some(labelled) = self.as_stated(context, neighbours.setting, copy.as_ref()) {
            return Ok(labelled);
        }
        // A line that was laid over a figure with another label is judged by its own label.
        let is_labelled = matches!(neighbours.setting, Setting::AfterColon | Setting::AfterLabel);
        if is_labelled
            && copy.as_ref().is_some_and(|copy| copy.lacks_its_label)
            && let Some(labelled) = self.as_labelled(context)
        {
            return Ok(labelled);
        }
        match (neighbours.setting, copy) {
            (Setting::Cell { is_header_copied }, copy) => {
                let may_stand_in = |copy: &by_neighbours::Copied| {
                    is_header_copied && self.by_row.may_be_under(context.key, copy, &self.by_name)
                };
                match (self.by_key(context), copy.filter(may_stand_in)) {
                    (Ok(cell), _) if cell.weight() > Weight::Confirms || cell.places().is_none() => Ok(cell),
                    (_, Some(copy)) => Ok(copy.evidence),
                    (cell, None) => cell,
                }
            }
            (Setting::Heading, Some(copy)) if copy.is_hemmed_in => Ok(copy.evidence),
            (Setting::Heading, _) => Ok(self.header_figures.clone()),
            (_, Some(copy)) if copy.is_firm => Ok(copy.evidence),
            (Setting::Bare, copy) => Ok(copy.map_or_else(anywhere, |copy| copy.evidence)),
            (_, copy) if context.key.steps.is_empty() => copy.map(|copy| copy.evidence).ok_or(Lack::NoPlace),
            (Setting::AfterColon, copy) => self.by_key(context).or_else(|lack| {
                copy.filter(|_| lack == Lack::NoPlace)
                    .map(|copy| copy.evidence.no_heavier_than(Weight::Confirms))
                    .ok_or(lack)
            }),
            (Setting::AfterLabel, Some(copy)) if copy.is_tight => Ok(copy.evidence),
            (Setting::AfterLabel, copy) => self
                .as_labelled(context)
                .or(copy.map(|copy| copy.evidence))
                .map_or_else(|| self.in_a_sentence(context), Ok),
            (_, Some(copy)) if copy.is_tight => Ok(copy.evidence),
            (_, copy) => self.in_a_sentence(context).or_else(|lack| copy.map(|copy| copy.evidence).ok_or(lack)),
        }
    }

    /// A clause that only states a value is a labelled line, unless it was copied from another place. A sum that follows
    /// other values in its sentence may be worked out from them.
    fn as_stated(&self, context: &Context, setting: Setting, copy: Option<&by_neighbours::Copied>) -> Option<Evidence> {
        let Setting::Stated { follows_a_value } = setting else { return None };
        if context.key.steps.is_empty() || (follows_a_value && !by_role::roles_of(context.key).is_empty()) {
            return None;
        }
        let labelled = self.as_labelled(context)?;
        let is_there = |copy: &by_neighbours::Copied| {
            labelled.places().is_some_and(|places| places.all().any(|own| Some(own.entry) == copy.figure))
        };
        copy.filter(|copy| copy.is_firm || copy.is_tight).is_none_or(is_there).then_some(labelled)
    }

    /// The one figure that the words before a value are surely the label of.
    fn as_labelled(&self, context: &Context) -> Option<Evidence> {
        let named = self.by_key(context).ok()?;
        (named.weight() > Weight::Confirms && !named.has_several_figures(&self.page.entries)).then_some(named)
    }

    /// A sentence may say more than its key does, so it is never contradicted.
    fn in_a_sentence(&self, context: &Context) -> Result<Evidence, Lack> {
        let meant = self.which_document.meant_by(None);
        let by_role = by_role::locate(&by_role::roles_of(context.key), context.key, &meant, self.page);
        let found = by_role
            .ok_or(Lack::NoPlace)
            .or_else(|_| self.by_name.locate(context.key, false, &meant, Reach::NextToLabel));
        found.map(|evidence| evidence.no_heavier_than(Weight::Confirms))
    }
}

fn anywhere() -> Evidence {
    Evidence::new(Target::Anywhere, Basis::Anywhere, Weight::Confirms)
}
