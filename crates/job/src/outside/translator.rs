//! A translator that is any command which reads lines and writes as many.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;
use std::{fs, thread};

use diglot_align::{OutsideError, Translator};
use foldhash::HashSet;
use xxhash_rust::xxh3::xxh3_64;

use super::translations::Translations;

/// Sentences for one run of the command. Many translators answer only once their input ends, and
/// only then can the lines be counted, so a failure costs at most this many.
const BATCH: usize = 5000;
/// How much of what the command wrote to standard error is kept for a message.
const LAST_WORDS: usize = 2000;

pub(super) struct CommandTranslator {
    command: String,
    /// How long the command may go without writing a line.
    patience: Duration,
    /// Held while the command runs, so that no sentence is sent twice.
    known: Mutex<Translations>,
}

impl CommandTranslator {
    /// Finished translations are kept in a file in `folder`, under a name of the command's own.
    pub fn new(command: &str, patience: Duration, folder: PathBuf) -> Self {
        let known =
            Translations::new(folder.join(format!("translations-{:016x}.tsv", stamp(command))));
        Self { command: command.to_owned(), patience, known: Mutex::new(known) }
    }

    fn run(&self, sentences: &[&str]) -> Result<Vec<String>, String> {
        let input: String = sentences.iter().map(|sentence| as_line(sentence)).collect();
        let mut child =
            shell(&self.command).map_err(|cause| format!("could not start: {cause}"))?;
        let (stdin, stdout, stderr) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take());
        // These threads are not joined if the command hangs: its children may hold the pipes open.
        thread::spawn(move || stdin.map(|mut pipe| pipe.write_all(input.as_bytes())));
        let (complaints, complaint) = mpsc::channel();
        thread::spawn(move || complaints.send(stderr.map(last_words).unwrap_or_default()));
        let (sender, receiver) = mpsc::sync_channel(64);
        thread::spawn(move || {
            let lines = stdout.into_iter().flat_map(|pipe| BufReader::new(pipe).split(b'\n'));
            lines.map_while(Result::ok).try_for_each(|line| sender.send(line))
        });

        let mut lines = Vec::new();
        let hung = loop {
            match receiver.recv_timeout(self.patience) {
                Ok(line) if lines.len() < 2 * sentences.len() => lines.push(line),
                Ok(_) => {
                    break Some("wrote more than twice as many lines as it was given".to_owned());
                }
                Err(RecvTimeoutError::Disconnected) => break None,
                Err(RecvTimeoutError::Timeout) => break Some(self.silence()),
            }
        };
        let status =
            hung.map_or_else(|| self.wait(&mut child), Err).inspect_err(|_| stop(&mut child))?;
        if !status.success() {
            let said = complaint.recv_timeout(Duration::from_secs(1)).unwrap_or_default();
            Err(format!("failed ({status}) {said}").trim_end().to_owned())
        } else if lines.len() != sentences.len() {
            Err(format!("was given {} lines and wrote {}", sentences.len(), lines.len()))
        } else {
            Ok(lines.iter().map(|line| String::from_utf8_lossy(line).trim().to_owned()).collect())
        }
    }

    fn wait(&self, child: &mut Child) -> Result<std::process::ExitStatus, String> {
        const STEP: Duration = Duration::from_millis(5);
        for _ in 0..=self.patience.as_millis() / STEP.as_millis() {
            match child.try_wait().map_err(|cause| cause.to_string())? {
                Some(status) => return Ok(status),
                None => thread::sleep(STEP),
            }
        }
        Err(self.silence())
    }

    fn silence(&self) -> String {
        format!(
            "wrote nothing for {} seconds (see --translate-timeout)",
            self.patience.as_secs_f32()
        )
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
                let (command, kept) = (&self.command, known.len());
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

/// Changes with the command, and with any script or model file that it names.
pub(super) fn stamp(command: &str) -> u64 {
    let words = command.split([' ', '=', '\'', '"']);
    let files = words.filter_map(|word| fs::metadata(word).ok().filter(fs::Metadata::is_file));
    let states: Vec<_> = files.map(|file| (file.len(), file.modified().ok())).collect();
    xxh3_64(format!("{command}{states:?}").as_bytes())
}

/// A sentence as one line that ends in a stop. Without one, Apertium moves words to the next line.
fn as_line(sentence: &str) -> String {
    let line =
        sentence.replace(|c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}'), " ");
    let stop = if line.ends_with(['.', '!', '?', '。']) { "" } else { "." };
    format!("{line}{stop}\n")
}

fn shell(command: &str) -> io::Result<Child> {
    let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("sh", "-c") };
    let mut shell = Command::new(shell);
    shell.args([flag, command]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    // A group of its own, so that a pipeline can be stopped whole.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut shell, 0);
    shell.spawn()
}

fn stop(child: &mut Child) {
    if cfg!(unix) {
        let _ = Command::new("sh")
            .args(["-c", &format!("kill -KILL -{} 2>/dev/null", child.id())])
            .status();
    }
    let _ = child.kill().and_then(|()| child.wait());
}

fn last_words(mut pipe: impl Read) -> String {
    let (mut kept, mut buffer) = (Vec::new(), [0; 4096]);
    while let Ok(count @ 1..) = pipe.read(&mut buffer) {
        kept.extend(&buffer[..count]);
        kept.drain(..kept.len().saturating_sub(LAST_WORDS));
    }
    String::from_utf8_lossy(&kept).trim_end().lines().next_back().unwrap_or_default().to_owned()
}
