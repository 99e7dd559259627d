//! A frame's blocks, in the order of their rows.

use std::collections::BTreeMap;
use std::iter::FusedIterator;
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::{fmt, vec};

use rayon::prelude::*;

use super::fetcher::{Fetcher, read_all};
use super::lock;
use super::records::{self, Record, batch_len, open_part};
use crate::io::DataInput;
use crate::systemds::files::location::InFile;
use crate::systemds::files::{DataSet, Metadata, Releases, classes};
use crate::systemds::frame::{Dictionaries, default_name};
use crate::systemds::{Column, FrameBlock, FrameLayout};
use crate::{Error, ErrorKind, Result, from_slice};

/// The iterator of [`DataSet::frame_blocks`]. It ends after an error.
pub struct FrameBlocks {
    decoder: Decoder,
    /// The records that are not decoded yet, each with its first row, in order.
    records: vec::IntoIter<(u64, Record)>,
    decoded: vec::IntoIter<Decoded>,
    order: Order,
    has_ended: bool,
}

impl FrameBlocks {
    pub(in crate::systemds::files) fn new(data: DataSet) -> Result<Self> {
        let mut records = records::scan(&data, |key: i64, _| match key {
            1.. => Ok(Some(key as u64 - 1)),
            _ => Err(Error::invalid_data(format_args!(
                "a block begins at row {key}, but rows count from 1"
            ))),
        })?;
        records.sort_by_key(|&(row, _)| row);
        let path = data.location.dictionaries();
        let fetcher = Fetcher::new(data);
        fetcher.prepare(&mut records)?;
        let order = Order { metadata: fetcher.data.metadata().clone(), columns: None, next_row: 0 };
        Ok(Self {
            decoder: Decoder { fetcher, dictionaries: read_dictionaries(&path).in_file(&path)? },
            records: records.into_iter(),
            decoded: vec::IntoIter::default(),
            order,
            has_ended: false,
        })
    }

    /// Each block is appended as soon as its turn comes, while it is still in cache.
    pub(in crate::systemds::files) fn join(self) -> Result<FrameBlock> {
        let Self { decoder, records, order, .. } = self;
        let lengths = || records.as_slice().iter().map(|(_, record)| record.stored_len);
        let most_blocks = 2 * lengths().sum::<u64>() / lengths().max().unwrap_or(0).max(1);
        let joining = Mutex::new(Joining {
            order,
            most_blocks,
            early: BTreeMap::new(),
            next: 0,
            frame: None,
        });
        records.enumerate().par_bridge().try_for_each(|(number, record)| {
            let decoded = decoder.fetch(record);
            lock(&joining).add(number, decoded, &decoder)
        })?;
        let Joining { mut order, frame, .. } =
            joining.into_inner().unwrap_or_else(PoisonError::into_inner);
        let without_rows = order.finish().in_file(decoder.fetcher.data.path())?;
        frame.or(without_rows).map_or_else(|| FrameBlock::new(Vec::new()), Ok)
    }

    fn read(&mut self) -> Result<Option<FrameBlock>> {
        while let Some(decoded) = self.next_decoded() {
            if let Some(mut block) = self.order.admit(decoded, &self.decoder)? {
                self.order.columns.iter().for_each(|columns| block.describe_as(columns));
                return Ok(Some(block));
            }
        }
        self.has_ended = true;
        self.order.finish().in_file(self.decoder.fetcher.data.path())
    }

    fn next_decoded(&mut self) -> Option<Decoded> {
        if self.decoded.len() == 0 {
            let len = batch_len(self.records.as_slice());
            let batch: Vec<_> = self.records.by_ref().take(len).collect();
            let decoded = batch.into_par_iter().map(|record| self.decoder.fetch(record));
            self.decoded = decoded.collect::<Vec<_>>().into_iter();
        }
        self.decoded.next()
    }
}

impl Iterator for FrameBlocks {
    type Item = Result<FrameBlock>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.has_ended {
            return None;
        }
        self.read().inspect_err(|_| self.has_ended = true).transpose()
    }
}

impl FusedIterator for FrameBlocks {}

impl fmt::Debug for FrameBlocks {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("FrameBlocks")
            .field("data", &self.decoder.fetcher.data)
            .finish_non_exhaustive()
    }
}

/// A frame that is being put together from blocks that arrive nearly in order.
struct Joining {
    order: Order,
    /// About how many blocks like the first the files could hold.
    most_blocks: u64,
    /// The blocks that wait for an earlier one, by number.
    early: BTreeMap<usize, Decoded>,
    next: usize,
    frame: Option<FrameBlock>,
}

impl Joining {
    fn add(&mut self, number: usize, decoded: Decoded, decoder: &Decoder) -> Result<()> {
        self.early.insert(number, decoded);
        while let Some(decoded) = self.early.remove(&self.next) {
            match (self.order.admit(decoded, decoder)?, &mut self.frame) {
                (Some(block), Some(frame)) => frame.append(block)?,
                (Some(first), None) => {
                    let blocks = self.order.metadata.rows.div_ceil(first.rows() as u64);
                    self.frame.insert(first).make_room(blocks.min(self.most_blocks) as usize);
                }
                (None, _) => {}
            }
            self.next += 1;
        }
        Ok(())
    }
}

