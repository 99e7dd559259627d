//! SystemDS's blocks and files, beside SystemDS itself and the limits of the machine.

mod blocks;
mod files;
mod inputs;
mod memory;

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

fn main() {
    let folder = tempfile::tempdir().expect("a temporary folder");
    blocks::sparse_rows(folder.path());
    blocks::matrix_blocks(folder.path());
    files::matrices(folder.path());
    files::frames(folder.path());
    files::codecs(folder.path());
    files::streams(folder.path());
    memory::peaks(folder.path());
}

/// SystemDS's best times, by name, on the `block`, `matrix` or `frame` at `path`. Empty without a JVM.
fn java_times(kind: &str, path: &Path) -> BTreeMap<String, Duration> {
    let Some(mut java) = harness::java("systemds", "Timings") else { return BTreeMap::new() };
    java.env("JDK_JAVA_OPTIONS", "--add-modules=jdk.incubator.vector");
    harness::timings(java.arg(kind).arg(path))
}
