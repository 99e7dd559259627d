//! Reading one value by its tag.

use core::hint::select_unpredictable;

use serde::de::{Deserializer, Visitor};

use super::access::{self, Enum};
use super::table::Table;
use super::tag;
use crate::bulk::Primitive;
use crate::error::{Error, Fault, Result};
use crate::io::{Count, Source, Text};
use crate::layout::one_deeper;

/// A number that no name has.
pub(super) const NO_NAME: usize = usize::MAX;

/// Reads one whole tagged value, which has its own table of names.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn read<'de, S: Source<'de>, T>(
    source: &mut S,
    depth: usize,
    visit: impl FnOnce(Decoder<'_, 'de, S>) -> Result<T>,
) -> Result<T> {
    visit(Decoder::next(source, &mut State::default(), depth)?)
}

#[derive(Default)]
pub(super) struct State<'de> {
    pub(super) names: Table<'de>,
    /// The number of the name read last.
    pub(super) last_name: usize,
    /// The depth and tag are those of the innermost value, so a list or map keeps its own.
    pub(super) depth: usize,
    pub(super) tag: u8,
}

impl<'de> State<'de> {
    /// Reads what follows `NEW_NAME`, and returns the name's number.
    #[inline(never)]
    fn read_new_name(&mut self, source: &mut impl Source<'de>) -> Result<usize> {
        let (number, len) = (self.names.len(), Count::U8.read(source)?);
        let name = Text::Standard.read(source, len)?;
        match name.borrowed() {
            Some(name) => self.names.push_borrowed(name),
            None => self.names.push_copy(name.as_str()),
        }
        Ok(number)
    }
}

/// A value whose tag has been read. It is two pointers, so that it is passed in registers.
pub(crate) struct Decoder<'a, 'de, S> {
    pub(super) source: &'a mut S,
    pub(super) state: &'a mut State<'de>,
}

