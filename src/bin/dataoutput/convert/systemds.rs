//! Writes any array of at most two dimensions as a SystemDS matrix.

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

pub fn write(output: &Output, arrays: &mut Arrays, index: usize) -> Result<()> {
    let npy = if let Arrays::Npy(path) = arrays { Some(path.clone()) } else { None };
    let writer = arrays.read(index, |array| {
        let [rows, cols] = sides(&array)?;
        let options = match array.source {
            Source::SystemDs(data) => WriteOptions::new().block_size(data.metadata().block_size),
            _ => WriteOptions::new(),
        };
        let writer = options.create_matrix(&output.path, rows as u64, cols as u64)?;
        match (&array.source, npy) {
            (Source::SystemDs(data), _) => copy_blocks(&writer, data, &array.progress()),
            (Source::Csr(csr), _) => {
                with_scalar!(csr.data_type, T => write_csr::<T>(&writer, csr), else no_strings())
            }
            (_, Some(npy)) => tiles::write(&writer, &npy, [rows, cols]),
            // Blocks cut across the order of the input, so it has to be somewhere that can seek.
            (_, None) => {
                let npy = output.write_temporary(|file| numpy::write_npy(file, array))?;
                tiles::write(&writer, &npy, [rows, cols])
            }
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

pub(super) fn no_strings<T>() -> Result<T> {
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
    csr.for_each_band(writer.block_size(), &mut |band: &Band<T>| {
        let mut values = vec![0.0; band.values.len()];
        to_doubles(&band.values, &mut values, |at| {
            (
                band.first_row + band.starts.partition_point(|&start| start <= at) - 1,
                band.columns[at],
            )
        })?;
        let columns = band.columns.iter().map(|&col| col as i32).collect();
        let rows = SparseRows::from_csr(band.starts.clone(), columns, values)?;
        writer.write_at(band.first_row as u64, 0, &MatrixBlock::from_csr(csr.cols, rows)?)?;
        progress.advance(band.rows() as u64)
    })
}
