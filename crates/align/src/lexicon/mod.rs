//! Word translations: counted from aligned text, stored by spelling, and weighed for comparing.

mod counts;
mod stored;
mod table;

pub use counts::{Counts, Example};
pub use stored::{Lexicon, Linked};
pub use table::{Table, UNITS_PER_NAT};
