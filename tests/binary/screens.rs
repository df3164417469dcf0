//! Moves, colours, marks, redaction and recordings.

use image::imageops;

use crate::support::draw::*;
use crate::support::*;

#[tokio::test]
async fn text_that_was_pushed_down_has_only_moved() {
    let server = Server::bare().await;
    let before = page("Orders\nRent 950.00\nGreen tea 3.50\nThank you for coming\n ");
    let mut after = page("Orders\nPayment failed\n \n \n ");
    imageops::replace(&mut after, &imageops::crop_imm(&before, 0, 90, 900, 180).to_image(), 0, 150);
    let reply = server
        .call("compare_images", json!({"images": [server.put("a", png(before)), server.put("b", png(after))]}))
        .await;
    let kinds: Vec<&Value> = items(&reply.result()["changes"][0]["areas"]).iter().map(|area| &area["kind"]).collect();
    assert_eq!(kinds, ["added", "moved"]);
}

#[tokio::test]
async fn colours_are_exact_and_a_mark_leaves_its_box_clear() {
    let server = Server::bare().await;
    let at_points = server.on("adapt_image.get_colors", png(quarters(200, 100)), json!({"points": [[5, 5]]})).await;
    assert_eq!(at_points.result()["colors"][0]["hex"], "#dc1e1e");
    let main = server.on("adapt_image.get_colors", png(quarters(200, 100)), json!({})).await;
    assert!(items(&main.result()["dominant"]).iter().map(|colour| &colour["share"]).eq([&json!(0.25); 4]));

    let marks = json!({"marks": [{"box": [100, 100, 200, 160], "label": "Here"}], "show": true});
    let marked = server.on("adapt_image.annotate", png(plain(400, 300, [255; 3])), marks).await.picture();
    assert!(
        share(&marked, [255; 3]) < 0.995
            && share(&imageops::crop_imm(&marked, 104, 104, 92, 52).to_image(), [255; 3]) == 1.0
    );
}

#[test]
#[ignore = "needs ppocr's files"]
fn a_redacted_page_no_longer_reads_its_secrets() {
    let home = Home::new(&with_ppocr());
    home.write("work/a.pdf", sample("invoice.pdf"));
    let ran = home.run(&["redact", "a.pdf", "-o", "b.png"]);
    assert!(
        ran.status == 0 && ran.out.contains("iban") && ran.out.contains("email") && home.media().is_empty(),
        "{ran:?}"
    );
    let left = home.run(&["read", "b.png"]).out;
    assert!(left.contains("1,284.50") && !left.contains("5698") && !left.contains("billing"), "{left}");
}

#[tokio::test]
#[ignore = "needs ffmpeg"]
async fn a_brief_flash_in_a_recording_is_on_its_sheet() {
    let server = Server::with("").await;
    let scene = "color=white:320x240:r=25:d=20,drawbox=c=0xdc1e1e:t=fill:enable='between(t,13.1,13.5)'";
    let mut ffmpeg = std::process::Command::new("ffmpeg");
    assert!(
        ffmpeg
            .args(["-v", "error", "-f", "lavfi", "-i", scene])
            .arg(server.path("work/a.mp4"))
            .status()
            .unwrap()
            .success()
    );
    let sheet = server.call("load_image", json!({"file_path": "a.mp4"})).await;
    let is_the_flash = |frame: &Value| (13.0..13.6).contains(&frame["seconds"].as_f64().unwrap());
    assert!(items(&sheet.result()["frames_shown"]).iter().any(is_the_flash) && share(&sheet.picture(), RED) > 0.03);
    assert!(share(&server.call("load_image", json!({"file_path": "a.mp4", "at": 13.3})).await.picture(), RED) > 0.9);
}
