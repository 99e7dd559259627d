//! The types whose bytes on the wire are their bytes in memory, in one order or the other.

use core::any::TypeId;
use core::fmt::Debug;

use half::{bf16, f16};

/// A number or `bool`: a type that [`DataOutput::write_array`](crate::io::DataOutput::write_array)
/// and [`DataInput::read_array`](crate::io::DataInput::read_array) move in bulk.
///
/// It is implemented for `bool`, `i8` to `i128`, `u8` to `u128`, `f32`, `f64`, and `half`'s `f16`
/// and `bf16`, and cannot be implemented outside this crate.
pub trait Primitive: Copy + Default + Debug + PartialEq + Send + Sync + 'static + Sealed {}

pub trait Sealed: Sized {
    type Bytes: Copy + Default + AsRef<[u8]> + AsMut<[u8]>;

    fn to_wire(self, little_endian: bool) -> Self::Bytes;
    fn from_wire(bytes: Self::Bytes, little_endian: bool) -> Self;

    /// Java's one NaN in place of any other.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn canonical(self) -> Self {
        self
    }
}

impl Primitive for bool {}

impl Sealed for bool {
    type Bytes = [u8; 1];

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn to_wire(self, _: bool) -> [u8; 1] {
        [u8::from(self)]
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn from_wire([byte]: [u8; 1], _: bool) -> Self {
        byte != 0
    }
}

macro_rules! numbers {
    ($($number:ident $(nan $nan:literal)?),*) => {$(
        impl Primitive for $number {}

        impl Sealed for $number {
            type Bytes = [u8; size_of::<$number>()];

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn to_wire(self, little_endian: bool) -> Self::Bytes {
                if little_endian { self.to_le_bytes() } else { self.to_be_bytes() }
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn from_wire(bytes: Self::Bytes, little_endian: bool) -> Self {
                if little_endian { Self::from_le_bytes(bytes) } else { Self::from_be_bytes(bytes) }
            }

            $(#[cfg_attr(not(debug_assertions), inline(always))]
            fn canonical(self) -> Self {
                if self.is_nan() { Self::from_bits($nan) } else { self }
            })?
        }
    )*};
}

numbers!(i8, u8, i16, u16, i32, u32, i64, u64, i128, u128, f16, bf16);
numbers!(f32 nan 0x7fc0_0000, f64 nan 0x7ff8_0000_0000_0000);

/// Which primitive a type is. The half floats are `U16`, as they are to serde.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    Bool,
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    I128,
    U128,
    F32,
    F64,
}

/// Calls `$each!(type, kind)` for every type that has a [`Kind`].
macro_rules! for_each_kind {
    ($each:ident) => {
        $each!(u8, U8);
        $each!(f64, F64);
        $each!(f32, F32);
        $each!(i32, I32);
        $each!(i64, I64);
        $each!(bool, Bool);
        $each!(i8, I8);
        $each!(i16, I16);
        $each!(u16, U16);
        $each!(u32, U32);
        $each!(u64, U64);
        $each!(i128, I128);
        $each!(u128, U128);
        $each!(half::f16, U16);
        $each!(half::bf16, U16);
        #[cfg(target_pointer_width = "64")]
        $each!(isize, I64);
        #[cfg(target_pointer_width = "64")]
        $each!(usize, U64);
    };
}
pub(super) use for_each_kind;

impl Kind {
    /// A constant once optimised.
    #[inline]
    pub(crate) fn of<T: ?Sized>() -> Option<Self> {
        let id = typeid::of::<T>();
        macro_rules! compare {
            ($type:ty, $kind:ident) => {
                if id == TypeId::of::<$type>() {
                    return Some(Self::$kind);
                }
            };
        }
        for_each_kind!(compare);
        None
    }

    /// As [`Kind::of`], but for a half float, which to serde is a newtype and a level deeper.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn of_scalar<T: ?Sized>() -> Option<Self> {
        match Self::of::<T>() {
            Some(Self::U16) if typeid::of::<T>() != TypeId::of::<u16>() => None,
            kind => kind,
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) const fn width(self) -> usize {
        match self {
            Self::Bool | Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
            Self::I128 | Self::U128 => 16,
        }
    }
}
