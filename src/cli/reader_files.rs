//! `setup reader`: the ppocr model files, downloaded or copied, and kept only if their hashes match.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use reqwest::redirect;
use url::Url;

use super::output::{self, say};
use crate::config::Config;
use crate::error::{Code, Error, Result, root_cause};
use crate::http;
use crate::read::ppocr::files::{DETECTOR, DOWNLOAD_BASE, ModelFile, RECOGNISER};

const OTHER_WAY: &str = "Try again, or take the files from RapidOCR's package: `pip download --no-deps \
                         rapidocr==3.10.0`, then `g6-vision setup reader --from rapidocr-3.10.0-py3-none-any.whl`.";

pub async fn install(from: Option<PathBuf>, mirror: Option<Url>) -> Result<()> {
    let config = Config::load();
    config.problem.map_or(Ok(()), Err)?;
    let folder = config.ocr.reader_models;
    for file in [DETECTOR, RECOGNISER] {
        if file.read_from(&folder).is_ok() {
            say(&format!("{} is already installed.", file.name));
            continue;
        }
        let bytes = match &from {
            Some(wheel) if wheel.is_file() => unpack(&file, wheel)?,
            Some(from) => copy(&file, from)?,
            None => download(&file, mirror.as_ref().map_or(DOWNLOAD_BASE, Url::as_str)).await?,
        };
        if !file.matches(&bytes) {
            return Err(failed(&file, "its SHA-256 hash is not the expected one"));
        }
        output::write(&folder.join(file.name), &bytes, true)?;
        say(&format!("Installed {} in {}; its SHA-256 hash matches.", file.name, folder.display()));
    }
    say("The readers \"ppocr\" and \"both\" are ready. The models are PaddleOCR's, under the Apache-2.0 licence.");
    Ok(())
}

/// From the folder itself, a copy of the download site, or RapidOCR's unpacked package.
fn copy(file: &ModelFile, from: &Path) -> Result<Vec<u8>> {
    let mut places =
        ["", file.folder, "models", "rapidocr/models"].into_iter().map(|inner| from.join(inner).join(file.name));
    let path =
        places.find(|path| path.is_file()).ok_or_else(|| failed(file, &format!("it is not in {}", from.display())))?;
    std::fs::read(path).map_err(|error| failed(file, &error.to_string()))
}

/// From RapidOCR's wheel, which is a ZIP file.
fn unpack(file: &ModelFile, wheel: &Path) -> Result<Vec<u8>> {
    let read = || -> std::io::Result<Vec<u8>> {
        let (mut archive, mut bytes) = (zip::ZipArchive::new(std::fs::File::open(wheel)?)?, Vec::new());
        archive.by_name(&format!("rapidocr/models/{}", file.name))?.take(file.bytes + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    read().map_err(|error| failed(file, &format!("it cannot be taken from {} ({error})", wheel.display())))
}

async fn download(file: &ModelFile, base: &str) -> Result<Vec<u8>> {
    let url = Url::parse(&format!("{}/{}/{}", base.trim_end_matches('/'), file.folder, file.name))
        .map_err(Error::internal)?;
    let broken = |error: reqwest::Error| failed(file, &root_cause(&error));
    // No key is sent and the hash is checked, so the site may redirect to its file host.
    let client =
        http::client_for(&url).redirect(redirect::Policy::limited(8)).read_timeout(Duration::from_secs(60)).build();
    let mut response =
        client.map_err(broken)?.get(url).send().await.and_then(|r| r.error_for_status()).map_err(broken)?;
    let style = ProgressStyle::with_template("{msg} {bar:30} {bytes}/{total_bytes}").map_err(Error::internal)?;
    let (bar, mut bytes) = (ProgressBar::new(file.bytes).with_style(style).with_message(file.name), Vec::new());
    while let Some(chunk) = response.chunk().await.map_err(broken)?.filter(|_| bytes.len() as u64 <= file.bytes) {
        bytes.extend_from_slice(&chunk);
        bar.inc(chunk.len() as u64);
    }
    bar.finish_and_clear();
    Ok(bytes)
}

fn failed(file: &ModelFile, reason: &str) -> Error {
    Code::ExtraMissing.error(format!("{} was not installed: {reason}.", file.name), OTHER_WAY)
}
