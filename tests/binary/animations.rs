//! `keep`, `sheet` and `first`, in each format that moves.

use image::{AnimationDecoder, DynamicImage, RgbImage};

use crate::support::draw::*;
use crate::support::*;

fn frames() -> [RgbImage; 4] {
    COLOURS.map(|colour| plain(400, 300, colour))
}

fn animated_webp() -> Vec<u8> {
    let frame = |picture: RgbImage| {
        riff_chunk(b"ANMF", &[&[0; 6][..], &webp_size(&picture), &[100, 0, 0, 0], &webp_pixels(&picture)].concat())
    };
    extended_webp(2, &frames()[0], &[riff_chunk(b"ANIM", &[0; 6]), frames().map(frame).concat()])
}

fn animated_png() -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 400, 300);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_animated(4, 0).unwrap();
    let mut writer = encoder.write_header().unwrap();
    frames().iter().for_each(|frame| writer.write_image_data(frame).unwrap());
    writer.finish().unwrap();
    file
}

#[tokio::test]
async fn a_gif_stays_one_even_when_it_is_resized() {
    for width in [400, 200] {
        let reply = Server::with(&format!("[view]\nmax_width = {width}")).await.load(gif(frames()), json!({})).await;
        let decoder = image::codecs::gif::GifDecoder::new(std::io::Cursor::new(reply.says("first frame").file()));
        let shown = decoder.unwrap().into_frames().collect_frames().unwrap();
        assert_eq!(shown.len(), 4);
        for (frame, colour) in shown.into_iter().zip(COLOURS) {
            let frame = DynamicImage::from(frame.into_buffer()).into_rgb8();
            assert_eq!((frame.width(), share(&frame, colour)), (width, 1.0));
        }
    }
}

#[tokio::test]
async fn a_sheet_holds_every_frame_and_first_holds_one() {
    let server = Server::bare().await;
    for (file, way) in [(gif(frames()), "sheet"), (animated_webp(), "keep"), (animated_png(), "keep")] {
        let sheet = server.load(&file, json!({"animation": way})).await;
        assert_eq!(sheet.result()["picture"]["frames"], 4);
        assert!(COLOURS.iter().all(|colour| share(&sheet.picture(), *colour) > 0.15));
        assert_eq!(share(&server.load(&file, json!({"animation": "first"})).await.picture(), RED), 1.0);
    }
}

#[tokio::test]
async fn a_corrupt_last_frame_is_refused() {
    let (server, mut file) = (Server::bare().await, animated_png());
    let in_last_frame = file.len() - 30;
    file[in_last_frame] ^= 0xFF;
    server.load(file, json!({"animation": "first"})).await.refused("G6_E_VISION_UNDECODABLE");
}

#[tokio::test]
async fn a_model_gets_a_sheet() {
    let (model, server) = model::Model::saying("ollama", "Colours.").await;
    server.on("ctx_vision.describe", gif(frames()), json!({})).await.says("sheet").result();
    let shown = model.shown().await;
    assert!(COLOURS.iter().all(|colour| share(&shown[0], *colour) > 0.15));
}
