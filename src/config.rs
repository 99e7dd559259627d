//! Options and limits.

use crate::error::{Fault, Result};

/// Options and limits. It offers the crate's root functions as methods.
///
/// The writer keeps to the same limits as the reader, so whatever a `Config` writes, it reads.
///
/// ```
/// use serde_dataoutput::Config;
///
/// let native = Config::new().little_endian(true);
/// assert_eq!(native.to_vec(&1_i32)?, [1, 0, 0, 0]);
/// assert_eq!(native.from_slice::<i32>(&[1, 0, 0, 0])?, 1);
/// # Ok::<(), serde_dataoutput::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Config {
    pub(crate) numbers: NumberStyle,
    pub(crate) limits: Limits,
}

/// Each input and output has its own copy, and uses it up as it goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Limits {
    pub(crate) depth: usize,
    empty_elements: usize,
}

impl Limits {
    pub(crate) const DEFAULT: Self = Self { depth: 256, empty_elements: 1 << 20 };

    #[inline]
    pub(crate) fn spend_empty_element(&mut self) -> Result<()> {
        let Some(left) = self.empty_elements.checked_sub(1) else {
            return Err(Fault::TooManyEmptyElements.into());
        };
        self.empty_elements = left;
        Ok(())
    }
}

/// The options that change the bytes of a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct NumberStyle {
    pub(crate) little_endian: bool,
    pub(crate) canonical_nan: bool,
}

impl NumberStyle {
    pub(crate) const JAVA: Self = Self { little_endian: false, canonical_nan: false };
}

impl Config {
    /// Big-endian, NaN bits kept, and the default limits: what the root functions use.
    pub const fn new() -> Self {
        Self { numbers: NumberStyle::JAVA, limits: Limits::DEFAULT }
    }

    /// Puts the least significant byte of every number and count first. Off by default.
    pub const fn little_endian(mut self, on: bool) -> Self {
        self.numbers.little_endian = on;
        self
    }

    /// Writes every `f32` and `f64` NaN as Java's one NaN, as `DataOutputStream` does.
    ///
    /// Off by default: the bits are kept, as `CacheDataOutput`, `ByteBuffer` and Netty keep them.
    /// Reading never changes a NaN.
    pub const fn canonical_nan(mut self, on: bool) -> Self {
        self.numbers.canonical_nan = on;
        self
    }

    /// How deep values may nest; 256 by default, which fits a 2 MiB stack in a debug build.
    ///
    /// Each struct, tuple, sequence, map, newtype, `Some` and variant with fields is one level.
    pub const fn max_depth(mut self, levels: usize) -> Self {
        self.limits.depth = levels;
        self
    }

    /// How many elements that take no bytes, as in `Vec<()>`, one value may hold; 1,048,576 by
    /// default. Without a limit, four bytes of input could ask for two billion of them.
    pub const fn max_empty_elements(mut self, elements: usize) -> Self {
        self.limits.empty_elements = elements;
        self
    }
}

impl Default for Config {
    fn default() -> Self {
        Self::new()
    }
}
