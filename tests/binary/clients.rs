//! What real clients need: brief replies, a deadline, roots and their configurations.

use std::time::Duration;

use rmcp::model::{CallToolRequestParams, ClientConfig, ProtocolVersion};
use rmcp::service::{ClientLifecycleMode, ClientServiceExt};
use rmcp::{ClientHandler, RoleClient};

use crate::support::model::Model;
use crate::support::*;

async fn brief(server: &Server, tool: &'static str, arguments: Value) -> Value {
    let request = CallToolRequestParams::new(tool).with_arguments(arguments.as_object().unwrap().clone());
    let raw = serde_json::to_value(server.client.call_tool(request).await.unwrap()).unwrap();
    assert!(raw.get("structuredContent").is_none());
    serde_json::from_str(raw["content"][0]["text"].as_str().unwrap()).unwrap()
}

#[tokio::test]
async fn a_brief_reply_says_each_thing_once() {
    let model = Model::new("ollama").await;
    let server = Home::new(&model.key_file("m", "vision = true"))
        .serve("ctx_vision", |command| _ = command.args(["serve", "--brief"]))
        .await;
    let image = server.put("a.png", sample("chart.png"));
    let loaded = brief(&server, "load_image", json!({"image": image, "wait_for_previous": true})).await;
    assert!(loaded["shown"]["width"] == 640 && loaded.to_string().len() < 400, "{loaded}");
    let refused = brief(&server, "load_image", json!({"image": "absent"})).await;
    assert!(refused.as_object().unwrap().keys().eq(["ok", "code", "cause", "remedy"]));
    assert!(brief(&server, "g6_describe", json!({})).await.to_string().len() < 5000);

    let invoke = |op, args| brief(&server, "g6_invoke", json!({"component": "ctx_vision", "op": op, "args": args}));
    model.says(&(0..9000).map(|number| format!("Line {number}\n")).collect::<String>()).await;
    let long = invoke("extract_text", json!({"image": image, "request_id": "q"})).await;
    assert!(
        (30_000..36_000).contains(&long.to_string().len())
            && long.get("document").is_none()
            && long["request_id"] == "q"
    );
    let data = json!({"document": [], "sha256": "x"});
    model.says(&data.to_string()).await;
    assert_eq!(invoke("extract_data", json!({"image": image, "schema": {}})).await["data"], data);
}

#[tokio::test]
async fn the_deadline_ends_a_call_that_would_go_on() {
    let model = Model::new("ollama").await;
    model.responds(model.answer("Late.", false).set_delay(Duration::from_secs(100))).await;
    let server = Home::new(&model.key_file("m", "vision = true"))
        .serve("", |command| _ = command.args(["serve", "--deadline", "1"]))
        .await;
    server.describe().await.refused("G6_E_VISION_DEADLINE").says("1 s");
}

struct Offering(url::Url);

#[allow(deprecated, reason = "today's clients offer roots")]
impl ClientHandler for Offering {
    fn get_info(&self) -> ClientConfig {
        let mut info = ClientConfig::default();
        info.capabilities.roots = Some(Default::default());
        info
    }

    async fn list_roots(
        &self,
        _: rmcp::service::RequestContext<RoleClient>,
    ) -> Result<rmcp::model::ListRootsResult, rmcp::ErrorData> {
        Ok(serde_json::from_value(json!({"roots": [{"uri": self.0.as_str()}]})).unwrap())
    }
}

#[tokio::test]
async fn roots_join_the_workspace_unless_it_is_set() {
    let cases = [("", false), ("[workspace]\nfolders = []", true)];
    for ((key_file, is_refused), has_session) in cases.into_iter().flat_map(|case| [(case, true), (case, false)]) {
        let home = Home::new(key_file);
        let file = home.write("added here/a.png", sample("chart.png"));
        let mut child = home.spawn("", |_| {});
        let offering = Offering(url::Url::from_file_path(home.path("added here")).unwrap());
        let lifecycle = match has_session {
            true => ClientLifecycleMode::Initialize,
            false => ClientLifecycleMode::Discover { preferred_versions: vec![ProtocolVersion::V_2026_07_28] },
        };
        let pipes = (child.stdout.take().unwrap(), child.stdin.take().unwrap());
        let client = offering.serve_with_lifecycle(pipes, lifecycle).await.unwrap();
        let request = CallToolRequestParams::new("load_image")
            .with_arguments(json!({"file_path": file}).as_object().unwrap().clone());
        assert_eq!(client.call_tool(request).await.unwrap().is_error, Some(is_refused));
    }
}

#[test]
fn each_client_gets_the_flags_that_it_needs() {
    for (client, pointer, flag) in [
        ("claude-desktop", "/mcpServers/g6-vision/args", "--deadline"),
        ("cursor", "/mcpServers/g6-vision/args", "${workspaceFolder}"),
        ("gemini", "/mcpServers/g6-vision/args", "--brief"),
        ("antigravity", "/mcpServers/g6-vision/args", "170"),
        ("vscode", "/mcpServers/g6-vision/args", "--deadline"),
        ("opencode", "/mcp/g6-vision/command", "55"),
    ] {
        let ran = Home::new("").run(&["setup", client]);
        let printed: Value = serde_json::from_str(&ran.out).unwrap();
        assert!(
            items(printed.pointer(pointer).unwrap()).contains(&flag.into()) && ran.err.contains("setup reader"),
            "{ran:?}"
        );
    }
}
