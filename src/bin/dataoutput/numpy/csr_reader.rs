//! Reads what `scipy.sparse.save_npz` wrote, some rows at a time.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use serde_dataoutput::nd4j::DataType;
use serde_dataoutput::{Error, ErrorKind, Result};

use super::{NpyReader, NpzReader};
use crate::array::PIECE_LEN;
use crate::number::Scalar;
use crate::refuse;

/// A band ends at the first step that brings its rows and entries together to this many.
const BAND_SIZE: usize = 1 << 17;
const ROWS_PER_READ: usize = 4 << 10;

pub struct Csr {
    path: PathBuf,
    pub rows: usize,
    pub cols: usize,
    pub data_type: DataType,
}

/// Consecutive rows, each with ascending and distinct columns that are inside the matrix.
#[derive(Default)]
pub struct Band<T> {
    pub first_row: usize,
    /// Where each row starts among the entries, and where the last one ends.
    pub starts: Vec<usize>,
    pub columns: Vec<usize>,
    pub values: Vec<T>,
}

impl Csr {
    /// `None` if the `.npz` is just arrays.
    pub fn open(path: &Path) -> Result<Option<Self>> {
        let mut npz = NpzReader::open(path)?;
        let [Some(format), Some(_), Some(_)] = ["format", "shape", "data"].map(|n| npz.index_of(n))
        else {
            return Ok(None);
        };
        match npz.word(format)?.as_str() {
            "csr" => {}
            other @ ("csc" | "coo" | "bsr" | "dia") => {
                let name = other.to_uppercase();
                return refuse(format!(
                    "this SciPy matrix is in {name} format, and only CSR is read; save it after .tocsr()"
                ));
            }
            _ => return Ok(None),
        }
        let mut shape = Vec::new();
        let mut sides = Part::open(&mut npz, "shape")?;
        sides.read_indices(sides.reader.remaining().min(3), &mut shape)?;
        sides.finish()?;
        let (rows, cols) = match shape[..] {
            [rows, cols] => (rows, cols),
            [len] => (1, len),
            _ => return Err(Error::invalid_data("a CSR matrix has two sides").in_field("shape")),
        };
        let data_type = Part::open(&mut npz, "data")?.reader.header.data_type;
        Ok(Some(Self { path: path.into(), rows, cols, data_type }))
    }

    /// Reads the entries to count them, as the header could claim any number.
    pub fn count_entries(&self) -> Result<u64> {
        let mut npz = NpzReader::open(&self.path)?;
        let data = Part::open(&mut npz, "data")?;
        let count = data.reader.remaining() as u64;
        data.finish().map(|()| count)
    }

