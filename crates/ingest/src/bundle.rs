//! Zip and tar files. Entries are read where they lie: a name only ever becomes an address.

use std::io::{self, BufRead, Read, Seek};

use diglot_core::Reason;
use flate2::bufread::DeflateDecoder;
use memchr::memmem;
use zip::ZipArchive;

use crate::limits::MAX_RECORD;
use crate::sink::{Damage, Flow, Sink};
use crate::source::Source;
use crate::tape::Tape;
use crate::{httrack, names, stream};

pub(crate) const ZIP_MAGIC: &[u8] = b"PK\x03\x04";

const TAR_BLOCK: usize = 512;

/// Where in a tar header `ustar` stands.
const TAR_MARK_AT: usize = 257;

/// The size of the largest tar entry whose end is checked before it is read.
const MAX_CHECKED_ENTRY: u64 = 16 << 20;

/// The most bytes of a tar entry that describes the next.
const MAX_TAR_EXTENSION: u64 = 1 << 20;

const LINK: &str = "a link or a device, which is not followed";

fn read_entry(
    content: impl Read,
    name: &[u8],
    is_file: bool,
    archive: Source,
    sink: &mut Sink,
) -> Flow {
    let parts = name.split(|byte| b"/\\".contains(byte));
    let path: Vec<_> =
        parts.filter(|part| !matches!(*part, b"" | b"." | b"..")).map(names::escape).collect();
    if path.is_empty() || path.iter().any(|part| part.starts_with('.') || part == "__MACOSX") {
        return Ok(());
    }
    let place = &format!("{}/{}", archive.place, path.join("/"));
    let url = &names::entry(archive.url, &path);
    if !is_file {
        return sink.lose(Reason::NotText, url, LINK);
    }
    let source =
        Source { place, url, named: false, packed: true, layers: archive.layers + 1, ..archive };
    stream::read(Tape::new(content), source, sink)
}

/// Whether a zip file is an office document or an EPUB.
pub(crate) fn is_document(zip: &ZipArchive<impl Read + Seek>) -> bool {
    let marks = ["[Content_Types].xml", "word/document.xml", "mimetype", "META-INF/container.xml"];
    marks.iter().any(|name| zip.index_for_name(name).is_some())
}

pub(crate) fn read_zip(
    mut zip: ZipArchive<impl Read + Seek>,
    source: Source,
    sink: &mut Sink,
) -> Flow {
    let is_wacz = zip.index_for_name("datapackage.json").is_some()
        && zip.file_names_raw().any(|name| name.starts_with(b"archive/"));
    let mut order: Vec<_> = (zip.file_names_raw().enumerate())
        .filter(|(_, name)| !name.ends_with(b"/") && (!is_wacz || name.starts_with(b"archive/")))
        .map(|(index, name)| (!name.ends_with(httrack::LIST.as_bytes()), name.to_vec(), index))
        .collect();
    order.sort();
    for (_, name, index) in order.into_iter().take_while(|_| !source.allowance.is_spent()) {
        match zip.by_index(index) {
            Ok(entry) => {
                let is_file = !entry.is_symlink();
                read_entry(source.allowance.spending(entry), &name, is_file, source, sink)?;
            }
            Err(cause) => {
                let place = format!("{}/{}", source.place, String::from_utf8_lossy(&name));
                sink.lose(Reason::Damaged, &place, &cause.to_string())?;
            }
        }
    }
    Ok(())
}

/// Reads a zip file by the header before each entry, when its directory is lost or out of reach.
pub(crate) fn scan_zip(input: &mut Tape, source: Source, sink: &mut Sink) -> Flow {
    const HEADER: usize = 30;
    while input.skip_to(ZIP_MAGIC) {
        let Ok(header) = <[u8; HEADER]>::try_from(input.peek(HEADER)) else { break };
        let field = |at: usize| usize::from(u16::from_le_bytes([header[at], header[at + 1]]));
        let (has_trailer, method, size) =
            (field(6) & 8 != 0, field(8), field(18) | field(20) << 16);
        let start = HEADER + field(26) + field(28);
        let name = input.peek(start).get(HEADER..start).map(|rest| rest[..field(26)].to_vec());
        let Some(name) = name.filter(|name| matches!(method, 0 | 8) && !name.ends_with(b"/"))
        else {
            input.consume(1);
            continue;
        };
        input.consume(start);
        if method == 8 {
            let content = source.allowance.spending(DeflateDecoder::new(&mut *input));
            read_entry(content, &name, true, source, sink)?;
        } else {
            let trailer = |bytes: &[u8]| memmem::find(bytes, b"PK\x07\x08");
            let size = if has_trailer { input.find(MAX_RECORD, trailer) } else { Some(size) };
            read_entry(
                Exactly(input.take(size.unwrap_or(usize::MAX) as u64)),
                &name,
                true,
                source,
                sink,
            )?;
        }
    }
    Ok(())
}

