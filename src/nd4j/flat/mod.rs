//! `org.nd4j.graph.FlatArray`, and the FlatBuffers plumbing that graphs and UI logs share with it.

pub(super) mod build;
mod file;
pub(super) mod table;
mod view;

use std::borrow::Cow;

use flatbuffers::FlatBufferBuilder;
use serde::{Deserializer, Serializer};
use serde_derive::{Deserialize, Serialize};

pub(super) use file::{read_to_end, seek_to_pieces};
pub use view::FlatArrayView;
pub(super) use view::read_shape;

use super::{Generation, NdArray};
use crate::io::{DataInput, DataOutput, Writable};
use crate::{Result, with};

pub(super) mod slot {
    pub(in crate::nd4j) const SHAPE: usize = 0;
    pub(in crate::nd4j) const BUFFER: usize = 1;
    pub(in crate::nd4j) const DATA_TYPE: usize = 2;
    pub(in crate::nd4j) const BYTE_ORDER: usize = 3;
}

/// The byte order of a [`FlatArray`]'s elements.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ByteOrder {
    /// What ND4J's Java side writes.
    #[default]
    #[serde(rename = "BE")]
    BigEndian,
    /// What its C++ side writes.
    #[serde(rename = "LE")]
    LittleEndian,
}

/// The choices that decide a FlatArray's bytes.
#[derive(Clone, Copy, Debug, Default)]
struct Encoding {
    generation: Generation,
    byte_order: ByteOrder,
    /// The buffer holds `f32`s although the type is another. Only reading sets this.
    stored_as_floats: bool,
}

impl Encoding {
    /// Up to 1.0.0-beta3, Java made `f32`s of everything but doubles.
    #[inline]
    fn may_hold_floats(self) -> bool {
        self.generation != Generation::Current && self.byte_order == ByteOrder::BigEndian
    }
}

/// An array as SameDiff graphs and UI logs hold it: a FlatBuffers table.
///
/// | Slot | Field | Type |
/// |---|---|---|
/// | 0 | shape info | vector of `i64` (`i32` up to 1.0.0-beta) |
/// | 1 | buffer | vector of bytes; absent if the array is empty |
/// | 2 | element type | `i8` |
/// | 3 | byte order of the buffer | `i8` |
///
/// It remembers the generation and byte order that it was read in, and is written in them again.
/// [`FlatArrayView`] reads one without copying.
///
/// Through serde it is an `i32` count and then the FlatBuffer. Human-readable formats get its
/// `array`, `generation` and `byte_order`.
///
/// ```
/// use serde_dataoutput::nd4j::{FlatArray, NdArray};
///
/// let array = NdArray::new(&[2, 3], vec![1f32, 2., 3., 4., 5., 6.])?;
/// let bytes = FlatArray::new(array.clone()).to_bytes()?; // as INDArray.toFlatArray
/// assert_eq!(FlatArray::from_bytes(&bytes)?.into_array(), array);
/// # Ok::<(), serde_dataoutput::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct FlatArray {
    array: NdArray,
    encoding: Encoding,
}

impl FlatArray {
    /// Wraps an array, to be written as current Java releases write it.
    pub fn new(array: NdArray) -> Self {
        Self { array, encoding: Encoding::default() }
    }

    /// Has the shape written as `generation` writes it.
    #[must_use]
    pub fn with_generation(mut self, generation: Generation) -> Self {
        self.encoding.generation = generation;
        self.encoding.stored_as_floats &= self.encoding.may_hold_floats();
        self
    }

    /// Has the elements written in `byte_order`.
    ///
    /// Use little-endian to give `UINT16` or `BFLOAT16` to `Nd4j.createFromFlatArray`, which takes
    /// those two types as native whatever the array says, and so misreads its own.
    #[must_use]
    pub fn with_byte_order(mut self, byte_order: ByteOrder) -> Self {
        self.encoding.byte_order = byte_order;
        self.encoding.stored_as_floats &= self.encoding.may_hold_floats();
        self
    }

