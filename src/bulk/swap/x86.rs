//! The AVX2 and AVX-512 routines. Each needs slices of one length, at least one vector long.

use core::arch::x86_64::*;
use core::mem::{MaybeUninit, transmute};
use std::is_x86_feature_detected;

/// Returns false, having done nothing, on a processor without AVX2.
pub(super) fn reverse<const WIDTH: usize>(from: &[u8], to: &mut [MaybeUninit<u8>]) -> bool {
    if is_x86_feature_detected!("avx512bw") {
        // SAFETY: the processor has the feature.
        unsafe { reverse_avx512::<WIDTH>(from, to) };
    } else if is_x86_feature_detected!("avx2") {
        // SAFETY: the processor has the feature.
        unsafe { reverse_avx2::<WIDTH>(from, to) };
    } else {
        return false;
    }
    true
}

/// Returns false, having done nothing, on a processor without AVX2.
pub(super) fn copy_booleans(from: &[u8], to: &mut [MaybeUninit<u8>]) -> bool {
    if is_x86_feature_detected!("avx512bw") {
        // SAFETY: the processor has the feature.
        unsafe { booleans_avx512(from, to) };
    } else if is_x86_feature_detected!("avx2") {
        // SAFETY: the processor has the feature.
        unsafe { booleans_avx2(from, to) };
    } else {
        return false;
    }
    true
}

/// The shuffle that reverses each `WIDTH` bytes. It picks within 16-byte lanes.
const fn reversal<const WIDTH: usize, const LEN: usize>() -> [u8; LEN] {
    let mut picks = [0; LEN];
    let mut index = 0;
    while index < LEN {
        picks[index] = ((index % 16) ^ (WIDTH - 1)) as u8;
        index += 1;
    }
    picks
}

#[target_feature(enable = "avx512bw")]
pub(super) fn reverse_avx512<const WIDTH: usize>(from: &[u8], to: &mut [MaybeUninit<u8>]) {
    // SAFETY: any 64 bytes are a vector.
    let picks = unsafe { transmute::<[u8; 64], __m512i>(const { reversal::<WIDTH, 64>() }) };
    // SAFETY: likewise.
    unsafe { map_vectors::<__m512i, WIDTH>(from, to, |vector| _mm512_shuffle_epi8(vector, picks)) }
}

#[target_feature(enable = "avx2")]
pub(super) fn reverse_avx2<const WIDTH: usize>(from: &[u8], to: &mut [MaybeUninit<u8>]) {
    // SAFETY: any 32 bytes are a vector.
    let picks = unsafe { transmute::<[u8; 32], __m256i>(const { reversal::<WIDTH, 32>() }) };
    // SAFETY: likewise.
    unsafe { map_vectors::<__m256i, WIDTH>(from, to, |vector| _mm256_shuffle_epi8(vector, picks)) }
}

#[target_feature(enable = "avx512bw")]
pub(super) fn booleans_avx512(from: &[u8], to: &mut [MaybeUninit<u8>]) {
    // SAFETY: any 64 bytes are a vector.
    unsafe {
        map_vectors::<__m512i, 1>(from, to, |vector| _mm512_min_epu8(vector, _mm512_set1_epi8(1)))
    }
}

#[target_feature(enable = "avx2")]
pub(super) fn booleans_avx2(from: &[u8], to: &mut [MaybeUninit<u8>]) {
    // SAFETY: any 32 bytes are a vector.
    unsafe {
        map_vectors::<__m256i, 1>(from, to, |vector| _mm256_min_epu8(vector, _mm256_set1_epi8(1)))
    }
}

/// Covers `to` with vectors that each start on an element. The first and last overlap their
/// neighbours, so that the rest can be aligned and no scalar tail is left.
///
/// # Safety
/// Any bytes must be a valid `V`, and `V` must have no padding.
#[inline(always)]
unsafe fn map_vectors<V, const WIDTH: usize>(
    from: &[u8],
    to: &mut [MaybeUninit<u8>],
    map: impl Fn(V) -> V,
) {
    let (len, step) = (from.len(), size_of::<V>());
    assert!(len == to.len() && len >= step);
    let (from, to) = (from.as_ptr(), to.as_mut_ptr());
    // SAFETY: every call below keeps `at + step <= len`.
    let one = |at: usize| unsafe {
        to.add(at).cast::<V>().write_unaligned(map(from.add(at).cast::<V>().read_unaligned()));
    };

    // A store that straddles cache lines costs more than such a load.
    let aligned = if to.addr() % WIDTH == 0 { to.addr() } else { from.addr() };
    let mut at = (step - aligned % step) / WIDTH * WIDTH;
    one(0);
    while at + 4 * step <= len {
        (0..4).for_each(|vector| one(at + vector * step));
        at += 4 * step;
    }
    while at + step <= len {
        one(at);
        at += step;
    }
    one(len - step);
}
