//! Compressed files in memory, beside the codec's library alone on the same bytes.

use std::io::{Read, Write};
use std::path::Path;

use harness::{Table, Target};
use serde_dataoutput::hadoop::sequence_file::{Codec, Compression, Reader, Writer};

use crate::lines::{self, Hadoop};

const LIBRARY: &str = "Library alone";

pub fn run(folder: &Path) {
    let mut table = Table::new("Compressed");
    for codec in [Codec::Zlib, Codec::Gzip, Codec::Bzip2, Codec::Snappy, Codec::Lz4, Codec::Zstd] {
        let scale = if codec == Codec::Bzip2 { 1 } else { 5 };
        compare(&mut table, folder, Compression::Block(codec), 40_000 * scale, 42);
        compare(&mut table, folder, Compression::Record(codec), 100 * scale, 20_000);
    }
    table.print();
}

fn compare(table: &mut Table, folder: &Path, compression: Compression, count: usize, len: usize) {
    let [write, read] =
        ["write", "read"].map(|it| format!("{compression:?}, {count} x {len} B, {it}"));
    if !table.wants(&write) && !table.wants(&read) {
        return;
    }
    let codec = compression.codec().unwrap();
    let (lines, header) = (&lines::lines(count, len), &lines::header(compression));
    let file = &lines::write(Writer::new(Vec::new(), header).unwrap(), lines);
    let path = folder.join("compressed");
    std::fs::write(&path, file).unwrap();
    // Hadoop has zstd only in its native library.
    let hadoop = if codec == Codec::Zstd { Hadoop::default() } else { Hadoop::measure(&path, 4) };

    let streams = &streams_of(file, compression);
    let stored: &Vec<Vec<u8>> =
        &streams.iter().map(|raw| Library::new(codec).compress(raw).to_vec()).collect();
    if let Some(row) = table.row(write) {
        let mut library = Library::new(codec);
        hadoop
            .add_to(row, "write")
            .ours(|| lines::write(Writer::new(std::io::sink(), header).unwrap(), lines))
            .peer(LIBRARY, LIBRARY, move || {
                streams.iter().map(|raw| library.compress(raw).len()).sum::<usize>()
            })
            .target(LIBRARY, Target::Within(1.2))
            .run();
    }
    if let Some(row) = table.row(read) {
        let mut library = Library::new(codec);
        let mut row = hadoop
            .add_to(row, "read")
            .ours(|| lines::read_raw(Reader::new(file.as_slice()).unwrap()))
            .peer(LIBRARY, LIBRARY, move || {
                stored.iter().map(|it| library.decompress(it)).sum::<usize>()
            })
            .target(LIBRARY, Target::Within(1.2));
        // The peer has no other codecs, and panics at a sync mark between compressed records.
        if matches!(compression, Compression::Block(Codec::Zlib | Codec::Gzip | Codec::Bzip2)) {
            row =
                row.peer("sequencefile", "sequencefile", || lines::read_with_peer(file.as_slice()));
        }
        row.run();
    }
}

/// The bytes that the file's codec is given, stream by stream, apart from a block's lengths.
fn streams_of(file: &[u8], compression: Compression) -> Vec<Vec<u8>> {
    let mut reader = Reader::new(file).unwrap();
    let (mut streams, mut keys, mut values) = (Vec::new(), Vec::new(), Vec::new());
    while let Some(record) = reader.read_raw().unwrap() {
        if let Compression::Record(_) = compression {
            streams.push(record.value.to_vec());
            continue;
        }
        keys.extend(record.key);
        values.extend(record.value);
        if keys.len() + values.len() >= 1_000_000 {
            streams.extend([std::mem::take(&mut keys), std::mem::take(&mut values)]);
        }
    }
    streams.into_iter().chain([keys, values]).filter(|raw| !raw.is_empty()).collect()
}

/// A codec's library, with its state and its output buffer reused wherever it allows.
struct Library {
    codec: Codec,
    out: Vec<u8>,
    deflate: flate2::Compress,
    inflate: flate2::Decompress,
    snappy: snap::raw::Encoder,
    zstd: (zstd::bulk::Compressor<'static>, zstd::bulk::Decompressor<'static>),
}

impl Library {
    fn new(codec: Codec) -> Self {
        let level = flate2::Compression::default();
        let (deflate, inflate) = match codec {
            Codec::Gzip => {
                (flate2::Compress::new_gzip(level, 15), flate2::Decompress::new_gzip(15))
            }
            _ => (flate2::Compress::new(level, true), flate2::Decompress::new(true)),
        };
        let zstd =
            (zstd::bulk::Compressor::new(3).unwrap(), zstd::bulk::Decompressor::new().unwrap());
        Self {
            codec,
            out: vec![0; 2 << 20],
            deflate,
            inflate,
            snappy: snap::raw::Encoder::new(),
            zstd,
        }
    }

    fn compress(&mut self, raw: &[u8]) -> &[u8] {
        let out = self.out.as_mut_slice();
        let len = match self.codec {
            Codec::Bzip2 => {
                let mut encoder = bzip2::write::BzEncoder::new(out, bzip2::Compression::best());
                encoder.write_all(raw).and_then(|()| encoder.try_finish()).unwrap();
                encoder.total_out() as usize
            }
            Codec::Snappy => self.snappy.compress(raw, out).unwrap(),
            Codec::Lz4 => lz4_flex::block::compress_into(raw, out).unwrap(),
            Codec::Zstd => self.zstd.0.compress_to_buffer(raw, out).unwrap(),
            _ => {
                self.deflate.reset();
                self.deflate.compress(raw, out, flate2::FlushCompress::Finish).unwrap();
                self.deflate.total_out() as usize
            }
        };
        &self.out[..len]
    }

    fn decompress(&mut self, stored: &[u8]) -> usize {
        let out = self.out.as_mut_slice();
        match self.codec {
            Codec::Bzip2 => {
                let mut decoder = bzip2::bufread::BzDecoder::new(stored);
                while decoder.read(out).unwrap() > 0 {}
                decoder.total_out() as usize
            }
            Codec::Snappy => snap::raw::Decoder::new().decompress(stored, out).unwrap(),
            Codec::Lz4 => lz4_flex::block::decompress_into(stored, out).unwrap(),
            Codec::Zstd => self.zstd.1.decompress_to_buffer(stored, out).unwrap(),
            _ => {
                self.inflate.reset(true);
                self.inflate.decompress(stored, out, flate2::FlushDecompress::Finish).unwrap();
                self.inflate.total_out() as usize
            }
        }
    }
}
