//! The card of a data set, in the form that Hugging Face's hub and library read.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use diglot_address::site;
use diglot_core::personal::Mask;
use diglot_core::{Lang, SentencePair};
use diglot_job::accounts::corpus_name;
use diglot_job::settings::Split;
use diglot_job::{Settings, input};
use serde_json::json;

use crate::holdout::{Part, Sizes};

pub const NAME: &str = "README.md";
/// How many sources or licences a table lists.
const MAX_ROWS: usize = 50;
/// The settings that say how the work was done, and change no pair.
const MACHINERY: [&str; 4] = ["threads", "shards", "memory", "slurm"];

type Counts = BTreeMap<String, u64>;

/// The library's name for a part.
fn split(part: Part) -> &'static str {
    if part == Part::Dev { "validation" } else { part.name() }
}

/// Where a part lies in the folder.
pub fn file(corpus: &str, part: Part) -> String {
    format!("{corpus}/{}.parquet", split(part))
}

/// The files in a corpus's folder that another split may have left, and this one does not replace.
pub fn outdated_parts(asked: Option<Split>) -> impl Iterator<Item = String> {
    let others = Part::ALL.into_iter().filter(move |part| !part.is_asked_for(asked));
    others.map(|part| file(".", part))
}

/// What the card says of one corpus.
pub struct Described {
    langs: [Lang; 2],
    pub sizes: Sizes,
    sources: Counts,
    licences: Counts,
    /// The last address and its site, since most pairs share theirs with the one before.
    last: [String; 2],
}

impl Described {
    pub fn new(langs: [Lang; 2]) -> Self {
        let (sizes, sources, licences, last) = Default::default();
        Self { langs, sizes, sources, licences, last }
    }

    pub fn add(&mut self, part: Option<Part>, pair: &SentencePair) {
        *self.sizes.of(part) += 1;
        let url = pair.urls()[0];
        if url != self.last[0] {
            self.last =
                [url.to_owned(), if url.starts_with("http") { site(url) } else { String::new() }];
        }
        if part.is_some() {
            *self.sources.entry(self.last[1].clone()).or_default() += 1;
            *self.licences.entry(pair.licence.clone().unwrap_or_default()).or_default() += 1;
        }
    }

    /// The library refuses an empty split.
    fn parts(&self) -> impl Iterator<Item = Part> {
        let mut sizes = self.sizes;
        Part::ALL.into_iter().filter(move |&part| *sizes.of(Some(part)) > 0)
    }
}

pub fn write(out: &mut impl Write, corpora: &[Described], settings: &Settings) -> io::Result<()> {
    let total = |of: fn(&Described) -> &Counts| {
        let mut all = Counts::new();
        corpora
            .iter()
            .flat_map(of)
            .for_each(|(name, n)| *all.entry(name.clone()).or_default() += n);
        all
    };
    let (sources, licences) = (total(|it| &it.sources), total(|it| &it.licences));
    write_front_matter(out, corpora, &licences)?;
    let names = Vec::from_iter(corpora.iter().map(|it| corpus_name(it.langs)));
    writeln!(out, "\n# Parallel corpus: {}\n", names.join(", "))?;
    writeln!(
        out,
        "Sentence pairs that diglot {} found and scored. `score` is the probability that `src_text` and \
         `trg_text` translate each other, and `flags` says what to know before relying on a pair.\n\n\
         ```python\nfrom datasets import load_dataset\n\npairs = load_dataset(\"path/to/this/folder\", \"{}\")\n```\n\n\
         ## Sizes\n\n| Languages | train | validation | test |\n|---|--:|--:|--:|",
        env!("CARGO_PKG_VERSION"),
        names[0],
    )?;
    for (name, Described { sizes: Sizes { train, dev, test, .. }, .. }) in names.iter().zip(corpora)
    {
        writeln!(out, "| {name} | {train} | {dev} | {test} |")?;
    }
    if settings.split.is_some() {
        writeln!(out, "\nNo sentence of validation or test is in train, in any spelling.")?;
    }
    writeln!(out, "\n## Sources\n\n`src_url` and `trg_url` give the pages of each pair.\n")?;
    write_counts(out, "Site", &sources, "Files, or not known")?;
    writeln!(
        out,
        "\n## Licences\n\n`licence` is what both pages of a pair state. It has not been checked, and \
         a text that states none is not thereby free to use.\n"
    )?;
    write_counts(out, "Licence", &licences, "None stated")?;
    let found = match settings.masks() {
        true => "are replaced by `[EMAIL]`, `[PHONE]` and `[ACCOUNT]`, where they were recognised",
        false => "are not masked. Pairs in which one was recognised get the flag `personal-data`",
    };
    writeln!(
        out,
        "\n## Personal data\n\nE-mail addresses, telephone numbers and account numbers {found}. \
         Names and postal addresses are not looked for.\n\n## Settings\n\nAll others were at their defaults.\n"
    )?;
    // A user agent often has its owner's e-mail address.
    let chosen = Mask::default().masked(&chosen_settings(settings)).into_owned();
    chosen.lines().try_for_each(|line| writeln!(out, "{}", format!("    {line}").trim_end()))
}

