//! Text that does change: runs are copied a block at a time, and the characters between rewritten.

use alloc::{string::String, vec::Vec};
use core::mem::MaybeUninit;

use super::{
    block::{self, BLOCK, Block},
    changes,
    units::three_bytes,
};

/// Writes the modified UTF-8 of `text`, initialising all of `out`.
///
/// # Panics
///
/// If the length of `out` is not [`encoded_len`](super::encoded_len).
pub(crate) fn encode(text: &str, out: &mut [MaybeUninit<u8>]) {
    let mut pass = Pass { input: text.as_bytes(), out };
    loop {
        pass.copy_until(block::first_to_encode, changes);
        match *pass.input {
            [0, ..] => pass.replace(1, [0xc0, 0x80]),
            [a, b, c, d, ..] => pass.replace(4, split_in_surrogates([a, b, c, d])),
            _ => break,
        }
    }
    assert!(pass.out.is_empty(), "the buffer is longer than the encoded text");
}

/// Decodes what `writeUTF` writes for valid Unicode. Declines overlong forms and every fault.
#[allow(unsafe_code)]
pub(super) fn decode_canonical(body: &[u8]) -> Option<String> {
    let mut text = Vec::with_capacity(body.len());
    let mut pass = Pass { input: body, out: &mut text.spare_capacity_mut()[..body.len()] };
    loop {
        pass.copy_until(block::first_to_decode, |byte| matches!(byte, 0xc0 | 0xed | 0xf0..));
        match *pass.input {
            [
                0xed,
                a @ 0xa0..=0xaf,
                b @ 0x80..=0xbf,
                0xed,
                c @ 0xb0..=0xbf,
                d @ 0x80..=0xbf,
                ..,
            ] => {
                pass.replace(6, join_surrogates([a, b, c, d]));
            }
            [0xed, ..] => pass.replace(1, [0xed]),
            [0xc0, 0x80, ..] => pass.replace(2, [0]),
            [] => break,
            _ => return None,
        }
    }
    let len = body.len() - pass.out.len();
    // SAFETY: a `Pass` initialises every byte that it moves past.
    unsafe { text.set_len(len) };
    // Each replacement is a whole character, so this also validates the runs between them.
    simdutf8::basic::from_utf8(&text).ok()?;
    // SAFETY: validated on the line above.
    Some(unsafe { String::from_utf8_unchecked(text) })
}

#[inline(always)]
fn split_in_surrogates(utf8: [u8; 4]) -> [u8; 6] {
    let [a, b, c, d] = utf8.map(u16::from);
    let high = 0xd7c0 + ((a & 0x07) << 8 | (b & 0x3f) << 2 | (c & 0x3f) >> 4);
    let low = 0xdc00 | (c & 0x0f) << 6 | d & 0x3f;
    bytemuck::cast([three_bytes(high), three_bytes(low)])
}

/// Takes the last two bytes of each surrogate.
#[inline(always)]
fn join_surrogates([a, b, c, d]: [u8; 4]) -> [u8; 4] {
    let plane = (a & 0x0f) + 1;
    [
        0xf0 | plane >> 2,
        0x80 | (plane & 3) << 4 | (b & 0x3f) >> 2,
        0x80 | (b & 3) << 4 | c & 0x0f,
        d,
    ]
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
        while let (Some(&block), Some(out)) = (self.input.first_chunk(), self.out.first_chunk_mut())
        {
            // Whatever lies past the stop is written over afterwards.
            *out = block.map(MaybeUninit::new);
            match first(block) {
                Some(run) => return self.advance(run, run),
                None => self.advance(BLOCK, BLOCK),
            }
        }
        while let Some(&byte) = self.input.first().filter(|&&byte| !stops(byte)) {
            self.replace(1, [byte]);
        }
    }

    #[inline(always)]
    fn replace<const N: usize>(&mut self, read: usize, bytes: [u8; N]) {
        self.out[..N].copy_from_slice(&bytes.map(MaybeUninit::new));
        self.advance(read, N);
    }

    #[inline(always)]
    fn advance(&mut self, read: usize, written: usize) {
        self.input = &self.input[read..];
        self.out = &mut core::mem::take(&mut self.out)[written..];
    }
}
