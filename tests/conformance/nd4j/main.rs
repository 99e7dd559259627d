//! The ND4J types against a running ND4J, and against files that real installations wrote.

#[path = "../../nd4j/expected.rs"]
mod expected;
mod large;
mod live;
mod public_files;
#[path = "../../support/mod.rs"]
mod support;

#[global_allocator]
static ALLOCATOR: support::allocation::Counting = support::allocation::Counting;
