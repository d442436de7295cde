//! `diglot boilernet`.

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, anyhow};
use diglot_boilernet::{Epoch, Items, Preparation, Progress, Split, Training};
use diglot_extract::content::{Kind, Model};
use diglot_job::reader::thread_pool;

use super::output::Output;
use super::say;

/// Train and apply models that tell a page's main content from its boilerplate
#[derive(clap::Args)]
#[command(after_help = "Example:\n  diglot boilernet preprocess pages -s splits --save data\n  \
    diglot boilernet train data --working_dir run\n  diglot extract --boilerplate-model run/model.safetensors site.warc.gz")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
    /// How many threads work [default: one for each core]
    #[arg(long, global = true, value_name = "N")]
    threads: Option<usize>,
}

#[derive(clap::Subcommand)]
enum Command {
    Preprocess(Preprocess),
    Train(Train),
    Eval(Eval),
    Annotate(Annotate),
}

/// Turn labelled pages into training data
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  diglot boilernet preprocess pages -s splits -w 1000 -t 50 --save data"
)]
struct Preprocess {
    /// Folders of HTML labelled with __boilernet_label, or JSON Lines with html and its main text
    #[arg(required = true, value_name = "DIRS")]
    inputs: Vec<PathBuf>,
    /// A folder with train_set.txt, dev_set.txt and test_set.txt [default: every page trains]
    #[arg(short, long = "split_dir", alias = "split-dir", value_name = "SPLIT_DIR")]
    split_dir: Option<PathBuf>,
    /// Without a split folder, the share of the sites that choose the checkpoint
    #[arg(long, value_name = "SHARE", default_value_t = 0.0, conflicts_with = "split_dir", value_parser = share)]
    holdout: f32,
    /// What the model will label: leaves, as published, or blocks, as the built-in model does
    #[arg(long, value_parser = ["leaves", "blocks"], default_value = "leaves")]
    kind: String,
    /// Prepare the pages as this model reads them, to score it with eval
    #[arg(long, value_name = "MODEL", conflicts_with_all = ["kind", "num_words", "num_tags"])]
    like: Option<PathBuf>,
    /// Keep only the commonest words of leaves [default: all]
    #[arg(short = 'w', long = "num_words", alias = "num-words")]
    num_words: Option<usize>,
    /// Keep only the commonest tags of leaves [default: all]
    #[arg(short = 't', long = "num_tags", alias = "num-tags")]
    num_tags: Option<usize>,
    /// The folder to write to
    #[arg(long, value_name = "DIR", default_value = "result")]
    save: PathBuf,
}

/// Train a model; the same command carries on after an interruption
#[derive(clap::Args)]
#[command(
    after_help = "Defaults are for leaves, and then for blocks.\n\nExample:\n  diglot boilernet train data -e 50 --interval 1 --working_dir run"
)]
struct Train {
    /// The folder that preprocess wrote
    #[arg(value_name = "DATA_DIR")]
    data: PathBuf,
    /// Bidirectional LSTM layers [default: 2, 1]
    #[arg(short = 'l', long = "num_layers", alias = "num-layers", value_name = "N")]
    num_layers: Option<NonZeroUsize>,
    /// Units of each direction [default: 256, 16]
    #[arg(short = 'u', long = "hidden_units", alias = "hidden-units", value_name = "N")]
    hidden_units: Option<NonZeroUsize>,
    /// The share of the last layer's output that is dropped [default: 0.5, 0.1]
    #[arg(short, long, value_name = "SHARE", value_parser = share)]
    dropout: Option<f32>,
    /// Units of the dense layer [default: 256, 32]
    #[arg(short = 's', long = "dense_size", alias = "dense-size", value_name = "N")]
    dense_size: Option<NonZeroUsize>,
    /// Passes over the training pages [default: 20, 12]
    #[arg(short, long, value_name = "N")]
    epochs: Option<NonZeroUsize>,
    /// Pages in a batch [default: 16, 8]
    #[arg(short, long = "batch_size", alias = "batch-size", value_name = "N")]
    batch_size: Option<NonZeroUsize>,
    /// Score and save a checkpoint after this many epochs [default: 5, 1]
    #[arg(long, value_name = "N")]
    interval: Option<NonZeroUsize>,
    /// The folder for the log, the checkpoints and the model that is kept
    #[arg(
        long = "working_dir",
        alias = "working-dir",
        value_name = "DIR",
        default_value = "train"
    )]
    working_dir: PathBuf,
    /// Fixes the starting weights, the order of the pages and the dropout
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

