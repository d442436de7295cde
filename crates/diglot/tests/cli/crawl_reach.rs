//! The crawler gets where a visitor can, and spends little on addresses that lead nowhere.

use std::sync::atomic::{AtomicU64, Ordering};

use crate::crawl::{html, mine, twins};
use crate::server::{Server, reply};
use crate::support::{EN, FR, Folder, gzip, zipped};

/// Mines a site whose first page is the `root`, and whose English page leads to the French one.
fn gives_pairs(root: Vec<u8>) -> bool {
    let server = Server::new(move |path, _, _| match path {
        "/" => Some(root.clone()),
        "/en/a" | "/en/?page=caf%E9" => html(&EN, &["/fr/a"]),
        _ => twins(path),
    });
    mine(&server, "").0.sentence_pairs("en-fr") == zipped(&EN, &FR)
}

#[test]
fn whatever_takes_a_visitor_on_is_followed() {
    for markup in [
        &b"<meta http-equiv=refresh content=\"0; URL='en/a'\">"[..],
        b"<FRAMESET><FRAME SRC=en/a></FRAMESET>",
        b"<iframe src=en/a></iframe>",
        b"<noscript><p><a href=en/a>Enter</a></noscript>",
        b"<noscript><meta http-equiv=refresh content='0;url=/en/a'></noscript>",
        b"<select><option value=UTC>UTC<option value=/en/a>English</select>",
        b"<map><area href=en/a alt=English></map>",
        b"<meta charset=windows-1252><a href='en/?page=caf\xe9'>Enter</a>",
    ] {
        let page = [b"<!doctype html>", markup].concat();
        assert!(gives_pairs(reply(200, "", page)), "{}", markup.escape_ascii());
    }
    assert!(gives_pairs(reply(200, "Refresh: 0; url=/en/a\r\n", "<p>Moved")));
    assert!(gives_pairs(reply(302, "Policy: a;\r\n\tb\r\nLocation:\r\n /en/a\r\n", "")));
}

#[test]
fn sitemaps_are_read_in_every_form_and_to_the_last_part() {
    let feed = "<rss><channel><item><link>/en/a</link></item></channel></rss>";
    let server = Server::new(move |path, head, _| {
        let host = head.lines().find_map(|line| line.strip_prefix("host: "))?;
        let parts = (0..70).map(|n| format!("<sitemap><loc>/part{n}</loc></sitemap>"));
        let body = match path {
            "/" => return html(&["Welcome"], &[]),
            "/sitemap.xml" => format!("<sitemapindex>{}</sitemapindex>", String::from_iter(parts)),
            "/part1" => feed.to_owned(),
            "/part69" => format!("http://{host}/fr/a\n"),
            _ => return twins(path),
        };
        Some(reply(200, "", gzip(body)))
    });
    assert_eq!(mine(&server, "").0.sentence_pairs("en-fr"), zipped(&EN, &FR));
}

#[test]
fn a_cookie_check_is_passed_once_and_a_circle_is_no_complete_crawl() {
    let server = Server::new(|path, head, _| match path {
        "/check" => Some(reply(302, "Set-Cookie: seen=1\r\nLocation: /\r\n", "")),
        _ if path.contains('.') => None,
        _ if !head.contains("seen=1") => Some(reply(302, "Location: /check\r\n", "")),
        "/" => html(&["Welcome"], &["/en/a", "/fr/a"]),
        _ => twins(path),
    });
    let (folder, _) = mine(&server, "");
    assert_eq!(folder.sentence_pairs("en-fr"), zipped(&EN, &FR));
    assert_eq!((server.count("/check"), folder.lost("redirect").len()), (1, 1));

    let server = Server::new(|path, _, _| (path == "/").then(|| reply(302, "Location: /\r\n", "")));
    let (folder, stderr) = mine(&server, "");
    assert!(stderr.contains("redirects without end"), "{stderr}");
    assert_eq!(folder.summary()["crawl"][0]["ending"], "unreachable");
}

#[test]
fn a_login_may_have_any_character() {
    // `a@b` and `p@s:/é`, as the server's head has it: in lower case.
    let login = "basic YUBiOnBAczovw6k=".to_lowercase();
    let server = Server::new(move |path, head, _| twins(path).filter(|_| head.contains(&login)));
    let (folder, seed) = (Folder::new(), server.origin.replace("://", "://a%40b:p@s:%2Fé@"));
    folder.mine(&format!("{seed}/en/a {}/fr/a --langs en,fr --delay 0", server.origin));
    assert_eq!(folder.sentence_pairs("en-fr"), zipped(&EN, &FR));
}

#[test]
fn an_error_page_with_status_200_leads_nowhere_and_is_not_mined() {
    let server = Server::new(|path, _, _| match path {
        "/robots.txt" => None,
        "/" => html(&["Welcome"], &["/en/a", "/fr/a", "/en/old/b"]),
        "/en/a" | "/fr/a" => twins(path),
        _ => html(&[&format!("Sorry, we have no page at {path} here.")], &["c/d", "e/f", "g/h"]),
    });
    let (folder, stderr) = mine(&server, "--max-pages 100");
    assert_eq!(folder.sentence_pairs("en-fr"), zipped(&EN, &FR));
    assert!(stderr.contains("complete;") && server.count("/") < 20, "{:?}", server.paths());
    assert!(folder.output("losses.tsv").contains("the site's page for any wrong address"));
    assert!(!folder.output("losses.tsv").contains("diglot-no-such-page"));
}

#[test]
fn a_session_of_any_name_is_dropped_and_an_identifier_is_not() {
    let sessions = AtomicU64::new(10_000_000);
    let server = Server::new(move |path, _, _| {
        let session = sessions.fetch_add(1, Ordering::SeqCst);
        let number = path.strip_prefix("/?id=document")?.get(..1)?.parse::<usize>().ok()?;
        let links = [0, (number + 1) % 9].map(|to| format!("?id=document{to}&s={session}"));
        html(&[&EN[0][..20 + 3 * number]], &[&links[1], &links[0]])
    });
    let crawl =
        format!("crawl {}/?id=document0 --delay 0 --max-pages 50 -o a.warc.gz", server.origin);
    Folder::new().run(&crawl).expect(0, "complete;");
    assert!(server.count("/?id=document8") == 1 && server.count("/?") < 14, "{:?}", server.paths());
}
