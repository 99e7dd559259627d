//! Putting any number of blocks in order: sorted lots wait in a temporary file, and are merged.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;

use super::records::{Record, Stored};
use crate::Result;
use crate::hadoop::sequence_file::Position;
use crate::systemds::files::grid::Square;
use crate::systemds::files::location::InFile;

/// The entries that are sorted in memory.
const LOT_LEN: usize = 32 << 10;
/// The entries of a lot that are read back at a time.
const PAGE_LEN: usize = 128;

pub(super) type Entry = (Square, Record);

/// Takes entries in any order.
#[derive(Default)]
pub(super) struct Sorter {
    held: Vec<Entry>,
    queue: Queue,
}

impl Sorter {
    /// Takes the entry of a record that is not in a group.
    pub fn push(&mut self, entry: Entry) -> Result<()> {
        self.held.push(entry);
        if self.held.len() == LOT_LEN {
            self.set_aside().in_file(&std::env::temp_dir())?;
        }
        Ok(())
    }

    fn set_aside(&mut self) -> io::Result<()> {
        let Queue { file, lots, .. } = &mut self.queue;
        *file = file.take().or_else(|| tempfile::tempfile().ok());
        // Where nothing can be written, memory will have to do.
        let Some(file) = file else { return Ok(()) };
        self.held.sort_unstable_by_key(|&(square, _)| square);
        for page in self.held.chunks(PAGE_LEN) {
            file.write_all(bytemuck::cast_slice(&Vec::from_iter(page.iter().map(to_words))))?;
        }
        self.held.clear();
        let start = lots.len() * LOT_LEN;
        lots.push(Lot { held: VecDeque::new(), in_file: start..start + LOT_LEN });
        Ok(())
    }

    /// Adds `others`, which may be of any kind, and begins to hand out.
    pub fn finish(self, mut others: Vec<Entry>) -> Result<Queue> {
        let Self { held, mut queue } = self;
        others.extend(held);
        others.sort_unstable_by_key(|&(square, _)| square);
        queue.lots.push(Lot { held: others.into(), in_file: 0..0 });
        (0..queue.lots.len()).try_for_each(|lot| queue.offer_first_of(lot))?;
        Ok(queue)
    }
}

/// Hands out entries by row and then column.
#[derive(Default)]
pub(super) struct Queue {
    file: Option<File>,
    lots: Vec<Lot>,
    /// The first square of each lot that has any left, and the lot's number.
    firsts: BinaryHeap<Reverse<(Square, usize)>>,
}

struct Lot {
    held: VecDeque<Entry>,
    /// Which of the file's entries come after those.
    in_file: Range<usize>,
}

impl Queue {
    /// The entries that are left above this row of blocks.
    pub fn take_above(&mut self, row: u64) -> Result<Vec<Entry>> {
        self.take_while(|_, next| next.row < row)
    }

    /// The next whole rows of blocks, until they have `len` entries or none is left.
    pub fn take_stripes(&mut self, len: usize) -> Result<Vec<Entry>> {
        self.take_while(|taken, next| {
            taken.len() < len || taken.last().is_some_and(|(last, _)| last.row == next.row)
        })
    }

    fn take_while(&mut self, wants: impl Fn(&[Entry], Square) -> bool) -> Result<Vec<Entry>> {
        let mut taken = Vec::new();
        while let Some(&Reverse((square, lot))) = self.firsts.peek()
            && wants(&taken, square)
        {
            self.firsts.pop();
            taken.extend(self.lots[lot].held.pop_front());
            self.offer_first_of(lot)?;
        }
        Ok(taken)
    }

    fn offer_first_of(&mut self, number: usize) -> Result<()> {
        let lot = &mut self.lots[number];
        if let Some(file) = &mut self.file
            && lot.held.is_empty()
            && !lot.in_file.is_empty()
        {
            let mut page = [Words::default(); PAGE_LEN];
            file.seek(SeekFrom::Start(lot.in_file.start as u64 * size_of::<Words>() as u64))
                .and_then(|_| file.read_exact(bytemuck::cast_slice_mut(&mut page)))
                .in_file(&std::env::temp_dir())?;
            lot.held.extend(page.map(from_words));
            lot.in_file.start += PAGE_LEN;
        }
        self.firsts.extend(lot.held.front().map(|&(square, _)| Reverse((square, number))));
        Ok(())
    }
}

/// An entry in the file. The offset of a compressed value is 0.
type Words = [u64; 6];

fn to_words((square, record): &Entry) -> Words {
    let value = if let Stored::Plain(offset) = record.stored { offset } else { 0 };
    [square.row, square.col, record.part as u64, record.position.offset(), value, record.stored_len]
}

fn from_words([row, col, part, offset, value, stored_len]: Words) -> Entry {
    let stored = if value == 0 { Stored::Compressed } else { Stored::Plain(value) };
    let (part, position) = (part as usize, Position::from_offset(offset));
    (Square { row, col }, Record { part, position, stored, stored_len })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entries_come_back_whole_and_in_order() {
        let words = |number: u64| [number / 7, number % 7, number % 3, number, number % 2, !number];
        for count in [0, 5, LOT_LEN, 2 * LOT_LEN + 300] {
            let mut numbers = Vec::from_iter(0..count as u64);
            fastrand::Rng::with_seed(0).shuffle(&mut numbers);
            let mut sorter = Sorter::default();
            numbers.iter().for_each(|&number| sorter.push(from_words(words(number))).unwrap());
            assert!(sorter.held.len() < LOT_LEN);

            let mut queue = sorter.finish(Vec::new()).unwrap();
            let taken = [queue.take_stripes(8), queue.take_above(100), queue.take_above(u64::MAX)];
            let taken = taken.map(Result::unwrap);
            assert_eq!(taken[0].len(), count.min(14));
            assert_eq!(taken[0].len() + taken[1].len(), count.min(700));
            assert!(taken.concat().iter().map(to_words).eq((0..count as u64).map(words)));
        }
    }
}
