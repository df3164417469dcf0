//! Changes measured from pixels.

use crate::support::draw::*;
use crate::support::*;

#[tokio::test]
async fn a_changed_digit_is_found_and_jpeg_noise_is_not() {
    let server = Server::bare().await;
    let (before, after) = (page("Rent 950.00\nTotal 13.50"), page("Rent 950.00\nTotal 18.50"));
    let rough = |picture| jpeg_encoder(picture).quality(60).encode().unwrap();
    let images =
        [server.put("a", png(before.clone())), server.put("b", rough(&before)), server.put("c", rough(&after))];
    let reply = server.invoke("ctx_vision.compare", json!({"images": images, "draw": true})).await;
    let changes = &reply.answered("G6_E_VISION_MEASURED")["changes"];
    assert_eq!([&changes[0]["identical"], &changes[1]["identical"]], [true, false]);
    assert_eq!(items(&changes[1]["boxes"]).len(), 1);
    assert_holds(&changes[1]["boxes"][0], (150, 108), 48);
    assert!(reply.picture().width() > 2 * after.width(), "both pictures are drawn, side by side");
}

#[tokio::test]
async fn loaded_pictures_are_compared_even_when_one_overwrote_the_other() {
    let (model, server) = model::Model::saying("ollama", "A ball appeared.").await;
    server.invoke("ctx_vision.compare", json!({})).await.refused("G6_E_VISION_INPUT");
    for name in ["scene.png", "scene-later.png"] {
        server.load(sample(name), json!({})).await.result();
    }
    let reply = server.invoke("ctx_vision.compare", json!({})).await;
    assert_eq!(reply.answered("G6_E_VISION_DESCRIBED")["said"], "A ball appeared.");
    assert_holds(&reply.result()["changes"][0]["boxes"][1], (362, 432), 64);
    assert_eq!(model.shown().await.len(), 2);
}

#[tokio::test]
async fn unequal_sizes_are_matched_by_width() {
    let server = Server::bare().await;
    let mut larger = quarters(800, 600);
    image::imageops::replace(&mut larger, &plain(60, 60, [0; 3]), 600, 100);
    let images = [server.put("a", png(quarters(400, 300))), server.put("b", png(larger))];
    let reply = server.invoke("ctx_vision.compare", json!({"images": images})).await;
    let boxes = &reply.says("sizes differ").result()["changes"][0]["boxes"];
    assert_eq!(items(boxes).len(), 1);
    assert_holds(&boxes[0], (630, 130), 100);
}
