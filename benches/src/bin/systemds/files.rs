//! Whole files, in a warm page cache. As in SystemDS, each write replaces the one before.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;

use harness::{Table, Target};
use serde_dataoutput::Error;
use serde_dataoutput::hadoop::sequence_file::{Codec, Compression};
use serde_dataoutput::systemds::{
    DataSet, MatrixWriter, WriteOptions, read_frame, read_matrix, write_frame, write_matrix,
};

use crate::{inputs, java_times};

const FILE_SYSTEM: &str = "File system alone";

fn bytes_at(path: &Path) -> Vec<u8> {
    DataSet::open(path).unwrap().parts().iter().flat_map(|part| harness::read(part)).collect()
}

/// Runs `work` on an equal share of `items` on each core.
fn on_all_cores<T: Sync>(items: &[T], work: impl Fn(usize, &[T]) + Sync) {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    std::thread::scope(|scope| {
        for (core, share) in items.chunks(items.len().div_ceil(cores)).enumerate() {
            let work = &work;
            scope.spawn(move || work(core, share));
        }
    });
}

/// Adds rows for writing and reading the data set at `path`, which `write` replaces.
fn both_ways<T>(
    table: &mut Table,
    name: &str,
    kind: &str,
    path: &Path,
    write: impl Fn(),
    read: impl Fn() -> T,
) {
    write();
    let (java, bytes) = (java_times(kind, path), bytes_at(path));
    if let Some(row) = table.row(format!("write {name}")) {
        let write_share = |core, share: &[u8]| {
            let file = path.with_extension(format!("plain{core}"));
            fs::remove_file(&file).ok();
            fs::write(file, share).unwrap();
        };
        row.ours(write)
            .known("SystemDS", "", java.get("write").copied())
            .peer(FILE_SYSTEM, "", || on_all_cores(&bytes, write_share))
            .target("SystemDS", Target::Faster(2.0))
            .run();
    }
    if let Some(row) = table.row(format!("read {name}")) {
        let parts = DataSet::open(path).unwrap().parts().to_vec();
        row.ours(read)
            .known("SystemDS", "", java.get("read").copied())
            .peer(FILE_SYSTEM, "", || {
                on_all_cores(&parts, |_, parts| {
                    parts.iter().for_each(|part| drop(harness::read(part)))
                })
            })
            .target("SystemDS", Target::Faster(2.0))
            .run();
    }
}

fn wants_either(table: &Table, name: &str) -> bool {
    table.wants(&format!("write {name}")) || table.wants(&format!("read {name}"))
}

pub fn matrices(folder: &Path) {
    let mut table = Table::new("Matrix files");
    let cases = [
        ("dense 4,000 x 4,000", 4000, 4000, 1.0),
        ("dense 2,000,000 x 4", 2_000_000, 4, 1.0),
        ("dense 100 x 100", 100, 100, 1.0),
        ("sparse 30,000 x 30,000, 1 %", 30_000, 30_000, 0.01),
        ("sparse 500 x 400,000, 3 %", 500, 400_000, 0.03),
        ("ultra-sparse 500,000 x 500,000, 1,000 non-zeros", 500_000, 500_000, 4e-9),
    ];
    for (name, rows, cols, density) in cases {
        if wants_either(&table, name) {
            let (matrix, path) = (inputs::matrix(rows, cols, density), folder.join("matrix"));
            both_ways(
                &mut table,
                name,
                "matrix",
                &path,
                || write_matrix(&path, &matrix).unwrap(),
                || read_matrix(&path).unwrap(),
            );
        }
    }
    table.print();
}

pub fn frames(folder: &Path) {
    let (mut table, name) = (Table::new("Frame files"), "2,000,000 rows of 4 types");
    if wants_either(&table, name) {
        let (frame, path) = (inputs::frame(2_000_000), folder.join("frame"));
        both_ways(
            &mut table,
            name,
            "frame",
            &path,
            || write_frame(&path, &frame).unwrap(),
            || read_frame(&path).unwrap(),
        );
    }
    table.print();
}

