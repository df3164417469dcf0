//! The text of an HTML label, broken into lines.

use ab_glyph::{Font, FontRef};
use resvg::usvg::roxmltree::Node;

use super::fonts;
use super::html_style::Styles;

/// A line, in the style of its first word.
pub struct StyledLine<'a> {
    pub text: String,
    pub size: f32,
    pub bold: bool,
    pub colour: &'a str,
}

impl StyledLine<'_> {
    /// In the built-in font, which is as wide as the usual ones or a little wider.
    pub fn width(&self) -> f32 {
        let Ok(font) = FontRef::try_from_slice(fonts::sans(self.bold)) else { return 0.0 };
        // A character that the font lacks is most likely a full-width one.
        let advance = |character| match font.glyph_id(character) {
            ab_glyph::GlyphId(0) => 1.0,
            id => font.h_advance_unscaled(id) / font.units_per_em().unwrap_or(2048.0),
        };
        self.text.chars().map(advance).sum::<f32>() * self.size
    }

    /// Broken between words into lines of about `room` pixels.
    pub fn wrapped(self, room: f32) -> Vec<Self> {
        // A line that is only a little too long is drawn smaller, as the author's font would have fitted it.
        const SQUEEZE: f32 = 1.12;
        let mut lines: Vec<Self> = Vec::new();
        for word in self.text.split(' ') {
            let longer = lines.last().map(|last| StyledLine { text: format!("{} {word}", last.text), ..self });
            match (lines.last_mut(), longer.filter(|longer| longer.width() <= room * SQUEEZE)) {
                (Some(last), Some(longer)) => *last = longer,
                _ => lines.push(StyledLine { text: word.into(), ..self }),
            }
        }
        lines
    }
}

/// The lines that the markup itself makes, with `<br>` and block elements.
pub fn lines<'a>(label: Node<'a, '_>, styles: &Styles<'a>) -> Vec<StyledLine<'a>> {
    let (mut lines, mut current_block) = (Vec::<StyledLine>::new(), None);
    for node in label.descendants() {
        let within = |names: &[&str]| node.ancestors().find(|around| names.contains(&around.tag_name().name()));
        if node.tag_name().name() == "br" {
            current_block = None;
        }
        let Some(text) = node.text().filter(|_| node.is_text() && within(&["style", "script"]).is_none()) else {
            continue;
        };
        let block = within(&["div", "p", "li", "tr", "h1", "h2", "h3", "h4", "pre"]).unwrap_or(label);
        match lines.last_mut() {
            Some(line) if current_block == Some(block) => {
                let starts_cell = within(&["td", "th"]).is_some() && node.prev_sibling().is_none();
                line.text += if starts_cell { " " } else { "" };
                line.text += text;
            }
            _ if text.trim().is_empty() => {}
            _ => {
                let weight = styles.inherited(node, "font-weight").unwrap_or_default();
                let bold = within(&["b", "strong", "th", "h1", "h2", "h3", "h4"]).is_some()
                    || matches!(weight, "bold" | "bolder" | "600" | "700" | "800" | "900");
                let colour = styles.inherited(node, "color").unwrap_or("black");
                lines.push(StyledLine { text: text.into(), size: styles.font_size(node), bold, colour });
                current_block = Some(block);
            }
        }
    }
    for line in &mut lines {
        line.text = line.text.split_whitespace().collect::<Vec<_>>().join(" ");
    }
    lines
}
