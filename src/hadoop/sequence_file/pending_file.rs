//! A file that takes the place of another only once it is complete.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::hadoop::checksum;

/// Dropping this deletes the unfinished file.
pub(super) struct PendingFile {
    temporary: TempPath,
    /// The path that the caller gave, and what it leads to if it is a link.
    path: PathBuf,
    target: PathBuf,
}

impl PendingFile {
    pub(super) fn create(path: &Path) -> io::Result<(File, Self)> {
        let existing = fs::metadata(path).ok();
        let target = match &existing {
            Some(metadata) if !metadata.is_file() => {
                return Err(io::Error::other("this exists and is not a regular file"));
            }
            Some(_) => fs::canonicalize(path)?,
            None => std::path::absolute(path)?,
        };
        let folder = target.parent().ok_or(io::ErrorKind::InvalidInput)?;
        // The name starts with a dot, which hides it from jobs that read the whole folder.
        // `create_new` gives it the permissions of any new file, not those of a temporary one.
        let (file, temporary) =
            tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?.into_parts();
        if let Some(metadata) = existing {
            file.set_permissions(metadata.permissions())?;
        }
        Ok((file, Self { temporary, path: path.to_owned(), target }))
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn commit(self) -> crate::Result<()> {
        checksum::remove_for(&self.path)
            .and_then(|()| checksum::remove_for(&self.target))
            .and_then(|()| Ok(self.temporary.persist(&self.target)?))
            .map_err(|error| crate::Error::from(error).in_file(&self.path))
    }
}
