//! `--encoder` and `--deep`, with a tiny random model.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::{Path, PathBuf};

use crate::server::Server;
use crate::support::{Folder, Printed, twins};

fn model() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../encoder/tests/fixtures/bert")
}

/// Starts a hub that has the model as `tiny/bert`, and returns its address.
fn hub() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().map(Result::unwrap) {
            let lines = BufReader::new(&stream).lines().map(Result::unwrap);
            let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
            let path = head[0].split(' ').nth(1).unwrap();
            let body = match path.strip_prefix("/tiny/bert/resolve/abc/") {
                Some(file) => fs::read(model().join(file)).ok(),
                None => (path == "/api/models/tiny/bert").then(|| br#"{"sha":"abc"}"#.to_vec()),
            };
            let (status, body) = body.map_or((404, Vec::new()), |body| (200, body));
            let length = body.len();
            write!(stream, "HTTP/1.0 {status} X\r\ncontent-length: {length}\r\n\r\n").unwrap();
            stream.write_all(&body).unwrap();
        }
    });
    address
}

/// Mines with a cache inside the folder. Returns whether that succeeded, and standard error.
fn mine(folder: &Folder, hub: &str, args: &str) -> (bool, String) {
    folder.write_records("site.jsonl", &twins("example.org"));
    let mut command = folder.command(&format!("mine site.jsonl --langs en,fr -o out {args}"));
    command.env_clear().env("HF_ENDPOINT", hub).env("HF_HOME", folder.path("cache"));
    let output = command.output().unwrap();
    (output.status.success(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn a_model_is_downloaded_once_and_then_serves_as_a_folder_too() {
    let (folder, hub) = (Folder::new(), hub());
    let (succeeded, log) = mine(&folder, &hub, "--encoder tiny/bert");
    assert!(succeeded && log.contains("Downloading model.safetensors"), "{log}");
    assert!(!log.contains("2_Dense"), "{log}");

    let (succeeded, log) = mine(&folder, &hub, "--encoder tiny/bert --deep");
    assert!(succeeded && log.contains("Downloading 2_Dense/model.safetensors"), "{log}");
    assert!(!log.contains("Downloading model.safetensors"), "{log}");
    let pairs = folder.sentence_pairs("en-fr");
    assert_eq!(pairs.len(), 3);

    let args = "--encoder cache/hub/models--tiny--bert/snapshots/abc --deep";
    let (succeeded, log) = mine(&folder, &hub, args);
    assert!(succeeded && !log.contains("Downloading"), "{log}");
    assert_eq!(folder.sentence_pairs("en-fr"), pairs);
}

#[test]
fn a_missing_model_is_a_clear_error() {
    let (folder, hub) = (Folder::new(), hub());
    for (name, message) in [
        ("tiny/bart", "has no model tiny/bart"),
        ("./models/bert", "no such folder"),
        (".", "the model has no tokenizer.json"),
    ] {
        let (succeeded, log) = mine(&folder, &hub, &format!("--encoder {name}"));
        assert!(!succeeded && log.contains(message), "{log}");
    }
}

/// Mines with no variables but these, in a folder that is also the home folder.
fn mine_with(folder: &Folder, variables: &[(&str, &str)], args: &str) -> Printed {
    folder.write_records("site.jsonl", &twins("example.org"));
    let mut command = folder.command(&format!("mine site.jsonl --langs en,fr -o out {args}"));
    command.env_clear().env("HOME", folder.path("")).envs(variables.iter().copied());
    command.output().unwrap().into()
}

#[test]
fn a_whole_download_is_found_offline_wherever_the_python_libraries_put_it() {
    let (folder, hub) = (Folder::new(), Server::new(|_, _, _| None));
    let cached = "models/hub/models--tiny--bert";
    folder.write(&format!("{cached}/refs/main"), "abc");
    for file in ["tokenizer.json", "model.safetensors"] {
        folder.write(
            &format!("{cached}/snapshots/abc/{file}"),
            fs::read(model().join(file)).unwrap(),
        );
    }
    for place in [
        ("HF_HOME", "~/models"),
        ("HUGGINGFACE_HUB_CACHE", "$HOME/models/hub"),
        ("SENTENCE_TRANSFORMERS_HOME", "models/hub"),
    ] {
        let variables = [place, ("HF_ENDPOINT", &hub.origin), ("HF_HUB_OFFLINE", "1")];
        mine_with(&folder, &variables, "--encoder tiny/bert").expect(0, "");
        mine_with(&folder, &variables, "--encoder tiny/bert --deep")
            .expect(1, "config.json is not in the cache");
    }
    assert!(hub.paths().is_empty());
}

#[test]
fn a_proxy_that_is_of_no_use_is_not_bypassed() {
    let (folder, hub, proxy) =
        (Folder::new(), Server::new(|_, _, _| None), Server::new(|_, _, _| None));
    let unknown = proxy.origin.replace("http", "gopher");
    mine_with(
        &folder,
        &[("HF_ENDPOINT", &hub.origin), ("ALL_PROXY", &unknown)],
        "--encoder tiny/bert",
    )
    .expect(1, "the proxy in ALL_PROXY");
    assert!(hub.paths().is_empty());
}

#[test]
fn the_token_of_a_login_is_sent_unless_another_is_given_or_it_is_withheld() {
    let (folder, hub) = (Folder::new(), Server::new(|_, _, _| None));
    folder.write(".cache/huggingface/token", "saved\n");
    for (variable, token) in [
        (("HF_TOKEN", ""), Some("saved")),
        (("HF_TOKEN", "given"), Some("given")),
        (("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1"), None),
    ] {
        mine_with(&folder, &[variable, ("HF_ENDPOINT", &hub.origin)], "--encoder tiny/bert")
            .expect(1, "has no model");
        let head = hub.heads().pop().unwrap();
        assert_eq!(head.lines().find_map(|it| it.strip_prefix("authorization: Bearer ")), token);
    }
}
