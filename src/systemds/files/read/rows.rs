//! A matrix's rows in order, a band at a time.

use std::mem;
use std::ops::Range;

use super::dense::Cursor;
use super::index::Index;
use super::queue::Queue;
use super::sparse;
use crate::systemds::files::DataSet;
use crate::systemds::{MatrixBlock, SparseRows, memory};
use crate::{Error, ErrorKind, Result};

/// The cells that are handed over at a time.
const CELLS_PER_BAND: u64 = 512 << 10;
/// The entries of sparse blocks that are looked at together.
const ENTRIES_AT_HAND: usize = 8 << 10;

pub(in crate::systemds::files) fn dense_rows<E: From<Error>>(
    data: &DataSet,
    mut take: impl FnMut(u64, &[f64]) -> Result<(), E>,
) -> Result<(), E> {
    let (index, queue) = Index::scan(data)?;
    if index.grid.has_cells() {
        let mut cursor = Cursor::new(&index, queue);
        read_ahead(
            [new_band(&index)?, new_band(&index)?],
            |band| cursor.fill(band),
            |rows, band| take(rows.start, cells_of(&index, rows, band)),
        )?;
    }
    Ok(index.finish()?)
}

pub(in crate::systemds::files) fn sparse_rows<E: From<Error>>(
    data: &DataSet,
    mut take: impl FnMut(u64, &SparseRows) -> Result<(), E>,
) -> Result<(), E> {
    let cols = data.metadata().cols;
    if cols > MatrixBlock::MAX_SIDE as u64 {
        let message = format!("{cols} columns are too many for sparse rows; use matrix_blocks");
        return Err(Error::new(ErrorKind::LimitExceeded, message).in_file(data.path()).into());
    }
    let (index, mut queue) = Index::scan(data)?;
    if index.is_stored_dense() {
        non_zeros_of_dense(&index, queue, take)?;
    } else {
        while let entries = queue.take_stripes(ENTRIES_AT_HAND)?
            && !entries.is_empty()
        {
            sparse::for_each_run(&index, &entries, &mut take)?;
        }
    }
    Ok(index.finish()?)
}

/// Dense blocks need not be held or counted first, as their rows can be read from where they are.
fn non_zeros_of_dense<E: From<Error>>(
    index: &Index,
    queue: Queue,
    mut take: impl FnMut(u64, &SparseRows) -> Result<(), E>,
) -> Result<(), E> {
    let (mut cursor, mut band) = (Cursor::new(index, queue), new_band(index)?);
    let fill = |non_zeros: &mut SparseRows| {
        let rows = cursor.fill(&mut band)?;
        let cells = cells_of(index, rows.clone(), &band);
        *non_zeros = compress(cells, index.grid.cols as usize, mem::take(non_zeros));
        Ok(rows)
    };
    read_ahead(Default::default(), fill, |rows, non_zeros| take(rows.start, non_zeros))
}

/// The non-zeros of rows of `cols` cells, in the memory of `old`.
fn compress(cells: &[f64], cols: usize, old: SparseRows) -> SparseRows {
    let ((mut starts, mut columns, mut values), mut len) = (old.into_csr(), 0);
    starts.truncate(1);
    columns.resize(cells.len(), 0);
    values.resize(cells.len(), 0.0);
    starts.extend(cells.chunks_exact(cols).map(|row| {
        let (columns, values) = (&mut columns[len..][..cols], &mut values[len..][..cols]);
        let mut count = 0;
        // A zero is stored too, and then overwritten, as a branch would be mispredicted.
        for (col, &value) in row.iter().enumerate() {
            (columns[count], values[count]) = (col as i32, value);
            count += usize::from(value != 0.0);
        }
        len += count;
        len
    }));
    columns.truncate(len);
    values.truncate(len);
    SparseRows::from_valid(starts, columns, values)
}

fn new_band(index: &Index) -> Result<Vec<f64>> {
    let (rows, cols) = (index.grid.rows, index.grid.cols);
    memory::zeroed(CELLS_PER_BAND.div_ceil(cols).min(rows) * cols)
}

fn cells_of<'a>(index: &Index, rows: Range<u64>, band: &'a [f64]) -> &'a [f64] {
    &band[..((rows.end - rows.start) * index.grid.cols) as usize]
}

/// Lets other cores `fill` one band while `take` has the other, until `fill` finds no rows.
fn read_ahead<Band: Send + Sync, E: From<Error>>(
    [mut ready, mut next]: [Band; 2],
    mut fill: impl FnMut(&mut Band) -> Result<Range<u64>> + Send,
    mut take: impl FnMut(Range<u64>, &Band) -> Result<(), E>,
) -> Result<(), E> {
    let mut rows = fill(&mut ready)?;
    while !rows.is_empty() {
        let mut filled = Ok(0..0);
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| filled = fill(&mut next));
            take(rows, &ready)
        })?;
        rows = filled?;
        mem::swap(&mut ready, &mut next);
    }
    Ok(())
}
