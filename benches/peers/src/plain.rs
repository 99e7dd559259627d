//! The serde formats that, like the plain encoding, write no names: bincode, postcard and bitcode.
//!
//! Both bincodes are set to big-endian integers of fixed width, which is the work that Java's layout
//! asks for. postcard and bitcode have no such setting and run as they are.

use std::time::SystemTime;

use bincode1::Options;
use bincode2::config::{BigEndian, Configuration, Fixint};
use half::f16;
use serde::{Serialize, de::DeserializeOwned};

use crate::data::*;
use crate::stand_ins::{LevelByName, Utf16};
use crate::{Codec, Stream, last};

/// A type for which the serde peers have been compiled.
pub trait Workload: Serialize + DeserializeOwned + Clone + PartialEq {
    fn codecs() -> Vec<Codec<Self>>;
    fn streams() -> Vec<Stream<Self>>;
}

macro_rules! workloads {
    ($($type:ty),* $(,)?) => {$(
        impl Workload for $type {
            #[inline(never)]
            fn codecs() -> Vec<Codec<Self>> {
                codecs()
            }

            #[inline(never)]
            fn streams() -> Vec<Stream<Self>> {
                streams()
            }
        }
    )*};
}

workloads! {
    Vec<u8>, Vec<bool>, Vec<i16>, Vec<f16>, Vec<i32>, Vec<f32>, Vec<i64>, Vec<f64>,
    Vec<i128>, Vec<char>, Vec<String>, Vec<(i32, f64)>, Vec<Vec<i32>>,
    Vec<Vec<(i32, f64)>>,
    Vec<Option<i32>>, Vec<[f32; 3]>, Vec<[u8; 32]>, Vec<[f64; 16]>,
    Vec<Trade>, Vec<Point>, Vec<Log>, Vec<Wide>, Vec<Profile>, Vec<Order>, Vec<Event>, Vec<Level>,
    Vec<Field<Vec<i32>>>, Vec<Field<Vec<f64>>>, Vec<Field<String>>, Vec<Field<Utf16>>,
    Vec<Field<Option<i32>>>, Vec<Field<Option<Vec<i32>>>>, Vec<Field<i64>>, Vec<Field<u64>>,
    Vec<Field<Event>>, Vec<Field<LevelByName>>, Vec<Field<char>>, Vec<Field<Uuid>>,
    Vec<Field<SystemTime>>, Labels, Weights, Counts, Queue, Box<[f64]>,
    i64, String, Trade, Log, Wide, Order, Event,
}

fn bincode1() -> impl Options {
    bincode1::options().with_big_endian().with_fixint_encoding().allow_trailing_bytes()
}

const BINCODE2: Configuration<BigEndian, Fixint> =
    bincode2::config::standard().with_big_endian().with_fixed_int_encoding();

fn codecs<T: Serialize + DeserializeOwned>() -> Vec<Codec<T>> {
    use bincode2::serde as bincode2;
    vec![
        Codec {
            name: "bincode 1",
            to_vec: |value| bincode1().serialize(value).unwrap(),
            append: Some(|value, out| bincode1().serialize_into(out, value).unwrap()),
            to_slice: Some(|value, out| bincode1().serialize_into(out, value).unwrap()),
            size: Some(|value| bincode1().serialized_size(value).unwrap() as usize),
            from_slice: |bytes| bincode1().deserialize(bytes).unwrap(),
        },
        Codec {
            name: "bincode 2",
            to_vec: |value| bincode2::encode_to_vec(value, BINCODE2).unwrap(),
            append: Some(|value, out| {
                bincode2::encode_into_std_write(value, out, BINCODE2).unwrap();
            }),
            to_slice: Some(|value, out| {
                bincode2::encode_into_slice(value, out, BINCODE2).unwrap();
            }),
            size: None,
            from_slice: |bytes| bincode2::decode_from_slice(bytes, BINCODE2).unwrap().0,
        },
        Codec {
            name: "postcard",
            to_vec: |value| postcard::to_allocvec(value).unwrap(),
            append: Some(|value, out| {
                postcard::to_io(value, out).unwrap();
            }),
            to_slice: Some(|value, out| {
                postcard::to_slice(value, out).unwrap();
            }),
            size: Some(|value| postcard::experimental::serialized_size(value).unwrap()),
            from_slice: |bytes| postcard::from_bytes(bytes).unwrap(),
        },
        Codec {
            name: "bitcode",
            to_vec: |value| bitcode::serialize(value).unwrap(),
            append: None,
            to_slice: None,
            size: None,
            from_slice: |bytes| bitcode::deserialize(bytes).unwrap(),
        },
    ]
}

fn streams<T: Serialize + DeserializeOwned>() -> Vec<Stream<T>> {
    use bincode2::serde as bincode2;
    vec![
        Stream {
            name: "bincode 1",
            write: |values, sink| {
                for value in values {
                    bincode1().serialize_into(&mut *sink, value).unwrap();
                }
            },
            read: |source, count| {
                last((0..count).map(|_| bincode1().deserialize_from(&mut *source).unwrap()))
            },
        },
        Stream {
            name: "bincode 2",
            write: |values, sink| {
                for value in values {
                    bincode2::encode_into_std_write(value, sink, BINCODE2).unwrap();
                }
            },
            read: |source, count| {
                last((0..count).map(|_| bincode2::decode_from_std_read(source, BINCODE2).unwrap()))
            },
        },
    ]
}

/// Reads what a [`Codec`] wrote for `Vec<Log>`, without copying the strings.
pub type BorrowLogs = fn(&[u8]) -> Vec<LogRef<'_>>;

/// In the order of [`Workload::codecs`].
pub fn log_borrowers() -> [BorrowLogs; 4] {
    [
        |bytes| bincode1().deserialize(bytes).unwrap(),
        |bytes| bincode2::serde::borrow_decode_from_slice(bytes, BINCODE2).unwrap().0,
        |bytes| postcard::from_bytes(bytes).unwrap(),
        |bytes| bitcode::deserialize(bytes).unwrap(),
    ]
}
