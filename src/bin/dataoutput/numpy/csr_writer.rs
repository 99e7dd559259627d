//! Writes a SystemDS matrix as `scipy.sparse.save_npz` would.

use std::io::{Seek, Write};

use serde_dataoutput::Result;
use serde_dataoutput::nd4j::Order;
use serde_dataoutput::systemds::{DataSet, SparseRows};

use super::NpzWriter;
use super::npy_writer::{write_elements, write_header, write_padded};
use crate::array::PIECE_LEN;
use crate::progress::{self, Progress};
use crate::refuse;

/// Once to count, and once for each of the three arrays, as a zip's entries follow one another.
const PASSES: u64 = 4;

pub fn write_csr(npz: &mut NpzWriter<impl Write + Seek>, data: &DataSet) -> Result<()> {
    let (rows, cols) = (data.metadata().rows, data.metadata().cols);
    let mut passes = Passes { data, progress: Progress::new(rows.saturating_mul(PASSES)), done: 0 };
    let mut entries = 0;
    passes.run(&mut |_, band| {
        entries += band.entry_count();
        Ok(())
    })?;

    let is_mostly_empty = rows > entries as u64;
    if is_mostly_empty && rows > i32::MAX as u64 {
        return refuse(format!(
            "CSR takes 8 bytes for each of the {rows} rows, however empty; at most {} are written",
            i32::MAX
        ));
    }

    // SciPy's own rule for the width of its indices.
    let is_narrow = rows.max(cols).max(entries as u64) <= i32::MAX as u64;
    let mut indices = Indices::begin(npz.start("indices")?, entries, is_narrow)?;
    passes.run(&mut |_, band| indices.write(band.columns().iter().map(|&col| col as usize)))?;

    // Where most rows are empty this array is the bulk of the file, and one number over and over.
    let out = if is_mostly_empty { npz.start_deflated("indptr")? } else { npz.start("indptr")? };
    let mut starts = Indices::begin(out, rows as usize + 1, is_narrow)?;
    let (mut next_row, mut next_start) = (0, 0);
    passes.run(&mut |first_row, band| {
        starts.write(std::iter::repeat_n(next_start, (first_row - next_row) as usize))?;
        starts.write(band.row_starts()[..band.len()].iter().map(|start| next_start + start))?;
        (next_row, next_start) = (first_row + band.len() as u64, next_start + band.entry_count());
        Ok(())
    })?;
    starts.write(std::iter::repeat_n(next_start, (rows - next_row) as usize + 1))?;

    write_padded(npz.start("format")?, "|S", Some(3), &[], Order::RowMajor, [&b"csr"[..]])?;
    Indices::begin(npz.start("shape")?, 2, false)?
        .write([rows as usize, cols as usize].into_iter())?;

    let out = npz.start("data")?;
    write_header::<f64>(out, &[entries], Order::RowMajor)?;
    passes.run(&mut |_, band| write_elements(out, band.values()))
}

struct Passes<'a> {
    data: &'a DataSet,
    progress: Progress,
    done: u64,
}

impl Passes<'_> {
    fn run(&mut self, take: &mut dyn FnMut(u64, &SparseRows) -> Result<()>) -> Result<()> {
        let before = self.done.saturating_mul(self.data.metadata().rows);
        self.done += 1;
        self.data.for_each_sparse_rows(|first_row, band| {
            take(first_row, band)?;
            self.progress.reach(before.saturating_add(first_row + band.len() as u64))
        })
    }
}

/// A vector of 32-bit or 64-bit integers that is being written.
struct Indices<'w> {
    out: &'w mut dyn Write,
    is_narrow: bool,
}

impl<'w> Indices<'w> {
    fn begin(out: &'w mut dyn Write, len: usize, is_narrow: bool) -> Result<Self> {
        let write_header = if is_narrow { write_header::<i32> } else { write_header::<i64> };
        write_header(out, &[len], Order::RowMajor)?;
        Ok(Self { out, is_narrow })
    }

    fn write(&mut self, mut indices: impl ExactSizeIterator<Item = usize>) -> Result<()> {
        while indices.len() > 0 {
            let piece = indices.by_ref().take(PIECE_LEN);
            if self.is_narrow {
                write_elements(self.out, &Vec::from_iter(piece.map(|index| index as i32)))?;
            } else {
                write_elements(self.out, &Vec::from_iter(piece.map(|index| index as i64)))?;
            }
            progress::check_signals()?;
        }
        Ok(())
    }
}
