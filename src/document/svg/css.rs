//! Today's CSS put in terms that resvg knows. It would paint what it does not know black, or not at all.

use regex_lite::Captures;

use crate::document::notes::Notes;
use crate::picture::tone_map::{self, DISPLAY_P3};
use crate::text::pattern;

/// Only tags and style sheets are changed, never the drawing's own text.
pub fn modernised(text: String, notes: &Notes) -> String {
    const NEW: [&str; 9] = ["lch(", "lab(", "hwb(", "color(", "color-mix(", "rgb(", "rgba(", "hsl", "@keyframes"];
    if !NEW.iter().any(|sign| text.contains(sign)) {
        return text;
    }
    let mut changed = String::with_capacity(text.len());
    for piece in text.split_inclusive('<') {
        let is_style_sheet = piece.starts_with("style") || piece.starts_with("![CDATA[");
        let (css, rest) =
            piece.split_at(if is_style_sheet { piece.len() } else { piece.find('>').unwrap_or(piece.len()) });
        // A regular expression is slow on megabytes of paths or of an embedded picture.
        if NEW.iter().any(|sign| css.contains(sign)) || css.contains("animation") {
            changed += &faded_in(&with_plain_colours(css, notes), notes);
        } else {
            changed += css;
        }
        changed += rest;
    }
    changed
}

fn with_plain_colours(css: &str, notes: &Notes) -> String {
    let function = pattern!(r"\b(?:(?:ok)?l(?:ch|ab)|hwb|rgba?|hsla?|color|color-mix)\((?:[^()]|\([^()]*\))*\)");
    let plain = |found: &Captures| {
        let parsed =
            display_p3(&found[0]).or_else(|| csscolorparser::parse(&found[0]).ok().map(|colour| colour.to_rgba8()));
        let [red, green, blue, alpha] = parsed.unwrap_or_else(|| {
            notes.add("Some colours were not understood, and are drawn as light grey.");
            [200, 200, 200, u8::MAX]
        });
        format!("#{red:02x}{green:02x}{blue:02x}{alpha:02x}")
    };
    function.replace_all(css, plain).into_owned()
}

fn display_p3(colour: &str) -> Option<[u8; 4]> {
    let in_srgb = format!("color(srgb {}", colour.strip_prefix("color(display-p3")?);
    let [red, green, blue, alpha] = csscolorparser::parse(&in_srgb).ok()?.to_array();
    let light = tone_map::in_srgb_primaries(DISPLAY_P3, [red, green, blue].map(tone_map::light_of_srgb));
    let [red, green, blue] = light.map(tone_map::srgb_of_light);
    Some([red, green, blue, (alpha * 255.0) as u8])
}

/// What starts unseen and is animated is shown, as it would be once it had faded in.
fn faded_in(css: &str, notes: &Notes) -> String {
    if css.contains("@keyframes") {
        notes.add("CSS animation was not played: what fades in is shown, and the rest is as it starts.");
    }
    let shown = |rule: &str| match rule.contains("animation") {
        true => pattern!(r"opacity\s*:\s*0\s*([;}\x22]|$)").replace_all(rule, "opacity:1$1").into_owned(),
        false => rule.to_owned(),
    };
    css.split_inclusive('}').map(shown).collect()
}
