//! Damage costs only the records that it touches, and is always reported.

use diglot_ingest::Item;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::containers::zip;
use crate::{gzip, items_of, outline, page};

const RECORDS: usize = 6;

/// The records of a WARC file, each gzipped or not.
fn records(gzipped: bool) -> Vec<Vec<u8>> {
    let records = (0..RECORDS).map(|number| page(&number.to_string()));
    records.map(|record| if gzipped { gzip(&record) } else { record }).collect()
}

fn has(items: &[Item], number: usize) -> bool {
    outline(items).contains(&&*number.to_string())
}

#[test]
fn one_warning_gives_the_offset_and_the_count() {
    let mut records = records(false);
    let offset = records[0].len();
    for damaged in [1, 4] {
        records[damaged][..20].fill(b'x');
    }
    let items = items_of(&records.concat());
    assert_eq!(outline(&items), ["0", "2", "3", "5", "warning", "damaged"]);
    let Item::Warning(warning) = &items[4] else { unreachable!() };
    assert!(
        warning.contains(&format!("byte {offset}:")) && warning.contains("2 damaged places"),
        "{warning}"
    );
}

#[test]
fn packing_has_a_limit() {
    let nested = |layers| (0..layers).fold(page("a"), |inner, _| zip(&[("inner", &inner)]));
    assert_eq!(outline(&items_of(&nested(4))), ["a"]);
    assert_eq!(outline(&items_of(&nested(9))), ["over-limit"]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), ..Default::default() })]

    #[test]
    fn records_around_a_garbled_one_survive(
        gzipped: bool,
        victim in 1..RECORDS,
        at: prop::sample::Index,
        noise in prop::collection::vec(any::<u8>(), 1..40),
        overwritten in 0..40usize,
    ) {
        let mut records = records(gzipped);
        let record = &mut records[victim];
        let at = at.index(record.len());
        record.splice(at..(at + overwritten).min(record.len()), noise);
        let items = items_of(&records.concat());
        prop_assert!((0..RECORDS).all(|n| n == victim || has(&items, n)), "{:?}", outline(&items));
    }

    #[test]
    fn a_cut_keeps_what_came_before_and_is_reported(gzipped: bool, victim in 1..RECORDS, kept in 1..80usize) {
        let records = records(gzipped);
        let items = items_of(&[&records[..victim].concat(), &records[victim][..kept]].concat());
        prop_assert!((0..victim).all(|number| has(&items, number)));
        prop_assert_eq!(outline(&items).iter().filter(|&&it| it == "warning").count(), 1);
    }
}
