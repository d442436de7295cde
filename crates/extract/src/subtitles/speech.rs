//! What is said in the cues, without who says it and what else is heard.

use diglot_core::{Time, ends_sentence};
use foldhash::HashMap;

use super::cues::Cue;
use crate::inline::wrapping::runs_together;

const DASHES: [char; 5] = ['-', '‐', '–', '—', '―'];
/// What shows, on either side of a cut, that the sentence goes on.
const LINKS: [&str; 4] = ["...", "…", " -", " –"];
const NOTES: [char; 3] = ['♪', '♫', '♬'];
const BRACKETS: [(char, char); 5] =
    [('[', ']'), ('(', ')'), ('（', '）'), ('【', '】'), ('*', '*')];
/// The most bytes in the description of a sound, and in the name of a speaker.
const LONGEST_SOUND: usize = 160;
const LONGEST_NAME: usize = 30;
/// A name that is not in capitals is a speaker's if it stands before this many lines.
const TURNS: usize = 3;

/// What one speaker says in one cue.
pub struct Piece {
    pub text: String,
    pub time: Time,
    /// Whether a mark shows that a speaker or a verse begins.
    pub is_turn: bool,
}

pub fn pieces(cues: &[Cue]) -> Vec<Piece> {
    let mut names: HashMap<&str, usize> = HashMap::default();
    for line in cues.iter().flat_map(|cue| &cue.lines) {
        named(unmarked(line)).into_iter().for_each(|it| *names.entry(it.0).or_default() += 1);
    }
    // Where all is in capitals, they mark no name.
    let has_small =
        cues.iter().flat_map(|cue| &cue.lines).any(|it| it.contains(char::is_lowercase));
    let is_speaker = |name: &str| {
        let is_capitals = name.contains(char::is_uppercase) && !name.contains(char::is_lowercase);
        (is_capitals && has_small) || names.get(name).is_some_and(|&turns| turns >= TURNS)
    };
    let mut pieces: Vec<Piece> = Vec::new();
    for Cue { time, lines } in cues {
        let first = pieces.len();
        for line in lines.iter().flat_map(|line| turns(line)) {
            let said = unmarked(line);
            let said = named(said).filter(|it| is_speaker(it.0)).map_or(said, |it| it.1);
            // In some countries a dash also shows that a sentence goes on.
            let is_turn = said.len() < line.len() && !said.starts_with(char::is_lowercase);
            match pieces[first..].last_mut().filter(|_| !is_turn) {
                Some(piece) => join(&mut piece.text, said),
                None => pieces.push(Piece { text: said.to_owned(), time: *time, is_turn }),
            }
        }
    }
    for piece in &mut pieces {
        piece.text = without_sounds(&piece.text.replace(NOTES, ""));
    }
    pieces.retain(|piece| piece.text.contains(char::is_alphanumeric));
    pieces
}

/// Adds the next line to a text, without the marks that only link the two.
pub fn join(text: &mut String, mut next: &str) {
    if !text.is_empty() {
        let rest = after_link(next);
        if rest != next || rest.starts_with(char::is_lowercase) {
            text.truncate(before_link(text).len());
        }
        next = rest;
        if !runs_together(text, next) {
            text.push(' ');
        }
    }
    text.push_str(next);
}

pub fn before_link(text: &str) -> &str {
    LINKS.iter().find_map(|link| text.strip_suffix(link)).map_or(text, str::trim_end)
}

pub fn after_link(text: &str) -> &str {
    LINKS.iter().find_map(|link| text.strip_prefix(link)).map_or(text, str::trim_start)
}

/// The parts of a line such as `- Ready? - Yes.`
fn turns(line: &str) -> impl Iterator<Item = &str> {
    let is_dialogue = line.starts_with(DASHES);
    let dashes = line
        .match_indices(DASHES)
        .map(|(at, _)| at)
        .filter(move |&at| is_dialogue && line[..at].ends_with(' ') && ends_sentence(&line[..at]));
    let mut start = 0;
    dashes.chain([line.len()]).map(move |end| line[std::mem::replace(&mut start, end)..end].trim())
}

/// A line without the mark of a new speaker or verse. The sign of `-5` stays.
fn unmarked(line: &str) -> &str {
    if line.strip_prefix('-').is_some_and(|rest| rest.starts_with(char::is_numeric)) {
        return line;
    }
    line.trim_start_matches(|c| DASHES.contains(&c) || NOTES.contains(&c) || matches!(c, '>' | ' '))
}

/// What may be a name before a colon, and the rest of the line.
fn named(line: &str) -> Option<(&str, &str)> {
    let (name, rest) = line.split_once([':', '：'])?;
    let is_name = name.len() <= LONGEST_NAME
        && name.starts_with(char::is_alphabetic)
        && !name.contains([',', '?', '!', '，', '。'])
        && !name.split(' ').any(|word| word.starts_with(char::is_lowercase))
        && !rest.starts_with(|c: char| c.is_ascii_digit() || c == '/');
    is_name.then(|| (name.trim_end(), rest.trim_start()))
}

/// Takes out `[door slams]`, and what stands in any brackets between sentences. An aside stays.
fn without_sounds(text: &str) -> String {
    let (mut said, mut rest) = (String::new(), text.trim());
    while let Some(c) = rest.chars().next() {
        rest = &rest[c.len_utf8()..];
        let sound = BRACKETS.iter().find(|it| it.0 == c).and_then(|&(_, close)| {
            let end = rest[..rest.floor_char_boundary(LONGEST_SOUND)].find(close)?;
            let (inner, after) = (&rest[..end], rest[end + close.len_utf8()..].trim_start());
            let goes_on = after.starts_with(|c: char| c.is_lowercase() || ",.，。".contains(c));
            let is_between = (said.is_empty() || ends_sentence(&said)) && !goes_on;
            let is_square = c == '['
                && (said.is_empty() || said.ends_with(' '))
                && inner.contains(char::is_lowercase)
                && inner.chars().all(|c| c.is_alphabetic() || c == ' ');
            (is_between || is_square).then(|| after.trim_start_matches([':', ' ']))
        });
        match sound {
            Some(after) => rest = after,
            None => said.push(c),
        }
    }
    said.trim().to_owned()
}
