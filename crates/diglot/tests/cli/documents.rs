//! Slides, sheets, subtitles and editions.

use std::io::Write;

use crate::server::{Server, reply};
use crate::support::{Folder, html, package, zipped};

const EN: [&str; 12] = [
    "The ferry leaves the harbour every morning.",
    "A return ticket costs 18 euros.",
    "Children must stay with their parents.",
    "The restaurant serves fish and vegetables.",
    "The captain knows the sea very well.",
    "In winter the wind is often cold.",
    "The island has a church and two schools.",
    "Dogs are not allowed in the kitchen.",
    "The last boat returns before the night.",
    "You can buy bread and cheese at the market.",
    "The museum shows old maps and books.",
    "We wish you a pleasant journey.",
];
const FR: [&str; 12] = [
    "Le ferry quitte le port tous les matins.",
    "Un billet aller-retour coûte 18 euros.",
    "Les enfants doivent rester avec leurs parents.",
    "Le restaurant sert du poisson et des légumes.",
    "Le capitaine connaît très bien la mer.",
    "En hiver le vent est souvent froid.",
    "L'île a une église et deux écoles.",
    "Les chiens sont interdits dans la cuisine.",
    "Le dernier bateau revient avant la nuit.",
    "Vous pouvez acheter du pain et du fromage au marché.",
    "Le musée montre des cartes et des livres anciens.",
    "Nous vous souhaitons un agréable voyage.",
];

/// A package whose `main` part lists one other, in an element called `entry`.
fn office(folder: &str, main: &str, entry: &str, part: &str) -> Vec<u8> {
    package(&[
        ("[Content_Types].xml", b""),
        (&format!("{folder}/{main}.xml"), format!("<{entry} r:id='1'/>").as_bytes()),
        (&format!("{folder}/_rels/{main}.xml.rels"), b"<a Id='1' Type='b' Target='c.xml'/>"),
        (&format!("{folder}/c.xml"), part.as_bytes()),
    ])
}

fn pptx(texts: &[&str]) -> Vec<u8> {
    let slide: String = texts.iter().map(|text| format!("<p><r><t>{text}</t></r></p>")).collect();
    office("ppt", "presentation", "sldId", &slide)
}

fn xlsx(texts: &[&str]) -> Vec<u8> {
    let cell = |text| format!("<c t='inlineStr'><is><t>{text}</t></is></c>");
    office("xl", "workbook", "sheet", &texts.iter().map(cell).collect::<String>())
}

/// Each sentence in two cues, the first of so many `words`. It starts at the second that `at` gives.
fn srt(sentences: &[&str], words: usize, at: impl Fn(usize) -> usize) -> String {
    let stamp = |second: usize| format!("00:{:02}:{:02},000", second / 60, second % 60);
    let cue = |start, text| format!("1\n{} --> {}\n{text}\n\n", stamp(start), stamp(start + 2));
    let cues = |(number, sentence): (usize, &&str)| {
        let (cut, _) = sentence.match_indices(' ').nth(words - 1).unwrap();
        cue(at(number), sentence[..cut].to_owned())
            + &cue(at(number) + 2, sentence[cut..].to_owned())
    };
    sentences.iter().enumerate().map(cues).collect()
}

fn mined(folder: &Folder, input: &str) -> Vec<[String; 2]> {
    folder.mine(&format!("{input} --langs en,fr"));
    folder.sentence_pairs("en-fr")
}

#[test]
fn slides_sheets_and_subtitles_are_paired_by_name_in_an_archive() {
    let subtitles = |texts: &[&str]| srt(texts, 2, |n| 5 * n).into_bytes();
    let makers = [("pptx", pptx as fn(&[&str]) -> _), ("xlsx", xlsx), ("srt", subtitles)];
    for (kind, make) in makers {
        let (folder, names) =
            (Folder::new(), ["en", "fr"].map(|lang| format!("ferry.{lang}.{kind}")));
        folder.write("all.zip", package(&[(&names[0], &make(&EN)), (&names[1], &make(&FR))]));
        assert_eq!(mined(&folder, "all.zip"), zipped(&EN, &FR), "{kind}");
        assert_eq!(folder.rows("en-fr.pages.tsv")[0][3], "url,content");
    }
}

