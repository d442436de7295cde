//! What comes out of pages and plain text.

use diglot_core::{BlockKind, Body, Capture, Document, Lang, LinkKind, Reason};
use diglot_extract::Extractor;

fn lang(tag: &str) -> Lang {
    tag.parse().unwrap()
}

fn extract(capture: Capture) -> Document {
    Extractor::new(&["en", "fr", "tet", "pt-BR"].map(lang)).extract(&capture).unwrap()
}

fn page(html: &str) -> Document {
    extract(Capture { body: Body::Html(html.into()), ..Capture::default() })
}

/// The blocks, with a bar between each two.
fn text(document: &Document) -> String {
    document.blocks.iter().map(|block| &block.text[..]).collect::<Vec<_>>().join("|")
}

#[test]
fn visible_text_comes_once_in_its_blocks() {
    for (html, expected) in [
        ("<p>The mu<b>se</b>um\n is <i> open</i>.<p>Come", "The museum is open.|Come"),
        ("<div>a<p>b</p>c</div><ul><li>d<li><span>e</span></ul>", "a|b|c|d|e"),
        ("a<br>b<br> &nbsp;<br>c", "a b|c"),
        ("a<title>T &amp; <b></title>b<title>U</title>", "T & <b>|ab"),
        ("<pre>\n a  <b>b\n\nc</b><br>d</pre>", "a b|c|d"),
        ("a<script>if (b<c) '</p>'</script><style>d</style><!-- <p> -->e", "ae"),
        ("a<script><!-- write('<script></script>') --></script>b", "ab"),
        ("a<template><p>b</template><svg><title>c</title><path/></svg>d", "ad"),
        ("<ruby>漢<rp>(<rt>kan<rp>)</ruby>字", "漢字"),
        ("<script src='a'/><p>b</p><svg><g><p>c", "b|c"),
        ("a\u{b}b\0 \u{85} c&nbsp;: &lt;&#x1F600;&eacute &x; 1 < 2", "ab c\u{a0}: <😀é &x; 1 < 2"),
        ("<p title='a>b'>c</div>d<a href=", "cd"),
        ("<tr><td>a<td>b", "a|b"),
        ("<p>&nbsp;</p>", ""),
    ] {
        assert_eq!(text(&page(html)), expected, "{html}");
    }
}

#[test]
fn blocks_have_roles() {
    use BlockKind::{Cell, Code, Heading, ListItem, Other, Paragraph, Quote, Title};
    let html = "<title>a</title><h2>b</h2><p>c<ul><li><p>d</ul><table><tr><td>e</table>\
                <blockquote>f</blockquote><pre>g</pre>h";
    let kinds: Vec<_> = page(html).blocks.iter().map(|block| block.kind).collect();
    assert_eq!(kinds, [Title, Heading(2), Paragraph, ListItem, Cell, Quote, Code, Other]);
}

#[test]
fn depth_is_no_obstacle() {
    let html = ["<div><b>".repeat(100_000), "a".into(), "</i><li></li></p>".repeat(100_000)];
    assert_eq!(text(&page(&html.concat())), "a");
}

#[test]
fn links_carry_the_languages_they_name() {
    use LinkKind::{Alternate, Anchor, Image};
    let document = page(
        "<base href=/b/><link rel='alternate machine-translated-from' hreflang=en href=1>\
         <link rel=alternate hreflang=x-default href=x><a href='2?a&amp;b&copy=1' hreflang=de>FR</a>\
         <a href=3> <b>Français</b> </a><a href=4>[TET]</a><a href=5><img src=6 alt=Deutsch></a>\
         <a href=7>French wines</a><a href=8 title=English></a><a href=9>API</a><a href=#top>EN</a>",
    );
    let links: Vec<_> = document.links.iter().map(|it| (&it.href[..], it.kind, it.lang)).collect();
    let expected = [
        ("1", Alternate, Some("en")),
        ("2?a&b&copy=1", Anchor, Some("de")),
        ("3", Anchor, Some("fr")),
        ("4", Anchor, Some("tet")),
        ("5", Anchor, Some("de")),
        ("6", Image, None),
        ("7", Anchor, None),
        ("8", Anchor, Some("en")),
        ("9", Anchor, None),
    ];
    assert_eq!(links, expected.map(|(href, kind, tag)| (href, kind, tag.map(lang))));
    assert_eq!(document.base.as_deref(), Some("/b/"));
    assert!(document.machine_translated.is_some() && page("<p>a").machine_translated.is_none());
}

