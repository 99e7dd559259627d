//! The decoder of a frame, in every layout.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::array::{Array, tag};
use super::codes::{Codes, expect_len, read_bits};
use super::{Column, FrameBlock, FrameLayout, Strings, ValueType, Values, default_name};
use crate::io::DataInput;
use crate::{Error, ErrorKind, Result};

/// Java's arrays nest three deep: a dictionary, with nulls, of numbers.
const MAX_NESTING: usize = 8;

/// The dictionaries of a `.dict` file, by column.
#[derive(Debug, Default)]
pub(in crate::systemds) struct Dictionaries(BTreeMap<usize, Arc<Array>>);

#[cfg(feature = "systemds-files")]
impl Dictionaries {
    /// Reads Java's `ArrayWrapper` as the dictionary of `column`.
    pub fn read_one(&mut self, column: usize, input: &mut DataInput<'_>) -> Result<()> {
        let len = input.read_count()?;
        let array = ArrayReader { layout: FrameLayout::V3_3, dictionary: None, depth: 0 }
            .read(input, len)?;
        match self.0.insert(column, Arc::new(array)) {
            None => Ok(()),
            Some(_) => {
                Err(Error::invalid_data(format_args!("column {column} has two dictionaries")))
            }
        }
    }
}

impl FrameBlock {
    pub(in crate::systemds) fn read_in(
        layout: FrameLayout,
        dictionaries: &Dictionaries,
        input: &mut DataInput<'_>,
    ) -> Result<Self> {
        let rows = input.read_count().map_err(|error| error.in_field("rows"))?;
        let cols = input.read_count().map_err(|error| error.in_field("cols"))?;
        let has_defaults = input.read_boolean()?;
        let mut columns = Vec::new();
        for index in 0..cols {
            let arrays = ArrayReader { layout, dictionary: dictionaries.0.get(&index), depth: 0 };
            let column = arrays.read_column(input, rows, has_defaults.then_some(index));
            columns.push(column.map_err(|error| error.in_element(index).in_field("columns"))?);
        }
        Ok(Self { rows, columns, spells_out_defaults: !has_defaults })
    }
}

#[derive(Clone, Copy)]
struct ArrayReader<'a> {
    layout: FrameLayout,
    /// The column's dictionary, if it is kept outside the block.
    dictionary: Option<&'a Arc<Array>>,
    depth: usize,
}

