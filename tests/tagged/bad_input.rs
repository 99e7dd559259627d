//! Bad tagged bytes are errors with a place, and take little memory.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_dataoutput::{Config, ErrorKind, tagged};
use serde_json::{Value, json};

use crate::support::allocation::peak_during;
use crate::support::damage;

fn error_of<T: serde::de::DeserializeOwned + std::fmt::Debug>(
    bytes: &[u8],
) -> serde_dataoutput::Error {
    let error = tagged::from_slice::<T>(bytes).unwrap_err();
    #[cfg(feature = "std")]
    {
        let streamed = tagged::from_reader::<T, _>(bytes).unwrap_err();
        assert_eq!(
            (streamed.kind(), streamed.offset(), streamed.path()),
            (error.kind(), error.offset(), error.path())
        );
    }
    error
}

#[test]
fn a_false_count_allocates_little() {
    for tag in [0x13, 0x15, 0x1f, 0x21, 0x22, 0x23] {
        let bytes = [tag, 0xff, 0xff, 0xff, 0xff, 0x07];
        let (error, peak) = peak_during(|| {
            error_of::<Vec<f64>>(&bytes);
            error_of::<IgnoredAny>(&bytes)
        });
        assert_eq!(error.kind(), ErrorKind::UnexpectedEnd);
        assert!(peak < 200_000, "{peak} bytes for tag {tag:#x}");
    }
}

#[test]
fn deep_nesting_is_refused_both_ways() {
    for unit in [&[0x23, 1][..], &[0x24, 0x80], &[0x25, 0x60], &[0x20]] {
        let bytes = unit.repeat(300_000);
        assert_eq!(error_of::<IgnoredAny>(&bytes).kind(), ErrorKind::LimitExceeded);
    }
    let shallow = Config::new().max_depth(3);
    for levels in 0..6 {
        let value = tagged::Tagged((0..levels).fold(json!(1), |inner, _| json!({ "a": inner })));
        let read =
            shallow.from_slice::<tagged::Tagged<Value>>(&serde_dataoutput::to_vec(&value).unwrap());
        assert_eq!((shallow.to_vec(&value).is_ok(), read.is_ok()), (levels <= 3, levels <= 3));
    }
}

#[test]
fn errors_name_the_field_and_offset() {
    #[derive(Debug, Deserialize)]
    #[allow(dead_code)]
    struct Order {
        items: Vec<u8>,
    }
    let bytes = tagged::to_vec(&json!([{ "items": [] }, { "items": [1, 256] }])).unwrap();
    let error = error_of::<Vec<Order>>(&bytes);
    assert_eq!((error.path().as_str(), error.offset()), ("[1].items[1]", Some(18)));

    for (bytes, offset) in [
        (&[0x00][..], 0),
        (&[0x23, 1, 0x2f], 2),
        (&[0x30], 0),
        (&[0x61, 0xff], 1),
        (&[0x24, 0x60, 0x00], 2),
    ] {
        let error = error_of::<Value>(bytes);
        assert_eq!(
            (error.kind(), error.offset()),
            (ErrorKind::InvalidData, Some(offset)),
            "{error}"
        );
    }
    assert_eq!(error_of::<(u8,)>(&[0x23, 2, 0x80, 0x80]).kind(), ErrorKind::InvalidData);
}

#[test]
fn a_number_is_not_taken_for_a_variant() {
    assert_eq!(error_of::<Result<(), ()>>(&[0x80]).kind(), ErrorKind::Custom);
}

#[test]
fn a_name_from_the_input_cannot_steer_a_terminal() {
    let bytes = tagged::to_vec(&json!({ "\u{1b}[2J": "x" })).unwrap();
    let error = error_of::<std::collections::BTreeMap<String, u8>>(&bytes);
    assert!(error.to_string().starts_with(r"in \u{1b}[2J at byte"), "{error}");
}

#[test]
fn cut_and_corrupt_values_are_survived() {
    let value = (
        json!({ "a": [1, -200, 0.5, null], "b": { "a": "é".repeat(20) } }),
        vec![1.5_f32; 3],
        Ok::<_, ()>(Some(())),
    );
    let bytes = tagged::to_vec(&value).unwrap();
    damage::assert_survives("tagged", &bytes, 1 << 20, |bytes| {
        let _ = tagged::from_slice::<IgnoredAny>(bytes);
        tagged::from_slice::<(Value, Vec<f32>, Result<Option<()>, ()>)>(bytes)
    });
}

#[test]
fn a_variant_is_named_by_a_string() {
    for name in [0x00, 0x01, 0x85, 0x23] {
        let bytes = [0x25, name, 0x00, 0x01];
        for error in [error_of::<IgnoredAny>(&bytes), error_of::<Result<(), ()>>(&bytes)] {
            assert_eq!((error.kind(), error.offset()), (ErrorKind::InvalidData, Some(1)));
        }
    }
    let named = [0x25, 0x62, b'O', b'k', 0x01];
    assert_eq!(tagged::from_slice::<Result<(), ()>>(&named).unwrap(), Ok(()));
}
