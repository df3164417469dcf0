//! The rules that give a label its value.

use std::collections::HashMap;

use g6_page::wording::{Term, Wording};
use g6_page::{Field, Placing, Rect, pattern};

use super::phrases::{Kind, Phrase};
use super::sheet::Sheet;
use crate::metrics::{ALIGNED, FAR, MOST_LINES, NEAR, WIDEST_SPACE, WORDS_OF_A_LINE};

/// In font sizes: how far above its value a label may stand.
const FURTHEST_ABOVE: f32 = 2.0;
/// In font sizes: how well the edges of a label's lines agree, which may hang under its number.
const HANGING: f32 = 2.5;

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Free,
    Label,
    Value,
    LineNumber,
}

struct Pairing<'a> {
    sheet: &'a Sheet<'a>,
    /// For each phrase: what it has become, and its neighbours in a wrapped text.
    parts: Vec<Part>,
    wraps_into: Vec<Option<usize>>,
    wraps_from: Vec<Option<usize>>,
    in_box: HashMap<Rect, Vec<usize>>,
    fields: Vec<Field>,
}

pub fn fields(sheet: &Sheet) -> Vec<Field> {
    let mut pairing = Pairing::new(sheet);
    (0..sheet.rows.len()).for_each(|row| pairing.ticks_in(row));
    (0..sheet.phrases.len()).for_each(|phrase| pairing.after_a_line_number(phrase));
    let rules = [
        Pairing::after_a_colon,
        Pairing::in_a_blank,
        Pairing::over_its_caption,
        Pairing::in_its_box,
        Pairing::in_the_next_box,
        Pairing::under_its_label,
        Pairing::further_right,
    ];
    for rule in rules {
        for phrase in 0..sheet.phrases.len() {
            if pairing.is_free(phrase) && !matches!(sheet.phrases[phrase].kind, Kind::Tick { .. }) {
                rule(&mut pairing, phrase);
            }
        }
    }
    pairing.fields.sort_by_key(|field| field.value[0][0]);
    pairing.fields
}

impl<'a> Pairing<'a> {
    fn new(sheet: &'a Sheet<'a>) -> Self {
        let count = sheet.phrases.len();
        let (mut wraps_into, mut wraps_from, mut in_box) = (vec![None; count], vec![None; count], HashMap::new());
        for (upper, &frame) in sheet.boxes.iter().enumerate() {
            if let Some(frame) = frame {
                in_box.entry(frame).or_insert_with(Vec::new).push(upper);
            }
            let lower = sheet.under(upper, ALIGNED).filter(|&lower| wraps(sheet, upper, lower));
            if let Some(lower) = lower.filter(|&lower| wraps_from[lower].is_none()) {
                (wraps_into[upper], wraps_from[lower]) = (Some(lower), Some(upper));
            }
        }
        Self { sheet, parts: vec![Part::Free; count], wraps_into, wraps_from, in_box, fields: Vec::new() }
    }

    fn is_free(&self, phrase: usize) -> bool {
        self.parts[phrase] == Part::Free
    }

    fn is_free_words(&self, phrase: usize) -> bool {
        self.is_free(phrase) && self.sheet.is_words(phrase)
    }

    /// Whether a phrase could be a value. One with a colon is a label, even if it has no value.
    fn may_be_a_value(&self, phrase: usize) -> bool {
        let own = &self.sheet.phrases[phrase];
        self.is_free(phrase) && !own.has_a_colon && !matches!(own.kind, Kind::Tick { .. })
    }

    /// All lines of the wrapped text that a phrase is in.
    fn whole(&self, phrase: usize) -> Vec<usize> {
        let first = std::iter::successors(Some(phrase), |&line| self.wraps_from[line]).last();
        std::iter::successors(first, |&line| self.wraps_into[line]).collect()
    }

    fn words_of(&self, phrases: &[usize]) -> Vec<usize> {
        phrases.iter().flat_map(|&phrase| self.sheet.phrases[phrase].words.iter().copied()).collect()
    }

