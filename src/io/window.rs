//! The cursor inside [`DataOutput`]: a window of memory that its store lends and renews.
//!
//! The paths that renew the window take and return it by value. Were they to borrow the cursor, the
//! compiler could not keep it in registers while a struct is written.

use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::ops::Range;
use core::ptr::NonNull;
use core::slice;

use super::store::{MAX_GUESS, Need, Store, Window};
use crate::bulk::{Kind, Packed};
use crate::config::{Config, NumberStyle};
use crate::error::{Error, Result};
use crate::mutf8;

/// Java's `DataOutput`: writes numbers, strings and arrays to a vector, a slice or a writer.
///
/// It exists for the length of a closure given to [`append_to_vec`](Self::append_to_vec),
/// [`to_slice`](Self::to_slice), [`to_writer`](Self::to_writer) or [`measure`](Self::measure), so
/// there is no flush to forget. See the [module's example](crate::io).
///
/// # Errors
/// Every call fails if the slice is full or the writer fails.
pub struct DataOutput<'a> {
    /// `room` bytes at `at` are the unwritten end of the store's last window, and the rest of that
    /// window is initialised.
    at: NonNull<MaybeUninit<u8>>,
    room: usize,
    /// The position of the window's end.
    end: u64,
    outlet: NonNull<Outlet<'a>>,
    /// Whether the current element has bytes. Positions would tell too, but not the compiler.
    pub(super) has_written: bool,
    /// The store keeps no bytes, so the position may move on without any.
    measuring: bool,
    pub(crate) config: Config,
    borrow: PhantomData<&'a mut dyn Store>,
}

/// All that the cold paths need, behind one thin pointer.
struct Outlet<'a> {
    store: NonNull<dyn Store + 'a>,
    /// Why the last renewal failed.
    failure: Option<Error>,
}

/// # Safety
/// That of [`Store::commit`], and the outlet must be alive with no window in use.
#[cold]
#[inline(never)]
unsafe fn next_window(
    mut outlet: NonNull<Outlet<'_>>,
    position: u64,
    need: Need,
) -> Option<NonNull<Window>> {
    // SAFETY: the caller's promise.
    let Outlet { store, failure } = unsafe { outlet.as_mut() };
    // SAFETY: likewise.
    let window = unsafe { store.as_mut().renew(position, need) }
        .map_err(|error| *failure = Some(error))
        .ok()?;
    assert!(window.len() >= need.least());
    Some(window.into())
}

/// # Safety
/// The outlet must be alive.
#[cold]
#[inline(never)]
unsafe fn take_failure(outlet: NonNull<Outlet<'_>>) -> Error {
    // SAFETY: the caller's promise. No window lies in this field.
    unsafe { (*outlet.as_ptr()).failure.take() }.unwrap_or(Error::CONSTANT)
}

impl<'a> DataOutput<'a> {
    /// Runs `write` and commits its bytes; returns their number too.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn run<S: Store, T>(
        store: &mut S,
        measuring: bool,
        write: impl FnOnce(&mut DataOutput<'_>) -> Result<T>,
    ) -> Result<(T, u64)> {
        let mut store = NonNull::from(store);
        // SAFETY: the store is borrowed for this call, and only this pointer reaches it.
        let window = NonNull::from(unsafe { store.as_mut() }.spare());
        let mut outlet = Outlet { store, failure: None };
        let mut out = DataOutput {
            at: window.cast(),
            room: window.len(),
            end: window.len() as u64,
            has_written: false,
            outlet: NonNull::from(&mut outlet),
            measuring,
            config: Config::new(),
            borrow: PhantomData,
        };
        let (value, position) = (write(&mut out), out.position());
        if let Some(failure) = outlet.failure {
            return Err(failure);
        }
        let value = value?;
        // SAFETY: the window is written up to the position, and is not used again.
        unsafe { store.as_mut().commit(position) }?;
        Ok((value, position))
    }

