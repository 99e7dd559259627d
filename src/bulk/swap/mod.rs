//! Copying bytes while reversing each group of 2, 4, 8 or 16, with the widest vectors at hand.

use core::mem::MaybeUninit;

/// Below this many bytes, choosing a vector routine costs more than it saves.
#[cfg(all(target_arch = "x86_64", feature = "std"))]
const SHORT: usize = 64;

/// Initialises all of `to` from `from`, reversing each `width` bytes.
///
/// Panics unless the two have one length, a multiple of `width`.
#[inline(always)]
pub(super) fn copy(from: &[u8], to: &mut [MaybeUninit<u8>], width: usize) {
    copy_as::<false>(from, to, width);
}

/// [`copy`] for a length that the compiler knows.
#[inline(always)]
pub(super) fn copy_fixed(from: &[u8], to: &mut [MaybeUninit<u8>], width: usize) {
    copy_as::<true>(from, to, width);
}

#[inline(always)]
fn copy_as<const FIXED: bool>(from: &[u8], to: &mut [MaybeUninit<u8>], width: usize) {
    assert!(from.len() == to.len() && from.len().is_multiple_of(width));
    match width {
        // SAFETY: the lengths are equal, and a shared and a unique slice cannot overlap.
        1 => unsafe {
            to.as_mut_ptr().cast::<u8>().copy_from_nonoverlapping(from.as_ptr(), from.len())
        },
        2 => reverse::<2, FIXED>(from, to),
        4 => reverse::<4, FIXED>(from, to),
        8 => reverse::<8, FIXED>(from, to),
        16 => reverse::<16, FIXED>(from, to),
        _ => unreachable!("no primitive has this width"),
    }
}

/// Initialises all of `to` with 0 where `from` is 0, and 1 elsewhere.
pub(super) fn copy_booleans(from: &[u8], to: &mut [MaybeUninit<u8>]) {
    assert_eq!(from.len(), to.len());
    #[cfg(all(target_arch = "x86_64", feature = "std"))]
    if from.len() >= SHORT && x86::copy_booleans(from, to) {
        return;
    }
    portable_booleans(from, to);
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn reverse<const WIDTH: usize, const FIXED: bool>(from: &[u8], to: &mut [MaybeUninit<u8>]) {
    if FIXED { portable_reverse::<WIDTH>(from, to) } else { reverse_any::<WIDTH>(from, to) }
}

/// The lengths of short lists are hard to predict, so up to `FEW` elements take the same steps
/// whatever their number: the last is written again and again.
#[inline]
fn reverse_any<const WIDTH: usize>(from: &[u8], to: &mut [MaybeUninit<u8>]) {
    const FEW: usize = 8;
    let Some(last) = from.len().checked_sub(WIDTH) else { return };
    if from.len() > FEW * WIDTH {
        return reverse_many::<WIDTH>(from, to);
    }
    let to = &mut to[..from.len()];
    for index in 0..FEW {
        let at = last.min(index * WIDTH);
        // SAFETY: an element at `last` or before it lies within both slices.
        let (from, to) =
            unsafe { (from.get_unchecked(at..at + WIDTH), to.get_unchecked_mut(at..at + WIDTH)) };
        portable_reverse::<WIDTH>(from, to);
    }
}

#[inline(never)]
fn reverse_many<const WIDTH: usize>(from: &[u8], to: &mut [MaybeUninit<u8>]) {
    #[cfg(all(target_arch = "x86_64", feature = "std"))]
    if from.len() >= SHORT && x86::reverse::<WIDTH>(from, to) {
        return;
    }
    portable_reverse::<WIDTH>(from, to);
}

#[inline(always)]
fn portable_reverse<const WIDTH: usize>(from: &[u8], to: &mut [MaybeUninit<u8>]) {
    for (from, to) in from.as_chunks::<WIDTH>().0.iter().zip(to.as_chunks_mut::<WIDTH>().0) {
        macro_rules! as_integer {
            ($integer:ty) => {{
                let swapped = bytemuck::pod_read_unaligned::<$integer>(from).swap_bytes();
                // SAFETY: `to` is as wide as the integer.
                unsafe { to.as_mut_ptr().cast::<$integer>().write_unaligned(swapped) }
            }};
        }
        match WIDTH {
            2 => as_integer!(u16),
            4 => as_integer!(u32),
            8 => as_integer!(u64),
            _ => as_integer!(u128),
        }
    }
}

#[inline(always)]
fn portable_booleans(from: &[u8], to: &mut [MaybeUninit<u8>]) {
    for (from, to) in from.iter().zip(to) {
        to.write((*from).min(1));
    }
}

pub(super) mod in_place;
#[cfg(all(target_arch = "x86_64", feature = "std"))]
mod x86;

#[cfg(test)]
mod tests;
