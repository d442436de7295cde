//! SRT and WebVTT. A cue ends where the screen is full, so cues are joined until a sentence ends.

mod cues;
mod screen;
mod speech;

use diglot_core::{BlockKind, Lang, Reason, Time, ends_sentence, split_sentences};

use self::speech::{Piece, after_link, before_link, join};
use crate::blocks::Blocks;
use crate::refusal::Refusal;

/// In milliseconds, a pause that ends a sentence unless the text plainly goes on, and one that
/// ends any.
const PAUSE: u32 = 2_000;
const SILENCE: u32 = 10_000;
/// A file shows its sentences by a sign if one piece in this many has it.
const USUAL: usize = 10;

/// How a file shows where its sentences end.
#[derive(Clone, Copy)]
enum Ends {
    Stops,
    Capitals,
    /// As is usual in Chinese, and from speech recognisers. The aligner then joins the cues.
    Unmarked,
}

/// Whether a text that begins with `head`, in lower case, is subtitles.
pub(crate) fn sniff(head: &str) -> bool {
    let lines = head.split(['\r', '\n']).filter(|line| !line.trim().is_empty());
    head.starts_with("webvtt") || lines.take(2).any(|line| cues::timing(line).is_some())
}

pub(crate) fn read(text: &str, blocks: &mut Blocks) -> Result<(), Refusal> {
    let cues = cues::parse(text)?;
    if cues.first().is_some_and(|cue| cue.lines[0].contains("#xywh=")) {
        return Err(Refusal::new(Reason::NotText, "a video's thumbnails"));
    }
    for mut track in screen::tracks(cues) {
        screen::unroll(&mut track);
        screen::turn_stops(&mut track);
        let pieces = speech::pieces(&track);
        let ends = Ends::of(&pieces);
        pieces.chunk_by(|last, next| ends.goes_on(last, next)).for_each(|run| write(run, blocks));
    }
    Ok(())
}

impl Ends {
    fn of(pieces: &[Piece]) -> Self {
        let is_usual = |has: fn(&str) -> bool| {
            USUAL * pieces.iter().filter(|piece| has(&piece.text)).count() >= pieces.len()
        };
        // Those who write no full stops still ask and exclaim.
        if is_usual(|text| ends_sentence(text) && !text.ends_with(['?', '!', '？', '！', '؟', '…']))
        {
            Self::Stops
        } else if is_usual(|text| text.starts_with(char::is_uppercase)) {
            Self::Capitals
        } else {
            Self::Unmarked
        }
    }

    fn goes_on(self, last: &Piece, next: &Piece) -> bool {
        let pause = next.time.start().saturating_sub(last.time.end());
        let is_lower = after_link(&next.text).starts_with(char::is_lowercase);
        let is_linked = before_link(&last.text) != last.text;
        if next.is_turn || pause >= SILENCE {
            return false;
        }
        match self {
            _ if is_linked && is_lower => true,
            Self::Stops if ends_sentence(&last.text) => {
                // The splitter knows `Mr.` and the like.
                let both = format!("{} {}", last.text, next.text);
                !split_sentences(&both, Lang::UND).any(|it| it.end == last.text.len())
            }
            Self::Stops => pause < PAUSE || is_lower || last.text.ends_with([',', '，', '、', '،']),
            Self::Capitals => is_lower,
            Self::Unmarked => false,
        }
    }
}

fn write(run: &[Piece], blocks: &mut Blocks) {
    let mut text = String::new();
    run.iter().for_each(|piece| join(&mut text, &piece.text));
    blocks.push(&text, BlockKind::Paragraph);
    blocks.end_at(Time::new(run[0].time.start(), run[run.len() - 1].time.end()));
}
