//! The whole model, from texts to vectors.

use std::sync::Arc;

use serde_json::Value;

use crate::bert::Bert;
use crate::head::Head;
use crate::source::{Error, Module, Source};
use crate::table::TokenTable;

/// Texts that go through the layers together: enough rows to keep the matrix kernel busy.
const BATCH: usize = 12;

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
        let batches: Vec<&[&str]> = texts.chunks(BATCH).collect();
        let mut vectors = Vec::with_capacity(texts.len());
        for batch in diglot_nn::map_jobs(&batches, |batch| self.encode_batch(batch)) {
            vectors.extend(batch?);
        }
        Ok(vectors)
    }

    fn encode_batch(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, Error> {
        let mut inputs = vec![Vec::new(); texts.len()];
        for (input, text) in inputs.iter_mut().zip(texts) {
            for token in self.table.sequence(text, self.max_tokens)? {
                input.extend(self.table.vector(token)?);
            }
        }
        Ok(self.bert.forward(inputs).iter().map(|states| self.head.apply(states)).collect())
    }
}
