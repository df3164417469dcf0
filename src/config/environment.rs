//! The only reader of the process's environment.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use tracing::level_filters::LevelFilter;

pub const SENSITIVE: &str = "G6_MCP_SENSITIVE";

pub fn variable(name: &str) -> Option<String> {
    env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

/// `G6_HOME`, absolute.
pub fn home() -> PathBuf {
    let home = expand_home(Path::new(&variable("G6_HOME").unwrap_or_else(|| "~/.g6".into())));
    std::path::absolute(&home).unwrap_or(home)
}

/// On Windows `dirs` asks the system, and would overlook the profile that a client names for its servers.
fn persons_home() -> Option<PathBuf> {
    variable("USERPROFILE").filter(|_| cfg!(windows)).map(PathBuf::from).or_else(dirs::home_dir)
}

pub fn expand_home(path: &Path) -> PathBuf {
    match (path.strip_prefix("~"), persons_home()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.to_owned(),
    }
}

/// Windows often moves it into OneDrive.
pub fn documents_folder() -> Option<PathBuf> {
    dirs::document_dir().or_else(|| Some(persons_home()?.join("Documents")))
}

/// The project that the client works in. Desktop clients start servers in the root, the home folder or
/// Windows's own, which is none.
pub fn project_folder() -> Option<PathBuf> {
    let folder = variable("CLAUDE_PROJECT_DIR").map(PathBuf::from).or_else(|| env::current_dir().ok())?;
    let folder = dunce::canonicalize(folder).ok()?;
    let home = persons_home().and_then(|home| dunce::canonicalize(home).ok());
    let too_wide = folder.parent().is_none() || home.is_some_and(|home| home.starts_with(&folder));
    let system = variable("SystemRoot").and_then(|system| dunce::canonicalize(system).ok());
    (!too_wide && !system.is_some_and(|system| folder.starts_with(system))).then_some(folder)
}

/// The entries of `G6_MCP_SENSITIVE`.
pub fn sensitive_entries() -> Vec<String> {
    let list = variable(SENSITIVE).unwrap_or_default();
    list.split(',').map(|entry| entry.split_whitespace().collect()).collect()
}

/// What a child program needs in order to start. No key is among it.
pub fn for_children() -> impl Iterator<Item = (&'static str, OsString)> {
    ["PATH", "HOME", "USERPROFILE", "TESSDATA_PREFIX", "SystemRoot", "LOCALAPPDATA", "TEMP"]
        .into_iter()
        .filter_map(|name| Some((name, env::var_os(name)?)))
}

pub fn log_level() -> LevelFilter {
    let level = variable("RUST_LOG").and_then(|setting| setting.rsplit('=').next()?.parse().ok());
    level.unwrap_or(LevelFilter::WARN)
}

pub fn own_binary() -> std::io::Result<PathBuf> {
    env::current_exe()
}

pub fn temporary_folder() -> PathBuf {
    env::temp_dir()
}
