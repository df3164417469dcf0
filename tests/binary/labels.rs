//! The labels that a caller or a model cites for its values.

use crate::support::model::Model;
use crate::support::*;

/// In a language whose words the program does not know.
fn payslip() -> Vec<u8> {
    pdf::saying(&["Bruttopalkka: 3 120,00\nEnnakonpidatys: 702,00\nNettopalkka: 2 418,00"])
}

fn labels() -> Value {
    json!({"/gross": "Bruttopalkka", "/net": "Nettopalkka"})
}

#[tokio::test]
async fn a_value_is_confirmed_only_once_its_label_is_cited() {
    let server = Server::bare().await;
    let right = json!({"gross": 3120, "net": 2418});
    let bare = server.on("ctx_vision.check_reading", payslip(), json!({"values": right})).await;
    let check = &bare.result()["checks"][0];
    assert_eq!(bare.result()["counts"], json!({"confirmed": 0, "contradicted": 0, "unconfirmed": 2}));
    assert_eq!([&check["reason"], &check["label"]], ["only_printed", "Bruttopalkka"]);
    bare.says("`labels`");

    let cited = server.on("ctx_vision.check_reading", payslip(), json!({"values": right, "labels": labels()})).await;
    assert_eq!(cited.result()["counts"]["confirmed"], 2);
    let swapped = json!({"values": {"gross": 2418, "net": 3120}, "labels": labels()});
    assert_eq!(server.on("ctx_vision.check_reading", payslip(), swapped).await.result()["counts"]["contradicted"], 2);
}

#[tokio::test]
async fn labels_that_are_malformed_or_lead_nowhere_are_named() {
    let server = Server::bare().await;
    let args = |labels: Value| json!({"values": {"gross": 3120}, "labels": labels});
    server.on("ctx_vision.check_reading", payslip(), args(json!({"/gross": 7}))).await.refused("G6_E_VISION_INPUT");
    let astray = server.on("ctx_vision.check_reading", payslip(), args(json!({"/grosss": "Bruttopalkka"}))).await;
    astray.says("/grosss");
}

#[test]
fn the_command_takes_labels_from_a_file() {
    let home = Home::new("");
    home.write("work/a.pdf", payslip());
    home.write("work/values.json", r#"{"gross": 2418}"#);
    home.write("work/labels.json", "\u{feff}{\"/gross\": \"Bruttopalkka\"}\r\n");
    let check = ["check", "a.pdf", "--values", "values.json"];
    assert_eq!(home.run(&check).status, 0);
    assert_eq!(home.run(&[&check[..], &["--labels", "labels.json"]].concat()).status, 3);
}

#[tokio::test]
async fn a_saved_record_is_doubted_until_its_labels_are_cited() {
    let server = Server::bare().await;
    server.write("work/a.pdf", payslip());
    for (labels, doubts) in [(json!({}), 2), (labels(), 0)] {
        let record = json!({"file_path": "a.pdf", "values": {"gross": 3120, "net": 2418}, "labels": labels});
        assert_eq!(server.call("save_records", json!({"records": [record]})).await.result()["doubts"], doubts);
    }
}

#[tokio::test]
async fn a_model_is_asked_for_labels_which_are_no_part_of_its_data() {
    let answer = json!({"gross": 3120, "_labels": [{"pointer": "/gross", "labels": ["Bruttopalkka"]}]});
    let (model, server) = Model::saying("ollama", &answer.to_string()).await;
    let schema = json!({"type": "object", "properties": {"gross": {"type": "number"}}, "additionalProperties": false});
    let reply = server.on("ctx_vision.extract_data", payslip(), json!({"schema": schema, "ocr_check": true})).await;
    assert_eq!(reply.result()["data"], json!({"gross": 3120}));
    assert_eq!(reply.result()["grounding"][0]["verdict"], "confirmed");
    assert!(model.last_body().await["format"]["properties"]["_labels"].is_object());
}
