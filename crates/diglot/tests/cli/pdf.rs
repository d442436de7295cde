//! PDFs, which the tests write themselves.

use serde_json::{Value, json};

use crate::support::Folder;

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
        "<</Subtype/Image/Width 1/Height 1/Length 1>>\nstream\nx\nendstream".to_owned(),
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
    assert_eq!(blocks(&[first + &text(50, 90, 8, &["1 Not on Mondays."]), second]), expected);
}

#[test]
fn a_bad_page_costs_that_page() {
    let pages =
        [text(50, 700, 10, &["One."]), "BT 1 Tm (x)Tj".into(), text(50, 600, 10, &["Two."])];
    assert_eq!(blocks(&pages), json!(["One.", "Two."]));
}

#[test]
fn scans_and_encrypted_files_are_reported_as_such() {
    let locked = pdf(&[text(50, 700, 10, &["Secret."])], "/Encrypt 5 0 R/ID[(a)(a)]");
    let (texts, messages) = extract(&Folder::new(), &[pdf(&["/I Do".into()], ""), locked], &[]);
    assert!(
        texts.is_empty() && messages.contains("scan") && messages.contains("encrypted"),
        "{messages}"
    );
}

#[cfg(unix)]
#[test]
fn a_worker_that_hangs_or_crashes_costs_one_file() {
    use std::os::unix::fs::PermissionsExt;
    // After a crash a second worker is asked for the fallback, and it must fail too.
    let cases = [("exec sleep 600", 1, "took over 3 s"), ("kill -9 $$", 2, "crashed")];
    for (fault, times, message) in cases {
        let (folder, diglot) = (Folder::new(), env!("CARGO_BIN_EXE_diglot"));
        let script = format!(
            "#!/bin/sh\necho >>starts\n[ $(wc -l <starts) -gt {times} ] && exec '{diglot}' $1\n{fault}\n"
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
