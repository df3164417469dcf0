//! The lines of the input as messages, and the error for a request that is none.

use std::io;

use rmcp::model::RequestId;
use rmcp::service::RxJsonRpcMessage;
use rmcp::{ErrorData, RoleServer};
use serde::Deserialize;
use serde::de::IgnoredAny;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, BufReader, Stdin};

use crate::resources::MIB;
use crate::text::{clip, pattern};

/// A 20 MiB picture takes 27 MiB. The rest lets a somewhat larger one get a proper refusal.
const LONGEST_LINE: usize = 48 * MIB as usize;
/// Of a longer line, this many bytes of each end are kept, since clients put the `id` first or last.
const END: usize = 512;
/// The parser's message may quote a whole value, and is cut to this length.
const LONGEST_FAULT: usize = 200;

pub struct Lines {
    input: BufReader<Stdin>,
    /// As much as has come of the next line. It outlasts a read that is cancelled.
    line: Vec<u8>,
    is_too_long: bool,
}

pub enum Incoming {
    Message(Box<RxJsonRpcMessage<RoleServer>>),
    Refused(RequestId, ErrorData),
    /// It is no JSON, or nobody waits for an answer to it.
    Ignored,
}

impl Lines {
    pub fn of_stdin() -> Self {
        Self { input: BufReader::with_capacity(256 << 10, tokio::io::stdin()), line: Vec::new(), is_too_long: false }
    }

    /// Nothing at the end of the input.
    pub async fn next(&mut self) -> io::Result<Option<Incoming>> {
        while !self.line.ends_with(b"\n") {
            if self.line.len() >= LONGEST_LINE {
                self.line.drain(END..self.line.len() - END);
                self.is_too_long = true;
            }
            let room = (LONGEST_LINE - self.line.len()) as u64;
            if (&mut self.input).take(room).read_until(b'\n', &mut self.line).await? == 0 {
                return Ok(None);
            }
        }
        let line = std::mem::take(&mut self.line);
        Ok(Some(if std::mem::take(&mut self.is_too_long) { too_long(&line) } else { parsed(&line) }))
    }
}

fn parsed(line: &[u8]) -> Incoming {
    /// What is passed over need only have the shape of JSON: half an emoji, 1e999 and any depth do.
    #[derive(Deserialize)]
    struct Request {
        id: RequestId,
        #[serde(rename = "method")]
        _method: IgnoredAny,
    }
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
    let fault = match serde_json::from_slice(line) {
        Ok(message) => return Incoming::Message(message),
        Err(fault) => clip(&fault.to_string(), LONGEST_FAULT),
    };
    let cause = format!("The request cannot be read: {fault}. Send it again with whole characters and plain values.");
    serde_json::from_slice(line).map_or(Incoming::Ignored, |Request { id, .. }| refused(id, cause))
}

fn too_long(line: &[u8]) -> Incoming {
    let ends = [&line[..END], &line[line.len() - END..]].map(String::from_utf8_lossy).concat();
    let first_or_last = pattern!(r#"^\W*\{[^{]*?"id"\s*:\s*(-?\d+|"[^"]*")|"id"\s*:\s*(-?\d+|"[^"]*")[^{}]*\}\s*$"#);
    let id = first_or_last
        .captures(&ends)
        .and_then(|found| serde_json::from_str(found.get(1).or(found.get(2))?.as_str()).ok());
    let cause = format!("The request is longer than {} MiB. Give the file as `file_path`.", LONGEST_LINE as u64 / MIB);
    id.map_or(Incoming::Ignored, |id| refused(id, cause))
}

fn refused(id: RequestId, cause: String) -> Incoming {
    Incoming::Refused(id, ErrorData::invalid_request(cause, None))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_refused(line: Incoming) -> bool {
        matches!(line, Incoming::Refused(RequestId::Number(7), _))
    }

    #[test]
    fn a_request_that_cannot_be_parsed_is_refused_under_its_id() {
        let deep = format!("{}{}", "[".repeat(500), "]".repeat(500));
        for value in [r#""\ud83d""#, "1e999", &deep] {
            let line = format!(r#"{{"method": "tools/call", "params": {{"a": {value}}}, "jsonrpc": "2.0", "id": 7}}"#);
            assert!(is_refused(parsed(line.as_bytes())), "{value}");
        }
        assert!(matches!(parsed(b"not json"), Incoming::Ignored));
    }

    #[test]
    fn a_line_that_is_too_long_is_refused_wherever_its_id_stands() {
        let params = format!(r#""params": {{"id": 1, "a": "{}", "b": {{"id": 2}}}}"#, "x".repeat(4 * END));
        assert!(is_refused(too_long(format!(r#"{{"jsonrpc": "2.0", "id": 7, {params}}}"#).as_bytes())));
        assert!(is_refused(too_long(format!(r#"{{{params}, "id": 7, "jsonrpc": "2.0"}}"#).as_bytes())));
    }
}
