//! Where each block of a matrix is.

use super::audit::Audit;
use super::fetcher::Fetcher;
use super::queue::{Entry, Queue, Sorter};
use super::records::{self, Stored};
use crate::Result;
use crate::systemds::files::DataSet;
use crate::systemds::files::grid::Grid;
use crate::systemds::matrix::HEADER_LEN;
use crate::systemds::{BlockType, MatrixBlock};

/// How far a `.mtd` is believed about compressed data: a little beyond the best that zlib can do.
const MAX_EXPANSION: u64 = 2048;

pub(super) struct Index {
    pub grid: Grid,
    pub fetcher: Fetcher,
    pub audit: Audit,
    non_zeros: Estimate,
}

/// What the lengths of the blocks say of their non-zeros.
#[derive(Default)]
struct Estimate {
    if_plain: u64,
    most: u64,
}

impl Estimate {
    fn add(&mut self, grid: Grid, (square, record): &Entry) {
        let (rows, cols) = grid.shape(*square);
        let cells = rows as u64 * cols as u64;
        self.if_plain +=
            if record.stored_len / 8 >= cells { cells } else { record.stored_len / 12 };
        self.most = self.most.saturating_add(record.len_at_ratio(MAX_EXPANSION) / 8);
    }
}

impl Index {
    /// Also gives the blocks, but for those that are plainly empty.
    pub fn scan(data: &DataSet) -> Result<(Self, Queue)> {
        let grid = Grid::of(data.metadata());
        let (fetcher, mut audit) = (Fetcher::new(data.clone()), Audit::new(grid));
        let (mut sorter, mut non_zeros) = (Sorter::default(), Estimate::default());
        let mut grouped = records::scan(data, |key, record| {
            let square = audit.admit(key)?;
            let is_header_only =
                matches!(record.stored, Stored::Plain(_)) && record.stored_len <= HEADER_LEN as u64;
            if is_header_only || !grid.has_cells() {
                fetcher.next_value(&record, |value| audit.read_block(square, value))?;
            } else if record.stored == Stored::InGroup {
                return Ok(Some(square));
            } else {
                non_zeros.add(grid, &(square, record));
                sorter.push((square, record))?;
            }
            Ok(None)
        })?;
        grouped.sort_unstable_by_key(|&(square, _)| square);
        fetcher.prepare(&mut grouped)?;
        grouped.iter().for_each(|entry| non_zeros.add(grid, entry));
        Ok((Self { grid, fetcher, audit, non_zeros }, sorter.finish(grouped)?))
    }

    pub fn load(&self, (square, record): &Entry) -> Result<MatrixBlock> {
        Ok(self.fetcher.value(record, |value| self.audit.read_block(*square, value))?.0)
    }

    /// As `load`, for the first time that a block is read.
    pub fn load_counting(&self, (square, record): &Entry) -> Result<MatrixBlock> {
        let (block, listed_zeros) =
            self.fetcher.value(record, |value| self.audit.read_block(*square, value))?;
        self.audit.count(block.non_zero_count(), listed_zeros);
        Ok(block)
    }

    /// How many non-zeros to allocate for: the `.mtd`'s count, as far as the files could hold that
    /// many.
    pub fn expected_non_zeros(&self) -> u64 {
        let stated = self.fetcher.data.metadata().non_zeros;
        stated.map_or(self.non_zeros.if_plain, |stated| stated.min(self.non_zeros.most))
    }

    pub fn is_dense(&self) -> bool {
        self.is_dense_with(self.expected_non_zeros())
    }

    /// Whether the files are long enough to prove that the matrix is dense.
    pub fn is_stored_dense(&self) -> bool {
        self.is_dense_with(self.non_zeros.if_plain)
    }

    fn is_dense_with(&self, non_zeros: u64) -> bool {
        let (rows, cols) = (self.grid.rows as usize, self.grid.cols as usize);
        self.grid.has_cells() && BlockType::choose(rows, cols, non_zeros) == BlockType::Dense
    }

    pub fn finish(&self) -> Result<()> {
        self.audit.finish(&self.fetcher.data)
    }
}
