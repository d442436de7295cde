//! Personal data is masked, and other figures are left alone.

use diglot_core::personal::{Mask, is_in, mask_address, remainder};

fn masked(text: &str) -> String {
    Mask::default().masked(text).into_owned()
}

#[test]
fn addresses_and_numbers_are_masked_as_people_write_them() {
    let emails = "desk@library.example|a.b+c@mail.library.example|desk [at] library [dot] example|\
        desk(at)library.example|desk＠library.example|desk%40library.example|zoë@bücher.example|\
        j.o'hara@library.example|desk @ example.org|desk at library dot example";
    let phones = "+33 1 99 00 12 34|+33\u{a0}(0)1\u{a0}99\u{a0}00\u{a0}12\u{a0}34|01.99.00.12.34|020 7946 0958|\
        (020) 7946 0958|+1 (555) 010-0199|1-800-555-0199|555.010.0199|030/23125 678|030 / 23125678|\
        03-1234-5678|+442079460958|0044 20 7946 0958|(+34) 912 345 678|8 (495) 123-45-67|\
        138 0013 8000|(11) 91234-5678|０３－１２３４－５６７８|٠٥٠ ١٢٣ ٤٥٦٧|0199001234|\
        030 - 12345678|０３ー１２３４ー５６７８|+966 \u{200e}11 \u{200e}234 5678";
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
fn labels_lists_and_extensions_are_understood() {
    for (text, expected) in [
        ("Tel. 613-555-0101 / 613-555-0102", "Tel. [PHONE] / [PHONE]"),
        ("613-555-0101 613-555-0102 613-555-0103", "[PHONE] [PHONE] [PHONE]"),
        ("Tél : 01 99 00 67 89/01 99 00 67 80", "Tél : [PHONE]/[PHONE]"),
        ("0199001234,0199001235", "[PHONE],[PHONE]"),
        ("(613) 555-0101x23, TEL03-1234-5678", "[PHONE]x23, TEL[PHONE]"),
        ("T: 22 12 34 56, Mob: 9876543210", "T: [PHONE], Mob: [PHONE]"),
        ("联系人王先生13812345678", "联系人王先生[PHONE]"),
        ("IBAN DE 89 3704 0044 0532 0130 00", "IBAN DE [ACCOUNT]"),
        (
            "Kontonummer: 532 013 000. 口座番号 1234567",
            "Kontonummer: [ACCOUNT]. 口座番号 [ACCOUNT]",
        ),
    ] {
        assert_eq!(masked(text), expected);
        assert_eq!(remainder(text), remainder(expected));
    }
}

#[test]
fn masked_addresses_stay_apart() {
    let [a, b, c] = ["/ann@a.example.html", "/bo@a.example.html", "/contact-613-555-0188.html"]
        .map(|it| {
            let mut address = it.to_owned();
            mask_address(&mut address);
            address
        });
    assert!(a != b && a.starts_with("/EMAIL-") && !c.contains("555"), "{a} {b} {c}");
}

#[test]
fn years_prices_versions_and_other_figures_stay() {
    let others = "1998-2004|1998 1999 2000 2001|1 250 000 books|€ 912 345 678|912 345 678 901 €|\
        +12 500 000|12.500.000,50|2024-01-02 03:04:05|01.02.2003 10|01/02/2003|08.00-12.00 13.00|\
        10.0.19041.1234|192.168.100.200|0.123456789|+48.856614|ISBN 0306406152|978-0-306-40615-7|\
        CVE-2021-3456789|(2003) 123-145|3.14159265358979|01 02 03 04 05 06 07 08 09 10 11 12 13 14|\
        logo@2x.png|react@18.2.0|git@host.example:team/code|root@localhost|@handle|a @ b.example|\
        The call centre took 1 250 000 calls|Le pays compte 125 000 000 habitants|1 000 012 345 678|\
        Call between 1998-2004|phone firmware 4.19.1234567|1709251200|a.example/p/0199001234|\
        电话售价1299000元|The phone costs 1299000 won|The account holds 25000000 euros|UPC 036000291452|\
        Call for proposals 2023-24 2024-25|amig@s.Gracias|Look at example.org or dot it";
    for text in others.split('|') {
        assert!(!is_in(text), "{}", masked(text));
    }
}

#[test]
fn a_number_that_one_language_gives_away_is_masked_in_the_other() {
    let texts = ["Call +34 912 345 678.", "Piga 912 345 678.", "Watu 912 345 679."];
    let mask = Mask::of(texts.into_iter().chain(["+49 30 1000000"]));
    assert_eq!(mask.masked("1000000 people"), "1000000 people");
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
