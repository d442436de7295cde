//! Hands PDFs to a worker process, and replaces the worker when it hangs or dies.

use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;
use std::{env, io, thread};

use diglot_core::{Reason, is_letter};

use crate::ocr::Ocr;
use crate::protocol::{Failure, Reply, Request, Text, receive, send};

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
    /// The text of a PDF. With `ocr`, that of its scans and of its undecodable pages is recognised.
    pub fn read(&mut self, pdf: &[u8], ocr: Option<&Ocr>) -> Result<Text, Failure> {
        let mut text = self.text(Request::Read(pdf.to_vec()))?;
        let mut pages = [&text.scans[..], &text.bad_pages].concat();
        pages.sort_unstable();
        pages.dedup();
        if let Some(ocr) = ocr.filter(|_| !pages.is_empty()) {
            let reader = Mutex::new(&mut *self);
            let draw = |page| match reader
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .ask(Request::Draw(page))?
            {
                Reply::Picture(picture) => Ok(picture),
                _ => Ok(None),
            };
            let recognised = ocr.recognise(pdf, &pages, draw)?;
            text = self.text(Request::Amend(recognised))?;
        }
        let has_text = text.body.iter().chain(&text.sides[0]).any(|it| it.text.contains(is_letter));
        let is_all_scans = text.scans.len() as u32 == text.page_count && text.page_count > 1;
        if !text.scans.is_empty() && (!has_text || is_all_scans) {
            Err(Failure::new(Reason::Scan, "the PDF has pictures but no text; --ocr reads it"))
        } else if !has_text && !text.bad_pages.is_empty() {
            let advice = if ocr.is_none() { "; --ocr may read it" } else { "" };
            Err(Failure::new(
                Reason::Damaged,
                format!("the text of the PDF is not legible{advice}"),
            ))
        } else {
            Ok(text)
        }
    }

    fn text(&mut self, request: Request) -> Result<Text, Failure> {
        match self.ask(request)? {
            Reply::Text(text) => Ok(text),
            Reply::Failure(failure) => Err(failure),
            Reply::Picture(_) => Err(no_worker("it is not this version of diglot")),
        }
    }

    fn ask(&mut self, request: Request) -> Result<Reply, Failure> {
        let (worker, deadline) = (self.worker.take().map_or_else(Worker::start, Ok)?, deadline());
        // A worker that has gone shows in the lack of a reply.
        let _ = worker.requests.send(request);
        match worker.replies.recv_timeout(deadline) {
            Ok(Ok(reply)) => {
                self.worker = Some(worker);
                Ok(reply)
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
                answered.send(send(&mut input, &request).and_then(|()| receive(&mut output))).ok()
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
