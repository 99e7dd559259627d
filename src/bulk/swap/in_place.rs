//! Numbers that are read to where they will stay, and swapped there.

use alloc::vec::Vec;
use core::slice;

use crate::bulk::Kind;
use crate::bulk::packed::{kind_of, swap_width};

/// Any bytes are a number, which cannot be said of a `bool`.
#[inline]
fn kind_of_number<T>() -> Kind {
    let kind = kind_of::<T>();
    assert!(kind != Kind::Bool, "only numbers are any bytes");
    kind
}

/// Appends `count` zeros. Panics unless `T` is a number and `values` has the room.
#[inline]
pub(crate) fn push_zeros<T>(values: &mut Vec<T>, count: usize) {
    kind_of_number::<T>();
    values.spare_capacity_mut()[..count].fill_with(core::mem::MaybeUninit::zeroed);
    // SAFETY: the next `count` elements are zero bytes, which are a number.
    unsafe { values.set_len(values.len() + count) };
}

/// Overwrites `values` with the numbers whose bytes `fill` gives. Panics unless `T` is a number.
#[inline]
pub(crate) fn unpack_in_place<T, E>(
    values: &mut [T],
    little_endian: bool,
    fill: impl FnOnce(&mut [u8]) -> Result<(), E>,
) -> Result<(), E> {
    let (width, len) = (swap_width(kind_of_number::<T>(), little_endian), size_of_val(values));
    // SAFETY: a number has no padding, and stays one whatever bytes are stored in it.
    let bytes = unsafe { slice::from_raw_parts_mut(values.as_mut_ptr().cast(), len) };
    fill(bytes)?;
    if width > 1 {
        reverse(bytes, width);
    }
    Ok(())
}

/// Reverses each `width` bytes.
fn reverse(bytes: &mut [u8], width: usize) {
    #[cfg(all(target_arch = "x86_64", feature = "std"))]
    if std::is_x86_feature_detected!("avx512bw") {
        // SAFETY: the processor has the feature.
        return unsafe { reverse_avx512(bytes, width) };
    } else if std::is_x86_feature_detected!("avx2") {
        // SAFETY: the processor has the feature.
        return unsafe { reverse_avx2(bytes, width) };
    }
    portable_reverse(bytes, width);
}

#[cfg(all(target_arch = "x86_64", feature = "std"))]
#[target_feature(enable = "avx512bw")]
fn reverse_avx512(bytes: &mut [u8], width: usize) {
    portable_reverse(bytes, width);
}

#[cfg(all(target_arch = "x86_64", feature = "std"))]
#[target_feature(enable = "avx2")]
fn reverse_avx2(bytes: &mut [u8], width: usize) {
    portable_reverse(bytes, width);
}

/// The compiler turns this into the vectors that its caller has.
#[cfg_attr(not(debug_assertions), inline(always))]
fn portable_reverse(bytes: &mut [u8], width: usize) {
    const CACHE_LINE: usize = 64;
    let unaligned = (bytes.as_ptr().addr().wrapping_neg() % CACHE_LINE).min(bytes.len());
    let (head, rest) = bytes.split_at_mut(unaligned / width * width);
    for part in [head, rest] {
        macro_rules! as_integers {
            ($integer:ty) => {
                for group in part.as_chunks_mut().0 {
                    *group = <$integer>::from_be_bytes(*group).to_le_bytes();
                }
            };
        }
        match width {
            2 => as_integers!(u16),
            4 => as_integers!(u32),
            8 => as_integers!(u64),
            16 => as_integers!(u128),
            _ => unreachable!("no number has this width"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn groups_are_reversed_at_each_length_and_alignment() {
        let mut random = fastrand::Rng::with_seed(0);
        for routine in [reverse, portable_reverse] {
            for (width, count) in (0..320).map(|step| (2 << (step % 4), step / 4)) {
                let (skew, len) = (random.usize(..64), width * count);
                let mut bytes: Vec<u8> = (0..skew + len + 64).map(|_| random.u8(..)).collect();
                let mut expected = bytes.clone();
                expected[skew..][..len].chunks_mut(width).for_each(<[u8]>::reverse);
                routine(&mut bytes[skew..][..len], width);
                assert_eq!(bytes, expected, "{count} groups of {width}");
            }
        }
    }

    #[test]
    #[should_panic(expected = "only numbers")]
    fn booleans_are_not_lent_as_bytes() {
        _ = unpack_in_place(&mut [false], false, |_| Ok::<(), ()>(()));
    }
}
