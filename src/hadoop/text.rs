//! `Text`, and the `UTF8` class that it replaced.

use std::borrow::Cow;
use std::fmt;

use serde::de::{SeqAccess, Visitor};
use serde::{Deserializer, Serializer};
use serde_derive::{Deserialize, Serialize};

use super::class::Class;
use crate::io::{DataInput, DataOutput, Writable};
use crate::{Error, ErrorKind, Result, mutf8, with};

/// `Text`: a VInt length, then bytes that are meant to be standard UTF-8.
///
/// Hadoop never checks that they are, so real files hold other encodings too. This type keeps any
/// bytes. For a field that must be UTF-8, use a `String` with [`with::text`].
///
/// Human-readable formats get a string, or the bytes if they are not UTF-8.
///
/// ```
/// use serde_dataoutput::{from_slice, hadoop::Text, to_vec};
///
/// let latin1: Text = from_slice(b"\x04caf\xe9")?;
/// assert_eq!(latin1.as_str(), None);
/// assert_eq!(latin1.to_string_lossy(), "caf\u{fffd}");
/// assert_eq!(to_vec(&latin1)?, b"\x04caf\xe9");
/// # Ok::<(), serde_dataoutput::Error>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Text(TextBytes);

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct TextBytes(Vec<u8>);

impl Text {
    /// The name of the Java class.
    pub const CLASS: &'static str = Class::Text.name();

    /// The bytes, without their length.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0.0
    }

    /// The bytes, without their length.
    pub fn into_bytes(self) -> Vec<u8> {
        self.0.0
    }

    /// The string, if the bytes are UTF-8.
    pub fn as_str(&self) -> Option<&str> {
        as_utf8(self.as_bytes())
    }

    /// The string, with U+FFFD in place of whatever is not UTF-8.
    pub fn to_string_lossy(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(self.as_bytes())
    }
}

impl From<Vec<u8>> for Text {
    fn from(bytes: Vec<u8>) -> Self {
        Self(TextBytes(bytes))
    }
}

impl From<&[u8]> for Text {
    fn from(bytes: &[u8]) -> Self {
        bytes.to_vec().into()
    }
}

impl From<String> for Text {
    fn from(string: String) -> Self {
        string.into_bytes().into()
    }
}

impl From<&str> for Text {
    fn from(string: &str) -> Self {
        string.as_bytes().into()
    }
}

impl TryFrom<Text> for String {
    type Error = std::string::FromUtf8Error;

    fn try_from(text: Text) -> Result<Self, Self::Error> {
        Self::from_utf8(text.into_bytes())
    }
}

impl AsRef<[u8]> for Text {
    fn as_ref(&self) -> &[u8] {
        self.as_bytes()
    }
}

impl PartialEq<&str> for Text {
    fn eq(&self, other: &&str) -> bool {
        self.as_bytes() == other.as_bytes()
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.to_string_lossy())
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.as_str() {
            Some(string) => string.fmt(f),
            None => write!(f, "b\"{}\"", self.as_bytes().escape_ascii()),
        }
    }
}

impl Writable for Text {
    #[inline]
    fn write(&self, out: &mut DataOutput<'_>) -> Result<()> {
        self.0.write(out)
    }

    #[inline]
    fn read(input: &mut DataInput<'_>) -> Result<Self> {
        TextBytes::read(input).map(Self)
    }
}

impl Writable for TextBytes {
    #[inline]
    fn write(&self, out: &mut DataOutput<'_>) -> Result<()> {
        write_text(out, &self.0)
    }

    #[inline]
    fn read(input: &mut DataInput<'_>) -> Result<Self> {
        let len = read_vint_len(input)?;
        input.read_array(len).map(Self)
    }
}

impl serde::Serialize for TextBytes {
    #[inline]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !serializer.is_human_readable() {
            return with::writable::serialize(self, serializer);
        }
        match str::from_utf8(&self.0) {
            Ok(string) => serializer.serialize_str(string),
            Err(_) => serializer.serialize_bytes(&self.0),
        }
    }
}

impl<'de> serde::Deserialize<'de> for TextBytes {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            deserializer.deserialize_any(StringOrBytes)
        } else {
            with::writable::deserialize(deserializer)
        }
    }
}

