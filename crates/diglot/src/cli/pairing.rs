//! The flags that `mine`, `align` and `score` share.

use std::path::PathBuf;

use crate::Settings;

#[derive(clap::Args)]
pub struct Pairing {
    /// How many threads work [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// Fail on a faulty record instead of skipping it
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    filters: Filters,
    #[command(flatten)]
    outside: Outside,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Which pairs are written")]
struct Filters {
    /// Drop sentence pairs that score lower
    #[arg(long, value_name = "P", default_value_t = Settings::default().min_score)]
    min_score: f32,
    /// Turn these rules off, such as copy or length-ratio
    #[arg(long, value_delimiter = ',', value_name = "RULES")]
    keep: Vec<String>,
    /// Drop pairs with any of these flags, such as machine-translated or numbers-differ
    #[arg(long, value_delimiter = ',', value_name = "FLAGS")]
    drop: Vec<String>,
    /// Keep out pairs that hold a sentence of this file (lines, TSV or TMX); may be repeated
    #[arg(long, value_name = "FILE")]
    exclude: Vec<PathBuf>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Outside knowledge, all optional")]
struct Outside {
    /// Word translations: a lexicon of diglot's, two columns, or hunalign's `target @ source`
    #[arg(long, value_name = "FILE")]
    lexicon: Option<PathBuf>,
    /// A command that translates each line of its input, in either direction
    #[arg(long, value_name = "CMD")]
    translate: Option<String>,
    /// Give up on a translator that writes nothing for this long
    #[arg(long, value_name = "SECONDS", default_value_t = Settings::default().translate_timeout)]
    translate_timeout: u64,
    /// A multilingual sentence encoder, by its Hugging Face name or its folder
    #[arg(long, value_name = "NAME|DIR")]
    encoder: Option<String>,
    /// Run the encoder's whole transformer where cheaper scores leave doubt
    #[arg(long, requires = "encoder")]
    deep: bool,
}

impl Pairing {
    /// The default settings, with these flags applied.
    pub fn settings(self) -> Settings {
        let Self { threads, strict, filters, outside } = self;
        Settings {
            threads: threads.unwrap_or(0),
            strict,
            min_score: filters.min_score,
            keep: filters.keep,
            drop: filters.drop,
            exclude: filters.exclude,
            lexicon: outside.lexicon,
            translate: outside.translate,
            translate_timeout: outside.translate_timeout,
            encoder: outside.encoder,
            deep: outside.deep,
            ..Settings::default()
        }
    }
}
