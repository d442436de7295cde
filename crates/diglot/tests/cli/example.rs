//! The site that the README mines.

use crate::output::validate;
use crate::support::{Folder, example_site};

#[test]
fn the_example_site_shows_what_its_readme_says() {
    let folder = Folder::new();
    let mut command = folder.command("mine --langs en,fr -o out");
    assert!(command.arg(example_site()).output().unwrap().status.success());
    validate(&folder, "en-fr.tmx");

    let url = |page| format!("http://lighthouse.example/{page}.html");
    let mut pairs = folder.page_pairs("en-fr");
    pairs.sort();
    let expected = [
        ["en/history", "fr/histoire"],
        ["en/index", "fr/index"],
        ["en/schools", "fr/ecoles"],
        ["en/visit", "fr/visite"],
    ];
    assert_eq!(pairs, expected.map(|pair| pair.map(url)));
    assert_eq!(folder.lost("untranslated"), [url("fr/boutique")]);
    assert!(folder.lost("no-twin").contains(&url("en/volunteers")));

    let corpus = folder.output("en-fr.tsv");
    assert!(corpus.contains("\tAdults pay 8 euros.\tLes adultes paient 8 euros.\t"));
    assert!(corpus.contains(
        "\tThe first lamp burned oil. The keeper had to fill it twice a night.\tLa première"
    ));
    assert!(!corpus.contains("aide au transport"));
}
