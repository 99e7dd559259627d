//! Java's read calls.

use alloc::borrow::Cow;
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::cell::RefCell;
use core::fmt;

#[cfg(feature = "std")]
use super::Stream;
use super::{Count, Lent, Observer, Primitive, Source, Text, in_place, text, varint};
use crate::bulk::{self, Packed};
use crate::config::{Config, Limits};
use crate::error::{Fault, Result};
use crate::mutf8::JavaString;

/// Java's `DataInput`: reads numbers, strings and arrays from a slice or a reader.
///
/// No call allocates for more than the bytes that have arrived. See the
/// [module's example](crate::io).
///
/// # Errors
/// Every call fails with [`UnexpectedEnd`](crate::ErrorKind::UnexpectedEnd) if the input is too
/// short, and with [`Io`](crate::ErrorKind::Io) if the reader fails.
pub struct DataInput<'a> {
    /// Empty for a stream, so that a slice's reads need only one test.
    rest: &'a [u8],
    /// The position of the slice's end.
    end: u64,
    #[cfg(feature = "std")]
    stream: Option<Stream<&'a mut dyn std::io::Read>>,
    config: Config,
    observer: Option<Rc<RefCell<dyn Observer>>>,
}

macro_rules! number_calls {
    ($($(#[$doc:meta])* $name:ident -> $type:ty;)*) => {$(
        $(#[$doc])*
        #[cfg_attr(not(debug_assertions), inline(always))]
        pub fn $name(&mut self) -> Result<$type> {
            self.read_number()
        }
    )*};
}

impl<'a> DataInput<'a> {
    /// Reads from a slice.
    #[inline]
    pub fn new(bytes: &'a [u8]) -> Self {
        Self {
            rest: bytes,
            end: bytes.len() as u64,
            #[cfg(feature = "std")]
            stream: None,
            config: Config::new(),
            observer: None,
        }
    }

    /// Reads from `reader`, never further than it is asked to. Give it a buffered reader.
    #[cfg(feature = "std")]
    #[inline]
    pub fn from_reader(reader: &'a mut dyn std::io::Read) -> Self {
        Self { stream: Some(Stream::new(reader, Limits::DEFAULT)), ..Self::new(&[]) }
    }

    /// Ends the input after `len` more bytes. Given a file's size, a reader's arrays are allocated
    /// once, so `len` should be a fact and not a claim made by the input.
    #[must_use]
    pub fn with_len(mut self, len: u64) -> Self {
        let position = self.position();
        #[cfg(feature = "std")]
        if let Some(stream) = &mut self.stream {
            stream.end = Some(position.saturating_add(len));
            return self;
        }
        self.rest = &self.rest[..len.min(self.rest.len() as u64) as usize];
        self.starting_at(position)
    }

    /// Counts positions, and the offsets in errors, from `position`: for a part of something larger.
    #[inline]
    #[must_use]
    pub fn starting_at(mut self, position: u64) -> Self {
        self.end = position.saturating_add(self.rest.len() as u64);
        #[cfg(feature = "std")]
        if let Some(stream) = &mut self.stream {
            stream.set_position(position);
        }
        self
    }

    /// Applies `config`'s byte order and limits.
    #[inline]
    #[must_use]
    pub fn with_config(mut self, config: Config) -> Self {
        self.config = config;
        self
    }

    /// Sets the byte order, as [`Config::little_endian`] does.
    #[inline]
    #[must_use]
    pub fn little_endian(self, on: bool) -> Self {
        let config = self.config.little_endian(on);
        self.with_config(config)
    }

    /// Runs `read` in the given byte order, for a part of a record that has its own.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn with_little_endian<T>(&mut self, on: bool, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = core::mem::replace(&mut self.config.numbers.little_endian, on);
        let outcome = read(self);
        self.config.numbers.little_endian = outer;
        outcome
    }

    #[inline]
    pub(super) fn with_limits(mut self, limits: Limits) -> Self {
        self.config.limits = limits;
        self
    }

    pub(crate) fn observed_by(self, observer: Rc<RefCell<dyn Observer>>) -> Self {
        Self { observer: Some(observer), ..self }
    }

    /// The unread bytes, if they are at hand and nobody watches how they are read.
    #[inline]
    pub(super) fn unobserved_rest(&self) -> Option<&'a [u8]> {
        (!self.is_stream() && self.observer.is_none()).then_some(self.rest)
    }

    /// How many bytes have been read.
    #[inline]
    pub fn position(&self) -> u64 {
        #[cfg(feature = "std")]
        if let Some(stream) = &self.stream {
            return stream.position();
        }
        self.end - self.rest.len() as u64
    }

    /// How many bytes are left; `None` for a reader of unknown length.
    #[inline]
    pub fn remaining(&self) -> Option<u64> {
        #[cfg(feature = "std")]
        if let Some(stream) = &self.stream {
            return stream.remaining();
        }
        Some(self.rest.len() as u64)
    }

    number_calls! {
        /// `readBoolean`: any byte but zero is true.
        read_boolean -> bool;
        /// `readByte`.
        read_byte -> i8;
        /// `readUnsignedByte`.
        read_unsigned_byte -> u8;
        /// `readShort`.
        read_short -> i16;
        /// `readUnsignedShort`.
        read_unsigned_short -> u16;
        /// `readChar`: one UTF-16 unit.
        read_char -> u16;
        /// `readInt`.
        read_int -> i32;
        /// `readLong`.
        read_long -> i64;
        /// `readFloat`.
        read_float -> f32;
        /// `readDouble`.
        read_double -> f64;
    }

    /// Any primitive, at its own width.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn read_number<T: Primitive>(&mut self) -> Result<T> {
        self.number().map(|value| self.noted(value))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn noted<T: fmt::Debug + Copy>(&mut self, value: T) -> T {
        #[cold]
        fn note<T: fmt::Debug>(input: &mut DataInput<'_>, value: T) {
            input.note(format_args!("{value:?}"));
        }
        if self.observer.is_some() {
            note(self, value);
        }
        value
    }

    /// `readInt` of a length. A negative one is [`InvalidData`](crate::ErrorKind::InvalidData).
    #[inline]
    pub fn read_count(&mut self) -> Result<usize> {
        Count::INT.read(self).map(|len| self.noted(len))
    }

    /// Hadoop's `readVLong`.
    #[inline]
    pub fn read_vlong(&mut self) -> Result<i64> {
        varint::read_vlong(self).map(|value| self.noted(value))
    }

    /// Hadoop's `readVInt`. A value beyond 32 bits is [`InvalidData`](crate::ErrorKind::InvalidData).
    #[inline]
    pub fn read_vint(&mut self) -> Result<i32> {
        let start = self.position();
        let value = self.read_vlong()?;
        i32::try_from(value)
            .map_err(|_| Self::fault(Fault::IntegerRange(value.into(), "i32"), start))
    }

    /// What [`DataOutput::write_varint`](super::DataOutput::write_varint) writes. A value beyond 64
    /// bits is [`InvalidData`](crate::ErrorKind::InvalidData).
    #[inline]
    pub fn read_varint(&mut self) -> Result<u64> {
        varint::read_varint(self, u64::BITS).map(|value| self.noted(value))
    }

    /// `readUTF`, borrowing from a slice where the bytes allow it. What Java rejects is
    /// [`InvalidData`](crate::ErrorKind::InvalidData), and so is a lone surrogate.
    #[inline]
    pub fn read_utf(&mut self) -> Result<Cow<'a, str>> {
        let len = Count::UTF.read(self)?;
        let text = Text::Modified.read(self, len)?.into_cow();
        self.noted(&text);
        Ok(text)
    }

    /// `readUTF`, lone surrogates and all.
    pub fn read_java_string(&mut self) -> Result<JavaString> {
        let text = text::read_java_string(self)?;
        self.noted(&text);
        Ok(text)
    }

    /// The next `len` bytes. From a slice they are not copied.
    #[inline]
    pub fn read_slice(&mut self, len: usize) -> Result<&[u8]> {
        if self.observer.is_some() {
            self.note_bytes(len);
        }
        self.bytes(len).map(Lent::get)
    }

    /// `count` elements in bulk.
    #[inline]
    pub fn read_array<T: Primitive>(&mut self, count: usize) -> Result<Vec<T>> {
        self.array(Packed::new::<T>(&[]).kind(), count)
    }

    /// Appends `count` elements in bulk. After a failure, `values` may hold some of them.
    #[inline]
    pub fn read_array_onto<T: Primitive>(
        &mut self,
        count: usize,
        values: &mut Vec<T>,
    ) -> Result<()> {
        self.array_onto(Packed::new::<T>(&[]).kind(), count, values)
    }

    /// Fills `values` in bulk; for bytes, this is `readFully`.
    pub fn read_into<T: Primitive>(&mut self, values: &mut [T]) -> Result<()> {
        let (little_endian, mut filled) = (self.config.numbers.little_endian, 0);
        if in_place::applies::<T>(self, Packed::new(values).kind(), values.len()) {
            in_place::read_into(self, values)?;
        } else {
            self.pieces(values.len(), size_of::<T>(), |piece| {
                let count = piece.len() / size_of::<T>();
                bulk::unpack_into(piece, &mut values[filled..][..count], little_endian);
                filled += count;
                Ok(())
            })?;
        }
        self.note_array(Packed::new(values).kind());
        Ok(())
    }

    /// SystemDS's `readDoubleArray`.
    #[inline]
    pub fn read_double_array(&mut self, count: usize) -> Result<Vec<f64>> {
        self.read_array(count)
    }

    /// The next byte, or `None` at the end of the input.
    pub fn read_byte_or_end(&mut self) -> Result<Option<u8>> {
        #[cfg(feature = "std")]
        if let Some(stream) = &mut self.stream {
            return stream.byte_or_end();
        }
        (!self.rest.is_empty()).then(|| self.read_unsigned_byte()).transpose()
    }

    /// Passes over exactly `len` bytes.
    pub fn skip(&mut self, len: usize) -> Result<()> {
        self.pieces(len, 1, |_| Ok(()))?;
        self.note(format_args!("skipped"));
        Ok(())
    }

    /// Fails with [`TrailingBytes`](crate::ErrorKind::TrailingBytes) unless the input is used up.
    /// A reader of unknown length is asked for one more byte.
    pub fn expect_end(&mut self) -> Result<()> {
        let position = self.position();
        match self.remaining() {
            Some(0) => Ok(()),
            Some(left) => Err(Fault::TrailingBytes(left).at(position)),
            None => {
                self.read_byte_or_end()?.map_or(Ok(()), |_| Err(Fault::TrailingStream.at(position)))
            }
        }
    }

    #[inline(never)]
    fn beyond_slice(&mut self, len: usize) -> Result<Lent<'a, '_>> {
        let position = self.position();
        #[cfg(feature = "std")]
        if let Some(stream) = &mut self.stream {
            stream.check_remaining(len)?;
            return stream.bytes(len);
        }
        Err(Fault::UnexpectedEnd(len as u64).at(position))
    }
}

