//! Pages paired by their addresses, and by alternates declared outside them.

use std::io::Write;

use flate2::{Compression, write::GzEncoder};

use crate::support::{EN, FR, Folder, PT, page, twin, zipped};

const FLU: &str = "http://health.example/flu";
const GRIPPE: &str = "http://sante.example/grippe";

fn response(url: &str, headers: &str, body: &[u8]) -> Vec<u8> {
    let http = [format!("HTTP/1.1 200 OK\r\n{headers}\r\n").as_bytes(), body].concat();
    let head = format!(
        "WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: {url}\r\n\
         Content-Type: application/http; msgtype=response\r\nContent-Length: {}\r\n\r\n",
        http.len()
    );
    [head.as_bytes(), &http, b"\r\n\r\n"].concat()
}

/// Plain text has no links of its own, so only the headers or `more` can pair the two.
fn assert_linked(headers: [&str; 2], more: &[u8]) -> Folder {
    let folder = Folder::new();
    let en = response(FLU, headers[0], EN.join("\n\n").as_bytes());
    let fr = response(GRIPPE, headers[1], FR.join("\n\n").as_bytes());
    folder.write("in.warc", [&en, &fr, more].concat());
    for shards in [1, 4] {
        folder.mine(&format!("in.warc --langs en,fr --match links --shards {shards}"));
        assert_eq!(folder.page_pairs("en-fr"), [[FLU, GRIPPE]]);
    }
    folder
}

#[test]
fn link_headers_join_hosts_and_pair_pages() {
    let en = format!(
        "Link: </a,b>; rel=next, <{GRIPPE}>; title=\"a, b\"; rel=\"alternate\"; hreflang=fr\r\n"
    );
    let fr = format!("Link: <{FLU}>; hreflang=\"en\"; rel=alternate\r\n");
    assert_linked([&en, &fr], b"");
}

#[test]
fn a_sitemap_joins_hosts_and_pairs_pages_but_is_no_page() {
    let entry = |url, lang, other| {
        format!(
            "<url><loc>{url}</loc><xhtml:link rel='alternate' hreflang='{lang}' href='{other}'/></url>"
        )
    };
    let xml = format!("<urlset>{}{}</urlset>", entry(FLU, "fr", GRIPPE), entry(GRIPPE, "en", FLU));
    let mut gzip = GzEncoder::new(Vec::new(), Compression::fast());
    gzip.write_all(xml.as_bytes()).unwrap();
    for (name, body) in [("map.xml", xml.into_bytes()), ("map.xml.gz", gzip.finish().unwrap())] {
        let url = format!("http://health.example/{name}");
        assert_eq!(assert_linked(["", ""], &response(&url, "", &body)).lost("not-text"), [url]);
    }
}

#[test]
fn a_recurring_edit_pairs_pages_unless_it_is_of_numbers() {
    for (en, fr, expected) in [("us/riders", "fr/pilotes", 3), ("en/2023", "fr/2024", 0)] {
        let names = ["ana", "bo", "cy"];
        let pages = names.iter().enumerate().flat_map(|(i, name)| {
            [(en, "en", EN[i]), (fr, "fr", FR[i])].map(|(folder, lang, text)| {
                page(&format!("http://a.example/{folder}/{name}"), lang, "", &[text])
            })
        });
        let folder = Folder::mined(&pages.collect::<Vec<_>>(), "--langs en,fr --match url");
        let pairs = folder.page_pairs("en-fr");
        assert_eq!(pairs.len(), expected, "{pairs:?}");
        assert!(pairs.iter().all(|[a, b]| a.rsplit('/').next() == b.rsplit('/').next()));
    }
}

#[test]
fn two_regional_variants_can_be_the_two_sides() {
    let european = [
        "O museu encontra-se aberto todos os dias a partir das 9 horas da manhã.",
        "Os miúdos com menos de 12 anos não pagam os seus bilhetes.",
        "O jardim por detrás do edifício principal foi plantado em 1874.",
    ];
    let pages = [twin("a.example", "pt-BR", &PT), twin("a.example", "pt-PT", &european)];
    let folder = Folder::mined(&pages, "--langs pt-BR,pt-PT");
    let name = folder.summary()["corpora"][0]["name"].as_str().unwrap().to_owned();
    assert_eq!(folder.sentence_pairs(&name), zipped(&PT, &european));
}
