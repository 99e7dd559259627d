use crate::{ACTIVE_TEXT, Desk, failure, numpy, support};

#[test]
fn files_are_known_by_their_bytes() {
    let desk = Desk::new();
    for (vector, kind) in [
        ("nd4j/stream_float.bin", "ND4J array (stream form)"),
        ("nd4j/binaryserde_c_long.bin", "ND4J array (BinarySerde)"),
        ("nd4j/flatarray32_float_2x3.bin", "ND4J array (FlatArray)"),
        ("nd4j/histogram_custom.bin", "SameDiff UI histogram"),
        ("nd4j/descriptor44_gzip_float.bin", "ND4J compression descriptor"),
        ("nd4j/m2.1/ui.log", "SameDiff UI log"),
        ("nd4j/m2.1/graph.fb", "SameDiff graph"),
        ("nd4j/m2.1/model.zip", "Deeplearning4j model zip"),
        ("nd4j/m2.1/dataset.bin", "ND4J DataSet"),
        ("nd4j/m2.1/normalizer.bin", "ND4J normalizer"),
        ("hadoop/seq_block_lz4.bin", "Hadoop SequenceFile"),
    ] {
        desk.put("misnamed.npy", support::vector(vector));
        assert_eq!(desk.report("misnamed.npy")["kind"], kind);
    }
}

#[test]
fn a_data_set_is_found_by_any_of_its_paths() {
    for name in ["data", "data/", "data.mtd"] {
        let report = Desk::new().report(&format!("@systemds/file_job_output/{name}"));
        assert_eq!((&report["kind"], &report["parts"]), (&"SystemDS matrix".into(), &3.into()));
    }
}

#[test]
fn look_alikes_are_named() {
    let desk = Desk::new();
    let other_zip = numpy::zip(&[("notes.txt", vec![1])]);
    let look_alikes: [(&[u8], &str); 14] = [
        (b"", "empty"),
        (b"\xac\xed\0\x05sr\0", "Java object serialization"),
        (b"\x1f\x8b\x08\0\0\0\0\0", "gzip"),
        (b"\x28\xb5\x2f\xfd\0", "Zstandard"),
        (b"\x89HDF\r\n\x1a\n", "HDF5"),
        (b"PAR1\x15\x04", "Parquet"),
        (b"Obj\x01\x04", "Avro"),
        (b"\x80\x04\x95\x10\0", "pickle"),
        (b"SEQUENCE,LENGTH\n1,2\n", "CSV"),
        (b"{\"rows\": 3}", "JSON"),
        ("zo\u{eb}\n".as_bytes(), "text"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (&other_zip, "zip"),
        (&[0xfe; 100], "no known signature"),
    ];
    for (bytes, name) in look_alikes {
        desk.put("x", bytes);
        for line in ["inspect x", "inspect x --json", "cat x", "convert x x.npy"] {
            desk.fails(line, &["x: ", name]);
        }
    }
}

#[test]
fn missing_files_and_other_folders_are_told() {
    let desk = Desk::new();
    desk.put("photos/cat.jpg", [0xff, 0xd8]);
    desk.fails("inspect nowhere", &["nowhere: "]);
    desk.fails("cat photos", &["photos: ", "folder"]);
    failure(desk.command("inspect").arg(ACTIVE_TEXT).output().unwrap());
}

#[test]
fn a_matrix_without_its_mtd_says_so() {
    let desk = Desk::new();
    desk.put("X", support::vector("systemds/file_dense_single/data"));
    desk.fails("convert X x.npy", &["X.mtd"]);
    desk.fails("convert @systemds/file_dense_parts/data/0-m-00001 x.npy", &["a part of"]);
    desk.put("Y", "1,2\n");
    desk.put("Y.mtd", r#"{"rows": 1, "cols": 2, "format": "csv"}"#);
    desk.fails("inspect Y", &["csv"]);
}
