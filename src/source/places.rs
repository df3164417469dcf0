//! The folders that may be read, and paths as people type them.

use std::path::{Component, Path, PathBuf, Prefix};

use unicode_normalization::UnicodeNormalization;
use url::Url;

use super::file::{Found, only_in_the_cloud};
use super::{From, media};
use crate::config::{Config, environment};
use crate::error::{Code, Error, Result};
use crate::text::{clip, quote};

#[derive(Clone)]
pub struct Places {
    media: PathBuf,
    workspace: Vec<PathBuf>,
    /// The command line is the person's own, and takes any path.
    anywhere: bool,
    /// Why the key file's folders are missing.
    problem: Option<Error>,
}

impl Places {
    pub fn new(config: &Config, anywhere: bool) -> Self {
        Self { media: config.media(), workspace: config.workspace.clone(), anywhere, problem: config.problem.clone() }
    }

    pub(super) fn media_file(&self, name: &str) -> Result<Found> {
        media::check_plain(name)?;
        let path = as_on_disk(existing(&self.media.join(name)).ok_or_else(|| self.not_found(name))?);
        Found::open(path.parent().unwrap_or(&self.media), &path, From::Media)
    }

    pub(super) fn file(&self, typed: &str) -> Result<Found> {
        let (folder, path, from) = self.resolve(typed)?;
        Found::open(&folder, &path, from)
    }

    pub fn folder(&self, typed: &str) -> Result<PathBuf> {
        let (_, path, _) = self.resolve(typed)?;
        if !path.is_dir() {
            return Err(
                Code::Input.error(format!("{} is not a folder.", quote(typed)), "Name the folder that holds it.")
            );
        }
        Ok(dunce::simplified(&path).into())
    }

    /// The allowed folder that holds the path, and the path with its links resolved.
    fn resolve(&self, typed: &str) -> Result<(PathBuf, PathBuf, From)> {
        let path = as_path(typed);
        let stub = path.with_file_name(format!(".{}.icloud", path.file_name().unwrap_or_default().display()));
        // One refusal for a file that is missing and one that is outside, so that it does not tell which exist elsewhere.
        let refusal = || if self.allowed(&stub).is_some() { only_in_the_cloud(typed) } else { self.not_found(typed) };
        self.allowed(&path).or_else(|| self.allowed(&as_path(&unescaped(typed)?))).ok_or_else(refusal)
    }

    fn allowed(&self, path: &Path) -> Option<(PathBuf, PathBuf, From)> {
        let here = self.anywhere.then(|| PathBuf::from("."));
        let starts = here.iter().chain(&self.workspace).chain([&self.media]);
        let allowed =
            std::iter::once((&self.media, From::Media)).chain(self.workspace.iter().map(|f| (f, From::Workspace)));
        // Compared in the one form that every path has on Windows, the one that starts with \\?\.
        let allowed: Vec<_> = allowed.filter_map(|(folder, from)| Some((folder.canonicalize().ok()?, from))).collect();
        if !self.anywhere
            && is_remote(path)
            && !self
                .workspace
                .iter()
                .chain([&self.media])
                .any(|folder| share_of(folder).is_some() && share_of(folder) == share_of(path))
        {
            return None;
        }
        let joined =
            |start: &PathBuf| if self.anywhere { start.join(path) } else { without_detours(&start.join(path)) };
        for candidate in starts.filter_map(|start| existing(&joined(start))?.canonicalize().ok()) {
            if self.anywhere {
                let folder = candidate.parent().unwrap_or(&candidate).to_owned();
                let in_media = allowed.contains(&(folder.clone(), From::Media));
                return Some((folder, candidate, if in_media { From::Media } else { From::Workspace }));
            }
            if let Some((folder, from)) = allowed.iter().find(|(folder, _)| candidate.starts_with(folder)) {
                return Some((folder.clone(), candidate, *from));
            }
        }
        None
    }

