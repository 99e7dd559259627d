//! Conversions to and from the `ndarray` crate.

use ndarray::{Array, Array2, ArrayD, Dimension, Ix3, s};
use serde_dataoutput::ErrorKind;
use serde_dataoutput::nd4j::{DataType, NdArray, Order};

use crate::{assert_fails, random_arrays};

#[test]
fn views_and_owned_arrays_have_the_same_values() {
    for array in random_arrays(&[DataType::Int, DataType::Int]) {
        let view = array.as_ndarray::<i32>().unwrap();
        assert_eq!(view.shape(), array.shape());
        assert!(view.indexed_iter().all(|(index, value)| array.get(index.slice()) == Some(value)));
        let owned: ArrayD<i32> = array.clone().into_ndarray().unwrap();
        assert_eq!(owned, view);
        assert_eq!(NdArray::try_from(owned).unwrap(), array);
    }
}

#[test]
fn sliced_and_reversed_arrays_convert() {
    let whole = || Array::from_shape_vec((4, 3), (0..12).collect::<Vec<i32>>()).unwrap();
    for array in [
        whole().slice_move(s![1..3, ..]),
        whole().slice_move(s![1..3, ..]).reversed_axes(),
        whole().slice_move(s![..;-1, ..;2]),
        whole().slice_move(s![2..2, ..]),
    ] {
        let expected: Vec<i32> = array.iter().copied().collect();
        assert_eq!(NdArray::try_from(array).unwrap().into_vec::<i32>().unwrap(), expected);
    }
}

#[test]
fn contiguous_elements_are_moved_not_copied() {
    let columns = Array2::<f32>::zeros((3, 5)).reversed_axes();
    let address = columns.as_ptr();
    let array = NdArray::try_from(columns).unwrap();
    assert_eq!(array.layout().order(), Order::ColumnMajor);
    assert_fails(array.as_ndarray::<f64>(), ErrorKind::InvalidValue, "FLOAT");
    assert_fails(array.clone().into_ndarray::<f32, Ix3>(), ErrorKind::InvalidValue, "3 dimensions");
    let back: Array2<f32> = array.into_ndarray().unwrap();
    assert_eq!(back.as_ptr(), address);
}
