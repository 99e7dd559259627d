//! A matrix's blocks, one after another.

use std::fmt;
use std::iter::FusedIterator;

use super::audit::Audit;
use crate::hadoop::sequence_file::{CheckedFile, Reader};
use crate::systemds::MatrixBlock;
use crate::systemds::files::DataSet;
use crate::systemds::files::grid::Grid;
use crate::systemds::files::location::InFile;
use crate::{Result, from_slice};

/// A block of a matrix, and the cell at which it begins.
#[derive(Clone, Debug, PartialEq)]
pub struct PlacedBlock {
    /// The row of its first cell, counted from 0.
    pub row: u64,
    /// The column of its first cell, counted from 0.
    pub col: u64,
    /// The cells.
    pub block: MatrixBlock,
}

/// The iterator of [`DataSet::matrix_blocks`]. It ends after an error.
pub struct MatrixBlocks {
    data: DataSet,
    audit: Audit,
    part: usize,
    reader: Option<Reader<CheckedFile>>,
    has_ended: bool,
}

impl MatrixBlocks {
    pub(in crate::systemds::files) fn new(data: DataSet) -> Self {
        Self {
            audit: Audit::new(Grid::of(data.metadata())),
            data,
            part: 0,
            reader: None,
            has_ended: false,
        }
    }

    fn read(&mut self) -> Result<Option<PlacedBlock>> {
        let side = self.data.metadata().block_size as u64;
        while let Some(path) = self.data.parts().get(self.part) {
            let reader = match &mut self.reader {
                Some(reader) => reader,
                None => self.reader.insert(self.data.open_part(self.part)?),
            };
            let placed = reader.read_with(|key, value| {
                let square = self.audit.admit(from_slice(key)?)?;
                let (block, listed_zeros) = self.audit.read_block(square, value)?;
                self.audit.count(block.non_zero_count(), listed_zeros);
                Ok(PlacedBlock { row: square.row * side, col: square.col * side, block })
            });
            if let Some(placed) = placed.in_file(path)? {
                return Ok(Some(placed));
            }
            (self.part, self.reader) = (self.part + 1, None);
        }
        self.audit.finish(&self.data).map(|()| None)
    }
}

impl Iterator for MatrixBlocks {
    type Item = Result<PlacedBlock>;

    fn next(&mut self) -> Option<Self::Item> {
        let item = if self.has_ended { None } else { self.read().transpose() };
        self.has_ended = !matches!(item, Some(Ok(_)));
        item
    }
}

impl FusedIterator for MatrixBlocks {}

impl fmt::Debug for MatrixBlocks {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("MatrixBlocks").field("data", &self.data).finish_non_exhaustive()
    }
}
