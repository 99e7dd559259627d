//! Moving about in a file that can seek: byte ranges, positions and scans of the keys.

use std::io::{Read, Seek};
use std::ops::Range;

use super::{Mode, Scanner, State};
use crate::hadoop::sequence_file::block::Parts;
use crate::hadoop::sequence_file::{SYNC_ESCAPE, SYNC_MARK_LEN};
use crate::{Error, Result};

/// The place of a record in its file, for [`Reader::seek`](crate::hadoop::sequence_file::Reader::seek).
///
/// Positions are ordered as their records are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    offset: u64,
    index_in_block: usize,
}

impl Position {
    /// The record, block or sync mark that starts at this byte. A MapFile's index holds such offsets.
    pub fn from_offset(offset: u64) -> Self {
        Self { offset, index_in_block: 0 }
    }

    /// The byte at which the record, or the block that holds it, starts.
    pub fn offset(self) -> u64 {
        self.offset
    }
}

/// What [`Reader::scan_keys`](crate::hadoop::sequence_file::Reader::scan_keys) tells of a record.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KeyEntry<'a> {
    /// The key's bytes.
    pub key: &'a [u8],
    /// Where to find the record again.
    pub position: Position,
    /// The bytes of the file that hold the value, compressed or not. `None` in a file of blocks.
    pub stored_value: Option<Range<u64>>,
}

impl<R: Read + Seek> Scanner<R> {
    pub(in super::super) fn select(&mut self, range: Range<u64>) -> Result<()> {
        let file_len = self.source.measure()?;
        self.range_end = range.end;
        self.reset(State::Reading);
        let has_start = if range.start <= self.header_len {
            self.source.seek(self.header_len)?;
            self.header_len < range.end
        } else {
            self.source.seek(range.start.min(file_len))?;
            self.find_mark()?
        };
        if !has_start {
            self.reset(State::Ended);
        }
        Ok(())
    }

    /// Moves to the next sync mark that starts within the range, if there is one. Like Hadoop, it
    /// goes by the sync value alone.
    fn find_mark(&mut self) -> Result<bool> {
        let sync_value = self.header.sync_value();
        let finder = memchr::memmem::Finder::new(&sync_value);
        while self.source.position() < self.range_end && self.source.fill(SYNC_MARK_LEN)? {
            let buffered = self.source.buffered();
            let found = finder.find(&buffered[SYNC_ESCAPE.len()..]);
            self.source.consume(found.unwrap_or(buffered.len() - (SYNC_MARK_LEN - 1)));
            if found.is_some() {
                return Ok(self.source.position() < self.range_end);
            }
        }
        Ok(false)
    }

    pub(in super::super) fn seek(&mut self, position: Position) -> Result<()> {
        let Position { offset, index_in_block } = position;
        if let Mode::Block(_, block) = &mut self.mode
            && self.stream_offset == offset
            && block.move_to(index_in_block)
        {
            return Ok(());
        }
        self.reset(State::Reading);
        let moved = self.guarded(|scanner| {
            // A range's last records may lie past its end, but its last block starts before it.
            let is_inside = (scanner.header_len..=scanner.source.measure()?).contains(&offset)
                && (offset < scanner.range_end || !matches!(scanner.mode, Mode::Block(..)));
            if is_inside {
                scanner.source.seek(offset)?;
            }
            if is_inside && (index_in_block == 0 || scanner.enter_block(index_in_block)?) {
                return Ok(Some(()));
            }
            Err(Error::invalid_data("the reader has no record at this position").at(offset))
        });
        moved.map(drop)
    }

    fn enter_block(&mut self, index: usize) -> Result<bool> {
        let is_loaded = self.load_block(Parts::KeysAndValues)?;
        Ok(match &mut self.mode {
            Mode::Block(_, block) => is_loaded && block.move_to(index),
            _ => false,
        })
    }

    pub(in super::super) fn scan_keys(
        &mut self,
        visit: &mut dyn FnMut(KeyEntry<'_>) -> Result<()>,
    ) -> Result<()> {
        let scanned = self.guarded(|scanner| {
            scanner.source.measure()?;
            match scanner.mode {
                Mode::Block(..) => scanner.scan_blocks(visit)?,
                _ => scanner.scan_records(visit)?,
            }
            Ok(None::<()>)
        });
        scanned.map(drop)
    }

    fn scan_records(&mut self, visit: &mut dyn FnMut(KeyEntry<'_>) -> Result<()>) -> Result<()> {
        while let Some(lengths) = self.peek_lengths()? {
            if !self.source.surely_holds(lengths.with_prefix()) {
                return Err(self.cut("a record"));
            }
            let position = Position::from_offset(self.source.position());
            let key = self.consume_key(lengths)?;
            let value = self.source.position()..self.source.position() + lengths.value as u64;
            let stored_value = Some(value.clone());
            visit(KeyEntry { key: self.source.consumed(key), position, stored_value })?;
            self.source.seek(value.end)?;
        }
        Ok(())
    }

    fn scan_blocks(&mut self, visit: &mut dyn FnMut(KeyEntry<'_>) -> Result<()>) -> Result<()> {
        loop {
            while let Mode::Block(_, block) = &mut self.mode
                && let Some((index_in_block, key)) = block.next_key()
            {
                let position = Position { offset: self.stream_offset, index_in_block };
                visit(KeyEntry { key, position, stored_value: None })?;
            }
            if !self.load_block(Parts::Keys)? {
                return Ok(());
            }
        }
    }
}
