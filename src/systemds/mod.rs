//! Apache SystemDS.

mod sparse_rows;

pub use sparse_rows::{SparseRow, SparseRows};
