//! The buffer in front of an `io::Write`.

use core::mem::{MaybeUninit, needs_drop};
use core::ops::Range;
use core::slice;
use std::io::Write;
use std::vec::Vec;

use super::{Need, Store, Window, reserve};
use crate::error::{Error, Result};

/// A value this small is written without an allocation.
const INLINE: usize = 2 << 10;
/// Small enough to stay in cache between being filled and being written.
const BUFFER: usize = 128 << 10;

/// Apart from the store, so that a writer which is shown the bytes does not force the rest into memory.
type Inline = [MaybeUninit<u8>; INLINE];

pub(in crate::io) struct WriterStore<'a, W> {
    writer: W,
    /// Holds the unsent bytes until `heap` has capacity.
    inline: &'a mut Inline,
    inline_len: usize,
    heap: Vec<u8>,
    sent: u64,
    holds: usize,
}

impl<'a, W: Write> WriterStore<'a, W> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(in crate::io) fn new(writer: W, inline: &'a mut Inline) -> Self {
        Self { writer, inline, inline_len: 0, heap: Vec::new(), sent: 0, holds: 0 }
    }

    /// Sends what is committed, and flushes a writer that is about to be dropped.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(in crate::io) fn finish(&mut self) -> Result<()> {
        self.send()?;
        if needs_drop::<W>() {
            self.writer.flush().map_err(|error| Error::from(error).at(self.sent))?;
        }
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn send(&mut self) -> Result<()> {
        let unsent =
            if self.is_inline() { inline_bytes(self.inline, self.inline_len) } else { &self.heap };
        write(&mut self.writer, &mut self.sent, unsent)?;
        self.inline_len = 0;
        self.heap.clear();
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_inline(&self) -> bool {
        self.heap.capacity() == 0
    }

    fn reserve_heap(&mut self, len: usize) -> Result<()> {
        reserve(&mut self.heap, self.inline_len.saturating_add(len.max(1)))?;
        self.heap.extend_from_slice(inline_bytes(self.inline, self.inline_len));
        self.inline_len = 0;
        Ok(())
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn inline_bytes(inline: &Inline, inline_len: usize) -> &[u8] {
    // SAFETY: `inline_len` only ever covers committed bytes.
    unsafe { slice::from_raw_parts(inline.as_ptr().cast(), inline_len) }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn write(writer: &mut impl Write, sent: &mut u64, bytes: &[u8]) -> Result<()> {
    writer.write_all(bytes).map_err(|error| Error::from(error).at(*sent))?;
    *sent += bytes.len() as u64;
    Ok(())
}

impl<W: Write> Store for WriterStore<'_, W> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn spare(&mut self) -> &mut Window {
        if self.is_inline() {
            &mut self.inline[self.inline_len..]
        } else {
            self.heap.spare_capacity_mut()
        }
    }

    fn prepare(&mut self, need: Need) -> Result<()> {
        let wanted = need.most().min(BUFFER).max(need.least());
        let spare = self.spare().len();
        if spare >= wanted || matches!(need, Need::Hint(_)) {
            return Ok(());
        }
        let unsent = self.inline_len + self.heap.len();
        if self.holds > 0 {
            self.reserve_heap(wanted)
        } else if self.heap.capacity() < BUFFER {
            self.reserve_heap(wanted.max((BUFFER - unsent).min(8 * unsent)))
        } else {
            self.send()?;
            self.reserve_heap(need.least())
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn commit(&mut self, position: u64) -> Result<()> {
        let unsent = (position - self.sent) as usize;
        if self.is_inline() {
            self.inline_len = unsent;
        } else {
            // SAFETY: the window was the spare capacity, and the caller vouches for this much of it.
            unsafe { self.heap.set_len(unsent) };
        }
        Ok(())
    }

    fn hold(&mut self) {
        self.holds += 1;
    }

    fn replace(&mut self, old: Range<u64>, new: &[u8], held: bool) -> Result<bool> {
        self.holds -= usize::from(held);
        let Some(start) = old.start.checked_sub(self.sent) else { return Ok(false) };
        self.reserve_heap(new.len())?;
        self.heap.splice(start as usize..(old.end - self.sent) as usize, new.iter().copied());
        Ok(true)
    }

    fn pass(&mut self, bytes: &[u8]) -> Result<bool> {
        if self.holds > 0 || bytes.len() < INLINE {
            return Ok(false);
        }
        self.send()?;
        write(&mut self.writer, &mut self.sent, bytes)?;
        Ok(true)
    }
}
