//! Cutting a matrix into blocks.

use std::ops::Range;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use super::WriteOptions;
use super::parts::{Parts, for_each_task};
use crate::io::DataOutput;
use crate::systemds::files::grid::{Coverage, Grid, Square};
use crate::systemds::files::{DataType, Metadata};
use crate::systemds::matrix::{Plan, Row, Sparse, Window, count_non_zeros};
use crate::systemds::{MatrixBlock, SparseRow, memory};
use crate::{Error, ErrorKind, Result, to_vec};

/// The two lengths, the key and the header of a block.
const EMPTY_RECORD_LEN: u128 = 33;
/// The bytes of empty blocks that any matrix can afford.
const EMPTY_RECORDS_ALLOWANCE: u64 = 1 << 20;

/// Writes a matrix piece by piece, in constant memory.
///
/// A piece begins at a corner of a block and holds whole blocks: one, a row of them, or any
/// rectangle. Pieces may come in any order and from several threads. What is never written is zero.
/// Nothing appears at the path until [`finish`](Self::finish), and dropping the writer leaves what
/// was there.
///
/// ```
/// use serde_dataoutput::systemds::{MatrixWriter, read_matrix};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("X");
/// let writer = MatrixWriter::create(&path, 3000, 2)?;
/// for first_row in (0..3000).step_by(writer.block_size()) {
///     writer.write_dense_at(first_row, 0, 2, &vec![first_row as f64; 1000 * 2])?;
/// }
/// writer.finish()?;
/// assert_eq!(read_matrix(&path)?.get(2999, 1), Some(2000.0));
/// # Ok::<(), serde_dataoutput::Error>(())
/// ```
#[derive(Debug)]
pub struct MatrixWriter {
    parts: Parts,
    metadata: Metadata,
    grid: Grid,
    all_empty_blocks: bool,
    written: Mutex<Written>,
}

#[derive(Debug)]
struct Written {
    squares: Coverage,
    non_zeros: u64,
    bytes: u64,
}

impl MatrixWriter {
    /// Begins a matrix with the default options. See [`WriteOptions::create_matrix`].
    ///
    /// # Errors
    /// Those of [every write](WriteOptions#errors).
    pub fn create(path: impl AsRef<Path>, rows: u64, cols: u64) -> Result<Self> {
        WriteOptions::new().create_matrix(path, rows, cols)
    }

    pub(super) fn new(path: &Path, rows: u64, cols: u64, options: WriteOptions) -> Result<Self> {
        let metadata = Metadata {
            block_size: options.block_size,
            ..Metadata::new(DataType::Matrix, rows, cols)
        };
        metadata.check(ErrorKind::InvalidValue)?;
        let grid = Grid::of(&metadata);
        let written = Mutex::new(Written { squares: Coverage::new(grid), non_zeros: 0, bytes: 0 });
        let parts = Parts::new(path, DataType::Matrix, options)?;
        Ok(Self { parts, metadata, grid, all_empty_blocks: options.all_empty_blocks, written })
    }

    /// The side of a block.
    pub fn block_size(&self) -> usize {
        self.metadata.block_size
    }

    /// Writes `piece` with its first cell at `row` and `col`.
    ///
    /// # Errors
    /// `InvalidValue` if the piece is not whole blocks of the matrix, or has non-zeros in a block
    /// that has some already; and those of [every write](WriteOptions#errors). After any of these
    /// but the first, `finish` fails too.
    pub fn write_at(&self, row: u64, col: u64, piece: &MatrixBlock) -> Result<()> {
        let corner = self.corner(row, col, piece.rows(), piece.cols())?;
        self.parts.note(match piece.as_dense() {
            Some(cells) => {
                self.write_window(corner, Window::whole(cells, piece.rows(), piece.cols()))
            }
            None => self.write_stripes(corner, piece),
        })
    }

    /// Writes `cells`, which are rows of `cols` cells each, with the first at `row` and `col`.
    ///
    /// # Errors
    /// As for [`write_at`](Self::write_at), and `InvalidValue` if the last row is incomplete.
    pub fn write_dense_at(&self, row: u64, col: u64, cols: usize, cells: &[f64]) -> Result<()> {
        let rows = cells.len().checked_div(cols).unwrap_or(0);
        if rows * cols != cells.len() {
            let message = format!("{} cells are not whole rows of {cols}", cells.len());
            return Err(Error::new(ErrorKind::InvalidValue, message));
        }
        let corner = self.corner(row, col, rows, cols)?;
        self.parts.note(self.write_window(corner, Window::whole(cells, rows, cols)))
    }

    /// Writes the `.mtd` and moves the matrix into place.
    ///
    /// # Errors
    /// Those of [every write](WriteOptions#errors). What was at the path is then still there.
    pub fn finish(self) -> Result<()> {
        let Self { parts, metadata, grid, all_empty_blocks, written } = self;
        let written = written.into_inner().unwrap_or_else(PoisonError::into_inner);
        // SystemDS's own writers leave no block out, so this does only where that would bloat the
        // file.
        let affordable = u128::from(written.bytes.max(EMPTY_RECORDS_ALLOWANCE)) / EMPTY_RECORD_LEN;
        if all_empty_blocks || written.squares.absent_count() <= affordable {
            parts.note(written.squares.absent().try_for_each(|square| {
                let (rows, cols) = grid.shape(square);
                let plan = Plan::new(rows, cols, 0);
                parts.append(&to_vec(&square.key())?, plan.encoded_len(), |out| {
                    plan.write_header(out)
                })
            }))?;
        }
        parts.commit(&Metadata { non_zeros: Some(written.non_zeros), ..metadata })
    }

