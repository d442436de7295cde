//! The server of `diglot review`, asked as its page asks it. `tests/` at the root has the browsers.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Child;

use serde_json::{Value, json};

use crate::corrections::id;
use crate::released::stored;
use crate::support::{EN, FR, Folder, html, twins, zipped};

/// A review, which is killed when it is dropped.
struct Review {
    child: Child,
    host: String,
    token: String,
}

impl Review {
    fn start(folder: &Folder, args: &str) -> Self {
        let mut child = folder.command(&format!("review --no-open {args}")).spawn().unwrap();
        let mut url = String::new();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut url).unwrap();
        let parts = Vec::from_iter(url.split('/').map(str::to_owned));
        assert!(url.starts_with("http://127.0.0.1:"), "{:?}", child.wait_with_output());
        Self { child, host: parts[2].clone(), token: parts[3].clone() }
    }

    /// The status and the body of the answer.
    fn send(&self, line: &str, headers: &str, body: &str) -> (u16, String) {
        let (mut stream, mut answer) = (TcpStream::connect(&self.host).unwrap(), String::new());
        let length = body.len();
        let request = format!(
            "{line} HTTP/1.1\r\n{headers}\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n{body}"
        );
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_to_string(&mut answer).unwrap();
        (answer[9..12].parse().unwrap(), answer.split_once("\r\n\r\n").unwrap().1.to_owned())
    }

    fn get(&self, path: &str) -> (u16, String) {
        self.send(&format!("GET /{}/{path}", self.token), &format!("Host: {}", self.host), "")
    }

    fn ask(&self, topic: &str, mut question: Value) -> Value {
        (question["corpus"], question["count"]) = (json!("en-fr"), json!(1000));
        let (line, host) =
            (format!("POST /{}/api/{topic}", self.token), format!("Host: {}", self.host));
        let (status, body) = self.send(&line, &host, &question.to_string());
        assert_eq!(status, 200, "{body}");
        serde_json::from_str(&body).unwrap()
    }

    fn decide(&self, decision: &str, old: [&str; 2], [source, target]: [&str; 2]) {
        let row = json!({"decision": decision, "id": id(old), "source": source, "target": target});
        self.ask("decide", json!({"decision": row}));
    }

    fn count(&self, query: Value) -> usize {
        self.ask("rows", json!({"query": query}))["total"].as_u64().unwrap() as usize
    }
}

impl Drop for Review {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

#[test]
fn only_its_own_address_host_and_origin_are_let_in() {
    let folder = Folder::mined(&twins("a.example"), "--langs en,fr");
    let review = Review::start(&folder, "out");
    let Review { host, token, .. } = &review;
    let (own, undo) = (format!("Host: {host}"), format!("POST /{token}/api/undo"));
    for (line, headers, status) in [
        (&*undo, format!("{own}\r\nOrigin: http://{host}"), 200),
        (&undo, format!("{own}\r\nOrigin: http://a.example"), 403),
        (&undo, "Host: a.example".to_owned(), 403),
        (&undo.replace(token, &"0".repeat(32)), own.clone(), 403),
        (&undo.replace(token, ""), own.clone(), 403),
        (&undo.replace("POST", "GET"), own.clone(), 404),
        ("GET /", own.clone(), 403),
    ] {
        assert_eq!(review.send(line, &headers, "{}").0, status, "{line} {headers}");
    }
    assert_eq!(
        ["", "en-fr.tsv", "work/record", "../in.jsonl"].map(|it| review.get(it).0),
        [200, 200, 404, 404]
    );
    folder.run("review out --no-open").expect(1, "another `diglot review` has it open");
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        let door = fs::metadata(folder.path("out/work/review.html")).unwrap();
        assert_eq!(door.permissions().mode() & 0o077, 0);
    }
}

#[test]
fn decisions_outlive_a_kill_and_are_written_with_the_runs_settings_and_no_input() {
    let folder = Folder::mined(&twins("a.example"), "--langs en,fr --format tsv,moses");
    let edited = [EN[1], "Gratuit avant 12 ans."];
    let review = Review::start(&folder, "out");
    review.decide("reject", [EN[0], FR[0]], [EN[0], FR[0]]);
    review.decide("edit", [EN[1], FR[1]], edited);
    drop(review);
    let input = folder.read("in.jsonl");
    fs::remove_file(folder.path("in.jsonl")).unwrap();

    let review = Review::start(&folder, "out");
    assert!(review.ask("write", json!({})).as_str().unwrap().contains("en-fr: 2 sentence pairs"));
    assert_eq!(folder.output("en-fr.fr"), format!("{}\n{}\n", edited[1], FR[2]));
    // What has been written can still be taken back.
    review.get("");
    let counts = || {
        [json!({"text": "gratuit"}), json!({"fate": "written"}), json!({"fate": "sample"})]
            .map(|it| review.count(it))
    };
    assert_eq!(counts(), [1, 2, 3]);
    review.ask("undo", json!({}));
    assert_eq!(counts(), [0, 2, 3]);
    folder.write("in.jsonl", input);
    folder.mine("in.jsonl --langs en,fr");
    assert_eq!(folder.sentence_pairs("en-fr"), zipped(&EN[1..], &FR[1..]));
}

#[test]
fn a_file_that_was_saved_elsewhere_is_read_again_and_its_notes_are_kept() {
    let folder = Folder::mined(&twins("a.example"), "--langs en,fr");
    let review = Review::start(&folder, "out");
    let theirs = format!("note;decision;id\nask Legal;reject;{}\n", id([EN[0], FR[0]]));
    folder.write("out/review-decisions.tsv", &theirs);
    review.decide("reject", [EN[1], FR[1]], [EN[1], FR[1]]);
    assert_eq!(review.count(json!({"fate": "reject"})), 2);
    assert_eq!(folder.output("kept-1.review-decisions.tsv"), theirs);
}

#[test]
fn the_run_of_0_1_is_served_and_written() {
    let folder = stored("0.1");
    let review = Review::start(&folder, "out");
    assert_eq!(review.get("").0, 200);
    let pairs = folder.sentence_pairs("en-fr");
    assert_eq!(review.count(json!({"fate": "written"})), pairs.len());
    let first = [&*pairs[0][0], &pairs[0][1]];
    review.decide("reject", first, first);
    assert!(review.ask("write", json!({})).as_str().unwrap().contains("mined again"));
    assert!(!folder.sentence_pairs("en-fr").contains(&pairs[0]));
}

#[test]
fn two_documents_are_aligned_whatever_their_names() {
    let folder = Folder::new();
    folder.write("a/text.html", html(&EN));
    folder.write("b/text.txt", FR.join("\n\n"));
    folder.write("empty.txt", "");
    let review = Review::start(&folder, "a/text.html b/text.txt --langs en,fr -o out");
    assert_eq!(folder.sentence_pairs("en-fr"), zipped(&EN, &FR));
    review.decide("reject", [EN[0], FR[0]], [EN[0], FR[0]]);
    review.ask("write", json!({}));
    assert_eq!(folder.sentence_pairs("en-fr"), zipped(&EN[1..], &FR[1..]));
    for (args, code, cause) in [
        ("a/text.html empty.txt --langs en,fr -o other", 1, "empty.txt: "),
        ("a/text.html a/text.html --langs en,fr -o other", 2, "must be two files"),
        ("a/text.html", 2, "two documents with --langs and -o"),
        ("out --min-score 0.9", 2, "<TRG>"),
        ("a", 1, "holds no finished run"),
    ] {
        folder.run(&format!("review --no-open {args}")).expect(code, cause);
    }
}
