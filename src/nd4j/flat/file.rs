//! Reads a FlatArray file without holding its elements twice.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use super::FlatArray;
use super::table::{FlatBuffer, MAX_LEN};
use super::view::Header;
use crate::nd4j::array::PlainElements;
use crate::nd4j::file;
use crate::{Error, ErrorKind, Result};

/// Builders put the tables and the shape within this many bytes of either end.
const END_LEN: usize = 4096;

impl FlatArray {
    /// Reads a file that is one FlatArray, straight into the array's own memory.
    ///
    /// ```
    /// use serde_dataoutput::nd4j::{FlatArray, Generation};
    ///
    /// let flat = FlatArray::read_file("tests/vectors/nd4j/flatarray32_float_2x3.bin")?;
    /// assert_eq!(flat.generation(), Generation::UpToBeta);
    /// # Ok::<(), serde_dataoutput::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`from_bytes`](Self::from_bytes), and if the file cannot be read.
    pub fn read_file(path: impl AsRef<Path>) -> Result<Self> {
        file::naming(path.as_ref(), || {
            let (mut file, len) = file::open(path.as_ref())?;
            let Some(header) = seek_to_elements(&mut file, len)? else {
                return Self::from_bytes(&read_to_end(file, len)?);
            };
            let (start, size) = (header.buffer.start as u64, header.buffer.len() as u64);
            let elements = header.read_elements(&mut file::input(&mut file, start, Some(size)))?;
            Ok(header.with_elements(elements))
        })
    }
}

/// Moves to the elements of a large file if they can be read in pieces, and says where they start.
pub(in crate::nd4j) fn seek_to_pieces(
    file: &mut File,
    len: Option<u64>,
) -> Result<Option<(PlainElements, u64)>> {
    let header = seek_to_elements(file, len)?;
    Ok(header.and_then(|header| Some((header.in_pieces()?, header.buffer.start as u64))))
}

/// Moves to the elements of a large file if they are plain. Any other is left at its start.
fn seek_to_elements(file: &mut File, len: Option<u64>) -> Result<Option<Header>> {
    let Some(len) = len.filter(|&len| len > 16 * END_LEN as u64 && len <= MAX_LEN as u64) else {
        return Ok(None);
    };
    let header = read_ends(file, len as usize)?;
    file.seek(SeekFrom::Start(header.as_ref().map_or(0, |header| header.buffer.start as u64)))?;
    Ok(header)
}

/// The header, if all that lies between the file's ends is plain elements.
///
/// The verifier needs a slice of the full length, but its middle is never touched, and it is freed
/// before the elements are read.
fn read_ends(file: &mut File, len: usize) -> Result<Option<Header>> {
    let mut image = vec![0; len];
    let back = len - END_LEN;
    file.read_exact(&mut image[..END_LEN])?;
    file.seek(SeekFrom::Start(back as u64))?;
    file.read_exact(&mut image[back..])?;
    let header = FlatBuffer::new(&image).root().and_then(Header::read).ok();
    Ok(header.filter(|h| h.is_plain() && h.buffer.start <= END_LEN && h.buffer.end >= back))
}

/// Reads what is left of a FlatBuffer, whose whole length may be known.
pub(in crate::nd4j) fn read_to_end(reader: impl Read, len: Option<u64>) -> Result<Vec<u8>> {
    let too_long = || Error::new(ErrorKind::LimitExceeded, "a FlatBuffer cannot be over 2 GiB");
    if len > Some(MAX_LEN as u64) {
        return Err(too_long());
    }
    let mut bytes = Vec::with_capacity(len.unwrap_or(0) as usize);
    reader.take(MAX_LEN as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MAX_LEN { Err(too_long()) } else { Ok(bytes) }
}
