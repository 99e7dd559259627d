//! A FlatArray read in place.

use std::fmt;
use std::ops::Range;

use half::f16;

use super::table::{FlatBuffer, Table};
use super::{ByteOrder, Encoding, FlatArray, slot};
use crate::io::{DataInput, Primitive};
use crate::nd4j::array::shape_info::{self, LittleEndianWords};
use crate::nd4j::array::{Offsets, PlainElements};
use crate::nd4j::{DataType, Element, Elements, Generation, Layout, NdArray};
use crate::{Error, ErrorKind, Result};

/// A verified [`FlatArray`] whose elements stay in the bytes they came in.
///
/// ```
/// use serde_dataoutput::nd4j::FlatArrayView;
///
/// let bytes = std::fs::read("tests/vectors/nd4j/flatarray64_float_2x3.bin")?;
/// let view = FlatArrayView::from_bytes(&bytes)?;
/// assert_eq!(view.shape(), [2, 3]);
/// assert_eq!(view.get::<f32>(&[1, 2]), Some(6.0));
/// # Ok::<(), serde_dataoutput::Error>(())
/// ```
#[derive(Clone)]
pub struct FlatArrayView<'a> {
    pub(super) header: Header,
    data: &'a [u8],
    offsets: Option<Offsets<'a>>,
}

/// All that a FlatArray says besides its elements.
#[derive(Clone, Debug)]
pub(super) struct Header {
    layout: Layout,
    data_type: DataType,
    encoding: Encoding,
    /// Where the elements lie in the FlatBuffer.
    pub(super) buffer: Range<usize>,
}

impl<'a> FlatArrayView<'a> {
    /// Verifies a FlatBuffer whose root is a FlatArray. The bytes need no alignment.
    ///
    /// # Errors
    ///
    /// `UnexpectedEnd` or `InvalidData` if it is cut or corrupt, or its shape points outside its
    /// data. `Unsupported` for element types that ND4J's Java side never writes.
    #[inline]
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self> {
        Self::from_table(FlatBuffer::new(bytes).root()?)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(in crate::nd4j) fn from_table(table: Table<'_, 'a>) -> Result<Self> {
        let mut header = Header::read(table)?;
        let (mut data, mut offsets) = (&table.bytes()[header.buffer.clone()], None);
        let in_buffer = |error: Error| error.at(header.buffer.start as u64).in_field("buffer");
        match header.data_type {
            _ if header.layout.is_empty() => {}
            DataType::Utf8 => {
                let (found, text) = Offsets::split(data, header.layout.len()).map_err(in_buffer)?;
                (data, offsets) = (text, Some(found));
            }
            // Here the length cannot tell, but only Java's floats are all whole numbers.
            DataType::Int if header.encoding.may_hold_floats() => {
                header.encoding.stored_as_floats = floats(data).all(is_int);
            }
            _ => {}
        }
        Ok(Self { header, data, offsets })
    }

    /// The shape, strides and order.
    pub fn layout(&self) -> &Layout {
        &self.header.layout
    }

    /// The size of each dimension.
    pub fn shape(&self) -> &[usize] {
        self.layout().shape()
    }

    /// The type of the elements.
    pub fn data_type(&self) -> DataType {
        self.header.data_type
    }

    /// The releases that write this layout.
    pub fn generation(&self) -> Generation {
        self.header.encoding.generation
    }

    /// The byte order of the elements.
    pub fn byte_order(&self) -> ByteOrder {
        self.header.encoding.byte_order
    }

    /// The element at `index`. `None` if that is outside the shape, or the type is not `T`.
    pub fn get<T: Element + Primitive>(&self, index: &[usize]) -> Option<T> {
        let position =
            self.layout().position(index).filter(|_| T::DATA_TYPE == self.data_type())?;
        if self.header.encoding.stored_as_floats {
            let float = &self.data[4 * position..][..4];
            return narrow(float, self.data_type()).ok()?.as_slice().map(|one| one[0]);
        }
        self.input(position * size_of::<T>()).read_number().ok()
    }

    /// The bytes of the string at `index`. `None` if that is outside the shape, or these are not
    /// strings. [`RawString`](crate::nd4j::RawString) says why they may not be UTF-8.
    pub fn get_string(&self, index: &[usize]) -> Option<&'a [u8]> {
        Some(&self.data[self.offsets?.range(self.layout().position(index)?)])
    }

