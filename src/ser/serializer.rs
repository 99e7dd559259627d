//! The public face of the encoder.

use serde::Serialize;

use super::compound::{Fields, Map, Sequence};
use super::encoder::Encoder;
use super::mode::Configured;
use crate::error::{Error, Result};
use crate::io::DataOutput;
use crate::layout::Frame;

/// A [`serde::Serializer`] on a [`DataOutput`], with that output's [`Config`](crate::Config).
///
/// Use it to put derived values between Java's calls, or where a library wants a serializer.
///
/// ```
/// use serde::Serialize;
/// use serde_dataoutput::{Serializer, io::DataOutput};
///
/// let mut bytes = Vec::new();
/// DataOutput::append_to_vec(&mut bytes, |out| {
///     out.write_vlong(300)?;
///     Some("A").serialize(&mut Serializer::new(out))
/// })?;
/// assert_eq!(bytes, [0x8e, 0x01, 0x2c, 1, 0, 1, b'A']);
/// # Ok::<(), serde_dataoutput::Error>(())
/// ```
#[derive(Debug)]
pub struct Serializer<'a, 'o> {
    out: &'a mut DataOutput<'o>,
    frame: Frame,
}

impl<'a, 'o> Serializer<'a, 'o> {
    /// Writes values to `out`, one after another.
    #[inline]
    pub fn new(out: &'a mut DataOutput<'o>) -> Self {
        Self { frame: Frame::new(out.config.limits.depth), out }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encoder(&mut self) -> Encoder<'_, 'o, Configured> {
        self.frame = Frame::new(self.frame.depth);
        Encoder::new(self.out, &mut self.frame, Configured)
    }
}

macro_rules! forward {
    ($($method:ident$(<$value:ident>)?($($argument:ident: $type:ty),*) -> $ok:ident;)*) => {$(
        #[inline]
        fn $method$(<$value: Serialize + ?Sized>)?(self, $($argument: $type),*) -> Result<Self::$ok> {
            self.encoder().$method($($argument),*)
        }
    )*};
}

type Name = &'static str;

impl<'s, 'o> serde::Serializer for &'s mut Serializer<'_, 'o> {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Sequence<'s, 'o, Configured>;
    type SerializeMap = Map<'s, 'o, Configured>;
    type SerializeTuple = Fields<'s, 'o, Configured>;
    type SerializeTupleStruct = Self::SerializeTuple;
    type SerializeTupleVariant = Self::SerializeTuple;
    type SerializeStruct = Self::SerializeTuple;
    type SerializeStructVariant = Self::SerializeTuple;

    forward! {
        serialize_bool(value: bool) -> Ok;
        serialize_i8(value: i8) -> Ok;
        serialize_i16(value: i16) -> Ok;
        serialize_i32(value: i32) -> Ok;
        serialize_i64(value: i64) -> Ok;
        serialize_i128(value: i128) -> Ok;
        serialize_u8(value: u8) -> Ok;
        serialize_u16(value: u16) -> Ok;
        serialize_u32(value: u32) -> Ok;
        serialize_u64(value: u64) -> Ok;
        serialize_u128(value: u128) -> Ok;
        serialize_f32(value: f32) -> Ok;
        serialize_f64(value: f64) -> Ok;
        serialize_char(value: char) -> Ok;
        serialize_str(value: &str) -> Ok;
        serialize_bytes(value: &[u8]) -> Ok;
        serialize_none() -> Ok;
        serialize_some<T>(value: &T) -> Ok;
        serialize_unit() -> Ok;
        serialize_unit_struct(name: Name) -> Ok;
        serialize_unit_variant(name: Name, index: u32, variant: Name) -> Ok;
        serialize_newtype_struct<T>(name: Name, value: &T) -> Ok;
        serialize_newtype_variant<T>(name: Name, index: u32, variant: Name, value: &T) -> Ok;
        serialize_seq(len: Option<usize>) -> SerializeSeq;
        serialize_map(len: Option<usize>) -> SerializeMap;
        serialize_tuple(len: usize) -> SerializeTuple;
        serialize_tuple_struct(name: Name, len: usize) -> SerializeTuple;
        serialize_tuple_variant(name: Name, index: u32, variant: Name, len: usize) -> SerializeTuple;
        serialize_struct(name: Name, len: usize) -> SerializeTuple;
        serialize_struct_variant(name: Name, index: u32, variant: Name, len: usize) -> SerializeTuple;
    }

    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, items: I) -> Result<()> {
        self.encoder().collect_seq(items)
    }

    fn collect_map<K: Serialize, V: Serialize, I: IntoIterator<Item = (K, V)>>(
        self,
        entries: I,
    ) -> Result<()> {
        self.encoder().collect_map(entries)
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}
