//! Lexicon files: diglot's own, two-column word lists and hunalign's dictionaries.

use std::io;
use std::path::Path;

use diglot_align::Lexicon;
use diglot_core::{Block, Document, Lang};
use diglot_extract::langid::Labeller;
use diglot_ingest::{Text, table};

use crate::error::{At, Result};

/// Parts an entry of hunalign's, which has the target first.
const HUNALIGN: &str = " @ ";
/// Entries whose languages are identified, to tell which way a lexicon goes.
const SAMPLE: usize = 1000;
/// The lines of a word list, each of which takes some 750 bytes with its stems.
const MAX_LINES: usize = 1_000_000;

/// Reads a lexicon, turned so that its first language is the first of `langs`.
pub(super) fn read(path: &Path, langs: &[Lang], warnings: &mut Vec<String>) -> Result<Lexicon> {
    let mut warn = |warning: &str| warnings.push(format!("{}: {warning}", path.display()));
    let text = Text::read_all(path).at(path)?;
    let lexicon = match Lexicon::from_tsv(&text) {
        Some(own) => own.map_err(io::Error::other),
        None => word_list(&text, &mut warn),
    };
    let lexicon = lexicon.at(path)?;
    if !is_backwards(&lexicon, langs) {
        return Ok(lexicon);
    }
    warn(&format!("its entries go into {}, so they are used the other way round", langs[0]));
    Ok(lexicon.reversed())
}

fn word_list(text: &str, warn: &mut impl FnMut(&str)) -> io::Result<Lexicon> {
    if text.lines().nth(MAX_LINES).is_some() {
        let cause =
            format!("a word list may have at most {MAX_LINES} lines; keep the common words");
        return Err(io::Error::other(cause));
    }
    let is_hunalign = text.matches(HUNALIGN).count() > text.matches('\t').count();
    let text = if is_hunalign { &text.replace(HUNALIGN, "\t") } else { text };
    let (mut all, mut skipped, mut fault) = (0, Vec::new(), Ok(()));
    let rows = table::rows(text, 2).map_while(|row| row.map_err(|it| fault = Err(it)).ok());
    let entries = rows.filter_map(|table::Row { line, mut cells }| {
        all += 1;
        cells.truncate(2);
        let entry = <[String; 2]>::try_from(cells).ok();
        let entry = entry.filter(|texts| !texts.iter().any(|text| text.contains('\u{fffd}')));
        skipped.extend(entry.is_none().then_some(line));
        entry.map(|[a, b]| if is_hunalign { [b, a] } else { [a, b] })
    });
    let lexicon = Lexicon::from_dictionary(entries);
    fault?;
    if lexicon.is_empty() {
        let expected = "expected `source`, tab, `target`, or hunalign's `target @ source`";
        return Err(io::Error::other(format!("no line is a lexicon entry; {expected}")));
    }
    if let Some(first) = skipped.first() {
        let count = skipped.len();
        warn(&format!(
            "skipped {count} of {all} lines, first line {first}: not two texts in UTF-8"
        ));
    }
    Ok(lexicon)
}

/// Whether many more words are in the other side's language than in their own side's.
fn is_backwards(lexicon: &Lexicon, langs: &[Lang]) -> bool {
    let mut labeller = Labeller::new(langs);
    let mut votes = [0, 0];
    for side in 0..2 {
        let sample = lexicon.words().step_by(lexicon.len() / SAMPLE + 1);
        let blocks = sample.map(|words| Block { text: words[side].to_owned(), ..Block::default() });
        let mut column = Document { blocks: blocks.collect(), ..Document::default() };
        labeller.label(&mut column);
        for block in &column.blocks {
            if let Some(position) = langs.iter().position(|lang| lang.same_language(block.lang)) {
                votes[usize::from(position.min(1) != side)] += 1;
            }
        }
    }
    let [forwards, backwards] = votes;
    backwards > 2 * forwards + 2
}
