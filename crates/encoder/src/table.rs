//! A model's tokens and their vectors.

use std::borrow::Cow;

use diglot_nn::{Weights, normalise};
use foldhash::HashMap;
use rayon::prelude::*;
use serde::Deserialize;
use tokenizers::{PostProcessor, Tokenizer, TruncationDirection};

use crate::source::{Error, Module, Source};

const TOKENIZER: &str = "tokenizer.json";
const TABLE: &str = "embeddings.word_embeddings.weight";

/// `sentence_bert_config.json`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct TextSettings {
    pub max_seq_length: Option<usize>,
    do_lower_case: bool,
}

/// The first layer of a model, in which a multilingual one already keeps translations close together.
/// Its rows stay on disk until they are needed.
pub struct TokenTable {
    tokenizer: Tokenizer,
    pub(crate) settings: TextSettings,
    pub(crate) weights: Weights,
    /// What the tensors' names start with: `bert.`, say, if the model was saved with a task's head.
    pub(crate) prefix: String,
    pub(crate) width: usize,
}

impl TokenTable {
    /// Opens a model's tokenizer and weights.
    pub fn open(source: &dyn Source) -> Result<Self, Error> {
        let (module, _) = Module::list(source)?;
        let settings = module.optional("sentence_bert_config.json")?.unwrap_or_default();
        let invalid = |error| Error::invalid(TOKENIZER, error);
        let mut tokenizer = Tokenizer::from_file(module.path(TOKENIZER)?).map_err(invalid)?;
        tokenizer.with_padding(None).with_truncation(None).map_err(invalid)?;
        let weights = module.weights()?;
        let prefix = weights.names().find_map(|name| name.strip_suffix(TABLE)).map(String::from);
        let prefix = prefix.ok_or_else(|| {
            Error::invalid("model.safetensors", format!("no {TABLE}: not a BERT-family model"))
        })?;
        let width = weights.row(&format!("{prefix}{TABLE}"), 0)?.len();
        Ok(Self { tokenizer, settings, weights, prefix, width })
    }

    /// For each text, the sum of its tokens' unit vectors. A token weighs less the more of these
    /// texts have it, so they should be a fair sample of one language.
    pub fn encode(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, Error> {
        let tokens = |text: &&str| Ok(self.tokenize(text)?.get_ids().to_vec());
        let texts: Vec<Vec<u32>> = texts.par_iter().map(tokens).collect::<Result<_, Error>>()?;
        let mut frequencies = HashMap::<u32, usize>::default();
        for mut distinct in texts.iter().cloned() {
            distinct.sort_unstable();
            distinct.dedup();
            distinct.into_iter().for_each(|token| *frequencies.entry(token).or_default() += 1);
        }
        let mut vectors = HashMap::default();
        for (token, frequency) in frequencies {
            let mut vector = self.vector(token)?;
            normalise(&mut vector);
            let idf = ((texts.len() + 1) as f32 / frequency as f32).ln();
            vector.iter_mut().for_each(|value| *value *= idf);
            vectors.insert(token, vector);
        }
        let sum = |tokens: &Vec<u32>| {
            let mut sum = vec![0.0; self.width];
            tokens.iter().for_each(|token| add(&mut sum, &vectors[token]));
            sum
        };
        Ok(texts.par_iter().map(sum).collect())
    }

    /// The spelling and number of every token, in the order of their numbers.
    pub fn vocabulary(&self) -> Vec<(String, u32)> {
        let mut tokens: Vec<_> = self.tokenizer.get_vocab(false).into_iter().collect();
        tokens.sort_unstable_by_key(|&(_, number)| number);
        tokens
    }

    pub(crate) fn vector(&self, token: u32) -> Result<Vec<f32>, Error> {
        Ok(self.weights.row(&format!("{}{TABLE}", self.prefix), token as usize)?)
    }

    /// The start of a text between the model's special tokens, `limit` tokens at most in all.
    pub fn sequence(&self, text: &str, limit: usize) -> Result<Vec<u32>, Error> {
        let special = self.tokenizer.get_post_processor().map_or(0, |p| p.added_tokens(false));
        let mut tokens = self.tokenize(text)?;
        tokens.truncate(limit.saturating_sub(special), 0, TruncationDirection::Right);
        tokens.take_overflowing();
        let framed = self.tokenizer.post_process(tokens, None, true);
        let framed = framed.map_err(|error| Error::invalid(TOKENIZER, error))?;
        Ok(framed.get_ids().iter().copied().take(limit).collect())
    }

    fn tokenize(&self, text: &str) -> Result<tokenizers::Encoding, Error> {
        let text = text.trim();
        let text: Cow<str> =
            if self.settings.do_lower_case { text.to_lowercase().into() } else { text.into() };
        self.tokenizer.encode_fast(&*text, false).map_err(|error| Error::invalid(TOKENIZER, error))
    }
}

pub(crate) fn add(sum: &mut [f32], term: &[f32]) {
    sum.iter_mut().zip(term).for_each(|(sum, term)| *sum += term);
}
