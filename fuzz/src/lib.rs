//! What the fuzz targets share: the shape of an input, a cap on memory, and the checks that hold
//! for every serde type.

mod agreement;
mod case;
pub mod nested;

#[path = "../../tests/support/allocation.rs"]
mod allocation;
#[path = "../../tests/format/dice.rs"]
#[allow(dead_code, reason = "only the model's `Random` impls need it")]
mod dice;
#[path = "../../tests/support/flaky.rs"]
pub mod flaky;
#[path = "../../tests/format/model.rs"]
pub mod model;

pub use agreement::{
    assert_same_outcome, damage_readable, read_every_way, round_trip, write_every_way,
};
pub use case::Case;

#[global_allocator]
static ALLOCATOR: allocation::Counting = allocation::Counting;

/// Runs `work`, which must not hold more than `budget` bytes at once on this thread.
#[track_caller]
pub fn within<T>(budget: usize, work: impl FnOnce() -> T) -> T {
    let (outcome, peak) = allocation::peak_during(work);
    assert!(peak <= budget, "held {peak} bytes, with a budget of {budget}");
    outcome
}
