//! The stream form: `Nd4j.write`, `Nd4j.saveBinary` and the arrays in a model zip.
//!
//! It is what [`NdArray`] is through serde, so [`to_vec`](crate::to_vec),
//! [`from_slice`](crate::from_slice) and the rest apply. This module adds files, compression, and a
//! [`Reader`] and a [`Writer`] for arrays too big to hold.

mod header;
mod reader;
mod writer;

use std::path::Path;

use header::Header;
pub(super) use header::has_signature;
pub use reader::Reader;
pub use writer::Writer;

use super::buffer::{self, BufferHeader};
use super::compression::Compressed;
use super::{Codec, DataType, NdArray, file};
use crate::Result;
use crate::io::{DataInput, DataOutput, Writable};

/// Room for the two buffer headers, and for the shape info at the usual ranks.
const HEADER_ROOM: usize = 256;

impl Writable for NdArray {
    fn write(&self, out: &mut DataOutput<'_>) -> Result<()> {
        self.with_compact(|array| {
            out.reserve(HEADER_ROOM + array.stored_elements().byte_len())?;
            header::write_shape_buffer(out, array.layout(), array.data_type())?;
            buffer::write(out, array.stored_elements())
        })
    }

    fn read(input: &mut DataInput<'_>) -> Result<Self> {
        Header::read(input)?.read_array(input)
    }
}

/// Reads a file that `Nd4j.saveBinary` wrote, straight into the array's own memory.
///
/// ```
/// let array = serde_dataoutput::nd4j::stream::read_file("tests/vectors/nd4j/stream_float.bin")?;
/// assert_eq!(array.len(), 6);
/// # Ok::<(), serde_dataoutput::Error>(())
/// ```
///
/// # Errors
///
/// If the file cannot be read, or is not exactly one valid array.
pub fn read_file(path: impl AsRef<Path>) -> Result<NdArray> {
    file::read_whole(path.as_ref(), NdArray::read)
}

/// The bytes of `array` under `codec`, as `Nd4j.write` gives for a compressed array. They are read
/// like any others.
///
/// ```
/// use serde_dataoutput::nd4j::{Codec, NdArray, stream};
///
/// let bytes = stream::to_compressed_vec(&NdArray::vector(vec![0.5f32, 0.1]), Codec::Float16)?;
/// let back: NdArray = serde_dataoutput::from_slice(&bytes)?;
/// assert_eq!(back.into_vec::<f32>()?, [0.5, 0.099975586]);
/// # Ok::<(), serde_dataoutput::Error>(())
/// ```
///
/// # Errors
///
/// `Unsupported` for a codec that is only read or whose feature is off, and for `Float16` on
/// integers. `InvalidValue` for strings, and for a value too large for `Float16`.
pub fn to_compressed_vec(array: &NdArray, codec: Codec) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    DataOutput::append_to_vec(&mut bytes, |out| write_compressed(out, array, codec))?;
    Ok(bytes)
}

/// As [`to_compressed_vec`], to any output.
///
/// # Errors
///
/// The same, and those of `out`.
pub fn write_compressed(out: &mut DataOutput<'_>, array: &NdArray, codec: Codec) -> Result<()> {
    array.with_compact(|array| {
        let compressed = Compressed::new(array.stored_elements(), codec)?;
        let descriptor = compressed.descriptor;
        let payload_len = descriptor.compressed_length as usize;
        out.reserve(HEADER_ROOM + payload_len)?;
        header::write_shape_buffer(out, array.layout(), array.data_type())?;
        BufferHeader::write(out, payload_len, DataType::Compressed)?;
        out.write_utf(codec.name())?;
        out.write_long(descriptor.compressed_length)?;
        out.write_long(descriptor.original_length)?;
        out.write_long(descriptor.number_of_elements)?;
        out.write_int(descriptor.original_data_type as i32)?;
        compressed.write_payload(out)
    })
}
