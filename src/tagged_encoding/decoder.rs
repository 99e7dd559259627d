//! Reading one value by its tag.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use serde::de::{Deserializer, Visitor};

use super::access::{self, Enum};
use super::tag;
use crate::bulk::Primitive;
use crate::error::{Error, Fault, Result};
use crate::io::{Count, Source, Text};
use crate::layout::one_deeper;

/// Room for so many names spares a small value the table's first doublings.
const USUAL_NAMES: usize = 16;

/// Reads one whole tagged value, which has its own table of names.
pub(crate) fn read<'de, S: Source<'de>, T>(
    source: &mut S,
    depth: usize,
    visit: impl FnOnce(Decoder<'_, 'de, S>) -> Result<T>,
) -> Result<T> {
    visit(Decoder::next(source, &mut Names::default(), depth)?)
}

#[derive(Default)]
pub(super) struct Names<'de> {
    pub(super) texts: Vec<Cow<'de, str>>,
    /// The number of the name read last.
    pub(super) last: Option<usize>,
}

/// A value whose tag has been read.
pub(crate) struct Decoder<'a, 'de, S> {
    pub(super) source: &'a mut S,
    pub(super) names: &'a mut Names<'de>,
    pub(super) depth: usize,
    pub(super) tag: u8,
}

impl<'a, 'de, S: Source<'de>> Decoder<'a, 'de, S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn next(source: &'a mut S, names: &'a mut Names<'de>, depth: usize) -> Result<Self> {
        Ok(Self { tag: source.number()?, source, names, depth })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn fault(&self, fault: Fault) -> Error {
        S::fault(fault, self.source.position().saturating_sub(1))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn nested(self) -> Result<Self> {
        let depth = one_deeper(self.depth)?;
        Ok(Self { depth, ..self })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn note(&mut self, meaning: &str) {
        if S::OBSERVED {
            self.source.note(format_args!("{meaning}"));
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn shown<T: Primitive>(self, value: T) -> T {
        if S::OBSERVED {
            self.source.note(format_args!("{value:?}"));
        }
        value
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn number<T: Primitive>(self) -> Result<T> {
        self.source.number().map(|value| self.shown(value))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn count(&mut self) -> Result<usize> {
        Count::Varint.read(self.source).inspect(|&len| self.source.note_count(len))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn visit_number<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.tag {
            small @ tag::SMALL_INT.. => {
                visitor.visit_u64(self.shown(small - tag::SMALL_INT).into())
            }
            tag::U8 => visitor.visit_u64(self.number::<u8>()?.into()),
            tag::U16 => visitor.visit_u64(self.number::<u16>()?.into()),
            tag::U32 => visitor.visit_u64(self.number::<u32>()?.into()),
            tag::U64 => visitor.visit_u64(self.number()?),
            tag::I8 => visitor.visit_i64(self.number::<i8>()?.into()),
            tag::I16 => visitor.visit_i64(self.number::<i16>()?.into()),
            tag::I32 => visitor.visit_i64(self.number::<i32>()?.into()),
            tag::I64 => visitor.visit_i64(self.number()?),
            _ => self.deserialize_any(visitor),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn visit_name<V: Visitor<'de>>(self, number: usize, visitor: V) -> Result<V::Value> {
        let Some(name) = self.names.texts.get(number) else {
            return Err(self.fault(Fault::UnknownName(number)));
        };
        self.names.last = Some(number);
        if S::OBSERVED {
            self.source.note(format_args!("name {name:?}"));
        }
        match name {
            Cow::Borrowed(name) => visitor.visit_borrowed_str(name),
            Cow::Owned(name) => visitor.visit_str(name),
        }
    }

    /// Reads the tag after `VARIANT`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn variant_name_tag(&mut self) -> Result<u8> {
        match self.source.number()? {
            name @ (tag::SHORT_NAME..=tag::LAST_SHORT_STRING
            | tag::NEW_NAME
            | tag::NAME
            | tag::STRING) => Ok(name),
            _ => Err(Error::invalid_data("a variant's name is not a string")
                .at(self.source.position().saturating_sub(1))),
        }
    }

    /// The number of a name that does not fit its tag.
    #[inline(never)]
    fn long_name(&mut self) -> Result<usize> {
        if self.tag == tag::NAME {
            return Count::Varint.read(self.source);
        }
        if self.names.texts.is_empty() {
            self.names.texts = Vec::with_capacity(USUAL_NAMES);
        }
        let len = Count::U8.read(self.source)?;
        self.names.texts.push(Text::Standard.read(self.source, len)?.into_cow());
        Ok(self.names.texts.len() - 1)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn visit_struct<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        if self.tag == tag::MAP {
            access::visit_map(self, fields, visitor)
        } else {
            self.deserialize_any(visitor)
        }
    }

    /// `expected` is the length of a tuple struct.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn visit_list<V: Visitor<'de>>(
        self,
        expected: usize,
        visitor: V,
    ) -> Result<V::Value> {
        match self.tag {
            tag::LIST | tag::FIRST_ARRAY..=tag::LAST_ARRAY => {
                access::visit_list(self, expected, visitor)
            }
            tag::BYTES => {
                access::visit_list(Self { tag: tag::ARRAY + tag::U8, ..self }, expected, visitor)
            }
            _ => self.deserialize_any(visitor),
        }
    }
}

macro_rules! integers {
    ($($method:ident)*) => {$(
        #[inline]
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            self.visit_number(visitor)
        }
    )*};
}

impl<'de, S: Source<'de>> Deserializer<'de> for Decoder<'_, 'de, S> {
    type Error = Error;

    /// The typed methods take their usual tags themselves, and leave the rest to this one.
    #[inline(never)]
    fn deserialize_any<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value> {
        match self.tag {
            tag::NULL => {
                self.note("null");
                visitor.visit_unit()
            }
            tag::FALSE | tag::TRUE => self.deserialize_bool(visitor),
            tag::I8..=tag::U64 | tag::SMALL_INT.. => self.deserialize_i64(visitor),
            tag::I128 => visitor.visit_i128(self.number()?),
            tag::U128 => visitor.visit_u128(self.number()?),
            tag::F32 => visitor.visit_f32(self.number()?),
            tag::F64 => visitor.visit_f64(self.number()?),
            tag::SOME => self.deserialize_option(visitor),
            tag::STRING | tag::SHORT_STRING..=tag::LAST_SHORT_STRING => {
                self.deserialize_str(visitor)
            }
            tag::SHORT_NAME..=tag::LAST_SHORT_NAME => self.deserialize_identifier(visitor),
            tag::NEW_NAME | tag::NAME => {
                let number = self.long_name()?;
                self.visit_name(number, visitor)
            }
            tag::BYTES => self.deserialize_bytes(visitor),
            tag::LIST | tag::FIRST_ARRAY..=tag::LAST_ARRAY => self.deserialize_seq(visitor),
            tag::MAP => self.deserialize_map(visitor),
            tag::VARIANT => access::visit_map(self, &[], visitor),
            unknown => Err(self.fault(Fault::UnknownTag(unknown))),
        }
    }

    serde::forward_to_deserialize_any!(i128 u128 char unit unit_struct ignored_any);

    integers!(deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64);
    integers!(deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64);

    #[inline]
    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.tag {
            flag @ (tag::FALSE | tag::TRUE) => visitor.visit_bool(self.shown(flag == tag::TRUE)),
            _ => self.deserialize_any(visitor),
        }
    }

    #[inline]
    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if self.tag == tag::F32 {
            visitor.visit_f32(self.number()?)
        } else {
            self.deserialize_any(visitor)
        }
    }

    #[inline]
    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if self.tag == tag::F64 {
            visitor.visit_f64(self.number()?)
        } else {
            self.deserialize_any(visitor)
        }
    }

