//! The elements of a string array, and the buffer that holds them.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::io::{DataInput, DataOutput};
use crate::{Error, Result};

/// One element of a string array: bytes that are meant to be UTF-8.
///
/// ND4J's Java side keeps only the low byte of each UTF-16 unit, so text beyond ASCII that it
/// stored is usually not valid. `Display` puts U+FFFD in place of such bytes.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RawString(Vec<u8>);

impl RawString {
    /// The stored bytes.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// The text, if the bytes are UTF-8.
    pub fn to_str(&self) -> Option<&str> {
        str::from_utf8(&self.0).ok()
    }
}

impl From<Vec<u8>> for RawString {
    fn from(bytes: Vec<u8>) -> Self {
        Self(bytes)
    }
}

impl From<String> for RawString {
    fn from(text: String) -> Self {
        Self(text.into())
    }
}

impl From<&str> for RawString {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl fmt::Display for RawString {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&String::from_utf8_lossy(&self.0))
    }
}

impl fmt::Debug for RawString {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.to_str() {
            Some(text) => text.fmt(f),
            None => write!(f, "b\"{}\"", self.0.escape_ascii()),
        }
    }
}

/// A string in human-readable formats, if it is UTF-8. Otherwise a sequence of bytes.
impl Serialize for RawString {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.to_str() {
            Some(text) if serializer.is_human_readable() => text.serialize(serializer),
            _ => self.0.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for RawString {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(serde_derive::Deserialize)]
        #[serde(untagged, expecting = "a string or a sequence of bytes")]
        enum Readable {
            Text(String),
            Bytes(Vec<u8>),
        }
        if !deserializer.is_human_readable() {
            return Vec::deserialize(deserializer).map(Self);
        }
        Ok(match Readable::deserialize(deserializer)? {
            Readable::Text(text) => text.into(),
            Readable::Bytes(bytes) => bytes.into(),
        })
    }
}

const OFFSET_SIZE: usize = 8;

/// The n + 1 offsets that come before the bytes of n strings. They are little-endian, whatever the
/// array says of its byte order.
#[derive(Clone, Copy)]
pub(in crate::nd4j) struct Offsets<'a> {
    words: &'a [[u8; OFFSET_SIZE]],
    big_endian: bool,
}

impl<'a> Offsets<'a> {
    /// Splits a buffer of `count` strings into its offsets and its text, and checks them.
    pub(in crate::nd4j) fn split(buffer: &'a [u8], count: usize) -> Result<(Self, &'a [u8])> {
        // Builds before 1.0.0-beta4 put the count where the first offset, 0, now is.
        let (buffer, big_endian) = match buffer.split_first_chunk() {
            Some((&first, rest)) if u64::from_be_bytes(first) == count as u64 => (rest, true),
            _ => (buffer, false),
        };
        let (words, text) = buffer.split_at_checked(Self::size(count)).ok_or_else(|| {
            let message = format!("{} bytes cannot hold {count} strings", buffer.len());
            Error::invalid_data(message)
        })?;
        let offsets = Self { words: words.as_chunks().0, big_endian };
        let text_len = offsets.check()?;
        if text_len > text.len() {
            let message = format!("strings of {text_len} bytes are stored in {}", text.len());
            return Err(Error::invalid_data(message));
        }
        Ok((offsets, text))
    }

    fn size(count: usize) -> usize {
        count.saturating_add(1).saturating_mul(OFFSET_SIZE)
    }

    fn at(self, index: usize) -> usize {
        let decode = if self.big_endian { u64::from_be_bytes } else { u64::from_le_bytes };
        usize::try_from(decode(self.words[index])).unwrap_or(usize::MAX)
    }

    /// Checks that the offsets rise from 0, and gives the last.
    fn check(self) -> Result<usize> {
        if self.at(0) != 0 || !(0..self.words.len()).map(|index| self.at(index)).is_sorted() {
            return Err(Error::invalid_data("the offsets of the strings do not rise from 0"));
        }
        Ok(self.at(self.words.len() - 1))
    }

    pub(in crate::nd4j) fn range(self, index: usize) -> Range<usize> {
        self.at(index)..self.at(index + 1)
    }

    pub(in crate::nd4j) fn strings(self, text: &[u8]) -> Vec<RawString> {
        (0..self.words.len() - 1).map(|index| RawString(text[self.range(index)].into())).collect()
    }
}

pub(super) fn read(input: &mut DataInput<'_>, count: usize) -> Result<Vec<RawString>> {
    if count == 0 {
        return Ok(Vec::new());
    }
    let start = input.position();
    let words = input.read_array::<u8>(Offsets::size(count))?;
    let offsets = Offsets { words: words.as_chunks().0, big_endian: false };
    let text_len = offsets.check().map_err(|error| error.at(start))?;
    Ok(offsets.strings(input.read_slice(text_len)?))
}

pub(super) fn write(out: &mut DataOutput<'_>, strings: &[RawString]) -> Result<()> {
    if strings.is_empty() {
        return Ok(());
    }
    let mut offset = 0u64;
    out.write_all(&offset.to_le_bytes())?;
    for string in strings {
        offset += string.0.len() as u64;
        out.write_all(&offset.to_le_bytes())?;
    }
    strings.iter().try_for_each(|string| out.write_all(&string.0))
}

pub(super) fn byte_len(strings: &[RawString]) -> usize {
    let text: usize = strings.iter().map(|string| string.0.len()).sum();
    if strings.is_empty() { 0 } else { Offsets::size(strings.len()) + text }
}