    /// Hands `take` all the rows in order, a multiple of `step` at a time until the last band.
    /// Entries for the same cell are added up, as SciPy does.
    pub fn for_each_band<T: Scalar>(
        &self,
        step: usize,
        take: &mut dyn FnMut(&Band<T>) -> Result<()>,
    ) -> Result<()> {
        std::thread::scope(|scope| {
            let ((to_take, filled), (to_fill, taken)) = (mpsc::channel(), mpsc::channel());
            // A second thread fills one of two bands while `take` has the other.
            _ = to_fill.send(Band::default());
            let reader = scope.spawn(move || {
                self.read_bands(step, &mut |band| {
                    _ = to_take.send(band);
                    taken.recv().map_err(|_| Error::new(ErrorKind::Io, "no more rows are wanted"))
                })
            });
            for band in filled {
                take(&band)?;
                _ = to_fill.send(band);
            }
            reader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    /// Gives each band to `exchange`, for one to fill next.
    fn read_bands<T: Scalar>(
        &self,
        step: usize,
        exchange: &mut dyn FnMut(Band<T>) -> Result<Band<T>>,
    ) -> Result<()> {
        // The three arrays are read side by side, so each needs a reader of its own.
        let open = || NpzReader::open(&self.path);
        let (mut first, mut second, mut third) = (open()?, open()?, open()?);
        let mut indptr = Part::open(&mut first, "indptr")?;
        let mut indices = Part::open(&mut second, "indices")?;
        let mut data = Part::open(&mut third, "data")?;
        indptr.expect_len(self.rows.saturating_add(1))?;
        indices.expect_len(data.reader.remaining())?;

        let (mut band, mut bounds, mut first_row) = (Band::<T>::default(), Vec::new(), 0);
        indptr.read_indices(1, &mut bounds)?;
        if bounds != [0] {
            return Err(indptr.fault("it does not start at 0"));
        }
        while first_row < self.rows {
            let (start, mut rows) = (bounds[0], 0);
            while first_row + rows < self.rows
                && rows + bounds[rows].saturating_sub(start) < BAND_SIZE
            {
                rows += step.min(self.rows - first_row - rows);
                if rows >= bounds.len() {
                    let count = step.max(ROWS_PER_READ).min(indptr.reader.remaining());
                    indptr.read_indices(count, &mut bounds)?;
                }
            }
            if !bounds[..=rows].is_sorted() || bounds[rows] - start > data.reader.remaining() {
                return Err(indptr.fault("it falls, or passes the end of the data"));
            }
            band.first_row = first_row;
            band.starts.clear();
            band.starts.extend(bounds[..=rows].iter().map(|bound| bound - start));
            band.columns.clear();
            band.values.clear();
            indices.read_indices(band.starts[rows], &mut band.columns)?;
            let values = data.reader.read_onto(band.starts[rows], &mut band.values);
            values.map_err(|error| error.in_field(data.name))?;
            let is_tidy = band.is_tidy();
            let highest = if is_tidy {
                band.columns_by_row().filter_map(<[usize]>::last).max()
            } else {
                band.columns.iter().max()
            };
            if let Some(col) = highest.filter(|&&col| col >= self.cols) {
                return Err(
                    indices.fault(&format!("column {col} is outside {} columns", self.cols))
                );
            }
            if !is_tidy {
                band.tidy()?;
            }
            band = exchange(band)?;
            first_row += rows;
            bounds.drain(..rows);
        }
        [indptr, indices, data].into_iter().try_for_each(Part::finish)
    }

    /// Hands `take` every cell, row by row.
    pub fn for_each_dense_piece<T: Scalar>(
        &self,
        take: &mut dyn FnMut(&[T]) -> Result<()>,
    ) -> Result<()> {
        let (mut piece, mut piece_start) = (vec![T::default(); PIECE_LEN], 0);
        let mut hand_over_before = |position: usize, piece: &mut [T]| -> Result<usize> {
            while position - piece_start >= PIECE_LEN {
                take(piece)?;
                piece.fill(T::default());
                piece_start += PIECE_LEN;
            }
            Ok(position - piece_start)
        };
        self.for_each_band(1, &mut |band| {
            band.entries().try_for_each(|(row, col, value)| {
                let place = hand_over_before(row * self.cols + col, &mut piece)?;
                piece[place] = value;
                Ok(())
            })
        })?;
        let rest = hand_over_before(self.rows * self.cols, &mut piece)?;
        take(&piece[..rest])
    }
}

impl<T: Scalar> Band<T> {
    pub fn rows(&self) -> usize {
        self.starts.len() - 1
    }

    /// The row in the whole matrix, the column and the value of each entry.
    pub fn entries(&self) -> impl Iterator<Item = (usize, usize, T)> {
        self.starts.windows(2).zip(self.first_row..).flat_map(move |(ends, row)| {
            (ends[0]..ends[1]).map(move |at| (row, self.columns[at], self.values[at]))
        })
    }

    /// The row in the whole matrix and the column of one entry.
    pub fn cell_of(&self, entry: usize) -> (usize, usize) {
        let row = self.starts.partition_point(|&start| start <= entry) - 1;
        (self.first_row + row, self.columns[entry])
    }

    fn columns_by_row(&self) -> impl Iterator<Item = &[usize]> {
        self.starts.windows(2).map(|ends| &self.columns[ends[0]..ends[1]])
    }

    fn is_tidy(&self) -> bool {
        self.columns_by_row().all(|columns| columns.is_sorted_by(|a, b| a < b))
    }

    /// Sorts each row and adds up its duplicates, in place.
    fn tidy(&mut self) -> Result<()> {
        let (mut pairs, mut len) = (Vec::new(), 0);
        for row in 0..self.rows() {
            pairs.clear();
            let given = self.starts[row]..self.starts[row + 1];
            pairs.extend(given.map(|at| (self.columns[at], self.values[at])));
            pairs.sort_by_key(|&(col, _)| col);
            self.starts[row] = len;
            for twins in pairs.chunk_by(|a, b| a.0 == b.0) {
                let (col, first) = twins[0];
                let Some(sum) = twins[1..].iter().try_fold(first, |sum, twin| sum.plus(twin.1))
                else {
                    let row = self.first_row + row;
                    return refuse(format!(
                        "the entries for cell ({row}, {col}) overflow when added"
                    ));
                };
                (self.columns[len], self.values[len]) = (col, sum);
                len += 1;
            }
        }
        let rows = self.rows();
        self.starts[rows] = len;
        self.columns.truncate(len);
        self.values.truncate(len);
        Ok(())
    }
}

/// One of the vectors that make up the matrix.
struct Part<'a> {
    name: &'static str,
    reader: NpyReader<Box<dyn Read + 'a>>,
}

impl<'a> Part<'a> {
    fn open(npz: &'a mut NpzReader, name: &'static str) -> Result<Self> {
        let index = npz.index_of(name);
        let index =
            index.ok_or_else(|| Error::invalid_data(format!("the CSR matrix has no {name}")))?;
        let reader = npz.array(index).map_err(|error| error.in_field(name))?.boxed();
        Ok(Self { name, reader })
    }

    fn fault(&self, cause: &str) -> Error {
        Error::invalid_data(cause).in_field(self.name)
    }

    fn expect_len(&self, len: usize) -> Result<()> {
        match self.reader.header.layout.shape() {
            shape if shape == [len] => Ok(()),
            shape => Err(self.fault(&format!("its shape is {shape:?}, and should be [{len}]"))),
        }
    }

    fn read_indices(&mut self, count: usize, target: &mut Vec<usize>) -> Result<()> {
        match self.reader.header.data_type {
            DataType::Int => self.read_widening::<i32>(count, target),
            DataType::Long => self.read_widening::<i64>(count, target),
            _ => Err(self.fault("its type is neither int32 nor int64")),
        }
    }

    fn read_widening<T: Scalar + Into<i64>>(
        &mut self,
        count: usize,
        target: &mut Vec<usize>,
    ) -> Result<()> {
        let mut stored = Vec::<T>::new();
        for done in (0..count).step_by(PIECE_LEN) {
            stored.clear();
            let read = self.reader.read_onto(PIECE_LEN.min(count - done), &mut stored);
            read.map_err(|error| error.in_field(self.name))?;
            let fits = |all, &index: &T| all & usize::try_from(index.into()).is_ok();
            if !stored.iter().fold(true, fits) {
                return Err(self.fault("it holds a negative number"));
            }
            target.extend(stored.iter().map(|&index| index.into() as usize));
        }
        Ok(())
    }

    fn finish(self) -> Result<()> {
        self.reader.finish().map_err(|error| error.in_field(self.name))
    }
}
