//! The server under slow calls, cancellation, garbage and the end of input, spoken to line by line.
#![cfg(target_os = "linux")]

use std::time::Duration;

use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::process::{Child, ChildStdout};

use crate::support::*;

struct Wire {
    child: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Wire {
    async fn open(home: &Home) -> Self {
        home.put("a.png", sample("receipt.png"));
        let mut child = home.spawn("ctx_vision", |_| {});
        let mut wire = Self { lines: BufReader::new(child.stdout.take().unwrap()).lines(), child };
        let hello =
            json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}});
        wire.send(json!({"id": 0, "method": "initialize", "params": hello})).await;
        assert!(wire.next().await["result"]["instructions"].as_str().unwrap().contains("load_image"));
        wire.send(json!({"method": "notifications/initialized"})).await;
        wire
    }

    async fn write(&mut self, line: &[u8]) {
        self.child.stdin.as_mut().unwrap().write_all(&[line, b"\n"].concat()).await.unwrap();
    }

    async fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        self.write(message.to_string().as_bytes()).await;
    }

    async fn ask(&mut self, id: u32, op: &str, args: Value) {
        let arguments = json!({"component": "ctx_vision", "op": op, "args": args});
        let params = json!({"name": "g6_invoke", "arguments": arguments, "_meta": {"progressToken": id}});
        self.send(json!({"id": id, "method": "tools/call", "params": params})).await;
    }

    async fn cancel(&mut self, id: u32) {
        self.send(json!({"method": "notifications/cancelled", "params": {"requestId": id}})).await;
    }

    async fn next(&mut self) -> Value {
        let line = tokio::time::timeout(Duration::from_secs(60), self.lines.next_line()).await;
        serde_json::from_str(&line.unwrap().unwrap().unwrap()).unwrap()
    }

    async fn still_answers(&mut self) {
        self.ask(99, "stats", json!({})).await;
        while self.next().await["id"] != 99 {}
    }
}

/// Starts a call whose program has a child that never ends, and returns that child's id.
async fn stuck_program(home: &Home) -> (Wire, String) {
    home.key_file(home.false_tesseract("sleep 600 &\necho $! >> \"$HOME/pid\"\nwait"));
    let mut wire = Wire::open(home).await;
    wire.ask(1, "find_text", json!({"image": "a.png", "text": "total"})).await;
    let first = async || Some(std::fs::read_to_string(home.path("pid")).ok()?.split_once('\n')?.0.to_owned());
    (wire, eventually("the program starts", first).await)
}

async fn ends(pid: &str) {
    let is_gone = || std::fs::read_to_string(format!("/proc/{pid}/stat")).map_or(true, |stat| stat.contains(") Z"));
    eventually("the program ends", async || is_gone().then_some(())).await;
}

#[tokio::test]
async fn a_slow_call_reports_progress_blocks_no_other_and_hangs_up_when_cancelled() {
    let model = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = model.local_addr().unwrap();
    let home = Home::new(&format!("[model]\nprovider = 'ollama'\nname = 'm'\nbase_url = '{address}'\nvision = true"));
    let mut wire = Wire::open(&home).await;
    wire.ask(1, "describe", json!({"image": "a.png"})).await;
    let (mut connection, _) = model.accept().await.unwrap();
    wire.still_answers().await;
    let progress = wire.next().await;
    assert_eq!(
        (&progress["method"], &progress["params"]["progressToken"]),
        (&json!("notifications/progress"), &json!(1))
    );
    wire.cancel(1).await;
    tokio::time::timeout(Duration::from_secs(30), connection.read_to_end(&mut Vec::new())).await.unwrap().unwrap();
}

#[tokio::test]
async fn cancelling_ends_the_program_and_its_children() {
    let home = Home::new("");
    let (mut wire, pid) = stuck_program(&home).await;
    wire.cancel(1).await;
    ends(&pid).await;
    wire.still_answers().await;
}

#[tokio::test]
async fn the_end_of_input_ends_the_server_and_leaves_no_child() {
    let home = Home::new("");
    let (mut wire, pid) = stuck_program(&home).await;
    drop(wire.child.stdin.take());
    assert!(tokio::time::timeout(Duration::from_secs(30), wire.child.wait()).await.unwrap().unwrap().success());
    ends(&pid).await;
}

#[tokio::test]
async fn garbage_and_overlong_lines_are_survived() {
    let home = Home::new("");
    let mut wire = Wire::open(&home).await;
    for line in [b"not json".as_slice(), b"", b"\xff\xfe\0", b"[1]", br#"{"id": 5}"#, &vec![b'x'; 60 << 20]] {
        wire.write(line).await;
    }
    wire.still_answers().await;
}
