//! `compare` across sizes, pages and versions, and on a screen that was built again.

use crate::support::draw::*;
use crate::support::*;

async fn compared(server: &Server, files: &[Vec<u8>], mut arguments: Value) -> Reply {
    let names: Vec<String> = (0..files.len()).map(|at| server.put(&format!("v{at}"), &files[at]).to_owned()).collect();
    arguments["images"] = json!(names);
    server.call("compare_images", arguments).await
}

/// Lines of text in letters of this size, so far apart.
fn form(labels: &[&str], size: u32, step: usize) -> Vec<u8> {
    let line = |(at, label): (usize, &&str)| format!("BT /F {size} Tf 72 {} Td ({label}) Tj ET\n", 700 - step * at);
    pdf::of(&[labels.iter().enumerate().map(line).collect()])
}

#[tokio::test]
async fn a_rebuild_is_told_what_it_lacks_and_gets_closer_with_each_try() {
    let (server, labels) = (Server::bare().await, ["New label", "Full name", "Colour", "Owner", "Notes"]);
    let mut counts = Vec::new();
    for rebuild in [form(&labels[..4], 20, 46), form(&labels, 20, 46), form(&labels, 16, 46), form(&labels, 16, 40)] {
        let reply = compared(&server, &[form(&labels, 16, 40), rebuild], json!({})).await;
        let areas = items(&reply.result()["changes"][0]["areas"]);
        if counts.is_empty() {
            assert_eq!((&areas[0]["kind"], &areas[0]["before_text"]), (&json!("removed"), &json!("Notes")));
            assert!(
                areas[1..].iter().all(|area| area["what"][0] == "size" || area["moved_by"].is_array()),
                "{areas:?}"
            );
        }
        counts.push(areas.len());
    }
    assert!(counts[1] > counts[2] && counts[2] > 0 && counts[3] == 0, "{counts:?}");
}

#[tokio::test]
async fn a_capture_that_shows_more_is_not_scaled() {
    let (server, narrow) = (Server::bare().await, page("Orders today\nOpen tickets\nLate parcels"));
    for width in [905, 1350] {
        let mut wide = plain(width, narrow.height(), [255; 3]);
        image::imageops::replace(&mut wide, &narrow, 0, 0);
        let reply = compared(&server, &[png(narrow.clone()), png(wide)], json!({})).await;
        assert_eq!(reply.result()["changes"][0]["areas"], json!([]), "{width}");
    }
}

#[tokio::test]
async fn all_pages_are_compared_and_each_change_has_its_own() {
    let server = Server::bare().await;
    let terms = pdf::saying(&["Terms", "Delivery", "Pay in 30 days"]);
    let reply =
        compared(&server, &[terms.clone(), pdf::saying(&["Terms", "Delivery", "Pay in 90 days", "Annex"])], json!({}))
            .await;
    let changes: Vec<Value> =
        items(&reply.result()["changes"]).iter().map(|own| json!([own["page"], own["areas"][0]["kind"]])).collect();
    assert_eq!(changes, [json!([3, "changed"]), json!([4, "added"])]);
    assert_eq!(compared(&server, &[terms.clone(), terms], json!({})).await.result()["changes"][0]["identical"], true);
}

#[tokio::test]
async fn the_picture_of_three_versions_has_both_steps() {
    let versions = [[0, 200, 0], [200, 0, 0], [0, 0, 200]].map(|colour| png(plain(200, 100, colour)));
    let drawn = compared(&Server::bare().await, &versions, json!({"draw": true})).await.picture();
    assert!(share(&drawn, [0, 200, 0]) > 0.001 && share(&drawn, [0, 0, 200]) > 0.001);
}

#[tokio::test]
async fn a_whole_label_is_found_before_a_part_of_one() {
    let reply = Server::bare()
        .await
        .on("ctx_vision.find_text", pdf::saying(&["Save and close\nSave"]), json!({"text": "save"}))
        .await;
    assert_eq!(reply.result()["matches"][0]["line"], "Save");
}
