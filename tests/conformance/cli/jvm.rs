//! A live SystemDS and ND4J read what the command wrote.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::Command;

use half::bf16;
use serde_dataoutput::nd4j::{NdArray, Order};
use serde_dataoutput::systemds::{MatrixBlock, write_matrix};

use crate::nd4j_expected::{describe, rows};
use crate::numpy::{npy, scipy, zip};
use crate::support::{java, stdout_of};

fn convert(input: &Path, output: &Path, format: &str) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_dataoutput"));
    stdout_of(command.arg("convert").args([input, output]).args(["--to", format]));
}

/// An `.npy` whose cells count from 1, row by row, and the DML for the same matrix.
fn counting(rows: usize, cols: usize, fortran: bool) -> (Vec<u8>, String) {
    let cell = |at| if fortran { at % rows * cols + at / rows } else { at } as i32 + 1;
    let cells = Vec::from_iter((0..rows * cols).map(cell));
    let dml = format!("matrix(seq(1, {}), rows={rows}, cols={cols})", cells.len());
    (npy(">i4", fortran, &[rows, cols], &cells), dml)
}

#[test]
fn systemds_reads_each_way_to_a_matrix() {
    let folder = tempfile::tempdir().unwrap();
    let zipped = |(npy, dml)| (zip(&[("array.npy", npy)]), dml);
    let stream = NdArray::new(&[1200, 3], Vec::from_iter((1..=3600).map(f64::from))).unwrap();
    let values = npy("<f8", false, &[3], &[2.5, -1.0, 4.0]);
    let indptr = [vec![0], vec![2; 1500], vec![3]].concat();
    let cases = [
        counting(2100, 1100, false),
        counting(1100, 2100, true),
        counting(2_500_000, 1, false),
        counting(1, 1, false),
        zipped(counting(2100, 1100, false)),
        zipped(counting(1001, 3, true)),
        (serde_dataoutput::to_vec(&stream).unwrap(), counting(1200, 3, false).1),
        (
            scipy("csr", [1501, 3000], &indptr, &[2999, 0, 1000], values),
            r#"table(matrix("1 1 1501", 3, 1), matrix("3000 1 1001", 3, 1), matrix("2.5 -1 4", 3, 1))"#.into(),
        ),
    ];
    let mut script = String::new();
    for (case, (bytes, expected)) in cases.iter().enumerate() {
        let input = folder.path().join("input");
        fs::write(&input, bytes).unwrap();
        convert(&input, &folder.path().join(format!("X{case}")), "systemds");
        writeln!(script, r#"X{case} = read("X{case}"); E{case} = {expected};"#).unwrap();
        let shapes = format!("nrow(X{case}) == nrow(E{case}) & ncol(X{case}) == ncol(E{case})");
        let agrees = format!("{shapes} & sum(X{case} != E{case}) == 0");
        writeln!(script, r#"print("{case}\t" + ({agrees}));"#).unwrap();
    }

    let mut systemds = java("systemds", "RunScript");
    systemds.env("JDK_JAVA_OPTIONS", "--add-modules=jdk.incubator.vector");
    systemds.arg(script).args(["-exec", "singlenode"]).current_dir(&folder);
    let mut printed = rows(&stdout_of(&mut systemds));
    printed.sort();
    let agreed = (0..cases.len()).map(|case| [case.to_string(), "TRUE".into()]);
    assert_eq!(printed, Vec::from_iter(agreed));
}

#[test]
fn nd4j_reads_each_type_in_either_order() {
    let (inputs, outputs) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let (input, mut expected) = (inputs.path().join("input"), BTreeMap::new());
    let mut send = |input: &Path, name: &str, description: String| {
        for (format, extension) in [("nd4j", "stream"), ("flatarray", "flat")] {
            let name = format!("{name}.{extension}");
            convert(input, &outputs.path().join(&name), format);
            expected.insert(name, description.clone());
        }
    };

    let types = "b1 BOOL,i1 BYTE,u1 UBYTE,i2 SHORT,u2 UINT16,f2 HALF,i4 INT,u4 UINT32,f4 FLOAT,\
                 i8 LONG,u8 UINT64,f8 DOUBLE";
    for (code, name) in types.split(',').filter_map(|pair| pair.split_once(' ')) {
        let size: usize = code[1..].parse().unwrap();
        let byte = |at: usize| if name == "BOOL" { at as u8 % 5 % 2 } else { at as u8 + 1 };
        let by_rows = Vec::from_iter((0..6 * size).map(byte));
        let by_columns = [0, 3, 1, 4, 2, 5].map(|cell| &by_rows[cell * size..][..size]).concat();
        for (order, bytes) in [("c", &by_rows), ("f", &by_columns)] {
            fs::write(&input, npy(&format!("<{code}"), order == "f", &[2, 3], bytes)).unwrap();
            let description = format!("{name} [2, 3] {}", hex::encode(&by_rows));
            send(&input, &format!("{name}-{order}"), description);
        }
    }

    // NumPy has no bfloat16.
    let halves = [1.0, 2.0, -3.0, 4.5, 5.0, 6.0].map(bf16::from_f32).to_vec();
    let halves = NdArray::new(&[2, 3], halves).unwrap().into_order(Order::ColumnMajor);
    fs::write(&input, serde_dataoutput::to_vec(&halves).unwrap()).unwrap();
    send(&input, "BFLOAT16-f", describe(&halves));

    let matrix = inputs.path().join("matrix");
    write_matrix(&matrix, &MatrixBlock::from_entries(1001, 2, [(1000, 1, 1.0)]).unwrap()).unwrap();
    let cells = "00".repeat(8 * 2001) + "000000000000f03f";
    send(&matrix, "matrix", format!("DOUBLE [1001, 2] {cells}"));

    let read = rows(&stdout_of(java("nd4j", "ReadArrays").arg(outputs.path())));
    assert_eq!(read.len(), expected.len());
    for [name, description] in read {
        // It cannot read these two from its own FlatArrays either, and says so.
        if name.ends_with(".flat") && (name.starts_with("UINT32") || name.starts_with("UINT64")) {
            assert!(description.starts_with("throws"), "{name}: {description}");
        } else {
            assert_eq!(description, expected[&name], "{name}");
        }
    }
}
