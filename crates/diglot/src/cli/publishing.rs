//! The flags that make a corpus ready to train on and to publish, which `mine`, `align` and `score` share.

use std::path::PathBuf;

use super::flags::overrule;
use crate::{Settings, Split};

#[derive(clap::Args)]
#[command(next_help_heading = "Making a data set")]
pub struct Publishing {
    /// Also write training, dev and test sets, the last two of these sizes
    #[arg(long, value_name = "dev=N,test=N")]
    split: Option<Split>,
    /// Replace e-mail addresses, telephone and account numbers by placeholders; names are not found
    #[arg(long)]
    mask: bool,
    /// Leave out the pairs of this earlier corpus (a table or TMX); may be repeated
    #[arg(long, value_name = "FILE")]
    known: Vec<PathBuf>,
}

impl Publishing {
    pub fn overrule(self, settings: &mut Settings) {
        overrule!(settings, self; split, mask, known);
    }
}
