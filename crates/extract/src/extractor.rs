//! From a capture to a document, by way of the reader for its type.

use std::sync::Arc;

use diglot_address::marked_language;
use diglot_core::{Body, Capture, Document, Lang, Loss, Reason};
use diglot_pdf::Ocr;
use encoding_rs::UTF_8;

use crate::blocks::{Blocks, MAX_BLOCKS};
use crate::content::Model;
use crate::decode::{decode, encode_query, repair};
use crate::format::{Binary, Markup, is_notice, refuse_error_page};
use crate::langid::Labeller;
use crate::refusal::Refusal;
use crate::{alternates, html, locale, markdown, office, pdf, plain, rst, subtitles, terms};

/// The most bytes in one block. A long novel with no line break has a fifth of this.
const MAX_BLOCK: usize = 16 << 20;

/// Turns captures into documents. It reuses its buffers, so keep one for each thread.
pub struct Extractor {
    wanted: Vec<Lang>,
    blocks: Blocks,
    labeller: Labeller,
    skims: bool,
    model: Option<Arc<Model>>,
    warnings: Vec<String>,
    pdfs: diglot_pdf::Reader,
    ocr: Option<Arc<Ocr>>,
}

impl Extractor {
    /// An extractor that knows the codes of the `wanted` languages, however rare, in addresses and
    /// in the wording of links.
    pub fn new(wanted: &[Lang]) -> Self {
        Self {
            wanted: wanted.to_vec(),
            blocks: Blocks::default(),
            labeller: Labeller::new(wanted),
            skims: false,
            model: None,
            warnings: Vec::new(),
            pdfs: diglot_pdf::Reader::default(),
            ocr: None,
        }
    }

    /// Has it score the boilerplate of web pages with a model, or with none.
    pub fn with_model(self, model: Option<Arc<Model>>) -> Self {
        Self { model, ..self }
    }

    /// Has it read the scanned pages of PDFs, or not.
    pub fn with_ocr(self, ocr: Option<Arc<Ocr>>) -> Self {
        Self { ocr, ..self }
    }

    /// Has it find the inline tags of HTML, Markdown and DOCX, or not.
    pub fn with_inline_tags(mut self, inline_tags: bool) -> Self {
        self.blocks.tagger = inline_tags.then(Box::default);
        self
    }

    /// Has it find all the links of a page, or else save the time.
    pub fn with_links(mut self, links: bool) -> Self {
        self.blocks.skips_links = !links;
        self
    }

    /// Has it find only the language of each document, which is quicker, or those of the blocks too.
    pub fn with_skimming(self, skims: bool) -> Self {
        Self { skims, ..self }
    }

    /// The text, links and languages of a capture. A page without text has no blocks.
    pub fn extract(&mut self, capture: &Capture) -> Result<Document, Loss> {
        let mut document = Document {
            url: capture.url.clone(),
            date: capture.date.clone(),
            opted_out: capture.is_reserved,
            ..Document::default()
        };
        let outcome = self.read(capture, &mut document);
        capture.robots_headers.iter().for_each(|header| terms::apply(header, &mut document));
        self.blocks.add_asides();
        document.blocks = self.blocks.take();
        self.blocks.tagger.iter_mut().for_each(|tagger| document.markup.extend(tagger.take()));
        let outcome = outcome.and(Refusal::if_over(MAX_BLOCKS, document.blocks.len(), "blocks"));
        outcome.map_err(|refusal| refusal.at(&capture.url))?;
        if document.blocks.iter().any(|block| block.text.len() > MAX_BLOCK) {
            return Err(Loss::new(Reason::OverLimit, &capture.url, "a block of over 16 MiB"));
        }
        document.links.extend(alternates::in_headers(capture));
        document.base = document.base.or_else(|| capture.base.clone());
        document.declared = self.declared(capture, document.declared);
        // A catalogue of several languages has said which is which.
        if document.lang == Lang::UND && self.skims {
            document.lang = self.labeller.skim(&document).unwrap_or(Lang::UND);
        }
        if document.lang == Lang::UND {
            self.labeller.label(&mut document);
            self.labeller.part_mixed(&mut document);
        }
        Ok(document)
    }

