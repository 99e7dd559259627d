//! The encoder of a frame, in the layout of SystemDS 3.3 and 3.4.

use super::array::{Array, tag};
use super::codes::write_bits;
use super::{Column, FrameBlock, FrameLayout, ValueType, Values, default_name};
use crate::Result;
use crate::io::{DataInput, DataOutput, Primitive, Writable};

/// Java allocates longer arrays of booleans as bit sets.
const MAX_PLAIN_BOOLEANS: usize = 64;

impl Writable for FrameBlock {
    fn write(&self, out: &mut DataOutput<'_>) -> Result<()> {
        let is_default = |(index, column): (usize, &Column)| {
            column.num_distinct == Column::NOT_COUNTED
                && column.missing_value.is_empty()
                && column.name == default_name(index)
        };
        let has_defaults =
            !self.spells_out_defaults && self.columns.iter().enumerate().all(is_default);
        out.write_count(self.rows)?;
        out.write_count(self.cols())?;
        out.write_boolean(has_defaults)?;
        for (index, column) in self.columns.iter().enumerate() {
            write_column(column, has_defaults, out)
                .map_err(|error| error.in_element(index).in_field("columns"))?;
        }
        Ok(())
    }

    fn read(input: &mut DataInput<'_>) -> Result<Self> {
        FrameLayout::V3_3.read(input)
    }
}

fn write_column(column: &Column, has_defaults: bool, out: &mut DataOutput<'_>) -> Result<()> {
    let is_allocated = !matches!(column.array, Array::Unallocated(_));
    let type_byte = column.value_type as i8 + 1;
    out.write_byte(if is_allocated { type_byte } else { -type_byte })?;
    if !has_defaults {
        out.write_utf(&column.name)?;
        out.write_long(column.num_distinct)?;
        out.write_utf(&column.missing_value)?;
    }
    if is_allocated && !column.is_empty() {
        write_array(&column.array, column.value_type, out)?;
    }
    Ok(())
}

fn write_array(array: &Array, value_type: ValueType, out: &mut DataOutput<'_>) -> Result<()> {
    match array {
        Array::Flat { values, present: None } => write_values(values, out),
        Array::Flat { values, present: Some(present) } => {
            out.write_unsigned_byte(tag::OPTIONAL)?;
            write_values(values, out)?;
            write_booleans(present, out)
        }
        Array::Ragged { stored, len } => {
            out.write_unsigned_byte(tag::RAGGED)?;
            out.write_count(*len)?;
            out.write_count(stored.len())?;
            write_array(stored, value_type, out)
        }
        // A dictionary from a `.dict` file may be longer than this block's codes say.
        Array::Coded { codes, dictionary } if codes.distinct() == dictionary.len() => {
            out.write_unsigned_byte(tag::DDC)?;
            codes.write(out)?;
            out.write_boolean(true)?;
            write_array(dictionary, value_type, out)
        }
        _ => {
            let (values, present) = array.flatten(0..array.len(), value_type)?;
            write_array(&Array::Flat { values, present }, value_type, out)
        }
    }
}

fn write_values(values: &Values, out: &mut DataOutput<'_>) -> Result<()> {
    match values {
        Values::String(strings) => {
            out.write_unsigned_byte(tag::STRING)?;
            out.write_long(strings.java_heap_size())?;
            strings.write(out)
        }
        Values::Boolean(values) => write_booleans(values, out),
        Values::Int32(values) => write_tagged(tag::INT32, values, out),
        Values::Int64(values) => write_tagged(tag::INT64, values, out),
        Values::Fp32(values) => write_tagged(tag::FP32, values, out),
        Values::Fp64(values) => write_tagged(tag::FP64, values, out),
        Values::Character(values) => write_tagged(tag::CHARACTER, values, out),
        Values::Hash64(values) => write_tagged(tag::HASH64, values, out),
        Values::Hash32(values) => write_tagged(tag::HASH32, values, out),
    }
}

fn write_booleans(values: &[bool], out: &mut DataOutput<'_>) -> Result<()> {
    if values.len() <= MAX_PLAIN_BOOLEANS {
        return write_tagged(tag::BOOLEAN, values, out);
    }
    out.write_unsigned_byte(tag::BITSET)?;
    out.write_count(values.len())?;
    write_bits(values, out)
}

fn write_tagged<T: Primitive>(tag: u8, values: &[T], out: &mut DataOutput<'_>) -> Result<()> {
    out.write_unsigned_byte(tag)?;
    out.write_array(values)
}