impl<'a> Source<'a> for DataInput<'a> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn position(&self) -> u64 {
        self.position()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn remaining(&self) -> Option<u64> {
        self.remaining()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn limits(&mut self) -> &mut Limits {
        &mut self.config.limits
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fill(&mut self, buffer: &mut [u8]) -> Result<()> {
        buffer.copy_from_slice(self.bytes(buffer.len())?.get());
        Ok(())
    }

    fn fill_long(&mut self, buffer: &mut [u8]) -> Result<()> {
        #[cfg(feature = "std")]
        if let Some(stream) = &mut self.stream {
            return stream.fill(buffer);
        }
        self.fill(buffer)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn bytes(&mut self, len: usize) -> Result<Lent<'a, '_>> {
        let Some((bytes, rest)) = self.rest.split_at_checked(len) else {
            return self.beyond_slice(len);
        };
        self.rest = rest;
        Ok(Lent::Input(bytes))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_stream(&self) -> bool {
        #[cfg(feature = "std")]
        return self.stream.is_some();
        #[cfg(not(feature = "std"))]
        false
    }

    fn lend(&mut self, read: &mut dyn FnMut(&mut DataInput<'_>) -> Result<()>) -> Result<()> {
        read(self)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn little_endian(&self) -> bool {
        self.config.numbers.little_endian
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn observe<T>(&mut self, tell: impl FnOnce(&mut dyn Observer) -> T) -> Option<T> {
        Some(tell(&mut *self.observer.as_ref()?.borrow_mut()))
    }
}

impl fmt::Debug for DataInput<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DataInput").field("position", &self.position()).finish_non_exhaustive()
    }
}
