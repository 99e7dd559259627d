//! Bounds on input whose cost would otherwise follow what it claims rather than its size.
//!
//! Each is set above what ND4J writes. Passing one is a `LimitExceeded` error.

use crate::{Error, ErrorKind, Result};

/// Dimensions in an array. This one is ND4J's own, so more are simply invalid.
pub const MAX_RANK: usize = 32;

/// How many times over zero or overlapping strides may repeat the stored elements. ND4J expands
/// such arrays before it writes them. Compressed arrays and string arrays may not repeat any.
pub const MAX_BROADCAST: usize = 1024;

/// Bytes of elements in one GZIP or THRESHOLD array: 4 GiB. ND4J's compressors work within a Java
/// array.
pub const MAX_DECOMPRESSED_BYTES: u64 = 4 << 30;

/// Elements that a THRESHOLD array may have however few entries it lists.
pub const THRESHOLD_FREE_ELEMENTS: u64 = 1 << 22;

/// Further elements that it may have for each entry. Deeplearning4j aims for one in 10,000 or more.
pub const THRESHOLD_ELEMENTS_PER_ENTRY: u64 = 1 << 18;

/// How many times its own size a FlatBuffer may refer to, by pointing at the same bytes again.
/// ND4J never shares an array or a string.
pub const MAX_FLATBUFFER_SHARING: usize = 8;

/// Bytes in a name that many arrays are named after: a UI log's, or an updated parameter's.
pub const MAX_NAME_BYTES: usize = 4096;

/// Bytes in an array of a model zip: 32 GiB, the most that 2^31 doubles and Adam's state take.
pub const MAX_ZIP_ARRAY_BYTES: u64 = 32 << 30;

/// Bytes in any other entry of a model zip: 256 MiB.
pub const MAX_ZIP_ENTRY_BYTES: u64 = 256 << 20;

/// A stated size up to this many times the deflated bytes is allocated at once. Trained weights
/// deflate by a tenth or so; anything that claims more has to prove it as it is read.
#[cfg(feature = "gzip")]
pub(super) const TRUSTED_INFLATION: u64 = 4;

pub(super) fn check_name(name: &str) -> Result<()> {
    if name.len() <= MAX_NAME_BYTES {
        return Ok(());
    }
    let message = format!("a name of {} bytes is over the limit of {MAX_NAME_BYTES}", name.len());
    Err(Error::new(ErrorKind::LimitExceeded, message))
}
