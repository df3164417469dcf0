//! Files as people really have them: locked, in the cloud, dragged into a terminal, turned, or printed in dots.

use crate::support::draw::*;
use crate::support::*;

#[tokio::test]
async fn every_password_that_a_viewer_takes_opens_a_pdf_and_no_other() {
    let server = Server::bare().await;
    for revision in 2..=4 {
        server.write(&format!("work/bank/{revision}.pdf"), test_file(&format!("locked-{revision}.pdf")));
    }
    for (password, count) in [("Grüße€", 3), ("Gru\u{308}ße€", 3), ("keeper", 3), ("Grusse", 0)] {
        let reply = server.call("find_text", json!({"folder": "bank", "text": "1284.50", "password": password})).await;
        assert_eq!(reply.result()["match_count"], count, "{password}");
    }
}

#[tokio::test]
async fn a_file_that_is_only_in_icloud_is_named() {
    let server = Server::bare().await;
    server.write("work/Receipts/.taxi.pdf.icloud", "bplist00");
    server.call("list_images", json!({"folder": "Receipts"})).await.says("downloaded first: taxi.pdf");
    server.call("read_text", json!({"file_path": "Receipts/taxi.pdf"})).await.says("only in the cloud");
    let found = server.call("find_text", json!({"folder": "Receipts", "text": "taxi"})).await;
    assert_eq!(found.result()["skipped"][0]["file"], "taxi.pdf");
}

#[tokio::test]
async fn a_path_that_was_dragged_into_a_terminal_is_found() {
    let server = Server::bare().await;
    server.write("work/Screen Shot (1).png", sample("chart.png"));
    for typed in [r"Screen\ Shot\ \(1\).png ", "& 'Screen Shot (1).png'"] {
        server.call("load_image", json!({"file_path": typed})).await.answered("G6_E_VISION_LOADED");
    }
}

/// Windows would name the real person's folder, in which a test has no business.
#[cfg(unix)]
#[tokio::test]
async fn the_bundle_s_unreplaced_default_is_the_documents_folder() {
    let server = Home::new("").serve("", |command| _ = command.args(["serve", "--output", "${DOCUMENTS}"])).await;
    server.write("work/a.pdf", pdf::saying(&["Invoice number 004217"]));
    let records = json!([{"file_path": "a.pdf", "values": {"invoice_number": "004217"}}]);
    server.call("save_records", json!({"records": records, "name": "a.csv"})).await.says("save as .xlsx");
    assert!(server.path("Documents/a.csv").exists());
}

#[tokio::test]
#[ignore = "needs ffmpeg"]
async fn an_avif_is_shown_upright() {
    let server = Home::new("").serve("image_context.load_video", |_| {}).await;
    let shown = server.load(test_file("turned.avif"), json!({})).await.picture();
    assert!(shown.dimensions() == (32, 64) && is_near(shown.get_pixel(26, 10), [255, 0, 0], 40));
}

#[tokio::test]
#[ignore = "needs ppocr's files"]
async fn dot_matrix_print_whose_dots_stand_apart_is_read() {
    // The columns of each letter, with the top dot as the lowest bit.
    let (t, o, a, l) = ([1, 1, 127, 1, 1], [62, 65, 65, 65, 62], [126, 9, 9, 9, 126], [127, 64, 64, 64, 64]);
    let (four, two, seven) = ([24, 20, 18, 127, 16], [66, 97, 81, 73, 70], [1, 113, 9, 5, 3]);
    let server = Server::with(&with_ppocr()).await;
    for (pitch, dot) in [(6, 3), (10, 4)] {
        let mut picture = plain(70 * pitch, 20 * pitch, [245; 3]);
        let columns = [t, o, t, a, l, [0; 5], four, two, seven]
            .into_iter()
            .flat_map(|letter: [u8; 5]| letter.into_iter().chain([0]));
        for (column, bits) in (6..).zip(columns) {
            for row in (0..7).filter(|row| bits >> row & 1 == 1) {
                image::imageops::replace(
                    &mut picture,
                    &plain(dot, dot, [40; 3]),
                    (column * pitch).into(),
                    ((row + 6) * pitch).into(),
                );
            }
        }
        let reply = server.on("ctx_vision.read_text", png(picture), json!({})).await;
        assert!(reply.result()["text"].as_str().unwrap().contains("TOTAL 427"), "{}", reply.json);
    }
}
