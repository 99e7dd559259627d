//! Writes FlatArrays with the official builder, called in Java's order so that the bytes match.

use std::borrow::Cow;
use std::cell::Cell;

use flatbuffers::{FlatBufferBuilder, TableFinishedWIPOffset, WIPOffset};

use super::table::{MAX_LEN, slot_offset};
use super::view::is_int;
use super::{ByteOrder, Encoding, slot};
use crate::io::DataOutput;
use crate::nd4j::array::shape_info::MAX_WORDS;
use crate::nd4j::{DataType, Elements, Generation, Layout, NdArray};
use crate::{Error, ErrorKind, Result};

pub(in crate::nd4j) type BuiltTable = WIPOffset<TableFinishedWIPOffset>;

/// More than the bytes of any FlatArray besides its elements.
pub(in crate::nd4j) const MAX_FRAME_LEN: usize = 64 + 8 * MAX_WORDS;
/// No padding depends on a length beyond its remainder by this.
const MAX_ALIGNMENT: usize = 8;

/// Refuses what the builder would panic on.
#[inline]
pub(in crate::nd4j) fn check_len(len: usize) -> Result<()> {
    if len <= MAX_LEN {
        return Ok(());
    }
    let message = format!("about {len} bytes are over a FlatBuffer's 2 GiB; use the stream form");
    Err(Error::new(ErrorKind::InvalidValue, message))
}

/// Writes a FlatBuffer whose root is `array`, after `prefix` has been told its length.
///
/// The builder works from the end backwards in a buffer of its own, which would cost big arrays two
/// more passes. So it is given a stand-in for the elements, and they are spliced in on the way out.
#[inline]
pub(super) fn write_root(
    out: &mut DataOutput<'_>,
    array: &NdArray,
    encoding: Encoding,
    prefix: impl FnOnce(&mut DataOutput<'_>, usize) -> Result<()>,
) -> Result<()> {
    thread_local! {
        static SPARE: Cell<Option<Box<FlatBufferBuilder<'static>>>> = const { Cell::new(None) };
    }
    array.with_compact(|array| {
        let elements = encoding.stored(array)?;
        let len = elements.byte_len();
        check_len(len.saturating_add(MAX_FRAME_LEN))?;
        let mut builder = SPARE.take().unwrap_or_default();
        let (front, back) = build_frame(&mut builder, Description::of(array, encoding), len)?;
        let total = front.len() + len + back.len();
        out.reserve(total + size_of::<u32>())?;
        prefix(out, total)?;
        out.write_all(front)?;
        encoding.write_elements(out, &elements)?;
        out.write_all(back)?;
        SPARE.set(Some(builder));
        Ok(())
    })
}

/// The bytes that go before and after the numbers of a contiguous array.
pub(in crate::nd4j) fn frame_around(
    layout: &Layout,
    data_type: DataType,
    byte_order: ByteOrder,
) -> Result<(Vec<u8>, Vec<u8>)> {
    let size = data_type.size().ok_or_else(|| {
        let message = format!("{data_type} elements cannot be written in pieces");
        Error::new(ErrorKind::InvalidValue, message)
    })?;
    let len = layout.len().saturating_mul(size);
    check_len(len.saturating_add(MAX_FRAME_LEN))?;
    let encoding = Encoding { byte_order, ..Encoding::default() };
    let builder = &mut FlatBufferBuilder::new();
    let (front, back) = build_frame(builder, Description { layout, data_type, encoding }, len)?;
    Ok((front.into(), back.into()))
}

/// All that is written of an array but its elements.
#[derive(Clone, Copy)]
struct Description<'a> {
    layout: &'a Layout,
    data_type: DataType,
    encoding: Encoding,
}

impl<'a> Description<'a> {
    #[inline]
    fn of(array: &'a NdArray, encoding: Encoding) -> Self {
        Self { layout: array.layout(), data_type: array.data_type(), encoding }
    }
}

/// The bytes that go before and after `len` bytes of elements.
fn build_frame<'f>(
    builder: &'f mut FlatBufferBuilder<'_>,
    array: Description<'_>,
    len: usize,
) -> Result<(&'f [u8], &'f [u8])> {
    builder.reset();
    let stand_in = &[0; MAX_ALIGNMENT][..len % MAX_ALIGNMENT];
    let built = build_table(builder, array, stand_in, true)?;
    builder.finish_minimal(built.table);
    let (bytes, start) = builder.mut_finished_buffer();
    let frame = &mut bytes[start..];

    // The builder counts positions from the end.
    let end = frame.len();
    if let Some(field) = built.unwanted_field {
        let table = end - built.table.value() as usize;
        let vtable = table - word_at(frame, table) as usize;
        frame[vtable + usize::from(slot_offset(field))..][..2].fill(0);
    }
    let Some(buffer) = built.buffer else { return Ok((frame, &[])) };
    let (buffer, shape_field) = (end - buffer, end - built.shape_field);
    for lengthened in [buffer, shape_field] {
        let word = word_at(frame, lengthened) + (len - stand_in.len()) as u32;
        frame[lengthened..][..4].copy_from_slice(&word.to_le_bytes());
    }
    let (front, rest) = frame.split_at(buffer + 4);
    Ok((front, &rest[stand_in.len()..]))
}

