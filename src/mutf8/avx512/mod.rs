//! The passes of [`scan`](super::scan), a line of 64 bytes at a time.
//!
//! A masked load takes a short string whole, so these branch neither on its length nor on its text.

#![allow(unsafe_code)]

mod transcode;

use core::arch::x86_64::*;

pub(super) use transcode::{decode_canonical, encode};

use super::avx2;

const LINE: usize = 64;
const STRIDE: usize = 4 * LINE;

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn available() -> bool {
    #[cfg(feature = "std")]
    return std::is_x86_feature_detected!("avx512vbmi2") && std::is_x86_feature_detected!("popcnt");
    #[cfg(not(feature = "std"))]
    return cfg!(all(target_feature = "avx512vbmi2", target_feature = "popcnt"));
}

/// A bit for each of the first `len` lanes.
#[cfg_attr(not(debug_assertions), inline(always))]
fn lanes(len: usize) -> u64 {
    !u64::MAX.unbounded_shl(len.min(LINE) as u32)
}

/// The line that starts at `at`, with zeros for what lies past the end of `bytes`.
#[inline]
#[target_feature(enable = "avx512bw")]
fn load_padded(bytes: &[u8], at: usize) -> __m512i {
    let start = bytes.as_ptr().wrapping_add(at);
    // SAFETY: only lanes that lie in `bytes` are loaded.
    unsafe { _mm512_maskz_loadu_epi8(lanes(bytes.len()) >> at, start.cast()) }
}

#[inline]
#[target_feature(enable = "avx512bw")]
fn splat(byte: u8) -> __m512i {
    _mm512_set1_epi8(byte.cast_signed())
}

#[inline]
#[target_feature(enable = "avx512bw")]
fn at_least(bytes: __m512i, bound: u8) -> u64 {
    _mm512_cmpge_epu8_mask(bytes, splat(bound))
}

#[target_feature(enable = "avx512bw,popcnt")]
pub(super) fn growth(text: &[u8]) -> usize {
    // An empty string's address is not mapped, which makes even a masked load slow.
    if !(1..=LINE).contains(&text.len()) {
        return avx2::growth(text);
    }
    let bytes = load_padded(text, 0);
    let nul = _mm512_mask_testn_epi8_mask(lanes(text.len()), bytes, bytes);
    (nul.count_ones() + 2 * at_least(bytes, 0xf0).count_ones()) as usize
}

/// The lanes at which the sequences start that UTF-8 does not have.
#[derive(PartialEq)]
struct Sequences {
    nul: u64,
    /// The first of a pair of surrogates.
    high: u64,
}

impl Sequences {
    /// `None` unless the line is whole characters, with no overlong form but that of NUL.
    #[inline]
    #[target_feature(enable = "avx512bw")]
    fn of(line: &[u8]) -> Option<Self> {
        let (bytes, next) = (load_padded(line, 0), load_padded(line, 1));
        let equal = |bytes, byte| _mm512_cmpeq_epi8_mask(bytes, splat(byte));
        let (lead, lead_of_three) = (at_least(bytes, 0xc0), at_least(bytes, 0xe0));
        let continuation = at_least(bytes, 0x80) & !lead;
        let misplaced = continuation ^ (lead << 1 | lead_of_three << 2);

        let nul = equal(bytes, 0xc0) & equal(next, 0x80);
        let before_a0 = at_least(next, 0xa0);
        let overlong = lead & !at_least(bytes, 0xc2) & !nul | equal(bytes, 0xe0) & !before_a0;

        let surrogate = equal(bytes, 0xed) & before_a0;
        let high = surrogate & !at_least(next, 0xb0);
        let unpaired = surrogate ^ high ^ high << 3;

        let cut_off = lead >> (LINE - 1) | lead_of_three >> (LINE - 2) | high >> (LINE - 3);
        let faults = misplaced | overlong | unpaired | cut_off | at_least(bytes, 0xf0);
        (faults == 0).then_some(Self { nul, high })
    }
}

#[target_feature(enable = "avx512bw")]
pub(super) fn is_shared_utf8(body: &[u8]) -> bool {
    match body.len() {
        STRIDE.. => avx2::is_valid_after(body, ascii_prefix(body)),
        1..=LINE => Sequences::of(body) == Some(Sequences { nul: 0, high: 0 }),
        _ => avx2::is_shared_utf8(body),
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
    if !(is_ascii(&[first]) & is_ascii(last.as_chunks().0)) {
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
    body.len()
}
