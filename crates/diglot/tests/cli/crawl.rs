//! Crawling live sites, all of them on loopback.

use std::fs;
use std::io::{Read, Write};
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use crate::server::{Server, reply};
use crate::support::{EN, FR, Folder, zipped};

pub fn html(text: &[&str], links: &[&str]) -> Option<Vec<u8>> {
    let text: String = text.iter().map(|line| format!("<p>{line}</p>")).collect();
    let links: String = links.iter().map(|href| format!("<a href='{href}'>&gt;</a>")).collect();
    Some(reply(200, "", format!("<!doctype html><meta charset=utf-8>{text}{links}")))
}

/// Twins at `/en/a` and `/fr/a`.
pub fn twins(path: &str) -> Option<Vec<u8>> {
    match path {
        "/en/a" => html(&EN, &[]),
        "/fr/a" => html(&FR, &[]),
        _ => None,
    }
}

pub fn mine(server: &Server, flags: &str) -> (Folder, String) {
    let folder = Folder::new();
    let stderr = folder.mine(format!("{}/ --langs en,fr --delay 0 {flags}", server.origin).trim());
    (folder, stderr)
}

pub fn archive(folder: &Folder, name: &str) -> String {
    let mut bytes = Vec::new();
    flate2::read::MultiGzDecoder::new(fs::File::open(folder.path(name)).unwrap())
        .read_to_end(&mut bytes)
        .unwrap();
    String::from_utf8_lossy(&bytes).into_owned()
}

#[test]
fn the_budget_goes_to_the_wanted_languages_and_no_other_host() {
    let other = Server::new(|_, _, _| html(&EN, &[]));
    let mut links: Vec<String> = (0..200).map(|n| format!("/en/{n}")).collect();
    links.extend([
        format!("{}/fr/0", other.origin),
        "/logo.png".into(),
        "/fr/0".into(),
        "/es/0".into(),
    ]);
    let server = Server::new(move |path, _, _| match path {
        "/" => html(&["Welcome"], &links.iter().map(String::as_str).collect::<Vec<_>>()),
        _ if path.contains('.') => None,
        _ => html(
            &[&format!("{} {}", path.replace('0', "a").replace('1', "b").replace('2', "c"), FR[0])],
            &["0", "1", "2"],
        ),
    });
    let printed = Folder::new().run(&format!(
        "crawl {} --langs fr,es --max-pages 20 --delay 0 -o a.warc.gz",
        server.origin
    ));
    assert!(printed.stderr.contains("complete"), "{}", printed.stderr);
    // The server repeats itself, so it is asked once for an address that it cannot have.
    let prefixes = ["/fr/", "/es/", "/es/diglot-", "/en/", "/logo"];
    assert_eq!(prefixes.map(|prefix| server.count(prefix)), [3, 4, 1, 0, 0]);
    assert_eq!(other.count("/"), 0);
}

#[test]
fn an_endless_answer_and_a_calendar_do_not_hold_the_crawl() {
    let server = Server::new(|path, _, stream| match path {
        "/" => html(
            &["Welcome"],
            &["/slow", "/cal?m=1", "/en/a", "/fr/a", "/slow?again", "/slow?more", "/slow?still"],
        ),
        _ if path.starts_with("/slow") => {
            let _ = stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n");
            while stream.write_all(b"x").is_ok() {
                std::thread::sleep(Duration::from_millis(200));
            }
            None
        }
        _ => match path.strip_prefix("/cal?m=").and_then(|month| month.parse::<u32>().ok()) {
            Some(month) => {
                html(&[&format!("Events of month {month}")], &[&format!("/cal?m={}", month + 1)])
            }
            None => twins(path),
        },
    });
    let (folder, stderr) = mine(&server, "--max-seconds 3");
    assert_eq!(folder.sentence_pairs("en-fr"), zipped(&EN, &FR));
    assert!(stderr.contains("stopped at --max-seconds") && stderr.contains("cut off"), "{stderr}");
    assert!(server.count("/cal") < 15);
}

