//! Pages that are huge, deep or random.

use diglot_core::Reason;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{read, texts};

#[test]
fn a_page_may_nest_deeply_but_not_without_end() {
    let nested = |depth: usize| read("a", "text/html", "<div><b>".repeat(depth / 2) + "Deep down");
    assert_eq!(texts(&nested(100_000).unwrap()), ["Deep down"]);
    assert_eq!(nested(1_000_002).unwrap_err().reason, Reason::OverLimit);
}

#[test]
fn a_block_may_be_long_but_not_without_end() {
    let block = |bytes: usize| read("a", "text/html", "word ".repeat(bytes / 5));
    assert_eq!(block(4 << 20).unwrap().blocks.len(), 1);
    assert_eq!(block(17 << 20).unwrap_err().reason, Reason::OverLimit);
}

/// What means something in one format or another.
const MARKS: &str = "\n¦\n¦\n    ¦ ¦ ¦é¦中¦。¦Ab¦1¦.¦`¦``¦```¦*¦\\¦\\u¦\"¦:¦::¦.. ¦:::¦!!! a¦===¦---¦[¦]_¦](¦{¦}¦{{<¦>}}¦\
    {%¦%}¦<¦>¦<Tab ¦- ¦| ¦=¦msgid \"¦msgstr \"¦<sup>¦</sup>¦<b hidden>¦<b lang=fr>¦<b lang=zh>¦</b>¦<br>¦\
    <a href=#a>¦</a>¦<math>¦<msup>¦&shy;¦\u{a0}¦\u{e000}";

#[test]
fn long_keys_cannot_multiply_the_size_of_a_locale_file() {
    let text = format!("{{\"{}\": [{}\"a\"]}}", "k".repeat(1000), "\"a\",".repeat(1000));
    for name in ["fr.json", "fr.yml"] {
        assert_eq!(read(name, "", text.clone()).unwrap_err().reason, Reason::Damaged);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), ..Default::default() })]

    #[test]
    fn any_marks_in_any_format_give_clean_blocks_or_a_loss(
        marks in prop::collection::vec(prop::sample::select(Vec::from_iter(MARKS.split('¦'))), 0..60),
    ) {
        for name in ["a.md", "a.rst", "a.po", "a.properties", "fr.yml", "values/a.xml", "a.html"] {
            let text = if name == "a.html" { format!("<html>{}", marks.concat()) } else { marks.concat() };
            for block in read(name, "", text).iter().flat_map(|document| &document.blocks) {
                prop_assert!(!block.text.is_empty() && block.text == block.text.trim());
                prop_assert!(!block.text.contains("  "), "{name}: {block:?}");
            }
        }
    }

    #[test]
    fn any_bytes_give_clean_blocks_or_a_loss(
        start in prop::sample::select(vec![&b""[..], b"<p>", b"# ", b"\xff\xfe", b"PK\x03\x04", b"---\n"]),
        content_type in prop::sample::select(&["", "text/html; charset=gbk", "text/markdown"][..]),
        bytes in prop::collection::vec(any::<u8>(), 0..300),
    ) {
        for block in read("a", content_type, [start, &bytes].concat()).iter().flat_map(|d| &d.blocks) {
            prop_assert!(!block.text.is_empty() && block.text == block.text.trim());
            prop_assert!(!block.text.contains(char::is_control));
        }
    }
}
