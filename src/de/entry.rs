//! The functions that read a value.

use alloc::vec::Vec;
use core::mem::needs_drop;
#[cfg(feature = "std")]
use std::io::Read;

use serde::Deserialize;
#[cfg(feature = "std")]
use serde::de::DeserializeOwned;

use super::decoder::Decoder;
use crate::config::Config;
use crate::error::{Fault, Result};
#[cfg(feature = "std")]
use crate::io::Stream;
use crate::io::{DataInput, QuickSlice, Source};
use crate::layout::{Frame, MaybeLayout, in_own_unit, site};

#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn read<'de, T: Deserialize<'de>, S: Source<'de>>(
    source: &mut S,
    site: impl MaybeLayout,
) -> Result<T> {
    let (start, mut frame) = (source.position(), Frame::new(source.limits().depth));
    let value = T::deserialize(Decoder::new(source, &mut frame).at(site));
    if S::QUICK { value } else { value.map_err(|error| error.at(start)) }
}

/// The value and the bytes after it; `None` says only that a slower read is needed.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn read_quickly<'de, T: Deserialize<'de>>(
    bytes: &'de [u8],
    config: Config,
    site: impl MaybeLayout,
) -> Option<(T, &'de [u8])> {
    if config.numbers.little_endian {
        return None;
    }
    let mut source = QuickSlice::new(bytes, config.limits);
    let value = read(&mut source, site).ok()?;
    Some((value, source.rest()))
}

/// The value and its size.
#[cfg(feature = "std")]
pub(super) fn read_stream<T: DeserializeOwned>(
    mut reader: impl Read,
    config: Config,
) -> Result<(T, u64)> {
    if config.numbers.little_endian {
        let mut input = DataInput::from_reader(&mut reader).with_config(config);
        return Ok((read(&mut input, site::ANY)?, input.position()));
    }
    let mut stream = Stream::new(reader, config.limits);
    Ok((read(&mut stream, site::ANY)?, stream.position()))
}

/// A trait, for the reason that `layout::NoLayout` gives.
trait Root<'de>: Deserialize<'de> {
    fn read_whole(bytes: &'de [u8]) -> Result<Self> {
        read_whole(bytes, Config::new(), site::WHOLE)
    }

    fn read_start(bytes: &'de [u8]) -> Result<(Self, &'de [u8])> {
        read_start(bytes, Config::new(), site::PART)
    }

    #[cfg(feature = "std")]
    fn read_from_stream(reader: impl Read) -> Result<Self> {
        read(&mut Stream::new(reader, Config::new().limits), site::STREAM)
    }
}

impl<'de, T: Deserialize<'de>> Root<'de> for T {}

