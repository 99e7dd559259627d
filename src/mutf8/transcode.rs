//! Text that does change, on any processor: runs are copied a block at a time, and the characters
//! between rewritten.

use alloc::{string::String, vec::Vec};
use core::mem::MaybeUninit;

use super::{
    block::{self, BLOCK, Block, store},
    changes,
};

pub(super) fn encode(text: &str, out: &mut [MaybeUninit<u8>]) {
    let mut pass = Pass { input: text.as_bytes(), out };
    while !pass.input.is_empty() {
        pass.copy_until(block::first_to_encode, changes);
        pass.encode_changes();
    }
    assert!(pass.out.is_empty(), "the buffer is longer than the encoded text");
}

#[allow(unsafe_code)]
pub(super) fn decode_canonical(body: &[u8]) -> Option<String> {
    let mut text = Vec::with_capacity(body.len());
    let mut pass = Pass { input: body, out: &mut text.spare_capacity_mut()[..body.len()] };
    // As long as the runs are ASCII, there is nothing to validate afterwards.
    loop {
        pass.copy_until(block::first_not_ascii, |byte| !byte.is_ascii());
        if !pass.decode_changes() {
            break;
        }
    }
    let known_valid = body.len() - pass.out.len();
    while !pass.input.is_empty() {
        pass.copy_until(block::first_to_decode, |byte| matches!(byte, 0xc0 | 0xed | 0xf0..));
        if !pass.decode_changes() {
            match pass.input {
                [] => break,
                [0xed, ..] => pass.replace(1, [0xed]),
                _ => return None,
            }
        }
    }
    let len = body.len() - pass.out.len();
    // SAFETY: a `Pass` initialises every byte that it moves past.
    unsafe { text.set_len(len) };
    if known_valid < len {
        // Each replacement is a whole character, so this validates the runs between them.
        simdutf8::basic::from_utf8(&text[known_valid..]).ok()?;
    }
    // SAFETY: up to `known_valid` there are only ASCII and whole characters from `decode_changes`,
    // and the rest has just been validated.
    Some(unsafe { String::from_utf8_unchecked(text) })
}

/// From `11110ppp 10ppaaaa 10aabbbb 10cccccc`, where `p` is the plane, to
/// `ed 1010qqqq 10aaaaaa ed 1011bbbb 10cccccc`, where `q` is the plane less one.
#[inline(always)]
fn split_in_surrogates([a, b, c, d]: [u8; 4]) -> [u8; 6] {
    let plane = (a & 0x07) << 2 | (b >> 4) & 3;
    [0xed, 0x9f + plane, 0x80 | (b & 0x0f) << 2 | (c >> 4) & 3, 0xed, 0xb0 | c, d]
}

/// The reverse, from the four bytes that are not `ed`.
#[inline(always)]
fn join_surrogates([a, b, c, d]: [u8; 4]) -> [u8; 4] {
    let plane = a - 0x9f;
    [0xf0 | plane >> 2, 0x80 | (plane & 3) << 4 | (b >> 2) & 0x0f, (b & 3) << 4 | c & 0x8f, d]
}

/// What is left to read and to write. All output before `out` is initialised.
struct Pass<'a> {
    input: &'a [u8],
    out: &'a mut [MaybeUninit<u8>],
}

impl Pass<'_> {
    /// Copies up to the first byte that `stops`, which `first` finds in a block, or to the end.
    #[inline(always)]
    fn copy_until(&mut self, first: impl Fn(Block) -> Option<usize>, stops: impl Fn(u8) -> bool) {
        while let Some(&block) = self.input.first_chunk() {
            // Whatever lies past the stop is written over afterwards.
            store(self.out, block);
            match first(block) {
                Some(run) => return self.advance(run, run),
                None => self.advance(BLOCK, BLOCK),
            }
        }
        while let Some(&byte) = self.input.first().filter(|&&byte| !stops(byte)) {
            self.replace(1, [byte]);
        }
    }

    /// Rewrites the NULs and four-byte characters that come next.
    #[inline(always)]
    fn encode_changes(&mut self) {
        loop {
            match *self.input {
                [a @ 0xf0..=0xff, b, c, d, ..] => {
                    self.replace(4, split_in_surrogates([a, b, c, d]))
                }
                [0, ..] => self.replace(1, [0xc0, 0x80]),
                _ => return,
            }
        }
    }

    /// Rewrites the NULs and surrogate pairs that come next, and says whether there were any.
    #[inline(always)]
    fn decode_changes(&mut self) -> bool {
        let before = self.input.len();
        loop {
            match *self.input {
                [
                    0xed,
                    a @ 0xa0..=0xaf,
                    b @ 0x80..=0xbf,
                    0xed,
                    c @ 0xb0..=0xbf,
                    d @ 0x80..=0xbf,
                    ..,
                ] => {
                    self.replace(6, join_surrogates([a, b, c, d]));
                }
                [0xc0, 0x80, ..] => self.replace(2, [0]),
                _ => return self.input.len() < before,
            }
        }
    }

    #[inline(always)]
    fn replace<const N: usize>(&mut self, read: usize, bytes: [u8; N]) {
        store(self.out, bytes);
        self.advance(read, N);
    }

    #[inline(always)]
    fn advance(&mut self, read: usize, written: usize) {
        self.input = &self.input[read..];
        self.out = &mut core::mem::take(&mut self.out)[written..];
    }
}
