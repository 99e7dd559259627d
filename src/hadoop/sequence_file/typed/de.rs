//! Reading a key or value.

use serde::de::value::BytesDeserializer;
use serde::de::{Deserialize, Deserializer, Visitor};

use super::{Declined, mismatch};
use crate::hadoop::class::Class;
use crate::hadoop::text::{as_utf8, read_vint_len};
use crate::io::DataInput;
use crate::{Error, ErrorKind, Result};

#[inline(always)]
pub(in super::super) fn decode<'de, T: Deserialize<'de>>(
    class: Option<Class>,
    bytes: &'de [u8],
) -> Result<T> {
    if let Some(class) = class {
        match T::deserialize(Outermost { class, bytes }) {
            Ok(value) => return Ok(value),
            Err(Declined::Plain) => {}
            Err(Declined::StandsFor(own)) => {
                return Err(mismatch(ErrorKind::InvalidData, class, own));
            }
            Err(Declined::Failed(error)) => return Err(error),
        }
    }
    crate::from_slice(bytes)
}

/// What follows the length in `bytes`, which must be exactly one `Text`.
#[inline(always)]
pub(super) fn text_body(bytes: &[u8]) -> Result<&[u8]> {
    match bytes {
        [len @ 0..=127, body @ ..] if usize::from(*len) == body.len() => Ok(body),
        _ => long_text_body(bytes),
    }
}

fn long_text_body(bytes: &[u8]) -> Result<&[u8]> {
    let len = read_all(bytes, |input| {
        let len = read_vint_len(input)?;
        input.read_slice(len).map(<[u8]>::len)
    })?;
    Ok(&bytes[bytes.len() - len..])
}

#[inline]
fn read_all<T>(bytes: &[u8], read: impl FnOnce(&mut DataInput<'_>) -> Result<T>) -> Result<T> {
    let mut input = DataInput::new(bytes);
    let value = read(&mut input)?;
    input.expect_end()?;
    Ok(value)
}

#[cold]
fn not_utf8() -> Error {
    Error::invalid_data("the Text is not UTF-8; read it as a `hadoop::Text`, which keeps any bytes")
}

struct Outermost<'de> {
    class: Class,
    bytes: &'de [u8],
}

macro_rules! stand_for {
    ($($method:ident: $own:ident,)*) => {$(
        #[inline(always)]
        fn $method<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Declined> {
            Err(Declined::unless_same(self.class, Class::$own))
        }
    )*};
}

macro_rules! integers {
    ($($method:ident: $own:ident,)*) => {$(
        #[inline(always)]
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Declined> {
            match self.class {
                Class::VInt => visitor.visit_i32(read_all(self.bytes, |it| it.read_vint())?),
                Class::VLong => visitor.visit_i64(read_all(self.bytes, |it| it.read_vlong())?),
                class => Err(Declined::unless_same(class, Class::$own)),
            }
        }
    )*};
}

impl<'de> Deserializer<'de> for Outermost<'de> {
    type Error = Declined;

    #[inline(always)]
    fn is_human_readable(&self) -> bool {
        false
    }

    #[inline(always)]
    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Declined> {
        Err(Declined::Plain)
    }

    serde::forward_to_deserialize_any! {
        i128 u128 char option seq tuple tuple_struct map struct enum identifier ignored_any
    }

    stand_for! {
        deserialize_unit: Null,
        deserialize_bool: Boolean,
        deserialize_i8: Byte,
        deserialize_u8: Byte,
        deserialize_i16: Short,
        deserialize_u16: Short,
        deserialize_f32: Float,
        deserialize_f64: Double,
    }

    integers! {
        deserialize_i32: Int,
        deserialize_u32: Int,
        deserialize_i64: Long,
        deserialize_u64: Long,
    }

    #[inline(always)]
    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Declined> {
        match self.class {
            Class::Text => {
                visitor.visit_borrowed_str(as_utf8(text_body(self.bytes)?).ok_or_else(not_utf8)?)
            }
            Class::Utf8 => Err(Declined::Plain),
            _ => Err(Declined::StandsFor(Class::Text)),
        }
    }

    #[inline(always)]
    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Declined> {
        self.deserialize_str(visitor)
    }

    #[inline(always)]
    fn deserialize_bytes<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Declined> {
        match self.class {
            Class::Text => visitor.visit_borrowed_bytes(text_body(self.bytes)?),
            class => Err(Declined::unless_same(class, Class::Bytes)),
        }
    }

    #[inline(always)]
    fn deserialize_byte_buf<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Declined> {
        self.deserialize_bytes(visitor)
    }

    #[inline(always)]
    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Declined> {
        self.deserialize_unit(visitor)
    }

    #[inline(always)]
    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Declined> {
        if self.class == Class::Text && Class::from_simple_name(name) == Some(Class::Text) {
            // The commonest class of all is worth a shorter way than the plain encoding's.
            return visitor.visit_newtype_struct(BytesDeserializer::new(text_body(self.bytes)?));
        }
        Err(Declined::named(self.class, name))
    }
}