/// With compression the codec is the limit, so the peer is the codec alone on the same blocks.
pub fn codecs(folder: &Path) {
    let (mut table, name) = (Table::new("Compressed files"), "dense 2,000 x 1,000, zlib");
    if !wants_either(&table, name) {
        return;
    }
    let (matrix, path) = (inputs::matrix(2000, 1000, 1.0), folder.join("compressed"));
    let write = || {
        WriteOptions::new()
            .compression(Compression::Record(Codec::Zlib))
            .write_matrix(&path, &matrix)
            .unwrap()
    };
    write();
    let blocks = DataSet::open(&path).unwrap().matrix_blocks().unwrap();
    let blocks: Vec<_> =
        blocks.map(|placed| serde_dataoutput::to_vec(&placed.unwrap().block).unwrap()).collect();
    let compress = |block: &Vec<u8>| {
        let mut encoder = flate2::write::ZlibEncoder::new(
            Vec::with_capacity(block.len()),
            flate2::Compression::default(),
        );
        encoder.write_all(block).and_then(|()| encoder.finish()).unwrap()
    };
    let compressed: Vec<_> = blocks.iter().map(compress).collect();
    let decompress = |block: &Vec<u8>| {
        flate2::bufread::ZlibDecoder::new(&block[..])
            .read_to_end(&mut Vec::with_capacity(blocks[0].len()))
            .unwrap();
    };
    if let Some(row) = table.row(format!("write {name}")) {
        row.ours(write)
            .peer("Codec alone", "", || {
                on_all_cores(&blocks, |_, share| share.iter().map(compress).for_each(drop))
            })
            .target("Codec alone", Target::Within(1.2))
            .run();
    }
    if let Some(row) = table.row(format!("read {name}")) {
        row.ours(|| read_matrix(&path).unwrap())
            .peer("Codec alone", "", || {
                on_all_cores(&compressed, |_, share| share.iter().for_each(decompress))
            })
            .target("Codec alone", Target::Within(1.2))
            .run();
    }
    table.print();
}

/// Converts between a data set and a file of bare row-major cells, as in a `.npy`.
pub fn streams(folder: &Path) {
    let mut table = Table::new("Streaming");
    for (name, rows, cols) in [("32,000 x 4,000", 32_000, 4000), ("16,000,000 x 8", 16_000_000, 8)]
    {
        if !wants_either(&table, name) {
            continue;
        }
        let [cells, matrix, output] = ["cells", "streamed", "output"].map(|name| folder.join(name));
        let stripe = inputs::matrix(1000, cols, 1.0).into_dense().unwrap();
        let mut file = File::create(&cells).unwrap();
        (0..rows / 1000).for_each(|_| file.write_all(bytemuck::cast_slice(&stripe)).unwrap());

        let timed = |target: &Path, work: &dyn Fn()| {
            fs::remove_file(target).or_else(|_| fs::remove_dir_all(target)).ok();
            harness::time(work)
        };
        let copy = || timed(&output, &|| _ = fs::copy(&cells, &output).unwrap());
        let write = || timed(&matrix, &|| from_cells(&cells, &matrix, rows, cols));
        write();
        if let Some(row) = table.row(format!("write {name}")) {
            row.ours_timed(write)
                .peer_timed("Copying the file", "", copy)
                .target("Copying the file", Target::Within(1.5))
                .run();
        }
        if let Some(row) = table.row(format!("read {name}")) {
            row.ours_timed(|| timed(&output, &|| to_cells(&matrix, &output)))
                .peer_timed("Copying the file", "", copy)
                .target("Copying the file", Target::Within(1.5))
                .run();
        }
    }
    table.print();
}

fn from_cells(cells: &Path, matrix: &Path, rows: usize, cols: usize) {
    let (mut file, writer) = (
        File::open(cells).unwrap(),
        MatrixWriter::create(matrix, rows as u64, cols as u64).unwrap(),
    );
    let height = 1000 * 1000_usize.div_ceil(cols);
    let mut band = vec![0.0; height * cols];
    for row in (0..rows).step_by(height) {
        let band = &mut band[..height.min(rows - row) * cols];
        file.read_exact(bytemuck::cast_slice_mut(band)).unwrap();
        writer.write_dense_at(row as u64, 0, cols, band).unwrap();
    }
    writer.finish().unwrap();
}

fn to_cells(matrix: &Path, cells: &Path) {
    let mut file = File::create(cells).unwrap();
    let write = |_, band: &[f64]| file.write_all(bytemuck::cast_slice(band)).map_err(Error::from);
    DataSet::open(matrix).unwrap().for_each_dense_rows(write).unwrap();
}
