//! Finding the records of a data set's parts, and coming back to them.

use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::de::DeserializeOwned;

use crate::hadoop::checksum::CheckedFile;
use crate::hadoop::sequence_file::{Compression, Position, Reader};
use crate::io::DataInput;
use crate::systemds::files::DataSet;
use crate::systemds::files::location::InFile;
use crate::{Error, Result, from_slice};

pub(in crate::systemds::files) fn open_part(path: &Path) -> Result<Reader<CheckedFile>> {
    // Opening a pipe would wait for ever.
    if !path.metadata().in_file(path)?.is_file() {
        return Err(
            Error::invalid_data("this should be a SequenceFile, but is not a file").in_file(path)
        );
    }
    Reader::new(CheckedFile::open(path)?).and_then(|reader| reader.range(0..u64::MAX)).in_file(path)
}

impl DataSet {
    pub(super) fn open_part(&self, part: usize) -> Result<Reader<CheckedFile>> {
        let path = &self.parts()[part];
        let reader = open_part(path)?;
        self.check_part(reader.header()).in_file(path)?;
        Ok(reader)
    }
}

/// Where a record is.
#[derive(Clone, Copy, Debug)]
pub(super) struct Record {
    pub part: usize,
    pub position: Position,
    /// The offset of the value in the file, if it is not compressed.
    pub plain_value: Option<u64>,
    /// The bytes that the value takes in the file; an average, where records are compressed together.
    pub stored_len: u64,
}

/// Lists the records and their keys, in the order of the files. `keep` may drop or refuse one.
pub(super) fn scan<Key: DeserializeOwned, Kept>(
    data: &DataSet,
    mut keep: impl FnMut(Key, Record) -> Result<Option<Kept>>,
) -> Result<Vec<(Kept, Record)>> {
    let mut records = Vec::new();
    for (part, path) in data.parts().iter().enumerate() {
        let mut reader = data.open_part(part)?;
        let (compression, first) = (reader.header().compression(), records.len());
        let scanned = reader.scan_keys(|entry| {
            let (position, stored) = (entry.position, entry.stored_value.unwrap_or_default());
            let plain_value = (compression == Compression::None).then_some(stored.start);
            let record =
                Record { part, position, plain_value, stored_len: stored.end - stored.start };
            let key = from_slice(entry.key)
                .map_err(|error| error.in_field("key").shifted(position.offset()))?;
            records.extend(
                keep(key, record)
                    .map_err(|error| error.at(position.offset()))?
                    .map(|kept| (kept, record)),
            );
            Ok(())
        });
        scanned.in_file(path)?;
        if matches!(compression, Compression::Block(_)) {
            let average = path
                .metadata()
                .in_file(path)?
                .len()
                .div_ceil((records.len() - first).max(1) as u64);
            records[first..].iter_mut().for_each(|(_, record)| record.stored_len = average);
        }
    }
    Ok(records)
}

/// How many of `records` to decode at once: enough to occupy every core, but only a few megabytes each.
pub(super) fn batch_len<'a>(records: impl Iterator<Item = &'a Record>) -> usize {
    const BYTES_PER_CORE: u64 = 4 << 20;
    /// What a decoded block takes beside its cells, roughly.
    const OVERHEAD: u64 = 256;
    let cores = rayon::current_num_threads();
    let (mut count, mut bytes) = (0, 0);
    for record in records {
        if count >= cores && bytes >= BYTES_PER_CORE * cores as u64 {
            break;
        }
        // A compressed value is taken to be several times its stored size.
        bytes += OVERHEAD + record.stored_len * if record.plain_value.is_some() { 1 } else { 4 };
        count += 1;
    }
    count
}

/// Fetches records. Each thread keeps the part open that it used last.
pub(super) struct Fetcher {
    pub data: DataSet,
    threads: Vec<Mutex<OpenFiles>>,
}

#[derive(Default)]
struct OpenFiles {
    reader: Option<(usize, Reader<CheckedFile>)>,
    file: Option<(usize, CheckedFile)>,
    buffer: Vec<u8>,
}

impl Fetcher {
    pub fn new(data: DataSet) -> Self {
        Self {
            data,
            threads: (0..=rayon::current_num_threads()).map(|_| Mutex::default()).collect(),
        }
    }

    fn open_files(&self) -> MutexGuard<'_, OpenFiles> {
        let thread = rayon::current_thread_index().map_or(0, |index| index + 1);
        self.threads[thread % self.threads.len()].lock().unwrap_or_else(PoisonError::into_inner)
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
        let mut files = self.open_files();
        let reader = reopen(&mut files.reader, record.part, || self.data.open_part(record.part))?;
        let value =
            reader.seek(record.position).and_then(|()| reader.read_with(|_, value| read(value)));
        value.and_then(|value| value.ok_or_else(changed)).in_file(self.path(record))
    }

    /// Runs `read` on `len` bytes at `offset` in the record's file, which the scan found to be there.
    pub fn bytes<T>(
        &self,
        record: &Record,
        offset: u64,
        len: usize,
        read: impl FnOnce(&mut DataInput<'_>) -> Result<T>,
    ) -> Result<T> {
        let path = self.path(record);
        let OpenFiles { file, buffer, .. } = &mut *self.open_files();
        let file = reopen(file, record.part, || CheckedFile::open(path))?;
        buffer.resize(len.max(buffer.len()), 0);
        file.seek(SeekFrom::Start(offset))
            .and_then(|_| file.read_exact(&mut buffer[..len]))
            .in_file(path)?;
        read(&mut DataInput::new(&buffer[..len]).starting_at(offset)).in_file(path)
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

pub(super) fn changed() -> Error {
    Error::invalid_data("the data changed while it was being read")
}
