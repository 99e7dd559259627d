//! What every benchmark shares: a timer, tables of ratios, peak memory and a JVM to compare with.
//!
//! ```no_run
//! use harness::{Table, Target};
//!
//! let mut table = Table::new("Sorting");
//! if let Some(row) = table.row("1,000 integers") {
//!     let input: Vec<u32> = (0..1000).rev().collect();
//!     row.ours(|| input.clone().sort_unstable())
//!         .peer("Best peer", "sort", || input.clone().sort())
//!         .peer("Best peer", "by key", || input.clone().sort_by_key(|&n| n))
//!         .peer("clone", "clone", || input.clone())
//!         .target("Best peer", Target::Faster(2.0))
//!         .target("clone", Target::Within(1.3))
//!         .run();
//! }
//! table.print();
//! ```
//!
//! Every binary takes the same arguments, which `--help` lists.

pub mod compare;
mod jvm;
mod markdown;
mod memory;
mod options;
mod table;
mod timer;

pub use jvm::{java, stdout_of, timings};
pub use markdown::print_table;
pub use memory::{Counting, MemoryTable, peak_during, peak_resident, peak_resident_of};
pub use options::{Options, options};
pub use table::{Row, Table, Target};
pub use timer::time;

use std::path::{Path, PathBuf};

/// A path inside the project, whose root is the parent of this crate.
pub fn project_path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(relative)
}

/// The bytes of a file that must exist.
pub fn read(path: &Path) -> Vec<u8> {
    std::fs::read(path).unwrap_or_else(|error| panic!("cannot read {path:?}: {error}"))
}

#[path = "../../tests/support/allocation.rs"]
mod allocation;
#[path = "../../tests/support/jvm.rs"]
mod launcher;