impl<'a, 'de, S: Source<'de>> Decoder<'a, 'de, S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn new(source: &'a mut S, state: &'a mut State<'de>, depth: usize, tag: u8) -> Self {
        (state.depth, state.tag) = (depth, tag);
        Self { source, state }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn next(source: &'a mut S, state: &'a mut State<'de>, depth: usize) -> Result<Self> {
        source.number().map(|tag| Self::new(source, state, depth, tag))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn fault(&self, fault: Fault) -> Error {
        S::fault(fault, self.source.position().saturating_sub(1))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn nested(self) -> Result<Self> {
        self.state.depth = one_deeper(self.state.depth)?;
        Ok(self)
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

    /// The bits of the integer that has this tag, and whether it is negative.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn integer(self) -> Result<(u64, bool)> {
        let (source, tag) = (self.source, self.state.tag);
        let size = tag::size_after(tag).unwrap_or(0);
        // Sizes and signs are hard to predict, so only a stream branches on them.
        let high = match (source.ahead().first_chunk(), size) {
            (Some(&word), _) => source.bytes(size).map(|_| u64::from_be_bytes(word))?,
            (_, 0) => 0,
            (_, 1) => u64::from(source.number::<u8>()?) << 56,
            (_, 2) => u64::from(source.number::<u16>()?) << 48,
            (_, 4) => u64::from(source.number::<u32>()?) << 32,
            _ => source.number()?,
        };
        let is_signed = (tag % 2 == tag::I8 % 2) & (size > 0);
        let is_negative = is_signed & (high.cast_signed() < 0);
        let sign = u64::from(is_negative).wrapping_neg();
        let bits = (high ^ sign).wrapping_shr(64 - 8 * size as u32) ^ sign;
        let bits = select_unpredictable(size == 0, u64::from(tag & !tag::SMALL_INT), bits);
        if S::OBSERVED {
            source.note(format_args!("{}", i128::from(bits) - (i128::from(is_negative) << 64)));
        }
        Ok((bits, is_negative))
    }

    /// Gives `visitor` an `i64` if it wants a sign and a `u64` if not, unless only the other fits.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn visit_integer<V: Visitor<'de>>(self, wants_sign: bool, visitor: V) -> Result<V::Value> {
        if !tag::is_integer(self.state.tag) {
            return self.deserialize_any(visitor);
        }
        let (bits, is_negative) = self.integer()?;
        if if wants_sign { is_negative == (bits.cast_signed() < 0) } else { is_negative } {
            visitor.visit_i64(bits.cast_signed())
        } else {
            visitor.visit_u64(bits)
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn visit_name<V: Visitor<'de>>(self, number: usize, visitor: V) -> Result<V::Value> {
        self.state.last_name = number;
        let names = &self.state.names;
        if S::OBSERVED
            && let Some(name) = names.get(number)
        {
            self.source.note(format_args!("name {name:?}"));
        }
        // A stream's names are all copies, and a slice's are all borrowed.
        if self.source.is_stream() {
            if let Some(name) = names.get(number) {
                return visitor.visit_str(name);
            }
        } else if let Some(name) = names.borrowed(number) {
            return visitor.visit_borrowed_str(name);
        }
        Err(self.fault(Fault::UnknownName(number)))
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

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn visit_struct<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        if self.state.tag == tag::MAP {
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
        match self.state.tag {
            tag::LIST | tag::FIRST_ARRAY..=tag::LAST_ARRAY => {
                access::visit_list(self, expected, visitor)
            }
            tag::BYTES => {
                self.state.tag = tag::ARRAY + tag::U8;
                access::visit_list(self, expected, visitor)
            }
            _ => self.deserialize_any(visitor),
        }
    }
}

macro_rules! integers {
    (wants_sign: $wants_sign:literal, $($method:ident)*) => {$(
        #[inline]
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            self.visit_integer($wants_sign, visitor)
        }
    )*};
}

impl<'de, S: Source<'de>> Deserializer<'de> for Decoder<'_, 'de, S> {
    type Error = Error;

    /// The typed methods take their usual tags themselves, and leave the rest to this one.
    #[inline(never)]
    fn deserialize_any<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value> {
        match self.state.tag {
            tag::NULL => {
                self.note("null");
                visitor.visit_unit()
            }
            tag::FALSE | tag::TRUE => self.deserialize_bool(visitor),
            tag::I8..=tag::U64 | tag::SMALL_INT.. => self.deserialize_u64(visitor),
            tag::I128 => visitor.visit_i128(self.number()?),
            tag::U128 => visitor.visit_u128(self.number()?),
            tag::F32 => visitor.visit_f32(self.number()?),
            tag::F64 => visitor.visit_f64(self.number()?),
            tag::SOME => self.deserialize_option(visitor),
            tag::STRING | tag::SHORT_STRING..=tag::LAST_SHORT_STRING => {
                self.deserialize_str(visitor)
            }
            tag::SHORT_NAME..=tag::LAST_SHORT_NAME | tag::NEW_NAME => {
                self.deserialize_identifier(visitor)
            }
            tag::NAME => {
                let number = Count::Varint.read(self.source)?;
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

    integers!(wants_sign: true, deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64);
    integers!(wants_sign: false, deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64);

    #[inline]
    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.state.tag {
            flag @ (tag::FALSE | tag::TRUE) => visitor.visit_bool(self.shown(flag == tag::TRUE)),
            _ => self.deserialize_any(visitor),
        }
    }

    #[inline]
    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if self.state.tag == tag::F32 {
            visitor.visit_f32(self.number()?)
        } else {
            self.deserialize_any(visitor)
        }
    }

    #[inline]
    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if self.state.tag == tag::F64 {
            visitor.visit_f64(self.number()?)
        } else {
            self.deserialize_any(visitor)
        }
    }

    #[inline]
    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let len = match self.state.tag {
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
        let number = match self.state.tag {
            short @ tag::SHORT_NAME..=tag::LAST_SHORT_NAME => usize::from(short - tag::SHORT_NAME),
            tag::NEW_NAME => self.state.read_new_name(self.source)?,
            _ => return self.deserialize_any(visitor),
        };
        self.visit_name(number, visitor)
    }

    /// A `&[u8]` is written as a sequence and read as bytes.
    fn deserialize_bytes<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value> {
        if self.state.tag != tag::BYTES && self.state.tag != tag::ARRAY + tag::U8 {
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
        if self.state.tag == tag::NULL {
            self.note("None");
            return visitor.visit_none();
        }
        if self.state.tag == tag::SOME {
            self.note("Some");
            self.state.tag = self.source.number()?;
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
