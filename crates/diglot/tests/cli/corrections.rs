//! Decisions that edit pairs, or align rows anew.

use diglot::{SentencePair, pair_id};

use crate::support::{DE, EN, FR, Folder, twin, twins, zipped};

const HEADER: &str =
    "# diglot decisions 2\ndecision\tid\tsource\ttarget\tsource2\ttarget2\tlangs\n";
const BETTER: &str = "Le musée ouvre chaque jour à 9 h.";

pub fn id([src, trg]: [&str; 2]) -> String {
    let pair = SentencePair { src: src.into(), trg: trg.into(), ..SentencePair::default() };
    format!("id:{:016x}", pair_id(&pair))
}

/// A row of the file, on the rows that have the `old` texts.
fn row(decision: &str, old: &[[&str; 2]], cells: &[&str]) -> String {
    let ids = Vec::from_iter(old.iter().copied().map(id)).join(" ");
    format!("{decision}\t{ids}\t{}\n", cells.join("\t"))
}

fn decide(folder: &Folder, rows: &[String], args: &str) -> String {
    folder.write("d.tsv", format!("{HEADER}{}", rows.concat()));
    folder.mine(&format!("in.jsonl --decisions d.tsv {args}"))
}

#[test]
fn an_edit_is_written_once_in_the_place_of_a_pair_that_two_sites_have() {
    let folder = Folder::with(&[twins("a.example"), twins("b.example")].concat());
    let edit = row("edit", &[[EN[0], FR[0]]], &[EN[0], BETTER]);
    let stderr = decide(&folder, std::slice::from_ref(&edit), "--langs en,fr");
    assert!(!stderr.contains("warning"), "{stderr}");
    assert_eq!(folder.sentence_pairs("en-fr"), [[EN[0], BETTER], [EN[1], FR[1]], [EN[2], FR[2]]]);
    assert!(!folder.output("en-fr.tmx").contains(FR[0]));
    // The new pair has an id of its own, by which it can be judged in turn.
    decide(&folder, &[edit, row("reject", &[[EN[0], BETTER]], &[])], "--langs en,fr");
    assert_eq!(folder.sentence_pairs("en-fr"), zipped(&EN[1..], &FR[1..]));
}

#[test]
fn merges_splits_and_pairings_build_on_each_other_in_any_order() {
    let folder = Folder::with(&twins("a.example"));
    let (en, fr) = (EN[..2].join(" "), FR[..2].join(" "));
    let mut rows = [
        row("merge", &zipped(&EN[..2], &FR[..2]), &[&en, &fr]),
        row("split", &[[&en, &fr]], &[EN[0], &fr, EN[1], ""]),
        row("split", &[[EN[2], FR[2]]], &[EN[2], "", "", FR[2]]),
        row("pair", &[[EN[1], ""], ["", FR[2]]], &[EN[1], FR[2]]),
    ];
    for _ in 0..2 {
        assert!(!decide(&folder, &rows, "--langs en,fr").contains("warning"));
        let mut pairs = folder.sentence_pairs("en-fr");
        pairs.sort();
        assert_eq!(pairs, [[EN[1], FR[2]], [EN[0], &fr]]);
        assert_eq!(folder.lost("unmatched").len(), 1);
        rows.reverse();
    }
    let apart = row("merge", &[[EN[0], FR[0]], [EN[2], FR[2]]], &["a", "b"]);
    assert!(decide(&folder, &[apart], "--langs en,fr").contains("does not have: 1 on sentences"));
}

#[test]
fn a_translation_that_is_typed_in_goes_into_its_own_corpus_only() {
    let pages = [("en", &EN[..]), ("fr", &FR[1..]), ("de", &DE[1..])];
    let folder = Folder::with(&pages.map(|(lang, text)| twin("a.example", lang, text)));
    let typed = format!("{BETTER} Écrivez à guide@museum.org.");
    let edit = row("edit", &[[EN[0], ""]], &[EN[0], &typed, "", "", "en,fr"]);
    decide(&folder, &[edit], "--langs en,fr,de --mask");
    assert_eq!(folder.sentence_pairs("en-fr")[0], [EN[0], &format!("{BETTER} Écrivez à [EMAIL].")]);
    assert_eq!(folder.sentence_pairs("en-de"), zipped(&EN[1..], &DE[1..]));
}

#[test]
fn an_accept_whose_text_was_changed_gives_a_warning() {
    let folder = Folder::with(&twins("a.example"));
    let accept = |target| [row("accept", &[[EN[0], FR[0]]], &[EN[0], target])];
    assert!(!decide(&folder, &accept(FR[0]), "--langs en,fr").contains("warning"));
    let stderr = decide(&folder, &accept(BETTER), "--langs en,fr");
    assert!(stderr.contains("d.tsv: line 3: the text of 1 accepted pair was changed"), "{stderr}");
    assert_eq!(folder.sentence_pairs("en-fr"), zipped(&EN, &FR));
}

#[test]
fn a_rejected_page_pair_is_given_as_the_reason_and_spares_what_was_accepted() {
    let folder = Folder::with(&twins("a.example"));
    let reject = "reject\t\thttp://a.example/en/a\thttp://a.example/fr/a\n".to_owned();
    let stderr = decide(&folder, std::slice::from_ref(&reject), "--langs en,fr");
    assert!(stderr.contains("was rejected in review") && !stderr.contains("no twins"), "{stderr}");
    decide(&folder, &[row("accept", &[[EN[1], FR[1]]], &[]), reject.clone()], "--langs en,fr");
    assert_eq!(folder.sentence_pairs("en-fr"), [[EN[1], FR[1]]]);
    decide(&folder, &[reject.clone(), reject.replace("reject", "clear")], "--langs en,fr");
    assert_eq!(folder.sentence_pairs("en-fr"), zipped(&EN, &FR));
}
