//! Retries, deadlines, caps, and keeping the key.

use std::time::Duration;

use wiremock::ResponseTemplate;

use crate::support::model::*;
use crate::support::*;

const FAILED: &str = "G6_E_VISION_MODEL_FAILED";

#[tokio::test]
async fn passing_faults_are_retried_a_bounded_number_of_times() {
    let (model, server) = Model::saying("anthropic", "").await;
    let busy = |status, wait: &str| ResponseTemplate::new(status).insert_header("retry-after", wait);
    for (times, response, succeeds, requests) in [
        (2, busy(529, "0"), true, 3),
        (1, ResponseTemplate::new(503), true, 2),
        (9, busy(429, "0"), false, 4),
        (1, busy(429, "21"), false, 1),
        (1, busy(429, "Fri, 01 Jan 2100 00:00:00 GMT"), false, 1),
        (1, busy(500, "0").insert_header("x-should-retry", "false"), false, 1),
        (1, ResponseTemplate::new(400), false, 1),
    ] {
        model.says("Seen.").await;
        model.first_responds(times, response).await;
        assert_eq!((server.describe().await.json["ok"] == true, model.asked().await.len()), (succeeds, requests));
    }
}

#[tokio::test]
async fn a_server_that_is_down_slow_or_something_else_is_named() {
    let (model, server) = Model::saying("ollama", "").await;
    for (response, named) in [
        (ResponseTemplate::new(200).set_body_string("<html>Sign in</html>"), "base_url"),
        (ResponseTemplate::new(200).set_body_bytes(vec![b' '; 9 << 20]), "too long"),
    ] {
        model.responds(response).await;
        server.describe().await.refused(FAILED).says(named);
    }
    model.responds(model.answer("Late.", false).set_delay(Duration::from_secs(60))).await;
    server.key_file(model.key_file("m", "vision = true\ntimeout_seconds = 1"));
    server.describe().await.refused(FAILED).says("timeout_seconds");
    server.key_file(format!("[model]\nprovider = 'ollama'\nname = 'm'\nbase_url = 'http://127.0.0.1:{}'", free_port()));
    server.describe().await.refused(FAILED).says("ollama serve");
}

#[tokio::test]
async fn a_redirect_is_not_followed() {
    let ((model, server), elsewhere) = (Model::saying("openai", "").await, Model::new("openai").await);
    let location = format!("{}/v1/chat/completions", elsewhere.web.uri());
    model.responds(ResponseTemplate::new(307).insert_header("location", location)).await;
    server.describe().await.refused(FAILED).says("redirect");
    assert!(elsewhere.asked().await.is_empty());
}

#[tokio::test]
async fn an_echoed_key_reaches_no_reply_or_log() {
    for provider in PROVIDERS {
        let (model, server) = Model::saying(provider, &format!("Your key is {KEY}.")).await;
        let in_an_answer = server.describe().await;
        model
            .responds(ResponseTemplate::new(401).set_body_json(json!({"error": {"message": format!("Bad key {KEY}")}})))
            .await;
        let in_an_error = server.describe().await;
        in_an_error.refused(FAILED).says("Bad key");
        let log = std::fs::read_to_string(server.path("log")).unwrap();
        assert!(log.contains("describe") && !format!("{log}{}{}", in_an_answer.raw, in_an_error.raw).contains(KEY));
    }
}

#[tokio::test]
async fn a_key_that_is_a_word_is_blanked_in_errors_but_not_in_answers() {
    let (model, server) = Model::saying("openai", "A sesame bun.").await;
    server.key_file(model.key_file("m", "vision = true").replace(KEY, "sesame"));
    assert_eq!(server.describe().await.result()["said"], "A sesame bun.");
    model.responds(ResponseTemplate::new(401).set_body_json(json!({"error": "Bad key sesame"}))).await;
    server.describe().await.refused(FAILED).says("Bad key [key]");
}

#[tokio::test]
async fn a_compatible_server_is_asked_again_without_what_it_rejects() {
    let (model, server) = Model::saying("openai", "[]").await;
    for complaint in ["Use 'max_completion_tokens' instead.", "response_format is not supported"] {
        model.first_responds(1, ResponseTemplate::new(400).set_body_json(json!({"error": complaint}))).await;
    }
    server.on("ctx_vision.detect_objects", sample("scene.png"), json!({})).await.result();
    let body = model.last_body().await;
    assert_eq!(
        ["max_completion_tokens", "max_tokens", "response_format"].map(|key| body.get(key).is_some()),
        [true, false, false]
    );
}
