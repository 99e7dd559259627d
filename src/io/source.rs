//! Where bytes come from, and the reads that are the same for every source.

use alloc::vec::Vec;
use core::fmt;

use serde::de::Visitor;

use super::{DataInput, Observer, in_place};
use crate::bulk::{self, FixedArray, Kind, Primitive};
use crate::config::Limits;
use crate::error::{Error, Fault, Result, Step};

/// How much of an array is taken from a stream at a time: it stays in cache until it is swapped.
pub(super) const PIECE: usize = 128 << 10;

/// Bytes of the input itself, or a copy that lasts until the next read.
pub(crate) enum Lent<'de, 's> {
    Input(&'de [u8]),
    #[cfg_attr(not(feature = "std"), allow(dead_code))]
    Copy(&'s [u8]),
}

impl<'de: 's, 's> Lent<'de, 's> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn get(self) -> &'s [u8] {
        match self {
            Self::Input(bytes) => bytes,
            Self::Copy(bytes) => bytes,
        }
    }
}

pub(crate) trait Source<'de>: Sized {
    /// Errors need no details, since the input will be read again to find them.
    const QUICK: bool = false;
    /// An [`Observer`] wants to hear of the value's structure.
    const OBSERVED: bool = false;

    fn position(&self) -> u64;
    fn remaining(&self) -> Option<u64>;
    fn limits(&mut self) -> &mut Limits;
    /// Fills a buffer of a few bytes.
    fn fill(&mut self, buffer: &mut [u8]) -> Result<()>;
    /// Memory is taken only as the bytes arrive.
    fn bytes(&mut self, len: usize) -> Result<Lent<'de, '_>>;
    /// Whether [`Source::bytes`] copies.
    fn is_stream(&self) -> bool;
    /// Runs `read` on this source as a `DataInput`.
    fn lend(&mut self, read: &mut dyn FnMut(&mut DataInput<'_>) -> Result<()>) -> Result<()>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn little_endian(&self) -> bool {
        false
    }

    /// Fills a buffer of any length, with bytes that are not known to be missing.
    fn fill_long(&mut self, buffer: &mut [u8]) -> Result<()> {
        self.fill(buffer)
    }

    /// Big-endian input that is yet to be read and may be looked at. It can be none of it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn ahead(&self) -> &'de [u8] {
        &[]
    }

