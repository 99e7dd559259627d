//! Data that disagrees with its `.mtd` or its `.crc`.

use std::fs;

use serde_dataoutput::ErrorKind;
use serde_dataoutput::hadoop::sequence_file::{Header, Writer};
use serde_dataoutput::systemds::{DataSet, read_matrix};
use serde_json::{Value, json};

use super::{Scratch, read_every_way, vector_data, with_threads};
use crate::assert_fails;
use crate::support::allocation::peak_during;

#[track_caller]
fn assert_refused(scratch: &Scratch, words: &str) {
    for outcome in read_every_way(&scratch.data()) {
        assert!(outcome.as_ref().is_err_and(|error| error.file().is_some()), "{outcome:?}");
        assert_fails(outcome, ErrorKind::InvalidData, words);
    }
}

fn job_output() -> Scratch {
    Scratch::copy_of("file_job_output")
}

#[test]
fn wrong_dimensions() {
    assert_refused(&job_output().state("rows", 20), "block (3, 3) is outside the 20 x 25 matrix");
    assert_refused(&job_output().state("rows", 26), "block (3, 3) is 5 x 5");
    assert_refused(&job_output().state("rows_in_block", 11), "in blocks of 11");
    assert_refused(&job_output().state("rows_in_block", Value::Null), "in blocks of 1000");
    assert_refused(&job_output().state("data_type", "frame"), "holds a matrix");
}

#[test]
fn malformed_members() {
    assert_refused(&job_output().state("rows", Value::Null), "\"rows\" is missing");
    assert_refused(&job_output().state("cols", -1), "\"cols\" is missing or unknown");
    assert_refused(
        &job_output().state("rows", 25.5),
        "\"rows\" is 25.5; it must be a whole number",
    );
    assert_refused(&job_output().state("rows_in_block", 0), "block size 0");
    assert_refused(&job_output().state("rows", u64::MAX), "not Java longs");
}

#[test]
fn too_few_non_zeros_stated() {
    assert_refused(&job_output().state("nnz", 0), "states 0 non-zeros but the blocks hold 9");
}

#[test]
fn a_missing_part() {
    let scratch = job_output();
    fs::remove_file(scratch.path("data/part-00001")).unwrap();
    assert_refused(&scratch, "states 9 non-zeros but the blocks hold 5");
    assert_refused(&scratch.state("nnz", Value::Null), "part number 1 is missing");

    let scratch = Scratch::copy_of("file_dense_parts");
    fs::remove_file(DataSet::open(scratch.data()).unwrap().parts().last().unwrap()).unwrap();
    assert_refused(&scratch, "a part is missing");

    fs::remove_dir_all(scratch.data()).and_then(|()| fs::create_dir(scratch.data())).unwrap();
    assert_refused(&scratch, "no parts");
}

#[test]
fn a_repeated_or_foreign_part() {
    let scratch = job_output();
    fs::copy(scratch.path("data/part-00001"), scratch.path("data/part-00001 (copy)")).unwrap();
    assert_refused(&scratch, "block (2, 1) comes twice");
    fs::copy(vector_data("file_frame_small"), scratch.path("data/part-00001 (copy)")).unwrap();
    assert_refused(&scratch, "this part holds a frame");
}

#[test]
fn a_wrong_checksum() {
    let scratch = job_output();
    let mut bytes = fs::read(scratch.path("data/part-00001")).unwrap();
    *bytes.last_mut().unwrap() ^= 1;
    fs::write(scratch.path("data/part-00001"), bytes).unwrap();
    assert_refused(&scratch, ".part-00001.crc");

    let scratch = job_output();
    let text = fs::read_to_string(scratch.path("data.mtd")).unwrap();
    fs::write(scratch.path("data.mtd"), text.replace("vectors", "someone")).unwrap();
    assert_refused(&scratch, ".data.mtd.crc");
}

/// A matrix of one record, which `job_output`'s `.mtd` is then changed to describe.
fn one_record(block: &impl serde::Serialize) -> Scratch {
    let scratch = job_output();
    fs::remove_dir_all(scratch.data()).unwrap();
    let class = |name| format!("org.apache.sysds.runtime.matrix.data.{name}");
    let mut writer =
        Writer::create(scratch.data(), &Header::new(class("MatrixIndexes"), class("MatrixBlock")))
            .unwrap();
    writer.append(&(1_i64, 1_i64), block).unwrap();
    writer.finish().unwrap();
    scratch
}

#[test]
fn listed_zeros_may_be_counted() {
    let block = (10, 10, 1_u8, vec![(0, 0, 1.0), (0, 1, 0.0)]);
    for nnz in [1, 2] {
        assert_eq!(
            read_matrix(one_record(&block).state("nnz", nnz).data()).unwrap().non_zero_count(),
            1
        );
    }
    assert_refused(&one_record(&block).state("nnz", 3), "a part is missing");
}

#[test]
fn claims_take_no_memory() {
    let side = 1_000_000_000;
    let mut scratch =
        one_record(&(side, side, 1_u8, vec![(5, 5, 1.0)])).state("rows_in_block", side);
    scratch = scratch.state("rows", 2 * side).state("cols", 2 * side);
    for (nnz, is_right) in
        [(json!(1), true), (Value::Null, true), (json!(4_000_000_000_000_000_000_u64), false)]
    {
        scratch = scratch.state("nnz", nnz);
        let (matrix, peak) = with_threads(1, || peak_during(|| read_matrix(scratch.data())));
        assert!(peak < 1 << 20, "{peak}");
        assert_eq!(matrix.ok().and_then(|matrix| matrix.get(5, 5)), is_right.then_some(1.0));
    }
}
