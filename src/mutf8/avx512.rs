//! The one pass that is bound by loads alone, and so gains from loading a cache line at a time.

#![allow(unsafe_code)]

use core::arch::x86_64::*;

use super::avx2;

const LINE: usize = 64;
const STRIDE: usize = 4 * LINE;

#[inline(always)]
pub(super) fn available() -> bool {
    #[cfg(feature = "std")]
    return std::is_x86_feature_detected!("avx512bw");
    #[cfg(not(feature = "std"))]
    return cfg!(target_feature = "avx512bw");
}

#[target_feature(enable = "avx512bw")]
pub(super) fn is_shared_utf8(body: &[u8]) -> bool {
    match body.len() {
        ..STRIDE => avx2::is_shared_utf8(body),
        _ => avx2::is_valid_after(body, ascii_prefix(body)),
    }
}

/// The length of a prefix that is ASCII. It is the whole length for ASCII of 256 bytes or more.
#[inline]
#[target_feature(enable = "avx512bw")]
fn ascii_prefix(body: &[u8]) -> usize {
    let is_ascii = |lines: &[[u8; LINE]]| {
        let mut any = _mm512_setzero_si512();
        for line in lines {
            // SAFETY: `line` is 64 bytes, and this load needs no alignment.
            any = _mm512_or_si512(any, unsafe { _mm512_loadu_si512(line.as_ptr().cast()) });
        }
        _mm512_movepi8_mask(any) == 0
    };
    let (Some(&first), Some(last)) = (body.first_chunk(), body.last_chunk::<STRIDE>()) else {
        return 0;
    };
    if !is_ascii(&[first]) {
        return 0;
    }
    // From here on no load straddles a cache line.
    let mut done = LINE - body.as_ptr().addr() % LINE;
    for stride in body[done..].as_chunks::<STRIDE>().0 {
        if !is_ascii(stride.as_chunks().0) {
            return done;
        }
        done += STRIDE;
    }
    if is_ascii(last.as_chunks().0) { body.len() } else { done }
}
