//! The decoder of each block type.

use super::entries::Entries;
use super::sparse::Fault;
use super::write::has_long_count;
use super::{BlockType, MatrixBlock, Sparse, Storage};
use crate::io::DataInput;
use crate::systemds::SparseRows;
use crate::{Error, ErrorKind, Result};

/// The start of every block.
#[derive(Clone, Copy)]
pub(in crate::systemds) struct BlockHeader {
    pub rows: usize,
    pub cols: usize,
    pub block_type: BlockType,
}

impl BlockHeader {
    pub fn read(input: &mut DataInput<'_>) -> Result<Self> {
        let rows = input.read_count().map_err(|error| error.in_field("rows"))?;
        let cols = input.read_count().map_err(|error| error.in_field("cols"))?;
        let at = input.position();
        let block_type = match input.read_unsigned_byte()? {
            0 => BlockType::Empty,
            1 => BlockType::UltraSparse,
            2 => BlockType::Sparse,
            3 => BlockType::Dense,
            4 => BlockType::Deduplicated,
            other => {
                let error =
                    Error::invalid_data(format_args!("{other} is not a type of MatrixBlock"));
                return Err(name_tensor(rows, cols, error.at(at)));
            }
        };
        Ok(Self { rows, cols, block_type })
    }

    /// Reads the body. Also gives the number of zeros that it listed as entries, which Java counts.
    pub fn read_body(self, input: &mut DataInput<'_>) -> Result<(MatrixBlock, usize)> {
        self.read_cells(input).map_err(|error| name_tensor(self.rows, self.cols, error))
    }

    fn read_cells(self, input: &mut DataInput<'_>) -> Result<(MatrixBlock, usize)> {
        let Self { rows, cols, block_type } = self;
        let at = input.position();
        let whole = |storage| Ok((MatrixBlock { rows, cols, storage }, 0));
        let (sparse, listed) = match block_type {
            BlockType::Dense => return whole(Storage::Dense(read_rows(input, rows, cols)?)),
            BlockType::Deduplicated => return whole(self.read_deduplicated(input)?),
            BlockType::Empty => (Ok(Sparse::empty()), 0),
            BlockType::UltraSparse => self.read_entries(input)?,
            BlockType::Sparse => self.read_sparse_rows(input)?,
        };
        let sparse = sparse.map_err(|fault| fault.error(ErrorKind::InvalidData).at(at))?;
        let zeros = listed - sparse.entry_count();
        Ok((MatrixBlock::from_sparse(rows, cols, sparse), zeros))
    }

    fn read_entries(self, input: &mut DataInput<'_>) -> Result<(Result<Sparse, Fault>, usize)> {
        let entries = Entries::read(input, self.cols)?;
        let count = entries.values.len();
        Ok((entries.into_sparse(self.rows, self.cols), count))
    }

    fn read_sparse_rows(self, input: &mut DataInput<'_>) -> Result<(Result<Sparse, Fault>, usize)> {
        let at = input.position();
        let long = has_long_count(self.rows, self.cols);
        let stated = if long { input.read_long()? } else { input.read_int()?.into() };
        let rows = SparseRows::read_bare(input, self.rows)?;
        let count = rows.entry_count();
        if stated != count as i64 {
            let message = format!("the block states {stated} non-zeros, but its rows hold {count}");
            return Err(Error::invalid_data(message).at(at));
        }
        Ok((Sparse::from_rows(self.cols, rows), count))
    }

    fn read_deduplicated(self, input: &mut DataInput<'_>) -> Result<Storage> {
        let at = input.position();
        let invalid = |message| Err(Error::invalid_data(message).at(at));
        if self.rows == 0 || self.cols == 0 {
            return invalid("a deduplicated block has no cells");
        }
        // SystemDS 3.2 begins with the first row's id, which is always 0. Later releases begin with
        // the pieces in a row, which is never 0.
        let mut ids = Vec::new();
        match input.read_int()? {
            0 => ids.push(0),
            1 if input.read_count()? == self.cols => {}
            _ => return invalid("the pieces of a deduplicated block are not whole rows"),
        }
        input.read_array_onto::<u32>(self.rows - ids.len(), &mut ids)?;
        let mut distinct = 0;
        for &id in &ids {
            if id > distinct {
                return invalid("the row ids of a deduplicated block do not count up from 0");
            }
            distinct = distinct.max(id + 1);
        }
        Ok(Storage::Deduplicated { ids, distinct: read_rows(input, distinct as usize, self.cols)? })
    }
}

fn read_rows(input: &mut DataInput<'_>, rows: usize, cols: usize) -> Result<Vec<f64>> {
    input.read_array(rows.saturating_mul(cols))
}

/// Replaces the error for a block that begins as a tensor does: a flag, a small rank and a
/// dimension.
#[cold]
fn name_tensor(rows: usize, cols: usize, error: Error) -> Error {
    if rows != 1 << 24 || !(2..=16).contains(&(cols >> 24)) || error.kind() == ErrorKind::Io {
        return error;
    }
    let message = "this looks like a TensorBlock, not a MatrixBlock, and tensors are not supported";
    Error::new(ErrorKind::Unsupported, message).at(error.offset().unwrap_or(0))
}
