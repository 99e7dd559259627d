//! Reads FlatBuffers tables slot by slot. The official verifier passes each field before it is
//! used.
//!
//! Generated readers will not do here: the same slot has different types in different releases.

use std::cell::Cell;
use std::ops::Range;

use flatbuffers::{InvalidFlatbuffer, VOffsetT, Verifiable, Verifier, VerifierOptions};

use crate::io::{DataInput, Primitive};
use crate::nd4j::limits::MAX_FLATBUFFER_SHARING;
use crate::{Error, ErrorKind, Result};

/// The most bytes in a FlatBuffer, whose offsets Java holds in an `int`.
pub(in crate::nd4j) const MAX_LEN: usize = i32::MAX as usize;

/// Slots past these are ignored; none of ND4J's tables has one that is read here.
const SLOTS: usize = 9;
const OFFSET_SIZE: usize = flatbuffers::SIZE_UOFFSET;
/// What a visit to a table counts for against the limit on sharing.
const TABLE_COST: usize = 8;

/// Each verifier checks one item, so the totals are kept by [`FlatBuffer`] instead.
static OPTIONS: VerifierOptions = VerifierOptions {
    max_depth: 1,
    max_tables: 1,
    max_apparent_size: usize::MAX,
    ignore_missing_null_terminator: false,
};

/// The place of `slot` in a vtable.
pub(in crate::nd4j) const fn slot_offset(slot: usize) -> VOffsetT {
    (4 + 2 * slot) as VOffsetT
}

pub(in crate::nd4j) struct FlatBuffer<'a> {
    bytes: &'a [u8],
    /// How many more bytes it may refer to.
    allowance: Cell<usize>,
}

impl<'a> FlatBuffer<'a> {
    #[inline]
    pub(in crate::nd4j) fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, allowance: Cell::new(bytes.len().saturating_mul(MAX_FLATBUFFER_SHARING)) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(in crate::nd4j) fn root(&self) -> Result<Table<'_, 'a>> {
        self.table_behind(0)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn verifier(&self) -> Verifier<'static, 'a> {
        Verifier::new(&OPTIONS, self.bytes)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn charge(&self, cost: usize, position: usize) -> Result<()> {
        let left = self.allowance.get().checked_sub(cost).ok_or_else(|| overshared(position))?;
        self.allowance.set(left);
        Ok(())
    }

    /// Where the offset stored at `position` leads.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn follow(&self, position: usize) -> Result<usize> {
        let offset = self.verifier().get_uoffset(position).map_err(|e| refused(e, position))?;
        Ok(position.saturating_add(offset as usize))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn table_behind(&self, offset_position: usize) -> Result<Table<'_, 'a>> {
        let position = self.follow(offset_position)?;
        let mut verifier = self.verifier();
        let mut table = verifier.visit_table(position).map_err(|e| refused(e, offset_position))?;
        let mut fields = [0; SLOTS];
        for (slot, field) in fields.iter_mut().enumerate() {
            let found = table.deref(slot_offset(slot)).map_err(|e| refused(e, position))?;
            *field = found.map_or(0, |field| (field - position) as VOffsetT);
        }
        self.charge(TABLE_COST, position)?;
        Ok(Table { buffer: self, position, fields })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn vector_behind(&self, offset_position: usize, item_size: usize) -> Result<Range<usize>> {
        let position = self.follow(offset_position)?;
        let mut verifier = self.verifier();
        let count = verifier.get_uoffset(position).map_err(|e| refused(e, offset_position))?;
        let (start, size) = (position + OFFSET_SIZE, (count as usize).saturating_mul(item_size));
        verifier.range_in_buffer(start, size).map_err(|e| refused(e, position))?;
        self.charge(size, position)?;
        Ok(start..start + size)
    }

    fn string_behind(&self, offset_position: usize) -> Result<&'a str> {
        let range = self.vector_behind(offset_position, 1)?;
        let position = range.start - OFFSET_SIZE;
        <&str>::run_verifier(&mut self.verifier(), position).map_err(|e| refused(e, position))?;
        str::from_utf8(&self.bytes[range]).map_err(Error::invalid_data)
    }
}

#[derive(Clone, Copy)]
pub(in crate::nd4j) struct Table<'b, 'a> {
    buffer: &'b FlatBuffer<'a>,
    position: usize,
    /// From the table's start; 0 for an absent field.
    fields: [VOffsetT; SLOTS],
}

impl<'b, 'a> Table<'b, 'a> {
    /// The whole FlatBuffer, which positions and ranges refer to.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(in crate::nd4j) fn bytes(&self) -> &'a [u8] {
        self.buffer.bytes
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(in crate::nd4j) fn position(&self) -> u64 {
        self.position as u64
    }

    /// Where the field in `slot` is, if it is present.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(in crate::nd4j) fn field(&self, slot: usize) -> Option<usize> {
        (self.fields[slot] != 0).then(|| self.position + usize::from(self.fields[slot]))
    }

    /// Whether `slot` or any later one is present.
    pub(in crate::nd4j) fn has_any_from(&self, slot: usize) -> bool {
        self.fields[slot..].iter().any(|&field| field != 0)
    }

    /// An absent scalar is 0 in all of ND4J's tables.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(in crate::nd4j) fn scalar<T: Primitive + Default>(&self, slot: usize) -> Result<T> {
        let Some(position) = self.field(slot) else { return Ok(T::default()) };
        self.buffer.verifier().in_buffer::<T>(position).map_err(|e| refused(e, position))?;
        DataInput::new(&self.bytes()[position..]).little_endian(true).read_number()
    }

