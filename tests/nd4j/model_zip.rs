//! Model zips as people really have them.

use std::io::{Cursor, Write};

use serde_dataoutput::nd4j::{FileKind, ModelZip, NdArray};
use serde_dataoutput::{ErrorKind, Result, from_slice};
use zip::write::SimpleFileOptions;

use crate::support::allocation::peak_during;
use crate::{assert_fails, bytes, stream};

fn zip(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in entries {
        writer.start_file(*name, SimpleFileOptions::default()).unwrap();
        writer.write_all(content).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn open(bytes: Vec<u8>) -> Result<ModelZip<Cursor<Vec<u8>>>> {
    ModelZip::new(Cursor::new(bytes))
}

#[test]
fn other_entries_can_be_had_but_are_not_in_the_way() {
    let mut model = open(bytes("m2.1/model.zip")).unwrap();
    assert_eq!(model.array_names(), ["coefficients", "updaterState"]);
    assert!(model.entry_names().any(|name| name == "normalizer.bin"));
    assert_eq!(model.entry_bytes("normalizer.bin").unwrap(), bytes("m2.1/normalizer.bin"));
    assert!(model.configuration().unwrap().contains("DenseLayer"));
    assert_eq!(model.array_reader("coefficients").unwrap().layout().len(), 3 * 4 + 4 + 4 * 2 + 2);
    assert_fails(model.array("weights"), ErrorKind::InvalidValue, "no entry \"weights.bin\"");
}

#[test]
fn a_model_zipped_again_in_a_folder_is_found() {
    let floats = bytes("stream_float.bin");
    let bytes =
        zip(&[("__MACOSX/net/._coefficients.bin", b"x"), ("net/coefficients.bin", &floats)]);
    assert_eq!(FileKind::of_bytes(&bytes), Some(FileKind::ModelZip));
    let array = open(bytes).unwrap().array("coefficients").unwrap();
    assert_eq!(array, from_slice::<NdArray>(&floats).unwrap());

    let two = zip(&[("a/coefficients.bin", &floats), ("b/coefficients.bin", &floats)]);
    assert_fails(open(two), ErrorKind::InvalidData, "\"a/\" and \"b/\"");
    assert_fails(open(zip(&[("a.npy", b"")])), ErrorKind::InvalidData, "no coefficients.bin");
}

#[test]
fn a_model_with_no_parameters_has_no_arrays() {
    let model = open(zip(&[("coefficients.bin", b""), ("noParams.marker", b"")])).unwrap();
    assert!(model.array_names().is_empty());
}

/// Changes a field of the only entry in the central directory.
fn restate(mut zip: Vec<u8>, field: usize, value: u32) -> Vec<u8> {
    let entry = zip.windows(4).rposition(|window| window == b"PK\x01\x02").unwrap();
    zip[entry + field..][..4].copy_from_slice(&value.to_le_bytes());
    zip
}

#[test]
fn an_entry_that_lies_is_an_error_and_costs_no_memory() {
    const CHECKSUM: usize = 16;
    const SIZE: usize = 24;
    let with_data = |count: i64, data_len: usize| {
        let array =
            [stream::header(&[1, count, 1, 8192, 1, 99], count), vec![0; data_len]].concat();
        zip(&[("coefficients.bin", &array)])
    };
    for lying in [
        restate(with_data(2, 8), CHECKSUM, 0),
        restate(with_data(1 << 20, 4 << 20), SIZE, 1 << 16),
        restate(with_data(1 << 29, 8), SIZE, 3 << 30),
        with_data(2, 4 << 20),
    ] {
        let (array, peak) = peak_during(|| open(lying)?.array("coefficients"));
        assert!(array.is_err() && peak < 1 << 20, "{peak}");
    }
    let mut model = open(restate(with_data(2, 8), SIZE, 1 << 30)).unwrap();
    assert_fails(model.entry_bytes("coefficients.bin"), ErrorKind::LimitExceeded, "over the limit");
}
