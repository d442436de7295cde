//! Personal data is masked, and other figures are left alone.

use diglot_core::personal::{Mask, is_in};

fn masked(text: &str) -> String {
    Mask::default().masked(text).into_owned()
}

#[test]
fn addresses_and_numbers_are_masked_as_people_write_them() {
    let emails = "desk@library.example|a.b+c@mail.library.example|desk [at] library [dot] example|\
        desk(at)library.example|desk＠library.example|desk%40library.example|zoë@bücher.example";
    let phones = "+33 1 99 00 12 34|+33\u{a0}(0)1\u{a0}99\u{a0}00\u{a0}12\u{a0}34|01.99.00.12.34|020 7946 0958|\
        (020) 7946 0958|+1 (555) 010-0199|1-800-555-0199|555.010.0199|030/23125 678|030 / 23125678|\
        03-1234-5678|+442079460958|0044 20 7946 0958|(+34) 912 345 678|8 (495) 123-45-67|\
        138 0013 8000|(11) 91234-5678|０３－１２３４－５６７８|٠٥٠ ١٢٣ ٤٥٦٧|0199001234";
    let accounts = "GB82 WEST 1234 5698 7654 32|DE89370400440532013000|FR76 1234 5678 9012 3456 7890 123|\
        4111 1111 1111 1111|3782-822463-10005|078-05-1120";
    for (all, placeholder) in [(emails, "[EMAIL]"), (phones, "[PHONE]"), (accounts, "[ACCOUNT]")] {
        for one in all.split('|') {
            for frame in [
                "{}",
                "Use {}.",
                "Here ({}), or not",
                "请用{}吧。",
                "«{}», 12 times",
                "{} (24 hours)",
            ] {
                let text = frame.replace("{}", one);
                assert_eq!(masked(&text), frame.replace("{}", placeholder), "{text}");
                assert!(is_in(&text) && is_in(&masked(&text)));
            }
        }
    }
    assert_eq!(masked("Room 12 555-010-0199 555-010-0198"), "Room 12 [PHONE] [PHONE]");
    assert_eq!(
        masked("Tel. 912 345 678, account no. 12345678"),
        "Tel. [PHONE], account no. [ACCOUNT]"
    );
}

#[test]
fn years_prices_versions_and_other_figures_stay() {
    let others = "1998-2004|1998 1999 2000 2001|1 250 000 books|€ 912 345 678|912 345 678 901 €|\
        +12 500 000|12.500.000,50|2024-01-02 03:04:05|01.02.2003 10|01/02/2003|08.00-12.00 13.00|\
        10.0.19041.1234|192.168.100.200|0.123456789|+48.856614|ISBN 0306406152|978-0-306-40615-7|\
        CVE-2021-3456789|(2003) 123-145|3.14159265358979|01 02 03 04 05 06 07 08 09 10 11 12 13 14|\
        logo@2x.png|react@18.2.0|git@host.example:team/code|root@localhost|@handle|a @ b.example|\
        The call centre took 1 250 000 calls|Le pays compte 125 000 000 habitants|1 000 012 345 678|\
        Call between 1998-2004|phone firmware 4.19.1234567|1709251200|a.example/p/0199001234";
    for text in others.split('|') {
        assert!(!is_in(text), "{}", masked(text));
    }
}

#[test]
fn a_number_that_one_language_gives_away_is_masked_in_the_other() {
    let texts = ["Call +34 912 345 678.", "Piga 912 345 678.", "Watu 912 345 679."];
    let mask = Mask::of(texts);
    assert_eq!(texts.map(|it| mask.masked(it)), ["Call [PHONE].", "Piga [PHONE].", texts[2]]);
}

#[test]
fn any_text_is_masked_just_when_it_is_flagged() {
    let pieces =
        Vec::from_iter("0|12|٣|＋|+|(|)|）| |\u{a0}|-|.| / |@|＠|é|[at]|ab|GB82".split('|'));
    let mut state = 1_u64;
    for _ in 0..20_000 {
        let mut piece = || {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            pieces[(state >> 33) as usize % pieces.len()]
        };
        let text: String = (0..24).map(|_| piece()).collect();
        assert_eq!(masked(&text) != text, is_in(&text), "{text}");
    }
}
