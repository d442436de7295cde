//! From labelled pages to a dataset: splits, vocabulary, features and labels.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use diglot_core::text_length;
use diglot_extract::content::leaves::{self, LABEL, Leaf, Vocabulary};
use diglot_extract::content::{self, Description};
use diglot_ingest::table;
use diglot_nn::Sequence;
use foldhash::HashMap;
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use crate::dataset::{BlockPage, Dataset, Split};
use crate::files::{self, Result, fault};
use crate::gold_text;
use crate::pages::{self, TrainingPage};

/// What a model will label.
#[derive(Clone, Debug)]
pub enum Items {
    /// Leaves, by the commonest words and tags of the training pages: so many of each.
    Leaves([usize; 2]),
    /// Leaves, by a vocabulary that exists.
    LeavesLike(Vocabulary),
    /// Blocks.
    Blocks,
}

/// What to prepare, and how.
#[derive(Clone, Debug)]
pub struct Preparation {
    /// Folders of labelled HTML, and JSON Lines with `html` and `text`.
    pub inputs: Vec<PathBuf>,
    /// A folder with `train_set.txt`, `dev_set.txt` and `test_set.txt`.
    pub split_dir: Option<PathBuf>,
    /// Without such a folder, the share of the sites that are the dev split.
    pub holdout: f32,
    /// What a model will label.
    pub items: Items,
    /// The folder to write to.
    pub save: PathBuf,
}

/// For each split, how many pages there are, how many items, and how many of those are content.
pub type Prepared = [[usize; 3]; 3];

/// Prepares the pages and saves them. A page that cannot be used is a warning.
pub fn preprocess(preparation: &Preparation, warn: &(dyn Fn(String) + Sync)) -> Result<Prepared> {
    let Preparation { inputs, save, .. } = preparation;
    let mut pages = Vec::new();
    for input in inputs {
        let (found, before) = (pages::of_input(input, warn)?, pages.len());
        let (labelled, bare): (Vec<_>, Vec<_>) =
            found.into_iter().partition(|p| p.text.is_some() || p.html.contains(LABEL));
        pages.extend(labelled);
        if pages.len() == before {
            return Err(fault(
                input,
                format!(
                    "no page is labelled; mark content with {LABEL}=\"1\", or give JSON Lines with `html` and `text`"
                ),
            ));
        }
        for page in bare {
            warn(format!(
                "{}: {} has no {LABEL} attribute, so all of it counts as boilerplate",
                input.display(),
                page.name
            ));
            pages.push(page);
        }
    }
    let splits = match &preparation.split_dir {
        Some(folder) => split_by_lists(&pages, folder)?,
        None => {
            let is_dev = |page: &&TrainingPage| {
                ((xxh3_64(page.site.as_bytes()) % 1000) as f32) < 1000.0 * preparation.holdout
            };
            let (dev, train) = pages.iter().partition(is_dev);
            [train, dev, Vec::new()]
        }
    };
    let dataset = match &preparation.items {
        Items::Blocks => Dataset::Blocks(splits.map(|pages| each(&pages, warn, block_page))),
        Items::Leaves(sizes) => encode(vocabulary(&splits[0], *sizes), splits, warn),
        Items::LeavesLike(vocabulary) => encode(vocabulary.clone(), splits, warn),
    };
    if let Dataset::Leaves(Vocabulary { words, tags }, _) = &dataset {
        for (name, items) in [("words.json", words), ("tags.json", tags)] {
            let path = save.join(name);
            files::write(&path, serde_json::to_vec(items).map_err(|cause| fault(&path, cause))?)?;
        }
    }
    dataset.save(save)?;
    Ok(match &dataset {
        Dataset::Leaves(_, splits) => {
            splits.each_ref().map(|s| count(s.len(), s.iter().flat_map(|page| &page.labels)))
        }
        Dataset::Blocks(splits) => splits
            .each_ref()
            .map(|s| count(s.len(), s.iter().flat_map(|page| &page.targets).map(|t| &t.0))),
    })
}

fn count<'l>(pages: usize, labels: impl Iterator<Item = &'l f32> + Clone) -> [usize; 3] {
    [pages, labels.clone().count(), labels.filter(|&&label| label > 0.5).count()]
}

