//! The public face of the decoder.

use serde::de::Visitor;

use super::decoder::Decoder;
use crate::error::{Error, Result};
use crate::io::{DataInput, Source};
use crate::layout::Frame;

/// A [`serde::Deserializer`] on a [`DataInput`], with that input's [`Config`](crate::Config).
///
/// Use it to read derived values between Java's calls, or with a `DeserializeSeed`.
///
/// ```
/// use serde::Deserialize;
/// use serde_dataoutput::{Deserializer, io::DataInput};
///
/// let mut input = DataInput::new(&[0x8e, 0x01, 0x2c, 1, 0, 1, b'A']);
/// assert_eq!(input.read_vlong()?, 300);
/// assert_eq!(Option::deserialize(&mut Deserializer::new(&mut input))?, Some("A"));
/// input.expect_end()?;
/// # Ok::<(), serde_dataoutput::Error>(())
/// ```
#[derive(Debug)]
pub struct Deserializer<'a, 'de> {
    input: &'a mut DataInput<'de>,
}

impl<'a, 'de> Deserializer<'a, 'de> {
    /// Reads values from `input`, one after another.
    #[inline]
    pub fn new(input: &'a mut DataInput<'de>) -> Self {
        Self { input }
    }
}

macro_rules! forward {
    ($($method:ident($($argument:ident: $type:ty),*))*) => {$(
        #[inline]
        fn $method<V: Visitor<'de>>(self, $($argument: $type,)* visitor: V) -> Result<V::Value> {
            let (start, mut frame) = (self.input.position(), Frame::new(self.input.limits().depth));
            Decoder::new(self.input, &mut frame).$method($($argument,)* visitor).map_err(|error| error.at(start))
        }
    )*};
}

type Name = &'static str;

impl<'de> serde::Deserializer<'de> for &mut Deserializer<'_, 'de> {
    type Error = Error;

    forward! {
        deserialize_any() deserialize_ignored_any() deserialize_identifier()
        deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64() deserialize_i128()
        deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64() deserialize_u128()
        deserialize_bool() deserialize_f32() deserialize_f64() deserialize_char()
        deserialize_str() deserialize_string() deserialize_bytes() deserialize_byte_buf()
        deserialize_option() deserialize_unit() deserialize_seq() deserialize_map()
        deserialize_unit_struct(name: Name)
        deserialize_newtype_struct(name: Name)
        deserialize_tuple(len: usize)
        deserialize_tuple_struct(name: Name, len: usize)
        deserialize_struct(name: Name, fields: &'static [Name])
        deserialize_enum(name: Name, variants: &'static [Name])
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}
