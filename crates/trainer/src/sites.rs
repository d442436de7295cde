//! Made-up sites for `mine`: twins, faithful or loose, among pages that only look like twins.

use diglot_core::{Block, BlockKind, Document, Lang, ends_sentence, has_stops, text_length};
use fastrand::Rng;

use crate::documents::{Collection, Unit};
use crate::spoil::{self, CUTTABLE, chance, join, pick};
use crate::truth::Truth;

/// The most units of a page, and of a menu.
const PAGE: usize = 60;
const MENU: usize = 12;

/// A site's pages and what is true of them.
pub struct Site {
    pub langs: [Lang; 2],
    /// Each page with the one at the matching address, if the site has such addresses.
    pub pages: Vec<[Document; 2]>,
    pub truth: Truth,
}

/// How a site is run.
struct Habits {
    /// The share of pages whose address matches that of their counterpart.
    addressed: f32,
    /// The shares of a twin's units that are left out, replaced, cut short and left untranslated.
    omitted: f32,
    replaced: f32,
    cut: f32,
    untranslated: f32,
    /// The share of the twins whose titles differ.
    retitled: f32,
    /// The shares that are right, but translated freely, fused with the next, and put elsewhere.
    free: f32,
    fused: f32,
    moved: f32,
    /// Whether each language breaks its paragraphs at places of its own.
    reflows: bool,
    /// The style in which units are numbered, as the clauses of any two laws are.
    numbering: Option<usize>,
    /// Whether both languages stand on one page.
    is_bilingual: bool,
}

struct Maker<'a> {
    dice: &'a mut Rng,
    langs: [Lang; 2],
    habits: Habits,
    /// Each side's texts from documents that are not on the site.
    spare: [Vec<&'a str>; 2],
    truth: Truth,
}

/// A site from some documents of a collection. `labels` are in the same languages, for its menus.
pub fn make(dice: &mut Rng, collection: &Collection, labels: Option<&Collection>) -> Site {
    let mut documents: Vec<&[Unit]> = collection.documents.iter().map(|it| &it[..]).collect();
    // Neighbouring documents are the likeliest to be siblings.
    let start = dice.usize(..documents.len());
    documents.rotate_left(start);
    let (twins, strangers) = match pick(dice, &[0, 0, 0, 1, 2, 3, 3, 5, 10, 25, 50, 120]) {
        0 => (0, pick(dice, &[1, 3, 10, 20])),
        twins => (twins, pick(dice, &[0, 0, 1, 2, 5, 15, twins / 3])),
    };
    let count = (twins + 2 * strangers).min(documents.len() * 5 / 6);
    let (used, spare) = documents.split_at(count);
    let spare_units: Vec<&Unit> = spare.iter().copied().flatten().collect();
    let mut used: Vec<Vec<Unit>> = used.iter().map(|units| units.to_vec()).collect();
    let siblings = pick(dice, &[0.0, 0.0, 0.1, 0.3]);
    for position in 1..used.len() {
        if chance(dice, siblings) {
            used[position] = sibling(dice, &used[position - 1], &spare_units);
        }
    }
    dice.shuffle(&mut used);
    let is_prose = spare_units.iter().all(|it| it.kind == BlockKind::Paragraph);
    let is_careful = chance(dice, 0.55);
    let mut habits = Habits {
        addressed: pick(dice, &[0.0, 0.0, 0.9, 1.0, 1.0]),
        omitted: pick(dice, &[0.0, 0.0, 0.0, 0.05, 0.15, 0.4]),
        replaced: pick(dice, if is_careful { &[0.0, 0.0, 0.01] } else { &[0.0, 0.03, 0.1, 0.2] }),
        cut: pick(dice, if is_careful { &[0.0, 0.0, 0.01] } else { &[0.0, 0.03, 0.1] }),
        retitled: pick(dice, &[0.0, 0.05, 0.2]),
        free: pick(dice, &[0.0, 0.1, 0.25, 0.5, 1.0]),
        fused: pick(dice, &[0.0, 0.03, 0.1, 0.2]),
        moved: pick(dice, &[0.0, 0.0, 0.0, 0.05, 0.3]),
        untranslated: if is_prose { 0.0 } else { pick(dice, &[0.0, 0.0, 0.1, 0.5]) },
        reflows: is_prose && chance(dice, 0.6),
        numbering: chance(dice, 0.12).then(|| dice.usize(..)),
        is_bilingual: chance(dice, 0.05),
    };
    // Some newsrooms tell the same story twice, and translate little of it.
    if is_prose && chance(dice, 0.12) {
        habits = Habits { omitted: 0.4, replaced: 0.3, free: 0.8, moved: 0.5, ..habits };
    }
    let menu = labels.filter(|_| chance(dice, 0.7)).map_or(&[][..], |labels| {
        let units = &labels.documents[dice.usize(..labels.documents.len())];
        &units[..dice.usize(..=MENU.min(units.len()))]
    });
    let spare = [0, 1].map(|side| spare_units.iter().map(|it| &*it.texts[side]).collect());
    let langs = collection.langs;
    let mut maker = Maker { dice, langs, habits, spare, truth: Truth::default() };
    menu.iter().for_each(|unit| maker.truth.add_pair(unit, langs));

    let (twins, strangers) = used.split_at(twins.min(count * twins / (twins + 2 * strangers)));
    let mut pages = Vec::new();
    for units in twins {
        let blocks = maker.twins(units);
        let twins = maker.pages(pages.len(), blocks, menu);
        maker.truth.twins.insert(twins.each_ref().map(|page| page.url.clone()));
        pages.push(twins);
    }
    for two in strangers.chunks_exact(2) {
        let blocks = maker.strangers([&two[0], &two[1]]);
        pages.push(maker.pages(pages.len(), blocks, menu));
    }
    Site { langs, pages, truth: maker.truth }
}

