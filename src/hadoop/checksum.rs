//! The side file `.NAME.crc` that Hadoop's local file system keeps beside a file `NAME`.
//!
//! It holds `crc\0`, an i32 piece length, and the CRC-32 of each piece of the file. Hadoop needs
//! none, but checks one that is there, so a writer here removes it rather than write a new one.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

mod checked_file;
pub use checked_file::CheckedFile;

/// Where the checksums of `file` are, if it has any.
pub(crate) fn path_for(file: &Path) -> PathBuf {
    let mut name = OsString::from(".");
    name.push(file.file_name().unwrap_or_default());
    name.push(".crc");
    file.with_file_name(name)
}

/// Removes the checksums of `file`, if it has any. Call this before replacing the file.
pub(crate) fn remove_for(file: &Path) -> io::Result<()> {
    unless_absent(fs::remove_file(path_for(file))).map(drop)
}

fn unless_absent<T>(outcome: io::Result<T>) -> io::Result<Option<T>> {
    use io::ErrorKind::{InvalidFilename, NotFound};
    match outcome {
        // The side file's name is longer than the file's, and may be too long to exist.
        Err(error) if matches!(error.kind(), NotFound | InvalidFilename) => Ok(None),
        outcome => outcome.map(Some),
    }
}
