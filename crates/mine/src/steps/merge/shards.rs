//! The mined shards of a run, and the passes over them that come before the output is joined.

use std::ops::Range;

use diglot_core::Lang;
use diglot_export::Format;
use diglot_job::{Result, hash};
use diglot_store::StepFile;
use rayon::prelude::*;

use super::{likenesses, render, repeats};
use crate::steps::mine::{self, Piece};
use crate::steps::plan::Plan;
use crate::steps::shard::{WAVE_SITES, WAVE_WEIGHT};
use crate::steps::{Run, finished};

/// The tasks of a pass that one machine runs together. Each sorts some tens of megabytes in memory.
const TASKS: usize = 4;
/// The weight of sites that keeps one more thread busy.
const WEIGHT_PER_THREAD: u64 = 4 << 20;

/// Each has a task and a file for every shard that has a site, and reads all the files of the one before.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::steps) enum Pass {
    /// Deals out the likenesses of a shard's units. It is the end of the mine step.
    Deal,
    /// Tells each site which of its likenesses another has too.
    Compare,
    /// Deals out the pairs that have those.
    Gather,
    /// Tells each site how its pairs fared against their like.
    Dedup,
    /// Stores what each site adds to the output.
    Render,
}

impl Pass {
    fn name(self) -> &'static str {
        match self {
            Self::Deal => "mine-likenesses",
            Self::Compare => "compare",
            Self::Gather => "gather",
            Self::Dedup => "dedup",
            Self::Render => "render",
        }
    }
}

pub(in crate::steps) struct Merge<'a> {
    pub(super) run: &'a Run<'a>,
    /// The languages of each corpus.
    pub(super) corpora: Vec<[Lang; 2]>,
    /// Those that have a file for each corpus.
    pub(super) formats: Vec<Format>,
    /// The shards that have a site. A task is a position among these.
    shards: Vec<usize>,
    pub mined: Vec<StepFile>,
    pub(super) may_repeat: bool,
    /// Hashes of what was mined, and of that with all the settings that change the output.
    keys: [u128; 2],
}

impl<'a> Merge<'a> {
    pub fn new(run: &'a Run, plan: &Plan) -> Self {
        let files = mine::shard_files(run, plan).into_iter().enumerate();
        let (shards, mined): (_, Vec<StepFile>) =
            files.filter_map(|(shard, file)| Some((shard, file?))).unzip();
        let formats = run.settings.formats.iter().copied();
        Self {
            run,
            corpora: run.settings.lang_pairs().collect(),
            formats: formats.filter(|&it| it != Format::DATASET).collect(),
            may_repeat: plan.has_several_pieces(),
            keys: [
                hash(&Vec::from_iter(mined.iter().map(|it| it.key))),
                finished::key(run, &mined),
            ],
            shards,
            mined,
        }
    }

    /// The formats that also have a file of all the corpora.
    pub(super) fn multilingual(&self) -> impl Iterator<Item = Format> {
        self.formats.iter().copied().filter(|it| it.is_multilingual() && self.corpora.len() > 1)
    }

    pub(super) fn tasks(&self) -> Range<usize> {
        0..self.shards.len()
    }

    /// The task that compares all that has this likeness.
    pub(super) fn partition(&self, likeness: u64) -> usize {
        (likeness % self.shards.len() as u64) as usize
    }

    pub(super) fn file(&self, pass: Pass, task: usize) -> StepFile {
        let key = match pass {
            Pass::Deal => hash(&(self.mined[task].key, self.shards.len())),
            Pass::Compare => self.keys[0],
            Pass::Gather | Pass::Dedup => self.keys[1],
            Pass::Render => hash(&(self.keys[1], self.run.settings.crawl.refresh)),
        };
        self.run.work.keep(pass.name(), Some(self.shards[task]), key)
    }

    pub(super) fn files(&self, pass: Pass) -> Vec<StepFile> {
        self.tasks().map(|task| self.file(pass, task)).collect()
    }

    /// The task of a shard, unless it has nothing left to do in this pass.
    fn due(&self, pass: Pass, shard: usize) -> Option<usize> {
        let task = self.shards.binary_search(&shard).ok()?;
        let is_needed = self.may_repeat || pass == Pass::Render;
        (is_needed && !self.file(pass, task).exists()).then_some(task)
    }

    pub fn is_done(&self, pass: Pass, shard: usize) -> bool {
        self.due(pass, shard).is_none()
    }

    /// Runs a pass on one shard, unless that is done.
    pub fn run_one(&self, pass: Pass, shard: usize) -> Result<()> {
        let Some(task) = self.due(pass, shard) else { return Ok(()) };
        self.run.settings.hooks.check()?;
        self.run.threads.install(|| match pass {
            Pass::Deal => likenesses::deal(self, task),
            Pass::Compare => likenesses::compare(self, task),
            Pass::Gather => repeats::gather(self, task),
            Pass::Dedup => repeats::dedup(self, task),
            Pass::Render => render::store(self, task),
        })
    }

    /// Runs what is left of a pass.
    pub(super) fn complete(&self, pass: Pass) -> Result<()> {
        let run = |shards: &[usize]| shards.par_iter().try_for_each(|&it| self.run_one(pass, it));
        // The others hold sites, and keep the threads busy with those.
        let together = if matches!(pass, Pass::Gather | Pass::Render) { 1 } else { TASKS };
        self.shards.chunks(together).try_for_each(run)
    }

    /// Removes the files that hold texts, which serve only until the output is written.
    pub fn clear(&self) -> Result<()> {
        let files = [Pass::Render, Pass::Dedup, Pass::Gather].map(|pass| self.files(pass));
        files.iter().flatten().try_for_each(|file| file.discard())
    }

    /// The pieces of these tasks' shards, in the order of the output.
    pub(super) fn pieces(
        &self,
        tasks: Range<usize>,
    ) -> Result<impl Iterator<Item = Result<Piece<'_>>>> {
        mine::pieces(&self.run.work, &self.mined[tasks])
    }

    /// Hands on the same in waves, which are as many as the threads need and memory allows.
    pub(super) fn in_waves(
        &self,
        tasks: Range<usize>,
        mut job: impl FnMut(&[Piece]) -> Result<()>,
    ) -> Result<()> {
        let helpers = self.run.threads.current_num_threads() as u64 - 1;
        let limit = (helpers * WEIGHT_PER_THREAD).min(WAVE_WEIGHT).min(self.run.weight_limit());
        let (mut wave, mut weight) = (Vec::new(), 0);
        for piece in self.pieces(tasks)? {
            self.run.settings.hooks.check()?;
            let piece = piece?;
            let own = piece.site.weight();
            if !wave.is_empty() && (weight + own >= limit || wave.len() == WAVE_SITES) {
                job(&std::mem::take(&mut wave))?;
                weight = 0;
            }
            weight += own;
            wave.push(piece);
        }
        if wave.is_empty() { Ok(()) } else { job(&wave) }
    }
}
