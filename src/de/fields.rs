//! Reading the fields of a struct, tuple or variant, and naming the one that fails.
//!
//! serde's list of names has the aliases mixed in, so it gives the right name only if it is as long
//! as the struct has fields. That number is learned after a failure, by telling a derived visitor
//! that the fields have run out: it either asks on to the end, or says how many it expected.

use alloc::format;
use core::any::type_name;
use core::marker::PhantomData;

use serde::de::{Deserialize, DeserializeSeed, SeqAccess, Visitor};

use super::decoder::Decoder;
use super::omitted::Omitted;
use crate::error::{Error, Result, Step};
use crate::io::Source;
use crate::layout::{Frame, LONG_TUPLE};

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
pub(super) fn visit_fields<'de, S: Source<'de>, L, V: Visitor<'de>>(
    source: &mut S,
    site: PhantomData<L>,
    parent: &Frame,
    shape: Shape,
    visitor: V,
) -> Result<V::Value> {
    let frame = &mut parent.nested()?;
    if S::QUICK {
        return visitor.visit_seq(QuickFields {
            source,
            frame,
            _site: site,
            left: shape.len,
            is_long: shape.len > LONG_TUPLE,
        });
    }
    if S::OBSERVED
        && let Some(name) = shape.name
    {
        source.observe(|observer| observer.open_struct(name, shape.names));
    }
    let visitor_type = if shape.names.is_empty() { "" } else { type_name::<V>() };
    let mut fields = Fields {
        source,
        frame,
        _site: site,
        len: shape.len,
        asked: 0,
        visitor_type,
        failure: None,
    };
    match visitor.visit_seq(&mut fields) {
        Ok(value) => {
            fields.close(shape, None)?;
            Ok(value)
        }
        Err(complaint) => fields.close(shape, Some(&complaint)).and(Err(complaint)),
    }
}

fn is_derived(visitor_type: &str) -> bool {
    visitor_type.contains("::__Visitor")
}

/// `outcome` is how many fields the visitor asked for, or its complaint that they ran out.
#[cold]
fn count_fields(shape: Shape, visitor_type: &str, outcome: Result<usize, &Error>) -> Option<usize> {
    match outcome {
        _ if shape.names.is_empty() => Some(shape.len),
        _ if !is_derived(visitor_type) => None,
        Ok(asked) => Some(asked),
        Err(complaint) => (1..=shape.len).find(|count| {
            let plural = if *count == 1 { "" } else { "s" };
            complaint.message().ends_with(&format!(" with {count} element{plural}"))
        }),
    }
}

#[cold]
fn name_field(
    error: Error,
    position: usize,
    names: &[&'static str],
    count: Option<usize>,
) -> Error {
    let name = names.get(position).filter(|_| count == Some(names.len()));
    error.within(name.map_or(Step::Position(position), |&name| Step::Name(name.into())))
}

/// A derived visitor's failure is handed back, to be kept from it. A visitor written by hand might
/// unwrap the `None` that it would get instead, so it gets the error.
#[cold]
fn withhold(error: Error, position: usize, start: u64, visitor_type: &str) -> Result<Error> {
    let error = error.at(start);
    if is_derived(visitor_type) { Ok(error) } else { Err(error.within(Step::Position(position))) }
}

struct QuickFields<'a, S, L> {
    source: &'a mut S,
    frame: &'a mut Frame,
    _site: PhantomData<L>,
    left: usize,
    is_long: bool,
}

impl<'de, S: Source<'de>, L> SeqAccess<'de> for QuickFields<'_, S, L> {
    type Error = Error;

    /// The same as serde's, whose inlining is not forced.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_element<T: Deserialize<'de>>(&mut self) -> Result<Option<T>> {
        self.next_element_seed(PhantomData)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>> {
        let Some(left) = self.left.checked_sub(1) else { return Ok(None) };
        self.left = left;
        self.frame.next_field();
        let start = self.source.position();
        let value = seed.deserialize(Decoder::new(self.source, self.frame))?;
        if self.is_long {
            self.source.finish_element(start)?;
        }
        Ok(Some(value))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn size_hint(&self) -> Option<usize> {
        Some(self.left.min(LONG_TUPLE))
    }
}

struct Fields<'a, S, L> {
    source: &'a mut S,
    frame: &'a mut Frame,
    _site: PhantomData<L>,
    len: usize,
    asked: usize,
    visitor_type: &'static str,
    failure: Option<(usize, Error)>,
}

impl<'de, S: Source<'de>, L> SeqAccess<'de> for &mut Fields<'_, S, L> {
    type Error = Error;

    /// The same as serde's, whose inlining is not forced.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_element<T: Deserialize<'de>>(&mut self) -> Result<Option<T>> {
        self.next_element_seed(PhantomData)
    }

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
            seed.deserialize(Decoder::new(self.source, self.frame))
        };
        match value {
            Ok(value) if self.len > LONG_TUPLE => {
                self.source.finish_element(start).map(|()| Some(value))
            }
            Ok(value) => Ok(Some(value)),
            Err(error) => {
                self.failure =
                    Some((position, withhold(error, position, start, self.visitor_type)?));
                self.len = 0;
                Ok(None)
            }
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn size_hint(&self) -> Option<usize> {
        Some(self.len.saturating_sub(self.asked).min(LONG_TUPLE))
    }
}

impl<'de, S: Source<'de>, L> Fields<'_, S, L> {
    /// Fails with the withheld failure, if there is one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn close(self, shape: Shape, complaint: Option<&Error>) -> Result<()> {
        if !S::OBSERVED && self.failure.is_none() {
            return Ok(());
        }
        let count = count_fields(shape, self.visitor_type, complaint.map_or(Ok(self.asked), Err));
        if S::OBSERVED && shape.name.is_some() {
            self.source.observe(|observer| observer.close_struct(count));
        }
        self.failure.map_or(Ok(()), |(position, error)| {
            Err(name_field(error, position, shape.names, count))
        })
    }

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
            seed.deserialize(Omitted::new(self.source, self.frame))
        } else {
            seed.deserialize(Decoder::new(self.source, self.frame))
        };
        value.inspect(|_| _ = self.source.observe(|observer| observer.leave()))
    }
}
