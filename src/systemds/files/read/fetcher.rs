//! Coming back to records, in any order and from any thread.

use std::io::Write;
use std::path::Path;
use std::sync::{Mutex, MutexGuard};

use tempfile::SpooledTempFile;

use super::lock;
use super::records::{Record, Stored};
use super::window::Window;
use crate::hadoop::sequence_file::{CheckedFile, Reader};
use crate::io::DataInput;
use crate::systemds::files::DataSet;
use crate::systemds::files::location::InFile;
use crate::{Error, Result};

/// A longer value is streamed from its file, not buffered whole.
const MAX_BUFFERED: u64 = 1 << 20;
/// Copies of values move from memory to a temporary file at this size.
const MAX_COPIES_IN_MEMORY: usize = 16 << 20;

pub(super) struct Fetcher {
    pub data: DataSet,
    threads: Vec<Mutex<OpenFiles>>,
    copies: Mutex<Window<SpooledTempFile>>,
}

/// The part that a thread used last, as a SequenceFile and as bytes.
#[derive(Default)]
struct OpenFiles {
    reader: Option<(usize, Reader<CheckedFile>)>,
    file: Option<(usize, Window<CheckedFile>)>,
}

impl Fetcher {
    pub fn new(data: DataSet) -> Self {
        let threads = (0..=rayon::current_num_threads()).map(|_| Mutex::default()).collect();
        Self {
            data,
            threads,
            copies: Mutex::new(Window::new(SpooledTempFile::new(MAX_COPIES_IN_MEMORY))),
        }
    }

    /// Prepares to fetch `records` in this order. Where that would decompress the same groups of
    /// records over and over, it decompresses them once and keeps a copy.
    pub fn prepare<Key>(&self, records: &mut [(Key, Record)]) -> Result<()> {
        let group = |record: &Record| (record.part, record.position.offset());
        let grouped = records
            .iter_mut()
            .map(|(_, record)| record)
            .filter(|record| record.stored == Stored::InGroup);
        let mut grouped: Vec<&mut Record> = grouped.collect();
        let visits = grouped.chunk_by(|a, b| group(a) == group(b)).count();
        grouped.sort_unstable_by_key(|record| (record.part, record.position));
        if visits <= 2 * grouped.chunk_by(|a, b| group(a) == group(b)).count() {
            return Ok(());
        }
        let (mut copies, mut offset) = (lock(&self.copies), 0);
        for record in grouped {
            let len = self.next_value(record, |value| {
                let len = value.remaining().unwrap_or(0);
                copies
                    .file
                    .write_all(value.read_slice(len as usize)?)
                    .in_file(&std::env::temp_dir())?;
                Ok(len)
            })?;
            (record.stored, record.stored_len) = (Stored::Copied(offset), len);
            offset += len;
        }
        Ok(())
    }

    pub fn path(&self, record: &Record) -> &Path {
        &self.data.parts()[record.part]
    }

    /// Runs `read` on the record's value, all of which it must read.
    pub fn value<T>(
        &self,
        record: &Record,
        read: impl FnOnce(&mut DataInput<'_>) -> Result<T>,
    ) -> Result<T> {
        let len = record.stored_len as usize;
        match record.stored {
            Stored::Plain(offset) if record.stored_len <= MAX_BUFFERED => {
                self.bytes(record, offset, len, read)
            }
            Stored::Copied(offset) => {
                let bytes = lock(&self.copies).read_at(offset, len)?.to_vec();
                read_all(DataInput::new(&bytes), read).in_file(self.path(record))
            }
            _ => self.next_value(record, read),
        }
    }

    /// As `value`, but quickest for records that are fetched in the order of the files.
    pub fn next_value<T>(
        &self,
        record: &Record,
        read: impl FnOnce(&mut DataInput<'_>) -> Result<T>,
    ) -> Result<T> {
        let mut files = self.open_files();
        let reader = reopen(&mut files.reader, record.part, || self.data.open_part(record.part))?;
        let value =
            reader.seek(record.position).and_then(|()| reader.read_with(|_, value| read(value)));
        value.and_then(|value| value.ok_or_else(changed)).in_file(self.path(record))
    }

    /// Runs `read` on `len` bytes at `offset` in the record's file, which the scan found to be
    /// there.
    pub fn bytes<T>(
        &self,
        record: &Record,
        offset: u64,
        len: usize,
        read: impl FnOnce(&mut DataInput<'_>) -> Result<T>,
    ) -> Result<T> {
        let path = self.path(record);
        let mut files = self.open_files();
        let file =
            reopen(&mut files.file, record.part, || CheckedFile::open(path).map(Window::new))?;
        let input =
            file.read_at(offset, len).map(|bytes| DataInput::new(bytes).starting_at(offset));
        input.and_then(|input| read_all(input, read)).in_file(path)
    }

    fn open_files(&self) -> MutexGuard<'_, OpenFiles> {
        let thread = rayon::current_thread_index().map_or(0, |index| index + 1);
        lock(&self.threads[thread % self.threads.len()])
    }
}

fn reopen<T>(
    slot: &mut Option<(usize, T)>,
    part: usize,
    open: impl FnOnce() -> Result<T>,
) -> Result<&mut T> {
    slot.take_if(|(open_part, _)| *open_part != part);
    match slot {
        Some((_, open)) => Ok(open),
        None => Ok(&mut slot.insert((part, open()?)).1),
    }
}

/// Runs `read`, which must use up `input`.
pub(super) fn read_all<T>(
    mut input: DataInput<'_>,
    read: impl FnOnce(&mut DataInput<'_>) -> Result<T>,
) -> Result<T> {
    let value = read(&mut input)?;
    input.expect_end().map(|()| value)
}

pub(super) fn changed() -> Error {
    Error::invalid_data("the data changed while it was being read")
}
