//! Users' text files, however they were saved.

use std::io;

use diglot_ingest::Text;
use encoding_rs::{ISO_8859_15, SHIFT_JIS, UTF_8, WINDOWS_1251, WINDOWS_1252};

const FRENCH: &str = "Le musée est fermé le lundi, et l’entrée coûte très peu en été.\n";

fn read(bytes: impl AsRef<[u8]>) -> io::Result<String> {
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, bytes)?;
    Text::read_all(file.path())
}

#[test]
fn the_encoding_is_found_however_late_ascii_ends() {
    for (text, encoding) in [
        (FRENCH, UTF_8),
        (FRENCH, WINDOWS_1252),
        ("Музей закрыт по понедельникам. Летом вход стоит совсем недорого.", WINDOWS_1251),
        ("博物館は月曜日が休みで、夏の入場料はとても安くなっています。", SHIFT_JIS),
    ] {
        for ascii in [0, 65_528, 65_529, 65_535, 65_536, 300_000] {
            let text = "\n".repeat(ascii) + text;
            assert!(read(encoding.encode(&text).0).unwrap() == text, "{encoding:?} after {ascii}");
        }
    }
}

#[test]
fn a_stray_byte_spoils_only_itself() {
    let text = read([b"\xa9 ", FRENCH.as_bytes()].concat()).unwrap();
    assert_eq!(text, format!("\u{fffd} {FRENCH}"));
}

#[test]
fn an_xml_declaration_is_believed() {
    let text = "<?xml version='1.0' encoding='ISO-8859-15'?><seg>Un cœur à 5 €</seg>";
    assert_eq!(read(ISO_8859_15.encode(text).0).unwrap(), text);
}

#[test]
fn utf_16_without_its_mark_is_refused_by_name() {
    let wide = |text: &str| text.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>();
    assert_eq!(read(wide(&format!("\u{feff}{FRENCH}"))).unwrap(), FRENCH);
    assert!(read(wide(FRENCH)).unwrap_err().to_string().contains("byte order mark"));
}
