//! `diglot score`.

use std::io::Write;

use crate::support::{DE, EN, FR, Folder, Printed, example_site, tmx, zipped};

fn table(pairs: &[[&str; 2]]) -> String {
    pairs.iter().map(|pair| pair.join("\t") + "\n").collect()
}

fn score(input: impl AsRef<[u8]>, flags: &str) -> Printed {
    Folder::new().run_with_input(&format!("score - --langs en,fr {flags}"), input.as_ref())
}

#[test]
fn misaligned_pairs_are_told_from_clean_ones() {
    let folder = Folder::new();
    folder.mine(&format!("{} --langs en,fr", example_site().display()));
    let mut clean = folder.sentence_pairs("en-fr");
    clean.retain(|[en, _]| en.len() > 30);
    let slipped = clean.split_off(clean.len() * 3 / 4);
    let mut pairs: Vec<[&str; 2]> = clean.iter().map(|[en, fr]| [&**en, fr]).collect();
    pairs.extend(slipped.windows(2).map(|two| [&*two[0][0], &two[1][1]]));
    let rows = score(table(&pairs), "--min-score 0").rows();
    let scores: Vec<f32> = rows.iter().map(|row| row[4].parse().unwrap()).collect();
    let (right, wrong) = scores.split_at(clean.len());
    assert!(right.iter().all(|&score| score > 0.5), "{right:?}");
    // So few pairs teach little, so the order is checked and not the threshold.
    let beaten = right.iter().flat_map(|r| wrong.iter().filter(move |&w| w < r)).count();
    assert!(
        !wrong.is_empty() && 10 * beaten >= 9 * right.len() * wrong.len(),
        "{right:?} {wrong:?}"
    );
}

#[test]
fn of_two_targets_only_the_translation_survives_in_either_order() {
    let town = ["The town lies on the river.", "La ville est située sur le fleuve."];
    let furniture = [town[0], "[modifier]"];
    for pairs in [[furniture, town], [town, furniture]] {
        assert_eq!(score(table(&pairs), "").pairs(), [town]);
    }
}

#[test]
fn repeats_merge_but_doses_do_not_and_other_columns_stay() {
    let doses = [["Take 5 mg.", "Prenez 5 mg."], ["Take 50 mg.", "Prenez 50 mg."]];
    let rows = [(doses[0], "0.91"), (doses[1], "0.91000005"), (doses[0], "0.9100001")];
    let line = |(n, ([en, fr], old)): (usize, ([&str; 2], &str))| {
        format!("http://a.example/en/{n}\thttp://a.example/fr/{n}\t{en}\t{fr}\t{old}\n")
    };
    let input: String = rows.into_iter().enumerate().map(line).collect();
    let printed = score(&input, "");
    assert_eq!(printed.pairs(), doses);
    assert_eq!(printed.rows()[0][8..], ["2", "0.91", ""]);
    assert!(printed.stderr.contains("1 repeat"));
    assert_eq!(score(&printed.stdout, "").stdout, printed.stdout, "its own table reads back");
    let memory = score(&input, "--format tmx").stdout;
    assert!(memory.contains("/fr/0") && memory.contains("/fr/2"), "{memory}");
}

#[test]
fn each_drop_is_counted_by_name_and_a_rule_can_be_turned_off() {
    let input = table(&[[EN[0], FR[0]], [EN[1], DE[1]], [EN[2], EN[2]]]) + "one column\n";
    let printed = score(&input, "");
    assert_eq!(printed.pairs(), [[EN[0], FR[0]]]);
    for count in ["1 damaged", "1 copy", "1 wrong-language", "line 4"] {
        assert!(printed.stderr.contains(count), "{}", printed.stderr);
    }
    assert_eq!(score(&input, "--keep copy,wrong-language --min-score 0").pairs().len(), 3);
    assert_eq!(score(&input, "--strict").code, Some(1));
}

#[test]
fn a_memory_is_read_with_its_codes_regions_order_and_encoding() {
    let code = r#"<bpt i="1">&lt;b&gt;</bpt><hi>mus&#233;e</hi><ept i="1">&lt;/b&gt;</ept>"#;
    let unit = |[en, fr]: [&str; 2]| {
        let fr = fr.replace("musée", code);
        format!(
            r#"<tu><tuv xml:lang="FR-ca"><seg>{fr}</seg></tuv><tuv lang="en-US"><seg>{en}</seg></tuv></tu>"#
        )
    };
    let units: String = zipped(&EN, &FR).into_iter().map(unit).collect();
    let memory = format!("\u{feff}<?xml version=\"1.0\"?><tmx><header/><body>{units}</body></tmx>");
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    packed
        .write_all(&memory.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>())
        .unwrap();
    assert_eq!(score(packed.finish().unwrap(), "").pairs(), zipped(&EN, &FR));
    let cut = score(memory.replace("</body></tmx>", ""), "");
    assert!(cut.code == Some(1) && cut.stderr.contains("broken TMX"), "{}", cut.stderr);
}

#[test]
fn a_table_is_read_as_spreadsheets_save_it() {
    let rows = zipped(&FR, &EN).into_iter().map(|[fr, en]| format!("\"{fr}\"\t\"{en}\"\r"));
    let input = "\"fr\"\t\"en\"\r".to_owned() + &rows.collect::<String>();
    assert_eq!(score(input, "").pairs(), zipped(&EN, &FR));
}

#[test]
fn quotes_in_a_plain_table_are_text() {
    let mut pairs: Vec<_> = zipped(&EN, &FR).iter().map(|it| it.map(str::to_owned)).collect();
    pairs[0][0].insert(0, '"');
    pairs[1] = pairs[1].each_ref().map(|text| format!("\"{text}\""));
    let input: String = pairs.iter().map(|pair| pair.join("\t") + "\n").collect();
    assert_eq!(score(input, "--min-score 0").pairs(), pairs);
}

#[test]
fn joined_memories_are_all_read() {
    let pairs = zipped(&EN, &FR);
    let joined = format!("{}\u{feff}{}", tmx(&pairs[..1]), tmx(&pairs[1..]));
    assert_eq!(score(&joined, "").pairs(), pairs);
    score(joined.strip_suffix("</tmx>\n").unwrap(), "").expect(1, "it ends before </tmx>");
    score(joined + &table(&pairs), "").expect(1, "text follows </tmx>");
}

#[test]
fn a_memory_in_latin_1_is_read_in_it() {
    let memory = tmx(&zipped(&EN, &FR)).replace("?>", " encoding='ISO-8859-1'?>");
    assert_eq!(
        score(Vec::from_iter(memory.chars().map(|c| c as u8)), "").pairs(),
        zipped(&EN, &FR)
    );
}

#[test]
fn a_nul_costs_only_its_row() {
    let printed = score(table(&zipped(&EN, &FR)).replacen("open", "op\0en", 1), "");
    assert_eq!(printed.expect(0, "1 garbled").pairs(), zipped(&EN[1..], &FR[1..]));
}
