//! Long arrays from a stream, which go straight to their place with no stop in a buffer.

use alloc::vec::Vec;

use super::Source;
use super::source::ended;
use crate::bulk::{self, Kind};
use crate::error::Result;

/// The bytes that are read at a time: they stay in cache until they are swapped.
const PIECE: usize = 256 << 10;
/// What is read first of an array that the stream may not hold.
const FIRST_PIECE: usize = 16 << 10;
/// Up to this many bytes, a stream's own buffer costs nothing.
pub(super) const SHORT: usize = 128;

/// Whether the functions here are the way to read `count` elements of this kind.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn applies<'de, T>(source: &impl Source<'de>, kind: Kind, count: usize) -> bool {
    source.is_stream() && kind != Kind::Bool && count > SHORT / size_of::<T>()
}

/// Overwrites `values`.
#[inline(never)]
pub(super) fn read_into<'de, T>(source: &mut impl Source<'de>, values: &mut [T]) -> Result<()> {
    whole_array::<T, _>(source, values.len(), |source| {
        values.chunks_mut(PIECE / size_of::<T>()).try_for_each(|piece| read_piece(source, piece))
    })
}

/// Appends `count` numbers.
#[inline(never)]
pub(super) fn read_onto<'de, T>(
    source: &mut impl Source<'de>,
    count: usize,
    values: &mut Vec<T>,
) -> Result<()> {
    whole_array::<T, _>(source, count, |source| {
        let (is_proven, mut left) = (source.remaining().is_some(), count);
        while left > 0 {
            let earned = if is_proven { PIECE } else { (count - left) * size_of::<T>() };
            let (start, len) = (values.len(), earned.clamp(FIRST_PIECE, PIECE) / size_of::<T>());
            // Room that is there is used up first, so that growth stays in step with the bytes.
            let len = match values.capacity() - start {
                0 => len.min(left),
                room => len.min(left).min(room),
            };
            bulk::make_room(values, if is_proven { left } else { len }, left)?;
            bulk::push_zeros(values, len);
            read_piece(source, &mut values[start..]).inspect_err(|_| values.truncate(start))?;
            left -= len;
        }
        Ok(())
    })
}

fn read_piece<'de, T>(source: &mut impl Source<'de>, piece: &mut [T]) -> Result<()> {
    bulk::unpack_in_place(piece, source.little_endian(), |bytes| source.fill_long(bytes))
}

/// Runs `read` unless the input is known to be too short. An error speaks of the whole array.
fn whole_array<'de, T, S: Source<'de>>(
    source: &mut S,
    count: usize,
    read: impl FnOnce(&mut S) -> Result<()>,
) -> Result<()> {
    let (start, size) = (source.position(), source.size_unless_missing(count, size_of::<T>())?);
    read(source).map_err(|error| ended(error, size, start))
}
