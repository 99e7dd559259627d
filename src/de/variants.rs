//! Reading an enum: which variant it is, and then that variant's fields.

use core::marker::PhantomData;

use serde::de::value::U32Deserializer;
use serde::de::{Deserialize, DeserializeSeed, Deserializer, EnumAccess, VariantAccess, Visitor};

use super::decoder::Decoder;
use super::fields::{Shape, visit_fields};
use crate::error::{Error, Fault, Result};
use crate::io::{Count, Source, Text, spellings};
use crate::layout::{Frame, Variant};

pub(super) struct Enum<'a, S, L> {
    pub(super) site: PhantomData<L>,
    pub(super) source: &'a mut S,
    pub(super) frame: &'a Frame,
    pub(super) form: Variant,
    pub(super) name: &'static str,
    pub(super) names: &'static [&'static str],
}

impl<'de, S: Source<'de>, L> Enum<'_, S, L> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn identify<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<K::Value> {
        let start = self.source.position();
        let index = match self.form {
            Variant::Int => self.source.number::<i32>()?,
            Variant::Byte => self.source.number::<u8>()?.into(),
            Variant::Name(count, text) => {
                return seed.deserialize(Name { source: self.source, count, text });
            }
        };
        let index =
            u32::try_from(index).map_err(|_| S::fault(Fault::NegativeVariant(index), start))?;
        seed.deserialize(U32Deserializer::new(index))
    }
}

impl<'de, S: Source<'de>, L> EnumAccess<'de> for Enum<'_, S, L> {
    type Error = Error;
    type Variant = Self;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn variant_seed<K: DeserializeSeed<'de>>(mut self, seed: K) -> Result<(K::Value, Self)> {
        let variant = self.identify(seed)?;
        if S::OBSERVED {
            self.source.note(format_args!("variant"));
        }
        Ok((variant, self))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn variant<K: Deserialize<'de>>(mut self) -> Result<(K, Self)> {
        let variant = self.identify(PhantomData)?;
        if S::OBSERVED {
            self.source.note(format_args!(
                "{}",
                spellings(&variant, self.names).next().unwrap_or("variant")
            ));
        }
        Ok((variant, self))
    }
}

impl<'de, S: Source<'de>, L> VariantAccess<'de> for Enum<'_, S, L> {
    type Error = Error;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn unit_variant(self) -> Result<()> {
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<T::Value> {
        let mut frame = self.frame.nested()?;
        seed.deserialize(Decoder::new(self.source, &mut frame))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn tuple_variant<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value> {
        visit_fields(
            self.source,
            self.site,
            self.frame,
            Shape::positional(Some(self.name), len),
            visitor,
        )
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn struct_variant<V: Visitor<'de>>(
        self,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        visit_fields(self.source, self.site, self.frame, Shape::named(self.name, names), visitor)
    }
}

/// The name of a variant.
struct Name<'a, S> {
    source: &'a mut S,
    count: Count,
    text: Text,
}

impl<'de, S: Source<'de>> Deserializer<'de> for Name<'_, S> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_identifier(visitor)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.text.visit_counted(self.source, self.count, visitor)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option
        unit unit_struct newtype_struct seq tuple tuple_struct map struct enum ignored_any
    }
}
