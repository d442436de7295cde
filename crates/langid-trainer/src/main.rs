//! Trains the language identifier that `diglot-extract` embeds.
//!
//! The features and the file format are that crate's own source files. Depending on the crate
//! would make the trainer need the model that it is there to build.

mod corpus;
#[path = "../../extract/src/langid/features.rs"]
mod features;
#[path = "../../extract/src/langid/model.rs"]
mod model;
mod network;

use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::corpus::Corpus;
use crate::model::Model;
use crate::network::Network;

const USAGE: &str = "usage: diglot-langid-trainer TEXT_FOLDER MODEL_FILE STEPS [--hold-out]";
const LEARNING_RATE: f32 = 0.4;
const FEATURE_DROPOUT: f32 = 0.2;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (folder, output, steps, hold_out) = match &arguments[..] {
        [folder, output, steps] => (folder, output, steps, false),
        [folder, output, steps, flag] if flag == "--hold-out" => (folder, output, steps, true),
        _ => bail!(USAGE),
    };
    let tags: Vec<&str> = include_str!("../languages.txt").split_whitespace().collect();
    let corpus = Corpus::read(Path::new(folder), &tags, hold_out)?;
    let file = train(&corpus, tags.len(), steps.parse().context(USAGE)?).to_file(&tags);
    std::fs::write(output, &file).with_context(|| format!("cannot write {output}"))?;

    let model = Model::parse(&file).context("the model does not read back")?;
    println!("{} languages, {} bytes, {} to the nat", model.langs.len(), file.len(), model.nat);
    if hold_out {
        let [whole, short] = [usize::MAX, 30].map(|length| accuracy(&model, &corpus, length));
        println!("held-out accuracy: {whole:.4} on lines, {short:.4} on 30 characters");
    }
    Ok(())
}

fn train(corpus: &Corpus, labels: usize, steps: u32) -> Network {
    let mut random = fastrand::Rng::with_seed(1);
    let mut network = Network::new(labels, &mut random);
    let mut buckets = Vec::new();
    for step in 0..steps {
        let (label, crop) = corpus.draw(&mut random);
        features::find_features(crop, &mut buckets);
        buckets.retain(|_| random.f32() >= FEATURE_DROPOUT);
        network.learn(&buckets, label, LEARNING_RATE * (1.0 - step as f32 / steps as f32));
    }
    network
}

/// The share of held-out lines, cut to `length`, that the stored model gets right.
fn accuracy(model: &Model, corpus: &Corpus, length: usize) -> f64 {
    let mut buckets = Vec::new();
    let right = corpus.held_out.iter().filter(|(label, line)| {
        features::find_features(&line[..line.len().min(length)], &mut buckets);
        model.best(&model.embed(&buckets)) == *label
    });
    right.count() as f64 / corpus.held_out.len() as f64
}
