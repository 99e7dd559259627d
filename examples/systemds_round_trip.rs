//! Rust writes a matrix, SystemDS computes on it, Rust reads the answer.

fn main() {}
