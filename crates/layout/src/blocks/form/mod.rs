//! Labels with their values, found by where they stand, whatever the reading order made of them.
//!
//! The page is cut into [`phrases`], each in its ruled box. The [`pairing`] rules then give each label at most one
//! value and each value one label, the surest rule first.

mod pairing;
mod phrases;
mod sheet;

use g6_page::{Field, Reading, Rect};

use self::sheet::Sheet;

pub fn fields(reading: &Reading, rules: &[Rect]) -> Vec<Field> {
    pairing::fields(&Sheet::of(reading, rules))
}
