//! Builds small sites, runs the binary on them and reads what it wrote. All texts are model-written.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

pub const EN: [&str; 3] = [
    "The museum is open every day from 9 in the morning.",
    "Children under 12 do not pay for their tickets.",
    "The garden behind the main building was planted in 1874.",
];
pub const FR: [&str; 3] = [
    "Le musée est ouvert tous les jours à partir de 9 heures du matin.",
    "Les enfants de moins de 12 ans ne paient pas leur billet.",
    "Le jardin derrière le bâtiment principal a été planté en 1874.",
];
pub const DE: [&str; 3] = [
    "Das Museum ist jeden Tag ab 9 Uhr morgens geöffnet.",
    "Kinder unter 12 Jahren zahlen nichts für ihre Eintrittskarten.",
    "Der Garten hinter dem Hauptgebäude wurde 1874 angelegt.",
];
pub const PT: [&str; 3] = [
    "O museu está aberto todos os dias a partir das 9 horas da manhã.",
    "As crianças com menos de 12 anos não pagam os seus ingressos.",
    "O jardim atrás do prédio principal foi plantado em 1874.",
];

/// A record of JSON Lines.
pub fn page(url: &str, lang: &str, head: &str, paragraphs: &[&str]) -> Value {
    let body: String = paragraphs.iter().map(|text| format!("<p>{text}</p>")).collect();
    json!({"url": url, "html": format!("<html lang={lang}><head>{head}</head><body>{body}")})
}

pub fn html(paragraphs: &[&str]) -> String {
    format!("<!doctype html><meta charset=utf-8><p>{}</p>", paragraphs.join("<p>"))
}

/// The English sentences and the French, in two columns.
pub fn table() -> String {
    zipped(&EN, &FR).iter().map(|pair| pair.join("\t") + "\n").collect()
}

