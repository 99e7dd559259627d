//! Compares arrays with what Java said of them. The conformance suite uses this too.
#![allow(dead_code, reason = "each test binary uses its own part")]

use serde_dataoutput::io::{DataInput, DataOutput};
use serde_dataoutput::nd4j::{DataType, Elements, Layout, NdArray, Order, RawString};
use serde_json::Value;

/// A type by its name in Java's `DataType` or in the FlatBuffers schema.
pub fn data_type(name: &str) -> DataType {
    let name = match name {
        "INT8" => "BYTE",
        "INT16" => "SHORT",
        "INT32" => "INT",
        "INT64" => "LONG",
        "UINT8" => "UBYTE",
        same => same,
    };
    serde_json::from_value(name.into()).unwrap()
}

/// A number of a vector's JSON, where those that JSON lacks are strings.
pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| value.as_str().unwrap().parse().unwrap())
}

pub fn order(letter: &str) -> Order {
    if letter == "f" { Order::ColumnMajor } else { Order::RowMajor }
}

/// Checks `shape`, `strides` and `order`.
pub fn assert_layout(name: &str, layout: &Layout, expected: &Value) {
    assert_eq!(layout.order(), order(expected["order"].as_str().unwrap()), "{name}");
    if layout.is_empty() && expected["rank"] == 0 {
        return assert_eq!(layout.shape(), [0], "{name}");
    }
    assert_eq!(Value::from(layout.shape()), expected["shape"], "{name}");
    assert_eq!(Value::from(layout.strides()), expected["strides"], "{name}");
}

/// Checks the layout, and `values` in stored order: integers exactly, all 64 bits.
pub fn assert_array(name: &str, array: &NdArray, expected: &Value) {
    assert_layout(name, array.layout(), expected);
    let values = expected["values"].as_array().cloned().unwrap_or_default();
    match array.stored_elements() {
        Elements::Long(longs) => assert_eq!(Value::from(&longs[..]), Value::from(values), "{name}"),
        Elements::UInt64(longs) => {
            assert_eq!(Value::from(&longs[..]), Value::from(values), "{name}")
        }
        Elements::Utf8(strings) => assert_eq!(serde_json::json!(strings), Value::from(values)),
        other => {
            let numbers: Vec<f64> = values.iter().map(number).collect();
            assert_eq!(other.to_f64_vec().unwrap(), numbers, "{name}");
        }
    }
}

/// An array as the Java class `Describe` prints it.
pub fn describe(array: &NdArray) -> String {
    let elements = match &*array.elements_in(Order::RowMajor) {
        Elements::Utf8(strings) => strings
            .iter()
            .map(|string| hex::encode(string.as_bytes()))
            .collect::<Vec<_>>()
            .join(","),
        numbers => {
            let mut bytes = Vec::new();
            let write =
                |out: &mut DataOutput<'_>| out.with_little_endian(true, |o| numbers.write(o));
            DataOutput::append_to_vec(&mut bytes, write).unwrap();
            hex::encode(bytes)
        }
    };
    format!("{} {:?} {elements}", array.data_type(), array.shape())
}

/// The array that `Describe` printed, made without any of ND4J's formats.
pub fn from_description(description: &str) -> NdArray {
    let (name, rest) = description.split_once(' ').unwrap();
    let (shape, elements) = rest.rsplit_once(' ').unwrap();
    let shape: Vec<usize> = serde_json::from_str(shape).unwrap();
    if name == "UTF8" {
        let strings = elements.split(',').map(|string| hex::decode(string).unwrap().into());
        return NdArray::new(&shape, strings.collect::<Vec<RawString>>()).unwrap();
    }
    let (bytes, mut elements) =
        (hex::decode(elements).unwrap(), Elements::new(data_type(name)).unwrap());
    elements
        .refill(&mut DataInput::new(&bytes).little_endian(true), shape.iter().product())
        .unwrap();
    NdArray::new(&shape, elements).unwrap()
}

/// The lines that have `N` tab-separated columns. Java's logging has none.
pub fn rows<const N: usize>(text: &[u8]) -> Vec<[String; N]> {
    let lines = str::from_utf8(text).unwrap().lines();
    let columns = lines.map(|line| line.split('\t').map(String::from).collect::<Vec<_>>());
    let rows: Vec<[String; N]> = columns.filter_map(|columns| columns.try_into().ok()).collect();
    assert!(!rows.is_empty());
    rows
}
