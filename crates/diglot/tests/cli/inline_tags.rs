//! `--inline-tags`. The sentences are model-written.

use crate::support::{DE, EN, FR, Folder, html, package, twin};

/// Each segment of a TMX or XLIFF file, with `[1 <b>|` and `|1]` for its codes, which must nest.
fn segments(xml: &str) -> Vec<String> {
    let tree = roxmltree::Document::parse(xml).unwrap();
    let segments =
        tree.descendants().filter(|it| ["seg", "source", "target"].contains(&it.tag_name().name()));
    let show = |segment: roxmltree::Node| {
        let (mut shown, mut open) = (String::new(), Vec::new());
        for node in segment.children() {
            let (text, number) =
                (node.text().unwrap(), node.attribute("i").or(node.attribute("id")));
            match node.tag_name().name() {
                "bpt" => {
                    shown += &format!("[{} {text}|", node.attribute("x").or(number).unwrap());
                    open.push(number);
                }
                "ept" => {
                    assert_eq!(open.pop(), Some(number));
                    shown += &format!("|{}]", number.unwrap());
                }
                _ => shown += text,
            }
        }
        assert!(open.is_empty());
        shown
    };
    segments.map(show).collect()
}

/// The segments that `align` gives for two files, whose other output the flag must not change.
fn aligned(names: [&str; 2], files: [impl AsRef<[u8]>; 2]) -> Vec<String> {
    let folder = Folder::new();
    names.iter().zip(files).for_each(|(name, bytes)| folder.write(name, bytes));
    let command = format!("align {} --langs en,fr --min-score 0", names.join(" "));
    let printed = |flags: &str| folder.run(&format!("{command} {flags}")).expect(0, "").stdout;
    for format in ["tsv", "jsonl"] {
        let flag = format!("--format {format}");
        assert_eq!(printed(&flag), printed(&format!("{flag} --inline-tags")));
    }
    assert!(!printed("--format tmx").contains("<bpt"));
    let found = segments(&printed("--format tmx --inline-tags"));
    assert_eq!(found, segments(&printed("--format xliff --inline-tags")));
    found
}

fn pages(en: &str, fr: &str) -> Vec<String> {
    let mut found = aligned(["en.html", "fr.html"], [html(&[EN[0], en]), html(&[FR[0], fr])]);
    found.split_off(2)
}

#[test]
fn tags_are_matched_by_their_addresses_and_their_words() {
    assert_eq!(
        pages(
            "The <b>red</b> <b>door</b> leads to the <a href='/en/a?x=1&amp;y=2'>shop</a> &amp; <em>garden</em>.",
            "La <strong>porte</strong> <b>rouge </b>mène au <u>jardin</u> et au <a href=/fr/a>magasin</a>."
        ),
        [
            r#"The [1 <b>|red|1] [2 <b>|door|2] leads to the [3 <a href="/en/a?x=1&amp;y=2">|shop|3] & [4 <em>|garden|4]."#,
            r#"La [2 <strong>|porte|2] [1 <b>|rouge|1] mène au [5 <u>|jardin|5] et au [3 <a href="/fr/a">|magasin|3]."#
        ]
    );
    assert_eq!(
        pages(
            "Read <a href=/en/rules>this</a> or <a href=/en/map>this</a> before the visit.",
            "Lisez <a href=/fr/map>ceci</a> ou <a href=/fr/rules>ceci</a> avant la visite."
        )[1],
        r#"Lisez [2 <a href="/fr/map">|ceci|2] ou [1 <a href="/fr/rules">|ceci|1] avant la visite."#
    );
}

#[test]
fn a_tag_is_cut_with_its_sentences_and_joined_with_them() {
    assert_eq!(
        pages(
            "The shop <b>is <i>closed in winter. The</i> garden</b> has 40 old trees.",
            "Le magasin <b>est fermé en hiver. Le jardin</b> compte 40 vieux arbres."
        ),
        [
            "The shop [1 <b>|is [2 <i>|closed in winter.|2]|1]",
            "Le magasin [1 <b>|est fermé en hiver.|1]",
            "[1 <b>|[2 <i>|The|2] garden|1] has 40 old trees.",
            "[1 <b>|Le jardin|1] compte 40 vieux arbres."
        ]
    );
    assert_eq!(
        pages(
            "The shop <b>closes at 18. It opens</b> again at <i>7</i>.",
            "Le magasin <b>ferme à 18 h et rouvre</b> à <i>7</i> h."
        ),
        [
            "The shop [1 <b>|closes at 18. It opens|1] again at [2 <i>|7|2].",
            "Le magasin [1 <b>|ferme à 18 h et rouvre|1] à [2 <i>|7|2] h."
        ]
    );
}

#[test]
fn tags_stay_on_their_words_where_the_text_is_mended() {
    assert_eq!(
        pages(
            "The <a name=x>room</a> has <b>20\n m<sup>2</sup></b> and a <a href=w>win&shy;dow<span class=sr-only> (new tab)</span></a>.<b> </b>",
            "La pie\u{300}ce <i hidden>a</i>fait <b><b>20</b> m<sup>2</sup></b> et a une <a href=w>fene\u{302}tre."
        ),
        [
            r#"The room has [1 <b>|20 m²|1] and a [2 <a href="w">|window|2]."#,
            r#"La pièce fait [1 <b>|20 m²|1] et a une [2 <a href="w">|fenêtre.|2]"#
        ]
    );
}