fn word_at(bytes: &[u8], position: usize) -> u32 {
    u32::from_le_bytes(bytes[position..].as_chunks().0[0])
}

/// Adds `array` to a larger FlatBuffer.
pub(super) fn build_nested(
    builder: &mut FlatBufferBuilder<'_>,
    array: &NdArray,
    encoding: Encoding,
) -> Result<BuiltTable> {
    array.with_compact(|array| {
        let (elements, mut bytes) = (encoding.stored(array)?, Vec::new());
        check_len(builder.unfinished_data().len() + elements.byte_len() + MAX_FRAME_LEN)?;
        DataOutput::append_to_vec(&mut bytes, |out| encoding.write_elements(out, &elements))?;
        Ok(build_table(builder, Description::of(array, encoding), &bytes, false)?.table)
    })
}

/// A FlatArray in a builder, with the distances of its parts from the end.
struct Built {
    table: BuiltTable,
    buffer: Option<usize>,
    shape_field: usize,
    /// A slot that was filled only to lengthen the vtable.
    unwanted_field: Option<usize>,
}

#[inline]
fn build_table(
    builder: &mut FlatBufferBuilder<'_>,
    array: Description<'_>,
    bytes: &[u8],
    is_root: bool,
) -> Result<Built> {
    let Description { layout, data_type, encoding } = array;
    let shape = build_shape(builder, array)?;
    let buffer = (!layout.is_empty()).then(|| builder.create_vector(bytes));
    let code = data_type.flat_code().expect("every element type has a code");
    let byte_order = i8::from(encoding.byte_order == ByteOrder::BigEndian);

    let table = builder.start_table();
    if let Some(buffer) = buffer {
        builder.push_slot_always(slot_offset(slot::BUFFER), buffer);
    }
    builder.push_slot_always(slot_offset(slot::SHAPE), shape);
    let shape_field = builder.unfinished_data().len();
    builder.push_slot(slot_offset(slot::BYTE_ORDER), byte_order, 0);
    builder.push_slot_always(slot_offset(slot::DATA_TYPE), code);
    // The runtime of the 32-bit generation listed an absent last slot in the vtable.
    let unwanted_field =
        (is_root && byte_order == 0 && encoding.generation == Generation::UpToBeta)
            .then_some(slot::BYTE_ORDER)
            .inspect(|&field| builder.push_slot_always(slot_offset(field), 0i8));
    let buffer = buffer.map(|buffer| buffer.value() as usize);
    Ok(Built { table: builder.end_table(table), buffer, shape_field, unwanted_field })
}

#[inline]
fn build_shape(
    builder: &mut FlatBufferBuilder<'_>,
    Description { layout, data_type, encoding: Encoding { generation, .. } }: Description<'_>,
) -> Result<WIPOffset<flatbuffers::UnionWIPOffset>> {
    let (mut words, mut count) = ([0; MAX_WORDS], 0);
    let stated_type = (generation == Generation::Current).then_some(data_type);
    layout.shape_info().for_each_word(stated_type, |word| {
        words[count] = word;
        count += 1;
        Ok(())
    })?;
    if generation != Generation::UpToBeta {
        return Ok(builder.create_vector(&words[..count]).as_union_value());
    }
    // Extras are flags, of which the highest becomes the sign.
    words[count - 3] = (words[count - 3] as i32).into();
    let narrow: Result<Vec<i32>, _> = words[..count].iter().map(|&word| word.try_into()).collect();
    let narrow = narrow.map_err(|_| {
        let message = format!("shape {:?} does not fit 32-bit integers", layout.shape());
        Error::new(ErrorKind::InvalidValue, message)
    })?;
    Ok(builder.create_vector(&narrow).as_union_value())
}

impl Encoding {
    /// The elements that go in the buffer of a compact array.
    #[inline]
    fn stored(self, array: &NdArray) -> Result<Cow<'_, Elements>> {
        let elements = array.stored_elements();
        if self.stored_as_floats {
            let floats = elements.to_f64_vec().unwrap_or_default().into_iter().map(|n| n as f32);
            return Ok(Cow::Owned(Elements::Float(floats.collect())));
        }
        if self.may_hold_floats()
            && let Elements::Int(ints) = elements
            && ints.iter().all(|&int| is_int(f32::from_bits(int as u32)))
            && ints.iter().any(|&int| int != 0)
        {
            let message = format!(
                "these {} elements would be read as the floats that {} stores; \
                 write them little-endian",
                DataType::Int,
                self.generation,
            );
            return Err(Error::new(ErrorKind::InvalidValue, message));
        }
        Ok(Cow::Borrowed(elements))
    }

    #[inline]
    fn write_elements(self, out: &mut DataOutput<'_>, elements: &Elements) -> Result<()> {
        out.with_little_endian(self.byte_order == ByteOrder::LittleEndian, |out| {
            elements.write(out)
        })
    }
}
