//! One row of a matrix, however it is held.

use crate::systemds::SparseRow;

#[derive(Clone, Copy)]
pub(in crate::systemds) enum Row<'a> {
    Dense(&'a [f64]),
    /// Columns ascend and no value is zero.
    Sparse(SparseRow<'a>),
}

impl<'a> Row<'a> {
    pub fn get(self, col: usize) -> f64 {
        match self {
            Self::Dense(cells) => cells[col],
            Self::Sparse(row) => {
                row.columns.binary_search(&(col as i32)).map_or(0.0, |i| row.values[i])
            }
        }
    }

    #[cfg(feature = "systemds-files")]
    pub fn non_zero_count(self) -> usize {
        match self {
            Self::Dense(cells) => super::count_non_zeros(cells) as usize,
            Self::Sparse(row) => row.values.len(),
        }
    }

    pub fn non_zeros(self) -> impl Iterator<Item = (usize, f64)> + 'a {
        let (cells, row) = match self {
            Self::Dense(cells) => (cells, SparseRow::default()),
            Self::Sparse(row) => (&[][..], row),
        };
        let dense = cells.iter().copied().enumerate().filter(|&(_, value)| value != 0.0);
        dense.chain(row.pairs().map(|(col, value)| (col as usize, value)))
    }

    pub fn copy_onto_zeros(self, target: &mut [f64]) {
        match self {
            Self::Dense(cells) => target.copy_from_slice(cells),
            Self::Sparse(row) => row.pairs().for_each(|(col, value)| target[col as usize] = value),
        }
    }

    /// Copies the non-zeros to the front of two slices, moved right by `shift` columns, and counts
    /// them.
    pub fn copy_non_zeros(self, shift: i32, columns: &mut [i32], values: &mut [f64]) -> usize {
        if let Self::Sparse(row) = self {
            columns.iter_mut().zip(row.columns).for_each(|(to, from)| *to = from + shift);
            values[..row.values.len()].copy_from_slice(row.values);
            return row.values.len();
        }
        let mut count = 0;
        self.non_zeros().for_each(|(col, value)| {
            (columns[count], values[count]) = (col as i32 + shift, value);
            count += 1;
        });
        count
    }
}
