//! The strings of locale files.

use diglot_core::Reason;

use crate::{read, shown, texts};

#[test]
fn every_format_gives_its_strings_in_the_order_of_their_keys() {
    for (name, text) in [
        ("locales/fr/app.json", r#"{"z": {"b": "C'est <0>fini</0>"}, "a": "Été", "to": "/a"}"#),
        (
            "_locales/fr/messages.json",
            r#"{"b": {"message": "C'est fini", "description": "No"}, "a": {"message": "Été"}}"#,
        ),
        (
            "app_fr.arb",
            r#"{"@@locale": "fr", "b": "C'est fini", "@b": {"description": "No"}, "a": "Été"}"#,
        ),
        ("config/fr.yml", "fr:\n  b: >\n    C'est\n    <b>fini</b>\n  a: &a Été\n  c: *a\n"),
        ("i18n/fr.yaml", "- id: b\n  translation: C'est fini\n- id: a\n  translation: Été\n"),
        ("i18n/fr.toml", "[b]\nother = \"C'est fini\"\n[a]\nother = 'Été'\n"),
        ("app_fr.properties", "# No\nb\\ c : C''est \\\n   fini\na=\\u00c9t\\u00e9"),
        (
            "res/values-fr/strings.xml",
            r#"<resources><string name="b">C\'est <b>fini</b></string>
               <string name="c" translatable="false">No</string><color name="d">red</color>
               <string-array name="a"><item>"Été"</item></string-array></resources>"#,
        ),
    ] {
        assert_eq!(shown(name, text), "Été|C'est fini", "{name}");
    }
}

#[test]
fn a_catalogue_has_each_original_before_its_translation() {
    let po = r#"msgid ""
msgstr "Language: fr\n"

#, fuzzy
msgid "Close"
msgstr "Clore"

msgid "A ``file``"
msgid_plural "Files"
msgstr[0] "Un "
"``fichier``"
msgstr[1] "\"Fichiers\""
"#;
    let document = read("file://site/app.po", "", po).unwrap();
    assert_eq!(texts(&document), ["A file", "Un fichier", "Close", "Files", "\"Fichiers\""]);
    let langs: Vec<_> = document.blocks.iter().map(|block| block.lang.to_string()).collect();
    assert_eq!(langs, ["en", "fr", "en", "en", "fr"]);
    let keys: Vec<_> = document.blocks.iter().map(|block| block.key.unwrap()).collect();
    assert!(keys[0] == keys[1] && keys[1] != keys[2]);
}

#[test]
fn a_broken_locale_file_is_damaged_and_other_data_is_no_text() {
    for (name, text, reason) in [
        ("fr.json", "{\"a\": ", Reason::Damaged),
        ("fr.po", "msgid \"a\"\nmsgstr \"", Reason::Damaged),
        ("fr.yml", "a: [b", Reason::Damaged),
        ("fr/api/posts.json", "{\"a\": \"Été\"}", Reason::NotText),
        ("fr/mkdocs.yml", "site_name: Été", Reason::NotText),
    ] {
        let loss = read(&format!("file://site/{name}"), "", text).unwrap_err();
        assert_eq!(loss.reason, reason, "{name}");
    }
}
