//! `diglot discover`.

use crate::server::{Server, reply};
use crate::support::{EN, FR, Folder, gzip, twins, zipped};

/// Address, status and languages. `index.parquet` holds the same rows, written by pyarrow with
/// Common Crawl's column names and gzip.
const ROWS: [(&str, u16, &str); 9] = [
    ("http://loose.example/about", 200, "eng"),
    ("http://loose.example/propos", 200, "fra,eng"),
    ("http://mono.example/", 200, "eng"),
    ("http://mono.example/fr/", 404, "fra"),
    ("http://twins.example/en/a", 200, "eng"),
    ("http://twins.example/en/b", 200, "eng"),
    ("http://twins.example/en/c", 200, "deu"),
    ("http://twins.example/fr/a", 200, "fra"),
    ("http://twins.example/fr/b", 200, "fra"),
];

fn line((url, status, languages): (&str, u16, &str)) -> String {
    format!(
        "key)/ 20250101000000 {{\"url\": \"{url}\", \"status\": \"{status}\", \"languages\": \"{languages}\"}}\n"
    )
}

#[test]
fn sites_rank_by_twins_and_languages_from_any_index() {
    let folder = Folder::with(&twins("a.example"));
    folder.write("shard", ROWS.map(line).concat() + "not a row\n");
    folder.write("table", include_bytes!("index.parquet"));
    folder.write("old.cdx", " CDX a s\nhttp://a.example/en/x 200\nhttp://a.example/fr/x 200\n");
    let ranked = |input| folder.run(&format!("discover {input} --langs en,fr"));
    let expected = "# url\ttwins\ten_pages\tfr_pages\nhttp://twins.example/en/a\t2\t2\t2\nhttp://loose.example/about\t0\t1\t1\n";
    assert_eq!([ranked("shard").stdout, ranked("table").stdout], [expected; 2]);
    for (number, rows) in ROWS.chunks(5).enumerate() {
        folder.write(
            &format!("index/cdx-{number}.gz"),
            gzip(String::from_iter(rows.iter().copied().map(line))),
        );
    }
    folder.write("index/cluster.idx", "example,loose)/ 20250101000000\tcdx-0.gz\t0\t9\t1\n");
    assert_eq!(ranked("index").stdout, expected);
    assert!(ranked("shard").stderr.contains("skipped 1 lines"));
    assert!(
        ["old.cdx", "in.jsonl"].iter().all(|&input| ranked(input).stdout.ends_with("\t1\t1\t1\n"))
    );
}

#[test]
fn the_ranking_is_a_list_of_inputs() {
    let server = Server::new(|path, _, _| {
        let text = [("/en/a", &EN), ("/fr/a", &FR)].into_iter().find(|page| page.0 == path)?.1;
        Some(reply(200, "", format!("<a href=/fr/a>&gt;</a><p>{}", text.join("<p>"))))
    });
    let folder = Folder::new();
    folder.write(
        "shard",
        [("en", "eng"), ("fr", "fra")]
            .map(|(lang, code)| line((&format!("{}/{lang}/a", server.origin), 200, code)))
            .concat(),
    );
    assert_eq!(folder.run("discover shard --langs en,fr -o sites.tsv").code, Some(0));
    folder.mine("--inputs sites.tsv --langs en,fr --delay 0");
    assert_eq!(folder.sentence_pairs("en-fr"), zipped(&EN, &FR));
}
