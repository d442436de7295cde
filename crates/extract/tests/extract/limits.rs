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

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), ..Default::default() })]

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
