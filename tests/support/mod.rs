//! Tools that every test binary shares, included with `#[path = "../support/mod.rs"] mod support;`.
#![allow(dead_code, unused_imports, reason = "each test binary uses its own part of these tools")]

pub mod allocation;
pub mod damage;
pub mod flaky;
mod jvm;

use std::path::{Path, PathBuf};

pub use jvm::{java, stdout_of};

/// A path inside the project.
pub fn project_path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

/// The bytes of a file that must exist.
pub fn read(path: &Path) -> Vec<u8> {
    std::fs::read(path).unwrap_or_else(|error| panic!("cannot read {path:?}: {error}"))
}

/// The path of a file in `tests/vectors`.
pub fn vector_path(name: &str) -> PathBuf {
    project_path("tests/vectors").join(name)
}

/// The bytes of a file in `tests/vectors`.
pub fn vector(name: &str) -> Vec<u8> {
    read(&vector_path(name))
}

/// A JSON file in `tests/vectors`.
pub fn vector_json(name: &str) -> serde_json::Value {
    serde_json::from_slice(&vector(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
}

/// The folder beside the project that holds the public sample files.
pub fn shared_vectors() -> PathBuf {
    let folder = project_path("../shared/vectors");
    assert!(folder.is_dir(), "this suite needs the sample files in {folder:?}");
    folder
}
