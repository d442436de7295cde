//! `diglot inspect print`.

use std::io::Write;
use std::ops::ControlFlow::Continue;

use regex::Regex;

use super::json;
use super::records::{Record, Records, scheme_and_host};
use crate::cli::output::Output;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    records: Records,
    /// Only records whose host this regular expression is found in
    #[arg(long, value_name = "REGEX")]
    host: Option<Regex>,
    /// Only records whose address holds this text; repeat it to accept any of several
    #[arg(long, value_name = "TEXT")]
    contains: Vec<String>,
    /// The field that --contains looks in
    #[arg(long, value_name = "NAME", default_value = "url", requires = "contains")]
    field: String,
    /// Add the field `lineno`, the record's position in the input from 0
    #[arg(long)]
    number: bool,
    /// Sort the keys, and indent
    #[arg(long)]
    pretty: bool,
}

impl Args {
    fn accepts(&self, record: &Record) -> bool {
        let has_host = |pattern: &Regex| {
            record.string("url").is_some_and(|url| pattern.is_match(scheme_and_host(&url).1))
        };
        let has_text = || {
            let written = || record.fields.get(&self.field).map(|value| value.get().to_owned());
            let value = record.string(&self.field).or_else(written);
            value.is_some_and(|value| self.contains.iter().any(|text| value.contains(text)))
        };
        self.host.as_ref().is_none_or(has_host) && (self.contains.is_empty() || has_text())
    }
}

pub fn run(args: Args, out: &mut Output) -> anyhow::Result<()> {
    let mut position = 0;
    args.records.each(|record| {
        if args.accepts(record) {
            let numbered =
                args.number.then(|| json::with_field(&record.fields, "lineno", position));
            let text = numbered.as_deref().unwrap_or(record.json);
            writeln!(
                out,
                "{}",
                if args.pretty { json::pretty(text, 0) } else { json::line(text) }
            )?;
        }
        position += 1;
        Ok(Continue(()))
    })
}
