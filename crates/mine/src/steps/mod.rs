//! A run of `mine`, a module a step: fetch, read, plan, learn, mine and merge.
//!
//! `whole` takes them in turn. `task` runs any one of them on one shard, for a cluster.

mod again;
mod corrections;
mod fetch;
mod finished;
mod given;
mod joins;
mod learn;
mod merge;
mod mine;
mod plan;
mod read;
mod remarks;
mod retry;
mod run;
mod settle;
mod shard;
mod site;
mod spill;
mod split;
mod started;
mod task;
mod twins;
mod versions;
mod whole;

pub use self::again::FinishedRun;
pub(crate) use self::retry::reopen;
pub(crate) use self::run::{DEFAULT_MEMORY, Run};
pub(crate) use self::started::Started;
pub use self::task::{Task, run_task};
pub(crate) use self::task::{check_for_cluster, progress};
pub use self::whole::mine;