    #[inline]
    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let len = match self.tag {
            short @ tag::SHORT_STRING..=tag::LAST_SHORT_STRING => {
                usize::from(short - tag::SHORT_STRING)
            }
            tag::STRING => Count::Varint.read(self.source)?,
            _ => return self.deserialize_any(visitor),
        };
        Text::Standard.visit(self.source, len, visitor)
    }

    #[inline]
    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_str(visitor)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.tag {
            short @ tag::SHORT_NAME..=tag::LAST_SHORT_NAME => {
                self.visit_name(usize::from(short - tag::SHORT_NAME), visitor)
            }
            _ => self.deserialize_any(visitor),
        }
    }

    /// A `&[u8]` is written as a sequence and read as bytes.
    fn deserialize_bytes<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value> {
        if self.tag != tag::BYTES && self.tag != tag::ARRAY + tag::U8 {
            return self.deserialize_any(visitor);
        }
        let len = self.count()?;
        self.source.visit_bytes(len, visitor)
    }

    fn deserialize_byte_buf<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_bytes(visitor)
    }

    #[inline]
    fn deserialize_option<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value> {
        if self.tag == tag::NULL {
            self.note("None");
            return visitor.visit_none();
        }
        if self.tag == tag::SOME {
            self.note("Some");
            self.tag = self.source.number()?;
        }
        visitor.visit_some(self.nested()?)
    }

    #[inline]
    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value> {
        visitor.visit_newtype_struct(self.nested()?)
    }

    #[inline]
    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.visit_list(0, visitor)
    }

    #[inline]
    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value> {
        self.deserialize_seq(visitor)
    }

    #[inline]
    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        len: usize,
        visitor: V,
    ) -> Result<V::Value> {
        self.visit_list(len, visitor)
    }

    #[inline]
    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.visit_struct(&[], visitor)
    }

    #[inline]
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        self.visit_struct(fields, visitor)
    }

    #[inline]
    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        Enum::visit(self, visitor)
    }
}
