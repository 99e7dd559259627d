//! Our files against real Hadoop and real Spark, and other projects' files against our reader.
//! Run with `--all-features`.

#[path = "../../hadoop/assorted.rs"]
mod assorted;
#[path = "../../hadoop/sequence_file/samples.rs"]
mod samples;
#[path = "../../support/mod.rs"]
mod support;

mod hadoop;
mod public_files;
mod spark;

use std::ops::Range;
use std::path::Path;

use serde_dataoutput::Result;
use serde_dataoutput::hadoop::sequence_file::{Compression, Header, Reader, Writer};
use serde_dataoutput::hadoop::{LongWritable, Text};

/// Writes numbered lines, with a sync mark about every `spacing` bytes of them.
fn write_lines(path: &Path, compression: Compression, count: i64, spacing: usize) -> Result<()> {
    let header = Header::new(LongWritable::CLASS, Text::CLASS).with_compression(compression);
    let mut writer =
        Writer::create(path, &header)?.sync_interval(spacing as u64).block_size(spacing);
    for number in 0..count {
        writer.append(&number, &format!("línea {number} {}", "x".repeat(number as usize % 23)))?;
    }
    writer.finish().map(drop)
}

fn read_lines(path: &Path, bytes: Range<u64>) -> Vec<(i64, String)> {
    Reader::open(path).unwrap().range(bytes).unwrap().records().collect::<Result<_>>().unwrap()
}
