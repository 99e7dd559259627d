//! Typed element storage.

use half::{bf16, f16};
use serde_derive::{Deserialize, Serialize};

use super::{Layout, Order, RawString, readable, strings};
use crate::io::{DataInput, DataOutput};
use crate::nd4j::DataType;
use crate::{Error, ErrorKind, Result};

/// A vector of any of ND4J's element types. Each variant has the name of its [`DataType`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Elements {
    /// `DOUBLE`.
    Double(#[serde(with = "readable::floats")] Vec<f64>),
    /// `FLOAT`.
    Float(#[serde(with = "readable::floats")] Vec<f32>),
    /// `HALF`.
    Half(#[serde(with = "readable::floats")] Vec<f16>),
    /// `BFLOAT16`.
    BFloat16(#[serde(with = "readable::floats")] Vec<bf16>),
    /// `LONG`.
    Long(Vec<i64>),
    /// `INT`.
    Int(Vec<i32>),
    /// `SHORT`.
    Short(Vec<i16>),
    /// `BYTE`.
    Byte(Vec<i8>),
    /// `UINT64`.
    UInt64(Vec<u64>),
    /// `UINT32`.
    UInt32(Vec<u32>),
    /// `UINT16`.
    UInt16(Vec<u16>),
    /// `UBYTE`.
    UByte(Vec<u8>),
    /// `BOOL`.
    Bool(Vec<bool>),
    /// `UTF8`.
    Utf8(Vec<RawString>),
}

/// Evaluates one expression for whichever vector an [`Elements`] holds.
macro_rules! on_vector {
    ($elements:expr, $vector:ident => $any:expr) => {
        on_vector!($elements, $vector => $any, $vector => $any)
    };
    ($elements:expr, $numbers:ident => $for_numbers:expr, $strings:pat => $for_strings:expr) => {
        match $elements {
            Elements::Double($numbers) => $for_numbers,
            Elements::Float($numbers) => $for_numbers,
            Elements::Half($numbers) => $for_numbers,
            Elements::BFloat16($numbers) => $for_numbers,
            Elements::Long($numbers) => $for_numbers,
            Elements::Int($numbers) => $for_numbers,
            Elements::Short($numbers) => $for_numbers,
            Elements::Byte($numbers) => $for_numbers,
            Elements::UInt64($numbers) => $for_numbers,
            Elements::UInt32($numbers) => $for_numbers,
            Elements::UInt16($numbers) => $for_numbers,
            Elements::UByte($numbers) => $for_numbers,
            Elements::Bool($numbers) => $for_numbers,
            Elements::Utf8($strings) => $for_strings,
        }
    };
}

/// A Rust type that an array can hold: one for each variant of [`Elements`]. Sealed.
pub trait Element: Clone + sealed::Variant {
    /// ND4J's name for it.
    const DATA_TYPE: DataType;
}

mod sealed {
    use super::Elements;

    pub trait Variant: Sized {
        fn wrap(vector: Vec<Self>) -> Elements;
        fn vector(elements: &Elements) -> Option<&Vec<Self>>;
        fn vector_mut(elements: &mut Elements) -> Option<&mut Vec<Self>>;
    }
}

macro_rules! element_types {
    ($($variant:ident: $type:ty,)*) => {
        $(
            impl Element for $type {
                const DATA_TYPE: DataType = DataType::$variant;
            }

            impl sealed::Variant for $type {
                #[inline]
                fn wrap(vector: Vec<Self>) -> Elements {
                    Elements::$variant(vector)
                }

                #[inline]
                fn vector(elements: &Elements) -> Option<&Vec<Self>> {
                    if let Elements::$variant(vector) = elements { Some(vector) } else { None }
                }

                #[inline]
                fn vector_mut(elements: &mut Elements) -> Option<&mut Vec<Self>> {
                    if let Elements::$variant(vector) = elements { Some(vector) } else { None }
                }
            }
        )*

        impl Elements {
            /// No elements of `data_type`.
            ///
            /// # Errors
            ///
            /// `Unsupported` if no array holds that type.
            #[inline]
            pub fn new(data_type: DataType) -> Result<Self> {
                match data_type {
                    $(DataType::$variant => Ok(Self::$variant(Vec::new())),)*
                    _ => Err(not_an_element_type(data_type)),
                }
            }

            /// The type of the elements.
            #[inline]
            pub fn data_type(&self) -> DataType {
                match self {
                    $(Self::$variant(_) => DataType::$variant,)*
                }
            }
        }
    };
}

element_types! {
    Double: f64, Float: f32, Half: f16, BFloat16: bf16,
    Long: i64, Int: i32, Short: i16, Byte: i8,
    UInt64: u64, UInt32: u32, UInt16: u16, UByte: u8,
    Bool: bool, Utf8: RawString,
}

impl<T: Element> From<Vec<T>> for Elements {
    #[inline]
    fn from(vector: Vec<T>) -> Self {
        T::wrap(vector)
    }
}

impl Elements {
    /// How many there are.
    #[inline]
    pub fn len(&self) -> usize {
        on_vector!(self, vector => vector.len())
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The elements, if they are of type `T`.
    #[inline]
    pub fn as_slice<T: Element>(&self) -> Option<&[T]> {
        T::vector(self).map(Vec::as_slice)
    }

    /// The element at `position` as the nearest `f64`, with `true` as 1. `None` past the end and
    /// for strings.
    pub fn get_f64(&self, position: usize) -> Option<f64> {
        on_vector!(self, numbers => numbers.get(position).map(|n| n.nearest_f64()), _ => None)
    }

    /// Every element as the nearest `f64`, with `true` as 1. `None` for strings.
    pub fn to_f64_vec(&self) -> Option<Vec<f64>> {
        on_vector!(
            self,
            numbers => Some(numbers.iter().map(|number| number.nearest_f64()).collect()),
            _ => None
        )
    }

    /// Replaces the elements with the next `count` of the same type from `input`, in bulk and in
    /// its byte order. The allocation is reused.
    ///
    /// # Errors
    ///
    /// Those of [`DataInput::read_array`], and `InvalidData` for strings whose offsets are wrong.
    #[inline]
    pub fn refill(&mut self, input: &mut DataInput<'_>, count: usize) -> Result<()> {
        on_vector!(
            self,
            numbers => {
                numbers.clear();
                input.read_array_onto(count, numbers)
            },
            vector => strings::read(input, count).map(|read| *vector = read)
        )
    }

    /// Writes the elements with no count, in bulk and in the byte order of `out`. Strings are
    /// written as ND4J holds them: their offsets, then their bytes.
    ///
    /// # Errors
    ///
    /// Those of `out`.
    #[inline]
    pub fn write(&self, out: &mut DataOutput<'_>) -> Result<()> {
        on_vector!(self, numbers => out.write_array(numbers), vector => strings::write(out, vector))
    }

    #[inline]
    pub(in crate::nd4j) fn read(
        input: &mut DataInput<'_>,
        data_type: DataType,
        count: usize,
    ) -> Result<Self> {
        let mut elements = Self::new(data_type)?;
        on_vector!(
            &mut elements,
            numbers => *numbers = input.read_array(count)?,
            vector => *vector = strings::read(input, count)?
        );
        Ok(elements)
    }

    /// The bytes that [`write`](Self::write) gives.
    #[inline]
    pub(in crate::nd4j) fn byte_len(&self) -> usize {
        on_vector!(self, numbers => size_of_val(&numbers[..]), vector => strings::byte_len(vector))
    }

    /// Takes the vector, which must be of type `T`.
    pub(in crate::nd4j) fn into_vec<T: Element>(mut self) -> Result<Vec<T>> {
        let held = self.data_type();
        T::vector_mut(&mut self).map(std::mem::take).ok_or_else(|| wrong_type::<T>(held))
    }

    /// One vector of the first element of each, as `f64`s if their types differ.
    pub(in crate::nd4j) fn from_first_of_each(all: &[&Self]) -> Option<Self> {
        let in_one_type = on_vector!(all.first()?, like => {
            let firsts = all.iter().map(|each| same_type(like, each)?.first().cloned());
            firsts.collect::<Option<Vec<_>>>().map(Self::from)
        });
        let as_doubles = || all.iter().map(|each| each.get_f64(0)).collect::<Option<_>>();
        in_one_type.or_else(|| as_doubles().map(Self::Double))
    }

    /// The elements that `layout` reaches, following one another in `order`.
    pub(super) fn gather(&self, layout: &Layout, order: Order) -> Self {
        on_vector!(self, vector => super::gather::gather(vector, layout, order).into())
    }

    /// Whether the elements at each pair of positions are equal.
    pub(super) fn equal_at(
        &self,
        other: &Self,
        mut pairs: impl Iterator<Item = (usize, usize)>,
    ) -> bool {
        on_vector!(self, ours => same_type(ours, other).is_some_and(|theirs| {
            pairs.all(|(our, their)| ours[our] == theirs[their])
        }))
    }
}

/// The elements, if they are of the same type as the slice.
fn same_type<'a, T: Element>(_: &[T], other: &'a Elements) -> Option<&'a [T]> {
    other.as_slice()
}

#[cold]
pub(super) fn wrong_type<T: Element>(held: DataType) -> Error {
    let (wanted, rust_name) = (T::DATA_TYPE, std::any::type_name::<T>());
    let message = format!("the array holds {held} elements, not {wanted} (`{rust_name}`)");
    Error::new(ErrorKind::InvalidValue, message)
}

#[cold]
fn not_an_element_type(data_type: DataType) -> Error {
    Error::new(ErrorKind::Unsupported, format!("arrays of type {data_type} are not supported"))
}

pub(super) trait Number: Copy {
    fn nearest_f64(self) -> f64;
}

macro_rules! numbers {
    ($($type:ty),* => |$number:ident| $as_f64:expr) => {$(
        impl Number for $type {
            #[inline]
            fn nearest_f64(self) -> f64 {
                let $number = self;
                $as_f64
            }
        }
    )*};
}

numbers!(f64 => |number| number);
numbers!(f32, f16, bf16, i32, i16, i8, u32, u16, u8, bool => |number| number.into());
numbers!(i64, u64 => |number| number as f64);
