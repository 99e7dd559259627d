//! Writing one value with its tag.

use core::hint::select_unpredictable;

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
        match self.names.guess_tag(name) {
            Some(tag) => self.out.put(&[tag]),
            None if self.names.add_if_new(name) => {
                self.out.put(&[tag::NEW_NAME, name.len() as u8])?;
                self.out.put(name.as_bytes())
            }
            None => write_name(self.out, self.names, name),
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
    let len = text.len();
    if len >= 0x80 {
        return write_long_string(out, text);
    }
    // The count is now one byte, so choosing between the two forms needs no branch.
    let is_short = len <= usize::from(tag::LAST_SHORT_STRING - tag::SHORT_STRING);
    let tag = select_unpredictable(is_short, tag::SHORT_STRING + len as u8, tag::STRING);
    out.put_low_bytes(tag, len as u64, usize::from(!is_short))?;
    out.put_utf8(text)
}

#[inline(never)]
fn write_long_string(out: &mut DataOutput<'_>, text: &str) -> Result<()> {
    write_counted(out, tag::STRING, Packed::new(text.as_bytes()))
}

#[inline(never)]
fn write_key(
    out: &mut DataOutput<'_>,
    names: &mut Names,
    key: &str,
    key_name: &mut Option<usize>,
) -> Result<()> {
    *key_name = names.write_key(out, key)?;
    if key_name.is_some() { Ok(()) } else { write_string(out, key) }
}

#[inline(never)]
fn write_name(out: &mut DataOutput<'_>, names: &mut Names, name: &'static str) -> Result<()> {
    if names.write_static(out, name)? { Ok(()) } else { write_string(out, name) }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn write_number(out: &mut DataOutput<'_>, tag: u8, value: impl Primitive) -> Result<()> {
    out.put(&[tag])?;
    out.write_number(value)
}

/// An integer takes the narrowest tag that holds its value, whatever its type. These are the tag
/// and the size, by the number of bits that are not copies of the sign: first for a value that is
/// not negative, then for one that is.
static NARROWEST: [[(u8, u8); 65]; 2] = {
    let mut table = [[(0, 0); 65]; 2];
    let mut bits = 0;
    while bits <= 64 {
        table[0][bits] = match bits {
            ..=7 => (tag::SMALL_INT, 0),
            8 => (tag::U8, 1),
            9..=16 => (tag::U16, 2),
            17..=32 => (tag::U32, 4),
            _ => (tag::U64, 8),
        };
        table[1][bits] = match bits {
            ..=7 => (tag::I8, 1),
            8..=15 => (tag::I16, 2),
            16..=31 => (tag::I32, 4),
            _ => (tag::I64, 8),
        };
        bits += 1;
    }
    table
};

#[cfg_attr(not(debug_assertions), inline(always))]
fn write_integer(out: &mut DataOutput<'_>, value: u64, is_negative: bool) -> Result<()> {
    let magnitude = value ^ u64::from(is_negative).wrapping_neg();
    let (tag, size) = NARROWEST[usize::from(is_negative)][(magnitude | 1).ilog2() as usize + 1];
    let tag = select_unpredictable(size == 0, tag | value as u8, tag);
    let little_endian = out.config.numbers.little_endian;
    let value =
        if little_endian { value.swap_bytes().rotate_left(8 * u32::from(size)) } else { value };
    out.put_low_bytes(tag, value, size.into())
}

#[inline]
fn write_unsigned(out: &mut DataOutput<'_>, value: u64) -> Result<()> {
    write_integer(out, value, false)
}

#[inline]
fn write_signed(out: &mut DataOutput<'_>, value: i64) -> Result<()> {
    write_integer(out, value as u64, value < 0)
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
        match self.key_name {
            Some(key_name) => write_key(self.out, self.names, value, key_name),
            None => write_string(self.out, value),
        }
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
