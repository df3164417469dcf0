//! Each provider's requests and replies, and the check that its model sees.

use wiremock::{Request, ResponseTemplate};

use crate::support::model::*;
use crate::support::*;

const NO_IMAGES: &str = "G6_E_VISION_NO_IMAGES";

#[tokio::test]
async fn each_is_asked_in_its_own_way() {
    let bearer = ("authorization", format!("Bearer {KEY}"));
    let (openai, nested) = ("/v1/chat/completions", "/response_format/json_schema/schema");
    for (provider, path, (header, key), limit, picture, schema) in [
        ("ollama", "/api/chat", bearer.clone(), "/options/num_predict", "/messages/0/images/0", "/format"),
        ("openai", openai, bearer.clone(), "/max_tokens", "/messages/0/content/0/image_url/url", nested),
        ("openrouter", openai, bearer, "/max_completion_tokens", "/messages/0/content/0/image_url/url", nested),
        (
            "anthropic",
            "/v1/messages",
            ("x-api-key", KEY.into()),
            "/max_tokens",
            "/messages/0/content/0/source/data",
            "/output_config/format/schema",
        ),
        (
            "gemini",
            "/v1beta/models/m:generateContent",
            ("x-goog-api-key", KEY.into()),
            "/generationConfig/maxOutputTokens",
            "/contents/0/parts/0/inlineData/data",
            "/generationConfig/responseJsonSchema",
        ),
    ] {
        let (model, server) = Model::saying(provider, r#"{"objects": []}"#).await;
        let reply = server.on("ctx_vision.detect_objects", sample("scene.png"), json!({"max_tokens": 333})).await;
        assert_eq!(reply.result()["usage"], json!({"input_tokens": 70, "output_tokens": 7}));
        let (request, body) = (model.asked().await.remove(0), model.last_body().await);
        assert_eq!((request.url.path(), request.headers[header].to_str().unwrap()), (path, key.as_str()));
        assert_eq!(body.pointer(limit), Some(&json!(333)), "{provider}");
        assert!(body.pointer(picture).unwrap().as_str().unwrap().contains("iVBORw0KGgo"));
        assert_eq!(body.pointer(schema).unwrap()["required"], json!(["objects"]));
        assert!(body.get("temperature").is_none());
        if provider == "ollama" {
            assert_eq!((&body["think"], &body["options"]["num_ctx"]), (&json!(false), &json!(8192)));
        }
    }
}

#[tokio::test]
async fn each_keeps_thinking_out_and_reports_cut_off_and_empty_answers() {
    for provider in PROVIDERS {
        let (model, server) = Model::saying(provider, "A house.").await;
        let whole = server.describe().await;
        assert_eq!((&whole.result()["said"], &whole.result()["truncated"]), (&json!("A house."), &json!(false)));
        model.responds(model.answer("A hou", true)).await;
        assert_eq!(server.describe().await.says("max_tokens").result()["truncated"], true);
        for cut_off in [false, true] {
            model.responds(model.answer("", cut_off)).await;
            server.describe().await.refused("G6_E_VISION_MODEL_FAILED").says("empty").says("max_tokens");
        }
    }
}

#[tokio::test]
async fn each_ones_refusals_and_errors_are_reported() {
    for (provider, status, page, named) in [
        ("openai", 200, json!({"choices": [{"message": {"content": null, "refusal": "I cannot"}}]}), "I cannot"),
        (
            "openai",
            200,
            json!({"choices": [{"message": {"content": "A"}, "finish_reason": "content_filter"}]}),
            "filter",
        ),
        ("openai", 429, json!({"error": {"message": "No", "code": "insufficient_quota"}}), "credit"),
        ("openrouter", 200, json!({"error": {"code": 402, "message": "Add funds"}}), "credit"),
        ("openrouter", 200, json!({"choices": [{"message": {"content": "A"}, "finish_reason": "error"}]}), "error"),
        ("anthropic", 200, json!({"content": [{"type": "text", "text": "A"}], "stop_reason": "refusal"}), "refus"),
        ("anthropic", 401, json!({"type": "error", "error": {"message": "invalid x-api-key"}}), "api_key"),
        ("gemini", 200, json!({"promptFeedback": {"blockReason": "SAFETY"}}), "SAFETY"),
        ("gemini", 200, json!({"candidates": [{"finishReason": "RECITATION"}]}), "RECITATION"),
        ("gemini", 429, json!({"error": {"message": "Wait", "details": [{"retryDelay": "34.07s"}]}}), "34 s"),
        ("ollama", 404, json!({"error": "model 'm' not found"}), "ollama pull m"),
    ] {
        let (model, server) = Model::saying(provider, "").await;
        model.responds(ResponseTemplate::new(status).set_body_json(page)).await;
        server.describe().await.refused("G6_E_VISION_MODEL_FAILED").says(named);
        assert_eq!(model.asked().await.len(), 1, "{named}");
    }
}

#[tokio::test]
async fn a_servers_own_word_on_images_is_taken() {
    for sees in [true, false] {
        let listed =
            json!({"data": [{"id": "m", "architecture": {"input_modalities": [if sees { "image" } else { "text" }]}}]});
        let shown = json!({"capabilities": [if sees { "vision" } else { "completion" }]});
        for (provider, path, page) in [
            ("ollama", "/api/show", shown.clone()),
            ("openai", "/api/show", shown),
            ("openai", "/props", json!({"modalities": {"vision": sees}})),
            ("openai", "/api/v1/models", json!({"models": [{"key": "m", "capabilities": {"vision": sees}}]})),
            ("openrouter", "/v1/models", listed),
            ("anthropic", "/v1/models/m", json!({"capabilities": {"image_input": {"supported": sees}}})),
        ] {
            let model = Model::new(provider).await;
            model.says("Seen.").await;
            model.has_page(path, page).await;
            let reply = Server::with(&model.key_file("m", "")).await.describe().await;
            assert_eq!(reply.json["code"], if sees { "G6_E_VISION_DESCRIBED" } else { NO_IMAGES }, "{path}");
            assert_eq!(model.asked().await.len(), usize::from(sees));
        }
    }
}

#[tokio::test]
async fn a_guessing_model_never_gets_the_picture_and_only_a_verdict_is_remembered() {
    let model = Model::new("openai").await;
    let server = Server::with(&model.key_file("m", "")).await;
    model.responds(ResponseTemplate::new(401)).await;
    server.describe().await.refused("G6_E_VISION_MODEL_FAILED");
    model.says("I think it says 0123.").await;
    for _ in 0..2 {
        server.describe().await.refused(NO_IMAGES).says("vision = true");
        let sizes: Vec<_> = model.shown().await.iter().map(|picture| picture.dimensions()).collect();
        assert_eq!(sizes, [(448, 448); 2]);
    }
}

#[tokio::test]
#[ignore = "needs Tesseract"]
async fn a_model_that_reads_passes_the_sight_test_once() {
    let model = Model::new("gemini").await;
    let reads = |request: &Request| {
        let text = format!("It says: {}", draw::legible_text(&files_in(request)[0]));
        body(json!({"candidates": [{"content": {"parts": [{"text": text}]}, "finishReason": "STOP"}]}))
    };
    model.responds(reads).await;
    let server = Server::with(&model.key_file("m", "")).await;
    server.describe().await.result();
    model.says("Seen.").await;
    assert_eq!(server.describe().await.result()["said"], "Seen.");
}

fn bad_request(error: Value) -> wiremock::ResponseTemplate {
    wiremock::ResponseTemplate::new(400).set_body_json(json!({"error": error}))
}

#[tokio::test]
async fn a_thinking_model_gets_low_effort_and_headroom_until_it_objects() {
    for (provider, name, effort, limit) in [
        ("anthropic", "claude-opus-5", "/output_config/effort", "/max_tokens"),
        ("openai", "gpt-5", "/reasoning_effort", "/max_completion_tokens"),
        (
            "gemini",
            "gemini-3-pro",
            "/generationConfig/thinkingConfig/thinkingLevel",
            "/generationConfig/maxOutputTokens",
        ),
    ] {
        let model = Model::new(provider).await;
        model.says("A house.").await;
        let server = Server::with(&model.key_file(name, "vision = true")).await;
        server.describe().await.result();
        let asked = model.last_body().await;
        assert_eq!([asked.pointer(effort), asked.pointer(limit)], [Some(&json!("low")), Some(&json!(3072))]);
        model.first_responds(1, bad_request(json!({"message": format!("{effort} is not supported")}))).await;
        server.describe().await.result();
        let asked = model.last_body().await;
        assert_eq!([asked.pointer(effort), asked.pointer(limit)], [None, Some(&json!(3072))], "it still thinks");
        model.first_responds(1, bad_request(json!({"message": "max_tokens is too large"}))).await;
        server.describe().await.result();
        assert_eq!(model.last_body().await.pointer(limit), Some(&json!(1024)));
    }
}

#[tokio::test]
async fn a_cut_answer_to_the_sight_test_is_asked_again_with_room() {
    let model = Model::new("openai").await;
    for cut in [model.answer("12", true), bad_request(json!({"message": "The model output limit was reached"}))] {
        model.says("None.").await;
        model.first_responds(1, cut).await;
        Server::with(&model.key_file("m", "")).await.describe().await.refused("G6_E_VISION_NO_IMAGES");
        assert_eq!(model.asked().await.len(), 3);
        assert!(model.last_body().await["max_tokens"].as_u64() > Some(2048));
    }
}

#[tokio::test]
async fn misplaced_thinking_and_loops_are_mended() {
    let (model, server) = Model::saying("ollama", "Let me see.\n</think>\n\nA house.").await;
    assert_eq!(server.describe().await.result()["said"], "A house.");
    model.responds(model.answer(&"Rye loaf 4.20\n".repeat(120), true)).await;
    assert_eq!(server.describe().await.says("repeat").result()["said"], "Rye loaf 4.20");
    let misfiled = json!({"message": {"content": "", "thinking": "{\"total\": 5}"}, "done_reason": "stop"});
    model.responds(crate::support::model::body(misfiled)).await;
    let extracted = server.on("ctx_vision.extract_data", sample("scene.png"), json!({"schema": {}})).await;
    assert_eq!(extracted.result()["data"]["total"], 5);
    server.describe().await.refused("G6_E_VISION_MODEL_FAILED");
}

#[tokio::test]
async fn a_server_s_limits_are_named_or_worked_around() {
    let (model, server) = Model::saying("openrouter", "A ball.").await;
    model
        .first_responds(1, bad_request(json!({"message": "Provider error", "metadata": {"raw": "image exceeds 5 MB"}})))
        .await;
    server.describe().await.refused("G6_E_VISION_MODEL_FAILED").says("exceeds 5 MB");
    model.says("A ball.").await;
    model
        .first_responds(1, bad_request(json!({"message": "At most 1 image(s) may be provided in one request."})))
        .await;
    let images = ["scene.png", "scene-later.png"].map(|name| server.put(name, sample(name)));
    assert_eq!(
        server.invoke("ctx_vision.compare", json!({"images": images})).await.says("joined").result()["said"],
        "A ball."
    );
    assert_eq!(model.shown().await.len(), 3);
    model.responds(bad_request(json!({"message": "At most 0 image(s) may be provided in one prompt."}))).await;
    server.describe().await.refused(NO_IMAGES);
}

#[tokio::test]
async fn qwen_gets_no_thin_picture_and_gemma_s_boxes_start_with_y() {
    for (name, said) in [
        ("qwen3-vl:8b-instruct", r#"[{"label": "a", "bbox_2d": [0, 0, 500, 1000]}]"#),
        ("my-tuned-model", r#"[{"label": "a", "box": [0, 0, 400, 32]}]"#),
        ("gemma4:e4b", r#"[{"label": "a", "box_2d": [0, 0, 1000, 500]}]"#),
    ] {
        let model = Model::new("ollama").await;
        model.says(said).await;
        let server = Server::with(&model.key_file(name, "vision = true")).await;
        let reply = server.on("ctx_vision.detect_objects", draw::png(draw::quarters(300, 12)), json!({})).await;
        assert_eq!(edges(&reply.result()["objects"][0]["box"]), [0, 0, 150, 12]);
        assert_eq!(model.shown().await[0].height(), if name.starts_with("gemma") { 12 } else { 32 });
    }
}
