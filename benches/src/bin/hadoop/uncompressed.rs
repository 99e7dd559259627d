//! Uncompressed files in the page cache.

use std::fs::{self, File};
use std::hint::black_box;
use std::io::{Read, Write};
use std::path::Path;
use std::time::Duration;

use harness::{Table, Target, time};
use serde_dataoutput::hadoop::sequence_file::{Compression, Header, Reader, Writer};
use serde_dataoutput::hadoop::{LongWritable, Text};

use crate::lines::{self, Hadoop};

const FLOOR: &str = "File system";
const PEER: &str = "sequencefile";

pub fn records(folder: &Path) {
    let mut table = Table::new("Uncompressed");
    let (path, scratch) = (&folder.join("lines"), &folder.join("scratch"));
    let header = &lines::header(Compression::None);
    let open = || Reader::open(path).unwrap();

    for (size, count, len, rounds) in [
        ("2M x 42 B", 2_000_000, 42, 5),
        ("100k x 1.3 kB", 100_000, 1300, 6),
        ("20 x 42 B", 20, 42, 500),
    ] {
        let names =
            ["write", "read &str", "read raw", "read String", "read Text", "read on 2 threads"]
                .map(|work| format!("{size}, {work}"));
        if !names.iter().any(|name| table.wants(name)) {
            continue;
        }
        let lines = &lines::lines(count, len);
        lines::write(Writer::create(path, header).unwrap(), lines);
        let bytes = &fs::read(path).unwrap();
        let hadoop = Hadoop::measure(path, rounds);

        if let Some(row) = table.row(&names[0]) {
            hadoop
                .add_to(row, "write")
                .ours_timed(|| {
                    fresh(scratch, || lines::write(Writer::create(scratch, header).unwrap(), lines))
                })
                .peer_timed(FLOOR, FLOOR, || fresh(scratch, || write_file(scratch, bytes)))
                .target("Hadoop", Target::Faster(3.0))
                .run();
        }
        if let Some(row) = table.row(format!("{} on one thread", names[0])).filter(|_| count > 20) {
            let create = || Writer::new(File::create(scratch).unwrap(), header).unwrap();
            hadoop
                .add_to(row, "write")
                .ours_timed(|| fresh(scratch, || lines::write(create(), lines)))
                .peer_timed(FLOOR, FLOOR, || fresh(scratch, || write_file(scratch, bytes)))
                .run();
        }
        let half = bytes.len() as u64 / 2;
        let read_range = |bytes| lines::read_borrowed(open().range(bytes).unwrap());
        let readers: [&dyn Fn(); 5] = [
            &|| lines::read_borrowed(open()),
            &|| lines::read_raw(open()),
            &|| open().records::<i64, String>().for_each(|it| drop(black_box(it.unwrap()))),
            &|| open().records::<LongWritable, Text>().for_each(|it| drop(black_box(it.unwrap()))),
            &|| {
                std::thread::scope(|scope| {
                    scope.spawn(|| read_range(0..half));
                    read_range(half..u64::MAX);
                })
            },
        ];
        for (name, read) in names[1..].iter().zip(readers) {
            let Some(row) = table.row(name).filter(|_| count > 20 || !name.contains("threads"))
            else {
                continue;
            };
            hadoop
                .add_to(row, "read")
                .ours(read)
                .peer(FLOOR, FLOOR, || read_file(path))
                .peer(PEER, PEER, || lines::read_with_peer(File::open(path).unwrap()))
                .target("Hadoop", Target::Faster(3.0))
                .target(PEER, Target::Faster(2.0))
                .run();
        }
        if let Some(row) = table.row(format!("{} with a .crc", names[1])) {
            let sums = folder.join(".lines.crc");
            fs::write(&sums, checksums(bytes)).unwrap();
            hadoop.add_default_to(row, "read").ours(readers[0]).run();
            fs::remove_file(sums).unwrap();
        }
    }
    table.print();
}

pub fn large_values(folder: &Path) {
    const COUNT: usize = 16;
    let mut table = Table::new("Large values");
    let (path, scratch) = (&folder.join("large"), &folder.join("scratch"));
    let cells: &Vec<f64> = &(0..1_000_000).map(f64::from).collect();
    let write = |path| {
        let mut writer = Writer::create(path, &Header::new("Key", "Value")).unwrap();
        for _ in 0..COUNT {
            writer.append_with(b"key", cells.len() * 8, |out| out.write_array(cells)).unwrap();
        }
        writer.finish().unwrap()
    };

    if let Some(row) = table.row("16 x a million f64, append_with") {
        let write_plainly = || {
            let mut file = File::create(scratch).unwrap();
            (0..COUNT).for_each(|_| file.write_all(bytemuck::cast_slice(cells)).unwrap());
        };
        row.ours_timed(|| fresh(scratch, || write(scratch)))
            .peer_timed(FLOOR, FLOOR, || fresh(scratch, write_plainly))
            .target(FLOOR, Target::Within(1.2))
            .run();
    }
    if let Some(row) = table.row("16 x a million f64, read_with") {
        write(path);
        let (mut ours, mut plain) = (cells.clone(), cells.clone());
        row.ours(move || {
            let mut reader = Reader::open(path).unwrap();
            while reader.read_with(|_, value| value.read_into(&mut ours)).unwrap().is_some() {}
        })
        .peer(FLOOR, FLOOR, move || {
            let mut file = File::open(path).unwrap();
            (0..COUNT).for_each(|_| file.read_exact(bytemuck::cast_slice_mut(&mut plain)).unwrap());
        })
        .target(FLOOR, Target::Within(1.2))
        .run();
    }
    table.print();
}

/// Times the writing of a file, and not the deleting of it.
fn fresh<T>(path: &Path, write: impl FnOnce() -> T) -> Duration {
    let taken = time(write);
    fs::remove_file(path).unwrap();
    taken
}

/// The side file that Hadoop writes by default.
fn checksums(bytes: &[u8]) -> Vec<u8> {
    let sum = |piece| {
        let mut crc = flate2::Crc::new();
        crc.update(piece);
        crc.sum().to_be_bytes()
    };
    [*b"crc\0", 512_i32.to_be_bytes()]
        .into_iter()
        .chain(bytes.chunks(512).map(sum))
        .flatten()
        .collect()
}

fn write_file(path: &Path, bytes: &[u8]) {
    let mut file = File::create(path).unwrap();
    bytes.chunks(1 << 18).for_each(|chunk| file.write_all(chunk).unwrap());
}

fn read_file(path: &Path) {
    let (mut file, mut buffer) = (File::open(path).unwrap(), [0; 1 << 16]);
    while file.read(&mut buffer).unwrap() > 0 {}
}
