//! One corpus of a run in memory, as it would be without any decision, and what those do to it.

use std::borrow::Cow;

use diglot_core::{Flags, Lang, PagePair, Reason, text_id};
use diglot_export::report::{PageHead, Row, State};
use diglot_job::filter::Decisions;
use diglot_store::record::{BeadRecord, Outcomes, PagePairRecord};
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use crate::search::fold;

/// What the record has of a site, or of a piece of one.
pub struct Site {
    pub name: String,
    pub outcomes: Outcomes<'static>,
    /// That of each bead.
    pub ids: Vec<u64>,
}

impl Site {
    pub fn new((name, outcomes): (String, Outcomes<'static>)) -> Self {
        let ids =
            outcomes.beads.par_iter().map(|it| text_id([&it.texts[0], &it.texts[1]])).collect();
        Self { name, outcomes, ids }
    }
}

pub struct Corpus {
    pub langs: [Lang; 2],
    pub pages: Vec<Page>,
    /// The distinct rows of each site in turn, and then those that the reviewer made.
    pub units: Vec<Unit>,
    /// How many of them were aligned.
    aligned: usize,
}

pub struct Page {
    pub head: PageHead,
    pub key: u64,
    /// Why it is not kept, after the decisions.
    pub fate: Option<Reason>,
    /// Positions among the units.
    aligned: Vec<u32>,
    realigned: Option<Vec<u32>>,
}

pub struct Unit {
    pub row: Row<'static>,
    pub folded: String,
    /// The page pair that it is shown with, one that is kept if there is any. None for the record's
    /// own copy of a correction, since the decisions make that anew.
    pub page: Option<u32>,
    /// Whether it would be written without any decision.
    pub is_written: bool,
    /// Whether another site stands for it.
    pub is_repeat: bool,
}

impl Page {
    pub fn rows(&self) -> &[u32] {
        self.realigned.as_ref().unwrap_or(&self.aligned)
    }
}

impl Unit {
    fn new(row: Row<'static>) -> Self {
        Self { folded: fold(&row.texts), row, page: None, is_written: false, is_repeat: false }
    }

    fn of((bead, id): (BeadRecord<'static>, u64)) -> Self {
        let BeadRecord { texts, score, flags, dropped, undecided, .. } = bead;
        // A record of 0.1 does not tell what a decision overruled.
        let dropped =
            undecided.map_or(dropped.filter(|&it| it != Reason::Rejected), |it| it.dropped);
        let score = score.unwrap_or_default();
        Self::new(Row { id, texts, score, flags, dropped, state: State::Aligned })
    }
}

/// The pages and units of one site, each numbered from 0.
fn unpack(Site { name, outcomes, ids }: Site) -> (Vec<Page>, Vec<Unit>) {
    let Outcomes { page_pairs, beads, .. } = outcomes;
    let mut units: Vec<Unit> = beads.into_par_iter().zip(ids).map(Unit::of).collect();
    let mut pages = Vec::new();
    for mut record in page_pairs {
        let record = record.undecided.take().map_or(record, |undecided| *undecided);
        let PagePairRecord {
            src_url, trg_url, score, evidence, dropped, mut beads, scores, ..
        } = record;
        let dropped = dropped.filter(|&it| it != Reason::RejectedTwin);
        beads.retain(|&unit| (unit as usize) < units.len());
        for (&unit, score) in beads.iter().zip(scores) {
            let unit = &mut units[unit as usize];
            unit.row.score = unit.row.score.max(score);
            unit.is_written |= dropped.or(unit.row.dropped).is_none();
        }
        let pair = PagePair { src_url: src_url.into(), trg_url: trg_url.into(), score, evidence };
        let texts =
            beads.iter().map(|&unit| units[unit as usize].row.texts.each_ref().map(|it| &**it));
        let head = PageHead::new(&name, &pair, dropped, texts);
        pages.push(Page { key: head.key(), head, fate: dropped, aligned: beads, realigned: None });
    }
    (pages, units)
}

impl Corpus {
    /// A corpus of these sites, to which decisions are still to be applied.
    pub fn new(langs: [Lang; 2], sites: Vec<Site>) -> Self {
        let sites: Vec<_> = sites.into_par_iter().map(unpack).collect();
        let (mut pages, mut units) = (Vec::<Page>::new(), Vec::new());
        units.reserve(sites.iter().map(|(_, units)| units.len()).sum());
        for (mut own_pages, own_units) in sites {
            let rows = own_pages.iter_mut().flat_map(|page| &mut page.aligned);
            rows.for_each(|unit| *unit += units.len() as u32);
            pages.extend(own_pages);
            units.extend(own_units);
        }
        Self { langs, pages, aligned: units.len(), units }
    }

    /// Takes back what earlier decisions did, and applies these.
    pub fn apply(&mut self, decisions: &Decisions) {
        self.units.truncate(self.aligned);
        self.realign(decisions);
        let Self { pages, units, .. } = self;
        for page in pages.iter_mut() {
            page.fate = match decisions.on_page_key(page.key) {
                Some(is_accepted) => (!is_accepted).then_some(Reason::RejectedTwin),
                None => page.head.dropped,
            };
        }
        units.iter_mut().for_each(|unit| unit.page = None);
        let mut best_first = Vec::from_iter((0..).zip(pages.iter()));
        best_first.sort_by_key(|(_, page)| (page.fate.is_some(), page.head.dropped.is_some()));
        let mut place = |rows: fn(&Page) -> &[u32], state: State| {
            for &(position, page) in &best_first {
                for &unit in rows(page) {
                    let Unit { page: own @ None, row, .. } = &mut units[unit as usize] else {
                        continue;
                    };
                    *own = Some(position);
                    row.state = if row.state == State::Made { State::Made } else { state };
                }
            }
        };
        place(Page::rows, State::Aligned);
        place(|page| if page.realigned.is_some() { &page.aligned } else { &[] }, State::Replaced);

        let mut seen = HashSet::default();
        seen.reserve(units.len());
        for is_written in [true, false] {
            for unit in
                units.iter_mut().filter(|it| it.is_written == is_written && it.page.is_some())
            {
                unit.is_repeat =
                    !seen.insert(unit.row.id ^ u64::from(unit.row.state == State::Made));
            }
        }
    }

    fn realign(&mut self, decisions: &Decisions) {
        let (Self { pages, units, langs, .. }, mut made) = (self, HashMap::default());
        for page in pages {
            let mut rows =
                Vec::from_iter(page.aligned.iter().map(|&it| (units[it as usize].row.id, it)));
            let mut is_changed = false;
            decisions.realign(&mut rows, *langs, |new, _, _| {
                is_changed = true;
                *made.entry(new.id).or_insert_with(|| {
                    let texts = new.texts.clone().map(Cow::from);
                    units.push(Unit::new(Row::made(new.id, texts, Flags::empty())));
                    units.len() as u32 - 1
                })
            });
            page.realigned = is_changed.then(|| rows.into_iter().map(|(_, unit)| unit).collect());
        }
    }
}
