//! Changes by name, frames of recordings, and the clipboard.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use image::RgbImage;

use crate::support::*;

fn screen(ground: [u8; 3], button: [u8; 3], rows: &[&str]) -> Vec<u8> {
    let mut picture = draw::plain(600, 500, ground);
    image::imageops::replace(&mut picture, &draw::plain(120, 40, button), 440, 16);
    for (at, text) in (0..).zip(rows) {
        let mut row = draw::plain(400, 40, if at % 2 == 0 { [255; 3] } else { [242; 3] });
        draw::write(&mut row, text, (12, 10), 18.0);
        image::imageops::replace(&mut picture, &row, 24, 80 + 40 * at);
    }
    draw::png(picture)
}

#[tokio::test]
async fn a_change_is_named_as_a_person_would_name_it() {
    let (server, grey, blue) = (Server::bare().await, [244, 246, 249], [13, 110, 253]);
    let rows = [
        "Acorn Bakery 148.00",
        "Birch Cycles 906.10",
        "Dune Outfitters 19.99",
        "Elm Dental 689.00",
        "Fjord Books 72.45",
        "Harbour Cafe 88.20",
        "Indigo Prints 410.00",
    ];
    let longer = [&rows[..1], &["Juniper Toys 54.30"], &rows[1..]].concat();
    server.put("before.png", screen(grey, blue, &rows));
    for (after, ignore, expected) in [
        (screen([255, 248, 240], blue, &rows), json!([]), json!([["changed", ["color"], "#fff8f0"]])),
        (screen(grey, [220, 53, 69], &rows), json!([]), json!([["changed", ["color"], "#dc3545"]])),
        (screen(grey, [220, 53, 69], &rows), json!([[430, 0, 600, 70]]), json!([])),
        (screen(grey, blue, &longer), json!([]), json!([["added", null, null]])),
    ] {
        let images = ["before.png", server.put("after.png", after)];
        let reply =
            server.call("compare_images", json!({"images": images, "ignore": ignore, "with_text": false})).await;
        let areas = items(&reply.result()["changes"][0]["areas"]);
        let named = areas
            .iter()
            .filter(|area| area["kind"] != "moved")
            .map(|area| json!([area["kind"], area["what"], area["after_color"]]));
        assert_eq!(named.collect::<Value>(), expected, "{areas:?}");
    }
    let exit = |after: &str| {
        server.run(&["compare", "before.png", after, "--measure-only", "--no-text", "--fail-on-change"]).status
    };
    assert_eq!([exit("before.png"), exit("after.png")], [0, 3]);
}

#[tokio::test]
async fn the_ends_of_a_striped_table_s_rules_are_no_changes() {
    let table = |numbers: &[u32]| {
        let mut picture = draw::plain(700, 600, [244, 246, 249]);
        for (at, number) in (0..).zip(numbers) {
            let (ground, rule) = if at % 2 == 0 { (247, 217) } else { (255, 223) };
            let mut row = draw::plain(510, 37, [ground; 3]);
            image::imageops::replace(&mut row, &draw::plain(510, 1, [rule; 3]), 0, 36);
            draw::write(&mut row, &format!("Berth {number} paid {}.50", number * 37), (12, 10), 16.0);
            image::imageops::replace(&mut picture, &row, 90, 30 + 37 * at);
        }
        draw::png(picture)
    };
    let (server, numbers) = (Server::bare().await, Vec::from_iter(11..23));
    let longer = [&numbers[..2], &[907], &numbers[2..]].concat();
    let images = [server.put("before.png", table(&numbers)), server.put("after.png", table(&longer))];
    let reply = server.call("compare_images", json!({"images": images, "with_text": false})).await;
    let kinds = items(&reply.result()["changes"][0]["areas"]).iter().map(|area| area["kind"].clone());
    assert_eq!(kinds.collect::<Value>(), json!(["added", "moved"]), "{}", reply.result());
}

