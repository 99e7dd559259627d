//! Seeded inputs.

use serde_dataoutput::systemds::{Column, FrameBlock, MatrixBlock, SparseRows};

/// A random matrix with about this share of non-zeros, held as SystemDS would hold it.
pub fn matrix(rows: usize, cols: usize, density: f64) -> MatrixBlock {
    let mut rng = fastrand::Rng::with_seed(1);
    if density == 1.0 {
        return MatrixBlock::from_dense(
            rows,
            cols,
            (0..rows * cols).map(|_| rng.f64() + 1.0).collect(),
        )
        .unwrap();
    }
    if density * (cols as f64) < 0.01 {
        let count = (rows as f64 * cols as f64 * density) as usize;
        let entries = (0..count).map(|index| (index * (rows / count), rng.usize(..cols), 1.0));
        return MatrixBlock::from_entries(rows, cols, entries).unwrap();
    }
    let mut sparse = SparseRows::new();
    for _ in 0..rows {
        let mut col = -1.0;
        sparse.push_row(std::iter::from_fn(|| {
            // The gaps between independent non-zeros are geometric.
            col += 1.0 + ((1.0 - rng.f64()).ln() / (1.0 - density).ln()).floor();
            (col < cols as f64).then(|| (col as i32, rng.f64() + 1.0))
        }));
    }
    MatrixBlock::from_csr(cols, sparse).unwrap()
}

/// A column each of short strings, integers, floats and booleans.
pub fn frame(rows: usize) -> FrameBlock {
    let mut rng = fastrand::Rng::with_seed(2);
    let columns = vec![
        Column::new(
            "user",
            (0..rows).map(|_| format!("user-{}", rng.u32(..1_000_000))).collect::<Vec<_>>(),
        ),
        Column::new("time", (0..rows).map(|_| rng.i64(..)).collect::<Vec<_>>()),
        Column::new("score", (0..rows).map(|_| rng.f64()).collect::<Vec<_>>()),
        Column::new("seen", (0..rows).map(|_| rng.bool()).collect::<Vec<_>>()),
    ];
    FrameBlock::new(columns).unwrap()
}
