//! Java's choice of block type, and the encoder of each type.

use super::entries::{self, Entries};
use super::{BlockHeader, MatrixBlock, Row, Storage, Window, count_non_zeros, sparse};
use crate::Result;
use crate::io::{DataInput, DataOutput, Writable};

/// The bytes before a block's body: rows, columns and type.
pub(in crate::systemds) const HEADER_LEN: usize = 9;

/// How the cells of a [`MatrixBlock`] are written. The discriminant is the type byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BlockType {
    /// No non-zeros, and no body.
    Empty = 0,
    /// Fewer non-zeros than rows: their `i32` count, then `(i32 row, i32 column, f64)` for each.
    /// A matrix of one column leaves the column out.
    UltraSparse = 1,
    /// Under 40 % non-zeros: their count (an `i64` above `i32::MAX` cells, otherwise an `i32`),
    /// then [sparse rows](crate::systemds::SparseRows::write_bare).
    Sparse = 2,
    /// Every cell, row by row.
    Dense = 3,
    /// Dense, with each distinct row once. As in Java, only a block that is held that way is
    /// written that way; here that is one that was read that way.
    Deduplicated = 4,
}

impl BlockType {
    pub(in crate::systemds) fn choose(rows: usize, cols: usize, non_zeros: u64) -> Self {
        if non_zeros == 0 {
            Self::Empty
        } else if non_zeros as f64 / rows as f64 / cols as f64 >= 0.4 {
            // Two divisions, in Java's order: at exactly 40 % their rounding decides.
            Self::Dense
        } else if non_zeros < rows as u64 {
            Self::UltraSparse
        } else {
            Self::Sparse
        }
    }
}

/// Whether the count of a sparse block is an `i64`.
pub(super) fn has_long_count(rows: usize, cols: usize) -> bool {
    rows as u64 * cols as u64 > i32::MAX as u64
}

impl MatrixBlock {
    /// The type that this block is written as, which is the one that Java would choose.
    pub fn block_type(&self) -> BlockType {
        self.plan().block_type
    }

    fn plan(&self) -> Plan {
        let Storage::Dense(cells) = &self.storage else {
            let mut plan = Plan::new(self.rows, self.cols, self.non_zero_count());
            if plan.block_type == BlockType::Dense
                && matches!(self.storage, Storage::Deduplicated { .. })
            {
                plan.block_type = BlockType::Deduplicated;
            }
            return plan;
        };
        // A dense block does not state its count, so counting can stop at 40 %.
        let mut plan = Plan::new(self.rows, self.cols, 0);
        for chunk in cells.chunks(512) {
            plan = Plan::new(self.rows, self.cols, plan.non_zeros + count_non_zeros(chunk));
            if plan.block_type == BlockType::Dense {
                break;
            }
        }
        plan
    }

    /// Writes the block as `plan` says.
    pub(in crate::systemds) fn write_as(&self, plan: Plan, out: &mut DataOutput<'_>) -> Result<()> {
        match (&self.storage, plan.block_type) {
            (Storage::Dense(cells), _) => {
                Window::whole(cells, self.rows, self.cols).write_as(plan, out)
            }
            (Storage::Deduplicated { ids, distinct }, BlockType::Deduplicated) => {
                plan.write_header(out)?;
                out.write_int(1)?;
                out.write_count(self.cols)?;
                out.write_array(ids)?;
                out.write_double_array(distinct)
            }
            (Storage::Sparse(sparse), BlockType::UltraSparse) => {
                plan.write_header(out)?;
                sparse.write_entries(self.cols, out)
            }
            (_, BlockType::Sparse) => {
                plan.write_header(out)?;
                self.to_csr()?.write_bare(out)
            }
            _ => plan.write_rows(self.stored_rows(0..self.rows), out),
        }
    }
}

