//! The files that other tools load.

use std::path::Path;
use std::process::Command;

use roxmltree::{Document, NS_XML_URI, Node};

use crate::support::{DE, EN, FR, Folder, PT, alternate, example_site, page, twin, twins, zipped};

/// Checks that a TMX is well-formed XML.
pub fn validate(folder: &Folder, name: &str) {
    Document::parse(&folder.output(name)).unwrap();
}

#[test]
#[ignore = "needs xmllint, and the benchmark data for the DTD, which is not ours to ship"]
fn every_kind_of_memory_follows_the_dtd() {
    let data = std::env::var_os("DIGLOT_BENCH_DATA").expect("DIGLOT_BENCH_DATA is not set");
    let dtd = Path::new(&data).join("formats/tmx/tmx14.dtd");
    let odd = "The sign at the door shows \u{b} &amp; &lt; ]]&gt; \u{1}\u{ffff}🙂 25 stars.";
    let mut records = [twins("a.example"), vec![twin("a.example", "de", &DE[..2])]].concat();
    records[1]["timestamp"] = "2024-05-06T07:08:09Z".into();
    records.push(twin("b.example", "en", &[EN[0], odd, EN[1]]));
    records.push(twin(
        "b.example",
        "fr",
        &[FR[0], "Le panneau à la porte montre 25 étoiles.", FR[1]],
    ));
    let example = format!("{} --langs en,fr", example_site().display());
    for (args, name) in [
        ("in.jsonl --langs fr,en --min-score 0", "fr-en.tmx"),
        ("in.jsonl --langs en,fr --min-score 1", "en-fr.tmx"),
        ("in.jsonl --langs en,fr,de", "multilingual.tmx"),
        (&example, "en-fr.tmx"),
    ] {
        let folder = Folder::with(&records);
        folder.mine(args);
        let mut xmllint = Command::new("xmllint");
        xmllint
            .args(["--noout", "--nonet", "--dtdvalid"])
            .arg(&dtd)
            .arg(folder.path("out").join(name));
        let done = xmllint.output().expect("xmllint is not installed");
        assert!(done.status.success(), "{args}: {}", String::from_utf8_lossy(&done.stderr));
    }
}

fn named<'a>(within: Node<'a, 'a>, name: &'a str) -> impl Iterator<Item = Node<'a, 'a>> {
    within.descendants().filter(move |node| node.has_tag_name(name))
}

fn texts<'a>(within: Node<'a, 'a>, name: &'a str) -> Vec<&'a str> {
    named(within, name).map(|node| node.text().unwrap()).collect()
}

#[test]
fn no_character_spoils_the_tmx_or_a_row() {
    let odd = "\u{b} &amp; &lt; ]]&gt; \u{1}\u{ffff}🙂\t\u{2028} 25";
    let en = format!("The sign at the door shows{odd} stars.");
    let fr = format!("Le panneau à la porte montre{odd} étoiles.");
    let pages = [
        twin("a.example", "en", &[EN[0], &en, EN[1]]),
        twin("a.example", "fr", &[FR[0], &fr, FR[1]]),
    ];
    let folder = Folder::mined(&pages, "--langs en,fr");
    validate(&folder, "en-fr.tmx");
    let tmx = folder.output("en-fr.tmx");
    let tmx = Document::parse(&tmx).unwrap();
    let segments = texts(tmx.root(), "seg");
    assert_eq!(segments[2], "The sign at the door shows & < ]]> 🙂 25 stars.");
    assert_eq!(segments, folder.sentence_pairs("en-fr").concat());
}

#[test]
fn each_side_carries_its_own_address() {
    let (en, mt) = ("http://a.example/en/a?x=1&y=2", "http://a.example/mt/b");
    let maltese = [
        "Il-mużew huwa miftuħ kuljum mid-9 ta’ filgħodu.",
        "It-tfal taħt it-12-il sena ma jħallsux għall-biljetti tagħhom.",
        "Il-ġnien wara l-bini ewlieni tħawwel fl-1874.",
    ];
    let pages =
        [page(en, "en", &alternate("mt", mt), &EN), page(mt, "mt", &alternate("en", en), &maltese)];
    let folder = Folder::mined(&pages, "--langs en,mt");
    assert_eq!(folder.rows("en-mt.tsv")[0][..4], [en, mt, EN[0], maltese[0]]);
    let tmx = folder.output("en-mt.tmx");
    let tmx = Document::parse(&tmx).unwrap();
    let addresses: Vec<_> =
        named(tmx.root(), "tuv").take(2).map(|tuv| texts(tuv, "prop")).collect();
    assert_eq!(addresses, [[en], [mt]]);
}

#[test]
fn regions_are_spelled_as_asked_and_not_mixed() {
    let european = [
        "O museu abre todos os dias às 9 da manhã.",
        "Os miúdos com menos de 12 anos não pagam os seus bilhetes.",
        "O jardim por detrás do edifício principal foi plantado em 1874.",
    ];
    let host = "a.example";
    let pages =
        [twin(host, "en-GB", &EN), twin(host, "pt-PT", &european), twin(host, "pt-BR", &PT)];
    let folder = Folder::mined(&pages, "--langs en-GB,pt-BR");
    assert_eq!(folder.sentence_pairs("en-GB-pt-BR"), zipped(&EN, &PT));
    let tmx = folder.output("en-GB-pt-BR.tmx");
    let tmx = Document::parse(&tmx).unwrap();
    assert_eq!(named(tmx.root(), "header").next().unwrap().attribute("srclang"), Some("en-GB"));
    let tags = named(tmx.root(), "tuv").map(|tuv| tuv.attribute((NS_XML_URI, "lang")).unwrap());
    assert_eq!(tags.collect::<Vec<_>>(), ["en-GB", "pt-BR"].repeat(3));

    folder.write_records("in.jsonl", &pages[..2]);
    folder.mine("in.jsonl --langs en-GB,pt-BR");
    assert!(folder.sentence_pairs("en-GB-pt-BR").is_empty());
}

#[test]
fn the_tmx_header_is_complete_in_the_c_locale() {
    let folder = Folder::mined(&twins("a.example"), "--langs fr,en");
    validate(&folder, "fr-en.tmx");
    let tmx = folder.output("fr-en.tmx");
    let tmx = Document::parse(&tmx).unwrap();
    let header = named(tmx.root(), "header").next().unwrap();
    for name in ["creationtool", "creationtoolversion", "segtype", "o-tmf", "datatype"] {
        assert!(header.attribute(name).is_some_and(|value| !value.is_empty()), "{name}");
    }
    assert_eq!(
        (header.attribute("srclang"), header.attribute("adminlang")),
        (Some("fr"), Some("en"))
    );
    assert_eq!(
        named(tmx.root(), "tuv").next().unwrap().attribute((NS_XML_URI, "lang")),
        Some("fr")
    );
}

#[test]
fn the_tables_have_their_fixed_columns() {
    let folder = Folder::mined(&twins("a.example"), "--langs en,fr");
    let header = |name| folder.output(name).lines().next().unwrap().replace('\t', " ");
    assert_eq!(
        header("en-fr.tsv"),
        "src_url trg_url src_text trg_text score id bead flags count licence"
    );
    assert_eq!(header("en-fr.pages.tsv"), "src_url trg_url score evidence");
}
