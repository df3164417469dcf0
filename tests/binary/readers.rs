//! The independent readers, and installing ppocr's files.

use image::imageops;
use wiremock::matchers::{any, path};
use wiremock::{Mock, MockServer, ResponseTemplate};

use crate::support::draw::*;
use crate::support::*;

const TEXT: &str = "Harbour Stores limited\nCoffee 13.50\nGreen tea 3.50\nThank you for coming";
const MISSING: &str = "G6_E_VISION_EXTRA_MISSING";
const FILES: [(&str, &str); 2] = [("det", "PP-OCRv6_det_small.onnx"), ("rec", "PP-OCRv6_rec_small.onnx")];

async fn reads_however_the_page_lies(server: &Server, reader: &str) {
    let upright = page(TEXT);
    let (mut dark, mut shaded) = (upright.clone(), upright.clone());
    imageops::invert(&mut dark);
    shaded
        .enumerate_pixels_mut()
        .for_each(|(x, _, pixel)| pixel.0 = pixel.0.map(|value| (u32::from(value) * (x + 300) / 1200) as u8));
    // Each with the middle of "3.50".
    for (state, picture, middle) in [
        ("small", imageops::resize(&upright, 360, 120, imageops::Lanczos3), (92, 67)),
        ("dark", dark, (230, 168)),
        ("shaded", shaded, (230, 168)),
        ("right", imageops::rotate90(&upright), (132, 230)),
        ("upside down", imageops::rotate180(&upright), (670, 132)),
        ("left", imageops::rotate270(&upright), (168, 670)),
    ] {
        let file = png(picture);
        let reply = server.on("ctx_vision.extract_text", &file, json!({"ocr_check": true, "reader": reader})).await;
        let document = &reply.answered("G6_E_VISION_OCR_ONLY")["document"];
        assert_eq!([&document["text"], &document["source"]["provenance"]], [TEXT, "ocr_transcribed"], "{state}");
        let found = server.on("ctx_vision.find_text", &file, json!({"text": "3.50", "reader": reader})).await;
        assert_eq!(found.result()["match_count"], 1, "{state}");
        assert_holds(&found.result()["matches"][0]["box"], middle, 100);
    }
}

#[tokio::test]
#[ignore = "needs Tesseract"]
async fn neither_a_carpet_nor_dithering_is_taken_for_text() {
    let server = Server::with("").await;
    let mut carpet = imageops::resize(&noise(350, 250), 1400, 1000, imageops::Triangle);
    imageops::replace(&mut carpet, &page(TEXT), 250, 350);
    let mut scan = imageops::grayscale(&imageops::resize(&page(TEXT), 1800, 600, imageops::Triangle));
    scan.iter_mut().for_each(|pixel| *pixel = *pixel / 3 * 2);
    imageops::dither(&mut scan, &imageops::BiLevel);
    for file in [png(carpet), png(scan)] {
        let reply = server.on("ctx_vision.extract_text", file, json!({"ocr_check": true})).await;
        let text = reply.result()["document"]["text"].as_str().unwrap();
        assert!(TEXT.lines().all(|line| text.contains(line)) && text.len() < TEXT.len() * 3 / 2, "{text}");
    }
}

#[tokio::test]
#[ignore = "needs Tesseract"]
async fn tesseract_reads_however_the_page_lies() {
    reads_however_the_page_lies(&Server::with("").await, "tesseract").await;
}

#[tokio::test]
#[ignore = "needs ppocr's files and Tesseract"]
async fn ppocr_reads_however_the_page_lies_and_both_catch_a_misreading() {
    let (model, server) = model::Model::saying("ollama", &TEXT.replace("13.50", "18.50")).await;
    assert_eq!(server.run(&["setup", "reader", "--from", &model_files()]).status, 0);
    for reader in ["ppocr", "both"] {
        let reply =
            server.on("ctx_vision.extract_text", png(page(TEXT)), json!({"ocr_check": true, "reader": reader})).await;
        assert_eq!(crate::cross_check::likely(&reply), ["number: 18.50 / 13.50"]);
    }
    drop(model);
    server.key_file("");
    reads_however_the_page_lies(&server, "ppocr").await;
}

