//! The workload, records of a `LongWritable` and a `Text`, and the ways to write and read it.

use std::collections::BTreeMap;
use std::hint::black_box;
use std::io::{Read, Write};
use std::path::Path;
use std::time::Duration;

use serde_dataoutput::hadoop::sequence_file::{Compression, Header, Reader, Writer};
use serde_dataoutput::hadoop::{LongWritable, Text};

/// `count` lines of `len` bytes, of words from a vocabulary of 4,000.
pub fn lines(count: usize, len: usize) -> Vec<String> {
    let mut rng = fastrand::Rng::with_seed(len as u64);
    let word = |_| (0..rng.usize(2..10)).map(|_| rng.lowercase()).chain([' ']).collect();
    let words: Vec<String> = (0..4000).map(word).collect();
    let line = |_| {
        let mut line = String::with_capacity(len + 10);
        while line.len() < len {
            // Some words are far more common than others, as in real text.
            line += &words[rng.usize(..words.len()) >> rng.u32(..8)];
        }
        line.truncate(len);
        line
    };
    (0..count).map(line).collect()
}

pub fn header(compression: Compression) -> Header {
    Header::new(LongWritable::CLASS, Text::CLASS).with_compression(compression)
}

pub fn write<'a, W: Write>(
    mut writer: Writer<W>,
    lines: impl IntoIterator<Item = &'a String>,
) -> W {
    for (number, line) in (0_i64..).zip(lines) {
        writer.append(&number, line).unwrap();
    }
    writer.finish().unwrap()
}

pub fn read_borrowed(mut reader: Reader<impl Read>) {
    while let Some(record) = reader.read::<i64, &str>().unwrap() {
        black_box(record);
    }
}

pub fn read_raw(mut reader: Reader<impl Read>) {
    while let Some(record) = reader.read_raw().unwrap() {
        black_box(record);
    }
}

/// The peer is spared decoding: it only hands over the bytes.
pub fn read_with_peer(file: impl Read) {
    for record in sequencefile::Reader::<_, Vec<u8>, Vec<u8>>::new(file).unwrap() {
        black_box(record.unwrap());
    }
}

/// Hadoop's times for the records of a file.
#[derive(Default)]
pub struct Hadoop(BTreeMap<String, Duration>);

impl Hadoop {
    pub fn measure(file: &Path, rounds: usize) -> Self {
        let java = harness::java("hadoop", "peer.Speed");
        java.map(|mut java| Self(harness::timings(java.arg(file).arg(rounds.to_string()))))
            .unwrap_or_default()
    }

    /// Adds Hadoop's time for `work`, which is `read` or `write`, under both of its settings.
    pub fn add_to<'t, 'a>(&self, row: harness::Row<'t, 'a>, work: &str) -> harness::Row<'t, 'a> {
        let tuned = self.0.get(&format!("{work} tuned")).copied();
        self.add_default_to(row.known("Hadoop", "tuned", tuned), work)
    }

    /// Only by default does Hadoop keep and check a `.crc` file.
    pub fn add_default_to<'t, 'a>(
        &self,
        row: harness::Row<'t, 'a>,
        work: &str,
    ) -> harness::Row<'t, 'a> {
        row.known("Hadoop", "default", self.0.get(&format!("{work} default")).copied())
    }
}
