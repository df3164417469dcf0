//! Fitting, the byte budget, tiles, regions and rulers.

use crate::support::draw::*;
use crate::support::*;

#[tokio::test]
async fn drawings_stay_png_and_photographs_become_jpeg() {
    let server = Server::bare().await;
    for (picture, mime_type) in [(quarters(2400, 1200), "image/png"), (noise(2400, 1200), "image/jpeg")] {
        let reply = server.load(png(picture), json!({})).await;
        let shown = &reply.result()["shown"];
        assert_eq!((&shown["mime_type"], &shown["scale"]), (&json!(mime_type), &json!(0.8)));
        assert_eq!(reply.picture().dimensions(), (1920, 960));
    }
}

#[tokio::test]
async fn the_whole_reply_fits_the_budget_or_is_a_refusal() {
    let (server, file) = (Server::bare().await, png(noise(1500, 1000)));
    for budget in [1_000_000, 200_000, 20_000] {
        server.key_file(format!("[view]\nmax_reply_bytes = {budget}"));
        let reply = server.load(&file, json!({"request_id": "\"".repeat(256)})).await;
        assert!(reply.raw.to_string().len() + 50 <= budget && reply.file().len() > budget / 5, "{budget}");
    }
    server.key_file("[view]\nmax_reply_bytes = 2000");
    server.load(&file, json!({})).await.refused("G6_E_VISION_TOO_LARGE").says("max_reply_bytes");
}

#[tokio::test]
async fn a_dense_screenshot_gives_up_colours_before_size() {
    let (mut screen, mut random) = (plain(1200, 700, [250, 240, 220]), fastrand::Rng::with_seed(6));
    for row in 0..38 {
        write(&mut screen, &(0..130).map(|_| random.alphanumeric()).collect::<String>(), (4, 18 * row), 15.0);
    }
    let reply = Server::with("[view]\nmax_reply_bytes = 260000").await.load(png(screen), json!({})).await;
    let info = png::Decoder::new(std::io::Cursor::new(reply.file())).read_info().unwrap().info().clone();
    assert_eq!((info.color_type, info.width), (png::ColorType::Indexed, 1200));
}

#[tokio::test]
async fn tiles_show_a_long_page_at_full_size() {
    let (server, page) = (Server::bare().await, image::RgbImage::from_fn(300, 5000, |_, y| [(y / 20) as u8; 3].into()));
    let file = png(page.clone());
    let overview = server.load(&file, json!({})).await;
    let (count, mut covered) = (overview.says("small text").result()["tiles"].as_u64().unwrap(), 0);
    for tile in 1..=count {
        let reply = server.load(&file, json!({"tile": tile})).await;
        let [_, top, _, bottom] = edges(&reply.result()["shown"]["region"]).map(|edge| edge as u32);
        assert!(top < covered.max(1));
        assert!(reply.picture() == image::imageops::crop_imm(&page, 0, top, 300, bottom - top).to_image());
        covered = bottom;
    }
    assert_eq!(covered, 5000);
    server.load(&file, json!({"tile": count + 1})).await.refused("G6_E_VISION_INPUT").says("tile");
    server.load(&file, json!({"region": [0, 0, 301, 9]})).await.refused("G6_E_VISION_INPUT").says("300x5000");
}

#[tokio::test]
#[ignore = "needs Tesseract"]
async fn rulers_are_labelled_in_source_pixels() {
    let args = json!({"grid": true, "region": [2050, 1050, 2650, 1450]});
    let shown = Server::bare().await.load(png(plain(3000, 2000, [255; 3])), args).await.picture();
    assert!(!is_near(&shown[(50, 200)], [255; 3], 40) && is_near(&shown[(100, 200)], [255; 3], 0));
    let labels = image::imageops::crop_imm(&shown, 0, 0, 600, 20).to_image();
    let text = legible_text(&png(image::imageops::resize(&labels, 1800, 60, image::imageops::Lanczos3)));
    assert!(text.contains("2100") || text.contains("2200"), "{text}");
}
