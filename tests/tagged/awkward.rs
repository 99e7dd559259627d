//! The types that binary serde formats get wrong. Each must round-trip in the tagged encoding, and
//! `to_vec_checked` must either carry it in plain bytes or refuse it.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt::Debug;
use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_dataoutput::{from_slice, tagged, to_vec, to_vec_checked};
use serde_json::json;

#[derive(Debug, PartialEq)]
enum Plain {
    Carried,
    Refused,
}
use Plain::{Carried, Refused};

#[track_caller]
fn check<T: Serialize + DeserializeOwned + PartialEq + Debug>(plain: Plain, value: T) {
    let bytes = tagged::to_vec(&value).unwrap();
    assert_eq!(tagged::from_slice::<T>(&bytes).unwrap(), value);
    assert_eq!(tagged::to_vec_checked(&value).unwrap(), bytes);
    #[cfg(feature = "std")]
    {
        let mut sent = Vec::new();
        tagged::to_writer(&mut sent, &value).unwrap();
        assert_eq!(sent, bytes);
        assert_eq!(tagged::from_reader::<T, _>(&sent[..]).unwrap(), value);
    }
    assert_eq!(serde_dataoutput::serialized_size(&tagged::Tagged(&value)).unwrap(), bytes.len());
    match to_vec_checked(&value) {
        Ok(bytes) => assert_eq!((Carried, from_slice::<T>(&bytes).unwrap()), (plain, value)),
        Err(error) => assert_eq!(Refused, plain, "{error}"),
    }
}

