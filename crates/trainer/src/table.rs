//! The second step of the word table: each vector becomes 128 bits.
//!
//! The vectors are centred, cut to their principal components and whitened. They are then turned so
//! that their signs lose the least, by iterative quantisation (Gong and Lazebnik, 2011), and only
//! the signs are kept.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use diglot_core::for_each_word;
use diglot_nn::{Matrix, product};
use diglot_words::{BITS, Code, Piece, Table};

use crate::read_text;
use crate::vectors::{SPELLINGS, VECTORS, WIDTH};

const COMPONENTS: usize = BITS as usize;
/// Rounds of the orthogonal iteration that finds the components, and of the quantisation.
const ROUNDS: [usize; 2] = [150, 40];
/// The rarity of a piece that no text has.
const RAREST: f32 = 11.0;

/// Packs the vectors in `folder`. The `texts`, one for each language, tell which pieces are common.
pub fn pack(folder: &Path, texts: &[PathBuf]) -> Result<Vec<u8>> {
    let spellings = read_text(&folder.join(SPELLINGS))?;
    let spellings: Vec<&str> = spellings.lines().collect();
    let bytes = fs::read(folder.join(VECTORS))?;
    let mut vectors: Vec<f32> =
        bytes.as_chunks().0.iter().map(|&b| f32::from_le_bytes(b)).collect();
    ensure!(vectors.len() == spellings.len() * WIDTH, "{} is unfinished", folder.display());
    let rarities = rarities(&spellings, texts)?;

    // Most pieces are rare names and fragments, which should not choose the components.
    let is_used = |&(_, &rarity): &(&[f32], &f32)| rarity < RAREST;
    let used = |vectors: &[f32]| -> Vec<f32> {
        vectors.chunks(WIDTH).zip(&rarities).filter(is_used).flat_map(|it| it.0).copied().collect()
    };
    let mean = mean(&used(&vectors));
    vectors.iter_mut().zip(mean.iter().cycle()).for_each(|(value, mean)| *value -= mean);
    let projection = projection(&used(&vectors));
    let projected = dots(&vectors, &projection, WIDTH);

    let signs = |half: &[f32]| half.iter().fold(0, |bits, &x| bits << 1 | u64::from(x > 0.0));
    let codes = projected.chunks(COMPONENTS).map(|row| Code([&row[..64], &row[64..]].map(signs)));
    let pieces = codes.zip(rarities).map(|(code, rarity)| Piece { code, rarity });
    Ok(Table::pack(spellings.into_iter().zip(pieces)))
}

/// The [`Piece::rarity`] of each spelling.
fn rarities(spellings: &[&str], texts: &[PathBuf]) -> Result<Vec<f32>> {
    /// Added to each text's length, since a short text makes every word in it look common.
    const PADDING: f32 = 20_000.0;
    let numbered = |number| Piece { code: Code([number, 0]), rarity: 0.0 };
    let bytes = Table::pack(spellings.iter().copied().zip((0..).map(numbered)));
    let (table, mut rarities) = (Table::new(&bytes), vec![RAREST; spellings.len()]);
    for path in texts {
        let (mut counts, mut total) = (HashMap::<u64, f32>::new(), PADDING);
        for_each_word(&read_text(path)?.to_lowercase(), |word| {
            table.pieces(word).for_each(|(_, it)| *counts.entry(it.code.0[0]).or_default() += 1.0);
            total += 1.0;
        });
        for (number, count) in counts {
            rarities[number as usize] = rarities[number as usize].min((total / count).ln());
        }
    }
    Ok(rarities)
}

fn mean(vectors: &[f32]) -> Vec<f32> {
    let sum = |k: usize| vectors[k..].iter().step_by(WIDTH).map(|&x| f64::from(x)).sum::<f64>();
    (0..WIDTH).map(|k| sum(k) as f32 / (vectors.len() / WIDTH) as f32).collect()
}

/// The direction of each bit, a row each.
fn projection(centred: &[f32]) -> Vec<f32> {
    let covariance = blend([centred; 2], [WIDTH; 2]);
    let mut dice = fastrand::Rng::with_seed(1);
    let mut noise = |count: usize| Vec::from_iter((0..count).map(|_| dice.f32() - 0.5));
    let (mut components, mut variances) = (noise(COMPONENTS * WIDTH), Vec::new());
    for _ in 0..ROUNDS[0] {
        components = dots(&components, &covariance, WIDTH);
        variances = orthonormalise(&mut components, WIDTH);
    }
    for (component, variance) in components.chunks_mut(WIDTH).zip(variances) {
        component.iter_mut().for_each(|value| *value /= variance.sqrt());
    }

    // The rotation has a row for each component, and a column for each bit.
    let whitened = dots(centred, &components, WIDTH);
    let mut rotation = nearest_rotation(noise(COMPONENTS * COMPONENTS));
    for _ in 0..ROUNDS[1] {
        let signs = Vec::from_iter(times(&whitened, &rotation).into_iter().map(f32::signum));
        rotation = nearest_rotation(blend([&whitened, &signs], [COMPONENTS; 2]));
    }
    blend([&rotation, &components], [COMPONENTS, WIDTH])
}

/// The orthogonal matrix nearest to a square one, by Newton and Schulz's iteration.
fn nearest_rotation(mut matrix: Vec<f32>) -> Vec<f32> {
    let norm = matrix.iter().map(|value| value * value).sum::<f32>().sqrt();
    matrix.iter_mut().for_each(|value| *value /= norm);
    for _ in 0..40 {
        let cube = times(&dots(&matrix, &matrix, COMPONENTS), &matrix);
        matrix.iter_mut().zip(cube).for_each(|(value, cube)| *value = 1.5 * *value - 0.5 * cube);
    }
    matrix
}

/// A × B, where B is square.
fn times(a: &[f32], b: &[f32]) -> Vec<f32> {
    let mut out = vec![0.0; a.len()];
    product(&mut out, Matrix::new(a, COMPONENTS), Matrix::new(b, COMPONENTS));
    out
}

/// A × Bᵀ, for rows of one `width`.
fn dots(a: &[f32], b: &[f32], width: usize) -> Vec<f32> {
    let mut out = vec![0.0; (a.len() / width) * (b.len() / width)];
    product(&mut out, Matrix::new(a, width), Matrix::new(b, width).transposed());
    out
}

/// Aᵀ × B, for rows of these `widths`.
fn blend([a, b]: [&[f32]; 2], widths: [usize; 2]) -> Vec<f32> {
    let mut out = vec![0.0; widths[0] * widths[1]];
    product(&mut out, Matrix::new(a, widths[0]).transposed(), Matrix::new(b, widths[1]));
    out
}

/// Gram and Schmidt's process. Gives the length that each row had left.
fn orthonormalise(rows: &mut [f32], width: usize) -> Vec<f32> {
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    let lengths = (0..rows.len()).step_by(width).map(|start| {
        let (earlier, row) = rows[..start + width].split_at_mut(start);
        for other in earlier.chunks(width) {
            let shared = dot(row, other);
            row.iter_mut().zip(other).for_each(|(value, other)| *value -= shared * other);
        }
        let length = dot(row, row).sqrt();
        row.iter_mut().for_each(|value| *value /= length);
        length
    });
    lengths.collect()
}
