//! Reading the plain encoding.

mod collections;
mod decoder;
mod deserializer;
mod entry;
mod fields;
mod omitted;
#[cfg(feature = "std")]
mod records;
mod variants;

pub use deserializer::Deserializer;
#[cfg(feature = "std")]
pub use entry::from_reader;
pub(crate) use entry::read;
pub use entry::{from_slice, take_from_slice};
#[cfg(feature = "std")]
pub use records::{Records, records};
