//! Weight files in the safetensors format: a length, a JSON header, then the tensors' bytes.
//!
//! The `safetensors` crate wants the whole file as one slice. A multilingual model's file is mostly
//! its token table (384 of MiniLM's 471 MB), of which a site uses a few rows, so this reads on demand.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use serde::Deserialize;

/// The format's own limit on the header.
const MAX_HEADER: u64 = 100_000_000;

/// Why a weight file could not be read.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct WeightsError {
    path: PathBuf,
    cause: String,
}

#[derive(Deserialize)]
struct Tensor {
    dtype: String,
    shape: Vec<usize>,
    data_offsets: [u64; 2],
}

/// An open weight file. Tensors of F32, F16 and BF16 are all read as `f32`.
pub struct Weights {
    path: PathBuf,
    file: Mutex<File>,
    /// Where the tensors' bytes start.
    data: u64,
    tensors: BTreeMap<String, Tensor>,
}

impl Weights {
    /// Reads the header, and checks that the file is as long as it says.
    pub fn open(path: &Path) -> Result<Self, WeightsError> {
        Self::read_header(path)
            .map_err(|cause| WeightsError { path: path.into(), cause: cause.to_string() })
    }

    fn read_header(path: &Path) -> io::Result<Self> {
        let mut file = File::open(path)?;
        let (size, mut length) = (file.metadata()?.len(), [0; 8]);
        let whole = file.read_exact(&mut length).is_ok();
        let length = u64::from_le_bytes(length);
        if !whole || length > MAX_HEADER {
            return Err(io::Error::other("not a safetensors file"));
        }
        let mut header = Vec::new();
        (&file).take(length).read_to_end(&mut header)?;
        let damaged = |error| io::Error::other(format!("damaged safetensors header: {error}"));
        let mut header: serde_json::Map<_, _> = serde_json::from_slice(&header).map_err(damaged)?;
        header.remove("__metadata__");
        let tensors: BTreeMap<String, Tensor> =
            serde_json::from_value(header.into()).map_err(damaged)?;
        let data = 8 + length;
        if tensors.values().any(|tensor| tensor.data_offsets[1] > size.saturating_sub(data)) {
            return Err(io::Error::other("the file is cut short"));
        }
        Ok(Self { path: path.into(), file: Mutex::new(file), data, tensors })
    }

    /// The names of the tensors, in order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.tensors.keys().map(String::as_str)
    }

    /// The shape of a tensor, if the file has it.
    pub fn shape(&self, name: &str) -> Option<&[usize]> {
        self.tensors.get(name).map(|tensor| &tensor.shape[..])
    }

    /// A whole tensor, which must have this shape.
    pub fn read(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>, WeightsError> {
        let (tensor, _) = self.tensor(name)?;
        if tensor.shape != shape {
            return Err(self.error(format!("{name} has shape {:?}, not {shape:?}", tensor.shape)));
        }
        self.values(name, 0, shape.iter().product())
    }

    /// One row of a matrix.
    pub fn row(&self, name: &str, row: usize) -> Result<Vec<f32>, WeightsError> {
        match self.tensor(name)?.0.shape[..] {
            [rows, width] if row < rows => self.values(name, row * width, width),
            _ => Err(self.error(format!("{name} has no row {row}"))),
        }
    }

    /// A sound tensor's description, and the bytes in each of its values.
    fn tensor(&self, name: &str) -> Result<(&Tensor, usize), WeightsError> {
        let tensor =
            self.tensors.get(name).ok_or_else(|| self.error(format!("{name} is missing")))?;
        let size = match tensor.dtype.as_str() {
            "F32" => 4,
            "F16" | "BF16" => 2,
            other => return Err(self.error(format!("{name} is {other}, not F32, F16 or BF16"))),
        };
        let [start, end] = tensor.data_offsets;
        let bytes = tensor.shape.iter().try_fold(size as u64, |all, &n| all.checked_mul(n as u64));
        if bytes.is_none_or(|bytes| bytes == 0 || Some(bytes) != end.checked_sub(start)) {
            return Err(self.error(format!("{name} is empty, or not as long as its shape says")));
        }
        Ok((tensor, size))
    }

    fn values(&self, name: &str, first: usize, count: usize) -> Result<Vec<f32>, WeightsError> {
        let (tensor, size) = self.tensor(name)?;
        let mut bytes = vec![0; count * size];
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(self.data + tensor.data_offsets[0] + (first * size) as u64))
            .and_then(|_| file.read_exact(&mut bytes))
            .map_err(|error| self.error(error.to_string()))?;
        drop(file);
        let halves = bytes.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair));
        Ok(match tensor.dtype.as_str() {
            "F16" => halves.map(from_f16).collect(),
            "BF16" => halves.map(|bits| f32::from_bits(u32::from(bits) << 16)).collect(),
            _ => bytes.as_chunks().0.iter().map(|&four| f32::from_le_bytes(four)).collect(),
        })
    }

    fn error(&self, cause: String) -> WeightsError {
        WeightsError { path: self.path.clone(), cause }
    }
}

fn from_f16(bits: u16) -> f32 {
    let widened = u32::from(bits & 0x7fff) << 13;
    // The exponents' biases differ by 112, and multiplying gets subnormal numbers right too.
    let magnitude = match bits & 0x7c00 {
        0x7c00 => f32::from_bits(widened | 0x7f80_0000),
        _ => f32::from_bits(widened) * f32::from_bits((127 + 112) << 23),
    };
    if bits & 0x8000 == 0 { magnitude } else { -magnitude }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A file with one matrix, `t`, of two rows and two columns.
    fn file(dtype: &str, data: &[u8]) -> Vec<u8> {
        let tensor =
            serde_json::json!({"dtype": dtype, "shape": [2, 2], "data_offsets": [0, data.len()]});
        let header = serde_json::json!({"__metadata__": {"format": "pt"}, "t": tensor}).to_string();
        [&(header.len() as u64).to_le_bytes(), header.as_bytes(), data].concat()
    }

    fn open(bytes: &[u8]) -> Result<Weights, WeightsError> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        Weights::open(file.path())
    }

    #[test]
    fn every_float_type_gives_the_same_values() {
        let values = [1.0, -2.5, 0.0, 1.0 / 16_777_216.0];
        for (dtype, data) in [
            ("F32", values.map(f32::to_le_bytes).concat()),
            ("F16", [0x3c00, 0xc100, 0, 1].map(u16::to_le_bytes).concat()),
            ("BF16", [0x3f80, 0xc020, 0, 0x3380].map(u16::to_le_bytes).concat()),
        ] {
            let weights = open(&file(dtype, &data)).unwrap();
            assert_eq!(weights.read("t", &[2, 2]).unwrap(), values, "{dtype}");
            assert_eq!(weights.row("t", 1).unwrap(), values[2..], "{dtype}");
        }
    }

    #[test]
    fn bad_files_are_errors() {
        let whole = file("F32", &[0; 16]);
        assert!((0..whole.len()).all(|length| open(&whole[..length]).is_err()));
        assert!(open(b"version https://git-lfs").is_err());
        let weights = open(&whole).unwrap();
        assert!(weights.read("t", &[4]).is_err() && weights.read("u", &[2, 2]).is_err());
        assert!(weights.row("t", 2).is_err());
        for bad in [file("F32", &[0; 12]), file("I32", &[0; 16])] {
            assert!(open(&bad).unwrap().row("t", 0).is_err());
        }
    }
}