    /// Runs `write` on a copy, which then takes this one's place. A loop can keep the copy in
    /// registers, and a rare call that is given one leaves the original in them.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn locally<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let copy = &mut Self { ..*self };
        let local = Local { copy, home: self };
        write(local.copy)
    }

    /// How many bytes have been written.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn position(&self) -> u64 {
        self.end - self.room as u64
    }

    /// Gives up the window, so that the store may be called.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn close_window(&mut self) -> u64 {
        self.end = self.position();
        self.room = 0;
        self.end
    }

    fn committed_store(&mut self) -> Result<&mut (dyn Store + 'a)> {
        let position = self.close_window();
        // SAFETY: no window is in use, and the last one is written up to the position.
        let store = unsafe { self.outlet.as_mut().store.as_mut() };
        // SAFETY: likewise.
        unsafe { store.commit(position) }?;
        Ok(store)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn try_renew(&mut self, need: Need) -> bool {
        let position = self.close_window();
        // SAFETY: the window is closed, and was written up to the position.
        let Some(window) = (unsafe { next_window(self.outlet, position, need) }) else {
            return false;
        };
        (self.at, self.room, self.end) =
            (window.cast(), window.len(), position + window.len() as u64);
        true
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn renew(&mut self, need: Need) -> Result<()> {
        // SAFETY: the outlet outlives the output.
        if self.try_renew(need) { Ok(()) } else { Err(unsafe { take_failure(self.outlet) }) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn cursor(&self) -> *mut MaybeUninit<u8> {
        self.at.as_ptr()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn room(&self) -> usize {
        self.room
    }

    /// Makes the room at least `len`, and returns where it starts.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn room_for(&mut self, len: usize) -> Result<*mut MaybeUninit<u8>> {
        if self.room < len {
            self.renew(Need::Whole(len))?;
        }
        Ok(self.at.as_ptr())
    }

    /// # Safety
    /// `len` bytes of the room must have been initialised.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) unsafe fn advance(&mut self, len: usize) {
        // SAFETY: the caller's promise.
        (self.at, self.room) = unsafe { (self.at.add(len), self.room.unchecked_sub(len)) };
        self.has_written |= len > 0;
    }

    /// Lends `fill` the next `len` bytes, and takes them as written if it returns true.
    ///
    /// # Safety
    /// `fill` must store no uninitialised byte, and must initialise them all if it returns true.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) unsafe fn fill(
        &mut self,
        len: usize,
        fill: impl FnOnce(&mut Window) -> bool,
    ) -> Result<bool> {
        let at = self.room_for(len)?;
        // SAFETY: `len` is within the room, and the caller's promise keeps the invariant.
        unsafe {
            let filled = fill(slice::from_raw_parts_mut(at, len));
            if filled {
                self.advance(len);
            }
            Ok(filled)
        }
    }

    /// Writes a few bytes in one piece.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn put(&mut self, bytes: &[u8]) -> Result<()> {
        let at = self.room_for(bytes.len())?;
        // SAFETY: the room holds them, and no reference can reach into it.
        unsafe {
            at.cast::<u8>().copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
            self.advance(bytes.len());
        }
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn put_whole(&mut self, values: Packed<'_>, style: NumberStyle) -> Result<()> {
        let len = values.native_bytes().len();
        let at = self.room_for(len)?;
        // SAFETY: `len` is within the room, and `encode` initialises all that it is given.
        unsafe {
            values.encode(slice::from_raw_parts_mut(at, len), style);
            self.advance(len);
        }
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn put_packed(&mut self, values: Packed<'_>) -> Result<()> {
        if values.native_bytes().len() <= self.room {
            self.put_whole(values, self.config.numbers)
        } else {
            self.locally(|out| out.put_pieces(values))
        }
    }

    #[inline(never)]
    fn put_pieces(&mut self, mut values: Packed<'_>) -> Result<()> {
        let bytes = values.native_bytes();
        if self.measuring
            || (values.kind().width() == Kind::U8.width() && self.committed_store()?.pass(bytes)?)
        {
            self.pass_over(bytes.len());
            return Ok(());
        }
        while values.len() > 0 {
            self.renew(Need::Pieces(values.native_bytes().len()))?;
            let (piece, rest) = values.split_within(self.room);
            self.put_whole(piece, self.config.numbers)?;
            values = rest;
        }
        Ok(())
    }

    /// Writes `count` and `text` if the window has room and modified UTF-8 changes nothing.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn put_unchanged_utf(&mut self, count: [u8; 2], text: &str) -> bool {
        let len = count.len() + text.len();
        // SAFETY: `len` is within the room. `copy_if_unchanged` stores nothing uninitialised, and
        // initialises all that it is given if it returns true.
        unsafe {
            let body = || slice::from_raw_parts_mut(self.at.as_ptr().add(count.len()), text.len());
            let is_done = len <= self.room && mutf8::copy_if_unchanged(text, body());
            if is_done {
                self.at.cast().write(count);
                self.advance(len);
            }
            is_done
        }
    }

    /// Writes `text` in modified UTF-8, which must come to `len` bytes.
    pub(super) fn put_modified_utf8(&mut self, text: &str, len: usize) -> Result<()> {
        let encode = |window: &mut Window| {
            mutf8::encode(text, window);
            true
        };
        if self.measuring {
            self.count_only(len);
            return Ok(());
        }
        // SAFETY: `encode` initialises the whole window or panics.
        unsafe { self.fill(len, encode) }.map(drop)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn is_measuring(&self) -> bool {
        self.measuring
    }

    /// Moves on without writing. Panics unless the output only measures.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn count_only(&mut self, len: usize) {
        assert!(self.measuring);
        self.pass_over(len);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn pass_over(&mut self, len: usize) {
        self.end += len as u64;
        self.has_written |= len > 0;
    }

    /// One check for a whole struct, after which the compiler drops those of its fields. To keep
    /// the struct's code small, a failure is only a stand-in for the one that `run` returns.
    /// Returns the room that there now is, at the least.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn expect_fields(&mut self, fields: usize) -> Result<usize> {
        let guess = fields.saturating_mul(size_of::<u64>()).min(MAX_GUESS);
        let (mut at, mut room) = (self.at, self.room);
        if room < guess {
            if !self.try_renew(Need::Guess(guess)) || self.room < guess {
                return Err(Error::CONSTANT);
            }
            (at, room) = (self.at, self.room);
        }
        // Stored on both paths, so that the fields see values whose range the compiler knows.
        (self.at, self.room) = (at, room);
        Ok(guess)
    }

    /// Spares a fresh vector its first doublings. Few elements take under four bytes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn expect_elements(&mut self, elements: usize) -> Result<()> {
        self.reserve(elements.min(1 << 20) * 4)
    }

    /// Says that about `len` more bytes will follow, so that a vector can grow in one step.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn reserve(&mut self, len: usize) -> Result<()> {
        if self.room < len && !self.measuring { self.renew(Need::Hint(len)) } else { Ok(()) }
    }

    /// See [`Store::hold`].
    pub(super) fn hold(&mut self) -> Result<()> {
        self.committed_store().map(|store| store.hold())
    }

    /// See [`Store::replace`].
    pub(super) fn replace(&mut self, old: Range<u64>, new: &[u8], held: bool) -> Result<bool> {
        let old_len = old.end - old.start;
        let replaced = self.committed_store()?.replace(old, new, held)?;
        if replaced {
            self.end = self.end - old_len + new.len() as u64;
        }
        Ok(replaced)
    }
}

/// Takes the copy home, after a panic too.
struct Local<'h, 'a> {
    copy: &'h mut DataOutput<'a>,
    home: &'h mut DataOutput<'a>,
}

impl Drop for Local<'_, '_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn drop(&mut self) {
        *self.home = DataOutput { ..*self.copy };
    }
}
