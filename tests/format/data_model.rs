//! Each type of the serde data model beside the hex that Java wrote for it.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use half::{bf16, f16};
use serde_bytes::ByteBuf;
use serde_dataoutput::JavaString;

use crate::check::{both_ways, unhex};
use crate::model::{Chain, Marker, Metres, Pair, Point, Shape};

const POINT: Point = Point { id: 1, layer: -2, weight: 0.5 };

fn java_rows() -> HashMap<&'static str, Vec<u8>> {
    let rows = include_str!("../golden/data_model.txt").lines();
    let rows = rows.map(|row| row.split_once(' ').unwrap_or((row, "")));
    rows.map(|(name, hex)| (name, unhex(hex))).collect()
}

macro_rules! table {
    ($($name:ident: $value:expr,)*) => {
        $(#[test]
        fn $name() {
            both_ways(&$value, &java_rows()[stringify!($name)]);
        })*

        #[test]
        fn every_row_of_java_is_tested() {
            assert_eq!(java_rows().len(), [$(stringify!($name)),*].len());
        }
    };
}

table! {
    bool: (false, true),
    i8: i8::MIN,
    i16: -2i16,
    i32: -0x0102_0304i32,
    i64: i64::MIN + 1,
    i128: -2i128,
    u8: 200u8,
    u16: 0xfffeu16,
    u32: 0x8000_0001u32,
    u64: 0xf102_0304_0506_0708u64,
    u128: (1u128 << 64) + 2,
    usize: (5usize, -5isize),
    f32: (-1.5f32, f32::from_bits(1), f32::INFINITY),
    f64: (std::f64::consts::PI, -0.0f64, f64::from_bits(0x7ff8 << 48)),
    f16: f16::from_f32(1.5),
    bf16: bf16::from_f32(1.5),
    char: ('\0', 'é', '€', '\u{ffff}'),
    string: ["", "plain", "Привет", "a\0😀"].map(String::from),
    java_string: JavaString::from(vec![0x61, 0xd83d, 0x62]),
    bytes: ByteBuf::from([0, 1, 255]),
    none: None::<i32>,
    some: Some(7i32),
    some_none: Some(None::<i32>),
    unit: (),
    unit_struct: Marker,
    newtype_struct: Metres(2.5),
    tuple: (1u8, String::from("two"), 3i64),
    tuple_struct: Pair(-1, "x".into()),
    array: [1i16, 2, 3],
    named_struct: POINT,
    recursive_struct: Chain { link: 1, next: Some(Box::new(Chain { link: 2, next: None })) },
    empty_seq: Vec::<f64>::new(),
    seq: vec![10i32, -20, 30],
    seq_of_strings: vec![String::from("a"), String::new()],
    seq_of_seqs: vec![vec![(4i32, 0.25f64)], vec![]],
    seq_of_units: vec![(); 5],
    set: BTreeSet::from([9i64, 1]),
    map: BTreeMap::from([(String::from("a"), 1i64), (String::from("bé"), -2)]),
    unit_variant: Shape::Empty,
    newtype_variant: Shape::Circle(2.0),
    tuple_variant: Shape::Rectangle(3, 4),
    struct_variant: Shape::Polygon { name: "p".into(), points: vec![POINT] },
}