fn split_by_lists<'p>(
    pages: &'p [TrainingPage],
    folder: &Path,
) -> Result<[Vec<&'p TrainingPage>; 3]> {
    let mut by_name: HashMap<&str, Vec<&TrainingPage>> = HashMap::default();
    pages.iter().for_each(|page| by_name.entry(&page.name).or_default().push(page));
    let [train, dev, test] = Split::ALL.map(|split| {
        let list = folder.join(format!("{}_set.txt", split.name()));
        let rows = table::read(&list, 1).and_then(Iterator::collect);
        let rows: Vec<_> = rows.map_err(|cause| fault(&list, cause))?;
        if rows.is_empty() {
            return Err(fault(&list, format!("the {} split is empty", split.name())));
        }
        let find = |table::Row { line, cells }: table::Row| match by_name
            .get(&*cells[0])
            .map(Vec::as_slice)
        {
            Some(&[page]) => Ok(page),
            Some(_) => {
                Err(fault(&list, format!("line {line}: several pages are called {}", cells[0])))
            }
            None => Err(fault(&list, format!("line {line}: {} is not among the pages", cells[0]))),
        };
        rows.into_iter().map(find).collect()
    });
    Ok([train?, dev?, test?])
}

/// Prepares each page that can be.
fn each<T: Send>(
    pages: &[&TrainingPage],
    warn: &(dyn Fn(String) + Sync),
    prepare: impl Fn(&TrainingPage) -> std::result::Result<T, String> + Sync,
) -> Vec<T> {
    let prepare = |page: &&TrainingPage| {
        prepare(page).map_err(|cause| warn(format!("skipped {}: {cause}", page.name))).ok()
    };
    pages.par_iter().filter_map(prepare).collect()
}

/// Counted on the training pages alone, so that the others measure what is unseen.
fn vocabulary(pages: &[&TrainingPage], sizes: [usize; 2]) -> Vocabulary {
    let items = each(pages, &|_| {}, |page| {
        let tree = content::parse(&page.html)?;
        let leaves = leaves::leaves(&tree);
        let tags = leaves.iter().flat_map(|leaf| &leaf.tags).map(|&tag| tag.to_owned());
        Ok([leaves.iter().flat_map(Leaf::words).collect::<Vec<_>>(), tags.collect()])
    });
    let mut counts = [BTreeMap::new(), BTreeMap::new()];
    for page in items {
        for (counts, items) in counts.iter_mut().zip(page) {
            items.into_iter().for_each(|item| *counts.entry(item).or_default() += 1);
        }
    }
    Vocabulary::new(counts, sizes)
}

fn encode(
    vocabulary: Vocabulary,
    splits: [Vec<&TrainingPage>; 3],
    warn: &(dyn Fn(String) + Sync),
) -> Dataset {
    let encode = |page: &TrainingPage| -> std::result::Result<Sequence, String> {
        let tree = content::parse(&page.html)?;
        let mut leaves = leaves::leaves(&tree);
        if let Some(text) = &page.text {
            let labels = gold_text::labels(leaves.iter().map(|leaf| leaf.text), text);
            leaves.iter_mut().zip(labels).for_each(|(leaf, label)| leaf.label = Some(label));
        }
        Ok(vocabulary.encode(&leaves))
    };
    let splits = splits.map(|pages| each(&pages, warn, encode));
    Dataset::Leaves(vocabulary, splits)
}

fn block_page(page: &TrainingPage) -> std::result::Result<BlockPage, String> {
    let (blocks, description) = Description::of(&page.html)?;
    let labels: Vec<bool> = match &page.text {
        Some(text) => gold_text::labels(blocks.iter().map(|block| &*block.text), text),
        None => {
            let tree = content::parse(&page.html)?;
            let leaves = leaves::leaves(&tree);
            let labels = leaves.iter().map(|leaf| f32::from(leaf.label == Some(true)));
            leaves::onto_blocks(&leaves, labels, &blocks)
                .into_iter()
                .map(|share| share > 0.5)
                .collect()
        }
    };
    let lengths = blocks.iter().map(|block| text_length(&block.text) as f32);
    let content: f32 =
        lengths.clone().zip(&labels).filter(|(_, label)| **label).map(|(length, _)| length).sum();
    if content < 0.5 * page.text.as_deref().map_or(0, text_length) as f32 {
        return Err("most of its gold text is not in its HTML".to_owned());
    }
    // A mistake costs a page in proportion to its share of that page's content.
    let weight = |length: f32| (100.0 * (length + 50.0) / (content + 1000.0)).min(30.0);
    let targets =
        lengths.zip(labels).map(|(length, label)| (f32::from(label), weight(length))).collect();
    Ok(BlockPage { site: xxh3_64(page.site.as_bytes()), description, targets })
}
