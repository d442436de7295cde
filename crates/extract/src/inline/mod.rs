//! What inline markup makes of a block's text.
//!
//! Whether a hidden piece is a tooltip or the whole block, and whether a raised `3` is a power or
//! a note, shows only at the block's end. So the pieces are noted as they come, and settled then.

mod languages;
pub mod shifted;
pub mod tags;
pub mod wrapping;

use diglot_core::{Lang, ends_sentence};

/// A hidden piece this long that ends in a stop waits behind a "read more" link.
const FOLDED_BYTES: usize = 30;

/// What the elements around a piece of text say of it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Style {
    pub sight: Sight,
    pub level: Level,
    /// The language that an inline element states.
    pub lang: Lang,
}

/// Who gets to see a piece.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Sight {
    #[default]
    Shown,
    /// Nobody, until a script shows it.
    Hidden,
    /// It is hidden, and follows a piece that is too. A script shows one of them.
    Alternative,
    /// It is drawn, but kept from screen readers.
    Decoration,
    /// It is only for screen readers.
    Spoken,
    /// It is an icon's name, or was struck out.
    Never,
}

/// Where a piece stands on its line.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Level {
    #[default]
    Base,
    Raised,
    /// Raised, and a link.
    Note,
    Lowered,
    /// The space for a `<br>` in a script that has no spaces.
    Break,
}

type Piece<'a> = (&'a str, Style);

/// The blocks that `text` makes, each with its stated language, given where each style begins.
pub fn settle(text: &str, styles: &[(usize, Style)]) -> Vec<(String, Lang)> {
    let starts = [(0, Style::default())].into_iter().chain(styles.iter().copied());
    let ends = styles.iter().map(|&(start, _)| start).chain([text.len()]);
    let pieces = starts.zip(ends).map(|((start, style), end)| (&text[start..end], style));
    let pieces: Vec<Piece> = pieces.filter(|(text, _)| !text.is_empty()).collect();
    let mut blocks = Vec::new();
    for (mut pieces, lang) in languages::versions(&pieces) {
        show_alternatives(&mut pieces);
        let pieces = &pieces[..];
        let has = |&sight: &Sight| pieces.iter().any(|it| it.1.sight == sight && has_words(it));
        let order = [Sight::Shown, Sight::Hidden, Sight::Decoration, Sight::Spoken];
        let sight = order.into_iter().find(has).unwrap_or_default();
        blocks.push((spell(pieces, sight), lang));
        if sight == Sight::Shown && has(&Sight::Hidden) {
            let folded = spell(pieces, Sight::Hidden);
            if folded.len() >= FOLDED_BYTES && ends_sentence(&folded) {
                blocks.push((folded, lang));
            }
        }
    }
    blocks
}

/// Without its alternatives, such as `Cmd` and `Ctrl`, a sentence would have a hole.
fn show_alternatives(pieces: &mut [Piece]) {
    let mut is_offered = false;
    for (_, style) in pieces.iter_mut().rev() {
        is_offered =
            style.sight == Sight::Alternative || (is_offered && style.sight == Sight::Hidden);
        if is_offered {
            style.sight = Sight::Shown;
        }
    }
}

fn has_words((text, _): &Piece) -> bool {
    text.contains(char::is_alphanumeric)
}

/// The text of the pieces that are of one `sight`.
fn spell(pieces: &[Piece], sight: Sight) -> String {
    let is_prose = pieces.iter().rfind(|it| it.0 != " ").is_some_and(|it| ends_sentence(it.0));
    let is_raised = |style: Style| matches!(style.level, Level::Raised | Level::Note);
    let runs: Vec<&[Piece]> = pieces
        .chunk_by(|(_, a), (_, b)| {
            a.sight == b.sight && (a.level == b.level || (is_raised(*a) && is_raised(*b)))
        })
        .collect();
    let (mut text, mut gap) = (String::new(), false);
    for (at, run) in runs.iter().enumerate() {
        let style = run[0].1;
        // `$5` is drawn and `five dollars` is spoken, and the sentence needs one of them.
        let beside = [at.wrapping_sub(1), at + 1].map(|at| runs.get(at).map(|run| run[0].1.sight));
        let has_stand_in = sight == Sight::Shown
            && style.sight == Sight::Decoration
            && beside.contains(&Some(Sight::Spoken))
            && run.iter().any(has_words);
        if style.sight != sight && !has_stand_in {
            gap |= style.sight == Sight::Decoration || sight != Sight::Shown;
            continue;
        }
        let own: String = run.iter().map(|&(text, _)| text).collect();
        let is_note = run.iter().any(|(_, style)| style.level == Level::Note);
        let own = match style.level {
            Level::Base => own,
            Level::Break if is_prose => String::new(),
            Level::Break => own,
            Level::Raised | Level::Note => shifted::raised(&text, &own, is_note),
            Level::Lowered => shifted::lowered(&own),
        };
        let touches = |c: char| c.is_alphanumeric() && !diglot_core::is_unspaced(c);
        if std::mem::take(&mut gap) && text.ends_with(touches) && own.starts_with(touches) {
            text.push(' ');
        }
        text.push_str(&own);
    }
    let words: Vec<&str> = text.split(' ').filter(|word| !word.is_empty()).collect();
    words.join(" ")
}
