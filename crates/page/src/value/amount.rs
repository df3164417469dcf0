//! Amounts in the world's formats.

use rust_decimal::{Decimal, RoundingStrategy};

use super::atoms::Atom;
use super::{Likeness, Notation, Sign, Unit, Value, Written, unit};

/// Longer numbers are identifiers. Below this, no sum or scale of them overflows.
const MOST_DIGITS: usize = 15;

#[derive(Clone, Debug, PartialEq)]
pub struct Amount {
    /// Without its sign, and with as many decimals as are written.
    pub size: Decimal,
    pub sign: Sign,
    /// Whether that sign comes from a mark such as "DR", which a caller may fairly give apart.
    pub is_marked: bool,
    pub unit: Option<Unit>,
    /// The power of ten that its scale word, or its page's "in millions", stands for.
    pub power: Option<u32>,
    /// Whether it says "about".
    pub is_rough: bool,
}

impl Amount {
    pub fn signed(&self) -> Decimal {
        if self.sign == Sign::Minus { -self.size } else { self.size }
    }

    pub fn is_percent(&self) -> bool {
        self.unit == Some(Unit::Percent)
    }

    pub fn has_cents(&self) -> bool {
        self.size.scale() == 2 && !self.is_percent()
    }

    /// `self` is the claim. It may leave out a unit or a scale, but not have another.
    pub(super) fn compare(&self, printed: &Self) -> Likeness {
        match self.unit.zip(printed.unit) {
            Some((claimed, printed)) if !claimed.fits(printed) => Likeness::Different,
            _ => self.compare_signs(printed).min(self.compare_sizes(printed)),
        }
    }

    fn compare_signs(&self, printed: &Self) -> Likeness {
        match (self.sign, printed.sign) {
            _ if self.size.is_zero() || self.sign == printed.sign => Likeness::Same,
            (Sign::Either | Sign::Unsure, _) | (_, Sign::Either) => Likeness::Same,
            (_, Sign::Unsure) => Likeness::Open,
            _ if self.is_marked != printed.is_marked => Likeness::Open,
            _ => Likeness::Different,
        }
    }

    fn compare_sizes(&self, printed: &Self) -> Likeness {
        let factor = |power: Option<u32>| Decimal::from(10_u64.pow(power.unwrap_or(0)));
        let in_own_scale = printed.size * factor(printed.power) / factor(self.power);
        let is_same = match self.power {
            Some(_) => self.is_rounded_from(in_own_scale),
            None if self.is_rough => self.is_rounded_from(in_own_scale) || self.is_rounded_from(printed.size),
            None => self.size == in_own_scale || self.size == printed.size,
        };
        let may_lack_its_scale = || {
            let mut sizes = [3, 6, 9].into_iter().map(|power| printed.size * factor(Some(power)) / factor(self.power));
            self.power.is_some() && printed.power.is_none() && sizes.any(|size| self.is_rounded_from(size))
        };
        match is_same {
            true if self.is_percent() && printed.unit.is_none() => Likeness::Open,
            true => Likeness::Same,
            false if may_lack_its_scale() => Likeness::Open,
            false => Likeness::Different,
        }
    }

    /// To the digits that it shows. After "about", its last zeros show none.
    fn is_rounded_from(&self, exact: Decimal) -> bool {
        let mut step = Decimal::new(1, self.size.scale());
        while self.is_rough
            && !self.size.is_zero()
            && (self.size % (step * Decimal::TEN)).is_zero()
            && self.size.scale() == 0
        {
            step *= Decimal::TEN;
        }
        let steps = exact
            .checked_div(step)
            .map(|steps| steps.round_dp_with_strategy(0, RoundingStrategy::MidpointAwayFromZero));
        steps.and_then(|steps| steps.checked_mul(step)) == Some(self.size)
    }
}