impl Window<'_> {
    /// Writes these cells as a block, as `plan` says.
    pub fn write_as(self, plan: Plan, out: &mut DataOutput<'_>) -> Result<()> {
        if plan.block_type != BlockType::Dense {
            return plan.write_rows(self.numbered_rows(), out);
        }
        plan.write_header(out)?;
        self.runs().try_for_each(|run| out.write_double_array(run))
    }
}

/// What must be known of a block before its first byte is written.
#[derive(Clone, Copy)]
pub(in crate::systemds) struct Plan {
    rows: usize,
    cols: usize,
    block_type: BlockType,
    non_zeros: u64,
}

impl Plan {
    pub fn new(rows: usize, cols: usize, non_zeros: u64) -> Self {
        Self { rows, cols, block_type: BlockType::choose(rows, cols, non_zeros), non_zeros }
    }

    /// The length of the block, or for a deduplicated one that of its header.
    pub fn encoded_len(self) -> usize {
        let non_zeros = self.non_zeros as usize;
        let count_len = if has_long_count(self.rows, self.cols) { 8 } else { 4 };
        HEADER_LEN
            + match self.block_type {
                BlockType::Empty | BlockType::Deduplicated => 0,
                BlockType::UltraSparse => 4 + non_zeros * if self.cols == 1 { 12 } else { 16 },
                BlockType::Sparse => count_len + 4 * self.rows + 12 * non_zeros,
                BlockType::Dense => 8 * self.rows * self.cols,
            }
    }

    /// Writes the header, and the count of non-zeros for the types that have one.
    pub fn write_header(self, out: &mut DataOutput<'_>) -> Result<()> {
        out.write_count(self.rows)?;
        out.write_count(self.cols)?;
        out.write_unsigned_byte(self.block_type as u8)?;
        match self.block_type {
            BlockType::Sparse if has_long_count(self.rows, self.cols) => {
                out.write_long(self.non_zeros as i64)
            }
            BlockType::Sparse | BlockType::UltraSparse => out.write_count(self.non_zeros as usize),
            _ => Ok(()),
        }
    }

    /// Writes a block that is not held in the form that it is written in.
    fn write_rows<'a>(
        self,
        stored: impl Iterator<Item = (usize, Row<'a>)>,
        out: &mut DataOutput<'_>,
    ) -> Result<()> {
        self.write_header(out)?;
        match self.block_type {
            BlockType::Empty => Ok(()),
            BlockType::UltraSparse => self.write_entries(stored, out),
            BlockType::Sparse => {
                sparse::to_csr(self.rows, self.non_zeros, stored, 0)?.write_bare(out)
            }
            BlockType::Dense | BlockType::Deduplicated => self.write_cells(stored, out),
        }
    }

    fn write_entries<'a>(
        self,
        stored: impl Iterator<Item = (usize, Row<'a>)>,
        out: &mut DataOutput<'_>,
    ) -> Result<()> {
        let mut all = Entries::default();
        for (row, cells) in stored {
            cells.non_zeros().for_each(|(col, value)| all.push((row as i32, col as i32, value)));
        }
        entries::write(&all.rows, &all.columns, &all.values, self.cols, out)
    }

    fn write_cells<'a>(
        self,
        stored: impl Iterator<Item = (usize, Row<'a>)>,
        out: &mut DataOutput<'_>,
    ) -> Result<()> {
        let mut stored = stored.peekable();
        let mut buffer = vec![0.0; self.cols];
        for row in 0..self.rows {
            buffer.fill(0.0);
            if let Some((_, cells)) = stored.next_if(|&(number, _)| number == row) {
                cells.copy_onto_zeros(&mut buffer);
            }
            out.write_double_array(&buffer)?;
        }
        Ok(())
    }
}

impl Writable for MatrixBlock {
    fn write(&self, out: &mut DataOutput<'_>) -> Result<()> {
        let plan = self.plan();
        out.reserve(plan.encoded_len())?;
        self.write_as(plan, out)
    }

    fn read(input: &mut DataInput<'_>) -> Result<Self> {
        Ok(BlockHeader::read(input)?.read_body(input)?.0)
    }
}
