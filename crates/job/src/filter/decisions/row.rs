//! What one row of a file of decisions means.

use diglot_address::redact;
use diglot_core::personal::Mask;
use diglot_core::{text_id, verbatim_id};
use diglot_export::decisions::{Decision, page_key};
use diglot_ingest::pairs::{is_address, tidy};

use super::realign::{Old, Realignment};
use super::{Decisions, Made, Ruling, Scope, Verdict};
use crate::settings::parse_lang;

const KNOWN: [&str; 7] = ["accept", "reject", "clear", "edit", "merge", "split", "pair"];
/// The report of 0.1 cut a text after this many bytes, or just before.
const CUT_BYTES: usize = 1497;

impl Decisions {
    /// Adds a decision, or says what is wrong with it and changes nothing.
    pub fn add(&mut self, mut row: Decision) -> Result<(), String> {
        let Some(decision) = KNOWN.iter().find(|it| it.eq_ignore_ascii_case(&row.decision)) else {
            let known = KNOWN.join(", ");
            return Err(format!("the decision must be one of {known}, not `{}`", row.decision));
        };
        let is_page = match &*row.kind.to_lowercase() {
            "page" => true,
            "sentence" => false,
            "" => row.id.is_empty() && is_address(&row.source) && is_address(&row.target),
            _ => return Err(format!("the kind must be sentence or page, not `{}`", row.kind)),
        };
        if (is_page || row.id.is_empty())
            && [&row.source, &row.target].iter().any(|it| it.is_empty() || is_spoilt(it))
        {
            return Err("without an id, a row needs a source and a target, saved as UTF-8".into());
        }
        row.decision = decision.to_string();
        let row = if is_page { self.add_page(row)? } else { self.add_sentences(row)? };
        self.rows.push(row);
        Ok(())
    }

    fn add_page(
        &mut self,
        Decision { decision, source, target, .. }: Decision,
    ) -> Result<Decision, String> {
        let key = page_key([&source, &target]);
        match &*decision {
            "accept" | "reject" => self.pages.insert(key, decision == "accept"),
            "clear" => self.pages.remove(&key),
            _ => return Err(format!("`{decision}` is for sentences, and not for a page pair")),
        };
        let [source, target] = [source, target].map(|url| redact(&url).into_owned());
        let (kind, key) = ("page".to_owned(), format!("{key:016x}"));
        Ok(Decision { decision, kind, source, target, key, ..Decision::default() })
    }

    fn add_sentences(&mut self, mut row: Decision) -> Result<Decision, String> {
        let (order, scope, mut ids) =
            (self.rows.len(), parse_scope(&row.langs)?, parse_ids(&row.id)?);
        if self.masks && !row.is_verdict() {
            let texts = [&mut row.source, &mut row.target, &mut row.source2, &mut row.target2];
            let mask = Mask::of(texts.iter().map(|text| text.as_str()));
            texts.into_iter().for_each(|text| mask.apply(text));
        }
        let verdict = match (&*row.decision, &ids[..]) {
            (decision @ ("accept" | "reject" | "clear"), [] | [_]) => {
                let texts = [&*row.source, &row.target];
                ids.retain(|&id| id != verbatim_id(texts));
                ids.resize(1, text_id(texts));
                [("accept", Verdict::Accept), ("reject", Verdict::Reject)]
                    .into_iter()
                    .find_map(|(name, verdict)| (name == decision).then_some(verdict))
            }
            ("edit", [_]) => match made(&mut row.source, &mut row.target)? {
                made if made.is_stray() => return Err("`edit` needs a source and a target".into()),
                made => {
                    self.made.insert(made.id);
                    Some(Verdict::Edit(made))
                }
            },
            _ => {
                let realignment = realignment(&mut row, &ids, scope)?;
                for made in realignment.new.iter().filter(|it| !it.is_stray()) {
                    self.made.insert(made.id);
                    // A rejected pair that the reviewer makes again is no longer rejected.
                    if let Some(rulings) = self.sentences.get_mut(&made.id)
                        && rulings.last().is_some_and(|it| it.verdict == Some(Verdict::Reject))
                    {
                        rulings.push(Ruling { order, scope, verdict: None });
                    }
                }
                self.realignments.add(order, realignment);
                return Ok(with_ids(row, &ids));
            }
        };
        self.sentences.entry(ids[0]).or_default().push(Ruling { order, scope, verdict });
        Ok(with_ids(row, &ids))
    }
}

fn realignment(row: &mut Decision, ids: &[u64], scope: Scope) -> Result<Realignment, String> {
    let old = match (&*row.decision, ids) {
        ("merge", [_, _, ..]) | ("split", [_]) => Old::Run(ids.to_vec()),
        ("pair", &[first, second]) => Old::Apart([first, second]),
        (decision @ ("merge" | "pair"), _) => return Err(format!("`{decision}` needs two ids")),
        (decision, _) => return Err(format!("`{decision}` needs one id")),
    };
    let mut new = vec![made(&mut row.source, &mut row.target)?];
    if row.decision == "split" {
        new.push(made(&mut row.source2, &mut row.target2)?);
    }
    Ok(Realignment { old, new, scope })
}

/// Tidies two cells whose texts go into the corpus.
fn made(source: &mut String, target: &mut String) -> Result<Made, String> {
    (*source, *target) = (tidy(source), tidy(target));
    if source.is_empty() && target.is_empty() {
        Err("the new row has no text".into())
    } else if is_spoilt(source) || is_spoilt(target) {
        Err("the new text has lost letters; save the file as UTF-8".into())
    } else {
        Ok(Made::new([source, target]))
    }
}

fn is_spoilt(text: &str) -> bool {
    text.contains('\u{fffd}')
}

/// `id:` stands before the digits, or a spreadsheet would take some ids for numbers.
fn with_ids(row: Decision, ids: &[u64]) -> Decision {
    let id = Vec::from_iter(ids.iter().map(|id| format!("id:{id:016x}"))).join(" ");
    Decision { kind: "sentence".to_owned(), id, ..row }
}

fn parse_ids(cell: &str) -> Result<Vec<u64>, String> {
    let parse = |word: &str| {
        let lower = word.to_lowercase();
        let digits = Some(lower.trim_start_matches("id:")).filter(|digits| digits.len() == 16);
        let id = digits.and_then(|digits| u64::from_str_radix(digits, 16).ok());
        id.ok_or_else(|| format!("`{word}` is not an id of 16 hexadecimal digits"))
    };
    cell.split_whitespace().map(parse).collect()
}

fn parse_scope(cell: &str) -> Result<Scope, String> {
    match cell.split_once(',') {
        Some((src, trg)) => Ok(Scope(Some([parse_lang(src.trim())?, parse_lang(trg.trim())?]))),
        None if cell.is_empty() => Ok(Scope(None)),
        None => Err(format!("langs must be two tags such as en,fr, not `{cell}`")),
    }
}

/// Whether a row accepts a pair by its id, and has other texts than those of that id.
pub(super) fn is_reworded(row: &Decision) -> bool {
    let texts = [&*row.source, &row.target];
    let is_whole = |text: &&str| {
        !(text.is_empty() || is_spoilt(text) || (text.len() > CUT_BYTES && text.ends_with('…')))
    };
    let differs = |ids: Vec<u64>| {
        ids.first().is_some_and(|id| ![text_id(texts), verbatim_id(texts)].contains(id))
    };
    row.decision.eq_ignore_ascii_case("accept")
        && texts.iter().all(is_whole)
        && parse_ids(&row.id).is_ok_and(differs)
}
