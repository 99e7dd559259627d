//! Rearranges strided elements so that they follow one another.

use super::layout::Axis;
use super::{Layout, Order};

/// Runs copied side by side. In a transposition they share cache lines, each then fetched once.
const RUNS_AT_ONCE: usize = 32;
/// Elements copied from one run before turning to the next.
const TILE_WIDTH: usize = 64;

/// The elements of `stored` that `layout` reaches, in `order`.
pub(super) fn gather<T: Clone + Default>(stored: &[T], layout: &Layout, order: Order) -> Vec<T> {
    if layout.is_contiguous(order) {
        return stored[..layout.len()].to_vec();
    }
    let (Axis { size, stride }, mut starts) = layout.runs(order);
    let mut gathered = vec![T::default(); layout.len()];
    let mut band_starts = Vec::with_capacity(RUNS_AT_ONCE);
    for band in gathered.chunks_mut(size.saturating_mul(RUNS_AT_ONCE)) {
        band_starts.clear();
        band_starts.extend(starts.by_ref().take(RUNS_AT_ONCE));
        for first in (0..size).step_by(TILE_WIDTH) {
            for (run, start) in band.chunks_mut(size).zip(&band_starts) {
                for (slot, at) in run[first..].iter_mut().zip(first..first + TILE_WIDTH) {
                    slot.clone_from(&stored[start + at * stride]);
                }
            }
        }
    }
    gathered
}
