//! Why a capture gives no document.

use std::fmt::Display;

use diglot_core::{Cause, Loss, Reason};

/// A loss whose address is still to be filled in.
#[derive(Debug)]
pub(crate) struct Refusal(pub Loss);

impl Refusal {
    pub fn new(reason: Reason, detail: impl Display) -> Self {
        Self(Loss::new(reason, "", detail.to_string()))
    }

    /// For a document that another program can save in a format that is read.
    pub fn needs_converting(what: &str) -> Self {
        let loss = Loss::new(Reason::NotText, "", format!("{what}: save it as DOCX"));
        Self(loss.because(Cause::NeedsConverting))
    }

    /// Refuses a document that has `count` of some `things`, if that is over the `limit`.
    #[inline]
    pub fn if_over(limit: usize, count: usize, things: &str) -> Result<(), Self> {
        if count > limit {
            return Err(Self::new(Reason::OverLimit, format!("over {limit} {things}")));
        }
        Ok(())
    }

    pub fn at(self, url: &str) -> Loss {
        Loss { place: url.to_owned(), ..self.0 }
    }
}

impl From<diglot_pdf::Failure> for Refusal {
    fn from(failure: diglot_pdf::Failure) -> Self {
        let cause = if failure.is_passing { Cause::Passing } else { Cause::None };
        Self(Loss::new(failure.reason, "", failure.detail).because(cause))
    }
}
