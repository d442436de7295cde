//! Training either kind of model, an epoch at a time.

use std::path::{Path, PathBuf};

use diglot_extract::content::{FEATURES, Kind, Model};
use diglot_nn::{Adam, Sequence, Shape, Tagger};
use fastrand::Rng;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use crate::cue_weights;
use crate::dataset::{Dataset, sequences};
use crate::files::{self, Result, fault, read_model};
use crate::metrics::Metrics;
use crate::run_folder::{Epoch, RunFolder, State};

/// How to train. What is `None` takes the default for the kind of the pages.
#[derive(Clone, Debug, Default)]
pub struct Training {
    /// Bidirectional LSTM layers.
    pub num_layers: Option<usize>,
    /// Units of each direction of each of those.
    pub hidden_units: Option<usize>,
    /// Units of the dense layer before them.
    pub dense_size: Option<usize>,
    /// The share of the last layer's output that is dropped.
    pub dropout: Option<f32>,
    /// Passes over the training pages.
    pub epochs: Option<usize>,
    /// Pages in a batch.
    pub batch_size: Option<usize>,
    /// Epochs between checkpoints.
    pub interval: Option<usize>,
    /// Fixes the starting weights, the order of the pages and the dropout.
    pub seed: u64,
}

#[derive(Serialize)]
struct Recipe {
    num_layers: usize,
    hidden_units: usize,
    dense_size: usize,
    dropout: f64,
    epochs: usize,
    batch_size: usize,
    interval: usize,
    seed: u64,
    rate: f64,
    /// What the rate is multiplied by after each epoch.
    decay: f64,
}

const PUBLISHED: Recipe = Recipe {
    num_layers: 2,
    hidden_units: 256,
    dense_size: 256,
    dropout: 0.5,
    epochs: 20,
    batch_size: 16,
    interval: 5,
    seed: 0,
    rate: 0.001,
    decay: 1.0,
};
const COMPACT: Recipe = Recipe {
    num_layers: 1,
    hidden_units: 16,
    dense_size: 32,
    dropout: 0.1,
    epochs: 12,
    batch_size: 8,
    interval: 1,
    seed: 0,
    rate: 0.008,
    decay: 0.75,
};

impl Training {
    fn recipe(&self, usual: Recipe) -> Recipe {
        Recipe {
            num_layers: self.num_layers.unwrap_or(usual.num_layers),
            hidden_units: self.hidden_units.unwrap_or(usual.hidden_units),
            dense_size: self.dense_size.unwrap_or(usual.dense_size),
            dropout: self
                .dropout
                .map_or(usual.dropout, |share| (f64::from(share) * 1e6).round() / 1e6),
            epochs: self.epochs.unwrap_or(usual.epochs),
            batch_size: self.batch_size.unwrap_or(usual.batch_size),
            interval: self.interval.unwrap_or(usual.interval),
            seed: self.seed,
            ..usual
        }
    }
}

/// How far a run is.
pub enum Progress<'a> {
    /// An earlier start finished this many epochs.
    Resumed(usize),
    /// An epoch is finished, of this many.
    Finished(&'a Epoch, usize),
}

/// The checkpoint that was kept.
#[derive(Debug, Serialize)]
pub struct Outcome {
    /// Its file.
    pub model: PathBuf,
    /// The epoch with the best mean F1 on the dev split, or else the last.
    pub epoch: usize,
    /// Its metrics on the dev split, if there is one.
    pub dev: Option<Metrics>,
    /// Its metrics on the test split, if there is one.
    pub test: Option<Metrics>,
}

