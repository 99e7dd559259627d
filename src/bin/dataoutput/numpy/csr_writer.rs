//! Writes a SystemDS matrix as `scipy.sparse.save_npz` would.

use std::io::{Seek, Write};
use std::path::Path;

use serde_dataoutput::nd4j::Order;
use serde_dataoutput::systemds::DataSet;
use serde_dataoutput::{Error, Result};

use super::NpzWriter;
use super::npy_writer::{write_elements, write_header, write_padded};
use super::pattern::Pattern;
use crate::array::PIECE_LEN;
use crate::progress::{self, Progress};
use crate::refuse;

/// A zip's entries follow one another, so the places of the values wait in `folder` meanwhile.
pub fn write_csr(
    npz: &mut NpzWriter<impl Write + Seek>,
    data: &DataSet,
    folder: &Path,
) -> Result<()> {
    let (rows, cols) = (data.metadata().rows, data.metadata().cols);
    // An array begins with its length. The `.mtd` need not state it, or be right.
    let stated = data.metadata().non_zeros.and_then(|count| count.try_into().ok()).unwrap_or(0);
    let mut pattern = write_values(npz.start("data")?, data, stated, folder)?;
    let entries = pattern.entry_count();
    if entries != stated {
        npz.discard_array()?;
        drop(pattern);
        pattern = write_values(npz.start("data")?, data, entries, folder)?;
        if pattern.entry_count() != entries {
            return Err(Error::invalid_data("the data changed while it was being read"));
        }
    }

    let is_mostly_empty = rows > entries as u64;
    if is_mostly_empty && rows > i32::MAX as u64 {
        return refuse(format!(
            "CSR takes 8 bytes for each of the {rows} rows, however empty; at most {} are written",
            i32::MAX
        ));
    }

    // SciPy's own rule for the width of its indices.
    let is_narrow = rows.max(cols).max(entries as u64) <= i32::MAX as u64;
    let progress = Progress::new(rows.saturating_add(entries as u64));
    let mut indices = Indices::begin(npz.start("indices")?, entries, is_narrow)?;
    pattern.for_each_columns(&mut |columns| {
        indices.write_narrow(columns)?;
        progress.advance(columns.len() as u64)
    })?;

    // Where most rows are empty this array is the bulk of the file, and one number over and over.
    let out = if is_mostly_empty { npz.start_deflated("indptr")? } else { npz.start("indptr")? };
    let mut starts = Indices::begin(out, rows as usize + 1, is_narrow)?;
    let (mut next_row, mut next_start) = (0, 0);
    pattern.for_each_lengths(&mut |first_row, lengths| {
        starts.write(std::iter::repeat_n(next_start, (first_row - next_row) as usize))?;
        starts.write(lengths.iter().map(|&len| {
            next_start += len as usize;
            next_start - len as usize
        }))?;
        next_row = first_row + lengths.len() as u64;
        progress.reach(entries as u64 + next_row)
    })?;
    starts.write(std::iter::repeat_n(next_start, (rows - next_row) as usize + 1))?;

    write_padded(npz.start("format")?, "|S", Some(3), &[], Order::RowMajor, [&b"csr"[..]])?;
    Indices::begin(npz.start("shape")?, 2, false)?.write([rows as usize, cols as usize].into_iter())
}

/// Writes the non-zeros as an array of `len`. That is of use only if the pattern has as many.
fn write_values(out: &mut dyn Write, data: &DataSet, len: usize, folder: &Path) -> Result<Pattern> {
    let mut pattern = Pattern::new(data.metadata().cols, folder);
    let progress = Progress::new(data.metadata().rows);
    write_header::<f64>(out, &[len], Order::RowMajor)?;
    data.for_each_sparse_rows(|first_row, band| {
        pattern.push(first_row, band)?;
        if pattern.entry_count() <= len {
            write_elements(out, band.values())?;
        }
        progress.reach(first_row + band.len() as u64)
    })?;
    Ok(pattern)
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

    fn write_narrow(&mut self, indices: &[i32]) -> Result<()> {
        match self.is_narrow {
            true => write_elements(self.out, indices),
            false => self.write(indices.iter().map(|&index| index as usize)),
        }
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