pub fn tmx(pairs: &[[&str; 2]]) -> String {
    let side = |lang, text| format!(r#"<tuv xml:lang="{lang}"><seg>{text}</seg></tuv>"#);
    let units =
        pairs.iter().map(|&[en, fr]| format!("<tu>{}{}</tu>", side("en", en), side("fr", fr)));
    format!("<?xml version='1.0'?><tmx><body>{}</body></tmx>\n", units.collect::<String>())
}

/// A zip file of some named parts.
pub fn package(parts: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in parts {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// An XLSX file of sheets with tabs between their cells. Each has `more` elements after its rows.
pub fn workbook(sheets: &[&str], more: &str) -> Vec<u8> {
    let cell = |text: &str| format!(r#"<c t="inlineStr"><is><t>{text}</t></is></c>"#);
    let row = |line: &str| format!("<row>{}</row>", String::from_iter(line.split('\t').map(cell)));
    let parts = Vec::from_iter((1..).zip(sheets).map(|(number, sheet)| {
        let rows = String::from_iter(sheet.lines().map(row));
        let xml = format!("<worksheet><sheetData>{rows}</sheetData>{more}</worksheet>");
        (format!("xl/worksheets/sheet{number}.xml"), xml)
    }));
    package(&Vec::from_iter(parts.iter().map(|(name, xml)| (&**name, xml.as_bytes()))))
}

pub fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

/// The page `/LANG/a` of `host`.
pub fn twin(host: &str, lang: &str, paragraphs: &[&str]) -> Value {
    page(&format!("http://{host}/{}/a", lang.to_lowercase()), lang, "", paragraphs)
}

/// One English page and its French twin.
pub fn twins(host: &str) -> Vec<Value> {
    vec![twin(host, "en", &EN), twin(host, "fr", &FR)]
}

pub fn alternate(lang: &str, url: &str) -> String {
    format!(r#"<link rel="alternate" hreflang="{lang}" href="{url}">"#)
}

pub fn example_site() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/site")
}

/// What a run of the binary printed.
pub struct Printed {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Printed {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Printed {
    /// Checks the exit code, and that standard error has these words.
    #[track_caller]
    pub fn expect(self, code: i32, words: &str) -> Self {
        assert!(
            self.code == Some(code) && self.stderr.contains(words),
            "{:?}: {}",
            self.code,
            self.stderr
        );
        self
    }

    /// The rows of the table of pairs that a successful run printed.
    pub fn rows(&self) -> Vec<Vec<String>> {
        assert_eq!(self.code, Some(0), "{}", self.stderr);
        self.stdout
            .lines()
            .skip(1)
            .map(|line| line.split('\t').map(str::to_owned).collect())
            .collect()
    }

    pub fn pairs(&self) -> Vec<[String; 2]> {
        self.rows().iter().map(|row| [row[2].clone(), row[3].clone()]).collect()
    }
}

/// A temporary folder to run in.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// A folder that holds `records` as the file `in.jsonl`.
    pub fn with(records: &[Value]) -> Self {
        let folder = Self::new();
        folder.write_records("in.jsonl", records);
        folder
    }

    /// A folder in which `records` have been mined.
    pub fn mined(records: &[Value], args: &str) -> Self {
        let folder = Self::with(records);
        folder.mine(&format!("in.jsonl {args}"));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// A folder with a mirror, `site`, of one English page and its French twin.
    pub fn with_mirror() -> Self {
        let folder = Self::new();
        folder.write("site/en/a.html", html(&EN));
        folder.write("site/fr/a.html", html(&FR));
        folder
    }

    pub fn write_records(&self, name: &str, records: &[Value]) {
        self.write(name, records.iter().map(|record| format!("{record}\n")).collect::<String>());
    }

    /// The binary with `args` split at spaces, in the barest locale.
    pub fn command(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_diglot"));
        command.args(args.split_whitespace()).current_dir(self.0.path()).env("LC_ALL", "C");
        command.env("XDG_CACHE_HOME", self.path("cache"));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run_with_input(&self, args: &str, input: &[u8]) -> Printed {
        let mut child = self.command(args).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input).unwrap();
        child.wait_with_output().unwrap().into()
    }

    /// Runs a script in which `diglot` is the binary.
    pub fn shell(&self, script: &str) -> Printed {
        let script = format!("diglot() {{ \"$0\" \"$@\"; }}; {script}");
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_diglot")]).current_dir(self.0.path());
        shell.env("XDG_CACHE_HOME", self.path("cache")).output().unwrap().into()
    }

    pub fn run(&self, args: &str) -> Printed {
        self.run_with_input(args, b"")
    }

    /// Mines into `out`, checks that the accounts add up, and returns standard error.
    pub fn mine(&self, args: &str) -> String {
        let printed = self.run(&format!("mine -o out {args}"));
        assert_eq!((printed.code, &*printed.stdout), (Some(0), ""), "{}", printed.stderr);
        self.check_accounts();
        printed.stderr
    }

    fn check_accounts(&self) {
        let summary = self.summary();
        let number = |value: &Value| value.as_u64().unwrap();
        let sum = |counts: &Value| counts.as_object().map_or(0, |c| c.values().map(number).sum());
        let mut dropped = sum(&summary["dropped"]["records"]);
        assert_eq!(summary["records"], number(&summary["pages"]) + dropped, "{summary:#}");
        for corpus in summary["corpora"].as_array().unwrap() {
            let rows = |kind| {
                self.rows(&format!("{}.{kind}", corpus["name"].as_str().unwrap())).len() as u64
            };
            let [pages, sentences, pairs] = ["pages", "sentences", "sentence_pairs"]
                .map(|stage| sum(&corpus["dropped"][stage]));
            assert_eq!(corpus["page_pairs"], rows("pages.tsv"));
            assert_eq!(corpus["sentence_pairs"], rows("tsv"));
            let paired = 2 * rows("pages.tsv") - number(&corpus["bilingual_pages"]);
            assert_eq!(corpus["pages"], paired + pages, "{summary:#}");
            assert_eq!(corpus["aligned"], rows("tsv") + pairs, "{summary:#}");
            assert!(
                corpus["split"].is_null() || sum(&corpus["split"]) == rows("tsv"),
                "{summary:#}"
            );
            dropped += pages + sentences + pairs;
        }
        let listed = self.rows("losses.tsv").into_iter().map(|row| row[4].parse::<u64>().unwrap());
        assert_eq!(listed.sum::<u64>(), dropped);
    }

    pub fn output(&self, name: &str) -> String {
        fs::read_to_string(self.path("out").join(name)).unwrap()
    }

    pub fn summary(&self) -> Value {
        serde_json::from_str(&self.output("summary.json")).unwrap()
    }

    /// The rows under the header, each of which must be as wide as the header.
    pub fn rows(&self, name: &str) -> Vec<Vec<String>> {
        let cells = |line: &str| line.split('\t').map(str::to_owned).collect::<Vec<_>>();
        let mut rows: Vec<_> = self.output(name).lines().map(cells).collect();
        let header = rows.remove(0);
        assert!(rows.iter().all(|row| row.len() == header.len()), "{rows:?}");
        rows
    }

    /// Two neighbouring columns of a table.
    fn columns(&self, name: &str, first: usize) -> Vec<[String; 2]> {
        self.rows(name).iter().map(|row| [row[first].clone(), row[first + 1].clone()]).collect()
    }

    pub fn sentence_pairs(&self, corpus: &str) -> Vec<[String; 2]> {
        self.columns(&format!("{corpus}.tsv"), 2)
    }

    pub fn page_pairs(&self, corpus: &str) -> Vec<[String; 2]> {
        self.columns(&format!("{corpus}.pages.tsv"), 0)
    }

    /// The addresses dropped for `reason`.
    pub fn lost(&self, reason: &str) -> Vec<String> {
        let losses = self.columns("losses.tsv", 1).into_iter();
        losses.filter(|[why, _]| why == reason).map(|[_, place]| place).collect()
    }

    /// Every output file but those that hold times and settings.
    pub fn corpus_bytes(&self) -> Vec<String> {
        let summary = self.summary();
        let names = summary["files"].as_array().unwrap().iter().map(|name| name.as_str().unwrap());
        names
            .filter(|name| !["summary.json", "settings.toml", "report.html"].contains(name))
            .map(|name| self.output(name))
            .collect()
    }
}

pub fn zipped<'a>(src: &[&'a str], trg: &[&'a str]) -> Vec<[&'a str; 2]> {
    src.iter().zip(trg).map(|(&src, &trg)| [src, trg]).collect()
}
