//! `MatrixBlock` as a serde type: Java's bytes, or a plain shape in human-readable formats.

use std::borrow::Cow;

use serde::de::Error as _;
use serde::{Deserializer, Serializer};
use serde_derive::{Deserialize, Serialize};

use super::{MatrixBlock, Storage};
use crate::with;

#[derive(Serialize, Deserialize)]
#[serde(rename = "MatrixBlock")]
struct Readable<'a> {
    rows: usize,
    cols: usize,
    cells: Cells<'a>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Cells<'a> {
    Dense(Cow<'a, [f64]>),
    Sparse(Vec<(usize, usize, f64)>),
}

impl serde::Serialize for MatrixBlock {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !serializer.is_human_readable() {
            return with::writable::serialize(self, serializer);
        }
        let cells = match self.storage {
            Storage::Sparse(_) => Cells::Sparse(self.non_zeros().collect()),
            _ => Cells::Dense(self.to_dense().map_err(serde::ser::Error::custom)?),
        };
        Readable { rows: self.rows, cols: self.cols, cells }.serialize(serializer)
    }
}

impl<'de> serde::Deserialize<'de> for MatrixBlock {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if !deserializer.is_human_readable() {
            return with::writable::deserialize(deserializer);
        }
        let Readable { rows, cols, cells } = Readable::deserialize(deserializer)?;
        match cells {
            Cells::Dense(cells) => Self::from_dense(rows, cols, cells.into_owned()),
            Cells::Sparse(entries) => Self::from_entries(rows, cols, entries),
        }
        .map_err(D::Error::custom)
    }
}
