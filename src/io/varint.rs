//! The two variable-length integers: Hadoop's, and the seven-bit one.

use core::hint::select_unpredictable;
use core::num::NonZero;

use super::{DataOutput, Source};
use crate::error::{Fault, Result};

/// Values from here to 127 are their own byte; lower first bytes give a sign and a size.
const LEAST_SINGLE: i8 = -112;
const NEGATIVE_BASE: i8 = -120;

#[inline]
pub(super) fn write_vlong(out: &mut DataOutput<'_>, value: i64) -> Result<()> {
    let is_single = (LEAST_SINGLE.into()..=i8::MAX.into()).contains(&value);
    let (base, magnitude) =
        select_unpredictable(value < 0, (NEGATIVE_BASE, !value), (LEAST_SINGLE, value));
    let size = 8 - magnitude.leading_zeros() as i8 / 8;
    let (first, size) = select_unpredictable(is_single, (value as i8, 0), (base - size, size));
    out.put_low_bytes(first as u8, magnitude as u64, size as usize)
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
    let ahead = source.ahead().first_chunk().copied().map(u64::from_be_bytes);
    let bytes = source.bytes(size as usize)?.get();
    let magnitude = match ahead {
        // No loop, whose length the processor could not predict.
        Some(word) => (word >> (64 - 8 * size)) as i64,
        None => bytes.iter().fold(0, |value, &byte| value << 8 | i64::from(byte)),
    };
    Ok(if negative { !magnitude } else { magnitude })
}

/// The top bit of each byte, which says that another follows.
const MORE: u64 = 0x8080_8080_8080_8080;

/// Moves each seven of the low 56 bits to a byte of their own, halving the groups three times.
#[cfg_attr(not(debug_assertions), inline(always))]
fn spread(value: u64) -> u64 {
    let halves = value & 0x0fff_ffff | (value & 0x00ff_ffff_f000_0000) << 4;
    let quarters = halves & 0x0000_3fff_0000_3fff | (halves & 0x0fff_c000_0fff_c000) << 2;
    quarters & 0x007f_007f_007f_007f | (quarters & 0x3f80_3f80_3f80_3f80) << 1
}

/// Undoes [`spread`].
#[cfg_attr(not(debug_assertions), inline(always))]
fn gather(groups: u64) -> u64 {
    let quarters = groups & 0x007f_007f_007f_007f | (groups & 0x7f00_7f00_7f00_7f00) >> 1;
    let halves = quarters & 0x0000_3fff_0000_3fff | (quarters & 0x3fff_0000_3fff_0000) >> 2;
    halves & 0x0fff_ffff | (halves & 0x0fff_ffff_0000_0000) >> 4
}

#[inline]
pub(super) fn write_varint(out: &mut DataOutput<'_>, value: u64) -> Result<()> {
    if value < 0x80 {
        return out.put(&[value as u8]);
    }
    let (groups, top) = (spread(value), (value >> 56) as u8);
    if top != 0 {
        out.put(&(groups | MORE).to_le_bytes())?;
        // The highest bit is both the ninth byte's flag and the whole of the tenth.
        return out.put_low_bytes(top, 1, (top >> 7).into());
    }
    let more = (groups | 1).ilog2() / 8;
    let bytes = groups | MORE & ((1 << (8 * more)) - 1);
    out.put_low_bytes(bytes as u8, bytes.swap_bytes() >> (56 - 8 * more), more as usize)
}

/// The value and length of the varint at the start of `bytes`, found without a loop. `None` if it
/// has more than 64 bits.
#[cfg_attr(not(debug_assertions), inline(always))]
fn whole_varint(&[ref word @ .., ninth, tenth]: &[u8; 10]) -> Option<(u64, usize)> {
    if word[0] < 0x80 {
        return Some((word[0].into(), 1));
    }
    let word = u64::from_le_bytes(*word);
    if let Some(ends) = NonZero::new(!word & MORE) {
        let last_bit = ends.trailing_zeros();
        return Some((gather(word & ((1 << last_bit) - 1)), last_bit as usize / 8 + 1));
    }
    let has_tenth = ninth >> 7;
    let tenth = tenth * has_tenth;
    let top = u64::from(ninth & 0x7f | tenth << 7);
    (tenth <= 1).then_some((gather(word) | top << 56, 9 + usize::from(has_tenth)))
}

#[inline]
pub(crate) fn read_varint<'de, S: Source<'de>>(source: &mut S, bits: u32) -> Result<u64> {
    if let Some((value, len)) = source.ahead().first_chunk().and_then(whole_varint)
        && (bits == u64::BITS || len <= 5 && value >> bits == 0)
    {
        return source.bytes(len).map(|_| value);
    }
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

#[cfg(test)]
mod tests {
    use super::{read_varint, read_vlong};
    use crate::config::Limits;
    use crate::io::{DataInput, QuickSlice, Source};

    #[test]
    fn looking_ahead_agrees_with_reading_byte_by_byte() {
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..20_000 {
            let bytes: [u8; 12] = core::array::from_fn(|_| {
                let more = u8::from(random.u8(..8) > 0) << 7;
                random.u8(..0x80) >> random.u8(..8) | more
            });
            macro_rules! both {
                ($read:expr) => {{
                    let (mut quick, mut plain) =
                        (QuickSlice::new(&bytes, Limits::DEFAULT), DataInput::new(&bytes));
                    let quickly = $read(&mut quick).ok().map(|value| (value, quick.remaining()));
                    assert_eq!(
                        quickly,
                        $read(&mut plain).ok().map(|value| (value, plain.remaining())),
                        "{bytes:02x?}"
                    );
                }};
            }
            both!(read_vlong);
            both!(|source| read_varint(source, 32));
            both!(|source| read_varint(source, 64));
        }
    }
}
