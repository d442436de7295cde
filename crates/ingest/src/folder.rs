//! Mirrors and other folders.

use std::collections::VecDeque;
use std::fs::{self, DirEntry, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use diglot_address::site;
use diglot_core::{DRAFT_EXTENSION, Reason};

use crate::bitextor::Columns;
use crate::httrack::{self, Mirror};
use crate::item::Item;
use crate::media::type_by_extension;
use crate::names::{host, name};
use crate::sink::{Flow, Sink};
use crate::stream;

/// The folders, and the pages of each, in which a sign of HTTrack is sought before reading begins.
const SURVEYED: (usize, usize) = (64, 8);

/// Reads a folder that was given, whose address is `url`.
pub(crate) fn read(folder: &Path, url: &str, sink: &mut Sink) -> io::Result<Flow> {
    let root = folder.canonicalize()?;
    if url.starts_with("file:") {
        survey(folder, url, &mut sink.mirror);
    }
    let mut walk = Walk { root: &root, sink, unfollowed: None };
    Ok(walk.folder(folder, entries(folder)?, url, true).and_then(|()| walk.warn_of_links()))
}

/// Shows `mirror` the heads of some pages near the top, since the first to be read may say nothing
/// of where they are from. What cannot be read here is reported when its turn comes.
fn survey(folder: &Path, url: &str, mirror: &mut Mirror) {
    let mut folders = VecDeque::from([(folder.to_owned(), url.to_owned())]);
    for _ in 0..SURVEYED.0 {
        let Some((folder, url)) = folders.pop_front() else { return };
        let mut pages = 0;
        for entry in entries(&folder).unwrap_or_default() {
            let (path, Ok(kind)) = (entry.path(), entry.file_type()) else { continue };
            let url = format!("{url}/{}", name(&path));
            if kind.is_dir() && folders.len() < SURVEYED.0 {
                folders.push_back((path, url));
            } else if kind.is_file()
                && pages < SURVEYED.1
                && type_by_extension(&url) == Some("text/html")
            {
                pages += 1;
                let mut head = Vec::new();
                let read = |file: File| file.take(httrack::HEAD as u64).read_to_end(&mut head);
                if File::open(path).and_then(read).is_ok() {
                    mirror.learn_root(&url, &head);
                }
            }
        }
    }
}

struct Walk<'a, 'b> {
    root: &'a Path,
    sink: &'a mut Sink<'b>,
    /// The first link that leads out of the folder, and how many do.
    unfollowed: Option<(PathBuf, u64)>,
}

impl Walk<'_, '_> {
    /// In a mirror that someone else made, such a link could put a private file into the corpus.
    fn warn_of_links(self) -> Flow {
        let Some((first, count)) = self.unfollowed else { return Ok(()) };
        self.sink.send(Item::Warning(format!(
            "{}: a link that leads out of the folder is not followed ({count} in all); \
             name what it leads to as an input, or copy the folder with `cp -rL`",
            first.display()
        )))
    }

    fn folder(
        &mut self,
        path: &Path,
        mut entries: Vec<DirEntry>,
        url: &str,
        is_root: bool,
    ) -> Flow {
        if let Some(columns) = Columns::find(path) {
            columns.read(self.sink)?;
            entries.retain(|entry| !Columns::includes(&entry.path()));
        }
        for entry in entries {
            let (path, name) = (entry.path(), name(&entry.path()));
            // Within a host's folder, `socket.io` is a path.
            let fits = |host: &String| url.starts_with("file:") || site(host) == site(url);
            let host =
                is_root.then(|| host(&name)).flatten().filter(|it| path.is_dir() && fits(it));
            let url = host.map_or_else(|| format!("{url}/{name}"), |host| format!("http://{host}"));
            (self.visit(&entry, &url))
                .unwrap_or_else(|cause| self.sink.fail(&path.to_string_lossy(), 0, cause))?;
        }
        Ok(())
    }

    fn visit(&mut self, entry: &DirEntry, url: &str) -> io::Result<Flow> {
        let (path, kind) = (entry.path(), entry.file_type()?);
        let is_inside = || path.canonicalize().is_ok_and(|real| real.starts_with(self.root));
        if kind.is_dir() && entry.file_name() == "node_modules" {
            Ok(self.sink.lose(Reason::NotText, url, "a folder of other people's packages"))
        } else if kind.is_dir() {
            Ok(self.folder(&path, entries(&path)?, url, false))
        } else if kind.is_symlink() && !is_inside() {
            self.unfollowed.get_or_insert((path, 0)).1 += 1;
            Ok(self.sink.lose(Reason::NotText, url, "a link that leads out of the folder"))
        } else if kind.is_file() || path.is_file() {
            stream::read_file(&path, url, false, self.sink)
        } else {
            let detail = "not a file, nor a link to one";
            Ok(self.sink.lose(Reason::NotText, url, detail))
        }
    }
}

/// What a folder holds, by name but with HTTrack's list first, without hidden entries such as `.git`.
fn entries(folder: &Path) -> io::Result<Vec<DirEntry>> {
    let mut entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    entries.retain(|entry| entry.path().extension().is_none_or(|it| it != DRAFT_EXTENSION));
    entries.sort_by_cached_key(|entry| (entry.file_name() != "hts-cache", entry.file_name()));
    Ok(entries)
}
