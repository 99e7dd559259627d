//! Writing the elements of a fixed-size array, which serde hands over one at a time.

use core::slice;

use super::DataOutput;
use crate::bulk::Packed;

use crate::error::Result;

/// An output with room that is known to be there. Counting that room down here, where the compiler
/// can see the whole count, rids serde's loop of its checks so that it is unrolled or vectorised.
pub(crate) struct Run<'a, 'o> {
    out: &'a mut DataOutput<'o>,
    /// At most the output's room. It only ever goes down.
    known_room: i64,
}

impl<'a, 'o> Run<'a, 'o> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn new(out: &'a mut DataOutput<'o>, fields: usize) -> Result<Self> {
        Ok(Self { known_room: out.expect_fields(fields)? as i64, out })
    }

    /// For any other write, after which no room is known.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn out(&mut self) -> &mut DataOutput<'o> {
        self.known_room = self.known_room.min(0);
        self.out
    }

    /// Writes `value` in Java's order.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn put_primitive(&mut self, value: Packed<'_>) -> Result<()> {
        let len = value.native_bytes().len();
        self.known_room -= len as i64;
        if self.known_room < 0 {
            self.out.room_for(len)?;
        }
        // SAFETY: `len` is within the room, and `encode_fixed` initialises all that it is given.
        unsafe {
            value.encode_fixed(slice::from_raw_parts_mut(self.out.cursor(), len));
            self.out.advance(len);
        }
        Ok(())
    }
}
