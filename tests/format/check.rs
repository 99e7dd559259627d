//! Assertions that put one case through every entry point.

use std::fmt::Debug;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_dataoutput::{Config, Error, ErrorKind};

use crate::support::flaky;

/// Bytes from hex, which may have spaces.
pub fn unhex(text: &str) -> Vec<u8> {
    hex::decode(text.replace(' ', "")).unwrap()
}

/// Asserts that every way of writing `value` gives `bytes`.
#[track_caller]
pub fn writes<T: Serialize + ?Sized>(config: Config, value: &T, bytes: &[u8]) {
    assert_eq!(config.to_vec(&value).unwrap(), bytes, "to_vec");
    assert_eq!(config.serialized_size(&value).unwrap(), bytes.len(), "serialized_size");

    let mut appended = vec![0xee];
    config.append_to_vec(&mut appended, &value).unwrap();
    assert_eq!(appended, [&[0xee], bytes].concat(), "append_to_vec");

    for spare in [0, 64] {
        let mut buffer = vec![0xee; bytes.len() + spare];
        assert_eq!(config.to_slice(&mut buffer, &value).unwrap(), bytes.len(), "to_slice");
        assert_eq!(buffer, [bytes, &vec![0xee; spare]].concat(), "to_slice");
    }

    let mut streamed = Vec::new();
    config.to_writer(&mut streamed, &value).unwrap();
    assert_eq!(streamed, bytes, "to_writer");
}

/// Asserts that every way of reading `bytes` gives `value` and takes nothing that follows.
///
/// Values are compared by their `Debug` text, in which NaN equals NaN and -0.0 is not 0.0.
#[track_caller]
pub fn reads<T: DeserializeOwned + Debug>(config: Config, bytes: &[u8], value: &T) {
    let expected = format!("{value:?}");
    assert_eq!(format!("{:?}", config.from_slice::<T>(bytes).unwrap()), expected, "from_slice");

    let followed = [bytes, b"next"].concat();
    let (taken, rest) = config.take_from_slice::<T>(&followed).unwrap();
    assert_eq!((format!("{taken:?}"), rest), (expected.clone(), &b"next"[..]), "take_from_slice");

    let mut stream = followed.as_slice();
    let streamed: T = config.from_reader(&mut stream).unwrap();
    assert_eq!((format!("{streamed:?}"), stream), (expected.clone(), &b"next"[..]), "from_reader");

    if !bytes.is_empty() {
        let twice = bytes.repeat(2);
        let records = config.records::<T, _>(twice.as_slice());
        let records: Vec<_> = records.map(|record| format!("{:?}", record.unwrap())).collect();
        assert_eq!(records, [expected.as_str(); 2], "records");
    }
}

/// Asserts that `value` and `bytes` are each other's form under `config`.
#[track_caller]
pub fn both_ways_with<T: Serialize + DeserializeOwned + Debug>(
    config: Config,
    value: &T,
    bytes: &[u8],
) {
    writes(config, value, bytes);
    reads(config, bytes, value);
}

/// Asserts that `value` and `bytes` are each other's form.
#[track_caller]
pub fn both_ways<T: Serialize + DeserializeOwned + Debug>(value: &T, bytes: &[u8]) {
    both_ways_with(Config::new(), value, bytes);
}

/// The error that `bytes` give as a `T`, which must be alike from a slice and from a stream.
#[track_caller]
pub fn read_error_with<T: DeserializeOwned>(config: Config, bytes: &[u8]) -> Error {
    let sliced = config.from_slice::<T>(bytes).err().expect("from_slice should fail");
    let streamed: Result<T, _> = config.from_reader(flaky::short(bytes, 4099));
    let streamed = streamed.err().expect("from_reader should fail");
    assert_eq!(streamed.kind(), sliced.kind(), "{streamed} / {sliced}");
    assert!(sliced.offset().is_some() && streamed.offset().is_some(), "{streamed} / {sliced}");
    sliced
}

#[track_caller]
pub fn read_error<T: DeserializeOwned>(bytes: &[u8]) -> Error {
    read_error_with::<T>(Config::new(), bytes)
}

/// The error that writing `value` gives, which must be alike for every destination.
#[track_caller]
pub fn write_error_with<T: Serialize>(config: Config, value: &T) -> Error {
    let error = config.to_vec(value).expect_err("to_vec should fail");
    let mut kept = vec![1, 2, 3];
    let others = [
        config.append_to_vec(&mut kept, value).expect_err("append_to_vec should fail"),
        config.to_slice(&mut vec![0; 1 << 18], value).expect_err("to_slice should fail"),
        config.to_writer(std::io::sink(), value).expect_err("to_writer should fail"),
        config.serialized_size(value).expect_err("serialized_size should fail"),
    ];
    assert_eq!(kept, [1, 2, 3], "a failed append_to_vec changed the vector");
    for other in others {
        assert_eq!((other.kind(), other.path()), (error.kind(), error.path()), "{other} / {error}");
    }
    error
}

#[track_caller]
pub fn write_error<T: Serialize>(value: &T) -> Error {
    write_error_with(Config::new(), value)
}

/// Asserts the kind of an error, and that its text has each of `words`.
#[track_caller]
pub fn assert_error(error: &Error, kind: ErrorKind, words: &[&str]) {
    assert_eq!(error.kind(), kind, "{error}");
    assert_mentions(error, words);
}

#[track_caller]
pub fn assert_mentions(error: &Error, words: &[&str]) {
    let text = error.to_string();
    for word in words {
        assert!(text.contains(word), "{word:?} is not in {text:?}");
    }
}
