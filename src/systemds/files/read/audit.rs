//! Holding a matrix's blocks to its `.mtd`.

use std::sync::atomic::{AtomicU64, Ordering};

use super::fetcher::read_all;
use crate::io::DataInput;
use crate::systemds::files::DataSet;
use crate::systemds::files::grid::{Coverage, Grid, Square};
use crate::systemds::files::location::first_missing_number;
use crate::systemds::matrix::BlockHeader;
use crate::systemds::{BlockType, MatrixBlock, MatrixIndexes};
use crate::{Error, Result};

#[derive(Debug)]
pub(super) struct Audit {
    grid: Grid,
    squares: Coverage,
    non_zeros: AtomicU64,
    /// Zeros that sparse blocks list as entries. Java may have counted them in `nnz`.
    listed_zeros: AtomicU64,
}

impl Audit {
    pub fn new(grid: Grid) -> Self {
        Self { grid, squares: Coverage::new(grid), non_zeros: 0.into(), listed_zeros: 0.into() }
    }

    /// The square of a key that is inside the matrix and has not come before.
    pub fn admit(&mut self, key: MatrixIndexes) -> Result<Square> {
        let Grid { rows, cols, side } = self.grid;
        let square = self.grid.square(key).ok_or_else(|| {
            Error::invalid_data(format_args!(
                "block ({}, {}) is outside the {rows} x {cols} matrix, in blocks of {side}, that the .mtd describes",
                key.row, key.col
            ))
        })?;
        if !self.squares.insert(square) {
            return Err(Error::invalid_data(format_args!(
                "{square} comes twice; is a part there twice?"
            )));
        }
        Ok(square)
    }

    /// Reads the header of the block in `square`, which must have that square's shape.
    pub fn read_header(&self, square: Square, input: &mut DataInput<'_>) -> Result<BlockHeader> {
        let at = input.position();
        let header = BlockHeader::read(input)?;
        let (found, expected) = ((header.rows, header.cols), self.grid.shape(square));
        // Java does not cut a matrix without cells into blocks.
        if found == expected || (!self.grid.has_cells() && found.0.min(found.1) == 0) {
            return Ok(header);
        }
        let Grid { rows, cols, side } = self.grid;
        let message = format!(
            "{square} is {} x {}, but the .mtd describes a {rows} x {cols} matrix in blocks of {side}, where it is {} x {}",
            found.0, found.1, expected.0, expected.1
        );
        Err(Error::invalid_data(message).at(at))
    }

    /// Reads the block in `square`, and gives the number of zeros that it listed.
    pub fn read_block(
        &self,
        square: Square,
        input: &mut DataInput<'_>,
    ) -> Result<(MatrixBlock, usize)> {
        let header = self.read_header(square, input)?;
        if header.block_type == BlockType::Dense {
            return header.read_body(input);
        }
        // Short rows are much quicker to read from a slice than from a stream.
        let (at, len) = (input.position(), input.remaining().unwrap_or(0));
        let body = DataInput::new(input.read_slice(len as usize)?).starting_at(at);
        read_all(body, |body| header.read_body(body))
    }

    /// Adds to the count of non-zeros, which must happen once for each cell.
    pub fn count(&self, non_zeros: u64, listed_zeros: usize) {
        self.non_zeros.fetch_add(non_zeros, Ordering::Relaxed);
        self.listed_zeros.fetch_add(listed_zeros as u64, Ordering::Relaxed);
    }

    /// Absent blocks are zeros, unless something shows that they were lost.
    pub fn finish(&self, data: &DataSet) -> Result<()> {
        let found = self.non_zeros.load(Ordering::Relaxed);
        let listed = found + self.listed_zeros.load(Ordering::Relaxed);
        let first_absent = self.squares.absent().next().filter(|_| self.grid.has_cells());
        let message = match (data.metadata().non_zeros, first_absent) {
            (Some(stated), _) if stated < found => {
                format!(
                    "the .mtd states {stated} non-zeros but the blocks hold {found}: it describes other data"
                )
            }
            // With every block there, a count that is too high is only an estimate, as Java allows.
            (Some(stated), Some(absent)) if stated > listed => format!(
                "the .mtd states {stated} non-zeros but the blocks hold {found}, and {absent} is absent: \
                 a part is missing or cut short"
            ),
            (None, Some(absent)) => match first_missing_number(data.parts()) {
                Some(number) => format!("part number {number} is missing, and {absent} is absent"),
                None => return Ok(()),
            },
            _ => return Ok(()),
        };
        Err(Error::invalid_data(message).in_file(data.path()))
    }
}
