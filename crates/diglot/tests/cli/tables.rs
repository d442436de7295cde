//! Tables of pairs are read as people save them.

use crate::support::{DE, EN, FR, Folder, table, workbook, zipped};

/// A table with a row for each of the three sentences.
fn rows(header: &str, row: impl Fn(usize) -> String) -> String {
    header.to_owned() + &String::from_iter((0..3).map(|at| row(at) + "\n"))
}

#[test]
fn any_separator_will_do_with_a_title_and_quotes() {
    let folder = Folder::new();
    let mut pairs = zipped(&EN, &FR);
    pairs.push(["Choose \"Print\", then wait.", "Choisissez \"Imprimer\", puis attendez."]);
    for (head, mark) in [("", ","), ("Museum;\r\n;\r\nen-GB;Français\r\n", ";"), ("", "\t")] {
        let cell = |text: &str| match text.contains('"') {
            true => format!("\"{}\"", text.replace('"', "\"\"")),
            false => text.to_owned(),
        };
        let rows = pairs.iter().map(|pair| pair.map(cell).join(mark) + "\r\n");
        folder.write("in", head.to_owned() + &String::from_iter(rows));
        assert_eq!(folder.run("score in --langs en,fr").pairs(), pairs, "{mark}");
    }
    folder.run("score in --langs en,fr -o a.xlsx").expect(0, "");
    assert_eq!(folder.run("score a.xlsx --langs en,fr").pairs(), pairs);
    folder.write("in", "Well, it is prose.\nIt has no columns.\nOne, two, three.\n");
    folder.run("score in --langs en,fr").expect(1, "expected TMX, or two columns");
}

#[test]
fn the_languages_are_found_by_their_headings_or_by_their_texts() {
    let folder = Folder::new();
    let keyed = |header| rows(header, |at| format!("museum.text,{},{}", EN[at], FR[at]));
    let comment =
        "This one is shown on the first page of the site and must be kept short and plain";
    let tables = [
        keyed("Key,English (source),French (target)\n"),
        keyed("Key,English text,French text\n"),
        keyed("Source ID,Source string,Translation\n"),
        keyed("Client,Museum,\nid,text_en,Target [fr-CA]\n"),
        keyed(""),
        rows("", |at| format!("{},{}", FR[at], EN[at])),
        rows("", |at| format!("{comment}\t{}\t{}\t{}", DE[at], FR[at], EN[at])),
    ];
    for table in tables {
        folder.write("in", &table);
        let printed = folder.run("score in --langs en,fr --min-score 0");
        assert_eq!(printed.pairs(), zipped(&EN, &FR), "{table}");
        folder.run("clean in --langs en,fr -o out").expect(0, "3 units kept");
    }
    folder.write("in", keyed("key,en,de\n"));
    for command in ["score in", "terms in", "clean in -o other"] {
        let printed = folder.run(&format!("{command} --langs en,fr"));
        printed.expect(1, "the header says that it has en and de, but --langs is en,fr");
    }
}

#[test]
fn each_sheet_has_its_own_layout() {
    let folder = Folder::new();
    let sheets = [
        "Client\tThe museum\nProject\tSigns",
        &format!("English\tFrench\tnote\n{}\t{}\tseen", EN[0], FR[0]),
        &format!("en\tde\n{}\t{}", EN[0], DE[0]),
        "",
        &format!("key\tFrench\tEnglish\nk\t{}\t{}", FR[1], EN[1]),
        &format!("{}\t{}", FR[2], EN[2]),
    ];
    folder.write("in.xlsx", workbook(&sheets, ""));
    let printed = folder.run("score in.xlsx --langs en,fr").expect(0, "4 wrong-language");
    assert_eq!(printed.pairs(), zipped(&EN, &FR));
    let others = Vec::from_iter(printed.rows().iter().map(|row| row[9..11].join("/")));
    assert_eq!(others, ["seen/", "/k", "/"]);
}

#[test]
fn a_stray_quote_or_tab_spoils_no_other_row() {
    let folder = Folder::new();
    let quoted = rows("", |at| format!("\"{}\",\"{}\"", EN[at], FR[at]));
    let odd = [
        ("\"Close the door,Fermez la porte", "\"Close the door"),
        ("\"Save\" is the button.,« Enregistrer » est le bouton.", "\"Save\" is the button."),
        ("Close\tthe door,Fermez la porte", "Close the door"),
    ];
    for (row, text) in odd {
        for others in [&quoted, &table().replace('\t', ",")] {
            folder.write("in.csv", format!("en,fr\n{row}\n{others}"));
            let pairs = folder.run("score in.csv --langs en,fr --min-score 0").pairs();
            assert_eq!(pairs[0][0], text);
            assert_eq!(pairs[1..], zipped(&EN, &FR));
        }
    }
}
