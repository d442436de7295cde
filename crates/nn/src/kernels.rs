//! Matrix products and activations. This is the only module that names the rten crates, whose
//! interfaces still change often.

use std::sync::atomic::{AtomicUsize, Ordering};

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_simd::{SimdOp, SimdUnaryOp};

thread_local! {
    /// The best kernel for this processor.
    static GEMM: GemmExecutor = GemmExecutor::new();
}

/// A matrix that borrows its values. Taking part of it or transposing it copies nothing.
#[derive(Clone, Copy, Debug)]
pub struct Matrix<'a> {
    values: &'a [f32],
    shape: [usize; 2],
    strides: [usize; 2],
}

impl<'a> Matrix<'a> {
    /// Reads `values` as rows of `columns` values each.
    pub fn new(values: &'a [f32], columns: usize) -> Self {
        assert!(columns > 0 && values.len().is_multiple_of(columns), "the rows must be whole");
        Self { values, shape: [values.len() / columns, columns], strides: [columns, 1] }
    }

    /// The matrix with rows and columns exchanged.
    pub fn transposed(self) -> Self {
        let swap = |[a, b]: [usize; 2]| [b, a];
        Self { values: self.values, shape: swap(self.shape), strides: swap(self.strides) }
    }

    /// `count` columns, from the column `first` on.
    pub fn columns(self, first: usize, count: usize) -> Self {
        assert!(first + count <= self.shape[1], "the columns must exist");
        let values = self.values.get(first * self.strides[1]..).unwrap_or_default();
        Self { values, shape: [self.shape[0], count], ..self }
    }

    fn view(self) -> rten_tensor::Matrix<'a, f32> {
        rten_tensor::Matrix::from_slice_with_strides(self.shape, self.values, self.strides)
            .expect("the constructors keep a matrix within its values")
    }
}

/// A right-hand operand laid out once for the kernel, because it is used many times.
pub(crate) struct Packed(PackedBMatrix<f32>);

impl Packed {
    pub fn new(matrix: Matrix) -> Self {
        Self(GEMM.with(|gemm| gemm.prepack_b(matrix.view())))
    }

    /// `out += a × self`.
    pub fn add_product(&self, out: &mut [f32], a: Matrix) {
        multiply(out, a, GemmInputB::Packed(&self.0), 1.0);
    }
}

/// `out = a × b`, row by row. Panics if the shapes do not agree.
pub fn product(out: &mut [f32], a: Matrix, b: Matrix) {
    multiply(out, a, GemmInputB::Unpacked(b.view()), 0.0);
}

/// `out += a × b`, row by row. Panics if the shapes do not agree.
pub fn add_product(out: &mut [f32], a: Matrix, b: Matrix) {
    multiply(out, a, GemmInputB::Unpacked(b.view()), 1.0);
}

fn multiply(out: &mut [f32], a: Matrix, b: GemmInputB<f32>, beta: f32) {
    let options = GemmOptions { beta, ..GemmOptions::default() };
    GEMM.with(|gemm| gemm.gemm(out, GemmInputA::Unpacked(a.view()), b, options))
        .expect("the shapes of a product must agree");
}

/// Runs the jobs on as many threads as rayon has, and keeps each product on its job's thread.
///
/// The kernel splits a product over whichever rayon pool it finds itself in. That is slower than
/// running whole jobs side by side, and lets rounding depend on the number of threads. So heavy
/// work belongs in here, where each worker is a pool of one.
pub fn map_jobs<J: Sync, R: Send>(jobs: &[J], run: impl Fn(&J) -> R + Sync) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let work = || {
        let numbers = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        numbers.map_while(|number| Some((number, run(jobs.get(number)?)))).collect::<Vec<_>>()
    };
    let worker = || {
        let alone = rayon::ThreadPoolBuilder::new().num_threads(1).build();
        alone.expect("a thread can be started").install(work)
    };
    let count = rayon::current_num_threads().min(jobs.len());
    let mut results: Vec<(usize, R)> = std::thread::scope(|scope| {
        let workers: Vec<_> = (0..count).map(|_| scope.spawn(worker)).collect();
        let finished = workers.into_iter().map(|worker| worker.join());
        finished.flat_map(|done| done.unwrap_or_else(|p| std::panic::resume_unwind(p))).collect()
    });
    results.sort_unstable_by_key(|&(number, _)| number);
    results.into_iter().map(|(_, result)| result).collect()
}

/// A function applied to each value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activation {
    /// Leaves the value as it is.
    Identity,
    /// The value, or 0 if it is negative.
    Relu,
    /// The Gaussian error linear unit.
    Gelu,
    /// Its approximation by a hyperbolic tangent.
    TanhGelu,
    /// The logistic function.
    Sigmoid,
    /// The hyperbolic tangent.
    Tanh,
}

impl Activation {
    /// Replaces each value by its image.
    pub fn apply(self, values: &mut [f32]) {
        match self {
            Self::Identity => {}
            Self::Relu => values.iter_mut().for_each(|value| *value = value.max(0.0)),
            Self::Gelu => rten_vecmath::Gelu {}.map_mut(values),
            Self::TanhGelu => rten_vecmath::ApproxGelu {}.map_mut(values),
            Self::Sigmoid => rten_vecmath::Sigmoid {}.map_mut(values),
            Self::Tanh => rten_vecmath::Tanh {}.map_mut(values),
        }
    }
}

/// Turns scores into probabilities.
pub fn softmax(values: &mut [f32]) {
    rten_vecmath::Softmax::new_mut(values).dispatch();
}

pub(crate) fn sum(values: &[f32]) -> f32 {
    rten_vecmath::Sum::new(values).dispatch()
}

pub(crate) fn sum_of_squares(values: &[f32]) -> f32 {
    rten_vecmath::SumSquare::new(values).dispatch()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn products_take_transposed_and_partial_operands_and_accumulate() {
        let a = Matrix::new(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0], 3);
        let mut out = [f32::NAN; 4];
        product(&mut out, a, a.transposed());
        assert_eq!(out, [14.0, 32.0, 32.0, 77.0]);
        add_product(&mut out, a.columns(1, 2).transposed(), a.columns(0, 2));
        assert_eq!(out, [36.0, 61.0, 59.0, 113.0]);
    }

    #[test]
    fn jobs_come_back_in_order_and_each_runs_alone() {
        let jobs: Vec<usize> = (0..100).collect();
        let results = map_jobs(&jobs, |&job| (job, rayon::current_num_threads()));
        assert_eq!(results, jobs.iter().map(|&job| (job, 1)).collect::<Vec<_>>());
    }
}