/// Score a model on prepared pages
#[derive(clap::Args)]
#[command(after_help = "Example:\n  diglot boilernet eval data --model run/model.safetensors")]
struct Eval {
    /// The folder that preprocess wrote
    #[arg(value_name = "DATA_DIR")]
    data: PathBuf,
    /// The model [default: the built-in one]
    #[arg(short, long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// The pages to score on
    #[arg(long, value_parser = Split::ALL.map(Split::name), default_value = "test")]
    split: String,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

/// Write a page back with each leaf labelled
#[derive(clap::Args)]
#[command(after_help = "Example:\n  diglot boilernet annotate page.html --view -o labelled.html")]
struct Annotate {
    /// An HTML file
    page: PathBuf,
    /// The model [default: the built-in one]
    #[arg(short, long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// Highlight the content, and leave out all that could run or load
    #[arg(long)]
    view: bool,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

fn share(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|share| (0.0..1.0).contains(share))
        .ok_or("expected a number from 0 to under 1")
}

fn model(path: Option<PathBuf>) -> anyhow::Result<Arc<Model>> {
    Ok(diglot_job::reader::boilerplate_model(path.as_deref())?)
}

pub fn run(args: Args) -> anyhow::Result<()> {
    thread_pool(args.threads.unwrap_or(0))?.install(|| match args.command {
        Command::Preprocess(args) => preprocess(args),
        Command::Train(args) => train(args),
        Command::Eval(args) => eval(args),
        Command::Annotate(args) => annotate(args),
    })
}

fn preprocess(args: Preprocess) -> anyhow::Result<()> {
    let Preprocess { inputs, split_dir, holdout, save, .. } = args;
    let like = args.like.map(|path| model(Some(path))).transpose()?;
    let items = match like.as_ref().map(|model| &model.kind) {
        Some(Kind::Leaves(vocabulary)) => Items::LeavesLike(vocabulary.clone()),
        None if args.kind == "leaves" => {
            Items::Leaves([args.num_words, args.num_tags].map(|n| n.unwrap_or(usize::MAX)))
        }
        _ => Items::Blocks,
    };
    let unit = if matches!(items, Items::Blocks) { "blocks" } else { "leaves" };
    let preparation = Preparation { inputs, split_dir, holdout, items, save };
    let counts = diglot_boilernet::preprocess(&preparation, &|warning| {
        say(format_args!("warning: {warning}"))
    })?;
    for (split, [pages, items, content]) in Split::ALL.into_iter().zip(counts) {
        say(format_args!(
            "{}: {pages} pages, {items} {unit}, {content} of them content",
            split.name()
        ));
    }
    Ok(())
}

fn train(args: Train) -> anyhow::Result<()> {
    let training = Training {
        num_layers: args.num_layers.map(usize::from),
        hidden_units: args.hidden_units.map(usize::from),
        dense_size: args.dense_size.map(usize::from),
        dropout: args.dropout,
        epochs: args.epochs.map(usize::from),
        batch_size: args.batch_size.map(usize::from),
        interval: args.interval.map(usize::from),
        seed: args.seed,
    };
    let outcome =
        diglot_boilernet::train(
            &args.data,
            &args.working_dir,
            &training,
            &|progress| match progress {
                Progress::Resumed(epochs) => say(format_args!("Resuming after epoch {epochs}")),
                Progress::Finished(Epoch { number, loss, dev, .. }, epochs) => {
                    let dev = dev.map(|dev| {
                        format!(
                            ", dev F1 {:.3} on content and {:.3} on boilerplate",
                            dev.content.f1, dev.boilerplate.f1
                        )
                    });
                    say(format_args!(
                        "Epoch {number} of {epochs}: loss {loss:.4}{}",
                        dev.unwrap_or_default()
                    ));
                }
            },
        )?;
    let mut out = Output::stdout();
    if args.json {
        writeln!(out, "{}", serde_json::to_string(&outcome)?)?;
    } else {
        writeln!(out, "Kept epoch {} as {}", outcome.epoch, outcome.model.display())?;
        for (name, metrics) in [("dev", outcome.dev), ("test", outcome.test)] {
            metrics.map_or(Ok(()), |metrics| write!(out, "\nOn the {name} split:\n{metrics}"))?;
        }
    }
    out.finish()
}

fn eval(args: Eval) -> anyhow::Result<()> {
    let split =
        Split::ALL.into_iter().find(|split| split.name() == args.split).unwrap_or(Split::Test);
    let metrics = diglot_boilernet::evaluate(&*model(args.model)?, &args.data, split)?;
    let mut out = Output::stdout();
    if args.json {
        writeln!(out, "{}", serde_json::json!({ split.name(): metrics }))?;
    } else {
        write!(out, "{metrics}")?;
    }
    out.finish()
}

fn annotate(args: Annotate) -> anyhow::Result<()> {
    let name = || args.page.display().to_string();
    let html = diglot_extract::decode_page(&std::fs::read(&args.page).with_context(name)?);
    let sources = super::sources::Sources::of([&args.page]).and(&args.model);
    let page = diglot_boilernet::annotate(&*model(args.model)?, &html, args.view);
    let mut out = Output::text(args.output.as_deref(), &sources, &["html", "htm"])?;
    out.write_all(page.map_err(|cause| anyhow!("{}: {cause}", name()))?.as_bytes())?;
    out.finish()
}
