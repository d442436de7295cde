//! Hashes the source that decides what the step files hold, so that only a like build reuses them.

use std::path::Path;

use walkdir::WalkDir;
use xxhash_rust::xxh3::Xxh3;

/// This crate and all that it stands on.
const CRATES: &str = "address align boilernet core crawl encoder export extract ingest job measure mine nn pdf store words";

fn main() -> std::io::Result<()> {
    // From a registry the other crates do not lie beside this one, but the version stands for them.
    let mut hasher = Xxh3::new();
    hasher.update(env!("CARGO_PKG_VERSION").as_bytes());
    println!("cargo::rerun-if-changed=build.rs");
    let folders = CRATES
        .split(' ')
        .flat_map(|name| ["src", "models"].map(|it| Path::new("..").join(name).join(it)));
    for root in folders.chain(["../../Cargo.lock".into()]).filter(|root| root.exists()) {
        println!("cargo::rerun-if-changed={}", root.display());
        for entry in WalkDir::new(root).sort_by_file_name() {
            let entry = entry?;
            if entry.file_type().is_file() {
                hasher.update(entry.file_name().as_encoded_bytes());
                hasher.update(&std::fs::read(entry.path())?);
            }
        }
    }
    println!("cargo::rustc-env=DIGLOT_SOURCE_HASH={:016x}", hasher.digest());
    Ok(())
}
