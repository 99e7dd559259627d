//! Against SystemDS 3.4 itself, and the files that other people wrote with it.

#[path = "../../support/mod.rs"]
mod support;

mod blocks;
#[path = "../../systemds/expected.rs"]
mod expected;
mod scripts;

use serde_dataoutput::systemds::{read_frame, read_matrix};

/// A command that runs a class of `tests/jvm/systemds`.
fn java(main_class: &str) -> std::process::Command {
    let mut command = support::java("systemds", main_class);
    command.env("JDK_JAVA_OPTIONS", "--add-modules=jdk.incubator.vector");
    command
}

#[test]
fn public_files_give_their_expected_values() {
    let folder = support::shared_vectors().join("systemds/public");
    let data = |name: &str| folder.join(name).join("data");
    let (matrices, frames) =
        (expected::cases(&folder, "matrix_file"), expected::cases(&folder, "frame_file"));
    for (name, json) in &matrices {
        expected::assert_matrix(name, &read_matrix(data(name)).unwrap(), json);
    }
    for (name, json) in &frames {
        expected::assert_frame(name, &read_frame(data(name)).unwrap(), json);
    }
    let cases =
        folder.read_dir().unwrap().filter(|entry| entry.as_ref().unwrap().path().is_dir()).count();
    assert_eq!(matrices.len() + frames.len(), cases);
}
