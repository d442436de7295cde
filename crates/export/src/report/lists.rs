//! What a site's owner may want to mend.

use serde::{Deserialize, Serialize, Serializer};
use serde_json::json;

use super::findings::cut;
use super::sample::Sample;

/// Of one list in a report.
const LIST_BYTES: usize = 400_000;

/// What a list is of.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Topic {
    /// Page pairs whose translation lags.
    Outdated,
    /// The sentences by which those do.
    Gaps,
    /// Pages that have no twin.
    NoTranslation,
    /// Twins in the wrong language.
    Untranslated,
    /// Sentence pairs whose numbers differ.
    Figures,
    /// Sentences that have several translations.
    TwoWays,
    /// Pages that say that a machine translated them.
    MachineTranslated,
}

struct About {
    name: &'static str,
    title: &'static str,
    meaning: &'static str,
    /// Each as the file names it, and as people do.
    columns: &'static [(&'static str, &'static str)],
}

const PAGE: (&str, &str) = ("url", "Page");
const SRC_URL: (&str, &str) = ("src_url", "Source page");
const TRG_URL: (&str, &str) = ("trg_url", "Translated page");
const SRC_TEXT: (&str, &str) = ("src_text", "Source");
const TRG_TEXT: (&str, &str) = ("trg_text", "Translation");

impl Topic {
    /// Every topic, in the order of their discriminants.
    pub const ALL: [Self; 7] = [
        Self::Outdated,
        Self::Gaps,
        Self::NoTranslation,
        Self::Untranslated,
        Self::Figures,
        Self::TwoWays,
        Self::MachineTranslated,
    ];

    fn about(self) -> About {
        match self {
            Self::Outdated => About {
                name: "outdated",
                title: "Translations that are out of date",
                meaning: "These lack sentences that their source has, or keep some that it has lost. The least complete come first.",
                columns: &[
                    SRC_URL,
                    TRG_URL,
                    ("coverage", "Translated"),
                    ("missing", "Missing"),
                    ("extra", "Extra"),
                    ("differing", "Differing"),
                ],
            },
            Self::Gaps => About {
                name: "outdated-sentences",
                title: "Sentences that are out of date",
                meaning: "The sentences by which each of those pages lags.",
                columns: &[SRC_URL, TRG_URL, ("fault", "Fault"), SRC_TEXT, TRG_TEXT],
            },
            Self::NoTranslation => About {
                name: "no-translation",
                title: "Pages with no translation",
                meaning: "No translation was found, or none that was close enough.",
                columns: &[PAGE, ("reason", "Why"), ("detail", "Detail")],
            },
            Self::Untranslated => About {
                name: "untranslated",
                title: "Pages left untranslated",
                meaning: "The site labels these pages as translations, but their text is in the other language.",
                columns: &[PAGE, ("detail", "Detail")],
            },
            Self::Figures => About {
                name: "figures",
                title: "Figures that disagree",
                meaning: "A number differs between the two sides. Some only convert a unit or a currency.",
                columns: &[SRC_TEXT, TRG_TEXT, SRC_URL, TRG_URL],
            },
            Self::TwoWays => About {
                name: "two-ways",
                title: "Sentences translated in two ways",
                meaning: "One site gives these sentences translations that differ in more than case or punctuation.",
                columns: &[SRC_TEXT, TRG_TEXT, ("count", "Times"), TRG_URL],
            },
            Self::MachineTranslated => About {
                name: "machine-translated",
                title: "Pages translated by machine",
                meaning: "Their own markup says so, and their sentence pairs have the flag machine-translated.",
                columns: &[PAGE, ("evidence", "What says so")],
            },
        }
    }

    /// The file of a corpus's list, within the output folder.
    pub fn file(self, corpus: &str) -> String {
        format!("lists/{corpus}.{}.tsv", self.about().name)
    }

    /// The header of that file.
    pub fn columns(self) -> impl Iterator<Item = &'static str> {
        self.about().columns.iter().map(|column| column.0)
    }
}

/// The first rows of a list, and how many it has.
pub struct List {
    topic: Topic,
    file: String,
    pub(super) rows: Sample<Vec<String>>,
}

impl List {
    /// An empty list.
    pub fn new(topic: Topic, corpus: &str) -> Self {
        Self { topic, file: topic.file(corpus), rows: Sample::new(LIST_BYTES) }
    }

    /// Adds a row.
    pub fn add(&mut self, cells: &[impl AsRef<str>]) {
        let cells = cells.iter().map(AsRef::as_ref);
        let weight =
            cells.clone().map(|cell| cell.len().min(super::findings::TEXT_BYTES) + 3).sum();
        self.rows.offer(self.rows.offered, weight, || cells.map(cut).collect());
    }
}

impl Serialize for List {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let About { name, title, meaning, columns } = self.topic.about();
        let (rows, total) = (Vec::from_iter(self.rows.iter()), self.rows.offered);
        json!({"name": name, "title": title, "meaning": meaning, "file": self.file, "columns": columns, "rows": rows, "total": total})
            .serialize(to)
    }
}
