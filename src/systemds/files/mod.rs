//! Whole matrices and frames by path: SystemDS's `format="binary"`.

mod classes;
mod data_set;
mod grid;
mod location;
mod metadata;
mod read;
mod write;

use std::path::Path;

use super::{FrameBlock, MatrixBlock};
use crate::Result;
pub use classes::Releases;
pub use data_set::DataSet;
pub use metadata::{DataType, Metadata};
pub use read::{FrameBlocks, MatrixBlocks, PlacedBlock};
pub use write::{FrameWriter, MatrixWriter, WriteOptions};

/// Reads the matrix at `path`, on all cores. Short for [`DataSet::open`] and
/// [`DataSet::read_matrix`].
///
/// ```
/// use serde_dataoutput::systemds::{MatrixBlock, read_matrix, write_matrix};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("X");
/// let matrix = MatrixBlock::from_dense(2, 2, vec![1.0, 2.0, 3.0, 4.0])?;
/// write_matrix(&path, &matrix)?;
/// assert_eq!(read_matrix(&path)?, matrix);
/// # Ok::<(), serde_dataoutput::Error>(())
/// ```
///
/// # Errors
/// Those of the two calls.
pub fn read_matrix(path: impl AsRef<Path>) -> Result<MatrixBlock> {
    DataSet::open(path)?.read_matrix()
}

/// Reads the frame at `path`. Short for [`DataSet::open`] and [`DataSet::read_frame`].
///
/// ```
/// use serde_dataoutput::systemds::{Column, FrameBlock, read_frame, write_frame};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("F");
/// let frame = FrameBlock::new(vec![Column::new("city", vec!["Graz", "Berlin"])])?;
/// write_frame(&path, &frame)?;
/// assert_eq!(read_frame(&path)?, frame);
/// # Ok::<(), serde_dataoutput::Error>(())
/// ```
///
/// # Errors
/// Those of the two calls.
pub fn read_frame(path: impl AsRef<Path>) -> Result<FrameBlock> {
    DataSet::open(path)?.read_frame()
}

/// Writes `path` and `path.mtd`, on all cores, with the default [`WriteOptions`]. See
/// [`read_matrix`].
///
/// # Errors
/// Those of [`WriteOptions::write_matrix`].
pub fn write_matrix(path: impl AsRef<Path>, matrix: &MatrixBlock) -> Result<()> {
    WriteOptions::new().write_matrix(path, matrix)
}

/// Writes `path` and `path.mtd` with the default [`WriteOptions`]. See [`read_frame`].
///
/// # Errors
/// Those of [`WriteOptions::write_frame`].
pub fn write_frame(path: impl AsRef<Path>, frame: &FrameBlock) -> Result<()> {
    WriteOptions::new().write_frame(path, frame)
}
