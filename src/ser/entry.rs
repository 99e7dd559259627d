//! The functions that write a value.

use alloc::vec::Vec;
use core::mem::needs_drop;

use serde::Serialize;

use super::encoder::Encoder;
use super::mode::{Configured, Counting, Java, Mode};
use crate::config::{Config, NumberStyle};
use crate::error::Result;
use crate::io::DataOutput;
use crate::layout::{Frame, MaybeLayout, in_own_unit, site};

#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn write<T: Serialize + ?Sized>(
    out: &mut DataOutput<'_>,
    value: &T,
    mode: impl Mode,
    site: impl MaybeLayout,
) -> Result<()> {
    let mut frame = Frame::new(out.config.limits.depth);
    value
        .serialize(Encoder::new(out, &mut frame, mode).at(site))
        .map_err(|error| error.at(out.position()))
}

/// A trait, for the reason that `layout::NoLayout` gives.
trait Root: Serialize {
    fn write_to_vec(&self, bytes: &mut Vec<u8>) -> Result<()> {
        DataOutput::append_to_vec(bytes, |out| write(out, self, Java, site::WHOLE))
    }

    fn write_to_slice(&self, buffer: &mut [u8]) -> Result<usize> {
        DataOutput::to_slice(buffer, |out| write(out, self, Java, site::FIXED_BUFFER))
    }

    fn measure(&self) -> Result<usize> {
        DataOutput::measure(|out| write(out, self, Counting, site::WHOLE))
    }

    #[cfg(feature = "std")]
    fn write_to_writer(&self, writer: impl std::io::Write) -> Result<()> {
        DataOutput::to_writer(writer, |out| write(out, self, Java, site::STREAM))
    }
}

impl<T: Serialize + ?Sized> Root for T {}

/// Room for a small value, so that it need not wait for the cold path. One that owns memory is
/// taken to own about its size again; a bare collection may be huge, and will ask for what it needs.
#[cfg_attr(not(debug_assertions), inline(always))]
fn vec_for<T: ?Sized>(value: &T) -> Vec<u8> {
    let size = size_of_val(value);
    let is_bare = needs_drop::<T>() && size <= size_of::<Vec<u8>>();
    Vec::with_capacity(if is_bare || size > 256 { 0 } else { 2 * size.max(32) + 64 })
}

/// Returns the bytes that Java would write for `value`.
///
/// ```
/// #[derive(serde::Serialize)]
/// struct User { id: i32, name: String }
///
/// let bytes = serde_dataoutput::to_vec(&User { id: 7, name: "Al".into() })?;
/// assert_eq!(bytes, b"\0\0\0\x07\0\x02Al");
/// # Ok::<(), serde_dataoutput::Error>(())
/// ```
///
/// # Errors
/// - [`InvalidValue`](crate::ErrorKind::InvalidValue): the value does not fit its layout, as a
///   string over 65,535 bytes or a `char` above U+FFFF does not.
/// - [`Unsupported`](crate::ErrorKind::Unsupported): `skip_serializing_if` left a field out, or an
///   adapter is on a type that it does not apply to.
/// - [`LimitExceeded`](crate::ErrorKind::LimitExceeded): see [`Config`].
/// - [`Custom`](crate::ErrorKind::Custom): the type's own `Serialize` failed.
#[inline]
pub fn to_vec<T: Serialize + ?Sized>(value: &T) -> Result<Vec<u8>> {
    let mut bytes = vec_for(value);
    append_to_vec(&mut bytes, value).map(|()| bytes)
}

/// Appends `value` to `bytes`, which lets one allocation serve many values.
///
/// ```
/// let mut bytes = vec![0xff];
/// serde_dataoutput::append_to_vec(&mut bytes, &(true, 2_i16))?;
/// assert_eq!(bytes, [0xff, 1, 0, 2]);
/// # Ok::<(), serde_dataoutput::Error>(())
/// ```
///
/// # Errors
/// Those of [`to_vec`]. The vector is then as it was.
#[inline]
pub fn append_to_vec<T: Serialize + ?Sized>(bytes: &mut Vec<u8>, value: &T) -> Result<()> {
    T::write_to_vec(value, bytes)
}

