//! `to_vec_checked` refuses what would not read back, and nothing else.

use std::collections::{BTreeMap, BinaryHeap, HashMap, HashSet};

use serde_dataoutput::{Config, Result, from_slice, tagged, to_vec, to_vec_checked, with};

#[track_caller]
fn assert_refused(bytes: Result<Vec<u8>>, path: &str, words: &str) {
    let error = bytes.unwrap_err();
    assert_eq!(error.path(), path, "{error}");
    assert!(error.message().contains(words), "{error}");
}

#[test]
fn skipped_nones_and_empties_get_javas_bytes() {
    macro_rules! twins {
        ($($(#[$adapter:meta])? $field:ident: $type:ty, $is_empty:literal;)*) => {types! {
            #[derive(Default)]
            struct Skipping { $(#[serde(skip_serializing_if = $is_empty)] $(#[$adapter])? $field: $type,)* last: i8 }
            #[derive(Default)]
            struct Whole { $($(#[$adapter])? $field: $type,)* last: i8 }
        }};
    }
    twins! {
        option: Option<i64>, "Option::is_none";
        text: String, "String::is_empty";
        list: Vec<f64>, "Vec::is_empty";
        map: BTreeMap<u8, u8>, "BTreeMap::is_empty";
        #[serde(with = "serde_bytes")] bytes: Vec<u8>, "Vec::is_empty";
        #[serde(with = "with::text")] hadoop: String, "String::is_empty";
        #[serde(with = "with::null_inverted")] inverted: Option<u8>, "Option::is_none";
        #[serde(with = "with::null_as_minus_one")] minus_one: Option<Vec<u8>>, "Option::is_none";
        #[serde(with = "with::null_as_empty")] empty: Option<String>, "Option::is_none";
    }
    let skipping =
        vec![Skipping::default(), Skipping { text: "a".into(), last: 9, ..Skipping::default() }];
    let whole = vec![Whole::default(), Whole { text: "a".into(), last: 9, ..Whole::default() }];
    assert_eq!(to_vec_checked(&skipping).unwrap(), to_vec(&whole).unwrap());
    let native = Config::new().little_endian(true);
    assert_eq!(native.to_vec_checked(&skipping).unwrap(), native.to_vec(&whole).unwrap());
    assert_refused(to_vec(&skipping), "[0].option", "to_vec_checked");
}

#[test]
fn skipped_fields_are_filled_in_variants_and_recursive_types() {
    types! {
        struct Node { #[serde(skip_serializing_if = "Option::is_none")] next: Option<Box<Node>>, id: u8 }
        enum Shape { Dot, Line { #[serde(default, skip_serializing_if = "Vec::is_empty")] via: Vec<u8> } }
    }
    let chain = Node { next: Some(Box::new(Node { next: None, id: 2 })), id: 1 };
    assert_eq!(to_vec_checked(&chain).unwrap(), [1, 0, 2, 1]);
    assert_eq!(to_vec_checked(&Shape::Line { via: vec![] }).unwrap(), [0, 0, 0, 1, 0, 0, 0, 0]);
}

#[test]
fn other_skipped_values_are_refused() {
    fn is_five(value: &Option<u8>) -> bool {
        *value == Some(5)
    }
    fn is_zero(value: &u8) -> bool {
        *value == 0
    }
    types! {
        struct Five { #[serde(skip_serializing_if = "is_five")] a: Option<u8> }
        struct Zero { #[serde(skip_serializing_if = "is_zero")] a: u8, b: Option<u8> }
    }
    assert_refused(to_vec_checked(&Five { a: Some(5) }), "a", "would read back as `None`");
    assert_refused(to_vec_checked(&Zero { a: 0, b: Some(0) }), "a", "tagged");
}

#[test]
fn a_skipped_variant_is_caught() {
    types! {
        enum Level { #[serde(skip)] A, B, C }
        struct Log { levels: Vec<Level> }
    }
    assert!(matches!(from_slice(&to_vec(&Level::B).unwrap()), Ok(Level::C)));
    assert_refused(
        to_vec_checked(&Log { levels: vec![Level::B] }),
        "levels[0]",
        "`B` would read back as the variant `C`",
    );
    assert_refused(to_vec_checked(&Log { levels: vec![Level::C] }), "levels[0]", "tagged");
}

#[test]
fn one_sided_skips_are_caught() {
    types! {
        struct Unwritten { #[serde(skip_serializing, default)] a: u8, b: Option<u8> }
        struct Unread { #[serde(skip_deserializing)] a: u8, b: u8 }
        // Its bytes read back, and write again, as they were.
        struct Swapped { #[serde(skip_serializing)] a: u8, #[serde(skip_deserializing)] b: u8 }
        struct Outer<T> { inner: T }
    }
    let unwritten = Outer { inner: Unwritten { a: 7, b: Some(0) } };
    assert_refused(to_vec_checked(&unwritten), "inner.a", "skip_serializing");
    assert_refused(tagged::to_vec_checked(&unwritten), "inner.a", "skip_serializing");
    let unread = Outer { inner: Unread { a: 1, b: 2 } };
    assert_refused(to_vec_checked(&unread), "inner.a", "skip_deserializing");
    assert_refused(
        tagged::to_vec_checked(&unread),
        "inner.a",
        "the u8 1 would read back as the u8 0",
    );
    assert_refused(to_vec_checked(&Swapped { a: 5, b: 0 }), "b", "skip_deserializing");
}

#[test]
fn a_skip_in_a_tuple_struct_is_caught() {
    types! {
        struct Two(
            #[serde(default, skip_serializing_if = "Option::is_none")] Option<u8>,
            #[serde(default, skip_serializing_if = "Option::is_none")] Option<u8>,
        );
    }
    assert_refused(to_vec_checked(&(Two(None, Some(1)), 0_u8)), "0", "tuple struct");
    assert_refused(tagged::to_vec_checked(&Two(None, Some(1))), "", "tuple struct");
    assert_eq!(to_vec_checked(&Two(Some(1), Some(2))).unwrap(), [1, 1, 1, 2]);
}

#[test]
fn enums_that_need_names_are_sent_to_tagged() {
    types! {
        #[serde(untagged)] enum Untagged { N(i32) }
        #[serde(tag = "type")] enum Internal { A { x: i32 } }
        struct Row<T> { id: i32, value: T }
    }
    assert_refused(to_vec_checked(&Row { id: 1, value: Untagged::N(1) }), "value", "`tagged`");
    assert_refused(
        to_vec_checked(&Row { id: 1, value: Internal::A { x: 1 } }),
        "value",
        "`tagged`",
    );
}

#[test]
fn overlapping_untagged_variants_are_caught() {
    types! {
        #[serde(untagged)] enum Width { Narrow(u8), Wide(u32) }
        #[serde(untagged)] enum Fields { Short { a: u8 }, Long { a: u8, b: u8 } }
        #[serde(untagged)] enum Same { A(String), B(String) }
    }
    assert_refused(
        tagged::to_vec_checked(&vec![Width::Wide(300), Width::Wide(1)]),
        "[1]",
        "untagged",
    );
    assert_refused(tagged::to_vec_checked(&vec![Fields::Long { a: 1, b: 2 }]), "[0]", "untagged");
    assert_refused(tagged::to_vec_checked(&Same::B("x".into())), "", "untagged");
    assert!(tagged::to_vec_checked(&Same::A("x".into())).is_ok());
}

#[test]
fn lossy_adapters_are_caught() {
    types! {
        struct Row { #[serde(with = "with::null_as_empty")] ids: Option<Vec<u8>> }
    }
    assert_refused(
        to_vec_checked(&Row { ids: Some(vec![]) }),
        "ids",
        "`Some` would read back as `None`",
    );
}

#[test]
fn there_is_no_false_alarm() {
    types! {
        struct Aliased { #[serde(alias = "a", alias = "z")] m: u8, #[serde(skip)] cache: u8, n: serde_dataoutput::JavaString }
    }
    let sets: HashMap<u16, HashSet<String>> =
        (0..50).map(|n| (n, (0..n).map(|m| m.to_string()).collect())).collect();
    let nans = (f64::NAN, vec![-f32::NAN], [f32::from_bits(0x7f80_0001)]);
    let value = (
        sets,
        nans,
        BinaryHeap::from_iter([3, 1, 4, 1, 5, 9, 2, 6]),
        Aliased { m: 1, cache: 2, n: vec![0xd800].into() },
    );
    assert_eq!(to_vec_checked(&value).unwrap(), to_vec(&value).unwrap());
    assert_eq!(tagged::to_vec_checked(&value).unwrap(), tagged::to_vec(&value).unwrap());
    assert!(Config::new().canonical_nan(true).to_vec_checked(&value).is_ok());
}
