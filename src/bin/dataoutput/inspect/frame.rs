//! A frame's schema, and what each column holds.

use serde_dataoutput::Result;
use serde_dataoutput::systemds::{self, Cell, DataSet, ValueType};
use serde_derive::Serialize;

use super::CORNER_ROWS;
use super::statistics::{Statistics, Tally};
use crate::json::Value;
use crate::number::Scalar;
use crate::progress::Progress;

#[derive(Serialize)]
pub struct Frame {
    pub columns: Vec<Column>,
    pub first_rows: Vec<Vec<Value>>,
}

#[derive(Serialize)]
pub struct Column {
    pub name: String,
    #[serde(rename = "type")]
    pub value_type: ValueType,
    pub nulls: u64,
    #[serde(flatten)]
    pub statistics: Option<Statistics>,
}

impl Frame {
    pub fn of(data: &DataSet) -> Result<Self> {
        let progress = Progress::new(data.metadata().rows);
        let (mut columns, mut first_rows) = (Vec::<(Column, Option<Tally>)>::new(), Vec::new());
        for block in data.frame_blocks()? {
            let block = block?;
            let wanted = block.iter_rows().take(CORNER_ROWS - first_rows.len());
            first_rows.extend(wanted.map(|row| row.map(Value::of_cell).collect()));
            columns.extend(block.columns().iter().skip(columns.len()).map(|column| {
                let (name, value_type) = (column.name().into(), column.value_type());
                (Column { name, value_type, nulls: 0, statistics: None }, None)
            }));
            for ((column, tally), cells) in columns.iter_mut().zip(block.columns()) {
                column.nulls += add(cells, tally);
            }
            progress.advance(block.rows() as u64)?;
        }
        let finish = |(column, tally): (_, Option<_>)| Column {
            statistics: tally.map(Tally::finish),
            ..column
        };
        Ok(Self { columns: columns.into_iter().map(finish).collect(), first_rows })
    }
}

/// Tallies the numbers, and counts the nulls.
fn add(column: &systemds::Column, tally: &mut Option<Tally>) -> u64 {
    fn add_one(tally: &mut Option<Tally>, value: impl Scalar) {
        tally.get_or_insert_default().add_all(&[value]);
    }
    let mut nulls = 0;
    column.cells().for_each(|cell| match cell {
        Cell::Null => nulls += 1,
        Cell::Int32(value) => add_one(tally, value),
        Cell::Int64(value) => add_one(tally, value),
        Cell::Fp32(value) => add_one(tally, value),
        Cell::Fp64(value) => add_one(tally, value),
        _ => {}
    });
    nulls
}
