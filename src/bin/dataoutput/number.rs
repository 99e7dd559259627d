//! The numeric element types, and single numbers of any of them.

use std::borrow::Cow;
use std::fmt;

use bytemuck::{CheckedBitPattern, NoUninit};
use half::{bf16, f16};
use serde::{Serialize, Serializer};
use serde_dataoutput::io::Primitive;
use serde_dataoutput::nd4j::{DataType, Element};
use serde_dataoutput::systemds::Cell;

/// A number, exactly. It serializes as itself, or as `"NaN"`, `"Infinity"` or `"-Infinity"`.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Number {
    Bool(bool),
    Signed(i64),
    Unsigned(u64),
    /// Kept apart from doubles so that 0.1 is shown as 0.1.
    Single(f32),
    Double(f64),
}

impl Number {
    pub fn of_cell(cell: Cell<'_>) -> Option<Self> {
        match cell {
            Cell::Int32(value) => Some(value.number()),
            Cell::Int64(value) => Some(value.number()),
            Cell::Fp32(value) => Some(value.number()),
            Cell::Fp64(value) => Some(value.number()),
            _ => None,
        }
    }

    #[inline]
    pub fn nearest_double(self) -> f64 {
        match self {
            Self::Bool(value) => value.into(),
            Self::Signed(value) => value as f64,
            Self::Unsigned(value) => value as f64,
            Self::Single(value) => value.into(),
            Self::Double(value) => value,
        }
    }

    #[inline]
    pub fn fits_double(self) -> bool {
        let magnitude = match self {
            Self::Signed(value) => value.unsigned_abs(),
            Self::Unsigned(value) => value,
            _ => return true,
        };
        magnitude >> f64::MANTISSA_DIGITS == 0
            || magnitude.leading_zeros() + magnitude.trailing_zeros() >= 64 - f64::MANTISSA_DIGITS
    }

    fn special_name(self) -> Option<&'static str> {
        match self.nearest_double() {
            f64::INFINITY => Some("Infinity"),
            f64::NEG_INFINITY => Some("-Infinity"),
            value => value.is_nan().then_some("NaN"),
        }
    }
}

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match (*self, self.special_name()) {
            (_, Some(name)) => serializer.serialize_str(name),
            (Self::Bool(value), _) => serializer.serialize_bool(value),
            (Self::Signed(value), _) => serializer.serialize_i64(value),
            (Self::Unsigned(value), _) => serializer.serialize_u64(value),
            (Self::Single(value), _) => serializer.serialize_f32(value),
            (Self::Double(value), _) => serializer.serialize_f64(value),
        }
    }
}

/// For people: integers in full, and other numbers to six significant digits.
impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (*self, self.special_name()) {
            (_, Some(name)) => f.pad(name),
            (Self::Bool(value), _) => value.fmt(f),
            (Self::Signed(value), _) => value.fmt(f),
            (Self::Unsigned(value), _) => value.fmt(f),
            _ => {
                let value = self.nearest_double();
                let rounded: f64 = format!("{value:.5e}").parse().unwrap_or(value);
                match value.abs() {
                    0.0..1e9 if value.fract() == 0.0 => value.fmt(f),
                    1e-4..1e6 => rounded.fmt(f),
                    _ => fmt::LowerExp::fmt(&rounded, f),
                }
            }
        }
    }
}

/// An element type other than strings. The default value is zero.
pub trait Scalar:
    Element + Primitive + NoUninit + CheckedBitPattern + Default + PartialOrd + Send + Sync
{
    /// The type that NumPy is given.
    type Numpy: npyz::AutoSerialize + NoUninit;

    fn for_numpy(piece: &[Self]) -> Cow<'_, [Self::Numpy]>;

    fn number(self) -> Number;

    /// The sum as NumPy works it out, unless that would wrap around.
    fn plus(self, other: Self) -> Option<Self>;
}

macro_rules! scalars {
    ($($($type:ty),* => $variant:ident, $plus:expr;)*) => {$($(
        impl Scalar for $type {
            type Numpy = Self;

            fn for_numpy(piece: &[Self]) -> Cow<'_, [Self]> {
                piece.into()
            }

            #[inline]
            fn number(self) -> Number {
                Number::$variant(self.into())
            }

            fn plus(self, other: Self) -> Option<Self> {
                $plus(self, other)
            }
        }
    )*)*};
}

scalars! {
    f64 => Double, |a, b| Some(a + b);
    f32, f16 => Single, |a, b| Some(a + b);
    i64, i32, i16, i8 => Signed, Self::checked_add;
    u64, u32, u16, u8 => Unsigned, Self::checked_add;
    bool => Bool, |a, b| Some(a | b);
}

impl Scalar for bf16 {
    type Numpy = f32;

    fn for_numpy(piece: &[Self]) -> Cow<'_, [f32]> {
        piece.iter().map(|value| value.to_f32()).collect()
    }

    #[inline]
    fn number(self) -> Number {
        Number::Single(self.into())
    }

    fn plus(self, other: Self) -> Option<Self> {
        Some(self + other)
    }
}

/// Evaluates the first expression with `$T` as the [`Scalar`] of a [`DataType`], or else the second.
macro_rules! with_scalar {
    ($data_type:expr, $T:ident => $for_numbers:expr, else $for_strings:expr) => {
        $crate::number::with_scalar!(
            $data_type, $T, $for_numbers, $for_strings;
            Double f64, Float f32, Half half::f16, BFloat16 half::bf16, Bool bool,
            Long i64, Int i32, Short i16, Byte i8, UInt64 u64, UInt32 u32, UInt16 u16, UByte u8
        )
    };
    ($data_type:expr, $T:ident, $for_numbers:expr, $for_strings:expr; $($name:ident $type:ty),*) => {
        match $data_type {
            $(serde_dataoutput::nd4j::DataType::$name => {
                type $T = $type;
                $for_numbers
            })*
            _ => $for_strings,
        }
    };
}
pub(crate) use with_scalar;

/// Each element type that NumPy has too, with NumPy's name for it.
pub const NUMPY_TYPES: [(DataType, &str); 12] = [
    (DataType::Double, "float64"),
    (DataType::Float, "float32"),
    (DataType::Half, "float16"),
    (DataType::Long, "int64"),
    (DataType::Int, "int32"),
    (DataType::Short, "int16"),
    (DataType::Byte, "int8"),
    (DataType::UInt64, "uint64"),
    (DataType::UInt32, "uint32"),
    (DataType::UInt16, "uint16"),
    (DataType::UByte, "uint8"),
    (DataType::Bool, "bool"),
];

pub fn type_name(data_type: DataType) -> &'static str {
    match NUMPY_TYPES.iter().find(|row| row.0 == data_type) {
        Some((_, name)) => name,
        None if data_type == DataType::BFloat16 => "bfloat16",
        None => "string",
    }
}
