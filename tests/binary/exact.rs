//! The text that a PDF or an SVG holds stays exact, and a font that lies about it is noticed.

use crate::support::draw::share;
use crate::support::*;

const HELVETICA: &str = "/Subtype /Type1 /BaseFont /Helvetica";
const LINE: &str = "The deposit is 1,840.00 in May";

async fn said(server: &Server, file: impl AsRef<[u8]>) -> String {
    server.on("ctx_vision.read_text", file, json!({})).await.result()["text"].as_str().unwrap().into()
}

#[tokio::test]
async fn highlighted_text_is_read_and_shown_under_its_colour() {
    const PLACE: &str = "[70 716 260 734]";
    let form = |entries: &str, content: &str| pdf::stream(&format!("/Subtype /Form /BBox {PLACE} {entries}"), content);
    let (paint, group) = ("1 1 0 rg 70 716 190 18 re f", "/Group << /S /Transparency >>");
    let multiplied =
        form(&format!("{group} /Resources << /ExtGState << /M << /BM /Multiply >> >> >>"), &format!("/M gs {paint}"));
    let marked = |look: &str| format!("/Annots [<< /Subtype /Highlight /Rect {PLACE} /C [1 1 0] {look} >>]");
    let flattened = "/Resources << /Font << /F 3 0 R >> /XObject << /G 6 0 R >> >>";
    let server = Server::bare().await;
    for (more, entries, look) in [
        ("", marked(""), form("", "")),
        ("", marked("/AP << /N 6 0 R >>"), form("", paint)),
        ("", marked("/AP << /N 6 0 R >>"), multiplied.clone()),
        ("/G Do", flattened.into(), multiplied),
    ] {
        let file = pdf::page(&(pdf::lines(LINE) + more), HELVETICA, &entries, &[look]);
        assert_eq!(said(&server, &file).await, LINE, "{entries}");
        let shown = server.load(&file, json!({"region": [142, 118, 518, 150]})).await.picture();
        assert!(share(&shown, [255, 255, 0]) > 0.5 && share(&shown, [0, 0, 0]) > 0.02, "{entries}");
    }
}

#[tokio::test]
async fn a_black_highlight_hides_its_text() {
    let black = "/Annots [<< /Subtype /Highlight /Rect [70 700 260 716] /C [0 0 0] >>]";
    let file = pdf::page(&pdf::lines("Shown\nCovered"), HELVETICA, black, &[]);
    assert_eq!(said(&Server::bare().await, file).await, "Shown");
}

#[tokio::test]
async fn a_font_that_the_file_lacks_has_the_file_s_widths_and_narrow_type_keeps_its_own() {
    let (server, line) = (Server::bare().await, "Demo Warehouse GmbH, shipment HM4071");
    let about = "/FontDescriptor << /FontName /Plain /Flags 32 >>";
    let lacking = format!(
        "/Subtype /TrueType /BaseFont /Plain /FirstChar 32 /LastChar 126 /Widths [{}] {about}",
        "500 ".repeat(95)
    );
    for (font, manner) in [(&*lacking, ""), (&lacking, "0.5 Tc"), (HELVETICA, "60 Tz"), (HELVETICA, "150 Tz")] {
        let file = pdf::page(&format!("BT /F 11 Tf {manner} 72 700 Td ({line}) Tj ET"), font, "", &[]);
        assert_eq!(said(&server, file).await, line, "{manner}");
    }
}

#[tokio::test]
async fn what_a_clip_cuts_through_is_read_with_its_word() {
    let server = Server::bare().await;
    for (clip, text, expected) in [
        ("0 720.2 600 20", "Paper 12,50", "Paper 12,50"),
        ("0 722 600 20", "Paper 12.50", "Paper 12.50"),
        ("0 700 103 40", "Paper", "Paper"),
        ("0 700 106 40", "Paper 12.50", "Paper"),
    ] {
        assert_eq!(said(&server, pdf::of(&[format!("{clip} re W n {}", pdf::lines(text))])).await, expected, "{clip}");
    }
}

