//! `NdArray` and `Layout`, apart from any form.

use half::{bf16, f16};
use serde_dataoutput::nd4j::{DataType, Elements, Layout, NdArray, Order};
use serde_dataoutput::{ErrorKind, tagged};
use serde_json::json;

use crate::{NUMERIC_TYPES, assert_fails, random_arrays};

/// Every index of `shape`, the last changing fastest.
fn indices(shape: &[usize]) -> Vec<Vec<usize>> {
    shape.iter().fold(vec![vec![]], |heads, &size| {
        heads.iter().flat_map(|head| (0..size).map(move |at| [&head[..], &[at]].concat())).collect()
    })
}

#[test]
fn both_orders_follow_the_strides() {
    for array in random_arrays(&[DataType::Int, DataType::Int, DataType::Int]) {
        let stored = array.stored_elements().as_slice::<i32>().unwrap();
        let at = |index: &Vec<usize>| {
            let steps = index.iter().zip(array.layout().strides());
            let element = stored[steps.map(|(&at, &stride)| at * stride as usize).sum::<usize>()];
            assert_eq!(array.get(index), Some(&element));
            element
        };
        let mut indices = indices(array.shape());
        assert_eq!(
            array.clone().into_vec::<i32>().unwrap(),
            indices.iter().map(at).collect::<Vec<_>>()
        );
        indices.sort_by(|a, b| a.iter().rev().cmp(b.iter().rev()));
        let column_major = Elements::Int(indices.iter().map(at).collect());
        assert_eq!(*array.elements_in(Order::ColumnMajor), column_major);
        assert_eq!(array.clone().into_order(Order::ColumnMajor), array);
    }
}

#[test]
fn a_transposition_larger_than_its_tiles_is_right() {
    let layout = Layout::new(&[131, 77], Order::ColumnMajor).unwrap();
    let array = NdArray::with_layout(layout, (0..131 * 77).collect::<Vec<i32>>()).unwrap();
    let expected: Vec<i32> =
        (0..131).flat_map(|row| (0..77).map(move |col| row + 131 * col)).collect();
    assert_eq!(array.into_vec::<i32>().unwrap(), expected);
}

#[test]
fn equality_is_of_shape_type_and_values() {
    let columns = |values| {
        NdArray::with_layout(Layout::new(&[2, 2], Order::ColumnMajor).unwrap(), values).unwrap()
    };
    let rows = NdArray::new(&[2, 2], vec![1, 2, 3, 4]).unwrap();
    assert_eq!(rows, columns(vec![1, 3, 2, 4]));
    assert_ne!(rows, columns(vec![1, 2, 3, 4]));
    assert_ne!(rows, NdArray::vector(vec![1, 2, 3, 4]));
    assert_ne!(rows, NdArray::new(&[2, 2], vec![1u32, 2, 3, 4]).unwrap());
}

#[test]
fn a_wrong_index_or_type_gives_nothing() {
    let array = NdArray::new(&[2, 3], vec![0f32; 6]).unwrap();
    for index in [&[2, 0][..], &[0, 3], &[0], &[0, 0, 0], &[usize::MAX, 0]] {
        assert_eq!(array.get::<f32>(index), None);
    }
    assert_eq!(array.get::<f64>(&[0, 0]), None);
    assert_fails(array.into_vec::<f64>(), ErrorKind::InvalidValue, "FLOAT elements, not DOUBLE");
}

#[test]
fn impossible_layouts_are_refused() {
    use ErrorKind::{InvalidValue, LimitExceeded};
    let strided =
        |shape: &[usize], strides: &[i64]| Layout::with_strides(shape, strides, Order::RowMajor);
    assert_fails(NdArray::new(&[2, 3], vec![0; 7]), InvalidValue, "6 elements, but 7");
    assert_fails(Layout::new(&[1; 33], Order::RowMajor), InvalidValue, "33 dimensions");
    assert_fails(Layout::new(&[0, usize::MAX / 4, 8], Order::RowMajor), InvalidValue, "overflows");
    assert_fails(strided(&[2], &[-1]), InvalidValue, "outside the data");
    assert_fails(strided(&[4], &[i64::MAX]), InvalidValue, "outside the data");
    assert_fails(strided(&[2], &[]), InvalidValue, "0 strides");
    assert_fails(
        NdArray::with_layout(strided(&[2], &[2]).unwrap(), vec![0; 2]),
        InvalidValue,
        "needs 3",
    );
    assert_eq!(strided(&[1024], &[0]).unwrap().len(), 1024);
    assert_fails(strided(&[1025], &[0]), LimitExceeded, "1024 times");
}

#[test]
fn json_is_readable_and_keeps_what_it_has_no_number_for() {
    let array =
        NdArray::vector(vec![f16::from_f32(1.5), f16::INFINITY, f16::NEG_INFINITY, f16::NAN]);
    let json = json!({
        "shape": [4], "order": "c", "elements": {"HALF": [1.5, "Infinity", "-Infinity", "NaN"]},
    });
    assert_eq!(serde_json::to_value(&array).unwrap(), json);
    let back: NdArray = serde_json::from_value(json).unwrap();
    assert_eq!(format!("{back:?}"), format!("{array:?}"));

    let by_hand = json!({"shape": [], "elements": {"BFLOAT16": [2]}});
    assert_eq!(
        serde_json::from_value::<NdArray>(by_hand).unwrap(),
        NdArray::scalar(bf16::from_f32(2.))
    );
    let short = json!({"shape": [2], "elements": {"INT": [1]}});
    assert!(
        serde_json::from_value::<NdArray>(short).unwrap_err().to_string().contains("2 elements")
    );
}

#[test]
fn any_array_survives_json_and_the_tagged_encoding() {
    for array in random_arrays(&[&NUMERIC_TYPES[..], &[DataType::Utf8]].concat()) {
        let json = serde_json::to_string(&array).unwrap();
        assert_eq!(serde_json::from_str::<NdArray>(&json).unwrap(), array);
        assert_eq!(tagged::from_slice::<NdArray>(&tagged::to_vec(&array).unwrap()).unwrap(), array);
    }
}
