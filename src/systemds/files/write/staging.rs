//! Replacing a data set without a moment in which the old one is lost, or a new one is half there.

use std::path::{Path, PathBuf};
use std::{fs, io};

use tempfile::TempDir;

use crate::hadoop::checksum;
use crate::systemds::files::location::{InFile, Location, REPLACED, STAGING_PREFIX, entries};
use crate::systemds::files::read::open_part;
use crate::systemds::files::{DataType, Metadata, classes};
use crate::{Error, ErrorKind, Result};

pub(super) const SUCCESS_MARKER: &str = "_SUCCESS";

/// A hidden folder beside the target. Dropping it removes it with all that it holds.
#[derive(Debug)]
pub(super) struct Staging {
    target: Location,
    folder: TempDir,
}

impl Staging {
    pub fn new(path: &Path, data_type: DataType) -> Result<Self> {
        let target = Location::new(path)?;
        if target.is_named_as_metadata() {
            let message =
                "this is the name of a .mtd file; give the path of the data, without .mtd";
            return Err(Error::new(ErrorKind::InvalidValue, message).in_file(path));
        }
        // Asked again at the end, but a refusal should come before the work.
        replaceable_files(&target, data_type)?;
        let folder = tempfile::Builder::new()
            .prefix(STAGING_PREFIX)
            .tempdir_in(target.parent())
            .in_file(path)?;
        Ok(Self { target, folder })
    }

    pub fn target(&self) -> &Path {
        self.target.data()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Moves `data` to the target and puts `metadata` beside it.
    pub fn commit(self, data: PathBuf, metadata: &Metadata) -> Result<()> {
        let Self { target, mut folder } = self;
        let (new_metadata, replaced) =
            (folder.path().join("metadata"), folder.path().join(REPLACED));
        fs::write(&new_metadata, metadata.to_json()?)
            .and_then(|()| fs::create_dir(&replaced))
            .in_file(target.data())?;

        // The `.mtd` leaves first and arrives last, so no data is ever beside the wrong one.
        let set_aside =
            |old: PathBuf| (old.clone(), replaced.join(old.file_name().unwrap_or_default()));
        let mut moves: Vec<_> =
            replaceable_files(&target, metadata.data_type)?.into_iter().map(set_aside).collect();
        moves.extend([(data, target.data().to_owned()), (new_metadata, target.metadata())]);
        for (done, (from, to)) in moves.iter().enumerate() {
            if let Err(error) = fs::rename(from, to) {
                let undone =
                    moves[..done].iter().rev().try_for_each(|(from, to)| fs::rename(to, from));
                folder.disable_cleanup(undone.is_err());
                return Err(error).in_file(target.data());
            }
        }
        Ok(())
    }
}

/// The existing files and folders that a write to `target` replaces, the `.mtd` first.
fn replaceable_files(target: &Location, data_type: DataType) -> Result<Vec<PathBuf>> {
    let mut paths = vec![target.metadata(), target.data().to_owned()];
    let dictionaries = target.dictionaries();
    if open_part(&dictionaries)
        .is_ok_and(|file| file.header().value_class() == classes::ARRAY_WRAPPER)
    {
        paths.push(dictionaries);
    } else if data_type == DataType::Frame && dictionaries.exists() {
        return refuse(&dictionaries, "SystemDS would take it for the frame's dictionaries");
    }
    paths.extend(paths.clone().iter().map(|path| checksum::path_for(path)));
    paths.retain(|path| path.symlink_metadata().is_ok());

    for path in paths.iter().filter(|path| path.exists() && !path.is_file()) {
        if path != target.data() || !path.is_dir() {
            return refuse(path, "it is not a file");
        }
        if let Some(stranger) = entries(path)?.iter().find(|entry| !belongs_to_data_set(entry)) {
            let name = stranger.file_name().unwrap_or_default();
            return refuse(
                path,
                &format!("it holds {name:?}, which is no part of a matrix or frame"),
            );
        }
    }
    Ok(paths)
}

fn belongs_to_data_set(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_marker = name == SUCCESS_MARKER || (name.starts_with('.') && name.ends_with(".crc"));
    path.is_file()
        && (is_marker || open_part(path).is_ok_and(|part| classes::identify(part.header()).is_ok()))
}

fn refuse<T>(path: &Path, reason: &str) -> Result<T> {
    let message = format!("this is in the way, and {reason}; move it or choose another path");
    Err(io::Error::new(io::ErrorKind::AlreadyExists, message)).in_file(path)
}
