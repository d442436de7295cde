//! Scans are read by an installed Tesseract.

pub(crate) mod hocr;
mod models;

use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc;
use std::time::Duration;
use std::{fs, thread};

use diglot_core::{Draft, Lang, Reason};
use rayon::prelude::*;
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use self::models::Models;
use crate::protocol::{Failure, Picture, Recognised};

const PROGRAM: &str = "tesseract";
/// For one page, which takes seconds unless it is noise.
const DEADLINE: Duration = Duration::from_secs(300);

/// Tesseract, with the models of some languages.
pub struct Ocr {
    models: Models,
    /// Changes with the program and the models.
    pub stamp: u64,
    folder: PathBuf,
    /// The pages that have been read, and all that have been found so far.
    counts: [AtomicU64; 2],
}

impl Ocr {
    /// Finds the program and a model for each language, or says what to install. What it reads is
    /// kept in `folder`. It needs to `identify` languages, to choose among the models.
    pub fn new(
        langs: &[Lang],
        identify: fn(&str) -> Lang,
        folder: PathBuf,
    ) -> Result<Self, String> {
        let ask = |flag| {
            let output = Command::new(PROGRAM).arg(flag).stdin(Stdio::null()).output();
            output.map(|output| String::from_utf8_lossy(&output.stdout).into_owned()).map_err(
                |cause| {
                    format!(
                        "--ocr cannot run `{PROGRAM}`: {cause}; on Debian, install tesseract-ocr"
                    )
                },
            )
        };
        let models = Models::new(langs, &ask("--list-langs")?, identify)?;
        let version = ask("--version")?.lines().next().unwrap_or_default().to_owned();
        let stamp = xxh3_64(format!("{version} {}", models.all()).as_bytes());
        Ok(Self { models, stamp, folder, counts: Default::default() })
    }

    /// How many pages have been read, and how many were found that need it.
    pub fn progress(&self) -> [u64; 2] {
        self.counts.each_ref().map(|count| count.load(Ordering::Relaxed))
    }

    /// Reads some pages of a PDF, on as many threads of the current pool as are free.
    pub(crate) fn recognise(
        &self,
        pdf: &[u8],
        pages: &[u32],
        draw: impl Fn(u32) -> Result<Option<Picture>, Failure> + Sync,
    ) -> Result<Vec<Recognised>, Failure> {
        let file = xxh3_128(pdf);
        self.counts[1].fetch_add(pages.len() as u64, Ordering::Relaxed);
        let read = |page: u32, models: &str| -> Result<Option<String>, Failure> {
            let key = xxh3_64(format!("{} {models} {page}", self.stamp).as_bytes());
            let path = self.folder.join(format!("{file:032x}-{key:016x}.hocr"));
            if let Some(hocr) = fs::read_to_string(&path).ok().filter(|it| hocr::is_whole(it)) {
                return Ok(Some(hocr));
            }
            let Some(picture) = draw(page)? else { return Ok(None) };
            let hocr = read_upright(picture, models).map_err(|cause| {
                Failure::passing(Reason::Scan, format!("{PROGRAM} failed on page {page}: {cause}"))
            })?;
            // Without the cache, the page is only read again.
            _ = fs::create_dir_all(&self.folder);
            _ = Draft::write_file(path, hocr.as_bytes());
            Ok(Some(hocr))
        };
        let fitting = |hocr: &String| self.models.fitting(&hocr::texts(hocr));
        // Most pages are in the language of the middle one, and so are read only once.
        let all = self.models.all();
        let usual = read(pages[pages.len() / 2], &all)?.as_ref().map_or(all, fitting);
        let recognise = |&page: &u32| {
            let mut hocr = read(page, &usual)?;
            if let Some(own) = hocr.as_ref().map(fitting).filter(|own| *own != usual) {
                hocr = read(page, &own)?;
            }
            self.counts[0].fetch_add(1, Ordering::Relaxed);
            Ok(hocr.map(|hocr| Recognised { page, hocr }))
        };
        pages.par_iter().with_max_len(1).map(recognise).filter_map(Result::transpose).collect()
    }
}

/// Turns a page that cannot be read, since it may have been scanned sideways or upside down.
fn read_upright(mut picture: Picture, models: &str) -> io::Result<String> {
    let mut hocr = run(&picture, models)?;
    for _ in 0..3 {
        if hocr::glyphs(&hocr).is_some() {
            break;
        }
        let Picture { pixels, width, .. } = &picture;
        let column = |x| pixels.chunks_exact(*width).rev().map(move |row| row[x]);
        let turned = (0..*width).flat_map(column).collect();
        picture = Picture { width: (pixels.len() / width).max(1), pixels: turned, ..picture };
        hocr = run(&picture, models)?;
    }
    Ok(hocr)
}

fn run(Picture { pixels, width, dpi }: &Picture, models: &str) -> io::Result<String> {
    let pgm = [format!("P5 {width} {} 255\n", pixels.len() / width).as_bytes(), pixels].concat();
    let mut command = Command::new(PROGRAM);
    command.args(["-", "-", "-l", models, "--dpi", &dpi.to_string()]);
    // Its own threads cost more than they gain, and the pages run in parallel anyway.
    command.args(["-c", "tessedit_create_hocr=1"]).env("OMP_THREAD_LIMIT", "1");
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    let (input, output) = (child.stdin.take(), child.stdout.take());
    let (done, result) = mpsc::channel();
    thread::Builder::new().spawn(move || {
        let mut hocr = String::new();
        _ = input.map(|mut pipe| pipe.write_all(&pgm));
        _ = output.map(|mut pipe| pipe.read_to_string(&mut hocr));
        done.send(hocr)
    })?;
    let hocr = result.recv_timeout(DEADLINE);
    _ = child.kill().and_then(|()| child.wait());
    let hocr =
        hocr.map_err(|_| io::Error::other(format!("it took over {} s", DEADLINE.as_secs())))?;
    if hocr::is_whole(&hocr) { Ok(hocr) } else { Err(io::Error::other("it gave no result")) }
}
