//! Writes any array of at most two dimensions as a SystemDS matrix.

use std::mem;
use std::ops::Range;

use serde_dataoutput::systemds::{DataSet, MatrixBlock, MatrixWriter, SparseRows, WriteOptions};
use serde_dataoutput::{Error, ErrorKind, Result};

use super::output::Output;
use super::tiles;
use crate::array::{Array, Source};
use crate::input::Arrays;
use crate::number::{Number, Scalar, with_scalar};
use crate::numpy::{self, Band, Csr};
use crate::progress::Progress;
use crate::refuse;

/// An array that can be read only in order is gathered in bands of so many cells: enough to share
/// between cores, and at most 64 MiB.
const MIN_BAND_CELLS: usize = 1 << 20;
const MAX_BAND_CELLS: usize = 8 << 20;

pub fn write(output: &Output, arrays: &mut Arrays, index: usize) -> Result<()> {
    let writer = arrays.read(index, |array| {
        let [rows, cols] = sides(&array)?;
        let options = match array.source {
            Source::SystemDs(data) => WriteOptions::new().block_size(data.metadata().block_size),
            _ => WriteOptions::new(),
        };
        let writer = options.create_matrix(&output.path, rows as u64, cols as u64)?;
        match &array.source {
            Source::SystemDs(data) => copy_blocks(&writer, data, &array.progress()),
            Source::Csr(csr) => {
                with_scalar!(csr.data_type, T => write_csr::<T>(&writer, csr), else no_strings())
            }
            _ => write_dense(&writer, array, [rows, cols], output),
        }?;
        Ok(writer)
    })?;
    output.check_vacant()?;
    writer.finish()
}

/// A vector becomes a column, as SystemDS's own vectors are.
fn sides(array: &Array<'_>) -> Result<[usize; 2]> {
    match array.shape[..] {
        _ if array.data_type.size().is_none() => no_strings(),
        [] => Ok([1, 1]),
        [len] => Ok([len, 1]),
        [rows, cols] => Ok([rows, cols]),
        ref shape => refuse(format!(
            "the array has {} dimensions, {shape:?}, and a SystemDS matrix has 2; reshape it first",
            shape.len()
        )),
    }
}

fn no_strings<T>() -> Result<T> {
    refuse("the array holds strings, and a SystemDS matrix holds numbers")
}

/// Converts `values`. If a double cannot hold one of them, `cell_of` tells where that one is.
pub(super) fn to_doubles<T: Scalar>(
    values: &[T],
    doubles: &mut [f64],
    cell_of: impl FnOnce(usize) -> (usize, usize),
) -> Result<()> {
    let mut all_fit = true;
    for (double, value) in doubles.iter_mut().zip(values) {
        *double = value.number().nearest_double();
        all_fit &= value.number().fits_double();
    }
    let misfit = || values.iter().position(|value| !value.number().fits_double());
    match (!all_fit).then(misfit).flatten() {
        Some(at) => Err(inexact(values[at].number(), cell_of(at))),
        None => Ok(()),
    }
}

fn inexact(number: Number, (row, col): (usize, usize)) -> Error {
    let message = format!(
        "cell ({row}, {col}) is {number}, which would lose digits as a double, SystemDS's only type"
    );
    Error::new(ErrorKind::InvalidValue, message)
}

fn write_dense(
    writer: &MatrixWriter,
    array: Array<'_>,
    sides: [usize; 2],
    output: &Output,
) -> Result<()> {
    with_scalar!(array.data_type, T => write_dense_of::<T>(writer, array, sides, output), else no_strings())
}

/// Blocks cut across the order of the cells, so it takes seeking, memory or a copy that can seek.
fn write_dense_of<T: Scalar>(
    writer: &MatrixWriter,
    array: Array<'_>,
    sides: [usize; 2],
    output: &Output,
) -> Result<()> {
    let read_through = |array: Array<'_>| {
        let progress = array.progress();
        array.for_each_piece::<T>(&progress, &mut |_| Ok(()))
    };
    if array.cells() == 0 {
        return read_through(array);
    }
    let is_in_rows = array.is_in_rows();
    match (&array.plain_file, band_len(&array, sides, writer.block_size())) {
        (Some(file), _) if !file.is_in_archive => {
            tiles::write::<T>(writer, file, sides, is_in_rows)
        }
        (_, Some(len)) => write_bands::<T>(writer, array, sides[1], len),
        (Some(file), None) => {
            tiles::write::<T>(writer, file, sides, is_in_rows)?;
            read_through(array)
        }
        (None, None) => {
            let npy = output.write_temporary(|file| numpy::write_npy(file, array))?;
            write_dense(writer, Array::open_npy(&npy)?, sides, output)
        }
    }
}

