//! Word translations: suggested by the word table, counted from aligned text, stored by spelling, and weighed for comparing.

mod counts;
mod priors;
mod stored;
mod table;

pub use counts::{Counts, Example, Lesson};
pub use priors::priors;
pub use stored::{Lexicon, Linked};
pub use table::{Pairing, Table, UNITS_PER_NAT};
