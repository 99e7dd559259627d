//! The cells of a column, in the encoding that they came in.
//!
//! Several encodings state billions of cells in a few bytes, so none is expanded unless asked.

use std::ops::Range;
use std::sync::Arc;

use super::codes::Codes;
use super::{Cell, ValueType, Values};
use crate::Result;

/// The byte before an array: Java's `FrameArrayType`.
pub(super) mod tag {
    pub const STRING: u8 = 0;
    pub const BOOLEAN: u8 = 1;
    pub const BITSET: u8 = 2;
    pub const INT32: u8 = 3;
    pub const INT64: u8 = 4;
    pub const FP32: u8 = 5;
    pub const FP64: u8 = 6;
    pub const CHARACTER: u8 = 7;
    pub const RAGGED: u8 = 8;
    pub const OPTIONAL: u8 = 9;
    pub const DDC: u8 = 10;
    pub const HASH64: u8 = 11;
    pub const HASH32: u8 = 12;
}

#[derive(Clone, Debug)]
pub(super) enum Array {
    /// A value for each cell, and unless all are there, which are. Strings have no such mask.
    Flat { values: Values, present: Option<Vec<bool>> },
    /// This many nulls: a column that Java has not allocated.
    Unallocated(usize),
    /// `stored`, then nulls up to `len`.
    Ragged { stored: Box<Array>, len: usize },
    /// Java's DDC. Every code is a place in the dictionary.
    Coded { codes: Codes, dictionary: Arc<Array> },
    /// Arrays one after the other, each with the row at which it ends. Java has no such encoding.
    Joined(Vec<(usize, Array)>),
}

impl Array {
    pub fn len(&self) -> usize {
        match self {
            Self::Flat { values, .. } => values.len(),
            Self::Unallocated(len) | Self::Ragged { len, .. } => *len,
            Self::Coded { codes, .. } => codes.len(),
            Self::Joined(parts) => parts.last().map_or(0, |(end, _)| *end),
        }
    }

    /// The type of the values, if the array has storage.
    pub fn value_type(&self) -> Option<ValueType> {
        match self {
            Self::Flat { values, .. } => Some(values.value_type()),
            Self::Unallocated(_) => None,
            Self::Ragged { stored, .. } => stored.value_type(),
            Self::Coded { dictionary, .. } => dictionary.value_type(),
            Self::Joined(parts) => parts.iter().find_map(|(_, part)| part.value_type()),
        }
    }

    pub fn cell(&self, row: usize) -> Cell<'_> {
        match self {
            Self::Flat { present: Some(present), .. } if !present[row] => Cell::Null,
            Self::Flat { values, .. } => values.cell(row),
            Self::Ragged { stored, .. } if row < stored.len() => stored.cell(row),
            Self::Unallocated(_) | Self::Ragged { .. } => Cell::Null,
            Self::Coded { codes, dictionary } => dictionary.cell(codes.get(row)),
            Self::Joined(parts) => {
                let (end, part) = &parts[parts.partition_point(|(end, _)| *end <= row)];
                part.cell(row - (end - part.len()))
            }
        }
    }

    /// A copy of some rows, as the fields of [`Array::Flat`].
    pub fn flatten(
        &self,
        rows: Range<usize>,
        value_type: ValueType,
    ) -> Result<(Values, Option<Vec<bool>>)> {
        let mut flat = Values::with_room(value_type, rows.len())?;
        if let Self::Flat { values, present } = self {
            flat.extend_from(values, rows.clone());
            return Ok((flat, present.as_ref().map(|present| present[rows].to_vec())));
        }
        let cells = rows.map(|row| self.cell(row));
        let present: Vec<bool> =
            cells.inspect(|&cell| flat.push(cell)).map(|cell| cell != Cell::Null).collect();
        let needs_mask = flat.value_type() != ValueType::String && present.contains(&false);
        Ok((flat, needs_mask.then_some(present)))
    }

    /// Adds cells of the same type.
    pub fn append(&mut self, other: Self) {
        match (&mut *self, other) {
            (_, other) if other.len() == 0 => {}
            (this, other) if this.len() == 0 => *this = other,
            (Self::Unallocated(len), Self::Unallocated(more)) => *len += more,
            (
                Self::Flat { values, present },
                Self::Flat { values: more, present: more_present },
            ) => {
                if present.is_some() || more_present.is_some() {
                    let mask = present.get_or_insert_with(|| vec![true; values.len()]);
                    mask.extend(more_present.unwrap_or_default());
                    mask.resize(values.len() + more.len(), true);
                }
                values.extend_from(&more, 0..more.len());
            }
            (Self::Joined(_), Self::Joined(parts)) => {
                parts.into_iter().for_each(|(_, part)| self.append(part))
            }
            (Self::Joined(parts), other) => {
                parts.push((parts.last().map_or(0, |(end, _)| *end) + other.len(), other));
            }
            (this, other) => {
                let first = std::mem::replace(this, Self::Unallocated(0));
                *this = Self::Joined(vec![(first.len(), first)]);
                this.append(other);
            }
        }
    }
}
