//! The tagged encoding is a stored format. These files, from `TaggedGoldens.java`, pin its bytes.

use std::collections::BTreeMap;
use std::fmt::Debug;

use indexmap::IndexMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use serde_dataoutput::{ErrorKind, tagged};

use crate::check::both_ways;
use crate::model::{Day, Point, Shape};
use crate::support::{self, damage, flaky};

fn golden(name: &str) -> Vec<u8> {
    support::read(&support::project_path(&format!("tests/golden/tagged_{name}.bin")))
}

#[track_caller]
fn pinned<T: Serialize + DeserializeOwned + Debug>(name: &str, value: T) {
    let java = golden(name);
    assert_eq!(hex::encode(tagged::to_vec(&value).unwrap()), hex::encode(&java));
    assert_eq!(format!("{:?}", tagged::from_slice::<T>(&java).unwrap()), format!("{value:?}"));

    damage::assert_survives(name, &java, 1 << 20, |bytes| {
        assert_eq!(tagged::from_slice::<T>(bytes).is_ok(), {
            let mut rest = bytes;
            tagged::from_reader::<T, _>(&mut rest).is_ok() && rest.is_empty()
        });
    });
    for at in damage::positions(java.len()) {
        assert_eq!(
            tagged::from_slice::<T>(&java[..at]).unwrap_err().kind(),
            ErrorKind::UnexpectedEnd
        );
        let failed = tagged::from_reader::<T, _>(flaky::failing(&java[..], at));
        assert_eq!(failed.unwrap_err().kind(), ErrorKind::Io);
        let failed = tagged::to_writer(flaky::failing(Vec::new(), at), &value);
        assert_eq!(failed.unwrap_err().kind(), ErrorKind::Io);
    }

    let read: T = tagged::from_reader(flaky::stuttering(&java[..], 1)).unwrap();
    let mut copy = flaky::stuttering(Vec::new(), 1);
    tagged::to_writer(&mut copy, &read).unwrap();
    assert_eq!(copy.inner, java);
}

#[test]
fn scalars() {
    let nulls = (None::<u8>, false, true, Some(None::<u8>), Some(Some(())));
    let unsigned = [0u128, 127, 128, 255, 256, 65535, 65536, 1 << 32, (1 << 64) - 1, 1 << 64];
    let signed = [-1i128, -128, -129, -32768, -32769, -(1 << 31) - 1, -(1 << 63), -(1 << 64)];
    let floats = (1.5f32, -0.0f64, f64::from_bits(0xfff8_0000_0000_0001));
    let strings = [String::new(), "a\0😀".into(), "x".repeat(31), "x".repeat(32), "é".repeat(100)];
    pinned("scalars", (nulls, unsigned, signed, floats, strings, '€'));
}

#[test]
fn arrays() {
    let (ints, longs) = (Vec::from_iter(0..64i32), Vec::from_iter(0..64i64));
    let (bytes, few) = (ByteBuf::from([0, 255]), vec![1i32, -1, 300]);
    pinned(
        "arrays",
        (
            bytes,
            vec![1u8, 254],
            vec![true, false],
            vec![0.5f32],
            vec![-2.0, 1e300],
            vec![-2i16; 64],
            ints,
            longs,
            few,
        ),
    );
}

#[test]
fn records() {
    #[derive(Debug, Serialize, Deserialize)]
    struct Record {
        id: u32,
        day: Day,
        shape: Shape,
        #[serde(skip_serializing_if = "Option::is_none")]
        note: Option<String>,
    }
    let polygon =
        Shape::Polygon { name: "p".into(), points: vec![Point { id: 1, layer: -2, weight: 0.5 }] };
    let records = vec![
        Record { id: 300, day: Day::Monday, shape: Shape::Circle(2.0), note: Some("a".into()) },
        Record { id: 5, day: Day::Monday, shape: Shape::Rectangle(3, 4), note: None },
        Record { id: 6, day: Day::Tuesday, shape: polygon, note: None },
    ];
    pinned("records", records);
}

#[test]
fn names() {
    let numbered = |count: u8| (0..count).map(|i| (format!("k{i}"), i)).collect::<IndexMap<_, _>>();
    let pairs = BTreeMap::from([((1u8, 2u8), String::from("pair"))]);
    pinned("names", (numbered(50), numbered(50), numbered(65), pairs));
}

#[test]
fn a_tagged_field_and_a_flattened_struct_inside_plain_bytes() {
    #[derive(Debug, Serialize, Deserialize)]
    struct Id {
        id: i32,
    }
    #[derive(Debug, Serialize, Deserialize)]
    struct Flat {
        #[serde(flatten)]
        inner: Id,
        more: bool,
    }
    #[derive(Debug, Serialize, Deserialize)]
    struct Outer(i16, #[serde(with = "tagged")] Id, Flat, String);

    let java = golden("inside_plain");
    both_ways(
        &Outer(7, Id { id: 1 }, Flat { inner: Id { id: 2 }, more: true }, "end".into()),
        &java,
    );
    damage::assert_survives("inside_plain", &java, 1 << 20, |bytes| {
        serde_dataoutput::from_slice::<Outer>(bytes)
    });
}
