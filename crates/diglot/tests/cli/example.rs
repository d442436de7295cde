//! The site that the README mines.

use crate::output::validate;
use crate::support::{Folder, example_site};

#[test]
fn the_example_site_yields_its_lists_and_merges_but_not_its_omissions() {
    let folder = Folder::new();
    let mut command = folder.command("mine --langs en,fr -o out");
    assert!(command.arg(example_site()).output().unwrap().status.success());
    validate(&folder, "en-fr.tmx");

    assert!(folder.lost("no-twin").iter().any(|url| url.ends_with("/en/volunteers.html")));

    let corpus = folder.output("en-fr.tsv");
    assert!(corpus.contains("\tAdults pay 8 euros.\tLes adultes paient 8 euros.\t"));
    assert!(corpus.contains(
        "\tThe first lamp burned oil. The keeper had to fill it twice a night.\tLa première"
    ));
    assert!(!corpus.contains("aide au transport"));
}
