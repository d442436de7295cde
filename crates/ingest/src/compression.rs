//! Streams in gzip, xz or zstd, told by their first bytes.

use std::io;

use lzma_rust2::XzReader;

use crate::gzip;
use crate::limits::{Allowance, MAX_WINDOW_LOG};
use crate::tape::Tape;

pub(crate) const ZSTD_MAGIC: &[u8] = b"\x28\xb5\x2f\xfd";
const XZ_MAGIC: &[u8] = b"\xfd7zXZ\0";

/// The content of a compressed stream, or else the stream as it was.
pub(crate) fn decompress<'a>(
    mut input: Tape<'a>,
    allowance: &Allowance,
) -> Result<Tape<'a>, Box<Tape<'a>>> {
    let head = input.peek(8);
    // A zstd file may open with a frame to be skipped.
    let is_zstd =
        head.starts_with(ZSTD_MAGIC) || matches!(head, [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..]);
    if head.starts_with(gzip::MAGIC) {
        Ok(Tape::resuming(allowance.spending(gzip::Members::new(input))))
    } else if head.starts_with(XZ_MAGIC) {
        let decoder = XzReader::new_mem_limit(input, true, 1 << (MAX_WINDOW_LOG - 10));
        Ok(Tape::new(allowance.spending(decoder)))
    } else if is_zstd && let Ok(decoder) = zstd_decoder(&mut input) {
        Ok(Tape::new(allowance.spending(zstd::stream::zio::Reader::new(input, decoder))))
    } else {
        Err(Box::new(input))
    }
}

/// A `.warc.zst` file keeps its dictionary, which may itself be compressed, in its first frame.
fn zstd_decoder(input: &mut Tape) -> io::Result<zstd::stream::raw::Decoder<'static>> {
    const MAX_DICTIONARY: u32 = 16 << 20;
    let mut dictionary = Vec::new();
    if let &[0x5d, 0x2a, 0x4d, 0x18, a, b, c, d] = input.peek(8) {
        let size = u32::from_le_bytes([a, b, c, d]).min(MAX_DICTIONARY);
        dictionary = input.peek(8 + size as usize)[8..].to_vec();
        if dictionary.starts_with(ZSTD_MAGIC) {
            dictionary = zstd::bulk::decompress(&dictionary, MAX_DICTIONARY as usize)?;
        }
    }
    let mut decoder = zstd::stream::raw::Decoder::with_dictionary(&dictionary)?;
    decoder.set_parameter(zstd::stream::raw::DParameter::WindowLogMax(MAX_WINDOW_LOG))?;
    Ok(decoder)
}
