//! A field whose type is a [`Writable`]: it reads and writes itself with Java's calls.
//!
//! The calls go straight to the input or output, and obey its [`Config`](crate::Config). Any other
//! format, and the tagged encoding, sees the `Writable`'s bytes as one byte string.
//!
//! It needs this crate's own serializer and deserializer: behind a wrapper such as `erased-serde` it
//! is an [`Unsupported`](crate::ErrorKind::Unsupported) error.

use serde::{Deserializer, Serialize, Serializer, de};

use crate::io::{RawRead, RawWrite, Writable};
use crate::layout::Adapter;

/// Writes the field.
#[inline]
pub fn serialize<T: Writable, S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error> {
    let write = RawWrite(&|out| value.write(out));
    if serializer.is_human_readable() {
        write.serialize(serializer)
    } else {
        serializer.serialize_newtype_struct(Adapter::Writable.marker(), &write)
    }
}

/// Reads the field.
#[inline]
pub fn deserialize<'de, T: Writable, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    let mut value = None;
    let visitor = RawRead(&mut |input| T::read(input).map(|read| value = Some(read)));
    if deserializer.is_human_readable() {
        deserializer.deserialize_byte_buf(visitor)?;
    } else {
        deserializer.deserialize_newtype_struct(Adapter::Writable.marker(), visitor)?;
    }
    value.ok_or_else(|| de::Error::custom("the deserializer gave no bytes to the `Writable`"))
}
