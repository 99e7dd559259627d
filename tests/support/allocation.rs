//! Measures heap use. A test binary opts in with
//! `#[global_allocator] static ALLOCATOR: Counting = Counting;`.
#![allow(unsafe_code, reason = "a global allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::hint::black_box;

// Per thread, because tests run side by side. Signed, because a thread may free another's memory.
thread_local! {
    static LIVE: Cell<isize> = const { Cell::new(0) };
    static PEAK: Cell<isize> = const { Cell::new(0) };
}

/// The system allocator, with a count of the bytes that each thread asks for.
pub struct Counting;

fn record(change: isize) {
    let live = LIVE.get().saturating_add(change);
    LIVE.set(live);
    PEAK.set(PEAK.get().max(live));
}

// SAFETY: every call goes to `System` unchanged, and counting neither allocates nor panics.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        record(layout.size() as isize);
        // SAFETY: the caller's contract is the one `System` has.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        record(layout.size() as isize);
        // SAFETY: the caller's contract is the one `System` has.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        record(new_size as isize - layout.size() as isize);
        // SAFETY: the caller's contract is the one `System` has.
        unsafe { System.realloc(block, layout, new_size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        record(-(layout.size() as isize));
        // SAFETY: the caller's contract is the one `System` has.
        unsafe { System.dealloc(block, layout) }
    }
}

/// Runs `work`, and returns its result with the most bytes it held at once on this thread.
pub fn peak_during<T>(work: impl FnOnce() -> T) -> (T, usize) {
    let start = LIVE.get();
    let probe = black_box(Box::new(0u8));
    assert_ne!(LIVE.get(), start, "`Counting` is not this binary's #[global_allocator]");
    drop(probe);

    let outer_peak = PEAK.replace(start);
    let result = work();
    let peak = PEAK.get();
    PEAK.set(peak.max(outer_peak));
    (result, (peak - start) as usize)
}
