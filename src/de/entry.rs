//! The functions that read a value.

use serde::Deserialize;

use super::decoder::Decoder;
use crate::config::Config;
use crate::error::{Fault, Result};
use crate::io::{DataInput, QuickSlice, Source};
use crate::layout::Frame;

#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn read<'de, T: Deserialize<'de>, S: Source<'de>>(source: &mut S) -> Result<T> {
    let (start, mut frame) = (source.position(), Frame::new(source.config().max_depth));
    let value = T::deserialize(Decoder::new(source, &mut frame));
    if S::QUICK { value } else { value.map_err(|error| error.at(start)) }
}

/// The value and the bytes after it; `None` says only that a slower read is needed.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn read_quickly<'de, T: Deserialize<'de>>(
    bytes: &'de [u8],
    config: Config,
) -> Option<(T, &'de [u8])> {
    if config.numbers.little_endian {
        return None;
    }
    let mut source = QuickSlice::new(bytes, config);
    let value = read(&mut source).ok()?;
    Some((value, source.rest()?))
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
    Config::new().from_slice(bytes)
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
    Config::new().take_from_slice(bytes)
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
pub fn from_reader<T: serde::de::DeserializeOwned, R: std::io::Read>(reader: R) -> Result<T> {
    read(&mut crate::io::Stream::new(reader, Config::new()))
}

impl Config {
    /// [`from_slice`] with these options and limits.
    #[inline]
    pub fn from_slice<'de, T: Deserialize<'de>>(&self, bytes: &'de [u8]) -> Result<T> {
        match self.take_from_slice(bytes)? {
            (value, []) => Ok(value),
            (_, rest) => {
                Err(Fault::TrailingBytes(rest.len() as u64).at((bytes.len() - rest.len()) as u64))
            }
        }
    }

    /// [`take_from_slice`] with these options and limits.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn take_from_slice<'de, T: Deserialize<'de>>(
        &self,
        bytes: &'de [u8],
    ) -> Result<(T, &'de [u8])> {
        #[cold]
        #[inline(never)]
        fn in_detail<'de, T: Deserialize<'de>>(
            bytes: &'de [u8],
            config: Config,
        ) -> Result<(T, &'de [u8])> {
            let mut input = DataInput::new(bytes).with_config(config);
            let value = read(&mut input)?;
            Ok((value, &bytes[input.position() as usize..]))
        }

        read_quickly(bytes, *self).map_or_else(|| in_detail(bytes, *self), Ok)
    }

    /// [`from_reader`] with these options and limits.
    #[cfg(feature = "std")]
    pub fn from_reader<T: serde::de::DeserializeOwned, R: std::io::Read>(
        &self,
        mut reader: R,
    ) -> Result<T> {
        if self.numbers.little_endian {
            return read(&mut DataInput::from_reader(&mut reader).with_config(*self));
        }
        read(&mut crate::io::Stream::new(reader, *self))
    }
}