    fn pair(&mut self, label: &[usize], value: &[usize], placing: Placing) -> Option<()> {
        let lines = value.chunk_by(|&a, &b| self.sheet.row_of[a] == self.sheet.row_of[b]);
        let lines: Vec<Vec<usize>> = lines.map(|line| self.words_of(line)).collect();
        if label.is_empty() || lines.is_empty() || self.only_stand_together(label, value, placing) {
            return None;
        }
        self.fields.push(Field { label: self.words_of(label), value: lines, placing });
        label.iter().for_each(|&phrase| self.parts[phrase] = Part::Label);
        value.iter().for_each(|&phrase| self.parts[phrase] = Part::Value);
        Some(())
    }

    /// Whether two texts are neighbours by chance, whichever rule would pair them.
    fn only_stand_together(&self, label: &[usize], value: &[usize], placing: Placing) -> bool {
        let phrases = &self.sheet.phrases;
        let (first, last, answer) = (&phrases[label[0]], &phrases[label[label.len() - 1]], &phrases[value[0]]);
        let is_the_next_box = placing == Placing::Beside && first.is_numbered && answer.is_numbered;
        let is_marked = last.has_a_colon
            || matches!(answer.kind, Kind::Tick { .. })
            || (answer.is_written_in(last) && !answer.is_bold);
        let is_running_text = |phrase: &Phrase| phrase.words.len() > WORDS_OF_A_LINE + 2;
        let is_a_count = answer.kind == Kind::Figure && !answer.has_cents;
        let is_prose = (is_running_text(answer) && placing != Placing::Beside)
            || (is_running_text(first) && (answer.kind == Kind::Words || is_a_count));
        let is_a_sentence = placing == Placing::Above && last.is_punctuated && is_running_text(first);
        is_the_next_box
            || is_a_sentence
            || answer.is_a_list_mark
            || (is_prose
                && !is_marked
                && !(placing == Placing::Boxed && is_running_text(first) && !is_running_text(answer)))
    }

    /// A tick box stands before its label, unless its row ends with one. Words before the first box ask a question,
    /// whose answers are the labels that are ticked.
    fn ticks_in(&mut self, row: usize) {
        let (sheet, row) = (self.sheet, Vec::from_iter(self.sheet.rows[row].clone()));
        let is_a_tick = |phrase: &usize| matches!(sheet.phrases[*phrase].kind, Kind::Tick { .. });
        for group in row.chunk_by(|&a, &b| sheet.boxes[a] == sheet.boxes[b]) {
            let follow_their_labels = group.last().is_some_and(is_a_tick);
            let mut answers = Vec::new();
            for &tick in group.iter().filter(|phrase| is_a_tick(phrase)) {
                let label = self.label_of_a_tick(tick, follow_their_labels).map_or(Vec::new(), |own| self.whole(own));
                if sheet.phrases[tick].kind == (Kind::Tick { is_ticked: true }) {
                    answers.extend(&label);
                }
                self.pair(&label, &[tick], Placing::Beside);
            }
            let first = group.iter().copied().find(is_a_tick).filter(|_| !follow_their_labels);
            let before =
                first.and_then(|first| sheet.left_of(first).filter(|&own| sheet.line_of(own) == sheet.line_of(first)));
            if let Some(question) = before.filter(|&own| self.is_free_words(own)) {
                self.pair(&self.whole(question), &answers, Placing::Beside);
                self.parts[question] = Part::Label;
            }
        }
    }

    fn label_of_a_tick(&self, tick: usize, follows_its_label: bool) -> Option<usize> {
        let (sheet, own) = (self.sheet, &self.sheet.phrases[tick]);
        let is_near =
            |&right: &usize| (sheet.phrases[right].rect.left.saturating_sub(own.rect.right) as f32) < FAR * own.size;
        let is_usable = |&label: &usize| self.is_free(label) && !matches!(sheet.phrases[label].kind, Kind::Tick { .. });
        let is_in_its_box = |&label: &usize| sheet.boxes[label] == sheet.boxes[tick];
        let after = sheet.right_of(tick).filter(is_near).filter(is_usable);
        let before = sheet.left_of(tick).filter(|&label| self.is_free_words(label));
        let above = sheet.boxes[tick].and_then(|frame| self.in_box[&frame].first().copied());
        let in_its_box = if follows_its_label { before } else { after.or(before) }.filter(is_in_its_box);
        in_its_box.or(above.filter(|&label| self.is_free_words(label))).or(after).or(before)
    }

