//! `org.nd4j.serde.binary.BinarySerde`: an array as it lies in memory, for files and Aeron
//! messages.
//!
//! Everything is little-endian, as on every machine that ND4J runs on. All three
//! [`Generation`]s are read, and the current one is written.
//!
//! | Field | Bytes |
//! |---|---|
//! | rank | `i32` |
//! | element type | `i32` ordinal |
//! | shape info | 2 × rank + 4 of `i64` (`i32` up to 1.0.0-beta) |
//! | descriptor | a [`CompressionDescriptor`], if the type is `COMPRESSED` |
//! | data | the elements, or the compressed payload |
//!
//! ```
//! use serde_dataoutput::nd4j::{Generation, NdArray, binary_serde};
//!
//! let array = NdArray::new(&[2, 2], vec![1i64, 2, 3, 4])?;
//! let record = binary_serde::from_slice(&binary_serde::to_vec(&array)?)?;
//! assert_eq!((record.array, record.generation), (array, Generation::Current));
//! # Ok::<(), serde_dataoutput::Error>(())
//! ```

use std::path::Path;

use super::array::PlainElements;
use super::array::shape_info::{LittleEndianWords, MAX_WORDS};
use super::compression::{Compressed, PayloadHeader};
use super::limits::MAX_RANK;
use super::{Codec, CompressionDescriptor, DataType, Elements, Generation, Layout, NdArray, file};
use crate::io::{DataInput, DataOutput};
use crate::{Error, ErrorKind, Result};

/// An array that was read, with what its bytes said about it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Record {
    /// The array, decompressed.
    pub array: NdArray,
    /// The releases that write this layout.
    pub generation: Generation,
    /// Present if the array was compressed.
    pub descriptor: Option<CompressionDescriptor>,
}

/// Reads bytes that are exactly one record.
///
/// Types were renumbered in 1.0.0-beta4, which also began to state them in the shape info. A record
/// that does not is taken to be older if its length bears that out.
///
/// # Errors
///
/// Any fault in the bytes, and `Unsupported` if they leave the type in doubt. [`read`] then lets
/// you state the generation.
pub fn from_slice(bytes: &[u8]) -> Result<Record> {
    let mut input = DataInput::new(bytes).little_endian(true);
    let record = read_record(&mut input, Evidence::Length)?;
    input.expect_end()?;
    Ok(record)
}

/// Reads a file that `BinarySerde.writeArrayToDisk` wrote, straight into the array's own memory.
///
/// # Errors
///
/// As [`from_slice`], and if the file cannot be read.
pub fn read_file(path: impl AsRef<Path>) -> Result<Record> {
    file::read_whole(path.as_ref(), |input| {
        input.with_little_endian(true, |input| read_record(input, Evidence::Length))
    })
}

/// Reads one record and leaves whatever follows it. State `generation` if you know it.
///
/// ```
/// use serde_dataoutput::io::DataInput;
/// use serde_dataoutput::nd4j::{DataType, Generation, binary_serde};
///
/// let bytes = std::fs::read("tests/vectors/nd4j/binaryserde_b_half.bin")?;
/// let doubt = binary_serde::read(&mut DataInput::new(&bytes), None).unwrap_err();
/// assert!(doubt.to_string().contains("HALF"));
///
/// let record = binary_serde::read(&mut DataInput::new(&bytes), Some(Generation::Beta2To3))?;
/// assert_eq!(record.array.data_type(), DataType::Half);
/// # Ok::<(), serde_dataoutput::Error>(())
/// ```
///
/// # Errors
///
/// Any fault in the bytes, and `Unsupported` if the type depends on a generation that neither they
/// nor you state.
pub fn read(input: &mut DataInput<'_>, generation: Option<Generation>) -> Result<Record> {
    let evidence = generation.map_or(Evidence::None, Evidence::Stated);
    input.with_little_endian(true, |input| read_record(input, evidence))
}

