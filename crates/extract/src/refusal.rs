//! Why a capture gives no document.

use std::fmt::Display;

use diglot_core::{Loss, Reason};

/// A loss whose address is still to be filled in.
#[derive(Debug)]
pub(crate) struct Refusal(pub Reason, pub String);

impl Refusal {
    pub fn new(reason: Reason, detail: impl Display) -> Self {
        Self(reason, detail.to_string())
    }

    pub fn at(self, url: &str) -> Loss {
        Loss::new(self.0, url, self.1)
    }
}
