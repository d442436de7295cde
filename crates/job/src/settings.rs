//! Everything that a user can choose about a run.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use diglot_address::redact;
use diglot_align::{DEFAULT_MIN_PAGE_SCORE, DEFAULT_MIN_SCORE, RULES};
use diglot_core::{Flags, Lang, Reason};
use diglot_crawl::CrawlSettings;
use diglot_export::Format;
use diglot_ingest::Text;
use serde::de::IntoDeserializer;
use serde::de::value::Error as ValueError;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value, json};

use crate::error::{At, Error, Result};
use crate::hooks::Hooks;
use crate::secrets::redact_command;
use crate::suggest;

/// The settings of `mine`. The other commands take those that apply.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// Addresses, archives, mirrors, records or documents; `-` is standard input.
    #[serde(serialize_with = "lossy_paths")]
    pub inputs: Vec<PathBuf>,
    /// Two or more languages. The first is paired with each of the others.
    #[serde(with = "tags")]
    pub langs: Vec<Lang>,
    /// Whether every two of the languages are paired.
    pub all_pairs: bool,
    /// The folder for the results and the work folder.
    #[serde(skip_serializing)]
    pub output: PathBuf,
    /// The formats in which the sentence pairs are written.
    #[serde(rename = "format")]
    pub formats: Vec<Format>,
    /// The evidence that may pair pages.
    #[serde(rename = "match")]
    pub evidence: Vec<Match>,
    /// Compare the content of pages by word n-grams of this length, and not through the lexicon.
    pub ngram: Option<NonZeroUsize>,
    /// The lowest score of a page pair that is kept.
    pub min_page_score: f32,
    /// The lowest score of a sentence pair that is written.
    pub min_score: f32,
    /// The rules that are turned off, by name, such as `copy`.
    pub keep: Vec<String>,
    /// The flags whose pairs are not written, by name, such as `machine-translated`.
    pub drop: Vec<String>,
    /// Files of sentences that no written pair may hold.
    #[serde(serialize_with = "lossy_paths")]
    pub exclude: Vec<PathBuf>,
    /// Earlier corpora, whose pairs are not written again.
    #[serde(serialize_with = "lossy_paths")]
    pub known: Vec<PathBuf>,
    /// Whether placeholders stand for e-mail addresses, and for telephone and account numbers.
    pub mask: bool,
    /// How many pairs are held out of a training set.
    pub split: Option<Split>,
    /// Files of what a reviewer decided.
    #[serde(serialize_with = "lossy_paths")]
    pub decisions: Vec<PathBuf>,
    /// A model that tells boilerplate from content, in place of the built-in one.
    pub boilerplate_model: Option<PathBuf>,
    /// Whether Tesseract reads the scanned pages of PDFs.
    pub ocr: bool,
    /// Whether TMX and XLIFF carry bold, links and the like.
    pub inline_tags: bool,
    /// A file of word translations.
    pub lexicon: Option<PathBuf>,
    /// A command that translates each line of its input.
    pub translate: Option<String>,
    /// How many seconds that command may go without writing a line.
    pub translate_timeout: u64,
    /// A sentence encoder, by its Hugging Face name or its folder.
    pub encoder: Option<String>,
    /// Whether the encoder's transformer runs where cheaper scores leave doubt.
    pub deep: bool,
    /// Whether `align` takes each line of a file for a sentence.
    pub lines: bool,
    /// Whether the inputs are one document and its translation, as `diglot review SRC TRG` has them.
    pub twins: bool,
    /// A table of page pairs that are already known: source address, tab, target address.
    pub pairs: Option<PathBuf>,
    /// Groups of hosts, each of which is one site.
    pub sites: Vec<Vec<String>>,
    /// How inputs that are addresses are fetched.
    pub crawl: CrawlSettings,
    /// How many threads work; 0 is one for each core.
    pub threads: usize,
    /// Into how many parts the sites are divided; 0 goes by the size of the input.
    pub shards: usize,
    /// The megabytes that a run or a task may use. A site that needs more is mined in pieces.
    /// None is 4,096, and leaves Slurm its own default.
    pub memory: Option<u64>,
    /// What is passed on to Slurm.
    pub slurm: SlurmSettings,
    /// Whether each site also uses what the others taught.
    pub pool: bool,
    /// Whether a faulty record fails the run.
    pub strict: bool,
    /// What the calling program lends the run.
    #[serde(skip)]
    pub hooks: Hooks,
}