#[test]
fn a_language_chosen_by_cookie_or_header_is_fetched_both_ways() {
    for by_cookie in [true, false] {
        let server = Server::new(move |path, head, _| {
            let is_french =
                head.contains(if by_cookie { "cookie: lang=fr" } else { "accept-language: fr" });
            match (path, is_french) {
                ("/?lang=fr", _) => {
                    Some(reply(302, "Set-Cookie: lang=fr; Path=/\r\nLocation: /\r\n", ""))
                }
                ("/", false) => {
                    html(&["Welcome to the house of the old lighthouse"], &["/?lang=fr", "/about"])
                }
                ("/", true) => html(&["Bienvenue dans la maison du vieux phare"], &["/about"]),
                ("/about", _) => html(if is_french { &FR } else { &EN }, &[]),
                _ => None,
            }
        });
        let (folder, _) = mine(&server, "");
        assert!(
            folder.output("en-fr.tsv").contains(&format!("{}\t{}", EN[1], FR[1])),
            "{:?}",
            server.paths()
        );
        assert!(!archive(&folder, "out/crawl.warc.gz").contains("lang=fr; Path"));
        let first = folder.corpus_bytes();
        folder.mine(&format!("{}/ --langs en,fr --delay 0 --max-pages 99", server.origin));
        assert_eq!(folder.corpus_bytes(), first);
    }
}

#[test]
fn two_spellings_of_a_link_are_one_request_in_utf_8() {
    let server = Server::new(|path, _, _| {
        match path {
        "/" => Some(reply(200, "", b"<meta charset=windows-1252><a href='/fr/\xe9t\xe9.html'>a</a><a href='/fr/%c3%a9t%C3%A9.html'>b</a>")),
        "/fr/%C3%A9t%C3%A9.html" => html(&FR, &[]),
        _ => None,
    }
    });
    mine(&server, "");
    assert_eq!((server.count("/fr/"), server.count("/fr/%C3%A9t%C3%A9.html")), (1, 1));
}

#[test]
fn robots_txt_and_sitemaps_are_obeyed_and_a_busy_server_is_asked_again() {
    let asked = AtomicUsize::new(0);
    let server = Server::new(move |path, _, _| match path {
        "/robots.txt" => Some(reply(
            200,
            "",
            "User-agent: *\nDisallow: /\n\nUser-agent: Ours\nDisallow: /private\nSitemap: /map.xml",
        )),
        "/map.xml" => Some(reply(
            200,
            "",
            "<urlset><url><loc>/en/a</loc></url><url><loc>/fr/a</loc></url></urlset>",
        )),
        "/" => html(&["Welcome"], &["/private/a"]),
        "/fr/a" if asked.fetch_add(1, Ordering::SeqCst) == 0 => {
            Some(reply(429, "Retry-After: 0\r\n", ""))
        }
        _ => twins(path),
    });
    let (folder, stderr) = mine(&server, "--user-agent ours/1");
    assert_eq!(folder.sentence_pairs("en-fr"), zipped(&EN, &FR), "{:?}", server.paths());
    assert_eq!((server.count("/private"), server.count("/fr/a")), (0, 2));
    assert!(
        stderr.contains("forbidden by robots.txt: 1")
            && server.heads().iter().all(|head| head.contains("ours/1"))
    );
}

#[test]
fn a_site_that_refuses_or_needs_scripts_is_named() {
    for (robots, page, ending) in [
        (503, html(&EN, &[]), "refused"),
        (404, Some(reply(403, "", "")), "refused"),
        (
            404,
            Some(reply(200, "", "<title>App</title><div id=app></div><script src=a.js></script>")),
            "needs-javascript",
        ),
    ] {
        let server = Server::new(move |path, _, _| match path {
            "/robots.txt" => Some(reply(robots, "Retry-After: 0\r\n", "")),
            "/" => page.clone(),
            _ => None,
        });
        assert_eq!(mine(&server, "").0.summary()["crawl"][0]["ending"], ending);
        assert!(robots != 503 || server.count("/") == server.count("/robots.txt"));
    }
}

