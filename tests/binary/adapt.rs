//! `adapt_image`.

use image::{DynamicImage, ImageFormat, Rgba, RgbaImage};

use crate::support::draw::*;
use crate::support::*;

const INVALID: &str = "G6_E_MEDIA_INPUT_INVALID";

fn written(reply: &Reply) -> DynamicImage {
    let artifact = &reply.answered("G6_E_MEDIA_INSPECTED")["artifact"];
    let bytes = std::fs::read(artifact["path"].as_str().unwrap()).unwrap();
    assert_eq!(artifact["mime_type"], image::guess_format(&bytes).unwrap().to_mime_type());
    let picture = image::load_from_memory(&bytes).unwrap();
    assert_eq!([&artifact["width"], &artifact["height"]], [picture.width(), picture.height()]);
    picture
}

#[tokio::test]
async fn each_edit_does_what_it_says() {
    let server = Server::bare().await;
    for (op, args, size, order) in [
        ("convert", json!({"format": "jpeg"}), (120, 80), [0, 1, 2, 3]),
        ("resize", json!({"height": 40}), (60, 40), [0, 1, 2, 3]),
        ("resize", json!({"width": 300, "height": 30}), (300, 30), [0, 1, 2, 3]),
        ("crop", json!({"box": [60, 0, 120, 80]}), (60, 80), [1, 1, 3, 3]),
        ("rotate", json!({"angle": 90}), (80, 120), [1, 3, 0, 2]),
        ("rotate", json!({"angle": -90}), (80, 120), [2, 0, 3, 1]),
        ("flip", json!({"direction": "horizontal"}), (120, 80), [1, 0, 3, 2]),
        ("flip", json!({"direction": "vertical"}), (120, 80), [2, 3, 0, 1]),
    ] {
        for format in [ImageFormat::Png, ImageFormat::Bmp, ImageFormat::Tiff] {
            let reply = server.on(&format!("adapt_image.{op}"), encode(quarters(120, 80), format), args.clone()).await;
            let made = written(&reply).into_rgb8();
            assert_eq!((made.dimensions(), quarters_of(&made)), (size, order.map(Some)), "{op} {args}");
        }
    }
}

#[tokio::test]
async fn transparency_is_kept_where_the_format_has_it() {
    let (server, file) = (Server::bare().await, png(RgbaImage::from_pixel(20, 20, Rgba([0, 0, 0, 100]))));
    for (format, alpha) in [("png", 100), ("webp", 100), ("jpeg", 255)] {
        let made = written(&server.on("adapt_image.convert", &file, json!({"format": format})).await);
        assert_eq!(made.into_rgba8()[(5, 5)][3], alpha);
    }
}

#[tokio::test]
async fn a_file_is_replaced_only_when_asked() {
    let server = Server::bare().await;
    let resize = async |args| server.on("adapt_image.resize", sample("chart.png"), args).await;
    server.put("mine.png", "mine");
    resize(json!({"width": 9, "name": "mine.png"})).await.refused(INVALID).says("overwrite");
    assert_eq!(std::fs::read(server.path("g6/media/mine.png")).unwrap(), b"mine");
    assert_eq!(written(&resize(json!({"width": 9, "name": "mine.png", "overwrite": true})).await).width(), 9);
    assert_eq!(server.media().len(), 2);
}

#[tokio::test]
async fn a_refused_edit_writes_nothing() {
    let server = Server::bare().await;
    for (op, args) in [
        ("resize", json!({})),
        ("resize", json!({"width": 150_000})),
        ("crop", json!({"box": [0, 0, 641, 10]})),
        ("rotate", json!({"angle": 45})),
        ("convert", json!({"format": "png", "name": "../a.png"})),
        ("convert", json!({"format": "png", "name": "a.jpg"})),
    ] {
        server.on(&format!("adapt_image.{op}"), sample("chart.png"), args).await.refused(INVALID);
    }
    let cut = &sample("chart.png")[..2000];
    server.on("adapt_image.convert", cut, json!({"format": "png"})).await.refused("G6_E_MEDIA_UNDECODABLE");
    assert_eq!(server.media(), ["picture"]);
}
