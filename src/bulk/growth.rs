//! Filling a vector towards a count that the input claims but has yet to prove.

use alloc::vec::Vec;

use super::advise_huge_pages;
use crate::error::{Fault, Result};

/// What a vector may take on the strength of a count alone.
const UNPROVEN_BYTES: usize = 16 << 10;
const GROWTH: usize = 4;

/// Makes room for the `arrived` elements at hand, and for part of the `claimed` (which include
/// them) in proportion to what the vector holds.
#[inline]
pub(crate) fn make_room<T>(values: &mut Vec<T>, arrived: usize, claimed: usize) -> Result<()> {
    if values.capacity() - values.len() >= arrived {
        return Ok(());
    }
    let ahead = values.len().saturating_add(arrived).saturating_mul(GROWTH) - values.len();
    // A caller that appends many short runs must not pay for a copy each time.
    let grown = match claimed < values.len() / GROWTH {
        true => values.try_reserve(claimed),
        false => values.try_reserve_exact(ahead.min(claimed)),
    };
    grown.map_err(|_| Fault::OutOfMemory(claimed.saturating_mul(size_of::<T>())))?;
    if values.capacity() - values.len() == claimed {
        advise_huge_pages(values.spare_capacity_mut());
    }
    Ok(())
}

/// Collects `count` elements, allocating at first no more than `credit` bytes or a small constant.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn collect<T>(
    count: usize,
    credit: usize,
    mut element: impl FnMut(usize) -> Result<T>,
) -> Result<Vec<T>> {
    let mut values =
        Vec::with_capacity(count.min(credit.max(UNPROVEN_BYTES) / size_of::<T>().max(1)));
    while values.len() < count {
        let end = count.min(values.capacity());
        for index in values.len()..end {
            let value = element(index)?;
            if values.len() < values.capacity() {
                // The test shows the compiler that `push` has nothing to grow.
                values.push(value);
            }
        }
        if end < count {
            values = grown(values, count - end)?;
        }
    }
    Ok(values)
}

/// By value, so that the caller's vector can stay in registers.
#[cold]
fn grown<T>(mut values: Vec<T>, claimed: usize) -> Result<Vec<T>> {
    make_room(&mut values, 1, claimed)?;
    Ok(values)
}

/// The length that an iterator claims, if it claims just one.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn exact_len(items: &impl Iterator) -> Option<usize> {
    let (least, most) = items.size_hint();
    most.filter(|&most| most == least)
}
