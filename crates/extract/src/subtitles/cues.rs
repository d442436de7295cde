//! The cues of an SRT or WebVTT file, as lines without markup.

use diglot_core::Time;

use crate::blocks::MAX_BLOCKS;
use crate::refusal::Refusal;

const MAX_LINES: usize = 4 * MAX_BLOCKS;
/// A tag is looked for within this many bytes, so that stray brackets cost little.
const LONGEST_TAG: usize = 200;
const TAGS: [&str; 12] =
    ["i", "b", "u", "s", "c", "em", "strong", "font", "span", "lang", "rb", "p"];

pub struct Cue {
    pub time: Time,
    /// None is empty. One in which a new voice begins opens with a dash.
    pub lines: Vec<String>,
}

/// The times of a line such as `00:01:02,500 --> 00:01:04,000 align:start`.
pub fn timing(line: &str) -> Option<Time> {
    let (start, rest) = line.split_once("-->")?;
    Some(Time::new(milliseconds(start.trim())?, milliseconds(rest.split_whitespace().next()?)?))
}

fn milliseconds(stamp: &str) -> Option<u32> {
    let (rest, seconds) = stamp.rsplit_once(':')?;
    let (hours, minutes) = rest.split_once(':').unwrap_or(("0", rest));
    let minutes =
        60.0 * f64::from(hours.parse::<u16>().ok()?) + f64::from(minutes.parse::<u16>().ok()?);
    let seconds: f64 = seconds.replace(',', ".").parse().ok()?;
    Some((1000.0 * (60.0 * minutes + seconds)).round() as u32)
}

/// The cues that have text, in the order of their times.
pub fn parse(text: &str) -> Result<Vec<Cue>, Refusal> {
    let lines = text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r'));
    let lines: Vec<&str> = lines.take(MAX_LINES + 1).collect();
    Refusal::if_over(MAX_LINES, lines.len(), "lines")?;
    let is_vtt = text.trim_start().starts_with("WEBVTT");
    let (mut cues, mut is_open, mut voice) = (Vec::<Cue>::new(), false, String::new());
    for (at, line) in lines.iter().enumerate() {
        let is_timing = |line: &&str| line.contains("-->") && line.contains(':');
        let is_number = line.trim_matches([' ', '\u{feff}']).parse::<u32>().is_ok();
        let mut after = lines[at + 1..].iter().take(2).filter(|line| !line.is_empty());
        let is_counter = !is_vtt && is_number && after.next().is_some_and(is_timing);
        if let Some(time) = timing(line) {
            Refusal::if_over(MAX_BLOCKS, cues.len() + 1, "cues")?;
            cues.push(Cue { time, lines: Vec::new() });
            is_open = true;
        } else if is_timing(line) {
            // A damaged time must not cost its words, nor enter them.
            is_open = true;
        } else if is_vtt && line.is_empty() {
            // Names, notes and styles may follow. In SRT, only more text can.
            is_open = false;
        } else if let Some(cue) = cues.last_mut().filter(|_| is_open && !is_counter) {
            let plain = without_markup(line, &mut voice);
            cue.lines
                .extend(plain.lines().map(str::trim).filter(|it| !it.is_empty()).map(String::from));
        }
    }
    cues.retain(|cue| !cue.lines.is_empty());
    cues.sort_by_key(|cue| cue.time.start());
    Ok(cues)
}

/// A line without tags, the overrides of ASS, and marks of direction.
fn without_markup(line: &str, voice: &mut String) -> String {
    let (mut plain, mut rest, mut is_reading) = (String::new(), line, false);
    while let Some(c) = rest.chars().next() {
        let near = &rest[..rest.floor_char_boundary(LONGEST_TAG)];
        let closed = |end| near[1..].split_once(end).map(|(inner, _)| inner);
        let markup = match c {
            '{' => closed('}').filter(|it| it.starts_with('\\') || it.get(1..2) == Some(":")),
            '<' => closed('>').filter(|tag| {
                let name = tag.trim_start_matches('/').split([' ', '.', '/']).next();
                match &*name.unwrap_or_default().to_ascii_lowercase() {
                    "rt" | "rp" => is_reading = !tag.starts_with('/'),
                    "ruby" => is_reading = false,
                    "br" => plain.push('\n'),
                    "v" if !tag.starts_with('/') && voice != tag => {
                        plain.push_str("\n- ");
                        *voice = (*tag).to_owned();
                    }
                    name => {
                        return name == "v" || TAGS.contains(&name) || milliseconds(tag).is_some();
                    }
                }
                true
            }),
            _ => None,
        };
        let is_direction = matches!(c, '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}');
        if markup.is_none() && !is_reading && !is_direction {
            plain.push(c);
        }
        rest = &rest[markup.map_or(c.len_utf8(), |inner| inner.len() + 2)..];
    }
    htmlize::unescape(plain.replace("\\N", "\n").replace("\\h", " ")).into_owned()
}
