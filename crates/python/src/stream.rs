//! A job on a thread of its own, whose rows Python reads.
//!
//! The job never touches the interpreter. When it needs the caller's translator or encoder, it asks
//! the reading thread, so that their exceptions and Ctrl-C arrive as any others do.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use diglot::{Encoder, Error, Hooks, OutsideError, Translator};
use pyo3::prelude::*;
use serde_json::Value;

use crate::jobs::{Request, Sink};

pyo3::import_exception!(diglot.errors, DiglotError);
pyo3::import_exception!(diglot.errors, SettingsError);
pyo3::import_exception!(diglot.errors, FileError);
pyo3::import_exception!(diglot.errors, RecordError);
pyo3::import_exception!(diglot.errors, ModelError);
pyo3::import_exception!(diglot.errors, BusyError);

/// Rows that the job may be ahead of its reader.
const AHEAD: usize = 1024;
/// How soon Ctrl-C is noticed, and how long a stopped job is then given to let go of its folder.
const POLL: Duration = Duration::from_millis(50);
const GRACE: Duration = Duration::from_secs(3);

enum Message {
    Row(String),
    Warning(String),
    Translate(Vec<String>, Sender<Vec<String>>),
    Encode(Vec<String>, Sender<Vec<Vec<f32>>>),
    Done(Result<(), Error>),
}

/// The job's end of the channel.
struct Caller(SyncSender<Message>);

impl Caller {
    fn ask<T>(
        &self,
        texts: &[&str],
        question: fn(Vec<String>, Sender<T>) -> Message,
    ) -> Result<T, OutsideError> {
        let (sender, answer) = mpsc::channel();
        _ = self.0.send(question(texts.iter().map(|&text| text.to_owned()).collect(), sender));
        Ok(answer.recv()?)
    }
}

impl Translator for Caller {
    fn translate(&self, sentences: &[&str]) -> Result<Vec<String>, OutsideError> {
        self.ask(sentences, Message::Translate)
    }
}

impl Encoder for Caller {
    fn encode(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, OutsideError> {
        self.ask(texts, Message::Encode)
    }
}

impl Sink for Caller {
    fn row(&self, row: Value) -> ControlFlow<()> {
        self.0
            .send(Message::Row(row.to_string()))
            .map_or(ControlFlow::Break(()), ControlFlow::Continue)
    }

    fn warn(&self, warning: String) {
        _ = self.0.send(Message::Warning(warning));
    }
}

/// An iterator over a job's rows, as JSON.
#[pyclass]
pub struct Stream {
    /// None once it is closed.
    messages: Mutex<Option<Receiver<Message>>>,
    job: JoinHandle<()>,
    stop: Arc<AtomicBool>,
    warn: Py<PyAny>,
    translator: Option<Py<PyAny>>,
    encoder: Option<Py<PyAny>>,
}

#[pymethods]
impl Stream {
    #[new]
    fn new(
        request: &str,
        warn: Py<PyAny>,
        translator: Option<Py<PyAny>>,
        encoder: Option<Py<PyAny>>,
        key: Option<String>,
    ) -> PyResult<Self> {
        let request: Request =
            serde_json::from_str(request).map_err(|it| SettingsError::new_err(it.to_string()))?;
        let (sender, messages) = mpsc::sync_channel(AHEAD);
        let (caller, mut hooks) = (Arc::new(Caller(sender)), Hooks::default());
        hooks.translator = translator.as_ref().map(|_| caller.clone() as _);
        hooks.encoder = encoder.as_ref().map(|_| caller.clone() as _);
        hooks.key = key;
        let stop = hooks.stop.clone();
        // As much stack as the command's main thread has.
        let job = thread::Builder::new().stack_size(8 << 20).spawn(move || {
            _ = caller.0.send(Message::Done(request.run(hooks, &*caller)));
        })?;
        Ok(Self { messages: Mutex::new(Some(messages)), job, stop, warn, translator, encoder })
    }

    fn __iter__(this: PyRef<Self>) -> PyRef<Self> {
        this
    }

    fn __next__(&self, py: Python) -> PyResult<Option<String>> {
        loop {
            py.check_signals()?;
            let next = || {
                self.messages
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .as_ref()
                    .map(|it| it.recv_timeout(POLL))
            };
            let call = |hook: &Option<Py<PyAny>>, texts: Vec<String>| {
                hook.as_ref().map_or(Ok(py.None()), |it| it.call1(py, (texts,)))
            };
            match py.detach(next) {
                Some(Ok(Message::Row(row))) => return Ok(Some(row)),
                Some(Ok(Message::Warning(warning))) => drop(self.warn.call1(py, (warning,))?),
                Some(Ok(Message::Translate(texts, answer))) => {
                    _ = answer.send(call(&self.translator, texts)?.extract(py)?)
                }
                Some(Ok(Message::Encode(texts, answer))) => {
                    _ = answer.send(call(&self.encoder, texts)?.extract(py)?)
                }
                Some(Ok(Message::Done(result))) => return result.map(|()| None).map_err(exception),
                Some(Err(RecvTimeoutError::Timeout)) => {}
                Some(Err(RecvTimeoutError::Disconnected)) => {
                    return Err(DiglotError::new_err(
                        "diglot crashed; please report the message above",
                    ));
                }
                None => return Ok(None),
            }
        }
    }

    /// Stops the job, if it has not ended.
    fn close(&self, py: Python) {
        self.stop.store(true, Ordering::SeqCst);
        py.detach(|| {
            self.messages.lock().unwrap_or_else(PoisonError::into_inner).take();
            let start = Instant::now();
            while !self.job.is_finished() && start.elapsed() < GRACE {
                thread::sleep(Duration::from_millis(1));
            }
        });
    }
}

fn exception(error: Error) -> PyErr {
    let message = error.to_string();
    match error {
        Error::Settings(_) => SettingsError::new_err(message),
        Error::Input(_) | Error::File { .. } => FileError::new_err(message),
        Error::Strict(_) => RecordError::new_err(message),
        Error::Outside(_) => ModelError::new_err(message),
        Error::Busy(_) => BusyError::new_err(message),
        _ => DiglotError::new_err(message),
    }
}