/// The amounts that the number at `at` may be, with the words around it that belong to it. There may be none.
pub fn written_at(atoms: &[Atom], free_from: usize, at: usize, notation: Notation) -> Written {
    let (number, mut span) = (&atoms[at], at..at + 1);
    let before =
        |start: usize| atoms.get(start.wrapping_sub(1)).filter(|_| start > free_from).map_or("", |atom| &atom.text);
    let after = |end: usize| atoms.get(end).map_or("", |atom| &atom.text);

    let unit_at = |at: usize| atoms.get(at).filter(|_| at >= free_from).and_then(|atom| notation.unit_named_by(atom));
    let side_at =
        |at: usize| atoms.get(at).filter(|_| at >= free_from).and_then(|mark| notation.sign_marked_by(mark, number));

    let (mut unit, mut sizes) = (number.unit, readings(&number.text, notation.decimal_mark));
    if let Some((scaled, count)) = with_its_power_of_ten(&atoms[at..], &sizes) {
        (sizes, span.end) = (scaled, at + count);
    }
    let leading = unit_at(at.wrapping_sub(1)).filter(|named| *named != Unit::Percent);
    if leading.is_some() {
        (unit, span.start) = (leading, at - 1);
    }
    let is_rough = unit::says_about(before(span.start));
    span.start -= usize::from(is_rough);
    // A till prints its tax code after the cents, as in "$4.50B".
    let has_cents = number.text.rsplit_once(['.', ',']).is_some_and(|(_, fraction)| fraction.len() == 2);
    let has_letter = atoms.get(at + 1).is_some_and(|next| next.is_attached && (unit.is_some() || next.text == "k"));
    let letter = unit::power_of_letter(after(at + 1)).filter(|_| has_letter && !has_cents);
    let power = unit::power_of(after(span.end)).or(letter);
    span.end += usize::from(power.is_some());
    // In "2 EUR 7.50", the currency belongs to the price.
    let is_before_another =
        atoms.get(span.end + 1).is_some_and(|next| next.is_number) && !number.text.contains(['.', ',']);
    if let Some(named) = unit_at(span.end).filter(|_| leading.is_none() && !is_before_another) {
        (unit, span.end) = (Some(named), span.end + 1);
    }
    let (trailing_mark, leading_mark) = (side_at(span.end), side_at(span.start.wrapping_sub(1)));
    match (trailing_mark, leading_mark) {
        (Some(_), _) => span.end += 1,
        (None, Some(_)) => span.start -= 1,
        (None, None) => {}
    }
    let marked = trailing_mark.or(leading_mark).filter(|_| number.sign != Sign::Minus);
    let (sign, is_marked) = (marked.unwrap_or_else(|| notation.sign_of(number)), marked.is_some());
    let amount = |size| Value::Amount(Amount { size, sign, is_marked, unit, power, is_rough });
    Written { meanings: sizes.into_iter().map(amount).collect(), atoms: span }
}

/// The sizes of "4.2 × 10⁻³" or "10⁻³", and its number of atoms. "10³" may also be ten with a footnote.
fn with_its_power_of_ten(atoms: &[Atom], sizes: &[Decimal]) -> Option<(Vec<Decimal>, usize)> {
    let is_raised = |atom: &Atom| atom.is_raised && atom.is_number;
    let ten = match atoms {
        [ten, exponent, ..] if ten.text == "10" && is_raised(exponent) => 0,
        [_, ten, exponent, ..] if ten.text == "10" && is_raised(exponent) => 1,
        [_, times, ten, exponent, ..] if times.text == "x" && ten.text == "10" && is_raised(exponent) => 2,
        _ => return None,
    };
    let is_negative = atoms[ten + 1].sign != Sign::Plus;
    let exponent = atoms[ten + 1].text.parse::<i32>().ok()? * if is_negative { -1 } else { 1 };
    let mantissas = if ten == 0 { &[Decimal::ONE] } else { sizes };
    let scaled = mantissas.iter().filter_map(|&size| times_ten_to(size, exponent));
    Some((scaled.chain((ten == 0 && !is_negative).then_some(Decimal::TEN)).collect(), ten + 2))
}

