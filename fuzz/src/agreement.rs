//! Every way to read a serde type must give one answer, and so must every way to write it.

use std::fmt::Debug;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_dataoutput::{Config, ErrorKind, Result, tagged};

use crate::{Case, within};

/// A byte of input can become an enum value or a node of a tree, in a vector that is still growing.
const EXPANSION: usize = 2048;

/// Both must fail, or both give values that print alike. Printing makes NaN equal to itself.
#[track_caller]
pub fn assert_same_outcome<T: Debug>(left: &Result<T>, right: &Result<T>) {
    match (left, right) {
        (Ok(left), Ok(right)) => assert_eq!(format!("{left:?}"), format!("{right:?}")),
        (Err(left), Err(right)) => _ = (left.to_string(), right.to_string()),
        _ => panic!("{left:?} against {right:?}"),
    }
}

/// Reads the value at the start of the case from a slice, a reader, `records` and `explain`.
pub fn read_every_way<T: DeserializeOwned + Debug>(case: Case<'_>, config: Config) -> Option<T> {
    let (bytes, budget) = (case.bytes, case.budget(EXPANSION));
    let sliced = within(budget, || config.take_from_slice::<T>(bytes))
        .map(|(value, rest)| (value, bytes.len() - rest.len()));
    if let Err(error) = &sliced {
        assert!(error.offset() <= Some(bytes.len() as u64), "{error}");
    }

    let mut reader = case.stuttering(bytes);
    let streamed = within(budget, || config.from_reader::<T, _>(&mut reader));
    assert_same_outcome(&sliced, &streamed.map(|value| (value, bytes.len() - reader.inner.len())));

    let mut records = config.records::<T, _>(case.stuttering(bytes));
    match within(budget, || records.next()) {
        Some(first) => {
            assert_same_outcome(&sliced, &first.map(|value| (value, records.position() as usize)));
        }
        None => assert!(bytes.is_empty()),
    }

    let used = sliced.as_ref().map_or(bytes, |&(_, len)| &bytes[..len]);
    if case.option(2) {
        let explanation = config.explain::<T>(used);
        assert_eq!(explanation.error().is_none(), sliced.is_ok(), "{explanation}");
        _ = explanation.to_string();
    }
    sliced.ok().map(|(value, _)| value)
}

/// Writes `value` to a vector, slices that fit and that do not, a writer and nowhere.
pub fn write_every_way<T: Serialize>(case: Case<'_>, config: Config, value: &T) -> Result<Vec<u8>> {
    let bytes = config.to_vec(value).inspect_err(|error| {
        assert!(config.serialized_size(value).is_err(), "only to_vec fails: {error}");
        assert!(config.to_writer(std::io::sink(), value).is_err(), "only to_vec fails: {error}");
    })?;
    assert_eq!(config.serialized_size(value).unwrap(), bytes.len());

    let (place, _) = case.edits[0];
    let mut appended = Vec::with_capacity(1 + place % (bytes.len() + 2));
    appended.push(0xa5);
    config.append_to_vec(&mut appended, value).unwrap();
    assert_eq!(appended.split_first(), Some((&0xa5, &bytes[..])));

    let mut tight = vec![0xa5; bytes.len()];
    assert_eq!(config.to_slice(&mut tight, value).unwrap(), bytes.len());
    assert_eq!(tight, bytes);
    if let Some(len) = place.checked_rem(bytes.len()) {
        let error = config.to_slice(&mut vec![0; len], value).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::BufferFull, "{error}");
    }

    let mut writer = case.stuttering(Vec::new());
    config.to_writer(&mut writer, value).unwrap();
    assert_eq!(writer.inner, bytes);
    Ok(bytes)
}

/// What reads must write, and then read as the same value. Returns it with its bytes.
pub fn round_trip<T: Serialize + DeserializeOwned + Debug>(
    case: Case<'_>,
    config: Config,
) -> Option<(T, Vec<u8>)> {
    let value: T = read_every_way(case, config)?;
    let bytes = write_every_way(case, config, &value).expect("what was read can be written");
    let again: T = config.from_slice(&bytes).expect("what was written can be read");
    assert_eq!(format!("{again:?}"), format!("{value:?}"));
    assert_eq!(config.to_vec(&again).unwrap(), bytes);
    Some((value, bytes))
}

/// Reads the human-readable shape of `value`, sound and then damaged. Returns what the latter gave.
pub fn damage_readable<T: Serialize + DeserializeOwned>(case: Case<'_>, value: &T) -> Option<T> {
    let bytes = tagged::to_vec(value).expect("the tagged encoding carries every value");
    tagged::from_slice::<T>(&bytes).expect("what was written can be read");
    let damaged = case.damaged(bytes);
    within(Case { bytes: &damaged, ..case }.budget(EXPANSION), || tagged::from_slice(&damaged)).ok()
}
