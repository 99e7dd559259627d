//! Element types, and the four ways ND4J's formats spell them.

use std::fmt;

use serde_derive::{Deserialize, Serialize};

/// ND4J's `DataType`, in the order of its ordinals since 1.0.0-beta4.
///
/// An array's elements are of one of the fourteen types that have an
/// [`Elements`](super::Elements) variant. The other four occur only in headers and descriptors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum DataType {
    /// `f64`.
    Double,
    /// `f32`.
    Float,
    /// [`half::f16`].
    Half,
    /// `i64`.
    Long,
    /// `i32`.
    Int,
    /// `i16`.
    Short,
    /// `u8`.
    UByte,
    /// `i8`.
    Byte,
    /// `bool`.
    Bool,
    /// [`RawString`](super::RawString).
    Utf8,
    /// Marks a compressed buffer.
    Compressed,
    /// [`half::bf16`].
    BFloat16,
    /// `u16`.
    UInt16,
    /// `u32`.
    UInt32,
    /// `u64`.
    UInt64,
    /// No type was stated.
    Unknown,
    /// UTF-16 strings, of builds after 1.0.0-M2.1.
    Utf16,
    /// UTF-32 strings, of builds after 1.0.0-M2.1.
    Utf32,
}

struct Spelling {
    data_type: DataType,
    name: &'static str,
    size: Option<usize>,
    flat_code: Option<i8>,
    extras_bits: i64,
}

const UNSIGNED: i64 = 1 << 23;

/// Indexed by ordinal.
const SPELLINGS: [Spelling; 18] = {
    const fn row(
        data_type: DataType,
        name: &'static str,
        size: Option<usize>,
        flat_code: Option<i8>,
        extras_bits: i64,
    ) -> Spelling {
        Spelling { data_type, name, size, flat_code, extras_bits }
    }
    use DataType::*;
    [
        row(Double, "DOUBLE", Some(8), Some(6), 1 << 14),
        row(Float, "FLOAT", Some(4), Some(5), 1 << 13),
        row(Half, "HALF", Some(2), Some(3), 1 << 12),
        row(Long, "LONG", Some(8), Some(10), 1 << 18),
        row(Int, "INT", Some(4), Some(9), 1 << 17),
        row(Short, "SHORT", Some(2), Some(8), 1 << 16),
        row(UByte, "UBYTE", Some(1), Some(11), 1 << 15 | UNSIGNED),
        row(Byte, "BYTE", Some(1), Some(7), 1 << 15),
        row(Bool, "BOOL", Some(1), Some(1), 1 << 19),
        row(Utf8, "UTF8", None, Some(50), 1 << 20),
        row(Compressed, "COMPRESSED", None, None, 1 << 2),
        row(BFloat16, "BFLOAT16", Some(2), Some(17), 1 << 11),
        row(UInt16, "UINT16", Some(2), Some(12), 1 << 16 | UNSIGNED),
        row(UInt32, "UINT32", Some(4), Some(13), 1 << 17 | UNSIGNED),
        row(UInt64, "UINT64", Some(8), Some(14), 1 << 18 | UNSIGNED),
        row(Unknown, "UNKNOWN", None, None, 0),
        row(Utf16, "UTF16", None, None, 1 << 22),
        row(Utf32, "UTF32", None, None, 1 << 24),
    ]
};

impl DataType {
    /// Every bit of a shape info's extras that states a type.
    pub(super) const ALL_EXTRAS_BITS: i64 = {
        let (mut bits, mut row) = (0, 0);
        while row < SPELLINGS.len() {
            bits |= SPELLINGS[row].extras_bits;
            row += 1;
        }
        bits
    };

    /// The Java constant's name, such as `FLOAT`.
    #[inline]
    pub fn name(self) -> &'static str {
        SPELLINGS[self as usize].name
    }

    /// The bytes in one element. `None` for strings and for the markers.
    #[inline]
    pub fn size(self) -> Option<usize> {
        SPELLINGS[self as usize].size
    }

    #[inline]
    pub(super) fn flat_code(self) -> Option<i8> {
        SPELLINGS[self as usize].flat_code
    }

    #[inline]
    pub(super) fn extras_bits(self) -> i64 {
        SPELLINGS[self as usize].extras_bits
    }

    #[inline]
    pub(super) fn from_name(name: &[u8]) -> Option<Self> {
        SPELLINGS.iter().find(|row| row.name.as_bytes() == name).map(|row| row.data_type)
    }

    #[inline]
    pub(super) fn from_flat_code(code: i8) -> Option<Self> {
        SPELLINGS.iter().find(|row| row.flat_code == Some(code)).map(|row| row.data_type)
    }

    pub(super) fn from_extras(extras: i64) -> Option<Self> {
        let bits = extras & Self::ALL_EXTRAS_BITS;
        SPELLINGS.iter().find(|row| bits != 0 && row.extras_bits == bits).map(|row| row.data_type)
    }

    #[inline]
    pub(super) fn from_ordinal(ordinal: i32) -> Option<Self> {
        SPELLINGS.get(usize::try_from(ordinal).ok()?).map(|row| row.data_type)
    }

    /// As [`from_ordinal`](Self::from_ordinal), in the numbering of releases up to 1.0.0-beta3.
    pub(super) fn from_old_ordinal(ordinal: i32) -> Option<Self> {
        use DataType::*;
        [Double, Float, Int, Half, Compressed, Long].get(usize::try_from(ordinal).ok()?).copied()
    }
}

impl fmt::Display for DataType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
