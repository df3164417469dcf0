//! One self-contained page that shows each picture's disputed spots beside both readings.

use std::path::{Path, PathBuf};

use html_escape::encode_safe as escape;
use serde_json::json;

use super::Person;
use super::output::{self};
use crate::check::differences::Difference;
use crate::error::{Code, Result};
use crate::ops::ctx_vision::extract_text::Extracted;
use crate::picture::{Rect, Size};
use crate::reply::Reply;

const HEAD: &str = include_str!("report.html");
const MOST_SPOTS: usize = 30;

pub struct Report {
    path: PathBuf,
    index: String,
    sections: Vec<String>,
}

impl Report {
    /// An earlier report is replaced. Any other file is not: `--report *.png` would otherwise destroy a picture.
    pub fn to(path: &Path) -> Result<Self> {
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
        Ok(Self { path: path.into(), index: String::new(), sections: Vec::new() })
    }

    pub async fn add(&mut self, person: &Person, file: &str, reply: &Reply) {
        let extracted = reply.output::<Extracted>();
        let ocr = extracted.and_then(|extracted| extracted.ocr.as_ref());
        let differences = ocr.map_or(&[][..], |ocr| &ocr.comparison.differences.0);
        let (likely, others): (Vec<&Difference>, Vec<&Difference>) = differences.iter().partition(|d| d.likely_misread);
        let (class, verdict) = match (reply.is_ok(), ocr, likely.len()) {
            (false, ..) => ("bad", "not read".into()),
            (_, None, _) => ("", "read by OCR alone".into()),
            (_, _, 0) if others.is_empty() => ("good", "the readings agree".into()),
            (_, _, 0) => ("", "no likely misreading".into()),
            (_, _, count) => ("bad", format!("{count} to look at")),
        };
        let (number, title) =
            (self.sections.len() + 1, format!(r#"{} <span class="{class}">{verdict}</span>"#, escape(file)));
        self.index += &format!(r##"<li><a href="#p{number}">{title}</a></li>"##);
        let card = &reply.outcome;
        let mut html = format!(r#"<section id="p{number}"><h2>{title}</h2><p>{}</p>"#, escape(&card.message()));
        if let Some(size) = card.source.as_ref().map(|source| Size::new(source.width, source.height)) {
            let picture = figure(person, file, size.rect(), likely.iter().map(|difference| difference.r#box)).await;
            html += &format!(r#"<div class="sides"><div>{picture}</div><div>"#);
            html += &table(person, file, size, &likely).await;
            if !others.is_empty() {
                let open = if likely.is_empty() { " open" } else { "" };
                html += &format!(
                    "<details{open}><summary>Other differences: {}</summary>{}</details>",
                    others.len(),
                    table(person, file, size, &others).await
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

async fn table(person: &Person, file: &str, size: Size, differences: &[&Difference]) -> String {
    if differences.is_empty() {
        return String::new();
    }
    let mut html = String::from("<table><tr><th><th>In the picture<th>The model<th>OCR<th>Kind");
    for (number, difference) in (1..).zip(differences) {
        let spot = match difference.r#box.filter(|_| number <= MOST_SPOTS) {
            Some(place) => {
                let line = place.height().min(place.width()).min(60);
                figure(person, file, place.padded(3 * line, line / 2, size), [Some(place)].into_iter()).await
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

/// A `region` of the picture with numbered frames around `places`.
async fn figure(person: &Person, file: &str, region: Rect, places: impl Iterator<Item = Option<Rect>>) -> String {
    let loaded = person
        .invoke("image_context", "load_image", &json!({"file_path": file, "region": region, "animation": "first"}), [])
        .await;
    let Some(picture) = loaded.outcome.picture else { return String::new() };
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