    /// Copies the elements out, in bulk.
    ///
    /// # Errors
    ///
    /// `InvalidData` for an old `LONG` array, stored as floats, that holds a fraction.
    #[inline]
    pub fn to_array(&self) -> Result<NdArray> {
        Ok(NdArray::from_checked(self.header.layout.clone(), self.elements()?))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn into_owned(self) -> Result<FlatArray> {
        let elements = self.elements()?;
        Ok(self.header.with_elements(elements))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn elements(&self) -> Result<Elements> {
        match self.offsets {
            Some(offsets) => Ok(offsets.strings(self.data).into()),
            None if self.header.encoding.stored_as_floats => narrow(self.data, self.data_type()),
            None => self.header.read_elements(&mut self.input(0)),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn input(&self, from: usize) -> DataInput<'a> {
        DataInput::new(&self.data[from..])
            .little_endian(self.byte_order() == ByteOrder::LittleEndian)
    }
}

impl Header {
    /// Looks at none of the elements.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn read(table: Table<'_, '_>) -> Result<Self> {
        let at_table = |error: Error| error.at(table.position());
        let (layout, generation) = read_shape(table).map_err(|e| at_table(e).in_field("shape"))?;
        let code = table.scalar(slot::DATA_TYPE)?;
        let data_type =
            DataType::from_flat_code(code).ok_or_else(|| at_table(unknown_code(code)))?;
        let byte_order = match table.scalar::<i8>(slot::BYTE_ORDER)? {
            0 => ByteOrder::LittleEndian,
            1 => ByteOrder::BigEndian,
            other => {
                return Err(at_table(Error::invalid_data(format!("{other} is no byte order"))));
            }
        };
        let encoding = Encoding { generation, byte_order, stored_as_floats: false };
        let buffer = match table.vector(slot::BUFFER, 1).map_err(|e| e.in_field("buffer"))? {
            _ if layout.is_empty() => 0..0,
            Some(buffer) => buffer,
            None => return Err(at_table(no_buffer(&layout))),
        };
        let mut header = Self { layout, data_type, encoding, buffer };
        header.check_buffer().map_err(|e| e.at(header.buffer.start as u64).in_field("buffer"))?;
        Ok(header)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn check_buffer(&mut self) -> Result<()> {
        let (len, byte_len) = (self.layout.len(), self.buffer.len());
        self.encoding.stored_as_floats = self.encoding.may_hold_floats()
            && matches!(self.data_type, DataType::Half | DataType::Long)
            && len > 0
            && len.checked_mul(4) == Some(byte_len);
        let Some(size) = self.stored_size() else {
            self.layout.check_no_repeats("a string array")?;
            return self.layout.check_within(len, ErrorKind::InvalidData);
        };
        if byte_len & (size - 1) != 0 {
            let message = format!("{byte_len} bytes are not a whole number of {}", self.data_type);
            return Err(Error::invalid_data(message));
        }
        self.layout.check_within(byte_len >> size.trailing_zeros(), ErrorKind::InvalidData)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn stored_size(&self) -> Option<usize> {
        if self.encoding.stored_as_floats { Some(4) } else { self.data_type.size() }
    }

    /// Whether the buffer holds nothing but elements of the stated type.
    pub(super) fn is_plain(&self) -> bool {
        let maybe_floats = self.data_type == DataType::Int && self.encoding.may_hold_floats();
        self.data_type != DataType::Utf8 && !self.encoding.stored_as_floats && !maybe_floats
    }

    /// How a plain buffer can be read in pieces, unless it has gaps.
    pub(super) fn in_pieces(&self) -> Option<PlainElements> {
        let Encoding { generation, byte_order, .. } = self.encoding;
        let is_compact = self.layout.is_contiguous(self.layout.order())
            && self.stored_size()?.checked_mul(self.layout.len()) == Some(self.buffer.len());
        is_compact.then(|| PlainElements {
            layout: self.layout.clone(),
            data_type: self.data_type,
            generation,
            little_endian: byte_order == ByteOrder::LittleEndian,
        })
    }

    /// Reads a plain buffer.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn read_elements(&self, input: &mut DataInput<'_>) -> Result<Elements> {
        let count = self.stored_size().map_or(0, |size| self.buffer.len() >> size.trailing_zeros());
        let little_endian = self.encoding.byte_order == ByteOrder::LittleEndian;
        input
            .with_little_endian(little_endian, |input| Elements::read(input, self.data_type, count))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn with_elements(self, elements: Elements) -> FlatArray {
        FlatArray { array: NdArray::from_checked(self.layout, elements), encoding: self.encoding }
    }
}

/// The vector's length counts integers of either width, so the narrow reading is verified first.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(in crate::nd4j) fn read_shape(table: Table<'_, '_>) -> Result<(Layout, Generation)> {
    let range = table.vector(slot::SHAPE, 4)?.unwrap_or_default();
    if !shape_info::is_word_count(range.len() / 4) {
        return Err(shape_info::wrong_word_count(range.len() / 4));
    }
    let narrow = LittleEndianWords::are_narrow(&table.bytes()[range.clone()]);
    let range = if narrow { range } else { table.vector(slot::SHAPE, 8)?.unwrap_or_default() };
    let words = LittleEndianWords::new(&table.bytes()[range.clone()], narrow);
    Ok((words.layout().map_err(|error| error.at(range.start as u64))?, words.generation()))
}

fn floats(big_endian: &[u8]) -> impl Iterator<Item = f32> {
    big_endian.as_chunks().0.iter().copied().map(f32::from_be_bytes)
}

/// Whether an `int` could have become this float.
pub(super) fn is_int(float: f32) -> bool {
    // By bits, so that -0.0 is not taken for one.
    (float as i32 as f32).to_bits() == float.to_bits()
}

/// Undoes the widening to `f32` of releases up to 1.0.0-beta3.
fn narrow(data: &[u8], data_type: DataType) -> Result<Elements> {
    Ok(match data_type {
        DataType::Half => Elements::Half(floats(data).map(f16::from_f32).collect()),
        DataType::Int => Elements::Int(floats(data).map(|float| float as i32).collect()),
        _ if floats(data).all(|float| float as i64 as f32 == float) => {
            Elements::Long(floats(data).map(|float| float as i64).collect())
        }
        _ => {
            return Err(Error::invalid_data("a LONG array is stored as floats that are not whole"));
        }
    })
}

#[cold]
fn unknown_code(code: i8) -> Error {
    let message = format!("FlatArray element type {code} is not one that ND4J's Java side writes");
    Error::new(ErrorKind::Unsupported, message).in_field("dtype")
}

#[cold]
fn no_buffer(layout: &Layout) -> Error {
    Error::invalid_data(format!(
        "a FlatArray of shape {:?} has no buffer; the chunked and external buffers of builds after \
         1.0.0-M2.1 are not supported",
        layout.shape(),
    ))
}

impl fmt::Debug for FlatArrayView<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Header { layout, data_type, encoding, .. } = &self.header;
        f.debug_struct("FlatArrayView")
            .field("layout", layout)
            .field("data_type", data_type)
            .field("encoding", encoding)
            .finish_non_exhaustive()
    }
}
