//! From the vectors of a text's tokens to one vector: pooling, dense layers and normalisation.

use diglot_nn::{Activation, Linear, normalise};
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::source::{Error, Module};
use crate::table::add;

const CONFIG: &str = "config.json";

#[derive(Clone, Copy)]
enum Pooling {
    First,
    Max,
    Mean,
    /// The sum, over the root of the number of tokens.
    RootMean,
}

/// Each pooling's name and its older flag, in the order in which flagged ones are joined.
const POOLINGS: [(Pooling, &str, &str); 4] = [
    (Pooling::First, "cls", "pooling_mode_cls_token"),
    (Pooling::Max, "max", "pooling_mode_max_tokens"),
    (Pooling::Mean, "mean", "pooling_mode_mean_tokens"),
    (Pooling::RootMean, "mean_sqrt_len_tokens", "pooling_mode_mean_sqrt_len_tokens"),
];

impl Pooling {
    fn load(module: &Module) -> Result<Vec<Self>, Error> {
        let config: Map<String, Value> = module.settings(CONFIG)?;
        let invalid = |cause: &str| Error::invalid(&module.name(CONFIG), cause);
        let mut names: Vec<&str> = match config.get("pooling_mode") {
            Some(Value::String(name)) => vec![name],
            Some(Value::Array(names)) => names.iter().filter_map(Value::as_str).collect(),
            _ => Vec::new(),
        };
        if names.is_empty() {
            let flags = config.iter().filter(|&(k, v)| k.starts_with("pooling_mode_") && v == true);
            names = flags.map(|(flag, _)| flag.as_str()).collect();
            names.sort_by_key(|name| POOLINGS.iter().position(|known| known.2 == *name));
        }
        if names.is_empty() {
            return Err(invalid("no pooling mode is set"));
        }
        let find = |name: &str| {
            let known = POOLINGS.iter().find(|known| known.1 == name || known.2 == name);
            known.map(|known| known.0).ok_or_else(|| invalid(&format!("{name} is not supported")))
        };
        names.into_iter().map(find).collect()
    }

    fn apply(self, states: &[f32], width: usize) -> Vec<f32> {
        let mut tokens = states.chunks(width);
        let count = tokens.len().max(1) as f32;
        let mut pooled = tokens.next().map_or_else(|| vec![0.0; width], <[f32]>::to_vec);
        match self {
            Self::First => {}
            Self::Max => tokens.for_each(|token| {
                pooled.iter_mut().zip(token).for_each(|(most, value)| *most = value.max(*most));
            }),
            Self::Mean | Self::RootMean => {
                tokens.for_each(|token| add(&mut pooled, token));
                let divisor = if matches!(self, Self::Mean) { count } else { count.sqrt() };
                pooled.iter_mut().for_each(|value| *value /= divisor);
            }
        }
        pooled
    }
}

#[derive(Deserialize)]
struct DenseConfig {
    out_features: usize,
    activation_function: String,
}

enum Step {
    Dense(Box<Linear>, Activation),
    Normalise,
}

/// The modules that follow the transformer.
pub struct Head {
    width: usize,
    poolings: Vec<Pooling>,
    steps: Vec<Step>,
}

impl Head {
    /// With no modules it takes the mean, as sentence-transformers does for a plain BERT model.
    pub fn load(modules: &[Module], width: usize) -> Result<Self, Error> {
        let (poolings, modules) = match modules {
            [first, rest @ ..] if first.kind == "Pooling" => (Pooling::load(first)?, rest),
            _ => (vec![Pooling::Mean], modules),
        };
        let (mut steps, mut inputs) = (Vec::new(), width * poolings.len());
        for module in modules {
            match module.kind.as_str() {
                "Dense" => {
                    let config: DenseConfig = module.settings(CONFIG)?;
                    let name = &config.activation_function;
                    let activation = activation(name).ok_or_else(|| {
                        Error::invalid(&module.name(CONFIG), format!("{name} is not supported"))
                    })?;
                    let linear =
                        Linear::load(&module.weights()?, "linear", inputs, config.out_features)?;
                    inputs = config.out_features;
                    steps.push(Step::Dense(Box::new(linear), activation));
                }
                "Normalize" => steps.push(Step::Normalise),
                "Dropout" => {}
                other => {
                    let cause = format!("the module {other} is not supported");
                    return Err(Error::invalid("modules.json", cause));
                }
            }
        }
        Ok(Self { width, poolings, steps })
    }

    pub fn apply(&self, states: &[f32]) -> Vec<f32> {
        let mut vector: Vec<f32> =
            self.poolings.iter().flat_map(|pooling| pooling.apply(states, self.width)).collect();
        for step in &self.steps {
            match step {
                Step::Dense(linear, activation) => {
                    vector = linear.apply(&vector);
                    activation.apply(&mut vector);
                }
                Step::Normalise => normalise(&mut vector),
            }
        }
        vector
    }
}

/// The activation that a PyTorch class computes.
fn activation(class: &str) -> Option<Activation> {
    Some(match class.rsplit('.').next()? {
        "Identity" => Activation::Identity,
        "Tanh" => Activation::Tanh,
        "ReLU" => Activation::Relu,
        "GELU" => Activation::Gelu,
        "Sigmoid" => Activation::Sigmoid,
        _ => return None,
    })
}
