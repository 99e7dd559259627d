//! `org.nd4j.linalg.compression.CompressionDescriptor` and its enums.

use serde_derive::{Deserialize, Serialize};

use crate::nd4j::DataType;
use crate::{Config, Error, ErrorKind, Result};

/// ND4J's `CompressionType`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum CompressionType {
    /// Decompression gives back the same elements.
    Lossless,
    /// Decompression gives elements near the original ones.
    Lossy,
}

/// ND4J's `CompressionAlgorithm`: the algorithms that a descriptor can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum CompressionAlgorithm {
    /// An 8-bit float for each element.
    Float8,
    /// A half-precision float for each element.
    Float16,
    /// A gzip stream.
    Gzip,
    /// An `i8` for each element.
    Int8,
    /// An `i16` for each element.
    Int16,
    /// The elements, unchanged.
    Noop,
    /// A `u8` for each element. ND4J spells it `UNIT8`.
    #[serde(rename = "UNIT8")]
    UInt8,
    /// A compressor of the application's own.
    Custom,
}

/// What ND4J records about a compressed buffer.
///
/// The bytes are the fields in order: two `i32` ordinals, four `i64` and an `i32` ordinal. Through
/// serde they are big-endian. ND4J's own `toByteBuffer` uses the machine's order, and so do
/// [`to_native_bytes`](Self::to_native_bytes) and [`from_native_bytes`](Self::from_native_bytes).
///
/// ```
/// use serde_dataoutput::nd4j::{CompressionAlgorithm, CompressionDescriptor, DataType};
///
/// let descriptor = CompressionDescriptor::new(DataType::Float, 6, CompressionAlgorithm::Float16)?;
/// assert_eq!((descriptor.original_length, descriptor.compressed_length), (24, 12));
/// assert_eq!(serde_dataoutput::to_vec(&descriptor)?.len(), 44);
///
/// let for_nd4j = descriptor.to_native_bytes();
/// assert_eq!(CompressionDescriptor::from_native_bytes(&for_nd4j)?, descriptor);
/// # Ok::<(), serde_dataoutput::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CompressionDescriptor {
    /// Whether the algorithm keeps every value.
    pub compression_type: CompressionType,
    /// How the payload was made.
    pub compression_algorithm: CompressionAlgorithm,
    /// Bytes before compression.
    pub original_length: i64,
    /// Bytes in the payload.
    pub compressed_length: i64,
    /// Elements in the buffer.
    pub number_of_elements: i64,
    /// Bytes in one element before compression.
    pub original_element_size: i64,
    /// The element type before compression. Releases up to 1.0.0-beta3 do not store it, and theirs
    /// reads as [`DataType::Unknown`].
    pub original_data_type: DataType,
}

const NATIVE_IS_LITTLE: bool = cfg!(target_endian = "little");

impl CompressionDescriptor {
    /// Bytes in a descriptor.
    pub const LEN: usize = 44;
    /// Bytes in a descriptor of ND4J 0.7.0 to 1.0.0-beta3, which ends before the data type.
    pub const OLD_LEN: usize = 40;

    /// Describes `count` elements of `data_type` under `algorithm`.
    ///
    /// `compressed_length` is 0 for `Gzip` and `Custom`, whose payloads have no fixed size: set it
    /// once the payload exists. `Custom` is taken to be lossless.
    ///
    /// # Errors
    ///
    /// `InvalidValue` if the type has no fixed size, or a length does not fit an `i64`.
    pub fn new(data_type: DataType, count: u64, algorithm: CompressionAlgorithm) -> Result<Self> {
        use CompressionAlgorithm::*;
        let invalid = |message| Error::new(ErrorKind::InvalidValue, message);
        let size = data_type
            .size()
            .ok_or_else(|| invalid(format!("{data_type} elements have no fixed size")))?
            as i64;
        let times_count = |size: i64| {
            i64::try_from(count).ok().and_then(|count| count.checked_mul(size)).ok_or_else(|| {
                invalid(format!("{count} {data_type} elements take more than 2^63 bytes"))
            })
        };
        let (compression_type, compressed_size) = match algorithm {
            Float8 | Int8 | UInt8 => (CompressionType::Lossy, 1),
            Float16 | Int16 => (CompressionType::Lossy, 2),
            Noop => (CompressionType::Lossless, size),
            Gzip | Custom => (CompressionType::Lossless, 0),
        };
        Ok(Self {
            compression_type,
            compression_algorithm: algorithm,
            original_length: times_count(size)?,
            compressed_length: times_count(compressed_size)?,
            number_of_elements: times_count(1)?,
            original_element_size: size,
            original_data_type: data_type,
        })
    }

    /// The bytes that ND4J's `toByteBuffer` gives on this machine.
    pub fn to_native_bytes(&self) -> [u8; Self::LEN] {
        self.to_bytes(NATIVE_IS_LITTLE)
    }

    /// Reads what ND4J's `toByteBuffer` gave on this kind of machine: 44 bytes, or the older 40.
    ///
    /// # Errors
    ///
    /// `UnexpectedEnd` or `TrailingBytes` for any other length, and an error that names the field
    /// for an ordinal out of range.
    pub fn from_native_bytes(bytes: &[u8]) -> Result<Self> {
        Self::from_bytes(bytes, NATIVE_IS_LITTLE)
    }

    pub(in crate::nd4j) fn to_bytes(self, little_endian: bool) -> [u8; Self::LEN] {
        let mut bytes = [0; Self::LEN];
        let config = Config::new().little_endian(little_endian);
        config.to_slice(&mut bytes, &self).expect("the fields take 44 bytes");
        bytes
    }

    pub(in crate::nd4j) fn from_bytes(bytes: &[u8], little_endian: bool) -> Result<Self> {
        let config = Config::new().little_endian(little_endian);
        if bytes.len() != Self::OLD_LEN {
            return config.from_slice(bytes);
        }
        let mut completed = [0; Self::LEN];
        let (old, data_type) = completed.split_at_mut(Self::OLD_LEN);
        old.copy_from_slice(bytes);
        config.to_slice(data_type, &DataType::Unknown)?;
        config.from_slice(&completed)
    }
}
