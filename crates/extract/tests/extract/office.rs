//! DOCX, ODT, EPUB and Markdown.

use std::io::{Cursor, Write};

use diglot_core::BlockKind::{self, Cell, Code, Heading, ListItem, Paragraph, Title};
use diglot_core::{Document, Reason};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::{read, texts};

fn package(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        zip.start_file(name, SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn blocks(document: &Document) -> Vec<(BlockKind, &str)> {
    document.blocks.iter().map(|block| (block.kind, block.text.as_str())).collect()
}

#[test]
fn docx_gives_its_paragraphs_with_changes_accepted() {
    let body = r#"<w:document><w:body>
        <w:p><w:pPr><w:pStyle w:val="Titre2"/><w:numPr/></w:pPr><w:r><w:t>Hours</w:t></w:r></w:p>
        <w:p><w:r><w:t>The mu</w:t></w:r><w:r><w:t xml:space="preserve">seum </w:t></w:r>
          <w:del><w:r><w:delText>was</w:delText></w:r></w:del><w:ins><w:r><w:t>is</w:t></w:r></w:ins>
          <mc:Choice><w:p><w:r><w:t>A box</w:t></w:r></w:p></mc:Choice>
          <mc:Fallback><w:p><w:r><w:t>A box</w:t></w:r></w:p></mc:Fallback>
          <w:r><w:instrText>PAGE</w:instrText><w:tab/><w:t>open &amp; free.</w:t></w:r></w:p>
        <w:p><w:pPr><w:numPr/></w:pPr><w:r><w:t>Monday</w:t></w:r></w:p>
        <w:tbl><w:tr><w:tc><w:p><w:r><w:t>Adults</w:t></w:r></w:p></w:tc></w:tr></w:tbl>
        </w:body></w:document>"#;
    let file = package(&[
        ("word/document.xml", body),
        ("word/styles.xml", r#"<w:style w:styleId="Titre2"><w:name w:val="heading 2"/></w:style>"#),
        ("word/footer1.xml", "<w:p><w:r><w:t>Page 1</w:t></w:r></w:p>"),
    ]);
    let document = read("a.bin", "application/octet-stream", file).unwrap();
    let expected = [
        (Heading(2), "Hours"),
        (Paragraph, "The museum is open & free."),
        (Paragraph, "A box"),
        (ListItem, "Monday"),
        (Cell, "Adults"),
        (Paragraph, "Page 1"),
    ];
    assert_eq!(blocks(&document), expected);
    assert_eq!(document.blocks.iter().position(|block| block.boilerplate == 1.0), Some(5));
}

#[test]
fn odt_notes_do_not_cut_their_sentence() {
    let content = r#"<office:body><text:h text:outline-level="1">Hours</text:h>
        <text:p>We<text:s/>open<text:note><text:note-citation>1</text:note-citation><text:p>Not in May.</text:p></text:note>
        at <text:span>nine</text:span>.<office:annotation><text:p>Check</text:p></office:annotation></text:p>
        <text:list><text:list-item><text:p>Monday</text:p></text:list-item></text:list></office:body>"#;
    let document = read("a.odt", "", package(&[("content.xml", content)])).unwrap();
    let expected = [
        (Heading(1), "Hours"),
        (Paragraph, "We open at nine."),
        (Paragraph, "Not in May."),
        (ListItem, "Monday"),
    ];
    assert_eq!(blocks(&document), expected);
}

#[test]
fn epub_chapters_come_in_the_order_of_the_spine() {
    let book = r#"<package><dc:title>Tides</dc:title><dc:language>fr</dc:language>
        <item id="a" href="../text/one%20a.xhtml"/><item id="b" href="two.xhtml"/>
        <itemref idref="b"/><itemref idref="a"/></package>"#;
    let file = package(&[
        ("META-INF/container.xml", r#"<rootfile full-path="book/content.opf"/>"#),
        ("book/content.opf", book),
        ("text/one a.xhtml", "<title>Tides</title>Last"),
        ("book/two.xhtml", "<title/>First"),
    ]);
    let document = read("a.epub", "", file).unwrap();
    assert_eq!(texts(&document), ["Tides", "First", "Last"]);
    assert_eq!(document.declared, "fr".parse().ok());
}

#[test]
fn markdown_loses_its_marks() {
    let text = "---\ntitle: \"Visit\"\nlang: de\n---\n# Hours\n\nWe *open* at\n[nine](a.md).\n\n- Monday\n\n```\nls\n```";
    let document = read("file://docs/a.md", "text/plain", text).unwrap();
    let expected = [
        (Title, "Visit"),
        (Heading(1), "Hours"),
        (Paragraph, "We open at nine."),
        (ListItem, "Monday"),
        (Code, "ls"),
    ];
    assert_eq!(blocks(&document), expected);
    assert_eq!(document.declared, "de".parse().ok());
}

#[test]
fn what_cannot_be_read_is_named() {
    let reason = |bytes: Vec<u8>| read("a", "", bytes).unwrap_err().reason;
    let locked = [("content.xml", "?"), ("META-INF/manifest.xml", "<manifest:encryption-data/>")];
    assert_eq!(reason(package(&locked)), Reason::Encrypted);
    let marker = "EncryptedPackage".encode_utf16().flat_map(u16::to_le_bytes);
    assert_eq!(
        reason(b"\xd0\xcf\x11\xe0".iter().copied().chain(marker).collect()),
        Reason::Encrypted
    );
    assert_eq!(reason(b"\xd0\xcf\x11\xe0".to_vec()), Reason::NotText);
    assert_eq!(reason(package(&[("word/document.xml", "<w:p><w:t>cut")])), Reason::Damaged);
    assert_eq!(reason(package(&[("word/document.xml", &"<a>".repeat(20_000))])), Reason::OverLimit);
    assert_eq!(reason(package(&[("content.xml", &" ".repeat(257 << 20))])), Reason::OverLimit);
}

#[test]
fn raised_and_lowered_runs_keep_their_value() {
    let docx = r#"<w:p><w:r><w:t>10</w:t></w:r>
        <w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>6</w:t></w:r>
        <w:r><w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t></w:r><w:r><w:t> l of O</w:t></w:r>
        <w:r><w:rPr><w:vertAlign w:val="subscript"/></w:rPr><w:t>2</w:t></w:r></w:p>"#;
    let odt = r#"<s:style s:name="T1"><s:text-properties s:text-position="super 58%"/></s:style>
        <s:style s:name="T2"><s:text-properties s:text-position="-33% 58%"/></s:style>
        <o:body><t:p>10<t:span t:style-name="T1">6</t:span> l of O<t:span t:style-name="T2">2</t:span></t:p></o:body>"#;
    for part in [("word/document.xml", docx), ("content.xml", odt)] {
        assert_eq!(blocks(&read("a", "", package(&[part])).unwrap()), [(Paragraph, "10⁶ l of O₂")]);
    }
}
