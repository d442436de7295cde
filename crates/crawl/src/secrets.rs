//! What must not reach a log or an archive.

use url::Url;

const SECRET_NAMES: [&str; 9] = [
    "token",
    "secret",
    "password",
    "passwd",
    "apikey",
    "api_key",
    "api-key",
    "signature",
    "credential",
];

/// An address without its user and password, and without the values of parameters that hold secrets.
pub fn redact(address: &str) -> String {
    let mut address = address.to_owned();
    if let Ok(mut url) = Url::parse(&address)
        && (!url.username().is_empty() || url.password().is_some())
    {
        let _ = url.set_username("").and(url.set_password(None));
        address = url.into();
    }
    let Some((path, query)) = address.split_once('?') else { return address };
    let hide = |parameter: &str| match parameter.split_once('=') {
        Some((name, _)) if is_secret(name) => format!("{name}=REDACTED"),
        _ => parameter.to_owned(),
    };
    format!("{path}?{}", query.split('&').map(hide).collect::<Vec<_>>().join("&"))
}

fn is_secret(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    matches!(&*name, "auth" | "sig" | "pwd" | "jwt")
        || SECRET_NAMES.iter().any(|secret| name.contains(secret))
}

/// Whether a response's header holds a visitor's credentials.
pub fn is_secret_header(name: &str) -> bool {
    name.contains("cookie") || name.contains("authorization") || is_secret(name)
}
