//! Fitting the networks to the features that the real `score`, `mine` and `align` work out.
//!
//! What a network decides changes what the next one is shown, and what it is shown itself. So they
//! are fitted in turn, starting from networks that know nothing, and the one for pages twice.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Result, anyhow};
use diglot_align::models::{Models, Question};
use diglot_align::{Knowledge, Options, OutsideError, Segments};
use diglot_core::{Block, Document, Lang, is_unspaced};
use fastrand::Rng;
use rayon::prelude::*;

use crate::documents::{self, Collection, Rows};
use crate::fit::{Example, errors, fit};
use crate::sites::{self, Site};
use crate::spoil::{chance, pick};
use crate::{languages, rows, write};

/// How often each source is drawn. FLORES has the most languages, but few sentences.
const SHARES: [(&str, usize); 7] = [
    ("flores", 10),
    ("wmt", 5),
    ("gnome", 4),
    ("gimp", 3),
    ("labels", 3),
    ("udhr", 1),
    ("stories", 1),
];
const FILES: u64 = 1000;
const SITES: u64 = 2400;
/// One input in so many is kept back, to choose among these strengths of weight decay.
const HELD_OUT: usize = 8;
const DECAYS: [f32; 2] = [2e-4, 1e-3];

/// What was asked in one run, and the right answers.
type Lessons = Vec<(Question, Example)>;

/// Trains on the data in `folder`, and writes the models' files to `out`.
pub fn train(folder: &Path, out: &Path) -> Result<()> {
    let (collections, judged) = (documents::read(folder)?, documents::read_judged(folder)?);
    let mut models = Models { languages: languages::measure(&collections), ..Models::default() };
    write(&out.join("languages.txt"), models.languages.to_string())?;
    let learn = |models: &mut Models, lessons: &[Lessons], question: Question| {
        let of = |is_held_out: bool| -> Vec<Example> {
            let runs = (0..).zip(lessons).filter(|(run, _)| (run % HELD_OUT == 0) == is_held_out);
            let asked = runs.flat_map(|(_, run)| run).filter(|(asked, _)| *asked == question);
            asked.map(|(_, example)| example.clone()).collect()
        };
        let (examples, name) = (of(false), format!("{question:?}").to_lowercase());
        let held_out = of(true);
        let fitted = DECAYS.par_iter().map(|&decay| {
            let network = fit(&examples, decay, question == Question::Likeness);
            (errors(&network, &held_out), decay, network)
        });
        let best = fitted.min_by(|a, b| a.0[0].total_cmp(&b.0[0]).then(a.1.total_cmp(&b.1)));
        let ([loss, wrong], decay, network) = best.unwrap_or_default();
        println!(
            "{name}: {} examples, decay {decay}; held out, loss {loss:.4}, {wrong:.4} wrong",
            examples.len()
        );
        write(&out.join(name + ".txt"), network.to_string())?;
        models.networks[question as usize] = network;
        anyhow::Ok(())
    };

    let made = (0..FILES).into_par_iter().map(|seed| {
        draw(&collections, seed, |dice, collection| {
            let size = pick(dice, &[3, 20, 100, 400, 400, 1000]);
            (collection.langs, rows::make(dice, collection, size))
        })
    });
    let files: Vec<([Lang; 2], Rows)> = made.chain(judged.clone()).chain(judged).collect();
    let lessons = files.par_iter().map(|(langs, rows)| score(&models, *langs, rows));
    let lessons = lessons.collect::<Result<Vec<_>>>()?;
    learn(&mut models, &lessons, Question::Wording)?;
    let rounds: [(u64, &[Question]); 3] = [
        (SITES / 6, &[Question::Likeness]),
        (SITES / 6, &[Question::Pages]),
        (SITES, &[Question::Pages, Question::Place]),
    ];
    for (sites, questions) in rounds {
        let lessons = (0..sites).into_par_iter().map(|seed| {
            draw(&collections, seed, |dice, collection| {
                let is_labels =
                    |it: &&Collection| it.source == "labels" && it.langs == collection.langs;
                let labels =
                    collections.iter().find(is_labels).filter(|_| collection.source != "labels");
                let site = sites::make(dice, collection, labels);
                if chance(dice, 0.2) { align(&models, site) } else { mine(&models, site) }
            })
        });
        let lessons = lessons.collect::<Result<Vec<_>>>()?;
        questions.iter().try_for_each(|&question| learn(&mut models, &lessons, question))?;
    }
    Ok(())
}

