//! Writing the parts of lists and maps.

use alloc::boxed::Box;
use alloc::string::ToString;
use core::borrow::BorrowMut;

use serde::ser::{self, Serialize};

use super::encoder::Encoder;
use super::names::Names;
use super::tag;
use crate::error::{Error, Result, Step};
use crate::io::{Count, DataOutput, OpenCount};
use crate::layout::one_deeper;

/// A map that announces more entries than this is a table of data, whose keys are not names.
const MAX_RECORD_LEN: usize = 64;

pub(super) struct List<'a, 'o> {
    out: &'a mut DataOutput<'o>,
    names: &'a mut Names,
    depth: usize,
    count: OpenCount,
    given: usize,
}

impl<'a, 'o> List<'a, 'o> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn open(
        out: &'a mut DataOutput<'o>,
        names: &'a mut Names,
        depth: usize,
        len: Option<usize>,
    ) -> Result<Self> {
        out.put(&[tag::LIST])?;
        let count = OpenCount::open(out, Count::Varint, len, out.config.numbers)?;
        Ok(Self { out, names, depth, count, given: 0 })
    }
}

macro_rules! lists {
    ($($trait:ident::$method:ident),*) => {$(
        impl ser::$trait for List<'_, '_> {
            type Ok = ();
            type Error = Error;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
                self.given += 1;
                value.serialize(Encoder::new(self.out, self.names, self.depth)).map_err(|error| error.in_element(self.given - 1))
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn end(self) -> Result<()> {
                self.count.close(self.out, self.given)
            }
        }
    )*};
}

lists!(SerializeSeq::serialize_element, SerializeTuple::serialize_element);
lists!(SerializeTupleStruct::serialize_field, SerializeTupleVariant::serialize_field);

pub struct Map<'a, 'o, N> {
    out: &'a mut DataOutput<'o>,
    names: N,
    depth: usize,
    has_names: bool,
    given: usize,
    /// The number of the current key's name, for an error's path.
    key_name: Option<usize>,
}

/// A map that is a whole tagged value, and so has the table of names to itself.
/// The box keeps the table's size from every plain map, which shares a type with this one.
pub(crate) type OutermostMap<'a, 'o> = Map<'a, 'o, Box<Names>>;

pub(crate) fn open_map<'a, 'o>(
    out: &'a mut DataOutput<'o>,
    depth: usize,
) -> Result<OutermostMap<'a, 'o>> {
    Map::open(out, Box::default(), depth, None)
}

impl<'a, 'o, N: BorrowMut<Names>> Map<'a, 'o, N> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn open(
        out: &'a mut DataOutput<'o>,
        names: N,
        depth: usize,
        len: Option<usize>,
    ) -> Result<Self> {
        let depth = one_deeper(depth)?;
        out.put(&[tag::MAP])?;
        Ok(Self {
            out,
            names,
            depth,
            has_names: len <= Some(MAX_RECORD_LEN),
            given: 0,
            key_name: None,
        })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encoder(&mut self) -> Encoder<'_, 'o> {
        Encoder::new(self.out, self.names.borrow_mut(), self.depth)
    }

    #[cold]
    fn in_entry(&self, error: Error) -> Error {
        let name = self.key_name.and_then(|name| self.names.borrow().text(name));
        error.within(
            name.map_or(Step::Element(self.given), |name| Step::Name(name.to_string().into())),
        )
    }
}

impl<N: BorrowMut<Names>> ser::SerializeMap for Map<'_, '_, N> {
    type Ok = ();
    type Error = Error;

    #[inline]
    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
        self.key_name = None;
        let encoder = Encoder::new(self.out, self.names.borrow_mut(), self.depth);
        key.serialize(encoder.for_key(self.has_names.then_some(&mut self.key_name)))
            .map_err(|error| self.in_entry(error))
    }

    #[inline]
    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        value.serialize(self.encoder()).map_err(|error| self.in_entry(error))?;
        self.given += 1;
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn end(self) -> Result<()> {
        self.out.put(&[tag::END])
    }
}

macro_rules! structs {
    ($($trait:ident),*) => {$(
        impl ser::$trait for Map<'_, '_, &mut Names> {
            type Ok = ();
            type Error = Error;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn serialize_field<T: Serialize + ?Sized>(&mut self, name: &'static str, value: &T) -> Result<()> {
                self.encoder().name(name)?;
                value.serialize(self.encoder()).map_err(|error| error.in_field(name))
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn end(self) -> Result<()> {
                ser::SerializeMap::end(self)
            }
        }
    )*};
}

structs!(SerializeStruct, SerializeStructVariant);