#[test]
fn a_heading_does_not_take_the_tags_of_a_link_to_it() {
    let found = pages(
        "<h2>The garden</h2><p>It has 40 old trees.<ul><li><a href=g>The garden</a></ul>",
        "<h2>Le jardin</h2><p>Il compte 40 vieux arbres.",
    );
    assert_eq!(found[..2], ["The garden", "Le jardin"]);
}

#[test]
fn markdown_gives_the_tags_of_its_html() {
    let files = [
        "# Help\n\nPress **Save**, then run `make` to build the program.",
        "# Aide\n\nLancez `make` pour construire le programme après **Enregistrer**.",
    ];
    assert_eq!(
        aligned(["en.md", "fr.md"], files)[3],
        "Lancez [2 <code>|make|2] pour construire le programme après [1 <strong>|Enregistrer|1]."
    );
}

#[test]
fn word_gives_the_tags_of_its_runs_styles_and_links() {
    let run = |look: &str, text: &str| format!("<r><rPr>{look}</rPr><t>{text}</t></r>");
    let field = |kind: &str| format!("<r><fldChar fldCharType='{kind}'/></r>");
    let docx = |heading: &str, runs: &[String]| {
        let heading =
            format!("<p><pPr><pStyle val='H'/><rPr><i/></rPr></pPr>{}</p>", run("", heading));
        let styles = "<s><style styleId='H'><rPr><b/></rPr></style><style styleId='E'><rPr><i/></rPr></style></s>";
        package(&[
            ("[Content_Types].xml", b""),
            ("word/document.xml", format!("<d>{heading}<p>{}</p></d>", runs.concat()).as_bytes()),
            ("word/styles.xml", styles.as_bytes()),
            (
                "word/_rels/document.xml.rels",
                b"<a Id='1' Type='a/hyperlink' Target='http://a.example/en'/>",
            ),
        ])
    };
    let en = [
        run("<b/>", "Bu"),
        run("<b/>", "y a "),
        format!(
            "<hyperlink r:id='1' anchor='top'>{}</hyperlink>",
            run("<b/><u val='single'/>", "ticket")
        ),
        run("<b val='0'/>", " at the "),
        run("<rStyle val='E'/>", "door."),
    ];
    let fr = [
        run("", "Achetez un "),
        field("begin")
            + r#"<r><instrText> HYPERLINK "http://a.example/fr" \l "top"</instrText></r>"#,
        field("separate") + &run("", "billet") + &field("end"),
        run("", " à la "),
        run("<i/>", "porte."),
    ];
    assert_eq!(
        aligned(["en.docx", "fr.docx"], [docx(EN[0], &en), docx(FR[0], &fr)]),
        [
            EN[0],
            FR[0],
            r#"[1 <b>|Buy a [2 <a href="http://a.example/en#top">|ticket|2]|1] at the [3 <i>|door.|3]"#,
            r#"Achetez un [2 <a href="http://a.example/fr#top">|billet|2] à la [3 <i>|porte.|3]"#
        ]
    );
}

#[test]
fn a_run_gains_tags_from_its_settings_and_keeps_no_secret() {
    let link = r#"<a href="https://ann:hunter2@a.example/t?api_key=abcd1234">12</a>"#;
    let pages = [("en", EN), ("fr", FR), ("de", DE)].map(|(lang, texts)| {
        twin("a.example", lang, &[texts[0], &texts[1].replace("12", link), texts[2]])
    });
    let folder = Folder::mined(&pages, "--langs en,fr,de");
    let plain = folder.output("en-fr.tsv");
    assert!(!folder.output("en-fr.tmx").contains("<bpt"));
    folder.write("s.toml", "inline_tags = true");
    folder.mine("in.jsonl --langs en,fr,de --config s.toml");
    assert_eq!(folder.output("en-fr.tsv"), plain);
    for (name, count) in [("en-fr.tmx", 2), ("multilingual.tmx", 3)] {
        let memory = folder.output(name);
        let linked =
            segments(&memory).into_iter().filter(|it| it.contains("[1 <a href=\"https://"));
        assert_eq!(linked.filter(|it| it.contains("|12|1]")).count(), count);
        assert!(!memory.contains("hunter2") && !memory.contains("abcd1234"));
    }
    let again = folder.run("score out/en-fr.tmx --langs en,fr").pairs();
    assert_eq!(again, folder.sentence_pairs("en-fr"));
}

#[test]
fn a_mask_covers_links_and_leaves_tags_on_their_words() {
    let (mail, phone) = ("<a href=mailto:ann@a.example>ann@a.example</a>", "<a href=tel:5550100>");
    let folder = Folder::with(&[
        twin(
            "a.example",
            "en",
            &[EN[0], &format!("Write to {mail} or {phone}call the museum</a>.")],
        ),
        twin(
            "a.example",
            "fr",
            &[FR[0], &format!("Écrivez à {mail} ou {phone}appelez le musée</a>.")],
        ),
    ]);
    folder.mine("in.jsonl --langs en,fr --inline-tags --mask");
    assert_eq!(
        segments(&folder.output("en-fr.tmx"))[2],
        r#"Write to [1 <a href="mailto:[EMAIL]">|[EMAIL]|1] or [2 <a href="tel:[PHONE]">|call the museum|2]."#
    );
}
