use serde_dataoutput::systemds::{MatrixBlock, MatrixWriter, read_matrix, write_matrix};

use crate::Desk;
use crate::numpy::{self, npy, scipy};

fn doubles(values: &[f64]) -> Vec<u8> {
    npy("<f8", false, &[values.len()], values)
}

#[test]
fn a_matrix_becomes_csr_and_comes_back() {
    let desk = Desk::new();
    let entries = [(1, 2500, 1.5), (1, 3, f64::INFINITY), (4100, 0, -2.0)];
    let matrix = MatrixBlock::from_entries(6000, 3000, entries).unwrap();
    write_matrix(desk.path("X"), &matrix).unwrap();
    desk.ok("convert X X.npz");

    let parts = std::collections::HashMap::<_, _>::from_iter(numpy::unzip(desk.get("X.npz")));
    let indptr = [vec![0; 2], vec![2; 4099], vec![3; 1900]].concat();
    assert_eq!(numpy::parse::<i32>(&parts["indptr.npy"]).1, indptr);
    assert_eq!(numpy::parse::<i32>(&parts["indices.npy"]).1, [3, 2500, 0]);
    assert_eq!(numpy::parse::<f64>(&parts["data.npy"]).1, [f64::INFINITY, 1.5, -2.0]);
    assert_eq!(numpy::parse::<i64>(&parts["shape.npy"]).1, [6000, 3000]);
    assert_eq!(numpy::parse::<u8>(&parts["format.npy"]).1, b"csr");

    desk.ok("convert X.npz Y --to systemds");
    assert_eq!(read_matrix(desk.path("Y")).unwrap(), matrix);
}

#[test]
fn a_dense_matrix_becomes_csr_whatever_its_mtd_counts() {
    let desk = Desk::new();
    // Rows without zeros, and then more of the others than wait in memory.
    let cell = |at: usize| if at > 700_000 && at.is_multiple_of(7) { 0.0 } else { at as f64 + 1.0 };
    let matrix = MatrixBlock::from_dense(1100, 1010, (0..1100 * 1010).map(cell).collect()).unwrap();
    write_matrix(desk.path("X"), &matrix).unwrap();
    let (csr, mtd) = (matrix.to_csr().unwrap(), String::from_utf8(desk.get("X.mtd")).unwrap());
    let stated = format!("\"nnz\": {}", csr.entry_count());
    assert!(mtd.contains(&stated));

    for count in [&stated, "\"nnz\": -1", "\"nnz\": 1111000"] {
        desk.put("X.mtd", mtd.replace(&stated, count));
        desk.ok("convert X X.npz --force");
        let parts = std::collections::HashMap::<_, _>::from_iter(numpy::unzip(desk.get("X.npz")));
        let indptr = numpy::parse::<i32>(&parts["indptr.npy"]).1;
        assert!(indptr.iter().map(|&start| start as usize).eq(csr.row_starts().iter().copied()));
        assert!(numpy::parse::<i32>(&parts["indices.npy"]).1 == csr.columns());
        let (header, values) = numpy::parse::<f64>(&parts["data.npy"]);
        assert!(header.contains(&format!("({},)", csr.entry_count())) && values == csr.values());
        assert_eq!((parts.len(), desk.names().len()), (5, 3));
    }

    desk.ok("convert X.npz Y --to systemds");
    assert!(read_matrix(desk.path("Y")).unwrap() == matrix);
    desk.ok("convert X.npz Y.npy");
    assert!(numpy::parse::<f64>(&desk.get("Y.npy")).1 == matrix.as_dense().unwrap());
}

