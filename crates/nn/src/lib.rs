//! What small neural networks need on a CPU: kernels, layers, gradients and weight files. It knows
//! nothing of text.

mod adam;
mod kernels;
mod layers;
mod tagger;
mod weights;

pub use adam::Adam;
pub use kernels::{Activation, Matrix, add_product, map_jobs, product, softmax};
pub use layers::{LayerNorm, Linear, normalise};
pub use tagger::{Sequence, Shape, Tagger, Tensor};
pub use weights::{Weights, WeightsError};