impl ArrayReader<'_> {
    /// `default_place` is the column's index if its name and metadata are left out.
    fn read_column(
        self,
        input: &mut DataInput<'_>,
        rows: usize,
        default_place: Option<usize>,
    ) -> Result<Column> {
        let at = input.position();
        let type_byte = input.read_byte()?;
        let declared = self.layout.value_type(type_byte).ok_or_else(|| {
            let message =
                format!("{type_byte} is not a column type in the layout {:?}", self.layout);
            Error::invalid_data(message).at(at)
        })?;
        let has_tags = self.layout >= FrameLayout::V3_1;
        let (name, num_distinct, missing_value) = match default_place {
            Some(index) => {
                (default_name(index), if has_tags { Column::NOT_COUNTED } else { 0 }, String::new())
            }
            None => {
                (input.read_utf()?.into_owned(), input.read_long()?, input.read_utf()?.into_owned())
            }
        };
        let array = if type_byte < 0 {
            Array::Unallocated(rows)
        } else if rows == 0 && !matches!(self.layout, FrameLayout::V3_1 | FrameLayout::V3_2) {
            Array::Flat { values: Values::with_room(declared, 0)?, present: None }
        } else if has_tags {
            self.read(input, rows)?
        } else {
            Array::Flat { values: read_untagged(input, declared, rows)?, present: None }
        };
        // As in Java, the array has the last word on what its cells are.
        let value_type =
            array.value_type().filter(|&held| held != declared.stored_as()).unwrap_or(declared);
        Ok(Column { name, value_type, num_distinct, missing_value, array })
    }

    fn read(mut self, input: &mut DataInput<'_>, len: usize) -> Result<Array> {
        let at = input.position();
        self.depth += 1;
        if self.depth > MAX_NESTING {
            let message = format!("a column's encodings nest more than {MAX_NESTING} deep");
            return Err(Error::new(ErrorKind::LimitExceeded, message).at(at));
        }
        let values = match input.read_unsigned_byte()? {
            tag::STRING => {
                let _heap_size = input.read_long()?;
                Values::String(Strings::read(input, len)?)
            }
            tag::BOOLEAN => Values::Boolean(input.read_array(len)?),
            tag::BITSET => {
                expect_len(input, len)?;
                Values::Boolean(read_bits(input, len)?)
            }
            tag::INT32 => Values::Int32(input.read_array(len)?),
            tag::INT64 => Values::Int64(input.read_array(len)?),
            tag::FP32 => Values::Fp32(input.read_array(len)?),
            tag::FP64 => Values::Fp64(input.read_array(len)?),
            tag::CHARACTER => Values::Character(input.read_array(len)?),
            tag::HASH64 => Values::Hash64(input.read_array(len)?),
            tag::HASH32 => Values::Hash32(input.read_array(len)?),
            tag::RAGGED if self.layout != FrameLayout::V3_1 => return self.read_ragged(input, len),
            // In 3.1 OPTIONAL had the number that RAGGED has now.
            tag::RAGGED | tag::OPTIONAL => return self.read_optional(input, len),
            tag::DDC => return self.read_coded(input, len),
            other => {
                return Err(
                    Error::invalid_data(format_args!("{other} is not a column encoding")).at(at)
                );
            }
        };
        Ok(Array::Flat { values, present: None })
    }

    fn read_ragged(self, input: &mut DataInput<'_>, len: usize) -> Result<Array> {
        expect_len(input, len)?;
        let at = input.position();
        let stored = input.read_count()?;
        if stored > len {
            return Err(Error::invalid_data(format_args!(
                "an array of {len} cells stores {stored}"
            ))
            .at(at));
        }
        Ok(Array::Ragged { stored: Box::new(self.read(input, stored)?), len })
    }

    fn read_optional(self, input: &mut DataInput<'_>, len: usize) -> Result<Array> {
        let at = input.position();
        match (self.read(input, len)?, self.read(input, len)?) {
            (
                Array::Flat { values, present: None },
                Array::Flat { values: Values::Boolean(mask), present: None },
            ) if values.value_type() != ValueType::String => {
                Ok(Array::Flat { values, present: Some(mask) })
            }
            _ => {
                Err(Error::invalid_data("an array with nulls is not plain values and a mask")
                    .at(at))
            }
        }
    }

    fn read_coded(self, input: &mut DataInput<'_>, len: usize) -> Result<Array> {
        let at = input.position();
        let codes = Codes::read(input, len)?;
        let dictionary = if input.read_boolean()? {
            Arc::new(self.read(input, codes.distinct())?)
        } else {
            let message =
                "the column's dictionary belongs in a .dict file beside the data, and is missing";
            Arc::clone(self.dictionary.ok_or_else(|| Error::invalid_data(message).at(at))?)
        };
        let (needed, entries) = (codes.entries_needed(), dictionary.len());
        if needed > entries as u64 {
            let message =
                format!("code {} is outside a dictionary of {entries} entries", needed - 1);
            return Err(Error::invalid_data(message).at(at));
        }
        Ok(Array::Coded { codes, dictionary })
    }
}

/// Reads cells as they were before 3.1, with nothing but the column's type to go by.
fn read_untagged(input: &mut DataInput<'_>, value_type: ValueType, len: usize) -> Result<Values> {
    let at = input.position();
    Ok(match value_type.stored_as() {
        ValueType::Boolean => Values::Boolean(input.read_array(len)?),
        ValueType::Int64 => Values::Int64(input.read_array(len)?),
        ValueType::Fp32 => Values::Fp32(input.read_array(len)?),
        ValueType::Fp64 => Values::Fp64(input.read_array(len)?),
        ValueType::Int32 => {
            let narrow: Result<_, _> =
                input.read_array::<i64>(len)?.into_iter().map(i32::try_from).collect();
            Values::Int32(
                narrow.map_err(|_| {
                    Error::invalid_data("an INT32 cell does not fit 32 bits").at(at)
                })?,
            )
        }
        _ => Values::String(Strings::read(input, len)?),
    })
}
