//! Whether two sides quote the same code.

use super::Agreement;
use super::syntax::{Kind, Literal, is_in_name, literals, may_have_code};
use super::words::has;

/// Literals read from one side. Each is sought in the other's text, so a limit keeps time linear.
const MOST: usize = 64;
/// Parts of names that the reader is meant to replace, and a translator may translate.
const EXAMPLES: &str = "my your* example* sample some foo filename username domain company";

/// The code of one side.
#[derive(Clone, Debug)]
pub struct Code<'a> {
    text: &'a str,
    literals: Vec<Literal<'a>>,
}

/// Finds the options, placeholders, calls, identifiers, files and addresses of `text`.
pub fn code(text: &str) -> Code<'_> {
    let most = if may_have_code(text) { MOST } else { 0 };
    let mut literals: Vec<_> = literals(text).take(most).collect();
    literals.sort_unstable();
    // Each conversion takes an argument of its own, while a name may be repeated at will.
    literals.dedup_by(|a, b| a == b && a.0 != Kind::Conversion);
    if !literals.contains(&(Kind::Numbered, "$1")) && !literals.contains(&(Kind::Numbered, "%1")) {
        literals.retain(|&(kind, _)| kind != Kind::Numbered);
    }
    // The fields of a date format are the translator's choice.
    if !literals.is_empty() && ["%Y", "%H", "%b"].iter().any(|field| text.contains(field)) {
        literals.retain(|&(kind, _)| kind != Kind::Conversion);
    }
    Code { text, literals }
}

/// Compares code. It differs if an option, a placeholder or a call is changed or missing, or if
/// each side has a name or an address that the other lacks.
pub fn compare_code(sides: [&Code; 2]) -> Agreement {
    let lacking = [lacking(sides[0], sides[1]), lacking(sides[1], sides[0])];
    let is_lost = |side: usize| {
        lacking[side].iter().any(|&(kind, _)| match kind {
            Kind::Name | Kind::Address => false,
            Kind::Numbered => sides[1 - side].literals.iter().any(|it| it.0 == kind),
            _ => true,
        })
    };
    let is_changed = |kind| {
        let [a, b] = [0, 1].map(|side| lacking[side].iter().filter(move |it| it.0 == kind));
        a.clone().count().min(b.clone().count()) > a.chain(b).filter(|it| is_example(it.1)).count()
    };
    let differs = is_lost(0) || is_lost(1) || is_changed(Kind::Name) || is_changed(Kind::Address);
    let [a, b] = [0, 1].map(|side| sides[side].literals.len() - lacking[side].len());
    Agreement::new(a.max(b), [lacking[0].len(), lacking[1].len()], differs)
}

/// The literals of `side` that `other` lacks.
fn lacking<'a>(side: &Code<'a>, other: &Code) -> Vec<Literal<'a>> {
    let mut lacking = Vec::new();
    for same in side.literals.chunk_by(|a, b| a == b) {
        let (kind, text) = same[0];
        let is_same = |it: &&Literal| match kind {
            Kind::Address => it.0 == kind && address_parts(it.1).eq(address_parts(text)),
            // A name gains a capital at the head of a sentence.
            Kind::Name => it.1.eq_ignore_ascii_case(text),
            _ => **it == (kind, text),
        };
        let count = other.literals.iter().filter(is_same).count();
        // The other side may have lost the backticks or the brackets that told code from prose.
        let may_be_bare = !matches!(kind, Kind::Conversion | Kind::Numbered | Kind::Placeholder);
        if count < same.len() && !(may_be_bare && mentions(other.text, text)) {
            lacking.extend(&same[count..]);
        }
    }
    lacking
}

/// Whether `literal` stands in `text` as a whole.
fn mentions(text: &str, literal: &str) -> bool {
    let continues = |c| is_in_name(c) || (c == '-' && literal.starts_with('-'));
    text.match_indices(literal).any(|(at, _)| {
        !text[..at].ends_with(continues) && !text[at + literal.len()..].starts_with(continues)
    })
}

/// The parts of an address, without those that may name its language or its country.
fn address_parts(address: &str) -> impl Iterator<Item = String> {
    let parts = address.split(|c: char| !c.is_ascii_alphanumeric()).map(str::to_ascii_lowercase);
    parts.filter(|part| {
        let is_tag = part.len() <= 3 && !part.contains(|c: char| c.is_ascii_digit());
        !is_tag && !has("http https lang locale hans hant", part)
    })
}

fn is_example(name: &str) -> bool {
    let first = name.split(|c: char| !c.is_ascii_lowercase()).next();
    let parts = name.split(|c: char| !c.is_ascii_alphabetic()).chain(first);
    name.contains("path/to")
        || parts.into_iter().any(|part| has(EXAMPLES, &part.to_ascii_lowercase()))
}
