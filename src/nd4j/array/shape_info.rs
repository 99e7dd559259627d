//! The *shape info*, which all of ND4J's forms share: for rank r, the 2r + 4 integers
//! `r, sizes.., strides.., extras, element-wise stride, order`.

use super::dims::Dims;
use super::layout::checked_len;
use super::{Layout, Order};
use crate::nd4j::limits::MAX_RANK;
use crate::nd4j::{DataType, Generation};
use crate::{Error, ErrorKind, Result};

/// The most integers in a shape info.
pub(in crate::nd4j) const MAX_WORDS: usize = 2 * MAX_RANK + 4;

const EMPTY_BIT: i64 = 1 << 3;
const ROW_MAJOR: i64 = b'c' as i64;
const COLUMN_MAJOR: i64 = b'f' as i64;

/// What a shape info holds besides the layout, kept so that it is written back as it was read.
#[derive(Clone, Copy)]
pub(super) struct Notation {
    /// The bits of extras that say neither the type nor that the array is empty. ND4J's flags are
    /// all in the lower half.
    other_bits: u32,
    /// ND4J's cached hint, which is 1 or "unknown".
    element_wise_stride: i8,
    /// The rank is written as 0, although the layout's shape is `[0]`.
    rankless_empty: bool,
    /// Rank 0 with a size and a stride of 0, as builds since August 2024 write it.
    six_words: bool,
}

impl Notation {
    pub(super) const PLAIN: Self =
        Self { other_bits: 0, element_wise_stride: 1, rankless_empty: false, six_words: false };
}

/// Whether a shape info can have `count` integers.
#[inline]
pub(in crate::nd4j) fn is_word_count(count: usize) -> bool {
    (4..=MAX_WORDS).contains(&count) && count.is_multiple_of(2)
}

/// Whether `word` can end a shape info.
#[inline]
pub(in crate::nd4j) fn is_order(word: i64) -> bool {
    word == ROW_MAJOR || word == COLUMN_MAJOR
}

