//! The types of a frame's columns, and single cells.

use std::fmt;

use serde::Serializer;
use serde_derive::{Deserialize, Serialize};

use crate::JavaString;

/// The type of a frame's column: SystemDS's `ValueType`, in its order. Displays as Java's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
#[non_exhaustive]
pub enum ValueType {
    /// Held as `i32`.
    UInt4,
    /// Held as `i32`.
    UInt8,
    /// `f32`.
    Fp32,
    /// `f64`.
    Fp64,
    /// `i32`.
    Int32,
    /// `i64`.
    Int64,
    /// `bool`.
    Boolean,
    /// Text. An empty string is the same as a null.
    String,
    /// Held as text.
    Unknown,
    /// `u64`, shown as hexadecimal.
    Hash64,
    /// `u32`, shown as hexadecimal.
    Hash32,
    /// One UTF-16 code unit.
    Character,
}

impl ValueType {
    /// In the order of Java's ordinals since 3.3.
    pub(in crate::systemds) const ALL: [Self; 12] = {
        use ValueType::*;
        [
            UInt4, UInt8, Fp32, Fp64, Int32, Int64, Boolean, String, Unknown, Hash64, Hash32,
            Character,
        ]
    };

    /// Java's name for the type, such as `FP64`.
    pub fn name(self) -> &'static str {
        match self {
            Self::UInt4 => "UINT4",
            Self::UInt8 => "UINT8",
            Self::Fp32 => "FP32",
            Self::Fp64 => "FP64",
            Self::Int32 => "INT32",
            Self::Int64 => "INT64",
            Self::Boolean => "BOOLEAN",
            Self::String => "STRING",
            Self::Unknown => "UNKNOWN",
            Self::Hash64 => "HASH64",
            Self::Hash32 => "HASH32",
            Self::Character => "CHARACTER",
        }
    }

    /// The type of the array that holds such a column.
    pub(super) fn stored_as(self) -> Self {
        match self {
            Self::UInt4 | Self::UInt8 => Self::Int32,
            Self::Unknown => Self::String,
            other => other,
        }
    }
}

impl fmt::Display for ValueType {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// One cell of a frame.
///
/// It serializes as its bare value, for JSON and the like: a hash as hexadecimal, as SystemDS shows
/// it, and a character as a string. `Display` shows the same, and nothing for a null. Both put
/// U+FFFD for a lone surrogate.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the variants are those of ValueType")]
pub enum Cell<'a> {
    Null,
    Boolean(bool),
    Int32(i32),
    Int64(i64),
    Fp32(f32),
    Fp64(f64),
    Character(u16),
    Hash32(u32),
    Hash64(u64),
    /// Never empty: that is a null.
    String(&'a str),
    /// A string with a lone surrogate, which a `str` cannot hold.
    JavaString(&'a JavaString),
}

impl fmt::Display for Cell<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Null => formatter.pad(""),
            Self::Boolean(value) => value.fmt(formatter),
            Self::Int32(value) => value.fmt(formatter),
            Self::Int64(value) => value.fmt(formatter),
            Self::Fp32(value) => value.fmt(formatter),
            Self::Fp64(value) => value.fmt(formatter),
            Self::Character(unit) => {
                char::from_u32(unit.into()).unwrap_or(char::REPLACEMENT_CHARACTER).fmt(formatter)
            }
            Self::Hash32(hash) => fmt::LowerHex::fmt(&hash, formatter),
            Self::Hash64(hash) => fmt::LowerHex::fmt(&hash, formatter),
            Self::String(text) => text.fmt(formatter),
            Self::JavaString(text) => text.fmt(formatter),
        }
    }
}

impl serde::Serialize for Cell<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Null => serializer.serialize_none(),
            Self::Boolean(value) => serializer.serialize_bool(value),
            Self::Int32(value) => serializer.serialize_i32(value),
            Self::Int64(value) => serializer.serialize_i64(value),
            Self::Fp32(value) => serializer.serialize_f32(value),
            Self::Fp64(value) => serializer.serialize_f64(value),
            Self::String(text) => serializer.serialize_str(text),
            Self::Character(_) | Self::Hash32(_) | Self::Hash64(_) | Self::JavaString(_) => {
                serializer.collect_str(self)
            }
        }
    }
}
