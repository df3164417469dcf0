//! A real Ollama with a small vision model and a text-only one. `scripts/real-model/run` starts it and runs these.

use crate::support::*;

/// The provider and the path of each way to reach Ollama. OpenRouter's adapter speaks `/v1` too but does not ask
/// `/api/show`, so with it the sight test decides.
const NATIVE: (&str, &str) = ("ollama", "");
const COMPATIBLE: (&str, &str) = ("openai", "/v1");
const UNPROBED: (&str, &str) = ("openrouter", "/v1");

async fn serving(name: &str, (provider, path): (&str, &str)) -> Server {
    let address = std::env::var("G6_TEST_OLLAMA").expect("run scripts/real-model/run");
    let lines =
        format!("provider = '{provider}'\nname = '{name}'\nbase_url = '{address}{path}'\ntimeout_seconds = 600");
    Server::with(&format!("[model]\n{lines}")).await
}

#[tokio::test]
#[ignore = "needs a real model"]
async fn it_describes_the_scene_and_reads_the_receipt() {
    for way in [NATIVE, COMPATIBLE] {
        let server = serving("vision", way).await;
        let described = server.on("ctx_vision.describe", sample("scene.png"), json!({"max_tokens": 64})).await;
        let read = server
            .on("ctx_vision.extract_text", sample("receipt.png"), json!({"ocr_check": true, "max_tokens": 200}))
            .await;
        println!("{}: {}\n{}\n{}", way.0, described.result()["said"], read.result()["text"], read.card());
        assert!(described.result()["said"].as_str().unwrap().contains("house"));
        assert!(read.result()["text"].as_str().unwrap().contains("15.55"));
        assert!(read.result()["ocr"]["matching_words"].as_u64().unwrap() >= 8);
    }
}

#[tokio::test]
#[ignore = "needs a real model"]
async fn the_text_only_model_is_refused() {
    for (way, reason) in [(NATIVE, "its server says"), (COMPATIBLE, "its server says"), (UNPROBED, "sight test")] {
        let reply = serving("text", way).await.describe().await;
        println!("{}: {}", way.0, reply.refused("G6_E_VISION_NO_IMAGES").says(reason).card());
    }
}

#[tokio::test]
#[ignore = "needs a real model"]
async fn the_vision_model_passes_the_sight_test_ten_times_out_of_ten() {
    for _ in 0..10 {
        // The model is checked before the picture is looked for.
        let reply = serving("vision", UNPROBED).await.invoke("ctx_vision.describe", json!({"image": "absent"})).await;
        reply.refused("G6_E_VISION_INPUT");
    }
}

#[tokio::test]
#[ignore = "needs a real model"]
async fn it_fills_a_schema_and_lists_objects() {
    let server = serving("vision", NATIVE).await;
    let schema = json!({"type": "object", "properties": {"total": {"type": "number"}}, "required": ["total"]});
    let filled =
        server.on("ctx_vision.extract_data", sample("receipt.png"), json!({"schema": schema, "ocr_check": true})).await;
    println!("{}\n{}", filled.result()["data"], filled.card());
    assert!(filled.result()["data"]["total"].is_number());
    assert_eq!(filled.result()["grounding"][0]["pointer"], "/total");

    // So small a model may list objects until it is stopped, which must be said.
    let listed = server
        .on("ctx_vision.detect_objects", sample("scene.png"), json!({"prompt": "the house", "max_tokens": 300}))
        .await;
    println!("{}\n{}", listed.json["result"]["objects"], listed.card());
    if listed.json["ok"] == true {
        assert!(items(&listed.result()["objects"]).iter().all(|object| object["box_check"].is_string()));
    } else {
        listed.refused("G6_E_VISION_PARSE_FAILED").says("It began");
    }
}
