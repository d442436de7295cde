//! `clean` takes units out, and changes nothing else.

use crate::support::{DE, EN, FR, Folder, gzip, table, workbook, zipped};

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
fn no_file_of_xliff_2_is_left_empty() {
    let (folder, Format(head, unit, tail, _)) = (Folder::new(), &FORMATS[2]);
    let right = String::from_iter(zipped(&EN, &FR).into_iter().map(unit));
    folder.write("in", format!("{head}{right}</file><file>{}{tail}", unit(WRONG)));
    folder.run("clean in --langs en,fr -o out").expect(0, "1 unit rejected");
    let filler = r#"<group id="none"/>"#;
    assert_eq!(folder.read("out"), format!("{head}{right}</file><file>{filler}{tail}"));
    let rejects = folder.read("rejects.out");
    assert!(rejects.starts_with(&format!("{head}{filler}</file>")), "{rejects}");
    assert_eq!(rejects.matches(filler).count(), 1);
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
fn a_catalogue_that_breaks_off_is_refused() {
    let (folder, Format(head, unit, ..)) = (Folder::new(), &FORMATS[3]);
    for end in ["msgid \"Open", "msgid \"Open\"\n", "msgid \"a\"\nmsgstr \"Ouvrez \\\""] {
        folder.write("in", format!("{head}{}{end}", unit([EN[0], FR[0]])));
        folder.run("clean in --langs en,fr -o out").expect(1, "it ends within an entry");
    }
    folder.write("in", format!("{head}{}#~ msgid \"a\"\n#~ msgstr \"b\"", unit([EN[0], FR[0]])));
    folder.run("clean in --langs en,fr -o out").expect(0, "0 units rejected");
}

#[test]
fn what_is_not_to_be_translated_yet_is_not_judged() {
    let folder = Folder::new();
    let [old, new] = [1, 2].map(|at| FORMATS[at].1(WRONG));
    let all = |at: usize, body: String| {
        let Format(head, unit, tail, _) = &FORMATS[at];
        format!("{head}{}{body}{tail}", String::from_iter(zipped(&EN, &FR).into_iter().map(unit)))
    };
    let asked = old.replace("<trans-unit", "<trans-unit translate='yes'");
    let files = [
        (all(1, format!("<group translate='no'><group/><group>{old}</group>{old}</group>")), 0),
        (all(1, format!("<group translate='no'>{old}{asked}</group>{old}")), 2),
        (all(2, new.clone()).replace("<file>", "<file translate='no'>"), 0),
        (all(2, new.replace("<segment", "<segment state='initial'") + &new), 1),
    ];
    for (file, wrong) in files {
        folder.write("in", &file);
        folder.run("clean in --langs en,fr -o out").expect(0, "not judged");
        assert_eq!(folder.read("rejects.out").matches("low-score").count(), wrong, "{file}");
    }
}

#[test]
fn a_side_that_is_not_its_language_is_named_and_costs_no_unit() {
    let (folder, Format(head, unit, ..)) = (Folder::new(), &FORMATS[3]);
    let catalogue = |src: &[&str], trg: &[&str]| {
        head.replace("fr_FR", "") + &String::from_iter(zipped(src, trg).into_iter().map(unit))
    };
    folder.write("in", catalogue(&["hours.text", "IDS_CHILDREN", "gardenHistory"], &FR));
    folder.run("clean in --langs en,fr -o out").expect(1, "keys such as `hours.text` where en");
    folder.write("in", catalogue(&EN, &[DE[1], DE[2], DE[0]]));
    folder.run("clean in --langs en,fr -o out --min-score 0.5").expect(1, "text in de where fr");
    assert!(!folder.path("out").exists());

    folder.write("in", catalogue(&[EN[0], EN[1], "garden.history"], &FR));
    folder.run("clean in --langs fr,en -o out --min-score 0.5").expect(0, "3 units kept");
    folder.write("in", catalogue(&EN, &[FR[1], FR[2], FR[0]]));
    folder
        .run("clean in --langs en,fr -o other --min-score 0.5")
        .expect(0, "most units look wrong");
}

#[test]
fn the_reason_of_a_short_row_stands_under_its_heading() {
    let (folder, wrong) = (Folder::new(), WRONG.join(","));
    let rows = table().replace('\t', ",");
    folder.write("in.csv", format!("en,fr,\"a\nnote\",state\n{rows}{wrong}\n{wrong},,new\n"));
    folder.run("clean in.csv --langs en,fr -o out.csv").expect(0, "2 units rejected");
    let rejects = folder.read("rejects.out.csv");
    let rows = Vec::from_iter(rejects.lines().map(|row| row.split(" (").next().unwrap()));
    let [short, full] = [",,,low-score", ",,new,low-score"].map(|end| format!("{wrong}{end}"));
    assert_eq!(rows, ["en,fr,\"a", "note\",state,rejected", &short, &full]);
}

#[test]
fn a_workbook_keeps_its_sheets_and_its_other_columns() {
    let (folder, wrong) = (Folder::new(), WRONG.join("\t"));
    let second = format!("note\tfr\ten\nold\t{}\t{}\nnew\tAnnuler\tUndo", WRONG[1], WRONG[0]);
    let sheets = ["Delivered on Monday", &format!("en\tfr\n{wrong}\n{}", table()), &second];
    let part = |file: &str, number| {
        let mut zip =
            zip::ZipArchive::new(std::fs::File::open(folder.path(file)).unwrap()).unwrap();
        let part = zip.by_name(&format!("xl/worksheets/sheet{number}.xml")).unwrap();
        std::io::read_to_string(part).unwrap()
    };
    // Rows close up, unless something names a cell by its address.
    for (more, address) in [("", "A2"), (r#"<hyperlink ref="A3"></hyperlink>"#, "A3")] {
        folder.write("in.xlsx", workbook(&sheets, more));
        folder.run("clean in.xlsx --langs en,fr -o out.xlsx").expect(0, "5 units kept");
        assert_eq!(part("out.xlsx", 1), part("in.xlsx", 1));
        let cell = format!(r#"<c r="{address}" t="inlineStr"><is><t>{}<"#, EN[0]);
        assert!(part("out.xlsx", 2).contains(&cell) && part("out.xlsx", 2).contains(more));

        let rows = |file| folder.run(&format!("score {file} --langs en,fr --min-score 0")).rows();
        let kept = Vec::from_iter(rows("out.xlsx").iter().map(|it| format!("{} {}", it[3], it[9])));
        assert_eq!(kept[..3], FR.map(|text| format!("{text} ")));
        assert_eq!(kept[3..], ["Annuler new"]);
        let [rejected] = &rows("rejects.out.xlsx")[..] else { panic!() };
        assert_eq!([&*rejected[3], &rejected[8]], [WRONG[1], "2"]);
        assert!(rejected[9].starts_with("low-score") && rejected[9].ends_with("in row 2"));
    }
}

#[test]
fn score_says_what_it_leaves_out_of_a_memory() {
    let (folder, Format(head, unit, tail, _)) = (Folder::new(), &FORMATS[0]);
    folder.write("in", format!("{head}{}{tail}", unit([EN[0], FR[0]])));
    let words = "its inline tags and its authors, dates, notes and properties are left out";
    folder.run("score in --langs en,fr -o a.tmx").expect(0, words);
    assert!(!folder.run("score a.tmx --langs en,fr").stderr.contains("warning"));
}

#[test]
fn a_flag_that_no_unit_can_have_is_refused() {
    let folder = Folder::new();
    folder.write("in.tsv", crate::support::table());
    let drop = |flag| folder.run(&format!("clean in.tsv --langs en,fr -o out.tsv --drop {flag}"));
    for flag in ["near-duplicate", "moved", "boilerplate", "machine-translated", "opted-out"] {
        drop(flag).expect(2, &format!("cannot drop {flag}"));
    }
    assert!(!folder.path("out.tsv").exists());
    drop("numbers-differ,code-differs,personal-data").expect(0, "3 units kept");
}

#[test]
fn score_reads_what_clean_reads() {
    let folder = Folder::new();
    for Format(head, unit, tail, _) in &FORMATS[..4] {
        let pairs = [zipped(&EN, &FR), vec![[EN[1], ""]]].concat();
        folder
            .write("in", format!("{head}{}{tail}", String::from_iter(pairs.into_iter().map(unit))));
        let scored = folder.run("score in --langs en,fr").expect(0, "3 sentence pairs written");
        assert_eq!(scored.pairs(), zipped(&EN, &FR), "{head}");
    }
}

#[test]
fn short_units_are_counted_and_an_output_must_be_named_for_its_format() {
    let (folder, Format(head, unit, ..)) = (Folder::new(), &FORMATS[3]);
    let pairs = [zipped(&EN, &FR), ODD.to_vec()].concat();
    folder.write("in.po", format!("{head}{}", String::from_iter(pairs.into_iter().map(unit))));
    folder.run("clean in.po --langs en,fr -o out.TMX.gz").expect(2, "end the name in .po");
    folder.run("clean in.po --langs en,fr -o out.po").expect(0, "2 of them had too few words");
}
