//! `text --report`: each picture's disputed spots, in the review's page.

use std::path::{Path, PathBuf};

use g6_judge::differences::Difference;

use super::{Person, output};
use crate::error::{Code, Result};
use crate::ops::ctx_vision::extract_text::Extracted;
use crate::ops::ctx_vision::save::rows;
use crate::reply::{Reply, Risk};
use crate::review::page;
use crate::review::record::{Record, SourceFile, Sources};
use crate::workbook::{Cell, Content, Gravity, Sheet};

pub struct Report {
    path: PathBuf,
    /// Each has a file's name, and a value of the model's.
    rows: Vec<Vec<Cell>>,
    sources: Sources,
}

impl Report {
    /// Only a page is ever replaced: `--report *.png` would otherwise destroy a picture.
    pub fn to(path: &Path, overwrite: bool) -> Result<Self> {
        let is_a_page =
            path.extension().is_some_and(|ending| ["html", "htm"].iter().any(|html| ending.eq_ignore_ascii_case(html)));
        if path.exists() && !(is_a_page && overwrite) {
            let remedy = if is_a_page {
                "Choose another name, or pass --overwrite."
            } else {
                "Give --report a name that ends in .html."
            };
            return Err(Code::Input.error(format!("{} already exists; it was left as it is.", path.display()), remedy));
        }
        Ok(Self { path: path.into(), rows: Vec::new(), sources: Sources::new() })
    }

    pub fn add(&mut self, file: &str, reply: &Reply) {
        self.sources.extend(reply.outcome.source.as_ref().map(|facts| (file.into(), SourceFile::from(facts))));
        let ocr = reply.output::<Extracted>().and_then(|extracted| extracted.ocr.as_ref());
        if ocr.is_none() || reply.outcome.risks.contains(&Risk::Unchecked) {
            self.rows.push(vec![Cell { doubt: Some(reply.outcome.message()), ..Content::text(file).into() }]);
        }
        let Some(ocr) = ocr else { return };
        let differences = &ocr.comparison.differences.0;
        let is_among_them = |claim: &str| differences.iter().any(|own| own.model.contains(claim));
        let others = ocr.verdicts.checks.iter().filter(|check| !is_among_them(&check.claim));
        let others = others.map(|check| rows::checked_cell(Content::text(&check.claim), "The value", check));
        self.rows
            .extend(differences.iter().map(cell_of).chain(others).map(|cell| vec![Content::text(file).into(), cell]));
    }

    pub async fn write(self, person: &Person, password: Option<&str>) -> Result<()> {
        let sheet = Sheet {
            name: String::new(),
            header: vec!["file".into(), "The model's text".into()],
            file: None,
            rows: self.rows,
        };
        let record = Record::unsaved(vec![sheet], self.sources);
        let html =
            page::standing_alone(&person.call(), &record, "The model's readings".into(), Vec::new(), password).await?;
        output::write(&self.path, html.as_bytes(), true)?;
        output::complain(&format!("Wrote {}", self.path.display()));
        Ok(())
    }
}

fn cell_of(difference: &Difference) -> Cell {
    let (gravity, doubt) = match difference.likely_misread {
        true => (Gravity::Wrong, "The model has probably misread this."),
        false => (Gravity::Slight, "The two readings differ, and the reader is not sure enough to dispute the model."),
    };
    let printed = Some(difference.ocr.clone()).filter(|text| !text.is_empty());
    Cell {
        doubt: Some(doubt.into()),
        gravity,
        page: difference.page,
        place: difference.r#box,
        printed,
        ..Content::text(&difference.model).into()
    }
}
