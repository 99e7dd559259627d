//! A size and a stride for each dimension, with no allocation at the usual ranks.

/// Keeps a whole array within the 128 bytes that are moved without a call.
const INLINE: usize = 4;

#[derive(Clone)]
pub(super) enum Dims {
    Inline(u8, [usize; INLINE], [i64; INLINE]),
    Heap(Box<[usize]>, Box<[i64]>),
}

impl Dims {
    /// `dim` gives the size and the stride of an axis.
    #[inline]
    pub(super) fn from_fn(rank: usize, dim: impl Fn(usize) -> (usize, i64)) -> Self {
        if rank > INLINE {
            return Self::on_heap(rank, &dim);
        }
        let dims: [_; INLINE] =
            std::array::from_fn(|axis| if axis < rank { dim(axis) } else { (0, 0) });
        Self::Inline(rank as u8, dims.map(|dim| dim.0), dims.map(|dim| dim.1))
    }

    #[cold]
    fn on_heap(rank: usize, dim: &dyn Fn(usize) -> (usize, i64)) -> Self {
        let (sizes, strides): (Vec<_>, Vec<_>) = (0..rank).map(dim).unzip();
        Self::Heap(sizes.into(), strides.into())
    }

    #[inline]
    pub(super) fn get(&self) -> (&[usize], &[i64]) {
        match self {
            Self::Inline(rank, sizes, strides) => {
                let rank = usize::from(*rank).min(INLINE);
                (&sizes[..rank], &strides[..rank])
            }
            Self::Heap(sizes, strides) => (sizes, strides),
        }
    }
}
