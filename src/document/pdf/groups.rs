//! Groups whose paint is multiplied with the page, as a highlighter's is. The renderer would blend such paint only with
//! the rest of its group, and then lay it over the text.

use hayro::hayro_syntax::Pdf;
use hayro::hayro_syntax::object::{Dict, Name, ObjectIdentifier, Stream};
use memchr::memmem;

use crate::text::pattern;

const KEY: &[u8] = b"/Group";
/// How deep such paint is looked for in the drawings that a group uses.
const DEEPEST: usize = 3;

/// The file with the key of each such group misspelt, so that its paint goes straight onto the page. Nothing if it has
/// none. A stream's keys are never compressed or encrypted, and no offset changes.
pub fn without_those_that_blend(file: &Pdf, bytes: &[u8]) -> Option<Vec<u8>> {
    let is_to_go = |&at: &usize| {
        let form = object_around(bytes, at).and_then(|id| file.xref().get::<Stream>(id));
        form.is_some_and(|form| is_open_to_the_page(&form) && darkens(&form, DEEPEST))
    };
    let keys: Vec<usize> = memmem::find_iter(bytes, KEY).filter(is_to_go).collect();
    let mut amended = (!keys.is_empty()).then(|| bytes.to_vec())?;
    keys.into_iter().for_each(|at| amended[at + 1] = b'_');
    Some(amended)
}

/// The object whose dictionary this byte is in.
fn object_around(bytes: &[u8], at: usize) -> Option<ObjectIdentifier> {
    /// In bytes: more than a drawing's dictionary has, and than the numbers before it.
    const LONGEST_DICTIONARY: usize = 8192;
    const LONGEST_HEAD: usize = 24;
    let before = &bytes[at.saturating_sub(LONGEST_DICTIONARY)..at];
    let start = memmem::rfind(before, b" obj").filter(|&start| memmem::find(&before[start..], b"stream").is_none())?;
    let head = String::from_utf8_lossy(&before[start.saturating_sub(LONGEST_HEAD)..start]);
    let numbers = pattern!(r"(\d+)\s+(\d+)\s*$").captures(&head)?;
    Some(ObjectIdentifier::new(numbers[1].parse().ok()?, numbers[2].parse().ok()?))
}

/// An isolated group is meant to blend only within itself.
fn is_open_to_the_page(form: &Stream) -> bool {
    form.dict().get::<Dict>(b"Group").is_none_or(|group| group.get::<bool>(b"I") != Some(true))
}

fn darkens(form: &Stream, depth: usize) -> bool {
    let resources = form.dict().get::<Dict>(b"Resources").unwrap_or_default();
    let [states, drawings] =
        [&b"ExtGState"[..], b"XObject"].map(|kind| resources.get::<Dict>(kind).unwrap_or_default());
    let is_used =
        |name: &Name| form.decoded().is_ok_and(|content| memmem::find(&content, &[b"/", &name[..]].concat()).is_some());
    let is_darkening = |name: &Name| {
        let mode = states.get::<Dict>(name).and_then(|state| state.get::<Name>(b"BM"));
        mode.is_some_and(|mode| matches!(mode.as_str(), "Multiply" | "Darken"))
    };
    let holds_such_paint = |name: &Name| {
        drawings.get::<Stream>(name).is_some_and(|inner| is_open_to_the_page(&inner) && darkens(&inner, depth - 1))
    };
    /// A form with more drawings shares its list with the whole page.
    const MOST_DRAWINGS: usize = 4;
    states.keys().any(|name| is_darkening(&name) && is_used(&name))
        || (depth > 0
            && drawings.len() <= MOST_DRAWINGS
            && drawings.keys().any(|name| holds_such_paint(&name) && is_used(&name)))
}
