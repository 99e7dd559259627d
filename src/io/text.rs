//! Strings, in the three encodings that Java code uses.

use alloc::borrow::Cow;
use alloc::string::String;

use serde::de::Visitor;

use super::{Count, DataOutput, Lent, Source};

use crate::config::NumberStyle;
use crate::error::{Error, Fault, Result};
use crate::mutf8::{self, JavaString};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Text {
    /// `writeUTF`'s body; the count is of bytes.
    Modified,
    /// `getBytes(UTF_8)`; the count is of bytes.
    Standard,
    /// `writeChars`; the count is of UTF-16 units.
    Chars,
}

/// A string that has been read, as cheaply as its bytes allowed.
pub(crate) enum Str<'de, 's> {
    Input(&'de str),
    Copy(&'s str),
    Decoded(String),
}

impl<'de> Str<'de, '_> {
    #[inline]
    pub(crate) fn into_cow(self) -> Cow<'de, str> {
        match self {
            Self::Input(text) => Cow::Borrowed(text),
            Self::Copy(text) => Cow::Owned(text.into()),
            Self::Decoded(text) => Cow::Owned(text),
        }
    }

    /// The text, if it is part of the input.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn borrowed(&self) -> Option<&'de str> {
        if let Self::Input(text) = self { Some(text) } else { None }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn as_str(&self) -> &str {
        match self {
            Self::Input(text) => text,
            Self::Copy(text) => text,
            Self::Decoded(text) => text,
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn visit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self {
            Self::Input(text) => visitor.visit_borrowed_str(text),
            Self::Copy(text) => visitor.visit_str(text),
            Self::Decoded(text) => visitor.visit_string(text).map_err(advise_on_borrowing),
        }
    }
}

#[cold]
fn advise_on_borrowing(error: Error) -> Error {
    if !error.message().ends_with("expected a borrowed string") {
        return error;
    }
    error.with_remedy("these bytes have to be decoded, so use `Cow<str>` or `String`")
}

impl Text {
    /// What the count in front of `text` says.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn len(self, text: &str) -> usize {
        match self {
            Self::Modified => mutf8::encoded_len(text),
            Self::Standard => text.len(),
            Self::Chars if mutf8::is_short_ascii(text.as_bytes()) => text.len(),
            Self::Chars => text.encode_utf16().count(),
        }
    }

    /// Writes `text` with `count` in front.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn write(
        self,
        out: &mut DataOutput<'_>,
        count: Count,
        text: &str,
        style: NumberStyle,
    ) -> Result<()> {
        if (self, count) == (Self::Modified, Count::UTF) {
            return write_utf(out, text, style);
        }
        let len = self.len(text);
        count.write(out, len, style)?;
        match self {
            Self::Modified => out.put_modified_utf8(text, len),
            Self::Standard => out.put_utf8(text),
            // Only ASCII has a unit for each byte.
            Self::Chars if len == text.len() => {
                text.bytes().try_for_each(|byte| out.write_styled(u16::from(byte), style))
            }
            Self::Chars => out.write_chars(text),
        }
    }

    /// Reads `count`, and gives `visitor` the string after it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn visit_counted<'de, S: Source<'de>, V: Visitor<'de>>(
        self,
        source: &mut S,
        count: Count,
        visitor: V,
    ) -> Result<V::Value> {
        if !S::QUICK || (self, count) != (Self::Modified, Count::UTF) {
            let len = count.read(source)?;
            if self != Self::Chars
                && let Some(text) =
                    source.ahead().first_chunk().and_then(|ahead| mutf8::ascii_start(ahead, len))
            {
                return source.bytes(len).and_then(|_| visitor.visit_borrowed_str(text));
            }
            return self.visit(source, len, visitor);
        }
        let ahead = source.ahead();
        if let Some(text) = short_ascii_utf(ahead).or_else(|| borrow_utf(ahead)) {
            source.bytes(2 + text.len())?;
            return visitor.visit_borrowed_str(text);
        }
        visit_decoded_utf(source, visitor)
    }

    /// Gives `visitor` the string whose count said `len`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn visit<'de, S: Source<'de>, V: Visitor<'de>>(
        self,
        source: &mut S,
        len: usize,
        visitor: V,
    ) -> Result<V::Value> {
        if !S::OBSERVED {
            return self.read(source, len)?.visit(visitor);
        }
        let text = self.read(source, len)?.into_cow();
        source.note(format_args!("{text:?}"));
        match text {
            Cow::Borrowed(text) => Str::Input(text),
            Cow::Owned(text) => Str::Decoded(text),
        }
        .visit(visitor)
    }

    /// Reads the body of a string whose count said `len`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn read<'de, 's, S: Source<'de>>(
        self,
        source: &'s mut S,
        len: usize,
    ) -> Result<Str<'de, 's>>
    where
        'de: 's,
    {
        let start = source.position();
        if self == Self::Chars {
            let little_endian = source.little_endian();
            let text = decode_utf16(source.bytes(len.saturating_mul(2))?.get(), little_endian);
            return text.map(Str::Decoded).ok_or_else(|| S::fault(Fault::InvalidUtf16, start));
        }
        let body = match source.bytes(len)? {
            Lent::Input(body) => match mutf8::as_str(body) {
                Some(text) => return Ok(Str::Input(text)),
                None => Lent::Input(body),
            },
            Lent::Copy(body) => match mutf8::as_str(body) {
                Some(text) => return Ok(Str::Copy(text)),
                None => Lent::Copy(body),
            },
        };
        match (self, body) {
            (Self::Modified, body) => decode(body.get(), start).map(Str::Decoded),
            (_, Lent::Input(body)) => validate(body, start).map(Str::Input),
            (_, Lent::Copy(body)) => validate(body, start).map(Str::Copy),
        }
    }
}