/// Nothing where that is too large or too small to be an amount.
fn times_ten_to(size: Decimal, exponent: i32) -> Option<Decimal> {
    let decimals = i64::from(size.scale()) - i64::from(exponent);
    let digits = size.mantissa().checked_mul(10_i128.checked_pow((-decimals).max(0).try_into().ok()?)?)?;
    let scaled = Decimal::try_from_i128_with_scale(digits, decimals.max(0).try_into().ok()?).ok()?;
    (scaled < Decimal::from(10_u64.pow(MOST_DIGITS as u32))).then_some(scaled)
}

/// What a written number may mean. "1,250" is 1250 in London and 1.25 in Berlin, but "7.25" is never 725.
pub fn readings(written: &str, decimal_mark: Option<char>) -> Vec<Decimal> {
    let mut both: Vec<(char, Decimal)> =
        ['.', ','].into_iter().filter_map(|mark| Some((mark, read_with(written, mark)?))).collect();
    both.dedup_by(|a, b| a.1 == b.1);
    if both.len() == 2 {
        both.retain(|(mark, _)| decimal_mark.is_none_or(|usual| usual == *mark));
    }
    both.into_iter().map(|(_, amount)| amount).collect()
}

pub fn read_with(written: &str, mark: char) -> Option<Decimal> {
    if let Some((mantissa, exponent)) = written.split_once('e') {
        let is_grouped = mantissa.contains(['.', ',']) && !mantissa.contains(mark);
        return times_ten_to(read_with(mantissa, mark).filter(|_| !is_grouped)?, exponent.parse().ok()?);
    }
    let (whole, fraction) = written.split_once(mark).unwrap_or((written, ""));
    let groups: Vec<&str> = whole.split([if mark == '.' { ',' } else { '.' }, '\'']).collect();
    let is_grouped_rightly = match &groups[..] {
        // Leading zeros make an identifier.
        [only] => !only.starts_with('0') || only.len() == 1 || !fraction.is_empty(),
        // India groups by twos above the thousands.
        [first, middle @ .., last] => {
            (1..=3).contains(&first.len())
                && !first.starts_with('0')
                && last.len() == 3
                && (middle.iter().all(|group| group.len() == 3)
                    || (mark == '.' && first.len() <= 2 && middle.iter().all(|group| group.len() == 2)))
        }
        [] => false,
    };
    let whole = groups.concat();
    let is_digits = whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit());
    if !is_grouped_rightly || !is_digits || whole.len() > MOST_DIGITS {
        return None;
    }
    Decimal::try_from_i128_with_scale((whole + fraction).parse().ok()?, fraction.len() as u32).ok()
}

/// The decimal mark under which alone a number can be read, as "7.25" and "1,250,000" can under a point.
pub fn only_decimal_mark(written: &str) -> Option<char> {
    match (read_with(written, '.'), read_with(written, ',')) {
        (Some(_), None) => Some('.'),
        (None, Some(_)) => Some(','),
        _ => None,
    }
}

/// Whether `next` could be the next three digits of `start`, with or without decimals.
pub fn is_next_group(start: &str, next: &str) -> bool {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let is_whole = start.bytes().all(|byte| byte.is_ascii_digit() || byte == b'\'') && (1..=3).contains(&digits(start));
    is_whole && !start.starts_with('0') && digits(next) == 3 && !readings(&format!("1'{next}"), None).is_empty()
}

/// The amounts that begin with the first atom, each with its number of atoms.
pub fn spans(atoms: &[Atom], decimal_mark: Option<char>) -> Vec<(Decimal, usize)> {
    const MOST_GROUPS: usize = 5;
    let (mut spans, mut written) = (Vec::new(), atoms[0].text.clone());
    for count in 1..=MOST_GROUPS {
        spans.extend(readings(&written, decimal_mark).into_iter().map(|amount| (amount, count)));
        match atoms
            .get(count)
            .filter(|next| next.is_number && next.row == atoms[0].row && is_next_group(&written, &next.text))
        {
            Some(next) => written = format!("{written}'{}", next.text),
            None => break,
        }
    }
    spans
}
