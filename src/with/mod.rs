//! Field adapters, for layouts that somebody else's Java has fixed.
//!
//! Each adapter changes one thing about a field in the plain encoding. In JSON, in other formats and
//! in the [`tagged`](crate::tagged) encoding the field looks as it would without it.
//!
//! ```
//! use serde_dataoutput::{to_vec, with};
//!
//! #[derive(serde::Serialize, serde::Deserialize)]
//! struct Labels {
//!     #[serde(with = "with::len_u8")]
//!     keys: Vec<i16>,
//!     #[serde(with = "with::same_len")]
//!     seen: Vec<bool>,
//!     // Adapters nest as types: a u16 count, then standard UTF-8.
//!     #[serde(with = "with::LenU16::<with::Utf8>")]
//!     note: String,
//! }
//!
//! let labels = Labels { keys: vec![7], seen: vec![true], note: "é".into() };
//! assert_eq!(to_vec(&labels)?, [1, 0, 7, 1, 0, 2, 0xc3, 0xa9]);
//! # Ok::<(), serde_dataoutput::Error>(())
//! ```
//!
//! | To change | Adapters |
//! |---|---|
//! | the count of a sequence, map or string | [`len_u8`], [`len_u16`], [`len_i16`], [`len_i32`], [`len_i64`], [`len_vint`], [`len_varint`] |
//! | a count that is not written | [`same_len`]; [`dim`] with [`product`] |
//! | a string's characters | [`utf8`], [`chars`], [`text`] |
//! | null | [`null_inverted`], [`null_as_minus_one`], [`null_as_empty`] |
//! | an integer | [`vint`], [`varint`], [`zigzag`] |
//! | an enum's variant | [`tag_u8`], [`by_name`] |
//! | other values | [`code_point`], [`uuid`], `epoch_millis`, [`Magic`], [`writable`] |
//!
//! # Combining them
//!
//! An adapter is a module, for use alone, and a type that takes another adapter, as above. The
//! order does not matter. They reach through `Option` and newtypes: `utf8` on an `Option<String>`
//! is a flag and then the string.
//!
//! With the `serde_with` feature the types also work in `serde_as`, which reaches into collections.
//! An adapter's parameter describes the same value as the adapter does:
//!
//! ```
//! # #[cfg(feature = "serde_with")] {
//! use serde_dataoutput::with::{LenU8, Utf8, VInt};
//!
//! #[serde_with::serde_as]
//! #[derive(serde::Serialize)]
//! struct Index {
//!     #[serde_as(as = "LenU8<Vec<(Utf8, VInt)>>")]
//!     terms: Vec<(String, i64)>,
//! }
//!
//! let index = Index { terms: vec![("a".into(), 5)] };
//! assert_eq!(serde_dataoutput::to_vec(&index).unwrap(), [1, 0, 0, 0, 1, b'a', 5]);
//! # }
//! ```
//!
//! # Errors
//!
//! A value that does not fit, such as 300 elements under a `u8` count, is
//! [`InvalidValue`](crate::ErrorKind::InvalidValue). An adapter on a type that it does not apply to
//! is [`Unsupported`](crate::ErrorKind::Unsupported).

mod adapters;
#[cfg(feature = "std")]
mod epoch;
mod java_string;
mod magic;
pub(crate) mod marker;
mod null_empty;
pub mod writable;

pub use adapters::*;
#[cfg(feature = "std")]
pub use epoch::{EpochMillis, epoch_millis};
pub use magic::Magic;
pub use marker::{Adapt, Plain};
pub use null_empty::{NullAsEmpty, null_as_empty};
