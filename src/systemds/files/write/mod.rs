//! Writing a data set.

mod frame;
mod matrix;
mod parts;
mod staging;

use std::path::Path;

use super::metadata::DEFAULT_BLOCK_SIZE;
use crate::Result;
use crate::hadoop::sequence_file::Compression;
use crate::systemds::{FrameBlock, MatrixBlock};
pub use frame::FrameWriter;
pub use matrix::MatrixWriter;

/// How a matrix or frame is written. The defaults are those of SystemDS.
///
/// A write is prepared in a hidden folder beside its target and moved into place when it is
/// complete, so one that fails or is killed loses nothing. It replaces a file, or a folder that
/// holds nothing but a matrix or frame, and removes their `.crc` and `.dict` files.
///
/// ```
/// use serde_dataoutput::systemds::{DataSet, MatrixBlock, WriteOptions};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("X");
/// WriteOptions::new().block_size(500).single_file(true).write_matrix(&path, &MatrixBlock::zeros(3, 3)?)?;
/// assert_eq!(DataSet::open(&path)?.metadata().block_size, 500);
/// # Ok::<(), serde_dataoutput::Error>(())
/// ```
///
/// # Errors
/// Every write fails with `InvalidValue` for a path that ends in `.mtd`, a block size that is 0 or
/// above `i32::MAX`, or a block of 2 GiB or more; with `Unsupported` for a codec whose feature is
/// off; and with `Io`, also where the target is something that it must not replace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct WriteOptions {
    block_size: usize,
    compression: Compression,
    single_file: bool,
    all_empty_blocks: bool,
}

impl WriteOptions {
    /// Blocks of 1,000, uncompressed.
    pub const fn new() -> Self {
        Self {
            block_size: DEFAULT_BLOCK_SIZE,
            compression: Compression::None,
            single_file: false,
            all_empty_blocks: false,
        }
    }

    /// The side of a matrix's blocks, or the rows in a frame's.
    pub const fn block_size(self, block_size: usize) -> Self {
        Self { block_size, ..self }
    }

    /// How the parts are compressed. SystemDS itself uses none, or `Compression::Record`.
    pub const fn compression(self, compression: Compression) -> Self {
        Self { compression, ..self }
    }

    /// Always writes one file. Otherwise data of more than a few megabytes becomes a folder with a
    /// part for each core, as in SystemDS, which is faster.
    pub const fn single_file(self, single_file: bool) -> Self {
        Self { single_file, ..self }
    }

    /// Writes a 33-byte record for each block of zeros, however many there are. Otherwise they are
    /// written unless they would take both more than a megabyte and more than the other blocks.
    pub const fn all_empty_blocks(self, all_empty_blocks: bool) -> Self {
        Self { all_empty_blocks, ..self }
    }

    /// Writes a whole matrix, on all cores.
    ///
    /// # Errors
    /// Those of [every write](Self#errors).
    pub fn write_matrix(self, path: impl AsRef<Path>, matrix: &MatrixBlock) -> Result<()> {
        let writer = self.create_matrix(path, matrix.rows() as u64, matrix.cols() as u64)?;
        writer.write_at(0, 0, matrix)?;
        writer.finish()
    }

    /// Writes a whole frame, on all cores.
    ///
    /// # Errors
    /// Those of [`FrameWriter::write`].
    pub fn write_frame(self, path: impl AsRef<Path>, frame: &FrameBlock) -> Result<()> {
        let mut writer = self.create_frame(path)?;
        writer.write(frame)?;
        writer.finish()
    }

    /// Begins a matrix that is written piece by piece.
    ///
    /// # Errors
    /// Those of [every write](Self#errors).
    pub fn create_matrix(
        self,
        path: impl AsRef<Path>,
        rows: u64,
        cols: u64,
    ) -> Result<MatrixWriter> {
        MatrixWriter::new(path.as_ref(), rows, cols, self)
    }

    /// Begins a frame that is written some rows at a time.
    ///
    /// # Errors
    /// Those of [every write](Self#errors).
    pub fn create_frame(self, path: impl AsRef<Path>) -> Result<FrameWriter> {
        FrameWriter::new(path.as_ref(), self)
    }
}

impl Default for WriteOptions {
    fn default() -> Self {
        Self::new()
    }
}
