//! Angel's messages, against bytes that Angel's own classes wrote.
#![cfg(feature = "std")]

#[path = "../support/mod.rs"]
mod support;

mod labels;
mod tokens;
mod vectors;

#[global_allocator]
static ALLOCATOR: support::allocation::Counting = support::allocation::Counting;
