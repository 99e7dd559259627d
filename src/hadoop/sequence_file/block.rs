//! A block of a block-compressed file.
//!
//! After a sync mark come a VInt count of records and four sections, each a VInt length and a
//! codec stream: the VInt lengths of the keys, the keys, and the same two for the values.

use std::io::Read;
use std::ops::Range;

use super::codec::{Decoded, Decoder, Encoder};
use super::source::Source;
use crate::hadoop::text::{push_vint_len, read_vint_len, write_text, write_vint_len};
use crate::io::{DataInput, DataOutput};
use crate::{Error, ErrorKind, Result};

/// A block that is being read.
#[derive(Default)]
pub(super) struct Block {
    pub(super) keys: Column,
    pub(super) values: Column,
    count: usize,
    records_left: usize,
}

/// The keys or the values of a [`Block`].
#[derive(Default)]
pub(super) struct Column {
    lengths: Decoded,
    items: Decoded,
    next_length: usize,
    next_item: usize,
}

/// How much of a block to decompress.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Parts {
    Keys,
    KeysAndValues,
}

impl Block {
    /// Reads and checks the block that follows a sync mark.
    pub(super) fn load<R: Read>(
        &mut self,
        parts: Parts,
        source: &mut Source<R>,
        decoder: &mut dyn Decoder,
        limit: usize,
    ) -> Result<()> {
        let count = read_len(source)?;
        self.keys.load(count, source, decoder, limit).map_err(|error| error.in_field("keys"))?;
        if parts == Parts::Keys {
            read_section(source)?;
            read_section(source)?;
        } else {
            self.values.load(count, source, decoder, limit).map_err(|e| e.in_field("values"))?;
        }
        self.count = count;
        self.rewind();
        Ok(())
    }

    /// Where the next record's key and value lie in their columns.
    #[inline(always)]
    pub(super) fn next(&mut self) -> Option<(Range<usize>, Range<usize>)> {
        self.records_left = self.records_left.checked_sub(1)?;
        Some((self.keys.next()?, self.values.next()?))
    }

    /// The index and key of the next record. The values are left behind.
    pub(super) fn next_key(&mut self) -> Option<(usize, &[u8])> {
        let index = self.count - self.records_left;
        self.records_left = self.records_left.checked_sub(1)?;
        self.keys.next().map(|span| (index, self.keys.item(span)))
    }

    /// Makes the record at `index` the next, if there is one.
    pub(super) fn move_to(&mut self, index: usize) -> bool {
        if index >= self.count {
            return false;
        }
        if self.records_left < self.count - index {
            self.rewind();
        }
        while self.records_left > self.count - index {
            self.next();
        }
        true
    }

    pub(super) fn clear(&mut self) {
        (self.count, self.records_left) = (0, 0);
    }

    fn rewind(&mut self) {
        self.records_left = self.count;
        for column in [&mut self.keys, &mut self.values] {
            (column.next_length, column.next_item) = (0, 0);
        }
    }
}

impl Column {
    fn load<R: Read>(
        &mut self,
        count: usize,
        source: &mut Source<R>,
        decoder: &mut dyn Decoder,
        limit: usize,
    ) -> Result<()> {
        let offset = source.position();
        for out in [&mut self.lengths, &mut self.items] {
            let stored = read_section(source)?;
            let offset = source.offset_of(&stored);
            decoder
                .decode(source.consumed(stored), out, limit)
                .map_err(|error| error.at(offset))?;
        }
        if self.sum_of_lengths(count) != Some(self.items.bytes().len()) {
            let message = format!("the lengths in a block of {count} records do not add up");
            return Err(Error::invalid_data(message).at(offset));
        }
        Ok(())
    }

    #[inline]
    pub(super) fn item(&self, span: Range<usize>) -> &[u8] {
        &self.items.bytes()[span]
    }

    #[inline(always)]
    fn next(&mut self) -> Option<Range<usize>> {
        let start = self.next_item;
        self.next_item += length_at(self.lengths.bytes(), &mut self.next_length)?;
        Some(start..self.next_item)
    }

