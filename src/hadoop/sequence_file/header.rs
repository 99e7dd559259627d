//! The start of a SequenceFile.

use std::collections::BTreeMap;

use super::Codec;
use crate::hadoop::scalars::read_sixteen_bytes;
use crate::hadoop::text::write_text;
use crate::hadoop::{Text, Utf8};
use crate::io::{DataInput, DataOutput, Writable};
use crate::{Error, ErrorKind, Result};

const MAGIC: &[u8; 3] = b"SEQ";

// The version of the format that each part came with.
const WITH_SYNC: u8 = 2;
const WITH_COMPRESSION: u8 = 3;
const WITH_BLOCKS: u8 = 4;
const WITH_CODEC: u8 = 5;
const WITH_METADATA: u8 = 6;
const LATEST: u8 = WITH_METADATA;

/// Whether a file that starts with these bytes is a SequenceFile. Four bytes are enough.
///
/// ```
/// use serde_dataoutput::hadoop::sequence_file::is_sequence_file;
///
/// assert!(is_sequence_file(b"SEQ\x06\x19org.apache"));
/// assert!(!is_sequence_file(b"SEQUENCE,LENGTH"));
/// ```
pub fn is_sequence_file(first_bytes: &[u8]) -> bool {
    matches!(first_bytes.strip_prefix(MAGIC), Some([1..=LATEST, ..]))
}

/// What a file compresses, and with which codec.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Compression {
    /// Nothing.
    #[default]
    None,
    /// Each value on its own, and no key. This pays only for large values.
    Record(Codec),
    /// The keys and the values of many records together. This is the mode for small records.
    Block(Codec),
}

impl Compression {
    /// The codec, if there is one.
    pub fn codec(self) -> Option<Codec> {
        match self {
            Self::None => None,
            Self::Record(codec) | Self::Block(codec) => Some(codec),
        }
    }
}

/// The header of a SequenceFile.
///
/// The layout is `SEQ` and a version byte; the key class and the value class as `Text`; two flags
/// for the compression and, if there is any, the codec class; an i32 count of metadata pairs and
/// the pairs as `Text`; and the 16-byte sync value. Versions 2 to 6 are read, and 6 is written.
///
/// ```
/// use serde_dataoutput::hadoop::sequence_file::{Codec, Compression, Header};
/// use serde_dataoutput::hadoop::{LongWritable, Text};
///
/// let header = Header::new(LongWritable::CLASS, Text::CLASS)
///     .with_compression(Compression::Block(Codec::Snappy))
///     .with_metadata("source", "crawler");
/// assert_eq!(header.value_class(), "org.apache.hadoop.io.Text");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header {
    version: u8,
    key_class: String,
    value_class: String,
    compression: Compression,
    metadata: BTreeMap<Text, Text>,
    sync_value: [u8; 16],
}

impl Header {
    /// The header of an uncompressed file with a random sync value. Java loads the two classes by
    /// these names, which include the package.
    pub fn new(key_class: impl Into<String>, value_class: impl Into<String>) -> Self {
        Self {
            version: LATEST,
            key_class: key_class.into(),
            value_class: value_class.into(),
            compression: Compression::None,
            metadata: BTreeMap::new(),
            sync_value: fastrand::u128(..).to_be_bytes(),
        }
    }

    /// Sets the compression.
    #[must_use]
    pub fn with_compression(mut self, compression: Compression) -> Self {
        self.compression = compression;
        self
    }

    /// Sets one pair of the metadata.
    #[must_use]
    pub fn with_metadata(mut self, name: impl Into<Text>, value: impl Into<Text>) -> Self {
        self.metadata.insert(name.into(), value.into());
        self
    }

    /// Sets the sync value, to make a file reproducible. Readers of a byte range search for these
    /// bytes, so no record may contain them: choose them at random, once.
    #[must_use]
    pub fn with_sync_value(mut self, sync_value: [u8; 16]) -> Self {
        self.sync_value = sync_value;
        self
    }

    /// The version of the format.
    pub fn version(&self) -> u8 {
        self.version
    }

    /// The name of the Java class of the keys.
    pub fn key_class(&self) -> &str {
        &self.key_class
    }

