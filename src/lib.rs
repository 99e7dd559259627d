//! A serde data format whose bytes are those of Java's `DataOutput`.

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

#[cfg(all(doctest, feature = "std", feature = "serde_with"))]
#[doc = include_str!("../docs/porting.md")]
mod porting_guide {}

#[cfg(all(doctest, feature = "std"))]
#[doc = include_str!("../docs/angel.md")]
mod angel_guide {}

#[cfg(all(doctest, feature = "systemds-files"))]
#[doc = include_str!("../docs/systemds.md")]
mod systemds_guide {}

#[cfg(all(doctest, feature = "std"))]
#[doc = include_str!("../docs/hadoop.md")]
mod hadoop_guide {}