    /// The square at the top left of a piece, if the piece is whole blocks.
    fn corner(&self, row: u64, col: u64, rows: usize, cols: usize) -> Result<Square> {
        let Grid { rows: height, cols: width, side } = self.grid;
        let fits = |start: u64, len: usize, total: u64| {
            let end = start.saturating_add(len as u64);
            start.is_multiple_of(side)
                && (end == total || (end < total && end.is_multiple_of(side)))
        };
        if fits(row, rows, height) && fits(col, cols, width) {
            return Ok(Square { row: row / side, col: col / side });
        }
        let message = format!(
            "{rows} x {cols} cells at ({row}, {col}) are not whole blocks of {side} in a {height} x {width} matrix"
        );
        Err(Error::new(ErrorKind::InvalidValue, message))
    }

    fn write_window(&self, corner: Square, window: Window<'_>) -> Result<()> {
        let side = self.block_size();
        let (down, across) = (window.rows.div_ceil(side), window.cols.div_ceil(side));
        let block_cells = window.rows.min(side) * window.cols.min(side);
        for_each_task(down * across, block_cells, |index| {
            let (row, col) = (index / across, index % across);
            let square = Square { row: corner.row + row as u64, col: corner.col + col as u64 };
            let (rows, cols) = self.grid.shape(square);
            let block = Window {
                cells: &window.cells[(row * window.stride + col) * side..],
                rows,
                cols,
                ..window
            };
            self.write_block(square, block.runs().map(count_non_zeros).sum(), |plan, out| {
                block.write_as(plan, out)
            })
        })
    }

    /// Writes a piece that is not held dense, visiting only the rows of blocks that hold something.
    fn write_stripes(&self, corner: Square, piece: &MatrixBlock) -> Result<()> {
        let side = self.block_size();
        let stripe_from = |start: usize| {
            let (row, _) = piece.stored_rows(start..piece.rows()).next()?;
            let first = row - row % side;
            Some(first..piece.rows().min(first + side))
        };
        let stripes: Vec<_> =
            std::iter::successors(stripe_from(0), |last| stripe_from(last.end)).collect();
        for_each_task(
            stripes.len(),
            piece.non_zero_count() as usize / stripes.len().max(1),
            |index| {
                let rows = stripes[index].clone();
                self.write_stripe(
                    Square { row: corner.row + (rows.start / side) as u64, ..corner },
                    piece,
                    rows,
                )
            },
        )
    }

    fn write_stripe(&self, corner: Square, piece: &MatrixBlock, rows: Range<usize>) -> Result<()> {
        let side = self.block_size();
        let mut runs = Vec::new();
        for (row, cells) in piece.stored_rows(rows.clone()) {
            let Row::Sparse(cells) = cells else {
                let mut cells = memory::zeroed(rows.len() as u64 * piece.cols() as u64)?;
                piece.copy_onto_zeros(rows.clone(), &mut cells, piece.cols());
                return self.write_window(corner, Window::whole(&cells, rows.len(), piece.cols()));
            };
            cut_into_runs((row - rows.start) as u32, cells, side as u32, &mut runs);
        }
        runs.sort_by_key(|run| run.block);
        let blocks: Vec<&[Run<'_>]> = runs.chunk_by(|a, b| a.block == b.block).collect();
        let entries =
            |runs: &[Run<'_>]| runs.iter().map(|run| run.cells.values.len()).sum::<usize>();
        for_each_task(blocks.len(), entries(&runs) / blocks.len().max(1), |index| {
            let (runs, block) = (blocks[index], blocks[index][0].block);
            let square = Square { col: corner.col + u64::from(block), ..corner };
            let ((rows, cols), entries) = (self.grid.shape(square), entries(runs));
            let numbered = runs.iter().map(|run| (run.row as usize, Row::Sparse(run.cells)));
            let sparse =
                Sparse::gather(rows, entries, numbered, -((block as usize * side) as i32))?;
            let block = MatrixBlock::from_sparse(rows, cols, sparse);
            self.write_block(square, entries as u64, |plan, out| block.write_as(plan, out))
        })
    }

    /// Blocks of zeros wait for `finish`.
    fn write_block(
        &self,
        square: Square,
        non_zeros: u64,
        write: impl FnOnce(Plan, &mut DataOutput<'_>) -> Result<()>,
    ) -> Result<()> {
        if non_zeros == 0 {
            return Ok(());
        }
        let (rows, cols) = self.grid.shape(square);
        let plan = Plan::new(rows, cols, non_zeros);
        {
            let mut written = self.written.lock().unwrap_or_else(PoisonError::into_inner);
            if !written.squares.insert(square) {
                return Err(Error::new(
                    ErrorKind::InvalidValue,
                    format_args!("{square} is written twice"),
                ));
            }
            written.non_zeros += non_zeros;
            written.bytes += plan.encoded_len() as u64;
        }
        self.parts.append(&to_vec(&square.key())?, plan.encoded_len(), |out| write(plan, out))
    }
}

/// The part of a sparse row that falls in one block.
struct Run<'a> {
    block: u32,
    row: u32,
    cells: SparseRow<'a>,
}

fn cut_into_runs<'a>(row: u32, mut rest: SparseRow<'a>, side: u32, runs: &mut Vec<Run<'a>>) {
    while let Some(&first) = rest.columns.first() {
        let block = first as u32 / side;
        let end = (block + 1) * side;
        let len = rest.columns.iter().take_while(|&&col| (col as u32) < end).count();
        runs.push(Run {
            block,
            row,
            cells: SparseRow { columns: &rest.columns[..len], values: &rest.values[..len] },
        });
        rest = SparseRow { columns: &rest.columns[len..], values: &rest.values[len..] };
    }
}
