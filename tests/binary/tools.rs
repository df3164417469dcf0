//! The tools, the envelope, arguments and the gate.

use rmcp::model::{CallToolRequestParams, ProtocolVersion, ReadResourceRequestParams};
use rmcp::service::{ClientLifecycleMode, ClientServiceExt};

use crate::support::model::Model;
use crate::support::*;

#[tokio::test]
async fn the_tool_list_is_small_flat_and_annotated() {
    let tools = serde_json::to_value(Server::bare().await.client.list_all_tools().await.unwrap()).unwrap();
    let names: Vec<&Value> = items(&tools).iter().map(|tool| &tool["name"]).collect();
    assert_eq!(
        names,
        [
            "g6_invoke",
            "g6_describe",
            "load_image",
            "clear_images_from_context",
            "read_text",
            "check_reading",
            "find_text",
            "save_tables",
            "save_records",
            "review",
            "list_images",
            "compare_images"
        ]
    );
    let text = tools.to_string();
    assert!(text.len() < 14_000, "{} bytes", text.len());
    for unportable in ["$ref", "anyOf", "oneOf", "allOf", "\"null\"", "outputSchema"] {
        assert!(!text.contains(unportable), "{unportable}");
    }
    assert!(tools[0]["description"].as_str().unwrap().len() < 2000);
    let read_only: Vec<&Value> = items(&tools).iter().map(|tool| &tool["annotations"]["readOnlyHint"]).collect();
    assert_eq!(read_only, [false, true, true, false, true, true, true, false, false, false, true, true]);
}

#[tokio::test]
async fn a_client_without_a_handshake_is_served() {
    let home = Home::new("");
    let mut child = home.spawn("", |_| {});
    let lifecycle = ClientLifecycleMode::Discover { preferred_versions: vec![ProtocolVersion::V_2026_07_28] };
    let pipes = (child.stdout.take().unwrap(), child.stdin.take().unwrap());
    let client = ().serve_with_lifecycle(pipes, lifecycle).await.unwrap();
    let arguments = json!({"image": home.put("a.png", sample("chart.png"))}).as_object().unwrap().clone();
    let result = client.call_tool(CallToolRequestParams::new("load_image").with_arguments(arguments)).await.unwrap();
    assert_eq!((result.is_error, result.content.len()), (Some(false), 2));
    assert!(client.list_all_resources().await.unwrap().is_empty(), "its lists may not depend on earlier calls");
}

#[tokio::test]
async fn an_answer_is_a_claim_with_its_evidence() {
    let (_model, server) = Model::saying("ollama", "A house.").await;
    let reply = server.on("ctx_vision.describe", sample("scene.png"), json!({"request_id": "q", "run_id": "r"})).await;
    assert_eq!(reply.answered("G6_E_VISION_DESCRIBED")["said"], "A house.");
    assert_eq!([&reply.json["request_id"], &reply.json["run_id"]], ["q", "r"]);
    let sha256 = hex::encode(<sha2::Sha256 as sha2::Digest>::digest(sample("scene.png")));
    let picture =
        json!({"kind": "picture", "decoded": true, "format": "png", "width": 640, "height": 480, "sha256": sha256});
    let evidence = items(&reply.json["evidence"]);
    assert!(evidence.contains(&picture));
    assert!(evidence.iter().any(|entry| entry["by"] == "ollama/m" && entry["counts_as_check"] == false));
}

#[tokio::test]
async fn arguments_come_as_an_object_or_as_json_text() {
    let server = Server::bare().await;
    let args = json!({"source": server.put("a.png", sample("chart.png"))});
    for (key, value) in
        [("args", args.clone()), ("args", args.to_string().into()), ("params_json", args.to_string().into())]
    {
        let reply =
            server.call("g6_invoke", json!({"component": "adapt_image", "op": "get_image_info", key: value})).await;
        assert_eq!(reply.answered("G6_E_MEDIA_MEASURED")["picture"]["width"], 640);
    }
}

#[tokio::test]
async fn wrong_names_and_arguments_are_named() {
    let server = Server::bare().await;
    for (op, args, code, named) in [
        ("vision.describe", json!({}), "G6_E_INPUT_VALIDATION", "ctx_vision"),
        ("ctx_vision.look", json!({}), "G6_E_INPUT_VALIDATION", "detect_objects"),
        ("ctx_vision.describe", json!([1]), "G6_E_INPUT_VALIDATION", "not a JSON object"),
        ("ctx_vision.describe", json!({"image": "a", "colour": 1}), "G6_E_VISION_INPUT", "colour"),
        ("ctx_vision.describe", json!({"image": "a", "max_tokens": 9}), "G6_E_VISION_INPUT", "max_tokens"),
        ("ctx_vision.describe", json!({"image": "a", "file_path": "b"}), "G6_E_VISION_INPUT", "exactly one"),
        ("ctx_vision.answer", json!({"image": "a"}), "G6_E_VISION_INPUT", "question"),
        ("image_context.load_image", json!({"image": "a", "region": [1, 2]}), "G6_E_VISION_INPUT", "region"),
        ("adapt_image.rotate", json!({"image": "a", "angle": "90"}), "G6_E_MEDIA_INPUT_INVALID", "angle"),
    ] {
        server.invoke(op, args).await.refused(code).says(named);
    }
}

