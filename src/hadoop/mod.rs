//! Hadoop's Writables, and the SequenceFile that holds them.
//!
//! Each type here has the bytes of its namesake in `org.apache.hadoop.io` (checked against Hadoop
//! 3.3 and 3.5). Each is a serde type, to nest in your own struct, and a
//! [`Writable`](crate::io::Writable), to call from a port of a Java class.
//!
//! ```
//! use serde::{Deserialize, Serialize};
//! use serde_dataoutput::hadoop::{Text, VIntWritable};
//!
//! // url.write(out); WritableUtils.writeVInt(out, hits);
//! #[derive(Debug, PartialEq, Serialize, Deserialize)]
//! struct Visit {
//!     url: Text,
//!     hits: VIntWritable,
//! }
//!
//! let visit = Visit { url: "/a".into(), hits: 300.into() };
//! let bytes = serde_dataoutput::to_vec(&visit)?;
//! assert_eq!(bytes, b"\x02/a\x8e\x01\x2c");
//! assert_eq!(serde_dataoutput::from_slice::<Visit>(&bytes)?, visit);
//! # Ok::<(), serde_dataoutput::Error>(())
//! ```
//!
//! The `sequence_file` module needs the feature `sequence-file`.

mod any;
mod arrays;
#[cfg(feature = "sequence-file")]
pub(crate) mod checksum;
mod class;
mod map;
mod scalars;
#[cfg(feature = "sequence-file")]
pub mod sequence_file;
mod text;
pub mod writable_utils;

pub use any::AnyWritable;
pub use arrays::{ArrayWritable, TwoDArrayWritable};
pub use map::{MapWritable, SortedMapWritable};
pub use scalars::{
    BooleanWritable, ByteWritable, BytesWritable, DoubleWritable, FloatWritable, IntWritable,
    LongWritable, Md5Hash, NullWritable, ShortWritable, VIntWritable, VLongWritable,
};
pub use text::{Text, Utf8};
