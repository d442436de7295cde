//! Accents and vowel marks that are drawn as glyphs of their own.

use diglot_core::is_letter;

use super::bidi::is_right_to_left;
use super::words::{Glyph, WORD_GAP};

/// How far from its letter a mark may stand.
const REACH: f32 = 0.3;

/// Gives each accent and vowel mark to its letter, which is drawn just before or after it.
pub(super) fn attach(glyphs: &mut Vec<Glyph>) {
    const SPACING: &str = "`´ˆ˜¯˘˙¨˚˝ˇ¸˛^~";
    const COMBINING: &str = "\u{300}\u{301}\u{302}\u{303}\u{304}\u{306}\u{307}\u{308}\u{30a}\u{30b}\u{30c}\u{327}\u{328}\u{302}\u{303}";
    // TeX draws an accent as a glyph of its own, over the middle of its letter.
    let accented = |accent: &Glyph, letter: &Glyph| {
        let middle = accent.middle();
        if middle <= letter.left || middle >= letter.right {
            return None;
        }
        let at = SPACING.chars().position(|c| accent.text.chars().eq([c]))?;
        let text = format!("{}{}", letter.text.replace('ı', "i"), COMBINING.chars().nth(at)?);
        letter.text.ends_with(char::is_alphabetic).then_some(Glyph { text, ..*letter })
    };
    glyphs.dedup_by(|b, a| accented(a, b).or_else(|| accented(b, a)).map(|it| *a = it).is_some());

    glyphs.dedup_by(|mark, letter| {
        let follows = mark.is_mark() && !is_leftward(mark) && !letter.is_space();
        // A vowel sign with a width of its own may be drawn before its consonant.
        let follows = follows && mark.left < letter.right + WORD_GAP * letter.size;
        if follows {
            letter.text.push_str(&mark.text);
            letter.right = letter.right.max(mark.right);
        }
        follows
    });
    // Right-to-left text is drawn from the left, so there a mark most often comes before its letter.
    let (mut before, mut marks) = (None, Vec::new());
    for at in 0..=glyphs.len() {
        if glyphs.get(at).is_some_and(|glyph| glyph.is_mark() && is_leftward(glyph)) {
            marks.push(at);
            continue;
        }
        let after = glyphs.get(at).filter(|glyph| glyph.text.contains(is_letter)).map(|_| at);
        for mark in marks.drain(..).rev() {
            let (x, size) = (glyphs[mark].middle(), glyphs[mark].size);
            let distance = |at: usize| (glyphs[at].left - x).max(x - glyphs[at].right) / size;
            let is_nearer = |&before: &usize| {
                after.is_none_or(|after| distance(after) > distance(before).max(REACH))
            };
            if let Some(letter) = before.filter(is_nearer).or(after) {
                let text = std::mem::take(&mut glyphs[mark].text);
                glyphs[letter].text.insert_str(0, &text);
            }
        }
        before = after;
    }
    glyphs.retain(|glyph| !glyph.text.is_empty());
}

/// Puts each mark on the baseline of its letter, since it may be set well above or below that.
pub(super) fn level(glyphs: &mut [Glyph]) {
    for group in glyphs
        .chunk_by_mut(|a, b| (a.is_mark() && is_leftward(a)) || (b.is_mark() && !is_leftward(b)))
    {
        let Some(y) = group.iter().find(|glyph| !glyph.is_mark()).map(|it| it.y) else { continue };
        group.iter_mut().filter(|it| (it.y - y).abs() < 1.2 * it.size).for_each(|it| it.y = y);
    }
}

fn is_leftward(glyph: &Glyph) -> bool {
    glyph.text.contains(is_right_to_left)
}