/// A number of cells that makes whole blocks as they come, unless that would take much memory.
fn band_len(array: &Array<'_>, [rows, cols]: [usize; 2], side: usize) -> Option<usize> {
    let least = if rows == 1 { side } else { rows.min(side).checked_mul(cols)? };
    (array.is_in_rows() && least <= MAX_BAND_CELLS).then(|| MIN_BAND_CELLS.next_multiple_of(least))
}

fn write_bands<T: Scalar>(
    writer: &MatrixWriter,
    array: Array<'_>,
    cols: usize,
    band_len: usize,
) -> Result<()> {
    let (cells, progress) = (array.cells() as usize, array.progress());
    let (mut band, mut written, mut filled) = (vec![0.0; band_len.min(cells)], 0, 0);
    let cell_of = |position: usize| (position / cols, position % cols);
    array.for_each_piece::<T>(&progress, &mut |mut piece| {
        while !piece.is_empty() {
            let part = piece.split_off(..piece.len().min(band.len() - filled)).unwrap_or_default();
            to_doubles(part, &mut band[filled..], |at| cell_of(written + filled + at))?;
            filled += part.len();
            if filled == band.len() || written + filled == cells {
                let (row, col) = cell_of(written);
                writer.write_dense_at(row as u64, col as u64, cols.min(filled), &band[..filled])?;
                written += mem::take(&mut filled);
            }
        }
        Ok(())
    })
}

fn copy_blocks(writer: &MatrixWriter, data: &DataSet, progress: &Progress) -> Result<()> {
    data.matrix_blocks()?.try_for_each(|placed| {
        let placed = placed?;
        writer.write_at(placed.row, placed.col, &placed.block)?;
        progress.advance(placed.block.rows() as u64 * placed.block.cols() as u64)
    })
}

fn write_csr<T: Scalar>(writer: &MatrixWriter, csr: &Csr) -> Result<()> {
    if csr.cols > MatrixBlock::MAX_SIDE {
        return refuse(format!("{} columns are more than a Java int can number", csr.cols));
    }
    let progress = Progress::new(csr.rows as u64);
    let (mut values, mut cells) = (Vec::new(), Vec::new());
    csr.for_each_band(writer.block_size(), &mut |band: &Band<T>| {
        let convert = |entries: Range<usize>, values: &mut Vec<f64>| {
            values.resize(entries.len(), 0.0);
            to_doubles(&band.values[entries.clone()], values, |at| band.cell_of(entries.start + at))
        };
        let (first_row, len) = (band.first_row as u64, band.rows().saturating_mul(csr.cols));
        // Most of its blocks will be dense, so this is the shorter way.
        if len > 0 && band.values.len() >= len / 2 {
            cells.resize(len, 0.0);
            for (row, ends) in cells.chunks_mut(csr.cols).zip(band.starts.windows(2)) {
                convert(ends[0]..ends[1], &mut values)?;
                row.fill(0.0);
                // Adding makes 0 of -0.0, as a sparse block does.
                let entries = band.columns[ends[0]..].iter().zip(&values);
                entries.for_each(|(&col, value)| row[col] = value + 0.0);
            }
            writer.write_dense_at(first_row, 0, csr.cols, &cells)?;
        } else {
            convert(0..band.values.len(), &mut values)?;
            let columns = band.columns.iter().map(|&col| col as i32).collect();
            let rows = SparseRows::from_csr(band.starts.clone(), columns, mem::take(&mut values))?;
            writer.write_at(first_row, 0, &MatrixBlock::from_csr(csr.cols, rows)?)?;
        }
        progress.advance(band.rows() as u64)
    })
}
