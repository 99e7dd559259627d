//! The values of a column, in a plain vector of their type.

use std::ops::Range;

use serde_derive::{Deserialize, Serialize};

use super::{Cell, Strings, ValueType};
use crate::Result;
use crate::systemds::memory;

/// The values of a [`Column`](super::Column), one for each row. The place of a null holds a
/// stand-in, normally zero.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
#[non_exhaustive]
#[allow(missing_docs, reason = "the variants are those of ValueType")]
pub enum Values {
    String(Strings),
    Boolean(Vec<bool>),
    Int32(Vec<i32>),
    Int64(Vec<i64>),
    Fp32(Vec<f32>),
    Fp64(Vec<f64>),
    Character(Vec<u16>),
    Hash64(Vec<u64>),
    Hash32(Vec<u32>),
}

/// Implements what is the same for each variant that holds a `Vec`.
macro_rules! vector_variants {
    ($($variant:ident),*) => {
        impl Values {
            /// The number of values.
            pub fn len(&self) -> usize {
                match self {
                    Self::String(strings) => strings.len(),
                    $(Self::$variant(values) => values.len(),)*
                }
            }

            /// Their type.
            pub fn value_type(&self) -> ValueType {
                match self {
                    Self::String(_) => ValueType::String,
                    $(Self::$variant(_) => ValueType::$variant,)*
                }
            }

            pub(super) fn cell(&self, index: usize) -> Cell<'_> {
                match self {
                    Self::String(strings) => strings.cell(index),
                    $(Self::$variant(values) => Cell::$variant(values[index]),)*
                }
            }

            /// No values, with room for `len` of this type.
            pub(super) fn with_room(value_type: ValueType, len: usize) -> Result<Self> {
                match value_type.stored_as() {
                    $(ValueType::$variant => memory::with_room(len).map(Self::$variant),)*
                    _ => Strings::with_room(len).map(Self::String),
                }
            }

            /// Adds a cell of this type, or the stand-in for a null.
            pub(super) fn push(&mut self, cell: Cell<'_>) {
                match (self, cell) {
                    (Self::String(strings), Cell::String(text)) => strings.push(text),
                    (Self::String(strings), Cell::JavaString(text)) => strings.push_java_string(text),
                    (Self::String(strings), _) => strings.push(""),
                    $(
                        (Self::$variant(values), Cell::$variant(value)) => values.push(value),
                        (Self::$variant(values), _) => values.push(Default::default()),
                    )*
                }
            }

            /// Adds a range of values of the same type.
            pub(super) fn extend_from(&mut self, other: &Self, range: Range<usize>) {
                match (self, other) {
                    (Self::String(strings), Self::String(more)) => strings.extend_from(more, range),
                    $((Self::$variant(values), Self::$variant(more)) => values.extend_from_slice(&more[range]),)*
                    _ => unreachable!("the parts of a column have one type"),
                }
            }
        }
    };
}

vector_variants!(Boolean, Int32, Int64, Fp32, Fp64, Character, Hash64, Hash32);

impl Values {
    /// Whether there are no values.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

macro_rules! from_vector {
    ($($element:ty => $variant:ident),*) => {$(
        impl From<Vec<$element>> for Values {
            fn from(values: Vec<$element>) -> Self {
                Self::$variant(values.into_iter().collect())
            }
        }
    )*};
}

from_vector!(bool => Boolean, i32 => Int32, i64 => Int64, f32 => Fp32, f64 => Fp64, String => String, &str => String);

impl From<Strings> for Values {
    fn from(strings: Strings) -> Self {
        Self::String(strings)
    }
}