    /// Where the items of a vector of scalars lie.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(in crate::nd4j) fn vector(
        &self,
        slot: usize,
        item_size: usize,
    ) -> Result<Option<Range<usize>>> {
        self.field(slot).map(|field| self.buffer.vector_behind(field, item_size)).transpose()
    }

    pub(in crate::nd4j) fn string(&self, slot: usize) -> Result<Option<&'a str>> {
        self.field(slot).map(|field| self.buffer.string_behind(field)).transpose()
    }

    pub(in crate::nd4j) fn table(&self, slot: usize) -> Result<Option<Self>> {
        self.field(slot).map(|field| self.buffer.table_behind(field)).transpose()
    }

    /// Reads each string of a vector.
    pub(in crate::nd4j) fn strings(&self, slot: usize) -> Result<Option<Vec<&'a str>>> {
        self.each(slot, |position| self.buffer.string_behind(position))
    }

    /// Reads each table of a vector. An absent vector is an empty one.
    pub(in crate::nd4j) fn tables<T>(
        &self,
        slot: usize,
        mut read: impl FnMut(Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.each(slot, |position| read(self.buffer.table_behind(position)?))
            .map(Option::unwrap_or_default)
    }

    fn each<T>(
        &self,
        slot: usize,
        mut read: impl FnMut(usize) -> Result<T>,
    ) -> Result<Option<Vec<T>>> {
        let Some(offsets) = self.vector(slot, OFFSET_SIZE)? else { return Ok(None) };
        let items = offsets.step_by(OFFSET_SIZE).enumerate();
        items
            .map(|(index, position)| read(position).map_err(|e| e.in_element(index)))
            .collect::<Result<_>>()
            .map(Some)
    }
}

#[cold]
fn refused(fault: InvalidFlatbuffer, position: usize) -> Error {
    let (kind, cause) = match fault {
        InvalidFlatbuffer::RangeOutOfBounds { range, .. } => {
            (ErrorKind::UnexpectedEnd, format!("is cut or corrupt: it refers to bytes {range:?}"))
        }
        other => (ErrorKind::InvalidData, format!("is corrupt: {}", other.to_string().trim_end())),
    };
    Error::new(kind, format!("the FlatBuffer {cause}")).at(position as u64)
}

#[cold]
fn overshared(position: usize) -> Error {
    let message =
        format!("the FlatBuffer refers to more than {MAX_FLATBUFFER_SHARING} times its own size");
    Error::new(ErrorKind::LimitExceeded, message).at(position as u64)
}
