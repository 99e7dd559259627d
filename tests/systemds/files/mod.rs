//! Whole matrices and frames by path.

mod contradictions;
mod read;
mod replace;
mod write;

use std::fs;
use std::path::{Path, PathBuf};

use serde_dataoutput::systemds::{DataSet, MatrixBlock, SparseRows};
use serde_dataoutput::{Error, Result};
use serde_json::Value;
use tempfile::TempDir;

use crate::support::vector_path;

/// A temporary folder, in which the data set is called `data`.
struct Scratch(TempDir);

impl Scratch {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn copy_of(vector: &str) -> Self {
        fn copy(from: &Path, to: &Path) {
            fs::create_dir_all(to).unwrap();
            for entry in from.read_dir().unwrap().map(Result::unwrap) {
                let (from, to) = (entry.path(), to.join(entry.file_name()));
                if from.is_dir() {
                    copy(&from, &to)
                } else {
                    fs::write(to, fs::read(from).unwrap()).unwrap()
                }
            }
        }
        let scratch = Self::new();
        copy(&vector_path("systemds").join(vector), scratch.0.path());
        scratch
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn data(&self) -> PathBuf {
        self.path("data")
    }

    fn names(&self) -> Vec<String> {
        let names = self
            .0
            .path()
            .read_dir()
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap());
        let mut names: Vec<_> = names.collect();
        names.sort();
        names
    }

    /// Sets a member of the `.mtd`, or with a null removes it.
    fn state(self, key: &str, value: impl Into<Value>) -> Self {
        let mut json: Value =
            serde_json::from_slice(&fs::read(self.path("data.mtd")).unwrap()).unwrap();
        json[key] = value.into();
        json.as_object_mut().unwrap().retain(|_, value| !value.is_null());
        fs::write(self.path("data.mtd"), json.to_string()).unwrap();
        fs::remove_file(self.path(".data.mtd.crc")).ok();
        self
    }
}

fn vector_data(name: &str) -> PathBuf {
    vector_path("systemds").join(name).join("data")
}

/// The matrix as each way of reading gives it.
fn read_every_way(path: &Path) -> [Result<MatrixBlock>; 4] {
    let by_blocks = |data: DataSet| {
        let mut entries = Vec::new();
        for placed in data.matrix_blocks()? {
            let placed = placed?;
            let (top, left) = (placed.row as usize, placed.col as usize);
            entries.extend(
                placed.block.non_zeros().map(|(row, col, value)| (top + row, left + col, value)),
            );
        }
        MatrixBlock::from_entries(
            data.metadata().rows as usize,
            data.metadata().cols as usize,
            entries,
        )
    };
    let by_rows = |data: DataSet| {
        let (mut all, cols) = (Vec::new(), data.metadata().cols);
        data.for_each_dense_rows(|first_row, cells| {
            assert_eq!(first_row * cols, all.len() as u64);
            all.extend_from_slice(cells);
            Ok::<(), Error>(())
        })?;
        MatrixBlock::from_dense(data.metadata().rows as usize, cols as usize, all)
    };
    let by_sparse_rows = |data: DataSet| {
        let mut all = SparseRows::new();
        let pad = |all: &mut SparseRows, rows: u64| {
            (all.len() as u64..rows).for_each(|_| all.push_row([]))
        };
        data.for_each_sparse_rows(|first_row, rows| {
            assert!(first_row >= all.len() as u64);
            pad(&mut all, first_row);
            rows.iter().for_each(|row| all.push_row(row.pairs()));
            Ok::<(), Error>(())
        })?;
        pad(&mut all, data.metadata().rows);
        let matrix = MatrixBlock::from_csr(data.metadata().cols as usize, all.clone())?;
        assert_eq!(matrix.to_csr()?.columns(), all.columns(), "not in order, or with zeros");
        Ok(matrix)
    };
    let open = || DataSet::open(path);
    [
        open().and_then(|data| data.read_matrix()),
        open().and_then(by_blocks),
        open().and_then(by_rows),
        open().and_then(by_sparse_rows),
    ]
}

/// Whether this build has the codec of a vector.
fn has_codec_of(json: &Value) -> bool {
    match json["parts"][0]["codec"].as_str().and_then(|class| class.rsplit('.').next()) {
        None => true,
        Some("BZip2Codec") => cfg!(feature = "bzip2"),
        Some("SnappyCodec") => cfg!(feature = "snappy"),
        Some("Lz4Codec") => cfg!(feature = "lz4"),
        Some(_) => cfg!(feature = "gzip"),
    }
}

/// Runs `work` as if the machine had this many cores.
fn with_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}
