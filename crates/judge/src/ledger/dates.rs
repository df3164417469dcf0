//! A whole date for each row, from the statement's period and its other dates.

use g6_page::entries::{Entries, EntryId};
use g6_page::value::Date;

/// A statement's rows lie within so many days of one end of its period, even if that is a quarter.
const DAYS_NEAR: i32 = 50;
/// A statement of a whole year has its rows within half of one.
const DAYS_FAR: i32 = 183;

/// The dates that the pages give whole and in only one way.
pub struct Calendar {
    /// As numbers of days, in order.
    days: Vec<i32>,
    years: Vec<u32>,
}

fn day_number(date: Date) -> Option<i32> {
    const LONGEST_MONTH: u32 = 31;
    const MONTHS: u32 = 12;
    ((date.year? * MONTHS + date.month) * LONGEST_MONTH + date.day).try_into().ok()
}

impl Calendar {
    pub fn of(entries: &Entries) -> Self {
        let is_sure = |figure: &EntryId| entries[*figure].dates().count() == 1;
        let dates: Vec<Date> = entries.figures().filter(is_sure).flat_map(|figure| entries[figure].dates()).collect();
        let mut days: Vec<i32> = dates.iter().copied().filter_map(day_number).collect();
        let mut years: Vec<u32> =
            dates.iter().filter_map(|date| date.year).flat_map(|year| year.saturating_sub(1)..=year + 1).collect();
        days.sort_unstable();
        years.sort_unstable();
        years.dedup();
        Self { days, years }
    }

    fn count_within(&self, date: Date, reach: i32) -> usize {
        let Some(day) = day_number(date) else { return 0 };
        self.days.partition_point(|&own| own <= day + reach) - self.days.partition_point(|&own| own < day - reach)
    }

    /// With the year that brings it near most whole dates, if there is one such year.
    fn whole(&self, date: Date) -> Option<Date> {
        if date.year.is_some() {
            return Some(date);
        }
        let in_each_year = self.years.iter().filter_map(|&year| Date::new(Some(year), date.month, date.day));
        let mut scored: Vec<_> =
            in_each_year.map(|own| ([DAYS_NEAR, DAYS_FAR].map(|reach| self.count_within(own, reach)), own)).collect();
        scored.sort_unstable_by(|a, b| b.cmp(a));
        let (best, date) = *scored.first()?;
        (best[1] > 0 && scored.get(1).is_none_or(|(next, _)| *next < best)).then_some(date)
    }

    /// For each of a column's dates, the day that is meant. Where day and month could swap, the one order holds that
    /// keeps them all within the period.
    pub fn settle(&self, entries: &Entries, column: &[EntryId]) -> Vec<Option<Date>> {
        let in_order = |order: usize| -> Vec<Option<Date>> {
            let meant =
                |&entry: &EntryId| entries[entry].dates().take(order + 1).last().and_then(|date| self.whole(date));
            column.iter().map(meant).collect()
        };
        let are_near = |dates: &[Option<Date>]| {
            dates.iter().all(|date| date.is_some_and(|date| self.count_within(date, DAYS_NEAR) > 0))
        };
        let (first, second) = (in_order(0), in_order(1));
        match (are_near(&first), are_near(&second)) {
            (true, false) => first,
            (false, true) => second,
            _ => first.into_iter().zip(second).map(|(one, other)| one.filter(|_| one == other)).collect(),
        }
    }
}