    fn not_found(&self, typed: &str) -> Error {
        if self.anywhere {
            return Code::Input.error(format!("{} was not found.", quote(typed)), "Check the path.");
        }
        let folders: Vec<String> =
            self.workspace.iter().chain([&self.media]).map(|f| f.display().to_string()).collect();
        let cause = format!(
            "{} was not found inside the allowed folders: {}. A path or link that leads outside them is not followed.",
            quote(typed),
            clip(&folders.join(", "), 2000)
        );
        let remedy = match &self.problem {
            Some(problem) => problem.to_string(),
            None => "Check the name with image_context.list_images. To allow another folder, the person adds it to \
                     config.toml: [workspace] more_folders = [\"~/that/folder\"]"
                .into(),
        };
        Code::Input.error(cause, remedy)
    }
}

/// Resolves `..` by the names alone. Asking the disk would tell whether the folders on the way exist.
fn without_detours(path: &Path) -> PathBuf {
    let mut direct = PathBuf::new();
    for component in path.components() {
        if component == Component::ParentDir {
            direct.pop();
        } else {
            direct.push(component);
        }
    }
    direct
}

/// Windows signs in to a computer as soon as one of its paths is looked at.
fn is_remote(path: &Path) -> bool {
    let Some(Component::Prefix(prefix)) = path.components().next() else { return false };
    !matches!(prefix.kind(), Prefix::Disk(_) | Prefix::VerbatimDisk(_))
}

/// The computer and the share of a network path, in lower case.
fn share_of(path: &Path) -> Option<[String; 2]> {
    let Some(Component::Prefix(prefix)) = path.components().next() else { return None };
    let (Prefix::UNC(computer, share) | Prefix::VerbatimUNC(computer, share)) = prefix.kind() else { return None };
    Some([computer, share].map(|name| name.to_string_lossy().to_lowercase()))
}

/// Takes a `file://` address, a `~`, and the quotes that "Copy as path" adds.
fn as_path(typed: &str) -> PathBuf {
    let unquoted = ['"', '\''].into_iter().find_map(|mark| typed.trim().strip_prefix(mark)?.strip_suffix(mark));
    let typed = unquoted.unwrap_or(typed);
    let address = Url::parse(typed).ok().filter(|url| url.scheme() == "file").and_then(|url| url.to_file_path().ok());
    address.unwrap_or_else(|| environment::expand_home(Path::new(typed))).components().collect()
}

/// A terminal escapes the spaces and brackets of a file that is dragged into it, and PowerShell puts `&` before it.
fn unescaped(typed: &str) -> Option<String> {
    let mut words = shell_words::split(typed.trim_start_matches("& ")).ok()?;
    words.pop().filter(|_| words.is_empty())
}

/// The path itself if it exists, or else the one that differs from it only in how its names are spelt.
fn existing(path: &Path) -> Option<PathBuf> {
    if path.symlink_metadata().is_ok() {
        return Some(path.to_owned());
    }
    let mut found = PathBuf::new();
    for component in path.components() {
        found = match component {
            Component::Normal(name) if found.join(name).symlink_metadata().is_err() => {
                only_match(&found, name.to_str()?)?
            }
            _ => found.join(component),
        };
    }
    Some(found)
}

/// Windows and macOS find "M.PNG" for a file named "m.png", and both must be one picture.
fn as_on_disk(path: PathBuf) -> PathBuf {
    let is_link = path.symlink_metadata().is_ok_and(|facts| facts.is_symlink());
    match path.canonicalize().ok().filter(|_| !is_link).as_deref().and_then(Path::file_name) {
        Some(name) => path.with_file_name(name),
        None => path,
    }
}

/// macOS names screenshots with a narrow no-break space, and stores accents apart from their letters.
fn only_match(folder: &Path, name: &str) -> Option<PathBuf> {
    let fold = |name: &str| name.trim().nfc().map(|c| if c.is_whitespace() { ' ' } else { c }).collect::<String>();
    let wanted = fold(name);
    let entries =
        folder.read_dir().ok()?.flatten().map(|entry| (fold(&entry.file_name().to_string_lossy()), entry.path()));
    let mut matches: Vec<_> = entries.filter(|(name, _)| name.to_lowercase() == wanted.to_lowercase()).collect();
    if matches.len() > 1 {
        matches.retain(|(name, _)| *name == wanted);
    }
    matches.pop().filter(|_| matches.is_empty()).map(|(_, path)| path)
}
