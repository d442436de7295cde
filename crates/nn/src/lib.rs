//! What small neural networks need on a CPU: matrix kernels and weight files. It knows nothing of text.

mod kernels;
mod layers;
mod weights;

pub use kernels::{Activation, Matrix, add_product, map_jobs, product, softmax};
pub use layers::{LayerNorm, Linear, normalise};
pub use weights::{Weights, WeightsError};
