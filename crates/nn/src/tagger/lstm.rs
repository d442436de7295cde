//! One direction of an LSTM layer over a batch, and its gradients.
//!
//! Only the recurrent product waits for the step before. The others are one large product each.

use super::add_scaled;
use super::batch::Batch;
use crate::kernels::{Activation, Matrix, Packed, add_product, product};

pub struct Lstm<'a> {
    /// Input weights, recurrent weights and bias.
    pub weights: &'a [f32],
    pub width: usize,
    pub units: usize,
    pub backward: bool,
}

/// What the forward pass leaves for the backward one, a row for each of the batch's.
pub struct Trace {
    gates: Vec<f32>,
    cells: Vec<f32>,
    squashed_cells: Vec<f32>,
    pub outputs: Vec<f32>,
}

impl Lstm<'_> {
    pub fn parts(&self) -> [&[f32]; 3] {
        let (input, rest) = self.weights.split_at(self.width * 4 * self.units);
        let (recurrent, bias) = rest.split_at(self.units * 4 * self.units);
        [input, recurrent, bias]
    }

    pub fn run(&self, batch: &Batch, inputs: &[f32]) -> Trace {
        let (n, [input, recurrent, bias]) = (self.units, self.parts());
        let mut gates = bias.repeat(batch.rows.len());
        add_product(&mut gates, Matrix::new(inputs, self.width), Matrix::new(input, 4 * n));
        let recurrent = Packed::new(Matrix::new(recurrent, 4 * n));
        let [mut cells, mut squashed_cells, mut outputs] =
            [(); 3].map(|()| vec![0.0; batch.rows.len() * n]);
        for (rows, before) in batch.walk(self.backward) {
            if !before.is_empty() {
                let earlier = Matrix::new(&outputs[before.start * n..before.end * n], n);
                recurrent
                    .add_product(&mut gates[rows.start * 4 * n..][..before.len() * 4 * n], earlier);
            }
            for (k, row) in rows.enumerate() {
                let (gates, candidate) = gates[row * 4 * n..][..4 * n].split_at_mut(3 * n);
                Activation::Sigmoid.apply(gates);
                Activation::Tanh.apply(candidate);
                if k < before.len() {
                    cells.copy_within((before.start + k) * n..(before.start + k + 1) * n, row * n);
                }
                let cell = &mut cells[row * n..][..n];
                (0..n).for_each(|u| cell[u] = gates[n + u] * cell[u] + gates[u] * candidate[u]);
                let squashed = &mut squashed_cells[row * n..][..n];
                squashed.copy_from_slice(cell);
                Activation::Tanh.apply(squashed);
                let output = &mut outputs[row * n..][..n];
                (0..n).for_each(|u| output[u] = gates[2 * n + u] * squashed[u]);
            }
        }
        Trace { gates, cells, squashed_cells, outputs }
    }

    /// The gradients of the weights and of the inputs, given that of the outputs.
    pub fn differentiate(
        &self,
        batch: &Batch,
        inputs: &[f32],
        trace: &Trace,
        mut d_outputs: Vec<f32>,
    ) -> [Vec<f32>; 2] {
        let (n, [input, recurrent, _]) = (self.units, self.parts());
        let recurrent = Packed::new(Matrix::new(recurrent, 4 * n).transposed());
        let mut d_gates = vec![0.0; trace.gates.len()];
        let mut earlier_outputs = vec![0.0; trace.outputs.len()];
        let mut d_cells = vec![0.0; batch.steps[0].len() * n];
        let zeros = vec![0.0; n];
        for (rows, before) in batch.walk(self.backward).rev() {
            for (k, row) in rows.clone().enumerate() {
                let gate = |which: usize| &trace.gates[(4 * row + which) * n..][..n];
                let [input, forget, output, candidate] = [0, 1, 2, 3].map(gate);
                let earlier = if k < before.len() {
                    &trace.cells[(before.start + k) * n..][..n]
                } else {
                    &zeros[..n]
                };
                let (squashed, d_output) =
                    (&trace.squashed_cells[row * n..][..n], &d_outputs[row * n..][..n]);
                let (d_cell, d) =
                    (&mut d_cells[k * n..][..n], &mut d_gates[row * 4 * n..][..4 * n]);
                for u in 0..n {
                    let cell =
                        d_cell[u] + d_output[u] * output[u] * (1.0 - squashed[u] * squashed[u]);
                    d[u] = cell * candidate[u] * input[u] * (1.0 - input[u]);
                    d[n + u] = cell * earlier[u] * forget[u] * (1.0 - forget[u]);
                    d[2 * n + u] = d_output[u] * squashed[u] * output[u] * (1.0 - output[u]);
                    d[3 * n + u] = cell * input[u] * (1.0 - candidate[u] * candidate[u]);
                    d_cell[u] = cell * forget[u];
                }
            }
            if !before.is_empty() {
                let span = before.start * n..before.end * n;
                earlier_outputs[rows.start * n..][..span.len()]
                    .copy_from_slice(&trace.outputs[span.clone()]);
                let d = Matrix::new(&d_gates[rows.start * 4 * n..][..before.len() * 4 * n], 4 * n);
                recurrent.add_product(&mut d_outputs[span], d);
            }
        }
        let mut d_weights = vec![0.0; self.weights.len()];
        let (d_input, rest) = d_weights.split_at_mut(input.len());
        let (d_recurrent, d_bias) = rest.split_at_mut(n * 4 * n);
        d_gates.chunks_exact(4 * n).for_each(|row| add_scaled(d_bias, row, 1.0));
        let d_gates = Matrix::new(&d_gates, 4 * n);
        product(d_input, Matrix::new(inputs, self.width).transposed(), d_gates);
        product(d_recurrent, Matrix::new(&earlier_outputs, n).transposed(), d_gates);
        let mut d_inputs = vec![0.0; inputs.len()];
        product(&mut d_inputs, d_gates, Matrix::new(input, 4 * n).transposed());
        [d_weights, d_inputs]
    }
}
