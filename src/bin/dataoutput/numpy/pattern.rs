//! Where a matrix's non-zeros are, kept for later in temporary files.

use std::io::{self, BufReader, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

use bytemuck::Pod;
use serde_dataoutput::systemds::SparseRows;
use serde_dataoutput::{Error, Result};
use tempfile::SpooledTempFile;

use crate::array::PIECE_LEN;

/// What each of the two files may take in memory.
const MAX_IN_MEMORY: usize = 1 << 20;

pub struct Pattern {
    cols: u64,
    entry_count: usize,
    band_count: usize,
    /// For each band of rows its first row, its height and its entries; then the entries of each
    /// row, unless the band is full.
    bands: Spool,
    /// The columns of the bands that are not full.
    columns: Spool,
}

#[derive(Clone, Copy)]
struct Band {
    first_row: u64,
    height: usize,
    entries: usize,
    is_full: bool,
}

impl Pattern {
    pub fn new(cols: u64, folder: &Path) -> Self {
        let (bands, columns) = (Spool::new(folder), Spool::new(folder));
        Self { cols, entry_count: 0, band_count: 0, bands, columns }
    }

    pub fn entry_count(&self) -> usize {
        self.entry_count
    }

    /// Adds rows that come after all earlier ones.
    pub fn push(&mut self, first_row: u64, rows: &SparseRows) -> Result<()> {
        let words = [first_row, rows.len() as u64, rows.entry_count() as u64];
        self.bands.write(&words)?;
        self.band_count += 1;
        self.entry_count += rows.entry_count();
        if !Band::new(words, self.cols).is_full {
            let lengths = rows.row_starts().windows(2).map(|row| (row[1] - row[0]) as u32);
            self.bands.write(&Vec::from_iter(lengths))?;
            self.columns.write(rows.columns())?;
        }
        Ok(())
    }

    /// Hands `take` the column of every non-zero.
    pub fn for_each_columns(&mut self, take: &mut dyn FnMut(&[i32]) -> Result<()>) -> Result<()> {
        let (mut stored, cols) = (self.columns.replay()?, self.cols as usize);
        let (mut piece, mut full_rows) = (vec![0; PIECE_LEN], Vec::new());
        for_each_band(&mut self.bands, self.band_count, self.cols, &mut |band, _| {
            if band.is_full {
                let missing = full_rows.len() / cols..band.height;
                missing.for_each(|_| full_rows.extend(0..cols as i32));
                return take(&full_rows[..band.entries]);
            }
            for done in (0..band.entries).step_by(PIECE_LEN) {
                let piece = &mut piece[..PIECE_LEN.min(band.entries - done)];
                stored.read(piece)?;
                take(piece)?;
            }
            Ok(())
        })
    }

    /// Hands `take` the first row of each band, and the number of non-zeros in each of its rows.
    pub fn for_each_lengths(
        &mut self,
        take: &mut dyn FnMut(u64, &[u32]) -> Result<()>,
    ) -> Result<()> {
        let take = &mut |band: Band, lengths: &[u32]| take(band.first_row, lengths);
        for_each_band(&mut self.bands, self.band_count, self.cols, take)
    }
}

impl Band {
    fn new([first_row, height, entries]: [u64; 3], cols: u64) -> Self {
        let is_full = entries > 0 && entries == height * cols;
        Self { first_row, height: height as usize, entries: entries as usize, is_full }
    }
}

fn for_each_band(
    bands: &mut Spool,
    count: usize,
    cols: u64,
    take: &mut dyn FnMut(Band, &[u32]) -> Result<()>,
) -> Result<()> {
    let (mut stored, mut words, mut lengths) = (bands.replay()?, [0; 3], Vec::new());
    for _ in 0..count {
        stored.read(&mut words)?;
        let band = Band::new(words, cols);
        lengths.clear();
        lengths.resize(band.height, cols as u32);
        if !band.is_full {
            stored.read(&mut lengths)?;
        }
        take(band, &lengths)?;
    }
    Ok(())
}

/// Numbers in a file without a name. Errors name its folder.
struct Spool {
    file: BufWriter<SpooledTempFile>,
    folder: PathBuf,
}

struct Replay<'a> {
    file: BufReader<&'a mut SpooledTempFile>,
    folder: &'a Path,
}

impl Spool {
    fn new(folder: &Path) -> Self {
        let file = BufWriter::new(tempfile::spooled_tempfile_in(MAX_IN_MEMORY, folder));
        Self { file, folder: folder.into() }
    }

    fn write<T: Pod>(&mut self, numbers: &[T]) -> Result<()> {
        in_folder(self.file.write_all(bytemuck::cast_slice(numbers)), &self.folder)
    }

    fn replay(&mut self) -> Result<Replay<'_>> {
        in_folder(self.file.rewind(), &self.folder)?;
        Ok(Replay { file: BufReader::new(self.file.get_mut()), folder: &self.folder })
    }
}

impl Replay<'_> {
    fn read<T: Pod>(&mut self, numbers: &mut [T]) -> Result<()> {
        in_folder(self.file.read_exact(bytemuck::cast_slice_mut(numbers)), self.folder)
    }
}

fn in_folder(outcome: io::Result<()>, folder: &Path) -> Result<()> {
    outcome.map_err(|error| Error::from(error).in_file(folder))
}
