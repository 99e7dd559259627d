//! The codecs that store each element as one narrower little-endian number.

use half::f16;
use half::slice::HalfFloatSliceExt;

use super::{Codec, Expected};
use crate::io::DataInput;
use crate::nd4j::{DataType, Elements};
use crate::{Error, ErrorKind, Result};

pub(super) fn decode(codec: Codec, payload: &[u8], expected: Expected) -> Result<Elements> {
    let Expected { data_type, count } = expected;
    let width = if matches!(codec, Codec::Float16 | Codec::Int16) { 2 } else { 1 };
    if count.checked_mul(width) != Some(payload.len()) {
        let message = format!("a {codec} payload has {} bytes for {count} elements", payload.len());
        return Err(Error::invalid_data(message));
    }
    let (bytes, pairs) = (payload.iter().copied(), payload.as_chunks().0.iter().copied());
    match codec {
        Codec::Float16 => from_halves(payload, data_type),
        Codec::Int16 => widen(pairs.map(|pair| i16::from_le_bytes(pair).into()), data_type),
        Codec::Int8 => widen(bytes.map(|byte| (byte as i8).into()), data_type),
        Codec::UInt8 => widen(bytes.map(f32::from), data_type),
        _ => widen(bytes.map(|byte| FLOAT8[usize::from(byte)]), data_type),
    }
}

fn widen(values: impl Iterator<Item = f32>, data_type: DataType) -> Result<Elements> {
    Ok(match data_type {
        DataType::Float => Elements::Float(values.collect()),
        DataType::Double => Elements::Double(values.map(f64::from).collect()),
        DataType::Half => Elements::Half(values.map(f16::from_f32).collect()),
        _ => return Err(not_floating(data_type)),
    })
}

fn from_halves(payload: &[u8], data_type: DataType) -> Result<Elements> {
    let (mut input, count) = (DataInput::new(payload).little_endian(true), payload.len() / 2);
    Ok(match data_type {
        DataType::Float => convert_halves(input, count, <[f16]>::convert_to_f32_slice)?.into(),
        DataType::Double => convert_halves(input, count, <[f16]>::convert_to_f64_slice)?.into(),
        DataType::Half => Elements::Half(input.read_array(count)?),
        _ => return Err(not_floating(data_type)),
    })
}

/// Converts a piece at a time, since the payload may not be aligned for `f16`.
fn convert_halves<T: Copy + Default>(
    mut input: DataInput<'_>,
    count: usize,
    convert: fn(&[f16], &mut [T]),
) -> Result<Vec<T>> {
    const PIECE: usize = 1024;
    let (mut halves, mut converted) = ([f16::ZERO; PIECE], [T::default(); PIECE]);
    let mut all = Vec::with_capacity(count);
    while all.len() < count {
        let len = PIECE.min(count - all.len());
        input.read_into(&mut halves[..len])?;
        convert(&halves[..len], &mut converted[..len]);
        all.extend_from_slice(&converted[..len]);
    }
    Ok(all)
}

/// Rounds to half precision. A finite value that would become infinite is refused.
pub(super) fn to_halves(elements: &Elements) -> Result<Vec<f16>> {
    let mut halves = bytemuck::zeroed_vec::<f16>(elements.len());
    match elements {
        Elements::Float(floats) => halves.convert_from_f32_slice(floats),
        Elements::Double(doubles) => halves.convert_from_f64_slice(doubles),
        Elements::Half(same) => halves.copy_from_slice(same),
        _ => return Err(not_floating(elements.data_type())),
    }
    // No early exit, so that the usual case is vectorised.
    if !halves.iter().fold(false, |any, half| any | half.is_infinite()) {
        return Ok(halves);
    }
    for (position, _) in halves.iter().enumerate().filter(|(_, half)| half.is_infinite()) {
        if let Some(value) = elements.get_f64(position).filter(|value| value.is_finite()) {
            let message = format!("{value} is too large for FLOAT16, which ends at 65504");
            return Err(Error::new(ErrorKind::InvalidValue, message).in_element(position));
        }
    }
    Ok(halves)
}

pub(super) fn not_floating(data_type: DataType) -> Error {
    let message = format!("lossy compression is for DOUBLE, FLOAT and HALF, not {data_type}");
    Error::new(ErrorKind::Unsupported, message)
}

/// The value of each FLOAT8: a sign, three bits of exponent with bias 3, and four of fraction.
const FLOAT8: [f32; 256] = {
    let mut values = [0.0; 256];
    let mut bits = 0;
    while bits < 128 {
        values[bits] = match (bits >> 4, bits & 15) {
            (0, fraction) => fraction as f32 / 64.0,
            (7, 0) => f32::INFINITY,
            (7, _) => f32::NAN,
            (exponent, fraction) => ((16 + fraction) << exponent) as f32 / 128.0,
        };
        values[bits + 128] = -values[bits];
        bits += 1;
    }
    values
};
