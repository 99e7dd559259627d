//! One number for each dimension, with no allocation at the usual ranks.

use std::fmt;
use std::ops::{Deref, DerefMut};

/// Covers everything up to a 3-D convolution's weights.
const INLINE: usize = 5;

#[derive(Clone)]
pub(super) enum Dims<T> {
    Inline(u8, [T; INLINE]),
    Heap(Box<[T]>),
}

impl<T: Copy + Default> Dims<T> {
    #[inline]
    pub(super) fn zeros(rank: usize) -> Self {
        if rank <= INLINE {
            Self::Inline(rank as u8, [T::default(); INLINE])
        } else {
            Self::Heap(vec![T::default(); rank].into())
        }
    }

    pub(super) fn from_slice(values: &[T]) -> Self {
        let mut dims = Self::zeros(values.len());
        dims.copy_from_slice(values);
        dims
    }
}

impl<T> Deref for Dims<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        match self {
            Self::Inline(rank, values) => &values[..usize::from(*rank)],
            Self::Heap(values) => values,
        }
    }
}

impl<T> DerefMut for Dims<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        match self {
            Self::Inline(rank, values) => &mut values[..usize::from(*rank)],
            Self::Heap(values) => values,
        }
    }
}

impl<T: fmt::Debug> fmt::Debug for Dims<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.deref().fmt(f)
    }
}
