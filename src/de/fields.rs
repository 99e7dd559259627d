//! Reading the fields of a struct, tuple or variant, and naming the one that fails.
//!
//! serde's list of names has the aliases mixed in, so it gives the right name only if it is as long
//! as the struct has fields. That number is learned after a failure, by telling a derived visitor
//! that the fields have run out: it either asks on to the end, or says how many it expected.

use alloc::format;
use core::any::type_name;

use serde::de::{DeserializeSeed, SeqAccess, Visitor};

use super::decoder::{Decoder, nested};
use super::omitted::Omitted;
use crate::error::{Error, Result, Step};
use crate::io::Source;
use crate::layout::Frame;

#[derive(Clone, Copy)]
pub(super) struct Shape {
    name: Option<&'static str>,
    names: &'static [&'static str],
    /// No fewer than the fields.
    len: usize,
}

impl Shape {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn named(name: &'static str, names: &'static [&'static str]) -> Self {
        Self { name: Some(name), names, len: names.len() }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn positional(name: Option<&'static str>, len: usize) -> Self {
        Self { name, names: &[], len }
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn visit_fields<'de, S: Source<'de>, V: Visitor<'de>>(
    source: &mut S,
    parent: &Frame,
    shape: Shape,
    visitor: V,
) -> Result<V::Value> {
    let frame = nested(source, parent)?;
    if S::QUICK {
        let value = visitor.visit_seq(QuickFields { source, frame, left: shape.len });
        return value.inspect_err(|_| source.abandon());
    }
    if S::OBSERVED
        && let Some(name) = shape.name
    {
        source.observe(|observer| observer.open_struct(name, shape.names));
    }
    let visitor_type = if shape.names.is_empty() { "" } else { type_name::<V>() };
    let mut fields =
        Fields { source, frame, len: shape.len, asked: 0, visitor_type, failure: None };
    let value = visitor.visit_seq(&mut fields);
    if S::OBSERVED || fields.failure.is_some() {
        fields.conclude(shape, value.as_ref().err())?;
    }
    value
}

struct QuickFields<'a, S> {
    source: &'a mut S,
    frame: Frame,
    left: usize,
}

impl<'de, S: Source<'de>> SeqAccess<'de> for QuickFields<'_, S> {
    type Error = Error;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>> {
        let Some(left) = self.left.checked_sub(1) else { return Ok(None) };
        self.left = left;
        self.frame.next_field();
        seed.deserialize(Decoder::new(self.source, &mut self.frame)).map(Some)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn size_hint(&self) -> Option<usize> {
        Some(self.source.plausible(self.left))
    }
}

struct Fields<'a, S> {
    source: &'a mut S,
    frame: Frame,
    len: usize,
    asked: usize,
    visitor_type: &'static str,
    failure: Option<(usize, Error)>,
}

impl<'de, S: Source<'de>> Fields<'_, S> {
    /// Keeps a derived visitor's failure for [`Fields::conclude`]. A visitor written by hand might
    /// unwrap the `None` that it would get, so it gets the error.
    #[cold]
    #[inline(never)]
    fn fail(&mut self, error: Error, position: usize, start: u64) -> Result<()> {
        if !self.is_derived() {
            return Err(error.at(start).within(Step::Position(position)));
        }
        (self.failure, self.len) = (Some((position, error.at(start))), 0);
        Ok(())
    }

    fn is_derived(&self) -> bool {
        self.visitor_type.contains("::__Visitor")
    }

    #[cold]
    #[inline(never)]
    fn conclude(&mut self, shape: Shape, complaint: Option<&Error>) -> Result<()> {
        let count = match complaint {
            _ if shape.names.is_empty() => Some(shape.len),
            _ if !self.is_derived() => None,
            None => Some(self.asked),
            Some(complaint) => (1..=shape.len).find(|count| {
                let plural = if *count == 1 { "" } else { "s" };
                complaint.message().ends_with(&format!(" with {count} element{plural}"))
            }),
        };
        if S::OBSERVED && shape.name.is_some() {
            self.source.observe(|observer| observer.close_struct(count));
        }
        let Some((position, error)) = self.failure.take() else { return Ok(()) };
        let name = shape.names.get(position).filter(|_| count == Some(shape.names.len()));
        Err(error.within(name.map_or(Step::Position(position), |&name| Step::Name(name.into()))))
    }
}

impl<'de, S: Source<'de>> SeqAccess<'de> for &mut Fields<'_, S> {
    type Error = Error;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>> {
        let (position, start) = (self.asked, self.source.position());
        self.asked += 1;
        if position >= self.len {
            return Ok(None);
        }
        self.frame.next_field();
        let value = if S::OBSERVED {
            self.observed_field(position, seed)
        } else {
            seed.deserialize(Decoder::new(self.source, &mut self.frame))
        };
        match value {
            Ok(value) => Ok(Some(value)),
            Err(error) => self.fail(error, position, start).map(|()| None),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn size_hint(&self) -> Option<usize> {
        Some(self.source.plausible(self.len.saturating_sub(self.asked)))
    }
}

impl<'de, S: Source<'de>> Fields<'_, S> {
    fn observed_field<T: DeserializeSeed<'de>>(
        &mut self,
        position: usize,
        seed: T,
    ) -> Result<T::Value> {
        let is_named = !self.visitor_type.is_empty();
        self.source.observe(|observer| observer.enter_field(position, is_named));
        let value = if is_named
            && self.source.observe(|observer| observer.is_omitted(position)) == Some(true)
        {
            seed.deserialize(Omitted::new(self.source, &mut self.frame))
        } else {
            seed.deserialize(Decoder::new(self.source, &mut self.frame))
        };
        value.inspect(|_| _ = self.source.observe(|observer| observer.leave()))
    }
}
