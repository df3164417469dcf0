//! Ordinary files come back right; broken and foreign ones are called what they are.

use image::metadata::Orientation;
use image::{DynamicImage, ImageFormat, Rgba, RgbaImage};
use libjpeg_turbo_rs::{Encoder, PixelFormat, Subsampling};

use crate::support::draw::*;
use crate::support::*;

async fn lossy_webp(server: &Server, picture: &image::RgbImage) -> Vec<u8> {
    let made = server.on("adapt_image.convert", png(picture.clone()), json!({"format": "webp", "quality": 90})).await;
    std::fs::read(made.result()["artifact"]["path"].as_str().unwrap()).unwrap()
}

#[tokio::test]
async fn a_lossy_webp_is_a_photograph_unless_most_of_it_is_flat() {
    let (server, mut under_a_clear_sky) = (Server::bare().await, noise(400, 400));
    image::imageops::replace(&mut under_a_clear_sky, &plain(400, 192, BLUE), 0, 0);
    for (picture, mime_type) in [(under_a_clear_sky, "image/jpeg"), (quarters(400, 400), "image/png")] {
        let reply = server.load(lossy_webp(&server, &picture).await, json!({})).await;
        assert_eq!(reply.result()["shown"]["mime_type"], mime_type);
    }
}

#[tokio::test]
async fn every_coding_keeps_its_colours_at_any_size() {
    let server = Server::with("[view]\nmax_width = 300").await;
    for (width, height) in [(201, 121), (1001, 603)] {
        let picture = quarters(width, height);
        let any = DynamicImage::from(picture.clone());
        // Adobe's files store inks inverted.
        let inks: Vec<u8> = picture.pixels().flat_map(|pixel| [pixel[0], pixel[1], pixel[2], 255]).collect();
        let jpegs = [
            jpeg_encoder(&picture).subsampling(Subsampling::S420),
            jpeg_encoder(&picture).subsampling(Subsampling::S422).restart_rows(1),
            jpeg_encoder(&picture).subsampling(Subsampling::S444).progressive(true),
            jpeg_encoder(&picture).arithmetic(true),
            Encoder::new(&inks, width as usize, height as usize, PixelFormat::Cmyk).subsampling(Subsampling::S444),
        ];
        let others = [
            png(any.to_rgba8()),
            png(any.to_rgb16()),
            png(any.to_rgba16()),
            gif([picture.clone()]),
            encode(any, ImageFormat::WebP),
            lossy_webp(&server, &picture).await,
        ];
        for (at, file) in jpegs.iter().map(|encoder| encoder.encode().unwrap()).chain(others).enumerate() {
            let shown = server.load(file, json!({})).await.picture();
            assert_eq!((shown.width(), quarters_of(&shown)), (width.min(300), UPRIGHT), "file {at}");
        }
    }
}

#[tokio::test]
async fn every_orientation_comes_back_upright_and_regions_follow() {
    let server = Server::bare().await;
    for tag in 1..=8 {
        let mut stored = DynamicImage::from(quarters(120, 80));
        // The two quarter turns undo each other; every other orientation undoes itself.
        stored.apply_orientation(Orientation::from_exif([0, 1, 2, 3, 4, 5, 8, 7, 6][tag as usize]).unwrap());
        let (stored, block) = (stored.into_rgb8(), exif(tag));
        let prefixed = [b"Exif\0\0".as_slice(), &block].concat();
        for file in [
            jpeg_encoder(&stored).exif_data(&block).encode().unwrap(),
            with_chunk(&png(stored.clone()), b"eXIf", &block),
            extended_webp(8, &stored, &[webp_pixels(&stored), riff_chunk(b"EXIF", &prefixed)]),
        ] {
            let whole = server.load(&file, json!({})).await;
            assert_eq!((whole.picture().dimensions(), quarters_of(&whole.picture())), ((120, 80), UPRIGHT), "{tag}");
            let corner = server.load(&file, json!({"region": [70, 5, 115, 30]})).await.picture();
            assert_eq!((corner.dimensions(), share(&corner, GREEN)), ((45, 25), 1.0), "{tag}");
        }
    }
}

#[tokio::test]
async fn a_colour_profile_is_converted_to_srgb() {
    let profile = moxcms::ColorProfile::new_display_p3().encode().unwrap();
    let file = jpeg_encoder(&plain(64, 64, [200, 80, 60])).icc_profile(&profile).encode().unwrap();
    let shown = Server::bare().await.load(file, json!({})).await.picture();
    assert!(is_near(&shown[(30, 30)], [216, 69, 50], 4), "{:?}", shown[(30, 30)]);
}

