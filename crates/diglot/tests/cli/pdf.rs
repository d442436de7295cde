//! PDFs, which the tests write themselves.

use serde_json::{Value, json};

use crate::support::{Folder, Printed};

const PICTURE: &str = "600 0 0 800 0 0 cm /I Do";

/// A PDF with a content stream for each page. In its font, byte 1 is the ligature fi.
pub fn pdf(pages: &[String], trailer: &str) -> String {
    let kids: String = (0..pages.len()).map(|page| format!("{} 0 R ", 6 + 2 * page)).collect();
    let zeros = "00".repeat(32);
    let mut objects = vec![
        "<</Type/Catalog/Pages 2 0 R>>".to_owned(),
        format!(
            "<</Type/Pages/Count {}/Kids[{kids}]/MediaBox[0 0 600 800]\
             /Resources<</Font<</F 3 0 R>>/XObject<</I 4 0 R>>>>>>",
            pages.len()
        ),
        format!(
            "<</Type/Font/Subtype/Type1/BaseFont/Mono/FirstChar 0/LastChar 127/Widths[{}]\
             /Encoding<</BaseEncoding/WinAnsiEncoding/Differences[1/fi]>>>>",
            "500 ".repeat(128)
        ),
        "<</Subtype/Image/Width 1/Height 1/BitsPerComponent 8/ColorSpace/DeviceGray/Length 1>>\nstream\nx\nendstream".to_owned(),
        format!("<</Filter/Standard/V 1/R 2/P -4/O<{zeros}>/U<{zeros}>>>"),
    ];
    for page in pages {
        objects.push(format!("<</Type/Page/Parent 2 0 R/Contents {} 0 R>>", objects.len() + 2));
        objects.push(format!("<</Length {}>>\nstream\n{page}\nendstream", page.len()));
    }
    let (mut file, mut table) = ("%PDF-1.4\n".to_owned(), "0000000000 65535 f \n".to_owned());
    for (number, object) in (1..).zip(&objects) {
        table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    let (size, start) = (objects.len() + 1, file.len());
    let trailer = format!("<</Size {size}/Root 1 0 R{trailer}>>");
    format!("{file}xref\n0 {size}\n{table}trailer\n{trailer}\nstartxref\n{start}\n%%EOF\n")
}

pub fn text(x: u32, y: u32, size: u32, lines: &[&str]) -> String {
    let lines: String = lines.iter().map(|line| format!("({line})' ")).collect();
    format!("BT /F {size} Tf 12 TL {x} {y} Td {lines}ET\n")
}

/// The texts and the messages of `extract`, on one thread and so with one worker at a time.
fn extract(folder: &Folder, pdfs: &[String], variables: &[(&str, &str)]) -> (Vec<String>, String) {
    std::fs::create_dir(folder.path("in")).unwrap();
    for (number, pdf) in pdfs.iter().enumerate() {
        folder.write(&format!("in/{number}.pdf"), pdf);
    }
    let mut command = folder.command("extract --all --threads 1 in");
    let output = command.envs(variables.iter().copied()).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let pages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
    let texts = pages.map(|page| page.unwrap()["text"].as_str().unwrap().to_owned());
    (texts.collect(), String::from_utf8(output.stderr).unwrap())
}

fn blocks(pages: &[String]) -> Value {
    let (texts, messages) = extract(&Folder::new(), &[pdf(pages, "")], &[]);
    assert_eq!(texts.len(), 1, "{messages}");
    texts[0].lines().filter(|line| !line.is_empty()).collect()
}

#[test]
fn lines_words_and_ligatures_are_rejoined() {
    let page = text(50, 700, 10, &["The of\\001ce handles all appli-", "cations within ten days."]);
    assert_eq!(blocks(&[page]), json!(["The office handles all applications within ten days."]));
}

#[test]
fn a_compound_keeps_its_hyphen() {
    let page = text(50, 700, 10, &["Send an e-mail, for an e-", "mail is quick."]);
    assert_eq!(blocks(&[page]), json!(["Send an e-mail, for an e-mail is quick."]));
}

#[test]
fn columns_drawn_row_by_row_are_kept_apart() {
    let page = [
        text(50, 740, 18, &["A title across both the columns"]),
        text(50, 700, 10, &["The left column is read"]),
        text(200, 700, 10, &["The right one is read in"]),
        text(50, 688, 10, &["first, to its very end."]),
        text(200, 688, 10, &["its turn, as the second."]),
    ];
    let expected = json!([
        "A title across both the columns",
        "The left column is read first, to its very end.",
        "The right one is read in its turn, as the second."
    ]);
    assert_eq!(blocks(&[page.concat()]), expected);
}

#[test]
fn a_paragraph_runs_on_past_heads_notes_and_page_numbers() {
    let page = |number, body| {
        text(50, 780, 10, &["Annual report"]) + &text(50, 700, 10, body) + &text(99, 40, 10, number)
    };
    let first = page(&["1"], &["The museum opens in the", "morning and closes when"]);
    let second = page(&["2"], &["the last guest has left."]);
    let expected = json!([
        "The museum opens in the morning and closes when the last guest has left.",
        "1 Not on Mondays.",
        "Annual report",
        "1",
        "2"
    ]);
    let with_note = |note| blocks(&[first.clone() + &text(50, 90, 8, &[note]), second.clone()]);
    assert_eq!(with_note("1 Not on Mondays."), expected);
    assert_eq!(with_note("1Not on Mondays.")[1], "Not on Mondays.");
}

#[test]
fn a_hyphen_that_stands_for_a_word_keeps_its_space() {
    let lines = ["Halten Sie sich beim Ein-", "und Aussteigen am Gitter", "fest."];
    assert_eq!(blocks(&[text(50, 700, 10, &lines)]), json!([lines.join(" ")]));
}

#[test]
fn abbreviations_and_addresses_are_joined_as_they_are_written() {
    let lines = [
        "For a visit, please use the XML-",
        "Formular in /usr/share/common-",
        "forms on the server at ftp.",
        "museum.example.",
    ];
    let whole =
        "use the XML-Formular in /usr/share/common-forms on the server at ftp.museum.example.";
    assert!(blocks(&[text(50, 700, 10, &lines)]).to_string().contains(whole));
}

#[test]
fn the_number_and_ticks_of_a_row_stay_out_of_its_sentence() {
    let row = |y, number, lines: &[&str]| {
        text(50, y, 10, &[number]) + &text(74, y, 10, lines) + &text(204, y, 10, &["x  x  79"])
    };
    let page = row(700, "1.1", &["Check that every door is", "locked at night."])
        + &row(670, "1.2", &["Check that the lights in", "the hall are off."])
        + &row(640, "1.3", &["Check the back gate too."]);
    let blocks = blocks(&[page]);
    let sentences = blocks.as_array().unwrap().iter().filter(|it| it.to_string().contains("Check"));
    assert_eq!(
        Vec::from_iter(sentences),
        [
            "Check that every door is locked at night.",
            "Check that the lights in the hall are off.",
            "Check the back gate too."
        ]
    );
}

#[test]
fn what_stands_beside_or_over_the_text_stays_out_of_it() {
    let lines = [
        "The council shall publish the accounts of the",
        "harbour fund before the end of March and then",
        "send a copy to each member who asks the clerk",
        "for one.",
    ];
    let plain = text(80, 700, 10, &lines);
    let numbered = text(50, 700, 8, &["1", "2", "3", "4"]) + &plain;
    let slanted = plain.clone() + "BT /F 40 Tf .7 .7 -.7 .7 90 620 Tm (DRAFT)Tj ET";
    let level = plain.clone() + &text(100, 664, 48, &["COPY"]);
    let initial = text(80, 688, 30, &["T"])
        + &text(96, 700, 10, &[&lines[0][1..], lines[1]])
        + &text(80, 676, 10, &lines[2..]);
    let outlined = format!("2 Tr {plain}");
    let small = plain.clone() + &text(100, 688, 16, &["CONFIDENTIAL"]);
    let wide = plain.replace("12 TL", "28 TL");
    for page in [numbered, slanted, level, small, initial, outlined, wide] {
        assert_eq!(blocks(std::slice::from_ref(&page)), json!([lines.join(" ")]), "{page}");
    }
}

#[test]
fn a_power_keeps_its_value_and_the_mark_of_a_note_goes() {
    let raised = |text| format!("/F 6 Tf 4 Ts ({text})Tj /F 10 Tf 0 Ts");
    let page = format!(
        "BT /F 10 Tf 50 700 Td (It has 40 m)Tj {} ( of floor.)Tj {} ET",
        raised(2),
        raised(3)
    );
    assert_eq!(blocks(&[page]), json!(["It has 40 m² of floor."]));
}

#[test]
fn spaced_out_letters_are_words_and_contents_lose_their_page_numbers() {
    let page = format!("q 3 Tc {} Q ", text(50, 720, 10, &["TABLE OF CONTENTS"]))
        + &text(50, 700, 10, &["Opening hours ........ 3", "Tickets ............. 12"]);
    assert_eq!(blocks(&[page]), json!(["TABLE OF CONTENTS", "Opening hours", "Tickets"]));
}

#[test]
fn two_languages_side_by_side_pair_column_with_column() {
    let en = [
        "The museum is open every day from nine",
        "in the morning until the evening.",
        "Children under twelve do not pay for the",
        "tickets that they need for the tower.",
        "The garden behind the main building was",
        "planted by the keeper and by the people",
        "of the town in the spring of the year",
        "in which the lighthouse was finished.",
    ];
    let fr = [
        "Le phare est ouvert tous les jours de",
        "neuf heures du matin jusque dans le soir.",
        "Les enfants de moins de douze ans ne paient",
        "pas les billets de la visite de la tour.",
        "Le jardin de la maison principale est une",
        "plantation du gardien et des habitants de",
        "la ville, faite au printemps de la fin des",
        "travaux de la construction de ce phare.",
    ];
    let page = |lines: std::ops::Range<usize>| {
        text(50, 700, 10, &en[lines.clone()]) + &text(320, 700, 10, &fr[lines])
    };
    let folder = Folder::new();
    folder.write("law.pdf", pdf(&[page(0..5), page(5..8)], ""));
    folder.mine("law.pdf --langs en,fr --min-score 0");
    let expected =
        [0..2, 2..4, 4..8].map(|lines| [en[lines.clone()].join(" "), fr[lines].join(" ")]);
    assert_eq!(folder.sentence_pairs("en-fr"), expected);
}

#[test]
fn a_page_that_is_not_language_is_reported_and_left_out() {
    let shifted = ["7KH FRXQFLO VKDOO S=EOLVK W+H DFFR=QWV R+I WKH K#UE IXQG"; 3];
    let pages = [
        text(50, 700, 10, &["One."]),
        text(50, 700, 10, &shifted),
        PICTURE.into(),
        text(50, 600, 10, &["Two."]),
    ];
    let (texts, messages) = extract(&Folder::new(), &[pdf(&pages, "")], &[]);
    assert_eq!(texts, ["One.\nTwo."]);
    assert!(messages.contains("page 2 is not legible") && messages.contains("page 3 is a picture"));
}

#[test]
fn the_closing_lines_say_how_to_read_scans() {
    let folder = Folder::with_mirror();
    folder.write("site/scan.pdf", pdf(&[PICTURE.into()], ""));
    assert!(folder.mine("site --langs en,fr").contains("1 PDF had only pictures of pages. --ocr"));
    let mut without = folder.command("mine site --langs en,fr -o out --ocr");
    let printed = Printed::from(without.env("PATH", "").output().unwrap());
    printed.expect(2, "cannot run `tesseract`");
}

#[test]
fn scans_and_encrypted_files_are_reported_as_such() {
    let locked = pdf(&[text(50, 700, 10, &["Secret."])], "/Encrypt 5 0 R/ID[(a)(a)]");
    let (texts, messages) = extract(&Folder::new(), &[pdf(&[PICTURE.into()], ""), locked], &[]);
    assert!(
        texts.is_empty() && messages.contains("scan") && messages.contains("encrypted"),
        "{messages}"
    );
}

#[cfg(unix)]
#[test]
fn a_worker_that_hangs_or_crashes_costs_one_file() {
    use std::os::unix::fs::PermissionsExt;
    for (fault, message) in [("exec sleep 600", "took over 3 s"), ("kill -9 $$", "crashed")] {
        let (folder, diglot) = (Folder::new(), env!("CARGO_BIN_EXE_diglot"));
        let script = format!(
            "#!/bin/sh\necho >>starts\n[ $(wc -l <starts) -gt 1 ] && exec '{diglot}' $1\n{fault}\n"
        );
        folder.write("worker", script);
        std::fs::set_permissions(folder.path("worker"), PermissionsExt::from_mode(0o755)).unwrap();
        let pdfs = ["One.", "Two."].map(|word| pdf(&[text(50, 700, 10, &[word])], ""));
        let variables = [("DIGLOT_PDF_WORKER", "./worker"), ("DIGLOT_PDF_SECONDS", "3")];
        let (texts, messages) = extract(&folder, &pdfs, &variables);
        assert_eq!(texts, ["Two."], "{messages}");
        assert!(messages.contains(message), "{messages}");
    }
}
