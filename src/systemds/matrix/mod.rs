//! `MatrixBlock` and its key.

mod dense;
mod entries;
#[cfg(feature = "ndarray")]
mod ndarray;
mod read;
mod readable;
mod row;
mod sparse;
#[cfg(feature = "sprs")]
mod sprs;
mod write;

use std::borrow::Cow;
use std::ops::Range;

use serde_derive::{Deserialize, Serialize};

use super::{SparseRows, memory};
use crate::{Error, ErrorKind, Result};
pub(super) use dense::{Window, count_non_zeros};
use entries::Entries;
pub(super) use read::BlockHeader;
pub(super) use row::Row;
pub(super) use sparse::Sparse;
pub use write::BlockType;
#[cfg(feature = "systemds-files")]
pub(super) use write::{HEADER_LEN, Plan};

/// The key of a block in a file: SystemDS's `MatrixIndexes`, two `i64`s that count blocks from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct MatrixIndexes {
    /// The row of blocks.
    pub row: i64,
    /// The column of blocks.
    pub col: i64,
}

/// A matrix of `f64`: SystemDS's `MatrixBlock`, from SystemML 1.2 to SystemDS 3.4.
///
/// The bytes are `i32 rows`, `i32 cols`, a [`BlockType`] and that type's body. The type follows
/// from the values by Java's rule, however the matrix was built. A sparse matrix takes memory for
/// its non-zeros only, and drops zeros of either sign. Cells count from 0. Two matrices are equal
/// if their cells are.
///
/// ```
/// use serde_dataoutput::systemds::{BlockType, MatrixBlock};
///
/// let huge = MatrixBlock::from_entries(2_000_000_000, 1_000, [(7, 3, 1.5)])?;
/// assert_eq!(huge.block_type(), BlockType::UltraSparse);
///
/// let bytes = serde_dataoutput::to_vec(&huge)?;
/// assert_eq!(bytes.len(), 29);
/// let back: MatrixBlock = serde_dataoutput::from_slice(&bytes)?;
/// assert_eq!(back.get(7, 3), Some(1.5));
/// # Ok::<(), serde_dataoutput::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct MatrixBlock {
    rows: usize,
    cols: usize,
    storage: Storage,
}

#[derive(Clone, Debug)]
enum Storage {
    /// Every cell, row by row.
    Dense(Vec<f64>),
    Sparse(Sparse),
    /// Row `i` is row `ids[i]` of `distinct`. There is at least one cell.
    Deduplicated {
        ids: Vec<u32>,
        distinct: Vec<f64>,
    },
}

impl MatrixBlock {
    /// The most rows or columns that a block can have, as they are Java `int`s.
    pub const MAX_SIDE: usize = i32::MAX as usize;

    /// A matrix of zeros, which takes no memory for its cells.
    ///
    /// # Errors
    /// `InvalidValue` if a side is above [`MAX_SIDE`](Self::MAX_SIDE).
    pub fn zeros(rows: usize, cols: usize) -> Result<Self> {
        Self::from_entries(rows, cols, [])
    }

    /// Takes every cell, row by row.
    ///
    /// # Errors
    /// `InvalidValue` if there are not `rows * cols` cells, or a side is too long.
    pub fn from_dense(rows: usize, cols: usize, cells: Vec<f64>) -> Result<Self> {
        check_sides(rows, cols)?;
        if rows.checked_mul(cols) != Some(cells.len()) {
            let message = format!("{} cells for a {rows} x {cols} matrix", cells.len());
            return Err(Error::new(ErrorKind::InvalidValue, message));
        }
        Ok(Self { rows, cols, storage: Storage::Dense(cells) })
    }

    /// Takes sparse rows that are `cols` wide. Their pairs may be in any order.
    ///
    /// # Errors
    /// `InvalidValue` for a column outside the matrix, a cell given twice, or a side that is too
    /// long.
    pub fn from_csr(cols: usize, rows: SparseRows) -> Result<Self> {
        let height = rows.len();
        check_sides(height, cols)?;
        let sparse =
            Sparse::from_rows(cols, rows).map_err(|fault| fault.error(ErrorKind::InvalidValue))?;
        Ok(Self::from_sparse(height, cols, sparse))
    }

    /// Takes `(row, column, value)` entries in any order. All other cells are zero.
    ///
    /// # Errors
    /// `InvalidValue` for a cell outside the matrix, a cell given twice, or a side that is too
    /// long.
    pub fn from_entries(
        rows: usize,
        cols: usize,
        entries: impl IntoIterator<Item = (usize, usize, f64)>,
    ) -> Result<Self> {
        check_sides(rows, cols)?;
        let sparse = Entries::collect((rows, cols), entries)
            .and_then(|entries| entries.into_sparse(rows, cols))
            .map_err(|fault| fault.error(ErrorKind::InvalidValue))?;
        Ok(Self::from_sparse(rows, cols, sparse))
    }

