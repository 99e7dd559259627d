//! The passes of [`scan`](super::scan), 32 bytes at a time.

use core::{arch::x86_64::*, mem::MaybeUninit};

use bytemuck::cast;

use super::{block::store, scan::portable};

const LANES: usize = 32;
/// Bytes between two tests for an early exit.
const STRIDE: usize = 4 * LANES;
/// How far back a byte's lead byte can be.
const CONTEXT: usize = 2;

#[inline(always)]
pub(super) fn available() -> bool {
    #[cfg(feature = "std")]
    return std::is_x86_feature_detected!("avx2");
    #[cfg(not(feature = "std"))]
    return cfg!(target_feature = "avx2");
}

#[inline(always)]
fn splat(byte: u8) -> __m256i {
    cast([byte; LANES])
}

#[inline(always)]
fn load(bytes: &[u8], at: usize) -> __m256i {
    bytemuck::pod_read_unaligned(&bytes[at..at + LANES])
}

/// Sets the top bit of each byte from `bound` up, for a bound of at least `80`.
#[inline]
#[target_feature(enable = "avx2")]
fn at_least(bytes: __m256i, bound: u8) -> __m256i {
    _mm256_subs_epu8(bytes, splat(bound - 0x80))
}

#[inline]
#[target_feature(enable = "avx2")]
fn any_top_bit(bytes: __m256i) -> bool {
    _mm256_movemask_epi8(bytes) != 0
}

#[target_feature(enable = "avx2")]
pub(super) fn copy_if_unchanged(text: &[u8], out: &mut [MaybeUninit<u8>]) -> bool {
    let len = text.len();
    if len < 2 * LANES || out.len() != len {
        return portable::copy_if_unchanged(text, out);
    }
    let mut copy = |at: usize| copy_unchanged::<{ 2 * LANES }>(&text[at..], &mut out[at..]);
    if !(copy(0) && copy(len - 2 * LANES)) {
        return false;
    }
    // The two ends are done, so the middle can start where no store straddles a cache line.
    let start = 2 * LANES - out.as_ptr().addr() % (2 * LANES);
    let (strides, rest) = text[start..].as_chunks::<STRIDE>();
    let (out_strides, out_rest) = out[start..].as_chunks_mut::<STRIDE>();
    strides.iter().zip(out_strides).all(|(text, out)| copy_unchanged::<STRIDE>(text, out))
        && (rest.len() <= 2 * LANES || copy_unchanged::<{ 2 * LANES }>(rest, out_rest))
}

/// Copies the first `N` bytes and says whether none of them changes.
#[inline]
#[target_feature(enable = "avx2")]
fn copy_unchanged<const N: usize>(text: &[u8], out: &mut [MaybeUninit<u8>]) -> bool {
    let mut highest = splat(0);
    let (text, out) = (&text[..N], &mut out[..N]);
    for at in (0..N).step_by(LANES) {
        let bytes = load(text, at);
        store(&mut out[at..], cast::<_, [u8; LANES]>(bytes));
        // Takes `00` round to `ff`, so that one comparison finds it along with `f0` and up.
        highest = _mm256_max_epu8(highest, _mm256_sub_epi8(bytes, splat(1)));
    }
    !any_top_bit(at_least(highest, 0xef))
}

#[target_feature(enable = "avx2")]
pub(super) fn growth(text: &[u8]) -> usize {
    let Some(last) = text.len().checked_sub(LANES) else { return portable::growth(text) };
    let of_bytes = |bytes| {
        let nul = _mm256_and_si256(_mm256_cmpeq_epi8(bytes, splat(0)), splat(1));
        let four_bytes = _mm256_cmpeq_epi8(_mm256_max_epu8(bytes, splat(0xf0)), bytes);
        _mm256_or_si256(nul, _mm256_and_si256(four_bytes, splat(2)))
    };
    let (chunks, rest) = text.as_chunks::<LANES>();
    // The last load overlaps the one before it, so only its final `rest.len()` lanes count.
    let from_end: [u8; LANES] = core::array::from_fn(|lane| (LANES - 1 - lane) as u8);
    let fresh = _mm256_cmpgt_epi8(splat(rest.len() as u8), cast(from_end));
    let mut sums = _mm256_sad_epu8(_mm256_and_si256(of_bytes(load(text, last)), fresh), splat(0));
    for &chunk in chunks {
        sums = _mm256_add_epi64(sums, _mm256_sad_epu8(of_bytes(cast(chunk)), splat(0)));
    }
    cast::<_, [u64; 4]>(sums).iter().sum::<u64>() as usize
}

#[target_feature(enable = "avx2")]
pub(super) fn is_shared_utf8(body: &[u8]) -> bool {
    is_valid_after(body, ascii_prefix(body))
}

