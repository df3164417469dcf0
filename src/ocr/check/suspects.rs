//! Places where the model may have misread, as opposed to read in another order or with other spacing.

use std::collections::{HashMap, HashSet};

use super::Kind;
use super::align::{self, Gap, Token};
use crate::ocr::words;

/// A gap with more words than this on a side is a stretch read in another order, not a slip.
const SLIP: usize = 3;

#[derive(Debug)]
pub struct Suspect {
    pub kind: Kind,
    /// The model's word; none if it left one out.
    pub model: Option<usize>,
    /// The OCR's word; none if the model added one.
    pub ocr: Option<usize>,
    /// Where each side's word is, or would be.
    pub at: (usize, usize),
    /// The number or the letters in dispute, on each side that has them.
    pub claimed: String,
    pub read: String,
}

/// A number in a word that has no match in order.
#[derive(Clone, Copy)]
struct Loose<'a> {
    value: &'a str,
    word: usize,
    gap: usize,
}

struct Search<'a> {
    model: &'a [Token],
    ocr: &'a [Token],
    gaps: Vec<Gap>,
    /// Of numbers, less what the suspects found so far explain.
    excess: HashMap<&'a str, i32>,
    taken: (HashSet<usize>, HashSet<usize>),
    found: Vec<Suspect>,
}

/// `complete` says that the model was meant to read all of the page, so that what it lacks was left out.
pub fn find(model: &[Token], ocr: &[Token], complete: bool) -> Vec<Suspect> {
    let [model_gists, ocr_gists] = [model, ocr].map(|side| side.iter().map(Token::gist).collect::<Vec<_>>());
    let gaps = align::gaps(&model_gists, &ocr_gists, align::deadline());
    let excess = align::excess(numbers_in(model), numbers_in(ocr));
    let mut search = Search { model, ocr, gaps, excess, taken: Default::default(), found: Vec::new() };
    search.lost_signs();
    search.drop_spacing();
    search.changed_digits(true);
    search.misplaced_numbers();
    search.changed_digits(false);
    search.amounts_in_order();
    search.negations(complete);
    search.changed_words();
    search.unpaired_numbers(complete);
    search.found
}

fn numbers_in(tokens: &[Token]) -> impl Iterator<Item = &str> {
    tokens.iter().flat_map(|token| &token.numbers).map(String::as_str)
}

/// One digit changed, added or lost, two swapped, or the point moved.
fn is_near(a: &str, b: &str) -> bool {
    a != b && a.len().abs_diff(b.len()) <= 1 && a.len() < 40 && strsim::osa_distance(a, b) == 1
}

fn adds_not(longer: &str, shorter: &str) -> bool {
    [longer.strip_prefix("not"), longer.strip_suffix("not")].contains(&Some(shorter))
}

impl<'a> Search<'a> {
    fn add(&mut self, kind: Kind, model: Option<(usize, &str)>, ocr: Option<(usize, &str)>, gap: &Gap) {
        let (at_model, at_ocr) = (model.map(|word| word.0), ocr.map(|word| word.0));
        if at_model.is_some_and(|at| self.taken.0.contains(&at)) || at_ocr.is_some_and(|at| self.taken.1.contains(&at))
        {
            return;
        }
        self.taken.0.extend(at_model);
        self.taken.1.extend(at_ocr);
        let [claimed, read] = [model, ocr].map(|word| word.map_or("", |word| word.1));
        for (value, step) in [(claimed, -1), (read, 1)] {
            if let Some(count) = self.excess.get_mut(value) {
                *count += step;
            }
        }
        let at = (at_model.unwrap_or(gap.model.start), at_ocr.unwrap_or(gap.ocr.start));
        self.found.push(Suspect { kind, model: at_model, ocr: at_ocr, at, claimed: claimed.into(), read: read.into() });
    }

    fn add_numbers(&mut self, (model, claimed): (usize, &str), (ocr, read): (usize, &str)) {
        self.add(Kind::Number, Some((model, claimed)), Some((ocr, read)), &Gap { model: model..model, ocr: ocr..ocr });
    }

    fn excess_of(&self, number: &str) -> i32 {
        self.excess.get(number).copied().unwrap_or(0)
    }

