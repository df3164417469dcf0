//! The kinds of layer that the two networks are made of. Each takes its numbers from the file as it is built.

use rten_simd::SimdOp;

use super::Map;
use super::kernels::{Activation, ChannelwiseRow, Matrix, Windows};
use super::weights::{Tensor, Weights};

#[derive(Clone, Copy)]
pub struct Stride {
    pub down: usize,
    pub across: usize,
}

impl Stride {
    pub const ONE: Self = Self { down: 1, across: 1 };
    pub const TWO: Self = Self { down: 2, across: 2 };
}

/// A convolution's numbers as the file has them: by output, input, row and column.
pub struct Filter {
    tensor: Tensor,
    bias: Vec<f32>,
}

impl Filter {
    pub fn take(weights: &mut Weights) -> Option<Self> {
        let tensor = weights.take().filter(|tensor| tensor.shape.len() == 4)?;
        Some(Self { bias: weights.take_bias(tensor.shape[0]), tensor })
    }

    /// With the batch normalisation that follows it folded in.
    pub fn take_normalised(weights: &mut Weights) -> Option<Self> {
        const EPSILON: f32 = 1e-5;
        let mut filter = Self::take(weights)?;
        let [scale, shift, mean, variance] = [weights.take()?, weights.take()?, weights.take()?, weights.take()?];
        let length = filter.tensor.values.len() / filter.bias.len();
        for (output, values) in filter.tensor.values.chunks_exact_mut(length).enumerate() {
            let factor = scale.values[output] / (variance.values[output] + EPSILON).sqrt();
            values.iter_mut().for_each(|value| *value *= factor);
            filter.bias[output] = shift.values[output] - mean.values[output] * factor;
        }
        Some(filter)
    }

    /// For one grey channel, where the network was trained on three.
    pub fn for_grey(mut self) -> Self {
        let area = self.tensor.shape[2] * self.tensor.shape[3];
        let outputs = self.tensor.values.chunks_exact(3 * area);
        self.tensor.values =
            outputs.flat_map(|rgb| (0..area).map(|at| rgb[at] + rgb[area + at] + rgb[2 * area + at])).collect();
        self.tensor.shape[1] = 1;
        self
    }
}

pub struct Convolution {
    matrix: Matrix,
    /// Of the square window.
    side: usize,
    stride: Stride,
    activation: Activation,
}

impl Convolution {
    pub fn new(Filter { tensor, bias }: Filter, stride: Stride, activation: Activation) -> Self {
        let (inputs, side) = (tensor.shape[1], tensor.shape[2]);
        let area = side * side;
        let weight = |at: usize, output: usize| tensor.values[(output * inputs + at % inputs) * area + at / inputs];
        Self { matrix: Matrix::new(inputs * area, &bias, weight), side, stride, activation }
    }

    pub fn take(weights: &mut Weights, activation: Activation) -> Option<Self> {
        Some(Self::new(Filter::take(weights)?, Stride::ONE, activation))
    }

    /// A plain matrix product, which the file stores by input and then output.
    pub fn take_linear(weights: &mut Weights, activation: Activation) -> Option<Self> {
        let (tensor, bias) = (weights.take()?, weights.take()?.values);
        let matrix = Matrix::new(tensor.shape[0], &bias, |input, output| tensor.values[input * bias.len() + output]);
        Some(Self { matrix, side: 1, stride: Stride::ONE, activation })
    }

    /// A transposed convolution that doubles the size. Its output holds each new 2x2 square as one pixel.
    pub fn take_doubling(weights: &mut Weights, activation: Activation) -> Option<Self> {
        let tensor = weights.take()?;
        let outputs = tensor.shape[1];
        let weight = |input: usize, at: usize| tensor.values[(input * outputs + at % outputs) * 4 + at / outputs];
        let matrix = Matrix::new(tensor.shape[0], &weights.take_bias(outputs).repeat(4), weight);
        Some(Self { matrix, side: 1, stride: Stride::ONE, activation })
    }

