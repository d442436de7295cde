//! Office documents, EPUB and Markdown.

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

/// The blocks of a package, with a bar between each two.
fn text_of(parts: &[(&str, &str)]) -> String {
    texts(&read("a", "", package(parts)).unwrap()).join("|")
}

fn run(text: &str, properties: &str) -> String {
    format!("<r><rPr>{properties}</rPr><t>{text}</t></r>")
}

/// Relationships from kinds to targets, whose ids count from 1.
fn relationships(targets: &[(&str, &str)]) -> String {
    let one = |(&(kind, target), id)| {
        format!(r#"<Relationship Id="{id}" Type="http://x/{kind}" Target="{target}"/>"#)
    };
    targets.iter().zip(1..).map(one).collect()
}

#[test]
fn symbol_fonts_give_what_they_draw() {
    let (start, end) = (run("50 ", ""), run("g ", ""));
    let docx = format!(
        r#"<p>{start}{}{end}<r><sym font="Wingdings" char="F0E0"/></r>{}</p>"#,
        run("m", r#"<rFonts ascii="Symbol"/>"#),
        run(" \u{f0b3}", r#"<rStyle val="Sign"/>"#),
    );
    let styles = r#"<style styleId="Sign"><rPr><rFonts ascii="Symbol"/></rPr></style>"#;
    assert_eq!(text_of(&[("word/document.xml", &docx), ("word/styles.xml", styles)]), "50 µg → ≥");
    let odt = r#"<style name="T1"><text-properties font-name="Symbol1"/></style>
        <list-style><text-properties font-name="Wingdings"/></list-style>
        <body><p>50 <span style-name="T1">m</span>g</p></body>"#;
    assert_eq!(text_of(&[("content.xml", odt)]), "50 µg");
}

#[test]
fn styles_hide_text_through_those_based_on_them() {
    let styles = r#"<style styleId="A"><basedOn val="B"/></style>
        <style styleId="B"><basedOn val="A"/><rPr><vanish/></rPr></style>"#;
    let body = format!(
        r#"<p>{}{}</p><p><pPr><pStyle val="A"/></pPr>{}{}</p>"#,
        run("Open", ""),
        run(" (check)", r#"<rStyle val="A"/>"#),
        run("Ask first. ", ""),
        run("Shown", r#"<vanish val="0"/>"#),
    );
    assert_eq!(text_of(&[("word/document.xml", &body), ("word/styles.xml", styles)]), "Open|Shown");
    let shared = r#"<style name="Aside"><text-properties display="none"/></style>"#;
    let odt = r#"<style name="T1" parent-style-name="Aside"/><body>
        <p><frame><svg:title>Logo</svg:title></frame>Open<span style-name="T1"> (check)</span></p>
        <section display="none"><p>Draft</p></section><p><text:title>Hours</text:title></p></body>"#;
    assert_eq!(text_of(&[("content.xml", odt), ("styles.xml", shared)]), "Open|Hours");
}

#[test]
fn a_deleted_paragraph_mark_joins_its_neighbours() {
    let cut = |text| format!("<p><pPr><rPr><del/></rPr></pPr>{}</p>", run(text, ""));
    let whole = |text| format!("<p>{}</p>", run(text, ""));
    let parts = [cut("We "), cut("open "), whole("at nine."), cut("Prices"), "<tc>".into()];
    let body = format!("<body>{}{}</tc>{}</body>", parts.concat(), cut("Adults"), whole("End"));
    assert_eq!(text_of(&[("word/document.xml", &body)]), "We open at nine.|Prices|Adults|End");
}

#[test]
fn contents_lines_lose_their_numbers_and_other_lines_do_not() {
    let line = "<r><t>2.1</t><tab/><t>Fees in 2025</t><tab/><t>14</t></r>";
    let docx = format!(
        r#"<p><pPr><pStyle val="TOC2"/></pPr>{line}</p><p><hyperlink anchor="_Toc1">{line}</hyperlink></p>
        <p>{line}</p><p><r><t>Fees ........ 14</t></r></p><p><r><t>Wait... 14</t></r></p>"#
    );
    let expected = "Fees in 2025|Fees in 2025|2.1 Fees in 2025 14|Fees|Wait... 14";
    assert_eq!(text_of(&[("word/document.xml", &docx)]), expected);
    let odt = "<body><index-body><p><a>Preface<tab/>iv</a></p></index-body></body>";
    assert_eq!(text_of(&[("content.xml", odt)]), "Preface");
}

#[test]
fn the_page_numbers_and_note_marks_of_a_book_are_left_out() {
    let chapter = r#"<p>We <span epub:type="pagebreak">12</span>open <span role="doc-pagebreak"/>at
        nine<a epub:type="noteref" href="notes.xhtml">3</a>.</p><div epub:type="pagebreak"/><p>End"#;
    let book = [
        ("META-INF/container.xml", r#"<rootfile full-path="a.opf"/>"#),
        ("a.opf", r#"<item id="a" href="a.xhtml"/><itemref idref="a"/>"#),
        ("a.xhtml", chapter),
    ];
    assert_eq!(text_of(&book), "We open at nine.|End");
}

#[test]
fn slides_give_what_the_show_shows_and_their_notes() {
    let shape = |kind: &str, runs: &str| {
        format!(r#"<sp><nvSpPr><nvPr><ph type="{kind}"/></nvPr></nvSpPr><p>{runs}</p></sp>"#)
    };
    let dose = format!(
        r#"{}<r><rPr baseline="30000"/><t>3</t></r><br/>{}<fld type="slidenum"><t>1</t></fld>"#,
        run("10", ""),
        run("\u{f06d}g", r#"<sym typeface="Symbol"/>"#),
    );
    let first = format!(
        r#"<sld>{}<grpSp>{}</grpSp><tc><p>{}</p></tc><tc hMerge="1"><p>{3}</p></tc>{4}</sld>"#,
        shape("title", &run("Doses", "")),
        shape("body", &dose),
        run("Adults", ""),
        run("Merged", ""),
        shape("dt", &run("4 May", "")),
    );
    let slides = [("slide", "s/c.xml"), ("slide", "/ppt/s/a.xml"), ("slide", "s/b.xml")];
    let beside = [("notesSlide", "../notes.xml"), ("slideLayout", "../layout.xml")];
    let file = package(&[
        ("ppt/presentation.xml", r#"<sldId id="1" r:id="2"/><sldId r:id="3"/><sldId r:id="1"/>"#),
        ("ppt/_rels/presentation.xml.rels", &relationships(&slides)),
        ("ppt/s/a.xml", &first),
        ("ppt/s/_rels/a.xml.rels", &relationships(&beside)),
        ("ppt/notes.xml", &shape("body", &run("Speak up.", ""))),
        ("ppt/layout.xml", &shape("title", &run("Click to edit", ""))),
        ("ppt/s/b.xml", &format!(r#"<sld show="0">{}</sld>"#, shape("", &run("Spare", "")))),
        ("ppt/s/c.xml", &shape("ftr", &run("Clinic", ""))),
    ]);
    let document = read("a", "", file).unwrap();
    assert_eq!(texts(&document), ["Doses", "10³ µg", "Adults", "Speak up.", "Clinic"]);
    assert_eq!([0, 2].map(|at| document.blocks[at].kind), [Heading(1), Cell]);
    assert!(document.blocks[4].is_boilerplate());
    let broken = package(&[("ppt/presentation.xml", r#"<sldId r:id="1"/>"#)]);
    assert_eq!(read("a", "", broken).unwrap_err().reason, Reason::Damaged);
}

fn workbook(strings: &str, cells: &str) -> Vec<u8> {
    let parts = [("worksheet", "a.xml"), ("worksheet", "b.xml"), ("sharedStrings", "s.xml")];
    package(&[
        ("xl/workbook.xml", r#"<sheet r:id="2" state="veryHidden"/><sheet r:id="1"/>"#),
        ("xl/_rels/workbook.xml.rels", &relationships(&parts)),
        ("xl/s.xml", strings),
        ("xl/a.xml", cells),
        ("xl/b.xml", r#"<c t="str"><v>Secret</v></c>"#),
    ])
}

#[test]
fn sheets_give_the_cells_that_hold_text() {
    let strings = format!(
        "<si/><si><t>東京</t><rPh><t>トウキョウ</t></rPh></si><si>{}{}</si>",
        run("5 m", ""),
        run("2", r#"<vertAlign val="superscript"/>"#)
    );
    let cells = r##"<c t="s"><v>2</v></c><c t="s"><v>1</v></c><c t="s"><v>9</v></c><c><v>45000</v></c>
        <c t="e"><v>#REF!</v></c><c t="str"><f>UPPER("paid")</f><v>PAID</v></c>
        <c t="inlineStr"><is><t>Bring a_x000D_&#10;coat&#10;Ask for tax_x005F_rate</t></is></c>"##;
    let document = read("a", "", workbook(&strings, cells)).unwrap();
    assert_eq!(texts(&document), ["5 m²", "東京", "PAID", "Bring a coat", "Ask for tax_rate"]);
}

#[test]
fn a_shared_string_counts_against_the_limit_each_time() {
    let string = format!("<si><t>{}</t></si>", " ".repeat(1 << 20));
    let file = workbook(&string, &r#"<c t="s"><v>0</v></c>"#.repeat(300));
    assert_eq!(read("a", "", file).unwrap_err().reason, Reason::OverLimit);
}

#[test]
fn opendocument_slides_and_sheets_leave_out_what_is_hidden() {
    let master = "<master-styles><p>Click to edit</p></master-styles>";
    let slides = r#"<style name="dp2"><drawing-page-properties visibility="hidden"/></style>
        <body><presentation><page><frame class="title"><p>Doses</p></frame>
        <frame class="page-number"><p>1</p></frame></page>
        <page style-name="dp2"><p>Spare</p></page></presentation></body>"#;
    let sheets = r#"<style name="ta2"><table-properties display="false"/></style><body><spreadsheet>
        <table style-name="ta2"><p>Secret</p></table>
        <table><p>Doses</p><table-cell o:value-type="string" c:value-type="error"><p>Err:504</p>
        </table-cell></table></spreadsheet></body>"#;
    for content in [slides, sheets] {
        assert_eq!(text_of(&[("content.xml", content), ("styles.xml", master)]), "Doses");
    }
}

#[test]
fn a_value_that_was_struck_out_is_left_out() {
    let runs = run("20", "<strike/>") + &run("15 euros", r#"<strike val="0"/>"#);
    assert_eq!(text_of(&[("word/document.xml", &format!("<p>{runs}</p>"))]), "15 euros");
    let sheet = workbook(&format!("<si>{runs}</si>"), r#"<c t="s"><v>0</v></c>"#);
    assert_eq!(texts(&read("a", "", sheet).unwrap()), ["15 euros"]);
    let odt = r#"<style name="T1"><text-properties text-line-through-style="solid"/></style>
        <body><p><span style-name="T1">20</span>15 euros</p></body>"#;
    assert_eq!(text_of(&[("content.xml", odt)]), "15 euros");
}

#[test]
fn docx_keeps_the_values_of_numbers_and_the_initials_of_words() {
    let paragraphs = [
        run("40", "<dstrike/>") + &run("30 or 10", "") + &run("6", r#"<position val="6"/>"#),
        format!("<oMath><f><num>{}</num><den>{}</den></f></oMath>", run("a+b", ""), run("2", "")),
        format!(r#"<pPr><framePr dropCap="drop"/></pPr>{}"#, run("T", "")),
        run("he end", ""),
        format!("<sdt><sdtPr><showingPlcHdr/></sdtPr>{}</sdt>", run("Click here", "")),
    ];
    let body = format!("<body><p>{}</p></body>", paragraphs.join("</p><p>"));
    assert_eq!(text_of(&[("word/document.xml", &body)]), "30 or 10⁶|(a+b)/2|The end");
}
