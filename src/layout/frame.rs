//! What the fields of one struct, tuple or variant have in common.

use crate::error::{Error, Fault, Result};

/// Every nested value gets a frame of its own, so it neither sees nor changes its parent's counts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    /// The levels of nesting that are left.
    pub(crate) depth: usize,
    sequence_len: Option<usize>,
    /// Saturates, so that a later dimension of zero still gives zero.
    product: Option<u64>,
    /// Bit 1: this field is a dimension. Bit 0: the one before it was.
    recent_dims: u8,
}

impl Frame {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn new(depth: usize) -> Self {
        Self { depth, sequence_len: None, product: None, recent_dims: 0 }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn nested(&self) -> Result<Self> {
        one_deeper(self.depth).map(Self::new)
    }

    /// Always true. The compiler knows that only where the frame was made or last moved on.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn is_valid(&self) -> bool {
        self.recent_dims.leading_zeros() > 0
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn next_field(&mut self) {
        self.recent_dims >>= 1;
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn note_sequence(&mut self, len: usize) {
        self.sequence_len = Some(len);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn note_dim(&mut self, dim: i128) -> Result<(), Fault> {
        if dim < 0 {
            return Err(Fault::NegativeDimension(dim));
        }
        let run = self.product.filter(|_| self.recent_dims & 1 != 0).unwrap_or(1);
        self.product = Some(run.saturating_mul(u64::try_from(dim).unwrap_or(u64::MAX)));
        self.recent_dims = 2;
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn sequence_len(&self) -> Result<u64> {
        let missing = || Fault::NothingShared { adapter: "same_len", field: "sequence" }.into();
        self.sequence_len.map(|len| len as u64).ok_or_else(missing)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn product(&self) -> Result<u64> {
        match self.product {
            Some(product) if isize::try_from(product).is_ok() => Ok(product),
            Some(_) => Err(Fault::ProductOverflow.into()),
            None => {
                Err(Fault::NothingShared { adapter: "product", field: "`with::dim` field" }.into())
            }
        }
    }
}

/// The levels of nesting that are left inside a value which has `depth` left.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn one_deeper(depth: usize) -> Result<usize> {
    if depth == 0 { Err(Error::CONSTANT) } else { Ok(depth - 1) }
}
