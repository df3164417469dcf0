//! Up to 256 colours for a picture, without dithering, which would blur text and defeat compression.

use super::{Channels, Raster};

pub struct Paletted {
    pub colours: Vec<[u8; 3]>,
    pub indices: Raster,
    /// Mean squared error per channel.
    pub error: f64,
}

/// The pixels whose colours share their first six bits.
struct Shade {
    bin: usize,
    count: f64,
    colour: [f64; 3],
}

struct Group {
    shades: Vec<Shade>,
    /// Along the channel that varies most.
    spread: f64,
    channel: usize,
    middle: f64,
}

impl Group {
    fn new(shades: Vec<Shade>) -> Self {
        // The square root keeps a large background from taking the colours that a small red icon needs.
        let weight = |shade: &Shade| shade.count.sqrt();
        let centre = mean(&shades, weight);
        let spreads =
            [0, 1, 2].map(|c| shades.iter().map(|s| weight(s) * (s.colour[c] - centre[c]).powi(2)).sum::<f64>());
        let channel = (0..3).max_by(|&a, &b| spreads[a].total_cmp(&spreads[b])).unwrap_or(0);
        Self { spread: if shades.len() > 1 { spreads[channel] } else { 0.0 }, shades, channel, middle: centre[channel] }
    }
}

fn mean(shades: &[Shade], weight: impl Fn(&Shade) -> f64) -> [f64; 3] {
    let total: f64 = shades.iter().map(&weight).sum();
    [0, 1, 2].map(|channel| shades.iter().map(|shade| weight(shade) * shade.colour[channel]).sum::<f64>() / total)
}

fn bin(&[red, green, blue]: &[u8; 3]) -> usize {
    usize::from(red >> 2) << 12 | usize::from(green >> 2) << 6 | usize::from(blue >> 2)
}

/// Splits the most varied group of colours until there are `most` groups.
pub fn reduce(rgb: &Raster, most: usize) -> Paletted {
    let pixels = rgb.data.as_chunks::<3>().0;
    let mut sums = vec![[0u64; 4]; 1 << 18];
    for run in pixels.chunk_by(|a, b| a == b) {
        let [red, green, blue] = run[0];
        let sum = &mut sums[bin(&run[0])];
        sum.iter_mut().zip([red, green, blue, 1]).for_each(|(sum, value)| *sum += u64::from(value) * run.len() as u64);
    }
    let shades = sums.iter().enumerate().filter(|(_, sum)| sum[3] > 0).map(|(bin, sum)| {
        let count = sum[3] as f64;
        Shade { bin, count, colour: [0, 1, 2].map(|channel| sum[channel] as f64 / count) }
    });

    let mut groups = vec![Group::new(shades.collect())];
    while groups.len() < most {
        let widest = (0..groups.len()).max_by(|&a, &b| groups[a].spread.total_cmp(&groups[b].spread));
        let Some(widest) = widest.filter(|&widest| groups[widest].spread > 1e-6) else { break };
        let Group { shades, channel, middle, .. } = groups.swap_remove(widest);
        let (low, high) = shades.into_iter().partition(|shade| shade.colour[channel] < middle);
        groups.extend([Group::new(low), Group::new(high)]);
    }

    let (mut index_of, mut colours, mut error) = (vec![0u8; 1 << 18], Vec::new(), 0.0);
    for (index, group) in groups.iter().enumerate() {
        let colour = mean(&group.shades, |shade| shade.count);
        for shade in &group.shades {
            index_of[shade.bin] = index as u8;
            error += shade.count * (0..3).map(|c| (shade.colour[c] - colour[c]).powi(2)).sum::<f64>();
        }
        colours.push(colour.map(|value| value.round() as u8));
    }
    let data = pixels.iter().map(|pixel| index_of[bin(pixel)]).collect();
    let indices = Raster { size: rgb.size, channels: Channels::Grey, data };
    Paletted { colours, indices, error: error / rgb.data.len() as f64 }
}
