//! `doctor`: everything that is missing, at once.

use std::path::Path;

use super::output::say;
use crate::browser;
use crate::config::{Config, ModelConfig};
use crate::document::video;
use crate::error::{Code, Result};
use crate::model::Model;
use crate::picture::{Picture, Size, draw};
use crate::read::{Choice, Readers, Wanted};
use crate::resources::Resources;
use crate::storage::Storage;

/// Returns whether all but the optional parts are in order.
pub async fn run() -> bool {
    let config = Config::load();
    let mut healthy = true;
    let mut report = |part: &str, is_optional: bool, finding: Result<String>| {
        let (mark, text) = match finding {
            Ok(text) => ("ok", text),
            Err(error) => {
                healthy &= is_optional;
                (if is_optional { "optional" } else { "FIX" }, format!("{}\n{}", error.cause, error.remedy))
            }
        };
        say(&format!("{mark:<9}{part:<14}{}", text.replace('\n', &format!("\n{:23}", ""))));
    };
    report("key file", false, key_file(&config));
    let holds_a_key = config.problem.is_some()
        || config.storage.is_some()
        || config.home.join(".env").exists()
        || config.model.as_ref().is_ok_and(|model| model.key.is_some());
    report("permissions", !holds_a_key, permissions(&config));
    report("media folder", false, media_folder(&config.media()));
    if config.workspace.is_empty() {
        report(
            "workspace",
            false,
            Ok("none from here; a client's project folder is used, or [workspace] folders".into()),
        );
    }
    for folder in &config.workspace {
        report("workspace", false, workspace_folder(folder));
    }
    let model = model(&config).await;
    report("model", model.as_ref().is_err_and(|error| error.code == Code::NoModel), model);
    // One reader of pixels is enough.
    let (ppocr, tesseract) = (reader(Choice::Ppocr, &config).await, reader(Choice::Tesseract, &config).await);
    let (has_ppocr, has_tesseract) = (ppocr.is_ok(), tesseract.is_ok());
    report("ppocr reader", has_tesseract, ppocr);
    report("Tesseract", has_ppocr, tesseract);
    report("ffmpeg", true, video::find_ffmpeg(&config.view).map(|path| path.display().to_string()));
    report("browser", true, browser::find(&config.view).map(|path| path.display().to_string()));
    report("storage", config.storage.is_none(), Storage::new(&config).map(|_| "configured; not contacted".into()));
    healthy
}

fn key_file(config: &Config) -> Result<String> {
    let path = config.key_file();
    config.problem.clone().map_or(Ok(()), Err)?;
    Ok(if path.exists() {
        path.display().to_string()
    } else {
        format!("none at {}; `g6-vision setup CLIENT` creates one", path.display())
    })
}

fn permissions(config: &Config) -> Result<String> {
    #[cfg(unix)]
    for path in [config.key_file(), config.home.join(".env")] {
        use std::os::unix::fs::PermissionsExt;
        if path.metadata().is_ok_and(|facts| facts.permissions().mode() & 0o077 != 0) {
            let remedy = format!("Run `chmod 600 {}`.", shell_words::quote(&path.to_string_lossy()));
            return Err(Code::ConfigInvalid.error(format!("Other users can read {}.", path.display()), remedy));
        }
    }
    Ok(if cfg!(unix) {
        format!("no key file in {} is open to other users", config.home.display())
    } else {
        "not checked on this system".into()
    })
}

fn media_folder(folder: &Path) -> Result<String> {
    if !folder.exists() {
        return Ok(format!("{} will be created when an op first writes to it", folder.display()));
    }
    let unusable = |error| {
        Code::Input.error(format!("{} cannot be written to: {error}.", folder.display()), "Correct its permissions.")
    };
    tempfile::tempfile_in(folder).map(|_| folder.display().to_string()).map_err(|error| unusable(error.kind()))
}

fn workspace_folder(folder: &Path) -> Result<String> {
    let unusable = |error| {
        Code::Input.error(
            format!("{} cannot be read: {error}.", folder.display()),
            "Create it, or correct [workspace] folders in the key file.",
        )
    };
    folder.read_dir().map(|_| folder.display().to_string()).map_err(unusable)
}

/// The model is contacted even with `vision = true`, which would otherwise hide a server that is down.
async fn model(config: &Config) -> Result<String> {
    if config.problem.is_some() {
        return Err(Code::ConfigInvalid
            .error("The model cannot be checked while the key file is broken.", "Correct that first."));
    }
    let model = config.model.clone()?;
    let (label, is_vouched_for) = (model.label(), model.vision == Some(true));
    match Model::that_sees(ModelConfig { vision: model.vision.filter(|sees| !sees), ..model }).await {
        Ok(_) => Ok(format!("{label} answers, and takes images")),
        Err(error) if error.code == Code::NoImages && is_vouched_for => {
            Ok(format!("{label} answers. It failed the sight check, which vision = true overrides"))
        }
        Err(error) => Err(error),
    }
}

/// Reads a drawn line for real, which also shows that the language data is there.
async fn reader(choice: Choice, config: &Config) -> Result<String> {
    const NUMBER: &str = "2468";
    let page = Picture::drawn(draw::card(&format!("Total {NUMBER}"), Size::new(400, 120), 40.0));
    let wanted = Wanted { choice, language: &config.ocr.language, denial: None };
    let reading = Readers::find(wanted, &config.ocr, Default::default(), Resources::new())?
        .blaming_tesseract()
        .read_drawn(page)
        .await?;
    if !reading.text().contains(NUMBER) {
        return Err(Code::OcrFailed.error(
            "It runs, but did not read a test picture.",
            "Check `language` under [ocr] in the key file, or install it again.",
        ));
    }
    Ok("reads a test picture".into())
}
