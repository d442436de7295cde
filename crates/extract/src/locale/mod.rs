//! Locale files: the strings of a program or a site, each under a key that all languages share.

mod android;
mod po;
mod properties;

use std::num::NonZeroU32;

use diglot_address::{language_code, marked_language};
use diglot_core::{Block, BlockKind, Document, Lang, Reason};
use foldhash::{HashMap, HashSet};
use xxhash_rust::xxh3::xxh3_64;

use crate::blocks::Blocks;
use crate::refusal::Refusal;
use crate::{html, rst, settings};

/// The fields that hold the string where each has an object. The others are notes to translators.
const WORDINGS: [&str; 4] = ["message", "defaultMessage", "translation", "string"];

/// The parsers build trees, which may take many times the text.
const MAX_BYTES: usize = 16 << 20;

/// The keys and strings of one language.
struct Column {
    lang: Option<Lang>,
    strings: Vec<(String, String)>,
}

/// The strings of a file in the order of their keys, one block each. If it has several languages,
/// the blocks and the document are given theirs.
pub(crate) fn read(
    text: &str,
    wanted: &[Lang],
    document: &mut Document,
) -> Result<Vec<Block>, Refusal> {
    Refusal::if_over(MAX_BYTES, text.len(), "bytes in a locale file")?;
    let path = document.url.split('?').next().unwrap_or_default();
    let by_language = |strings| by_language(without_notes(strings), wanted);
    let columns = match path.rsplit('.').next().unwrap_or_default() {
        "po" => po::read(text, marked_language(&document.url, wanted)),
        "properties" => Ok(by_language(properties::read(text))),
        "xml" => Ok(vec![Column { lang: None, strings: android::read(text)? }]),
        "toml" => settings::toml(text).map(by_language),
        "yml" | "yaml" => settings::yaml(text).map(by_language),
        _ => settings::json(text).map(by_language),
    };
    let columns = columns.map_err(|cause| Refusal::new(Reason::Damaged, cause))?;
    document.declared = columns.last().and_then(|column| column.lang);
    let is_catalogue = columns.len() > 1;
    if is_catalogue {
        document.lang = document.declared.unwrap_or_default();
    }
    let (mut entries, mut scratch) = (Vec::new(), Blocks::default());
    for Column { lang, mut strings } in columns {
        let lang = lang.filter(|_| is_catalogue).unwrap_or_default();
        strings.sort_by(|a, b| a.0.cmp(&b.0));
        strings.dedup_by(|a, b| a.0 == b.0);
        for (name, string) in strings {
            let key = NonZeroU32::new(xxh3_64(name.as_bytes()) as u32).or(Some(NonZeroU32::MIN));
            let text = wording(&string, &mut scratch)?;
            entries.extend(text.map(|text| (name, Block { text, lang, key, ..Block::default() })));
        }
    }
    entries.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(entries.into_iter().map(|(_, block)| block).collect())
}

/// What a reader sees of a string, unless it is an address or a setting.
fn wording(string: &str, blocks: &mut Blocks) -> Result<Option<String>, Refusal> {
    let is_address =
        !string.contains(' ') && (string.contains("://") || string.starts_with(['/', '@']));
    if is_address || matches!(string, "true" | "false" | "null") {
        return Ok(None);
    }
    if ["</", "<br", "&"].iter().any(|mark| string.contains(mark)) {
        html::read(&without_numbered_tags(string), &[], blocks, &mut Document::default())?;
    } else if [":`", "``", "`_"].iter().any(|mark| string.contains(mark)) {
        blocks.push(&rst::inline(string), BlockKind::Paragraph);
    } else {
        blocks.push(string, BlockKind::Paragraph);
    }
    let parts: Vec<String> = blocks.take().into_iter().map(|block| block.text).collect();
    Ok(Some(parts.join(" ")).filter(|text| !text.is_empty()))
}

/// React's translators write `<0>` and `</0>` for a link or an emphasis.
fn without_numbered_tags(string: &str) -> String {
    let mut parts = string.split('<');
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |text, part| match part.split_once('>') {
        Some((name, rest)) if name.trim_matches('/').parse::<u8>().is_ok() => text + rest,
        _ => text + "<" + part,
    })
}

/// Leaves out what describes a string, and names each item of a list by its `id` if it has one.
fn without_notes(strings: Vec<(String, String)>) -> Vec<(String, String)> {
    let split = |path: &'_ str| path.rsplit_once('.').map(|(a, b)| (a.to_owned(), b.to_owned()));
    let (mut worded, mut ids) = (HashSet::default(), HashMap::default());
    for (path, string) in &strings {
        match split(path) {
            Some((parent, field)) if WORDINGS.contains(&&*field) => _ = worded.insert(parent),
            Some((parent, field))
                if field == "id" && string.len() < 256 && parent.parse::<usize>().is_ok() =>
            {
                ids.insert(parent, string.clone());
            }
            _ => {}
        }
    }
    let keep = |(path, string): (String, String)| {
        let is_note = split(&path).is_some_and(|(parent, field)| {
            let describes = matches!(&*field, "description" | "context" | "developer_comment");
            (describes && worded.contains(&parent)) || (field == "id" && ids.contains_key(&parent))
        });
        let named = path
            .split_once('.')
            .and_then(|(item, rest)| Some(format!("{}.{rest}", ids.get(item)?)));
        let is_metadata = path.starts_with('@') || path.contains(".placeholders.");
        (!is_note && !is_metadata).then(|| (named.unwrap_or(path), string))
    };
    strings.into_iter().filter_map(keep).collect()
}

/// A column for each language, if the top of every path is one, as in Rails. Otherwise one for all.
fn by_language(strings: Vec<(String, String)>, wanted: &[Lang]) -> Vec<Column> {
    let top = |path: &str| {
        let (code, _) = path.split_once('.')?;
        let short =
            code.parse().ok().filter(|it: &Lang| it.language().len() == 2 && it.is_known_code());
        language_code(code, wanted).or(short)
    };
    if !strings.iter().all(|(path, _)| top(path).is_some()) {
        return vec![Column { lang: None, strings }];
    }
    let columns = strings.chunk_by(|a, b| top(&a.0) == top(&b.0)).map(|run| {
        let below = run.iter().filter_map(|(path, string)| {
            Some((path.split_once('.')?.1.to_owned(), string.clone()))
        });
        Column { lang: top(&run[0].0), strings: below.collect() }
    });
    columns.collect()
}
