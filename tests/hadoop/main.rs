//! Hadoop's Writables and SequenceFiles, against bytes that Hadoop wrote.
#![cfg(feature = "std")]

#[path = "../support/mod.rs"]
mod support;

mod assorted;
mod maps;
#[cfg(feature = "sequence-file")]
mod sequence_file;
mod writables;

#[global_allocator]
static ALLOCATOR: support::allocation::Counting = support::allocation::Counting;

/// Asserts that `value` is what the vector `name` holds, by every way of reading and writing.
fn assert_is_vector<T>(name: &str, value: &T)
where
    T: serde::Serialize + serde::de::DeserializeOwned + PartialEq + std::fmt::Debug,
{
    let bytes = support::vector(&format!("hadoop/{name}.bin"));
    assert_eq!(serde_dataoutput::to_vec(value).unwrap(), bytes, "{name}");
    assert_reads_as(name, &bytes, value);
}

fn assert_reads_as<T>(name: &str, bytes: &[u8], value: &T)
where
    T: serde::Serialize + serde::de::DeserializeOwned + PartialEq + std::fmt::Debug,
{
    use serde_dataoutput::{from_reader, from_slice, tagged};

    assert_eq!(&from_slice::<T>(bytes).unwrap(), value);
    assert_eq!(&from_reader::<T, _>(support::flaky::stuttering(bytes, 1)).unwrap(), value);
    assert_eq!(&tagged::from_slice::<T>(&tagged::to_vec(value).unwrap()).unwrap(), value);
    assert_eq!(&serde_json::from_value::<T>(serde_json::to_value(value).unwrap()).unwrap(), value);
    assert!(support::damage::cuts(bytes).all(|cut| from_slice::<T>(cut).is_err()));
    support::damage::assert_survives(name, bytes, 1 << 18, |bytes| {
        (from_slice::<T>(bytes), from_reader::<T, _>(bytes))
    });
}
