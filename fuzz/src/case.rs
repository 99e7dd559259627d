//! An input is nine bytes of choices, then the bytes to parse. A seed is a vector behind such a head.

use serde_dataoutput::Config;

use crate::flaky::{self, Flaky};

/// One input.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    /// Which type or kind of file to read.
    pub form: u8,
    /// Bits whose meaning is up to the target.
    pub options: u8,
    /// The most bytes that a stream passes in one call.
    pub step: usize,
    /// Places and bytes, for cutting and damaging what the target writes itself.
    pub edits: [(usize, u8); 2],
    /// The bytes to parse.
    pub bytes: &'a [u8],
}

impl<'a> Case<'a> {
    /// `None` if the head is incomplete.
    pub fn new(input: &'a [u8]) -> Option<Self> {
        let (&[form, options, step, a, b, c, d, e, f], bytes) = input.split_first_chunk()?;
        let edit = |high, low, byte| (usize::from(u16::from_be_bytes([high, low])), byte);
        let step = (usize::from(step) + 1).pow(2);
        Some(Self { form, options, step, edits: [edit(a, b, c), edit(d, e, f)], bytes })
    }

    /// One bit of the options.
    pub fn option(self, bit: u8) -> bool {
        self.options >> bit & 1 == 1
    }

    /// Takes the two lowest options. The limits are low, so that inputs reach them cheaply.
    pub fn config(self) -> Config {
        let numbers = Config::new().little_endian(self.option(0)).canonical_nan(self.option(1));
        numbers.max_depth(40).max_empty_elements(500)
    }

    /// `stream`, going short and being interrupted.
    pub fn stuttering<S>(self, stream: S) -> Flaky<S> {
        flaky::stuttering(stream, self.step)
    }

    /// Memory for reading the bytes, if each may stand for `expansion` more.
    pub fn budget(self, expansion: usize) -> usize {
        (1 << 20) + self.bytes.len() * expansion
    }

    /// `bytes`, with the edits made.
    pub fn damaged(self, mut bytes: Vec<u8>) -> Vec<u8> {
        for (place, byte) in self.edits {
            if let Some(place) = place.checked_rem(bytes.len()) {
                bytes[place] ^= byte;
            }
        }
        bytes
    }
}
