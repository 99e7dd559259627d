//! serde's data model in Java's calls.

use core::mem;

use serde::ser::{Serialize, Serializer};

use super::compound::{Fields, Map, Sequence};
use super::late::late;
use super::mode::Mode;
use crate::bulk::{Packed, Primitive, exact_len};
use crate::error::{Error, Fault, Result};
use crate::io::{Count, DataOutput, ElementStart, RawWrite, Run, count_utf, write_utf};
use crate::layout::{
    Adapter, Frame, Hinted, Integer, MaybeLayout, NoLayout, TAGGED_MAP, Variant, site,
};
use crate::tagged_encoding;

/// Writes one value. Usually it is two pointers, and so is passed in registers.
pub(super) struct Encoder<'a, 'o, M, L = NoLayout> {
    out: &'a mut DataOutput<'o>,
    /// That of the struct which this value is a field of.
    frame: &'a mut Frame,
    mode: M,
    layout: L,
}

impl<'a, 'o, M> Encoder<'a, 'o, M> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn new(out: &'a mut DataOutput<'o>, frame: &'a mut Frame, mode: M) -> Self {
        Self { out, frame, mode, layout: NoLayout }
    }
}

impl<'a, 'o, M: Mode, L: MaybeLayout> Encoder<'a, 'o, M, L> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn at<N>(self, layout: N) -> Encoder<'a, 'o, M, N> {
        Encoder { out: self.out, frame: self.frame, mode: self.mode, layout }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn number<T: Primitive>(&mut self, value: T) -> Result<()> {
        if M::COUNTS_ONLY {
            self.out.count_only(size_of::<T>());
            return Ok(());
        }
        self.out.write_styled(value, M::style(self.out))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn unadapted<T: Primitive>(mut self, value: T, found: &'static str) -> Result<()> {
        self.layout.refuse(found)?;
        self.number(value)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn integer<T: Integer>(mut self, value: T) -> Result<()> {
        if !L::PRESENT {
            return self.number(value);
        }
        self.layout.get().write_integer(self.out, self.frame, value, M::style(self.out))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn count(&self, found: &'static str) -> Result<Count> {
        if L::PRESENT { self.layout.get().collection(found) } else { Ok(Count::INT) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn packed<const N: usize>(self, parts: [Packed<'_>; N], found: &'static str) -> Result<()> {
        let count = self.count(found)?;
        let len = Packed::total_len(parts);
        self.layout.get().note_sequence(self.frame, len);
        if M::COUNTS_ONLY && !L::PRESENT && i32::try_from(len).is_ok() {
            self.out.count_only(size_of::<i32>() + len * parts[0].kind().width());
            return Ok(());
        }
        self.out.put_counted(count, parts, M::style(self.out))
    }

    /// Writes what comes before an option's content, and returns the content's layout.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn presence(&mut self, is_some: bool) -> Result<L> {
        if !L::PRESENT {
            return self.number(is_some).map(|()| self.layout);
        }
        self.layout.get().write_presence(self.out, is_some, M::style(self.out)).map(L::from)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn variant(&mut self, index: u32, name: &'static str) -> Result<()> {
        let too_large = |form| Fault::IntegerRange(index.into(), form);
        match if L::PRESENT { self.layout.get().variant()? } else { Variant::Int } {
            Variant::Int => self.number(i32::try_from(index).map_err(|_| too_large("i32"))?),
            Variant::Byte => self.number(u8::try_from(index).map_err(|_| too_large("u8"))?),
            Variant::Name(count, text) if L::PRESENT => {
                text.write(self.out, count, name, M::style(self.out))
            }
            Variant::Name(..) => unreachable!("only an adapter asks for names"),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn content<T: Serialize + ?Sized>(self, layout: impl MaybeLayout, value: &T) -> Result<()> {
        value.serialize(Encoder {
            out: self.out,
            frame: &mut self.frame.nested()?,
            mode: self.mode,
            layout,
        })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fields(self, name: Option<&'static str>, len: usize) -> Result<Fields<'a, 'o, M>> {
        let frame = self.frame.nested()?;
        // A buffer of just the right size would fail the guess every time.
        let run = Run::new(self.out, if M::COUNTS_ONLY || L::FILLS_SLICE { 0 } else { len })?;
        Ok(Fields::new(run, frame, self.mode, name, len))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn sequence(self, len: Option<usize>, found: &'static str) -> Result<Sequence<'a, 'o, M>> {
        let count = self.count(found)?;
        Sequence::new(self.out, self.frame, self.mode, count, len)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn adapted<T: Serialize + ?Sized>(self, adapter: Adapter, value: &T) -> Result<()> {
        match adapter {
            Adapter::Tagged => {
                self.layout.refuse("a tagged value")?;
                tagged_encoding::write(self.out, self.frame.depth, value)
            }
            Adapter::Writable => {
                self.layout.refuse("a `Writable`")?;
                let depth =
                    mem::replace(&mut self.out.config.limits.depth, self.frame.nested()?.depth);
                let written = match RawWrite::behind(value) {
                    Some(write) => write.0(self.out),
                    None => Err(Fault::WrappedWritable.into()),
                };
                self.out.config.limits.depth = depth;
                written
            }
            _ => {
                let layout = self.layout.get().with(adapter, self.frame)?;
                match Hinted::<T, L::Latest>::new(layout) {
                    Some(hinted) => value.serialize(self.at(hinted)),
                    None => value.serialize(self.at(layout)),
                }
            }
        }
    }
}

macro_rules! integers {
    ($($method:ident($type:ty)),*) => {$(
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn $method(self, value: $type) -> Result<()> {
            self.integer(value)
        }
    )*};
}

impl<'a, 'o, M: Mode, L: MaybeLayout> Serializer for Encoder<'a, 'o, M, L> {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Sequence<'a, 'o, M>;
    type SerializeMap = Map<'a, 'o, M>;
    type SerializeTuple = Fields<'a, 'o, M>;
    type SerializeTupleStruct = Fields<'a, 'o, M>;
    type SerializeTupleVariant = Fields<'a, 'o, M>;
    type SerializeStruct = Fields<'a, 'o, M>;
    type SerializeStructVariant = Fields<'a, 'o, M>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_human_readable(&self) -> bool {
        self.layout.get().is_asked
    }

    integers!(
        serialize_i8(i8),
        serialize_i16(i16),
        serialize_i32(i32),
        serialize_i64(i64),
        serialize_i128(i128)
    );
    integers!(
        serialize_u8(u8),
        serialize_u16(u16),
        serialize_u32(u32),
        serialize_u64(u64),
        serialize_u128(u128)
    );

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_bool(self, value: bool) -> Result<()> {
        self.unadapted(value, "a `bool`")
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_f32(self, value: f32) -> Result<()> {
        self.unadapted(value, "a float")
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_f64(self, value: f64) -> Result<()> {
        self.unadapted(value, "a float")
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_char(mut self, value: char) -> Result<()> {
        if L::PRESENT && self.layout.get().is_code_point()? {
            return self.number(u32::from(value));
        }
        self.number(u16::try_from(value).map_err(|_| Fault::WideChar(value))?)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_str(self, value: &str) -> Result<()> {
        let style = M::style(self.out);
        if !L::PRESENT {
            return if M::COUNTS_ONLY {
                count_utf(self.out, value)
            } else {
                write_utf(self.out, value, style)
            };
        }
        let (count, text) = self.layout.get().string()?;
        text.write(self.out, count, value, style)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_bytes(self, value: &[u8]) -> Result<()> {
        // Little enough code to be inlined along with a UUID's `serialize`.
        if let (true, Ok(uuid)) = (self.layout.get().is_uuid(), <&[u8; 16]>::try_from(value)) {
            return self.count("bytes").and_then(|_| self.out.put(uuid));
        }
        self.packed([Packed::new(value)], "bytes")
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_none(mut self) -> Result<()> {
        self.presence(false).map(drop)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_some<T: Serialize + ?Sized>(mut self, value: &T) -> Result<()> {
        let layout = self.presence(true)?;
        self.content(layout, value)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_unit(self) -> Result<()> {
        self.layout.refuse("a unit")
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_unit_struct(self, _: &'static str) -> Result<()> {
        self.serialize_unit()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        name: &'static str,
        value: &T,
    ) -> Result<()> {
        if let Some(adapter) = Adapter::from_marker(name) {
            return self.adapted(adapter, value);
        }
        let layout = L::from(self.layout.get().pass_into("a newtype")?);
        self.content(layout, value)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_unit_variant(
        mut self,
        _: &'static str,
        index: u32,
        variant: &'static str,
    ) -> Result<()> {
        let always = self.frame.is_valid();
        if M::COUNTS_ONLY || i32::try_from(index).is_err() {
            self.variant(index, variant)
        } else if L::PRESENT {
            late(
                always,
                (&mut self, index),
                #[cfg_attr(not(debug_assertions), inline(always))]
                move |(encoder, index)| encoder.variant(index, variant),
            )
        } else {
            late(
                always,
                self.out,
                #[cfg_attr(not(debug_assertions), inline(always))]
                move |out| out.write_styled(index, M::style(out)),
            )
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        mut self,
        _: &'static str,
        index: u32,
        variant: &'static str,
        value: &T,
    ) -> Result<()> {
        self.variant(index, variant)?;
        self.content(site::ANY, value)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_tuple_variant(
        mut self,
        name: &'static str,
        index: u32,
        variant: &'static str,
        len: usize,
    ) -> Result<Fields<'a, 'o, M>> {
        self.variant(index, variant)?;
        self.fields(Some(name), len)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_struct_variant(
        self,
        name: &'static str,
        index: u32,
        variant: &'static str,
        len: usize,
    ) -> Result<Fields<'a, 'o, M>> {
        self.serialize_tuple_variant(name, index, variant, len)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_tuple(self, len: usize) -> Result<Fields<'a, 'o, M>> {
        self.layout.refuse("a tuple or an array")?;
        self.fields(None, len)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_tuple_struct(self, name: &'static str, len: usize) -> Result<Fields<'a, 'o, M>> {
        self.serialize_struct(name, len)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_struct(self, name: &'static str, len: usize) -> Result<Fields<'a, 'o, M>> {
        self.layout.refuse("a struct")?;
        self.fields(Some(name), len)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_seq(self, len: Option<usize>) -> Result<Sequence<'a, 'o, M>> {
        self.sequence(len, "a sequence")
    }

    #[inline]
    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, items: I) -> Result<()> {
        if let Some(halves) = Packed::in_deque(&items) {
            self.frame.nested()?;
            return self.packed(halves, "a sequence");
        }
        let items = items.into_iter();
        if let Some(values) = Packed::behind(&items) {
            self.frame.nested()?;
            return self.packed([values], "a sequence");
        }
        self.serialize_seq(exact_len(&items))?.write_elements(items)
    }

    #[inline]
    fn serialize_map(mut self, len: Option<usize>) -> Result<Map<'a, 'o, M>> {
        if len.is_some() {
            return self
                .sequence(len, "a map")
                .map(|entries| Map::Counted { entries, entry_start: ElementStart::default() });
        }
        self.layout.refuse("a struct with `flatten`")?;
        self.number(TAGGED_MAP)?;
        tagged_encoding::open_map(self.out, self.frame.depth).map(Map::Tagged)
    }

    #[inline]
    fn collect_map<K: Serialize, V: Serialize, I: IntoIterator<Item = (K, V)>>(
        self,
        entries: I,
    ) -> Result<()> {
        let entries = entries.into_iter();
        self.sequence(exact_len(&entries), "a map")?.write_entries(entries)
    }
}