    /// The name of the Java class of the values.
    pub fn value_class(&self) -> &str {
        &self.value_class
    }

    /// The compression mode and codec.
    pub fn compression(&self) -> Compression {
        self.compression
    }

    /// The names and values that the file's writer chose to attach.
    pub fn metadata(&self) -> &BTreeMap<Text, Text> {
        &self.metadata
    }

    /// The bytes that mark the places where a reader can start.
    pub fn sync_value(&self) -> [u8; 16] {
        self.sync_value
    }
}

impl Writable for Header {
    fn write(&self, out: &mut DataOutput<'_>) -> Result<()> {
        out.write_all(MAGIC)?;
        out.write_unsigned_byte(LATEST)?;
        write_text(out, self.key_class.as_bytes())?;
        write_text(out, self.value_class.as_bytes())?;
        out.write_boolean(self.compression != Compression::None)?;
        out.write_boolean(matches!(self.compression, Compression::Block(_)))?;
        if let Some(codec) = self.compression.codec() {
            write_text(out, codec.class_name().as_bytes())?;
        }
        out.write_count(self.metadata.len())?;
        for (name, value) in &self.metadata {
            name.write(out)?;
            value.write(out)?;
        }
        out.write_all(&self.sync_value)
    }

    fn read(input: &mut DataInput<'_>) -> Result<Self> {
        let version = read_version(input)?;
        Ok(Self {
            version,
            key_class: read_class(input, version).map_err(|e| e.in_field("key_class"))?,
            value_class: read_class(input, version).map_err(|e| e.in_field("value_class"))?,
            compression: read_compression(input, version).map_err(|e| e.in_field("compression"))?,
            metadata: read_metadata(input, version).map_err(|e| e.in_field("metadata"))?,
            sync_value: read_sixteen_bytes(input).map_err(|e| e.in_field("sync_value"))?,
        })
    }
}

fn read_version(input: &mut DataInput<'_>) -> Result<u8> {
    let offset = input.position();
    let mut start = [0; 4];
    input.read_into(&mut start).map_err(|error| error.in_field("magic"))?;
    let [magic @ .., version] = start;
    if magic != *MAGIC {
        let start = start.escape_ascii();
        let message = format!("not a SequenceFile: it starts with \"{start}\" and not \"SEQ\"");
        return Err(Error::invalid_data(message).at(offset));
    }
    if !(WITH_SYNC..=LATEST).contains(&version) {
        let message =
            format!("SequenceFile version {version} is not one of {WITH_SYNC} to {LATEST}");
        return Err(Error::new(ErrorKind::Unsupported, message).at(offset + 3));
    }
    Ok(version)
}

fn read_class(input: &mut DataInput<'_>, version: u8) -> Result<String> {
    if version < WITH_BLOCKS {
        return Ok(Utf8::read(input)?.0);
    }
    let offset = input.position();
    String::try_from(Text::read(input)?)
        .map_err(|_| Error::invalid_data("the class name is not UTF-8").at(offset))
}

fn read_compression(input: &mut DataInput<'_>, version: u8) -> Result<Compression> {
    let offset = input.position();
    let compressed = version >= WITH_COMPRESSION && input.read_boolean()?;
    let in_blocks = version >= WITH_BLOCKS && input.read_boolean()?;
    if !compressed {
        if in_blocks {
            return Err(Error::invalid_data("the file has blocks but no compression").at(offset));
        }
        return Ok(Compression::None);
    }
    let codec = if version >= WITH_CODEC {
        let offset = input.position();
        Codec::from_class_name(&read_class(input, version)?).map_err(|error| error.at(offset))?
    } else {
        Codec::Zlib
    };
    Ok(if in_blocks { Compression::Block(codec) } else { Compression::Record(codec) })
}

fn read_metadata(input: &mut DataInput<'_>, version: u8) -> Result<BTreeMap<Text, Text>> {
    let count = if version >= WITH_METADATA { input.read_count()? } else { 0 };
    let mut metadata = BTreeMap::new();
    for _ in 0..count {
        metadata.insert(Text::read(input)?, Text::read(input)?);
    }
    Ok(metadata)
}
