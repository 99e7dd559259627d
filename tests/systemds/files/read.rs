//! Files that SystemDS, SystemML and Hadoop wrote.

use std::fs;

use serde_dataoutput::ErrorKind;
use serde_dataoutput::hadoop::sequence_file::{Header, Writer};
use serde_dataoutput::systemds::{
    Column, DataSet, DataType, FrameBlock, Metadata, Releases, ValueType, read_frame, read_matrix,
    write_frame,
};
use serde_json::{Value, json};

use super::{Scratch, has_codec_of, read_every_way, vector_data};
use crate::expected::{assert_frame, assert_matrix};
use crate::support::allocation::peak_during;
use crate::support::damage;
use crate::{assert_fails, bytes_of, vectors};

const FRAME_CLASS: &str = "org.apache.sysds.runtime.frame.data.FrameBlock";

#[test]
fn matrices() {
    for (name, json) in vectors("matrix_file") {
        for matrix in read_every_way(&vector_data(&name)) {
            match has_codec_of(&json) {
                true => assert_matrix(&name, &matrix.unwrap(), &json),
                false => assert_fails(matrix, ErrorKind::Unsupported, "feature"),
            }
        }
    }
}

#[test]
fn frames() {
    for (name, json) in vectors("frame_file").into_iter().filter(|(_, json)| has_codec_of(json)) {
        assert_frame(&name, &read_frame(vector_data(&name)).unwrap(), &json);
    }
}

#[test]
fn tells_the_metadata_and_the_releases() {
    let data = DataSet::open(vector_data("file_job_output")).unwrap();
    let Metadata { data_type, rows, cols, block_size, non_zeros, .. } = *data.metadata();
    assert_eq!(
        (data_type, rows, cols, block_size, non_zeros),
        (DataType::Matrix, 25, 25, 10, Some(9))
    );
    assert_eq!((data.parts().len(), data.metadata().author.as_deref()), (3, Some("vectors")));

    let old = DataSet::open(vector_data("v1_2_file_frame")).unwrap();
    use ValueType::*;
    assert_eq!(old.metadata().schema, Some(vec![String, Int64, Fp64, Boolean]));
    let releases = ["v1_2_file_dense", "v2_2_file_dense", "v2_2_file_frame", "file_frame"]
        .map(|name| DataSet::open(vector_data(name)).unwrap().releases());
    assert_eq!(
        releases,
        [Releases::SystemMl, Releases::SystemDs, Releases::SystemDs2, Releases::SystemDs3]
    );
}

#[test]
fn opens_by_any_of_its_paths() {
    for vector in ["file_dense_single", "file_job_output"] {
        let scratch = Scratch::copy_of(vector);
        for name in ["data", "data/", "data/.", "data.mtd", "./data//"] {
            assert!(DataSet::is_at(scratch.path(name)));
            assert_eq!(
                read_matrix(scratch.path(name)).unwrap(),
                read_matrix(vector_data(vector)).unwrap()
            );
        }
    }
}

#[test]
fn says_why_it_cannot_open() {
    let scratch = Scratch::copy_of("file_job_output");
    assert!(!DataSet::is_at(scratch.path("other")));
    assert_fails(read_matrix(scratch.path("other")), ErrorKind::Io, "no such file");
    assert_fails(
        read_matrix(scratch.path("data/part-00000")),
        ErrorKind::Io,
        "a part of the data set",
    );
    assert_fails(read_frame(scratch.data()), ErrorKind::Unsupported, "use read_matrix");
    fs::remove_file(scratch.path("data.mtd")).unwrap();
    assert_fails(read_matrix(scratch.data()), ErrorKind::Io, "no \"data.mtd\" beside it");

    let mut metadata = Metadata::new(DataType::Matrix, 25, 25);
    metadata.block_size = 10;
    assert_eq!(
        DataSet::open_with(scratch.data(), metadata)
            .unwrap()
            .read_matrix()
            .unwrap()
            .non_zero_count(),
        9
    );
}

