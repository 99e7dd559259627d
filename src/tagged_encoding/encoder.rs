//! Writing one value with its tag.

use serde::ser::{Serialize, SerializeSeq, Serializer};

use super::compound::{List, Map};
use super::names::Names;
use super::tag;
use crate::bulk::{Kind, Packed, Primitive, exact_len};
use crate::error::{Error, Result};
use crate::io::{Count, DataOutput};
use crate::layout::one_deeper;

/// Fewer integers than this go in a list, where small ones take a byte; more go in bulk.
const LEAST_PACKED_INTEGERS: usize = 64;

pub(crate) fn write<T: Serialize + ?Sized>(
    out: &mut DataOutput<'_>,
    depth: usize,
    value: &T,
) -> Result<()> {
    value.serialize(Encoder::new(out, &mut Names::default(), depth))
}

pub(super) struct Encoder<'a, 'o> {
    out: &'a mut DataOutput<'o>,
    names: &'a mut Names,
    depth: usize,
    /// The `Some`s around this value, which are written only if it turns out to be null.
    somes: usize,
    /// For a key that may become a name: where to put the name's number.
    key_name: Option<&'a mut Option<usize>>,
}

impl<'a, 'o> Encoder<'a, 'o> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn new(out: &'a mut DataOutput<'o>, names: &'a mut Names, depth: usize) -> Self {
        Self { out, names, depth, somes: 0, key_name: None }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn for_key(self, key_name: Option<&'a mut Option<usize>>) -> Self {
        Self { key_name, ..self }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn nested(self) -> Result<Self> {
        Ok(Self { depth: one_deeper(self.depth)?, ..self })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn name(&mut self, name: &'static str) -> Result<()> {
        if self.names.write_static(self.out, name)? {
            Ok(())
        } else {
            write_long_name(self.out, name)
        }
    }

    /// Starts a variant that has content.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn variant(mut self, name: &'static str) -> Result<Self> {
        self.out.put(&[tag::VARIANT])?;
        self.name(name)?;
        Self::new(self.out, self.names, self.depth).nested()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn counted(self, tag: u8, values: Packed<'_>) -> Result<()> {
        write_counted(self.out, tag, values)
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn write_counted(out: &mut DataOutput<'_>, tag: u8, values: Packed<'_>) -> Result<()> {
    out.put(&[tag])?;
    Count::Varint.write(out, values.len(), out.config.numbers)?;
    out.put_packed(values)
}

#[inline]
fn write_string(out: &mut DataOutput<'_>, text: &str) -> Result<()> {
    match tag::short(tag::SHORT_STRING, tag::LAST_SHORT_STRING, text.len()) {
        Some(tag) => out.put(&[tag]).and_then(|()| out.write_all(text.as_bytes())),
        None => write_counted(out, tag::STRING, Packed::new(text.as_bytes())),
    }
}

#[cold]
fn write_long_name(out: &mut DataOutput<'_>, name: &str) -> Result<()> {
    write_string(out, name)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn write_number(out: &mut DataOutput<'_>, tag: u8, value: impl Primitive) -> Result<()> {
    out.put(&[tag])?;
    out.write_number(value)
}

/// An integer takes the narrowest tag that holds its value, whatever its type.
#[inline]
fn write_unsigned(out: &mut DataOutput<'_>, value: u64) -> Result<()> {
    match value {
        0..=0x7f => out.put(&[tag::SMALL_INT + value as u8]),
        0x80..=0xff => write_number(out, tag::U8, value as u8),
        0x100..=0xffff => write_number(out, tag::U16, value as u16),
        0x1_0000..=0xffff_ffff => write_number(out, tag::U32, value as u32),
        _ => write_number(out, tag::U64, value),
    }
}

#[inline]
fn write_signed(out: &mut DataOutput<'_>, value: i64) -> Result<()> {
    match value {
        0.. => write_unsigned(out, value as u64),
        -0x80.. => write_number(out, tag::I8, value as i8),
        -0x8000.. => write_number(out, tag::I16, value as i16),
        -0x8000_0000.. => write_number(out, tag::I32, value as i32),
        _ => write_number(out, tag::I64, value),
    }
}

macro_rules! integers {
    ($write:ident: $($method:ident($type:ty)),*) => {$(
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn $method(self, value: $type) -> Result<()> {
            $write(self.out, value.into())
        }
    )*};
}

impl<'a, 'o> Serializer for Encoder<'a, 'o> {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = List<'a, 'o>;
    type SerializeTuple = List<'a, 'o>;
    type SerializeTupleStruct = List<'a, 'o>;
    type SerializeTupleVariant = List<'a, 'o>;
    type SerializeMap = Map<'a, 'o, &'a mut Names>;
    type SerializeStruct = Self::SerializeMap;
    type SerializeStructVariant = Self::SerializeMap;

    integers!(write_signed: serialize_i8(i8), serialize_i16(i16), serialize_i32(i32), serialize_i64(i64));
    integers!(write_unsigned: serialize_u8(u8), serialize_u16(u16), serialize_u32(u32), serialize_u64(u64));

    fn serialize_i128(self, value: i128) -> Result<()> {
        match (u128::try_from(value), i64::try_from(value)) {
            (Ok(unsigned), _) => self.serialize_u128(unsigned),
            (_, Ok(narrow)) => write_signed(self.out, narrow),
            _ => write_number(self.out, tag::I128, value),
        }
    }

    fn serialize_u128(self, value: u128) -> Result<()> {
        match u64::try_from(value) {
            Ok(narrow) => write_unsigned(self.out, narrow),
            Err(_) => write_number(self.out, tag::U128, value),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_bool(self, value: bool) -> Result<()> {
        self.out.put(&[if value { tag::TRUE } else { tag::FALSE }])
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_f32(self, value: f32) -> Result<()> {
        write_number(self.out, tag::F32, value)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_f64(self, value: f64) -> Result<()> {
        write_number(self.out, tag::F64, value)
    }

    fn serialize_char(self, value: char) -> Result<()> {
        write_string(self.out, value.encode_utf8(&mut [0; 4]))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_str(self, value: &str) -> Result<()> {
        if let Some(key_name) = self.key_name
            && self.names.write_key(self.out, value)?
        {
            *key_name = Some(self.names.last());
            return Ok(());
        }
        write_string(self.out, value)
    }

    fn serialize_bytes(self, value: &[u8]) -> Result<()> {
        self.counted(tag::BYTES, Packed::new(value))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_none(self) -> Result<()> {
        (0..self.somes).try_for_each(|_| self.out.put(&[tag::SOME]))?;
        self.out.put(&[tag::NULL])
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<()> {
        value.serialize(Self { somes: self.somes + 1, ..self }.nested()?)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_unit(self) -> Result<()> {
        self.serialize_none()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_unit_struct(self, _: &'static str) -> Result<()> {
        self.serialize_none()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        value: &T,
    ) -> Result<()> {
        value.serialize(self.nested()?)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_unit_variant(
        mut self,
        _: &'static str,
        _: u32,
        variant: &'static str,
    ) -> Result<()> {
        self.name(variant)
    }

    #[inline]
    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Result<()> {
        value.serialize(self.variant(variant)?)
    }

    #[inline]
    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        len: usize,
    ) -> Result<List<'a, 'o>> {
        self.variant(variant)?.serialize_tuple(len)
    }

    #[inline]
    fn serialize_struct_variant(
        self,
        name: &'static str,
        _: u32,
        variant: &'static str,
        len: usize,
    ) -> Result<Self::SerializeMap> {
        self.variant(variant)?.serialize_struct(name, len)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_seq(self, len: Option<usize>) -> Result<List<'a, 'o>> {
        let Self { out, names, depth, .. } = self.nested()?;
        List::open(out, names, depth, len)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_tuple(self, len: usize) -> Result<List<'a, 'o>> {
        self.serialize_seq(Some(len))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_tuple_struct(self, _: &'static str, len: usize) -> Result<List<'a, 'o>> {
        self.serialize_tuple(len)
    }

    #[inline]
    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, items: I) -> Result<()> {
        let items = items.into_iter();
        if let Some(values) = Packed::behind(&items) {
            let kind = values.kind();
            if kind.width() == 1
                || matches!(kind, Kind::F32 | Kind::F64)
                || values.len() >= LEAST_PACKED_INTEGERS
            {
                return self.nested()?.counted(tag::array_of(kind), values);
            }
        }
        let mut list = self.serialize_seq(exact_len(&items))?;
        for item in items {
            list.serialize_element(&item)?;
        }
        list.end()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_map(self, len: Option<usize>) -> Result<Self::SerializeMap> {
        Map::open(self.out, self.names, self.depth, len)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Self::SerializeMap> {
        self.serialize_map(None)
    }
}