    /// What the user should know of the documents that were only partly read since the last call.
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    fn read(&mut self, capture: &Capture, document: &mut Document) -> Result<(), Refusal> {
        let Self { wanted, blocks, model, warnings, pdfs, ocr, .. } = self;
        let mut encoding = UTF_8;
        let (text, markup) = match &capture.body {
            Body::Html(html) => (repair(html.into()), Markup::Html),
            Body::Text(text) => (repair(text.into()), Markup::Plain),
            Body::Bytes(bytes) => match Binary::sniff(bytes) {
                Some(Binary::Pdf) => {
                    let text = pdfs.read(bytes, ocr.as_deref())?;
                    warnings.extend(
                        pdf::warnings(&text, ocr.is_some())
                            .map(|it| format!("{}: {it}", capture.url)),
                    );
                    pdf::add(&text, blocks);
                    return Ok(());
                }
                Some(Binary::Package) => return office::read(bytes, wanted, blocks, document),
                Some(Binary::Compound) => return Err(office::refuse_compound(bytes)),
                None => {
                    let content_type = capture.content_type.as_deref().unwrap_or_default();
                    let text;
                    (text, encoding) = decode(bytes, content_type, &capture.url);
                    let markup = Markup::sniff(&text, content_type, &capture.url)?;
                    let is_xhtml = matches!(markup, Markup::Html) && content_type.contains("xml");
                    (if is_xhtml { html::xhtml::as_html(text) } else { text }, markup)
                }
            },
        };
        let mut layout = None;
        match markup {
            Markup::Html => layout = Some(html::read(&text, wanted, blocks, document)?),
            Markup::Markdown => markdown::read(&text, wanted, blocks, document)?,
            Markup::Rst => rst::read(&text, blocks)?,
            Markup::Locale => blocks.extend(locale::read(&text, wanted, document)?),
            Markup::Subtitles => subtitles::read(&text, blocks)?,
            Markup::Plain => plain::read(&text, blocks)?,
        }
        if encoding != UTF_8 {
            document.links.iter_mut().for_each(|link| encode_query(&mut link.href, encoding));
        }
        let refresh = capture.refresh.as_deref().and_then(html::Refresh::parse);
        document.links.extend(refresh.as_ref().map(html::Refresh::link));
        // If a tag has ended the last block, the cut came after it.
        let may_be_cut = capture.truncated && (layout.is_none() || !blocks.text().is_empty());
        blocks.end();
        if may_be_cut && blocks.cut_unfinished().is_some() {
            let warning = "the record breaks off, so its last sentence was left out";
            warnings.push(format!("{}: {warning}", capture.url));
        }
        if let Some(layout) = layout {
            refuse_error_page(blocks.finish().0)?;
            // Nobody reads a page that only leads on. It keeps its links, for the crawler.
            let redirects = layout.redirects || refresh.is_some_and(|it| it.is_prompt);
            if redirects && is_notice(blocks.finish().0) {
                blocks.take();
                return Ok(());
            }
            model.iter().try_for_each(|model| model.score(&text, &layout, blocks))?;
        }
        Ok(())
    }

    /// Weighs what the record, the markup and the address each say of the language.
    fn declared(&self, capture: &Capture, in_markup: Option<Lang>) -> Option<Lang> {
        let beside = capture.language.as_deref().and_then(html::language);
        // A record's field was set for this page, but a server's header is often set for all.
        let in_record = beside.filter(|_| !matches!(capture.body, Body::Bytes(_)));
        let stated = in_record.or(in_markup).or(beside);
        let marked = marked_language(&capture.url, &self.wanted);
        let Some((stated, marked)) = stated.zip(marked) else { return stated.or(marked) };
        let is_wanted = self.wanted.iter().any(|wanted| wanted.same_language(marked));
        // Templates often carry one `lang` into every translation.
        let address_wins = if stated.same_language(marked) {
            marked.says_more_than(stated) || (in_record.is_none() && !stated.accepts(marked))
        } else {
            is_wanted && in_record.is_none()
        };
        Some(if address_wins { marked } else { stated })
    }
}