    pub fn apply(&self, map: &Map) -> Map {
        let padded = (self.side > 1).then(|| padded(map, self.side));
        let input = padded.as_ref().unwrap_or(map);
        let Stride { down, across } = self.stride;
        let mut out = Map::zeros(map.height.div_ceil(down), map.width.div_ceil(across), self.matrix.outputs);
        let row_step = input.width * input.channels;
        let starts: Vec<usize> = (0..out.height)
            .flat_map(|y| (0..out.width).map(move |x| y * down * row_step + x * across * input.channels))
            .collect();
        let windows = Windows { input: &input.data, starts: &starts, rows: self.side, row_step };
        self.matrix.multiply(&windows, self.activation, &mut out.data);
        out
    }
}

/// With the zeros around it that a window of `side` reaches. An even window reaches further down and right.
fn padded(map: &Map, side: usize) -> Map {
    let (before, row) = ((side - 1) / 2, map.width * map.channels);
    let mut padded = Map::zeros(map.height + side - 1, map.width + side - 1, map.channels);
    let rows = padded.data.chunks_exact_mut(padded.width * map.channels).skip(before);
    for (to, from) in rows.zip(map.data.chunks_exact(row)) {
        to[before * map.channels..][..row].copy_from_slice(from);
    }
    padded
}

/// A convolution that keeps each channel to itself.
pub struct Channelwise {
    /// By row, column and channel.
    weights: Vec<f32>,
    bias: Vec<f32>,
    rows: usize,
    stride: Stride,
}

impl Channelwise {
    pub fn new(Filter { tensor, bias }: Filter, stride: Stride) -> Self {
        let (channels, area) = (bias.len(), tensor.shape[2] * tensor.shape[3]);
        let weights = (0..area * channels).map(|at| tensor.values[at % channels * area + at / channels]).collect();
        Self { weights, bias, rows: tensor.shape[2], stride }
    }

    pub fn apply(&self, map: &Map) -> Map {
        let Stride { down, across } = self.stride;
        let mut out = Map::zeros(map.height.div_ceil(down), map.width.div_ceil(across), map.channels);
        let input_rows: Vec<&[f32]> = map.data.chunks_exact(map.width * map.channels).collect();
        for (y, out) in out.data.chunks_exact_mut(out.width * map.channels).enumerate() {
            let weights = self.weights.chunks_exact(self.weights.len() / self.rows).enumerate();
            let input_of = |row: usize| input_rows.get((y * down + row).checked_sub(self.rows / 2)?).copied();
            let rows: Vec<_> = weights.filter_map(|(row, weights)| Some((input_of(row)?, weights))).collect();
            ChannelwiseRow { rows: &rows, bias: &self.bias, stride: across, out }.dispatch();
        }
        out
    }
}

/// "Squeeze and excitation": scales each channel by what the whole map holds.
pub struct Gate {
    squeeze: Convolution,
    expand: Convolution,
    slope: f32,
    /// Added to each factor: 1 where the gated map is added to the map itself.
    base: f32,
}

impl Gate {
    pub fn take(weights: &mut Weights) -> Option<Self> {
        let squeeze = Convolution::take(weights, Activation::Relu)?;
        Some(Self { squeeze, expand: Convolution::take(weights, Activation::None)?, slope: 1.0 / 6.0, base: 0.0 })
    }

    pub fn take_residual(weights: &mut Weights) -> Option<Self> {
        Some(Self { slope: 0.2, base: 1.0, ..Self::take(weights)? })
    }

    pub fn apply(&self, mut map: Map) -> Map {
        let mut mean = Map::zeros(1, 1, map.channels);
        for pixel in map.pixels() {
            mean.data.iter_mut().zip(pixel).for_each(|(sum, value)| *sum += value);
        }
        mean.data.iter_mut().for_each(|sum| *sum /= (map.height * map.width) as f32);
        let mut factors = self.expand.apply(&self.squeeze.apply(&mean)).data;
        factors.iter_mut().for_each(|factor| *factor = self.base + (*factor * self.slope + 0.5).clamp(0.0, 1.0));
        for pixel in map.data.chunks_exact_mut(map.channels) {
            pixel.iter_mut().zip(&factors).for_each(|(value, factor)| *value *= factor);
        }
        map
    }
}

