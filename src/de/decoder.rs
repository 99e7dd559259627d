//! Java's calls in serde's data model.

use core::fmt::Debug;
use core::marker::PhantomData;
use core::mem;

use serde::de::{Deserializer, Visitor};

use super::fields::{Shape, visit_fields};
use super::{collections, variants};
use crate::bulk::{FixedArray, Primitive};
use crate::error::{Error, Fault, Result};
use crate::io::{Count, RawRead, Source, Text};
use crate::layout::{Adapter, Frame, Hinted, Integer, MaybeLayout, NoLayout, TAGGED_MAP, Variant};
use crate::tagged_encoding;

/// Reads one value. Usually it is two pointers, and so is passed in registers.
pub(super) struct Decoder<'a, S, L = NoLayout> {
    source: &'a mut S,
    /// That of the struct which this value is a field of.
    frame: &'a mut Frame,
    layout: L,
}

impl<'a, S> Decoder<'a, S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn new(source: &'a mut S, frame: &'a mut Frame) -> Self {
        Self { source, frame, layout: NoLayout }
    }
}

impl<'a, 'de, S: Source<'de>, L: MaybeLayout> Decoder<'a, S, L> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn at<N>(self, layout: N) -> Decoder<'a, S, N> {
        Decoder { source: self.source, frame: self.frame, layout }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn shown<T: Debug>(&mut self, value: T) -> T {
        if S::OBSERVED {
            self.source.note(format_args!("{value:?}"));
        }
        value
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn unadapted<T: Primitive>(mut self, found: &'static str) -> Result<T> {
        self.layout.refuse(found)?;
        self.source.number().map(|value| self.shown(value))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn integer<T: Integer>(mut self) -> Result<T> {
        let value = if L::PRESENT {
            self.layout.get().read_integer(self.source, self.frame)
        } else {
            self.source.number()
        };
        value.map(|value| self.shown(value))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn count(&self, found: &'static str) -> Result<Count> {
        if L::PRESENT { self.layout.get().collection(found) } else { Ok(Count::INT) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn sequence_len(&mut self, found: &'static str) -> Result<usize> {
        let len = self.count(found)?.read(self.source)?;
        self.layout.get().note_sequence(self.frame, len);
        self.source.note_count(len);
        Ok(len)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fields<V: Visitor<'de>>(self, shape: Shape, visitor: V) -> Result<V::Value> {
        self.layout.refuse("a struct")?;
        visit_fields(self.source, PhantomData::<L>, self.frame, shape, visitor)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn adapted<V: Visitor<'de>>(self, adapter: Adapter, visitor: V) -> Result<V::Value> {
        match adapter {
            Adapter::Tagged => {
                self.layout.refuse("a tagged value")?;
                tagged_encoding::read(self.source, self.frame.depth, |decoder| {
                    visitor.visit_newtype_struct(decoder)
                })
            }
            Adapter::Writable => {
                self.layout.refuse("a `Writable`")?;
                let inner = self.frame.nested()?.depth;
                let depth = mem::replace(&mut self.source.limits().depth, inner);
                let value = RawRead::run(visitor, |read| self.source.lend(read));
                self.source.limits().depth = depth;
                value
            }
            _ => {
                let layout =
                    self.layout.get().with(adapter, self.frame).map_err(Error::blaming_input)?;
                match Hinted::<V, L::Latest>::new(layout) {
                    Some(hinted) => visitor.visit_newtype_struct(self.at(hinted)),
                    None => visitor.visit_newtype_struct(self.at(layout)),
                }
            }
        }
    }
}

macro_rules! integers {
    ($($method:ident => $visit:ident),*) => {$(
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            visitor.$visit(self.integer()?)
        }
    )*};
}

impl<'de, S: Source<'de>, L: MaybeLayout> Deserializer<'de> for Decoder<'_, S, L> {
    type Error = Error;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_human_readable(&self) -> bool {
        self.layout.get().is_asked
    }

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value> {
        Err(Fault::NotSelfDescribing.into())
    }

    serde::forward_to_deserialize_any!(identifier ignored_any);

    integers!(deserialize_i8 => visit_i8, deserialize_i16 => visit_i16, deserialize_i32 => visit_i32);
    integers!(deserialize_u8 => visit_u8, deserialize_u16 => visit_u16, deserialize_u32 => visit_u32);
    integers!(deserialize_i64 => visit_i64, deserialize_i128 => visit_i128);
    integers!(deserialize_u64 => visit_u64, deserialize_u128 => visit_u128);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_bool(self.unadapted("a `bool`")?)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_f32(self.unadapted("a float")?)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_f64(self.unadapted("a float")?)
    }

    #[inline]
    fn deserialize_char<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value> {
        let start = self.source.position();
        let character = if L::PRESENT && self.layout.get().is_code_point()? {
            let point: i32 = self.source.number()?;
            char::from_u32(point as u32)
                .ok_or_else(|| S::fault(Fault::InvalidCodePoint(point), start))?
        } else {
            let unit: u16 = self.source.number()?;
            char::from_u32(unit.into())
                .ok_or_else(|| S::fault(Fault::SurrogateChar(unit), start))?
        };
        visitor.visit_char(self.shown(character))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let (count, text) =
            if L::PRESENT { self.layout.get().string()? } else { (Count::UTF, Text::Modified) };
        text.visit_counted(self.source, count, visitor)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_str(visitor)
    }

    #[inline]
    fn deserialize_bytes<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value> {
        let len = self.sequence_len("bytes")?;
        self.source.visit_bytes(len, visitor)
    }

    #[inline]
    fn deserialize_byte_buf<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_bytes(visitor)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let content = if L::PRESENT {
            self.layout.get().read_presence(self.source)?.map(L::from)
        } else {
            self.source.number::<bool>()?.then_some(self.layout)
        };
        if S::OBSERVED {
            self.source.note(format_args!("{}", if content.is_some() { "Some" } else { "None" }));
        }
        let Some(layout) = content else { return visitor.visit_none() };
        let mut frame = self.frame.nested()?;
        visitor.visit_some(Decoder { source: self.source, frame: &mut frame, layout })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.layout.refuse("a unit")?;
        visitor.visit_unit()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value> {
        self.deserialize_unit(visitor)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value> {
        if let Some(adapter) = Adapter::from_marker(name) {
            return self.adapted(adapter, visitor);
        }
        let layout = L::from(self.layout.get().pass_into("a newtype")?);
        let mut frame = self.frame.nested()?;
        visitor.visit_newtype_struct(Decoder { source: self.source, frame: &mut frame, layout })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deserialize_tuple<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value> {
        self.layout.refuse("a tuple or an array")?;
        if let Some(array) = FixedArray::built_by::<V>() {
            self.frame.nested()?;
            return self.source.fixed_array(array);
        }
        // serde's code for an array is not inlined into ours, so it needs a cursor of its own.
        self.source.locally(|source| {
            visit_fields(
                source,
                PhantomData::<L>,
                self.frame,
                Shape::positional(None, len),
                visitor,
            )
        })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        len: usize,
        visitor: V,
    ) -> Result<V::Value> {
        self.fields(Shape::positional(Some(name), len), visitor)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        self.fields(Shape::named(name, names), visitor)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        let form = if L::PRESENT { self.layout.get().variant()? } else { Variant::Int };
        visitor.visit_enum(variants::Enum {
            site: PhantomData::<L>,
            source: self.source,
            frame: self.frame,
            form,
            name,
            names,
        })
    }

    #[inline]
    fn deserialize_seq<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value> {
        let depth = self.frame.nested()?.depth;
        let len = self.sequence_len("a sequence")?;
        collections::visit_sequence(self.source, depth, len, visitor)
    }

    #[inline]
    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let (start, depth) = (self.source.position(), self.frame.nested()?.depth);
        let count = self.count("a map")?.read_raw(self.source)?;
        if count == i64::from(TAGGED_MAP) {
            self.layout.refuse("a struct with `flatten`")?;
            if S::OBSERVED {
                self.source.note(format_args!("tagged"));
            }
            return tagged_encoding::read(self.source, self.frame.depth, |decoder| {
                decoder.deserialize_map(visitor)
            });
        }
        let len = Count::to_len::<S>(count, start)?;
        self.source.note_count(len);
        collections::visit_map(self.source, depth, len, visitor)
    }
}
