//! A person's review of a workbook's doubts: in a real browser, and through the view's own tool.

use calamine::{Data, Reader, Xlsx};
use rmcp::ServiceExt;
use rmcp::model::{CallToolRequestParams, ClientConfig, ReadResourceRequestParams};
use rmcp::service::{RoleClient, RunningService};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};

use crate::support::*;

/// A second server in the same home, for a client that shows views.
struct Chat {
    client: RunningService<RoleClient, ClientConfig>,
    _child: tokio::process::Child,
}

impl Chat {
    async fn beside(server: &Server) -> Self {
        let (mut child, mut config) = (server.spawn("", |_| {}), ClientConfig::default());
        let views = json!({"io.modelcontextprotocol/ui": {"mimeTypes": ["text/html;profile=mcp-app"]}});
        config.capabilities.extensions = serde_json::from_value(views).unwrap();
        Self {
            client: config.serve((child.stdout.take().unwrap(), child.stdin.take().unwrap())).await.unwrap(),
            _child: child,
        }
    }

    async fn relay(&self, method: &str, params: Value) -> Value {
        match method {
            "tools/list" => json!({"tools": self.client.list_all_tools().await.unwrap()}),
            "tools/call" => json!(
                self.client.call_tool(serde_json::from_value::<CallToolRequestParams>(params).unwrap()).await.unwrap()
            ),
            _ => json!(
                self.client
                    .read_resource(serde_json::from_value::<ReadResourceRequestParams>(params).unwrap())
                    .await
                    .unwrap()
            ),
        }
    }

    /// About the total of the first row.
    async fn view(&self, action: &str, value: &str) -> String {
        let at = json!({"sheet": 0, "row": 0, "column": 2});
        let arguments = json!({"action": action, "workbook": "documents.xlsx", "at": at, "value": value});
        self.relay("tools/call", json!({"name": "review_view", "arguments": arguments})).await["content"][0]["text"]
            .to_string()
    }
}

/// With a workbook that has a wrong total and a name that is not printed.
async fn with_a_workbook() -> Server {
    let server = Server::bare().await;
    server.write("work/a.pdf", pdf::saying(&["Subtotal 393.70\nVAT 23.42\nTotal 417.12"]));
    let records = json!([{"file_path": "a.pdf", "values": {"shop": "<b>Pier</b>", "total": 393.7}}]);
    server.call("save_records", json!({"records": records})).await.result();
    server
}

fn total_in(server: &Server, name: &str) -> Data {
    let mut workbook: Xlsx<_> = calamine::open_workbook(server.path("g6/media").join(name)).unwrap();
    workbook.worksheet_range_at(0).unwrap().unwrap()[(1, 2)].clone()
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn the_keyboard_alone_decides_undoes_and_skips_in_a_browser() {
    let server = with_a_workbook().await;
    let (chat, listener) = (Chat::beside(&server).await, tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap());
    let mut browser = tokio::process::Command::new("chromium");
    browser.args([
        "--headless",
        "--no-sandbox",
        "--dump-dom",
        "--virtual-time-budget=60000",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ]);
    browser
        .arg(format!("--user-data-dir={}", server.path("browser").display()))
        .arg(format!("http://{}/", listener.local_addr().unwrap()));
    let relay = async {
        loop {
            let mut stream = BufReader::new(listener.accept().await.unwrap().0);
            let (mut line, mut length) = (String::new(), 0);
            while stream.read_line(&mut line).await.is_ok_and(|count| count > "\r\n".len()) {
                length = line
                    .to_lowercase()
                    .strip_prefix("content-length:")
                    .map_or(length, |own| own.trim().parse().unwrap());
                line.clear();
            }
            let mut body = vec![0; length];
            stream.read_exact(&mut body).await.unwrap();
            let answer = match serde_json::from_slice::<Value>(&body) {
                Ok(request) => {
                    chat.relay(request["method"].as_str().unwrap(), request["params"].clone()).await.to_string()
                }
                Err(_) => {
                    format!("<!doctype html><iframe></iframe><script>{}</script>", include_str!("../browser/host.js"))
                }
            };
            let head = format!(
                "HTTP/1.1 200 OK\r\ncontent-type: text/html; charset=utf-8\r\nconnection: close\r\ncontent-length: {}\r\n\r\n",
                answer.len()
            );
            let _ = stream.write_all((head + &answer).as_bytes()).await;
        }
    };
    let page = tokio::select! {
        output = browser.kill_on_drop(true).output() => String::from_utf8(output.unwrap().stdout).unwrap(),
        never = relay => never,
    };
    assert!(page.contains("<body>passed"), "{page}");
    assert_eq!(total_in(&server, "documents.xlsx"), Data::Float(417.12));
}

#[tokio::test]
async fn a_decision_reaches_the_model_and_a_changed_workbook_is_left_as_it_is() {
    let server = with_a_workbook().await;
    server.write("g6/media/documents.xlsx", "typed into");
    assert!(Chat::beside(&server).await.view("decide", "417,12").await.contains("documents-reviewed.xlsx"));
    assert_eq!(std::fs::read(server.path("g6/media/documents.xlsx")).unwrap(), b"typed into");
    assert_eq!(total_in(&server, "documents-reviewed.xlsx"), Data::Float(417.12));
    let reply = server.call("review", json!({"workbook": "documents.xlsx"})).await;
    assert_eq!(reply.result()["decisions"], json!([{"file": "a.pdf", "cell": "C2", "was": 393.7, "value": 417.12}]));
}

#[tokio::test]
async fn a_source_that_changed_or_went_is_said_to_have() {
    let server = with_a_workbook().await;
    let chat = Chat::beside(&server).await;
    assert!(chat.view("show", "").await.contains("data:image/"));
    let path = server.write("work/a.pdf", pdf::saying(&["Total 1.00"]));
    assert!(chat.view("show", "").await.contains("has changed"));
    std::fs::remove_file(path).unwrap();
    assert!(chat.view("show", "").await.contains("is gone"));
}

#[tokio::test]
async fn another_client_cannot_decide_and_gets_a_page_in_which_text_stays_text() {
    let server = with_a_workbook().await;
    assert!(server.client.call_tool(CallToolRequestParams::new("review_view")).await.is_err());
    let reply = server
        .invoke("ctx_vision.review", json!({"file_path": "a.pdf", "values": {"shop": "</script>", "total": 1}}))
        .await;
    let page = std::fs::read_to_string(reply.result()["artifact"]["path"].as_str().unwrap()).unwrap();
    assert!(page.contains("417.12") && page.matches("</script>").count() == 2);
    server.call("review", json!({"workbook": server.path("elsewhere/a.xlsx")})).await.says("allowed folders");
}
