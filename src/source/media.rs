//! Names in the media folder, and writing files whole or not at all.

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::error::{Code, Result};
use crate::picture::Format;
use crate::text::{self, quote};

const MAX_NAME_BYTES: usize = 255;

pub fn check_plain(name: &str) -> Result<()> {
    let is_special = |c: char| matches!(c, '/' | '\\') || c.is_control();
    if matches!(name.trim(), "" | "." | "..") || name.contains(is_special) || name.len() > MAX_NAME_BYTES {
        return Err(Code::Input.error(
            format!("{} is not a plain file name.", quote(name)),
            "Give only the name of a file in the media folder, in at most 255 bytes. A picture elsewhere is read with \
             `file_path`.",
        ));
    }
    if cfg!(windows) && is_barred_on_windows(name) {
        return Err(Code::Input.error(
            format!("Windows does not allow a file named {}.", quote(name)),
            "Choose a name without < > : \" | ? * or a final dot or space, and not a device's, such as con or aux.",
        ));
    }
    Ok(())
}

fn is_barred_on_windows(name: &str) -> bool {
    text::pattern!(r#"(?i)[<>:"|?*]|[. ]$|^(con|prn|aux|nul|(com|lpt)[1-9]) *(\.|$)"#).is_match(name)
}

/// A name without its ending, reduced to what is safe in any file system and address.
pub fn stem(name: &str) -> String {
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let safe = stem.chars().map(|c| if c.is_alphanumeric() || c == '-' { c } else { '_' }).take(48).collect::<String>();
    if safe.contains(char::is_alphanumeric) { safe } else { "picture".into() }
}

/// A `name` to write, with the format's ending.
pub fn name_for(name: &str, format: Format) -> Result<String> {
    check_plain(name)?;
    match name.rsplit_once('.') {
        None => Ok(format!("{name}.{}", format.ending())),
        Some((stem, ending)) if !stem.is_empty() && format.endings().contains(&ending.to_lowercase().as_str()) => {
            Ok(name.into())
        }
        Some(_) => Err(Code::Input.error(
            format!("The `name` {} does not end as a {} file does.", quote(name), format.name()),
            format!("End it with .{}, or leave `name` out.", format.ending()),
        )),
    }
}

/// Where a new picture goes.
pub struct Target {
    pub folder: PathBuf,
    /// Generated from `stem` and the content if absent.
    pub name: Option<String>,
    pub stem: String,
    pub overwrite: bool,
}

impl Target {
    /// Returns the file's name and path.
    pub fn write(&self, bytes: &[u8], format: Format) -> Result<(String, PathBuf)> {
        let generated = |mark: &str| format!("{}-{mark}.{}", self.stem, format.ending());
        let mut name = match &self.name {
            Some(name) => name_for(name, format)?,
            None => generated(&text::sha256(bytes)[..8]),
        };
        let mut written = write_whole(&self.folder.join(&name), bytes, self.overwrite && self.name.is_some());
        if self.name.is_none() && written.as_ref().is_err_and(|error| error.kind() == ErrorKind::AlreadyExists) {
            name = generated(&format!("{:08x}", fastrand::u32(..)));
            written = write_whole(&self.folder.join(&name), bytes, false);
        }
        match written {
            Ok(()) => Ok((name.clone(), self.folder.join(name))),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => Err(Code::Input.error(
                format!("{} already exists in the media folder; it was left as it is.", quote(&name)),
                "Choose another `name`, leave it out, or pass `overwrite`: true.",
            )),
            Err(error) => Err(Code::Input.error(
                format!("{} cannot be written in {}: {error}.", quote(&name), self.folder.display()),
                "Check that folder's permissions and the free space.",
            )),
        }
    }
}

/// Before work whose result is to go into this folder, which is made if need be.
pub fn check_writable(folder: &Path) -> io::Result<()> {
    scratch_file_in(folder).map(drop)
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn scratch_file_in(folder: &Path) -> io::Result<tempfile::NamedTempFile> {
    // A file in the folder's place is not the file that is to be written.
    std::fs::create_dir_all(folder).map_err(|error| io::Error::other(error.to_string()))?;
    crate::scratch::file_in(folder)
}

/// Readers see the old file or the new one, never a part. A link is replaced, not followed. A file that is replaced keeps
/// its mode, and a new one can be read only by its owner.
pub fn write_whole(path: &Path, bytes: &[u8], overwrite: bool) -> io::Result<()> {
    let mut file = scratch_file_in(folder_of(path))?;
    file.write_all(bytes)?;
    flush_to_disk(file.as_file())?;
    if overwrite {
        if let Some(old) = path.symlink_metadata().ok().filter(|old| old.is_file()) {
            // A share may have no modes.
            let _ = file.as_file().set_permissions(old.permissions());
        }
        return file.persist(path).map(drop).map_err(|failed| failed.error);
    }
    match file.persist_noclobber(path) {
        // Some shares can neither rename without replacing nor link. There the name is taken first.
        Err(failed) if failed.error.kind() != ErrorKind::AlreadyExists => {
            std::fs::File::create_new(path)?;
            failed.file.persist(path).map(drop).map_err(|failed| failed.error)
        }
        persisted => persisted.map(drop).map_err(|failed| failed.error),
    }
}

/// Network shares and some other disks cannot be asked to, which is no failure.
pub fn flush_to_disk(file: &std::fs::File) -> io::Result<()> {
    /// ENOTSUP on macOS, for which Rust has no kind.
    const NOT_SUPPORTED: i32 = 45;
    let cannot = |error: &io::Error| {
        matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput)
            || (cfg!(target_os = "macos") && error.raw_os_error() == Some(NOT_SUPPORTED))
    };
    file.sync_data().or_else(|error| if cannot(&error) { Ok(()) } else { Err(error) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_bars_devices_and_wildcards() {
        assert!(["con", "AUX.png", "com1.jpg", "what?.png", "a:b.png", "a.png "].into_iter().all(is_barred_on_windows));
        assert!(!["console.png", "com10.png", "a b.png"].into_iter().any(is_barred_on_windows));
    }
}
