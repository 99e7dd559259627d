//! Java's `DataOutput` and `DataInput` calls, for layouts that derive cannot express.
//!
//! The serde format stands on these same calls. Port a class's `write` and `readFields` line by
//! line into a [`Writable`]; [`with::writable`](crate::with::writable) then nests it in any derived
//! struct.
//!
//! ```
//! use serde_dataoutput::io::{DataInput, DataOutput};
//!
//! let mut bytes = Vec::new();
//! DataOutput::append_to_vec(&mut bytes, |out| {
//!     out.write_utf("pi")?;
//!     out.write_double_array(&[3.0, 0.14])
//! })?;
//!
//! let mut input = DataInput::new(&bytes);
//! assert_eq!(input.read_utf()?, "pi");
//! assert_eq!(input.read_double_array(2)?, [3.0, 0.14]);
//! input.expect_end()?;
//! # Ok::<(), serde_dataoutput::Error>(())
//! ```

mod count;
mod elements;
#[allow(unsafe_code)]
mod handover;
mod in_place;
mod input;
mod observer;
mod output;
#[allow(unsafe_code)]
mod pairs;
#[allow(unsafe_code)]
mod run;
mod source;
#[allow(unsafe_code)]
mod store;
#[cfg(feature = "std")]
mod stream;
mod text;
#[allow(unsafe_code)]
mod unbranched;
mod varint;
#[allow(unsafe_code)]
mod window;

pub use crate::bulk::Primitive;
pub(crate) use count::{Count, OpenCount};
pub(crate) use elements::ElementStart;
pub(crate) use handover::{RawRead, RawWrite};
pub use input::DataInput;
pub(crate) use observer::{Observer, identifier, spellings};
pub(crate) use run::Run;
pub(crate) use source::{Lent, Observed, QuickSlice, Source};
#[cfg(feature = "std")]
pub(crate) use stream::Stream;
pub(crate) use text::{Text, count_utf, write_utf};
pub(crate) use varint::{read_varint, read_vlong};
pub use window::DataOutput;

use crate::error::Result;

/// A type that reads and writes itself with Java's calls, like Hadoop's interface of this name.
///
/// ```
/// use serde_dataoutput::io::{DataInput, DataOutput, Writable};
/// use serde_dataoutput::{Result, from_slice, to_vec, with};
///
/// /// A flag byte says which fields follow.
/// #[derive(Debug, PartialEq)]
/// struct Bounds { low: Option<i32>, high: Option<i32> }
///
/// impl Writable for Bounds {
///     fn write(&self, out: &mut DataOutput<'_>) -> Result<()> {
///         out.write_byte(i8::from(self.low.is_some()) | i8::from(self.high.is_some()) << 1)?;
///         self.low.iter().chain(&self.high).try_for_each(|&bound| out.write_int(bound))
///     }
///
///     fn read(input: &mut DataInput<'_>) -> Result<Self> {
///         let flags = input.read_byte()?;
///         let mut bound = |flag: i8| (flags & flag != 0).then(|| input.read_int()).transpose();
///         Ok(Self { low: bound(1)?, high: bound(2)? })
///     }
/// }
///
/// #[derive(Debug, PartialEq, serde::Serialize, serde::Deserialize)]
/// struct Query { limit: i16, #[serde(with = "with::writable")] bounds: Bounds }
///
/// let query = Query { limit: 5, bounds: Bounds { low: None, high: Some(9) } };
/// assert_eq!(to_vec(&query)?, [0, 5, 2, 0, 0, 0, 9]);
/// assert_eq!(from_slice::<Query>(&[0, 5, 2, 0, 0, 0, 9])?, query);
/// # Ok::<(), serde_dataoutput::Error>(())
/// ```
pub trait Writable: Sized {
    /// Java's `write(DataOutput)`.
    fn write(&self, out: &mut DataOutput<'_>) -> Result<()>;

    /// Java's `readFields(DataInput)`.
    fn read(input: &mut DataInput<'_>) -> Result<Self>;
}
