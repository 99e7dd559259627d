//! Random blocks: built from the same cells, ours have Java's bytes, and Java's bytes give those cells.

use std::fmt::Debug;
use std::str::FromStr;

use serde_dataoutput::io::DataInput;
use serde_dataoutput::systemds::{Column, FrameBlock, MatrixBlock, Values};
use serde_dataoutput::{Result, from_slice, to_vec};

use crate::java;
use crate::support::stdout_of;

fn for_each_random(
    kind: &str,
    count: usize,
    mut check: impl FnMut(&mut DataInput<'_>) -> Result<()>,
) {
    let output = stdout_of(java("RandomBlocks").arg(kind).arg(count.to_string()));
    let mut input = DataInput::new(&output);
    (0..count).for_each(|_| check(&mut input).unwrap());
    input.expect_end().unwrap();
}

fn read_bytes(input: &mut DataInput<'_>) -> Result<Vec<u8>> {
    let len = input.read_count()?;
    input.read_array(len)
}

#[test]
fn matrices() {
    let mut types = std::collections::HashSet::new();
    for_each_random("matrices", 5000, |input| {
        let (rows, cols) = (input.read_count()?, input.read_count()?);
        let dense = MatrixBlock::from_dense(rows, cols, input.read_array(rows * cols)?)?;
        let java = read_bytes(input)?;
        assert_eq!(to_vec(&dense)?, java);
        assert_eq!(to_vec(&MatrixBlock::from_entries(rows, cols, dense.non_zeros())?)?, java);
        let bits = |block: &MatrixBlock| {
            block
                .to_dense()
                .map(|cells| cells.iter().map(|cell| cell.to_bits()).collect::<Vec<_>>())
        };
        assert_eq!(bits(&from_slice(&java)?)?, bits(&dense)?);
        types.insert(dense.block_type());
        Ok(())
    });
    assert_eq!(types.len(), 4);
}

fn column<T: FromStr<Err: Debug> + Default>(
    name: &str,
    is_nullable: bool,
    cells: &[String],
) -> Column
where
    Vec<T>: Into<Values>,
{
    let cells = cells.iter().map(|text| (!text.is_empty()).then(|| text.parse::<T>().unwrap()));
    if is_nullable {
        Column::nullable(name, cells)
    } else {
        Column::new(name, cells.flatten().collect::<Vec<T>>())
    }
}

fn read_column(input: &mut DataInput<'_>, rows: usize) -> Result<Column> {
    let (name, value_type, is_nullable) =
        (input.read_utf()?, input.read_utf()?, input.read_boolean()?);
    let cells: Vec<String> =
        (0..rows).map(|_| Ok(input.read_utf()?.into_owned())).collect::<Result<_>>()?;
    let build = match &*value_type {
        "BOOLEAN" => column::<bool>,
        "INT32" => column::<i32>,
        "INT64" => column::<i64>,
        "FP32" => column::<f32>,
        "FP64" => column::<f64>,
        _ => column::<String>,
    };
    Ok(build(&name, is_nullable, &cells))
}

#[test]
fn frames() {
    for_each_random("frames", 2000, |input| {
        let (rows, cols) = (input.read_count()?, input.read_count()?);
        let frame =
            FrameBlock::new((0..cols).map(|_| read_column(input, rows)).collect::<Result<_>>()?)?;
        let java = read_bytes(input)?;
        assert_eq!(from_slice::<FrameBlock>(&java)?, frame);
        assert_eq!(to_vec(&frame)?, java);
        Ok(())
    });
}
