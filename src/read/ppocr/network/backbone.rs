//! The first part of both networks: a stem that quarters the size, then stages of alike blocks.

use super::Map;
use super::kernels::Activation;
use super::layers::{Channelwise, Convolution, Filter, Gate, Stride};
use super::weights::Weights;

pub struct Stem {
    first: Convolution,
    branch: [Convolution; 2],
    join: Convolution,
    last: Convolution,
}

impl Stem {
    pub fn take(weights: &mut Weights) -> Option<Self> {
        Some(Self {
            first: Convolution::new(Filter::take(weights)?.for_grey(), Stride::TWO, Activation::Relu),
            branch: [Convolution::take(weights, Activation::Relu)?, Convolution::take(weights, Activation::Relu)?],
            join: Convolution::new(Filter::take(weights)?, Stride::TWO, Activation::Relu),
            last: Convolution::take(weights, Activation::Relu)?,
        })
    }

    pub fn apply(&self, grey: &Map) -> Map {
        let map = self.first.apply(grey);
        let branch = self.branch[1].apply(&self.branch[0].apply(&map));
        // The largest of each 2x2 square, beside the branch.
        let both = Map::built(map.height, map.width, 2 * map.channels, |y, x, out| {
            let (below, right) = ((y + 1).min(map.height - 1), (x + 1).min(map.width - 1));
            let upper = map.pixel(y, x).iter().zip(map.pixel(y, right));
            let lower = map.pixel(below, x).iter().zip(map.pixel(below, right));
            out.extend(upper.zip(lower).map(|((a, b), (c, d))| a.max(*b).max(c.max(*d))));
            out.extend_from_slice(branch.pixel(y, x));
        });
        drop((map, branch));
        self.last.apply(&self.join.apply(&both))
    }
}

#[derive(Clone, Copy)]
pub enum Kind {
    Plain,
    Gated,
    /// Makes the map smaller and doubles its channels.
    Reducing(Stride),
}

struct Block {
    spatial: Channelwise,
    gate: Option<Gate>,
    widen: Convolution,
    narrow: Convolution,
}

pub struct Stage(Vec<Block>);

impl Stage {
    pub fn take(weights: &mut Weights, kinds: &[Kind]) -> Option<Self> {
        let block = |kind: &Kind| {
            let stride = if let Kind::Reducing(stride) = kind { *stride } else { Stride::ONE };
            Some(Block {
                spatial: Channelwise::new(Filter::take(weights)?, stride),
                gate: if let Kind::Gated = kind { Some(Gate::take(weights)?) } else { None },
                widen: Convolution::take(weights, Activation::Gelu)?,
                narrow: Convolution::take(weights, Activation::None)?,
            })
        };
        kinds.iter().map(block).collect::<Option<_>>().map(Self)
    }

    pub fn apply(&self, mut map: Map) -> Map {
        for block in &self.0 {
            let mut mixed = block.spatial.apply(&map);
            if let Some(gate) = &block.gate {
                mixed = gate.apply(mixed);
            }
            map = block.narrow.apply(&block.widen.apply(&mixed));
            if map.channels == mixed.channels {
                map.add(&mixed);
            }
        }
        map
    }
}
