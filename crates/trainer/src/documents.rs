//! The training data: what `gather.py` wrote, and ParaCrawl's judged pairs.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use diglot_core::{BlockKind, Lang, is_letter, is_mark, split_sentences};
use serde::Deserialize;

use crate::read_text;

/// A block and its translation.
#[derive(Clone)]
pub struct Unit {
    pub kind: BlockKind,
    pub texts: [String; 2],
}

/// The parallel documents of one source in one pair of languages.
pub struct Collection {
    pub source: String,
    pub langs: [Lang; 2],
    pub documents: Vec<Vec<Unit>>,
}

/// Pairs of texts, each with whether it is right.
pub type Rows = Vec<([String; 2], bool)>;

impl Unit {
    /// Its pairs of sentences if both sides have as many, and otherwise itself.
    pub fn sentences(&self, langs: [Lang; 2]) -> Vec<[&str; 2]> {
        let [src, trg] = [0, 1].map(|side| sentences(&self.texts[side], langs[side]));
        match src.len() == trg.len() {
            true => src.into_iter().zip(trg).map(Into::into).collect(),
            false => vec![[&self.texts[0], &self.texts[1]]],
        }
    }
}

pub fn sentences(text: &str, lang: Lang) -> Vec<&str> {
    split_sentences(text, lang).map(|range| &text[range]).collect()
}

/// Reads each `SOURCE.SRC-TRG.jsonl` of a folder.
pub fn read(folder: &Path) -> Result<Vec<Collection>> {
    #[derive(Deserialize)]
    struct Line {
        blocks: Vec<(String, String, String)>,
    }
    let unit = |(kind, src, trg): (String, String, String)| {
        let kind = match kind.as_str() {
            "title" => BlockKind::Title,
            "heading" => BlockKind::Heading(2),
            "item" => BlockKind::ListItem,
            "cell" => BlockKind::Cell,
            "code" => BlockKind::Code,
            _ => BlockKind::Paragraph,
        };
        Unit { kind, texts: [src, trg] }
    };
    let collection = |(path, name): (PathBuf, String)| {
        let (source, langs) = name.split_once('.').unwrap_or_default();
        let mut documents = Vec::new();
        for line in read_text(&path)?.lines() {
            let Line { blocks } = serde_json::from_str(line).with_context(|| name.clone())?;
            documents.push(blocks.into_iter().map(unit).collect());
        }
        Ok(Collection { source: source.to_owned(), langs: language_pair(langs)?, documents })
    };
    files(folder, ".jsonl")?.into_iter().map(collection).collect()
}

/// FLORES between two other languages, since English is not on one side of every corpus.
pub fn bridge(src: &Collection, trg: &Collection) -> Collection {
    let unit = |(src, trg): (&Unit, &Unit)| Unit {
        kind: src.kind,
        texts: [src, trg].map(|unit| unit.texts[1].clone()),
    };
    let both = src.documents.iter().zip(&trg.documents);
    let documents = both.map(|(src, trg)| src.iter().zip(trg).map(unit).collect()).collect();
    Collection { source: src.source.clone(), langs: [src.langs[1], trg.langs[1]], documents }
}

/// A collection with its second language in a cipher, which stands for a language that the word
/// table lacks. Only FLORES has real ones. Where the script stays Latin, names stay as they are.
pub fn encipher(collection: &Collection, stays_latin: bool) -> Collection {
    let letter = |c: char| {
        let number = u32::from(c.to_lowercase().next().unwrap_or(c)) * 7;
        let code = if stays_latin { 0x61 + number % 26 } else { 0xa500 + number % 260 };
        char::from_u32(code).filter(|_| is_letter(c) || is_mark(c)).unwrap_or(c)
    };
    let word = |word: &str| match stays_latin && word.starts_with(char::is_uppercase) {
        true => word.to_owned(),
        false => word.chars().map(letter).collect(),
    };
    let unit = |Unit { kind, texts: [src, trg] }: &Unit| Unit {
        kind: *kind,
        texts: [src.clone(), trg.split_inclusive(' ').map(word).collect()],
    };
    let documents = collection.documents.iter().map(|it| it.iter().map(unit).collect()).collect();
    // ISO 639 leaves this code to local use.
    let langs = [collection.langs[0], "qaa".parse().unwrap_or_default()];
    Collection { source: collection.source.clone(), langs, documents }
}

/// Reads each `SRC-TRG.tsv` of a folder: the pairs that were judged valid or free, and misaligned.
pub fn read_judged(folder: &Path) -> Result<Vec<([Lang; 2], Rows)>> {
    let row = |line: &str| match line.split('\t').collect::<Vec<_>>()[..] {
        [src, trg, label @ ("V" | "F" | "A"), ..] => {
            Some(([src, trg].map(Into::into), label != "A"))
        }
        _ => None,
    };
    let table = |(path, name): (PathBuf, String)| {
        Ok((language_pair(&name)?, read_text(&path)?.lines().filter_map(row).collect()))
    };
    files(folder, ".tsv")?.into_iter().map(table).collect()
}

/// The files with an ending, and their names without it, in order.
fn files(folder: &Path, ending: &str) -> Result<Vec<(PathBuf, String)>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).with_context(|| folder.display().to_string())? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().strip_suffix(ending).map(str::to_owned);
        files.extend(name.map(|name| (entry.path(), name)));
    }
    files.sort();
    Ok(files)
}

fn language_pair(name: &str) -> Result<[Lang; 2]> {
    let (src, trg) = name.split_once('-').with_context(|| format!("{name} is no language pair"))?;
    Ok([src.parse()?, trg.parse()?])
}
