//! The command line.

use crate::support::draw::*;
use crate::support::model::Model;
use crate::support::*;

#[test]
fn invoke_prints_json_takes_any_path_and_exits_by_the_outcome() {
    let home = Home::new("");
    let args = json!({"file_path": home.write("elsewhere/a.png", sample("chart.png"))}).to_string();
    for (args, status, code) in [(args.as_str(), 0, "G6_E_MEDIA_MEASURED"), ("{", 1, "G6_E_INPUT_VALIDATION")] {
        let ran = home.run(&["invoke", "adapt_image", "get_image_info", args]);
        assert_eq!((ran.status, &serde_json::from_str::<Value>(&ran.out).unwrap()["code"]), (status, &json!(code)));
    }
}

#[test]
fn load_writes_the_picture_and_replaces_nothing_unasked() {
    let home = Home::new("");
    home.write("work/a.svg", sample("diagram.svg"));
    let ran = home.run(&["load", "a.svg", "--region", "0,0,320,220", "-o", "out.png"]);
    assert!(ran.status == 0 && ran.out.contains("Wrote out.png"), "{ran:?}");
    let again = home.run(&["load", "a.svg", "-o", "out.png"]);
    assert!(again.status == 1 && again.err.contains("--overwrite"), "{again:?}");
    assert_eq!(image::open(home.path("work/out.png")).unwrap().height(), 528);
}

#[tokio::test]
async fn answers_are_readable_and_cannot_drive_the_terminal() {
    let (model, home) = Model::saying("ollama", "A \u{1b}[2Jhouse.").await;
    let [first, later] = ["scene.png", "scene-later.png"].map(|name| home.put(name, sample(name)));
    assert_eq!(home.run(&["describe", first]).out, "A [2Jhouse.\n");
    let answered: Value = serde_json::from_str(&home.run(&["answer", first, "What colour?", "--json"]).out).unwrap();
    assert!(answered["ok"] == true && model.last_body().await.to_string().contains("What colour?"));
    assert!(
        home.run(&["compare", first, later])
            .out
            .starts_with("scene.png -> scene-later.png: different\n  changed color at [")
    );
    model.says(r#"[{"label": "house", "box": [70, 130, 330, 390]}]"#).await;
    assert_eq!(home.run(&["objects", first]).out, "house\t[70, 130, 330, 390]\tinside the picture\n");
}

#[tokio::test]
async fn one_bad_file_does_not_stop_a_folder() {
    let (_model, home) = Model::saying("ollama", "Total 3.50").await;
    for (name, bytes) in [
        ("a.png", sample("receipt.png")),
        ("b.png", b"broken".into()),
        ("c.JPG", sample("chart.png")),
        ("d.txt", vec![]),
    ] {
        home.write(&format!("work/scans/{name}"), bytes);
    }
    let ran = home.run(&["text", "scans/"]);
    let outcomes: Vec<Value> =
        ran.out.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["ok"].clone()).collect();
    assert_eq!((ran.status, json!(outcomes)), (1, json!([true, false, true])));
}

#[tokio::test]
#[ignore = "needs Tesseract"]
async fn the_report_is_one_page_with_all_text_escaped_and_ocr_stands_in_for_a_model() {
    let (_model, home) = Model::saying("ollama", "Coffee 8.50\nThank you <script>alert(1)</script>").await;
    home.write("work/<b>.png", png(page("Coffee 3.50\nThank you")));
    assert_eq!(home.run(&["text", "<b>.png", "--check", "--report", "out.html"]).status, 0);
    let html = std::fs::read_to_string(home.path("work/out.html")).unwrap();
    assert!(html.contains(r#""was":"8.50","printed":"3.50""#) && html.contains("data:image/"));
    assert!(!html.contains("<script>alert") && !html.contains("<b>.png") && !html.contains("src=\"http"));
    assert!(home.run(&["text", "<b>.png", "--report", "out.html"]).err.contains("--overwrite"));
    home.key_file("");
    assert_eq!(home.run(&["text", "<b>.png"]).out, "Coffee 3.50\nThank you\n");
}

#[test]
fn setup_prints_each_clients_configuration_and_keeps_the_key_file() {
    let home = Home::new("");
    std::fs::remove_dir_all(home.path("g6")).unwrap();
    let desktop: Value = serde_json::from_str(&home.run(&["setup", "claude-desktop"]).out).unwrap();
    assert!(std::path::Path::new(desktop["mcpServers"]["g6-vision"]["command"].as_str().unwrap()).is_file());
    assert!(home.media().is_empty());
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&home.path("g6/config.toml").metadata().unwrap()) & 0o077, 0);
    home.key_file("# mine");
    for client in ["claude-desktop", "claude-code", "codex", "cursor", "vscode"] {
        let ran = home.run(&["setup", client]);
        assert!(ran.out.contains("ctx_vision.extract_text") && ran.err.contains("start Tesseract"), "{ran:?}");
    }
    assert_eq!(std::fs::read_to_string(home.path("g6/config.toml")).unwrap(), "# mine");
    assert!(home.run(&["completions", "bash"]).out.contains("--report"));
}

#[test]
fn doctor_lists_everything_that_is_missing_at_once() {
    let model = format!("[model]\nprovider = 'ollama'\nname = 'm'\nbase_url = 'http://127.0.0.1:{}'", free_port());
    let ran = Home::new(&format!("{model}\n[ocr]\ntesseract = '~/absent'\n[workspace]\nfolders = ['~/gone']"))
        .run(&["doctor"]);
    assert_eq!(ran.status, 1);
    for remedy in ["ollama serve", "Install it", "[workspace] folders", "setup reader"] {
        assert!(ran.out.contains(remedy), "{remedy}: {}", ran.out);
    }
}
