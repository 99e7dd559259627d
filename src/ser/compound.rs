//! Writing the parts of structs, sequences and maps.

use alloc::vec::Vec;

use serde::ser::{self, Serialize};

use super::elements::{Element, write_part};
use super::encoder::Encoder;
use super::mode::{Mode, WrittenField, WrittenStruct};

use crate::bulk::Packed;
use crate::error::{Error, Fault, Result, Step};
use crate::io::{Count, DataOutput, ElementStart, OpenCount, Run};
use crate::layout::{Frame, LONG_TUPLE, site};
use crate::tagged_encoding::OutermostMap;

/// The fields of a struct, tuple or variant.
pub struct Fields<'a, 'o, M> {
    run: Run<'a, 'o>,
    frame: Frame,
    mode: M,
    position: usize,
    is_long: bool,
    /// Where the journal has this struct.
    entry: Option<usize>,
}

#[allow(private_bounds)]
impl<'a, 'o, M: Mode> Fields<'a, 'o, M> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn new(
        run: Run<'a, 'o>,
        frame: Frame,
        mode: M,
        name: Option<&'static str>,
        len: usize,
    ) -> Self {
        let entry = mode.journal().zip(name).map(|(journal, name)| {
            let mut journal = journal.borrow_mut();
            journal.push(WrittenStruct { name, fields: Vec::new() });
            journal.len() - 1
        });
        Self { run, frame, mode, position: 0, is_long: len > LONG_TUPLE, entry }
    }

    /// Returns false if there is no journal.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn note(&mut self, name: Option<&'static str>, is_omitted: bool) -> bool {
        self.frame.next_field();
        self.position += 1;
        let Some((journal, entry)) = self.mode.journal().zip(self.entry) else { return false };
        journal.borrow_mut()[entry].fields.push(WrittenField { name, is_omitted });
        true
    }

    /// A field of a tuple, or an element of an array.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn unnamed_field<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        let position = self.position;
        self.note(None, false);
        if M::IS_JAVA
            && let Some(value) = Packed::one(value)
        {
            return self.run.put_primitive(value);
        }
        match self.write(value) {
            Ok(()) => Ok(()),
            Err(error) => Err(in_position(error, position)),
        }
    }

    /// This is compiled for every type of field, so it has no closures: each would be too.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        // The field gets a copy. A pointer into this struct would force all of it into memory.
        let (out, mut frame) = (self.run.out(), self.frame);
        let start = if self.is_long { Some(out.begin_element()) } else { None };
        value.serialize(Encoder::new(out, &mut frame, self.mode))?;
        self.frame = frame;
        if let Some(start) = start { out.finish_element(start) } else { Ok(()) }
    }
}

#[cold]
#[inline(never)]
fn in_named_field(error: Error, name: &'static str) -> Error {
    error.within(Step::Name(name.into()))
}

#[cold]
#[inline(never)]
fn in_position(error: Error, position: usize) -> Error {
    error.within(Step::Position(position))
}

macro_rules! by_position {
    ($($trait:ident::$method:ident),*) => {$(
        impl<M: Mode> ser::$trait for Fields<'_, '_, M> {
            type Ok = ();
            type Error = Error;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
                self.unnamed_field(value)
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn end(self) -> Result<()> {
                Ok(())
            }
        }
    )*};
}

by_position!(
    SerializeTuple::serialize_element,
    SerializeTupleStruct::serialize_field,
    SerializeTupleVariant::serialize_field
);

macro_rules! by_name {
    ($($trait:ident),*) => {$(
        impl<M: Mode> ser::$trait for Fields<'_, '_, M> {
            type Ok = ();
            type Error = Error;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn serialize_field<T: Serialize + ?Sized>(&mut self, name: &'static str, value: &T) -> Result<()> {
                self.note(Some(name), false);
                match self.write(value) {
                    Ok(()) => Ok(()),
                    Err(error) => Err(in_named_field(error, name)),
                }
            }

            fn skip_field(&mut self, name: &'static str) -> Result<()> {
                if self.note(Some(name), true) { Ok(()) } else { Err(in_named_field(Fault::SkippedField(name).into(), name)) }
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn end(self) -> Result<()> {
                Ok(())
            }
        }
    )*};
}

by_name!(SerializeStruct, SerializeStructVariant);

/// The elements of a sequence, or the entries of a map.
pub struct Sequence<'a, 'o, M> {
    out: &'a mut DataOutput<'o>,
    parent: &'a mut Frame,
    depth: usize,
    mode: M,
    count: OpenCount,
    given: usize,
}

#[allow(private_bounds)]
impl<'a, 'o, M: Mode> Sequence<'a, 'o, M> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn new(
        out: &'a mut DataOutput<'o>,
        parent: &'a mut Frame,
        mode: M,
        count: Count,
        len: Option<usize>,
    ) -> Result<Self> {
        let depth = parent.nested()?.depth;
        let count = if M::COUNTS_ONLY {
            OpenCount::measure(out, count, len)?
        } else {
            let count = OpenCount::open(out, count, len, M::style(out))?;
            out.expect_elements(len.unwrap_or(0))?;
            count
        };
        Ok(Self { out, parent, depth, mode, count, given: 0 })
    }

    /// Writes `items` and ends the sequence.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn write_elements<I: Iterator<Item: Serialize>>(mut self, items: I) -> Result<()> {
        self.given = if M::COUNTS_ONLY {
            I::Item::measure_all(items, self.out, self.depth, self.mode)
        } else {
            I::Item::write_all(items, self.out, self.depth, self.mode)
        }?;
        ser::SerializeSeq::end(self)
    }

    /// Writes `entries` and ends the map.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn write_entries<K: Serialize>(
        self,
        entries: impl Iterator<Item = (K, impl Serialize)>,
    ) -> Result<()> {
        let given = K::write_all_entries(entries, self.out, self.depth, self.mode)?;
        self.count.close(self.out, given)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn part<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        write_part(value, self.out, self.depth, self.mode, self.given, site::ANY)
    }

    /// Ends the element that began at `start`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn finish_element(&mut self, start: ElementStart) -> Result<()> {
        self.given += 1;
        self.out.finish_element(start)
    }
}

impl<M: Mode> ser::SerializeSeq for Sequence<'_, '_, M> {
    type Ok = ();
    type Error = Error;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_element<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        let start = self.out.begin_element();
        self.part(value)?;
        self.finish_element(start)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn end(self) -> Result<()> {
        self.parent.note_sequence(self.given);
        self.count.close(self.out, self.given)
    }
}

/// A map with a count, or a struct with `flatten`.
pub enum Map<'a, 'o, M> {
    Counted { entries: Sequence<'a, 'o, M>, entry_start: ElementStart },
    Tagged(OutermostMap<'a, 'o>),
}

impl<M: Mode> ser::SerializeMap for Map<'_, '_, M> {
    type Ok = ();
    type Error = Error;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
        match self {
            Self::Counted { entries, entry_start } => {
                *entry_start = entries.out.begin_element();
                entries.part(key)
            }
            Self::Tagged(map) => map.serialize_key(key),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        match self {
            Self::Counted { entries, entry_start } => {
                entries.part(value)?;
                entries.finish_element(*entry_start)
            }
            Self::Tagged(map) => map.serialize_value(value),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn end(self) -> Result<()> {
        match self {
            Self::Counted { entries, .. } => entries.count.close(entries.out, entries.given),
            Self::Tagged(map) => map.end(),
        }
    }
}
