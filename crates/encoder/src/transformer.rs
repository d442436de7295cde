//! The whole model, from texts to vectors.

use std::sync::Arc;

use serde_json::Value;

use crate::bert::Bert;
use crate::head::Head;
use crate::source::{Error, Module, Source};
use crate::table::TokenTable;

/// Tokens that go through the layers together: enough rows to keep the matrix kernel busy.
const BATCH: usize = 384;

/// A sentence encoder that gives the vectors that sentence-transformers gives.
pub struct Transformer {
    table: Arc<TokenTable>,
    bert: Bert,
    head: Head,
    max_tokens: usize,
}

impl Transformer {
    /// Loads the rest of the model that `table` was opened from.
    pub fn open(source: &dyn Source, table: Arc<TokenTable>) -> Result<Self, Error> {
        let (module, later) = Module::list(source)?;
        let (bert, head) = (Bert::load(&module, &table)?, Head::load(&later, table.width)?);
        let limit = match table.settings.max_seq_length {
            Some(limit) => Some(limit),
            None => module
                .optional::<Value>("tokenizer_config.json")?
                .and_then(|config| config["model_max_length"].as_u64()?.try_into().ok()),
        };
        let max_tokens = limit.unwrap_or(usize::MAX).min(bert.max_tokens());
        Ok(Self { table, bert, head, max_tokens })
    }

    /// A vector for each text. Tokens beyond the model's limit are ignored.
    pub fn encode(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, Error> {
        let sequences = texts.iter().map(|text| self.table.sequence(text, self.max_tokens));
        self.encode_tokens(&sequences.collect::<Result<Vec<_>, _>>()?)
    }

    /// A vector for each [`TokenTable::sequence`].
    pub fn encode_tokens(&self, sequences: &[Vec<u32>]) -> Result<Vec<Vec<f32>>, Error> {
        let mut tokens = 0;
        let is_full = |sequence: &Vec<u32>| {
            tokens = if tokens >= BATCH { 0 } else { tokens } + sequence.len();
            tokens >= BATCH
        };
        let batches: Vec<&[Vec<u32>]> = sequences.split_inclusive(is_full).collect();
        let mut vectors = Vec::with_capacity(sequences.len());
        for batch in diglot_nn::map_jobs(&batches, |batch| self.encode_batch(batch)) {
            vectors.extend(batch?);
        }
        Ok(vectors)
    }

    fn encode_batch(&self, sequences: &[Vec<u32>]) -> Result<Vec<Vec<f32>>, Error> {
        let mut inputs = vec![Vec::new(); sequences.len()];
        for (input, sequence) in inputs.iter_mut().zip(sequences) {
            for &token in sequence {
                input.extend(self.table.vector(token)?);
            }
        }
        Ok(self.bert.forward(inputs).iter().map(|states| self.head.apply(states)).collect())
    }
}