/// Writes `value` at the start of a fixed buffer, and returns how many bytes it took.
///
/// ```
/// let mut buffer = [0; 8];
/// let len = serde_dataoutput::to_slice(&mut buffer, "Al")?;
/// assert_eq!(&buffer[..len], b"\0\x02Al");
/// # Ok::<(), serde_dataoutput::Error>(())
/// ```
///
/// # Errors
/// [`BufferFull`](crate::ErrorKind::BufferFull), and those of [`to_vec`]. The buffer may then hold
/// a part of the value.
#[inline]
pub fn to_slice<T: Serialize + ?Sized>(buffer: &mut [u8], value: &T) -> Result<usize> {
    T::write_to_slice(value, buffer)
}

/// Writes `value` through a buffer of constant size.
///
/// Only a sequence of unknown length is held in memory, until its count is known. A borrowed
/// writer is not flushed; one that is handed over is, since dropping it could hide a failure.
///
/// ```
/// let mut sent = Vec::new();
/// serde_dataoutput::to_writer(&mut sent, &[1_i16, 2][..])?;
/// assert_eq!(sent, [0, 0, 0, 2, 0, 1, 0, 2]);
/// # Ok::<(), serde_dataoutput::Error>(())
/// ```
///
/// # Errors
/// [`Io`](crate::ErrorKind::Io), and those of [`to_vec`]. The writer may then have got a part of
/// the value.
#[cfg(feature = "std")]
#[inline]
pub fn to_writer<W: std::io::Write, T: Serialize + ?Sized>(writer: W, value: &T) -> Result<()> {
    T::write_to_writer(value, writer)
}

/// The exact length of [`to_vec`]'s result, found without writing it.
///
/// ```
/// assert_eq!(serde_dataoutput::serialized_size(&vec![0.5_f64; 100])?, 804);
/// # Ok::<(), serde_dataoutput::Error>(())
/// ```
///
/// # Errors
/// Those of [`to_vec`].
#[inline]
pub fn serialized_size<T: Serialize + ?Sized>(value: &T) -> Result<usize> {
    in_own_unit(T::measure, value)
}

impl Config {
    /// [`to_vec`] with these options and limits.
    pub fn to_vec<T: Serialize + ?Sized>(&self, value: &T) -> Result<Vec<u8>> {
        let mut bytes = vec_for(value);
        self.append_to_vec(&mut bytes, value).map(|()| bytes)
    }

    /// [`append_to_vec`] with these options and limits.
    pub fn append_to_vec<T: Serialize + ?Sized>(
        &self,
        bytes: &mut Vec<u8>,
        value: &T,
    ) -> Result<()> {
        DataOutput::append_to_vec(bytes, |out| self.write(out, value))
    }

    /// [`to_slice`] with these options and limits.
    pub fn to_slice<T: Serialize + ?Sized>(&self, buffer: &mut [u8], value: &T) -> Result<usize> {
        DataOutput::to_slice(buffer, |out| self.write(out, value))
    }

    /// [`to_writer`] with these options and limits.
    #[cfg(feature = "std")]
    pub fn to_writer<W: std::io::Write, T: Serialize + ?Sized>(
        &self,
        writer: W,
        value: &T,
    ) -> Result<()> {
        DataOutput::to_writer(writer, |out| self.write(out, value))
    }

    /// [`serialized_size`] with these limits.
    #[inline]
    pub fn serialized_size<T: Serialize + ?Sized>(&self, value: &T) -> Result<usize> {
        DataOutput::measure(|out| {
            out.set_config(*self);
            write(out, value, Counting, site::ANY)
        })
    }

    #[inline]
    fn write<T: Serialize + ?Sized>(&self, out: &mut DataOutput<'_>, value: &T) -> Result<()> {
        out.set_config(*self);
        if self.numbers == NumberStyle::JAVA {
            write(out, value, Java, site::ANY)
        } else {
            write(out, value, Configured, site::ANY)
        }
    }
}
