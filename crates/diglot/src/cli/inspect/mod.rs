//! `diglot inspect`.

mod json;
mod records;
mod select;
mod split;

use std::collections::BTreeMap;
use std::io::Write;
use std::ops::ControlFlow::{Break, Continue};
use std::path::PathBuf;

use anyhow::{Result, ensure};

use self::records::Records;
use super::output::Output;
use crate::fingerprint::Fingerprint;

/// Print, count, check, select and split the records of a crawl
#[derive(clap::Args)]
#[command(after_help = "Example:\n  diglot inspect count hosts crawl.jsonl.gz")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Print the records as JSON Lines: all of them, or those that pass every filter
    #[command(visible_alias = "select")]
    #[command(
        after_help = "Example:\n  diglot inspect print --host 'example\\.org$' crawl.jsonl.gz"
    )]
    Print(select::Args),
    /// Count the records by content type or host, the commonest first
    #[command(after_help = "Example:\n  diglot inspect count types crawl.jsonl.gz")]
    Count {
        /// What to count
        key: Key,
        #[command(flatten)]
        records: Records,
    },
    /// List bad JSON and missing fields, and fail if there are any
    #[command(after_help = "Example:\n  diglot inspect check crawl.jsonl.gz")]
    Check(Records),
    /// Append each record to DIR/HOST.json, unless it is there already
    #[command(after_help = "Example:\n  diglot inspect split crawl.jsonl.gz -o hosts")]
    Split {
        #[command(flatten)]
        records: Records,
        /// The folder to write to
        #[arg(short, long, value_name = "DIR")]
        output: PathBuf,
    },
    /// Print the content of the first record with an address
    #[command(after_help = "Example:\n  diglot inspect page https://example.org/ crawl.jsonl.gz")]
    Page {
        /// The address, spelled as in the record
        url: String,
        #[command(flatten)]
        records: Records,
        /// Print the whole record
        #[arg(long)]
        record: bool,
    },
    /// Print `hash team url` from records that have a `hash` field
    #[command(after_help = "Example:\n  diglot inspect hashes crawl.jsonl.gz > hashes")]
    Hashes(Records),
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Key {
    /// `content_type`, parameters included
    Types,
    /// The scheme and host of `url`
    Hosts,
    /// The scheme and host of `obj_parent`, the page that a binary was found on
    ParentHosts,
}

/// The fields that every CDR record should have.
const REQUIRED: [&str; 4] = ["url", "raw_content", "timestamp", "team"];

pub fn run(args: Args) -> Result<()> {
    let mut out = Output::stdout();
    let result = match args.command {
        Command::Print(args) => select::run(args, &mut out),
        Command::Count { key, records } => count(key, &records, &mut out),
        Command::Check(records) => check(&records, &mut out),
        Command::Split { records, output } => split::run(&records, &output),
        Command::Page { url, records, record } => page(&url, &records, record, &mut out),
        Command::Hashes(records) => hashes(&records, &mut out),
    };
    out.finish().and(result)
}

fn count(key: Key, records: &Records, out: &mut Output) -> Result<()> {
    let field = match key {
        Key::Types => "content_type",
        Key::Hosts => "url",
        Key::ParentHosts => "obj_parent",
    };
    let mut counts = BTreeMap::<String, u64>::new();
    records.each_with(field, |_, value| {
        let value = match (key, records::scheme_and_host(&value)) {
            (Key::Types, _) => value,
            (_, (scheme, host)) => format!("{scheme}://{host}/"),
        };
        *counts.entry(value).or_default() += 1;
        Ok(())
    })?;
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    for (value, count) in counts {
        writeln!(out, "{} {count}", one_line(&value))?;
    }
    Ok(())
}

fn check(records: &Records, out: &mut Output) -> Result<()> {
    let (mut all, mut faulty) = (0, 0);
    records.each_or_fault(|record| {
        let fault = match record {
            Err(loss) if loss.reason.is_fault() => Some(format!("{}: {}", loss.place, loss.detail)),
            Err(_) => return Ok(Continue(())),
            Ok(record) => {
                let missing: Vec<_> = REQUIRED.into_iter().filter(|it| record.lacks(it)).collect();
                (!missing.is_empty())
                    .then(|| format!("{}: no {}", record.place, missing.join(", ")))
            }
        };
        all += 1;
        if let Some(fault) = fault {
            faulty += 1;
            writeln!(out, "{}", one_line(&fault))?;
        }
        Ok(Continue(()))
    })?;
    writeln!(out, "{all} records, {faulty} faulty")?;
    ensure!(faulty == 0, "some records are faulty");
    Ok(())
}

fn page(url: &str, records: &Records, whole: bool, out: &mut Output) -> Result<()> {
    let mut is_found = false;
    records.each(|record| {
        if record.string("url").as_deref() != Some(url) {
            return Ok(Continue(()));
        }
        is_found = true;
        if whole {
            writeln!(out, "{}", json::line(record.json))?;
        } else {
            let content = record.content();
            ensure!(content.is_some(), "{}: the record has no content", record.place);
            out.write_all(&content.unwrap_or_default())?;
        }
        Ok(Break(()))
    })?;
    ensure!(
        is_found,
        "no record has the address {url}; `inspect print --contains` finds part of one"
    );
    Ok(())
}

fn hashes(records: &Records, out: &mut Output) -> Result<()> {
    records.each_with("hash", |record, hash| {
        let [team, url] = ["team", "url"].map(|it| record.string(it).unwrap_or("null".into()));
        Ok(writeln!(out, "{}", Fingerprint::new(hash, team, url))?)
    })
}

fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}
