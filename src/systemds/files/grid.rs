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

/// The squares that share a word of a [`Coverage`], numbered row by row.
const WORD_LEN: u128 = u128::BITS as u128;

/// A set of squares: a few runs of them, or about a bit for each if they come in no order at all.
#[derive(Debug)]
pub(super) struct Coverage {
    grid: Grid,
    /// From the number of each run's first full word to the number after its last.
    runs: BTreeMap<u128, u128>,
    /// The words that are neither full nor empty.
    words: BTreeMap<u128, u128>,
    len: u128,
}

impl Coverage {
    pub fn new(grid: Grid) -> Self {
        Self { grid, runs: BTreeMap::new(), words: BTreeMap::new(), len: 0 }
    }

    /// Returns false if the square was there already.
    pub fn insert(&mut self, square: Square) -> bool {
        let number = u128::from(square.row) * self.across() + u128::from(square.col);
        let (number, bit) = (number / WORD_LEN, 1 << (number % WORD_LEN));
        let start = match self.runs.range(..=number).next_back() {
            Some((_, &end)) if end > number => return false,
            Some((&start, &end)) if end == number => start,
            _ => number,
        };
        let word = self.words.entry(number).or_default();
        if *word & bit != 0 {
            return false;
        }
        *word |= bit;
        if *word == u128::MAX {
            self.words.remove(&number);
            let end = self.runs.remove(&(number + 1)).unwrap_or(number + 1);
            self.runs.insert(start, end);
        }
        self.len += 1;
        true
    }

    pub fn absent_count(&self) -> u128 {
        self.grid.block_count().saturating_sub(self.len)
    }

    /// The squares that are not in the set, in order.
    pub fn absent(&self) -> impl Iterator<Item = Square> {
        let count = self.grid.block_count();
        let gap_starts = [0].into_iter().chain(self.runs.values().copied());
        let gap_ends = self.runs.keys().copied().chain([count.div_ceil(WORD_LEN)]);
        let square = |number| Square {
            row: (number / self.across()) as u64,
            col: (number % self.across()) as u64,
        };
        let absent_in = |number: u128| {
            let word = self.words.get(&number).copied().unwrap_or(0);
            (0..WORD_LEN)
                .filter(move |bit| word >> bit & 1 == 0)
                .map(move |bit| number * WORD_LEN + bit)
        };
        let words = gap_starts.zip(gap_ends).flat_map(|(start, end)| start..end);
        words.flat_map(absent_in).take_while(move |&number| number < count).map(square)
    }

    fn across(&self) -> u128 {
        self.grid.size().1.into()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn a_coverage_is_a_set() {
        let (mut rng, grid) = (fastrand::Rng::with_seed(0), Grid { rows: 70, cols: 9, side: 1 });
        let square = |number: u64| Square { row: number / 9, col: number % 9 };
        let mut absent = BTreeSet::from_iter((0..630).map(square));
        let mut coverage = Coverage::new(grid);
        while !absent.is_empty() {
            for square in (0..50).map(|_| square(rng.u64(..630))) {
                assert_eq!(coverage.insert(square), absent.remove(&square));
            }
            assert!(coverage.absent().eq(absent.iter().copied()));
            assert_eq!(coverage.absent_count(), absent.len() as u128);
        }
        assert_eq!((coverage.runs.len(), coverage.words.len()), (1, 1));
    }
}
