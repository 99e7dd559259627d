//! What a write does to the files that were there.

use std::fs;

use serde_dataoutput::ErrorKind;
use serde_dataoutput::systemds::{
    Column, FrameBlock, MatrixBlock, MatrixWriter, read_matrix, write_frame, write_matrix,
};

use super::{Scratch, vector_data};
use crate::assert_fails;

fn small() -> MatrixBlock {
    MatrixBlock::from_dense(1, 2, vec![1.0, 2.0]).unwrap()
}

fn frame_of(text: &str) -> FrameBlock {
    FrameBlock::new(vec![Column::new("text", vec![text])]).unwrap()
}

#[test]
fn replaces_a_data_set_with_its_checksums_and_dictionaries() {
    for vector in ["file_job_output", "file_frame_dict", "v1_2_file_dense"] {
        let scratch = Scratch::copy_of(vector);
        fs::write(scratch.path(".data.crc"), "stale").unwrap();
        write_matrix(scratch.path("data/"), &small()).unwrap();
        assert_eq!(scratch.names(), ["data", "data.mtd"]);
        assert_eq!(read_matrix(scratch.data()).unwrap(), small());
    }
}

#[test]
fn never_replaces_another_folder() {
    for stranger in ["data/notes.txt", "data/.hidden", "data/part-00009"] {
        let scratch = Scratch::copy_of("file_job_output");
        let (before, writer) =
            (scratch.names(), MatrixWriter::create(scratch.data(), 1, 1).unwrap());
        fs::write(scratch.path(stranger), "precious").unwrap();
        assert_fails(writer.finish(), ErrorKind::Io, "no part of a matrix");
        assert_fails(write_matrix(scratch.data(), &small()), ErrorKind::Io, &stranger[5..]);
        assert_eq!(
            (scratch.names(), fs::read(scratch.path(stranger)).unwrap()),
            (before, b"precious".to_vec())
        );
    }
    for folder in ["data/_SUCCESS/inner", "data.mtd/inner", ".data.crc/inner"] {
        let scratch = Scratch::new();
        fs::create_dir_all(scratch.path(folder)).unwrap();
        assert_fails(write_matrix(scratch.data(), &small()), ErrorKind::Io, "in the way");
        assert!(scratch.path(folder).exists());
    }
}

#[test]
fn does_not_write_data_over_a_mtd() {
    let scratch = Scratch::copy_of("file_dense_single");
    assert_fails(
        write_matrix(scratch.path("data.mtd"), &small()),
        ErrorKind::InvalidValue,
        "without .mtd",
    );
}

#[test]
fn leaves_a_dict_file_that_is_not_a_frames() {
    let scratch = Scratch::new();
    fs::write(scratch.path("data.dict"), "words").unwrap();
    write_matrix(scratch.data(), &small()).unwrap();
    assert_fails(write_frame(scratch.data(), &frame_of("a")), ErrorKind::Io, "dictionaries");
    assert_eq!(scratch.names(), ["data", "data.dict", "data.mtd"]);
}

#[test]
fn a_write_that_fails_is_dropped_or_never_ends_loses_nothing() {
    let scratch = Scratch::copy_of("file_job_output");
    let (names, old) = (scratch.names(), read_matrix(vector_data("file_job_output")).unwrap());
    let begin = || {
        MatrixWriter::create(scratch.data(), 1, 2)
            .inspect(|writer| writer.write_at(0, 0, &small()).unwrap())
    };

    assert_fails(
        write_frame(scratch.data(), &frame_of(&"x".repeat(70_000))),
        ErrorKind::InvalidValue,
        "columns[0]",
    );
    drop(begin().unwrap());
    assert_eq!(scratch.names(), names);
    // A killed process runs no destructors.
    std::mem::forget(begin().unwrap());
    assert_eq!(read_matrix(scratch.data()).unwrap(), old);
}

#[test]
fn a_failure_in_the_last_step_puts_the_old_files_back() {
    let scratch = Scratch::copy_of("file_job_output");
    let (names, writer) = (scratch.names(), MatrixWriter::create(scratch.data(), 1, 2).unwrap());
    let staging = scratch.names().into_iter().find(|name| !names.contains(name)).unwrap();
    // With its part gone, the write fails after the old files have been set aside.
    fs::remove_file(scratch.path(&staging).join("0")).unwrap();
    assert_eq!(writer.finish().unwrap_err().kind(), ErrorKind::Io);
    assert_eq!(scratch.names(), names);
    assert_eq!(read_matrix(scratch.data()).unwrap().non_zero_count(), 9);
}

#[test]
fn a_kill_in_the_last_step_is_explained() {
    let scratch = Scratch::copy_of("file_dense_single");
    let replaced = scratch.path(".systemds-writing-abc123/replaced");
    fs::create_dir_all(&replaced).unwrap();
    fs::rename(scratch.path("data.mtd"), replaced.join("data.mtd")).unwrap();
    assert_fails(read_matrix(scratch.data()), ErrorKind::Io, "abc123");
}
