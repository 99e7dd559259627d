//! Where each block of a matrix is.

use super::audit::Audit;
use super::fetcher::Fetcher;
use super::records::{self, Record, Stored};
use crate::Result;
use crate::systemds::files::DataSet;
use crate::systemds::files::grid::{Grid, Square};
use crate::systemds::matrix::HEADER_LEN;
use crate::systemds::{BlockType, MatrixBlock};

/// How far a `.mtd` is believed about compressed data: a little beyond the best that zlib can do.
const MAX_EXPANSION: u64 = 2048;

pub(super) type Entry = (Square, Record);

pub(super) struct Index {
    pub grid: Grid,
    /// By row and then column. Blocks that are plainly empty are left out.
    pub entries: Vec<Entry>,
    pub fetcher: Fetcher,
    pub audit: Audit,
}

impl Index {
    pub fn scan(data: &DataSet) -> Result<Self> {
        let grid = Grid::of(data.metadata());
        let (fetcher, mut audit) = (Fetcher::new(data.clone()), Audit::new(grid));
        let mut entries = records::scan(data, |key, record| {
            let square = audit.admit(key)?;
            let is_header_only =
                matches!(record.stored, Stored::Plain(_)) && record.stored_len <= HEADER_LEN as u64;
            if grid.has_cells() && !is_header_only {
                return Ok(Some(square));
            }
            fetcher.next_value(&record, |value| audit.read_block(square, value)).map(|_| None)
        })?;
        entries.sort_unstable_by_key(|&(square, _)| square);
        fetcher.prepare(&mut entries)?;
        Ok(Self { grid, entries, fetcher, audit })
    }

    /// The entries of one row of blocks.
    pub fn stripe(&self, row: u64) -> &[Entry] {
        let rest = &self.entries[self.entries.partition_point(|(square, _)| square.row < row)..];
        &rest[..rest.partition_point(|(square, _)| square.row == row)]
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
        let Some(stated) = self.fetcher.data.metadata().non_zeros else {
            return self.entries.iter().map(|entry| self.non_zeros_by_length(entry)).sum();
        };
        let most = self.entries.iter().map(|(_, record)| record.len_at_ratio(MAX_EXPANSION) / 8);
        stated.min(most.fold(0, u64::saturating_add))
    }

    fn non_zeros_by_length(&self, (square, record): &Entry) -> u64 {
        let (rows, cols) = self.grid.shape(*square);
        let cells = rows as u64 * cols as u64;
        if record.stored_len / 8 >= cells { cells } else { record.stored_len / 12 }
    }

    pub fn is_dense(&self) -> bool {
        BlockType::choose(
            self.grid.rows as usize,
            self.grid.cols as usize,
            self.expected_non_zeros(),
        ) == BlockType::Dense
    }

    pub fn finish(&self) -> Result<()> {
        self.audit.finish(&self.fetcher.data)
    }
}
