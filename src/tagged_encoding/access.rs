//! Reading the parts of lists, maps and variants.

use alloc::string::ToString;
use alloc::vec::Vec;
use core::marker::PhantomData;
use core::mem::discriminant;

use serde::de::{
    Deserialize, DeserializeSeed, Deserializer, EnumAccess, Error as _, IgnoredAny, MapAccess,
    Unexpected, VariantAccess, Visitor,
};

use super::decoder::{Decoder, NO_NAME, State};
use super::{lookahead, tag};
use crate::bulk::{self, Elements, Filling, Kind};
use crate::error::{Error, Fault, Result, Step};
use crate::io::{Source, identifier, spellings};

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn visit_list<'de, S: Source<'de>, V: Visitor<'de>>(
    decoder: Decoder<'_, 'de, S>,
    expected: usize,
    visitor: V,
) -> Result<V::Value> {
    let mut decoder = decoder.nested()?;
    let len = decoder.count()?;
    if S::OBSERVED && len < expected {
        decoder.source.observe(|observer| observer.absent_field(&[]));
    }
    let State { depth, tag, .. } = *decoder.state;
    let hint = decoder.source.plausible(len, depth);
    let mut list = List { decoder, depth, tag, len, index: 0, hint };
    let value = bulk::visit_elements(visitor, &mut list)?;
    match list.len - list.index {
        0 => Ok(value),
        left => Err(S::fault(Fault::UnreadElements(left), list.decoder.source.position())),
    }
}

struct List<'a, 'de, S> {
    decoder: Decoder<'a, 'de, S>,
    depth: usize,
    tag: u8,
    len: usize,
    index: usize,
    hint: usize,
}

impl<'de, S: Source<'de>> List<'_, 'de, S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn element<T: DeserializeSeed<'de>>(&mut self, index: usize, seed: T) -> Result<T::Value> {
        self.decoder.source.part(
            self.decoder.state,
            |_| Step::Element(index),
            |source, state| {
                let tag = match self.tag {
                    tag::LIST => source.number()?,
                    tag::FIRST_ARRAY => tag::FALSE + u8::from(source.number::<bool>()?),
                    array => array - tag::ARRAY,
                };
                seed.deserialize(Decoder::new(source, state, self.depth, tag))
            },
        )
    }
}

impl<'de, S: Source<'de>> Elements<'de> for List<'_, 'de, S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>> {
        if self.index == self.len {
            return Ok(None);
        }
        self.index += 1;
        self.element(self.index - 1, seed).map(Some)
    }

    #[inline]
    fn all<T: Deserialize<'de>>(&mut self) -> Result<Vec<T>> {
        self.index = self.len;
        let source = &mut *self.decoder.source;
        match Kind::of::<T>() {
            Some(kind) if self.tag == tag::array_of(kind) => source.array(kind, self.len),
            _ => {
                let mut values = Filling::new(self.len, source.credit(self.depth));
                while let Some(index) = values.next_index()? {
                    values.push(self.element(index, PhantomData)?);
                }
                Ok(values.finish())
            }
        }
    }

    fn size_hint(&self) -> usize {
        self.hint.min(self.len - self.index)
    }
}

/// `fields` are those of the struct that is wanted, if one is.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn visit_map<'de, S: Source<'de>, V: Visitor<'de>>(
    decoder: Decoder<'_, 'de, S>,
    fields: &'static [&'static str],
    visitor: V,
) -> Result<V::Value> {
    let mut decoder = decoder.nested()?;
    let is_variant = decoder.state.tag == tag::VARIANT;
    decoder.note(if is_variant { "variant" } else { "map" });
    let mut map = Map {
        depth: decoder.state.depth,
        decoder,
        fields,
        is_variant,
        index: 0,
        key_name: NO_NAME,
        seen: Vec::new(),
        is_done: false,
    };
    let value = visitor.visit_map(&mut map)?;
    if map.is_done || map.next_tag()?.is_none() {
        Ok(value)
    } else {
        Err(map.decoder.fault(Fault::UnreadEntries))
    }
}

struct Map<'a, 'de, S> {
    decoder: Decoder<'a, 'de, S>,
    depth: usize,
    fields: &'static [&'static str],
    /// serde buffers a variant as a map of one entry. It has no `END`.
    is_variant: bool,
    index: usize,
    /// The number of the current key's name, for an error's path.
    key_name: usize,
    /// For an observer: the numbers of all the keys' names.
    seen: Vec<usize>,
    is_done: bool,
}