/// [`is_shared_utf8`], for a body whose first `ascii` bytes are ASCII.
#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn is_valid_after(body: &[u8], ascii: usize) -> bool {
    // Keeps enough of the prefix for a whole load.
    ascii == body.len() || is_valid(&body[ascii.saturating_sub(CONTEXT + LANES)..])
}

/// The length of a prefix that is ASCII. It is the whole length for ASCII of 64 bytes or more.
#[inline]
#[target_feature(enable = "avx2")]
fn ascii_prefix(body: &[u8]) -> usize {
    const PAIR: usize = 2 * LANES;
    if body.len() < PAIR || !is_ascii::<PAIR>(body) {
        return 0;
    }
    // From here on no load straddles a cache line.
    let mut rest = &body[PAIR - body.as_ptr().addr() % PAIR..];
    while rest.len() >= STRIDE && is_ascii::<STRIDE>(rest) {
        rest = &rest[STRIDE..];
    }
    if rest.len() < STRIDE {
        let last = body.len() - PAIR;
        let middle = last.min(body.len() - rest.len());
        if is_ascii::<PAIR>(&body[middle..]) & is_ascii::<PAIR>(&body[last..]) {
            return body.len();
        }
    }
    body.len() - rest.len()
}

/// Whether the first `N` bytes are ASCII.
#[inline]
#[target_feature(enable = "avx2")]
fn is_ascii<const N: usize>(bytes: &[u8]) -> bool {
    let mut any = splat(0);
    for &lanes in bytes[..N].as_chunks::<LANES>().0 {
        any = _mm256_or_si256(any, cast(lanes));
    }
    !any_top_bit(any)
}

/// With no four-byte sequences to allow, this is less work than validating UTF-8 in general.
#[inline(never)]
#[target_feature(enable = "avx2")]
fn is_valid(body: &[u8]) -> bool {
    if matches!(body, [.., 0xc0..=0xff] | [.., 0xe0..=0xff, _]) {
        return false;
    }
    let Some(last) = body.len().checked_sub(CONTEXT + LANES) else {
        let mut padded = [0; CONTEXT + LANES];
        padded[..body.len()].copy_from_slice(body);
        return is_valid(&padded);
    };
    let mut found =
        _mm256_or_si256(faults_at_start(load(body, 0)), faults_after_context(body, last));
    let mut rest = &body[LANES - CONTEXT..];
    while let Some(window) = rest.first_chunk::<{ CONTEXT + STRIDE }>() {
        if !(is_ascii::<LANES>(window) && is_ascii::<STRIDE>(&window[CONTEXT..])) {
            for at in (0..STRIDE).step_by(LANES) {
                found = _mm256_or_si256(found, faults_after_context(window, at));
            }
            if any_top_bit(found) {
                return false;
            }
        }
        rest = &rest[STRIDE..];
    }
    while rest.len() > CONTEXT + LANES {
        found = _mm256_or_si256(found, faults_after_context(rest, 0));
        rest = &rest[LANES..];
    }
    !any_top_bit(found)
}

#[inline]
#[target_feature(enable = "avx2")]
fn faults_at_start(bytes: __m256i) -> __m256i {
    let zeros_then_low_half = _mm256_permute2x128_si256::<0x08>(bytes, bytes);
    let two_back = _mm256_alignr_epi8::<14>(bytes, zeros_then_low_half);
    faults(two_back, _mm256_alignr_epi8::<15>(bytes, zeros_then_low_half), bytes)
}

#[inline]
#[target_feature(enable = "avx2")]
fn faults_after_context(body: &[u8], at: usize) -> __m256i {
    faults(load(body, at), load(body, at + 1), load(body, at + CONTEXT))
}

/// Sets the top bit of each byte that cannot follow the two before it.
#[inline]
#[target_feature(enable = "avx2")]
fn faults(two_back: __m256i, one_back: __m256i, bytes: __m256i) -> __m256i {
    let must_continue = _mm256_or_si256(at_least(one_back, 0xc0), at_least(two_back, 0xe0));
    // As signed numbers, 80 to bf are the lowest bytes.
    let continues = _mm256_cmpgt_epi8(splat(0xc0), bytes);
    let misplaced = _mm256_xor_si256(must_continue, continues);

    // c0 and c1 can begin only overlong forms.
    let overlong = _mm256_cmpeq_epi8(_mm256_and_si256(bytes, splat(0xfe)), splat(0xc0));
    let bad_lead = _mm256_or_si256(overlong, at_least(bytes, 0xf0));

    // 80 to 9f make e0 overlong, and a0 to bf make ed a surrogate.
    let from_a0 = _mm256_cmpgt_epi8(bytes, splat(0x9f));
    let barred_lead = _mm256_or_si256(splat(0xe0), _mm256_and_si256(from_a0, splat(0x0d)));
    let out_of_range = _mm256_cmpeq_epi8(one_back, barred_lead);

    _mm256_or_si256(misplaced, _mm256_or_si256(bad_lead, out_of_range))
}
