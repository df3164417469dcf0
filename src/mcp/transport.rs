//! Stdio with room for a picture in base64. Reading never waits, so a ping, a cancellation and the end of input are
//! always heard; a call past the backlog is marked to be refused.

use std::sync::{Arc, Mutex};

use rmcp::RoleServer;
use rmcp::model::{ClientRequest, JsonRpcMessage};
use rmcp::service::{RxJsonRpcMessage, TxJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::transport::async_rw::AsyncRwTransport;
use serde_json::Value;
use tokio::io::{Empty, Stdout};
use tokio::sync::Notify;

use super::lines::{Incoming, Lines};
use crate::program;
use crate::resources::{MIB, Queue, Resources, Share};

/// The backlog: calls that have not been answered, and the bytes of their arguments that are not yet decoded.
pub const MOST_CALLS: u64 = 1024;
pub const MOST_ARGUMENT_BYTES: u64 = 256 * MIB;

pub struct Stdio {
    /// Only for writing, since it would pass over a request that it cannot parse.
    inner: AsyncRwTransport<RoleServer, Empty, Stdout>,
    lines: Lines,
    calls: Queue,
    arguments: Queue,
    resources: Arc<Resources>,
    input_ended: Arc<Notify>,
}

/// A call's place in the backlog, on its way to the handler.
#[derive(Clone)]
pub struct Admitted(Arc<Mutex<Option<Place>>>);

pub struct Place {
    pub call: Share,
    pub arguments: Share,
}

impl Admitted {
    pub fn take(&self) -> Option<Place> {
        self.0.lock().ok()?.take()
    }
}

impl Stdio {
    pub fn open(resources: Arc<Resources>) -> (Self, Arc<Notify>) {
        program::widen_stdout();
        let inner = AsyncRwTransport::new_server(tokio::io::empty(), tokio::io::stdout());
        let input_ended = Arc::new(Notify::new());
        let (calls, arguments) = (Queue::new(MOST_CALLS, 0), Queue::new(MOST_ARGUMENT_BYTES, 0));
        (
            Self { inner, lines: Lines::of_stdin(), calls, arguments, resources, input_ended: input_ended.clone() },
            input_ended,
        )
    }

    async fn next_message(&mut self) -> Option<RxJsonRpcMessage<RoleServer>> {
        loop {
            match self.lines.next().await.ok()?? {
                Incoming::Message(message) => return Some(*message),
                Incoming::Refused(id, error) => drop(tokio::spawn(self.send(JsonRpcMessage::error(error, Some(id))))),
                Incoming::Ignored => {}
            }
        }
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = std::io::Error;

    fn send(
        &mut self,
        message: TxJsonRpcMessage<RoleServer>,
    ) -> impl Future<Output = std::io::Result<()>> + Send + 'static {
        let (unsent, sending) = (self.resources.unsent(), self.inner.send(message));
        async move {
            let _unsent = unsent;
            sending.await
        }
    }

    async fn receive(&mut self) -> Option<RxJsonRpcMessage<RoleServer>> {
        let mut received = self.next_message().await;
        match &mut received {
            Some(JsonRpcMessage::Request(message)) => {
                if let ClientRequest::CallToolRequest(call) = &mut message.request {
                    let bytes =
                        call.params.arguments.iter().flat_map(|arguments| arguments.values()).map(text_bytes).sum();
                    let shares = self.calls.take_at_once(1).zip(self.arguments.take_at_once(bytes));
                    if shares.is_none() {
                        call.params.arguments = None;
                    }
                    let place = shares.map(|(call, arguments)| Place { call, arguments });
                    call.extensions.insert(Admitted(Arc::new(Mutex::new(place))));
                }
            }
            Some(_) => {}
            None => self.input_ended.notify_one(),
        }
        received
    }

    async fn close(&mut self) -> std::io::Result<()> {
        self.inner.close().await
    }
}

fn text_bytes(value: &Value) -> u64 {
    match value {
        Value::String(text) => text.len() as u64,
        Value::Object(fields) => fields.values().map(text_bytes).sum(),
        Value::Array(items) => items.iter().map(text_bytes).sum(),
        _ => size_of::<Value>() as u64,
    }
}