/// The `writeUTF` string at the start of `input`, if it is short ASCII with enough bytes behind it.
#[cfg_attr(not(debug_assertions), inline(always))]
fn short_ascii_utf(input: &[u8]) -> Option<&str> {
    // Each string's place depends on the length before it. One byte is ready sooner than two.
    let [0, len, rest @ ..] = input.first_chunk::<{ 2 + mutf8::SHORT }>()? else { return None };
    mutf8::ascii_start(rest, usize::from(*len))
}

/// The `writeUTF` string at the start of `input`, if it needs no decoding.
#[inline(never)]
fn borrow_utf(input: &[u8]) -> Option<&str> {
    let (&len, rest) = input.split_first_chunk()?;
    mutf8::as_str(rest.get(..u16::from_be_bytes(len).into())?)
}

/// For a string that could not be borrowed. Out of line, so that a string's `deserialize` is small
/// enough to be inlined.
#[inline(never)]
fn visit_decoded_utf<'de, V: Visitor<'de>>(
    source: &mut impl Source<'de>,
    visitor: V,
) -> Result<V::Value> {
    let (len, start) = (Count::UTF.read(source)?, source.position());
    Str::Decoded(decode(source.bytes(len)?.get(), start)?).visit(visitor)
}

#[inline(never)]
fn decode_utf16(body: &[u8], little_endian: bool) -> Option<String> {
    let unit =
        |&pair| if little_endian { u16::from_le_bytes(pair) } else { u16::from_be_bytes(pair) };
    let mut text = String::with_capacity(body.len() / 2);
    for character in char::decode_utf16(body.as_chunks().0.iter().map(unit)) {
        text.push(character.ok()?);
    }
    Some(text)
}

#[inline(never)]
fn validate(body: &[u8], start: u64) -> Result<&str> {
    simdutf8::compat::from_utf8(body)
        .map_err(|error| Fault::InvalidUtf8.at(start + error.valid_up_to() as u64))
}

#[inline(never)]
fn decode(body: &[u8], start: u64) -> Result<String> {
    mutf8::decode(body).map_err(|fault| locate(fault, start))
}

fn locate(fault: mutf8::Fault, start: u64) -> Error {
    match fault {
        mutf8::Fault::Malformed { at } => Fault::MalformedUtf.at(start + at as u64),
        mutf8::Fault::LoneSurrogate { at } => Fault::LoneSurrogate.at(start + at as u64),
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn write_utf(out: &mut DataOutput<'_>, text: &str, style: NumberStyle) -> Result<()> {
    #[inline(never)]
    fn measure_and_write(out: &mut DataOutput<'_>, text: &str) -> Result<()> {
        let len = text.len() + mutf8::growth(text.as_bytes());
        write_utf_count(out, len)?;
        if len == text.len() { out.put_utf8(text) } else { out.put_modified_utf8(text, len) }
    }

    if let Ok(len) = u16::try_from(text.len()) {
        let count = if style.little_endian { len.to_le_bytes() } else { len.to_be_bytes() };
        if out.put_unchanged_utf(count, text) {
            return Ok(());
        }
    }
    measure_and_write(out, text)
}

/// [`write_utf`] for an output that only measures.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn count_utf(out: &mut DataOutput<'_>, text: &str) -> Result<()> {
    let len = mutf8::encoded_len(text);
    u16::try_from(len)
        .map(|_| out.count_only(size_of::<u16>() + len))
        .map_err(|_| Fault::StringTooLong(len).into())
}

fn write_utf_count(out: &mut DataOutput<'_>, len: usize) -> Result<()> {
    let count = u16::try_from(len).map_err(|_| Fault::StringTooLong(len).at(out.position()))?;
    out.write_unsigned_short(count)
}

pub(super) fn write_java_string(out: &mut DataOutput<'_>, text: &JavaString) -> Result<()> {
    let body = mutf8::encode_units(text.units());
    write_utf_count(out, body.len())?;
    out.write_all(&body)
}

pub(super) fn read_java_string<'de>(source: &mut impl Source<'de>) -> Result<JavaString> {
    let len = Count::UTF.read(source)?;
    let start = source.position();
    mutf8::decode_units(source.bytes(len)?.get())
        .map(JavaString::from)
        .map_err(|fault| locate(fault, start))
}
