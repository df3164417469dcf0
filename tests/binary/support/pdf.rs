//! Small PDFs, written by hand.

const RESOURCES: &str = "/Font << /F 3 0 R /B << /Type /Font /Subtype /Type1 /BaseFont /Helvetica-Bold >> >> \
                         /ExtGState << /Faint << /ca 0.3 /CA 0.3 >> /Multiply << /BM /Multiply >> >>";

/// Drawing instructions for lines of text, from the top of a page down.
pub fn lines(text: &str) -> String {
    (0..).zip(text.lines()).map(|(at, line)| format!("BT /F 12 Tf 72 {} Td ({line}) Tj ET\n", 720 - 16 * at)).collect()
}

/// A page of 612 by 792 points for each of `drawings`.
pub fn of(drawings: &[String]) -> Vec<u8> {
    let kids: String = (0..drawings.len()).map(|at| format!("{} 0 R ", 4 + 2 * at)).collect();
    let mut objects = vec![
        "<< /Type /Catalog /Pages 2 0 R >>".to_owned(),
        format!("<< /Type /Pages /Kids [{kids}] /Count {} /MediaBox [0 0 612 792] >>", drawings.len()),
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>".into(),
    ];
    for drawing in drawings {
        objects.push(format!(
            "<< /Type /Page /Parent 2 0 R /Contents {} 0 R /Resources << {RESOURCES} >> >>",
            objects.len() + 2
        ));
        objects.push(stream("", drawing));
    }
    of_objects(&objects)
}

/// One page, whose only font is `font`. `entries` go into the page's dictionary, and `objects` are numbered from 6 on.
pub fn page(drawing: &str, font: &str, entries: &str, objects: &[String]) -> Vec<u8> {
    with_catalog("", drawing, font, entries, objects)
}

/// The same with more entries in the file's catalog.
pub fn with_catalog(catalog: &str, drawing: &str, font: &str, entries: &str, objects: &[String]) -> Vec<u8> {
    let resources = if entries.contains("/Resources") { "" } else { "/Resources << /Font << /F 3 0 R >> >>" };
    let own = [
        format!("<< /Type /Catalog /Pages 2 0 R {catalog} >>"),
        "<< /Type /Pages /Kids [4 0 R] /Count 1 /MediaBox [0 0 612 792] >>".into(),
        format!("<< /Type /Font /Encoding /WinAnsiEncoding {font} >>"),
        format!("<< /Type /Page /Parent 2 0 R /Contents 5 0 R {resources} {entries} >>"),
        stream("", drawing),
    ];
    of_objects(&[&own, objects].concat())
}

pub fn stream(entries: &str, content: &str) -> String {
    format!("<< {entries} /Length {} >>\nstream\n{content}\nendstream", content.len())
}

fn of_objects(objects: &[String]) -> Vec<u8> {
    let (mut file, mut index) =
        ("%PDF-1.4\n".to_owned(), format!("xref\n0 {}\n0000000000 65535 f \n", objects.len() + 1));
    for (number, body) in (1..).zip(objects) {
        index += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{body}\nendobj\n");
    }
    format!("{file}{index}trailer\n<< /Size {} /Root 1 0 R >>\nstartxref\n{}\n%%EOF\n", objects.len() + 1, file.len())
        .into()
}

pub fn saying(pages: &[&str]) -> Vec<u8> {
    of(&pages.iter().map(|text| lines(text)).collect::<Vec<_>>())
}
