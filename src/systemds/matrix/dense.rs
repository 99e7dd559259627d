//! Rectangles of cells that are laid out row by row.

use super::Row;

pub(in crate::systemds) fn count_non_zeros(cells: &[f64]) -> u64 {
    cells.iter().map(|&cell| u64::from(cell != 0.0)).sum()
}

/// A borrowed rectangle whose rows begin `stride` cells apart.
#[derive(Clone, Copy)]
pub(in crate::systemds) struct Window<'a> {
    /// Begins at the top left cell.
    pub cells: &'a [f64],
    pub rows: usize,
    pub cols: usize,
    pub stride: usize,
}

impl<'a> Window<'a> {
    pub fn whole(cells: &'a [f64], rows: usize, cols: usize) -> Self {
        Self { cells, rows, cols, stride: cols }
    }

    /// The cells in order, in the fewest slices.
    pub fn runs(self) -> impl Iterator<Item = &'a [f64]> {
        let whole = self.stride == self.cols;
        let (count, len) = if whole { (1, self.rows * self.cols) } else { (self.rows, self.cols) };
        (0..count).map(move |run| &self.cells[run * self.stride..][..len])
    }

    pub fn numbered_rows(self) -> impl Iterator<Item = (usize, Row<'a>)> {
        (0..self.rows)
            .map(move |row| (row, Row::Dense(&self.cells[row * self.stride..][..self.cols])))
    }
}
