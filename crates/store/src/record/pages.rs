//! Pages as the record holds them.
//!
//! The read step stores its pages in this form too, so that the record only has to copy them. A page's
//! blocks stand in columns, since names for the fields of each would outweigh the text.

use std::borrow::Cow;
use std::num::NonZeroU32;

use diglot_core::{
    Block, BlockKind, Document, InlineSpan, InlineTag, Link, LinkKind, Markup, Time,
};
use diglot_job::Result;
use serde::{Deserialize, Serialize};

use super::fields::Tag;
use crate::chunk::{Chunk, Span};
use crate::chunk_file::ChunkFile;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct PageRecord<'a> {
    url: Cow<'a, str>,
    date: Option<Cow<'a, str>>,
    declared: Option<Tag>,
    lang: Tag,
    machine_translated: bool,
    /// The markup that says so.
    #[serde(skip_serializing_if = "str::is_empty")]
    machine_mark: Cow<'a, str>,
    opted_out: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    licence: Option<Cow<'a, str>>,
    texts: Vec<Cow<'a, str>>,
    /// A letter for the kind of each block, or the level of a heading.
    kinds: String,
    /// The languages of the blocks, each with how many in a row have it.
    langs: Vec<(Tag, usize)>,
    boilerplate: Vec<f32>,
    /// Only a locale file has them, and then for every block.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    keys: Vec<NonZeroU32>,
    /// The same for subtitles: when each block starts and ends, in milliseconds.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    times: Vec<[u32; 2]>,
    /// Only if they were asked for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    inline_tags: Vec<SpanRecord<'a>>,
    base: Option<Cow<'a, str>>,
    links: Vec<LinkRecord<'a>>,
}

#[derive(Serialize, Deserialize)]
struct SpanRecord<'a> {
    /// The position of its block.
    block: usize,
    bytes: [usize; 2],
    name: Cow<'a, str>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    href: Option<Cow<'a, str>>,
}

#[derive(Serialize, Deserialize)]
struct LinkRecord<'a> {
    href: Cow<'a, str>,
    kind: char,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    lang: Option<Tag>,
}

const BLOCK_KINDS: [(char, BlockKind); 13] = [
    ('p', BlockKind::Paragraph),
    ('l', BlockKind::ListItem),
    ('c', BlockKind::Cell),
    ('o', BlockKind::Other),
    ('k', BlockKind::Code),
    ('q', BlockKind::Quote),
    ('t', BlockKind::Title),
    ('1', BlockKind::Heading(1)),
    ('2', BlockKind::Heading(2)),
    ('3', BlockKind::Heading(3)),
    ('4', BlockKind::Heading(4)),
    ('5', BlockKind::Heading(5)),
    ('6', BlockKind::Heading(6)),
];
const LINK_KINDS: [(char, LinkKind); 3] =
    [('a', LinkKind::Anchor), ('i', LinkKind::Image), ('h', LinkKind::Alternate)];

/// The letter of a kind. Here and in [`kind`], what the table lacks counts as its first entry.
fn letter<K: Copy + PartialEq>(table: &[(char, K)], kind: K) -> char {
    table.iter().find(|entry| entry.1 == kind).unwrap_or(&table[0]).0
}

fn kind<K: Copy>(table: &[(char, K)], letter: char) -> K {
    table.iter().find(|entry| entry.0 == letter).unwrap_or(&table[0]).1
}

fn span_records(page: &Document) -> Vec<SpanRecord<'_>> {
    let blocks = if page.markup.is_empty() { &[] } else { &page.blocks[..] };
    let records = blocks.iter().enumerate().flat_map(|(position, block)| {
        page.markup.of(block.markup_key()).iter().map(move |span| SpanRecord {
            block: position,
            bytes: [span.bytes.start, span.bytes.end],
            name: Cow::from(&span.tag.name),
            href: span.tag.href.as_ref().map(Cow::from),
        })
    });
    records.collect()
}

