//! `clean` takes units out, and changes nothing else.

use crate::support::{EN, FR, Folder, gzip, zipped};

const WRONG: [&str; 2] = [EN[2], "Quand la piscine ouvre-t-elle le dimanche ?"];
/// Units that are right in a memory, though no corpus would want them.
const ODD: [[&str; 2]; 3] = [["OK", "OK"], ["Undo", "Annuler"], [EN[1], ""]];

/// A format's head, a unit of two texts, its tail, and what stands before the reason of a reject.
struct Format(&'static str, fn([&str; 2]) -> String, &'static str, &'static str);

const FORMATS: [Format; 6] = [
    Format(
        "<?xml version='1.0'?>\r\n<!-- <tu> --><tmx><header/><body>",
        |[en, fr]| {
            format!(
                "\r\n  <tu changeid='ann'><note>a &gt; b</note><tuv xml:lang='fr-CA'><seg>{fr}</seg></tuv><tuv xml:lang='en'><seg><ph>{{1}}</ph>{en}</seg></tuv></tu>"
            )
        },
        "\r\n</body></tmx>",
        "<prop type=\"x-rejected\">",
    ),
    Format(
        "<xliff version='1.2'><file source-language='en' target-language='fr'><body>",
        |[en, fr]| {
            format!(
                "\n<trans-unit><source><g>{en}</g></source><target>{fr}</target><alt-trans><target>Non</target></alt-trans></trans-unit>"
            )
        },
        "</body></file></xliff>\n",
        "</target><note from=\"diglot\">",
    ),
    Format(
        "<xliff xmlns='urn:oasis:names:tc:xliff:document:2.0' srcLang='fr' trgLang='en'><file>",
        |[en, fr]| {
            format!("\n<unit><segment><source>{fr}</source><target>{en}</target></segment></unit>")
        },
        "</file></xliff>",
        "<notes><note category=\"diglot\">",
    ),
    Format(
        "msgid \"\"\nmsgstr \"\"\n\"Language: fr_FR\\n\"\n\n",
        |[en, fr]| format!("#: a.c:1\nmsgid \"{en}\"\nmsgstr \"\"\n\"{fr}\"\n\n"),
        "",
        "# diglot: ",
    ),
    Format(
        "Museum;;\r\nid;French;English\r\n",
        |[en, fr]| format!("7;\"{}\";{en}\r\n", fr.replacen(' ', "\n", 1)),
        "",
        "1874.;",
    ),
    Format("", |[en, fr]| format!("{en}\t{fr}\n"), "", "?\t"),
];

#[test]
fn what_is_kept_and_what_is_rejected_add_up_to_the_input() {
    let mut random = fastrand::Rng::with_seed(20);
    for Format(head, unit, tail, remark) in FORMATS.iter().cycle().take(18) {
        let mut pairs = [zipped(&EN, &FR), ODD.to_vec(), vec![WRONG; random.usize(0..3)]].concat();
        random.shuffle(&mut pairs[1..]);
        let file = |is_in: &dyn Fn(&[&str; 2]) -> bool| {
            format!(
                "{head}{}{tail}",
                String::from_iter(pairs.iter().copied().filter(is_in).map(unit))
            )
        };
        let is_wide = random.bool();
        let saved = |text: String| match is_wide {
            true => format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
            false => text.into_bytes(),
        };
        let (folder, wrong) = (Folder::new(), pairs.iter().filter(|it| **it == WRONG).count());
        folder.write("in", gzip(saved(file(&|_| true))));
        folder.run("clean in --langs en,fr -o out").expect(0, "6 units kept");
        assert_eq!(
            std::fs::read(folder.path("out")).unwrap(),
            saved(file(&|it| *it != WRONG)),
            "{head}"
        );

        // With nothing too low, the rejects are kept again, reasons and all.
        if wrong > 0 {
            let again = folder.run("clean rejects.out --langs en,fr -o again --min-score 0");
            again.expect(0, &format!("{wrong} unit"));
        }
        if !is_wide {
            let rejects = folder.read("rejects.out");
            assert_eq!(rejects.matches(&format!("{remark}low-score")).count(), wrong, "{rejects}");
            assert!(!rejects.contains("musée") && rejects.ends_with(tail));
        }
    }
}

#[test]
fn bytes_that_are_no_text_come_back_too() {
    let folder = Folder::new();
    let rows = format!("{}\t{}\n\nOnly one cell\n", EN[0], FR[0]);
    let bytes = [rows.as_bytes(), b"Caf\xe9\tCaf\xe9\0"].concat();
    folder.write("in.tsv", &bytes);
    folder.run("clean in.tsv --langs en,fr -o out.tsv --keep garbled").expect(0, "3 units kept");
    assert_eq!(std::fs::read(folder.path("out.tsv")).unwrap(), bytes);
}

#[test]
fn a_memory_that_is_cut_or_in_other_languages_is_left_alone() {
    let folder = Folder::new();
    let Format(head, unit, ..) = &FORMATS[1];
    folder.write("in", format!("{head}{}", unit(WRONG)));
    folder.run("clean in --langs en,fr -o out").expect(1, "it ends before </xliff>");
    folder.run("clean in --langs en,de -o out").expect(1, "says that it has en and fr");
    folder.run("clean in --langs en,fr -o in").expect(2, "is read as input");
    assert!(!folder.path("out").exists() && !folder.path("rejects.out").exists());
}

#[test]
fn tables_are_read_as_people_save_them() {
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
fn score_says_what_it_leaves_out_of_a_memory() {
    let (folder, Format(head, unit, tail, _)) = (Folder::new(), &FORMATS[0]);
    folder.write("in", format!("{head}{}{tail}", unit([EN[0], FR[0]])));
    let words = "its inline tags and its authors, dates, notes and properties are left out";
    folder.run("score in --langs en,fr -o a.tmx").expect(0, words);
    assert!(!folder.run("score a.tmx --langs en,fr").stderr.contains("warning"));
}
