//! How a matrix is cut into blocks, and which of them have been met.

use std::collections::BTreeMap;

use super::Metadata;
use crate::systemds::MatrixIndexes;

#[derive(Clone, Copy, Debug)]
pub(super) struct Grid {
    pub rows: u64,
    pub cols: u64,
    pub side: u64,
}

/// The row and column of a block in its grid, counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Square {
    pub row: u64,
    pub col: u64,
}

impl Square {
    pub fn key(self) -> MatrixIndexes {
        MatrixIndexes { row: self.row as i64 + 1, col: self.col as i64 + 1 }
    }
}

/// Displays as its key does in SystemDS.
impl std::fmt::Display for Square {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "block ({}, {})", self.row + 1, self.col + 1)
    }
}

impl Grid {
    pub fn of(metadata: &Metadata) -> Self {
        Self { rows: metadata.rows, cols: metadata.cols, side: metadata.block_size as u64 }
    }

    /// How many blocks there are down and across. A matrix without cells has one, as in Java.
    fn size(self) -> (u64, u64) {
        (self.rows.div_ceil(self.side).max(1), self.cols.div_ceil(self.side).max(1))
    }

    pub fn block_count(self) -> u128 {
        let (down, across) = self.size();
        if self.has_cells() { u128::from(down) * u128::from(across) } else { 1 }
    }

    pub fn has_cells(self) -> bool {
        self.rows > 0 && self.cols > 0
    }

    /// The square of a key that is inside the matrix.
    pub fn square(self, key: MatrixIndexes) -> Option<Square> {
        let (down, across) = self.size();
        let index = |number: i64, count: u64| {
            u64::try_from(number).ok()?.checked_sub(1).filter(|&index| index < count)
        };
        Some(Square { row: index(key.row, down)?, col: index(key.col, across)? })
    }

    /// The rows and columns of the block in `square`. Those on the last edges are smaller.
    pub fn shape(self, square: Square) -> (usize, usize) {
        let len = |index: u64, total: u64| (total - index * self.side).min(self.side) as usize;
        (len(square.row, self.rows), len(square.col, self.cols))
    }
}

/// A set of squares, as runs: a few of them, unless the blocks come in no order at all.
#[derive(Debug)]
pub(super) struct Coverage {
    grid: Grid,
    /// From the number of each run's first square to the number after its last.
    runs: BTreeMap<u128, u128>,
    len: u128,
}

impl Coverage {
    pub fn new(grid: Grid) -> Self {
        Self { grid, runs: BTreeMap::new(), len: 0 }
    }

    /// Returns false if the square was there already.
    pub fn insert(&mut self, square: Square) -> bool {
        let number = u128::from(square.row) * self.across() + u128::from(square.col);
        let start = match self.runs.range(..=number).next_back() {
            Some((_, &end)) if end > number => return false,
            Some((&start, &end)) if end == number => start,
            _ => number,
        };
        let end = self.runs.remove(&(number + 1)).unwrap_or(number + 1);
        self.runs.insert(start, end);
        self.len += 1;
        true
    }

    pub fn absent_count(&self) -> u128 {
        self.grid.block_count().saturating_sub(self.len)
    }

    /// The squares that are not in the set, in order.
    pub fn absent(&self) -> impl Iterator<Item = Square> {
        let gap_starts = [0].into_iter().chain(self.runs.values().copied());
        let gap_ends = self.runs.keys().copied().chain([self.grid.block_count()]);
        let square = |number| Square {
            row: (number / self.across()) as u64,
            col: (number % self.across()) as u64,
        };
        gap_starts.zip(gap_ends).flat_map(|(start, end)| start..end).map(square)
    }

    fn across(&self) -> u128 {
        self.grid.size().1.into()
    }
}
