//! Both forms of the key file, as people save them.

use crate::support::model::{KEY, Model};
use crate::support::*;

#[tokio::test]
async fn every_key_of_the_example_is_understood() {
    let example = std::fs::read_to_string(format!("{PROJECT}/config.example.toml")).unwrap();
    let server = Server::with(&example).await;
    server.describe().await.refused("G6_E_VISION_NO_MODEL").says("[model]").says("load_image");
    let keys = example.lines().map(|line| line.strip_prefix('#').filter(|rest| !rest.starts_with(' ')).unwrap_or(line));
    let all = keys.collect::<Vec<_>>().join("\n");
    server.key_file(&all);
    server.invoke("ctx_vision.stats", json!({})).await.result();
    server.key_file(all + "\nunknown = 1");
    server.invoke("ctx_vision.stats", json!({})).await.refused("G6_E_CONFIG_INVALID").says("storage.unknown");
}

#[tokio::test]
async fn it_is_read_afresh_however_it_was_saved() {
    let (model, server) = Model::saying("openai", "Seen.").await;
    let clean = model.key_file("m", "vision = true");
    let utf16: Vec<u8> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let typed = [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        clean.replace("/v1", "/v1/").replace("'openai'", "'OpenAI '"),
        clean.replace("/v1", "").replace("http://", ""),
    ];
    for content in typed.map(String::into_bytes).into_iter().chain([utf16]) {
        server.key_file("");
        server.describe().await.refused("G6_E_VISION_NO_MODEL");
        server.key_file(content);
        assert_eq!(server.describe().await.result()["said"], "Seen.");
    }
}

#[tokio::test]
async fn a_broken_file_names_the_line_never_a_value_and_pictures_still_load() {
    let server = Server::bare().await;
    for (content, named) in [
        (format!("[model]\napi_key = {KEY}"), "line 2"),
        (format!("[model]\n\napikey = '{KEY}'"), "model.apikey"),
        (format!("[model]\nvision = '{KEY}'"), "model.vision"),
        (format!("[model]\nboxes = '{KEY}'"), "xyxy_1000"),
        ("[view]\nmax_reply_bytes = 9000000".into(), "view.max_reply_bytes"),
    ] {
        server.key_file(content);
        let (asked, loaded) = (server.describe().await, server.load(sample("chart.png"), json!({})).await);
        asked.refused("G6_E_CONFIG_INVALID").says(named);
        loaded.says(named).answered("G6_E_VISION_LOADED");
        assert!(!format!("{}{}", asked.raw, loaded.raw).contains(KEY));
    }
}

#[tokio::test]
async fn a_g6_env_file_is_honoured_without_a_model_table() {
    let model = Model::new("ollama").await;
    model.says("Seen.").await;
    model.has_page("/api/show", json!({"capabilities": ["vision"]})).await;
    let server = Server::with("[view]\njpeg_quality = 80").await;
    let lines =
        "\u{feff}export G6_LLM_PROVIDER=ollama # local\r\n# a note\r\nnot a setting\r\nG6_LLM_MODEL = \"a:1b\"\r\n";
    server.write("g6/.env", format!("{lines}OLLAMA_BASE_URL='{}/'\r\nOPENAI_API_KEY={KEY}", model.web.uri()));
    assert_eq!(server.describe().await.result()["said"], "Seen.");
    assert_eq!(model.last_body().await["model"], "a:1b");
    assert!(!model.asked().await[0].headers.contains_key("authorization"));
    server.key_file("[model]\nprovider = 'none'");
    server.describe().await.refused("G6_E_VISION_NO_MODEL");
    server.key_file("[model]\nprovider = 'claude_code'");
    server.describe().await.refused("G6_E_VISION_NO_IMAGES");
}

#[tokio::test]
async fn a_key_comes_from_the_environment_only_when_it_is_named() {
    let model = Model::new("openai").await;
    model.says("Seen.").await;
    let keyless = model.key_file("m", "vision = true").replace("api_key", "#");
    let server = Home::new(&keyless).serve("", |command| _ = command.env("OPENAI_API_KEY", KEY)).await;
    server.describe().await.result();
    server.key_file(format!("{keyless}api_key_env = 'OPENAI_API_KEY'"));
    server.describe().await.result();
    let sent: Vec<bool> =
        model.asked().await.iter().map(|request| request.headers.contains_key("authorization")).collect();
    assert_eq!(sent, [false, true]);
    server.key_file(format!("{keyless}api_key_env = 'UNSET'"));
    server.describe().await.refused("G6_E_VISION_NO_MODEL").says("UNSET");
}
