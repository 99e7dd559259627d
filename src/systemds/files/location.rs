//! The names of the files that make up a data set.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::{Error, Result};

/// How the folder begins in which a write is prepared, beside its target.
pub(super) const STAGING_PREFIX: &str = ".systemds-writing-";
/// Where in that folder the files wait that the write replaces.
pub(super) const REPLACED: &str = "replaced";

/// The path of a data set's file or folder. It ends in a name.
#[derive(Clone, Debug)]
pub(super) struct Location(PathBuf);

impl Location {
    /// Takes the path of the data, with or without a trailing slash.
    pub fn new(path: &Path) -> Result<Self> {
        let named = match path.file_name() {
            Some(_) => path.components().collect(),
            None => path.canonicalize().in_file(path)?,
        };
        match named.file_name() {
            Some(_) => Ok(Self(named)),
            None => Err(io::Error::new(io::ErrorKind::InvalidInput, "a data set needs a name"))
                .in_file(path),
        }
    }

    /// As `new`, but also takes the path of the `.mtd`.
    pub fn find(path: &Path) -> Result<Self> {
        let given = Self::new(path)?;
        let is_metadata = given.is_named_as_metadata() && !given.metadata().exists();
        if is_metadata { Self::new(&given.0.with_extension("")) } else { Ok(given) }
    }

    pub fn is_named_as_metadata(&self) -> bool {
        self.0.extension() == Some(OsStr::new("mtd"))
    }

    pub fn data(&self) -> &Path {
        &self.0
    }

    pub fn metadata(&self) -> PathBuf {
        self.with_suffix(".mtd")
    }

    pub fn dictionaries(&self) -> PathBuf {
        self.with_suffix(".dict")
    }

    /// The folder that holds all three.
    pub fn parent(&self) -> &Path {
        self.0.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
    }

    fn with_suffix(&self, suffix: &str) -> PathBuf {
        let mut path = self.0.clone().into_os_string();
        path.push(suffix);
        path.into()
    }

    /// The SequenceFiles that hold the blocks, by name. There is at least one.
    pub fn parts(&self) -> Result<Vec<PathBuf>> {
        if !fs::metadata(&self.0).in_file(&self.0)?.is_dir() {
            return Ok(vec![self.0.clone()]);
        }
        let mut parts = entries(&self.0)?;
        parts.retain(|path| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            !name.starts_with(['_', '.']) && !name.ends_with(".crc") && !name.ends_with(".mtd")
        });
        if parts.is_empty() {
            return Err(Error::invalid_data("the folder holds no parts").in_file(&self.0));
        }
        Ok(parts)
    }

    /// Says why there is no `.mtd`, as far as the files around it tell.
    pub fn missing_metadata(&self) -> Error {
        let metadata = self.metadata();
        let name = metadata.file_name().unwrap_or_default();
        let replaced = (entries(self.parent()).unwrap_or_default().into_iter())
            .filter(|path| {
                path.file_name()
                    .is_some_and(|name| name.to_string_lossy().starts_with(STAGING_PREFIX))
            })
            .map(|staging| staging.join(REPLACED))
            .find(|replaced| replaced.join(name).exists());
        let message = if let Some(replaced) = replaced {
            format!(
                "a write was stopped as it replaced this data set; move the files in {replaced:?} back"
            )
        } else if Self::new(self.parent()).is_ok_and(|folder| folder.metadata().exists()) {
            format!("this is a part of the data set {:?}; open that", self.parent())
        } else if self.0.exists() {
            format!("there is no {name:?} beside it, and only that file states the dimensions")
        } else {
            "there is no such file or folder".to_owned()
        };
        Error::from(io::Error::new(io::ErrorKind::NotFound, message)).in_file(&self.0)
    }
}

/// Everything in `folder`, by name.
pub(super) fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let paths =
        fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = paths.in_file(folder)?;
    paths.sort();
    Ok(paths)
}

/// The first number that is missing from parts named `part-00000` or `0-m-00000` and so on.
pub(super) fn first_missing_number(parts: &[PathBuf]) -> Option<usize> {
    let number = |part: &PathBuf| {
        let name = part.file_name()?.to_str()?;
        name.strip_prefix("part-").or(name.strip_prefix("0-m-"))?.parse().ok()
    };
    let mut numbers: Vec<usize> = parts.iter().map(number).collect::<Option<_>>()?;
    numbers.sort_unstable();
    (0..numbers.len()).find(|&expected| numbers[expected] > expected)
}

/// Names the file in the error of a result.
pub(super) trait InFile<T> {
    fn in_file(self, path: &Path) -> Result<T>;
}

impl<T, E: Into<Error>> InFile<T> for Result<T, E> {
    fn in_file(self, path: &Path) -> Result<T> {
        self.map_err(|error| error.into().in_file(path))
    }
}
