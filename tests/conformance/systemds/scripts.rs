//! SystemDS runs scripts on files that we wrote, and we read what it writes.

use std::fmt::Write;
use std::path::Path;

use serde_dataoutput::hadoop::sequence_file::{Codec, Compression};
use serde_dataoutput::systemds::{
    Column, DataSet, FrameBlock, MatrixBlock, Values, WriteOptions, read_frame, read_matrix,
    write_frame, write_matrix,
};

use crate::java;
use crate::support::{stdout_of, vector_path};

fn run(folder: &Path, script: &str) {
    stdout_of(java("RunScript").arg(script).args(["-exec", "singlenode"]).current_dir(folder));
}

fn random(rows: usize, cols: usize, non_zeros: usize) -> MatrixBlock {
    let mut rng = fastrand::Rng::with_seed(non_zeros as u64);
    let cells: std::collections::BTreeSet<_> =
        (0..non_zeros).map(|_| (rng.usize(..rows), rng.usize(..cols))).collect();
    MatrixBlock::from_entries(
        rows,
        cols,
        cells.into_iter().map(|(row, col)| (row, col, rng.f64() + 1.0)),
    )
    .unwrap()
}

#[test]
fn computes_on_our_matrices() {
    let folder = tempfile::tempdir().unwrap();
    let plain = WriteOptions::new();
    let dense =
        MatrixBlock::from_dense(2100, 1100, (0..2100 * 1100).map(f64::from).collect()).unwrap();
    let cases = [
        (dense, plain),
        (random(2500, 3100, 80_000), plain),
        (random(2500, 3100, 40), plain),
        // Too many blocks of zeros to write them all.
        (random(200_000, 300_000, 50), plain),
        (random(3000, 1, 200), plain),
        (random(130, 70, 4000), plain.block_size(50)),
        (MatrixBlock::zeros(1200, 30).unwrap(), plain),
        (random(1500, 40, 50_000), plain.compression(Compression::Record(Codec::Zlib))),
        (random(1500, 40, 5000), plain.compression(Compression::Block(Codec::Bzip2))),
    ];
    let mut script = String::new();
    for (index, (matrix, options)) in cases.iter().enumerate() {
        options.write_matrix(folder.path().join(format!("in{index}")), matrix).unwrap();
        writeln!(
            script,
            r#"X{index} = read("in{index}"); Y{index} = 2 * t(X{index}); write(Y{index}, "out{index}", format="binary");"#
        )
        .unwrap();
    }
    run(folder.path(), &script);

    for (index, (matrix, _)) in cases.iter().enumerate() {
        let turned = matrix.non_zeros().map(|(row, col, value)| (col, row, 2.0 * value));
        let expected = MatrixBlock::from_entries(matrix.cols(), matrix.rows(), turned).unwrap();
        let found = read_matrix(folder.path().join(format!("out{index}"))).unwrap();
        let difference = found.non_zeros().zip(expected.non_zeros()).find(|(a, b)| a != b);
        assert!(found == expected, "case {index}: {difference:?}");
    }
}

fn frame(rows: i32) -> FrameBlock {
    let rows = || 0..rows;
    let columns = vec![
        Column::nullable("text", rows().map(|row| (row % 5 > 0).then(|| format!("é\0😀{row}")))),
        Column::new("flag", rows().map(|row| row % 3 == 0).collect::<Vec<_>>()),
        Column::nullable("int", rows().map(|row| (row % 7 > 0).then_some(-row))),
        Column::new("long", rows().map(|row| i64::MAX - i64::from(row)).collect::<Vec<_>>()),
        Column::nullable("float", rows().map(|row| (row != 1500).then_some(row as f32 / 4.0))),
        Column::new("double", rows().map(|row| f64::from(row) / 8.0).collect::<Vec<_>>()),
        Column::new(
            "letter",
            Values::Character(rows().map(|row| 0x41 + row as u16 % 26).collect()),
        ),
        Column::new("hash", Values::Hash64(rows().map(|row| u64::MAX - row as u64).collect())),
    ];
    FrameBlock::new(columns).unwrap()
}

