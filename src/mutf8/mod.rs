//! Modified UTF-8, the body of Java's `writeUTF`.
//!
//! It is UTF-8 but for two things: U+0000 is `c0 80`, and a character above U+FFFF is its two
//! surrogates of three bytes each. Most text has neither, so the fast paths only prove that and copy
//! or borrow. [`units`] holds the rules of `readUTF` and judges whatever the fast paths decline.

#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod avx2;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod avx512;
mod block;
mod java_string;
mod scan;
mod short;
#[cfg(test)]
mod tests;
mod transcode;
mod units;

use alloc::string::String;

pub use java_string::JavaString;
pub(crate) use scan::{encode, growth};
pub(crate) use short::{
    SHORT, as_str, ascii_start, copy_if_unchanged, copy_short, encoded_len, is_short_ascii,
};
pub(crate) use units::{decode_units, encode_units};

/// Why a body is not a string. `at` is the offset in the body of the sequence at fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    /// `readUTF` refuses it too.
    Malformed { at: usize },
    /// `readUTF` accepts it, but only a [`JavaString`] can hold the result.
    LoneSurrogate { at: usize },
}

/// Decodes any body as `readUTF` does. A malformed sequence is reported before a lone surrogate.
pub(crate) fn decode(body: &[u8]) -> Result<String, Fault> {
    scan::decode_canonical(body).map_or_else(|| units::decode_text(body), Ok)
}

/// Whether this byte of UTF-8 begins a character that modified UTF-8 spells differently.
#[inline(always)]
const fn changes(byte: u8) -> bool {
    byte == 0 || byte >= 0xf0
}