    pub(super) fn from_sparse(rows: usize, cols: usize, sparse: Sparse) -> Self {
        Self { rows, cols, storage: Storage::Sparse(sparse) }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// The cell at `row` and `col`, or `None` outside the matrix.
    pub fn get(&self, row: usize, col: usize) -> Option<f64> {
        (row < self.rows && col < self.cols)
            .then(|| self.stored_rows(row..row + 1).next().map_or(0.0, |(_, cells)| cells.get(col)))
    }

    /// Counts the cells that are unequal to zero, as Java's `nnz` does: NaN counts, -0.0 does not.
    pub fn non_zero_count(&self) -> u64 {
        match &self.storage {
            Storage::Dense(cells) => count_non_zeros(cells),
            Storage::Sparse(sparse) => sparse.entry_count() as u64,
            Storage::Deduplicated { ids, distinct } => {
                let counts: Vec<u64> = distinct.chunks(self.cols).map(count_non_zeros).collect();
                ids.iter().map(|&id| counts[id as usize]).sum()
            }
        }
    }

    /// The `(row, column, value)` of each non-zero cell, by row and then column.
    pub fn non_zeros(&self) -> impl Iterator<Item = (usize, usize, f64)> + '_ {
        self.stored_rows(0..self.rows)
            .flat_map(|(row, cells)| cells.non_zeros().map(move |(col, value)| (row, col, value)))
    }

    /// Every cell, row by row, if that is how the matrix is held.
    pub fn as_dense(&self) -> Option<&[f64]> {
        match &self.storage {
            Storage::Dense(cells) => Some(cells),
            _ => None,
        }
    }

    /// Every cell, row by row: borrowed if the matrix is held that way, otherwise expanded.
    ///
    /// # Errors
    /// `LimitExceeded` if the system has no room for `rows * cols` cells.
    pub fn to_dense(&self) -> Result<Cow<'_, [f64]>> {
        if let Some(cells) = self.as_dense() {
            return Ok(Cow::Borrowed(cells));
        }
        let mut cells = memory::zeroed(self.cell_count())?;
        self.copy_onto_zeros(0..self.rows, &mut cells, self.cols);
        Ok(Cow::Owned(cells))
    }

    /// [`to_dense`](Self::to_dense), but giving up the cells instead of lending them.
    ///
    /// # Errors
    /// As for `to_dense`.
    pub fn into_dense(self) -> Result<Vec<f64>> {
        match self.storage {
            Storage::Dense(cells) => Ok(cells),
            _ => self.to_dense().map(Cow::into_owned),
        }
    }

    /// The non-zeros as CSR, with ascending columns: borrowed if the matrix is held that way.
    ///
    /// # Errors
    /// `LimitExceeded` if the system has no room. CSR takes 8 bytes for every row, empty or not;
    /// [`non_zeros`](Self::non_zeros) takes none.
    pub fn to_csr(&self) -> Result<Cow<'_, SparseRows>> {
        if let Storage::Sparse(sparse) = &self.storage
            && let Some(rows) = sparse.as_csr()
        {
            return Ok(Cow::Borrowed(rows));
        }
        sparse::to_csr(self.rows, self.non_zero_count(), self.stored_rows(0..self.rows), 0)
            .map(Cow::Owned)
    }

    /// [`to_csr`](Self::to_csr), but giving up the rows instead of lending them.
    ///
    /// # Errors
    /// As for `to_csr`.
    pub fn into_csr(self) -> Result<SparseRows> {
        match self.storage {
            Storage::Sparse(sparse) if sparse.as_csr().is_some() => Ok(sparse.into_stored_rows()),
            _ => self.to_csr().map(Cow::into_owned),
        }
    }

    pub(super) fn cell_count(&self) -> u64 {
        self.rows as u64 * self.cols as u64
    }

    /// The rows in `range` that take memory, with their numbers. The others are all zero.
    pub(super) fn stored_rows(
        &self,
        range: Range<usize>,
    ) -> impl Iterator<Item = (usize, Row<'_>)> {
        let places = match &self.storage {
            Storage::Sparse(sparse) => sparse.places(range),
            _ if self.cols == 0 => 0..0,
            _ => range,
        };
        places.map(|place| match &self.storage {
            Storage::Dense(cells) => (place, Row::Dense(&cells[place * self.cols..][..self.cols])),
            Storage::Sparse(sparse) => sparse.row_at(place),
            Storage::Deduplicated { ids, distinct } => {
                (place, Row::Dense(&distinct[ids[place] as usize * self.cols..][..self.cols]))
            }
        })
    }

    /// Copies the rows in `range` to `target`, where they begin `stride` cells apart.
    pub(super) fn copy_onto_zeros(&self, range: Range<usize>, target: &mut [f64], stride: usize) {
        for (row, cells) in self.stored_rows(range.clone()) {
            cells.copy_onto_zeros(&mut target[(row - range.start) * stride..][..self.cols]);
        }
    }
}

impl PartialEq for MatrixBlock {
    fn eq(&self, other: &Self) -> bool {
        (self.rows, self.cols) == (other.rows, other.cols) && self.non_zeros().eq(other.non_zeros())
    }
}

fn check_sides(rows: usize, cols: usize) -> Result<()> {
    if rows.max(cols) <= MatrixBlock::MAX_SIDE {
        return Ok(());
    }
    let message =
        format!("{rows} x {cols} is too large for a MatrixBlock, whose sides are Java ints");
    Err(Error::new(ErrorKind::InvalidValue, message))
}
