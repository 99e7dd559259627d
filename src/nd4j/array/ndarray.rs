//! Conversions to and from the `ndarray` crate's arrays.

use ndarray::{Array, ArrayD, ArrayViewD, Dimension, IxDyn, ShapeBuilder};

use super::elements::wrong_type;
use super::{Element, Layout, NdArray, Order};
use crate::{Error, ErrorKind, Result};

impl NdArray {
    /// An `ndarray` view of the elements where they lie.
    ///
    /// # Errors
    ///
    /// `InvalidValue` if their type is not `T`.
    pub fn as_ndarray<T: Element>(&self) -> Result<ArrayViewD<'_, T>> {
        let stored = self.elements.as_slice().ok_or_else(|| wrong_type::<T>(self.data_type()))?;
        // ND4J leaves any number as the stride of a dimension that is never stepped along.
        let used =
            |(&size, &stride)| if size > 1 && !self.is_empty() { stride as usize } else { 0 };
        let strides: Vec<usize> =
            self.shape().iter().zip(self.layout.strides()).map(used).collect();
        ArrayViewD::from_shape(IxDyn(self.shape()).strides(IxDyn(&strides)), stored)
            .map_err(refused)
    }

    /// Moves the elements into an `ndarray` array, keeping their order.
    ///
    /// ```
    /// use ndarray::{Array2, array};
    /// use serde_dataoutput::nd4j::NdArray;
    ///
    /// let ours = NdArray::try_from(array![[1f32, 2.], [3., 4.]].reversed_axes())?;
    /// let theirs: Array2<f32> = ours.into_ndarray()?;
    /// assert_eq!(theirs, array![[1., 3.], [2., 4.]]);
    /// # Ok::<(), serde_dataoutput::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// `InvalidValue` if their type is not `T`, or the rank is not that of `D`.
    pub fn into_ndarray<T: Element, D: Dimension>(self) -> Result<Array<T, D>> {
        if let Some(rank) = D::NDIM.filter(|&rank| rank != self.shape().len()) {
            let message = format!("shape {:?} does not have {rank} dimensions", self.shape());
            return Err(Error::new(ErrorKind::InvalidValue, message));
        }
        let order = self.layout.order();
        let shape = IxDyn(self.shape()).set_f(order == Order::ColumnMajor);
        let array = ArrayD::from_shape_vec(shape, self.into_elements(order).into_vec()?);
        array.and_then(Array::into_dimensionality).map_err(refused)
    }
}

/// Moves the elements if they are contiguous in either order, and copies them otherwise. Fails for
/// more than 32 dimensions.
impl<T: Element, D: Dimension> TryFrom<Array<T, D>> for NdArray {
    type Error = Error;

    fn try_from(array: Array<T, D>) -> Result<Self> {
        let column_major = !array.is_standard_layout() && array.t().is_standard_layout();
        let order = if column_major { Order::ColumnMajor } else { Order::RowMajor };
        let layout = Layout::new(array.shape(), order)?;
        if !column_major && !array.is_standard_layout() {
            return Self::with_layout(layout, array.iter().cloned().collect::<Vec<T>>());
        }
        // A sliced array still owns the elements on either side of it.
        let (mut vector, first) = array.into_raw_vec_and_offset();
        vector.drain(..first.unwrap_or(0));
        vector.truncate(layout.len());
        Self::with_layout(layout, vector)
    }
}

fn refused(error: ndarray::ShapeError) -> Error {
    Error::new(ErrorKind::InvalidValue, error)
}
