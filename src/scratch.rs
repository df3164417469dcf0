//! Temporary files and folders. Each is named after its process, so that those of a killed one can be removed later.

use std::path::Path;
use std::time::Duration;

const PREFIX: &str = ".g6-vision-";
/// No call lasts nearly this long, whether or not its process can be asked about.
const SURELY_ABANDONED: Duration = Duration::from_secs(6 * 3600);

fn own_prefix() -> String {
    format!("{PREFIX}{}-", std::process::id())
}

pub fn file_in(folder: &Path) -> std::io::Result<tempfile::NamedTempFile> {
    tempfile::Builder::new().prefix(&own_prefix()).tempfile_in(folder)
}

pub fn folder_in(parent: &Path) -> std::io::Result<tempfile::TempDir> {
    tempfile::Builder::new().prefix(&own_prefix()).tempdir_in(parent)
}

/// Removes what processes that have ended left in `folder`.
pub fn sweep(folder: &Path) {
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let name = entry.file_name();
        let owner = name.to_str().and_then(|name| name.strip_prefix(PREFIX)?.split_once('-')?.0.parse().ok());
        let Some((owner, facts)) = owner.and_then(|owner| Some((owner, entry.metadata().ok()?))) else { continue };
        let is_old =
            facts.modified().ok().and_then(|time| time.elapsed().ok()).is_some_and(|age| age > SURELY_ABANDONED);
        if is_old || has_ended(owner) {
            // Another user's are not ours to remove, and the system refuses.
            let _ =
                if facts.is_dir() { std::fs::remove_dir_all(entry.path()) } else { std::fs::remove_file(entry.path()) };
        }
    }
}

#[cfg(unix)]
fn has_ended(process: i32) -> bool {
    use rustix::process::{Pid, test_kill_process};
    Pid::from_raw(process).is_some_and(|process| test_kill_process(process) == Err(rustix::io::Errno::SRCH))
}

#[cfg(not(unix))]
fn has_ended(_: i32) -> bool {
    false
}