    /// A tax form repeats each line's number in a box before its amount: "24 Total tax . . . . | 24 | 15,430". The
    /// amount stays free for its label in words.
    fn after_a_line_number(&mut self, number: usize) {
        let sheet = self.sheet;
        let Some(value) = sheet.right_of(number).filter(|&value| sheet.is_figure(value)) else { return };
        let first_word = |phrase: usize| sheet.reading.words[sheet.phrases[phrase].words[0]].text.as_str();
        let text = first_word(number);
        let is_a_number = sheet.phrases[number].words.len() == 1 && pattern!(r"^\d{1,2}[a-z]?$").is_match(text);
        let near = || sheet.rows[sheet.row_of[number].saturating_sub(MOST_LINES)].start..number;
        let opens_a_line = |other: usize| {
            sheet.phrases[other].rect.right < sheet.phrases[number].rect.left
                && [text, text.trim_start_matches(char::is_numeric)].contains(&first_word(other))
        };
        if is_a_number && sheet.has_a_rule_beside(number, value) && near().any(opens_a_line) {
            let (label, value) = (self.words_of(&[number]), vec![self.words_of(&[value])]);
            self.fields.push(Field { label, value, placing: Placing::LineNumber });
            self.parts[number] = Part::LineNumber;
        }
    }

    /// "Customer: Example Ltd". In a box of its own, what follows a colon is the next box's label.
    fn after_a_colon(&mut self, label: usize) -> Option<()> {
        let sheet = self.sheet;
        let value =
            sheet.right_of(label).filter(|&value| sheet.phrases[label].has_a_colon && self.may_be_a_value(value))?;
        let has_more_in_its_box = sheet.boxes[label] != sheet.boxes[value]
            && sheet.boxes[label].is_some_and(|frame| self.in_box[&frame].last() != Some(&label));
        // In "Bill to:    Invoice date   1 May", the words on the right are a label themselves.
        let labels_a_figure = sheet.is_words(value) && sheet.right_of(value).is_some_and(|next| sheet.is_figure(next));
        let is_one_of_several =
            sheet.is_figure(value) && sheet.right_of(value).is_some_and(|next| !sheet.is_words(next));
        let has_lines_under_it = sheet.under(label, WIDEST_SPACE).is_some_and(|lower| {
            let is_far = sheet.phrases[value].rect.left > sheet.phrases[lower].rect.right;
            is_far && sheet.is_words(lower) && self.may_be_a_value(lower) && !sheet.has_a_rule_between(label, lower)
        });
        if has_more_in_its_box
            || is_one_of_several
            || (has_lines_under_it && (labels_a_figure || sheet.phrases[value].is_bold))
        {
            return None;
        }
        self.pair(&self.whole(label), &self.lines_from(value, Some(label)), Placing::Beside)
    }

    /// A label at the top of a ruled box has what is written under it there.
    fn in_its_box(&mut self, label: usize) -> Option<()> {
        let sheet = self.sheet;
        let members = &self.in_box[&sheet.boxes[label].filter(|_| sheet.is_words(label) && !sheet.is_data[label])?];
        if sheet.row_of[label] != sheet.row_of[members[0]] {
            return None;
        }
        let (lines, own) = (self.whole(label), &sheet.phrases[label]);
        let next_label = sheet.right_of(label).filter(|next| members.contains(next));
        let end = next_label.map_or(u32::MAX, |next| sheet.phrases[next].rect.left);
        let start = sheet.left_of(label).filter(|before| members.contains(before)).map_or(0, |_| own.rect.left);
        let is_under = |&phrase: &usize| {
            let rect = sheet.phrases[phrase].rect;
            sheet.row_of[phrase] > sheet.row_of[label]
                && !lines.contains(&phrase)
                && (start..end).contains(&rect.left.midpoint(rect.right))
        };
        let under: Vec<usize> = members.iter().copied().filter(is_under).collect();
        let stands_out = |phrase: usize| sheet.is_figure(phrase) || !sheet.phrases[phrase].has_the_type_of(own);
        // Without other type to tell them apart, a box holds one label and its value.
        let is_one_field = next_label.is_none()
            && start == 0
            && under.iter().all(|&phrase| sheet.left_of(phrase).is_none_or(|left| !members.contains(&left)));
        let is_all_one_type = !under.first().is_some_and(|&first| sheet.phrases[first].is_written_in(own));
        let is_its_value =
            |phrase: &usize| self.may_be_a_value(*phrase) && (stands_out(*phrase) || (is_one_field && is_all_one_type));
        let value: Vec<usize> = under.iter().copied().take_while(is_its_value).collect();
        let is_beside_words = |&phrase: &usize| {
            sheet.is_figure(phrase)
                && sheet.left_of(phrase).is_some_and(|left| value.contains(&left) && sheet.is_words(left))
        };
        let is_a_heading =
            value.iter().any(|&phrase| own.is_larger_than(&sheet.phrases[phrase]) && sheet.is_words(phrase));
        let has_a_value_beside = next_label.is_some_and(|next| sheet.is_figure(next));
        if value.len() > MOST_LINES || is_a_heading || has_a_value_beside || value.iter().any(is_beside_words) {
            return None;
        }
        self.pair(&lines, &value, Placing::Boxed)
    }

