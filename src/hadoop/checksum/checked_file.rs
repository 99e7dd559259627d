//! Reading a file while checking it against its side file.

use std::fs::{File, Metadata};
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use super::{path_for, unless_absent};
use crate::{Error, Result};

const MAGIC: &[u8] = b"crc\0";
const HEADER_LEN: u64 = 8;
const SUM_LEN: u64 = 4;

/// The most that one call reads, so that it is checked while still in the processor's cache.
const MAX_READ: usize = 256 << 10;

/// A file as Hadoop's local file system reads it: if the side file `.NAME.crc` is there, only bytes
/// that match it are handed out. Without one it is a plain file.
///
/// [`Reader::open`](crate::hadoop::sequence_file::Reader::open) reads through one.
///
/// ```
/// use serde_dataoutput::hadoop::sequence_file::CheckedFile;
///
/// # let folder = tempfile::tempdir()?;
/// # let folder = folder.path();
/// std::fs::write(folder.join("data"), "edited")?;
/// std::fs::write(folder.join(".data.crc"), b"crc\0\0\0\x02\0\xde\xad\xbe\xef")?;
/// let error = std::io::read_to_string(CheckedFile::open(folder.join("data"))?).unwrap_err();
/// assert!(error.to_string().contains("bytes 0 to 6"));
/// # Ok::<(), serde_dataoutput::Error>(())
/// ```
#[derive(Debug)]
pub struct CheckedFile {
    file: File,
    metadata: Metadata,
    checker: Option<Checker>,
}

#[derive(Debug)]
struct Checker {
    sums: BufReader<File>,
    sums_path: PathBuf,
    piece_len: usize,
    /// Where the caller is.
    position: u64,
    /// The piece that both files are at, if that is known.
    next_piece: Option<u64>,
    /// A checked copy of one piece and its index, for reads that cover only part of it.
    held: Vec<u8>,
    held_piece: Option<u64>,
}

impl CheckedFile {
    /// Opens the file at `path`, and its side file if it has one.
    ///
    /// # Errors
    /// `Io` if either cannot be opened. `InvalidData` if the side file is malformed, or is that of
    /// a file of another length.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let open = || {
            let file = File::open(path)?;
            let metadata = file.metadata()?;
            let checker = metadata.is_file().then(|| Checker::open(path_for(path), metadata.len()));
            Ok(Self { file, metadata, checker: checker.transpose()?.flatten() })
        };
        open().map_err(|error: Error| error.in_file(path))
    }

    /// As it was when the file was opened.
    pub(crate) fn metadata(&self) -> &Metadata {
        &self.metadata
    }
}

impl Read for CheckedFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match &mut self.checker {
            Some(checker) => checker.read(&mut self.file, self.metadata.len(), buffer),
            None => self.file.read(buffer),
        }
    }
}

impl Seek for CheckedFile {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        let Some(checker) = &mut self.checker else { return self.file.seek(target) };
        let position = match target {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::Current(step) => checker.position.checked_add_signed(step),
            SeekFrom::End(step) => self.metadata.len().checked_add_signed(step),
        };
        checker.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(checker.position)
    }
}

impl Checker {
    fn open(sums_path: PathBuf, file_len: u64) -> Result<Option<Self>> {
        let Some(found) = unless_absent(sums_path.metadata())? else { return Ok(None) };
        let not_checksums = || {
            let message = format!("{sums_path:?} is not a checksum file; delete it to do without");
            Err(Error::invalid_data(message))
        };
        // Opening a pipe would wait for ever.
        if !found.is_file() || found.len() < HEADER_LEN {
            return not_checksums();
        }
        let mut sums = BufReader::new(File::open(&sums_path)?);
        let mut header = [0; HEADER_LEN as usize];
        sums.read_exact(&mut header)?;
        let [magic @ .., a, b, c, d] = header;
        let piece_len = i32::from_be_bytes([a, b, c, d]);
        if magic != MAGIC || piece_len <= 0 {
            return not_checksums();
        }
        if found.len() != HEADER_LEN + SUM_LEN * file_len.div_ceil(piece_len as u64) {
            return Err(mismatch(&sums_path, format_args!("its length of {file_len} bytes")));
        }
        Ok(Some(Self {
            sums,
            sums_path,
            piece_len: piece_len as usize,
            position: 0,
            next_piece: Some(0),
            held: Vec::new(),
            held_piece: None,
        }))
    }

