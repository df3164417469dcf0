//! `redact`: the op's copy, moved from the media folder to where the person wants it.

use super::Person;
use super::arguments::{Redact, Saving};
use super::output::{self, Style};
use crate::error::{Code, Result};
use crate::ops::adapt_image::redact::Redacted;
use crate::source::unreadable;

pub async fn run(person: &Person, redact: &Redact) -> Result<bool> {
    let ending = redact.output.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    if !["png", "jpg", "jpeg", "webp"].contains(&ending.as_str()) {
        let cause = format!(
            "{} is not named as a picture, and the copy is one, also of a PDF's page.",
            redact.output.display()
        );
        return Err(Code::Input.error(cause, "End its name with .png, .jpg or .webp."));
    }
    let mut reply = person.invoke("adapt_image", "redact", redact, [("format", ending.into())]).await;
    if let Some(Redacted { made, .. }) = reply.output_mut() {
        let in_media = std::mem::replace(&mut made.artifact.path, redact.output.display().to_string());
        let bytes = std::fs::read(&in_media).map_err(|error| unreadable(&in_media, &error))?;
        // A copy that stays behind holds nothing secret.
        let _ = std::fs::remove_file(&in_media);
        let name = redact.output.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let was = std::mem::replace(&mut made.artifact.name, name.clone());
        reply.outcome.summary = reply.outcome.summary.replace(&was, &name).replace(" in the media folder", "");
        match output::write(&redact.output, &bytes, redact.overwrite) {
            Ok(()) => reply.written = Some(redact.output.display().to_string()),
            Err(error) => reply.withdraw(error),
        }
    }
    output::finish(reply, Style::of(&redact.basics), &Saving::default(), false)
}
