//! SystemDS's blocks and files, against bytes that five of its releases wrote.
#![cfg(feature = "std")]

#[path = "../support/mod.rs"]
mod support;

mod expected;
#[cfg(feature = "systemds-files")]
mod files;
mod frame_block;
#[cfg(any(feature = "ndarray", feature = "sprs"))]
mod interop;
mod matrix_block;
mod sparse_rows;

use std::fmt::Debug;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_dataoutput::{ErrorKind, Result, from_reader, to_slice, to_vec, to_writer};
use serde_json::Value;
use support::{damage, flaky};

#[global_allocator]
static ALLOCATOR: support::allocation::Counting = support::allocation::Counting;

/// The name and description of each vector of this `kind`.
fn vectors(kind: &str) -> Vec<(String, Value)> {
    expected::cases(&support::vector_path("systemds"), kind)
}

fn bytes_of(name: &str) -> Vec<u8> {
    support::vector(&format!("systemds/{name}.bin"))
}

#[track_caller]
fn assert_fails<T: Debug>(outcome: Result<T>, kind: ErrorKind, words: &str) {
    let error = outcome.expect_err(words);
    assert_eq!(error.kind(), kind, "{error}");
    assert!(error.to_string().contains(words), "{error}");
}

/// Asserts that `value` goes through every reader and writer, and that their failures come out.
fn assert_streams<T: Serialize + DeserializeOwned>(value: &T) {
    let bytes = to_vec(value).unwrap();
    assert_eq!(serde_dataoutput::serialized_size(value).unwrap(), bytes.len());
    let again = |read: Result<T>| to_vec(&read.unwrap()).unwrap();
    assert_eq!(again(from_reader(flaky::stuttering(&bytes[..], 3))), bytes);
    let mut exact = vec![0; bytes.len()];
    assert_eq!(to_slice(&mut exact, value).unwrap(), bytes.len());
    assert_eq!(exact, bytes);

    for position in damage::positions(bytes.len()) {
        assert_eq!(again(from_reader(flaky::interrupted(&bytes[..], position))), bytes);
        let failed = from_reader::<T, _>(flaky::failing(&bytes[..], position));
        assert_eq!(failed.err().map(|error| error.kind()), Some(ErrorKind::Io));
        assert_eq!(
            to_writer(flaky::failing(Vec::new(), position), value).unwrap_err().kind(),
            ErrorKind::Io
        );
        assert_eq!(
            to_slice(&mut exact[..position], value).unwrap_err().kind(),
            ErrorKind::BufferFull
        );
        let mut writer = flaky::interrupted(Vec::new(), position);
        to_writer(&mut writer, value).unwrap();
        assert_eq!(writer.inner, bytes);
    }
}