/// Brings each pixel's channels to a mean of 0 and a spread of 1, then scales and shifts them.
pub struct Normalisation {
    scale: Vec<f32>,
    shift: Vec<f32>,
    epsilon: f32,
}

impl Normalisation {
    pub fn take(weights: &mut Weights, epsilon: f32) -> Option<Self> {
        Some(Self { scale: weights.take()?.values, shift: weights.take()?.values, epsilon })
    }

    pub fn apply(&self, map: &Map) -> Map {
        Map::built(map.height, map.width, map.channels, |y, x, out| {
            let (pixel, count) = (map.pixel(y, x), map.channels as f32);
            let mean = pixel.iter().sum::<f32>() / count;
            let variance = pixel.iter().map(|value| (value - mean).powi(2)).sum::<f32>() / count;
            let factor = (variance + self.epsilon).sqrt().recip();
            let learnt = self.scale.iter().zip(&self.shift);
            out.extend(pixel.iter().zip(learnt).map(|(value, (scale, shift))| (value - mean) * factor * scale + shift));
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn random(length: usize, seed: u64) -> Vec<f32> {
        let mut random = fastrand::Rng::with_seed(seed);
        (0..length).map(|_| random.f32() - 0.5).collect()
    }

    /// The definition. `sources` gives the input channels that feed an output.
    fn by_definition(map: &Map, filter: &Filter, stride: usize, sources: impl Fn(usize) -> Vec<usize>) -> Vec<f32> {
        let (inputs, side) = (filter.tensor.shape[1], filter.tensor.shape[2]);
        let at = |centre: usize, offset: usize, limit| {
            (centre * stride + offset).checked_sub((side - 1) / 2).filter(|&at| at < limit)
        };
        let sum = |y, x, output: usize| {
            let mut sum = filter.bias[output];
            for (input, source) in sources(output).into_iter().enumerate() {
                for cell in 0..side * side {
                    if let Some((y, x)) = at(y, cell / side, map.height).zip(at(x, cell % side, map.width)) {
                        sum += map.pixel(y, x)[source]
                            * filter.tensor.values[(output * inputs + input) * side * side + cell];
                    }
                }
            }
            sum
        };
        let (height, width, outputs) = (map.height.div_ceil(stride), map.width.div_ceil(stride), filter.bias.len());
        Map::built(height, width, outputs, |y, x, out| out.extend((0..outputs).map(|output| sum(y, x, output)))).data
    }

    fn is_near(a: &[f32], b: &[f32]) -> bool {
        a.len() == b.len() && a.iter().zip(b).all(|(a, b)| (a - b).abs() < 1e-4)
    }

    proptest! {
        #![proptest_config(crate::seeded(32))]

        #[test]
        fn convolutions_equal_their_definition(
            (height, width, channels, outputs) in (1..9usize, 1..20usize, 1..60usize, 1..70usize),
            (side, step) in (1..4usize, 1..3usize),
            seed: u64,
        ) {
            let map = Map { height, width, channels, data: random(height * width * channels, seed) };
            let filter = |shape: [usize; 4]| Filter {
                tensor: Tensor { shape: shape.into(), values: random(shape.iter().product(), !seed) },
                bias: random(shape[0], seed / 2),
            };
            let stride = Stride { down: step, across: step };

            let full = filter([outputs, channels, side, side]);
            let expected = by_definition(&map, &full, step, |_| (0..channels).collect());
            prop_assert!(is_near(&Convolution::new(full, stride, Activation::None).apply(&map).data, &expected));

            let own = filter([channels, 1, 2 * side + 1, 2 * side + 1]);
            let expected = by_definition(&map, &own, step, |output| vec![output]);
            prop_assert!(is_near(&Channelwise::new(own, stride).apply(&map).data, &expected));
        }
    }
}