    /// Verifies and reads a FlatBuffer whose root is a FlatArray.
    ///
    /// # Errors
    ///
    /// Those of [`FlatArrayView::from_bytes`] and [`FlatArrayView::to_array`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::from_table(table::FlatBuffer::new(bytes).root()?)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn from_table(table: table::Table<'_, '_>) -> Result<Self> {
        FlatArrayView::from_table(table)?.into_owned()
    }

    /// The FlatBuffer.
    ///
    /// # Errors
    ///
    /// `InvalidValue` past a FlatBuffer's 2 GiB, and for what an old generation cannot express.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        DataOutput::append_to_vec(&mut bytes, |out| self.write_bytes(out))?;
        Ok(bytes)
    }

    /// As [`to_bytes`](Self::to_bytes), to any output.
    ///
    /// # Errors
    ///
    /// The same, and those of `out`.
    pub fn write_bytes(&self, out: &mut DataOutput<'_>) -> Result<()> {
        build::write_root(out, &self.array, self.encoding, |_, _| Ok(()))
    }

    pub(super) fn build(&self, builder: &mut FlatBufferBuilder<'_>) -> Result<build::BuiltTable> {
        build::build_nested(builder, &self.array, self.encoding)
    }

    /// The array.
    pub fn array(&self) -> &NdArray {
        &self.array
    }

    /// Gives up the array.
    pub fn into_array(self) -> NdArray {
        self.array
    }

    /// The releases that write this layout.
    pub fn generation(&self) -> Generation {
        self.encoding.generation
    }

    /// The byte order of the elements.
    pub fn byte_order(&self) -> ByteOrder {
        self.encoding.byte_order
    }
}

/// Writes `array` as [`FlatArray::new`] would have it, without taking it.
pub(super) fn write_borrowed(out: &mut DataOutput<'_>, array: &NdArray) -> Result<()> {
    build::write_root(out, array, Encoding::default(), |_, _| Ok(()))
}

/// Adds `array` to a larger FlatBuffer as [`FlatArray::new`] would have it, without taking it.
pub(super) fn build_borrowed(
    builder: &mut FlatBufferBuilder<'_>,
    array: &NdArray,
) -> Result<build::BuiltTable> {
    build::build_nested(builder, array, Encoding::default())
}

/// Reads an `i32` count and parses that many bytes.
pub(super) fn read_counted<T>(
    input: &mut DataInput<'_>,
    parse: impl FnOnce(&[u8]) -> Result<T>,
) -> Result<T> {
    let len = input.read_count()?;
    let start = input.position();
    parse(input.read_slice(len)?).map_err(|error| error.shifted(start))
}

impl From<NdArray> for FlatArray {
    fn from(array: NdArray) -> Self {
        Self::new(array)
    }
}

impl From<FlatArray> for NdArray {
    fn from(flat: FlatArray) -> Self {
        flat.array
    }
}

impl PartialEq for FlatArray {
    fn eq(&self, other: &Self) -> bool {
        (self.generation(), self.byte_order(), &self.array)
            == (other.generation(), other.byte_order(), &other.array)
    }
}

impl Writable for FlatArray {
    fn write(&self, out: &mut DataOutput<'_>) -> Result<()> {
        build::write_root(out, &self.array, self.encoding, |out, len| out.write_count(len))
    }

    fn read(input: &mut DataInput<'_>) -> Result<Self> {
        read_counted(input, Self::from_bytes)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "FlatArray")]
struct Readable<'a> {
    array: Cow<'a, NdArray>,
    #[serde(default)]
    generation: Generation,
    #[serde(default)]
    byte_order: ByteOrder,
}

impl serde::Serialize for FlatArray {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !serializer.is_human_readable() {
            return with::writable::serialize(self, serializer);
        }
        let Encoding { generation, byte_order, .. } = self.encoding;
        Readable { array: Cow::Borrowed(&self.array), generation, byte_order }.serialize(serializer)
    }
}

impl<'de> serde::Deserialize<'de> for FlatArray {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if !deserializer.is_human_readable() {
            return with::writable::deserialize(deserializer);
        }
        let Readable { array, generation, byte_order } = Readable::deserialize(deserializer)?;
        Ok(Self::new(array.into_owned()).with_generation(generation).with_byte_order(byte_order))
    }
}
