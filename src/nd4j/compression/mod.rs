//! Compressed buffers, which the stream form and BinarySerde share.

mod descriptor;
#[cfg(feature = "gzip")]
mod gzip;
mod lossy;
mod threshold;

use std::fmt;

pub use descriptor::{CompressionAlgorithm, CompressionDescriptor, CompressionType};

use super::limits::MAX_DECOMPRESSED_BYTES;
use super::{DataType, Elements, Layout};
use crate::io::{DataInput, DataOutput};
use crate::{Error, ErrorKind, Result};

/// One of ND4J's compressors. All are decoded; `Gzip`, `Noop` and `Float16` are also encoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Codec {
    /// Lossless. Needs the `gzip` feature.
    Gzip,
    /// The elements, unchanged.
    Noop,
    /// A half-precision float for each element. ND4J dropped this compressor after 1.0.0-beta3.
    Float16,
    /// An 8-bit float for each element.
    Float8,
    /// Each element cut to an `i8`.
    Int8,
    /// Each element cut to a `u8`.
    UInt8,
    /// Each element cut to an `i16`.
    Int16,
    /// The sign of each element that passed a threshold.
    Threshold,
}

/// Each codec with its name in the stream form and in a descriptor, in the order of the enum.
const CODECS: [(Codec, &str, Option<CompressionAlgorithm>); 8] = [
    (Codec::Gzip, "GZIP", Some(CompressionAlgorithm::Gzip)),
    (Codec::Noop, "NOOP", Some(CompressionAlgorithm::Noop)),
    (Codec::Float16, "FLOAT16", Some(CompressionAlgorithm::Float16)),
    (Codec::Float8, "FLOAT8", Some(CompressionAlgorithm::Float8)),
    (Codec::Int8, "INT8", Some(CompressionAlgorithm::Int8)),
    (Codec::UInt8, "UINT8", Some(CompressionAlgorithm::UInt8)),
    (Codec::Int16, "INT16", Some(CompressionAlgorithm::Int16)),
    (Codec::Threshold, "THRESHOLD", None),
];

impl Codec {
    /// ND4J's name for it, such as `GZIP`.
    pub fn name(self) -> &'static str {
        CODECS[self as usize].1
    }

    /// ND4J looks its compressors up without regard to case.
    pub(super) fn from_name(name: &[u8]) -> Option<Self> {
        CODECS.iter().find(|row| row.1.as_bytes().eq_ignore_ascii_case(name)).map(|row| row.0)
    }

    pub(super) fn from_algorithm(algorithm: CompressionAlgorithm) -> Option<Self> {
        CODECS.iter().find(|row| row.2 == Some(algorithm)).map(|row| row.0)
    }
}

impl fmt::Display for Codec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// What a form states ahead of a compressed payload.
pub(super) struct PayloadHeader {
    pub(super) codec: Codec,
    pub(super) compressed_length: i64,
    pub(super) original_length: i64,
    pub(super) number_of_elements: i64,
    /// `Unknown` up to 1.0.0-beta3.
    pub(super) original_data_type: DataType,
}

/// The elements that a payload must decode to.
#[derive(Clone, Copy)]
struct Expected {
    data_type: DataType,
    count: usize,
}

impl PayloadHeader {
    /// Reads the payload and decodes the elements of an array with this layout.
    pub(super) fn decode(&self, input: &mut DataInput<'_>, layout: &Layout) -> Result<Elements> {
        let start = input.position();
        let (expected, payload_len) = self.check(layout).map_err(|error| error.at(start))?;
        if self.codec == Codec::Noop {
            let Expected { data_type, count } = expected;
            return input.with_little_endian(true, |input| Elements::read(input, data_type, count));
        }
        let payload = input.read_slice(payload_len)?;
        let elements = match self.codec {
            Codec::Gzip => gzip::decode(payload, expected, self.original_data_type),
            Codec::Threshold => threshold::decode(payload, expected),
            lossy => lossy::decode(lossy, payload, expected),
        };
        elements.map_err(|error| error.at(start))
    }

