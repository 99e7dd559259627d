//! The inlined entry points. They finish strings of up to 64 bytes with no loop and no call.
//!
//! Lengths in real records are unpredictable, so the cost is in branches. Four overlapping pieces
//! of `N` bytes cover every length from `N` to `4 * N`, which leaves only three classes of length.

#![allow(unsafe_code)]

use core::hint::select_unpredictable;
use core::mem::MaybeUninit;

use bytemuck::cast;

use super::block::{self, BLOCK};
use super::{changes, scan};

/// The most that four pieces cover.
pub(crate) const SHORT: usize = 64;

/// Where the four pieces start. Each ends within `len`.
#[cfg_attr(not(debug_assertions), inline(always))]
fn starts<const N: usize>(len: usize) -> [usize; 4] {
    assert!(N <= len && len <= 4 * N);
    // 0 below 2N, N below 4N, and 2N at 4N: never more than `len - N`.
    let step = len / (2 * N) * N;
    [0, step, len - N - step, len - N]
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn load<const N: usize>(bytes: &[u8]) -> [[u8; N]; 4] {
    let [a, b, c, d] = starts::<N>(bytes.len());
    // SAFETY: each piece ends within `bytes`, and a byte array needs no alignment.
    let piece = |start| unsafe { bytes.as_ptr().add(start).cast::<[u8; N]>().read() };
    [piece(a), piece(b), piece(c), piece(d)]
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn copy_pieces<const N: usize>(bytes: &[u8], out: &mut [MaybeUninit<u8>]) -> [[u8; N]; 4] {
    let pieces = load::<N>(bytes);
    let starts = starts::<N>(out.len());
    for index in 0..4 {
        // SAFETY: each piece ends within `out`, and a byte array needs no alignment.
        unsafe { out.as_mut_ptr().add(starts[index]).cast::<[u8; N]>().write(pieces[index]) };
    }
    pieces
}

/// Copies `text` to `out` if its modified UTF-8 is its UTF-8, and says whether it is.
///
/// On `true` all of `out` is initialised. On `false` any part of the text may have been copied.
///
/// # Panics
///
/// If the lengths differ.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn copy_if_unchanged(text: &str, out: &mut [MaybeUninit<u8>]) -> bool {
    let bytes = text.as_bytes();
    assert!(bytes.len() == out.len());
    match bytes.len() {
        4..=16 => block::first_to_encode(cast(copy_pieces::<4>(bytes, out))).is_none(),
        17..=SHORT => block::all_unchanged(copy_pieces::<16>(bytes, out)),
        0 => true,
        1..=3 => none_changes(copy_pieces::<1>(bytes, out)),
        _ => scan::copy_if_unchanged(bytes, out),
    }
}

/// Initialises `out` with `text` as it is.
///
/// # Panics
///
/// If the lengths differ, or are above [`SHORT`].
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn copy_short(text: &str, out: &mut [MaybeUninit<u8>]) {
    let bytes = text.as_bytes();
    assert!(bytes.len() == out.len());
    match bytes.len() {
        4..=16 => _ = copy_pieces::<4>(bytes, out),
        17.. => _ = copy_pieces::<16>(bytes, out),
        0 => {}
        1..=3 => _ = copy_pieces::<1>(bytes, out),
    }
}

/// The length of the text in modified UTF-8.
#[inline]
pub(crate) fn encoded_len(text: &str) -> usize {
    let bytes = text.as_bytes();
    let unchanged = match bytes.len() {
        // With nothing to copy, checking in both ways is cheaper than guessing which applies.
        len @ 4..=SHORT => {
            let start = cast(load::<4>(&bytes[..len.min(BLOCK)]));
            let [a, b, c, d] =
                load::<BLOCK>(select_unpredictable(len > BLOCK, bytes, &[b' '; BLOCK]));
            block::all_unchanged([start, a, b, c, d])
        }
        0 => true,
        1..=3 => none_changes(load::<1>(bytes)),
        _ => false,
    };
    if unchanged { bytes.len() } else { bytes.len() + scan::growth(bytes) }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn none_changes([[a], [b], [c], [d]]: [[u8; 1]; 4]) -> bool {
    !(changes(a) | changes(b) | changes(c) | changes(d))
}

/// The body as it stands, if it is UTF-8 that `readUTF` reads as the same text: that is, with no
/// four-byte sequence.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn as_str(body: &[u8]) -> Option<&str> {
    // SAFETY: ASCII is UTF-8, and so is whatever `is_shared_utf8` accepts.
    (is_short_ascii(body) || scan::is_shared_utf8(body))
        .then(|| unsafe { str::from_utf8_unchecked(body) })
}

/// False for anything longer than [`SHORT`].
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn is_short_ascii(bytes: &[u8]) -> bool {
    bytes.len() <= SHORT
        && match bytes.len() {
            4..=16 => {
                let [a, b, c, d]: [u32; 4] = cast(load::<4>(bytes));
                (a | b | c | d) & 0x8080_8080 == 0
            }
            17.. => block::all_ascii(load::<16>(bytes)),
            0 => true,
            1..=3 => cast::<_, u32>(load::<1>(bytes)) & 0x8080_8080 == 0,
        }
}

/// The first `len` bytes of `input`, if it has so many and they are ASCII.
///
/// It looks at all of `input` and masks off the rest, so it does not branch on `len` at all.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn ascii_start(input: &[u8; SHORT], len: usize) -> Option<&str> {
    static MASKS: [[u8; SHORT]; 2] = [[0xff; SHORT], [0; SHORT]];
    let start = input.get(..len)?;
    let mask = MASKS.as_flattened()[SHORT - len..].first_chunk::<SHORT>()?;
    // SAFETY: the mask keeps the first `len` bytes, and ASCII is UTF-8.
    block::all_ascii(block::masked(cast(*input), cast(*mask)))
        .then(|| unsafe { str::from_utf8_unchecked(start) })
}
