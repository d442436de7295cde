//! Language tags, and the units of memories that have more than two.

use crate::support::{DE, EN, FR, Folder, PT, page, zipped};

const ES: [&str; 3] = [
    "El museo está abierto todos los días a partir de las 9 de la mañana.",
    "Los niños menores de 12 años no pagan sus entradas.",
    "El jardín detrás del edificio principal fue plantado en 1874.",
];

#[test]
fn an_area_takes_the_pages_of_its_countries_and_no_others() {
    for (declared, count) in [("es-MX", 3), ("es-ES", 0)] {
        let pages = [
            page("http://a.example/en/a", "en", "", &EN),
            page("http://a.example/es/a", declared, "", &ES),
        ];
        let folder = Folder::with(&pages);
        let printed = folder.run("mine in.jsonl --langs en,es-419 -o out");
        assert_eq!(folder.sentence_pairs("en-es-419").len(), count, "{}", printed.stderr);
    }
}

#[test]
fn a_variant_is_found_in_addresses_and_written_in_the_corpus() {
    let pages = [
        page("http://a.example/en/a", "en", "", &EN),
        page("http://a.example/pt-ao1990/a", "pt", "", &PT),
    ];
    let folder = Folder::mined(&pages, "--langs en,pt-ao1990 --match url");
    assert_eq!(folder.sentence_pairs("en-pt-ao1990"), zipped(&EN, &PT));
    assert!(folder.output("en-pt-ao1990.tmx").contains(r#"xml:lang="pt-ao1990""#));
}

#[test]
fn a_property_holds_for_the_unit_or_the_variant_that_it_is_in() {
    let flag = r#"<prop type="x-flag">machine-translated</prop>"#;
    let unit = |at: usize| {
        let [unit, fr, de] = [0, 1, 2].map(|place| if place == at { flag } else { "" });
        let variants = [("en", "", EN), ("fr", fr, FR), ("de", de, DE)].map(|(lang, own, text)| {
            format!("<tuv xml:lang='{lang}'>{own}<seg>{}</seg></tuv>", text[at])
        });
        format!("<tu>{unit}{}</tu>", variants.concat())
    };
    let folder = Folder::new();
    folder.write("in.tmx", format!("<tmx><body>{}</body></tmx>", [0, 1, 2].map(unit).concat()));
    let kept = |lang| {
        folder
            .run(&format!("score in.tmx --langs en,{lang} --min-score 0 --drop machine-translated"))
            .pairs()
    };
    assert_eq!([kept("fr"), kept("de")], [[[EN[2], FR[2]]], [[EN[1], DE[1]]]]);
}
