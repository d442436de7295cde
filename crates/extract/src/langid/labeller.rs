//! Labels the blocks of a page, with what the page and the user say as priors.

use diglot_core::{Block, BlockKind, Document, Lang, script_code, text_length};
use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::priors::{Priors, SHORT};
use super::{MODEL, Reader, Reading, SAMPLE_LENGTH, knows};

/// The characters read of an ordinary block. The priors do the work of a longer sample.
const SHORT_SAMPLE: usize = 64;
/// The cache is emptied at this size, about 3 MB.
const CACHED_TEXTS: usize = 28_000;

// Priors, in nats, for the language that a page declares and for that of most of its text.
const DECLARED: i64 = 1;
const MAIN: i64 = 3;
/// The lead over every other language that shows text to be plainly in one.
const PLAIN: i64 = 3;

/// Sets the languages of documents and their blocks. Keep one for each thread: it remembers the
/// menus and footers that a site repeats, which changes its speed but never its answers.
pub struct Labeller {
    pub(super) wanted: Vec<Lang>,
    /// The priors that hold on every page.
    priors: Priors,
    reader: Reader,
    /// Positions among the `readings`, by hash. With the readings in it, the table outgrew the processor's cache.
    cache: HashMap<u64, u32>,
    readings: Vec<Option<Reading>>,
}

impl Labeller {
    /// A labeller that leans towards the `wanted` languages, if any, where text leaves doubt.
    pub fn new(wanted: &[Lang]) -> Self {
        let mut priors = Priors::default();
        // Pages in any language have passages left in English.
        for &lang in wanted.iter().chain(&"en".parse().ok()) {
            priors.favour(lang, 0);
        }
        Self {
            wanted: wanted.to_vec(),
            priors,
            reader: Reader::default(),
            cache: HashMap::default(),
            readings: Vec::new(),
        }
    }

    /// Sets the `lang` of each block, and that of the document to the language of most of its text.
    ///
    /// A declared language that the model lacks is trusted, except for blocks that are plainly in
    /// another.
    ///
    /// A block that has a language already has it from its markup, which is heeded if it is mostly
    /// right.
    pub fn label(&mut self, document: &mut Document) {
        let readings: Vec<_> = document.blocks.iter().map(|block| self.read(&block.text)).collect();
        let stated = document.blocks.iter().map(|block| block.lang).enumerate();
        let stated: Vec<(usize, Lang)> = stated.filter(|&(_, lang)| lang != Lang::UND).collect();
        self.label_by_text(document, &readings);
        if !stated.is_empty() {
            self.heed(stated, &mut document.blocks, &readings);
            document.lang = main_language(&document.blocks, document.blocks.iter().map(weight));
        }
        self.add_scripts(document);
    }

    /// Gives blocks their `stated` languages, which settles the short ones. Word processors state
    /// the language of the keyboard, so most of the text must bear a language out.
    fn heed(
        &self,
        mut stated: Vec<(usize, Lang)>,
        blocks: &mut [Block],
        readings: &[Option<Reading>],
    ) {
        stated.sort_by_key(|&(_, lang)| lang);
        for marked in stated.chunk_by(|a, b| a.1 == b.1) {
            let lang = marked[0].1;
            let vote = |&(at, _): &(usize, Lang)| {
                let agrees = lang.accepts(blocks[at].lang) || blocks[at].lang == Lang::UND;
                i64::from(weight(&blocks[at])) * if agrees { 1 } else { -2 }
            };
            let label =
                match MODEL.langs.iter().filter(|&&it| lang.accepts(it)).collect::<Vec<_>>()[..] {
                    [] if self.wants(lang) => lang,
                    [&label] if marked.iter().map(vote).sum::<i64>() > 0 => label,
                    _ => continue,
                };
            for &(at, _) in marked {
                let is_other = |it: &Reading| self.priors.expects(it.best) && is_plain(it);
                if readings[at].as_ref().is_some_and(|it| !is_other(it)) {
                    blocks[at].lang = label;
                }
            }
        }
    }

    /// Says which script a block is in, where one was asked for and the model knows its language
    /// in one only.
    fn add_scripts(&self, document: &mut Document) {
        let is_alphabet =
            |lang: &&Lang| matches!(lang.script(), Some("Latn" | "Cyrl" | "Arab" | "Deva"));
        for wanted in self.wanted.iter().filter(is_alphabet) {
            for block in document.blocks.iter_mut().filter(|it| it.lang == wanted.primary()) {
                let scripts = || block.text.chars().filter(|c| c.is_alphabetic()).map(script_code);
                if !scripts().any(|script| Some(script) == wanted.script()) {
                    block.lang = block.lang.in_script(scripts().next().unwrap_or("Zzzz"));
                }
            }
        }
    }

