//! Stdio with room for a picture in base64, and no more large requests read than memory allows.

use std::sync::{Arc, Mutex};

use rmcp::RoleServer;
use rmcp::model::{ClientRequest, JsonRpcMessage};
use rmcp::service::{RxJsonRpcMessage, TxJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::transport::async_rw::AsyncRwTransport;
use serde_json::Value;
use tokio::io::{BufReader, Stdin, Stdout};
use tokio::sync::Notify;

use crate::work::{self, MIB, Share};

/// A 20 MiB picture takes 27 MiB. The rest lets a somewhat larger one get a proper refusal.
const LONGEST_LINE: usize = 48 * MIB as usize;
/// Smaller requests never wait, so that large ones cannot hold them up.
const SMALL_REQUEST: u64 = 256 << 10;

pub struct Stdio {
    inner: AsyncRwTransport<RoleServer, BufReader<Stdin>, Stdout>,
    /// Read but not yet admitted. It is kept here because rmcp may drop `receive` at any await.
    waiting: Option<RxJsonRpcMessage<RoleServer>>,
    input_ended: Arc<Notify>,
}

/// A request's share of memory, on its way to the handler.
#[derive(Clone)]
pub struct Admitted(Arc<Mutex<Option<Share>>>);

impl Admitted {
    pub fn take(&self) -> Option<Share> {
        self.0.lock().ok()?.take()
    }
}

impl Stdio {
    pub fn open() -> (Self, Arc<Notify>) {
        // A whole reply then goes into the pipe at once, instead of 64 KiB at a time.
        #[cfg(target_os = "linux")]
        let _ = rustix::pipe::fcntl_setpipe_size(std::io::stdout(), MIB as usize);
        let input = BufReader::with_capacity(256 << 10, tokio::io::stdin());
        let inner = AsyncRwTransport::new_server(input, tokio::io::stdout()).with_max_line_length(LONGEST_LINE);
        let input_ended = Arc::new(Notify::new());
        (Self { inner, waiting: None, input_ended: input_ended.clone() }, input_ended)
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = std::io::Error;

    fn send(
        &mut self,
        message: TxJsonRpcMessage<RoleServer>,
    ) -> impl Future<Output = std::io::Result<()>> + Send + 'static {
        self.inner.send(message)
    }

    async fn receive(&mut self) -> Option<RxJsonRpcMessage<RoleServer>> {
        if self.waiting.is_none() {
            self.waiting = self.inner.receive().await;
        }
        match &mut self.waiting {
            Some(JsonRpcMessage::Request(message)) => {
                if let ClientRequest::CallToolRequest(call) = &mut message.request {
                    let bytes: u64 =
                        call.params.arguments.iter().flat_map(|arguments| arguments.values()).map(text_bytes).sum();
                    if bytes > SMALL_REQUEST {
                        let share = work::REQUESTS.take(bytes).await;
                        call.extensions.insert(Admitted(Arc::new(Mutex::new(Some(share)))));
                    }
                }
            }
            Some(_) => {}
            None => self.input_ended.notify_one(),
        }
        self.waiting.take()
    }

    async fn close(&mut self) -> std::io::Result<()> {
        self.inner.close().await
    }
}

fn text_bytes(value: &Value) -> u64 {
    match value {
        Value::String(text) => text.len() as u64,
        Value::Object(fields) => fields.values().map(text_bytes).sum(),
        _ => 0,
    }
}
