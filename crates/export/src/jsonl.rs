//! JSON Lines, flat enough for a data frame.

use std::io::{self, Write};

use diglot_core::{SentencePair, round_score};
use serde::ser::{SerializeMap, Serializer};

use crate::escape::clean;
use crate::tsv::list;

pub(crate) fn write<'a>(
    out: &mut impl Write,
    langs: &[String; 2],
    id: u64,
    pair: &SentencePair,
    extra: impl Iterator<Item = (&'a String, &'a String)>,
) -> io::Result<()> {
    let mut json = serde_json::Serializer::new(&mut *out);
    let mut row = json.serialize_map(None)?;
    let [src_url, trg_url] = pair.urls();
    let [src_date, trg_date] =
        pair.dates.each_ref().map(|date| date.as_deref().unwrap_or_default());
    // A field has one type in every line, even when empty, so that readers need guess none.
    let texts = [
        ("src_url", src_url),
        ("trg_url", trg_url),
        ("src_text", &pair.src),
        ("trg_text", &pair.trg),
        ("src_lang", &langs[0]),
        ("trg_lang", &langs[1]),
        ("id", &format!("{id:016x}")),
        ("bead", &format!("{}:{}", pair.bead.0, pair.bead.1)),
        ("flags", &list(pair.flags.names())),
        ("src_date", src_date),
        ("trg_date", trg_date),
        ("licence", pair.licence.as_deref().unwrap_or_default()),
    ];
    texts.iter().try_for_each(|(name, text)| row.serialize_entry(name, &clean(text)))?;
    row.serialize_entry("score", &round_score(pair.score))?;
    row.serialize_entry("count", &pair.count)?;
    row.serialize_entry("origins", &pair.origins)?;
    extra.into_iter().try_for_each(|(name, text)| row.serialize_entry(name, &clean(text)))?;
    row.end()?;
    out.write_all(b"\n")
}