#[test]
fn slides_sheets_and_subtitles_are_crawled() {
    let subtitles = |texts: &[&str]| srt(texts, 2, |n| 5 * n).into_bytes();
    for (kind, media, make) in [
        ("pptx", "application/octet-stream", pptx as fn(&[&str]) -> _),
        ("xlsx", "application/vnd.ms-excel", xlsx),
        ("srt", "text/plain", subtitles),
    ] {
        let server = Server::new(move |path, _, stream| {
            let body = match path.strip_suffix(kind) {
                Some("/ferry.en.") => make(&EN),
                Some("/ferry.fr.") => make(&FR),
                _ => {
                    let links =
                        format!("<a href=ferry.en.{kind}>1</a><a href=ferry.fr.{kind}>2</a>");
                    return (path == "/").then(|| reply(200, "", links));
                }
            };
            write!(stream, "HTTP/1.1 200 OK\r\nContent-Type: {media}\r\n\r\n").ok().map(|()| body)
        });
        let input = format!("{}/ --delay 0", server.origin);
        assert_eq!(mined(&Folder::new(), &input), zipped(&EN, &FR), "{kind}");
    }
}

#[test]
fn a_sheet_with_a_column_for_each_language_is_its_own_twin() {
    let folder = Folder::new();
    folder.write("in/ferry.xlsx", xlsx(zipped(&EN, &FR).as_flattened()));
    assert_eq!(mined(&folder, "in"), zipped(&EN, &FR));
}

#[test]
fn subtitles_align_though_shifted_slowed_and_cut_at_other_words() {
    let folder = Folder::new();
    folder.write("en.srt", srt(&EN, 2, |n| 20 * n));
    folder.write("fr.srt", srt(&FR, 4, |n| 90 + 21 * n));
    assert_eq!(folder.run("align en.srt fr.srt --langs en,fr").pairs(), zipped(&EN, &FR));
}

#[test]
fn a_line_said_at_another_time_is_no_translation() {
    let (mut en, mut fr) = (EN, FR);
    (en[6], fr[6]) = ("The island has a church.", "L'île a une école.");
    let pairs = |delay: usize| {
        let folder = Folder::new();
        folder.write("in/en.srt", srt(&en, 2, |n| 30 * n));
        folder.write("in/fr.srt", srt(&fr, 3, |n| 7 + 30 * n + delay * usize::from(n == 6)));
        mined(&folder, "in").len()
    };
    assert_eq!([pairs(0), pairs(15)], [12, 11]);
}

#[test]
fn like_times_do_not_pair_unrelated_subtitles() {
    let folder = Folder::new();
    folder.write("in/film.en.srt", srt(&EN[..6], 2, |n| 5 * n));
    folder.write("in/film.fr.srt", srt(&FR[6..], 2, |n| 5 * n));
    assert!(mined(&folder, "in").is_empty());
}

#[test]
fn the_edition_that_matches_is_paired_whatever_its_name() {
    let changed = |text| [&FR[..1], &[text], &FR[2..]].concat();
    let olds = [
        changed("Un billet aller-retour coûte 15 euros."),
        changed("Le bureau reste fermé le dimanche."),
        FR[1..].to_vec(),
        [&FR[..], &["Le bureau reste fermé le dimanche."]].concat(),
    ];
    for old in olds {
        for (right, wrong) in [("fr", "fr-old"), ("fr-final", "fr")] {
            let folder = Folder::new();
            folder.write("in/ferry-en.html", html(&EN));
            folder.write(&format!("in/ferry-{right}.html"), html(&FR));
            folder.write(&format!("in/ferry-{wrong}.html"), html(&old));
            assert_eq!(mined(&folder, "in"), zipped(&EN, &FR));
            assert_eq!(folder.lost("no-twin"), [format!("file://in/ferry-{wrong}.html")]);
        }
    }
}

#[test]
fn editions_in_both_languages_each_find_their_own() {
    let folder = Folder::new();
    for (name, texts, price) in [("a", EN, "18"), ("b", EN, "15"), ("c", FR, "15"), ("d", FR, "18")]
    {
        folder.write(&format!("in/{name}.html"), html(&texts).replace("18", price));
    }
    mined(&folder, "in");
    let expected =
        [["a", "d"], ["b", "c"]].map(|it| it.map(|name| format!("file://in/{name}.html")));
    assert_eq!(folder.page_pairs("en-fr"), expected);
}
