//! One self-contained page that shows each picture's disputed spots beside both readings.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use html_escape::encode_safe as escape;
use serde_json::json;

use super::Person;
use super::output;
use crate::error::{Code, Result};
use crate::ops::ctx_vision::extract_text::Extracted;
use crate::picture::{Rect, Size};
use crate::reply::{Reply, Risk};
use g6_judge::differences::Difference;
use g6_judge::{Check, Verdict};

const HEAD: &str = include_str!("report.html");
const MOST_SPOTS: usize = 30;

pub struct Report {
    path: PathBuf,
    password: Option<String>,
    index: String,
    sections: Vec<String>,
}

impl Report {
    /// Only a page is ever replaced: `--report *.png` would otherwise destroy a picture.
    pub fn to(path: &Path, overwrite: bool, password: Option<String>) -> Result<Self> {
        if path.exists()
            && !path
                .extension()
                .is_some_and(|ending| ["html", "htm"].iter().any(|html| ending.eq_ignore_ascii_case(html)))
        {
            return Err(Code::Input.error(
                format!("{} exists, and is not an HTML page.", path.display()),
                "Give --report a name that ends in .html.",
            ));
        }
        if path.exists() && !overwrite {
            return Err(Code::Input.error(
                format!("{} already exists; it was left as it is.", path.display()),
                "Choose another name, or pass --overwrite.",
            ));
        }
        Ok(Self { path: path.into(), password, index: String::new(), sections: Vec::new() })
    }

    pub async fn add(&mut self, person: &Person, file: &str, reply: &Reply) {
        let (card, extracted) = (&reply.outcome, reply.output::<Extracted>());
        let ocr = extracted.and_then(|extracted| extracted.ocr.as_ref());
        let differences = ocr.map_or(&[][..], |ocr| &ocr.comparison.differences.0);
        let (likely, others): (Vec<&Difference>, Vec<&Difference>) = differences.iter().partition(|d| d.likely_misread);
        let (class, verdict) = match (reply.is_ok(), ocr, likely.len()) {
            (false, ..) => ("bad", "not read".into()),
            (_, None, _) => ("", "read by OCR alone".into()),
            (_, _, 0) if card.risks.contains(&Risk::Unchecked) => ("bad", "mostly unchecked".into()),
            (_, _, 0) if others.is_empty() => ("good", "the readings agree".into()),
            (_, _, 0) => ("", "no likely misreading".into()),
            (_, _, count) => ("bad", format!("{count} to look at")),
        };
        let (number, title) =
            (self.sections.len() + 1, format!(r#"{} <span class="{class}">{verdict}</span>"#, escape(file)));
        self.index += &format!(r##"<li><a href="#p{number}">{title}</a></li>"##);

        let mut html = format!(r#"<section id="p{number}"><h2>{title}</h2><p>{}</p>"#, escape(&card.message()));
        if let Some(source) = &card.source {
            let pages = Pages { person, file, password: self.password.as_deref() };
            let numbers: BTreeSet<u32> =
                likely.iter().filter_map(|difference| difference.page).chain([source.page]).collect();
            html += r#"<div class="sides"><div>"#;
            for number in numbers {
                let places =
                    likely.iter().map(|difference| difference.r#box.filter(|_| difference.page == Some(number)));
                html += &pages.figure(number, None, places).await;
            }
            html += "</div><div>";
            html += &table(&pages, &likely).await;
            html += &ocr.map(|ocr| unconfirmed(&ocr.verdicts.checks)).unwrap_or_default();
            if !others.is_empty() {
                let open = if likely.is_empty() { " open" } else { "" };
                html += &format!(
                    "<details{open}><summary>Other differences: {}</summary>{}</details>",
                    others.len(),
                    table(&pages, &others).await
                );
            }
            html += &format!("{}</div></div>", extracted.map(readings).unwrap_or_default());
        } else {
            html += &format!("<p>{}</p>", escape(&card.suggested_action));
        }
        self.sections.push(html + "</section>\n");
    }

    pub fn write(self) -> Result<()> {
        let index = if self.sections.len() > 1 { format!("<ol>{}</ol>\n", self.index) } else { String::new() };
        output::write(&self.path, format!("{HEAD}{index}{}", self.sections.concat()).as_bytes(), true)?;
        output::complain(&format!("Wrote {}", self.path.display()));
        Ok(())
    }
}

fn readings(findings: &Extracted) -> String {
    let column = |title: &str, text: &str| format!("<div><h3>{}</h3><pre>{}</pre></div>", escape(title), escape(text));
    let text = &findings.transcript.text;
    match &findings.ocr {
        Some(ocr) => {
            format!(r#"<div class="readings">{}{}</div>"#, column("The model", text), column(&ocr.reader, &ocr.text))
        }
        None => column("OCR", text),
    }
}

fn unconfirmed(checks: &[Check]) -> String {
    let open = checks.iter().filter(|check| check.verdict == Verdict::Unconfirmed);
    let claims: Vec<String> = open.map(|check| format!("<code>{}</code>", escape(&check.claim))).collect();
    if claims.is_empty() { String::new() } else { format!("<p>Unconfirmed: {}</p>", claims.join(", ")) }
}

async fn table(pages: &Pages<'_>, differences: &[&Difference]) -> String {
    if differences.is_empty() {
        return String::new();
    }
    let mut html = String::from("<table><tr><th><th>In the picture<th>The model<th>OCR<th>Kind");
    for (number, difference) in (1..).zip(differences) {
        let spot = match difference.r#box.filter(|_| number <= MOST_SPOTS) {
            Some(place) => {
                let line = place.height().min(place.width()).min(60);
                // `load_image` cuts a region to the page.
                let around = place.padded(3 * line, line / 2, Size::new(place.right + 3 * line, place.bottom + line));
                pages.figure(difference.page.unwrap_or(1), Some(around), [Some(place)].into_iter()).await
            }
            None => String::new(),
        };
        let side = |text: &str| {
            if text.is_empty() { "<i>nothing</i>".into() } else { format!("<code>{}</code>", escape(text)) }
        };
        html += &format!(
            "<tr><td>{number}<td>{spot}<td>{}<td>{}<td>{}",
            side(&difference.model),
            side(&difference.ocr),
            format!("{:?}", difference.kind).to_lowercase()
        );
    }
    html + "</table>"
}

/// The file that a section is about.
struct Pages<'a> {
    person: &'a Person,
    file: &'a str,
    password: Option<&'a str>,
}

impl Pages<'_> {
    /// A page, or a `region` of it, with numbered frames around `places`.
    async fn figure(&self, page: u32, region: Option<Rect>, places: impl Iterator<Item = Option<Rect>>) -> String {
        let arguments = json!({
            "file_path": self.file, "password": self.password, "page": page, "region": region, "animation": "first",
        });
        let loaded = self.person.invoke("image_context", "load_image", &arguments, []).await;
        let Some(picture) = loaded.outcome.picture else { return String::new() };
        let region = picture.mapping().region;
        let frame = |(number, place): (usize, Option<Rect>)| {
            let [left, top, right, bottom] = place?.area().carried(region, Size::new(100, 100).rect()).0;
            Some(format!(
                r#"<b data-n="{number}" style="left:{left:.2}%;top:{top:.2}%;width:{:.2}%;height:{:.2}%"></b>"#,
                right - left,
                bottom - top
            ))
        };
        let frames: String = (1..).zip(places).filter_map(frame).collect();
        format!(
            r#"<figure><img alt="" src="data:{};base64,{}">{frames}</figure>"#,
            picture.format().mime_type(),
            picture.base64()
        )
    }
}
