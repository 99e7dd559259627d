//! The tagged encoding. Its bytes are pinned by the files that Java writes, in `tests/format`.

#[path = "../support/mod.rs"]
mod support;

mod awkward;
mod bad_input;
mod properties;
#[cfg(feature = "std")]
mod visitors;

#[global_allocator]
static ALLOCATOR: support::allocation::Counting = support::allocation::Counting;
