//! Hands PDFs to a worker process, and replaces the worker when it hangs or dies.

use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;
use std::{env, io, thread};

use diglot_core::Reason;

use crate::protocol::{Failure, Parser, Reply, Request, Text, receive, send};

/// The argument that a worker is started with. The program must then call [`serve`](crate::serve).
pub const WORKER_COMMAND: &str = "pdf-worker";

const DEFAULT_SECONDS: u32 = 60;

static WORKER: Mutex<Option<PathBuf>> = Mutex::new(None);

/// Names the `diglot` binary that parses PDFs for this process.
///
/// The variable `DIGLOT_PDF_WORKER` overrules it. With neither, `diglot` is looked for on the
/// `PATH`; the running program is never assumed to be one.
pub fn set_worker(program: impl Into<PathBuf>) {
    *WORKER.lock().unwrap_or_else(PoisonError::into_inner) = Some(program.into());
}

fn worker_program() -> PathBuf {
    let named = env::var_os("DIGLOT_PDF_WORKER").filter(|path| !path.is_empty());
    let set = || WORKER.lock().unwrap_or_else(PoisonError::into_inner).clone();
    named.map(PathBuf::from).or_else(set).unwrap_or_else(|| "diglot".into())
}

fn deadline() -> Duration {
    let seconds = env::var("DIGLOT_PDF_SECONDS").ok().and_then(|text| text.parse().ok());
    Duration::from_secs(seconds.unwrap_or(DEFAULT_SECONDS).into())
}

/// Reads PDFs. Its worker starts with the first one and ends when the reader is dropped.
#[derive(Default)]
pub struct Reader {
    worker: Option<Worker>,
}

impl Reader {
    /// The text of a PDF. Where the built-in parser fails, an installed `pdftotext` is tried.
    pub fn read(&mut self, pdf: &[u8]) -> Result<Text, Failure> {
        let deadline = deadline();
        let first = self.ask(Parser::BuiltIn, pdf, deadline);
        let size = |text: &Text| text.blocks.iter().map(|block| block.text.len()).sum::<usize>();
        let to_beat = match &first {
            Ok(text) if !text.bad_pages.is_empty() => size(text),
            Err(failure) if failure.reason == Reason::Damaged => 0,
            _ => return first,
        };
        // The worker must outlive pdftotext, in order to stop it.
        match self.ask(Parser::Pdftotext { deadline }, pdf, 2 * deadline) {
            Ok(text) if size(&text) > to_beat => Ok(text),
            _ => first,
        }
    }

    fn ask(&mut self, parser: Parser, pdf: &[u8], deadline: Duration) -> Reply {
        let worker = self.worker.take().map_or_else(Worker::start, Ok)?;
        // A worker that has gone shows in the lack of a reply.
        let _ = worker.requests.send((parser, pdf.to_vec()));
        match worker.replies.recv_timeout(deadline) {
            Ok(Ok(reply)) => {
                self.worker = Some(worker);
                reply
            }
            Ok(Err(error)) if error.kind() == io::ErrorKind::InvalidData => {
                Err(no_worker("it is not this version of diglot"))
            }
            Err(RecvTimeoutError::Timeout) => {
                let detail = format!("the PDF parser took over {} s", deadline.as_secs());
                Err(Failure::passing(Reason::OverLimit, detail))
            }
            _ => Err(Failure::passing(
                Reason::Damaged,
                "the PDF parser crashed or ran out of memory",
            )),
        }
    }
}

fn no_worker(cause: impl std::fmt::Display) -> Failure {
    let program = worker_program();
    let detail = format!(
        "cannot use {} to read PDFs: {cause}; set DIGLOT_PDF_WORKER to the diglot binary",
        program.display()
    );
    Failure::passing(Reason::Damaged, detail)
}

struct Worker {
    process: Child,
    requests: Sender<Request>,
    replies: Receiver<io::Result<Reply>>,
}

impl Worker {
    fn start() -> Result<Self, Failure> {
        let mut command = Command::new(worker_program());
        // The allocator would otherwise reserve the whole memory limit at once.
        command.arg(WORKER_COMMAND).env("MIMALLOC_ARENA_RESERVE", "32MiB");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut process = command.spawn().map_err(no_worker)?;
        let pipes = process.stdin.take().zip(process.stdout.take());
        let (mut input, mut output) = pipes.expect("both are piped");
        let ((requests, asked), (answered, replies)) = (mpsc::channel(), mpsc::channel());
        let worker = Self { process, requests, replies };
        // Pipes have no deadline, so a thread does the waiting.
        let relay = move || {
            asked.into_iter().try_for_each(|request| {
                answered.send(send(&mut input, &request).and_then(|()| receive(&mut output)))
            })
        };
        thread::Builder::new().spawn(relay).map_err(no_worker)?;
        Ok(worker)
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
