//! A sequence tagger: a dense layer, bidirectional LSTM layers and one logistic output for each item.

mod batch;
mod init;
mod lstm;
mod passes;
mod portable;
#[cfg(test)]
mod tests;

use std::ops::Range;

use serde::{Deserialize, Serialize};

pub use batch::Sequence;

/// The sizes of a tagger's layers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shape {
    /// Features of an item.
    pub inputs: usize,
    /// Units of the dense layer.
    pub dense: usize,
    /// Bidirectional layers; at least one.
    pub layers: usize,
    /// Units of each direction of each of those.
    pub units: usize,
    /// Whether the output also sees the dense layer, and not only the last LSTM layer.
    pub skip: bool,
}

/// A named matrix among a tagger's weights.
pub struct Tensor {
    /// Its name in a weight file.
    pub name: String,
    /// Its rows and columns.
    pub shape: [usize; 2],
    /// Where it lies.
    pub range: Range<usize>,
}

impl Shape {
    /// The weights in order. Each is followed by its bias, and LSTM gates come as input, forget,
    /// output and candidate.
    pub fn tensors(&self) -> Vec<Tensor> {
        let gates = 4 * self.units;
        let mut shapes = vec![
            ("dense.weight".to_owned(), [self.inputs, self.dense]),
            ("dense.bias".to_owned(), [1, self.dense]),
        ];
        for (layer, way) in (0..self.layers).flat_map(|n| [(n, "forward"), (n, "backward")]) {
            let parts =
                [("weight", self.width_into(layer)), ("recurrent", self.units), ("bias", 1)];
            shapes.extend(
                parts.map(|(part, rows)| (format!("lstm{layer}.{way}.{part}"), [rows, gates])),
            );
        }
        shapes.push(("output.weight".to_owned(), [self.top_width(), 1]));
        shapes.push(("output.bias".to_owned(), [1, 1]));
        let mut end = 0;
        let place = |(name, shape): (String, [usize; 2])| {
            let start = end;
            end += shape[0] * shape[1];
            Tensor { name, shape, range: start..end }
        };
        shapes.into_iter().map(place).collect()
    }

    /// How many weights there are.
    pub fn size(&self) -> usize {
        self.output().end
    }

    fn width_into(&self, layer: usize) -> usize {
        if layer == 0 { self.dense } else { 2 * self.units }
    }

    fn top_width(&self) -> usize {
        2 * self.units + if self.skip { self.dense } else { 0 }
    }

    fn direction_size(&self, layer: usize) -> usize {
        (self.width_into(layer) + self.units + 1) * 4 * self.units
    }

    /// The weights of one direction of an LSTM layer.
    fn direction(&self, layer: usize, backward: bool) -> Range<usize> {
        let before: usize = (0..layer).map(|layer| 2 * self.direction_size(layer)).sum();
        let size = self.direction_size(layer);
        let start = (self.inputs + 1) * self.dense + before + usize::from(backward) * size;
        start..start + size
    }

    fn output(&self) -> Range<usize> {
        let start = self.direction(self.layers, false).start;
        start..start + self.top_width() + 1
    }
}

/// A tagger's shape and weights.
#[derive(Clone, Debug, PartialEq)]
pub struct Tagger {
    /// The sizes of its layers.
    pub shape: Shape,
    /// All its weights, laid out as [`Shape::tensors`] says.
    pub weights: Vec<f32>,
}

impl Tagger {
    /// The dense layer's output for one item's features.
    #[inline(always)]
    fn embed(&self, features: impl Iterator<Item = (u32, f32)>, out: &mut [f32]) {
        let Shape { inputs, dense, .. } = self.shape;
        out.copy_from_slice(&self.weights[inputs * dense..][..dense]);
        for (feature, value) in features {
            add_scaled(out, &self.weights[feature as usize * dense..][..dense], value);
        }
        out.iter_mut().for_each(|value| *value = value.max(0.0));
    }
}

#[inline(always)]
fn add_scaled(sums: &mut [f32], values: &[f32], scale: f32) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += scale * value);
}
