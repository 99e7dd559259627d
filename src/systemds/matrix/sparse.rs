//! Sparse storage, in memory that follows the non-zeros.

use std::ops::Range;

use super::{Row, entries};
use crate::io::DataOutput;
use crate::systemds::{SparseRows, memory};
use crate::{Error, ErrorKind, Result};

/// Rows whose columns ascend and lie inside the matrix, and whose values are not zero.
#[derive(Clone, Debug)]
pub(in crate::systemds) struct Sparse {
    /// The ascending number of each stored row, or `None` if every row is stored.
    numbers: Option<Vec<u32>>,
    stored: SparseRows,
}

/// Why entries do not make a matrix. The caller knows whether that is bad data or a bad argument.
pub(super) enum Fault {
    Outside { row: i128, col: i128, rows: usize, cols: usize },
    Repeated { row: usize, col: usize },
}

impl Fault {
    pub fn error(self, kind: ErrorKind) -> Error {
        let message = match self {
            Self::Outside { row, col, rows, cols } => {
                format!("cell ({row}, {col}) is outside a {rows} x {cols} matrix")
            }
            Self::Repeated { row, col } => format!("cell ({row}, {col}) is given twice"),
        };
        Error::new(kind, message)
    }
}

impl Sparse {
    /// Takes rows that already keep the rules of this type.
    pub fn from_valid(numbers: Option<Vec<u32>>, stored: SparseRows) -> Self {
        Self { numbers, stored }
    }

    /// Copies some of `height` rows, as [`to_csr`] does, but lists them if most rows are empty.
    #[cfg(feature = "systemds-files")]
    pub fn gather<'a>(
        height: usize,
        non_zeros: usize,
        stored: impl Iterator<Item = (usize, Row<'a>)> + Clone,
        shift: i32,
    ) -> Result<Self> {
        if non_zeros >= height {
            return Ok(Self::from_valid(None, to_csr(height, non_zeros as u64, stored, shift)?));
        }
        let numbers: Vec<u32> = stored.clone().map(|(row, _)| row as u32).collect();
        let rows = to_csr(
            numbers.len(),
            non_zeros as u64,
            stored.map(|(_, cells)| cells).enumerate(),
            shift,
        )?;
        Ok(Self::from_valid(Some(numbers), rows))
    }

    pub(super) fn from_rows(cols: usize, rows: SparseRows) -> Result<Self, Fault> {
        if is_valid(&rows, cols) {
            return Ok(Self::from_valid(None, rows));
        }
        let mut tidy = SparseRows::with_capacity(rows.len(), rows.entry_count());
        let mut pairs = Vec::new();
        for (row, given) in rows.iter().enumerate() {
            if let Some(&col) = given.columns.iter().find(|&&col| col < 0 || col as usize >= cols) {
                return Err(Fault::Outside {
                    row: row as i128,
                    col: col.into(),
                    rows: rows.len(),
                    cols,
                });
            }
            pairs.extend(given.pairs());
            pairs.sort_unstable_by_key(|&(col, _)| col);
            if let Some(twins) = pairs.windows(2).find(|two| two[0].0 == two[1].0) {
                return Err(Fault::Repeated { row, col: twins[0].0 as usize });
            }
            tidy.push_row(pairs.drain(..).filter(|&(_, value)| value != 0.0));
        }
        Ok(Self::from_valid(None, tidy))
    }

    /// No non-zeros.
    pub(super) fn empty() -> Self {
        Self::from_valid(Some(Vec::new()), SparseRows::new())
    }

    /// Writes the entries of an ultra-sparse block of `cols` columns.
    pub(super) fn write_entries(&self, cols: usize, out: &mut DataOutput<'_>) -> Result<()> {
        // Each row marks its first entry, and the others take the mark before them.
        let mut rows = vec![0; self.entry_count() + 1];
        let starts = &self.stored.row_starts()[..self.stored.len()];
        match &self.numbers {
            Some(numbers) => {
                starts.iter().zip(numbers).for_each(|(&start, &row)| rows[start] = row as i32)
            }
            None => starts.iter().zip(0..).for_each(|(&start, row)| rows[start] = row),
        }
        rows.pop();
        rows.iter_mut().fold(0, |before, row| {
            *row = before.max(*row);
            *row
        });
        entries::write(&rows, self.stored.columns(), self.stored.values(), cols, out)
    }

    pub fn entry_count(&self) -> usize {
        self.stored.entry_count()
    }

    pub(super) fn as_csr(&self) -> Option<&SparseRows> {
        self.numbers.is_none().then_some(&self.stored)
    }

    pub(super) fn into_stored_rows(self) -> SparseRows {
        self.stored
    }

    /// Which of the stored rows have their numbers in `rows`.
    pub(super) fn places(&self, rows: Range<usize>) -> Range<usize> {
        let Some(numbers) = &self.numbers else { return rows };
        let place = |row| numbers.partition_point(|&number| (number as usize) < row);
        place(rows.start)..place(rows.end)
    }

    pub(super) fn row_at(&self, place: usize) -> (usize, Row<'_>) {
        let number = self.numbers.as_ref().map_or(place, |numbers| numbers[place] as usize);
        (number, Row::Sparse(self.stored.row(place).unwrap_or_default()))
    }
}

/// Whether `rows` keeps the rules of [`Sparse`]. The passes have no early exit, so they vectorise.
fn is_valid(rows: &SparseRows, cols: usize) -> bool {
    let columns = rows.columns();
    let next = columns.get(1..).unwrap_or_default();
    let outside = columns.iter().fold(false, |any, &col| any | (col as u32 >= cols as u32));
    let zero = rows.values().iter().fold(false, |any, &value| any | (value == 0.0));
    let falls: usize = (columns.chunks(1 << 30).zip(next.chunks(1 << 30)))
        .map(|(columns, next)| {
            columns.iter().zip(next).map(|(a, b)| u32::from(a >= b)).sum::<u32>() as usize
        })
        .sum();
    // Columns may fall only where a row begins.
    let falls_between_rows = (rows.row_starts().windows(2))
        .filter(|row| row[0] > 0 && row[0] < row[1] && columns[row[0] - 1] >= columns[row[0]])
        .count();
    !outside && !zero && falls == falls_between_rows
}

/// CSR of `height` rows from those that are stored, which have `non_zeros` non-zeros, moved right
/// by `shift` columns.
pub(super) fn to_csr<'a>(
    height: usize,
    non_zeros: u64,
    stored: impl Iterator<Item = (usize, Row<'a>)>,
    shift: i32,
) -> Result<SparseRows> {
    let mut starts = memory::zeroed(height as u64 + 1)?;
    let (mut columns, mut values) = (memory::zeroed(non_zeros)?, memory::zeroed(non_zeros)?);
    let (mut next_row, mut end) = (0, 0);
    for (row, cells) in stored {
        starts[next_row..=row].fill(end);
        end += cells.copy_non_zeros(shift, &mut columns[end..], &mut values[end..]);
        next_row = row + 1;
    }
    starts[next_row..].fill(end);
    Ok(SparseRows::from_valid(starts, columns, values))
}