/// A shape info's integers where they lie, little-endian.
#[derive(Clone, Copy)]
pub(in crate::nd4j) enum LittleEndianWords<'a> {
    Narrow(&'a [[u8; 4]]),
    Wide(&'a [[u8; 8]]),
}

impl<'a> LittleEndianWords<'a> {
    /// Whether `count` integers are 32-bit ones, given their first `4 * count` bytes.
    ///
    /// The last 32-bit word is either the order or the upper half of a 64-bit first stride.
    #[inline]
    pub(in crate::nd4j) fn are_narrow(first_bytes: &[u8]) -> bool {
        first_bytes.last_chunk().is_some_and(|&word| is_order(i32::from_le_bytes(word).into()))
    }

    #[inline]
    pub(in crate::nd4j) fn new(bytes: &'a [u8], narrow: bool) -> Self {
        if narrow { Self::Narrow(bytes.as_chunks().0) } else { Self::Wide(bytes.as_chunks().0) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(in crate::nd4j) fn layout(self) -> Result<Layout> {
        match self {
            Self::Narrow(words) => parse(words, |word| i32::from_le_bytes(word).into()),
            Self::Wide(words) => parse(words, i64::from_le_bytes),
        }
    }

    /// Only the current generation states a type in extras.
    #[inline]
    pub(in crate::nd4j) fn generation(self) -> Generation {
        let extras = |words: &[[u8; 8]]| words.iter().nth_back(2).copied().map(i64::from_le_bytes);
        match self {
            Self::Narrow(_) => Generation::UpToBeta,
            Self::Wide(words) if extras(words).unwrap_or(0) & DataType::ALL_EXTRAS_BITS == 0 => {
                Generation::Beta2To3
            }
            Self::Wide(_) => Generation::Current,
        }
    }
}

/// Reads a shape info whose integers `value` decodes.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(in crate::nd4j) fn parse<W: Copy>(words: &[W], value: impl Fn(W) -> i64) -> Result<Layout> {
    let &[rank, ref dims @ .., extras, element_wise_stride, order] = words else {
        return Err(wrong_word_count(words.len()));
    };
    let (rank, extras) = (value(rank), value(extras));
    let six_words = rank == 0 && dims.len() == 2;
    let dims = if six_words { &[] } else { dims };
    if rank.checked_mul(2) != Some(dims.len() as i64) {
        let message = format!("a shape info of {} integers states rank {rank}", words.len());
        return Err(Error::invalid_data(message));
    }
    let order = match value(order) {
        ROW_MAJOR => Order::RowMajor,
        COLUMN_MAJOR => Order::ColumnMajor,
        other => {
            let message = format!("the order is {other}, neither 99 ('c') nor 102 ('f')");
            return Err(Error::invalid_data(message));
        }
    };

    let marked_empty = extras & EMPTY_BIT != 0;
    let rankless_empty = marked_empty && rank == 0;
    let (sizes, strides) = dims.split_at(dims.len() / 2);
    if let Some(size) =
        sizes.iter().map(|&size| value(size)).find(|&size| usize::try_from(size).is_err())
    {
        return Err(Error::invalid_data(format!("a dimension has size {size}")));
    }
    let dim = |axis: usize| (value(sizes[axis]) as usize, value(strides[axis]));
    let len = checked_len((0..sizes.len()).map(dim), ErrorKind::InvalidData)?;
    if marked_empty && len > 0 && !rankless_empty {
        return Err(Error::invalid_data(format!("an array of {len} elements is marked empty")));
    }

    let notation = Notation {
        other_bits: (extras & !(DataType::ALL_EXTRAS_BITS | EMPTY_BIT)) as u32,
        element_wise_stride: value(element_wise_stride).clamp(-1, 1) as i8,
        rankless_empty,
        six_words,
    };
    Ok(if rankless_empty {
        Layout::from_checked(Dims::from_fn(1, |_| (0, 1)), 0, order, notation)
    } else {
        Layout::from_checked(Dims::from_fn(sizes.len(), dim), len, order, notation)
    })
}

#[cold]
pub(in crate::nd4j) fn wrong_word_count(count: impl std::fmt::Display) -> Error {
    let rule = format!("an even number from 4 to {MAX_WORDS}");
    Error::invalid_data(format!("a shape info has {count} integers; it needs {rule}"))
}

/// A layout that is about to be written.
#[derive(Clone, Copy)]
pub(in crate::nd4j) struct ShapeInfo<'a> {
    layout: &'a Layout,
    notation: Notation,
}

impl Layout {
    /// In the notation that it was read in.
    #[inline]
    pub(in crate::nd4j) fn shape_info(&self) -> ShapeInfo<'_> {
        ShapeInfo { layout: self, notation: self.notation }
    }

    /// Without either odd notation of rank 0, which only FlatArray's reader knows.
    /// ND4J's stream reader takes a rankless empty array for a scalar, and reads outside its buffer.
    #[inline]
    pub(in crate::nd4j) fn plain_shape_info(&self) -> ShapeInfo<'_> {
        let is_odd = self.notation.six_words || self.notation.rankless_empty;
        ShapeInfo { layout: self, notation: if is_odd { Notation::PLAIN } else { self.notation } }
    }
}

impl ShapeInfo<'_> {
    /// The sizes and strides that it lists.
    #[inline]
    fn listed_dims(&self) -> (&[usize], &[i64]) {
        match self.notation {
            Notation { six_words: true, .. } => (&[0], &[0]),
            Notation { rankless_empty: true, .. } => (&[], &[]),
            _ => (self.layout.shape(), self.layout.strides()),
        }
    }

    /// How many integers [`for_each_word`](Self::for_each_word) gives.
    #[inline]
    pub(in crate::nd4j) fn word_count(self) -> usize {
        2 * self.listed_dims().0.len() + 4
    }

    /// Gives each integer to `put`. Old generations state no `data_type`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(in crate::nd4j) fn for_each_word(
        self,
        data_type: Option<DataType>,
        mut put: impl FnMut(i64) -> Result<()>,
    ) -> Result<()> {
        let (Self { layout, notation }, (shape, strides)) = (self, self.listed_dims());
        let empty_bit = if layout.is_empty() { EMPTY_BIT } else { 0 };
        put((layout.shape().len() - usize::from(notation.rankless_empty)) as i64)?;
        shape.iter().try_for_each(|&size| put(size as i64))?;
        strides.iter().try_for_each(|&stride| put(stride))?;
        put(i64::from(notation.other_bits)
            | empty_bit
            | data_type.map_or(0, DataType::extras_bits))?;
        put(notation.element_wise_stride.into())?;
        put(if layout.order() == Order::RowMajor { ROW_MAJOR } else { COLUMN_MAJOR })
    }
}
