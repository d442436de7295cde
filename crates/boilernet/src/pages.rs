//! Pages to learn from: labelled HTML files, and JSON Lines of pages with their gold text.

use std::fs;
use std::path::{Path, PathBuf};

use diglot_address::site;
use serde::Deserialize;

use crate::files::{Result, fault, read};

pub struct TrainingPage {
    /// What a split calls it: its file's name, or its record's `id` or else `url`.
    pub name: String,
    /// Pages of one site share a template, so they must not stand on both sides of a split.
    pub site: String,
    pub html: String,
    /// Its main text. Without it, its markup must carry labels.
    pub text: Option<String>,
}

#[derive(Deserialize)]
struct Record {
    id: Option<serde_json::Value>,
    url: Option<String>,
    html: String,
    text: String,
}

/// The pages of a file, or of the files in a folder. A bad record is a warning.
pub fn of_input(input: &Path, warn: &dyn Fn(String)) -> Result<Vec<TrainingPage>> {
    let mut files: Vec<PathBuf> = vec![input.to_owned()];
    if input.is_dir() {
        let entries = fs::read_dir(input).map_err(|cause| fault(input, cause))?;
        files = entries
            .flatten()
            .map(|entry| entry.path())
            .filter(|file| is_page(file) || is_records(file))
            .collect();
        files.sort();
    }
    let mut pages = Vec::new();
    for file in &files {
        if is_records(file) {
            pages.extend(records(file, warn)?);
        } else {
            let name = file.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let html = diglot_extract::decode_page(&read(file)?);
            pages.push(TrainingPage { site: name.clone(), name, html, text: None });
        }
    }
    if pages.is_empty() {
        Err(fault(input, "there are no HTML files or records here"))
    } else {
        Ok(pages)
    }
}

fn is_page(file: &Path) -> bool {
    file.extension().is_some_and(|it| {
        ["html", "htm", "xhtml"].iter().any(|known| it.eq_ignore_ascii_case(known))
    })
}

fn is_records(file: &Path) -> bool {
    file.file_name().is_some_and(|name| name.to_string_lossy().contains(".json"))
}

fn records(file: &Path, warn: &dyn Fn(String)) -> Result<Vec<TrainingPage>> {
    let text = diglot_ingest::Text::open(file)
        .and_then(std::io::read_to_string)
        .map_err(|cause| fault(file, cause))?;
    let lines = text.split('\n').zip(1..).filter(|(line, _)| !line.trim().is_empty());
    let pages = lines.filter_map(|(line, number)| {
        let skip = |cause: &serde_json::Error| {
            warn(format!("{}: skipped line {number}: {cause}", file.display()))
        };
        let Record { id, url, html, text } = serde_json::from_str(line).inspect_err(skip).ok()?;
        let id = id.map(|id| id.as_str().map_or_else(|| id.to_string(), str::to_owned));
        let name = id.or(url.clone()).unwrap_or_else(|| format!("{}:{number}", file.display()));
        Some(TrainingPage {
            site: url.map_or_else(|| name.clone(), |url| site(&url)),
            name,
            html,
            text: Some(text),
        })
    });
    Ok(pages.collect())
}
