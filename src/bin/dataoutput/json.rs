//! JSON that is exact, and safe to show on a terminal.

use std::io::{self, Write};

use serde::{Serialize, Serializer};
use serde_dataoutput::Result;
use serde_dataoutput::hadoop::{AnyWritable, Text};
use serde_dataoutput::nd4j::{Elements, RawString, UiHistogram};
use serde_dataoutput::systemds::Cell;
use serde_json::ser::Formatter;

use crate::number::{Number, Scalar, with_scalar};
use crate::terminal::is_active;

/// Writes `value` and a newline.
pub fn write_line(out: &mut impl Write, value: &(impl Serialize + ?Sized)) -> Result<()> {
    write(out, value)?;
    Ok(out.write_all(b"\n")?)
}

pub fn write(out: &mut impl Write, value: &(impl Serialize + ?Sized)) -> io::Result<()> {
    Ok(value.serialize(&mut serde_json::Serializer::with_formatter(out, Style))?)
}

pub fn to_string(value: &(impl Serialize + ?Sized)) -> Result<String> {
    let mut bytes = Vec::new();
    write(&mut bytes, value)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// Compact, with bytes as hexadecimal, and with escapes beyond the few that JSON demands.
struct Style;

impl Formatter for Style {
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        if text.bytes().fold(true, |plain, byte| plain & (byte < 0x7f)) {
            return out.write_all(text.as_bytes());
        }
        let mut written = 0;
        for (at, active) in text.char_indices().filter(|&(_, c)| is_active(c)) {
            write!(out, "{}\\u{:04x}", &text[written..at], u32::from(active))?;
            written = at + active.len_utf8();
        }
        out.write_all(&text.as_bytes()[written..])
    }

    fn write_byte_array<W: ?Sized + Write>(&mut self, out: &mut W, bytes: &[u8]) -> io::Result<()> {
        let mut digits = [0; 512];
        out.write_all(b"\"")?;
        for chunk in bytes.chunks(digits.len() / 2) {
            let digits = &mut digits[..2 * chunk.len()];
            hex::encode_to_slice(chunk, digits).map_err(io::Error::other)?;
            out.write_all(digits)?;
        }
        out.write_all(b"\"")
    }
}

/// A frame's cell. On its own it would give `null` for a NaN, as it does for no value.
pub struct FrameCell<'a>(pub Cell<'a>);

impl Serialize for FrameCell<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match Number::of_cell(self.0) {
            Some(number) => number.serialize(serializer),
            None => self.0.serialize(serializer),
        }
    }
}

pub struct Hex<'a>(pub &'a [u8]);

impl Serialize for Hex<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.0)
    }
}

/// One element of an array, or one cell of a frame, that outlives its source.
#[derive(Clone, serde_derive::Serialize)]
#[serde(untagged)]
pub enum Value {
    Null,
    Number(Number),
    /// A Hadoop `Text`, as that has a form for bytes that are not UTF-8.
    Text(AnyWritable),
}

impl Value {
    pub fn at(elements: &Elements, at: usize) -> Self {
        let value = with_scalar!(elements.data_type(), T => {
            elements.as_slice::<T>().map(|numbers| Self::Number(numbers[at].number()))
        }, else elements.as_slice::<RawString>().map(|strings| Self::text(strings[at].as_bytes())));
        value.unwrap_or(Self::Null)
    }

    pub fn of_cell(cell: Cell<'_>) -> Self {
        match (cell, Number::of_cell(cell)) {
            (_, Some(number)) => Self::Number(number),
            (Cell::Null, _) => Self::Null,
            (Cell::Boolean(value), _) => Self::Number(value.number()),
            _ => Self::text(cell.to_string()),
        }
    }

    fn text(text: impl Into<Text>) -> Self {
        Self::Text(text.into().into())
    }
}

#[derive(serde_derive::Serialize)]
pub struct Bin<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    bounds: Option<[Number; 2]>,
    value: Value,
}

pub fn bins(histogram: &UiHistogram) -> Vec<Bin<'_>> {
    let Some(y) = histogram.y() else { return Vec::new() };
    let bins =
        histogram.bins().zip(y.layout().positions(y.layout().order())).map(|(bin, at)| Bin {
            label: bin.label,
            bounds: bin.bounds.map(|(lower, upper)| [lower, upper].map(Number::Double)),
            value: Value::at(y.stored_elements(), at),
        });
    bins.collect()
}
