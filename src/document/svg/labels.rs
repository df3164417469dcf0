//! HTML labels (`foreignObject`, as Mermaid and draw.io write them) rewritten as SVG text, which resvg can draw.

use html_escape::{encode_double_quoted_attribute as attribute, encode_text};
use resvg::usvg::roxmltree::{Document, Node};

use super::html_style::{Styles, pixels};
use super::text_block::{self, StyledLine};
use crate::document::notes::Notes;

/// draw.io gives a label that must not wrap a box of one pixel, so a box this narrow sets no width.
const NO_WIDTH: f32 = 2.0;
/// The font that is at hand may be wider than the author's. Its size gives way this far, and the label then overflows.
const MOST_SQUEEZE: f32 = 0.85;
/// In font sizes: what browsers use for `line-height: normal`.
const USUAL_LINE_HEIGHT: f32 = 1.2;
/// In font sizes: how far the baseline lies below the middle of a line.
const BASELINE_BELOW_MIDDLE: f32 = 0.35;

/// Where a label's text goes. An alignment is the share of the spare room that lies before the text.
struct Frame {
    left: f32,
    top: f32,
    width: f32,
    height: f32,
    horizontal: f32,
    vertical: f32,
}

/// The document's text with each HTML label replaced.
pub fn as_svg_text(document: &Document, notes: &Notes) -> String {
    let (source, styles) = (document.input_text(), Styles::of(document));
    let (mut rewritten, mut copied) = (String::new(), 0);
    for label in document.descendants().filter(|node| node.tag_name().name() == "foreignObject") {
        // A label inside another, or inside an entity, has no place of its own in the text.
        if label.range().start < copied.max(document.root_element().range().start) {
            continue;
        }
        let is_media =
            |node: Node| matches!(node.tag_name().name(), "img" | "video" | "canvas" | "iframe" | "input" | "math");
        if label.descendants().any(is_media) {
            notes.add(
                "Pictures, controls and formulas inside HTML labels were left out; image_context.render_svg draws \
                 them.",
            );
        }
        if let Some(drawn) = draw(label, &styles) {
            notes.add("HTML labels (foreignObject) were drawn as plain text; their layout is approximate.");
            rewritten += &source[copied..label.range().start];
            rewritten += &drawn;
            copied = label.range().end;
        }
    }
    rewritten + &source[copied..]
}

fn draw<'a>(label: Node<'a, '_>, styles: &Styles<'a>) -> Option<String> {
    let first_text =
        label.descendants().find(|node| node.is_text() && node.text().is_some_and(|text| !text.trim().is_empty()))?;
    let frame = frame(label, first_text, styles);
    let has_width = frame.width > NO_WIDTH;
    let wraps = has_width && !matches!(styles.inherited(first_text, "white-space"), Some("nowrap" | "pre"));
    let room = if wraps { frame.width } else { f32::INFINITY };
    let lines: Vec<StyledLine> =
        text_block::lines(label, styles).into_iter().flat_map(|line| line.wrapped(room)).collect();
    let widest = lines.iter().map(StyledLine::width).reduce(f32::max)?;
    let squeeze = if has_width { (frame.width / widest).clamp(MOST_SQUEEZE, 1.0) } else { 1.0 };
    let spacing =
        styles.inherited(first_text, "line-height").and_then(|factor| factor.parse().ok()).unwrap_or(USUAL_LINE_HEIGHT);
    let height: f32 = lines.iter().map(|line| line.size * spacing).sum();
    let x = frame.left + frame.width * frame.horizontal;
    let mut y = frame.top + (frame.height - height) * frame.vertical;

    let mut svg = format!(
        r#"<g xmlns="http://www.w3.org/2000/svg" transform="{}">"#,
        attribute(label.attribute("transform").unwrap_or(""))
    );
    let around = first_text.ancestors().take_while(|node| *node != label).filter(Node::is_element);
    let is_painted = |colour: &&str| !matches!(*colour, "transparent" | "none" | "initial" | "inherit");
    if let Some(ground) = around.filter_map(|node| styles.own(node, "background-color")).find(is_painted) {
        let width = widest * squeeze;
        let (left, right, bottom) = (x - width * frame.horizontal, x + width * (1.0 - frame.horizontal), y + height);
        // A polyline, because diagrams' style sheets restyle every rect, path and polygon.
        let corners = format!("{left},{y} {right},{y} {right},{bottom} {left},{bottom}");
        svg += &format!(r#"<polyline points="{corners}" style="fill:{};stroke:none"/>"#, attribute(ground));
    }
    let anchor = ["start", "middle", "end"][(frame.horizontal * 2.0) as usize];
    for line in &lines {
        let baseline = y + line.size * (spacing / 2.0 + BASELINE_BELOW_MIDDLE);
        let (size, weight) = (line.size * squeeze, if line.bold { "bold" } else { "normal" });
        let paint = format!("fill:{} !important;stroke:none !important", line.colour);
        let style =
            format!("{paint};font-size:{size}px;font-weight:{weight};font-family:sans-serif;text-anchor:{anchor}");
        svg += &format!(
            r#"<text x="{x}" y="{baseline}" style="{}">{}</text>"#,
            attribute(&style),
            encode_text(&line.text)
        );
        y += line.size * spacing;
    }
    Some(svg + "</g>")
}

fn frame<'a>(label: Node<'a, '_>, first_text: Node<'a, '_>, styles: &Styles<'a>) -> Frame {
    let length = |name: &str| label.attribute(name).and_then(pixels);
    let alignment = |value: Option<&str>| match value.map(|value| value.trim_start_matches("unsafe ")) {
        Some("center") => Some(0.5),
        Some("flex-end" | "end" | "right") => Some(1.0),
        Some(_) => Some(0.0),
        None => None,
    };
    let outer = label.first_element_child().unwrap_or(label);
    let (left, top) = (length("x").unwrap_or(0.0), length("y").unwrap_or(0.0));
    let horizontal =
        alignment(styles.own(outer, "justify-content").or_else(|| styles.inherited(first_text, "text-align")));
    let vertical = alignment(styles.own(outer, "align-items"));
    match length("width").zip(length("height")) {
        // Mermaid sizes the label to its text.
        Some((width, height)) => {
            Frame { left, top, width, height, horizontal: horizontal.unwrap_or(0.0), vertical: vertical.unwrap_or(0.0) }
        }
        // draw.io spreads the label over the whole drawing, and places a thin box in it with margins.
        None => Frame {
            left: left + styles.pixels(outer, "margin-left").unwrap_or(0.0),
            top: top + styles.pixels(outer, "padding-top").unwrap_or(0.0),
            width: styles.pixels(outer, "width").unwrap_or(0.0),
            height: styles.pixels(outer, "height").unwrap_or(0.0),
            horizontal: horizontal.unwrap_or(0.0),
            vertical: vertical.unwrap_or(0.0),
        },
    }
}
