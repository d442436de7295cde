//! The HTTP client's settings.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use ureq::config::ConfigBuilder;
use ureq::http::Request;
use ureq::middleware::MiddlewareNext;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::typestate::AgentScope;
use ureq::{Agent, SendBody};

use crate::proxy;

/// A client that trusts the system's roots, obeys the proxy variables, gives up on a silent server,
/// and leaves statuses to its caller.
pub fn settings() -> ConfigBuilder<AgentScope> {
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds far faster")]
    let provider = rustls::crypto::ring::default_provider();
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(provider))
        .build();
    let settings = Agent::config_builder()
        .tls_config(tls)
        .user_agent(concat!("diglot/", env!("CARGO_PKG_VERSION")))
        .http_status_as_error(false)
        .timeout_connect(Some(Duration::from_secs(30)))
        .timeout_per_read(Some(Duration::from_secs(300)));
    match proxy::named(true).map_err(|cause| cause.to_string()) {
        Ok(proxy) => settings.proxy(proxy),
        // No request may go round a proxy that cannot be used.
        Err(cause) => settings.middleware(move |_: Request<SendBody>, _: MiddlewareNext| {
            Err(io::Error::other(cause.clone()).into())
        }),
    }
}
