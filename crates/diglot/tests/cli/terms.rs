//! `diglot terms`. The sentences are model-written.

use crate::support::{EN, FR, Folder, twins, workbook};

const MANUAL: &str = "\
Open the layer mask in the dialog.\tOuvrez le masque de calque dans la fenêtre.
The layer mask is white.\tLe masque de calque est blanc.
You can delete all layer masks.\tVous pouvez supprimer tous les masques de calque.
Paint on a layer mask with the brush.\tPeignez sur un masque de calque avec le pinceau.
The brush is too small.\tLe pinceau est trop petit.
Choose a brush from the list.\tChoisissez un pinceau dans la liste.
The folder is empty.\tLe dossier est vide.
Copy the image to a folder.\tCopiez l'image dans un dossier.
This folder has no name.\tCe dossier n'a pas de nom.
Delete the folder & the <image>.\tSupprimez le répertoire & l'<image>.
The folder was not found.\tLe répertoire est introuvable.
Create a folder for the project.\tCréez un répertoire pour le projet.
";

fn manual() -> Folder {
    let folder = Folder::new();
    folder.write("m.tsv", MANUAL);
    folder
}

/// The translations of a term, each with its count.
fn of(rows: &[Vec<String>], term: &str) -> Vec<String> {
    let own = rows.iter().filter(|row| row[0] == term);
    let mut own: Vec<_> = own.map(|row| format!("{} {}", row[1], row[3])).collect();
    own.sort();
    own
}

#[test]
fn a_glossary_pools_forms_shows_variants_and_has_no_function_words() {
    let rows = manual().run("terms m.tsv --langs en,fr").expect(0, "1 of them had several").rows();
    assert_eq!(of(&rows[..4], "layer mask"), ["masque de calque 4"]);
    assert_eq!(of(&rows, "folder"), ["dossier 3", "répertoire 3"]);
    for row in &rows {
        assert!(!["layer masks", "the", "is", "in", "you", "the brush"].contains(&&*row[0]));
        let shows = |at: usize| row[at + 4].to_lowercase().contains(&row[at].to_lowercase());
        assert!(shows(0) && shows(1), "{row:?}");
    }
}

#[test]
fn neither_order_nor_repeats_nor_threads_change_a_glossary() {
    let folder = manual();
    folder.write("r.tsv", MANUAL.repeat(2).lines().rev().collect::<Vec<_>>().join("\n"));
    let rows = |args| folder.run(&format!("terms --langs en,fr {args}")).rows();
    assert_eq!(rows("m.tsv --threads 1"), rows("r.tsv --threads 3"));
}

#[test]
fn the_users_terms_are_looked_up_in_their_order_and_none_vanishes() {
    let folder = manual();
    folder.write("t.txt", "\u{feff}Layer Masks\r\n\r\nzeppelin\r\n?\r\nbrush\tnote\r\nbrush\r\n");
    let printed = folder.run("terms m.tsv --langs en,fr --for t.txt").expect(0, "found for 2");
    let found: Vec<_> = printed.rows().iter().map(|row| row[..2].join("=")).collect();
    assert_eq!(found, ["Layer Masks=masques de calque", "zeppelin=", "?=", "brush=pinceau"]);
}

#[test]
fn the_users_terms_may_be_a_column_of_a_table() {
    let folder = manual();
    let files = [
        ("a.txt", "brush\nlayer mask\n".into()),
        ("b.csv", "brush,\"a tool, for painting\"\r\nlayer mask,\r\n".into()),
        ("c.csv", "Our terms;;\nNo;French;English (source)\n1;;brush\n2;;layer mask\n".into()),
        ("d.xlsx", workbook(&["id\tTerm\n1\tbrush", "Term\tnote\nlayer mask"], "")),
    ];
    for (name, bytes) in files {
        folder.write(name, bytes);
        let rows = folder.run(&format!("terms m.tsv --langs en,fr --for {name}")).rows();
        let found: Vec<_> = rows.iter().map(|row| row[..2].join("=")).collect();
        assert_eq!(found, ["brush=pinceau", "layer mask=masque de calque"], "{name}");
    }
}

