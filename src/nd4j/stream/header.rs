//! Everything in a stream-form array before its elements.

use crate::io::{DataInput, DataOutput};
use crate::nd4j::array::shape_info::{self, MAX_WORDS};
use crate::nd4j::buffer::{self, BufferHeader, read_name};
use crate::nd4j::compression::PayloadHeader;
use crate::nd4j::limits::MAX_RANK;
use crate::nd4j::{Codec, DataType, Elements, Generation, Layout, NdArray, Order};
use crate::{Error, ErrorKind, Result};

pub(super) struct Header {
    pub(super) layout: Layout,
    pub(super) generation: Generation,
    pub(super) data: Data,
}

pub(super) enum Data {
    Plain { data_type: DataType, count: usize },
    Compressed(Box<PayloadHeader>),
}

impl Header {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn read(input: &mut DataInput<'_>) -> Result<Self> {
        let (layout, shape_generation, extras) = match input.read_unsigned_short()? {
            0 => (read_earliest_shape(input)?, Generation::UpToBeta, 0),
            mode_len => read_shape_buffer(input, mode_len)?,
        };
        let data_at = input.position();
        let mode_len = if layout.is_empty() {
            // ND4J writes no data buffer for some empty arrays, so extras alone gives their type.
            let Some(first) = input.read_byte_or_end()? else {
                let data_type = DataType::from_extras(extras).ok_or_else(|| {
                    let message = "an empty array ends before it states its type";
                    Error::new(ErrorKind::UnexpectedEnd, message).at(data_at)
                })?;
                let data = Data::Plain { data_type, count: 0 };
                return Ok(Self { layout, generation: shape_generation, data });
            };
            // One of the two bytes is 0, whichever the byte order.
            u16::from(first) + u16::from(input.read_unsigned_byte()?)
        } else {
            input.read_unsigned_short()?
        };

        let BufferHeader { generation, count, data_type } =
            BufferHeader::read(input, mode_len, !layout.is_empty())?;
        let data = match data_type {
            DataType::Compressed => {
                Data::Compressed(read_payload_header(input, generation, count)?)
            }
            DataType::Utf8 => return Err(strings_were_lost().at(data_at)),
            _ if layout.is_empty() && count > 0 => return Err(empty_then_more().at(data_at)),
            _ => {
                layout.check_within(count, ErrorKind::InvalidData).map_err(|e| e.at(data_at))?;
                Data::Plain { data_type, count }
            }
        };
        Ok(Self { layout, generation: generation.max(shape_generation), data })
    }

    /// Reads the elements that follow.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn read_array(self, input: &mut DataInput<'_>) -> Result<NdArray> {
        let elements = match self.data {
            Data::Plain { data_type, count } => Elements::read(input, data_type, count)?,
            Data::Compressed(header) => header.decode(input, &self.layout)?,
        };
        Ok(NdArray::from_checked(self.layout, elements))
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn read_shape_buffer(
    input: &mut DataInput<'_>,
    mode_len: u16,
) -> Result<(Layout, Generation, i64)> {
    let header = BufferHeader::read(input, mode_len, true)?;
    let start = input.position();
    if !shape_info::is_word_count(header.count) {
        return Err(shape_info::wrong_word_count(header.count).at(start));
    }
    let words = &mut [0; MAX_WORDS][..header.count];
    match header.data_type {
        DataType::Long => words.iter_mut().try_for_each(|w| input.read_long().map(|n| *w = n))?,
        DataType::Int => {
            words.iter_mut().try_for_each(|w| input.read_int().map(|n| *w = n.into()))?
        }
        other => {
            let message = format!("the shape info is of type {other}, not INT or LONG");
            return Err(Error::invalid_data(message).at(start));
        }
    }
    let layout = shape_info::parse(words, |word| word).map_err(|error| error.at(start))?;
    Ok((layout, header.generation, words[words.len() - 3]))
}

/// Up to 0.4-rc3.8: an `i32` rank, whose upper half has been read, the sizes, the strides, and two
/// words that the data buffer makes redundant.
#[cold]
fn read_earliest_shape(input: &mut DataInput<'_>) -> Result<Layout> {
    let start = input.position() - 2;
    let rank = usize::from(input.read_unsigned_short()?);
    if !(1..=MAX_RANK).contains(&rank) {
        let message = "expected an ND4J array, which starts with an allocation mode";
        return Err(Error::invalid_data(message).at(start));
    }
    let mut words = vec![rank as i32];
    input.read_array_onto(2 * rank, &mut words)?;
    words.extend([0, 1, b'c'.into()]);
    for names in [&["float", "double"][..], &["real"]] {
        let len = input.read_unsigned_short()?;
        let known = |name: &[u8]| names.iter().find(|known| known.as_bytes() == name);
        read_name(input, len, "number kind", known)?;
    }
    let layout = shape_info::parse(&words, i64::from).map_err(|error| error.at(start))?;
    let only_column_major =
        layout.is_contiguous(Order::ColumnMajor) && !layout.is_contiguous(Order::RowMajor);
    Ok(if only_column_major {
        Layout::contiguous(layout.shape(), Order::ColumnMajor)
    } else {
        layout
    })
}

fn read_payload_header(
    input: &mut DataInput<'_>,
    generation: Generation,
    count: usize,
) -> Result<Box<PayloadHeader>> {
    let name_len = input.read_unsigned_short()?;
    let codec = read_name(input, name_len, "compressor", Codec::from_name)?;
    let start = input.position();
    let mut header = PayloadHeader {
        codec,
        compressed_length: input.read_long()?,
        original_length: input.read_long()?,
        number_of_elements: input.read_long()?,
        original_data_type: DataType::Unknown,
    };
    if header.compressed_length != count as i64 {
        let lengths = format!("{count} and {}", header.compressed_length);
        return Err(Error::invalid_data(format!("a payload has two lengths, {lengths}")).at(start));
    }
    if generation == Generation::Current {
        let (at, ordinal) = (input.position(), input.read_int()?);
        header.original_data_type = DataType::from_ordinal(ordinal).ok_or_else(|| {
            Error::invalid_data(format!("{ordinal} is not an element type")).at(at)
        })?;
    }
    Ok(Box::new(header))
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn write_shape_buffer(
    out: &mut DataOutput<'_>,
    layout: &Layout,
    data_type: DataType,
) -> Result<()> {
    let shape_info = layout.plain_shape_info();
    BufferHeader::write(out, shape_info.word_count(), DataType::Long)?;
    shape_info.for_each_word(Some(data_type), |word| out.write_long(word))
}

/// Whether `head` begins as a stream-form array does.
pub(in crate::nd4j) fn has_signature(head: &[u8]) -> bool {
    let mut input = DataInput::new(head);
    match input.read_unsigned_short() {
        Ok(0) => read_earliest_shape(&mut input).is_ok(),
        _ => buffer::has_signature(head),
    }
}

#[cold]
fn strings_were_lost() -> Error {
    let message = "this is a string array, and Nd4j.write stores none of the text; \
                   save it as a FlatArray";
    Error::new(ErrorKind::Unsupported, message)
}

#[cold]
fn empty_then_more() -> Error {
    Error::invalid_data(
        "an empty array is followed by a buffer with elements; Nd4j.write leaves out the data of \
         Nd4j.empty(), which can then only come last",
    )
}