    /// A box with nothing but words has the box on its right, if that is a figure, is not bold as it is, or is the only
    /// other one of its row.
    fn in_the_next_box(&mut self, label: usize) -> Option<()> {
        let sheet = self.sheet;
        let frame = sheet.boxes[label].filter(|_| !sheet.is_data[label])?;
        let words = self.in_box[&frame].clone();
        let near_rows =
            sheet.row_of[label].saturating_sub(MOST_LINES)..(sheet.row_of[label] + MOST_LINES).min(sheet.rows.len());
        let level = sheet.rows[near_rows].iter().cloned().flatten().filter_map(|phrase| sheet.boxes[phrase]);
        let level: Vec<Rect> = level.filter(|other| (other.top, other.bottom) == (frame.top, frame.bottom)).collect();
        let next = *level.iter().find(|other| other.left == frame.right)?;
        let value = self.in_box[&next].clone();
        let is_a_pair = level.iter().all(|&other| other == frame || other == next);
        let (first, answer) = (&sheet.phrases[label], &sheet.phrases[value[0]]);
        let is_marked = (value.len() == 1 && answer.kind == Kind::Figure) || (first.is_bold && !answer.is_bold);
        let is_one_text = words.windows(2).all(|two| sheet.row_of[two[0]] != sheet.row_of[two[1]]);
        let are_free = words.iter().all(|&phrase| self.is_free_words(phrase))
            && value.iter().all(|&phrase| self.may_be_a_value(phrase));
        (are_free && is_one_text && (is_marked || (is_a_pair && !answer.is_bold)))
            .then(|| self.pair(&words, &value, Placing::Beside))?
    }

    /// "is a resident of ______": the value is written on a line that begins after its label.
    fn in_a_blank(&mut self, value: usize) -> Option<()> {
        let sheet = self.sheet;
        let label = sheet.left_of(value).filter(|&label| self.is_free_words(label) && !sheet.is_data[value])?;
        let (line, end) = (sheet.line_under(value)?, sheet.phrases[label].rect.right);
        let begins_after_it = (line.span.start.abs_diff(end) as f32) < FAR * sheet.phrases[label].size;
        (begins_after_it && self.may_be_a_value(value) && sheet.stands_free(line, sheet.phrases[label].size))
            .then(|| self.pair(&self.whole(label), &[value], Placing::Beside))?
    }

    /// A label stands over its value if it has a colon, is bolder or smaller, names a party, or the value is a figure.
    fn under_its_label(&mut self, label: usize) -> Option<()> {
        let (sheet, own) = (self.sheet, &self.sheet.phrases[label]);
        if !sheet.is_words(label) || sheet.is_data[label] || self.wraps_into[label].is_some() {
            return None;
        }
        let value = sheet.under(label, FURTHEST_ABOVE).or_else(|| self.figure_off_to_the_right(label));
        let value = value.filter(|&value| self.may_be_a_value(value))?;
        let has_a_figure_beside = |phrase: usize| {
            let next = sheet.right_of(phrase).filter(|&next| !sheet.has_a_rule_beside(phrase, next));
            next.is_some_and(|next| sheet.is_figure(next) && self.is_free(next))
        };
        let answer = &sheet.phrases[value];
        let is_its_value = if sheet.is_figure(value) {
            let heads_a_column =
                sheet.under(value, WIDEST_SPACE).is_some_and(|lower| self.is_a_like_figure(value, lower));
            !heads_a_column && !has_a_figure_beside(label)
        } else {
            let is_short = own.words.len() <= WORDS_OF_A_LINE;
            let stands_out = is_short && own.is_bold && !answer.is_bold && !own.is_larger_than(answer);
            let is_in_a_row_of_labels = sheet.right_of(label).is_some();
            let heads_an_address = is_short && self.names_a_party(label) && sheet.gap(label, value) < WIDEST_SPACE;
            (own.has_a_colon || stands_out || answer.is_written_in(own) || heads_an_address)
                && sheet.are_aligned(label, value, HANGING)
                && (!has_a_figure_beside(value) || is_in_a_row_of_labels)
                && !has_a_figure_beside(label)
        };
        let lines = self.lines_from(value, None);
        (is_its_value && lines.len() <= MOST_LINES).then(|| self.pair(&self.whole(label), &lines, Placing::Above))?
    }