    /// Runs `read` on this source, or on a local copy that can stay in registers.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn locally<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        read(self)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn observe<T>(&mut self, _tell: impl FnOnce(&mut dyn Observer) -> T) -> Option<T> {
        None
    }

    /// Tells the observer what the bytes just read mean.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn note(&mut self, meaning: fmt::Arguments<'_>) {
        let end = self.position();
        self.observe(|observer| observer.item(end, meaning));
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn note_count(&mut self, len: usize) {
        if Self::OBSERVED {
            self.note(format_args!("count {len}"));
        }
    }

    /// Reads a part of a value; an error gets the part's offset and its place in the path.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn part<C, T>(
        &mut self,
        context: &mut C,
        step: impl Fn(&C) -> Step,
        read: impl FnOnce(&mut Self, &mut C) -> Result<T>,
    ) -> Result<T> {
        if Self::QUICK {
            return read(self, context);
        }
        let start = self.position();
        if Self::OBSERVED {
            self.observe(|observer| observer.enter(step(context)));
        }
        let value = read(self, context).map_err(|error| error.at(start).within(step(context)));
        if Self::OBSERVED && value.is_ok() {
            self.observe(|observer| observer.leave());
        }
        value
    }

    /// Ends the element that began at `start`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn finish_element(&mut self, start: u64) -> Result<()> {
        if self.position() == start { self.limits().spend_empty_element() } else { Ok(()) }
    }

    /// Makes an error about what was read from `start` on.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fault(fault: Fault, start: u64) -> Error {
        if Self::QUICK { Error::CONSTANT } else { fault.at(start).blaming_input() }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn number<T: Primitive>(&mut self) -> Result<T> {
        let mut bytes = T::Bytes::default();
        self.fill(bytes.as_mut())?;
        Ok(T::from_wire(bytes, self.little_endian()))
    }

    /// The size of `count` items of `width` bytes, unless the input is known to be too short.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn size_unless_missing(&self, count: usize, width: usize) -> Result<u64> {
        let size = (count as u64).saturating_mul(width as u64);
        if self.remaining().is_some_and(|remaining| remaining < size) {
            return Err(Self::fault(Fault::UnexpectedEnd(size), self.position()));
        }
        Ok(size)
    }

    /// Hands `take` the next `count` items of `width` bytes, in pieces of whole items.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn pieces(
        &mut self,
        count: usize,
        width: usize,
        mut take: impl FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        let (start, size) = (self.position(), self.size_unless_missing(count, width)?);
        if !self.is_stream() {
            return take(self.bytes(size as usize)?.get());
        }
        let mut left = count;
        while left > 0 {
            let items = left.min(PIECE / width);
            match self.bytes(items * width) {
                Ok(piece) => take(piece.get())?,
                Err(error) => return Err(ended(error, size, start)),
            }
            left -= items;
        }
        Ok(())
    }

    /// Appends `count` primitives. `T` must be of that `kind`, or an array of it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn array_onto<T>(&mut self, kind: Kind, count: usize, values: &mut Vec<T>) -> Result<()> {
        let (little_endian, is_proven, mut left) =
            (self.little_endian(), self.remaining().is_some(), count);
        if in_place::applies::<T>(self, kind, count) {
            in_place::read_onto(self, count, values)?;
        } else {
            self.pieces(count, size_of::<T>(), |piece| {
                let arrived = piece.len() / size_of::<T>();
                bulk::make_room(values, if is_proven { left } else { arrived }, left)?;
                bulk::unpack_onto(piece, values, little_endian);
                left -= arrived;
                Ok(())
            })?;
        }
        self.note_array(kind);
        Ok(())
    }

    /// Reads `count` primitives. `T` must be of that `kind`, or an array of it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn array<T>(&mut self, kind: Kind, count: usize) -> Result<Vec<T>> {
        if self.is_stream() && count > in_place::SHORT / size_of::<T>() {
            let mut values = Vec::new();
            return self.array_onto(kind, count, &mut values).map(|()| values);
        }
        let little_endian = self.little_endian();
        let wire = self.bytes(count.saturating_mul(size_of::<T>()))?.get();
        let mut values = Vec::with_capacity(count);
        bulk::advise_huge_pages(values.spare_capacity_mut());
        bulk::unpack_onto(wire, &mut values, little_endian);
        self.note_array(kind);
        Ok(values)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fixed_array<A>(&mut self, array: FixedArray<A>) -> Result<A> {
        let (kind, little_endian) = (array.kind(), self.little_endian());
        let value = array.unpack(self.bytes(size_of::<A>())?.get(), little_endian);
        self.note_array(kind);
        Ok(value)
    }

    /// Tells the observer of the array that was just read.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn note_array(&mut self, kind: Kind) {
        let end = self.position();
        self.observe(|observer| observer.array(end, kind));
    }

    /// Gives `visitor` the next `len` bytes, borrowed if the source allows it.
    #[inline]
    fn visit_bytes<V: Visitor<'de>>(&mut self, len: usize, visitor: V) -> Result<V::Value> {
        /// Above this, a stream's bytes go straight into the vector that the visitor gets.
        const SHORT: usize = 1 << 10;
        if self.is_stream() && len > SHORT {
            return visitor.visit_byte_buf(self.array(Kind::U8, len)?);
        }
        self.note_bytes(len);
        match self.bytes(len)? {
            Lent::Input(bytes) => visitor.visit_borrowed_bytes(bytes),
            Lent::Copy(bytes) => visitor.visit_bytes(bytes),
        }
    }

    /// Tells the observer of the bytes that are about to be read, if they are there.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn note_bytes(&mut self, len: usize) {
        let end = (self.remaining() >= Some(len as u64)).then(|| self.position() + len as u64);
        self.observe(|observer| end.map(|end| observer.array(end, Kind::U8)));
    }

    /// The bytes that a sequence with `depth` levels left may allocate before its elements arrive.
    /// It halves with each level, so that nested false counts add up to little.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn credit(&mut self, depth: usize) -> usize {
        /// What a stream of unknown length is taken to hold.
        const ASSUMED: u64 = 1 << 10;
        let nesting = self.limits().depth.saturating_sub(depth).min(63);
        usize::try_from(self.remaining().unwrap_or(ASSUMED).saturating_mul(16) >> nesting)
            .unwrap_or(0)
    }

    /// How many of `count` elements a visitor may be told to expect.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn plausible(&mut self, count: usize, depth: usize) -> usize {
        count.min((self.credit(depth) / 8).max(32))
    }
}

