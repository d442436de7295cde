//! Blocks made from tokens match those read off html5ever's tree.

use diglot_core::{BlockKind, Body, Capture};
use diglot_extract::Extractor;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use scraper::{ElementRef, Html, Node};

const BLOCKS: &str = "article aside blockquote button caption center dd div dl dt h1 h2 h3 hr \
    legend li nav ol p section table tbody td textarea th tr ul";
const UNSEEN: &str = "head noscript script style svg template title";

/// Markup that may stand anywhere, parted by bars. Formatting tags come only whole, since a browser
/// moves text to mend them, and so does text in tables.
const PIECES: &str = "one|two | three\n|é&amp;|&eacute|&#x41;|&nbsp;|a < b|<3|&|</>|<?php ?>|\
    <!-- <p> -->|<!-->|<!x>|<p>|</p>|<P class='a>b' id=c/>|<div>|</div>|</DIV x=\">\">|<ul>|</ul>|\
    <ol>|</ol>|<li>|</li>|<dl>|</dl>|<dt>|<dd>|</dd>|<h1>|<h2>|</h1>|</h3>|<span>|</span>|<x-y>|\
    </x-y>|<section>|</section>|<blockquote>|</blockquote>|<button>|</button>|<legend>|</legend>|\
    <hr>|<link title=\"<p>\">|<b>bold</b>|<a href=a>link</a>|<template>|</template>|</body>|\
    <script>a</p></scripts></script>|<script><!--<script></script>a--></script>|\
    <style>a</style >|<noscript><p>a</noscript>|<textarea><p>&lt;</textarea>|\
    <svg><g>a<path/></g></svg>|<svg/>|<svg><title><span>a</span></title><desc><p>a</p></desc></svg>|\
    <svg><desc>a</svg>|<svg><![CDATA[a><p>]]></svg>|<![CDATA[a>b]]>";

fn piece() -> impl Strategy<Value = String> {
    select(PIECES.split('|').collect::<Vec<_>>()).prop_map(String::from)
}

fn markup() -> impl Strategy<Value = String> {
    let run = |piece| prop::collection::vec(piece, 0..12).prop_map(|all: Vec<String>| all.concat());
    let cell = run(piece().boxed()).prop_map(|cell| cell.replace("template>", "span>"));
    let between = select(&["<td>", "</td><th>", "<tr><td>", "</tr><tbody><td>"][..]);
    let table = (cell.clone(), between, cell)
        .prop_map(|(a, between, b)| format!("<table><tr><td>{a}{between}{b}</table>"));
    run(prop_oneof![12 => piece(), 1 => table].boxed())
}

fn walk(element: ElementRef, text: &mut String) {
    let is = |names: &str| names.split(' ').any(|name| name == element.value().name());
    if is(UNSEEN) {
        return;
    }
    let boundary = if is(BLOCKS) { "\0" } else { "" };
    text.push_str(boundary);
    for child in element.children() {
        if let Node::Text(piece) = child.value() {
            text.extend(piece.chars().filter(|&c| c == '\n' || !c.is_control()));
        } else if let Some(child) = ElementRef::wrap(child) {
            walk(child, text);
        }
    }
    text.push_str(boundary);
}

fn from_tree(html: &str) -> Vec<String> {
    let mut text = String::new();
    walk(Html::parse_document(html).root_element(), &mut text);
    let collapse =
        |block: &str| block.trim().split_ascii_whitespace().collect::<Vec<_>>().join(" ");
    text.split('\0').map(collapse).filter(|block| !block.is_empty()).collect()
}

fn from_tokens(body: Body) -> Vec<String> {
    let document = Extractor::new(&[]).extract(&Capture { body, ..Capture::default() });
    let blocks = document.map(|document| document.blocks).unwrap_or_default().into_iter();
    blocks.filter(|block| block.kind != BlockKind::Title).map(|block| block.text).collect()
}

#[test]
fn a_shadow_root_is_shown_and_other_templates_are_not() {
    let html = "<x-a><template shadowrootmode=open><style>p {}</style><p>one<template><p>no\
        </template></template><p>two</p></x-a><template shadowrootmode=x><p>no</template>\
        <template><x-b><template shadowrootmode=open><p>no</template></x-b></template>";
    assert_eq!(from_tokens(Body::Html(html.into())), ["one", "two"]);
}

#[test]
fn cdata_is_text_in_xhtml_alone() {
    let page = "<html><!-- <![CDATA[ --><p>one <![CDATA[& two < three]]> four</p></html>";
    for (content_type, text) in
        [("application/xhtml+xml", "one & two < three four"), ("text/html", "one four")]
    {
        let (content_type, body) = (Some(content_type.into()), Body::Bytes(page.into()));
        let capture = Capture { content_type, body, ..Capture::default() };
        assert_eq!(Extractor::new(&[]).extract(&capture).unwrap().blocks[0].text, text);
    }
}

proptest! {
    #![proptest_config(Config {
        cases: 4000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn tag_soup_gives_the_blocks_of_the_tree(
        a in markup(), b in markup(), last in piece(), cut in 0..30_usize,
    ) {
        let html = format!("<!doctype html><body>{a}{b}{}", &last[..last.floor_char_boundary(cut)]);
        prop_assert_eq!(from_tokens(Body::Html(html.clone())), from_tree(&html), "{}", html);
    }

    #[test]
    fn any_bytes_give_clean_blocks(bytes in prop::collection::vec(
        prop_oneof![4 => select(&b"<</>>!-=\"' &#;\npabr"[..]), 1 => any::<u8>()], 0..80,
    )) {
        for block in from_tokens(Body::Bytes(bytes)) {
            prop_assert!(!block.is_empty() && block.trim() == block, "{block:?}");
            prop_assert!(!block.contains(char::is_control) && !block.contains("  "), "{block:?}");
        }
    }
}
