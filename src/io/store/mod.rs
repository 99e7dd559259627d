//! Where a [`DataOutput`](super::DataOutput)'s bytes go: a vector, a slice, a writer or nowhere.

use alloc::vec::Vec;
use core::mem::{self, MaybeUninit};
use core::ops::Range;
use core::ptr;

use crate::bulk::advise_huge_pages;
use crate::error::{Fault, Result};

/// The most that [`Need::Guess`] may ask for.
pub(super) const MAX_GUESS: usize = 256;

/// How long a window must be.
#[derive(Clone, Copy)]
pub(super) enum Need {
    /// So many bytes will be written, in one piece.
    Whole(usize),
    /// So many bytes will be written, in pieces of whole primitives.
    Pieces(usize),
    /// The window must be this long, though less may be written.
    Guess(usize),
    /// Any window will do; about so many bytes are likely to follow.
    Hint(usize),
}

impl Need {
    pub(super) fn least(self) -> usize {
        match self {
            Self::Whole(len) | Self::Guess(len) => len,
            Self::Pieces(len) => len.min(size_of::<u128>()),
            Self::Hint(_) => 0,
        }
    }

    fn most(self) -> usize {
        let (Self::Whole(len) | Self::Pieces(len) | Self::Guess(len) | Self::Hint(len)) = self;
        len
    }
}

pub(super) type Window = [MaybeUninit<u8>];

/// Lends windows to write into. Positions count from the start of the output.
pub(super) trait Store {
    /// The window that there is without any work.
    fn spare(&mut self) -> &mut Window;

    /// Prepares a window that meets the need. Everything written must have been committed.
    fn prepare(&mut self, need: Need) -> Result<()>;

    /// Takes the output up to `position` as written.
    ///
    /// # Safety
    /// The bytes since the last commit must lie, initialised, at the start of the last window.
    unsafe fn commit(&mut self, position: u64) -> Result<()>;

    /// Commits, prepares and lends, in one dynamic call.
    ///
    /// # Safety
    /// That of [`Store::commit`].
    unsafe fn renew(&mut self, position: u64, need: Need) -> Result<&mut Window> {
        // SAFETY: the caller's promise.
        unsafe { self.commit(position) }?;
        self.prepare(need)?;
        Ok(self.spare())
    }

    /// Keeps all that follows within reach of [`Store::replace`], until it is called with `held`.
    fn hold(&mut self) {}

    /// Replaces committed bytes. Returns false if they have left for the writer.
    fn replace(&mut self, old: Range<u64>, new: &[u8], held: bool) -> Result<bool>;

    /// Takes the next bytes without a window, if that saves a copy.
    fn pass(&mut self, _bytes: &[u8]) -> Result<bool> {
        Ok(false)
    }
}

#[inline]
fn reserve(bytes: &mut Vec<u8>, len: usize) -> Result<()> {
    /// Enough for most small messages to be written without growing.
    const FIRST_CAPACITY: usize = 128;
    /// Up to here a new block is cheaper than `realloc`, and too small to fail by itself.
    const SMALL: usize = 64 << 10;

    if bytes.capacity() <= FIRST_CAPACITY && (bytes.capacity() - bytes.len()..SMALL).contains(&len)
    {
        let old =
            mem::replace(bytes, Vec::with_capacity((2 * bytes.len() + len).max(FIRST_CAPACITY)));
        if !old.is_empty() {
            bytes.extend_from_slice(&old);
        }
        return Ok(());
    }
    bytes.try_reserve(len).map_err(|_| Fault::OutOfMemory(len).into())
}

/// The window while a guess is longer than what is left of a buffer: the value may still fit.
struct Spill(Option<[u8; MAX_GUESS]>);

impl Spill {
    fn open(&mut self) {
        self.0 = Some([0; MAX_GUESS]);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn window(&mut self) -> Option<&mut Window> {
        self.0.as_mut().map(|spill| as_window(spill))
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn as_window(bytes: &mut [u8]) -> &mut Window {
    // SAFETY: the layouts agree, and a `DataOutput` never stores uninitialised bytes.
    unsafe { &mut *(ptr::from_mut(bytes) as *mut Window) }
}

/// Takes back what it has appended when it is dropped, unless it is told to keep it.
pub(super) struct VecStore<'a> {
    bytes: &'a mut Vec<u8>,
    start: usize,
    spill: Spill,
}

impl<'a> VecStore<'a> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn new(bytes: &'a mut Vec<u8>) -> Self {
        Self { start: bytes.len(), bytes, spill: Spill(None) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn keep(self) {
        mem::forget(self);
    }
}

impl Drop for VecStore<'_> {
    fn drop(&mut self) {
        self.bytes.truncate(self.start);
    }
}

impl Store for VecStore<'_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn spare(&mut self) -> &mut Window {
        self.spill.window().unwrap_or_else(|| self.bytes.spare_capacity_mut())
    }