/// What `mine --slurm` passes on to `sbatch`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SlurmSettings {
    /// The partition.
    pub partition: Option<String>,
    /// The account.
    pub account: Option<String>,
    /// The time limit of each task.
    pub time: Option<String>,
    /// Any other flags.
    pub sbatch: Vec<String>,
}

/// The sizes of the sets that are held out of a corpus, in sentence pairs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Split {
    /// The set for choosing between models.
    pub dev: usize,
    /// The set for the final measurement.
    pub test: usize,
}

impl FromStr for Split {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let table = text.to_ascii_lowercase().replace(',', "\n");
        let split = toml::from_str(&table).ok().filter(|split| *split != Self::default());
        split.ok_or("expected numbers of sentence pairs, such as dev=1000,test=1000")
    }
}

/// A kind of evidence that two pages are twins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Match {
    /// Addresses that differ only in language.
    Url,
    /// `hreflang` and language switchers.
    Links,
    /// What the pages say. Without it, only their languages confirm a pair.
    Content,
}

impl FromStr for Match {
    type Err = ValueError;

    fn from_str(name: &str) -> Result<Self, ValueError> {
        Self::deserialize(name.into_deserializer())
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            inputs: Vec::new(),
            langs: Vec::new(),
            all_pairs: false,
            output: PathBuf::from("out"),
            evidence: vec![Match::Url, Match::Links, Match::Content],
            min_page_score: DEFAULT_MIN_PAGE_SCORE,
            min_score: DEFAULT_MIN_SCORE,
            keep: Vec::new(),
            drop: Vec::new(),
            exclude: Vec::new(),
            known: Vec::new(),
            mask: false,
            split: None,
            decisions: Vec::new(),
            formats: vec![Format::TMX, Format::TSV],
            boilerplate_model: None,
            ocr: false,
            inline_tags: false,
            lexicon: None,
            translate: None,
            translate_timeout: 600,
            ngram: None,
            encoder: None,
            deep: false,
            lines: false,
            twins: false,
            pairs: None,
            sites: Vec::new(),
            crawl: CrawlSettings::default(),
            threads: 0,
            shards: 0,
            memory: None,
            slurm: SlurmSettings::default(),
            pool: true,
            strict: false,
            hooks: Hooks::default(),
        }
    }
}

impl Settings {
    /// Reads a TOML file. What it leaves out has its default.
    pub fn read(path: &Path) -> Result<Self> {
        let parsed = toml::from_str(&Text::read_all(path).at(path)?);
        parsed.map_err(|error| {
            Error::Settings(format!("{}: {}", path.display(), error.to_string().trim_end()))
        })
    }

    /// The settings as they may be shown or recorded.
    pub fn without_secrets(&self) -> Self {
        let mut shown = self.clone();
        shown.inputs.iter_mut().for_each(|input| *input = crate::input::shown(input));
        let (crawl, hosts) = (&mut shown.crawl, shown.sites.iter_mut().flatten());
        for address in hosts.chain(&mut crawl.skip).chain([&mut crawl.cc_index, &mut crawl.cc_data])
        {
            *address = redact(address).into_owned();
        }
        for command in shown.translate.iter_mut().chain(&mut shown.slurm.sbatch) {
            *command = redact_command(command);
        }
        shown
    }

    /// The settings as TOML, all but the output folder, under the version of diglot.
    pub fn to_toml(&self) -> String {
        let table =
            toml::to_string(self).unwrap_or_else(|error| format!("# not recorded: {error}\n"));
        format!("# diglot {}\n{table}", env!("CARGO_PKG_VERSION"))
    }

    /// The same for a report, which is sent on. No rule finds every secret in a command.
    pub fn to_show(&self) -> String {
        let translate = self.translate.as_ref().map(|_| "(a command)".to_owned());
        Self { translate, ..self.without_secrets() }.to_toml()
    }

