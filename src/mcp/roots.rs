//! The folders that a client offers as MCP roots.

use std::sync::PoisonError;
use std::time::Duration;

use rmcp::RoleServer;
use rmcp::service::RequestContext;
use tokio::sync::Mutex;
use url::Url;

use crate::ops::Session;

/// A client that offers roots and does not answer must not hold up its own call.
const LONGEST_WAIT: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Roots {
    are_known: Mutex<bool>,
}

impl Roots {
    pub async fn forget(&self) {
        *self.are_known.lock().await = false;
    }

    /// Asks the client once, and again after it says that they changed.
    #[allow(deprecated, reason = "the protocol is phasing roots out, but today's clients offer their folders so")]
    pub async fn learn(&self, session: &Session, context: &RequestContext<RoleServer>) {
        if context.client_capabilities().is_none_or(|capabilities| capabilities.roots.is_none()) {
            return;
        }
        let mut are_known = self.are_known.lock().await;
        if std::mem::replace(&mut *are_known, true) {
            return;
        }
        let listed = tokio::time::timeout(LONGEST_WAIT, context.peer.list_roots()).await;
        let roots = listed.ok().and_then(Result::ok).map(|listed| listed.roots).unwrap_or_default();
        let folders = roots
            .iter()
            .filter_map(|root| Url::parse(&root.uri).ok().filter(|url| url.scheme() == "file")?.to_file_path().ok());
        *session.roots.lock().unwrap_or_else(PoisonError::into_inner) = folders.collect();
    }
}
