//! What every HTTP client here shares: TLS set-up, no redirects, and bodies read under a cap.

use reqwest::{ClientBuilder, Response, redirect};
use url::Url;

use crate::config::is_loopback;

pub const USER_AGENT: &str = concat!("g6-vision/", env!("CARGO_PKG_VERSION"));

#[allow(deprecated, reason = "ring has no post-quantum key exchange, but builds everywhere with only a C compiler")]
pub fn enable_tls() {
    // An error only means that it was installed before.
    let _ = rustls::crypto::ring::default_provider().install_default();
}

/// A client for `url` that follows no redirect, and uses no proxy for this machine.
pub fn client_for(url: &Url) -> ClientBuilder {
    enable_tls();
    let mut builder = ClientBuilder::new().redirect(redirect::Policy::none()).user_agent(USER_AGENT);
    if url.scheme() == "http" {
        // Loading the system's certificates is slow, and fails where there are none.
        builder = builder.tls_certs_only([]);
    }
    if is_loopback(url) { builder.no_proxy() } else { builder }
}

pub enum BodyError {
    TooLong,
    Broken(reqwest::Error),
}

/// The cap holds whatever the headers say.
pub async fn read_capped(mut response: Response, cap: u64) -> Result<Vec<u8>, BodyError> {
    if response.content_length().is_some_and(|length| length > cap) {
        return Err(BodyError::TooLong);
    }
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(BodyError::Broken)? {
        if (body.len() + chunk.len()) as u64 > cap {
            return Err(BodyError::TooLong);
        }
        body.extend_from_slice(&chunk);
    }
    Ok(body)
}