    fn label_by_text(&mut self, document: &mut Document, readings: &[Option<Reading>]) {
        let blocks = &mut document.blocks;
        let mut priors = self.priors.clone();
        match document.declared {
            Some(declared) if knows(declared) => priors.favour(declared, DECLARED),
            Some(declared) if declared.is_known_code() || self.wants(declared) => {
                document.lang = self.trust(declared, blocks, readings);
                if !knows(document.lang) {
                    return;
                }
            }
            _ => {}
        }
        let weights: Vec<u32> = blocks.iter().map(weight).collect();
        assign(blocks, readings, |reading| priors.choose(reading));
        priors.favour(main_language(blocks, weights.iter().copied()), MAIN);
        priors.note_neighbours(blocks);
        assign(blocks, readings, |reading| priors.choose(reading));
        document.lang = main_language(blocks, weights);
    }

    fn wants(&self, lang: Lang) -> bool {
        self.wanted.iter().any(|wanted| wanted.same_language(lang))
    }

    /// The language that a sentence looks most like, if it is an expected one.
    pub(super) fn guess(&mut self, sentence: &str) -> Option<Lang> {
        self.read(sentence).filter(|it| self.priors.expects(it.best)).map(|it| MODEL.langs[it.best])
    }

    /// Whether that guess leaves no doubt.
    pub(super) fn is_plain(&mut self, sentence: &str) -> bool {
        self.read(sentence).is_some_and(|reading| is_plain(&reading))
    }

    fn read(&mut self, text: &str) -> Option<Reading> {
        if self.cache.len() >= CACHED_TEXTS {
            self.cache.clear();
            self.readings.clear();
        }
        let position = *self.cache.entry(xxh3_64(text.as_bytes())).or_insert_with(|| {
            self.readings.push(self.reader.read(text, sample_length(text)));
            self.readings.len() as u32 - 1
        });
        self.readings[position as usize]
    }

    /// Labels the blocks of a page that declares an unknown language, and returns its main one.
    fn trust(&self, declared: Lang, blocks: &mut [Block], readings: &[Option<Reading>]) -> Lang {
        // An unknown language often looks plainly like a known relative, so where the user vouches
        // for it only the expected languages may overrule it.
        let is_rival = |label| !self.wants(declared) || self.priors.expects(label);
        assign(blocks, readings, |reading| {
            if is_rival(reading.best) && is_plain(reading) {
                MODEL.langs[reading.best]
            } else {
                declared
            }
        });
        // Short blocks took the declared language without evidence, so they hardly vote.
        main_language(blocks, blocks.iter().map(weight).map(|it| if it < SHORT { 1 } else { it }))
    }
}

/// How much of a block to read. A long one may be the whole page, and one that opens with names
/// opens in no language.
fn sample_length(text: &str) -> usize {
    let capitals = text.bytes().take(SHORT_SAMPLE).filter(u8::is_ascii_uppercase).count();
    let least = if capitals > 4 { 3 * SHORT_SAMPLE } else { SHORT_SAMPLE };
    (text.len() / 5).clamp(least, SAMPLE_LENGTH)
}

fn is_plain(reading: &Reading) -> bool {
    let trails =
        |label| label == reading.best || reading.shortfall(label) >= PLAIN * i64::from(MODEL.nat);
    reading.length >= SHORT && (0..MODEL.langs.len()).all(trails)
}

fn assign(blocks: &mut [Block], readings: &[Option<Reading>], choose: impl Fn(&Reading) -> Lang) {
    for (block, reading) in blocks.iter_mut().zip(readings) {
        block.lang = reading.as_ref().map_or(Lang::UND, &choose);
    }
}

/// A block's say in its page's language. Code reads as English on any page.
pub(super) fn weight(block: &Block) -> u32 {
    if block.kind == BlockKind::Code { 1 } else { text_length(&block.text) }
}

fn main_language(blocks: &[Block], weights: impl IntoIterator<Item = u32>) -> Lang {
    let mut votes: Vec<(u64, Lang)> = Vec::new();
    for (block, weight) in blocks.iter().zip(weights).filter(|it| it.0.lang != Lang::UND) {
        match votes.iter_mut().find(|(_, lang)| *lang == block.lang) {
            Some((total, _)) => *total += u64::from(weight),
            None => votes.push((weight.into(), block.lang)),
        }
    }
    votes.into_iter().max().map_or(Lang::UND, |(_, lang)| lang)
}
