//! The crawler keeps out where a site or the user says so, and goes by the user's proxy.

use std::io::{Read, Write};
use std::net::TcpListener;

use crate::crawl::{html, mine, twins};
use crate::server::{Server, reply};
use crate::support::{EN, FR, Folder, Printed, gzip, zipped};

fn french(headers: &str, head: &str) -> Option<Vec<u8>> {
    Some(reply(200, headers, format!("<!doctype html>{head}<p>{}", FR.join("<p>"))))
}

#[test]
fn a_compressed_robots_txt_and_nofollow_are_obeyed() {
    let rules = gzip("User-agent: diglot/1\nDisallow:\nDisallow: /no%2d%c3%a9");
    let server = Server::new(move |path, _, _| match path {
        "/robots.txt" => Some(reply(200, "Content-Encoding: gzip\r\n", &rules)),
        "/" => html(&["Welcome"], &["/no-é", "/meta", "/header", "/link"]),
        "/meta" => french("", "<meta name=ROBOTS content=nofollow><a href=/no-1>1</a>"),
        "/header" => french("X-Robots-Tag: none\r\n", "<a href=/no-2>2</a>"),
        "/link" => french("", "<a rel='ugc nofollow' href=/no-3>3</a><a href=/yes>4</a>"),
        _ => None,
    });
    mine(&server, "");
    assert_eq!(["/no-", "/yes"].map(|path| server.count(path)), [0, 1], "{:?}", server.paths());
}

#[test]
fn reserved_pages_flag_their_pairs_in_a_crawl_and_in_its_archive() {
    let reserving =
        r#"[{"location": "/en/", "tdm-reservation": 0}, {"location": "/*", "tdm-reservation": 1}]"#;
    for (rules, headers, head, expected) in [
        (reserving, "", "", 3),
        (reserving, "TDM-Reservation: 0\r\n", "", 0),
        ("", "TDM-Reservation: 1\r\n", "<meta name=robots content=index>", 3),
        ("", "TDM-Reservation: 1\r\n", "<meta name=tdm-reservation content=0>", 0),
        ("", "", "<meta name=robots content=noai><meta name=tdm-reservation content=0>", 3),
        ("", "X-Robots-Tag: noai\r\n", "", 3),
        ("<p>Not found", "", "", 0),
    ] {
        let server = Server::new(move |path, _, _| match path {
            "/.well-known/tdmrep.json" => Some(reply(200, "", rules)),
            "/" => html(&["Welcome"], &["/en/a", "/fr/a"]),
            "/fr/a" => french(headers, head),
            _ => twins(path),
        });
        let (folder, stderr) = mine(&server, "--skip *.json");
        let case = format!("{rules} {headers} {head}");
        assert_eq!(folder.output("en-fr.tsv").matches("opted-out").count(), expected, "{case}");
        assert_eq!(stderr.contains("gave 3 sentence pairs; --drop opted-out"), expected > 0);
        let (other, archive) = (Folder::new(), folder.path("out/crawl.warc.gz"));
        other.mine(&format!("{} --langs en,fr --drop opted-out", archive.display()));
        assert_eq!(other.sentence_pairs("en-fr").len(), 3 - expected, "{case}");
    }
}

#[test]
fn what_is_skipped_is_neither_fetched_nor_mined() {
    let server = Server::new(|path, _, _| twins(path).or_else(|| html(&["Hi"], &["en/a", "fr/a"])));
    let (folder, stderr) = mine(&server, "--skip */fr/*");
    assert!(server.count("/fr/") == 0 && stderr.contains("matching --skip: 1"), "{stderr}");
    assert!(folder.sentence_pairs("en-fr").is_empty());

    let folder = Folder::with(&crate::support::twins("a.example"));
    folder.mine("in.jsonl --langs en,fr --skip a.example/fr/*");
    assert_eq!((folder.lost("skipped").len(), folder.sentence_pairs("en-fr").len()), (1, 0));
    folder.mine("in.jsonl --langs en,fr");
    assert_eq!(folder.sentence_pairs("en-fr").len(), 3);
    folder.run("mine in.jsonl --langs en,fr -o out --skip [a").expect(2, "--skip [a");
}

fn through(folder: &Folder, origin: &str, variables: &[(&str, &str)]) -> Printed {
    let args = format!("mine {origin}/en/a {origin}/fr/a --langs en,fr --delay 0 -o out");
    let mut command = folder.command(&args);
    for name in ["http_proxy", "https_proxy", "all_proxy", "no_proxy"] {
        command.env_remove(name).env_remove(name.to_uppercase());
    }
    command.envs(variables.iter().copied()).output().unwrap().into()
}

#[test]
fn a_proxy_is_used_or_the_run_stops() {
    let site = Server::new(|path, _, _| twins(path));
    let origin = site.origin.clone();
    let proxy = Server::new(move |target, head, _| {
        twins(target.strip_prefix(&origin)?).filter(|_| head.contains("proxy-authorization: basic"))
    });
    let (folder, address) = (Folder::new(), proxy.origin.replace("://", "://ann:pw@"));
    through(&folder, &site.origin, &[("http_proxy", &address)]).expect(0, "complete;");
    assert_eq!(folder.sentence_pairs("en-fr"), zipped(&EN, &FR));

    let unknown = address.replace("http", "gopher");
    let stopped = through(&Folder::new(), &site.origin, &[("ALL_PROXY", &unknown)]);
    assert!(!stopped.expect(2, "the proxy in ALL_PROXY").stderr.contains("pw"));

    let socks = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("socks5://{}", socks.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut client in socks.incoming().flatten() {
            // The greeting and the request for an IPv4 address, each granted. Then it plays the site.
            let mut asked = [0; 4096];
            for answer in [&[5, 0][..], &[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]] {
                assert!(client.read(&mut asked).unwrap() > 0);
                client.write_all(answer).unwrap();
            }
            let length = client.read(&mut asked).unwrap();
            let path = str::from_utf8(&asked[..length]).unwrap().split(' ').nth(1).unwrap();
            client.write_all(&twins(path).unwrap_or_else(|| reply(404, "", ""))).unwrap();
        }
    });
    let folder = Folder::new();
    through(&folder, &site.origin, &[("ALL_PROXY", &address)]).expect(0, "complete;");
    assert_eq!((folder.sentence_pairs("en-fr").len(), site.count("/")), (3, 0));

    let exempt =
        [("ALL_PROXY", &*unknown.replace("gopher", "http")), ("no_proxy", "a.example, 127.0.0.1")];
    through(&Folder::new(), &site.origin, &exempt).expect(0, "complete;");
    assert_eq!(site.count("/fr/a"), 1);
}
