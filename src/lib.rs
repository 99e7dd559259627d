//! A serde data format whose bytes are those of Java's `DataOutput`: big-endian, with `writeUTF`
//! strings. List the fields in the order of the Java class's `write` method, and the two programs
//! can talk.
//!
//! ```
//! #[derive(Debug, PartialEq, serde::Serialize, serde::Deserialize)]
//! struct Reading {
//!     id: i32,          // out.writeInt(id);
//!     unit: String,     // out.writeUTF(unit);
//!     values: Vec<i16>, // out.writeInt(values.length), then writeShort for each
//! }
//!
//! let from_java = [0, 0, 0, 7, 0, 2, b'k', b'g', 0, 0, 0, 1, 0, 9];
//! let reading: Reading = serde_dataoutput::from_slice(&from_java)?;
//! assert_eq!(reading, Reading { id: 7, unit: "kg".into(), values: vec![9] });
//! assert_eq!(serde_dataoutput::to_vec(&reading)?, from_java);
//! # Ok::<(), serde_dataoutput::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | write | [`to_vec`], [`append_to_vec`], [`to_slice`], [`to_writer`], [`serialized_size`] |
//! | read | [`from_slice`], [`take_from_slice`], [`from_reader`], [`records`] |
//! | change limits, byte order or NaN | [`Config`] |
//! | follow another Java layout | [`with`] for common ones, [`io`] for the rest |
//! | find out why bytes do not match | [`explain`] |
//! | carry untagged enums and the like | [`tagged`] |
//! | read a JVM system's data | [`nd4j`], [`systemds`], [`hadoop`], [`angel`] |
//!
//! serde hides a few things from every serializer: skipped variants, one-sided skips, and untagged
//! or internally tagged enums. [`to_vec_checked`] refuses such a value, and [`tagged`] carries it.
//!
//! The package's `docs` folder has the wire formats, the features, a porting guide and the
//! measurements.

#![cfg_attr(not(any(feature = "std", test)), no_std)]

extern crate alloc;

mod bulk;
mod config;
mod de;
mod error;
mod inspect;
pub mod io;
mod layout;
mod mutf8;
mod ser;
pub mod tagged;
mod tagged_encoding;
pub mod with;

pub mod angel;
#[cfg(feature = "std")]
pub mod hadoop;
#[cfg(feature = "tokio")]
pub mod interop;
#[cfg(feature = "std")]
pub mod nd4j;
#[cfg(feature = "std")]
pub mod recognise;
#[cfg(feature = "std")]
pub mod systemds;

pub use config::Config;
pub use de::{Deserializer, from_slice, take_from_slice};
#[cfg(feature = "std")]
pub use de::{Records, from_reader, records};
pub use error::{Error, ErrorKind, Result};
pub use inspect::{Explanation, explain, to_vec_checked};
pub use mutf8::JavaString;
#[cfg(feature = "std")]
pub use ser::to_writer;
pub use ser::{Serializer, append_to_vec, serialized_size, to_slice, to_vec};

#[cfg(doctest)]
mod guides;
