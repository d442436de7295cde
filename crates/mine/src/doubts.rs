//! The sites whose pairs should be taken with care.

use std::collections::BTreeMap;

use diglot_address::LOCAL;
use diglot_align::Doubt;
use diglot_job::accounts::counted;
use serde::Serialize;

/// The sites that are named for each doubt.
const NAMED: usize = 3;

/// The doubtful sites of a corpus.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Doubts(pub BTreeMap<Doubt, Sites>);

/// Some sites.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Sites {
    /// How many there are.
    pub count: u64,
    /// The first few.
    pub names: Vec<String>,
}

impl Doubts {
    pub(crate) fn add(&mut self, doubt: Doubt, site: String) {
        let sites = self.0.entry(doubt).or_default();
        sites.count += 1;
        sites.names.extend((sites.names.len() < NAMED).then_some(site));
    }

    /// A sentence for each kind of doubt.
    pub(crate) fn sentences(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|(doubt, Sites { count, names })| {
            let sites = match count - names.len() as u64 {
                0 => names.join(", "),
                more => format!("{} and {}", names.join(", "), counted(more, "more site")),
            };
            let sites = if sites == LOCAL { "these files".to_owned() } else { sites };
            match doubt {
                Doubt::Unrelated => {
                    format!("On {sites}, the pages in the two languages look unrelated.")
                }
                Doubt::Partial => format!(
                    "On {sites}, much of the paired pages' text has no counterpart: the \
                     translation is loose, unfinished or out of date."
                ),
                Doubt::WeakEvidence => format!(
                    "On {sites}, the evidence is weak: diglot knows few words of one language, \
                     and there is too little text to teach them. A --lexicon would help."
                ),
            }
        })
    }
}
