//! A translator that is any command which reads lines and writes as many.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use diglot_align::{OutsideError, Translator};
use foldhash::HashSet;
use xxhash_rust::xxh3::xxh3_64;

use super::shell::Shell;
use super::translations::Translations;
use crate::hooks::Hooks;
use crate::secrets::{redact_command, redact_output};
use crate::settings::Settings;

/// Sentences for one run of the command. Many translators answer only once their input ends, and
/// only then can the lines be counted, so a failure costs at most this many.
const BATCH: usize = 5000;
/// The command may write so many bytes, and so many more for each that it is sent.
const FREE_BYTES: usize = 1 << 20;
const MAX_RATIO: usize = 10;
/// How much of what the command wrote to standard error is kept for a message.
const LAST_WORDS: usize = 2000;
/// How soon its end, or the wish to stop, is noticed.
const POLL: Duration = Duration::from_millis(5);
/// How much of a script or model tells whether it has changed.
const HASHED_BYTES: u64 = 16 << 20;

pub(super) struct CommandTranslator {
    command: String,
    /// How long the command may go without writing a line.
    patience: Duration,
    hooks: Hooks,
    /// Held while the command runs, so that no sentence is sent twice.
    known: Mutex<Translations>,
    /// Changes with the command, and with any script or model file that it names.
    pub stamp: [u64; 2],
}

impl CommandTranslator {
    /// Finished translations are kept in a file in `folder`, under a name of the command's own.
    pub fn new(command: &str, settings: &Settings, folder: &Path) -> Self {
        let stamp @ [name, files] = stamp(command);
        let known = Translations::new(folder.join(format!("translations-{name:016x}.tsv")), files);
        Self {
            command: command.to_owned(),
            patience: Duration::from_secs(settings.translate_timeout),
            hooks: settings.hooks.clone(),
            known: Mutex::new(known),
            stamp,
        }
    }

    fn run(&self, sentences: &[&str]) -> Result<Vec<String>, String> {
        let input: String = sentences.iter().map(|sentence| as_line(sentence)).collect();
        let limit = FREE_BYTES + MAX_RATIO * input.len();
        let mut shell =
            Shell::start(&self.command).map_err(|cause| format!("could not start: {cause}"))?;
        let child = &mut shell.child;
        let (stdin, stdout, stderr) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take());
        // These threads are not joined if the command hangs: its children may hold the pipes open.
        thread::spawn(move || stdin.map(|mut pipe| pipe.write_all(input.as_bytes())));
        let (complaints, complaint) = mpsc::channel();
        thread::spawn(move || complaints.send(stderr.map(last_words).unwrap_or_default()));
        let (sender, receiver) = mpsc::sync_channel(64);
        thread::spawn(move || {
            let pipes = stdout.map(|pipe| BufReader::new(pipe.take(limit as u64)));
            let lines = pipes.into_iter().flat_map(|pipe| pipe.split(b'\n'));
            lines.map_while(Result::ok).try_for_each(|line| sender.send(line))
        });

        let (mut lines, mut bytes, mut heard) = (Vec::new(), 0, Instant::now());
        let status = loop {
            match receiver.recv_timeout(POLL) {
                Ok(line) => {
                    (bytes, heard) = (bytes + line.len() + 1, Instant::now());
                    lines.push(line);
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(_) => match child.try_wait().map_err(|cause| cause.to_string())? {
                    Some(status) => break status,
                    None => thread::sleep(POLL),
                },
            }
            return Err(if lines.len() > 2 * sentences.len() {
                "wrote more than twice as many lines as it was given".to_owned()
            } else if bytes >= limit {
                format!("wrote over {MAX_RATIO} times as much as it was given")
            } else if heard.elapsed() > self.patience {
                let seconds = self.patience.as_secs();
                format!("wrote nothing for {seconds} seconds (see --translate-timeout)")
            } else if self.hooks.is_stopped() {
                "was stopped".to_owned()
            } else {
                continue;
            });
        };
        if !status.success() {
            let said = complaint.recv_timeout(Duration::from_secs(1)).unwrap_or_default();
            Err(format!("failed ({status}) {}", redact_output(&said, &self.command))
                .trim_end()
                .to_owned())
        } else if lines.len() != sentences.len() {
            Err(format!("was given {} lines and wrote {}", sentences.len(), lines.len()))
        } else {
            shell.release();
            Ok(lines.iter().map(|line| String::from_utf8_lossy(line).trim().to_owned()).collect())
        }
    }
}

impl Translator for CommandTranslator {
    fn translate(&self, sentences: &[&str]) -> Result<Vec<String>, OutsideError> {
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        known.load()?;
        let mut asked = HashSet::default();
        let unknown = sentences.iter().copied().filter(|sentence| known.get(sentence).is_none());
        let new: Vec<&str> = unknown.filter(|&sentence| asked.insert(sentence)).collect();
        for batch in new.chunks(BATCH) {
            let translations = self.run(batch).map_err(|what| {
                let (command, kept) = (redact_command(&self.command), known.len());
                format!("the translator `{command}` {what}; {kept} finished translations are kept for the next run")
            })?;
            known.add(batch, translations)?;
        }
        Ok(sentences
            .iter()
            .map(|sentence| known.get(sentence).unwrap_or_default().to_owned())
            .collect())
    }
}

/// A hash of the command with the sizes and dates of the files that it names, and one of their content.
/// The first names the translations that users have paid for, so its recipe must never change.
fn stamp(command: &str) -> [u64; 2] {
    let (mut states, mut contents) = (Vec::new(), Vec::new());
    for word in command.split([' ', '=', '\'', '"']) {
        let Some(file) = fs::metadata(word).ok().filter(fs::Metadata::is_file) else { continue };
        states.push((file.len(), file.modified().ok()));
        _ = File::open(word).and_then(|file| file.take(HASHED_BYTES).read_to_end(&mut contents));
    }
    [xxh3_64(format!("{command}{states:?}").as_bytes()), xxh3_64(&contents)]
}

/// A sentence as one line that ends in a stop. Without one, Apertium moves words to the next line.
fn as_line(sentence: &str) -> String {
    let line =
        sentence.replace(|c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}'), " ");
    let stop = if line.ends_with(['.', '!', '?', '。']) { "" } else { "." };
    format!("{line}{stop}\n")
}

fn last_words(mut pipe: impl Read) -> String {
    let (mut kept, mut buffer) = (Vec::new(), [0; 4096]);
    while let Ok(count @ 1..) = pipe.read(&mut buffer) {
        kept.extend(&buffer[..count]);
        kept.drain(..kept.len().saturating_sub(LAST_WORDS));
    }
    String::from_utf8_lossy(&kept).trim_end().lines().next_back().unwrap_or_default().to_owned()
}
