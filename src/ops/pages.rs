//! Which pages an op takes, in the notation of a print dialogue: "2", "1-3,7", "5-" or "all".

use schemars::JsonSchema;
use serde::Deserialize;

use crate::document::Document;
use crate::error::{Code, Result};
use crate::source::Source;
use crate::text::quote;

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Pages(String);

struct Span {
    first: u32,
    /// Nothing for "to the end".
    last: Option<u32>,
}

impl Pages {
    pub fn all() -> Self {
        Self("all".into())
    }

    /// Some clients fill every optional argument, with an empty string.
    pub fn is_empty(&self) -> bool {
        self.0.trim().is_empty()
    }

    /// The pages that a call means: `pages`, else its `page`, else `default`. The file is then opened at the first.
    pub fn chosen(pages: Option<Self>, source: &mut Source, default: Option<Self>) -> Result<Self> {
        let pages = match (pages.filter(|pages| !pages.is_empty()), source.selection.page) {
            (Some(pages), None) => pages,
            // Clients that fill every argument send `page` at its default.
            (Some(pages), Some(1)) => pages,
            (Some(_), Some(_)) => {
                return Err(Code::Input.error("`page` and `pages` each choose pages.", "Give one of them."));
            }
            (None, Some(page)) => Self(page.to_string()),
            (None, None) => default.unwrap_or_else(|| Self("1".into())),
        };
        source.selection.page = pages.spans()?.iter().map(|span| span.first).min();
        Ok(pages)
    }

    fn spans(&self) -> Result<Vec<Span>> {
        let span = |part: &str| match part.split_once(['-', '–']).map(|(first, last)| (first.trim(), last.trim())) {
            None if part.eq_ignore_ascii_case("all") => Some(Span { first: 1, last: None }),
            None => part.parse().ok().map(|page| Span { first: page, last: Some(page) }),
            Some((first, "")) => Some(Span { first: first.parse().ok()?, last: None }),
            Some((first, last)) => {
                let (first, last) = (first.parse().ok()?, last.parse().ok()?);
                (first <= last).then_some(Span { first, last: Some(last) })
            }
        };
        let spans: Option<Vec<Span>> =
            self.0.split([',', ';']).map(str::trim).filter(|part| !part.is_empty()).map(span).collect();
        spans.filter(|spans| !spans.is_empty()).ok_or_else(|| {
            Code::Input.error(
                format!("`pages` {} is not understood.", quote(&self.0)),
                r#"Write it as "2", "1-3,7", "5-" or "all"."#,
            )
        })
    }

    /// In order, each once.
    pub fn of(&self, document: &Document) -> Result<Vec<u32>> {
        let spans = self.spans()?;
        for span in &spans {
            document.require_page(span.first).and(document.require_page(span.last.unwrap_or(span.first)))?;
        }
        let is_wanted =
            |page: &u32| spans.iter().any(|span| (span.first..=span.last.unwrap_or(u32::MAX)).contains(page));
        Ok((1..=document.pages).filter(is_wanted).collect())
    }
}

/// Pages that are in order, in the notation. Nothing if there are none.
pub fn notation(pages: &[u32]) -> Option<String> {
    let spelt = |run: &[u32]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    (!pages.is_empty()).then(|| pages.chunk_by(|a, b| a + 1 == *b).map(spelt).collect::<Vec<_>>().join(","))
}

/// "Page 2 of 9." or "Pages 1-3 of 9.", unless the file has only one.
pub fn note(taken: &[u32], count: u32) -> Option<String> {
    let noun = if taken.len() == 1 { "Page" } else { "Pages" };
    notation(taken).filter(|_| count > 1).map(|taken| format!("{noun} {taken} of {count}."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_notation_is_read_as_people_type_it() {
        let spans = |text: &str| {
            Some(Pages(text.into()).spans().ok()?.iter().map(|span| (span.first, span.last)).collect::<Vec<_>>())
        };
        assert_eq!(spans(" 1 – 3; 7, 9-,"), Some(vec![(1, Some(3)), (7, Some(7)), (9, None)]));
        assert_eq!(spans("ALL"), Some(vec![(1, None)]));
        for wrong in ["3-1", "two", "-", ",", "1-2-3", "99999999999"] {
            assert_eq!(spans(wrong), None, "{wrong}");
        }
        assert_eq!(notation(&[1, 2, 3, 7, 9, 10]).unwrap(), "1-3,7,9-10");
    }
}