#[test]
fn a_term_is_not_pooled_with_its_negation() {
    let folder = Folder::new();
    let frames =
        [("Call the", "Appelez la"), ("Delete this", "Supprimez cette"), ("Use a", "Utilisez une")];
    let rows =
        frames.map(|(en, fr)| format!("{en} restricted function.\t{fr} fonction restreinte.\n"));
    let negated = "Open the restricted function.\tOuvrez la fonction non restreinte.\n";
    folder.write("m.tsv", format!("{MANUAL}{}{negated}", rows.concat()));
    let rows = folder.run("terms m.tsv --langs en,fr").rows();
    assert_eq!(of(&rows, "restricted function"), ["fonction restreinte 3"]);
}

#[test]
fn a_translation_is_whole_and_agrees_with_the_form_that_was_asked_for() {
    let folder = Folder::new();
    let frames =
        [("Open the", "Ouvrez le"), ("Delete this", "Supprimez ce"), ("Choose a", "Choisissez un")];
    let rows = frames.map(|(en, fr)| format!("{en} footer.\t{fr} pied de page.\n"));
    folder.write("m.tsv", format!("{MANUAL}{}", rows.concat()));
    folder.write("t.txt", "footer\nlayer masks\nlayer mask\n");
    let rows = folder.run("terms m.tsv --langs en,fr --for t.txt").rows();
    let found = Vec::from_iter(rows.iter().map(|row| &row[1]));
    assert_eq!(found, ["pied de page", "masques de calque", "masque de calque"]);
}

#[test]
fn a_termbase_has_one_entry_for_a_term() {
    let folder = manual();
    folder.run("terms m.tsv --langs en,fr -o g.tbx").expect(0, "terms");
    let text = folder.read("g.tbx");
    let tbx = roxmltree::Document::parse(&text).unwrap();
    let entries = tbx.descendants().filter(|it| it.has_tag_name("termEntry")).map(|entry| {
        let terms = entry.descendants().filter(|it| it.has_tag_name("term"));
        terms.map(|it| it.text().unwrap()).collect::<Vec<_>>()
    });
    let folders: Vec<_> = entries.filter(|terms| terms[0] == "folder").collect();
    assert_eq!(folders.iter().map(Vec::len).collect::<Vec<_>>(), [3]);
}

#[test]
fn a_run_gives_the_glossary_of_its_pairs_in_either_direction() {
    let folder = Folder::mined(&twins("a.example"), "--langs en,fr");
    let rows = folder.run("terms out").rows();
    assert!(!rows.is_empty() && rows.iter().all(|row| EN.contains(&&*row[4])));
    assert_eq!(rows, folder.run("terms out/en-fr.tsv --langs en,fr").rows());
    let back = folder.run("terms out --langs fr,en").rows();
    assert!(!back.is_empty() && back.iter().all(|row| FR.contains(&&*row[4])));
    folder.run("terms out --langs en,de").expect(2, "must name a corpus");
}

#[test]
fn mistakes_are_named_and_lose_no_file() {
    let folder = manual();
    folder.run("terms m.tsv --langs en,fr -o m.tsv").expect(2, "is read as input");
    folder.run("terms m.tsv --langs en,fr -o g.tmx").expect(2, "would not be a .tmx");
    folder.run("terms m.tsv").expect(2, "--langs");
    folder.run("terms . --langs en,fr").expect(1, "no finished run");
    folder.write("none.tsv", "src_text\ttrg_text\n1\t2\nof the\tde la\n");
    assert!(folder.run("terms none.tsv --langs en,fr").expect(0, "0 terms").rows().is_empty());
    folder.run("terms none.tsv --langs en,fr -o m.tsv").expect(1, "left as it is");
    assert_eq!(folder.read("m.tsv"), MANUAL);
}
