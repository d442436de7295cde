//! Text that is no translation gives no pair, and the user is told. All texts are model-written.

use crate::support::{Folder, page, zipped};

const FERRY: [[&str; 6]; 3] = [
    [
        "The ferry leaves the harbour at dawn and reaches the island before noon.",
        "Passengers may bring a bicycle without paying anything extra.",
        "In winter the captain sometimes cancels the crossing because of storms.",
        "Hot drinks and sandwiches are sold on the upper deck.",
        "Dogs must stay on a lead during the whole journey.",
        "Our office beside the lighthouse answers questions about lost luggage.",
    ],
    [
        "Le ferry quitte le port à l'aube et atteint l'île avant midi.",
        "Les passagers peuvent emporter un vélo sans payer de supplément.",
        "En hiver, le capitaine annule parfois la traversée à cause des tempêtes.",
        "Des boissons chaudes et des sandwichs sont vendus sur le pont supérieur.",
        "Les chiens doivent rester en laisse pendant tout le voyage.",
        "Notre bureau près du phare répond aux questions sur les bagages perdus.",
    ],
    [
        "เรือข้ามฟากออกจากท่าเรือตอนรุ่งเช้า และถึงเกาะก่อนเที่ยง",
        "ผู้โดยสารสามารถนำจักรยานมาได้ โดยไม่ต้องจ่ายเงินเพิ่ม",
        "ในฤดูหนาว กัปตันอาจยกเลิกการเดินเรือเป็นบางครั้ง เนื่องจากพายุ",
        "เครื่องดื่มร้อนและแซนด์วิช มีจำหน่ายบนดาดฟ้าชั้นบน",
        "สุนัขต้องอยู่ในสายจูง ตลอดการเดินทาง",
        "สำนักงานของเราข้างประภาคาร ตอบคำถามเกี่ยวกับกระเป๋าเดินทางที่สูญหาย",
    ],
];
/// As long as the ferry's French, line for line.
const BAKERY: [&str; 6] = [
    "Le boulanger pétrit sa pâte longtemps pour obtenir une mie légère.",
    "La farine vient d'un vieux moulin que sa famille possède encore.",
    "Chaque fournée demande beaucoup de patience et une chaleur très régulière.",
    "Les apprentis apprennent d'abord à nettoyer les outils et à peser le sel.",
    "Une croûte dorée indique que la cuisson est terminée.",
    "Les invendus sont offerts le soir aux étudiants qui habitent le quartier.",
];

fn site(pages: &[(&str, &[&str])], args: &str) -> (Folder, String) {
    let record = |&(lang, texts): &(&str, &[&str])| {
        page(&format!("http://a.example/{lang}/1"), lang, "", texts)
    };
    let folder = Folder::with(&Vec::from_iter(pages.iter().map(record)));
    let messages = folder.mine(&format!("in.jsonl {args}"));
    (folder, messages)
}

fn align(src: &[&str], trg: &[&str], args: &str) -> crate::support::Printed {
    let folder = Folder::new();
    folder.write("a.txt", src.join("\n\n"));
    folder.write("b.txt", trg.join("\n\n"));
    folder.run(&format!("align a.txt b.txt {args}"))
}

/// The score and the flags of each row.
fn scores(rows: &[[&str; 2]], langs: &str) -> Vec<(f32, String)> {
    let table: String = rows.iter().map(|row| row.join("\t") + "\n").collect();
    let args = format!("score - --langs {langs} --min-score 0 --keep outscored,length-ratio");
    let printed = Folder::new().run_with_input(&args, table.as_bytes()).rows();
    let find = |row: &[&str; 2]| printed.iter().find(|it| it[2..4] == *row).unwrap();
    rows.iter().map(find).map(|row| (row[4].parse().unwrap(), row[7].clone())).collect()
}

#[test]
fn matching_addresses_cannot_make_twins_of_unrelated_pages() {
    let (folder, messages) = site(&[("en", &FERRY[0]), ("fr", &BAKERY)], "--langs en,fr");
    assert_eq!((folder.page_pairs("en-fr").len(), folder.lost("weak-twin").len()), (0, 2));
    assert!(messages.contains("On a.example, the pages in the two languages look unrelated"));
    assert_eq!(folder.summary()["corpora"][0]["doubts"]["unrelated"]["count"], 1);

    let (folder, messages) = site(&[("en", &FERRY[0]), ("fr", &FERRY[1])], "--langs en,fr");
    assert_eq!(folder.sentence_pairs("en-fr"), zipped(&FERRY[0], &FERRY[1]));
    assert!(!messages.contains("On a.example"), "{messages}");
}

#[test]
fn a_stray_sentence_is_dropped_and_a_short_label_is_kept() {
    let (mut en, mut fr) = (FERRY[0].to_vec(), FERRY[1].to_vec());
    en.insert(1, "Good to know");
    fr.insert(1, "Bon à savoir");
    let mut right = zipped(&en, &fr);
    right.remove(4);
    fr[4] = BAKERY[3];
    let (folder, _) = site(&[("en", &en), ("fr", &fr)], "--langs en,fr");
    assert_eq!(folder.sentence_pairs("en-fr"), right);
}

