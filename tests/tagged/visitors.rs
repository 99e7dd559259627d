//! What a visitor is told, whichever source the bytes come from.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{DeserializeOwned, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_dataoutput::{Config, tagged, tagged::Tagged};
use serde_json::{Value, json};

/// A map's size hint before each key, and before its end.
struct Hints(Vec<Option<usize>>);

impl<'de> Visitor<'de> for Hints {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        loop {
            self.0.push(map.size_hint());
            if map.next_entry::<IgnoredAny, IgnoredAny>()?.is_none() {
                return Ok(self);
            }
        }
    }
}

impl<'de> Deserialize<'de> for Hints {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self(Vec::new()))
    }
}

fn hints(value: &impl Serialize) -> Vec<Option<usize>> {
    tagged::from_slice::<Hints>(&tagged::to_vec(value).unwrap()).unwrap().0
}

#[test]
fn a_map_of_scalars_in_a_slice_is_counted_once() {
    let scalars = json!([null, true, 0, -1, 200, 70_000, i64::MIN, 0.5, "", "\0".repeat(200)]);
    // Up to 64 keys are names, and more are strings.
    for len in [0, 1, 64, 65, 500] {
        let values = scalars.as_array().unwrap().iter().cycle();
        let map: BTreeMap<_, _> = (0..len).map(|key| key.to_string()).zip(values).collect();
        assert_eq!(hints(&map), [vec![Some(len)], vec![None; len]].concat());
    }
    assert_eq!(hints(&BTreeMap::from([(u128::MAX, 0.5_f32), (0, 0.0)]))[0], Some(2));
}

#[test]
fn a_map_whose_end_is_out_of_sight_has_no_hint() {
    assert_eq!(hints(&json!({ "a": 1, "b": {} }))[0], None);
    assert_eq!(hints(&json!({ "a": 1, "b": [] }))[0], None);
    assert_eq!(hints(&BTreeMap::from([(0, Ok::<u8, u8>(1))]))[0], None);
    let bytes = tagged::to_vec(&json!({ "a": 1 })).unwrap();
    assert_eq!(tagged::from_reader::<Hints, _>(&bytes[..]).unwrap().0[0], None);
}

/// From the end of a slice, from its middle and from a reader, in both byte orders.
fn assert_reads<T: DeserializeOwned + PartialEq + fmt::Debug>(
    value: &impl Serialize,
    expected: Option<T>,
) {
    for config in [Config::new(), Config::new().little_endian(true)] {
        let bytes = config.to_vec(&Tagged(value)).unwrap();
        let followed = [&bytes[..], &[0xa5; 8]].concat();
        for read in [
            config.from_slice(&bytes),
            config.take_from_slice(&followed).map(|(value, _)| value),
            config.from_reader(&bytes[..]),
        ] {
            assert_eq!(read.ok().map(|Tagged::<T>(value)| value), expected, "{bytes:02x?}");
        }
    }
}

#[test]
fn an_integer_reads_as_every_type_that_holds_it() {
    let edges = (0..=64).flat_map(|bits| [-1, 0].map(|step| (1_i128 << bits) + step));
    for value in edges.flat_map(|edge| [edge, -1 - edge]) {
        assert_reads(&value, i8::try_from(value).ok());
        assert_reads(&value, u8::try_from(value).ok());
        assert_reads(&value, i32::try_from(value).ok());
        assert_reads(&value, i64::try_from(value).ok());
        assert_reads(&value, u64::try_from(value).ok());
        assert_reads(&value, Some(value));
    }
}

#[test]
fn a_name_is_spelled_once_whether_it_comes_as_a_key_or_as_a_field() {
    #[derive(Serialize)]
    struct Record {
        first: u8,
        second: u8,
    }

    for len in [0, 14, 15, 16, 31, 32, 47, 48, 64] {
        let others: BTreeMap<_, _> = (0..len).map(|key| (format!("key {key}"), key)).collect();
        let record = Record { first: 1, second: 2 };
        let value =
            (&others, json!({ "first": 0 }), &record, json!({ "second": 3 }), &record, &others);
        let bytes = tagged::to_vec(&value).unwrap();
        for name in ["first", "second"] {
            let spellings = bytes.windows(name.len()).filter(|&text| text == name.as_bytes());
            assert_eq!(spellings.count(), 1, "{name} after {len} keys");
        }
        assert_reads::<Value>(&value, serde_json::to_value(&value).ok());
    }
}
