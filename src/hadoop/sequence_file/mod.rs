//! Hadoop's SequenceFile: a header that names a key class and a value class, then records.
//!
//! Keys and values are serde types. Your own struct stands for a Java class when its fields follow
//! that class's `write` method. For Hadoop's own classes a plain Rust type will do: `i64` for
//! `LongWritable`, `String` or `&str` for `Text`, `()` for `NullWritable`.
//!
//! ```
//! use serde::{Deserialize, Serialize};
//! use serde_dataoutput::hadoop::Text;
//! use serde_dataoutput::hadoop::sequence_file::{Header, Reader, Writer};
//!
//! #[derive(Debug, PartialEq, Serialize, Deserialize)]
//! struct Point {
//!     x: f64,
//!     y: f64,
//! }
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("points.seq");
//! let mut writer = Writer::create(&path, &Header::new(Text::CLASS, "com.example.Point"))?;
//! writer.append("origin", &Point { x: 0.0, y: 0.0 })?;
//! writer.finish()?;
//!
//! for record in Reader::open(&path)?.records() {
//!     let (name, point): (String, Point) = record?;
//!     assert_eq!((name.as_str(), point), ("origin", Point { x: 0.0, y: 0.0 }));
//! }
//! # Ok::<(), serde_dataoutput::Error>(())
//! ```
//!
//! [`Reader::range`] shares one file among workers, and [`Compression`] lists the modes and codecs.

mod block;
mod codec;
mod header;
mod pending_file;
mod reader;
mod scanner;
mod sink;
mod source;
mod typed;
mod write_behind;
mod writer;

pub use super::checksum::CheckedFile;
pub use codec::Codec;
pub use header::{Compression, Header, is_sequence_file};
pub use reader::{RawRecord, Reader, Records};
pub use scanner::{KeyEntry, Position};
pub use writer::Writer;

/// The record length that stands for no record, but for the header's sync value coming next.
const SYNC_ESCAPE: [u8; 4] = [0xff; 4];
const SYNC_MARK_LEN: usize = 20;

/// A record starts with two i32: its own length and its key's.
const RECORD_PREFIX_LEN: usize = 8;

/// An uncompressed value above this size is worth moving without a stop in our buffer.
const LARGE_VALUE_LEN: usize = 1 << 20;

const DEFAULT_MAX_DECOMPRESSED_LEN: usize = 1 << 30;