#[tokio::test]
#[ignore = "needs ffmpeg and ppocr's files"]
async fn a_recording_is_searched_and_its_frames_are_read() {
    let server = Server::with(&with_ppocr()).await;
    for (number, text) in ["All is well", "All is well", "Export failed 7315", "All is well"].into_iter().enumerate() {
        let mut frame = draw::plain(640, 360, [255; 3]);
        draw::write(&mut frame, text, (40, 150), 36.0);
        server.write(&format!("work/{number}.png"), draw::png(frame));
    }
    let arguments = "-v error -framerate 1 -i %d.png -r 10 -pix_fmt yuv420p a.mp4".split(' ');
    assert!(Command::new("ffmpeg").args(arguments).current_dir(server.path("work")).status().unwrap().success());
    let found = server.call("find_text", json!({"file_path": "a.mp4", "text": "7315"})).await;
    let [only] = items(&found.result()["matches"]) else { panic!("{}", found.result()) };
    assert_eq!(["seconds", "until"].map(|key| only[key].as_f64().unwrap().round()), [2.0, 3.0]);
    assert_eq!(
        server.call("read_text", json!({"file_path": "a.mp4", "at": 2.5})).await.result()["text"],
        "Export failed 7315"
    );
}

#[tokio::test]
#[ignore = "needs Xvfb and xclip"]
async fn a_copied_picture_is_shown_and_copied_text_is_not() {
    let start = |command: &mut Command| {
        tokio::process::Command::from(std::mem::replace(command, Command::new(""))).kill_on_drop(true).spawn().unwrap()
    };
    let (numbers, to_numbers) = std::io::pipe().unwrap();
    let _screen = start(
        Command::new("Xvfb")
            .args(["-displayfd", "1", "-nolisten", "tcp", "-noreset"])
            .stdout(to_numbers)
            .stderr(Stdio::null()),
    );
    let display = format!(":{}", BufReader::new(numbers).lines().next().unwrap().unwrap());
    let server =
        Home::new("").serve("image_context.load_clipboard", |command| _ = command.env("DISPLAY", &display)).await;
    let copy = async |kind: &str, bytes: Vec<u8>| {
        let xclip = || {
            let mut command = Command::new("xclip");
            command.env("DISPLAY", &display).args(["-selection", "clipboard", "-t", kind]).stderr(Stdio::null());
            command
        };
        let owner = start(xclip().arg("-quiet").arg(server.write("copied", &bytes)).stdout(Stdio::null()));
        eventually("xclip has the clipboard", async || {
            (xclip().arg("-o").output().unwrap().stdout == bytes).then_some(())
        })
        .await;
        owner
    };
    let _text = copy("UTF8_STRING", "marmalade".into()).await;
    let refusal = server.invoke("image_context.load_clipboard", json!({})).await;
    assert!(!refusal.refused("G6_E_VISION_INPUT").raw.to_string().contains("marmalade"));
    let picture: RgbImage = draw::quarters(64, 48);
    let _picture = copy("image/png", draw::png(picture.clone())).await;
    assert_eq!(server.invoke("image_context.load_clipboard", json!({"name": "pasted.png"})).await.picture(), picture);
    assert_eq!(server.media(), ["pasted.png"]);
    let _photo = copy("image/jpeg", draw::jpeg(&draw::quarters(80, 32))).await;
    assert_eq!(server.invoke("image_context.load_clipboard", json!({})).await.picture().dimensions(), (80, 32));
}

#[tokio::test]
async fn a_page_that_lies_the_wrong_way_is_noted_and_can_be_turned() {
    let (server, line) = (Server::bare().await, "The clerk will ask the three other harbours about the fees\n");
    let page = server.load(pdf::saying(&[&line.repeat(12)]), json!({"region": [100, 100, 900, 560]})).await;
    assert!(!page.card().contains("sideways"));
    let page = page.picture();
    for turned in
        [image::imageops::rotate90(&page), image::imageops::rotate180(&page), image::imageops::rotate270(&page)]
    {
        server.load(draw::png(turned.clone()), json!({})).await.says("sideways");
        assert!(server.load(draw::png(turned), json!({"upright": true})).await.picture() == page);
    }
}
