//! Damage anywhere in each layout of records, and in each wrapper around them.

use std::io::{Cursor, Write};
use std::ops::ControlFlow;

use diglot_core::Capture;
use diglot_ingest::{Item, read_stream};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{gzip, response};

fn items(bytes: &[u8]) -> Vec<Item> {
    let mut items = Vec::new();
    read_stream(bytes, "in", &mut |item| {
        items.push(item);
        ControlFlow::Continue(())
    });
    items
}

fn zip(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn tar_entry(name: &str, bytes: &[u8]) -> Vec<u8> {
    let (mut tar, mut header) = (tar::Builder::new(Vec::new()), tar::Header::new_gnu());
    header.set_size(bytes.len() as u64);
    tar.append_data(&mut header, name, bytes).unwrap();
    tar.get_ref().clone()
}

fn captures(items: Vec<Item>) -> Vec<Capture> {
    items
        .into_iter()
        .filter_map(|it| if let Item::Capture(it) = it { Some(it) } else { None })
        .collect()
}

/// Eight pages in one of five layouts, each as its own run of bytes.
fn pieces(layout: usize) -> Vec<Vec<u8>> {
    let piece = |n: usize| {
        let body: String = (0..40).map(|i| format!("<p>Line {}", i * i * (n + 3))).collect();
        let warc = response(&n.to_string(), "200 OK", body.as_bytes());
        let http = format!("HTTP/1.0 200 OK\r\n\r\n{body}");
        let arc = format!(
            "http://a.example/{n} 0.0.0.0 20010101000000 text/html {}\n{http}\n",
            http.len()
        );
        match layout {
            0 => warc,
            1 => gzip(&warc),
            2 => format!("{{\"url\": \"{n}\", \"html\": \"{body}\"}}\n").into(),
            3 => tar_entry(&format!("a.example/{n}"), body.as_bytes()),
            _ if n == 0 => {
                format!("filedesc://a 0.0.0.0 20010101000000 text/plain 1\n1\n{arc}").into()
            }
            _ => arc.into(),
        }
    };
    (0..8).map(piece).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn records_outside_the_damage_survive(
        layout in 0..5_usize, victim in 1..8_usize, at: prop::sample::Index,
        removed in 0..300_usize, noise: Vec<u8>, is_cut: bool,
    ) {
        let mut pieces = pieces(layout);
        let whole = captures(items(&pieces.concat()));
        prop_assert_eq!(whole.len(), 8);
        // The last byte stays, since in a file of lines it belongs to the next record too.
        let end = pieces[victim].len() - 1;
        let at = at.index(end);
        if is_cut {
            pieces.truncate(victim + 1);
            pieces[victim].truncate(at);
        } else {
            pieces[victim].splice(at..end.min(at + removed), noise);
        }
        let found = items(&pieces.concat());
        prop_assert!(found.iter().filter(|it| matches!(it, Item::Warning(_))).count() <= 1);
        let found = captures(found);
        for n in (0..pieces.len()).filter(|&n| n != victim) {
            prop_assert!(found.contains(&whole[n]), "record {n} is lost");
        }
    }

    #[test]
    fn no_damage_to_a_wrapper_panics(wrapper in 0..3, edits: Vec<(prop::sample::Index, u8)>, end: prop::sample::Index) {
        let warc = pieces(0).concat();
        let mut bytes = match wrapper {
            0 => gzip(&warc),
            1 => zstd::encode_all(&warc[..], 1).unwrap(),
            _ => zip(&[("a.warc", &warc), ("b.warc", &warc)]),
        };
        for (at, byte) in edits.iter().take(3) {
            *at.get_mut(&mut bytes) = *byte;
        }
        prop_assert!(!items(&bytes).is_empty());
        items(&bytes[..end.index(bytes.len())]);
    }
}
