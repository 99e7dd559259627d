//! The tagged encoding: any value at all, derived types, and serde's own buffering.
#![no_main]

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{self, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_dataoutput::tagged::{self, Tagged};
use serde_dataoutput_fuzz::model::{Day, Sample, Shape};
use serde_dataoutput_fuzz::nested::Node;
use serde_dataoutput_fuzz::{Case, damage_readable, read_every_way, round_trip};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some(case) = Case::new(input) else { return };
    let config = case.config();
    match case.form % 6 {
        0 => {
            let is_skipped = read_every_way::<Tagged<IgnoredAny>>(case, config).is_some();
            assert!(round_trip::<Tagged<Any>>(case, config).is_none() || is_skipped);
        }
        1 => drop(round_trip::<Tagged<Vec<Record>>>(case, config)),
        2 => drop(round_trip::<Tagged<Node>>(case, config)),
        3 => drop(read_every_way::<Tagged<Buffered>>(case, config)),
        4 => drop(round_trip::<Tagged<Arrays>>(case, config)),
        _ => from_plain(case),
    }
});

/// The plain samples lead to every type of the data model, which mutation alone would not spell.
fn from_plain(case: Case<'_>) {
    let Ok((sample, _)) = case.config().take_from_slice::<Sample>(case.bytes) else { return };
    // serde's `SystemTime` cannot be before 1970.
    let Ok(bytes) = tagged::to_vec_checked(&sample) else {
        return assert!(matches!(sample, Sample::Tags(..)), "{sample:?}");
    };
    let again: Sample = tagged::from_slice(&bytes).unwrap();
    assert_eq!(format!("{again:?}"), format!("{sample:?}"));
    damage_readable(case, &sample);
}

#[derive(Debug, Serialize, Deserialize)]
struct Record {
    id: u32,
    day: Day,
    shape: Shape,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
}

type Arrays = (
    serde_bytes::ByteBuf,
    Vec<u8>,
    Vec<bool>,
    Vec<f32>,
    Vec<f64>,
    Vec<i16>,
    Vec<i32>,
    Vec<i64>,
    [i32; 3],
);

#[derive(Debug, Deserialize)]
#[serde(untagged)]
#[allow(dead_code, reason = "the values are compared as they print")]
enum Buffered {
    Records(Vec<Record>),
    Flattened {
        id: i64,
        #[serde(flatten)]
        rest: BTreeMap<String, Buffered>,
    },
    Other(Any),
}

/// Whatever the bytes say. Integers of all widths are one kind, as they are to the encoding.
#[derive(Debug)]
enum Any {
    Null,
    Boolean(bool),
    Unsigned(u128),
    Negative(i128),
    Float(f32),
    Double(f64),
    Text(String),
    Bytes(Vec<u8>),
    SomeNull(Box<Any>),
    List(Vec<Any>),
    Map(Vec<(Any, Any)>),
}

impl Serialize for Any {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_none(),
            Self::Boolean(value) => value.serialize(serializer),
            Self::Unsigned(value) => value.serialize(serializer),
            Self::Negative(value) => value.serialize(serializer),
            Self::Float(value) => value.serialize(serializer),
            Self::Double(value) => value.serialize(serializer),
            Self::Text(text) => text.serialize(serializer),
            Self::Bytes(bytes) => serializer.serialize_bytes(bytes),
            Self::SomeNull(null) => serializer.serialize_some(null),
            Self::List(values) => values.serialize(serializer),
            Self::Map(entries) => serializer.collect_map(entries.iter().map(|(k, v)| (k, v))),
        }
    }
}

impl<'de> Deserialize<'de> for Any {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyVisitor)
    }
}

struct AnyVisitor;

macro_rules! visit {
    ($($method:ident($($value:ident: $type:ty)?) => $any:expr;)*) => {$(
        fn $method<E: de::Error>(self $(, $value: $type)?) -> Result<Any, E> {
            Ok($any)
        }
    )*};
}

fn signed(value: i128) -> Any {
    u128::try_from(value).map_or(Any::Negative(value), Any::Unsigned)
}

impl<'de> Visitor<'de> for AnyVisitor {
    type Value = Any;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("anything")
    }

    visit! {
        visit_unit() => Any::Null;
        visit_none() => Any::Null;
        visit_bool(value: bool) => Any::Boolean(value);
        visit_u64(value: u64) => Any::Unsigned(value.into());
        visit_u128(value: u128) => Any::Unsigned(value);
        visit_i64(value: i64) => signed(value.into());
        visit_i128(value: i128) => signed(value);
        visit_f32(value: f32) => Any::Float(value);
        visit_f64(value: f64) => Any::Double(value);
        visit_str(text: &str) => Any::Text(text.into());
        visit_bytes(bytes: &[u8]) => Any::Bytes(bytes.into());
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<Any, D::Error> {
        Ok(match Any::deserialize(deserializer)? {
            null @ (Any::Null | Any::SomeNull(_)) => Any::SomeNull(Box::new(null)),
            value => value,
        })
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut values: A) -> Result<Any, A::Error> {
        let values = std::iter::from_fn(|| values.next_element().transpose());
        values.collect::<Result<_, _>>().map(Any::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Any, A::Error> {
        let entries = std::iter::from_fn(|| entries.next_entry().transpose());
        entries.collect::<Result<_, _>>().map(Any::Map)
    }
}
