//! What a program can lend a run, and a file of settings cannot.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use diglot_align::{Encoder, Translator};

use crate::error::{Error, Result};

/// A caller's own translator and encoder, and a way to stop the run.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Hooks {
    /// Takes the place of `--translate`.
    pub translator: Option<Arc<dyn Translator + Send>>,
    /// Takes the place of `--encoder`.
    pub encoder: Option<Arc<dyn Encoder + Send>>,
    /// A name for those two. Mining is reused only by a run that gives the same, so without one it never is.
    pub key: Option<String>,
    /// Set it from another thread, and a crawl or `mine` ends with
    /// [`Error::Interrupted`] after the batch of records or the site that it is working on.
    pub stop: Arc<AtomicBool>,
}

impl Hooks {
    pub(crate) fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::SeqCst)
    }

    /// Fails with [`Error::Interrupted`] once `stop` is set.
    pub fn check(&self) -> Result<()> {
        if self.is_stopped() { Err(Error::Interrupted(None)) } else { Ok(()) }
    }
}

impl fmt::Debug for Hooks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Hooks").field("key", &self.key).finish_non_exhaustive()
    }
}

/// Code cannot be compared, so only the keys are.
impl PartialEq for Hooks {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}
