//! What must not reach a log or an archive.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use diglot_address::{names_secret, redact, without_passwords};
use xxhash_rust::xxh3::xxh3_64;

/// What tells apart the addresses that differ only in a token, if this one has any.
pub fn token_digest(address: &str) -> Option<String> {
    let with_tokens = without_passwords(address);
    (with_tokens != redact(address))
        .then(|| format!("{:08x}", xxh3_64(with_tokens.as_bytes()) >> 32))
}

/// Whether a response's header holds a visitor's credentials.
pub fn is_secret_header(name: &str) -> bool {
    name.contains("cookie") || names_secret(name)
}

/// The value of the header that gives a user and a password.
pub fn basic_authorization(user: &[u8], password: &[u8]) -> String {
    format!("Basic {}", BASE64_STANDARD.encode([user, b":", password].concat()))
}