impl<'de, S: Source<'de>> Map<'_, 'de, S> {
    /// The next key's tag, or `None` at the end.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_tag(&mut self) -> Result<Option<u8>> {
        if self.is_done || (self.is_variant && self.index > 0) {
            return Ok(None);
        }
        if self.is_variant {
            return self.decoder.variant_name_tag().map(Some);
        }
        let tag = self.decoder.source.number()?;
        self.is_done = tag == tag::END;
        if self.is_done {
            self.decoder.note("end");
        }
        Ok((!self.is_done).then_some(tag))
    }

    fn report_absent_fields<K: Deserialize<'de>>(&mut self) {
        let texts = &self.decoder.state.names;
        let seen = self.seen.iter().filter_map(|&name| identifier::<K>(texts.get(name)?));
        let seen: Vec<_> = seen.map(|key| discriminant(&key)).collect();
        for key in self.fields.iter().filter_map(|name| identifier::<K>(name)) {
            if !seen.contains(&discriminant(&key)) {
                let names: Vec<_> = spellings(&key, self.fields).collect();
                self.decoder.source.observe(|observer| observer.absent_field(&names));
            }
        }
    }
}

impl<'de, S: Source<'de>> MapAccess<'de> for &mut Map<'_, 'de, S> {
    type Error = Error;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>> {
        let start = self.decoder.source.position();
        let Some(tag) = self.next_tag()? else { return Ok(None) };
        self.decoder.state.last_name = NO_NAME;
        let key = seed.deserialize(Decoder::new(
            self.decoder.source,
            self.decoder.state,
            self.depth,
            tag,
        ));
        if S::QUICK {
            return key.map(Some);
        }
        self.key_name = self.decoder.state.last_name;
        if S::OBSERVED {
            self.seen.push(self.key_name);
        }
        key.map(Some).map_err(|error| error.at(start))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_key<K: Deserialize<'de>>(&mut self) -> Result<Option<K>> {
        let key = self.next_key_seed(PhantomData)?;
        if S::OBSERVED && key.is_none() {
            self.report_absent_fields::<K>();
        }
        Ok(key)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value> {
        let (index, name) = (self.index, self.key_name);
        self.index += 1;
        let step = |state: &State<'de>| {
            let name = state.names.get(name);
            name.map_or(Step::Element(index), |name| Step::Name(name.to_string().into()))
        };
        self.decoder.source.part(self.decoder.state, step, |source, state| {
            seed.deserialize(Decoder::next(source, state, self.depth)?)
        })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_value<V: Deserialize<'de>>(&mut self) -> Result<V> {
        self.next_value_seed(PhantomData)
    }

    /// Only at the start, since a visitor may ask again for each entry.
    #[inline]
    fn size_hint(&self) -> Option<usize> {
        let is_at_start = self.index == 0 && !self.is_variant && !self.is_done;
        is_at_start.then(|| lookahead::count_entries(self.decoder.source.ahead()))?
    }
}

/// A variant: its name alone if it has no content.
pub(super) struct Enum<'a, 'de, S> {
    decoder: Decoder<'a, 'de, S>,
    depth: usize,
    has_content: bool,
}

impl<'a, 'de, S: Source<'de>> Enum<'a, 'de, S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn visit<V: Visitor<'de>>(
        mut decoder: Decoder<'a, 'de, S>,
        visitor: V,
    ) -> Result<V::Value> {
        let has_content = decoder.state.tag == tag::VARIANT;
        if has_content {
            decoder = decoder.nested()?;
            decoder.note("variant");
            decoder.state.tag = decoder.variant_name_tag()?;
        }
        visitor.visit_enum(Self { depth: decoder.state.depth, decoder, has_content })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn content(self) -> Result<Decoder<'a, 'de, S>> {
        if !self.has_content {
            return Err(Error::invalid_type(Unexpected::UnitVariant, &"a variant with content"));
        }
        Decoder::next(self.decoder.source, self.decoder.state, self.depth)
    }
}

impl<'de, S: Source<'de>> EnumAccess<'de> for Enum<'_, 'de, S> {
    type Error = Error;
    type Variant = Self;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn variant_seed<K: DeserializeSeed<'de>>(self, seed: K) -> Result<(K::Value, Self)> {
        if tag::is_integer(self.decoder.state.tag) {
            // A derived enum would take a number for a variant's index.
            return Err(Error::invalid_type(
                Unexpected::Other("an integer"),
                &"the name of a variant",
            ));
        }
        let variant = seed.deserialize(Decoder {
            source: &mut *self.decoder.source,
            state: self.decoder.state,
        })?;
        Ok((variant, self))
    }
}

impl<'de, S: Source<'de>> VariantAccess<'de> for Enum<'_, 'de, S> {
    type Error = Error;

    /// Passes over any content, so that `#[serde(other)]` catches every variant that it does not know.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn unit_variant(self) -> Result<()> {
        if self.has_content { IgnoredAny::deserialize(self.content()?).map(drop) } else { Ok(()) }
    }

    #[inline]
    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<T::Value> {
        seed.deserialize(self.content()?)
    }

    #[inline]
    fn tuple_variant<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value> {
        self.content()?.visit_list(len, visitor)
    }

    #[inline]
    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        self.content()?.deserialize_struct("", fields, visitor)
    }
}
