//! Reading a matrix into rows that have every cell.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::index::Index;
use super::lock;
use super::queue::{Entry, Queue};
use super::records::Stored;
use crate::Result;
use crate::systemds::matrix::{HEADER_LEN, count_non_zeros};
use crate::systemds::{BlockType, MatrixBlock, memory};

/// The cells that are read from a file at a time: they are still in cache when they are swapped.
const CELLS_PER_READ: usize = 32 << 10;
/// The most rows of blocks that a [`Cursor`] reads side by side.
const MAX_STRIPES: u64 = 4096;

/// A block whose rows can be copied out.
enum Block {
    /// Dense and uncompressed, with its cells at this offset: its rows go straight to their place.
    InFile(Entry, u64),
    Decoded(MatrixBlock),
}

impl Block {
    fn open(index: &Index, entry: &Entry) -> Result<Self> {
        let (square, record) = entry;
        let (rows, cols) = index.grid.shape(*square);
        let dense_len =
            (rows as u64 * cols as u64).saturating_mul(8).saturating_add(HEADER_LEN as u64);
        if let Stored::Plain(offset) = record.stored
            && record.stored_len == dense_len
        {
            let header = index.fetcher.bytes(record, offset, HEADER_LEN, |input| {
                index.audit.read_header(*square, input)
            })?;
            if header.block_type == BlockType::Dense {
                return Ok(Self::InFile(*entry, offset + HEADER_LEN as u64));
            }
        }
        index.load_counting(entry).map(Self::Decoded)
    }

    /// Copies some rows of the block to `target`, which is zero there and as wide as the matrix.
    fn copy(&self, index: &Index, rows: Range<usize>, target: &mut [f64]) -> Result<()> {
        let stride = index.grid.cols as usize;
        let ((square, record), start) = match self {
            Self::InFile(entry, start) => (entry, start),
            Self::Decoded(block) => {
                block.copy_onto_zeros(rows, target, stride);
                return Ok(());
            }
        };
        let (_, cols) = index.grid.shape(*square);
        let (step, mut non_zeros) = (CELLS_PER_READ.div_ceil(cols), 0);
        for (first, target) in rows.clone().step_by(step).zip(target.chunks_mut(step * stride)) {
            let cells = step.min(rows.end - first) * cols;
            // Rows of the full width are one run.
            let (run, run_stride) = if cols == stride { (cells, cells) } else { (cols, stride) };
            index.fetcher.bytes(record, start + 8 * (first * cols) as u64, 8 * cells, |input| {
                for target in target.chunks_mut(run_stride).take(cells / run) {
                    input.read_into(&mut target[..run])?;
                    non_zeros += count_non_zeros(&target[..run]);
                }
                Ok(())
            })?;
        }
        index.audit.count(non_zeros, 0);
        Ok(())
    }
}

fn first_col(index: &Index, (square, _): &Entry) -> usize {
    (square.col * index.grid.side) as usize
}

/// Copies the rows from `first_row` of some blocks, each with its first column, until `target` is
/// full.
fn copy_rows(
    index: &Index,
    blocks: &[(usize, Block)],
    first_row: usize,
    target: &mut [f64],
) -> Result<()> {
    let width = index.grid.cols as usize;
    let step = CELLS_PER_READ.div_ceil(width.min(index.grid.side as usize));
    target.par_chunks_mut(step.saturating_mul(width)).enumerate().try_for_each(
        |(number, target)| {
            let first = first_row + number * step;
            let rows = first..first + target.len() / width;
            blocks
                .iter()
                .try_for_each(|(col, block)| block.copy(index, rows.clone(), &mut target[*col..]))
        },
    )
}

pub(super) fn whole(
    index: &Index,
    entries: &[Entry],
    rows: usize,
    cols: usize,
) -> Result<MatrixBlock> {
    let mut cells = memory::zeroed_to_fill(rows as u64 * cols as u64)?;
    fill_stripes(index, entries, 0, &mut cells, true)?;
    MatrixBlock::from_dense(rows, cols, cells)
}

