//! PDF, HEIC and TIFF.

use crate::support::draw::*;
use crate::support::*;

#[tokio::test]
async fn any_page_of_a_pdf_is_shown() {
    let server = Server::bare().await;
    let file = pdf::of(&[pdf::lines("Cover"), "0.863 0.118 0.118 rg 0 396 612 396 re f".into()]);
    let second = server.load(&file, json!({"page": 2})).await;
    assert_eq!([&second.result()["picture"]["pages"], &second.result()["picture"]["width"]], [2, 1224]);
    assert!((0.49..0.51).contains(&share(&second.picture(), RED)));
    assert!(share(&server.load(&file, json!({})).await.says("Page 1 of 2").picture(), RED) < 0.001);
    assert!(share(&server.load(&file, json!({"pages": "all"})).await.picture(), RED) > 0.1);
    server.load(&file, json!({"page": 3})).await.refused("G6_E_VISION_INPUT").says("2 pages");
    server.load("%PDF-1.7\n", json!({})).await.refused("G6_E_VISION_UNDECODABLE");
}

#[tokio::test]
async fn a_heic_is_upright_and_a_fax_has_its_pages() {
    let server = Server::bare().await;
    let shown = server.load(test_file("quarters.heic"), json!({})).await.picture();
    assert_eq!((shown.dimensions(), quarters_of(&shown)), ((192, 128), [0, 1, 2, 3].map(Some)));
    let first = server.load(test_file("fax.tiff"), json!({})).await;
    let second = server.load(test_file("fax.tiff"), json!({"page": 2})).await.picture();
    assert_eq!(first.result()["picture"]["pages"], 2);
    assert!(first.picture() != second && (0.9..0.99).contains(&share(&second, [255; 3])));
}

#[tokio::test]
async fn a_damaged_document_gives_a_page_or_a_refusal() {
    let (server, mut random) = (Server::bare().await, fastrand::Rng::with_seed(6));
    for whole in [sample("invoice.pdf"), test_file("quarters.heic"), test_file("fax.tiff")] {
        for round in 0..40 {
            let mut file = whole.clone();
            for _ in 0..=round % 4 {
                file[random.usize(..whole.len())] = random.u8(..);
            }
            if round % 8 == 7 {
                file.truncate(random.usize(1..whole.len()));
            }
            let reply = server.load(file, json!({})).await;
            assert_ne!(reply.json["code"], "G6_E_INTERNAL", "round {round}: {}", reply.card());
            assert!(reply.json["ok"] == false || reply.picture().width() > 0);
        }
        server.load(whole, json!({})).await.result();
    }
}
