//! The two variable-length integers: Hadoop's, and the seven-bit one.

use super::{DataOutput, Source};
use crate::error::{Fault, Result};

/// Values from here to 127 are their own byte; lower first bytes give a sign and a size.
const LEAST_SINGLE: i8 = -112;
const NEGATIVE_BASE: i8 = -120;

#[inline]
pub(super) fn write_vlong(out: &mut DataOutput<'_>, value: i64) -> Result<()> {
    if let Ok(single @ LEAST_SINGLE..) = i8::try_from(value) {
        return out.put(&single.to_be_bytes());
    }
    let (base, magnitude) = if value < 0 { (NEGATIVE_BASE, !value) } else { (LEAST_SINGLE, value) };
    let unused = magnitude.leading_zeros() as usize / 8;
    out.put(&(base - (8 - unused) as i8).to_be_bytes())?;
    magnitude.to_be_bytes()[unused..].iter().try_for_each(|&byte| out.put(&[byte]))
}

/// Like Hadoop, this accepts padded forms and lets eight bytes wrap.
#[inline]
pub(crate) fn read_vlong<'de>(source: &mut impl Source<'de>) -> Result<i64> {
    let first: i8 = source.number()?;
    if first >= LEAST_SINGLE {
        return Ok(first.into());
    }
    let negative = first < NEGATIVE_BASE;
    let size = if negative { NEGATIVE_BASE } else { LEAST_SINGLE } - first;
    let bytes = source.bytes(size as usize)?.get();
    let magnitude = bytes.iter().fold(0, |value, &byte| value << 8 | i64::from(byte));
    Ok(if negative { !magnitude } else { magnitude })
}

#[inline]
pub(super) fn write_varint(out: &mut DataOutput<'_>, mut value: u64) -> Result<()> {
    while value >= 0x80 {
        out.put(&[value as u8 | 0x80])?;
        value >>= 7;
    }
    out.put(&[value as u8])
}

#[inline]
pub(crate) fn read_varint<'de, S: Source<'de>>(source: &mut S, bits: u32) -> Result<u64> {
    let (start, mut value, mut shift) = (source.position(), 0, 0);
    loop {
        let byte: u8 = source.number()?;
        // The last byte that can count has room for neither more bits nor a continuation.
        if bits - shift < 8 && byte >> (bits - shift) != 0 {
            return Err(S::fault(Fault::VarintOverflow(bits), start));
        }
        value |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Ok(value);
        }
        shift += 7;
    }
}