#[test]
fn untidy_rows_mean_what_they_mean_to_scipy() {
    let desk = Desk::new();
    let data = doubles(&[1.0, 2.0, 4.0, 0.0, 5.0, -5.0, 6.0]);
    desk.put("m.npz", scipy("csr", [3, 3], &[0, 3, 3, 7], &[2, 0, 2, 0, 1, 1, 2], data));
    let cells = [2.0, 0.0, 5.0, 0.0, 0.0, 0.0, 0.0, 0.0, 6.0];
    desk.ok("convert m.npz X --to systemds");
    assert_eq!(read_matrix(desk.path("X")).unwrap().into_dense().unwrap(), cells);
    desk.ok("convert m.npz m.npy");
    assert_eq!(numpy::parse::<f64>(&desk.get("m.npy")).1, cells);
    assert_eq!(desk.report("m.npz")["arrays"][0]["non_zeros"], 3);
}

#[test]
fn other_formats_are_refused_by_name() {
    let desk = Desk::new();
    for format in ["csc", "coo", "bsr", "dia"] {
        desk.put("m.npz", scipy(format, [1, 1], &[0, 1], &[0], doubles(&[1.0])));
        desk.fails("convert m.npz X --to systemds", &[&format.to_uppercase(), "tocsr"]);
    }
}

#[test]
fn arrays_that_make_no_matrix_are_refused() {
    let desk = Desk::new();
    let faults = [
        ([2, 2], &[0, 1, 2][..], &[0, 2][..], "column 2"),
        ([2, 2], &[0, 1, 2], &[0, -1], "negative"),
        ([2, 2], &[0, 2, 1], &[0, 1], "indptr"),
        ([2, 2], &[0, 1, 3], &[0, 1], "indptr"),
        ([2, 2], &[1, 1, 2], &[0, 1], "indptr"),
        ([i64::MAX, 2], &[0, 2], &[0, 1], "indptr"),
        ([2, 2], &[0, 1, 2], &[0], "indices"),
        ([-2, 2], &[0, 1, 2], &[0, 1], "shape"),
        ([2, 1 << 32], &[0, 1, 2], &[0, 1], "columns"),
    ];
    for (shape, indptr, indices, cause) in faults {
        desk.put("m.npz", scipy("csr", shape, indptr, indices, doubles(&[1.0, 2.0])));
        desk.fails("convert m.npz X --to systemds", &[cause]);
    }
}

#[test]
fn values_that_would_change_are_refused() {
    let desk = Desk::new();
    let longs = npy("<i8", false, &[2], &[1, i64::MAX]);
    desk.put("m.npz", scipy("csr", [3, 2], &[0, 1, 1, 2], &[0, 1], longs.clone()));
    desk.fails("convert m.npz X --to systemds", &["(2, 1)", "9223372036854775807"]);
    desk.put("m.npz", scipy("csr", [1, 2], &[0, 2], &[1, 1], longs));
    desk.fails("convert m.npz m.npy", &["(0, 1)", "overflow"]);
}

#[test]
fn a_huge_sparse_matrix_is_not_made_dense() {
    let desk = Desk::new();
    let matrix = MatrixBlock::from_entries(1_000_000, 1_000_000, [(5, 5, 1.0)]).unwrap();
    write_matrix(desk.path("X"), &matrix).unwrap();
    for line in ["convert X X.npy", "convert X a --to nd4j", "convert X a --to flatarray", "cat X"]
    {
        desk.fails(line, &["1000000 x 1000000", "8.00 TB", ".npz"]);
    }
    desk.ok("convert X X.npz");
    assert!(desk.get("X.npz").len() < 100_000);
    desk.fails("convert X.npz X.npy", &["8.00 TB", "--to systemds"]);

    let mtd = String::from_utf8(desk.get("X.mtd")).unwrap();
    desk.put("X.mtd", mtd.replace("\"nnz\": 1", "\"nnz\": 999999999999"));
    desk.fails("convert X X.npy", &["999999999999"]);
}

#[test]
fn endless_empty_rows_are_not_written_out() {
    let desk = Desk::new();
    MatrixWriter::create(desk.path("X"), 1 << 50, 3).unwrap().finish().unwrap();
    desk.fails("convert X X.npz", &["1125899906842624 rows"]);
}