    pub(crate) fn kept_rules(&self) -> Result<Vec<Reason>> {
        by_name("--keep", &self.keep, RULES.map(|rule| (rule.name().to_owned(), rule)).into())
    }

    pub(crate) fn dropped_flags(&self) -> Result<Flags> {
        let known = Flags::all().names().zip(Flags::all()).collect();
        Ok(by_name("--drop", &self.drop, known)?.into_iter().collect())
    }

    /// Whether personal data is masked. To drop all of it, that must be done too: a number may be
    /// known only from another sentence, and whole pages and losses have text as well.
    pub fn masks(&self) -> bool {
        self.mask || self.dropped_flags().is_ok_and(|it| it.contains(Flags::PERSONAL_DATA))
    }

    /// The two languages of each corpus, those with the first language first.
    pub fn lang_pairs(&self) -> impl Iterator<Item = [Lang; 2]> {
        let sources =
            self.langs.iter().enumerate().take(if self.all_pairs { usize::MAX } else { 1 });
        sources.flat_map(|(at, &src)| self.langs[at + 1..].iter().map(move |&trg| [src, trg]))
    }
}

/// Reads settings that a run stored. Those that this release does not have are passed over, so that
/// they cannot lock the run.
pub fn stored<'de, D: Deserializer<'de>>(from: D) -> Result<Settings, D::Error> {
    let is_known = |setting: Value| Settings::deserialize(setting).is_ok();
    let mut all = Map::deserialize(from)?;
    all.retain(|name, value| {
        if let Value::Object(table) = value {
            table.retain(|inner, value| is_known(json!({name: {inner: value}})));
        }
        is_known(json!({name: value}))
    });
    Settings::deserialize(Value::Object(all)).map_err(serde::de::Error::custom)
}

/// A language tag, or an error that offers one.
pub fn parse_lang(tag: &str) -> Result<Lang, String> {
    tag.parse().map_err(|error| format!("{error}{}", suggest::offer(suggest::language(tag))))
}

/// The values that `names` stand for. An unknown name is an error that lists the `known`.
fn by_name<T: Copy>(flag: &str, names: &[String], known: Vec<(String, T)>) -> Result<Vec<T>> {
    let find = |name: &String| {
        let found = known.iter().find(|(known, _)| known == name.trim());
        found.map(|&(_, value)| value).ok_or_else(|| {
            let all: Vec<&str> = known.iter().map(|(name, _)| name.as_str()).collect();
            let guess = suggest::offer(suggest::nearest(name, &all));
            Error::Settings(format!(
                "{flag} does not know `{name}`; it takes {}{guess}",
                all.join(", ")
            ))
        })
    };
    names.iter().map(find).collect()
}

/// A file name that is not Unicode must not cost the user the summary, nor an address its secrets.
fn lossy_paths<S: serde::Serializer>(paths: &[PathBuf], to: S) -> Result<S::Ok, S::Error> {
    to.collect_seq(
        paths.iter().map(|path| crate::input::shown(path).to_string_lossy().into_owned()),
    )
}

/// Languages as people write them.
mod tags {
    use diglot_core::Lang;
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(langs: &[Lang], to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(langs.iter().map(Lang::to_string))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Lang>, D::Error> {
        let tags = Vec::<String>::deserialize(from)?;
        tags.iter().map(|tag| super::parse_lang(tag).map_err(D::Error::custom)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settings_read_as_people_write_them() {
        let text = r#"{"langs": ["en", "pt-BR"], "match": ["url"], "min_score": 0.25}"#;
        let settings: Settings = serde_json::from_str(text).unwrap();
        assert_eq!(settings.langs[1].region(), Some("BR"));
        assert_eq!((settings.evidence.as_slice(), settings.pool), (&[Match::Url][..], true));
        let written = serde_json::to_string(&settings).unwrap();
        assert_eq!(serde_json::from_str::<Settings>(&written).unwrap(), settings);
        assert!(serde_json::from_str::<Settings>(r#"{"min_scor": 1}"#).is_err());
    }
}
