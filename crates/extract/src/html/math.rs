//! MathML on one line, as it would be typed: `x² + (a+b)/2`.

use std::borrow::Cow;
use std::mem::replace;

use super::tag::{BLOCK, HTML_ONLY, Tag};
use super::tokenizer::{Token, Tokenizer};
use super::unescape;
use crate::inline::shifted::{index, power};

/// Each level copies the text of those within it, so deeper elements are read as their parent.
const MAX_DEPTH: usize = 32;
/// What follows so many tags and texts of one formula is read as HTML, under its limits.
const MAX_TOKENS: usize = 20_000;

/// A part of a formula, on one line.
#[derive(Clone, Default)]
struct Term {
    text: String,
    shape: Shape,
}

/// How well a term holds together without brackets, the firmest first.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Shape {
    /// A name, a number or a sign, or anything in brackets.
    #[default]
    Atom,
    /// It has a power or an index.
    Scripted,
    /// A fraction or a root, which would take in a factor after it.
    Open,
    Row,
}

impl Term {
    /// The text, in brackets if the term is looser than `shape`.
    fn as_firm_as(&self, shape: Shape) -> String {
        if self.shape > shape { format!("({})", self.text) } else { self.text.clone() }
    }

    /// The term as a `script`, which is a power or an index.
    fn shifted(&self, script: fn(&str) -> String) -> String {
        let text = script(&self.text);
        match text.split_at_checked(1) {
            _ if self.text.is_empty() => String::new(),
            Some((mark, rest)) if self.shape > Shape::Atom && !rest.starts_with('(') => {
                format!("{mark}({rest})")
            }
            _ => text,
        }
    }
}

/// An element that is open, and the terms in it so far.
#[derive(Default)]
struct Element<'h> {
    name: &'h [u8],
    terms: Vec<Term>,
    /// What an `<mfenced>` puts before, between and after them.
    fences: [Cow<'h, str>; 3],
}

/// Reads the formula that has just begun. If HTML cuts it short, that token is returned too.
pub fn read<'h>(tokens: &mut Tokenizer<'h>) -> (String, Option<Token<'h>>) {
    let (mut current, mut outer) = (Element::default(), Vec::new());
    let (mut too_deep, mut stray) = (0_usize, None);
    for _ in 0..MAX_TOKENS {
        let Some(token) = tokens.next() else { break };
        match token {
            Token::End(Tag::MATH) => break,
            Token::Start { tag, .. } | Token::End(tag) if tag.is(HTML_ONLY | BLOCK) => {
                stray = Some(token);
                break;
            }
            Token::Start { self_closing: true, .. } => current.terms.push(Term::default()),
            Token::Start { .. } if outer.len() == MAX_DEPTH => too_deep += 1,
            Token::Start { .. } => outer.push(replace(&mut current, Element::open(tokens))),
            Token::End(_) if too_deep > 0 => too_deep -= 1,
            Token::End(_) => outer.pop().into_iter().for_each(|parent| current.return_to(parent)),
            Token::Text(text) if text.trim_ascii().is_empty() => {}
            Token::Text(text) => {
                // Invisible operators tell programs that `2x` is a product.
                let text = unescape(text).replace(|c| ('\u{2061}'..='\u{2064}').contains(&c), "");
                current.terms.push(Term { text, shape: Shape::Atom });
            }
        }
    }
    outer.into_iter().rev().for_each(|parent| current.return_to(parent));
    (current.spell().text, stray)
}

impl<'h> Element<'h> {
    fn open(tokens: &Tokenizer<'h>) -> Self {
        let fences = [("open", "("), ("separators", ","), ("close", ")")]
            .map(|(name, usual)| tokens.attribute(name).unwrap_or(usual.into()));
        Self { name: tokens.name(), terms: Vec::new(), fences }
    }

    fn return_to(&mut self, parent: Self) {
        let term = replace(self, parent).spell();
        self.terms.push(term);
    }

    fn spell(&self) -> Term {
        let atom = |term: &Term| term.as_firm_as(Shape::Atom);
        let texts = || self.terms.iter().map(|term| &*term.text).collect::<Vec<_>>();
        let (text, shape) = match (self.name, &self.terms[..]) {
            (b"annotation" | b"annotation-xml" | b"mphantom", _) => Default::default(),
            (b"mi" | b"mn" | b"mo", _) => (texts().concat().trim().to_owned(), Shape::Atom),
            (b"msup", [base, above]) => (atom(base) + &above.shifted(power), Shape::Scripted),
            (b"msub" | b"munder", [base, below]) => {
                (atom(base) + &below.shifted(index), Shape::Scripted)
            }
            (b"msubsup" | b"munderover", [base, below, above]) => {
                (atom(base) + &below.shifted(index) + &above.shifted(power), Shape::Scripted)
            }
            (b"mover", [base, accent]) => (atom(base) + &accent.text, Shape::Atom),
            (b"mfrac", [above, below]) => {
                let [above, below] = [above, below].map(|it| it.as_firm_as(Shape::Scripted));
                (format!("{above}/{below}"), Shape::Open)
            }
            (b"msqrt", terms) => (format!("√{}", atom(&row(terms))), Shape::Open),
            (b"mroot", [base, degree]) => {
                (format!("{}√{}", degree.shifted(power), atom(base)), Shape::Open)
            }
            (b"mfenced", _) => {
                let [open, separators, close] = &self.fences;
                let separator: String = separators.trim().chars().take(1).collect();
                (format!("{open}{}{close}", texts().join(&separator)), Shape::Atom)
            }
            (b"mtr", _) => (texts().join(" "), Shape::Row),
            (b"mtable", _) => (texts().join("; "), Shape::Row),
            (_, terms) => return row(terms),
        };
        Term { text, shape }
    }
}

/// Terms side by side.
fn row(terms: &[Term]) -> Term {
    let terms: Vec<&Term> = terms.iter().filter(|term| !term.text.is_empty()).collect();
    if let [only] = terms[..] {
        return only.clone();
    }
    let is_digit = |c: char| c.is_ascii_digit();
    let is_factor = |c: char| c.is_alphanumeric() || "(√".contains(c);
    let mut text = String::new();
    for (at, term) in terms.iter().enumerate() {
        let has_factor = terms.get(at + 1).is_some_and(|next| next.text.starts_with(is_factor));
        let is_open = term.shape == Shape::Open;
        if is_open && text.ends_with(is_digit) && term.text.starts_with(is_digit) && !has_factor {
            // A whole number and a fraction.
            text.extend([" ", &term.text]);
        } else if is_open
            && (has_factor || (text.ends_with(is_factor) && !term.text.starts_with('√')))
        {
            text.extend(["(", &term.text, ")"]);
        } else {
            // `x^n y` is not `x^ny`.
            let runs_on = term.shape == Shape::Scripted && term.text.ends_with(char::is_alphabetic);
            text.extend([&*term.text, if runs_on && has_factor { " " } else { "" }]);
        }
    }
    let shape = if terms.is_empty() || is_enclosed(&text) { Shape::Atom } else { Shape::Row };
    Term { text, shape }
}

/// Whether the text opens with a bracket that closes only at its end.
fn is_enclosed(text: &str) -> bool {
    let mut depth = 0;
    let closes = |c| {
        depth += i32::from("([{⟨".contains(c)) - i32::from(")]}⟩".contains(c));
        depth == 0
    };
    text.find(closes).is_some_and(|at| at > 0 && text[at..].chars().count() == 1)
}