    /// The model's and the OCR's.
    fn loose(&self) -> (Vec<Loose<'a>>, Vec<Loose<'a>>) {
        let of = |tokens: &'a [Token], side: fn(&Gap) -> std::ops::Range<usize>, taken: &HashSet<usize>| {
            let words = self.gaps.iter().enumerate().flat_map(|(gap, sides)| side(sides).map(move |word| (gap, word)));
            let free = words.filter(|(_, word)| !taken.contains(word));
            free.flat_map(|(gap, word)| tokens[word].numbers.iter().map(move |value| Loose { value, word, gap }))
                .collect()
        };
        (of(self.model, |gap| gap.model.clone(), &self.taken.0), of(self.ocr, |gap| gap.ocr.clone(), &self.taken.1))
    }

    fn drop_spacing(&mut self) {
        let together = |tokens: &[Token]| Token::new(&align::run_together(tokens), 0);
        self.gaps.retain(|gap| {
            together(&self.model[gap.model.clone()]).gist() != together(&self.ocr[gap.ocr.clone()]).gist()
        });
    }

    /// Signs are punctuation to the alignment, so these words match in it. OCR misses a thin minus too often for the
    /// reverse to mean anything.
    fn lost_signs(&mut self) {
        let (model, ocr) = (self.model, self.ocr);
        let matched = |length: usize, side: fn(&Gap) -> std::ops::Range<usize>| {
            let loose: HashSet<usize> = self.gaps.iter().flat_map(side).collect();
            (0..length).filter(move |at| !loose.contains(at))
        };
        let pairs: Vec<_> =
            matched(model.len(), |gap| gap.model.clone()).zip(matched(ocr.len(), |gap| gap.ocr.clone())).collect();
        for (claimed, read) in pairs {
            let has_dash = model[claimed.saturating_sub(1)..=claimed]
                .iter()
                .any(|token| token.text.contains(['-', '−', '–', '(']));
            if words::is_negative(&ocr[read].text) && ocr[read].text.contains(['.', ',']) && !has_dash {
                self.add_numbers((claimed, &format!("+{}", model[claimed].text)), (read, &ocr[read].text));
            }
        }
    }

    /// A number that only the model has, and one very like it: in the same gap, or else unclaimed anywhere.
    fn changed_digits(&mut self, in_place: bool) {
        let (claims, readings) = self.loose();
        for claim in claims {
            if self.excess_of(claim.value) <= 0 {
                continue;
            }
            let gap = &self.gaps[claim.gap];
            let is_slip = gap.model.len().max(gap.ocr.len()) <= SLIP;
            let fits = |reading: &&Loose| {
                let (is_unclaimed, is_long) = (self.excess_of(reading.value) < 0, claim.value.len() >= 3);
                let is_placed = if in_place {
                    reading.gap == claim.gap && (is_slip || is_long && is_unclaimed)
                } else {
                    is_unclaimed && is_long
                };
                is_placed && !self.taken.1.contains(&reading.word) && is_near(claim.value, reading.value)
            };
            let expected = gap.ocr.start + (claim.word - gap.model.start);
            if let Some(reading) = readings.iter().filter(fits).min_by_key(|reading| reading.word.abs_diff(expected)) {
                self.add_numbers((claim.word, claim.value), (reading.word, reading.value));
            }
        }
    }

    /// Another number where the surroundings agree: one that is nowhere else, or two that have changed places.
    fn misplaced_numbers(&mut self) {
        let (model, ocr) = (self.model, self.ocr);
        let slots: Vec<_> =
            self.slots().into_iter().map(|(m, o)| ((m, &*model[m].numbers[0]), (o, &*ocr[o].numbers[0]))).collect();
        let (claimed, read): (HashSet<&str>, HashSet<&str>) =
            slots.iter().map(|(claim, reading)| (claim.1, reading.1)).unzip();
        for (claim, reading) in slots {
            let is_swap = read.contains(claim.1) && claimed.contains(reading.1);
            if is_swap || (self.excess_of(claim.1) > 0 && claim.1.contains('.') == reading.1.contains('.')) {
                self.add_numbers(claim, reading);
            }
        }
    }

    /// Where the model dropped or moved the labels, the amounts alone still come in order.
    fn amounts_in_order(&mut self) {
        let [claims, readings] = [self.model, self.ocr].map(|tokens| {
            let numbers =
                tokens.iter().enumerate().flat_map(|(at, token)| token.numbers.iter().map(move |n| (at, &**n)));
            numbers.filter(|(_, number)| number.contains('.')).collect::<Vec<_>>()
        });
        let [claimed, read] = [&claims, &readings].map(|side| side.iter().map(|amount| amount.1).collect::<Vec<_>>());
        let gaps = align::gaps(&claimed, &read, align::deadline());
        for gap in gaps.into_iter().filter(|gap| gap.model.len() == gap.ocr.len()) {
            for (&claim, &reading) in claims[gap.model].iter().zip(&readings[gap.ocr]) {
                if self.excess_of(claim.1) > 0 && self.excess_of(reading.1) < 0 {
                    self.add_numbers(claim, reading);
                }
            }
        }
    }

    /// Pairs of different numbers that stand in the same place.
    fn slots(&self) -> Vec<(usize, usize)> {
        let (model, ocr) = (self.model, self.ocr);
        let gist = |tokens: &'a [Token], at: usize| tokens.get(at).map(Token::gist);
        let between =
            |tokens: &'a [Token], at: usize, count: usize| (gist(tokens, at.wrapping_sub(1)), gist(tokens, at + count));
        let single = |tokens: &'a [Token]| (0..tokens.len()).filter(move |&at| tokens[at].numbers.len() == 1);
        let after_label =
            |tokens: &'a [Token], at: usize| (gist(tokens, at.wrapping_sub(1)), tokens[at].numbers.as_slice());
        let labelled =
            align::excess(single(model).map(|at| after_label(model, at)), single(ocr).map(|at| after_label(ocr, at)));

        let mut by_neighbours = HashMap::<_, Vec<usize>>::new();
        for at in single(ocr).filter(|&at| labelled[&after_label(ocr, at)] < 0) {
            by_neighbours.entry(between(ocr, at, 1)).or_default().push(at);
        }
        let mut slots: Vec<(usize, usize)> = single(model)
            .filter(|&at| labelled[&after_label(model, at)] > 0)
            .filter_map(|at| {
                Some((at, *by_neighbours.get(&between(model, at, 1))?.iter().min_by_key(|other| other.abs_diff(at))?))
            })
            .collect();

        // The only numbers of a small gap, where a neighbour was misread.
        for gap in self.gaps.iter().filter(|gap| gap.model.len().max(gap.ocr.len()) <= SLIP) {
            let only = |tokens: &[Token], range: std::ops::Range<usize>| {
                let is_alone = numbers_in(&tokens[range.clone()]).count() == 1;
                range.into_iter().find(|&at| is_alone && tokens[at].numbers.len() == 1)
            };
            slots.extend(only(model, gap.model.clone()).zip(only(ocr, gap.ocr.clone())));
        }

        // Two neighbours on one line, the other way round.
        let pairs = |tokens: &'a [Token]| {
            single(tokens).filter(move |&at| {
                tokens.get(at + 1).is_some_and(|next| next.numbers.len() == 1 && next.line == tokens[at].line)
            })
        };
        let read: HashMap<_, usize> =
            pairs(ocr).map(|at| ((between(ocr, at, 2), gist(ocr, at), gist(ocr, at + 1)), at)).collect();
        for at in pairs(model) {
            let (around, first, second) = (between(model, at, 2), gist(model, at), gist(model, at + 1));
            if let (Some(&other), None) = (read.get(&(around, second, first)), read.get(&(around, first, second))) {
                slots.extend([(at, other), (at + 1, other + 1)]);
            }
        }
        slots.retain(|&(claim, reading)| model[claim].numbers != ocr[reading].numbers);
        slots
    }

    fn negations(&mut self, complete: bool) {
        let (model, ocr) = (self.model, self.ocr);
        let negation = |tokens: &[Token], range: std::ops::Range<usize>| {
            range.into_iter().find(|&at| words::is_negation(&tokens[at].letters))
        };
        let spelt = |tokens: &[Token]| tokens.iter().map(|token| token.letters.as_str()).collect::<String>();
        let excess = align::excess(model.iter().map(|token| &token.letters), ocr.iter().map(|token| &token.letters));
        for gap in self.gaps.clone() {
            let is_slip = gap.model.len().max(gap.ocr.len()) <= SLIP;
            let sole = |tokens: &'a [Token], range: &std::ops::Range<usize>| {
                (gap.model.len() == 1 && gap.ocr.len() == 1)
                    .then(|| (range.start, tokens[range.start].letters.as_str()))
            };
            let (claims, readings) = (spelt(&model[gap.model.clone()]), spelt(&ocr[gap.ocr.clone()]));
            match (negation(model, gap.model.clone()), negation(ocr, gap.ocr.clone())) {
                (None, Some(at)) => {
                    let Token { text, letters, .. } = &ocr[at];
                    // "No." is a number, unless all else around it agrees.
                    let negates = letters != "no" || (text == "no" && is_slip);
                    if negates && (is_slip || complete && excess[letters] < 0) && !claims.contains(letters) {
                        self.add(Kind::Negation, sole(model, &gap.model), Some((at, letters)), &gap);
                    }
                }
                (Some(at), None) => {
                    let (letters, facing) = (&model[at].letters, sole(ocr, &gap.ocr));
                    let is_placed = is_slip && (gap.ocr.is_empty() || facing.is_some());
                    if is_placed && excess[letters] > 0 && !readings.contains(letters) {
                        self.add(Kind::Negation, Some((at, letters)), facing, &gap);
                    }
                }
                // Small print loses the space: "nota" where the model has "a".
                (None, None) if gap.ocr.len() == 1 && !claims.is_empty() && adds_not(&readings, &claims) => {
                    self.add(Kind::Negation, None, Some((gap.ocr.start, &readings)), &gap);
                }
                _ => {}
            }
        }
    }

    /// One word for another, where all around them agrees.
    fn changed_words(&mut self) {
        let (model, ocr) = (self.model, self.ocr);
        let excess = align::excess(model.iter().map(|token| &token.letters), ocr.iter().map(|token| &token.letters));
        for gap in self.gaps.clone().iter().filter(|gap| gap.model.len() == gap.ocr.len() && gap.model.len() <= 2) {
            for (claim, reading) in gap.model.clone().zip(gap.ocr.clone()) {
                let (claimed, read) = (&model[claim].letters, &ocr[reading].letters);
                let is_word = |letters: &str| letters.chars().count() >= 3;
                if is_word(claimed) && is_word(read) && excess[claimed] > 0 && excess[read] < 0 {
                    let kind = if model[claim].numbers == ocr[reading].numbers { Kind::Word } else { Kind::Number };
                    self.add(kind, Some((claim, claimed)), Some((reading, read)), gap);
                }
            }
        }
    }

    /// An amount on one side only, with no number like it on the other.
    fn unpaired_numbers(&mut self, complete: bool) {
        let (claims, readings) = self.loose();
        let is_amount = |number: &Loose| number.value.contains('.') || number.value.len() >= 4;
        let gaps_with_claims: HashSet<usize> = claims.iter().map(|claim| claim.gap).collect();
        for reading in readings.iter().filter(|reading| complete && is_amount(reading)) {
            let gap = self.gaps[reading.gap].clone();
            if self.excess_of(reading.value) < 0 && !gaps_with_claims.contains(&reading.gap) {
                self.add(Kind::Number, None, Some((reading.word, reading.value)), &gap);
            }
        }
        for claim in claims.iter().filter(|claim| is_amount(claim)) {
            let gap = self.gaps[claim.gap].clone();
            if self.excess_of(claim.value) > 0 && (gap.ocr.is_empty() || claim.value.contains('.')) {
                let facing = (gap.model.len() == gap.ocr.len()).then(|| gap.ocr.start + claim.word - gap.model.start);
                let facing = facing.filter(|at| !self.taken.1.contains(at)).map(|at| (at, ""));
                self.add(Kind::Number, Some((claim.word, claim.value)), facing, &gap);
            }
        }
    }
}