    #[inline]
    fn prepare(&mut self, need: Need) -> Result<()> {
        let (spare, len) = (self.spare().len(), need.most());
        // Room to spare after a large array, so that a short field behind it does not double the vector.
        let generous = len.saturating_add(if len > 16 * MAX_GUESS { MAX_GUESS } else { 0 });
        match need {
            _ if spare >= len => {}
            // A vector that the caller sized exactly is not grown on a guess or a hint.
            Need::Guess(_) if spare > 0 => self.spill.open(),
            Need::Hint(_) if spare > len / 4 => {}
            Need::Hint(_) => _ = reserve(self.bytes, generous),
            _ => {
                reserve(self.bytes, generous)?;
                advise_huge_pages(&mut self.bytes.spare_capacity_mut()[..len]);
            }
        }
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn commit(&mut self, position: u64) -> Result<()> {
        let end = self.start + position as usize;
        match &self.spill.0 {
            // SAFETY: the window was the spare capacity, and the caller vouches for this much of it.
            None => unsafe { self.bytes.set_len(end) },
            Some(spill) => {
                self.bytes.extend_from_slice(&spill[..end - self.bytes.len()]);
                self.spill.0 = None;
            }
        }
        Ok(())
    }

    fn replace(&mut self, old: Range<u64>, new: &[u8], _: bool) -> Result<bool> {
        self.bytes.splice(
            self.start + old.start as usize..self.start + old.end as usize,
            new.iter().copied(),
        );
        Ok(true)
    }
}

pub(super) struct SliceStore<'a> {
    buffer: &'a mut [u8],
    len: usize,
    spill: Spill,
}

impl<'a> SliceStore<'a> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn new(buffer: &'a mut [u8]) -> Self {
        Self { buffer, len: 0, spill: Spill(None) }
    }

    #[inline]
    fn check_fits(&self, len: usize) -> Result<()> {
        let capacity = self.buffer.len();
        if len <= capacity { Ok(()) } else { Err(Fault::BufferFull(capacity).at(capacity as u64)) }
    }
}

impl Store for SliceStore<'_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn spare(&mut self) -> &mut Window {
        self.spill.window().unwrap_or_else(|| as_window(&mut self.buffer[self.len..]))
    }

    fn prepare(&mut self, need: Need) -> Result<()> {
        match need {
            Need::Whole(len) | Need::Pieces(len) => {
                self.check_fits(self.len.saturating_add(len))?
            }
            Need::Guess(len) if len > self.buffer.len() - self.len => self.spill.open(),
            Need::Guess(_) | Need::Hint(_) => {}
        }
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn commit(&mut self, position: u64) -> Result<()> {
        let end = position as usize;
        if let Some(spill) = &self.spill.0 {
            self.check_fits(end)?;
            self.buffer[self.len..end].copy_from_slice(&spill[..end - self.len]);
            self.spill.0 = None;
        }
        self.len = end;
        Ok(())
    }

    fn replace(&mut self, old: Range<u64>, new: &[u8], _: bool) -> Result<bool> {
        let (start, end) = (old.start as usize, old.end as usize);
        let len = self.len - (end - start) + new.len();
        self.check_fits(len)?;
        if len != self.len {
            self.buffer.copy_within(end..self.len, start + new.len());
        }
        self.buffer[start..][..new.len()].copy_from_slice(new);
        self.len = len;
        Ok(true)
    }
}

/// Keeps nothing: the position is all that is wanted.
#[derive(Default)]
pub(super) struct NoStore {
    scratch: Vec<u8>,
}

impl Store for NoStore {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn spare(&mut self) -> &mut Window {
        self.scratch.spare_capacity_mut()
    }

    fn prepare(&mut self, need: Need) -> Result<()> {
        reserve(&mut self.scratch, need.least().max(1024))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn commit(&mut self, _: u64) -> Result<()> {
        Ok(())
    }

    fn replace(&mut self, _: Range<u64>, _: &[u8], _: bool) -> Result<bool> {
        Ok(true)
    }
}

#[cfg(feature = "std")]
pub(super) use writer::WriterStore;

#[cfg(feature = "std")]
mod writer;

#[cfg(all(test, feature = "std"))]
mod tests;