pub(crate) fn is_tar(head: &[u8]) -> bool {
    tar_header(head).is_some()
}

fn tar_header(bytes: &[u8]) -> Option<tar::Header> {
    let header = tar::Header::from_byte_slice(bytes.get(..TAR_BLOCK)?);
    let stated = header.cksum().ok()?;
    let mut header = header.clone();
    header.set_cksum();
    (header.cksum().ok()? == stated).then_some(header)
}

/// The tar crate's own reader ends at the first bad header, so only its headers are used.
pub(crate) fn read_tar(input: &mut Tape, source: Source, sink: &mut Sink) -> Flow {
    let (mut damage, mut astray, mut long_name) = (Damage::default(), false, None);
    loop {
        let offset = input.offset();
        let block = input.peek(TAR_BLOCK);
        let (length, is_blank) = (block.len(), block.iter().all(|&byte| byte == 0));
        let Some((size, header)) =
            tar_header(block).and_then(|it| Some((it.entry_size().ok()?, it)))
        else {
            if length == 0 {
                let Some(fault) = input.take_fault() else {
                    return sink.report(source.place, damage);
                };
                damage.note(offset, fault);
            } else if !is_blank && !astray {
                damage.note(offset, io::Error::other("no entry starts where one should"));
            }
            astray |= !is_blank;
            // Bytes may be missing, so the next header is sought by its mark and not by counting.
            let mark = input
                .peek(2 * TAR_BLOCK)
                .get(TAR_MARK_AT + 1..)
                .and_then(|it| memmem::find(it, b"ustar"));
            input.consume(mark.filter(|_| astray).map_or(length, |at| at + 1));
            continue;
        };
        astray = false;
        input.consume(TAR_BLOCK);
        if let Some(next) = swallowed_header(input, size) {
            damage.note(offset, io::Error::other("an entry is shorter than its stated size"));
            input.consume(next);
            long_name = None;
            continue;
        }
        let (kind, mut content) = (header.entry_type(), Exactly(input.take(size)));
        if kind.is_gnu_longname() || kind.is_pax_local_extensions() {
            let mut bytes = Vec::new();
            if let Err(cause) = content.by_ref().take(MAX_TAR_EXTENSION).read_to_end(&mut bytes) {
                damage.note(offset, cause);
            }
            let mut fields = tar::PaxExtensions::new(&bytes).map_while(Result::ok);
            long_name = match kind.is_gnu_longname() {
                true => bytes.split(|&byte| byte == 0).next().map(<[u8]>::to_vec),
                false => {
                    fields.find(|it| it.key_bytes() == b"path").map(|it| it.value_bytes().to_vec())
                }
            };
        } else if !kind.is_gnu_longlink() && !kind.is_pax_global_extensions() {
            let name = long_name.take().unwrap_or_else(|| header.path_bytes().into_owned());
            if !kind.is_dir() {
                read_entry(&mut content, &name, kind.is_file(), source, sink)?;
            }
        }
        let rest = content.0.limit().saturating_add(size.wrapping_neg() % TAR_BLOCK as u64);
        if let Err(cause) = io::copy(&mut input.take(rest), &mut io::sink()) {
            damage.note(offset, cause);
        }
    }
}

/// Where the next header lies, if an entry of `size` bytes has lost some and would run over it.
fn swallowed_header(input: &mut Tape, size: u64) -> Option<usize> {
    let padded =
        (size <= MAX_CHECKED_ENTRY).then(|| (size as usize).next_multiple_of(TAR_BLOCK))?;
    let ahead = input.peek(padded + TAR_BLOCK);
    let is_sound = |after: &[u8]| is_tar(after) || after.iter().all(|&byte| byte == 0);
    if ahead.get(padded..).is_some_and(is_sound) {
        return None;
    }
    let starts = memmem::find_iter(ahead, b"ustar").filter_map(|at| at.checked_sub(TAR_MARK_AT));
    starts.take_while(|&start| start < padded).find(|&start| is_tar(&ahead[start..]))
}

/// An entry of a known size, for which an early end is an error.
struct Exactly<R>(io::Take<R>);

impl<R: Read> Read for Exactly<R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        match self.0.read(into)? {
            0 if self.0.limit() > 0 && !into.is_empty() => {
                Err(io::Error::new(io::ErrorKind::UnexpectedEof, "the entry is cut short"))
            }
            read => Ok(read),
        }
    }
}
