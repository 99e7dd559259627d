//! ND4J's `DataBuffer.write`: an allocation mode, a count and a type, and then the elements.

use super::{DataType, Elements, Generation};
use crate::io::{DataInput, DataOutput};
use crate::{Error, ErrorKind, Result};

const CURRENT_MODE: &str = "MIXED_DATA_TYPES";

/// Each allocation mode, with the generation that writes it.
const MODES: [(&str, Generation); 5] = [
    (CURRENT_MODE, Generation::Current),
    ("LONG_SHAPE", Generation::Beta2To3),
    ("JAVACPP", Generation::UpToBeta),
    ("DIRECT", Generation::UpToBeta),
    ("HEAP", Generation::UpToBeta),
];

/// The most bytes in the name of a mode, a type or a compressor, with room to spare.
const MAX_NAME_LEN: u16 = 64;

/// What comes before a buffer's elements.
#[derive(Clone, Copy)]
pub(super) struct BufferHeader {
    pub(super) generation: Generation,
    pub(super) count: usize,
    pub(super) data_type: DataType,
}

impl BufferHeader {
    /// Reads a header whose first two bytes, `mode_len`, have been read.
    /// `has_elements` says that the shape rules out an empty buffer.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn read(
        input: &mut DataInput<'_>,
        mode_len: u16,
        has_elements: bool,
    ) -> Result<Self> {
        let generation = read_name(input, mode_len, "allocation mode", mode_named)?;
        let count_at = input.position();
        let count = match generation {
            Generation::UpToBeta => match input.read_int()? {
                0 if has_elements => return Self::read_after_false_zero(input),
                count => count.into(),
            },
            _ => input.read_long()?,
        };
        let count = usize::try_from(count)
            .map_err(|_| Error::invalid_data(format!("a buffer has count {count}")).at(count_at))?;
        let type_len = input.read_unsigned_short()?;
        let data_type = read_name(input, type_len, "element type", DataType::from_name)?;
        Ok(Self { generation, count, data_type })
    }

    /// An old mode and a count of 0 come before elements in two cases. NOOP leaves its length at 0,
    /// and 1.0.0-beta2 could pair an old mode with a 64-bit count, of which this was the upper
    /// half.
    #[cold]
    fn read_after_false_zero(input: &mut DataInput<'_>) -> Result<Self> {
        let (lower_half, type_len) = (input.read_number::<u32>()?, input.read_unsigned_short()?);
        if (&lower_half.to_be_bytes(), &type_len.to_be_bytes()) == (b"\0\x0aCO", b"MP") {
            read_name(input, 6, "end of COMPRESSED", |rest| (rest == b"RESSED").then_some(()))?;
            let (generation, data_type) = (Generation::UpToBeta, DataType::Compressed);
            return Ok(Self { generation, count: 0, data_type });
        }
        let data_type = read_name(input, type_len, "element type", DataType::from_name)?;
        Ok(Self { generation: Generation::Beta2To3, count: lower_half as usize, data_type })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn write(out: &mut DataOutput<'_>, count: usize, data_type: DataType) -> Result<()> {
        if data_type == DataType::Utf8 {
            let message = "ND4J's stream form cannot hold strings; write a FlatArray";
            return Err(Error::new(ErrorKind::InvalidValue, message));
        }
        out.write_unsigned_short(CURRENT_MODE.len() as u16)?;
        out.write_all(CURRENT_MODE.as_bytes())?;
        out.write_long(count as i64)?;
        out.write_utf(data_type.name())
    }
}

/// Writes a whole buffer.
#[inline]
pub(super) fn write(out: &mut DataOutput<'_>, elements: &Elements) -> Result<()> {
    BufferHeader::write(out, elements.len(), elements.data_type())?;
    elements.write(out)
}

/// Whether `bytes` begin as a buffer does.
pub(super) fn has_signature(bytes: &[u8]) -> bool {
    let [0, len, rest @ ..] = bytes else { return false };
    rest.get(..usize::from(*len)).and_then(mode_named).is_some()
}

#[inline]
fn mode_named(name: &[u8]) -> Option<Generation> {
    MODES.iter().find(|(mode, _)| mode.as_bytes() == name).map(|&(_, generation)| generation)
}

/// Reads the `len` bytes of a `writeUTF` string and looks them up. All of ND4J's names are ASCII.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn read_name<T>(
    input: &mut DataInput<'_>,
    len: u16,
    what: &str,
    look_up: impl FnOnce(&[u8]) -> Option<T>,
) -> Result<T> {
    let start = input.position().saturating_sub(2);
    if len > MAX_NAME_LEN {
        let message = format!("expected an ND4J {what}, found a string of {len} bytes");
        return Err(Error::invalid_data(message).at(start));
    }
    let name = input.read_slice(len.into())?;
    look_up(name).ok_or_else(|| unknown_name(what, name).at(start))
}

#[cold]
fn unknown_name(what: &str, name: &[u8]) -> Error {
    Error::invalid_data(format!(
        "{:?} is not an ND4J {what} that can be read",
        String::from_utf8_lossy(name)
    ))
}
