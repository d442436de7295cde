//! What a reader is told about its stream.

use crate::limits::Allowance;

/// Where a stream comes from.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    /// Its name in messages.
    pub place: &'a str,
    /// Its address, should it prove to be a single document.
    pub url: &'a str,
    /// Whether the user named it, rather than a folder that holds it.
    pub named: bool,
    /// Whether it is an entry of a zip or tar file.
    pub packed: bool,
    /// How many layers of compression and archives are around it.
    pub layers: usize,
    pub allowance: &'a Allowance,
}
