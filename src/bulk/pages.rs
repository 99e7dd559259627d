//! Filling fresh memory costs more in page faults than in copying. Huge pages take 512 times fewer.

/// A block of this size holds a whole huge page, wherever it starts.
const LEAST_BYTES: usize = 4 << 20;

/// Asks Linux for huge pages under `memory`, all of which is about to be written.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn advise_huge_pages<T>(memory: &mut [T]) {
    if size_of_val(memory) >= LEAST_BYTES {
        advise(memory.as_mut_ptr().cast(), size_of_val(memory));
    }
}

#[cfg(all(target_os = "linux", feature = "std", not(miri)))]
#[cold]
fn advise(start: *mut u8, len: usize) {
    const HUGE_PAGE: usize = 2 << 20;
    let skipped = start.addr().next_multiple_of(HUGE_PAGE) - start.addr();
    let whole_pages = (len - skipped) / HUGE_PAGE * HUGE_PAGE;
    // SAFETY: the range lies inside the caller's slice, and this advice changes no contents. A
    // kernel that refuses it leaves things as they are.
    unsafe { libc::madvise(start.add(skipped).cast(), whole_pages, libc::MADV_HUGEPAGE) };
}

#[cfg(not(all(target_os = "linux", feature = "std", not(miri))))]
fn advise(_: *mut u8, _: usize) {}