#[test]
fn clause_numbers_do_not_make_two_documents_translations() {
    let numbered = |texts: &[&str]| -> Vec<String> {
        texts.iter().zip(31..).map(|(text, number)| format!("({number}) {text}")).collect()
    };
    let [en, fr, other] = [&FERRY[0], &FERRY[1], &BAKERY].map(|texts| numbered(texts));
    let [en, fr, other] =
        [&en, &fr, &other].map(|it| Vec::from_iter(it.iter().map(String::as_str)));
    let unrelated = align(&en, &other, "--langs en,fr");
    assert!(unrelated.pairs().is_empty());
    assert!(unrelated.stderr.contains("a.txt and b.txt look unrelated"), "{}", unrelated.stderr);

    let whole = align(&en, &fr, "--langs en,fr");
    assert_eq!(whole.pairs(), zipped(&en, &fr));
    assert!(whole.stderr.starts_with("100% of a.txt and 100% of b.txt"), "{}", whole.stderr);

    let older = align(&en, &fr[..3], "--langs en,fr");
    assert_eq!(older.pairs(), zipped(&en, &fr[..3]));
    assert!(older.stderr.contains("look like different versions"), "{}", older.stderr);
}

#[test]
fn a_row_is_judged_alike_alone_and_among_others() {
    let [en, fr, _] = FERRY;
    let longer = format!("{} {}", fr[4], fr[5]);
    let rows = [
        ([en[0], fr[0]], true),
        ([en[1], fr[1]], true),
        ([en[2], "En hiver, le capitaine"], false),
        ([en[3], fr[2]], false),
        ([en[4], &longer], false),
        ([en[5], BAKERY[5]], false),
    ];
    let together = scores(&rows.map(|(row, _)| row), "en,fr");
    for ((row, is_right), (among_others, _)) in rows.into_iter().zip(together) {
        let alone = scores(&[row], "en,fr")[0].0;
        assert!(if is_right { alone > 0.8 } else { alone < 0.2 }, "{row:?}: {alone}");
        assert!((alone - among_others).abs() < 0.05, "{row:?}: {alone} and {among_others}");
    }
}

#[test]
fn numbers_are_compared_by_value_and_code_by_spelling() {
    let rows = [
        (["A ticket costs 12.50 euros.", "Un billet coûte 12,5 euros."], ""),
        (["The office closes at 6 pm.", "Le bureau ferme à 18 h."], ""),
        (["We carried 1.2 million people.", "Nous avons transporté 1 200 000 personnes."], ""),
        (
            ["The hold is kept at -5 degrees.", "La cale est maintenue à 5 degrés."],
            "numbers-differ",
        ),
        (["The quay is 1.5 metres high.", "Le quai mesure 15 mètres de haut."], "numbers-differ"),
        (["Add --quiet to hide the messages.", "Ajoutez --quiet pour masquer les messages."], ""),
        (
            ["Add --fast to skip the check.", "Ajoutez --force pour sauter le contrôle."],
            "code-differs",
        ),
    ];
    let flags = scores(&rows.map(|(row, _)| row), "en,fr").into_iter().map(|(_, flags)| flags);
    assert_eq!(Vec::from_iter(flags), rows.map(|(_, flags)| flags));
}

#[test]
fn a_wrong_figure_reaches_the_owner_whatever_its_score() {
    let price = ["A return ticket costs 25 euros.", "Un billet aller-retour coûte 40 euros."];
    let [en, fr] = [0, 1].map(|side| [&FERRY[side][..], &[price[side]]].concat());
    let (folder, _) = site(&[("en", &en), ("fr", &fr)], "--langs en,fr --min-score 0.99");
    assert!(folder.sentence_pairs("en-fr").iter().all(|pair| *pair != price));
    assert_eq!(folder.rows("lists/en-fr.figures.tsv")[0][..2], price);
}

#[test]
fn the_other_side_chooses_where_thai_sentences_end() {
    let [en, th] = [FERRY[0].join(" "), FERRY[2].join(" ")];
    let right = zipped(&FERRY[0], &FERRY[2]);
    assert_eq!(align(&[&en], &[&th], "--langs en,th").pairs(), right);
    for th in [th, FERRY[2].join(" &nbsp; ")] {
        let (folder, _) = site(&[("en", &[&en]), ("th", &[&th])], "--langs en,th");
        assert_eq!(folder.sentence_pairs("en-th"), right);
    }
    let [en, th] = [FERRY[0].join(" Yes! "), FERRY[2].join(" &nbsp; ")];
    let (folder, _) = site(&[("en", &[&en]), ("th", &[&th])], "--langs en,th");
    assert!(folder.sentence_pairs("en-th").iter().all(|[_, th]| th.trim() == th));
}

#[test]
fn a_language_that_the_table_lacks_is_said_to_give_weak_evidence() {
    let rot13 = |c: char| match c {
        'a'..='z' => char::from(b'a' + (c as u8 - b'a' + 13) % 26),
        _ => c,
    };
    let cipher = FERRY[0].map(|text| text.chars().map(rot13).collect::<String>());
    let cipher = cipher.each_ref().map(String::as_str);
    let folder = Folder::new();
    folder.write("a.txt", FERRY[0].join("\n"));
    folder.write("b.txt", cipher.join("\n"));
    let printed = folder.run("align a.txt b.txt --lines --langs en,tlh");
    assert_eq!(printed.pairs(), zipped(&FERRY[0], &cipher));
    assert!(printed.stderr.contains("give weak evidence"), "{}", printed.stderr);
}
