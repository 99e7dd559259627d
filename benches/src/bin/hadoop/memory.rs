//! Memory does not grow with the file.

use std::path::Path;

use harness::{MemoryTable, peak_resident};
use serde_dataoutput::hadoop::sequence_file::{Codec, Compression, Reader, Writer};

use crate::lines;

pub fn run(folder: &Path) {
    const LIMIT: usize = 8 << 20;
    let mut table = MemoryTable::new("Memory");
    let path = &folder.join("long");
    for compression in [Compression::None, Compression::Block(Codec::Lz4)] {
        for millions in [2, 20] {
            let name = format!("{compression:?}, {millions}M records, write then read");
            if !table.wants(&name) {
                continue;
            }
            let lines = lines::lines(100_000, 42);
            let ((), peak) = peak_resident(|| {
                let writer = Writer::create(path, &lines::header(compression)).unwrap();
                lines::write(writer, lines.iter().cycle().take(millions * 1_000_000));
                lines::read_borrowed(Reader::open(path).unwrap());
            });
            table.row(&name, path.metadata().unwrap().len() as usize, peak, LIMIT);
            std::fs::remove_file(path).unwrap();
        }
    }
    table.print();
}
