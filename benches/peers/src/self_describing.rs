//! The serde formats that, like the tagged encoding, write names: MessagePack and CBOR.

use serde::{Serialize, de::DeserializeOwned};

use crate::data::{Counts, Event, Log, Order, Profile, Trade, Wide};
use crate::{Codec, Stream, last};

/// A type for which rmp-serde, with field names, and ciborium have been compiled, in that order.
pub trait Described: Serialize + DeserializeOwned + Clone + PartialEq {
    fn described() -> [(Codec<Self>, Stream<Self>); 2];
}

macro_rules! described {
    ($($type:ty),* $(,)?) => {$(
        impl Described for $type {
            #[inline(never)]
            fn described() -> [(Codec<Self>, Stream<Self>); 2] {
                [message_pack(), cbor()]
            }
        }
    )*};
}

described! {
    Vec<Log>, Vec<Trade>, Vec<Wide>, Vec<Order>, Vec<Profile>, Vec<Event>, Vec<f64>, Counts, Log,
    serde_json::Value,
}

fn message_pack<T: Serialize + DeserializeOwned>() -> (Codec<T>, Stream<T>) {
    let codec = Codec {
        name: "rmp-serde",
        to_vec: |value| rmp_serde::to_vec_named(value).unwrap(),
        append: Some(|value, out| rmp_serde::encode::write_named(out, value).unwrap()),
        to_slice: None,
        size: None,
        from_slice: |bytes| rmp_serde::from_slice(bytes).unwrap(),
    };
    let stream = Stream {
        name: codec.name,
        write: |values, sink| {
            values.iter().for_each(|value| rmp_serde::encode::write_named(sink, value).unwrap());
        },
        read: |source, count| last((0..count).map(|_| rmp_serde::from_read(&mut *source).unwrap())),
    };
    (codec, stream)
}

fn cbor<T: Serialize + DeserializeOwned>() -> (Codec<T>, Stream<T>) {
    let codec = Codec {
        name: "ciborium",
        to_vec: |value| {
            let mut out = Vec::new();
            ciborium::into_writer(value, &mut out).unwrap();
            out
        },
        append: Some(|value, out| ciborium::into_writer(value, out).unwrap()),
        to_slice: None,
        size: None,
        from_slice: |bytes| ciborium::from_reader(bytes).unwrap(),
    };
    let stream = Stream {
        name: codec.name,
        write: |values, sink| {
            values.iter().for_each(|value| ciborium::into_writer(value, &mut *sink).unwrap());
        },
        read: |source, count| {
            last((0..count).map(|_| ciborium::from_reader(&mut *source).unwrap()))
        },
    };
    (codec, stream)
}
