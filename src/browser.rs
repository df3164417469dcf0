//! An SVG drawn by the person's Chromium or Chrome.
//!
//! The SVG is the source of an `<img>`, where browsers run no script and load nothing that it refers to.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use url::Url;

use crate::config::{ViewConfig, environment};
use crate::document::{Document, Limits, Want};
use crate::error::{Code, Error, Result};
use crate::picture::{Picture, Size, View};
use crate::program::{self, Failure};
use crate::resources::Resources;

const TIME_LIMIT: Duration = Duration::from_secs(25);
/// A headless window's page is smaller than the window, and a window has a least size.
const WINDOW_MARGIN: u32 = 300;
const FLAGS: [&str; 16] = [
    "--headless",
    "--disable-gpu",
    "--hide-scrollbars",
    "--force-device-scale-factor=1",
    "--force-color-profile=srgb",
    "--default-background-color=00000000",
    "--no-first-run",
    "--use-mock-keychain",
    "--disable-extensions",
    "--disable-breakpad",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND",
];

pub fn find(view: &ViewConfig) -> Result<PathBuf> {
    let names =
        ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge", "msedge"];
    let places = [
        "/usr/bin/chromium",
        "/opt/google/chrome/chrome",
        "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
        "/Applications/Chromium.app/Contents/MacOS/Chromium",
        "~/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
        r"C:\Program Files\Google\Chrome\Application\chrome.exe",
        r"C:\Program Files (x86)\Google\Chrome\Application\chrome.exe",
        "~/AppData/Local/Google/Chrome/Application/chrome.exe",
        "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
        r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
        r"C:\Program Files\Microsoft\Edge\Application\msedge.exe",
    ];
    let found = match &view.browser {
        Some(path) => program::named(path),
        None => program::find(&names, &places),
    };
    found.ok_or_else(|| {
        let install =
            if cfg!(target_os = "linux") { "Install Chromium (`sudo apt install chromium`)" } else { "Install Chrome" };
        Code::ProgramMissing.error(
            "No Chromium, Chrome or Edge was found.",
            format!("{install}, or set browser under [view] in the key file."),
        )
    })
}

/// A folder for temporary files that this browser can read. Ubuntu's Chromium is a snap, which sees only its own.
fn readable_by(browser: &Path) -> PathBuf {
    let of_the_snap = environment::expand_home(Path::new("~/snap/chromium/common"));
    // /usr/bin/chromium-browser is a script there that starts the snap.
    let is_snap = browser.starts_with("/snap")
        || (browser.ends_with("chromium-browser") && Path::new("/snap/bin/chromium").exists());
    if is_snap && std::fs::create_dir_all(&of_the_snap).is_ok() {
        crate::scratch::sweep(&of_the_snap);
        return of_the_snap;
    }
    environment::temporary_folder()
}

pub async fn draw(browser: &Path, svg: &str, size: Size, resources: &Arc<Resources>) -> Result<Picture> {
    let _turn = resources.large_programs.turn().await;
    let folder = crate::scratch::folder_in(&readable_by(browser)).map_err(Error::internal)?;
    let (page, shot) = (folder.path().join("page.html"), folder.path().join("shot.png"));
    let policy = "default-src 'none'; img-src data:; font-src data:; style-src 'unsafe-inline'";
    let (Size { width, height }, drawing) = (size, BASE64_STANDARD.encode(svg));
    let html = format!(
        r#"<!doctype html><meta http-equiv="Content-Security-Policy" content="{policy}"><body style="margin:0">
        <img alt="" width="{width}" height="{height}" src="data:image/svg+xml;base64,{drawing}">"#
    );
    std::fs::write(&page, html).map_err(Error::internal)?;

    let mut command = program::command(browser);
    command
        .args(FLAGS)
        .env("TMPDIR", folder.path())
        .env("XDG_CONFIG_HOME", folder.path())
        .env("XDG_CACHE_HOME", folder.path());
    command.arg(format!("--user-data-dir={}", folder.path().join("profile").display()));
    command.arg(format!("--window-size={},{}", size.width + WINDOW_MARGIN, size.height + WINDOW_MARGIN));
    command.arg(format!("--screenshot={}", shot.display()));
    #[cfg(unix)]
    if rustix::process::geteuid().is_root() {
        // Chromium does not start as root with its sandbox on.
        command.arg("--no-sandbox");
    }
    command.arg(
        Url::from_file_path(&page).map_err(|()| Error::internal("the temporary folder is not absolute"))?.as_str(),
    );

    let failed =
        |reason: String| Code::ProgramMissing.error(format!("The browser failed: {reason}."), "Check that it starts.");
    let output = program::run(command, &[], TIME_LIMIT).await.map_err(|failure| match failure {
        Failure::NotStarted(error) => failed(error.to_string()),
        Failure::TimedOut => failed(format!("it took more than {} s", TIME_LIMIT.as_secs())),
    })?;
    let bytes = std::fs::read(&shot).map_err(|_| failed(program::complaint(&output)))?;
    let screenshot = Document::open(bytes.into(), None, Limits::SHOW, resources.clone()).await?.page(1).await?;
    let view = View::unscaled(size.rect().intersection(screenshot.size.rect()));
    screenshot.decode(Want::Still(view), Ok).await
}
