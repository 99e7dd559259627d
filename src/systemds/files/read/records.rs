//! Finding the records of a data set's parts.

use std::path::Path;
use std::sync::Mutex;

use rayon::prelude::*;
use serde::de::DeserializeOwned;

use super::lock;
use crate::hadoop::sequence_file::{CheckedFile, Compression, Position, Reader};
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
    Reader::open(path)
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
    pub stored: Stored,
    /// The bytes that the value takes as it is stored; for one in a group, the file's average.
    pub stored_len: u64,
}

/// How a record's value is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stored {
    /// As it is, at this offset in the file.
    Plain(u64),
    /// Compressed on its own.
    Compressed,
    /// Compressed with its neighbours, in what Hadoop calls a block.
    InGroup,
    /// As it is, at this offset among the fetcher's copies.
    Copied(u64),
}

impl Record {
    /// The length of the value, supposing that compression has shrunk it by `ratio`.
    pub fn len_at_ratio(&self, ratio: u64) -> u64 {
        match self.stored {
            Stored::Plain(_) | Stored::Copied(_) => self.stored_len,
            Stored::Compressed | Stored::InGroup => self.stored_len.saturating_mul(ratio),
        }
    }
}

/// Lists the records and their keys, in the order of the files. `keep` may drop or refuse one. The
/// parts are scanned side by side, so it meets them in no fixed order.
pub(super) fn scan<Key: DeserializeOwned, Kept: Send>(
    data: &DataSet,
    keep: impl FnMut(Key, Record) -> Result<Option<Kept>> + Send,
) -> Result<Vec<(Kept, Record)>> {
    let keep = Mutex::new(keep);
    let parts = data.parts().par_iter().enumerate();
    let parts: Vec<_> =
        parts.map(|(part, path)| scan_part(data, part, &keep).in_file(path)).collect();
    let mut parts = parts.into_iter();
    let mut records = parts.next().transpose()?.unwrap_or_default();
    parts.try_for_each(|part| part.map(|part| records.extend(part)))?;
    Ok(records)
}

fn scan_part<Key: DeserializeOwned, Kept>(
    data: &DataSet,
    part: usize,
    keep: &Mutex<impl FnMut(Key, Record) -> Result<Option<Kept>>>,
) -> Result<Vec<(Kept, Record)>> {
    /// The records that wait for one turn at the lock.
    const TURN_LEN: usize = 256;
    let mut reader = data.open_part(part)?;
    let (compression, mut found, mut records) =
        (reader.header().compression(), Vec::new(), Vec::new());
    let mut take_turn = |found: &mut Vec<(Key, Record)>| {
        let mut keep = lock(keep);
        found.drain(..).try_for_each(|(key, record)| {
            let kept = keep(key, record).map_err(|error| error.at(record.position.offset()));
            kept.map(|kept| records.extend(kept.map(|kept| (kept, record))))
        })
    };
    reader.scan_keys(|entry| {
        let (position, bytes) = (entry.position, entry.stored_value.unwrap_or_default());
        let stored = match compression {
            Compression::None => Stored::Plain(bytes.start),
            Compression::Record(_) => Stored::Compressed,
            Compression::Block(_) => Stored::InGroup,
        };
        let key = from_slice(entry.key)
            .map_err(|error| error.in_field("key").shifted(position.offset()))?;
        found.push((key, Record { part, position, stored, stored_len: bytes.end - bytes.start }));
        if found.len() < TURN_LEN { Ok(()) } else { take_turn(&mut found) }
    })?;
    take_turn(&mut found)?;
    if matches!(compression, Compression::Block(_)) {
        let average = data.parts()[part].metadata()?.len().div_ceil(records.len().max(1) as u64);
        records.iter_mut().for_each(|(_, record)| record.stored_len = average);
    }
    Ok(records)
}

/// How many of `records` to decode at once: enough for every core, but only a few megabytes each.
pub(super) fn batch_len<Key>(records: &[(Key, Record)]) -> usize {
    const BYTES_PER_CORE: u64 = 4 << 20;
    /// What a decoded block takes beside its cells, roughly.
    const OVERHEAD: u64 = 256;
    const USUAL_RATIO: u64 = 4;
    let cores = rayon::current_num_threads();
    let (mut count, mut bytes) = (0, 0);
    for (_, record) in records {
        if count >= cores && bytes >= BYTES_PER_CORE * cores as u64 {
            break;
        }
        bytes += OVERHEAD + record.len_at_ratio(USUAL_RATIO);
        count += 1;
    }
    count
}
