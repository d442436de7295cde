//! The native half of the Python package. Requests and rows cross as JSON, so that `Settings` is the
//! only definition of the settings, and `python/diglot` gives them their types.

mod jobs;
mod stream;

use std::ffi::OsString;
use std::path::PathBuf;

use pyo3::prelude::*;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The language of a text, and its probability.
#[pyfunction]
fn identify(py: Python, text: String) -> (String, f32) {
    let (lang, probability) = py.detach(|| diglot::identify(&text));
    (lang.to_string(), probability)
}

/// Names the `diglot` command, which parses PDFs in a process of its own.
#[pyfunction]
fn set_program(program: PathBuf) {
    diglot::set_pdf_worker(program);
}

/// Runs the command line as the script `program`, and returns its exit code.
#[pyfunction]
fn main(py: Python, program: PathBuf, args: Vec<OsString>) -> u8 {
    py.detach(|| diglot::cli::main(program, args))
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<stream::Stream>()?;
    module.add_function(wrap_pyfunction!(identify, module)?)?;
    module.add_function(wrap_pyfunction!(set_program, module)?)?;
    module.add_function(wrap_pyfunction!(main, module)?)
}
