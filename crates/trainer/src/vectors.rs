//! The long first step of the word table: a sentence encoder's vector for each word piece, alone.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use diglot_core::{for_each_word, is_letter, is_mark, is_unspaced};
use diglot_encoder::{TokenTable, Transformer};

use crate::read_text;

/// The spellings, a line each, and their vectors in the same order as little-endian floats.
pub const SPELLINGS: &str = "spellings.txt";
pub const VECTORS: &str = "vectors.f32";
pub const WIDTH: usize = 768;

/// Vectors that are saved at a time.
const STEP: usize = 3072;
/// The most tokens of a whole word, with the two that frame it.
const MAX_TOKENS: usize = 8;

/// Encodes the model's pieces, and the whole words of `texts` that are written without spaces,
/// which its tokenizer would cut into letters. It carries on where it was stopped.
pub fn encode(model: PathBuf, texts: &[PathBuf], folder: &Path) -> Result<()> {
    let table = Arc::new(TokenTable::open(&model)?);
    let transformer = Transformer::open(&model, table.clone())?;
    let mut words = BTreeSet::new();
    for path in texts {
        for_each_word(&read_text(path)?, |word| {
            words.extend(word.chars().all(is_unspaced).then(|| word.to_owned()));
        });
    }
    let (spellings, sequences): (Vec<_>, Vec<_>) = entries(&table, &words)?.into_iter().unzip();
    fs::create_dir_all(folder)?;
    fs::write(folder.join(SPELLINGS), spellings.join("\n") + "\n")?;

    let mut file = File::options().create(true).append(true).open(folder.join(VECTORS))?;
    let mut done = file.metadata()?.len() as usize / (4 * WIDTH);
    file.set_len((done * 4 * WIDTH) as u64)?;
    for step in sequences[done..].chunks(STEP) {
        let vectors = transformer.encode_tokens(step)?.concat();
        file.write_all(&Vec::from_iter(vectors.iter().flat_map(|value| value.to_le_bytes())))?;
        done += step.len();
        eprintln!("{done} of {}", sequences.len());
    }
    Ok(())
}

/// Each spelling in lower case, with the tokens that stand for it.
///
/// `Haus`, `haus` and `##haus` are one spelling. A piece that opens a word stands for it before one
/// that continues a word, and then the commonest, which has the lowest number.
fn entries(table: &TokenTable, words: &BTreeSet<String>) -> Result<Vec<(String, Vec<u32>)>> {
    let frame = table.sequence("", 2)?;
    let mut pieces = table.vocabulary();
    pieces.sort_by_key(|(piece, _)| piece.starts_with("##"));
    let mut entries = BTreeMap::new();
    for (piece, token) in pieces {
        let spelling = piece.trim_start_matches("##").to_lowercase();
        if !spelling.is_empty() && spelling.chars().all(|c| is_letter(c) || is_mark(c)) {
            entries.entry(spelling).or_insert(vec![frame[0], token, frame[1]]);
        }
    }
    for word in words {
        entries.entry(word.to_owned()).or_insert(table.sequence(word, MAX_TOKENS)?);
    }
    Ok(entries.into_iter().collect())
}