    fn read(&mut self, file: &mut File, file_len: u64, buffer: &mut [u8]) -> io::Result<usize> {
        if self.position >= file_len {
            return Ok(0);
        }
        let piece = self.position / self.piece_len as u64;
        let skipped = (self.position % self.piece_len as u64) as usize;
        let from_piece_on = file_len - piece * self.piece_len as u64;
        let within_file = |len: usize| from_piece_on.min(len as u64) as usize;
        let whole_pieces = buffer.len().min(MAX_READ) / self.piece_len;

        let count = if skipped == 0 && whole_pieces > 0 {
            let count = within_file(whole_pieces * self.piece_len);
            self.read_pieces(file, piece, &mut buffer[..count])?;
            count
        } else {
            if self.held_piece != Some(piece) {
                self.held_piece = None;
                let mut held = std::mem::take(&mut self.held);
                held.resize(within_file(self.piece_len), 0);
                self.read_pieces(file, piece, &mut held)?;
                (self.held, self.held_piece) = (held, Some(piece));
            }
            (&self.held[skipped..]).read(buffer)?
        };
        self.position += count as u64;
        Ok(count)
    }

    fn read_pieces(&mut self, file: &mut File, first: u64, buffer: &mut [u8]) -> io::Result<()> {
        if self.next_piece.take() != Some(first) {
            file.seek(SeekFrom::Start(first * self.piece_len as u64))?;
            self.sums.seek(SeekFrom::Start(HEADER_LEN + first * SUM_LEN))?;
        }
        file.read_exact(buffer)?;
        let fresh = crc32fast::Hasher::new();
        let mut index = first;
        for piece in buffer.chunks(self.piece_len) {
            let mut sum = [0; SUM_LEN as usize];
            self.sums.read_exact(&mut sum)?;
            let mut hasher = fresh.clone();
            hasher.update(piece);
            if hasher.finalize() != u32::from_be_bytes(sum) {
                let start = index * self.piece_len as u64;
                let end = start + piece.len() as u64;
                return Err(
                    mismatch(&self.sums_path, format_args!("bytes {start} to {end}")).into()
                );
            }
            index += 1;
        }
        self.next_piece = Some(index);
        Ok(())
    }
}

fn mismatch(sums_path: &Path, part: std::fmt::Arguments<'_>) -> Error {
    Error::invalid_data(format_args!(
        "the file disagrees with its checksum file {sums_path:?} in {part}: it is damaged, or was \
         changed without Hadoop (if so, delete the checksum file)"
    ))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::ErrorKind;

    const FILE: &[u8] = include_bytes!("../../../tests/vectors/hadoop/checked.bin");
    const SUMS: &[u8] = include_bytes!("../../../tests/vectors/hadoop/checked.crc");

    fn with_files<T>(file: &[u8], sums: &[u8], test: impl FnOnce(&Path) -> T) -> T {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("data");
        fs::write(&path, file).and_then(|()| fs::write(path_for(&path), sums)).unwrap();
        test(&path)
    }

    fn verify(path: &Path) -> Result<u64> {
        Ok(io::copy(&mut CheckedFile::open(path)?, &mut io::sink())?)
    }

    #[test]
    fn any_seeks_and_reads_give_the_files_bytes() {
        let mut file = with_files(FILE, SUMS, |path| CheckedFile::open(path)).unwrap();
        let mut rng = fastrand::Rng::with_seed(0);
        for _ in 0..500 {
            let start = rng.usize(..FILE.len()) & [!0, !511][rng.usize(..2)];
            file.seek(SeekFrom::End(start as i64 - FILE.len() as i64)).unwrap();
            let mut bytes = vec![0; rng.usize(..=FILE.len() - start)];
            file.read_exact(&mut bytes).unwrap();
            file.read_to_end(&mut bytes).unwrap();
            assert_eq!(bytes, FILE[start..]);
        }
    }

    #[test]
    fn a_change_to_either_file_is_found() {
        let flipped =
            |bytes: &[u8], at: usize| [&bytes[..at], &[!bytes[at]], &bytes[at + 1..]].concat();
        let refuses = |file: &[u8], sums: &[u8]| {
            let error = with_files(file, sums, verify).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::InvalidData);
            assert!(error.message().contains(".data.crc"), "{error}");
        };
        with_files(FILE, SUMS, verify).unwrap();
        for at in (0..FILE.len()).step_by(64) {
            refuses(&flipped(FILE, at), SUMS);
            refuses(&FILE[..at], SUMS);
        }
        for at in 0..SUMS.len() {
            refuses(FILE, &flipped(SUMS, at));
            refuses(FILE, &SUMS[..at]);
        }
    }

    #[test]
    fn a_file_needs_no_side_file() {
        with_files(FILE, b"stale", |path| {
            (0..2).try_for_each(|_| super::super::remove_for(path)).unwrap();
            verify(path).unwrap();
        });
    }
}
