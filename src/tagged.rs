//! The tagged encoding, for types that need their bytes to describe themselves.
//!
//! It carries whatever `serde_json` does: untagged, internally and adjacently tagged enums,
//! `skip_serializing_if`, `default`, `serde_json::Value`, strings of any length. Fields and variants
//! go by name, so they can be added, dropped and reordered. `docs/tagged.md`
//! specifies the bytes.
//!
//! Use it for a whole value with these functions, or for one field while the others stay plain:
//!
//! ```
//! #[derive(Debug, PartialEq, serde::Serialize, serde::Deserialize)]
//! #[serde(untagged)]
//! enum Id { Number(i64), Name(String) }
//!
//! #[derive(Debug, PartialEq, serde::Serialize, serde::Deserialize)]
//! struct Row {
//!     version: i32,
//!     #[serde(with = "serde_dataoutput::tagged")]
//!     id: Id,
//! }
//!
//! let row = Row { version: 1, id: Id::Name("x".into()) };
//! let bytes = serde_dataoutput::to_vec(&row)?;
//! assert_eq!(serde_dataoutput::from_slice::<Row>(&bytes)?, row);
//! # Ok::<(), serde_dataoutput::Error>(())
//! ```
//!
//! [`Tagged`] brings it to every other call, such as `records`, `explain` and those of `Config`.

use alloc::vec::Vec;
use core::marker::PhantomData;
use core::mem::discriminant;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::config::Config;
use crate::inspect::check;
use crate::layout::Adapter;
use crate::with::marker::{mark, unmark};

/// A value in the tagged encoding. Other formats see just the value.
///
/// ```
/// use serde_dataoutput::{Config, tagged::Tagged};
///
/// let shallow = Config::new().max_depth(4);
/// let bytes = shallow.to_vec(&Tagged(Some(None::<u8>)))?;
/// assert_eq!(shallow.from_slice::<Tagged<Option<Option<u8>>>>(&bytes)?.0, Some(None));
/// # Ok::<(), serde_dataoutput::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tagged<T>(pub T);

impl<T: Serialize> Serialize for Tagged<T> {
    #[inline]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize(&self.0, serializer)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Tagged<T> {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserialize(deserializer).map(Self)
    }
}

/// Writes a field marked `#[serde(with = "serde_dataoutput::tagged")]`.
#[inline]
pub fn serialize<T: Serialize + ?Sized, S: Serializer>(
    value: &T,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    mark::<{ Adapter::Tagged.key() }, S>(value, serializer)
}

/// Reads a field marked `#[serde(with = "serde_dataoutput::tagged")]`.
#[inline]
pub fn deserialize<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<T, D::Error> {
    unmark::<{ Adapter::Tagged.key() }, D, _>(PhantomData, deserializer)
}

/// Returns `value` in the tagged encoding.
///
/// ```
/// let bytes = serde_dataoutput::tagged::to_vec(&(5, "a"))?;
/// assert_eq!(bytes, [0x23, 2, 0x85, 0x61, b'a']);
/// # Ok::<(), serde_dataoutput::Error>(())
/// ```
///
/// # Errors
/// [`LimitExceeded`](crate::ErrorKind::LimitExceeded) for a value that nests too deeply, and
/// [`Custom`](crate::ErrorKind::Custom) if the type's own `Serialize` fails.
pub fn to_vec<T: Serialize + ?Sized>(value: &T) -> crate::Result<Vec<u8>> {
    crate::to_vec(&Tagged(value))
}

/// [`to_vec`], but only if the bytes read back as `value`; see
/// [`to_vec_checked`](crate::to_vec_checked).
///
/// ```
/// #[derive(serde::Serialize, serde::Deserialize)]
/// #[serde(untagged)]
/// enum Size { Exact(f64), Whole(i32) }
///
/// assert!(serde_dataoutput::tagged::to_vec_checked(&Size::Exact(1.0)).is_ok());
/// assert!(serde_dataoutput::tagged::to_vec_checked(&Size::Whole(1)).is_err());
/// ```
///
/// # Errors
/// [`InvalidValue`](crate::ErrorKind::InvalidValue), with the field and the remedy, if the value
/// would not read back; and those of [`to_vec`].
pub fn to_vec_checked<T: Serialize + DeserializeOwned>(value: &T) -> crate::Result<Vec<u8>> {
    check(Config::new(), &Tagged(value), |read: &Tagged<T>| {
        discriminant(&read.0) == discriminant(value)
    })
}

/// Writes `value` in the tagged encoding, as [`to_writer`](crate::to_writer) writes the plain one.
///
/// ```
/// let mut sent = Vec::new();
/// serde_dataoutput::tagged::to_writer(&mut sent, &true)?;
/// assert_eq!(sent, [0x03]);
/// # Ok::<(), serde_dataoutput::Error>(())
/// ```
///
/// # Errors
/// [`Io`](crate::ErrorKind::Io), and those of [`to_vec`].
#[cfg(feature = "std")]
pub fn to_writer<W: std::io::Write, T: Serialize + ?Sized>(
    writer: W,
    value: &T,
) -> crate::Result<()> {
    crate::to_writer(writer, &Tagged(value))
}

/// Reads a tagged value that takes up all of `bytes`. Strings and bytes can be borrowed.
///
/// ```
/// let pair: (i32, &str) = serde_dataoutput::tagged::from_slice(&[0x23, 2, 0x85, 0x61, b'a'])?;
/// assert_eq!(pair, (5, "a"));
/// # Ok::<(), serde_dataoutput::Error>(())
/// ```
///
/// # Errors
/// Those of [`from_slice`](crate::from_slice). A missing field or a value of the wrong type is
/// [`Custom`](crate::ErrorKind::Custom), in serde's words.
pub fn from_slice<'de, T: Deserialize<'de>>(bytes: &'de [u8]) -> crate::Result<T> {
    crate::from_slice(bytes).map(|Tagged(value)| value)
}

/// Reads one tagged value, and not a byte past it. Give it a buffered reader.
///
/// ```
/// assert!(serde_dataoutput::tagged::from_reader::<bool, _>(&[0x03][..])?);
/// # Ok::<(), serde_dataoutput::Error>(())
/// ```
///
/// # Errors
/// [`Io`](crate::ErrorKind::Io), and those of [`from_slice`] but for trailing bytes.
#[cfg(feature = "std")]
pub fn from_reader<T: DeserializeOwned, R: std::io::Read>(reader: R) -> crate::Result<T> {
    crate::from_reader(reader).map(|Tagged(value)| value)
}
