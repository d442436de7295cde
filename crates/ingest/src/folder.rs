//! Mirrors and other folders.

use std::fs::{self, DirEntry};
use std::io;
use std::path::Path;

use diglot_address::site;
use diglot_core::Reason;

use crate::bitextor::Columns;
use crate::names::{host, name};
use crate::sink::{Flow, Sink};
use crate::stream;

/// Reads a folder that was given, whose address is `url`.
pub(crate) fn read(folder: &Path, url: &str, sink: &mut Sink) -> io::Result<Flow> {
    let root = folder.canonicalize()?;
    Ok(Walk { root: &root, sink }.folder(folder, entries(folder)?, url, true))
}

struct Walk<'a, 'b> {
    root: &'a Path,
    sink: &'a mut Sink<'b>,
}

impl Walk<'_, '_> {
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
        if kind.is_dir() {
            Ok(self.folder(&path, entries(&path)?, url, false))
        } else if kind.is_file() || (path.is_file() && path.canonicalize()?.starts_with(self.root))
        {
            stream::read_file(&path, url, false, self.sink)
        } else {
            let detail = "not a file, nor a link to a file inside the folder";
            Ok(self.sink.lose(Reason::NotText, url, detail))
        }
    }
}

/// What a folder holds, by name but with HTTrack's list first, without hidden entries such as `.git`.
fn entries(folder: &Path) -> io::Result<Vec<DirEntry>> {
    let mut entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    entries.sort_by_cached_key(|entry| (entry.file_name() != "hts-cache", entry.file_name()));
    Ok(entries)
}
