//! Questions about sixteen bytes at once, in instructions that need no dispatch and so can be inlined.

use core::mem::MaybeUninit;

#[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
pub(super) use portable::*;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
pub(super) use sse2::*;

pub(super) const BLOCK: usize = 16;
pub(super) type Block = [u8; BLOCK];

/// Initialises the start of `out`. The safe way, mapping `MaybeUninit::new` over the array, is
/// compiled to a store for each byte and makes copying a string eight times as slow.
#[inline(always)]
#[allow(unsafe_code)]
pub(super) fn store<const N: usize>(out: &mut [MaybeUninit<u8>], bytes: [u8; N]) {
    // SAFETY: the slice is `N` bytes long, and a byte array needs no alignment.
    unsafe { out[..N].as_mut_ptr().cast::<[u8; N]>().write(bytes) }
}

/// Integer arithmetic that flags a byte by setting its top bit. A borrow can flag bytes after the
/// first true match as well, which is harmless: only the first one is used.
#[cfg(any(test, not(all(target_arch = "x86_64", target_feature = "sse2"))))]
pub(super) mod portable {
    use super::{BLOCK, Block};

    const fn repeat(byte: u8) -> u128 {
        u128::from_ne_bytes([byte; BLOCK])
    }

    #[inline(always)]
    fn equal(word: u128, byte: u8) -> u128 {
        let difference = word ^ repeat(byte);
        difference.wrapping_sub(repeat(1)) & !difference
    }

    #[inline(always)]
    fn from_f0(word: u128) -> u128 {
        let pairs = word & word << 1;
        pairs & pairs << 2
    }

    #[inline(always)]
    fn first(flags: u128) -> Option<usize> {
        let flags = flags & repeat(0x80);
        (flags != 0).then(|| flags.trailing_zeros() as usize / 8)
    }

    /// Each byte ANDed with its mask.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn masked(blocks: [Block; 4], masks: [Block; 4]) -> [Block; 4] {
        let word = u128::from_ne_bytes;
        [0, 1, 2, 3].map(|at| (word(blocks[at]) & word(masks[at])).to_ne_bytes())
    }

    /// Whether no byte has its top bit set.
    #[inline(always)]
    pub fn all_ascii(blocks: [Block; 4]) -> bool {
        let [a, b, c, d] = blocks.map(u128::from_le_bytes);
        first(a | b | c | d).is_none()
    }

    /// Whether no byte is `00` or from `f0` up.
    #[inline(always)]
    pub fn all_unchanged<const N: usize>(blocks: [Block; N]) -> bool {
        blocks.into_iter().all(|block| first_to_encode(block).is_none())
    }

    /// The first byte that has its top bit set.
    #[inline(always)]
    pub fn first_not_ascii(block: Block) -> Option<usize> {
        first(u128::from_le_bytes(block))
    }

    /// The first byte that is `00` or from `f0` up.
    #[inline(always)]
    pub fn first_to_encode(block: Block) -> Option<usize> {
        let word = u128::from_le_bytes(block);
        first(equal(word, 0) | from_f0(word))
    }

    /// The first byte that is `c0`, `ed` or from `f0` up.
    #[inline(always)]
    pub fn first_to_decode(block: Block) -> Option<usize> {
        let word = u128::from_le_bytes(block);
        first(equal(word, 0xc0) | equal(word, 0xed) | from_f0(word))
    }
}

/// The same functions in SSE2, which every x86-64 processor has.
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
#[allow(unsafe_code)]
mod sse2 {
    use core::arch::x86_64::*;

    use bytemuck::cast;

    use super::Block;

    #[inline(always)]
    fn first(mask: i32) -> Option<usize> {
        (mask != 0).then(|| mask.trailing_zeros() as usize)
    }

    /// Takes `00` round to `ff`, so that the bytes which change are those from `ef` up.
    #[inline]
    #[target_feature(enable = "sse2")]
    fn less_one(block: Block) -> __m128i {
        _mm_add_epi8(cast(block), _mm_set1_epi8(-1))
    }

    /// Sets the top bit of each byte from `bound` up, for a bound of at least `80`.
    #[inline]
    #[target_feature(enable = "sse2")]
    fn at_least(bytes: __m128i, bound: u8) -> __m128i {
        _mm_subs_epu8(bytes, cast([bound - 0x80; 16]))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn masked([a, b, c, d]: [Block; 4], [e, f, g, h]: [Block; 4]) -> [Block; 4] {
        let and = |block, mask| {
            // SAFETY: this module is compiled only for targets with SSE2.
            cast(unsafe { _mm_and_si128(cast::<Block, _>(block), cast::<Block, _>(mask)) })
        };
        [and(a, e), and(b, f), and(c, g), and(d, h)]
    }

    #[inline(always)]
    pub fn all_ascii([a, b, c, d]: [Block; 4]) -> bool {
        // SAFETY: this module is compiled only for targets with SSE2.
        unsafe {
            let any = _mm_or_si128(_mm_or_si128(cast(a), cast(b)), _mm_or_si128(cast(c), cast(d)));
            _mm_movemask_epi8(any) == 0
        }
    }

    #[inline(always)]
    pub fn all_unchanged<const N: usize>(blocks: [Block; N]) -> bool {
        // SAFETY: this module is compiled only for targets with SSE2.
        unsafe {
            let mut highest = _mm_setzero_si128();
            for block in blocks {
                highest = _mm_max_epu8(highest, less_one(block));
            }
            _mm_movemask_epi8(at_least(highest, 0xef)) == 0
        }
    }

    #[inline(always)]
    pub fn first_not_ascii(block: Block) -> Option<usize> {
        // SAFETY: this module is compiled only for targets with SSE2.
        first(unsafe { _mm_movemask_epi8(cast(block)) })
    }

    #[inline(always)]
    pub fn first_to_encode(block: Block) -> Option<usize> {
        // SAFETY: this module is compiled only for targets with SSE2.
        first(unsafe { _mm_movemask_epi8(at_least(less_one(block), 0xef)) })
    }

    #[inline(always)]
    pub fn first_to_decode(block: Block) -> Option<usize> {
        let bytes = cast(block);
        // SAFETY: this module is compiled only for targets with SSE2.
        first(unsafe {
            let nul = _mm_cmpeq_epi8(bytes, cast([0xc0_u8; 16]));
            let surrogate = _mm_cmpeq_epi8(bytes, cast([0xed_u8; 16]));
            _mm_movemask_epi8(_mm_or_si128(_mm_or_si128(nul, surrogate), at_least(bytes, 0xf0)))
        })
    }
}
