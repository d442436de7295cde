//! What readers hand to their caller.

use diglot_core::{Capture, Loss};

/// What reading an input yields.
#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    /// A record that may hold text.
    Capture(Capture),
    /// A JSON record as it was written, unchecked. Only [`Wanted::Verbatim`] yields these.
    Json {
        /// Its text.
        bytes: Vec<u8>,
        /// Its file, and its line or byte.
        place: String,
    },
    /// A record that holds no text, or that could not be read.
    Loss(Loss),
    /// Something that the user should hear about the input.
    Warning(String),
}
