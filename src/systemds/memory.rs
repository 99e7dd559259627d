//! Large vectors whose size the caller asked for, and which may not fit.

use bytemuck::Zeroable;

use crate::{Error, ErrorKind, Result};

/// `len` zeros, in pages that the system provides only as they are touched.
pub(super) fn zeroed<T: Zeroable>(len: u64) -> Result<Vec<T>> {
    let zeros = usize::try_from(len).ok().and_then(|len| bytemuck::try_zeroed_vec(len).ok());
    zeros.ok_or_else(|| too_large::<T>(len))
}

/// An empty vector with room for `len` elements, which are about to be written.
pub(super) fn with_room<T>(len: usize) -> Result<Vec<T>> {
    let mut vector = Vec::new();
    vector.try_reserve_exact(len).map_err(|_| too_large::<T>(len as u64))?;
    crate::bulk::advise_huge_pages(vector.spare_capacity_mut());
    Ok(vector)
}

/// As [`zeroed`], for a vector that is about to be written all over.
#[cfg(feature = "systemds-files")]
pub(super) fn zeroed_to_fill<T: Zeroable>(len: u64) -> Result<Vec<T>> {
    let mut zeros = zeroed(len)?;
    crate::bulk::advise_huge_pages(&mut zeros);
    Ok(zeros)
}

/// Makes `vector` at least `len` long, with little to spare.
#[cfg(feature = "systemds-files")]
pub(super) fn extend_with_zeros<T: Zeroable + Clone>(
    vector: &mut Vec<T>,
    len: usize,
) -> Result<()> {
    if len > vector.len() {
        let len = len.max(vector.len() + vector.len() / 8);
        vector.try_reserve_exact(len - vector.len()).map_err(|_| too_large::<T>(len as u64))?;
        vector.resize(len, T::zeroed());
    }
    Ok(())
}

fn too_large<T>(len: u64) -> Error {
    let bytes = u128::from(len) * size_of::<T>() as u128;
    Error::new(ErrorKind::LimitExceeded, format_args!("cannot allocate {bytes} bytes"))
}