#[test]
fn refuses_tensors_and_compressed_matrices_by_name() {
    let stating =
        |key, value| read_matrix(Scratch::copy_of("file_dense_single").state(key, value).data());
    assert_fails(stating("data_type", "tensor"), ErrorKind::Unsupported, "\"tensor\"");
    assert_fails(stating("format", "compressed"), ErrorKind::Unsupported, "CompressedMatrixBlock");
    assert_fails(stating("format", "csv"), ErrorKind::Unsupported, "\"csv\"");

    let scratch = Scratch::copy_of("file_dense_single");
    let header = Header::new(
        "org.apache.sysds.runtime.data.TensorIndexes",
        "org.apache.sysds.runtime.data.TensorBlock",
    );
    Writer::create(scratch.data(), &header).unwrap().finish().unwrap();
    assert_fails(read_matrix(scratch.data()), ErrorKind::Unsupported, "TensorBlock");
}

#[test]
fn an_edited_mtd_gives_the_same_matrix() {
    let expected = read_matrix(vector_data("file_dense_parts")).unwrap();
    let block_size = DataSet::open(vector_data("file_dense_parts")).unwrap().metadata().block_size;
    let edits = [
        ("nnz", Value::Null),
        ("nnz", json!(-1)),
        ("nnz", json!(i64::MAX)),
        ("format", json!("BINARY")),
        ("rows_in_block", json!(block_size as f64)),
        ("rows_in_block", json!(block_size.to_string())),
        ("data_type", Value::Null),
        ("description", json!({"author": "SystemML"})),
        ("privacy", json!("private")),
    ];
    for (key, value) in edits {
        let scratch = Scratch::copy_of("file_dense_parts").state(key, value);
        let text = fs::read_to_string(scratch.path("data.mtd")).unwrap();
        let text = format!("{},}}", text.strip_suffix('}').unwrap());
        fs::write(scratch.path("data.mtd"), format!("\u{feff}{}\r\n", text.replace(',', ",\r\n")))
            .unwrap();
        let matrix = read_matrix(scratch.data()).unwrap();
        assert!(matrix == expected && matrix.as_dense().is_some(), "{key}");
    }
}

/// A frame file of these records, in this order.
fn frame_file(rows: usize, cols: usize, records: &[(i64, Vec<u8>)]) -> Scratch {
    let scratch = Scratch::copy_of("file_frame_small").state("rows", rows).state("cols", cols);
    let mut writer = Writer::create(
        scratch.data(),
        &Header::new("org.apache.hadoop.io.LongWritable", FRAME_CLASS),
    )
    .unwrap();
    records.iter().for_each(|(key, value)| writer.append_raw(&key.to_be_bytes(), value).unwrap());
    writer.finish().unwrap();
    scratch
}

#[test]
fn frame_files_of_3_1_and_3_2_are_told_apart_by_their_bytes() {
    for (name, json) in
        vectors("frame_block").into_iter().filter(|(name, _)| name.starts_with("v3_"))
    {
        let (rows, cols) =
            (json["rows"].as_u64().unwrap() as usize, json["cols"].as_u64().unwrap() as usize);
        assert_frame(
            &name,
            &read_frame(frame_file(rows, cols, &[(1, bytes_of(&name))]).data()).unwrap(),
            &json,
        );
    }
}

#[test]
fn frame_blocks_come_in_row_order_with_the_first_ones_names() {
    let block = |column| serde_dataoutput::to_vec(&FrameBlock::new(vec![column]).unwrap()).unwrap();
    let (first, second) =
        (block(Column::new("id", vec![1, 2])), block(Column::nullable("C1", [None, Some(4)])));
    let read = |rows, records: &[_]| read_frame(frame_file(rows, 1, records).data());

    let frame = read(4, &[(3, second.clone()), (1, first.clone())]).unwrap();
    assert_eq!(frame.columns(), [Column::nullable("id", [Some(1), Some(2), None, Some(4)])]);

    let invalid = ErrorKind::InvalidData;
    assert_fails(read(4, &[(1, first.clone())]), invalid, "no block holds rows 3 to 4");
    assert_fails(read(4, &[(3, second.clone())]), invalid, "no block holds rows 1 to 2");
    assert_fails(read(4, &[(1, first.clone()), (2, second.clone())]), invalid, "row 2 comes twice");
    assert_fails(read(3, &[(1, first.clone()), (3, second)]), invalid, "outside the 3 rows");
    assert_fails(read(2, &[(0, first.clone())]), invalid, "rows count from 1");
    assert_fails(
        read(3, &[(1, first.clone()), (3, block(Column::new("id", vec!["x"])))]),
        invalid,
        "INT32 to STRING",
    );
    assert_fails(read_frame(frame_file(2, 2, &[(1, first)]).data()), invalid, "the .mtd states 2");
}

