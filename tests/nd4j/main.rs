//! The ND4J types, against bytes that Java wrote.
#![cfg(feature = "std")]

mod array;
mod binary_serde;
mod compression;
mod damage;
mod descriptor;
mod expected;
mod files;
mod flat_array;
mod histogram;
#[cfg(feature = "model-zip")]
mod model_zip;
#[cfg(feature = "ndarray")]
mod ndarray;
mod porting;
mod stream;
#[path = "../support/mod.rs"]
mod support;
mod ui_log;

use serde_dataoutput::nd4j::{DataType, Elements, Layout, NdArray, Order, RawString};
use serde_dataoutput::{ErrorKind, Result};
use serde_json::Value;

#[global_allocator]
static ALLOCATOR: support::allocation::Counting = support::allocation::Counting;

/// A `NAME.bin` with the `expected` of its `NAME.json`.
struct Vector {
    name: String,
    bytes: Vec<u8>,
    expected: Value,
}

/// The vectors whose names start with `prefix`, but for those that need a feature that is off.
fn vectors(prefix: &str) -> Vec<Vector> {
    let files = std::fs::read_dir(support::vector_path("nd4j")).unwrap();
    let mut names: Vec<String> = files
        .filter_map(|file| Some(file.ok()?.file_name().to_str()?.strip_suffix(".bin")?.to_owned()))
        .filter(|name| name.starts_with(prefix))
        .filter(|name| name.starts_with("descriptor") || can_read(name))
        .collect();
    names.sort();
    assert!(!names.is_empty(), "no vector starts with {prefix}");
    let load = |name: String| Vector {
        bytes: bytes(&format!("{name}.bin")),
        expected: support::vector_json(&format!("nd4j/{name}.json"))["expected"].take(),
        name,
    };
    names.into_iter().map(load).collect()
}

fn can_read(name: &str) -> bool {
    (cfg!(feature = "gzip") || !name.contains("gzip"))
        && (cfg!(feature = "model-zip") || !name.ends_with(".zip"))
}

fn bytes(name: &str) -> Vec<u8> {
    support::vector(&format!("nd4j/{name}"))
}

#[track_caller]
fn assert_fails<T: std::fmt::Debug>(result: Result<T>, kind: ErrorKind, words: &str) {
    let error = result.unwrap_err();
    assert_eq!(error.kind(), kind, "{error}");
    assert!(error.to_string().contains(words), "{error}");
}

const NUMERIC_TYPES: [DataType; 13] = {
    use DataType::*;
    [Double, Float, Half, BFloat16, Long, Int, Short, Byte, UInt64, UInt32, UInt16, UByte, Bool]
};

/// An array of up to six dimensions, with gaps, repeats or its axes in any order.
fn random_array(random: &mut fastrand::Rng, data_type: DataType) -> NdArray {
    let shape: Vec<usize> =
        (0..random.usize(..7)).map(|_| random.usize(..30).div_ceil(10)).collect();
    let order = if random.bool() { Order::RowMajor } else { Order::ColumnMajor };
    let mut layout = Layout::new(&shape, order).unwrap();
    if random.bool() {
        let strides: Vec<i64> = shape.iter().map(|_| random.i64(0..9)).collect();
        layout = Layout::with_strides(&shape, &strides, order).unwrap();
    }
    let count = layout.positions(order).max().map_or(0, |last| last + 1);
    let mut elements = Elements::new(data_type).unwrap();
    match &mut elements {
        Elements::Utf8(strings) => {
            let string =
                |_| RawString::from((0..random.u8(..4)).map(|_| random.u8(..)).collect::<Vec<_>>());
            strings.extend((0..count).map(string));
        }
        numbers => {
            // With this bit clear no float is a NaN, which would equal nothing.
            let bytes: Vec<u8> = (0..8 * count).map(|_| random.u8(..) & !0x20).collect();
            numbers.refill(&mut serde_dataoutput::io::DataInput::new(&bytes), count).unwrap();
        }
    }
    NdArray::with_layout(layout, elements).unwrap()
}

/// Forty seeded arrays of each of `types`.
fn random_arrays(types: &[DataType]) -> Vec<NdArray> {
    let random = &mut fastrand::Rng::with_seed(4);
    (0..40).flat_map(|_| types).map(|&data_type| random_array(random, data_type)).collect()
}
