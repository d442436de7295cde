//! Trouble that passes is tried again, and a run holds only what its inputs give now.

use std::fs;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::server::{Server, reply};
use crate::support::{EN, FR, Folder, gzip, html, zipped};

const MINE: &str = "site --langs en,fr";

/// Writes a file anew, with the date that it had.
pub fn rewrite(folder: &Folder, name: &str, text: &str) {
    let date = folder.path(name).metadata().unwrap().modified().unwrap();
    folder.write(name, text);
    fs::File::options().write(true).open(folder.path(name)).unwrap().set_modified(date).unwrap();
}

#[test]
fn a_changed_file_is_read_again_though_its_size_and_date_are_the_same() {
    let folder = Folder::with_mirror();
    folder.mine(MINE);
    rewrite(&folder, "site/fr/a.html", &html(&FR).replace("jardin", "verger"));
    folder.mine(MINE);
    assert!(folder.output("en-fr.tsv").contains("verger"));
}

#[cfg(unix)]
#[test]
fn a_file_that_could_not_be_opened_is_read_again() {
    use std::os::unix::fs::MetadataExt;
    use std::os::unix::process::CommandExt;

    let folder = Folder::with_mirror();
    folder.shell("cp \"$0\" diglot; chmod 777 .; chmod 0 site/fr/a.html");
    let mut first = std::process::Command::new(folder.path("diglot"));
    first.args(format!("mine {MINE} -o out").split(' ')).current_dir(folder.path(""));
    // Root reads any file, so for root only the user changes, and the file stays just as it is.
    let is_root = folder.path("diglot").metadata().unwrap().uid() == 0;
    if is_root {
        first.uid(65534);
    }
    crate::support::Printed::from(first.output().unwrap()).expect(0, "Permission denied");
    if !is_root {
        folder.shell("chmod 644 site/fr/a.html");
    }
    folder.mine(MINE);
    assert_eq!(folder.sentence_pairs("en-fr"), zipped(&EN, &FR));
}

#[cfg(unix)]
#[test]
fn a_folder_that_vanished_midway_is_read_again() {
    let folder = Folder::with_mirror();
    // This fills a batch, so its worker starts before the next folder is listed.
    folder.write("site/a.pdf", format!("%PDF-1.4{}", " ".repeat(1 << 20)));
    let worker =
        "printf '#!/bin/sh\\nmv site/fr away\\nexec %s \"$@\"' \"$0\" >worker; chmod +x worker";
    let mine = format!("DIGLOT_PDF_WORKER=./worker \"$0\" mine {MINE} -o out --threads 1");
    folder.shell(&format!("{worker}; {mine}; mv away site/fr")).expect(0, "site/fr");
    assert!(folder.sentence_pairs("en-fr").is_empty());
    folder.mine(MINE);
    assert_eq!(folder.sentence_pairs("en-fr"), zipped(&EN, &FR));
}

#[cfg(unix)]
#[test]
fn a_pdf_that_was_lost_to_its_worker_is_read_again() {
    let pdf = crate::pdf::pdf(&[crate::pdf::text(50, 700, 10, &[EN[0]])], "");
    for worker in ["./missing", "false", "./slow"] {
        let folder = Folder::new();
        folder.write("site/a.pdf", &pdf);
        folder.shell("printf '#!/bin/sh\\nexec sleep 60' >slow; chmod +x slow");
        let trouble = format!("export DIGLOT_PDF_WORKER={worker} DIGLOT_PDF_SECONDS=1");
        folder
            .shell(&format!("{trouble}; diglot mine {MINE} -o out --shards 1"))
            .expect(0, "a.pdf");
        assert_eq!(folder.summary()["pages"], 0);
        let submit = format!("mine {MINE} -o out --shards 1 --slurm --print-script");
        if worker == "false" {
            assert!(folder.run(&submit).stdout.contains("--step read"));
        }
        folder.mine(&format!("{MINE} --shards 1"));
        assert_eq!(folder.summary()["pages"], 1);
        folder.run(&submit).expect(0, "The run is finished");
    }
}

/// Twins at `/en/N` and `/fr/N`, with the sentence of that number. A path that `is_down` is busy.
fn server(is_down: impl Fn(&str) -> bool + Send + Sync + 'static) -> Server {
    Server::new(move |path, _, _| {
        if is_down(path) {
            return Some(reply(503, "Retry-After: 0\r\n", ""));
        }
        let (lang, number) = path[1..].split_once('/')?;
        let text = *if lang == "en" { EN } else { FR }.get(number.parse::<usize>().ok()?)?;
        let link = |lang| format!("<link rel=alternate hreflang={lang} href=/{lang}/{number}>");
        Some(reply(200, "", html(&[text]) + &link("en") + &link("fr")))
    })
}

fn crawl(folder: &Folder, server: &Server, numbers: &[usize]) -> Vec<[String; 2]> {
    let seeds: String = numbers.iter().map(|it| format!("{}/en/{it} ", server.origin)).collect();
    folder.mine(&format!("{seeds} --langs en,fr --delay 0 --min-score 0"));
    folder.sentence_pairs("en-fr")
}

#[test]
fn what_a_server_could_not_give_is_asked_for_again() {
    for failing in ["/robots.txt", "/fr/1"] {
        let is_down = Arc::new(AtomicBool::new(true));
        let state = is_down.clone();
        let server = server(move |path| path == failing && state.load(Ordering::SeqCst));
        let folder = Folder::new();
        assert!(crawl(&folder, &server, &[0, 1]).len() < 2);
        is_down.store(false, Ordering::SeqCst);
        assert_eq!(crawl(&folder, &server, &[0, 1]), zipped(&EN[..2], &FR));
        assert_eq!(server.count("/en/0"), 1);
    }
}

#[test]
fn a_run_holds_no_page_of_an_earlier_address_and_the_archive_keeps_them() {
    let (folder, first, second) = (Folder::new(), server(|_| false), server(|_| false));
    for (server, number) in [(&first, 0), (&second, 1), (&first, 2), (&first, 0)] {
        assert_eq!(crawl(&folder, server, &[number]), [[EN[number], FR[number]]]);
        assert_eq!(folder.summary()["pages"], 2);
    }
    assert_eq!(first.count("/fr/0"), 1);
}

#[test]
fn a_site_that_is_down_on_a_later_day_keeps_its_pages_and_gains_no_others() {
    let is_down = Arc::new(AtomicBool::new(false));
    let state = is_down.clone();
    let (folder, first) = (Folder::new(), server(move |_| state.load(Ordering::SeqCst)));
    crawl(&folder, &server(|_| false), &[1]);
    crawl(&folder, &first, &[0]);
    let (archive, mut aged) = (fs::read(folder.path("out/crawl.warc.gz")).unwrap(), Vec::new());
    let mut rest = &archive[..];
    while !rest.is_empty() {
        let record = std::io::read_to_string(flate2::bufread::GzDecoder::new(&mut rest)).unwrap();
        let year = record.find("WARC-Date: ").unwrap() + "WARC-Date: ".len();
        aged.extend(gzip([&record[..year], "1999", &record[year + 4..]].concat()));
    }
    folder.write("out/crawl.warc.gz", aged);
    is_down.store(true, Ordering::SeqCst);
    assert_eq!(crawl(&folder, &first, &[0]), [[EN[0], FR[0]]]);
    let report = &folder.summary()["crawl"][0];
    assert!(report["unanswered"] == 2 && report["pages"] == 2, "{report}");
}
