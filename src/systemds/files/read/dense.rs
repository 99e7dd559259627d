//! Reading a matrix into rows that have every cell.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::index::{Entry, Index};
use super::records::Stored;
use crate::systemds::files::DataSet;
use crate::systemds::matrix::{HEADER_LEN, count_non_zeros};
use crate::systemds::{BlockType, MatrixBlock, memory};
use crate::{Error, Result};

/// The cells that are read from a file at a time: they are still in cache when they are swapped.
const CELLS_PER_READ: usize = 32 << 10;
/// The cells that [`dense_rows`] hands over at a time.
const CELLS_PER_BAND: u64 = 512 << 10;

/// A block whose rows can be copied out.
enum Block<'a> {
    /// Dense and uncompressed, with its cells at this offset: its rows go straight to their place.
    InFile(&'a Entry, u64),
    Decoded(MatrixBlock),
}

impl<'a> Block<'a> {
    fn open(index: &Index, entry: &'a Entry) -> Result<Self> {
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
                return Ok(Self::InFile(entry, offset + HEADER_LEN as u64));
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
    blocks: &[(usize, Block<'_>)],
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

pub(super) fn whole(index: &Index, rows: usize, cols: usize) -> Result<MatrixBlock> {
    let mut cells = memory::zeroed_to_fill(rows as u64 * cols as u64)?;
    let stripes = cells.par_chunks_mut(rows.min(index.grid.side as usize) * cols);
    stripes.enumerate().try_for_each(|(row, stripe)| {
        // Blocks that had to be decoded are copied at once, so that each core holds only one.
        let shared = Mutex::new(&mut *stripe);
        let in_file =
            index.stripe(row as u64).par_iter().map(|entry| match Block::open(index, entry)? {
                Block::Decoded(block) => {
                    let mut stripe = shared.lock().unwrap_or_else(PoisonError::into_inner);
                    block.copy_onto_zeros(
                        0..block.rows(),
                        &mut stripe[first_col(index, entry)..],
                        cols,
                    );
                    Ok(None)
                }
                block => Ok(Some((first_col(index, entry), block))),
            });
        let in_file: Vec<_> = in_file.filter_map(Result::transpose).collect::<Result<_>>()?;
        copy_rows(index, &in_file, 0, stripe)
    })?;
    MatrixBlock::from_dense(rows, cols, cells)
}

pub(in crate::systemds::files) fn dense_rows<E: From<Error>>(
    data: &DataSet,
    mut take: impl FnMut(u64, &[f64]) -> Result<(), E>,
) -> Result<(), E> {
    let index = Index::scan(data)?;
    let (rows, cols) = (index.grid.rows, index.grid.cols);
    if index.grid.has_cells() {
        let band_len = CELLS_PER_BAND.div_ceil(cols).min(rows) * cols;
        let (mut ready, mut next) = (memory::zeroed(band_len)?, memory::zeroed(band_len)?);
        let mut cursor = Cursor { index: &index, row: 0, blocks: Vec::new() };
        let (mut first_row, mut len) = (0, cursor.fill(&mut ready)?);
        while len > 0 {
            let mut filled = Ok(0);
            rayon::in_place_scope(|scope| {
                scope.spawn(|_| filled = cursor.fill(&mut next));
                take(first_row, &ready[..len])
            })?;
            (first_row, len) = (first_row + len as u64 / cols, filled?);
            std::mem::swap(&mut ready, &mut next);
        }
    }
    Ok(index.finish()?)
}

/// Walks down a matrix.
struct Cursor<'a> {
    index: &'a Index,
    row: u64,
    /// The row of blocks that `row` is in.
    blocks: Vec<(usize, Block<'a>)>,
}

impl Cursor<'_> {
    /// Puts the next rows in `band`, and returns how many cells they are.
    fn fill(&mut self, band: &mut [f64]) -> Result<usize> {
        let (index, grid, mut filled) = (self.index, self.index.grid, 0);
        while filled < band.len() && self.row < grid.rows {
            let within = self.row % grid.side;
            if within == 0 {
                self.blocks.clear();
                let open = |entry| Ok((first_col(index, entry), Block::open(index, entry)?));
                self.blocks = index
                    .stripe(self.row / grid.side)
                    .par_iter()
                    .map(open)
                    .collect::<Result<_>>()?;
            }
            let rows = (grid.side - within)
                .min(grid.rows - self.row)
                .min((band.len() - filled) as u64 / grid.cols);
            let target = &mut band[filled..][..(rows * grid.cols) as usize];
            let in_file =
                self.blocks.iter().filter(|(_, block)| matches!(block, Block::InFile(..)));
            if (in_file.count() as u64) < grid.cols.div_ceil(grid.side) {
                target.fill(0.0);
            }
            copy_rows(index, &self.blocks, within as usize, target)?;
            self.row += rows;
            filled += target.len();
        }
        Ok(filled)
    }
}