struct StringOrBytes;

impl<'de> Visitor<'de> for StringOrBytes {
    type Value = TextBytes;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string or bytes")
    }

    fn visit_str<E: serde::de::Error>(self, string: &str) -> Result<TextBytes, E> {
        self.visit_bytes(string.as_bytes())
    }

    #[inline]
    fn visit_bytes<E: serde::de::Error>(self, bytes: &[u8]) -> Result<TextBytes, E> {
        Ok(TextBytes(bytes.to_vec()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, bytes: A) -> Result<TextBytes, A::Error> {
        serde::Deserialize::deserialize(serde::de::value::SeqAccessDeserializer::new(bytes))
            .map(TextBytes)
    }
}

#[inline(always)]
pub(super) fn as_utf8(bytes: &[u8]) -> Option<&str> {
    // Most text is the same in both kinds of UTF-8, and that check is much quicker on short strings.
    mutf8::as_str(bytes).or_else(|| simdutf8::basic::from_utf8(bytes).ok())
}

#[inline]
pub(super) fn write_text(out: &mut DataOutput<'_>, bytes: &[u8]) -> Result<()> {
    write_vint_len(out, bytes.len())?;
    out.write_all(bytes)
}

#[inline]
pub(super) fn write_vint_len(out: &mut DataOutput<'_>, len: usize) -> Result<()> {
    out.write_vlong(java_len(len)?.into())
}

#[cfg(feature = "sequence-file")]
#[inline(always)]
pub(super) fn push_vint_len(bytes: &mut Vec<u8>, len: usize) -> Result<()> {
    #[inline(never)]
    fn push_long(bytes: &mut Vec<u8>, len: usize) -> Result<()> {
        DataOutput::append_to_vec(bytes, |out| write_vint_len(out, len))
    }

    if len > i8::MAX as usize {
        return push_long(bytes, len);
    }
    bytes.push(len as u8);
    Ok(())
}

#[inline]
pub(super) fn read_vint_len(input: &mut DataInput<'_>) -> Result<usize> {
    let offset = input.position();
    let len = input.read_vint()?;
    usize::try_from(len).map_err(|_| negative_len(len).at(offset))
}

#[inline]
pub(super) fn java_len(len: usize) -> Result<i32> {
    i32::try_from(len).map_err(|_| {
        Error::new(ErrorKind::InvalidValue, format_args!("a length of {len} exceeds a Java int"))
    })
}

#[cold]
pub(super) fn negative_len(len: i32) -> Error {
    Error::invalid_data(format_args!("a length of {len} is negative"))
}

/// `UTF8`, the obsolete string class: `writeUTF`'s bytes, except that NUL is a plain zero.
///
/// Hadoop cuts a string that is too long; here more than 65,535 bytes are an error.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Utf8(pub String);

impl Utf8 {
    /// The name of the Java class.
    pub const CLASS: &'static str = Class::Utf8.name();
}

impl Writable for Utf8 {
    fn write(&self, out: &mut DataOutput<'_>) -> Result<()> {
        let mut bytes = Vec::new();
        DataOutput::append_to_vec(&mut bytes, |out| out.write_utf(&self.0))?;
        // The byte c0 only ever starts the two-byte NUL, c0 80.
        let mut pieces = bytes[2..].split(|&byte| byte == 0xc0);
        let mut body = pieces.next().unwrap_or_default().to_vec();
        for piece in pieces {
            body.push(0);
            body.extend_from_slice(&piece[1..]);
        }
        out.write_unsigned_short(body.len() as u16)?;
        out.write_all(&body)
    }

    fn read(input: &mut DataInput<'_>) -> Result<Self> {
        Ok(Self(input.read_utf()?.into_owned()))
    }
}

impl serde::Serialize for Utf8 {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.serialize_str(&self.0)
        } else {
            with::writable::serialize(self, serializer)
        }
    }
}

impl<'de> serde::Deserialize<'de> for Utf8 {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            serde::Deserialize::deserialize(deserializer).map(Self)
        } else {
            with::writable::deserialize(deserializer)
        }
    }
}
