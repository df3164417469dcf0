use std::sync::Arc;

use g6_page::entries::Entries;
use g6_page::wording::Wording;
use g6_page::{Certainty, typed};

use super::assign;
use super::bill::Bill;
use super::candidates::{self, Candidate};
use super::exclusions::{EXCLUSIONS, Outline};
use super::labels::{OF_AMOUNTS, rule_for};
use super::rule::Rule;
use super::totals::{PREFERENCES, Proofs};

fn assert_examples<T>(rules: &[Rule<T>], applies: impl Fn(&Rule<T>, &str) -> bool) {
    for rule in rules {
        assert!(applies(rule, rule.example), "\"{}\" misses its example. {}", rule.name, rule.why);
        assert!(!applies(rule, rule.against), "\"{}\" takes its counter-example. {}", rule.name, rule.why);
    }
}

fn on_page(page: &str, test: impl Fn(&Entries) -> bool) -> bool {
    let mut words = typed(page);
    words.iter_mut().for_each(|word| word.certainty = Certainty::Exact);
    test(&Entries::of(g6_page::entries::Text::of(&[Arc::new(g6_layout::arrange(words.into()))], &[])))
}

#[test]
fn each_rule_for_labels_decides_its_example_and_not_its_counter_example() {
    assert_examples(&OF_AMOUNTS, |rule, label| {
        rule_for(&Wording::of_text(label)).is_some_and(|deciding| deciding.name == rule.name)
    });
}

#[test]
fn each_exclusion_takes_an_amount_from_its_example_and_none_from_its_counter_example() {
    assert_examples(&EXCLUSIONS, |rule, page| {
        on_page(page, |entries| {
            let all = candidates::among(entries, &candidates::money(entries, entries.figures()));
            all.iter().any(|candidate| (rule.applies)(&Outline::of(entries, &all), candidate))
        })
    });
}

#[test]
fn each_preference_finds_the_total_of_its_example_and_none_in_its_counter_example() {
    assert_examples(&PREFERENCES, |rule, page| {
        on_page(page, |entries| {
            let money = candidates::money(entries, entries.figures());
            let (all, sign) = assign::believed_candidates(entries, &money);
            let bill = Bill { entries, money: &money, roles: &assign::by_labels_alone(entries, &all), sign };
            let totals: Vec<Candidate> = all.into_iter().filter(Candidate::is_a_total).collect();
            Proofs::of(&bill, &[])
                .only(&totals, rule)
                .is_some_and(|one| Some(one) == totals.last().map(|last| last.entry))
        })
    });
}