#[test]
fn computes_on_our_frames() {
    let folder = tempfile::tempdir().unwrap();
    // The second is large enough to be written in parts.
    for rows in [2500, 150_000] {
        write_frame(folder.path().join(format!("in{rows}")), &frame(rows)).unwrap();
    }
    let script = r#"
        F = read("in2500")
        R = F[2:2400,]; write(R, "rows", format="binary");
        R = as.matrix(F[,6]) * 8; write(R, "numbers", format="binary");
        G = read("in150000")
        R = G[2:150000,]; write(R, "many", format="binary");
    "#;
    run(folder.path(), script);

    assert!(read_frame(folder.path().join("rows")).unwrap() == frame(2500).slice(1..2400).unwrap());
    assert!(
        read_frame(folder.path().join("many")).unwrap()
            == frame(150_000).slice(1..150_000).unwrap()
    );
    let numbers = read_matrix(folder.path().join("numbers")).unwrap().into_dense().unwrap();
    assert!(numbers.into_iter().eq((0..2500).map(f64::from)));
}

#[test]
fn opens_old_files_once_we_have_rewritten_them() {
    let folder = tempfile::tempdir().unwrap();
    let old = |name: &str| vector_path("systemds").join(name).join("data");
    let (matrix, frame) =
        (read_matrix(old("v1_2_file_dense")).unwrap(), read_frame(old("v2_2_file_frame")).unwrap());
    write_matrix(folder.path().join("M"), &matrix).unwrap();
    write_frame(folder.path().join("F"), &frame).unwrap();
    let script = r#"
        M = read("M")
        R = as.matrix(sum(M != 0)); write(R, "count", format="binary");
        F = read("F")
        R = rbind(F, F); write(R, "twice", format="binary");
    "#;
    run(folder.path(), script);

    assert_eq!(
        read_matrix(folder.path().join("count")).unwrap().get(0, 0),
        Some(matrix.non_zero_count() as f64)
    );
    let twice = read_frame(folder.path().join("twice")).unwrap();
    assert_eq!(twice.rows(), 2 * frame.rows());
    assert!(twice.iter_rows().flatten().eq(frame.iter_rows().chain(frame.iter_rows()).flatten()));
}

#[test]
fn takes_the_same_liberties_in_a_mtd() {
    let folder = tempfile::tempdir().unwrap();
    let matrix = random(1500, 20, 300);
    write_matrix(folder.path().join("X"), &matrix).unwrap();
    let edited = r#"{"rows": 1500, "cols": 20, "nnz": 29000, "format": "binary",}"#;
    std::fs::write(folder.path().join("X.mtd"), edited).unwrap();
    run(folder.path(), r#"X = read("X"); Y = t(X); write(Y, "Y", format="binary");"#);
    assert!(read_matrix(folder.path().join("X")).unwrap() == matrix);
    assert_eq!(
        read_matrix(folder.path().join("Y")).unwrap().non_zero_count(),
        matrix.non_zero_count()
    );
}

#[test]
fn reads_what_we_put_in_place_of_its_own_files() {
    let folder = tempfile::tempdir().unwrap();
    run(folder.path(), r#"R = rand(rows=3000, cols=50, seed=1); write(R, "X", format="binary");"#);
    assert_eq!(DataSet::open(folder.path().join("X")).unwrap().read_matrix().unwrap().rows(), 3000);
    write_matrix(folder.path().join("X"), &MatrixBlock::from_dense(1, 2, vec![3.0, 4.0]).unwrap())
        .unwrap();
    run(folder.path(), r#"X = read("X"); R = rowSums(X); write(R, "sum", format="binary");"#);
    assert_eq!(read_matrix(folder.path().join("sum")).unwrap().get(0, 0), Some(7.0));
}
