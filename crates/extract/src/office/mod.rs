//! Documents that are zip files of XML: DOCX, PPTX, XLSX, OpenDocument and EPUB.

mod docx;
mod drawing;
mod emphasis;
mod epub;
mod opendocument;
mod package;
mod paragraphs;
mod pptx;
mod relationships;
mod style;
mod symbols;
mod xlsx;
pub(crate) mod xml;

use diglot_core::{Document, Lang, Reason};
use memchr::memmem;

use self::package::Package;
use crate::blocks::Blocks;
use crate::refusal::Refusal;

pub(crate) fn read(
    bytes: &[u8],
    wanted: &[Lang],
    blocks: &mut Blocks,
    document: &mut Document,
) -> Result<(), Refusal> {
    let mut package = Package::open(bytes)?;
    if let Some(body) = docx::body(&package) {
        docx::read(&mut package, &body, blocks)
    } else if package.has(pptx::PRESENTATION) {
        pptx::read(&mut package, blocks)
    } else if package.has(xlsx::WORKBOOK) {
        xlsx::read(&mut package, blocks)
    } else if package.has(opendocument::CONTENT) {
        opendocument::read(&mut package, blocks)
    } else if package.has(epub::CONTAINER) {
        epub::read(&mut package, wanted, blocks, document)
    } else {
        Err(Refusal::new(Reason::NotText, "a zip file that is no office document or EPUB"))
    }
}

/// Why a compound file cannot be read.
pub(crate) fn refuse_compound(bytes: &[u8]) -> Refusal {
    let marker: Vec<u8> = "EncryptedPackage".bytes().flat_map(|byte| [byte, 0]).collect();
    match memmem::find(bytes, &marker) {
        Some(_) => Refusal::new(Reason::Encrypted, "an Office file"),
        None => Refusal::needs_converting("an Office 97-2003 file"),
    }
}