/// A record, its first row, and what it holds. An error waits for its turn too.
struct Decoded {
    row: u64,
    record: Record,
    block: Result<FrameBlock>,
}

struct Decoder {
    fetcher: Fetcher,
    dictionaries: Dictionaries,
}

impl Decoder {
    fn fetch(&self, (row, record): (u64, Record)) -> Decoded {
        Decoded { row, record, block: self.fetcher.value(&record, |value| self.decode(value)) }
    }

    fn decode(&self, value: &mut DataInput<'_>) -> Result<FrameBlock> {
        let (at, len) = (value.position(), value.remaining().unwrap_or(0));
        let bytes = value.read_slice(len as usize)?;
        let read = |layout| {
            read_all(DataInput::new(bytes).starting_at(at), |input| {
                FrameBlock::read_in(layout, &self.dictionaries, input)
            })
        };
        match self.fetcher.data.releases() {
            Releases::SystemMl => read(FrameLayout::SystemMl),
            Releases::SystemDs2 => read(FrameLayout::V2),
            // These three share a class name. Where their cells differ, only one of them parses.
            _ => read(FrameLayout::V3_3).or_else(|error| {
                read(FrameLayout::V3_2).or_else(|_| read(FrameLayout::V3_1)).map_err(|_| error)
            }),
        }
    }
}

fn read_dictionaries(path: &Path) -> Result<Dictionaries> {
    let mut dictionaries = Dictionaries::default();
    if !path.try_exists()? {
        return Ok(dictionaries);
    }
    let mut reader = open_part(path)?;
    if reader.header().value_class() != classes::ARRAY_WRAPPER {
        let message =
            format!("this holds {:?}, not a frame's dictionaries", reader.header().value_class());
        return Err(Error::invalid_data(message));
    }
    while reader.read_with(|key, value| dictionaries.read_one(from_slice(key)?, value))?.is_some() {
    }
    Ok(dictionaries)
}

/// Holds the blocks, as they come in order, to the `.mtd` and to each other.
struct Order {
    metadata: Metadata,
    /// The first block, without its rows.
    columns: Option<FrameBlock>,
    next_row: u64,
}

impl Order {
    /// The next block, unless it has no rows.
    fn admit(&mut self, decoded: Decoded, decoder: &Decoder) -> Result<Option<FrameBlock>> {
        let Decoded { row, record, block } = decoded;
        let block = self.check(row, block?).map_err(|error| error.at(record.position.offset()));
        Ok(Some(block.in_file(decoder.fetcher.path(&record))?).filter(|block| block.rows() > 0))
    }

    /// Checks that `block` is the next one.
    fn check(&mut self, row: u64, block: FrameBlock) -> Result<FrameBlock> {
        let (rows, cols) = (self.metadata.rows, self.metadata.cols);
        let end = row + block.rows() as u64;
        if block.rows() == 0 && rows > 0 {
            return Ok(block);
        } else if block.cols() as u64 != cols {
            let message =
                format!("a block has {} columns, but the .mtd states {cols}", block.cols());
            return Err(Error::invalid_data(message));
        } else if end > rows {
            let message =
                format!("a block ends at row {end}, outside the {rows} rows that the .mtd states");
            return Err(Error::invalid_data(message));
        } else if row < self.next_row {
            return Err(Error::invalid_data(format_args!(
                "row {} comes twice; is a part there twice?",
                row + 1
            )));
        } else if row > self.next_row {
            return Err(self.missing_rows(row));
        }
        self.next_row = end;
        match &self.columns {
            None => self.columns = Some(block.slice(0..0)?),
            Some(columns) => columns.check_same_types(&block, ErrorKind::InvalidData)?,
        }
        Ok(block)
    }

    /// Checks that no rows are missing at the end. A frame without rows gives its one block here.
    fn finish(&mut self) -> Result<Option<FrameBlock>> {
        let metadata = &self.metadata;
        if self.next_row < metadata.rows {
            return Err(self.missing_rows(metadata.rows));
        } else if metadata.rows > 0 || self.columns.is_some() {
            return Ok(self.columns.take().filter(|_| metadata.rows == 0));
        }
        let schema = metadata.schema.as_deref().unwrap_or_default();
        if schema.len() as u64 != metadata.cols {
            return Err(Error::invalid_data(
                "there is no block, and the .mtd has no schema for the columns",
            ));
        }
        let column = |(index, &value_type)| Column::unallocated(default_name(index), value_type, 0);
        FrameBlock::new(schema.iter().enumerate().map(column).collect()).map(Some)
    }

    fn missing_rows(&self, end: u64) -> Error {
        let first = self.next_row + 1;
        let message = format!(
            "no block holds rows {first} to {end}: a part is missing or cut short, or the .mtd is wrong"
        );
        Error::invalid_data(message)
    }
}
