//! What parts the things on a page and what does not, and the pictures that are only named.

use crate::support::*;

const TEXT: &str = "The committee met on the first working day of the month and did not\n\
                    reach a decision about the fees. Most members held that small boats\n\
                    should pay less in winter, when the berths stand empty.";

fn put(x: f32, y: f32, text: &str) -> String {
    format!("BT /F 10 Tf {x} {y} Td ({text}) Tj ET\n")
}

/// Of the first table.
async fn rows(server: &Server, drawing: String) -> Value {
    let reply = server.on("ctx_vision.read_text", pdf::of(&[drawing]), json!({"format": "blocks"})).await;
    let table = items(&reply.result()["blocks"]).iter().find(|block| block["kind"] == "table");
    table.map_or(Value::Null, |table| table["rows"].clone())
}

/// Rules at these places, as wide and as tall as the whole.
fn grid(across: &[f32], down: &[f32]) -> String {
    let upright = across.iter().map(|x| format!("{x} {} m {x} {} l S\n", down[0], down[down.len() - 1]));
    let level = down.iter().map(|y| format!("{} {y} m {} {y} l S\n", across[0], across[across.len() - 1]));
    upright.chain(level).collect()
}

#[tokio::test]
async fn numbers_that_nearly_touch_across_a_rule_stay_apart() {
    let mut drawing = grid(&[72.0, 150.0, 200.0, 243.0], &[700.0, 686.0, 672.0, 658.0]);
    for (y, [name, count, value]) in
        [(690.0, ["Part", "No", "Value"]), (676.0, ["Pins", "71", "48210.55"]), (662.0, ["Nuts", "36", "90113.20"])]
    {
        drawing += &[put(75.0, y, name), put(188.5, y, count), put(200.4, y, value)].concat();
    }
    assert_eq!(rows(&Server::bare().await, drawing).await[1], json!(["Pins", "71", "48210.55"]));
}

#[tokio::test]
async fn a_cell_that_is_shaded_line_by_line_is_one_cell() {
    let strips: String = (0..6).map(|line| format!("0.8 g 72 {} 300 14 re f 0 g\n", 686 - 14 * line)).collect();
    let mut drawing = strips + &grid(&[72.0, 200.0, 372.0], &[700.0, 672.0, 644.0, 616.0]);
    for (line, [left, right]) in (0_u8..).zip([
        ["Who", "Duty"],
        ["", ""],
        ["North", "Inspects"],
        ["Office", "Repairs"],
        ["South", "Sells"],
        ["Desk", "Counts"],
    ]) {
        let y = 690.0 - 14.0 * f32::from(line);
        drawing += &(put(75.0, y, left) + &put(204.0, y, right));
    }
    let expected = json!([["Who", "Duty"], ["North Office", "Inspects Repairs"], ["South Desk", "Sells Counts"]]);
    assert_eq!(rows(&Server::bare().await, drawing).await, expected);
}

#[tokio::test]
async fn a_statement_keeps_its_rows_across_gaps_beside_specks_and_under_black_bars() {
    let (server, speck) = (Server::bare().await, |y: f32| format!("BT /F 1 Tf 400 {} Td (0) Tj ET\n", y + 9.0));
    let bar = |y: f32| format!("150 {} {} 10 re f 72 {2} m 540 {2} l S\n", y - 2.0, 90.0 + (y * 7.0) % 110.0, y + 12.0);
    for (step, beside) in [(50.0, &(|_| String::new()) as &dyn Fn(f32) -> String), (16.0, &speck), (18.0, &bar)] {
        let mut drawing = put(72.0, 700.0, "Date") + &put(500.0, 700.0, "Amount");
        for day in 1..=6_u8 {
            let y = 682.0 - step * f32::from(day - 1);
            drawing +=
                &[put(72.0, y, &format!("2026-03-0{day}")), put(500.0, y, &format!("{day}4.20")), beside(y)].concat();
        }
        let found = rows(&server, drawing).await;
        assert_eq!((items(&found).len(), &found[6]), (7, &json!(["2026-03-06", "64.20"])), "{step}");
    }
}

#[tokio::test]
async fn a_header_is_given_again_after_another_has_stood_in_its_place() {
    let page =
        |holder: &str| put(72.0, 765.0, &format!("Held by {holder}")) + &put(72.0, 600.0, "Your branch closes soon.");
    let file = pdf::of(&["Ames", "Ames", "Birch", "Ames"].map(page));
    let reply = Server::bare().await.on("ctx_vision.read_text", file, json!({})).await;
    let holders: Vec<&str> =
        reply.result()["text"].as_str().unwrap().lines().filter_map(|line| line.strip_prefix("Held by ")).collect();
    assert_eq!(holders, ["Ames", "Birch", "Ames"]);
}

/// A page with an inline picture of this size in points.
fn with_a_picture(text: &str, width: u32, height: u32) -> Vec<u8> {
    pdf::of(&[format!(
        "{} q {width} 0 0 {height} 72 200 cm BI /W 2 /H 1 /BPC 8 /CS /G /F /AHx ID 80C0> EI Q",
        pdf::lines(text)
    )])
}

#[tokio::test]
async fn only_a_small_picture_in_a_page_of_text_is_left_unread_and_named() {
    let server = Server::bare().await;
    let small = server.on("ctx_vision.read_text", with_a_picture(TEXT, 200, 100), json!({})).await;
    assert!(small.result()["text"].as_str().unwrap().ends_with("stand empty.\n\n<!-- picture -->"));
    small.says("Small pictures on page 1 were not read; `figures` reads them.");
    for (file, arguments) in [
        (with_a_picture(TEXT, 200, 100), json!({"figures": true})),
        (with_a_picture(TEXT, 200, 100), json!({"format": "blocks"})),
        (with_a_picture(TEXT, 470, 400), json!({})),
        (with_a_picture("A covering note", 200, 100), json!({})),
    ] {
        let reply = server.on("ctx_vision.read_text", file, arguments.clone()).await;
        let result = reply.result().to_string();
        assert!(!result.contains("<!-- picture") && !reply.card().contains("`figures`"), "{arguments}: {result}");
        // This server has no reader, so a picture that it wants to read is named as unread.
        assert!(result.contains("unread"), "{arguments}: {result}");
    }
}
