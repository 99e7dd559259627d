//! Counting a map's entries before they are read, so that a hash table need not grow as it fills.

use super::tag;
use crate::config::Limits;
use crate::io::{Count, QuickSlice, Source};

/// The number of entries before the map's `END`, if they are all in `bytes`.
///
/// It gives up at a list, map or variant. So no byte is looked at twice, however maps nest.
#[inline(never)]
pub(super) fn count_entries(bytes: &[u8]) -> Option<usize> {
    let (mut source, mut values) = (QuickSlice::new(bytes, Limits::DEFAULT), 0);
    loop {
        let tag = source.number().ok()?;
        let size = match (tag::size_after(tag), tag) {
            (Some(size), _) => size,
            (_, tag::STRING | tag::BYTES) => Count::Varint.read(&mut source).ok()?,
            (_, tag::NEW_NAME) => Count::U8.read(&mut source).ok()?,
            (_, tag::NAME) => Count::Varint.read(&mut source).map(|_| 0).ok()?,
            _ => return (tag == tag::END).then_some(values / 2),
        };
        source.bytes(size).ok()?;
        values += 1;
    }
}
