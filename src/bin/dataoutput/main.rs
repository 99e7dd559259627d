//! The `dataoutput` command.

fn main() {}
