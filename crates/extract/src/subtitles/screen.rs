//! Undoes what was done to the text only to show it on a screen.

use super::cues::Cue;

/// The most lines that a rolling caption keeps on the screen.
const ROLLED_LINES: usize = 4;

/// Takes out what each cue repeats of the one before, if the captions roll up or grow word by word.
pub fn unroll(cues: &mut Vec<Cue>) {
    let repeats: Vec<_> =
        cues.windows(2).map(|two| repeated(&two[0].lines, &two[1].lines)).collect();
    let is_rolling = 2 * repeats.iter().flatten().count() > repeats.len();
    for (at, repeat) in repeats.into_iter().enumerate() {
        // Elsewhere, only a cue that stays on the screen unchanged is a repeat.
        let stays = cues[at + 1].time.start() <= cues[at].time.end();
        let lines = &mut cues[at + 1].lines;
        let Some((last, bytes)) = repeat else { continue };
        if is_rolling || (stays && last + 1 == lines.len() && bytes == lines[last].len()) {
            lines[last] = lines[last][bytes..].trim_start().to_owned();
            lines.drain(..last + usize::from(lines[last].is_empty()));
        }
    }
    cues.retain(|cue| !cue.lines.is_empty());
}

/// The line of `next`, and the byte of that, up to which it repeats the end of `before`.
fn repeated(before: &[String], next: &[String]) -> Option<(usize, usize)> {
    (1..=before.len().min(next.len()).min(ROLLED_LINES)).rev().find_map(|count| {
        let (last, whole) = before[before.len() - count..].split_last()?;
        let is_repeat = next.starts_with(whole) && next[count - 1].starts_with(last);
        is_repeat.then_some((count - 1, last.len()))
    })
}

/// The cues of each language: two, if most cues have a line in Latin letters and one in others.
pub fn tracks(cues: Vec<Cue>) -> Vec<Vec<Cue>> {
    let is_latin = |line: &String| {
        !line.contains(|c: char| {
            c.is_alphabetic() && matches!(c, '\u{370}'..'\u{1e00}' | '\u{2c00}'..)
        })
    };
    let has_both = |cue: &&Cue| cue.lines.iter().any(is_latin) && !cue.lines.iter().all(is_latin);
    if cues.len() < 3 || 3 * cues.iter().filter(has_both).count() < 2 * cues.len() {
        return vec![cues];
    }
    let mut tracks = vec![Vec::new(), Vec::new()];
    for Cue { time, lines } in cues {
        let (latin, other): (Vec<_>, Vec<_>) = lines.into_iter().partition(is_latin);
        for (track, lines) in tracks.iter_mut().zip([other, latin]).filter(|it| !it.1.is_empty()) {
            track.push(Cue { time, lines });
        }
    }
    tracks
}

/// Puts the stops of Arabic and Hebrew at the ends of their lines, if the file has them at the
/// starts for the sake of players that lay all text out from the left.
pub fn turn_stops(cues: &mut [Cue]) {
    let is_leftward = |line: &&mut String| line.contains(|c| ('\u{590}'..'\u{700}').contains(&c));
    let lines = cues.iter_mut().flat_map(|cue| &mut cue.lines);
    let lines: Vec<&mut String> = lines.filter(is_leftward).collect();
    let starts = lines.iter().filter(|line| line.starts_with(['.', '!'])).count();
    if starts <= lines.iter().filter(|line| line.ends_with(['.', '!'])).count() {
        return;
    }
    for line in lines {
        let rest = line.trim_start_matches(['.', '…', '!', '?', ',', '،', ':', ' ']);
        let (stops, words) = (line[..line.len() - rest.len()].trim(), rest.trim_end_matches('-'));
        *line = format!("{}{}{stops}", &rest[words.len()..], words.trim_end());
    }
}
