//! The size of memory pages.
//!
//! Huge pages take a tenth off a run, but cost each thread some 10 MB, which triples a crawl's memory.

/// With more cores than this, huge pages cost more memory than they are worth.
const FEW_CORES: usize = 4;

pub fn choose() {
    if std::thread::available_parallelism().is_ok_and(|cores| cores.get() > FEW_CORES) {
        keep_small();
    }
}

/// For a command that starts many threads.
pub fn keep_small() {
    #[cfg(target_os = "linux")]
    let _ = rustix::thread::disable_transparent_huge_pages(true);
}