#[test]
fn long_names_are_not_held_for_every_block() {
    let block = |name: &str| {
        serde_dataoutput::to_vec(&FrameBlock::new(vec![Column::new(name, vec![1])]).unwrap())
            .unwrap()
    };
    let name = "n".repeat(60_000);
    let records: Vec<_> =
        (1..=1000).map(|row| (row, block(if row == 1 { &name } else { "C1" }))).collect();
    let scratch = frame_file(1000, 1, &records);
    let (frame, peak) =
        super::with_threads(1, || peak_during(|| read_frame(scratch.data()).unwrap()));
    assert!(frame.columns()[0].name() == name && peak < 4 << 20, "{peak}");
    let mut blocks = DataSet::open(scratch.data()).unwrap().frame_blocks().unwrap();
    assert!(blocks.all(|block| block.unwrap().columns()[0].name() == name));
}

#[test]
fn a_frame_without_records_takes_its_columns_from_the_schema() {
    let frame = read_frame(frame_file(0, 2, &[]).state("schema", "FP64,*,").data()).unwrap();
    assert_eq!(
        frame.columns(),
        [
            Column::unallocated("C1", ValueType::Fp64, 0),
            Column::unallocated("C2", ValueType::Unknown, 0)
        ]
    );
}

#[test]
fn a_missing_dictionary_is_named_and_a_stale_one_removed() {
    let scratch = Scratch::copy_of("file_frame_dict");
    let frame = read_frame(scratch.data()).unwrap();
    write_frame(scratch.data(), &frame).unwrap();
    assert_eq!(scratch.names(), ["data", "data.mtd"]);
    assert_eq!(read_frame(scratch.data()).unwrap(), frame);

    let scratch = Scratch::copy_of("file_frame_dict");
    fs::remove_file(scratch.path("data.dict")).unwrap();
    assert_fails(read_frame(scratch.data()), ErrorKind::InvalidData, ".dict");
}

#[test]
fn survives_damage() {
    let cases = [
        ("file_mixed_blocks", "data"),
        ("file_mixed_blocks", "data.mtd"),
        ("file_dense_single", "data"),
        ("file_frame_small", "data"),
        ("file_frame_dict", "data.dict"),
        ("v1_2_file_frame", "data"),
    ];
    for (vector, file) in cases {
        let scratch = Scratch::copy_of(vector).state("author", Value::Null);
        let read = || match DataSet::open(scratch.data())? {
            data if data.metadata().data_type == DataType::Frame => data.read_frame().map(drop),
            data => data
                .matrix_blocks()?
                .try_for_each(|block| block.map(drop))
                .and(data.read_matrix().map(drop)),
        };
        // With one thread, the test sees every allocation.
        super::with_threads(1, || {
            damage::assert_survives(
                vector,
                &fs::read(scratch.path(file)).unwrap(),
                1 << 20,
                |bytes| {
                    fs::write(scratch.path(file), bytes).unwrap();
                    read()
                },
            );
        });
    }
}

#[test]
fn a_cut_file_never_gives_other_values() {
    let scratch = Scratch::copy_of("file_mixed_blocks");
    let (bytes, whole) = (fs::read(scratch.data()).unwrap(), read_matrix(scratch.data()).unwrap());
    for cut in damage::cuts(&bytes) {
        fs::write(scratch.data(), cut).unwrap();
        // Losing only blocks of zeros loses nothing.
        assert!(
            read_every_way(&scratch.data()).into_iter().flatten().all(|matrix| matrix == whole)
        );
    }
}