#[test]
fn a_host_joins_by_hreflang_and_secrets_stay_out_of_the_records() {
    let home = std::sync::Arc::new(std::sync::OnceLock::<String>::new());
    let alternate = |lang, url: &str, text: &[&str]| {
        Some(reply(
            200,
            "",
            format!("<link rel=alternate hreflang={lang} href='{url}/'><p>{}", text.join("<p>")),
        ))
    };
    let known = home.clone();
    let french =
        Server::new(move |path, _, _| alternate("en", known.get()?, &FR).filter(|_| path == "/"));
    let origin = french.origin.clone();
    let english = Server::new(move |path, head, _| {
        alternate("fr", &origin, &EN)
            .filter(|_| !path.contains('.') && head.contains("authorization: basic"))
    });
    home.set(english.origin.clone()).unwrap();
    let folder = Folder::new();
    let seed = english.origin.replace("://", "://ann:hunter2@");
    let stderr = folder.mine(&format!("{seed}/ {seed}/b?api_key=hunter2 --langs en,fr --delay 0"));
    assert_eq!(folder.sentence_pairs("en-fr"), zipped(&EN, &FR));
    assert!(french.heads().iter().all(|head| !head.to_lowercase().contains("authorization")));
    for text in [stderr, folder.output("summary.json"), archive(&folder, "out/crawl.warc.gz")] {
        assert!(!text.contains("hunter2"), "{text}");
    }
}