    fn check(&self, layout: &Layout) -> Result<(Expected, usize)> {
        let &Self { codec, compressed_length, original_length, number_of_elements, .. } = self;
        let inconsistent = || {
            Error::invalid_data(format!(
                "a {codec} buffer states {number_of_elements} elements of type {} in \
                 {original_length} bytes, compressed to {compressed_length}",
                self.original_data_type,
            ))
        };
        let [Ok(payload_len), Ok(byte_len), Ok(count)] =
            [compressed_length, original_length, number_of_elements].map(usize::try_from)
        else {
            return Err(inconsistent());
        };
        layout.check_within(count, ErrorKind::InvalidData)?;
        layout.check_no_repeats("a compressed array")?;

        // Releases that state no type had only these three for the data of an array.
        let candidates = match self.original_data_type {
            DataType::Unknown => &[DataType::Float, DataType::Double, DataType::Half][..],
            ref stated => std::slice::from_ref(stated),
        };
        let fits = |data_type: &&DataType| {
            data_type.size().and_then(|size| size.checked_mul(count)) == Some(byte_len)
        };
        let data_type = *candidates.iter().find(fits).ok_or_else(inconsistent)?;

        match codec {
            // ND4J leaves the length of a NOOP payload at 0.
            Codec::Noop if payload_len != 0 && payload_len != byte_len => Err(inconsistent()),
            Codec::Gzip | Codec::Threshold if byte_len as u64 > MAX_DECOMPRESSED_BYTES => {
                Err(too_big_to_compress(codec, byte_len))
            }
            _ => Ok((Expected { data_type, count }, payload_len)),
        }
    }
}

fn too_big_to_compress(codec: Codec, byte_len: usize) -> Error {
    let message = format!(
        "a {codec} array of {byte_len} bytes is over the limit of {MAX_DECOMPRESSED_BYTES}"
    );
    Error::new(ErrorKind::LimitExceeded, message)
}

/// Elements that have been through a codec, ready to be written.
pub(super) struct Compressed<'a> {
    pub(super) descriptor: CompressionDescriptor,
    payload: Payload<'a>,
}

enum Payload<'a> {
    Bytes(Vec<u8>),
    LittleEndian(std::borrow::Cow<'a, Elements>),
}

impl<'a> Compressed<'a> {
    pub(super) fn new(elements: &'a Elements, codec: Codec) -> Result<Self> {
        use std::borrow::Cow;
        let describe = |algorithm| {
            CompressionDescriptor::new(elements.data_type(), elements.len() as u64, algorithm)
        };
        let (descriptor, payload) = match codec {
            Codec::Noop => (
                describe(CompressionAlgorithm::Noop)?,
                Payload::LittleEndian(Cow::Borrowed(elements)),
            ),
            Codec::Float16 => {
                let halves = Cow::Owned(lossy::to_halves(elements)?.into());
                (describe(CompressionAlgorithm::Float16)?, Payload::LittleEndian(halves))
            }
            Codec::Gzip if elements.byte_len() as u64 > MAX_DECOMPRESSED_BYTES => {
                return Err(too_big_to_compress(codec, elements.byte_len()));
            }
            Codec::Gzip => {
                let mut descriptor = describe(CompressionAlgorithm::Gzip)?;
                let bytes = gzip::encode(elements)?;
                descriptor.compressed_length = bytes.len() as i64;
                (descriptor, Payload::Bytes(bytes))
            }
            _ => {
                let message = format!("{codec} can only be read; write GZIP, NOOP or FLOAT16");
                return Err(Error::new(ErrorKind::Unsupported, message));
            }
        };
        Ok(Self { descriptor, payload })
    }

    pub(super) fn write_payload(&self, out: &mut DataOutput<'_>) -> Result<()> {
        match &self.payload {
            Payload::Bytes(bytes) => out.write_all(bytes),
            Payload::LittleEndian(elements) => {
                out.with_little_endian(true, |out| elements.write(out))
            }
        }
    }
}

#[cfg(not(feature = "gzip"))]
mod gzip {
    use super::{DataType, Elements, Error, ErrorKind, Expected, Result};

    pub(super) fn decode(_: &[u8], _: Expected, _: DataType) -> Result<Elements> {
        Err(feature_is_off())
    }

    pub(super) fn encode(_: &Elements) -> Result<Vec<u8>> {
        Err(feature_is_off())
    }

    fn feature_is_off() -> Error {
        Error::new(ErrorKind::Unsupported, "GZIP arrays need serde_dataoutput's `gzip` feature")
    }
}
