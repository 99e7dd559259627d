//! `FrameBlock` as a serde type: Java's bytes, or a plain shape in human-readable formats.

use std::borrow::Cow;

use serde::{Deserializer, Serializer, de, ser};
use serde_derive::{Deserialize, Serialize};

use super::array::Array;
use super::{Cell, Column, FrameBlock, ValueType, Values};
use crate::{Error, Result, with};

#[derive(Serialize, Deserialize)]
#[serde(rename = "FrameBlock")]
struct ReadableFrame<'a> {
    rows: usize,
    columns: Vec<ReadableColumn<'a>>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Column")]
struct ReadableColumn<'a> {
    name: Cow<'a, str>,
    value_type: ValueType,
    num_distinct: i64,
    missing_value: Option<Cow<'a, str>>,
    /// `None` for an unallocated column.
    values: Option<Cow<'a, Values>>,
    /// The rows whose values are stand-ins.
    nulls: Vec<usize>,
}

impl<'a> ReadableColumn<'a> {
    fn new(column: &'a Column) -> Result<Self> {
        let is_allocated = !matches!(column.array, Array::Unallocated(_));
        let stored_rows = if is_allocated { 0..column.len() } else { 0..0 };
        Ok(Self {
            name: column.name().into(),
            value_type: column.value_type,
            num_distinct: column.num_distinct,
            missing_value: column.missing_value().map(Cow::from),
            values: is_allocated.then(|| column.values()).transpose()?,
            nulls: stored_rows.filter(|&row| column.cell(row) == Cell::Null).collect(),
        })
    }

    fn into_column(self, rows: usize) -> Result<Column> {
        let column = match self.values.map(Cow::into_owned) {
            None => Column::unallocated(self.name, self.value_type, rows),
            Some(values) if self.nulls.is_empty() => Column::new(self.name, values),
            Some(values) => {
                let mut present = vec![true; values.len()];
                for row in self.nulls {
                    let outside =
                        || Error::invalid_data(format_args!("null {row} is outside its column"));
                    *present.get_mut(row).ok_or_else(outside)? = false;
                }
                Column::masked(self.name, values, present)?
            }
        };
        let column = column.with_value_type(self.value_type)?.with_num_distinct(self.num_distinct);
        Ok(column.with_missing_value(self.missing_value.unwrap_or_default()))
    }
}

impl serde::Serialize for FrameBlock {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !serializer.is_human_readable() {
            return with::writable::serialize(self, serializer);
        }
        let columns: Result<_> = self.columns.iter().map(ReadableColumn::new).collect();
        ReadableFrame { rows: self.rows, columns: columns.map_err(ser::Error::custom)? }
            .serialize(serializer)
    }
}

impl<'de> serde::Deserialize<'de> for FrameBlock {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if !deserializer.is_human_readable() {
            return with::writable::deserialize(deserializer);
        }
        let ReadableFrame { rows, columns } = ReadableFrame::deserialize(deserializer)?;
        let columns: Result<_> =
            columns.into_iter().map(|column| column.into_column(rows)).collect();
        columns.and_then(|columns| Self::with_rows(rows, columns)).map_err(de::Error::custom)
    }
}
