//! Rewriting a line at a time: every lane works out its new bytes, and the gaps are squeezed out.

use alloc::{string::String, vec::Vec};
use core::{arch::x86_64::*, mem::MaybeUninit};

use super::{LINE, Sequences, at_least, lanes, load_padded, splat};

#[target_feature(enable = "avx512vbmi2,popcnt")]
pub(in crate::mutf8) fn encode(mut text: &str, mut out: &mut [MaybeUninit<u8>]) {
    while !text.is_empty() {
        let end = (0..=text.len().min(LINE)).rfind(|&end| text.is_char_boundary(end));
        let (line, rest) = text.split_at(end.unwrap_or(0));
        for half in encode_line(line.as_bytes()) {
            // Modified UTF-8 has no zero byte.
            out = put(out, _mm512_test_epi8_mask(half, half), half);
        }
        text = rest;
    }
    assert!(out.is_empty(), "the buffer is longer than the encoded text");
}

/// Two bytes for each of the line's, of which the first is zero where one will do.
///
/// `11110ppp 10ppaaaa 10aabbbb 10cccccc`, where `p` is the plane, becomes
/// `ed 1010qqqq`, `10aaaaaa`, `ed 1011bbbb` and `10cccccc`, where `q` is the plane less one.
#[inline]
#[target_feature(enable = "avx512vbmi2")]
fn encode_line(line: &[u8]) -> [__m512i; 2] {
    let (bytes, next) = (load_padded(line, 0), load_padded(line, 1));
    let nul = _mm512_mask_testn_epi8_mask(lanes(line.len()), bytes, bytes);
    let lead = at_least(bytes, 0xf0);

    let six_bits = _mm512_or_si512(moved::<2, 0>(bytes, 0x3c), moved::<0, 4>(next, 0x03));
    let mut last = _mm512_mask_mov_epi8(bytes, nul, splat(0x80));
    last = _mm512_mask_add_epi8(last, lead, six_bits, splat(0x9f));
    last = _mm512_mask_add_epi8(last, lead << 1, six_bits, splat(0x80));
    last = _mm512_mask_mov_epi8(last, lead << 2, _mm512_or_si512(bytes, splat(0xb0)));
    let first = _mm512_maskz_mov_epi8(lead | lead << 2, splat(0xed));
    let first = _mm512_mask_mov_epi8(first, nul, splat(0xc0));

    // Unpacking works within 16 bytes, so the halves are dealt out beforehand.
    let deal = |bytes| _mm512_permutexvar_epi64(_mm512_setr_epi64(0, 4, 1, 5, 2, 6, 3, 7), bytes);
    let (first, last) = (deal(first), deal(last));
    [_mm512_unpacklo_epi8(first, last), _mm512_unpackhi_epi8(first, last)]
}

#[target_feature(enable = "avx512vbmi2,popcnt")]
pub(in crate::mutf8) fn decode_canonical(body: &[u8]) -> Option<String> {
    let mut text = Vec::with_capacity(body.len());
    let (mut rest, mut out) = (body, &mut text.spare_capacity_mut()[..body.len()]);
    while !rest.is_empty() {
        let splits_character =
            |end: usize| matches!(rest[end..], [0x80..=0xbf, ..] | [0xed, 0xb0..=0xbf, ..]);
        let end = (1..=rest.len().min(LINE)).rfind(|&end| !splits_character(end))?;
        let (kept, bytes) = decode_line(rest.split_off(..end)?)?;
        out = put(out, kept, bytes);
    }
    let len = body.len() - out.len();
    // SAFETY: `put` initialises what it moves past, and each line came to whole characters of UTF-8.
    unsafe {
        text.set_len(len);
        Some(String::from_utf8_unchecked(text))
    }
}

/// The lanes that hold the line's UTF-8, and their bytes. A pair of surrogates is
/// `ed 1010qqqq 10aaaaaa ed 1011bbbb 10cccccc`, and its first three lanes and its last are kept.
#[inline]
#[target_feature(enable = "avx512vbmi2")]
fn decode_line(line: &[u8]) -> Option<(u64, __m512i)> {
    let Sequences { nul, high } = Sequences::of(line)?;
    let [bytes, next, after_next] =
        [load_padded(line, 0), load_padded(line, 1), load_padded(line, 2)];

    let plane = |second_bytes| _mm512_sub_epi8(second_bytes, splat(0x9f));
    let second = _mm512_or_si512(moved::<4, 0>(plane(bytes), 0x30), moved::<0, 2>(next, 0x0f));
    let third = _mm512_and_si512(after_next, splat(0x8f));
    let mut utf8 = _mm512_maskz_mov_epi8(!nul, bytes);
    utf8 = _mm512_mask_add_epi8(utf8, high, moved::<0, 2>(plane(next), 0x07), splat(0xf0));
    utf8 = _mm512_mask_add_epi8(utf8, high << 1, second, splat(0x80));
    utf8 = _mm512_mask_add_epi8(utf8, high << 2, third, moved::<4, 0>(bytes, 0x30));
    Some((lanes(line.len()) & !(nul << 1 | high << 3 | high << 4), utf8))
}

/// The `bits` of each byte after a shift. They must leave out those that came from its neighbour.
#[inline]
#[target_feature(enable = "avx512bw")]
fn moved<const LEFT: u32, const RIGHT: u32>(bytes: __m512i, bits: u8) -> __m512i {
    _mm512_and_si512(_mm512_srli_epi16::<RIGHT>(_mm512_slli_epi16::<LEFT>(bytes)), splat(bits))
}

/// Initialises the start of `out` with the `kept` lanes, and returns the rest.
#[inline]
#[target_feature(enable = "avx512vbmi2,popcnt")]
fn put(out: &mut [MaybeUninit<u8>], kept: u64, bytes: __m512i) -> &mut [MaybeUninit<u8>] {
    let (start, rest) = out.split_at_mut(kept.count_ones() as usize);
    let bytes = _mm512_maskz_compress_epi8(kept, bytes);
    // SAFETY: only the lanes that lie in `start` are stored.
    unsafe { _mm512_mask_storeu_epi8(start.as_mut_ptr().cast(), lanes(start.len()), bytes) };
    rest
}
