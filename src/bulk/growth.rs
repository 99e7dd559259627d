//! Filling a vector towards a count that the input claims but has yet to prove.

use alloc::vec::Vec;
use core::mem;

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

/// A vector on its way to `count` elements.
pub(crate) struct Filling<T> {
    values: Vec<T>,
    count: usize,
    /// Where it is full, or complete.
    end: usize,
}

impl<T> Filling<T> {
    /// Allocates no more than `credit` bytes, or a small constant.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn new(count: usize, credit: usize) -> Self {
        let end = count.min(credit.max(UNPROVEN_BYTES) / size_of::<T>().max(1));
        Self { values: Vec::with_capacity(end), count, end }
    }

    /// Makes room for the next element and returns its index, unless the vector is complete.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn next_index(&mut self) -> Result<Option<usize>> {
        let index = self.values.len();
        if index == self.end {
            if index == self.count {
                return Ok(None);
            }
            self.values = grown(mem::take(&mut self.values), self.count - index)?;
            self.end = self.count.min(self.values.capacity());
        }
        Ok(Some(index))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn push(&mut self, value: T) {
        // This spares the loop `push`'s call to grow, which would keep the vector out of registers.
        assert!(self.values.len() < self.values.capacity());
        self.values.push(value);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn finish(self) -> Vec<T> {
        self.values
    }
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