/// Restates the end of a stream in terms of the whole item that was being read.
#[cold]
pub(super) fn ended(error: Error, size: u64, start: u64) -> Error {
    use core::error::Error as _;
    let ran_dry = error.kind() == crate::ErrorKind::UnexpectedEnd && error.source().is_none();
    if ran_dry { Fault::UnexpectedEnd(size).at(start) } else { error.at(start) }
}

/// A big-endian slice, read as fast as possible: whatever fails is read again by a [`DataInput`].
pub(crate) struct QuickSlice<'de> {
    rest: &'de [u8],

    limits: Limits,
}

impl<'de> QuickSlice<'de> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn new(bytes: &'de [u8], limits: Limits) -> Self {
        Self { rest: bytes, limits }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn rest(self) -> &'de [u8] {
        self.rest
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn take(&mut self, len: usize) -> Result<&'de [u8]> {
        let Some((bytes, rest)) = self.rest.split_at_checked(len) else {
            return Err(Error::CONSTANT);
        };
        self.rest = rest;
        Ok(bytes)
    }
}

impl<'de> Source<'de> for QuickSlice<'de> {
    const QUICK: bool = true;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn ahead(&self) -> &'de [u8] {
        self.rest
    }

    /// Only good for telling whether anything was read.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn position(&self) -> u64 {
        self.rest.len() as u64
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn remaining(&self) -> Option<u64> {
        Some(self.rest.len() as u64)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn limits(&mut self) -> &mut Limits {
        &mut self.limits
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fill(&mut self, buffer: &mut [u8]) -> Result<()> {
        buffer.copy_from_slice(self.take(buffer.len())?);
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn bytes(&mut self, len: usize) -> Result<Lent<'de, '_>> {
        self.take(len).map(Lent::Input)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_stream(&self) -> bool {
        false
    }

    #[inline]
    fn lend(&mut self, read: &mut dyn FnMut(&mut DataInput<'_>) -> Result<()>) -> Result<()> {
        let mut input = DataInput::new(self.rest).with_limits(self.limits);
        let outcome = read(&mut input);
        (self.rest, self.limits) =
            (self.rest.get(input.position() as usize..).unwrap_or_default(), *input.limits());
        outcome
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn locally<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let mut local = Self { ..*self };
        let outcome = read(&mut local);
        *self = local;
        outcome
    }
}

/// A [`DataInput`] whose observer also hears of structs and fields.
pub(crate) struct Observed<'de>(pub(crate) DataInput<'de>);

impl<'de> Source<'de> for Observed<'de> {
    const OBSERVED: bool = true;

    fn position(&self) -> u64 {
        self.0.position()
    }

    fn remaining(&self) -> Option<u64> {
        self.0.remaining()
    }

    fn limits(&mut self) -> &mut Limits {
        self.0.limits()
    }

    fn fill(&mut self, buffer: &mut [u8]) -> Result<()> {
        self.0.fill(buffer)
    }

    fn bytes(&mut self, len: usize) -> Result<Lent<'de, '_>> {
        self.0.bytes(len)
    }

    fn is_stream(&self) -> bool {
        self.0.is_stream()
    }

    fn lend(&mut self, read: &mut dyn FnMut(&mut DataInput<'_>) -> Result<()>) -> Result<()> {
        self.0.lend(read)
    }

    fn little_endian(&self) -> bool {
        Source::little_endian(&self.0)
    }

    fn observe<T>(&mut self, tell: impl FnOnce(&mut dyn Observer) -> T) -> Option<T> {
        self.0.observe(tell)
    }
}