    /// Whether a figure is the next of a column, and not a zero or a figure with a label of its own.
    fn is_a_like_figure(&self, upper: usize, lower: usize) -> bool {
        let sheet = self.sheet;
        let has_value = |&word: &usize| sheet.reading.words[word].text.contains(|digit| ('1'..='9').contains(&digit));
        sheet.is_figure(lower)
            && sheet.are_aligned(upper, lower, NEAR)
            && sheet.phrases[lower].words.iter().any(has_value)
    }

    /// On a curled receipt, a label and its figure may each have a row to themselves.
    fn figure_off_to_the_right(&self, label: usize) -> Option<usize> {
        let (sheet, next) = (self.sheet, label + 1);
        let are_alone = next < sheet.phrases.len() && sheet.is_alone(label) && sheet.is_alone(next);
        (are_alone && sheet.is_figure(next) && sheet.gap(label, next) < FURTHEST_ABOVE).then_some(next)
    }

    /// "Bill to" heads an address. "Shop name" does so too, unless something stands beside it that may be that name.
    fn names_a_party(&self, label: usize) -> bool {
        let words = self.sheet.phrases[label].words.iter().map(|&word| &self.sheet.reading.words[word]);
        let wording = Wording::of_text(&g6_page::joined(words));
        let parties = [Term::Vendor, Term::Customer, Term::Consignee];
        let may_have_its_name_beside = wording.has(Term::Description) && self.sheet.right_of(label).is_some();
        wording.has_any(&parties)
            && !may_have_its_name_beside
            && wording.is_made_of(&[&parties[..], &[Term::Address, Term::Description]].concat())
    }

    /// A lone figure whose label wraps or was put in another block, and the answers in a list of two columns.
    fn further_right(&mut self, label: usize) -> Option<()> {
        let sheet = self.sheet;
        let number = sheet.right_of(label).filter(|&next| self.parts[next] == Part::LineNumber);
        let value = sheet
            .right_of(number.unwrap_or(label))
            .filter(|&value| sheet.is_words(label) && self.may_be_a_value(value))?;
        if number.is_some() {
            return self.pair(&self.whole(label), &[value], Placing::Beside);
        }
        let (own, answer, lines) = (&sheet.phrases[label], &sheet.phrases[value], self.whole(label));
        let is_in_its_line = sheet.line_of(label) == sheet.line_of(value);
        let is_its_value = match sheet.is_figure(value) {
            true => {
                let is_the_last = sheet.right_of(value).is_none_or(|next| !sheet.is_figure(next));
                is_the_last && own.has_the_size_of(answer) && (lines.len() > 1 || !is_in_its_line)
            }
            false => {
                let is_a_pair = sheet.is_the_second_of_two(value) && own.words.len() <= WORDS_OF_A_LINE;
                is_in_its_line
                    && ((own.is_bold && !answer.is_bold)
                        || (is_a_pair
                            && own.is_bold == answer.is_bold
                            && !own.is_bold
                            && self.is_in_a_list_of_pairs(value)))
            }
        };
        (is_its_value && !sheet.is_data[value])
            .then(|| self.pair(&lines, &self.lines_from(value, Some(label)), Placing::Beside))?
    }

