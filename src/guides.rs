//! The Rust in the README and the guides, run as doctests.

#[cfg(all(feature = "std", feature = "serde_with"))]
#[doc = include_str!("../docs/porting.md")]
mod porting {}

#[cfg(feature = "std")]
#[doc = include_str!("../docs/angel.md")]
mod angel {}

#[cfg(feature = "systemds-files")]
#[doc = include_str!("../docs/systemds.md")]
mod systemds {}

#[cfg(feature = "std")]
#[doc = include_str!("../docs/hadoop.md")]
mod hadoop {}

#[cfg(feature = "std")]
#[doc = include_str!("../README.md")]
mod readme {}

#[cfg(all(feature = "model-zip", feature = "ndarray"))]
#[doc = include_str!("../docs/nd4j.md")]
mod nd4j {}
