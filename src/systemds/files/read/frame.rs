//! A frame's blocks, in the order of their rows.

use std::iter::FusedIterator;
use std::path::Path;
use std::{fmt, vec};

use rayon::prelude::*;

use super::fetcher::{Fetcher, read_all};
use super::records::{self, Record, batch_len, open_part};
use crate::io::DataInput;
use crate::systemds::files::location::InFile;
use crate::systemds::files::{DataSet, Releases, classes};
use crate::systemds::frame::{Dictionaries, default_name};
use crate::systemds::{Column, FrameBlock, FrameLayout};
use crate::{Error, ErrorKind, Result, from_slice};

/// The iterator of [`DataSet::frame_blocks`]. It ends after an error.
pub struct FrameBlocks {
    fetcher: Fetcher,
    dictionaries: Dictionaries,
    /// The records that are not decoded yet, each with its first row, in order.
    records: vec::IntoIter<(u64, Record)>,
    decoded: vec::IntoIter<(u64, Record, Result<FrameBlock>)>,
    /// The first block, without its rows.
    columns: Option<FrameBlock>,
    next_row: u64,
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
        Ok(Self {
            dictionaries: read_dictionaries(&path).in_file(&path)?,
            fetcher,
            records: records.into_iter(),
            decoded: vec::IntoIter::default(),
            columns: None,
            next_row: 0,
            has_ended: false,
        })
    }

    pub(in crate::systemds::files) fn join(mut self) -> Result<FrameBlock> {
        let lengths = || self.records.as_slice().iter().map(|(_, record)| record.stored_len);
        let most_blocks = 2 * lengths().sum::<u64>() / lengths().max().unwrap_or(0).max(1);
        let mut frame = self.read()?.map_or_else(|| FrameBlock::new(Vec::new()), Ok)?;
        // The other blocks are taken to be like the first, as far as the files could hold them.
        let blocks = self.fetcher.data.metadata().rows.div_ceil(frame.rows().max(1) as u64);
        frame.make_room(blocks.min(most_blocks) as usize);
        let mut batch = Vec::new();
        while let Some(block) = self.read()? {
            batch.push(block);
            if self.decoded.len() == 0 {
                frame.append_on_all_cores(std::mem::take(&mut batch));
            }
        }
        frame.append_on_all_cores(batch);
        Ok(frame)
    }

    fn read(&mut self) -> Result<Option<FrameBlock>> {
        if self.has_ended {
            return Ok(None);
        }
        while let Some((row, record, block)) = self.next_decoded() {
            let block = self.admit(row, block?).map_err(|error| error.at(record.position.offset()));
            let block = block.in_file(self.fetcher.path(&record))?;
            if block.rows() > 0 {
                return Ok(Some(block));
            }
        }
        self.has_ended = true;
        self.finish().in_file(self.fetcher.data.path())
    }

    fn next_decoded(&mut self) -> Option<(u64, Record, Result<FrameBlock>)> {
        if self.decoded.len() == 0 {
            let len = batch_len(self.records.as_slice());
            let batch: Vec<_> = self.records.by_ref().take(len).collect();
            let decode = |(row, record)| {
                (row, record, self.fetcher.value(&record, |value| self.decode(value)))
            };
            self.decoded = batch.into_par_iter().map(decode).collect::<Vec<_>>().into_iter();
        }
        self.decoded.next()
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

    /// Checks that `block` is the next one.
    fn admit(&mut self, row: u64, block: FrameBlock) -> Result<FrameBlock> {
        let (rows, cols) = (self.fetcher.data.metadata().rows, self.fetcher.data.metadata().cols);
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
        let metadata = self.fetcher.data.metadata();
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

impl Iterator for FrameBlocks {
    type Item = Result<FrameBlock>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut item = self.read().inspect_err(|_| self.has_ended = true).transpose();
        if let (Some(Ok(block)), Some(columns)) = (&mut item, &self.columns) {
            block.describe_as(columns);
        }
        item
    }
}

impl FusedIterator for FrameBlocks {}

impl fmt::Debug for FrameBlocks {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("FrameBlocks")
            .field("data", &self.fetcher.data)
            .finish_non_exhaustive()
    }
}
