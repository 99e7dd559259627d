//! Opening a file for a reader that wants its length.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use crate::Result;
use crate::io::DataInput;

/// Opens `path`, and gives its length unless it is a pipe or a device.
pub(super) fn open(path: &Path) -> Result<(File, Option<u64>)> {
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    Ok((file, metadata.is_file().then_some(metadata.len())))
}

/// An input that allocates each array once if `len`, the number of bytes left, is known.
pub(super) fn input(reader: &mut impl Read, position: u64, len: Option<u64>) -> DataInput<'_> {
    let input = DataInput::from_reader(reader).starting_at(position);
    match len {
        Some(len) => input.with_len(len),
        None => input,
    }
}

/// Reads a file that holds one value and nothing more. Errors name the file.
pub(super) fn read_whole<T>(
    path: &Path,
    read: impl FnOnce(&mut DataInput<'_>) -> Result<T>,
) -> Result<T> {
    naming(path, || {
        let (file, len) = open(path)?;
        let mut reader = BufReader::new(file);
        let mut input = input(&mut reader, 0, len);
        let value = read(&mut input)?;
        input.expect_end()?;
        Ok(value)
    })
}

/// Runs `work`, and has its error name the file.
pub(super) fn naming<T>(path: &Path, work: impl FnOnce() -> Result<T>) -> Result<T> {
    work().map_err(|error| error.in_file(path))
}
