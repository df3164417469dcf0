//! What a model's family expects: a picture that its provider will not resize again, and its own way of writing boxes.

use crate::config::{Boxes, ModelConfig, Provider};
use crate::picture::{Area, Size};
use crate::text::pattern;

#[derive(Clone, Copy, PartialEq)]
pub enum Family {
    Claude,
    /// GPT-4o, GPT-4.1 and the first reasoning models, which cut a picture into 512-pixel tiles.
    GptTiles,
    GptPatches,
    Gemini,
    /// Gemma 4 and later.
    Gemma,
    Glm,
    Qwen2,
    Qwen3,
    Other,
}

impl Family {
    pub fn of(model: &ModelConfig) -> Self {
        let name = model.name.to_lowercase();
        match model.provider {
            Provider::Anthropic => Self::Claude,
            Provider::Gemini => Self::Gemini,
            _ if name.contains("claude") => Self::Claude,
            _ if name.contains("gemini") => Self::Gemini,
            _ if pattern!(r"gemma-?[4-9]([^b\d]|$)").is_match(&name) => Self::Gemma,
            _ if pattern!(r"glm-?\d").is_match(&name) => Self::Glm,
            _ if pattern!(r"qwen-?2").is_match(&name) => Self::Qwen2,
            _ if pattern!(r"qwen-?3").is_match(&name) => Self::Qwen3,
            _ if pattern!(r"gpt-4\.1-(mini|nano)|(^|/)o4").is_match(&name) => Self::GptPatches,
            _ if pattern!(r"gpt-4|(^|/)o[13]|gpt-5($|-chat|-\d|\.1)").is_match(&name) => Self::GptTiles,
            _ if pattern!(r"gpt-\d").is_match(&name) || (model.hosted && model.provider == Provider::OpenAi) => {
                Self::GptPatches
            }
            _ => Self::Other,
        }
    }

    /// The largest size, no larger than `size`, that every model of the family takes as it is.
    pub fn fit(self, size: Size) -> Size {
        let (longest, patch, patches) = match self {
            Self::Claude => (1568, 28, 1568),
            Self::GptTiles => (2048, 32, 1536),
            Self::GptPatches => (2048, 32, 1536),
            Self::Qwen2 => (2044, 28, 1280),
            Self::Gemini | Self::Gemma | Self::Glm | Self::Qwen3 | Self::Other => (1920, 32, 2040),
        };
        let shortest = if self == Self::GptTiles { 768.0 } else { f64::INFINITY };
        let mut scale = size
            .scale_into(Size::new(longest, longest))
            .min(size.scale_to_pixels(u64::from(patches * patch * patch)))
            .min(shortest / f64::from(size.width.min(size.height)))
            .min(1.0);
        while size.scaled(scale).width.div_ceil(patch) * size.scaled(scale).height.div_ceil(patch) > patches {
            scale *= 0.998;
        }
        size.scaled(scale)
    }

    /// The size at which a picture is sent.
    pub fn size_for(self, size: Size) -> Size {
        match self {
            Self::Qwen2 => in_whole_patches(size),
            // A model of any name may be a Qwen that was tuned or renamed.
            Self::Qwen3 | Self::Other => self.at_least_a_patch(size),
            _ => self.fit(size),
        }
    }

    /// Qwen's runner in Ollama fails on a side shorter than one patch. Enlarging, unlike padding, leaves no part of the
    /// picture in which a box would be wrong.
    fn at_least_a_patch(self, size: Size) -> Size {
        const PATCH: u32 = 32;
        let enlarged = size.scaled((f64::from(PATCH) / f64::from(size.width.min(size.height))).max(1.0));
        let fitted = self.fit(enlarged);
        Size::new(fitted.width.max(PATCH), fitted.height.max(PATCH))
    }
}

/// Qwen2.5-VL's boxes are in the pixels of its server's own resize, to whole patches and from 1,024 to 1,280 of them,
/// so that resize is done here.
fn in_whole_patches(size: Size) -> Size {
    const PATCH: u32 = 28;
    /// With room for rounding each side up.
    const FEWEST: u64 = 1040;
    const MOST: u64 = 1200;
    /// The server refuses a picture that is over 200 times as long as it is wide.
    const FEWEST_ACROSS: u32 = 3;
    let patches = (size.pixels() / u64::from(PATCH * PATCH)).clamp(FEWEST, MOST) as u32;
    let aspect = f64::from(size.width.min(size.height)) / f64::from(size.longest());
    let short = ((f64::from(patches) * aspect).sqrt().round() as u32).max(FEWEST_ACROSS);
    let long = patches.div_ceil(short);
    let (across, down) = if size.width >= size.height { (long, short) } else { (short, long) };
    Size::new(across * PATCH, down * PATCH)
}

pub fn boxes(model: &ModelConfig) -> Boxes {
    model.boxes.unwrap_or(match Family::of(model) {
        Family::Gemini | Family::Gemma => Boxes::Yxyx1000,
        Family::Glm | Family::Qwen3 | Family::GptTiles | Family::GptPatches => Boxes::Xyxy1000,
        Family::Claude | Family::Qwen2 | Family::Other => Boxes::Pixels,
    })
}

/// The key under which the family was trained to write a box.
pub fn box_key(model: &ModelConfig) -> &'static str {
    match Family::of(model) {
        Family::Gemini | Family::Gemma => "box_2d",
        Family::Qwen2 | Family::Qwen3 => "bbox_2d",
        _ => "box",
    }
}

/// A model's four numbers in the pixels of the picture that it was `sent`. Whatever was asked for, numbers from 0 to 1
/// with decimals are fractions of the picture, since no object is smaller than a pixel.
pub fn box_in_pixels(convention: Boxes, numbers: [f64; 4], sent: Size) -> Area {
    let are_fractions =
        numbers.iter().all(|own| (0.0..=1.0).contains(own)) && numbers.iter().any(|own| own.fract() != 0.0);
    let convention = if are_fractions && convention == Boxes::Pixels { Boxes::Xyxy1000 } else { convention };
    let [a, b, c, d] = numbers.map(|own| if are_fractions { own * 1000.0 } else { own });
    let (x, y) = (|n: f64| n * f64::from(sent.width) / 1000.0, |n: f64| n * f64::from(sent.height) / 1000.0);
    match convention {
        Boxes::Pixels => Area([a, b, c, d]),
        Boxes::Xyxy1000 => Area([x(a), y(b), x(c), y(d)]),
        Boxes::Yxyx1000 => Area([x(b), y(a), x(d), y(c)]),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(512))]

        #[test]
        fn no_provider_needs_to_resize(size in (1..9000u32, 1..9000u32).prop_map(|(w, h)| Size::new(w, h))) {
            let patches = |size: Size, side: u32| size.width.div_ceil(side) * size.height.div_ceil(side);
            let claude = Family::Claude.size_for(size);
            prop_assert!(claude.longest() <= 1568 && patches(claude, 28) <= 1568);
            let tiles = Family::GptTiles.size_for(size);
            prop_assert!(tiles.longest() <= 2048 && tiles.width.min(tiles.height) <= 768);
            prop_assert!(patches(Family::GptPatches.size_for(size), 32) <= 1536);
            let qwen = Family::Qwen2.size_for(size);
            prop_assert!(qwen.width.is_multiple_of(28) && qwen.height.is_multiple_of(28));
            let other = Family::Other.size_for(size);
            prop_assert!(other.width.min(other.height) >= 32 && other.longest() <= 1920);
            prop_assert!((1024..=1280).contains(&patches(qwen, 28)));
        }
    }
}