#[tokio::test]
async fn a_sensitive_op_needs_its_entry() {
    let url = format!("http://127.0.0.1:{}/a.png", free_port());
    let gated = [
        ("ctx_vision.extract_text", json!({"image": "a"}), "ctx_vision.extract_text"),
        ("ctx_vision.find_text", json!({"image": "a", "text": "x", "reader": "tesseract"}), "ctx_vision.extract_text"),
        (
            "ctx_vision.extract_data",
            json!({"image": "a", "schema": {}, "reader": "tesseract"}),
            "ctx_vision.extract_text",
        ),
        ("image_context.load_image", json!({"file_path": url}), "image_context.fetch_image"),
        ("image_context.fetch_image", json!({"url": url}), "image_context.fetch_image"),
        ("image_context.upload_image", json!({"image": "a"}), "image_context.upload_image"),
        ("image_context.render_svg", json!({"image": "a"}), "image_context.render_svg"),
    ];
    for list in ["*,ctx_vision.*", " ctx_vision.extract_text , image_context.render_svg", "image_context"] {
        let server = Home::new("").serve(list, |_| {}).await;
        for (op, args, entry) in &gated {
            let reply = server.invoke(op, args.clone()).await;
            if list.contains(entry) || op.starts_with(list) {
                assert_ne!(reply.json["code"], "G6_E_SENSITIVE_COMPONENT_DENIED");
            } else {
                reply.refused("G6_E_SENSITIVE_COMPONENT_DENIED").says(entry);
            }
        }
    }
}

#[tokio::test]
async fn ops_describe_themselves_and_what_is_allowed() {
    let server = Home::new("").serve("image_context.fetch_image", |_| {}).await;
    let all = server.call("g6_describe", json!({})).await;
    let ops = items(&all.answered("G6_E_OPS_LISTED")["ops"]);
    let denied: Vec<&Value> = ops.iter().filter(|op| op["allowed"] == false).map(|op| &op["op"]).collect();
    assert_eq!(denied, ["load_video", "load_clipboard", "upload_image", "render_svg", "extract_text"]);
    assert!(ops.iter().all(|op| op["arguments"]["type"] == "object" && op["example"].is_object()));
    for listing in ["adapt_image.help", "adapt_image.ops"] {
        assert_eq!(items(&server.invoke(listing, json!({})).await.result()["ops"]).len(), 9);
    }
}

#[tokio::test]
async fn a_fourth_picture_clears_the_three_before_it() {
    let server = Server::bare().await;
    for (name, count) in [("a", 1), ("b", 2), ("a", 2), ("c", 3), ("d", 1)] {
        let reply = server.call("load_image", json!({"image": server.put(name, sample("chart.png"))})).await;
        assert_eq!(reply.result()["context"]["count"], count);
        assert_eq!(reply.result()["context"]["cleared"], if name == "d" { json!(["a", "b", "c"]) } else { json!([]) });
    }
    let cleared = server.call("clear_images_from_context", json!({})).await;
    assert_eq!(cleared.answered("G6_E_VISION_CLEARED")["cleared"], json!(["d"]));
    assert_eq!(server.media().len(), 4);
}

#[tokio::test]
async fn loaded_pictures_are_resources_until_they_are_cleared() {
    let server = Server::bare().await;
    let loaded = server.call("load_image", json!({"image": server.put("für #1.png", sample("chart.png"))})).await;
    let listed = server.client.list_all_resources().await.unwrap().remove(0);
    assert_eq!(listed.name, "für #1.png");
    let read = async || server.client.read_resource(ReadResourceRequestParams::new(listed.uri.clone())).await;
    assert_eq!(serde_json::to_value(read().await.unwrap()).unwrap()["contents"][0]["blob"], base64(&loaded.file()));
    server.invoke("image_context.clear_images", json!({})).await.result();
    assert!(read().await.is_err());
}

#[tokio::test]
async fn a_folder_is_listed_a_page_at_a_time() {
    let server = Server::bare().await;
    server.write("work/shots/notes.txt", "");
    for number in 0..130 {
        server.write(&format!("work/shots/{number}.PNG"), "");
    }
    let first = server.invoke("image_context.list_images", json!({"folder": "shots/"})).await;
    let first = first.answered("G6_E_VISION_LISTED");
    assert_eq!((items(&first["files"]).len(), &first["total"]), (100, &json!(130)));
    let rest =
        server.invoke("image_context.list_images", json!({"folder": "shots", "offset": first["next_offset"]})).await;
    assert_eq!(items(&rest.result()["files"]).len(), 30);
    server.invoke("image_context.list_images", json!({"folder": ".."})).await.refused("G6_E_VISION_INPUT");
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn an_idle_server_has_loaded_no_font_or_model() {
    let server = Server::bare().await;
    server.client.list_all_tools().await.unwrap();
    let status = std::fs::read_to_string(format!("/proc/{}/status", server.child.id().unwrap())).unwrap();
    let heap = status.lines().find_map(|line| line.strip_prefix("RssAnon:")).unwrap();
    assert!(heap.trim().trim_end_matches(" kB").parse::<u32>().unwrap() < 6000, "{heap}");
}