/// Whether `T` looks like a `String` or a `Vec`, which have no derived code to be near.
const fn is_bare<T>() -> bool {
    needs_drop::<T>() && size_of::<T>() <= size_of::<Vec<u8>>()
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn read_whole<'de, T: Deserialize<'de>>(
    bytes: &'de [u8],
    config: Config,
    site: impl MaybeLayout,
) -> Result<T> {
    let (value, rest) = match read_quickly(bytes, config, site) {
        Some((value, [])) => return Ok(value),
        Some(read) => read,
        None => read_in_detail(bytes, config)?,
    };
    if rest.is_empty() {
        Ok(value)
    } else {
        Err(Fault::TrailingBytes(rest.len() as u64).at((bytes.len() - rest.len()) as u64))
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn read_start<'de, T: Deserialize<'de>>(
    bytes: &'de [u8],
    config: Config,
    site: impl MaybeLayout,
) -> Result<(T, &'de [u8])> {
    match read_quickly(bytes, config, site) {
        Some(read) => Ok(read),
        None => read_in_detail(bytes, config),
    }
}

#[cold]
#[inline(never)]
fn read_in_detail<'de, T: Deserialize<'de>>(
    bytes: &'de [u8],
    config: Config,
) -> Result<(T, &'de [u8])> {
    let mut input = DataInput::new(bytes).with_config(config);
    let value = read(&mut input, site::ANY)?;
    Ok((value, &bytes[input.position() as usize..]))
}

/// Reads a value that takes up all of `bytes`. `&str`, `&[u8]` and `Cow` borrow where they can.
///
/// When the bytes are bad they are read a second time, to find the field and offset.
///
/// ```
/// #[derive(serde::Deserialize)]
/// struct User<'a> { id: i32, name: &'a str }
///
/// let user: User = serde_dataoutput::from_slice(b"\0\0\0\x07\0\x02Al")?;
/// assert_eq!((user.id, user.name), (7, "Al"));
/// # Ok::<(), serde_dataoutput::Error>(())
/// ```
///
/// # Errors
/// - [`UnexpectedEnd`](crate::ErrorKind::UnexpectedEnd) and
///   [`TrailingBytes`](crate::ErrorKind::TrailingBytes): there are too few bytes, or too many.
/// - [`InvalidData`](crate::ErrorKind::InvalidData): a count is negative, a string malformed, or
///   the like.
/// - [`Unsupported`](crate::ErrorKind::Unsupported): the type needs the [`tagged`](crate::tagged)
///   encoding, or an adapter is on a type that it does not apply to.
/// - [`LimitExceeded`](crate::ErrorKind::LimitExceeded): see [`Config`].
/// - [`Custom`](crate::ErrorKind::Custom): the type refused what it got, such as a variant index.
#[inline]
pub fn from_slice<'de, T: Deserialize<'de>>(bytes: &'de [u8]) -> Result<T> {
    if const { is_bare::<T>() } {
        read_whole(bytes, Config::new(), site::WHOLE)
    } else {
        in_own_unit(T::read_whole, bytes)
    }
}

/// Reads a value from the start of `bytes`, and returns the rest with it.
///
/// ```
/// let (first, rest) = serde_dataoutput::take_from_slice::<i16>(&[0, 1, 2])?;
/// assert_eq!((first, rest), (1, &[2][..]));
/// # Ok::<(), serde_dataoutput::Error>(())
/// ```
///
/// # Errors
/// Those of [`from_slice`], but for trailing bytes.
#[inline]
pub fn take_from_slice<'de, T: Deserialize<'de>>(bytes: &'de [u8]) -> Result<(T, &'de [u8])> {
    in_own_unit(T::read_start, bytes)
}

/// Reads one value, and not a byte past it. Give it a buffered reader, as it reads field by field.
///
/// For many values in a row, [`records`](crate::records) is faster.
///
/// ```
/// let mut stream: &[u8] = &[0, 1, 0, 2];
/// assert_eq!(serde_dataoutput::from_reader::<i16, _>(&mut stream)?, 1);
/// assert_eq!(stream, [0, 2]);
/// # Ok::<(), serde_dataoutput::Error>(())
/// ```
///
/// # Errors
/// [`Io`](crate::ErrorKind::Io), and those of [`take_from_slice`].
#[cfg(feature = "std")]
#[inline]
pub fn from_reader<T: DeserializeOwned, R: Read>(reader: R) -> Result<T> {
    T::read_from_stream(reader)
}

impl Config {
    /// [`from_slice`] with these options and limits.
    #[inline]
    pub fn from_slice<'de, T: Deserialize<'de>>(&self, bytes: &'de [u8]) -> Result<T> {
        read_whole(bytes, *self, site::ANY)
    }

    /// [`take_from_slice`] with these options and limits.
    #[inline]
    pub fn take_from_slice<'de, T: Deserialize<'de>>(
        &self,
        bytes: &'de [u8],
    ) -> Result<(T, &'de [u8])> {
        read_start(bytes, *self, site::ANY)
    }

    /// [`from_reader`] with these options and limits.
    #[cfg(feature = "std")]
    pub fn from_reader<T: DeserializeOwned, R: Read>(&self, reader: R) -> Result<T> {
        read_stream(reader, *self).map(|(value, _)| value)
    }
}
