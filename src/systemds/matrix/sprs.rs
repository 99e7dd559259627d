//! Conversions to and from `sprs`.

use sprs::{CsMat, CsMatView};

use super::{MatrixBlock, check_sides};
use crate::systemds::SparseRows;
use crate::{Error, Result};

/// Takes a matrix in CSR or CSC order.
///
/// ```
/// use serde_dataoutput::systemds::MatrixBlock;
/// use sprs::CsMat;
///
/// let block = MatrixBlock::try_from(CsMat::<f64>::eye(3).view())?;
/// assert_eq!(block.non_zero_count(), 3);
/// assert_eq!(CsMat::try_from(block)?, CsMat::eye(3));
/// # Ok::<(), serde_dataoutput::Error>(())
/// ```
impl TryFrom<CsMatView<'_, f64>> for MatrixBlock {
    type Error = Error;

    fn try_from(matrix: CsMatView<'_, f64>) -> Result<Self> {
        let (rows, cols) = matrix.shape();
        if matrix.is_csc() {
            let entries = matrix.iter().map(|(&value, (row, col))| (row, col, value));
            return Self::from_entries(rows, cols, entries);
        }
        check_sides(rows, cols)?;
        let starts = matrix.proper_indptr().into_owned();
        let columns = matrix.indices().iter().map(|&col| col as i32).collect();
        Self::from_csr(cols, SparseRows::from_csr(starts, columns, matrix.data().to_vec())?)
    }
}

impl TryFrom<CsMat<f64>> for MatrixBlock {
    type Error = Error;

    fn try_from(matrix: CsMat<f64>) -> Result<Self> {
        matrix.view().try_into()
    }
}

/// Gives a matrix in CSR order. Fails as [`MatrixBlock::into_csr`] does.
impl TryFrom<MatrixBlock> for CsMat<f64> {
    type Error = Error;

    fn try_from(block: MatrixBlock) -> Result<Self> {
        let shape = (block.rows, block.cols);
        let (starts, columns, values) = block.into_csr()?.into_csr();
        let columns = columns.into_iter().map(|col| col as usize).collect();
        Self::try_new(shape, starts, columns, values)
            .map_err(|(.., error)| Error::invalid_data(error))
    }
}
