//! Sentence vectors from a BERT-family model in the layout of Hugging Face and sentence-transformers.
//!
//! A [`TokenTable`] is cheap: it only adds up the model's token vectors. A [`Transformer`] runs the
//! whole model. Both read their files from a [`Source`], so this crate opens no socket.

mod bert;
mod head;
mod source;
mod table;
mod transformer;

pub use source::{Error, Source};
pub use table::TokenTable;
pub use transformer::Transformer;