/// What settles the generation of a record whose shape info leaves it open.
#[derive(Clone, Copy, PartialEq)]
enum Evidence {
    Stated(Generation),
    /// The record is all that is left of the input.
    Length,
    None,
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn read_record(input: &mut DataInput<'_>, evidence: Evidence) -> Result<Record> {
    let (layout, generation, data_type) = read_typed_header(input, evidence)?;
    let (elements, descriptor) = if data_type == DataType::Compressed {
        let (header, descriptor) = read_descriptor(input, generation)?;
        (header.decode(input, &layout)?, Some(descriptor))
    } else {
        (Elements::read(input, data_type, layout.len())?, None)
    };
    Ok(Record { array: NdArray::from_checked(layout, elements), generation, descriptor })
}

/// Reads the header of a file. `None` if what follows cannot be read in pieces.
pub(super) fn read_header_of_pieces(input: &mut DataInput<'_>) -> Result<Option<PlainElements>> {
    let (layout, generation, data_type) =
        input.with_little_endian(true, |input| read_typed_header(input, Evidence::Length))?;
    let is_plain = data_type.size().is_some() && layout.is_contiguous(layout.order());
    Ok(is_plain.then_some(PlainElements { layout, data_type, generation, little_endian: true }))
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn read_typed_header(
    input: &mut DataInput<'_>,
    evidence: Evidence,
) -> Result<(Layout, Generation, DataType)> {
    let ordinal_at = input.position() + 4;
    let (ordinal, layout, apparent) = read_header(input)?;
    let (generation, data_type) =
        element_type(ordinal, apparent, evidence, &layout, input.remaining())
            .map_err(|error| error.at(ordinal_at))?;
    let in_shape = |error: Error| error.at(ordinal_at + 4);
    if data_type == DataType::Utf8 {
        layout.check_no_repeats("a string array").map_err(in_shape)?;
    }
    if data_type != DataType::Compressed {
        layout.check_within(layout.len(), ErrorKind::InvalidData).map_err(in_shape)?;
    }
    Ok((layout, generation, data_type))
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn read_header(input: &mut DataInput<'_>) -> Result<(i32, Layout, Generation)> {
    let start = input.position();
    let (rank, ordinal) = (input.read_int()?, input.read_int()?);
    if !(0..=MAX_RANK as i32).contains(&rank) {
        let message =
            format!("a BinarySerde record states rank {rank}; ND4J allows 0 to {MAX_RANK}");
        return Err(Error::invalid_data(message).at(start));
    }
    // Half of the 64-bit integers take as many bytes as all of the 32-bit ones.
    let half = rank as usize + 2;
    let mut longs = [[0; 8]; MAX_WORDS];
    let mut fill = |longs: &mut [[u8; 8]]| {
        longs.iter_mut().try_for_each(|long| input.read_long().map(|n| *long = n.to_le_bytes()))
    };
    fill(&mut longs[..half])?;
    let narrow = LittleEndianWords::are_narrow(longs[..half].as_flattened());
    let end = if narrow { half } else { 2 * half };
    fill(&mut longs[half..end])?;
    let words = LittleEndianWords::new(longs[..end].as_flattened(), narrow);
    Ok((ordinal, words.layout().map_err(|error| error.at(start + 8))?, words.generation()))
}

#[inline]
fn element_type(
    ordinal: i32,
    apparent: Generation,
    evidence: Evidence,
    layout: &Layout,
    data_len: Option<u64>,
) -> Result<(Generation, DataType)> {
    let (old, current) = (DataType::from_old_ordinal(ordinal), DataType::from_ordinal(ordinal));
    let generation = match (evidence, apparent, old, current) {
        (Evidence::Stated(stated), ..) if stated == apparent => stated,
        (Evidence::Stated(Generation::Current), Generation::Beta2To3, ..) => Generation::Current,
        (Evidence::Stated(stated), ..) => {
            let message = format!("the shape info is that of {apparent}, not of {stated}");
            return Err(Error::invalid_data(message));
        }
        (_, Generation::Beta2To3, None, _) => Generation::Current,
        (_, Generation::Beta2To3, Some(old), Some(current)) if old != current => {
            let data_len = data_len.filter(|_| evidence == Evidence::Length);
            check_old_by_length(old, current, layout.len(), data_len)?;
            apparent
        }
        _ => apparent,
    };
    let data_type = if generation == Generation::Current { current } else { old };
    let data_type = data_type.ok_or_else(|| {
        Error::invalid_data(format!("{ordinal} is not an element type of {generation}"))
    })?;
    Ok((generation, data_type))
}

#[cold]
fn check_old_by_length(
    old: DataType,
    current: DataType,
    count: usize,
    data_len: Option<u64>,
) -> Result<()> {
    let fills = |data_type: DataType| {
        data_type.size().and_then(|size| size.checked_mul(count)).map(|len| len as u64) == data_len
    };
    // If neither type fills the record, it is damaged, and reading it as the old one says how.
    if data_len.is_some() && !fills(current) {
        return Ok(());
    }
    let message = format!(
        "the element type is {old} if {} wrote this record, and {current} if {} did; \
         state the generation with nd4j::binary_serde::read",
        Generation::Beta2To3,
        Generation::Current,
    );
    Err(Error::new(ErrorKind::Unsupported, message))
}

fn read_descriptor(
    input: &mut DataInput<'_>,
    generation: Generation,
) -> Result<(PayloadHeader, CompressionDescriptor)> {
    let start = input.position();
    let len = match generation {
        Generation::Current => CompressionDescriptor::LEN,
        _ => CompressionDescriptor::OLD_LEN,
    };
    let descriptor = CompressionDescriptor::from_bytes(input.read_slice(len)?, true)
        .map_err(|error| error.shifted(start).in_field("descriptor"))?;
    let codec = Codec::from_algorithm(descriptor.compression_algorithm).ok_or_else(|| {
        let message = "the array was compressed by an application's own (CUSTOM) compressor";
        Error::new(ErrorKind::Unsupported, message).at(start + 4)
    })?;
    let header = PayloadHeader {
        codec,
        compressed_length: descriptor.compressed_length,
        original_length: descriptor.original_length,
        number_of_elements: descriptor.number_of_elements,
        original_data_type: descriptor.original_data_type,
    };
    Ok((header, descriptor))
}

/// Whether `head` begins as a record does.
pub(super) fn has_signature(head: &[u8]) -> bool {
    read_header(&mut DataInput::new(head).little_endian(true))
        .is_ok_and(|(ordinal, ..)| DataType::from_ordinal(ordinal).is_some())
}

/// The bytes that `BinarySerde.toByteBuffer` gives.
///
/// # Errors
///
/// `InvalidValue` past 2 GiB, which no `ByteBuffer` holds.
pub fn to_vec(array: &NdArray) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    DataOutput::append_to_vec(&mut bytes, |out| write(out, array))?;
    Ok(bytes)
}

/// As [`to_vec`], with the array compressed.
///
/// # Errors
///
/// The same, and those of [`stream::to_compressed_vec`](super::stream::to_compressed_vec).
pub fn to_compressed_vec(array: &NdArray, codec: Codec) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    DataOutput::append_to_vec(&mut bytes, |out| write_compressed(out, array, codec))?;
    Ok(bytes)
}

/// As [`to_vec`], to any output.
///
/// # Errors
///
/// The same, and those of `out`.
pub fn write(out: &mut DataOutput<'_>, array: &NdArray) -> Result<()> {
    array.with_compact(|array| {
        out.with_little_endian(true, |out| {
            write_header(out, array, array.data_type(), array.stored_elements().byte_len())?;
            array.stored_elements().write(out)
        })
    })
}

/// As [`to_compressed_vec`], to any output.
///
/// # Errors
///
/// The same, and those of `out`.
pub fn write_compressed(out: &mut DataOutput<'_>, array: &NdArray, codec: Codec) -> Result<()> {
    array.with_compact(|array| {
        let compressed = Compressed::new(array.stored_elements(), codec)?;
        let data_len =
            CompressionDescriptor::LEN + compressed.descriptor.compressed_length as usize;
        out.with_little_endian(true, |out| {
            write_header(out, array, DataType::Compressed, data_len)
        })?;
        out.write_all(&compressed.descriptor.to_bytes(true))?;
        compressed.write_payload(out)
    })
}

#[inline]
fn write_header(
    out: &mut DataOutput<'_>,
    array: &NdArray,
    stated_type: DataType,
    data_len: usize,
) -> Result<()> {
    let shape_info = array.layout().plain_shape_info();
    let len = 8 + 8 * shape_info.word_count() + data_len;
    if len > i32::MAX as usize {
        let message = format!("{len} bytes are over BinarySerde's 2 GiB; use the stream form");
        return Err(Error::new(ErrorKind::InvalidValue, message));
    }
    out.reserve(len)?;
    out.write_int(array.shape().len() as i32)?;
    out.write_int(stated_type as i32)?;
    shape_info.for_each_word(Some(array.data_type()), |word| out.write_long(word))
}
