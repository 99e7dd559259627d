//! A serde data format whose bytes are those of Java's `DataOutput`.

extern crate alloc;

pub mod angel;
#[cfg(feature = "std")]
pub mod hadoop;
#[cfg(feature = "std")]
pub mod nd4j;
#[cfg(feature = "std")]
pub mod systemds;
