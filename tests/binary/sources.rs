//! Where a picture may come from.

use crate::support::*;

const INPUT: &str = "G6_E_VISION_INPUT";

#[tokio::test]
async fn paths_are_taken_as_people_type_them() {
    let server = Server::with("[workspace]\nfolders = ['~/work/']").await;
    let path = server.write("work/shots/Cafe\u{301} 9.41\u{202f}AM.jpg", sample("chart.png"));
    server.put("in media.png", sample("chart.png"));
    for typed in [
        "shots/Café 9.41 AM.jpg",
        "./shots/../shots/café 9.41 am.JPG",
        "~/work/shots/Café 9.41 AM.jpg",
        &format!("\"{}\"", path.display()),
        url::Url::from_file_path(&path).unwrap().as_str(),
        "in media.png",
    ] {
        let reply = server.call("load_image", json!({"file_path": typed})).await;
        assert_eq!(reply.answered("G6_E_VISION_LOADED")["picture"]["format"], "png", "{typed}");
    }
}

#[cfg(unix)]
#[tokio::test]
async fn nothing_outside_the_allowed_folders_is_read() {
    let server = Server::bare().await;
    let outside = server.write("private/a.png", sample("chart.png"));
    for link in ["work/link.png", "g6/media/link.png"] {
        std::os::unix::fs::symlink(&outside, server.path(link)).unwrap();
    }
    std::fs::hard_link(&outside, server.path("g6/media/hard.png")).unwrap();
    assert!(std::process::Command::new("mkfifo").arg(server.path("g6/media/pipe.png")).status().unwrap().success());
    for path in [outside.to_str().unwrap(), "../private/a.png", "link.png", "absent.png"] {
        server.call("load_image", json!({"file_path": path})).await.refused(INPUT).says("[workspace]");
    }
    for (name, why) in
        [("link.png", "link"), ("hard.png", "link"), ("pipe.png", "regular"), ("../config.toml", "plain")]
    {
        server.call("load_image", json!({"image": name})).await.refused(INPUT).says(why);
    }
}

#[tokio::test]
async fn the_home_folder_is_no_workspace_unless_it_is_named() {
    for (arguments, is_allowed) in [(["serve"].as_slice(), false), (&["serve", "--folder", "private"], true)] {
        let home = Home::new("");
        let (path, root) = (home.write("private/a.png", sample("chart.png")), home.path(""));
        let server = home.serve("", |command| _ = command.args(arguments).current_dir(root)).await;
        assert_eq!(server.call("load_image", json!({"file_path": path})).await.json["ok"], is_allowed);
    }
}

#[tokio::test]
async fn base64_is_tolerant_and_holds_up_to_20_mib() {
    let server = Server::bare().await;
    let load = async |text: String| server.call("load_image", json!({"image_base64": text})).await;
    let text = base64(&sample("chart.png"));
    let wrapped = format!("data:image/jpeg;base64,{}\r\n{}", &text[..76], text[76..].trim_end_matches('='));
    assert_eq!(load(wrapped).await.result()["picture"]["from"], "base64");
    load("not base64!".into()).await.refused(INPUT).says("base64");
    let mut padded = sample("chart.png");
    padded.resize(20 << 20, 0);
    load(base64(&padded)).await.answered("G6_E_VISION_LOADED");
    padded.push(0);
    load(base64(&padded)).await.refused("G6_E_VISION_TOO_LARGE");
}

#[tokio::test]
async fn size_limits_are_decided_from_the_header() {
    let (model, server) = model::Model::saying("ollama", "Seen.").await;
    for (op, at_the_limit) in [("ctx_vision.describe", 4000), ("image_context.load_image", 12_000)] {
        server.on(op, draw::hollow_png(10_000, at_the_limit), json!({})).await.refused("G6_E_VISION_UNDECODABLE");
        server.on(op, draw::hollow_png(10_000, at_the_limit + 1), json!({})).await.refused("G6_E_VISION_TOO_LARGE");
    }
    let heavy = [sample("chart.png"), vec![0; 20 << 20]].concat();
    server
        .on("ctx_vision.describe", heavy, json!({}))
        .await
        .refused("G6_E_VISION_TOO_LARGE")
        .says("adapt_image.resize");
    server.load("", json!({})).await.refused(INPUT).says("empty");
    assert!(model.asked().await.is_empty());
}
