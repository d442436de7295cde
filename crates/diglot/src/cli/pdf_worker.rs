//! The hidden command in which PDFs are parsed, so that a bad one cannot end the run.

/// Makes this binary its own worker.
pub fn register() {
    if let Ok(program) = std::env::current_exe() {
        crate::set_pdf_worker(program);
    }
}

pub fn run() -> anyhow::Result<()> {
    Ok(diglot_pdf::serve()?)
}
