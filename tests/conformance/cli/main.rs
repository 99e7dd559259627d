//! The `dataoutput` command beside real NumPy, SciPy, SystemDS and ND4J, and on files that others
//! published.
#![cfg(feature = "cli")]

#[path = "../../support/mod.rs"]
mod support;

mod jvm;
#[path = "../../nd4j/expected.rs"]
mod nd4j_expected;
#[path = "../../cli/numpy.rs"]
#[allow(dead_code, reason = "the ordinary tests use the rest")]
mod numpy;

use std::process::Command;

/// Runs the tests in one of the Python files here.
fn python(module: &str) {
    let python = support::project_path(".venv/bin/python");
    assert!(python.exists(), "this suite needs NumPy and SciPy: run `.ci/run install`");
    let output = Command::new(python)
        .args(["-B", "-W", "error", "-m", "unittest", module])
        .current_dir(support::project_path("tests/conformance/cli"))
        .env("DATAOUTPUT", env!("CARGO_BIN_EXE_dataoutput"))
        .env("VECTORS", support::vector_path(""))
        .env("PUBLIC_VECTORS", support::shared_vectors())
        .output()
        .expect("starting Python");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn dense_arrays() {
    python("dense");
}

#[test]
fn sparse_matrices() {
    python("sparse");
}

#[test]
fn public_files() {
    python("public_files");
}

#[test]
fn large_files() {
    python("large");
}