#[tokio::test]
async fn a_footnote_s_mark_does_not_join_its_number() {
    let server = Server::bare().await;
    for rise in [2, 4] {
        let file = pdf::of(&[format!("BT /F 12 Tf 72 700 Td (Sales 1,234) Tj /F 7 Tf {rise} Ts (5) Tj ET")]);
        assert_eq!(said(&server, file).await, "Sales 1,234<sup>5</sup>");
    }
}

/// A page whose font gives these characters other names.
fn misnaming(text: &str, names: &[(char, char)]) -> Vec<u8> {
    let name = |drawn: char| names.iter().find(|(own, _)| *own == drawn).map_or(drawn, |(_, name)| *name);
    let pairs: String =
        (' '..='~').map(|drawn| format!("<{:02x}> <{:04x}> ", drawn as u32, name(drawn) as u32)).collect();
    let map =
        format!("begincmap 1 begincodespacerange <00> <ff> endcodespacerange 95 beginbfchar {pairs} endbfchar endcmap");
    pdf::page(&pdf::lines(text), &format!("{HELVETICA} /ToUnicode 6 0 R"), "", &[pdf::stream("", &map)])
}

#[tokio::test]
async fn a_misnamed_minus_is_a_minus_and_other_misnamed_figures_are_left_to_a_reader() {
    let server = Server::bare().await;
    for name in [' ', '2', '+'] {
        assert_eq!(said(&server, misnaming("Total -170.50", &[('-', name)])).await, "Total -170.50");
    }
    for (text, names) in
        [("Total $170.50", [('$', '£')]), ("Total 1,705", [(',', '.')]), ("Total +170.50", [('+', '-')])]
    {
        let reply = server.on("ctx_vision.read_text", misnaming(text, &names), json!({})).await;
        assert_eq!(
            (reply.result()["text"].as_str(), items(&reply.result()["unread"]).len()),
            (Some("Total"), 1),
            "{text}"
        );
        assert!(!reply.card().contains("made of pixels"));
    }
}

#[tokio::test]
#[ignore = "needs ppocr's files"]
async fn a_font_that_misnames_all_its_letters_is_read_from_its_pixels() {
    let (server, line) = (Server::with(&with_ppocr()).await, "The booking fee is not refundable after a week");
    for shift in [1, 3, 13] {
        let names: Vec<(char, char)> = ('a'..='z').zip(('a'..='z').cycle().skip(shift)).collect();
        assert_eq!(said(&server, misnaming(line, &names)).await, line);
    }
}

fn svg(body: &str) -> String {
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="400" height="200" viewBox="0 0 200 100" font-size="8">{body}</svg>"#
    )
}

#[tokio::test]
async fn an_svg_s_text_is_taken_from_the_file_as_far_as_it_is_seen() {
    let server = Server::bare().await;
    let seen =
        r#"<g transform="translate(10 20)"><text>Open <tspan font-weight="bold">lib/Il1O0.rs</tspan> first</text></g>"#;
    for unseen in [
        "",
        r#"<text x="10" y="60" opacity="0">hidden</text>"#,
        r#"<text x="10" y="60">hidden</text><rect y="45" width="90" height="25" fill="teal"/>"#,
        r#"<text x="10" y="60">hidden</text><ellipse cx="25" cy="57" rx="40" ry="20" fill="teal"/>"#,
        r#"<clipPath id="c"><rect width="5" height="5"/></clipPath><text x="10" y="60" clip-path="url(#c)">hidden</text>"#,
    ] {
        assert_eq!(
            said(&server, svg(&format!("{seen}{unseen}"))).await.replace('*', ""),
            "Open lib/Il1O0.rs first",
            "{unseen}"
        );
    }
    assert_eq!(
        said(&server, svg(r#"<text x="10" y="60" fill="white">For a dark theme</text>"#)).await,
        "For a dark theme"
    );
    let found = server.on("ctx_vision.find_text", svg(seen), json!({"text": "Open"})).await;
    assert_holds(&found.result()["matches"][0]["box"], (35, 35), 60);
}