/// Another page of the same template: it has its own title, and some other units of its own.
fn sibling(dice: &mut Rng, units: &[Unit], spare: &[&Unit]) -> Vec<Unit> {
    let own = pick(dice, &[0.2, 0.4, 0.7]);
    let texts: Vec<&str> = spare.iter().map(|unit| &*unit.texts[0]).collect();
    let vary = |(position, unit): (usize, &Unit)| match position == 0 || chance(dice, own) {
        true => Unit {
            kind: unit.kind,
            ..spare[spoil::of_like_length(dice, &unit.texts[0], &texts)].clone()
        },
        false => unit.clone(),
    };
    units.iter().enumerate().map(vary).collect()
}

impl Maker<'_> {
    fn block(&self, side: usize, kind: BlockKind, text: String) -> Block {
        let lang = if kind == BlockKind::Code { Lang::UND } else { self.langs[side] };
        Block { text, kind, lang, ..Block::default() }
    }

    fn numbered(&self, unit: &Unit, position: usize) -> Unit {
        let number = self.habits.numbering.map(|style| spoil::clause_number(style, position) + " ");
        let texts = unit.texts.each_ref().map(|text| number.clone().unwrap_or_default() + text);
        Unit { kind: unit.kind, texts }
    }

    fn of_like_length(&mut self, side: usize, text: &str) -> String {
        self.spare[side][spoil::of_like_length(self.dice, text, &self.spare[side])].to_owned()
    }

    /// All of a document as a rule, but some pages are very short.
    fn page_of<'u>(&mut self, units: &'u [Unit]) -> &'u [Unit] {
        let most = if chance(self.dice, 0.2) { self.dice.usize(1..8) } else { PAGE };
        &units[..units.len().min(most)]
    }

    /// The units as a translator of these habits would have them.
    fn translated(&mut self, units: &[Unit]) -> Vec<Unit> {
        let mut all: Vec<Unit> = Vec::new();
        let mut may_fuse = false;
        for mut unit in units.iter().cloned() {
            let (side, is_prose) = (self.dice.usize(..2), unit.kind == BlockKind::Paragraph);
            if chance(self.dice, self.habits.free) {
                let other = pick(self.dice, &self.spare[side]);
                unit.texts[side] = spoil::freer(self.dice, &unit.texts[side], other);
            }
            let fuses = may_fuse && is_prose && chance(self.dice, self.habits.fused);
            may_fuse = is_prose && !fuses && unit.texts.iter().all(|text| ends_sentence(text));
            match all.last_mut().filter(|_| fuses) {
                Some(Unit { texts, .. }) => {
                    texts[side] = spoil::fused(&texts[side], &unit.texts[side]);
                    texts[1 - side] = join(&texts[1 - side], &unit.texts[1 - side]);
                }
                None => all.push(unit),
            }
        }
        all
    }

    fn twins(&mut self, units: &[Unit]) -> [Vec<Block>; 2] {
        // On any site, a few pages have fallen behind.
        let behind = if chance(self.dice, 0.06) { 0.25 } else { 0.0 };
        let Habits { omitted, replaced, cut, untranslated, .. } = self.habits;
        let [omitted, replaced] = [omitted + behind, replaced + 0.5 * behind];
        let units = self.page_of(units);
        let (mut blocks, units) = ([Vec::new(), Vec::new()], self.translated(units));
        let ends_at = if chance(self.dice, 0.05) { units.len().div_ceil(3) } else { units.len() };
        for (position, unit) in units.iter().enumerate() {
            let (unit, side) = (self.numbered(unit, position), self.dice.usize(..2));
            self.truth.add_pair(&unit, self.langs);
            let mut pair =
                [0, 1].map(|side| Some(self.block(side, unit.kind, unit.texts[side].clone())));
            let (text, mut stray) = (&unit.texts[side], None);
            if position == 0 && units.len() > 2 && chance(self.dice, self.habits.retitled) {
                stray = Some(self.of_like_length(side, text));
            } else if position == 0 && units.len() <= 2 {
                // Twins have something in common.
            } else if position >= ends_at {
                pair[1] = None;
            } else if chance(self.dice, omitted) {
                pair[side] = None;
            } else if chance(self.dice, untranslated) {
                pair[1] = pair[0].clone();
            } else if chance(self.dice, replaced) {
                stray = Some(self.of_like_length(side, text));
            } else if chance(self.dice, cut) && text_length(text) >= CUTTABLE {
                let changed = spoil::with_another_number(self.dice, text, &unit.texts[1 - side]);
                stray = changed.or_else(|| Some(spoil::truncated(self.dice, text)));
            }
            if let Some(text) = stray {
                self.truth.add_stray(side, &text, self.langs[side]);
                pair[side] = Some(self.block(side, unit.kind, text));
            }
            blocks.iter_mut().zip(pair).for_each(|(blocks, block)| blocks.extend(block));
        }
        let target = &mut blocks[1];
        for _ in 0..target.len() {
            if chance(self.dice, self.habits.moved / 3.0) {
                let [a, b] = [(); 2].map(|()| self.dice.usize(..target.len()));
                target[a.min(b)..=a.max(b)].rotate_left(self.dice.usize(..=a.abs_diff(b).min(4)));
            }
        }
        blocks
    }

    /// Two documents, or the two halves of one, which are on the same subject.
    fn strangers(&mut self, mut units: [&[Unit]; 2]) -> [Vec<Block>; 2] {
        if units[0].len() >= 4 && chance(self.dice, 0.3) {
            units = units[0].split_at(units[0].len() / 2).into();
        }
        [0, 1].map(|side| {
            let units = self.page_of(units[side]).iter().enumerate();
            let blocks = units.map(|(position, unit)| {
                let unit = self.numbered(unit, position);
                self.truth.add_pair(&unit, self.langs);
                self.block(side, unit.kind, unit.texts[side].clone())
            });
            blocks.collect()
        })
    }

    fn pages(&mut self, number: usize, blocks: [Vec<Block>; 2], menu: &[Unit]) -> [Document; 2] {
        let is_addressed = chance(self.dice, self.habits.addressed);
        let mut pages = [0, 1].map(|side| {
            let lang = self.langs[side];
            let url = match is_addressed {
                true => format!("http://example.org/{lang}/{number}"),
                false => format!("http://example.org/{:x}", self.dice.u64(..)),
            };
            let item = |unit: &Unit| self.block(side, unit.kind, unit.texts[side].clone());
            let mut all: Vec<Block> = menu.iter().map(item).collect();
            all.extend(self.laid_out(&blocks[side]));
            Document { url, lang, blocks: all, ..Document::default() }
        });
        if self.habits.is_bilingual {
            let others = std::mem::take(&mut pages[1].blocks);
            pages[0].blocks.extend(others.into_iter().skip(menu.len()));
            pages[1].url = pages[0].url.clone();
        }
        pages
    }

    fn laid_out(&mut self, blocks: &[Block]) -> Vec<Block> {
        let mut all: Vec<Block> = Vec::new();
        for block in blocks {
            let runs_on = self.habits.reflows && chance(self.dice, 0.65);
            match all.last_mut() {
                Some(last) if runs_on && (ends_sentence(&last.text) || !has_stops(last.lang)) => {
                    last.text = join(&last.text, &block.text);
                }
                _ => all.push(block.clone()),
            }
        }
        all
    }
}