/// What `make` makes of a collection that `seed` chooses.
fn draw<T>(all: &[Collection], seed: u64, make: impl FnOnce(&mut Rng, &Collection) -> T) -> T {
    let mut dice = Rng::with_seed(seed);
    let lots = SHARES.iter().flat_map(|&(source, share)| std::iter::repeat_n(source, share));
    let source = pick(&mut dice, &Vec::from_iter(lots));
    let choices: Vec<&Collection> = all.iter().filter(|it| it.source == source).collect();
    let [first, second] = [(); 2].map(|()| pick(&mut dice, &choices));
    let is_spaced = !first.documents[0][0].texts[1].contains(is_unspaced);
    if source == "flores" && first.langs != second.langs && chance(&mut dice, 0.2) {
        make(&mut dice, &documents::bridge(first, second))
    } else if is_spaced && chance(&mut dice, 0.2) {
        let stays_latin = chance(&mut dice, 0.3);
        make(&mut dice, &documents::encipher(first, stays_latin))
    } else {
        make(&mut dice, first)
    }
}

/// Does `run` before a witness, who knows the `answer` to some questions. Of a question about texts
/// that is asked several times, the last one counts.
fn witness<T>(
    models: &Models,
    answer: impl Fn(Question, &[Vec<&str>; 2]) -> Option<bool> + Send + Sync + 'static,
    run: impl FnOnce(Knowledge) -> Result<T, OutsideError>,
) -> Result<Lessons> {
    let heard = Arc::new(Mutex::new(BTreeMap::new()));
    let notes = heard.clone();
    let hear = move |question: Question, features: &[f32], subject: [Vec<&str>; 2]| {
        if let Some(label) = answer(question, &subject) {
            // Threads ask in any order, so all but the wording is told apart by its features.
            let bits =
                features.iter().map(|it| it.to_bits()).filter(|_| question != Question::Wording);
            let key = (subject.map(|texts| texts.concat()), Vec::from_iter(bits));
            let mut notes = notes.lock().unwrap_or_else(PoisonError::into_inner);
            notes.insert(key, (question, (features.to_vec(), label)));
        }
    };
    let (networks, languages) = (models.networks.clone(), models.languages.clone());
    let models = Models { networks, languages, witness: Some(Box::new(hear)) };
    run(Knowledge { models: Some(&models), ..Knowledge::default() }).map_err(|it| anyhow!(it))?;
    let mut heard = heard.lock().unwrap_or_else(PoisonError::into_inner);
    Ok(std::mem::take(&mut *heard).into_values().collect())
}

fn score(models: &Models, langs: [Lang; 2], rows: &Rows) -> Result<Lessons> {
    let block = |text: &String| Block { text: text.clone(), ..Block::default() };
    let pairs: Vec<[Block; 2]> =
        rows.iter().map(|(texts, _)| texts.each_ref().map(block)).collect();
    let labels: HashMap<[String; 2], bool> = rows.iter().cloned().collect();
    let answer = move |_, texts: &[Vec<&str>; 2]| {
        labels.get(&texts.each_ref().map(|it| it.concat())).copied()
    };
    witness(models, answer, |knowledge| {
        diglot_align::score(&pairs, &Options::new(langs), knowledge)
    })
}

fn mine(models: &Models, Site { langs, pages, truth }: Site) -> Result<Lessons> {
    let answer = move |question, subject: &[Vec<&str>; 2]| match question {
        Question::Wording => None,
        Question::Place => truth.is_right(subject),
        Question::Likeness | Question::Pages => {
            Some(truth.twins.contains(&subject.each_ref().map(|address| address.concat())))
        }
    };
    let documents = pages.into_flattened();
    witness(models, answer, |knowledge| {
        diglot_align::mine(&documents, &Options::new(langs), knowledge)
    })
}

/// Aligns all of a site's pages as two long documents, and its last few pairs of pages each alone.
fn align(models: &Models, Site { langs, pages, truth }: Site) -> Result<Lessons> {
    let answer = move |question, bead: &[Vec<&str>; 2]| {
        truth.is_right(bead).filter(|_| question == Question::Place)
    };
    let long = [0, 1].map(|side| {
        let blocks = pages.iter().flat_map(|pair| pair[side].blocks.clone()).collect();
        Document { lang: langs[side], blocks, ..Document::default() }
    });
    witness(models, answer, |knowledge| {
        pages.iter().rev().take(10).chain([&long]).try_for_each(|pair| {
            let options = Options::new(langs);
            diglot_align::align(&[pair.each_ref()], Segments::Blocks, &options, knowledge).map(drop)
        })
    })
}
