//! Reading a data set.
//!
//! All but [`MatrixBlocks`] first scan the keys, skipping the values, and then fetch the blocks in
//! the order that they need, on all cores.

mod audit;
mod dense;
mod fetcher;
mod frame;
mod index;
mod queue;
mod records;
mod rows;
mod sparse;
mod stream;
mod window;

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::DataSet;
use crate::systemds::MatrixBlock;
use crate::{Error, ErrorKind, Result};
pub use frame::FrameBlocks;
use index::Index;
pub(super) use records::open_part;
pub(super) use rows::{dense_rows, sparse_rows};
pub use stream::{MatrixBlocks, PlacedBlock};

pub(super) fn whole_matrix(data: &DataSet) -> Result<MatrixBlock> {
    let (rows, cols) = (data.metadata().rows, data.metadata().cols);
    if rows.max(cols) > MatrixBlock::MAX_SIDE as u64 {
        let message =
            format!("{rows} x {cols} is too large for one MatrixBlock; use matrix_blocks");
        return Err(Error::new(ErrorKind::LimitExceeded, message));
    }
    let (rows, cols) = (rows as usize, cols as usize);
    let (index, mut queue) = Index::scan(data)?;
    let entries = queue.take_above(u64::MAX)?;
    drop(queue);
    let matrix = match &entries[..] {
        [only] if index.grid.block_count() == 1 => index.load_counting(only)?,
        _ if index.is_dense() => dense::whole(&index, &entries, rows, cols)?,
        _ => sparse::whole(&index, &entries, rows, cols)?,
    };
    index.finish()?;
    Ok(matrix)
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
