//! Who made a crawl whose records do not say.

use std::path::{Path, PathBuf};

use diglot_job::{Error, Result};

/// The extensions that say how a crawl is stored. Other dots may belong to a host's name.
const EXTENSIONS: &str = "arc cdr gz json jsonl lett ndjson tar tgz wacz warc wet xz zip zst";

/// A team for each input.
pub(super) fn of(inputs: &[PathBuf], given: &[String]) -> Result<Vec<String>> {
    match given {
        _ if given.iter().any(|team| team.trim().is_empty()) => {
            Err(Error::Settings("--team needs a name".into()))
        }
        [] => Ok(by_name(inputs)),
        [team] => Ok(vec![team.clone(); inputs.len()]),
        _ if given.len() == inputs.len() => Ok(given.to_vec()),
        _ => Err(Error::Settings(format!(
            "--team names {} teams for {} inputs; give one for all, or one for each",
            given.len(),
            inputs.len()
        ))),
    }
}

/// Inputs of the same name, such as `a/crawl.warc` and `b/crawl.warc`, go by their paths.
fn by_name(inputs: &[PathBuf]) -> Vec<String> {
    let mut counts = foldhash::HashMap::<String, usize>::default();
    inputs.iter().for_each(|input| *counts.entry(name(input)).or_default() += 1);
    let team = |input: &PathBuf| match name(input) {
        name if counts[&name] == 1 => name,
        _ => input.to_string_lossy().into_owned(),
    };
    inputs.iter().map(team).collect()
}

fn name(input: &Path) -> String {
    if input == "-" {
        return "stdin".into();
    }
    let file = input.file_name().unwrap_or(input.as_os_str()).to_string_lossy();
    let mut name = &*file;
    while let Some((stem, extension)) = name.rsplit_once('.')
        && !stem.is_empty()
        && EXTENSIONS.split(' ').any(|known| known.eq_ignore_ascii_case(extension))
    {
        name = stem;
    }
    name.to_owned()
}
