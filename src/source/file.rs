//! Opening a regular file in a folder, without following a link out of it or waiting on a pipe.

use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use cap_fs_ext::{FollowSymlinks, MetadataExt, OpenOptionsFollowExt, OpenOptionsSyncExt};
use cap_std::fs::{Dir, File, OpenOptions};

use url::Url;

use super::recording::OnDisk;
use super::{From, Origin};
use crate::document::{Limits, sniff};
use crate::error::{Code, Error, Result};
use crate::text::quote;

pub struct Found {
    file: File,
    pub length: u64,
    pub modified: Option<SystemTime>,
    origin: Origin,
    pub path: PathBuf,
}

impl Found {
    /// `path` lies in `folder`, and has no links left to resolve.
    pub fn open(folder: &Path, path: &Path, from: From) -> Result<Self> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let refuse = |what: &str, remedy: &str| Err(Code::Input.error(format!("{} is {what}.", quote(&name)), remedy));
        let failed = |error| unreadable(&name, &error);
        let folder_handle = Dir::open_ambient_dir(folder, cap_std::ambient_authority()).map_err(failed)?;
        let inside = Path::new(".").join(path.strip_prefix(folder).unwrap_or(path));
        let kind = folder_handle.symlink_metadata(&inside).map_err(failed)?;
        if kind.is_symlink() {
            return refuse("a symbolic link", "Put a copy of the file itself there.");
        } else if kind.is_dir() {
            return refuse("a folder, not a regular file", "List its pictures with image_context.list_images.");
        }
        let mut options = OpenOptions::new();
        options.read(true).follow(FollowSymlinks::No).nonblock(true);
        let file = kind.is_file().then(|| folder_handle.open_with(&inside, &options)).transpose().map_err(failed)?;
        // Judged again on the open file, which cannot be swapped for another.
        let opened = file.and_then(|file| Some((file.metadata().ok().filter(|facts| facts.is_file())?, file)));
        let Some((facts, file)) = opened else { return refuse("not a regular file", "Name a picture file.") };
        if from == From::Media && facts.nlink() > 1 {
            return refuse("a hard link", "Put a copy of the file itself in the media folder.");
        }
        let uri = Url::from_file_path(dunce::simplified(path)).map(String::from).unwrap_or_default();
        let modified = facts.modified().ok().map(|time| time.into_std());
        Ok(Self {
            file,
            length: facts.len(),
            modified,
            origin: Origin { from, name, uri },
            path: dunce::simplified(path).into(),
        })
    }

    /// The start of the file, which tells its format.
    pub fn head(&self) -> Result<Vec<u8>> {
        let (mut file, mut head) = (&self.file, Vec::new());
        let read = file.take(sniff::SHORT_HEAD as u64).read_to_end(&mut head).and_then(|_| file.rewind());
        read.map(|()| head).map_err(|error| unreadable(&self.origin.name, &error))
    }

    pub fn checked_length(&self, limits: Limits) -> Result<u64> {
        limits.check_bytes(&self.head()?, self.length).map(|()| self.length)
    }

    /// For a file that is too large to hold, and that another program reads by its path.
    pub fn hashed_in_place(self) -> Result<OnDisk> {
        let sha256 = crate::text::sha256_of(self.file.into_std().take(self.length))
            .map_err(|error| unreadable(&self.origin.name, &error))?;
        Ok(OnDisk { path: self.path, length: self.length, sha256, origin: self.origin, _copy: None })
    }

    /// No more than was measured: the file may be growing.
    pub fn read(self, limits: Limits) -> Result<(Arc<Vec<u8>>, Origin)> {
        let mut bytes = Vec::with_capacity(self.checked_length(limits)? as usize);
        let read = self.file.into_std().take(self.length).read_to_end(&mut bytes);
        read.map_err(|error| unreadable(&self.origin.name, &error))?;
        Ok((bytes.into(), self.origin))
    }
}

/// The name of the file that a hidden stub stands for, as macOS up to 13 leaves one for a file that is only in iCloud.
pub fn name_behind_a_stub(name: &str) -> Option<&str> {
    name.strip_prefix('.')?.strip_suffix(".icloud")
}

pub fn only_in_the_cloud(name: &str) -> Error {
    Code::Input.error(
        format!("{} is only in the cloud, and has to be downloaded first.", quote(name)),
        "The person chooses \"Download Now\" for it or its folder in Finder.",
    )
}

pub fn unreadable(name: &str, error: &io::Error) -> Error {
    // So macOS answers where it will not download a file for this process.
    if error.kind() == io::ErrorKind::Deadlock {
        return only_in_the_cloud(name);
    }
    Code::Input.error(
        format!("{} cannot be read: {error}.", quote(name)),
        "Check its permissions. On macOS, allow the client to use that folder under Privacy & Security.",
    )
}
