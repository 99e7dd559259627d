//! Derived types that between them use the whole serde data model and the adapters.
//! `Model.java` has their layouts.

use std::collections::BTreeMap;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use half::{bf16, f16};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use serde_dataoutput::angel::GetLabelsPartResult;
use serde_dataoutput::{Config, JavaString, with};
use uuid::Uuid;

use crate::dice::{Dice, Random, random};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Marker;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Metres(pub f64);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Pair(pub i8, pub String);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Point {
    pub id: i32,
    pub layer: i16,
    pub weight: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Chain {
    pub link: u8,
    pub next: Option<Box<Chain>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Shape {
    Empty,
    Circle(f64),
    Rectangle(i32, i32),
    Polygon { name: String, points: Vec<Point> },
}

/// The start of Java's `DayOfWeek`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Day {
    Monday,
    Tuesday,
    Wednesday,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Grid {
    #[serde(with = "with::dim")]
    rows: i32,
    #[serde(with = "with::dim")]
    cols: i32,
    #[serde(with = "with::product")]
    cells: Vec<f64>,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Sample {
    Signed(bool, i8, i16, i32, i64, i128),
    Unsigned(u8, u16, u32, u64, u128),
    Floats(f32, f64, f16, bf16),
    Text(char, String, JavaString, ByteBuf, Vec<String>),
    NarrowArrays(Vec<bool>, Vec<i8>, Vec<u8>, Vec<i16>, Vec<char>),
    WideArrays(Vec<i32>, Vec<u64>, Vec<i128>),
    FloatArrays(Vec<f32>, Vec<f64>, Vec<f16>, [f32; 3]),
    Rows(Vec<Point>, Vec<Vec<(i32, f64)>>, Vec<()>),
    Maps(BTreeMap<i64, Option<String>>, IndexMap<String, Vec<f32>>),
    Wrappers((), Marker, Metres, Pair, Option<Option<bool>>, Chain),
    Shapes(Vec<Shape>),
    Counts(
        #[serde(with = "with::len_u8")] Vec<i32>,
        #[serde(with = "with::len_u16")] Vec<f64>,
        #[serde(with = "with::len_i16")] Vec<Shape>,
        #[serde(with = "with::len_i64")] ByteBuf,
        #[serde(with = "with::len_vint")] BTreeMap<i64, i8>,
        #[serde(with = "with::len_varint")] Vec<i16>,
    ),
    Strings(
        #[serde(with = "with::utf8")] String,
        #[serde(with = "with::chars")] String,
        #[serde(with = "with::text")] String,
        #[serde(with = "with::LenU16::<with::Utf8>")] String,
        #[serde(with = "with::LenVarint::<with::Chars>")] String,
        #[serde(with = "with::code_point")] char,
    ),
    Nulls(
        #[serde(with = "with::null_inverted")] Option<i32>,
        #[serde(with = "with::NullAsMinusOne::<with::Utf8>")] Option<String>,
        #[serde(with = "with::null_as_minus_one")] Option<Vec<i16>>,
        #[serde(with = "with::null_as_empty")] Option<Vec<i64>>,
    ),
    Integers(
        #[serde(with = "with::vint")] i32,
        #[serde(with = "with::vint")] i64,
        #[serde(with = "with::varint")] u32,
        #[serde(with = "with::varint")] i32,
        #[serde(with = "with::varint")] u64,
        #[serde(with = "with::zigzag")] i32,
        #[serde(with = "with::zigzag")] i64,
    ),
    Tags(
        with::Magic<u32, 0xcafe_babe>,
        #[serde(with = "with::tag_u8")] Shape,
        #[serde(with = "with::by_name")] Shape,
        #[serde(with = "with::ByName::<with::Text>")] Day,
        #[serde(with = "with::uuid")] Uuid,
        #[serde(with = "with::epoch_millis")] SystemTime,
    ),
    SharedCounts(GetLabelsPartResult, Grid),
}

random! { d;
    for Metres => Self(d.roll());
    for Pair => Self(d.roll(), d.roll());
    for Point => Self { id: d.roll(), layer: d.roll(), weight: d.roll() };
    for Chain => Self { link: d.roll(), next: d.roll() };
    for Shape => match d.below(4) {
        0 => Self::Empty,
        1 => Self::Circle(d.roll()),
        2 => Self::Rectangle(d.roll(), d.roll()),
        _ => Self::Polygon { name: d.roll(), points: d.roll() },
    };
    for Day => [Self::Monday, Self::Tuesday, Self::Wednesday][d.below(3)];
    for Uuid => Self::from_u128(d.roll());
    for SystemTime => match d.roll::<i64>() {
        millis @ ..0 => UNIX_EPOCH - Duration::from_millis(millis.unsigned_abs()),
        millis => UNIX_EPOCH + Duration::from_millis(millis.unsigned_abs()),
    };
    for GetLabelsPartResult => {
        let count = d.length();
        Self::new(d.several(count), d.several(count)).unwrap()
    };
    for Grid => {
        let (rows, cols) = (d.below(6), d.below(6));
        Self { rows: rows as i32, cols: cols as i32, cells: d.several(rows * cols) }
    };
    for Sample => match d.below(17) {
        0 => Self::Signed(d.roll(), d.roll(), d.roll(), d.roll(), d.roll(), d.roll()),
        1 => Self::Unsigned(d.roll(), d.roll(), d.roll(), d.roll(), d.roll()),
        2 => Self::Floats(d.roll(), d.roll(), d.roll(), d.roll()),
        3 => Self::Text(d.roll(), d.roll(), d.roll(), d.roll(), d.roll()),
        4 => Self::NarrowArrays(d.roll(), d.roll(), d.roll(), d.roll(), d.roll()),
        5 => Self::WideArrays(d.roll(), d.roll(), d.roll()),
        6 => Self::FloatArrays(d.roll(), d.roll(), d.roll(), d.roll()),
        7 => Self::Rows(d.roll(), d.roll(), d.roll()),
        8 => Self::Maps(d.roll(), d.roll()),
        9 => Self::Wrappers((), Marker, d.roll(), d.roll(), d.roll(), d.roll()),
        10 => Self::Shapes(d.roll()),
        11 => Self::Counts(d.roll(), d.roll(), d.roll(), d.roll(), d.roll(), d.roll()),
        12 => Self::Strings(d.roll(), d.roll(), d.roll(), d.roll(), d.roll(), d.code_point(5)),
        13 => Self::Nulls(d.roll(), d.roll(), d.roll(), non_empty(d.roll())),
        14 => Self::Integers(d.roll(), d.roll(), d.roll(), d.roll(), d.roll(), d.roll(), d.roll()),
        15 => Self::Tags(with::Magic::new(), d.roll(), d.roll(), d.roll(), d.roll(), d.roll()),
        _ => Self::SharedCounts(d.roll(), d.roll()),
    };
}

fn non_empty(list: Vec<i64>) -> Option<Vec<i64>> {
    (!list.is_empty()).then_some(list)
}

/// Asserts that `samples` write as `java`, and that `java` reads as them from a slice and a stream.
pub fn assert_agrees_with_java(config: Config, samples: &[Sample], java: &[u8]) {
    let mut streamed = config.records::<Sample, _>(java);
    let mut rest = java;
    for (index, sample) in samples.iter().enumerate() {
        // Text compares NaNs as equal; their bits are compared by writing them again.
        let expected = format!("{sample:?}");
        let (sliced, after) = config.take_from_slice::<Sample>(rest).expect(&expected);
        let bytes = &rest[..rest.len() - after.len()];
        assert_eq!(config.to_vec(sample).unwrap(), bytes, "value {index}: {expected}");
        for read in [sliced, streamed.next().unwrap().unwrap()] {
            assert_eq!(format!("{read:?}"), expected, "value {index}");
            assert_eq!(
                serde_dataoutput::to_vec(&read).unwrap(),
                bytes,
                "value {index}: {expected}"
            );
        }
        rest = after;
    }
    assert!(rest.is_empty() && streamed.next().is_none(), "Java wrote more values");
}
