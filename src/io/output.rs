//! Java's write calls.

use alloc::vec::Vec;
use core::fmt;

use super::store::{NoStore, SliceStore, VecStore};
use super::{Count, DataOutput, Primitive, text, varint};
use crate::bulk::Packed;
use crate::config::{Config, NumberStyle};
use crate::error::{ErrorKind, Result};
use crate::mutf8::JavaString;

macro_rules! number_calls {
    ($($(#[$doc:meta])* $name:ident($type:ty);)*) => {$(
        $(#[$doc])*
        #[cfg_attr(not(debug_assertions), inline(always))]
        pub fn $name(&mut self, value: $type) -> Result<()> {
            self.write_number(value)
        }
    )*};
}

impl DataOutput<'_> {
    /// Appends what `write` writes. If it fails, the vector is as it was.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn append_to_vec<T>(
        bytes: &mut Vec<u8>,
        write: impl FnOnce(&mut DataOutput<'_>) -> Result<T>,
    ) -> Result<T> {
        let mut store = VecStore::new(bytes);
        let (value, _) = Self::run(&mut store, false, write)?;
        store.keep();
        Ok(value)
    }

    /// Puts what `write` writes at the start of `buffer`, and returns its length.
    ///
    /// # Errors
    /// [`ErrorKind::BufferFull`] if it does not fit; the buffer may then hold a part.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn to_slice(
        buffer: &mut [u8],
        write: impl FnOnce(&mut DataOutput<'_>) -> Result<()>,
    ) -> Result<usize> {
        match Self::run(&mut SliceStore::new(buffer), false, write) {
            Ok(((), len)) => Ok(len as usize),
            // The end of the buffer may be noticed a few fields late.
            Err(error) if error.kind() == ErrorKind::BufferFull => Err(error.without_path()),
            Err(error) => Err(error),
        }
    }

    /// Sends what `write` writes to `writer`, in pieces of about 128 KiB.
    ///
    /// A borrowed writer is not flushed. One that is handed over is, since dropping it could hide a
    /// failure.
    #[cfg(feature = "std")]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn to_writer<W: std::io::Write, T>(
        writer: W,
        write: impl FnOnce(&mut DataOutput<'_>) -> Result<T>,
    ) -> Result<T> {
        let mut inline = [core::mem::MaybeUninit::uninit(); _];
        let mut store = super::store::WriterStore::new(writer, &mut inline);
        let (value, _) = Self::run(&mut store, false, write)?;
        store.finish()?;
        Ok(value)
    }

    /// How many bytes `write` writes. Arrays are counted without being read.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn measure(write: impl FnOnce(&mut DataOutput<'_>) -> Result<()>) -> Result<usize> {
        let ((), len) = Self::run(&mut NoStore::default(), true, write)?;
        usize::try_from(len)
            .map_err(|_| crate::error::Fault::IntegerRange(len.into(), "usize").into())
    }

    /// Applies `config`'s byte order, NaN option and limits to all that follows.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn set_config(&mut self, config: Config) {
        self.config = config;
    }

    /// Runs `write` in the given byte order, for a part of a record that has its own.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn with_little_endian<T>(&mut self, on: bool, write: impl FnOnce(&mut Self) -> T) -> T {
        let outer = core::mem::replace(&mut self.config.numbers.little_endian, on);
        let outcome = write(self);
        self.config.numbers.little_endian = outer;
        outcome
    }

    number_calls! {
        /// `writeBoolean`.
        write_boolean(bool);
        /// `writeByte`.
        write_byte(i8);
        /// `writeByte`, for what `readUnsignedByte` reads.
        write_unsigned_byte(u8);
        /// `writeShort`.
        write_short(i16);
        /// `writeShort`, for what `readUnsignedShort` reads.
        write_unsigned_short(u16);
        /// `writeChar`: one UTF-16 unit.
        write_char(u16);
        /// `writeInt`.
        write_int(i32);
        /// `writeLong`.
        write_long(i64);
        /// `writeFloat`.
        write_float(f32);
        /// `writeDouble`.
        write_double(f64);
    }

    /// Any primitive, at its own width.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn write_number<T: Primitive>(&mut self, value: T) -> Result<()> {
        self.write_styled(value, self.config.numbers)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn write_styled<T: Primitive>(
        &mut self,
        value: T,
        style: NumberStyle,
    ) -> Result<()> {
        let value = if style.canonical_nan { value.canonical() } else { value };
        self.put(value.to_wire(style.little_endian).as_ref())
    }

    /// `writeInt` of a length.
    ///
    /// # Errors
    /// [`ErrorKind::InvalidValue`] above `i32::MAX`.
    #[inline]
    pub fn write_count(&mut self, len: usize) -> Result<()> {
        Count::INT.write(self, len, self.config.numbers)
    }

    /// Hadoop's `writeVLong`, and `writeVInt`, which gives the same bytes.
    #[inline]
    pub fn write_vlong(&mut self, value: i64) -> Result<()> {
        varint::write_vlong(self, value)
    }

    /// Seven bits to a byte, lowest first, as Lucene, Kafka and Protocol Buffers write them.
    #[inline]
    pub fn write_varint(&mut self, value: u64) -> Result<()> {
        varint::write_varint(self, value)
    }

    /// `writeUTF`.
    ///
    /// # Errors
    /// [`ErrorKind::InvalidValue`], with nothing written, above 65,535 encoded bytes.
    #[inline]
    pub fn write_utf(&mut self, text: &str) -> Result<()> {
        text::write_utf(self, text, self.config.numbers)
    }

    /// `writeUTF` of a string that may have lone surrogates. It fails as [`Self::write_utf`] does.
    pub fn write_java_string(&mut self, text: &JavaString) -> Result<()> {
        text::write_java_string(self, text)
    }

    /// `writeChars`: the UTF-16 units, with no count.
    pub fn write_chars(&mut self, text: &str) -> Result<()> {
        text.encode_utf16().try_for_each(|unit| self.write_char(unit))
    }

    /// `write(byte[])`: the bytes, with no count.
    #[inline]
    pub fn write_all(&mut self, bytes: &[u8]) -> Result<()> {
        self.write_array(bytes)
    }

    /// The elements in bulk, with no count.
    #[inline]
    pub fn write_array<T: Primitive>(&mut self, values: &[T]) -> Result<()> {
        self.put_packed(Packed::new(values))
    }

    /// SystemDS's `writeDoubleArray`: the elements, with no count.
    #[inline]
    pub fn write_double_array(&mut self, values: &[f64]) -> Result<()> {
        self.write_array(values)
    }
}

impl fmt::Debug for DataOutput<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DataOutput").field("position", &self.position()).finish_non_exhaustive()
    }
}
