//! Reading the elements of sequences and the entries of maps.

use alloc::vec::Vec;
use core::marker::PhantomData;

use serde::de::{Deserialize, DeserializeSeed, MapAccess, Visitor};

use super::decoder::Decoder;
use crate::bulk::{self, Elements, Filling, FixedArray, Kind};
use crate::error::{Error, Fault, Result, Step};
use crate::io::Source;
use crate::layout::{Frame, MaybeLayout, site};

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn visit_sequence<'de, S: Source<'de>, V: Visitor<'de>>(
    source: &mut S,
    depth: usize,
    len: usize,
    visitor: V,
) -> Result<V::Value> {
    let mut elements = Counted::new(source, depth, len, bulk::wants_hint::<V>());
    let value = bulk::visit_elements(visitor, &mut elements)?;
    elements.finish().map(|()| value)
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn visit_map<'de, S: Source<'de>, V: Visitor<'de>>(
    source: &mut S,
    depth: usize,
    len: usize,
    visitor: V,
) -> Result<V::Value> {
    let mut entries = Counted::new(source, depth, len, true);
    let value = visitor.visit_map(&mut entries)?;
    entries.finish().map(|()| value)
}

struct Counted<'a, S> {
    source: &'a mut S,
    depth: usize,
    len: usize,
    index: usize,
    hint: usize,
    /// Where the current entry began.
    start: u64,
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn part<'de, S: Source<'de>, T: DeserializeSeed<'de>>(
    source: &mut S,
    depth: usize,
    index: usize,
    seed: T,
    site: impl MaybeLayout,
) -> Result<T::Value> {
    source.part(
        &mut Frame::new(depth),
        |_| Step::Element(index),
        |source, frame| seed.deserialize(Decoder::new(source, frame).at(site)),
    )
}

impl<'a, 'de, S: Source<'de>> Counted<'a, S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn new(source: &'a mut S, depth: usize, len: usize, wants_hint: bool) -> Self {
        let hint = if wants_hint { source.plausible(len, depth) } else { 0 };
        Self { hint, source, depth, len, index: 0, start: 0 }
    }

    /// A visitor that stops early would leave elements to be taken for the next field.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn finish(self) -> Result<()> {
        match self.len - self.index {
            0 => Ok(()),
            left => Err(S::fault(Fault::UnreadElements(left), self.source.position())),
        }
    }
}

impl<'de, S: Source<'de>> Elements<'de> for Counted<'_, S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>> {
        if self.index == self.len {
            return Ok(None);
        }
        let start = self.source.position();
        self.index += 1;
        let value = part(self.source, self.depth, self.index - 1, seed, site::ANY)?;
        self.source.finish_element(start).map(|()| Some(value))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn all<T: Deserialize<'de>>(&mut self) -> Result<Vec<T>> {
        self.index = self.len;
        // An array is a level deeper.
        let rows = FixedArray::<T>::new().filter(|_| self.depth > 0);
        match Kind::of::<T>().or(rows.map(|row| row.kind())) {
            Some(kind) => self.source.array(kind, self.len),
            None => T::read_all(self.source, self.depth, self.len),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn size_hint(&self) -> usize {
        self.hint.min(self.len - self.index)
    }
}

/// A trait, for the reason that `layout::NoLayout` gives.
trait Element<'de>: Deserialize<'de> {
    #[inline(never)]
    fn read_all(source: &mut impl Source<'de>, depth: usize, len: usize) -> Result<Vec<Self>> {
        source.locally(|source| {
            let mut values = Filling::new(len, source.credit(depth));
            while let Some(index) = values.next_index()? {
                let start = source.position();
                values.push(part(source, depth, index, PhantomData, site::ELEMENT)?);
                source.finish_element(start)?;
            }
            Ok(values.finish())
        })
    }
}

impl<'de, T: Deserialize<'de>> Element<'de> for T {}

impl<'de, S: Source<'de>> MapAccess<'de> for &mut Counted<'_, S> {
    type Error = Error;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>> {
        if self.index == self.len {
            return Ok(None);
        }
        self.start = self.source.position();
        part(self.source, self.depth, self.index, seed, site::ANY).map(Some)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value> {
        let index = self.index;
        self.index = self.len.min(index + 1);
        let value = part(self.source, self.depth, index, seed, site::ANY)?;
        self.source.finish_element(self.start).map(|()| value)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn size_hint(&self) -> Option<usize> {
        Some(Elements::size_hint(&**self))
    }
}
