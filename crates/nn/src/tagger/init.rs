//! Starting weights, as Keras chooses them.

use fastrand::Rng;

use super::{Shape, Tagger, Tensor, add_scaled};

impl Tagger {
    /// Glorot-uniform weights, orthogonal recurrent ones, and a bias of one on the forget gates.
    pub fn new(shape: Shape, seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let mut weights = vec![0.0; shape.size()];
        for Tensor { name, shape: [rows, columns], range } in shape.tensors() {
            let values = &mut weights[range];
            if !name.ends_with("bias") {
                let limit = (6.0 / (rows + columns) as f32).sqrt();
                values.fill_with(|| (2.0 * rng.f32() - 1.0) * limit);
            } else if name.starts_with("lstm") {
                values[shape.units..2 * shape.units].fill(1.0);
            }
            if name.ends_with("recurrent") {
                orthonormalise(values, columns);
            }
        }
        Self { shape, weights }
    }
}

/// Gram-Schmidt on the rows.
fn orthonormalise(matrix: &mut [f32], columns: usize) {
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    for start in (0..matrix.len()).step_by(columns) {
        let (done, rest) = matrix.split_at_mut(start);
        let row = &mut rest[..columns];
        for other in done.chunks_exact(columns) {
            let overlap = dot(row, other);
            add_scaled(row, other, -overlap);
        }
        let norm = dot(row, row).sqrt();
        row.iter_mut().for_each(|value| *value /= norm);
    }
}
