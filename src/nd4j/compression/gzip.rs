//! GZIP: a gzip stream around one whole buffer, header included.

use flate2::Compression;
use flate2::bufread::GzDecoder;
use flate2::write::GzEncoder;

use super::Expected;
use crate::io::{DataInput, DataOutput};
use crate::nd4j::buffer::{self, BufferHeader};
use crate::nd4j::limits::TRUSTED_INFLATION;
use crate::nd4j::{DataType, Elements};
use crate::{Error, Result};

impl Expected {
    fn byte_len(self) -> usize {
        self.count * self.data_type.size().unwrap_or(0)
    }
}

/// `stated` is `Unknown` in old releases, and then the buffer inside has the last word.
pub(super) fn decode(payload: &[u8], expected: Expected, stated: DataType) -> Result<Elements> {
    let mut decoder = GzDecoder::new(payload);
    let trusted = expected.byte_len() as u64 / TRUSTED_INFLATION <= payload.len() as u64;
    // Offsets into the inflated bytes would mean nothing in the file, so only the message is kept.
    let elements = inflate(&mut decoder, expected, stated, trusted)
        .map_err(|error| Error::invalid_data(format!("GZIP payload: {}", error.message())))?;
    match decoder.into_inner().len() {
        0 => Ok(elements),
        left => Err(Error::invalid_data(format!("{left} bytes follow a payload's gzip stream"))),
    }
}

fn inflate(
    decoder: &mut GzDecoder<&[u8]>,
    expected: Expected,
    stated: DataType,
    size_is_trusted: bool,
) -> Result<Elements> {
    let input = &mut DataInput::from_reader(decoder);
    let mode_len = input.read_unsigned_short()?;
    let BufferHeader { count, data_type, .. } =
        BufferHeader::read(input, mode_len, expected.count > 0)?;
    let type_agrees = data_type == expected.data_type
        || (stated == DataType::Unknown && data_type.size() == expected.data_type.size());
    if count != expected.count || !type_agrees {
        return Err(Error::invalid_data(format!(
            "it holds {count} {data_type} elements, not the stated {} {}",
            expected.count, expected.data_type,
        )));
    }

    let mut input = DataInput::from_reader(decoder);
    if size_is_trusted {
        input = input.with_len(expected.byte_len() as u64);
    }
    let elements = Elements::read(&mut input, data_type, count)?;
    // Reading on to the end also has the checksum verified.
    match DataInput::from_reader(decoder).read_byte_or_end()? {
        None => Ok(elements),
        Some(_) => Err(Error::invalid_data(format!(
            "it inflates past its stated size of {} bytes",
            expected.byte_len()
        ))),
    }
}

pub(super) fn encode(elements: &Elements) -> Result<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    DataOutput::to_writer(&mut encoder, |out| buffer::write(out, elements))?;
    Ok(encoder.finish()?)
}
