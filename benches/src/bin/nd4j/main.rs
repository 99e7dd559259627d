//! ND4J's three forms and its GZIP, beside `memcpy` and ND4J's own readers and writers.

use std::collections::BTreeMap;
use std::fs;
use std::hint::black_box;
use std::path::Path;
use std::time::Duration;

use harness::{Counting, MemoryTable, Row, Table, Target, peak_during};
use serde_dataoutput::io::DataOutput;
use serde_dataoutput::nd4j::{Codec, FlatArray, NdArray, binary_serde, stream};

#[global_allocator]
static ALLOCATOR: Counting = Counting;

const SIZES: [(&str, usize); 5] = [
    ("4 kB", 1_000),
    ("40 kB", 10_000),
    ("400 kB", 100_000),
    ("4 MB", 1_000_000),
    ("400 MB", 100_000_000),
];
/// ND4J would take minutes to compress more.
const MAX_GZIP_COUNT: usize = 100_000;

struct Form {
    name: &'static str,
    encode: fn(&FlatArray, &mut Vec<u8>),
    decode: fn(&[u8]),
    read_file: fn(&Path) -> NdArray,
}

const FORMS: [Form; 3] = [
    Form {
        name: "stream",
        encode: |flat, bytes| serde_dataoutput::append_to_vec(bytes, flat.array()).unwrap(),
        decode: |bytes| keep(serde_dataoutput::from_slice::<NdArray>(bytes)),
        read_file: |path| stream::read_file(path).unwrap(),
    },
    Form {
        name: "BinarySerde",
        encode: |flat, bytes| {
            DataOutput::append_to_vec(bytes, |out| binary_serde::write(out, flat.array())).unwrap();
        },
        decode: |bytes| keep(binary_serde::from_slice(bytes)),
        read_file: |path| binary_serde::read_file(path).unwrap().array,
    },
    Form {
        name: "FlatArray",
        encode: |flat, bytes| {
            DataOutput::append_to_vec(bytes, |out| flat.write_bytes(out)).unwrap()
        },
        decode: |bytes| keep(FlatArray::from_bytes(bytes)),
        read_file: |path| FlatArray::read_file(path).unwrap().into_array(),
    },
];

fn keep<T>(decoded: serde_dataoutput::Result<T>) {
    assert!(black_box(&decoded).is_ok());
}

/// The table of times, and ND4J's figure for each of its rows.
struct Bench {
    table: Table,
    nd4j: BTreeMap<String, Duration>,
}

impl Bench {
    fn new(folder: &Path) -> Self {
        let table = Table::new("ND4J arrays of floats");
        let mut jobs = Vec::new();
        for (size, count) in SIZES {
            let gzip = (count <= MAX_GZIP_COUNT).then_some("GZIP");
            let forms = FORMS.iter().map(|form| form.name).chain(gzip);
            let works =
                forms.flat_map(|form| ["encode", "decode"].map(|way| format!("{form} {way}")));
            let wanted = works
                .chain(["stream file".into()])
                .filter(|w| table.wants(&format!("{w}, {size}")));
            jobs.extend(wanted.map(|work| format!("{count}:{work}")));
        }
        let java = (!jobs.is_empty()).then(|| harness::java("nd4j", "Timings")).flatten();
        let nd4j = java.map(|mut java| harness::timings(java.arg(folder).args(jobs)));
        Self { table, nd4j: nd4j.unwrap_or_default() }
    }

    fn row<'a>(&mut self, work: &str, (size, count): (&str, usize)) -> Option<Row<'_, 'a>> {
        let nd4j = self.nd4j.get(&format!("{count}:{work}")).copied();
        let row = self.table.row(format!("{work}, {size}"))?.known("ND4J", "1.0.0-M2.1", nd4j);
        // That writer of ND4J's is one memcpy, so only the memcpy target applies.
        Some(if work == "BinarySerde encode" {
            row
        } else {
            row.target("ND4J", Target::Faster(2.0))
        })
    }
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let (mut bench, path) = (Bench::new(folder.path()), folder.path().join("array"));
    let mut memory = MemoryTable::new("Peak memory reading a file");
    for size @ (size_name, count) in SIZES {
        let flat = std::cell::LazyCell::new(|| {
            let random = &mut fastrand::Rng::with_seed(1);
            FlatArray::new(NdArray::vector((0..count).map(|_| random.f32()).collect::<Vec<_>>()))
        });
        for form in &FORMS {
            let bytes = std::cell::LazyCell::new(|| {
                let mut bytes = Vec::new();
                (form.encode)(&flat, &mut bytes);
                bytes
            });
            if let Some(row) = bench.row(&format!("{} encode", form.name), size) {
                time_encoding(row, form, &flat);
            }
            if let Some(row) = bench.row(&format!("{} decode", form.name), size) {
                let (bytes, data): (&[u8], _) = (&bytes, &bytes[bytes.len() - 4 * count..]);
                let row = row.ours(|| (form.decode)(black_box(bytes)));
                run_against_copy(row.peer("memcpy", "to_vec", || black_box(data).to_vec()));
            }
            let file_row = format!("{} file", form.name);
            if let Some(row) = bench.row(&file_row, size) {
                fs::write(&path, &*bytes).unwrap();
                let row = row.ours(|| (form.read_file)(&path));
                row.peer("memcpy", "fs::read", || fs::read(&path).unwrap()).run();
            }
            let memory_row = format!("{file_row}, {size_name}");
            if count >= 1_000_000 && memory.wants(&memory_row) {
                fs::write(&path, &*bytes).unwrap();
                let peak = peak_during(|| (form.read_file)(&path)).1;
                memory.row(&memory_row, 4 * count, peak, 4 * count + (1 << 20));
            }
        }
        if count <= MAX_GZIP_COUNT {
            time_gzip(&mut bench, size, flat.array());
        }
    }
    bench.table.print();
    memory.print();
}

/// Both write into a vector that already has the room.
fn time_encoding<'a>(row: Row<'_, 'a>, form: &'a Form, flat: &'a FlatArray) {
    let floats = flat.array().stored_elements().as_slice::<f32>().unwrap();
    let (mut ours, mut copy) = (Vec::new(), Vec::<u8>::new());
    let row = row.ours(move || {
        ours.clear();
        (form.encode)(black_box(flat), black_box(&mut ours));
    });
    run_against_copy(row.peer("memcpy", "extend_from_slice", move || {
        copy.clear();
        black_box(&mut copy).extend_from_slice(bytemuck::cast_slice(black_box(floats)));
    }));
}

fn run_against_copy(row: Row<'_, '_>) {
    row.target("memcpy", Target::Within(1.3)).run();
}

fn time_gzip(bench: &mut Bench, size: (&str, usize), array: &NdArray) {
    let encode = || binary_serde::to_compressed_vec(black_box(array), Codec::Gzip).unwrap();
    if let Some(row) = bench.row("GZIP encode", size) {
        row.ours(encode).run();
    }
    if let Some(row) = bench.row("GZIP decode", size) {
        let bytes = encode();
        row.ours(|| keep(binary_serde::from_slice(black_box(&bytes)))).run();
    }
}