/// Fills `target` with whole rows of blocks (stripes) from `first` on, of which these are the
/// entries.
fn fill_stripes(
    index: &Index,
    mut entries: &[Entry],
    first: u64,
    target: &mut [f64],
    is_zero: bool,
) -> Result<()> {
    let stripe_len = (index.grid.rows.min(index.grid.side) * index.grid.cols) as usize;
    let stripes = (first..).zip(target.chunks_mut(stripe_len)).filter_map(|(row, target)| {
        let len = entries.iter().take_while(|(square, _)| square.row == row).count();
        Some((entries.split_off(..len)?, target))
    });
    let mut stripes = Vec::from_iter(stripes);
    // Thin stripes that are neighbours in a file then share a system call.
    stripes.sort_by_key(|(entries, _)| entries.first().map(|(_, it)| (it.part, it.position)));
    stripes
        .into_par_iter()
        .try_for_each(|(entries, target)| fill_stripe(index, entries, target, is_zero))
}

fn fill_stripe(index: &Index, entries: &[Entry], target: &mut [f64], is_zero: bool) -> Result<()> {
    // Blocks that had to be decoded are copied at once, so that each core holds only one.
    let shared = Mutex::new((&mut *target, is_zero));
    let in_file = entries.par_iter().map(|entry| match Block::open(index, entry)? {
        Block::Decoded(block) => {
            let (target, is_zero) = &mut *lock(&shared);
            if !std::mem::replace(is_zero, true) {
                target.fill(0.0);
            }
            let (col, width) = (first_col(index, entry), index.grid.cols as usize);
            block.copy_onto_zeros(0..block.rows(), &mut target[col..], width);
            Ok(None)
        }
        block => Ok(Some((first_col(index, entry), block))),
    });
    let in_file: Vec<_> = in_file.filter_map(Result::transpose).collect::<Result<_>>()?;
    let (target, is_zero) = shared.into_inner().unwrap_or_else(PoisonError::into_inner);
    if !is_zero {
        clear_unless_covered(index, &in_file, target);
    }
    copy_rows(index, &in_file, 0, target)
}

/// Only a block that is copied from its file overwrites all of its cells.
fn clear_unless_covered(index: &Index, blocks: &[(usize, Block)], target: &mut [f64]) {
    let in_file = blocks.iter().filter(|(_, block)| matches!(block, Block::InFile(..)));
    if (in_file.count() as u64) < index.grid.cols.div_ceil(index.grid.side) {
        target.fill(0.0);
    }
}

/// Walks down a matrix that has cells.
pub(super) struct Cursor<'a> {
    index: &'a Index,
    queue: Queue,
    row: u64,
    /// The stripe that `row` is in, if it is too large for one band.
    blocks: Vec<(usize, Block)>,
}

impl<'a> Cursor<'a> {
    pub fn new(index: &'a Index, queue: Queue) -> Self {
        Self { index, queue, row: 0, blocks: Vec::new() }
    }

    /// Puts the next rows at the start of `band`, which has room for one, and gives their numbers.
    pub fn fill(&mut self, band: &mut [f64]) -> Result<Range<u64>> {
        let (index, grid, start) = (self.index, self.index.grid, self.row);
        let (room, stripe) = (band.len() as u64 / grid.cols, start / grid.side);
        let is_in_stripes = room >= grid.side.min(grid.rows);
        let within = start % grid.side;
        let most = match is_in_stripes {
            true => (room / grid.side).clamp(1, MAX_STRIPES) * grid.side,
            false => room.min(grid.side - within),
        };
        self.row += most.min(grid.rows - start);
        let target = &mut band[..((self.row - start) * grid.cols) as usize];
        let entries = self.queue.take_above(self.row.div_ceil(grid.side))?;
        if is_in_stripes {
            fill_stripes(index, &entries, stripe, target, false)?;
        } else {
            if within == 0 {
                self.blocks.clear();
                let open = |entry| Ok((first_col(index, entry), Block::open(index, entry)?));
                self.blocks = entries.par_iter().map(open).collect::<Result<_>>()?;
            }
            clear_unless_covered(index, &self.blocks, target);
            copy_rows(index, &self.blocks, within as usize, target)?;
        }
        Ok(start..self.row)
    }
}
