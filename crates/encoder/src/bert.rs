//! The forward pass of BERT, and of RoBERTa, XLM-RoBERTa and DistilBERT, which differ in details.
//!
//! Texts lie end to end with no padding, and only attention looks at where each starts. On one core
//! that ran three times as fast as candle, with a tenth of the dependencies.

use diglot_nn::{Activation, LayerNorm, Linear, Matrix, product, softmax};
use serde::Deserialize;

use crate::source::{Error, Module};
use crate::table::{TokenTable, add};

const CONFIG: &str = "config.json";

/// `config.json`. The aliases are DistilBERT's.
#[derive(Deserialize)]
struct Config {
    #[serde(alias = "n_layers")]
    num_hidden_layers: usize,
    #[serde(alias = "n_heads")]
    num_attention_heads: usize,
    #[serde(alias = "hidden_dim")]
    intermediate_size: usize,
    #[serde(alias = "activation")]
    hidden_act: String,
    max_position_embeddings: usize,
    layer_norm_eps: Option<f32>,
    pad_token_id: Option<usize>,
    position_embedding_type: Option<String>,
}

/// What a family calls the list of layers, then each part of a [`Layer`] in the order of its fields.
type Names = [&'static str; 9];

const BERT: Names = [
    "encoder.layer",
    "attention.self.query",
    "attention.self.key",
    "attention.self.value",
    "attention.output.dense",
    "attention.output.LayerNorm",
    "intermediate.dense",
    "output.dense",
    "output.LayerNorm",
];

const DISTILBERT: Names = [
    "transformer.layer",
    "attention.q_lin",
    "attention.k_lin",
    "attention.v_lin",
    "attention.out_lin",
    "sa_layer_norm",
    "ffn.lin1",
    "ffn.lin2",
    "output_layer_norm",
];

struct Layer {
    query: Linear,
    key: Linear,
    value: Linear,
    mix: Linear,
    attention_norm: LayerNorm,
    widen: Linear,
    narrow: Linear,
    output_norm: LayerNorm,
}

/// Everything between the token table and the pooling.
pub struct Bert {
    width: usize,
    heads: usize,
    activation: Activation,
    /// What is added to the token at each position.
    positions: Vec<f32>,
    input_norm: LayerNorm,
    layers: Vec<Layer>,
}

impl Bert {
    pub fn load(module: &Module, table: &TokenTable) -> Result<Self, Error> {
        let unsupported = |what: &str| Error::invalid(CONFIG, format!("{what} is not supported"));
        let config: serde_json::Value = module.settings(CONFIG)?;
        let (names, is_roberta) = match config["model_type"].as_str().unwrap_or("bert") {
            "bert" => (BERT, false),
            "roberta" | "xlm-roberta" | "camembert" => (BERT, true),
            "distilbert" => (DISTILBERT, false),
            other => return Err(unsupported(&format!("the model type {other}"))),
        };
        let config = Config::deserialize(config).map_err(|error| Error::invalid(CONFIG, error))?;
        let activation = match config.hidden_act.as_str() {
            "gelu" => Activation::Gelu,
            "gelu_new" | "gelu_pytorch_tanh" => Activation::TanhGelu,
            "relu" => Activation::Relu,
            other => return Err(unsupported(&format!("the activation {other}"))),
        };
        if let Some(kind) = config.position_embedding_type.filter(|kind| kind != "absolute") {
            return Err(unsupported(&format!("the position embedding {kind}")));
        }
        let TokenTable { weights, prefix, width, .. } = table;
        let (width, heads, inner) = (*width, config.num_attention_heads, config.intermediate_size);
        if !width.is_multiple_of(heads) {
            return Err(unsupported(&format!("a width of {width} with {heads} heads")));
        }

        let embedding = |name: &str| format!("{prefix}embeddings.{name}");
        let shape = [config.max_position_embeddings, width];
        let mut positions = weights.read(&embedding("position_embeddings.weight"), &shape)?;
        if is_roberta {
            // RoBERTa numbers its positions from after the padding token's.
            let unused = config.pad_token_id.unwrap_or(1).saturating_add(1).min(shape[0]);
            positions.drain(..unused * width);
        }
        let types = embedding("token_type_embeddings.weight");
        if weights.shape(&types).is_some() {
            let first = weights.row(&types, 0)?;
            positions.chunks_mut(width).for_each(|position| add(position, &first));
        }

        let epsilon = config.layer_norm_eps.unwrap_or(1e-12);
        let norm = |name: &str| LayerNorm::load(weights, name, width, epsilon);
        let layer = |number: usize| {
            let [_, query, key, value, mix, attention_norm, widen, narrow, output_norm] =
                names.map(|part| format!("{prefix}{}.{number}.{part}", names[0]));
            Ok(Layer {
                query: Linear::load(weights, &query, width, width)?,
                key: Linear::load(weights, &key, width, width)?,
                value: Linear::load(weights, &value, width, width)?,
                mix: Linear::load(weights, &mix, width, width)?,
                attention_norm: norm(&attention_norm)?,
                widen: Linear::load(weights, &widen, width, inner)?,
                narrow: Linear::load(weights, &narrow, inner, width)?,
                output_norm: norm(&output_norm)?,
            })
        };
        let layers = (0..config.num_hidden_layers).map(layer).collect::<Result<_, Error>>()?;
        let input_norm = norm(&embedding("LayerNorm"))?;
        Ok(Self { width, heads, activation, positions, input_norm, layers })
    }

    /// The most tokens that a text can have.
    pub fn max_tokens(&self) -> usize {
        self.positions.len() / self.width
    }

    /// Takes each text's token vectors, and gives the same tokens' vectors in their context.
    pub fn forward(&self, mut texts: Vec<Vec<f32>>) -> Vec<Vec<f32>> {
        texts.iter_mut().for_each(|text| add(text, &self.positions));
        let mut end = 0;
        let spans = texts.iter().map(|text| {
            end += text.len();
            end - text.len()..end
        });
        let spans: Vec<_> = spans.collect();
        let mut states = texts.concat();
        self.input_norm.apply(&mut states);
        for layer in &self.layers {
            let inputs = [&layer.query, &layer.key, &layer.value].map(|map| map.apply(&states));
            let mut attended = vec![0.0; states.len()];
            for span in spans.iter().filter(|span| !span.is_empty()) {
                let inputs = inputs.each_ref().map(|all| &all[span.clone()]);
                self.attend(inputs, &mut attended[span.clone()]);
            }
            add(&mut states, &layer.mix.apply(&attended));
            layer.attention_norm.apply(&mut states);
            let mut inner = layer.widen.apply(&states);
            self.activation.apply(&mut inner);
            add(&mut states, &layer.narrow.apply(&inner));
            layer.output_norm.apply(&mut states);
        }
        spans.into_iter().map(|span| states[span].to_vec()).collect()
    }

    /// Self-attention within one text, from its queries, keys and values.
    fn attend(&self, inputs: [&[f32]; 3], out: &mut [f32]) {
        let (tokens, size) = (out.len() / self.width, self.width / self.heads);
        let scale = (size as f32).sqrt().recip();
        let (mut scores, mut mixed) = (vec![0.0; tokens * tokens], vec![0.0; tokens * size]);
        for first in (0..self.width).step_by(size) {
            let [queries, keys, values] =
                inputs.map(|input| Matrix::new(input, self.width).columns(first, size));
            product(&mut scores, queries, keys.transposed());
            scores.iter_mut().for_each(|score| *score *= scale);
            scores.chunks_mut(tokens).for_each(softmax);
            product(&mut mixed, Matrix::new(&scores, tokens), values);
            for (row, part) in out.chunks_mut(self.width).zip(mixed.chunks(size)) {
                row[first..first + size].copy_from_slice(part);
            }
        }
    }
}
