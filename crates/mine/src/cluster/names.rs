//! How logs and sets of shards are written.

use std::path::{Path, PathBuf};

use crate::steps::Task;

pub const LOGS: &str = "logs";

/// The log of a task of the array that starts at the shard `first`.
pub fn log(output: &Path, task: Task, first: usize, number: impl std::fmt::Display) -> PathBuf {
    output.join(LOGS).join(match (task.is_sharded(), first) {
        (false, _) => format!("{task}.log"),
        (true, 0) => format!("{task}-{number}.log"),
        (true, _) => format!("{task}-{first}+{number}.log"),
    })
}

/// Numbers in order, as Slurm and people write them: `0-3,7`.
pub fn ranges(numbers: &[usize]) -> String {
    let runs = numbers.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    runs.collect::<Vec<_>>().join(",")
}
