//! A file in which an array's elements lie one after another, so that they can be read in any order.

use std::fs::File;
use std::io::{Seek, SeekFrom};
use std::path::PathBuf;

use serde_dataoutput::Result;
use serde_dataoutput::io::{DataInput, Primitive};

#[derive(Clone)]
pub struct PlainFile {
    pub path: PathBuf,
    /// Where the elements start.
    pub start: u64,
    pub little_endian: bool,
    /// Then it has a checksum, which only reading it in order compares.
    pub is_in_archive: bool,
}

impl PlainFile {
    pub fn open(&self) -> Result<PlainReader<'_>> {
        Ok(PlainReader { plain: self, file: File::open(&self.path)?, offset: 0 })
    }
}

pub struct PlainReader<'a> {
    plain: &'a PlainFile,
    file: File,
    offset: u64,
}

impl PlainReader<'_> {
    /// Fills `target` with the elements from `position` on, which must be of type `T`.
    pub fn read_at<T: Primitive>(&mut self, position: usize, target: &mut [T]) -> Result<()> {
        let start = self.plain.start + position as u64 * size_of::<T>() as u64;
        if std::mem::replace(&mut self.offset, start + size_of_val(target) as u64) != start {
            self.file.seek(SeekFrom::Start(start))?;
        }
        let input = DataInput::from_reader(&mut self.file).starting_at(start);
        input.little_endian(self.plain.little_endian).read_into(target)
    }
}
