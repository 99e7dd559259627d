//! The SequenceFiles of a write: one for each thread that writes at the same time.

use std::cell::Cell;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::WriteOptions;
use super::staging::{SUCCESS_MARKER, Staging};
use crate::hadoop::sequence_file::{Compression, Header, Writer};
use crate::io::DataOutput;
use crate::systemds::files::location::InFile;
use crate::systemds::files::{DataType, Metadata, classes};
use crate::{Error, ErrorKind, Result};

/// Less work than about this many cells is not shared between cores, so small data is one file.
const CELLS_PER_TASK: usize = 1 << 18;

/// Runs `write` for each of `count` items of about `cells` cells, on as many cores as that is
/// worth.
pub(super) fn for_each_task(
    count: usize,
    cells: usize,
    write: impl Fn(usize) -> Result<()> + Sync,
) -> Result<()> {
    (0..count)
        .into_par_iter()
        .with_min_len(CELLS_PER_TASK.div_ceil(cells.max(1)))
        .try_for_each(&write)
}

pub(super) struct Parts {
    /// Before `staging`, so that the files are closed before they are removed.
    writers: Vec<Mutex<Option<Writer<File>>>>,
    staging: Staging,
    data_type: DataType,
    compression: Compression,
    is_shared: AtomicBool,
    has_failed: AtomicBool,
}

impl Parts {
    pub fn new(path: &Path, data_type: DataType, options: WriteOptions) -> Result<Self> {
        let most = if options.single_file { 1 } else { rayon::current_num_threads() };
        let mut parts = Self {
            writers: (0..most).map(|_| Mutex::default()).collect(),
            staging: Staging::new(path, data_type)?,
            data_type,
            compression: options.compression,
            is_shared: AtomicBool::new(false),
            has_failed: AtomicBool::new(false),
        };
        parts.writers[0] = Mutex::new(Some(parts.create(0).in_file(path)?));
        Ok(parts)
    }

    pub fn target(&self) -> &Path {
        self.staging.target()
    }

    fn path(&self, slot: usize) -> PathBuf {
        self.staging.path(&slot.to_string())
    }

    fn create(&self, slot: usize) -> Result<Writer<File>> {
        let header = match self.data_type {
            DataType::Matrix => Header::new(classes::MATRIX_INDEXES, classes::MATRIX_BLOCK),
            DataType::Frame => Header::new(classes::LONG_WRITABLE, classes::FRAME_BLOCK),
        };
        Writer::new(File::create(self.path(slot))?, &header.with_compression(self.compression))
    }

    /// Adds a record of `len` bytes to a part that is free.
    pub fn append(
        &self,
        key: &[u8],
        len: usize,
        write: impl FnOnce(&mut DataOutput<'_>) -> Result<()>,
    ) -> Result<()> {
        thread_local! {
            /// A thread stays with its part, so that neighbouring blocks end up together.
            static LAST_SLOT: Cell<usize> = const { Cell::new(0) };
        }
        // Until a second thread comes at the same time, there is one part.
        let last = if self.is_shared.load(Ordering::Relaxed) { LAST_SLOT.get() } else { 0 };
        let last = last % self.writers.len();
        let mut slots = [last].into_iter().chain(0..self.writers.len());
        let free = slots.find_map(|slot| Some((slot, self.writers[slot].try_lock().ok()?)));
        let wait = || (last, self.writers[last].lock().unwrap_or_else(PoisonError::into_inner));
        let (slot, mut writer) = free.unwrap_or_else(wait);
        LAST_SLOT.set(slot);
        if slot > 0 {
            self.is_shared.store(true, Ordering::Relaxed);
        }
        match &mut *writer {
            Some(writer) => writer.append_with(key, len, write),
            None => writer.insert(self.create(slot)?).append_with(key, len, write),
        }
    }

    /// Passes on the outcome of a call that may have written some of its blocks, and remembers a
    /// failure.
    pub fn note(&self, outcome: Result<()>) -> Result<()> {
        self.has_failed.fetch_or(outcome.is_err(), Ordering::Relaxed);
        outcome.in_file(self.target())
    }

    /// Closes the parts and moves them into place: as a file if there is one, else as a folder.
    pub fn commit(mut self, metadata: &Metadata) -> Result<()> {
        let data = self.close().in_file(self.target())?;
        self.staging.commit(data, metadata)
    }

    fn close(&mut self) -> Result<PathBuf> {
        if *self.has_failed.get_mut() {
            return Err(Error::new(
                ErrorKind::InvalidValue,
                "an earlier write failed, so the data is incomplete",
            ));
        }
        let mut files = Vec::new();
        for (slot, writer) in std::mem::take(&mut self.writers).into_iter().enumerate() {
            if let Some(writer) = writer.into_inner().unwrap_or_else(PoisonError::into_inner) {
                writer.finish()?;
                files.push(self.path(slot));
            }
        }
        if let [only] = &files[..] {
            return Ok(only.clone());
        }
        let folder = self.staging.path("parts");
        fs::create_dir(&folder)?;
        for (number, file) in files.iter().enumerate() {
            fs::rename(file, folder.join(format!("0-m-{number:05}")))?;
        }
        File::create(folder.join(SUCCESS_MARKER))?;
        Ok(folder)
    }
}

impl std::fmt::Debug for Parts {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Parts").field("target", &self.target()).finish_non_exhaustive()
    }
}
