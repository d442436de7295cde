//! Blocks that say the same in several languages, one after another.

use diglot_core::{Lang, ends_sentence, text_length};

use super::Piece;

/// What sites put between the versions.
const SEPARATORS: [char; 7] = [' ', '\u{a0}', '/', '|', '·', '•', '／'];

/// Pieces in one language, from the first with letters on.
struct Run {
    start: usize,
    lang: Lang,
    length: u32,
}

/// The versions that `pieces` hold, each with its stated language. A foreign word in a sentence is
/// no version, so most blocks are one.
pub(super) fn versions<'a>(pieces: &[Piece<'a>]) -> Vec<(Vec<Piece<'a>>, Lang)> {
    let mut runs: Vec<Run> = Vec::new();
    for (start, &(text, style)) in pieces.iter().enumerate() {
        let has_letters = text.contains(char::is_alphabetic);
        match runs.last_mut() {
            Some(run) if run.lang.accepts(style.lang) => run.length += text_length(text),
            _ if has_letters => {
                runs.push(Run { start, lang: style.lang, length: text_length(text) })
            }
            _ => {}
        }
    }
    if runs.len() < 2 || !are_versions(pieces, &runs) {
        let lang = if let [only] = &runs[..] { only.lang } else { Lang::UND };
        return vec![(pieces.to_vec(), lang)];
    }
    // A version may open with a figure.
    for run in &mut runs[1..] {
        let own = pieces[..run.start].iter().rev().take_while(|it| it.1.lang == run.lang);
        run.start -= own.count();
    }
    runs[0].start = 0;
    let ends = runs[1..].iter().map(|run| run.start).chain([pieces.len()]);
    let version = |(run, end): (&Run, usize)| {
        let mut own = pieces[run.start..end].to_vec();
        own[0].0 = own[0].0.trim_start_matches(SEPARATORS);
        while let Some((text, _)) = own.last_mut() {
            *text = text.trim_end_matches(SEPARATORS);
            if own.pop_if(|(text, _)| text.is_empty()).is_none() {
                break;
            }
        }
        (own, run.lang)
    };
    runs.iter().zip(ends).map(version).collect()
}

fn are_versions(pieces: &[Piece], runs: &[Run]) -> bool {
    // The languages take turns, and each has as many.
    let turn =
        runs[1..].iter().position(|run| run.lang == runs[0].lang).map_or(runs.len(), |n| n + 1);
    let take_turns = runs.len().is_multiple_of(turn)
        && runs.iter().zip(&runs[turn..]).all(|(a, b)| a.lang == b.lang);
    let opens =
        |run: &Run, case: fn(char) -> bool| pieces[run.start].0.trim_start().starts_with(case);
    let are_alike = |two: &[Run]| {
        let [a, b] = [&two[0], &two[1]];
        let before = pieces[..b.start].iter().rev().map(|it| it.0).find(|text| *text != " ");
        let before = before.unwrap_or_default().trim_end();
        let is_parted = before.ends_with(SEPARATORS)
            || (ends_sentence(before) && !before.ends_with([':', '：']));
        let are_stated = a.lang != Lang::UND && b.lang != Lang::UND;
        let goes_on = opens(a, char::is_uppercase) && opens(b, char::is_lowercase);
        let is_toggled = pieces[a.start].1.sight != pieces[b.start].1.sight;
        let ratio = (a.length.max(b.length) + 10) / (a.length.min(b.length) + 10);
        (is_toggled || (ratio < 4 && (is_parted || (are_stated && !goes_on))))
            && (b.lang != Lang::UND || is_parted)
    };
    take_turns && runs.chunks(turn).flat_map(|round| round.windows(2)).all(are_alike)
}