/// Trains on the prepared pages in `data`, or carries on where `working_dir` left off.
pub fn train(
    data: &Path,
    working_dir: &Path,
    training: &Training,
    report: &dyn Fn(Progress),
) -> Result<Outcome> {
    let (dataset, checksum) = Dataset::load(data)?;
    let (kind, inputs, recipe, [train, dev, test]) = match dataset {
        Dataset::Leaves(vocabulary, mut splits) => {
            balance_classes(&mut splits[0]);
            let inputs = vocabulary.inputs();
            (Kind::Leaves(vocabulary), inputs, training.recipe(PUBLISHED), splits)
        }
        Dataset::Blocks([train, dev, test]) => {
            let (weights, train) = cue_weights::fit(&train, training.seed);
            let splits = [train, sequences(&dev, &weights), sequences(&test, &weights)];
            (Kind::Blocks(weights), FEATURES, training.recipe(COMPACT), splits)
        }
    };
    for (class, name) in [(true, "content"), (false, "boilerplate")] {
        if !train.iter().flat_map(|page| &page.labels).any(|&label| (label > 0.5) == class) {
            return Err(fault(data, format!("the train split has no {name} to learn from")));
        }
    }
    let Recipe { num_layers: layers, hidden_units: units, dense_size: dense, .. } = recipe;
    let shape = Shape { inputs, dense, layers, units, skip: matches!(kind, Kind::Blocks(_)) };
    let mut model = Model { tagger: Tagger::new(shape, recipe.seed), kind };

    // More epochs, or checkpoints at other times, are still the same run.
    let run = xxh3_64(
        format!("{:?}", (checksum, shape, recipe.dropout, recipe.batch_size, recipe.seed))
            .as_bytes(),
    );
    let folder = RunFolder(working_dir);
    let resumed =
        folder.resume(run)?.inspect(|state| report(Progress::Resumed(state.epochs.len())));
    let fresh = || State {
        run,
        weights: model.tagger.weights.clone(),
        adam: Adam::new(shape.size()),
        epochs: Vec::new(),
    };
    let mut state = resumed.unwrap_or_else(fresh);
    model.tagger.weights.clone_from(&state.weights);
    folder.write_settings(&recipe)?;
    for number in state.epochs.len() + 1..=recipe.epochs {
        let loss = run_epoch(&mut model.tagger, &mut state.adam, &train, &recipe, number);
        let saved = number % recipe.interval == 0 || number == recipe.epochs;
        let epoch = Epoch {
            number,
            loss,
            saved,
            dev: saved.then(|| Metrics::measure(&model.tagger, &dev)).flatten(),
        };
        state.epochs.push(epoch);
        state.weights.clone_from(&model.tagger.weights);
        folder.record(&state, &model)?;
        report(Progress::Finished(&epoch, recipe.epochs));
    }

    let merit = |epoch: &&Epoch| epoch.dev.map_or(0.0, |dev| dev.mean_f1());
    let best = state
        .epochs
        .iter()
        .filter(|epoch| epoch.saved)
        .max_by(|a, b| merit(a).total_cmp(&merit(b)));
    let best =
        best.ok_or_else(|| fault(working_dir, "no checkpoint was saved yet; ask for more epochs"))?;
    let (model, path) =
        (read_model(&folder.checkpoint(best.number))?, working_dir.join("model.safetensors"));
    files::write(&path, model.to_bytes())?;
    Ok(Outcome {
        model: path,
        epoch: best.number,
        dev: best.dev,
        test: Metrics::measure(&model.tagger, &test),
    })
}

/// Weighs the leaves so that the two classes count alike.
fn balance_classes(pages: &mut [Sequence]) {
    let mut counts = [0.0f32; 2];
    pages
        .iter()
        .flat_map(|page| &page.labels)
        .for_each(|&label| counts[usize::from(label > 0.5)] += 1.0);
    let weight = |&label: &f32| (counts[0] + counts[1]) / (2.0 * counts[usize::from(label > 0.5)]);
    pages.iter_mut().for_each(|page| page.weights = page.labels.iter().map(weight).collect());
}

/// Seeded by its number alone, so that it is the same in a run that was resumed.
fn run_epoch(
    tagger: &mut Tagger,
    adam: &mut Adam,
    pages: &[Sequence],
    recipe: &Recipe,
    number: usize,
) -> f32 {
    let mut rng =
        Rng::with_seed(xxh3_64([recipe.seed, number as u64].map(u64::to_le_bytes).as_flattened()));
    let mut order: Vec<&Sequence> = pages.iter().collect();
    rng.shuffle(&mut order);
    let rate = (recipe.rate * recipe.decay.powi(number as i32 - 1)) as f32;
    // Batches of even size, since a last one of two pages would jolt the weights before each checkpoint.
    let batches = order.len().div_ceil(recipe.batch_size);
    let losses = (0..batches).map(|batch| {
        let pages = &order[batch * order.len() / batches..(batch + 1) * order.len() / batches];
        let (loss, gradient) = tagger.gradient(pages, recipe.dropout as f32, rng.u64(..));
        adam.step(&mut tagger.weights, &gradient, rate);
        loss
    });
    losses.sum::<f32>() / batches as f32
}