#[tokio::test]
async fn transparency_lies_on_a_ground_that_contrasts() {
    let server = Server::bare().await;
    for (ink, is_white) in [(0, true), (255, false)] {
        let stripes = RgbaImage::from_fn(64, 64, |x, _| Rgba([ink, ink, ink, if x % 8 == 4 { 255 } else { 0 }]));
        let reply = server.load(png(stripes), json!({})).await;
        assert!(!image::load_from_memory(&reply.file()).unwrap().color().has_alpha());
        assert_eq!(reply.picture()[(0, 0)][0] > 128, is_white);
    }
}

#[tokio::test]
async fn metadata_and_trailing_bytes_go_and_the_rest_is_passed_on() {
    let server = Server::bare().await;
    let (drawing, photo) = (quarters(200, 200), noise(200, 200));
    let described = jpeg_encoder(&photo).comment("where").xmp_data(b"where").exif_data(&exif(1)).encode().unwrap();
    let clean = png(drawing);
    for (file, clean) in [(with_chunk(&clean, b"tEXt", b"Comment\0where"), clean), (described, jpeg(&photo))] {
        let shown = server.load([file, b"where".into()].concat(), json!({})).await.file();
        assert!(!shown.windows(5).any(|part| part == b"where") && !shown.windows(4).any(|part| part == b"Exif"));
        assert!(shown.ends_with(&clean[clean.len() - 200..]));
    }
}

async fn whole_files(server: &Server) -> Vec<Vec<u8>> {
    let picture = noise(96, 64);
    vec![
        jpeg(&picture),
        jpeg_encoder(&picture).progressive(true).encode().unwrap(),
        png(picture.clone()),
        encode(picture.clone(), ImageFormat::WebP),
        lossy_webp(server, &picture).await,
        gif([quarters(96, 64), picture]),
    ]
}

#[tokio::test]
async fn a_cut_file_is_refused_even_with_an_end_marker() {
    let server = Server::bare().await;
    for file in whole_files(&server).await {
        for percent in (10..100).step_by(4) {
            let cut = &file[..file.len() * percent / 100];
            for ending in [[].as_slice(), &file[file.len() - 2..]] {
                let reply = server.load([cut, ending].concat(), json!({"animation": "first"})).await;
                assert_eq!(
                    reply.json["code"],
                    "G6_E_VISION_UNDECODABLE",
                    "{:?} at {percent}% + {ending:?}",
                    &file[..4]
                );
            }
        }
    }
}

#[tokio::test]
async fn any_bytes_give_a_picture_or_a_refusal() {
    let (server, mut random) = (Server::bare().await, fastrand::Rng::with_seed(6));
    let mut files = whole_files(&server).await;
    files.extend([ImageFormat::Bmp, ImageFormat::Tiff].map(|format| encode(noise(24, 16), format)));
    for round in 0..1600 {
        let mut file = files[round % files.len()].clone();
        for _ in 0..random.usize(1..5) {
            // Headers are small, and hold most of what can go wrong.
            let reach = if random.bool() { 200 } else { file.len() };
            file[random.usize(..reach)] = [0, 1, 255, random.u8(..)][random.usize(..4)];
        }
        let op = if round % files.len() < 6 { "image_context.load_image" } else { "adapt_image.get_image_info" };
        let reply = server.on(op, file, json!({})).await;
        assert_ne!(reply.json["code"], "G6_E_INTERNAL", "round {round}: {}", reply.card());
    }
}

#[tokio::test]
async fn other_files_are_called_what_they_are() {
    let server = Server::bare().await;
    for (file, what, remedy) in [
        (b"<!DOCTYPE html><html><svg></svg>".to_vec(), "HTML", "Download"),
        (b"version https://git-lfs.github.com/spec/v1\n".to_vec(), "LFS", "git lfs pull"),
    ] {
        server.load(file, json!({})).await.refused("G6_E_VISION_FORMAT").says(what).says(remedy);
    }
    let avif = server.load(b"\0\0\0\x1cftypavif\0\0\0\0avifmif1miaf", json!({})).await;
    assert!(avif.json["ok"] == false && avif.card().contains("ffmpeg"), "{}", avif.card());
}
