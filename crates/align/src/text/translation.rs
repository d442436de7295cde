//! Adding a translator's words to the sentences of one side.

use diglot_core::for_each_word;
use foldhash::HashSet;

use super::{Corpus, SRC, TRG};
use crate::outside::{OutsideError, Translator, one_each};

/// Sentences that are sent to find out which way the translator goes.
const PROBE: usize = 24;
/// The share of a translation's words that must be the other side's for it to have gone that way.
const CONVINCING: f32 = 0.4;

/// Translates the side that `translator` can translate, and gives its sentences those words too.
pub fn add_translations(
    corpus: &mut Corpus,
    translator: &dyn Translator,
) -> Result<(), OutsideError> {
    let translate =
        |texts: &[&str]| one_each(translator.translate(texts)?, texts.len(), "translator");
    let mut best = (f32::MIN, Vec::new(), Vec::new());
    // Into the first language is the usual way, since that one is paired with all the others.
    for side in [TRG, SRC] {
        let texts = own_texts(corpus, side);
        let probe = translate(&texts[..texts.len().min(PROBE)])?;
        let crossed = crossed_share(corpus, side, &probe);
        if crossed > best.0 {
            best = (crossed, texts, probe);
        }
        if crossed >= CONVINCING {
            break;
        }
    }
    let (_, texts, mut translations) = best;
    translations.extend(translate(&texts[translations.len()..])?);
    corpus.add_words(texts.into_iter().zip(translations).collect());
    Ok(())
}

/// The distinct sentences in a side's own language, those of ordinary length first.
fn own_texts<'a>(corpus: &Corpus<'a>, side: usize) -> Vec<&'a str> {
    let mut seen = HashSet::default();
    let lines = corpus.documents[side].iter().flatten().filter(|line| !line.foreign);
    let texts = lines.map(|line| corpus.sentence(line).text);
    let mut texts: Vec<&str> =
        texts.filter(|t| t.contains(char::is_alphabetic) && seen.insert(*t)).collect();
    texts.sort_by_key(|text| !(40..300).contains(&text.len()));
    texts
}

/// The share of the words of `translations` that are commoner on the other side than on `side`.
fn crossed_share(corpus: &Corpus, side: usize, translations: &[String]) -> f32 {
    let (mut crossed, mut words) = (0, 1);
    for translation in translations {
        for_each_word(translation, |word| {
            if let Some(term) = corpus.vocabulary.term(&word.to_lowercase()) {
                let frequency = |side: usize| corpus.frequencies[side][term as usize];
                crossed += u32::from(frequency(1 - side) > 2 * frequency(side));
            }
            words += 1;
        });
    }
    crossed as f32 / words as f32
}
