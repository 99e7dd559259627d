//! What fuzzing, and the review that went with it, has found. See `docs/fuzzing.md`.
#![cfg(feature = "std")]

#[path = "../support/mod.rs"]
mod support;

mod nd4j;
#[cfg(feature = "systemds-files")]
mod systemds;

#[global_allocator]
static ALLOCATOR: support::allocation::Counting = support::allocation::Counting;