    /// `None` unless there are exactly `count` well-formed lengths.
    fn sum_of_lengths(&self, count: usize) -> Option<usize> {
        let (lengths, mut position, mut sum) = (self.lengths.bytes(), 0, 0_usize);
        if lengths.len() == count && lengths.is_ascii() {
            // Every length is one byte, as is usual, and this sum is vectorized.
            return usize::try_from(lengths.iter().map(|&len| u64::from(len)).sum::<u64>()).ok();
        }
        for _ in 0..count {
            sum = sum.checked_add(length_at(lengths, &mut position)?)?;
        }
        (position == lengths.len()).then_some(sum)
    }
}

#[inline(always)]
fn length_at(lengths: &[u8], position: &mut usize) -> Option<usize> {
    let (len, size) = match *lengths.get(*position)? {
        short @ 0..=127 => (short.into(), 1),
        _ => long_length(&lengths[*position..])?,
    };
    *position += size;
    Some(len)
}

/// The length that `bytes` start with, and how many of them it takes.
#[inline(never)]
fn long_length(bytes: &[u8]) -> Option<(usize, usize)> {
    let mut input = DataInput::new(bytes);
    Some((read_vint_len(&mut input).ok()?, input.position() as usize))
}

fn read_len<R: Read>(source: &mut Source<R>) -> Result<usize> {
    let offset = source.position();
    read_vint_len(&mut DataInput::from_reader(source).starting_at(offset)).map_err(|error| {
        if error.kind() == ErrorKind::UnexpectedEnd { cut_block(offset) } else { error }
    })
}

fn read_section<R: Read>(source: &mut Source<R>) -> Result<Range<usize>> {
    let len = read_len(source)?;
    if source.fill(len)? { Ok(source.consume(len)) } else { Err(cut_block(source.position())) }
}

fn cut_block(offset: u64) -> Error {
    Error::new(ErrorKind::UnexpectedEnd, "the file ends inside a compressed block").at(offset)
}

/// A block that is being written.
#[derive(Default)]
pub(super) struct BlockBuilder {
    key_lengths: Vec<u8>,
    keys: Vec<u8>,
    value_lengths: Vec<u8>,
    values: Vec<u8>,
    count: usize,
    section: Vec<u8>,
}

impl BlockBuilder {
    /// Adds the record that `key` and `value` append, or nothing if either fails or takes its
    /// section past `limit`.
    #[inline]
    pub(super) fn push(
        &mut self,
        key: impl FnOnce(&mut Vec<u8>) -> Result<()>,
        value: impl FnOnce(&mut Vec<u8>) -> Result<()>,
        limit: usize,
    ) -> Result<()> {
        let (key_start, value_start) = (self.keys.len(), self.values.len());
        let outcome = key(&mut self.keys).and_then(|()| value(&mut self.values)).and_then(|()| {
            let within = self.keys.len().max(self.values.len()) <= limit;
            if within { Ok(()) } else { Err(super::codec::over_limit(limit)) }
        });
        if outcome.is_err() {
            self.keys.truncate(key_start);
            self.values.truncate(value_start);
            return outcome;
        }
        self.count += 1;
        push_vint_len(&mut self.key_lengths, self.keys.len() - key_start)?;
        push_vint_len(&mut self.value_lengths, self.values.len() - value_start)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// What is compared with the block size. Records of no bytes count too, or a block of them
    /// would never end.
    #[inline]
    pub(super) fn size(&self) -> usize {
        (self.keys.len() + self.values.len()).max(self.count)
    }

    /// Appends the block, without its sync mark, to `file`, and starts a new one.
    pub(super) fn finish(&mut self, encoder: &mut dyn Encoder, file: &mut Vec<u8>) -> Result<()> {
        DataOutput::append_to_vec(file, |out| {
            write_vint_len(out, std::mem::take(&mut self.count))?;
            let Self { key_lengths, keys, value_lengths, values, section, .. } = self;
            for raw in [key_lengths, keys, value_lengths, values] {
                section.clear();
                encoder.encode(raw, section)?;
                write_text(out, section)?;
                raw.clear();
            }
            Ok(())
        })
    }
}
