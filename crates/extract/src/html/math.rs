//! MathML on one line, as it would be typed: `x² + (a+b)/2`.

use super::tag::{BLOCK, HTML_ONLY, Tag};
use super::tokenizer::{Token, Tokenizer};
use super::unescape;
use crate::inline::shifted::{grouped, index, power};

/// Each level copies the text of those within it, so deeper elements are read as their parent.
const MAX_DEPTH: usize = 32;
/// What follows so many tags and texts of one formula is read as HTML, under its limits.
const MAX_TOKENS: usize = 20_000;

/// Reads the formula that has just begun. If HTML cuts it short, that token is returned too.
pub fn read<'h>(tokens: &mut Tokenizer<'h>) -> (String, Option<Token<'h>>) {
    let mut open: Vec<(&[u8], Vec<String>)> = Vec::new();
    let (mut formula, mut too_deep, mut stray) = (Vec::new(), 0_usize, None);
    let close = |open: &mut Vec<(&[u8], Vec<String>)>, formula: &mut Vec<String>| {
        let text = open.pop().map(|(name, parts)| spell(name, &parts));
        open.last_mut().map_or(formula, |(_, parts)| parts).extend(text);
    };
    for _ in 0..MAX_TOKENS {
        let Some(token) = tokens.next() else { break };
        match token {
            Token::End(Tag::MATH) => break,
            Token::Start { tag, .. } | Token::End(tag) if tag.is(HTML_ONLY | BLOCK) => {
                stray = Some(token);
                break;
            }
            Token::Start { self_closing: true, .. } => {}
            Token::Start { .. } if open.len() == MAX_DEPTH => too_deep += 1,
            Token::Start { .. } => open.push((tokens.name(), Vec::new())),
            Token::End(_) if too_deep > 0 => too_deep -= 1,
            Token::End(_) => close(&mut open, &mut formula),
            Token::Text(text) if text.trim_ascii().is_empty() => {}
            Token::Text(text) => {
                let parts = open.last_mut().map_or(&mut formula, |(_, parts)| parts);
                // Invisible operators tell programs that `2x` is a product.
                parts.push(unescape(text).replace(|c| ('\u{2061}'..='\u{2064}').contains(&c), ""));
            }
        }
    }
    while !open.is_empty() {
        close(&mut open, &mut formula);
    }
    (formula.concat(), stray)
}

fn spell(name: &[u8], parts: &[String]) -> String {
    match (name, parts) {
        (b"annotation" | b"annotation-xml" | b"mphantom", _) => String::new(),
        (b"msup", [base, above]) => format!("{base}{}", power(above)),
        (b"msub" | b"munder", [base, below]) => format!("{base}{}", index(below)),
        (b"msubsup" | b"munderover", [base, below, above]) => {
            format!("{base}{}{}", index(below), power(above))
        }
        (b"mfrac", [above, below]) => format!("{}/{}", grouped(above), grouped(below)),
        (b"msqrt", _) => format!("√{}", grouped(&parts.concat())),
        (b"mroot", [base, degree]) => format!("{}√{}", power(degree), grouped(base)),
        (b"mtr", _) => parts.join(" "),
        (b"mtable", _) => parts.join("; "),
        (b"mi" | b"mn" | b"mo", _) => parts.concat().trim().to_owned(),
        // A whole number and a fraction.
        _ => parts.iter().fold(String::new(), |text, part| {
            let is_digit = |c: char| c.is_ascii_digit();
            let gap = text.ends_with(is_digit) && part.starts_with(is_digit) && part.contains('/');
            text + if gap { " " } else { "" } + part
        }),
    }
}
