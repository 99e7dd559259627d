//! Peak memory while reading.

use std::path::Path;

use harness::{MemoryTable, peak_resident};
use serde_dataoutput::Error;
use serde_dataoutput::systemds::{DataSet, read_matrix, write_matrix};

use crate::inputs;

/// Four dense blocks of the usual size.
const A_FEW_BLOCKS: usize = 4 * 8_000_000;

pub fn peaks(folder: &Path) {
    let (mut table, path) = (MemoryTable::new("Memory"), folder.join("measured"));
    let cases = [
        ("dense 4,000 x 4,000", 4000, 4000, 1.0),
        ("dense 40,000 x 4,000", 40_000, 4000, 1.0),
        ("sparse 30,000 x 30,000, 1 %", 30_000, 30_000, 0.01),
        ("sparse 500 x 2,000,000, 3 %", 500, 2_000_000, 0.03),
    ];
    for (name, rows, cols, density) in cases {
        if !table.wants(name) {
            continue;
        }
        write_matrix(&path, &inputs::matrix(rows, cols, density)).unwrap();
        let (matrix, peak) = peak_resident(|| read_matrix(&path).unwrap());
        let size = matrix
            .as_dense()
            .map_or_else(|| 8 * rows + 12 * matrix.non_zero_count() as usize, size_of_val);
        table.row(&format!("read_matrix, {name}"), size, peak, size + A_FEW_BLOCKS);
        if matrix.as_dense().is_some() {
            let data = DataSet::open(&path).unwrap();
            let ((), peak) = peak_resident(|| {
                data.matrix_blocks().unwrap().for_each(|block| drop(block.unwrap()))
            });
            table.row(&format!("matrix_blocks, {name}"), size, peak, A_FEW_BLOCKS);
            let ((), peak) =
                peak_resident(|| data.for_each_dense_rows(|_, _| Ok::<(), Error>(())).unwrap());
            table.row(&format!("for_each_dense_rows, {name}"), size, peak, A_FEW_BLOCKS);
        }
    }
    table.print();
}
