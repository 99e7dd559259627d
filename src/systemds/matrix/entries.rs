//! Cells listed one by one, as an ultra-sparse block has them.

use super::Sparse;
use super::sparse::Fault;
use crate::Result;
use crate::io::{DataInput, DataOutput};
use crate::systemds::SparseRows;

/// The row, column and value of each entry, in three vectors of one length.
#[derive(Default)]
pub(super) struct Entries {
    pub rows: Vec<i32>,
    pub columns: Vec<i32>,
    pub values: Vec<f64>,
}

impl Entries {
    /// Takes the entries of a matrix of `rows` and `cols`, which fit an `i32`.
    pub fn collect(
        (rows, cols): (usize, usize),
        given: impl IntoIterator<Item = (usize, usize, f64)>,
    ) -> Result<Self, Fault> {
        let mut entries = Self::default();
        for (row, col, value) in given {
            if row >= rows || col >= cols {
                return Err(Fault::Outside { row: row as i128, col: col as i128, rows, cols });
            }
            entries.push((row as i32, col as i32, value));
        }
        Ok(entries)
    }

    pub fn push(&mut self, (row, col, value): (i32, i32, f64)) {
        self.rows.push(row);
        self.columns.push(col);
        self.values.push(value);
    }

    pub fn read(input: &mut DataInput<'_>, cols: usize) -> Result<Self> {
        let count = input.read_count()?;
        let Self { mut rows, mut columns, mut values } = Self::default();
        if cols == 1 {
            input.read_pairs_onto(count, &mut rows, &mut values)?;
            columns.resize(count, 0);
        } else {
            input.read_triples_onto(count, &mut rows, &mut columns, &mut values)?;
        }
        Ok(Self { rows, columns, values })
    }

    pub fn into_sparse(self, rows: usize, cols: usize) -> Result<Sparse, Fault> {
        let tidy = if self.is_tidy(rows, cols) { self } else { self.tidied(rows, cols)? };
        let count = tidy.values.len();
        let (numbers, starts) = if count < rows {
            let (numbers, starts) = list_rows(&tidy.rows);
            (Some(numbers), starts)
        } else {
            (None, start_every_row(&tidy.rows, rows))
        };
        Ok(Sparse::from_valid(numbers, SparseRows::from_valid(starts, tidy.columns, tidy.values)))
    }

    /// Whether the entries ascend, lie inside the matrix and are not zero. No pass exits early, so
    /// all vectorise.
    fn is_tidy(&self, rows: usize, cols: usize) -> bool {
        let below = |numbers: &[i32], end| {
            numbers.iter().fold(true, |all, &n| all & ((n as u32) < end as u32))
        };
        let cells = |from: usize| {
            let from = from.min(self.rows.len());
            self.rows[from..].iter().zip(&self.columns[from..])
        };
        let ascends = (cells(0).zip(cells(1)))
            .fold(true, |all, (a, b)| all & ((a.0 < b.0) | (a.0 == b.0) & (a.1 < b.1)));
        let has_zero = self.values.iter().fold(false, |any, &value| any | (value == 0.0));
        below(&self.rows, rows) && below(&self.columns, cols) && ascends && !has_zero
    }

    fn tidied(self, rows: usize, cols: usize) -> Result<Self, Fault> {
        let mut all: Vec<_> = self.rows.into_iter().zip(self.columns).zip(self.values).collect();
        all.sort_unstable_by_key(|&(cell, _)| cell);
        let (mut tidy, mut previous) = (Self::default(), None);
        for ((row, col), value) in all {
            if row < 0 || col < 0 || row as usize >= rows || col as usize >= cols {
                return Err(Fault::Outside { row: row.into(), col: col.into(), rows, cols });
            } else if previous.replace((row, col)) == Some((row, col)) {
                return Err(Fault::Repeated { row: row as usize, col: col as usize });
            } else if value != 0.0 {
                tidy.push((row, col, value));
            }
        }
        Ok(tidy)
    }
}

/// Writes the body of an ultra-sparse block of `cols` columns, after its count.
pub(super) fn write(
    rows: &[i32],
    columns: &[i32],
    values: &[f64],
    cols: usize,
    out: &mut DataOutput<'_>,
) -> Result<()> {
    if cols == 1 { out.write_pairs(rows, values) } else { out.write_triples(rows, columns, values) }
}

/// The distinct rows of ascending entries, and where each starts. It has no branch to mispredict.
fn list_rows(rows: &[i32]) -> (Vec<u32>, Vec<usize>) {
    let (mut numbers, mut starts) = (vec![0; rows.len()], vec![0; rows.len() + 1]);
    let (mut count, mut previous) = (0, -1);
    for (index, &row) in rows.iter().enumerate() {
        (numbers[count], starts[count]) = (row as u32, index);
        count += usize::from(row != previous);
        previous = row;
    }
    starts[count] = rows.len();
    numbers.truncate(count);
    starts.truncate(count + 1);
    (numbers, starts)
}

fn start_every_row(rows: &[i32], height: usize) -> Vec<usize> {
    let mut starts = vec![0; height + 1];
    rows.iter().for_each(|&row| starts[row as usize + 1] += 1);
    (0..height).for_each(|row| starts[row + 1] += starts[row]);
    starts
}
