//! Passes over a whole string of any length, dispatched on the processor.

use alloc::string::String;
use core::mem::MaybeUninit;

/// Defines a function that runs its namesake in the first of the listed modules that the processor
/// can run, and else the one in `portable`.
macro_rules! dispatched {
    ($(#[$attribute:meta])* $visibility:vis fn $name:ident($($argument:ident: $type:ty),*) $(-> $output:ty)?, in $($module:ident),*) => {
        $(#[$attribute])*
        #[allow(unsafe_code)]
        $visibility fn $name($($argument: $type),*) $(-> $output)? {
            macro_rules! call {
                ($function:path) => { $function($($argument),*) };
            }
            $(
                #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
                if super::$module::available() {
                    // SAFETY: the processor has the feature that the module needs.
                    return unsafe { call!(super::$module::$name) };
                }
            )*
            call!(portable::$name)
        }
    };
}

dispatched! {
    /// Copies UTF-8 to a buffer of the same length, unless it has a byte that changes.
    pub(super) fn copy_if_unchanged(text: &[u8], out: &mut [MaybeUninit<u8>]) -> bool, in avx2
}

dispatched! {
    /// How many bytes longer this UTF-8 is in modified UTF-8.
    pub(crate) fn growth(text: &[u8]) -> usize, in avx512, avx2
}

dispatched! {
    /// Whether the body is valid UTF-8 with no four-byte sequence.
    #[inline]
    pub(super) fn is_shared_utf8(body: &[u8]) -> bool, in avx512, avx2
}

dispatched! {
    /// Writes the modified UTF-8 of `text`, initialising all of `out`.
    ///
    /// # Panics
    ///
    /// If the length of `out` is not [`encoded_len`](super::encoded_len).
    #[inline]
    pub(crate) fn encode(text: &str, out: &mut [MaybeUninit<u8>]), in avx512
}

dispatched! {
    /// Decodes what `writeUTF` writes for valid Unicode. Declines overlong forms and every fault.
    pub(super) fn decode_canonical(body: &[u8]) -> Option<String>, in avx512
}

/// For any target. The scans have no early exit, so that the compiler vectorises them.
pub(super) mod portable {
    use core::mem::MaybeUninit;

    pub(in crate::mutf8) use crate::mutf8::transcode::{decode_canonical, encode};

    #[inline(never)]
    pub fn copy_if_unchanged(text: &[u8], out: &mut [MaybeUninit<u8>]) -> bool {
        assert!(text.len() == out.len());
        let mut highest = 0;
        for (&byte, slot) in text.iter().zip(out) {
            slot.write(byte);
            // Takes `00` round to `ff`, so that one comparison finds it along with `f0` and up.
            highest = byte.wrapping_sub(1).max(highest);
        }
        highest < 0xef
    }

    #[inline(never)]
    pub fn growth(text: &[u8]) -> usize {
        // Four bytes of UTF-8 grow by two at most, so the sum over a chunk fits in a byte.
        let of_byte = |&byte: &u8| u8::from(byte == 0) + 2 * u8::from(byte >= 0xf0);
        text.chunks(192).map(|chunk| usize::from(chunk.iter().map(of_byte).sum::<u8>())).sum()
    }

    #[inline(never)]
    pub fn is_shared_utf8(body: &[u8]) -> bool {
        match body.iter().fold(0, |highest, &byte| byte.max(highest)) {
            0x00..=0x7f => true,
            0x80..=0xef => simdutf8::basic::from_utf8(body).is_ok(),
            0xf0..=0xff => false,
        }
    }
}
