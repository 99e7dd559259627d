//! Writing the plain encoding.

mod compound;
mod elements;
mod encoder;
mod entry;
mod late;
mod mode;
mod serializer;

#[cfg(feature = "std")]
pub use entry::to_writer;
pub(crate) use entry::write;
pub use entry::{append_to_vec, serialized_size, to_slice, to_vec};
pub(crate) use mode::{Journal, Journaling, WrittenField, WrittenStruct};
pub use serializer::Serializer;