#[tokio::test]
#[ignore = "needs ppocr's files"]
async fn ppocr_reads_long_lines_of_prose() {
    let prose = [
        "The committee met on the first working day of the month and did not reach a decision about",
        "the new harbour fees. Most members held that small boats should pay less in winter, when the",
        "berths stand empty, while others wanted one plain rate for the whole year. The clerk will ask",
        "three nearby ports what they charge and report before the next meeting, on the first of May.",
    ];
    let server = Server::with("").await;
    assert_eq!(server.run(&["setup", "reader", "--from", &model_files()]).status, 0);
    for height in [18, 24, 32] {
        let mut picture = plain(44 * height, 9 * height, [255; 3]);
        (1..).zip(prose).for_each(|(row, line)| write(&mut picture, line, (30, row * height * 3 / 2), height as f32));
        let args = json!({"ocr_check": true, "reader": "ppocr"});
        let reply = server.on("ctx_vision.extract_text", png(picture), args).await;
        assert_eq!(reply.result()["text"], prose.join("\n"), "{height} pixels");
    }
}

#[tokio::test]
#[ignore = "needs Tesseract"]
async fn a_phrase_is_found_through_a_region_and_a_missing_language_is_named() {
    let server = Server::with("").await;
    let find = async |args| server.on("ctx_vision.find_text", png(page(TEXT)), args).await;
    let found = find(json!({"text": "GREEN  TEA", "region": [20, 140, 600, 300]})).await;
    assert_eq!(found.result()["matches"][0]["line"], "Green tea 3.50");
    assert_holds(&found.result()["matches"][0]["box"], (110, 168), 170);
    find(json!({"text": "tea", "language": "eng+xyz"})).await.refused(MISSING).says("xyz");
    find(json!({"text": "tea", "language": "--help"})).await.refused("G6_E_VISION_INPUT");
}

#[tokio::test]
async fn a_missing_reader_says_how_to_install_it() {
    let server = Server::with("[ocr]\ntesseract = '~/absent'").await;
    let read = async |reader| {
        server.on("ctx_vision.extract_text", sample("receipt.png"), json!({"ocr_check": true, "reader": reader})).await
    };
    read("tesseract").await.refused("G6_E_OUTSIDE_PROGRAM_MISSING").says("install");
    read("ppocr").await.refused(MISSING).says("g6-vision setup reader");
}

#[cfg(unix)]
#[tokio::test]
async fn a_failing_tesseract_is_reported_and_was_given_no_key() {
    let home = Home::new("");
    home.key_file(home.false_tesseract("echo \"threads $OMP_THREAD_LIMIT, key ${MY_KEY:-none}\" >&2; exit 3"));
    let server = home.serve("ctx_vision", |command| _ = command.env("MY_KEY", "secret")).await;
    let reply = server.on("ctx_vision.find_text", sample("receipt.png"), json!({"text": "a"})).await;
    reply.refused("G6_E_VISION_OCR_FAILED").says("threads 1, key none");
}

#[tokio::test]
async fn a_download_with_the_wrong_hash_is_not_kept() {
    let (home, site) = (Home::new(""), MockServer::builder().start().await);
    Mock::given(any()).respond_with(ResponseTemplate::new(200).set_body_string("other")).mount(&site).await;
    let ran = home.run(&["setup", "reader", "--url", &site.uri()]);
    assert!(ran.status == 1 && ran.err.contains("hash") && !home.path("g6/models").exists(), "{ran:?}");
}

#[tokio::test]
#[ignore = "needs ppocr's files"]
async fn the_files_are_downloaded_once() {
    let (home, site) = (Home::new(""), MockServer::builder().start().await);
    let content = |name| std::fs::read(format!("{}/{name}", model_files())).unwrap();
    for (folder, name) in FILES {
        let file = ResponseTemplate::new(200).set_body_bytes(content(name));
        Mock::given(path(format!("/{folder}/{name}"))).respond_with(file).expect(1).mount(&site).await;
    }
    for _ in 0..2 {
        assert_eq!(home.run(&["setup", "reader", "--url", &site.uri()]).status, 0);
    }
    assert!(FILES.iter().all(|(_, name)| std::fs::read(home.path("g6/models").join(name)).unwrap() == content(name)));
}