#[cfg(unix)]
#[test]
fn after_an_interruption_or_a_kill_nothing_is_fetched_again() {
    for signal in ["INT", "KILL"] {
        let server = Server::new(|path, _, _| match path {
            "/" => html(&["Welcome"], &["/a", "/b", "/c", "/d", "/e"]),
            _ if path.len() == 2 => html(&[&format!("{path} {}", EN[0])], &[]),
            _ => None,
        });
        let (folder, args) =
            (Folder::new(), format!("crawl {} -o a.warc.gz --delay", server.origin));
        let child = folder
            .command(&format!("{args} 0.4"))
            .stderr(std::process::Stdio::piped())
            .spawn()
            .unwrap();
        while server.count("/b") == 0 {
            std::thread::sleep(Duration::from_millis(5));
        }
        Command::new("sh")
            .args(["-c", &format!("kill -{signal} {}", child.id())])
            .status()
            .unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!(
            String::from_utf8_lossy(&output.stderr).contains("diglot mine a.warc.gz"),
            signal == "INT"
        );
        assert!(folder.run("extract --strict a.warc.gz").stdout.lines().count() >= 2);

        let mut file = fs::File::options().append(true).open(folder.path("a.warc.gz")).unwrap();
        file.write_all(b"\x1f\x8b\x08\0").unwrap();
        assert_eq!(folder.run(&format!("{args} 0")).code, Some(0));
        assert_eq!(["/robots.txt", "/a", "/e"].map(|path| server.count(path)), [1; 3]);
        assert_eq!(folder.run("extract --strict a.warc.gz").stdout.lines().count(), 6);
        if let Ok(check) =
            Command::new("warcio").args(["check", "-v"]).arg(folder.path("a.warc.gz")).output()
        {
            assert!(
                check.status.success()
                    && String::from_utf8_lossy(&check.stdout).contains("digest pass")
            );
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs nginx"]
fn nginx_is_crawled_over_tls_with_the_systems_roots() {
    Command::new("nginx").arg("-v").output().expect("nginx is not installed");
    let folder = Folder::new();
    let shell = |script: &str| {
        Command::new("sh").args(["-c", script]).current_dir(folder.path("")).output().unwrap()
    };
    let made = shell(
        "mkdir www && openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem \
        -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE",
    );
    assert!(made.status.success());
    folder.write(
        "www/index.html",
        format!("<p>{}<a href='fr.html' hreflang=fr>Français</a>", EN.join("<p>") + "</p>"),
    );
    folder.write("www/fr.html", format!("<p>{}", FR.join("<p>")));
    let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
        .map(|kind| format!("{kind}_temp_path tmp;"))
        .concat();
    folder.write("nginx.conf", format!(
        "daemon off; master_process off; pid pid; events {{}} http {{ access_log off; gzip on; {temporary} \
         server {{ listen 127.0.0.1:{port} ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem; root www; }} }}"
    ));
    let mut nginx = Command::new("nginx")
        .args(["-e", "stderr", "-c", "nginx.conf", "-p"])
        .arg(folder.path(""))
        .spawn()
        .unwrap();
    while std::net::TcpStream::connect(("127.0.0.1", port)).is_err()
        && nginx.try_wait().unwrap().is_none()
    {
        std::thread::sleep(Duration::from_millis(10));
    }
    let args = format!("mine https://127.0.0.1:{port}/ --langs en,fr --delay 0 -o");
    let untrusted = folder.run(&format!("{args} other"));
    let trusted = folder
        .command(&format!("{args} out"))
        .env("SSL_CERT_FILE", folder.path("cert.pem"))
        .output();
    nginx.kill().and_then(|()| nginx.wait()).unwrap();
    assert!(untrusted.stderr.contains("certificate"), "{}", untrusted.stderr);
    assert!(trusted.unwrap().status.success());
    assert_eq!(folder.sentence_pairs("en-fr"), zipped(&EN, &FR));
}

#[test]
#[ignore = "needs the benchmark data"]
fn common_crawls_recorded_replies_give_its_pages() {
    let data = std::env::var_os("DIGLOT_BENCH_DATA").expect("DIGLOT_BENCH_DATA is not set");
    let recorded = std::path::PathBuf::from(data).join("formats/commoncrawl-index");
    let rows = fs::read_to_string(recorded.join("api-rows.jsonl")).unwrap();
    let row = rows.lines().find(|row| row.contains("34323482")).unwrap().to_owned();
    let asked = AtomicUsize::new(0);
    let server = Server::new(move |path, head, _| {
        let range = head.lines().find_map(|line| line.strip_prefix("range: bytes="));
        Some(match range {
            Some(_) if asked.fetch_add(1, Ordering::SeqCst) == 0 => reply(503, "", "Slow Down"),
            Some(range) => {
                reply(206, "", fs::read(recorded.join(format!("range-{range}.warc.gz"))).ok()?)
            }
            None if !path.starts_with("/CC-TEST-index?url=*.example.com") => return None,
            None if path.contains("showNumPages") => {
                reply(200, "", r#"{"pages": 2, "pageSize": 5, "blocks": 6}"#)
            }
            None if path.ends_with("page=0") => {
                reply(404, "", r#"{"message": "No Captures found for: example.com/"}"#)
            }
            None => reply(200, "", format!("{row}\n{row}\n")),
        })
    });
    let (folder, origin) = (Folder::new(), &server.origin);
    let crawl = |name| {
        folder.run(&format!("crawl http://example.com/ --common-crawl {name} --cc-index {origin} --cc-data {origin} --delay 0 -o a.warc.gz"))
    };
    for _ in 0..2 {
        assert!(crawl("CC-TEST").stderr.contains("example.com: complete; pages: 1"));
    }
    assert_eq!(server.count("/crawl-data"), 2);
    assert!(folder.run("extract a.warc.gz").stdout.contains("illustrative examples"));
    assert!(crawl("CC-WRONG").stderr.contains("is that a snapshot's name?"));
}