macro_rules! types {
    ($($item:item)*) => {$(#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)] $item)*};
}

types! {
    struct Point { x: i32, y: i32 }
    struct Marker;
    struct Meters(f64);
    struct Pair(u8, String);
    struct Empty {}
    enum External { Unit, New(Option<i8>), Tuple(i8, String), Bare(), Struct { a: Vec<u16> } }
    #[serde(untagged)]
    enum Untagged { Nothing, Number(i64), Text(String), Address { ip: IpAddr }, Pair(bool, f32), Many(Vec<External>) }
    #[serde(tag = "type")]
    enum Internal { Unit, New(Point), Map(BTreeMap<String, i32>), Struct { at: SocketAddr, bytes: Vec<u8>, inner: Option<Option<u8>> } }
    #[serde(tag = "t", content = "c")]
    enum Adjacent { Unit, New(u64), Tuple(char, ()), Struct { point: Point } }
}

#[test]
fn the_data_model() {
    check(Carried, (Marker, Meters(-0.5), Pair(200, "é".into()), Empty {}, ()));
    check(Carried, (i128::MIN, u128::MAX, -1_i128, 5_u128, i64::MIN, u64::MAX, f32::INFINITY));
    check(
        Carried,
        (Some(None::<u8>), Some(Some(())), None::<()>, Some(Marker), Some(Some(Some(1)))),
    );
    check(Carried, (vec![(); 3], [1_u16; 32], vec![vec![true, false]], vec![half::f16::ONE; 70]));
    check(Carried, (Duration::new(5, 6), 1..9, Ok::<_, ()>(1), BTreeSet::from_iter(0..100_u64)));
    check(Carried, BTreeMap::from([((1, 'a'), None), ((2, 'b'), Some(vec![1.5_f32]))]));
    check(
        Carried,
        HashMap::from([(None, 1), (Some("k".to_owned()), 2), (Some("k".repeat(300)), 3)]),
    );
    check(Refused, '😀');
    check(Refused, "\0😀".repeat(20_000));
    assert!(tagged::from_slice::<f64>(&tagged::to_vec(&f64::NAN).unwrap()).unwrap().is_nan());
}

fn externals() -> Vec<External> {
    use External::*;
    vec![
        Unit,
        New(None),
        New(Some(-1)),
        Tuple(1, String::new()),
        Bare(),
        Struct { a: (0..80).collect() },
    ]
}

#[test]
fn every_enum_representation() {
    check(Carried, externals());
    for value in [
        Untagged::Nothing,
        Untagged::Number(-300),
        Untagged::Text("1".into()),
        Untagged::Address { ip: [10, 0, 0, 1].into() },
        Untagged::Pair(true, 0.1),
        Untagged::Many(externals()[..4].to_vec()),
    ] {
        check(Refused, value);
    }
    for value in [
        Internal::Unit,
        Internal::New(Point { x: 1, y: 2 }),
        Internal::Map([("a".into(), 1)].into()),
        Internal::Struct { at: ([1, 2, 3, 4], 80).into(), bytes: vec![0, 255], inner: Some(None) },
    ] {
        check(Refused, value);
    }
    for value in [
        Adjacent::Unit,
        Adjacent::New(u64::MAX),
        Adjacent::Tuple('x', ()),
        Adjacent::Struct { point: Point { x: 0, y: -1 } },
    ] {
        check(Refused, value);
    }
}

#[test]
fn flatten_needs_no_annotation() {
    types! {
        struct Inner { ip: IpAddr, by_id: BTreeMap<u32, String>, kind: External }
        struct Outer { id: u8, #[serde(flatten)] inner: Inner, #[serde(flatten)] point: Option<Point> }
        struct Numbered { name: String, #[serde(flatten)] rest: BTreeMap<i32, bool> }
        struct Extra { #[serde(flatten)] shape: Internal, #[serde(skip_serializing_if = "Option::is_none")] note: Option<String> }
    }
    let inner = Inner {
        ip: "::1".parse().unwrap(),
        by_id: [(70_000, "x".into())].into(),
        kind: External::Unit,
    };
    let outer = Outer { id: 1, inner, point: None };
    check(Carried, (7_i16, vec![outer.clone(); 3], 8_i16));
    check(
        Carried,
        Numbered { name: "n".into(), rest: [(-1, true), (0, false), (900, true)].into() },
    );
    check(Carried, Extra { shape: Internal::Unit, note: None });

    let bytes = to_vec(&outer).unwrap();
    assert_eq!(bytes[..4], i32::MIN.to_be_bytes());
    assert_eq!(bytes[4..], tagged::to_vec(&outer).unwrap());
}

#[test]
fn skips_and_defaults() {
    types! {
        struct Sparse {
            #[serde(default, skip_serializing_if = "Option::is_none")] a: Option<u8>,
            #[serde(default, skip_serializing_if = "Vec::is_empty")] b: Vec<u8>,
            #[serde(skip)] c: u8,
            #[serde(alias = "dd", alias = "aa")] d: u8,
        }
        enum Gapped { #[serde(skip)] #[allow(dead_code)] A, B, C }
    }
    check(Carried, Sparse { a: None, b: vec![], c: 0, d: 4 });
    check(Refused, Gapped::B);
    check(Refused, Gapped::C);
}

#[test]
fn dynamic_values() {
    check(Refused, json!({ "a": [1, -2, 3.5, null, "x", { "b": true }], "": {}, "big": u64::MAX }));
    check(Refused, rust_decimal::Decimal::new(-123_456, 3));
    check(
        Refused,
        serde_json::Value::from_iter((0..3000).map(|n| json!({ format!("key{n}"): n, "same": n }))),
    );
}

#[test]
fn strings_and_bytes_are_borrowed() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct View<'a> {
        text: &'a str,
        raw: &'a [u8],
        #[serde(borrow)]
        keys: BTreeMap<&'a str, u8>,
    }
    let view = View { text: "a\0😀", raw: b"\xff", keys: [("text", 1), ("é", 2)].into() };
    assert_eq!(tagged::from_slice::<View>(&tagged::to_vec(&view).unwrap()).unwrap(), view);
}

#[test]
fn old_data_reads_into_a_changed_type() {
    types! {
        enum OldKind { A, Gone { why: String }, B }
        struct Old { dropped: Vec<Point>, kinds: Vec<OldKind>, count: u8, at: Point, old_name: bool }
        enum NewKind { B, Added, A, #[serde(other)] Unknown }
        struct New { at: Option<Point>, count: i64, #[serde(default)] added: u8, maybe: Option<u8>, kinds: Vec<NewKind>, #[serde(alias = "old_name")] new_name: bool }
    }
    let at = Point { x: 3, y: 4 };
    let kinds = vec![OldKind::A, OldKind::Gone { why: "x".into() }, OldKind::B];
    // The names `x` and `y` are spelled inside the field that the new type passes over.
    let old = Old { dropped: vec![at.clone()], kinds, count: 200, at: at.clone(), old_name: true };
    let kinds = vec![NewKind::A, NewKind::Unknown, NewKind::B];
    let new = New { at: Some(at), count: 200, added: 0, maybe: None, kinds, new_name: true };
    assert_eq!(tagged::from_slice::<New>(&tagged::to_vec(&old).unwrap()).unwrap(), new);
}

#[test]
fn one_field_can_be_tagged_and_adapters_do_nothing_there() {
    use serde_dataoutput::with;
    types! {
        struct Adapted { #[serde(with = "with::len_u8")] ids: Vec<i8> }
        struct Bare { ids: Vec<i8> }
        struct Row { before: i16, #[serde(with = "tagged")] value: Untagged, after: i16 }
    }
    let ids = vec![1; 300];
    assert_eq!(
        tagged::to_vec(&Adapted { ids: ids.clone() }).unwrap(),
        tagged::to_vec(&Bare { ids }).unwrap()
    );

    let row = Row { before: 1, value: Untagged::Number(5), after: 2 };
    assert_eq!(to_vec(&row).unwrap(), [0, 1, 0x85, 0, 2]);
    assert_eq!(serde_json::to_value(&row).unwrap(), json!({ "before": 1, "value": 5, "after": 2 }));
    check(Carried, row);
}

#[test]
fn bytes_read_as_a_sequence() {
    use serde_dataoutput::tagged::from_slice;

    let bytes = [0x22, 2, 7, 200];
    assert_eq!(from_slice::<Vec<u8>>(&bytes).unwrap(), [7, 200]);
    assert_eq!(from_slice::<[u8; 2]>(&bytes).unwrap(), [7, 200]);
    assert_eq!(from_slice::<Vec<i32>>(&bytes).unwrap(), [7, 200]);
    assert!(from_slice::<[u8; 1]>(&bytes).is_err());
}
