//! The plain encoding, its adapters and the `io` layer, against bytes that Java wrote.
#![cfg(feature = "std")]

#[path = "../support/mod.rs"]
mod support;

mod check;
mod dice;
mod model;

mod adapters;
mod bad_input;
mod bulk;
mod config;
mod data_model;
mod dishonest_impls;
mod entry_points;
mod frames;
mod goldens;
mod io_layer;
mod real_types;
mod shared_counts;
mod streams;
mod strings;
mod tagged_goldens;

#[global_allocator]
static ALLOCATOR: support::allocation::Counting = support::allocation::Counting;
