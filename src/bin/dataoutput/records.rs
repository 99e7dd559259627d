//! The records of SequenceFiles, as far as their classes are known.

use std::io::{self, Read};
use std::path::PathBuf;

use serde_dataoutput::hadoop::sequence_file::{CheckedFile, RawRecord, Reader};
use serde_dataoutput::hadoop::{AnyWritable, BytesWritable};
use serde_dataoutput::{ErrorKind, Result};
use serde_derive::Serialize;

use crate::progress::Progress;

pub struct Record<'a> {
    key_class: &'a str,
    value_class: &'a str,
    bytes: RawRecord<'a>,
}

/// A key or value of an unknown class is held as its bytes, which are shown in hexadecimal.
#[derive(Serialize)]
pub struct Decoded {
    pub key: AnyWritable,
    pub value: AnyWritable,
}

impl Record<'_> {
    pub fn decode(&self) -> Result<Decoded> {
        Ok(Decoded {
            key: decode(self.key_class, self.bytes.key).map_err(|e| e.in_field("key"))?,
            value: decode(self.value_class, self.bytes.value).map_err(|e| e.in_field("value"))?,
        })
    }
}

fn decode(class: &str, bytes: &[u8]) -> Result<AnyWritable> {
    match AnyWritable::from_class(class, bytes) {
        Ok(Some(known)) => Ok(known),
        // A map is `Unsupported` if it holds a class that is not known.
        Err(error) if error.kind() != ErrorKind::Unsupported => Err(error),
        _ => Ok(BytesWritable(bytes.to_vec()).into()),
    }
}

pub fn for_each(
    mut reader: Reader<impl Read>,
    mut take: impl FnMut(Record<'_>) -> Result<()>,
) -> Result<()> {
    let (header, mut index) = (reader.header().clone(), 0);
    let (key_class, value_class) = (header.key_class(), header.value_class());
    while let Some(bytes) = reader.read_raw()? {
        take(Record { key_class, value_class, bytes })
            .map_err(|error| error.in_element(index).in_field("records"))?;
        index += 1;
    }
    Ok(())
}

/// Goes through the parts in order. `progress` counts their bytes.
pub fn for_each_in(
    parts: &[PathBuf],
    progress: &Progress,
    mut take: impl FnMut(Record<'_>) -> Result<()>,
) -> Result<()> {
    parts.iter().try_for_each(|part| {
        CheckedFile::open(part)
            .and_then(|file| for_each(Reader::new(Counted { file, progress })?, &mut take))
            .map_err(|error| error.in_file(part))
    })
}

struct Counted<'a> {
    file: CheckedFile,
    progress: &'a Progress,
}

impl Read for Counted<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read(buffer)?;
        self.progress.advance(count as u64)?;
        Ok(count)
    }
}
