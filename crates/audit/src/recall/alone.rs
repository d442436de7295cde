//! Each part of the pipeline tested alone, on all the pairs that it could be given.

use std::collections::BTreeMap;

use diglot_align::{Knowledge, Lexicon, Options, Segments};
use diglot_core::{Document, Reason, Stage};
use diglot_job::{Error, Result};
use diglot_measure::recall::{Bare, Credit, Findings, KnownPair, Live};
use foldhash::HashSet;
use serde::Serialize;

/// How many pairs a part was given, and how many it got right.
#[derive(Clone, Copy, Default, Serialize)]
pub(super) struct Trial {
    pub given: u64,
    pub passed: u64,
}

impl Trial {
    fn add(&mut self, has_passed: bool) {
        self.given += 1;
        self.passed += u64::from(has_passed);
    }
}

#[derive(Default, Serialize)]
pub(super) struct Alone {
    /// Of the pairs that were fetched, those of which both pages answer.
    pub online: Trial,
    /// Of those, the ones that hold the key's words.
    pub unchanged: Trial,
    /// Of all pairs, those that their addresses would match.
    pub addresses: Trial,
    /// Of the pairs whose fragments are in pages at hand, those that aligning the two pages finds.
    pub sentences: Trial,
}

impl Alone {
    /// Tests the pairs of one site. The aligner has the site's `lexicon`, as it had in the run.
    pub fn test(
        &mut self,
        pairs: &[(&KnownPair, [Live; 2])],
        findings: &Findings,
        lexicon: &Lexicon,
        keep: &[Reason],
    ) -> Result<()> {
        let langs = findings.langs;
        let [src, trg] = findings.addresses();
        let twins = diglot_address::twins(&src, &trg, langs);
        let matched: HashSet<_> = twins.iter().map(|it| [src[it.source], trg[it.target]]).collect();
        let mut true_pairs = BTreeMap::<[&str; 2], ([&Document; 2], Vec<[Bare; 2]>)>::new();
        for &(pair, live) in pairs {
            match live {
                [Live::Answered(first), Live::Answered(second)] => {
                    self.online.add(true);
                    self.unchanged.add(pair.lacks([first, second]).is_none());
                }
                [Live::Dead(_), _] | [_, Live::Dead(_)] => self.online.add(false),
                _ => {}
            }

            let urls = pair.urls.each_ref().map(|url| findings.locate(url).unwrap_or(url));
            let is_match = |[a, b]: [&str; 2]| {
                matched.contains(&[a, b]) || !diglot_address::twins(&[a], &[b], langs).is_empty()
            };
            self.addresses.add(is_match(urls) || is_match([urls[1], urls[0]]));

            let pages = [0, 1].map(|side| match (findings.captures(urls[side]), live[side]) {
                ([], Live::Answered(fetched)) => fetched,
                (captured, _) => captured,
            });
            if let (Some(fragments), [[first, ..], [second, ..]]) = (&pair.fragments, pages)
                && !first.blocks.is_empty()
                && !second.blocks.is_empty()
                && pair.lacks(pages).is_none()
            {
                let mut sides = [(first, &fragments[0]), (second, &fragments[1])];
                if langs[1].accepts(first.lang) && !langs[1].accepts(second.lang) {
                    sides.reverse();
                }
                let entry = true_pairs.entry(sides.map(|(page, _)| page.url.as_str()));
                let entry = entry.or_insert((sides.map(|(page, _)| page), Vec::new()));
                entry.1.push(sides.map(|(_, fragment)| Bare::new(fragment)));
            }
        }
        if true_pairs.is_empty() {
            return Ok(());
        }

        let (pages, fragments): (Vec<_>, Vec<_>) = true_pairs.into_values().unzip();
        let (options, knowledge) = (
            Options { keep: keep.to_vec(), ..Options::new(langs) },
            Knowledge { lexicon: Some(lexicon), ..Knowledge::default() },
        );
        let alignments = diglot_align::align(&pages, Segments::Blocks, &options, knowledge);
        for (alignment, known) in alignments.map_err(Error::Outside)?.iter().zip(fragments) {
            let scored = alignment.sentence_pairs.iter().map(|pair| [&*pair.src, &*pair.trg]);
            let by_rule = alignment.losses.iter().filter(|loss| loss.reason.stage() == Stage::Pair);
            let aligned = scored.chain(by_rule.map(|loss| loss.sides()));
            let aligned: Vec<[Bare; 2]> = aligned.map(|texts| texts.map(Bare::new)).collect();
            known
                .iter()
                .for_each(|it| self.sentences.add(Credit::of(it, aligned.iter()).is_some()));
        }
        Ok(())
    }
}
