//! Writing a few bytes whose number is hard to predict, where a wrong branch costs more than they do.

use core::hint::select_unpredictable;

use super::DataOutput;
use super::store::Window;
use crate::error::Result;
use crate::mutf8;

impl DataOutput<'_> {
    /// Writes `first`, then the low `len` bytes of `value`, highest first. `len` is at most 8.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn put_low_bytes(&mut self, first: u8, value: u64, len: usize) -> Result<()> {
        let len = len.min(size_of::<u64>());
        let high = value.rotate_right(8 * len as u32).to_be_bytes();
        let store = |window: &mut Window| {
            let (at, mut unused) = (window.as_mut_ptr().cast::<u8>(), [0; 12]);
            let words = select_unpredictable(len >= 4, at, unused.as_mut_ptr());
            // SAFETY: the window is `1 + len` long. No byte goes past index `len`, and the words
            // go there only if `len` is 4 or more; otherwise they fit `unused`.
            unsafe {
                // Where `len` is too small for one of these, a later store puts it right.
                at.add(len.min(3)).write(high[2]);
                at.add(len.min(2)).write(high[1]);
                at.add(len.min(1)).write(high[0]);
                at.write(first);
                words.add(1).cast::<[u8; 4]>().write([high[0], high[1], high[2], high[3]]);
                words.add(len.max(3) - 3).cast::<[u8; 4]>().write((value as u32).to_be_bytes());
            }
            true
        };
        // SAFETY: the bytes cover a window of up to four, and with the words one of up to nine.
        unsafe { self.fill(1 + len, store) }.map(drop)
    }

    /// Writes `text` in standard UTF-8, with no call if it is short.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn put_utf8(&mut self, text: &str) -> Result<()> {
        if text.len() > mutf8::SHORT {
            return self.write_all(text.as_bytes());
        }
        let copy = |window: &mut Window| {
            mutf8::copy_short(text, window);
            true
        };
        // SAFETY: `copy_short` initialises the whole window.
        unsafe { self.fill(text.len(), copy) }.map(drop)
    }
}

#[cfg(test)]
mod tests {
    use super::DataOutput;

    #[test]
    fn low_bytes_are_written_and_nothing_beside_them() {
        let value = 0x0102_0304_0506_0708_u64;
        for len in 0..=8 {
            let (mut buffer, mut expected) = ([0xff; 16], [0xff; 16]);
            expected[1] = 0xaa;
            expected[2..2 + len].copy_from_slice(&value.to_be_bytes()[8 - len..]);
            let write = |out: &mut DataOutput<'_>| out.put_low_bytes(0xaa, value, len);
            assert_eq!(DataOutput::to_slice(&mut buffer[1..], write).unwrap(), 1 + len);
            assert_eq!(buffer, expected);
        }
    }
}