/// The lists are JSON, which is also YAML, and keeps the tag of Norwegian from reading as false.
fn write_front_matter(
    out: &mut impl Write,
    corpora: &[Described],
    licences: &Counts,
) -> io::Result<()> {
    let languages =
        BTreeSet::from_iter(corpora.iter().flat_map(|it| &it.langs).map(|it| it.language()));
    // The hub knows only some identifiers, and takes `other` for the rest.
    let for_hub = |id: &String| match id.to_ascii_lowercase() {
        id if id.is_empty() => "unknown".to_owned(),
        id if id.starts_with("cc-by") && id.ends_with("-4.0") => id,
        id if matches!(&*id, "cc0-1.0" | "cc-by-3.0" | "cc-by-sa-3.0" | "mit" | "apache-2.0") => id,
        _ => "other".to_owned(),
    };
    let licences = BTreeSet::from_iter(licences.keys().map(for_hub));
    writeln!(out, "---\nlanguage: {}\nlicense: {}", json!(languages), json!(licences))?;
    writeln!(out, "multilinguality: [translation]\ntask_categories: [translation]\nconfigs:")?;
    for (position, corpus) in corpora.iter().filter(|it| it.parts().next().is_some()).enumerate() {
        let name = corpus_name(corpus.langs);
        writeln!(out, "- config_name: {name}\n  default: {}\n  data_files:", position == 0)?;
        for part in corpus.parts() {
            writeln!(out, "  - split: {}\n    path: {}", split(part), file(&name, part))?;
        }
    }
    writeln!(out, "---")
}

/// A table of the largest counts. The names come from outside, so they are set as code.
fn write_counts(
    out: &mut impl Write,
    heading: &str,
    counts: &Counts,
    unnamed: &str,
) -> io::Result<()> {
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|it| Reverse(it.1));
    let rest = counts.split_off(counts.len().min(MAX_ROWS));
    writeln!(out, "| {heading} | Pairs |\n|---|--:|")?;
    for (name, count) in counts {
        match name.replace(|c: char| c.is_control() || c == '`' || c == '|', " ") {
            name if name.is_empty() => writeln!(out, "| {unnamed} | {count} |")?,
            name => writeln!(out, "| `{name}` | {count} |")?,
        }
    }
    if !rest.is_empty() {
        writeln!(out, "| {} others | {} |", rest.len(), rest.iter().map(|it| it.1).sum::<u64>())?;
    }
    Ok(())
}

/// The settings that are not at their defaults, as TOML. The card is for strangers, so files go by
/// their bare names.
fn chosen_settings(settings: &Settings) -> String {
    let mut shown = settings.without_secrets();
    let bare = |path: &Path| PathBuf::from(path.file_name().unwrap_or(path.as_os_str()));
    let Settings { inputs, exclude, known, decisions, lexicon, pairs, boilerplate_model, .. } =
        &mut shown;
    let lists = [inputs, exclude, known, decisions].into_iter().flatten();
    let paths = lists.chain([lexicon, pairs, boilerplate_model].into_iter().flatten());
    paths.filter(|path| input::address(path).is_none()).for_each(|path| *path = bare(path));
    if let Some(folder) = shown.encoder.as_mut().filter(|it| Path::new(it).is_dir()) {
        *folder = bare(folder.as_ref()).display().to_string();
    }
    shown.inputs.sort();
    let table = |settings: &Settings| settings.to_toml().parse::<toml::Table>().unwrap_or_default();
    let mut chosen = table(&shown);
    leave_changed(&mut chosen, &table(&Settings::default()));
    chosen.retain(|name, _| !MACHINERY.contains(&name));
    chosen.to_string()
}

fn leave_changed(table: &mut toml::Table, defaults: &toml::Table) {
    table.retain(|name, value| {
        let is_changed = defaults.get(name) != Some(value);
        if let (Some(inner), Some(toml::Value::Table(defaults))) =
            (value.as_table_mut(), defaults.get(name))
        {
            leave_changed(inner, defaults);
        }
        is_changed
    });
}
