//! Conversions to and from `ndarray`.

use ndarray::{Array2, ArrayView2};

use super::MatrixBlock;
use crate::{Error, ErrorKind, Result};

/// Takes over the array's memory if it is in row-major order.
///
/// ```
/// use ndarray::{Array2, array};
/// use serde_dataoutput::systemds::MatrixBlock;
///
/// let block = MatrixBlock::try_from(array![[1.0, 2.0], [3.0, 4.0]])?;
/// assert_eq!(block.get(1, 0), Some(3.0));
/// assert_eq!(Array2::try_from(block)?.sum(), 10.0);
/// # Ok::<(), serde_dataoutput::Error>(())
/// ```
impl TryFrom<Array2<f64>> for MatrixBlock {
    type Error = Error;

    fn try_from(array: Array2<f64>) -> Result<Self> {
        if !array.is_standard_layout() {
            return array.view().try_into();
        }
        let (rows, cols) = array.dim();
        // A sliced array still owns the cells before and after its own.
        let (mut cells, first) = array.into_raw_vec_and_offset();
        cells.drain(..first.unwrap_or(0));
        cells.truncate(rows * cols);
        Self::from_dense(rows, cols, cells)
    }
}

impl TryFrom<ArrayView2<'_, f64>> for MatrixBlock {
    type Error = Error;

    fn try_from(view: ArrayView2<'_, f64>) -> Result<Self> {
        view.as_standard_layout().into_owned().try_into()
    }
}

/// Copies nothing if the block is held dense. Fails as [`MatrixBlock::into_dense`] does.
impl TryFrom<MatrixBlock> for Array2<f64> {
    type Error = Error;

    fn try_from(block: MatrixBlock) -> Result<Self> {
        Self::from_shape_vec((block.rows, block.cols), block.into_dense()?)
            .map_err(|error| Error::new(ErrorKind::LimitExceeded, error))
    }
}