fn markup(records: &[SpanRecord], blocks: &[Block]) -> Markup {
    let span = |SpanRecord { bytes: [start, end], name, href, .. }: &SpanRecord| InlineSpan {
        tag: InlineTag { name: name.to_string(), href: href.as_deref().map(String::from) },
        bytes: *start..*end,
    };
    let mut markup = Markup::default();
    markup.extend(records.chunk_by(|a, b| a.block == b.block).filter_map(|own| {
        Some((blocks.get(own[0].block)?.markup_key(), own.iter().map(span).collect()))
    }));
    markup
}

impl<'a> PageRecord<'a> {
    fn new(page: &'a Document) -> Self {
        let runs = page.blocks.chunk_by(|a, b| a.lang == b.lang);
        let times = page.blocks.iter().map_while(|block| block.time);
        let link = |Link { href, kind, lang }: &'a Link| LinkRecord {
            href: href.into(),
            kind: letter(&LINK_KINDS, *kind),
            lang: lang.map(Tag),
        };
        Self {
            url: Cow::from(&page.url),
            date: page.date.as_ref().map(Cow::from),
            declared: page.declared.map(Tag),
            lang: Tag(page.lang),
            machine_translated: page.machine_translated.is_some(),
            machine_mark: page.machine_translated.as_deref().unwrap_or_default().into(),
            opted_out: page.opted_out,
            licence: page.licence.as_ref().map(Cow::from),
            texts: page.blocks.iter().map(|block| Cow::from(&block.text)).collect(),
            kinds: page.blocks.iter().map(|block| letter(&BLOCK_KINDS, block.kind)).collect(),
            langs: runs.map(|run| (Tag(run[0].lang), run.len())).collect(),
            boilerplate: page.blocks.iter().map(|block| block.boilerplate).collect(),
            keys: page.blocks.iter().map_while(|block| block.key).collect(),
            times: times.map(|time| [time.start(), time.end()]).collect(),
            inline_tags: span_records(page),
            base: page.base.as_ref().map(Cow::from),
            links: page.links.iter().map(link).collect(),
        }
    }

    fn into_document(self) -> Document {
        let mut langs = self.langs.iter().flat_map(|&(tag, run)| std::iter::repeat_n(tag.0, run));
        let (mut kinds, mut boilerplate) = (self.kinds.chars(), self.boilerplate.into_iter());
        let (mut keys, mut times) = (self.keys.into_iter(), self.times.into_iter());
        let block = |text: Cow<str>| Block {
            text: text.into(),
            kind: kind(&BLOCK_KINDS, kinds.next().unwrap_or_default()),
            lang: langs.next().unwrap_or_default(),
            boilerplate: boilerplate.next().unwrap_or_default(),
            key: keys.next(),
            time: times.next().map(|[start, end]| Time::new(start, end)),
        };
        let link = |link: LinkRecord| Link {
            href: link.href.into(),
            kind: kind(&LINK_KINDS, link.kind),
            lang: link.lang.map(|tag| tag.0),
        };
        let blocks: Vec<Block> = self.texts.into_iter().map(block).collect();
        Document {
            url: self.url.into(),
            date: self.date.map(String::from),
            declared: self.declared.map(|tag| tag.0),
            lang: self.lang.0,
            machine_translated: self.machine_translated.then(|| self.machine_mark.into()),
            opted_out: self.opted_out,
            licence: self.licence.map(String::from),
            // Only a crawl asks, and it reads the archive.
            nofollow: false,
            markup: markup(&self.inline_tags, &blocks),
            blocks,
            base: self.base.map(String::from),
            links: self.links.into_iter().map(link).collect(),
        }
    }
}

/// Some pages, for a step file or the record.
pub fn pages_chunk(pages: &[Document]) -> Chunk {
    Chunk::named(&Vec::from_iter(pages.iter().map(PageRecord::new)))
}

/// What [`pages_chunk`] was given.
pub fn read_pages(file: &ChunkFile, span: Span) -> Result<Vec<Document>> {
    let pages: Vec<PageRecord> = file.get_named(span)?;
    Ok(pages.into_iter().map(PageRecord::into_document).collect())
}
