//! Apache SystemDS (and SystemML): its blocks as serde types, and whole matrices and frames by
//! path.
//!
//! | Java | Here |
//! |---|---|
//! | `CacheDataOutput.writeSparseRows` | [`SparseRows`] |
//! | `MatrixBlock`, `MatrixIndexes` | [`MatrixBlock`], [`MatrixIndexes`] |
//! | `FrameBlock` | [`FrameBlock`], and [`FrameLayout`] for releases before 3.3 |
//! | `read` and `write` with `format="binary"` | `read_matrix`, `write_matrix`, `read_frame`, `write_frame` |
//! | the same, larger than memory | `DataSet`, `MatrixWriter`, `FrameWriter` |
//!
//! The last two rows need the feature `systemds-files`. Tensors and compressed matrices
//! (`format="compressed"`) are not supported.

#[cfg(feature = "systemds-files")]
mod files;
mod frame;
mod matrix;
mod memory;
mod sparse_rows;

#[cfg(feature = "systemds-files")]
pub use files::{
    DataSet, DataType, FrameBlocks, FrameWriter, MatrixBlocks, MatrixWriter, Metadata, PlacedBlock,
    Releases, WriteOptions, read_frame, read_matrix, write_frame, write_matrix,
};
pub use frame::{Cell, Column, FrameBlock, FrameLayout, Strings, ValueType, Values};
pub use matrix::{BlockType, MatrixBlock, MatrixIndexes};
pub use sparse_rows::{SparseRow, SparseRows};
