//! Cuts a file of plain elements into SystemDS's blocks on all cores, each holding about one block.
//!
//! The file is a run of *lines*: its rows, or its columns if it is in Fortran order.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_dataoutput::Result;
use serde_dataoutput::systemds::MatrixWriter;

use super::systemds::to_doubles;
use crate::array::PIECE_LEN;
use crate::number::Scalar;
use crate::plain_file::{PlainFile, PlainReader};
use crate::progress::Progress;

/// Thin blocks are taken several at a time, until a tile has this many cells.
const MIN_TILE_CELLS: usize = 1 << 17;
/// Beyond this the disk sets the pace, and more threads only take memory.
const MAX_THREADS: usize = 4;

/// Writes a matrix that has cells.
pub(super) fn write<T: Scalar>(
    writer: &MatrixWriter,
    file: &PlainFile,
    [rows, cols]: [usize; 2],
    is_in_rows: bool,
) -> Result<()> {
    let is_transposed = !is_in_rows;
    let whole = if is_transposed { [cols, rows] } else { [rows, cols] };
    let tiling = Tiling::new(whole, writer.block_size(), is_transposed);
    let (next, progress) = (AtomicUsize::new(0), Progress::new((rows * cols) as u64));

    let work = || {
        let (mut reader, mut cells) = (file.open()?, Vec::new());
        while let Some(tile) = tiling.tile(next.fetch_add(1, Ordering::Relaxed)) {
            cells.resize(tile.lines.len() * tile.span.len(), 0.0);
            tiling.read::<T>(&mut reader, &tile, &mut cells)?;
            let (rows, cols) = tiling.oriented(tile.lines, tile.span);
            writer.write_dense_at(rows.start as u64, cols.start as u64, cols.len(), &cells)?;
            progress.advance(cells.len() as u64)?;
        }
        Ok(())
    };
    let work_or_stop_all = || work().inspect_err(|_| next.store(tiling.len(), Ordering::Relaxed));
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    // Little data stays on one thread, and so in one file.
    let threads = cores.min(MAX_THREADS).min((rows * cols).div_ceil(8 * MIN_TILE_CELLS));
    std::thread::scope(|scope| {
        let others = Vec::from_iter((1..threads).map(|_| scope.spawn(work_or_stop_all)));
        others.into_iter().fold(work_or_stop_all(), |outcome, other| {
            outcome.and(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    })
}

struct Tiling {
    /// The number of lines and the length of each.
    whole: [usize; 2],
    /// The same of a tile.
    tile: [usize; 2],
    is_transposed: bool,
}

struct Tile {
    lines: Range<usize>,
    /// The part of each of those lines.
    span: Range<usize>,
}

impl Tiling {
    fn new(whole @ [lines, len]: [usize; 2], side: usize, is_transposed: bool) -> Self {
        let enough_beside = |other: usize| (MIN_TILE_CELLS / other).max(1).next_multiple_of(side);
        let span = enough_beside(lines.min(side)).min(len);
        Self { whole, tile: [enough_beside(span), span], is_transposed }
    }

    fn across(&self) -> usize {
        self.whole[1].div_ceil(self.tile[1])
    }

    fn len(&self) -> usize {
        self.whole[0].div_ceil(self.tile[0]) * self.across()
    }

    /// Tiles are numbered in the order of the file.
    fn tile(&self, number: usize) -> Option<Tile> {
        let range = |axis: usize, place: usize| {
            place * self.tile[axis]..self.whole[axis].min((place + 1) * self.tile[axis])
        };
        (number < self.len()).then(|| Tile {
            lines: range(0, number / self.across()),
            span: range(1, number % self.across()),
        })
    }

    /// The row and the column.
    fn oriented<T>(&self, line: T, along: T) -> (T, T) {
        if self.is_transposed { (along, line) } else { (line, along) }
    }

    /// Fills `cells` with the tile, row by row. It goes by strips of lines that fit the cache.
    fn read<T: Scalar>(
        &self,
        reader: &mut PlainReader<'_>,
        tile: &Tile,
        cells: &mut [f64],
    ) -> Result<()> {
        let (span, height) = (tile.span.len(), PIECE_LEN.div_ceil(tile.span.len()));
        let mut stored = vec![T::default(); height.min(tile.lines.len()) * span];
        let mut doubles = vec![0.0; if self.is_transposed { stored.len() } else { 0 }];
        for first in tile.lines.clone().step_by(height) {
            let (done, len) = (first - tile.lines.start, height.min(tile.lines.end - first) * span);
            let run_len = if span == self.whole[1] { len } else { span };
            for (line, run) in (first..).zip(stored[..len].chunks_mut(run_len)) {
                reader.read_at(line * self.whole[1] + tile.span.start, run)?;
            }
            let cell_of = |at| self.oriented(first + at / span, tile.span.start + at % span);
            if self.is_transposed {
                to_doubles(&stored[..len], &mut doubles, cell_of)?;
                transpose(&doubles[..len], span, &mut cells[done..], tile.lines.len());
            } else {
                to_doubles(&stored[..len], &mut cells[done * span..], cell_of)?;
            }
        }
        Ok(())
    }
}

/// Makes each line of `strip`, which has `span` cells, a column of `target`.
fn transpose(strip: &[f64], span: usize, target: &mut [f64], target_width: usize) {
    // The inner loop has to be a long one.
    if strip.len() / span < 16 {
        for (col, line) in strip.chunks_exact(span).enumerate() {
            line.iter()
                .enumerate()
                .for_each(|(row, &cell)| target[row * target_width + col] = cell);
        }
    } else {
        for (row, cells) in target.chunks_mut(target_width).enumerate() {
            cells
                .iter_mut()
                .zip(strip.chunks_exact(span))
                .for_each(|(cell, line)| *cell = line[row]);
        }
    }
}
