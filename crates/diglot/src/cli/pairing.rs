//! The flags that `mine`, `align` and `score` share.

use std::path::PathBuf;

use diglot_job::Result;

use super::flags::{overrule, usually};
use crate::{Lang, Settings};

#[derive(clap::Args)]
pub struct Pairing {
    /// The language tags, the source first
    #[arg(long, required_unless_present = "config", value_delimiter = ',', value_name = "A,B")]
    #[arg(value_parser = diglot_job::settings::parse_lang)]
    langs: Vec<Lang>,
    /// Take the settings from this TOML file; flags overrule it
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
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
    #[arg(long, value_name = "P", help = usually("Drop sentence pairs that score lower", Settings::default().min_score))]
    min_score: Option<f32>,
    /// Turn these rules off, such as copy or length-ratio
    #[arg(long, value_delimiter = ',', value_name = "RULES")]
    keep: Vec<String>,
    /// Drop pairs with any of these flags, such as machine-translated or numbers-differ
    #[arg(long, value_delimiter = ',', value_name = "FLAGS")]
    drop: Vec<String>,
    /// Keep out pairs that hold a sentence of this file (lines, a table, JSON, TMX or SGML); may be repeated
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
    #[arg(long, value_name = "SECONDS")]
    #[arg(help = usually("Give up on a translator that writes nothing for this long", Settings::default().translate_timeout))]
    translate_timeout: Option<u64>,
    /// A multilingual sentence encoder, by its Hugging Face name or its folder
    #[arg(long, value_name = "NAME|DIR")]
    encoder: Option<String>,
    /// Run the encoder's whole transformer where cheaper scores leave doubt
    #[arg(long)]
    deep: bool,
}

impl Pairing {
    /// The settings of the file, or else the defaults, with these flags applied.
    pub fn settings(self) -> Result<Settings> {
        self.settings_or(Settings::default())
    }

    /// The same with other `defaults`.
    pub fn settings_or(self, defaults: Settings) -> Result<Settings> {
        let mut settings =
            self.config.as_deref().map(Settings::read).transpose()?.unwrap_or(defaults);
        overrule!(settings, self; langs, threads, strict);
        overrule!(settings, self.filters; min_score, keep, drop, exclude);
        overrule!(settings, self.outside; lexicon, translate, translate_timeout, encoder, deep);
        Ok(settings)
    }
}
