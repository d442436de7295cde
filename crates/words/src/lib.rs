//! What the words of 109 languages mean, in 128 bits each.
//!
//! The more alike two pieces of words are in meaning, the fewer bits their [`Code`]s differ in,
//! whatever their languages. `models/table.md` says how the table was made.

mod code;
mod table;

pub use code::{BITS, Code, Codes, nearest};
pub use table::{Piece, Table};

/// The built-in table. It is read in place, so only the parts that are used are ever loaded.
pub static TABLE: Table = Table::new(include_bytes!("../models/table.bin"));

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn translations_are_nearer_than_other_words() {
        let code = |word| TABLE.get(word).unwrap().code;
        for (word, translations) in [
            ("water", ["wasser", "eau", "вода", "maji", "पानी", "น้ำ"]),
            ("government", ["regierung", "gouvernement", "政府", "serikali", "सरकार", "รัฐบาล"]),
        ] {
            for translation in translations {
                assert!(code(word).distance(code(translation)) < 32, "{translation}");
                assert!(code("yellow").distance(code(translation)) > 40, "{translation}");
            }
        }
        assert!(TABLE.get("the").unwrap().rarity < TABLE.get("lighthouse").unwrap().rarity);
    }
}
