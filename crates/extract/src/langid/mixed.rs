//! Paragraphs that change language: half translated, or followed by their own translation.

use diglot_core::{Block, BlockKind, Document, Lang, split_sentences};

use super::Labeller;

/// A shorter block, in bytes, cannot hold two sentences that are each plainly in a language.
const SHORTEST: usize = 50;

impl Labeller {
    /// Cuts the blocks of a labelled document where their sentences go on in another of the wanted
    /// languages.
    ///
    /// A block's label comes from its start. Reading every sentence would double the cost, so it is
    /// done where that label is not the page's, and on pages whose longest block changes language.
    pub(crate) fn part_mixed(&mut self, document: &mut Document) {
        let is_prose = |block: &Block| {
            block.text.len() >= SHORTEST && block.kind != BlockKind::Code && block.key.is_none()
        };
        if self.wanted.len() < 2 {
            return;
        }
        let longest =
            document.blocks.iter().filter(|it| is_prose(it)).max_by_key(|it| it.text.len());
        let Some(longest) = longest else { return };
        let is_mixed = self.runs(longest).len() > 1;
        let own = [Some(document.lang), document.declared];
        let mut markup = Vec::new();
        for block in std::mem::take(&mut document.blocks) {
            let is_foreign = own.iter().flatten().any(|lang| !lang.same_language(block.lang));
            let runs = if is_prose(&block) && (is_mixed || is_foreign) {
                self.runs(&block)
            } else {
                Vec::new()
            };
            if runs.len() < 2 {
                document.blocks.push(block);
                continue;
            }
            let ends = runs[1..].iter().map(|&(start, _)| start).chain([block.text.len()]);
            let spans = document.markup.of(block.markup_key());
            for (&(start, lang), end) in runs.iter().zip(ends) {
                let part =
                    Block { text: block.text[start..end].trim_end().to_owned(), lang, ..block };
                let own =
                    spans.iter().filter_map(|span| span.within(start..start + part.text.len()));
                markup.extend(
                    Some((part.markup_key(), Vec::from_iter(own))).filter(|it| !it.1.is_empty()),
                );
                document.blocks.push(part);
            }
        }
        document.markup.extend(markup);
    }

    /// Where each language begins. A sentence that could be in either goes with the one before it.
    fn runs(&mut self, block: &Block) -> Vec<(usize, Lang)> {
        let text = &block.text;
        let sentences = split_sentences(text, block.lang).filter(|it| it.len() < text.len());
        let mut guesses: Vec<_> =
            sentences.filter_map(|it| Some((it.clone(), self.guess(&text[it])?))).collect();
        if guesses.windows(2).all(|two| two[0].1.same_language(two[1].1)) {
            return Vec::new();
        }
        guesses.retain(|(range, _)| self.is_plain(&text[range.clone()]));
        guesses.dedup_by(|a, b| a.1.same_language(b.1));
        let starts = guesses.into_iter().enumerate();
        starts
            .map(|(number, (range, lang))| (if number == 0 { 0 } else { range.start }, lang))
            .collect()
    }
}