    /// Whether the row above or below also has two phrases, of which the second begins where this one does.
    fn is_in_a_list_of_pairs(&self, value: usize) -> bool {
        let (sheet, row) = (self.sheet, self.sheet.row_of[value]);
        let begins_alike = |other: usize| {
            let (own, second) = (&sheet.phrases[value], &sheet.phrases[other]);
            (own.rect.left.abs_diff(second.rect.left) as f32) < NEAR * own.size && sheet.is_the_second_of_two(other)
        };
        [row.wrapping_sub(1), row + 1]
            .into_iter()
            .filter_map(|row| sheet.rows.get(row))
            .cloned()
            .flatten()
            .any(begins_alike)
    }

    /// A signature's line has its caption under it. A label that has its own value under it stands nearer to that.
    fn over_its_caption(&mut self, value: usize) -> Option<()> {
        let (sheet, own) = (self.sheet, &self.sheet.phrases[value]);
        let line =
            sheet.line_under(value).filter(|line| sheet.stands_free(line, own.size) && self.may_be_a_value(value))?;
        let row = sheet.rows.get(sheet.row_of[value] + 1)?.clone();
        let mut under_it = row.filter(|&other| line.span.contains(&sheet.phrases[other].rect.right));
        let label = under_it.next().filter(|&label| under_it.next().is_none() && self.is_free_words(label))?;
        let caption = &sheet.phrases[label];
        let from_the_line = caption.rect.top.saturating_sub(line.at);
        let has_a_value_under_it =
            sheet.under(label, FURTHEST_ABOVE).map(|lower| &sheet.phrases[lower]).is_some_and(|lower| {
                lower.is_written_in(caption) && lower.rect.top.saturating_sub(caption.rect.bottom) < 2 * from_the_line
            });
        let is_its_caption = (from_the_line as f32) < ALIGNED * caption.size && own.is_written_in(caption);
        (is_its_caption && !has_a_value_under_it && !sheet.is_data[value])
            .then(|| self.pair(&self.whole(label), &[value], Placing::Below))?
    }

    /// A value's first line and those that go on under it. A line with words under `label` has a label of its own.
    fn lines_from(&self, first: usize, label: Option<usize>) -> Vec<usize> {
        let sheet = self.sheet;
        let has_its_own_label = |line: usize| {
            let left = sheet.left_of(line).map(|left| &sheet.phrases[left]);
            let is_under_the_label =
                left.zip(label).is_some_and(|(left, label)| left.rect.right > sheet.phrases[label].rect.left);
            is_under_the_label || left.is_some_and(|left| left.has_a_colon)
        };
        let next = |&upper: &usize| {
            sheet.under(upper, WIDEST_SPACE).filter(|&lower| {
                let labels_a_figure =
                    sheet.right_of(lower).is_some_and(|next| sheet.is_figure(next) && self.is_free(next));
                sheet.is_words(first)
                    && self.may_be_a_value(lower)
                    && sheet.phrases[lower].has_the_size_of(&sheet.phrases[upper])
                    && (!sheet.phrases[lower].is_bold || sheet.phrases[upper].is_bold)
                    && sheet.are_aligned(upper, lower, NEAR)
                    && !(has_its_own_label(lower) || labels_a_figure || sheet.has_a_rule_between(upper, lower))
            })
        };
        std::iter::successors(Some(first), next).take(MOST_LINES + 1).collect()
    }
}

/// Whether a text goes on in the line below: that begins with a small letter, or its first word had no room in the box.
fn wraps(sheet: &Sheet, upper: usize, lower: usize) -> bool {
    let (above, below) = (&sheet.phrases[upper], &sheet.phrases[lower]);
    let is_full = |frame: Rect| above.rect.width() + below.first_width + (above.size as u32) > frame.width();
    let has_a_figure_beside =
        sheet.right_of(upper).is_some_and(|next| sheet.is_figure(next) && sheet.boxes[next] == sheet.boxes[upper]);
    let has_its_own_row = |phrase: usize| sheet.right_of(phrase).is_some_and(|next| sheet.is_figure(next));
    sheet.is_words(upper)
        && sheet.is_words(lower)
        && !(above.has_a_colon || has_a_figure_beside || (has_its_own_row(upper) && has_its_own_row(lower)))
        && sheet.boxes[upper] == sheet.boxes[lower]
        && above.has_the_size_of(below)
        && sheet.are_aligned(upper, lower, HANGING)
        && (below.starts_small || sheet.boxes[upper].is_some_and(is_full))
}