#[test]
fn the_declared_language_comes_from_the_best_witness() {
    for (path, root, header, expected) in [
        ("a", "", "", None),
        ("a", "de", "en", Some("de")),
        ("a", "", "de", Some("de")),
        ("a", "", "en-GB, fr", None),
        ("tet/a", "", "", Some("tet")),
        ("fr/a", "en", "", Some("fr")),
        ("it/a", "en", "", Some("en")),
        ("pt-pt/a", "pt", "", Some("pt-PT")),
        ("pt-pt/a", "pt-BR", "", Some("pt-PT")),
        ("pt/a", "pt-BR", "", Some("pt-BR")),
    ] {
        let document = extract(Capture {
            url: format!("http://a.example/{path}"),
            language: Some(header.into()),
            body: Body::Bytes(format!("<html lang='{root}'>").into()),
            ..Capture::default()
        });
        assert_eq!(document.declared, expected.map(lang), "{path} {root} {header}");
    }
    let record = Capture {
        url: "http://a.example/en/a".into(),
        language: Some("de".into()),
        body: Body::Html("<html lang=fr>".into()),
        ..Capture::default()
    };
    assert_eq!(extract(record).declared, Some(lang("de")));
}

#[test]
fn encodings_are_found_as_a_browser_finds_them() {
    let russian = "Музей открыт каждый день с девяти часов утра.";
    let cases: [(&[u8], _, _); 8] = [
        (b"\xff\xfe<\0p\0>\0\xe9\0", "text/html; charset=utf-8", "é"),
        (b"<meta charset=koi8-r>\x93\xe9", "text/html; Charset=\"ISO-8859-1\"", "“é"),
        (b"<!-- <meta charset=utf-8> --><meta charset=koi8-r>\xc1", "", "а"),
        (b"<meta http-equiv=Content-Type content='text/html; charset=gbk'>\xd6\xd0", "", "中"),
        (b"<meta charset=iso-2022-jp>\x1b$B$\"\x1b(B", "", "あ"),
        (b"<meta charset=latin1>\xc3\xa9", "", "é"),
        (b"<p>\xc3\xa9t\xc3\xa9\xc3", "", "été\u{fffd}"),
        (&encoding_rs::WINDOWS_1251.encode(russian).0, "", russian),
    ];
    for (bytes, content_type, expected) in cases {
        let (content_type, body) = (Some(content_type.into()), Body::Bytes(bytes.into()));
        assert_eq!(text(&extract(Capture { content_type, body, ..Capture::default() })), expected);
    }
}

#[test]
fn data_is_not_a_document() {
    let body = Body::Bytes(b"<?xml version='1.0'?><urlset><loc>a</loc></urlset>".into());
    let loss = Extractor::new(&[]).extract(&Capture { body, ..Capture::default() }).unwrap_err();
    assert_eq!(loss.reason, Reason::NotText);
}

#[test]
fn lines_are_blocks_unless_the_text_is_wrapped() {
    let wrapped = "Opening hours\r\n\r\nThe museum is open on every day of the week but for\r\n\
                   Monday, and it stays open late in the summer months.\r\n\
                   Tickets are sold at the door, and children do not\r\nhave to pay.\r\n- Maps";
    let joined = "Opening hours|The museum is open on every day of the week but for Monday, and it \
                  stays open late in the summer months. Tickets are sold at the door, and children \
                  do not have to pay.|- Maps";
    for (plain, expected) in [
        (wrapped, joined),
        ("Home\nWe open at <b>.\nWe close at five.", "Home|We open at <b>.|We close at five."),
        (
            "The list is for non-\ntechnical talk of the pre-\nand post-war ferries.",
            "The list is for non-technical talk of the pre- and post-war ferries.",
        ),
        ("apples\npears\n\nplums", "apples|pears|plums"),
        ("", ""),
    ] {
        let capture = Capture { body: Body::Text(plain.into()), ..Capture::default() };
        assert_eq!(text(&extract(capture)), expected);
    }
}

#[test]
fn a_short_word_in_another_script_is_not_taken_for_an_expected_language() {
    for (text, expected) in [("안녕", "ko"), ("ホーム", "ja")] {
        assert_eq!(page(text).lang, lang(expected));
    }
}

#[test]
fn what_a_site_repeats_is_likelier_boilerplate_but_versions_of_a_page_are_not() {
    let page = |body: &str| {
        let mut document = page(&format!("<p>{body} is what this page is all about.<p>Share this"));
        document.blocks[1].boilerplate = 0.3;
        document
    };
    for (bodies, is_furniture) in [(["One", "Two", "Three"], true), (["One"; 3], false)] {
        let mut repetition = diglot_extract::content::Repetition::default();
        let mut pages = bodies.map(page);
        pages.iter().for_each(|page| repetition.count(page));
        repetition.apply(&mut pages[0]);
        assert_eq!(
            (pages[0].blocks[0].boilerplate, pages[0].blocks[1].boilerplate > 0.5),
            (0.0, is_furniture)
        );
    }
}
