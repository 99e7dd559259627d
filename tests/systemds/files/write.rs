//! What is written.

use std::fs;
use std::path::Path;

use serde_dataoutput::hadoop::sequence_file::{Compression, Reader};
use serde_dataoutput::systemds::{
    Column, DataSet, FrameBlock, FrameWriter, MatrixBlock, MatrixWriter, WriteOptions, read_frame,
    read_matrix, write_frame, write_matrix,
};
use serde_dataoutput::{ErrorKind, from_slice};

use super::{Scratch, has_codec_of, read_every_way, vector_data, with_threads};
use crate::support::allocation::peak_during;
use crate::{assert_fails, bytes_of, vectors};

/// The classes and the sorted records of a data set.
fn contents(path: &Path) -> (String, Vec<[Vec<u8>; 2]>) {
    let (mut classes, mut records) = (String::new(), Vec::new());
    for part in DataSet::open(path).unwrap().parts() {
        let mut reader = Reader::open(part).unwrap();
        classes = format!("{} {}", reader.header().key_class(), reader.header().value_class());
        while let Some(record) = reader.read_raw().unwrap() {
            records.push([record.key.to_vec(), record.value.to_vec()]);
        }
    }
    records.sort();
    (classes, records)
}

#[test]
fn a_matrix_has_the_records_and_the_mtd_that_systemds_writes() {
    let by_systemds = |(name, json): &(String, _)| {
        name.starts_with("file_") && !name.contains("job") && has_codec_of(json)
    };
    for (name, _) in vectors("matrix_file").into_iter().filter(by_systemds) {
        let (java, scratch) = (DataSet::open(vector_data(&name)).unwrap(), Scratch::new());
        let options = WriteOptions::new()
            .block_size(java.metadata().block_size)
            .compression(java.compression());
        options.write_matrix(scratch.data(), &java.read_matrix().unwrap()).unwrap();
        assert!(contents(&scratch.data()) == contents(java.path()), "{name}");

        let json = |path: &Path| {
            fs::read(path.with_extension("mtd")).map(|text| serde_json::from_slice(&text).unwrap())
        };
        let mut expected: serde_json::Map<_, _> = json(java.path()).unwrap();
        expected.retain(|key, _| !["author", "created", "description"].contains(&&**key));
        assert_eq!(json(&scratch.data()).unwrap(), expected, "{name}");
    }
}

fn random_matrix(rng: &mut fastrand::Rng, rows: usize, cols: usize, density: f64) -> MatrixBlock {
    // The density varies down the matrix, so that it has blocks of several types.
    let cell = |index: usize| {
        if rng.f64() < density * (index / cols * 3 / rows) as f64 { rng.f64() + 1.0 } else { 0.0 }
    };
    MatrixBlock::from_dense(rows, cols, (0..rows * cols).map(cell).collect()).unwrap()
}

fn compressions() -> Vec<Compression> {
    #[cfg(feature = "lz4")]
    use serde_dataoutput::hadoop::sequence_file::Codec;
    vec![
        Compression::None,
        #[cfg(feature = "lz4")]
        Compression::Record(Codec::Lz4),
        #[cfg(feature = "lz4")]
        Compression::Block(Codec::Lz4),
    ]
}

#[test]
fn any_matrix_comes_back() {
    let (mut rng, mut scratch) = (fastrand::Rng::with_seed(4), Scratch::new());
    for _ in 0..200 {
        let (rows, cols, density) = (rng.usize(0..30), rng.usize(0..30), rng.f64().powi(3));
        let dense = random_matrix(&mut rng, rows, cols, density);
        let forms = [MatrixBlock::from_entries(rows, cols, dense.non_zeros()).unwrap(), dense];
        let options = WriteOptions::new()
            .block_size(rng.usize(1..25))
            .compression(rng.choice(compressions()).unwrap());
        options.write_matrix(scratch.data(), &forms[rng.usize(..2)]).unwrap();
        if rng.bool() {
            scratch = scratch.state("nnz", -1);
        }
        read_every_way(&scratch.data())
            .into_iter()
            .for_each(|matrix| assert_eq!(matrix.unwrap(), forms[0]));
    }
}

#[test]
fn large_matrices_come_back_through_any_number_of_threads() {
    let (mut rng, scratch) = (fastrand::Rng::with_seed(5), Scratch::new());
    // The second is wide enough that a row of its blocks is read twice.
    for (rows, cols, density, threads) in
        [(1100, 1050, 0.9, 4), (60, 40_000, 0.2, 1), (600_000, 1, 0.5, 3)]
    {
        let matrix = random_matrix(&mut rng, rows, cols, density);
        with_threads(threads, || {
            write_matrix(scratch.data(), &matrix).unwrap();
            assert!(
                read_every_way(&scratch.data()).into_iter().all(|back| back.unwrap() == matrix)
            );
        });
    }
}

#[test]
fn threads_that_write_at_once_make_a_folder() {
    let scratch = Scratch::new();
    let cells = vec![1.0; 1000 * 1000];
    for single_file in [false, true] {
        let options = WriteOptions::new().single_file(single_file);
        let writer = with_threads(4, || options.create_matrix(scratch.data(), 4000, 1000)).unwrap();
        let start = std::sync::Barrier::new(4);
        std::thread::scope(|scope| {
            for row in [3000, 1000, 0, 2000] {
                let (writer, start, cells) = (&writer, &start, &cells);
                scope.spawn(move || {
                    (start.wait(), writer.write_dense_at(row, 0, 1000, cells).unwrap())
                });
            }
        });
        writer.finish().unwrap();
        let data = DataSet::open(scratch.data()).unwrap();
        assert_eq!(scratch.path("data/_SUCCESS").exists(), data.parts().len() > 1);
        assert!(!single_file || scratch.data().is_file());
        assert_eq!(data.read_matrix().unwrap().non_zero_count(), 4_000_000);
    }
}

#[test]
fn blocks_in_no_order_come_back() {
    let (mut rng, scratch) = (fastrand::Rng::with_seed(7), Scratch::new());
    let (side, cells) = (20, |block: usize| [block as f64 + 1.0; 20 * 20]);
    let mut order: Vec<usize> = (0..30 * 30).collect();
    rng.shuffle(&mut order);
    for compression in compressions() {
        let options = WriteOptions::new().block_size(side).compression(compression);
        let writer = options.create_matrix(scratch.data(), 600, 600).unwrap();
        for &block in &order {
            let (row, col) = (block / 30 * side, block % 30 * side);
            writer.write_dense_at(row as u64, col as u64, side, &cells(block)).unwrap();
        }
        writer.finish().unwrap();
        for matrix in read_every_way(&scratch.data()).map(Result::unwrap) {
            assert_eq!(matrix.non_zero_count(), 600 * 600);
            assert!(
                matrix
                    .non_zeros()
                    .all(|(row, col, value)| value == cells(row / side * 30 + col / side)[0])
            );
        }
    }
}

#[test]
fn rows_stream_in_memory_that_does_not_follow_the_blocks() {
    let peak_for = |blocks: u64| {
        let (mut order, scratch) = (Vec::from_iter(0..blocks), Scratch::new());
        fastrand::Rng::with_seed(8).shuffle(&mut order);
        let options = WriteOptions::new().block_size(1);
        let writer = options.create_matrix(scratch.data(), blocks, 1).unwrap();
        order.iter().for_each(|&row| writer.write_dense_at(row, 0, 1, &[row as f64]).unwrap());
        writer.finish().unwrap();

        let (data, mut next) = (DataSet::open(scratch.data()).unwrap(), 0);
        let check = |first_row, cells: &[f64]| {
            next += cells.len() as u64;
            assert!(cells.iter().copied().eq((first_row..next).map(|row| row as f64)));
            Ok::<(), serde_dataoutput::Error>(())
        };
        let (outcome, peak) = with_threads(1, || peak_during(|| data.for_each_dense_rows(check)));
        assert!(outcome.is_ok() && next == blocks);
        // The two bands are still as high as the matrix.
        peak as i64 - 16 * blocks as i64
    };
    let (lower, higher) = (peak_for(40_000), peak_for(40_000 + (64 << 10)));
    assert!(higher - lower < 100_000, "{lower} and {higher} bytes");
}

#[test]
fn a_deduplicated_block_is_written_dense() {
    let (scratch, matrix) =
        (Scratch::new(), from_slice::<MatrixBlock>(&bytes_of("matrix_dedup")).unwrap());
    WriteOptions::new().block_size(2).write_matrix(scratch.data(), &matrix).unwrap();
    assert_eq!(read_matrix(scratch.data()).unwrap(), matrix);
}

#[test]
fn a_huge_matrix_with_few_non_zeros_is_small() {
    let (scratch, side) = (Scratch::new(), 2_000_000_000);
    let matrix = MatrixBlock::from_entries(
        side,
        side,
        (0..100).map(|i| (i * 19_999_999, side - 1 - i * i, 1.0)),
    )
    .unwrap();
    let round_trip =
        || write_matrix(scratch.data(), &matrix).and_then(|()| read_matrix(scratch.data()));
    let (back, peak) = with_threads(1, || peak_during(round_trip));
    assert_eq!(back.unwrap(), matrix);
    assert!(peak < 1 << 20, "{peak}");
    assert!(fs::metadata(scratch.data()).unwrap().len() < 10_000);
}

#[test]
fn blocks_of_zeros_are_left_out_only_where_they_would_bloat_the_file() {
    let scratch = Scratch::new();
    let records = |side, options: WriteOptions| {
        options
            .block_size(1)
            .write_matrix(scratch.data(), &MatrixBlock::zeros(side, side).unwrap())
            .unwrap();
        assert_eq!(read_matrix(scratch.data()).unwrap().non_zero_count(), 0);
        contents(&scratch.data()).1.len()
    };
    assert_eq!(records(10, WriteOptions::new()), 100);
    assert_eq!(records(200, WriteOptions::new()), 0);
    assert_eq!(records(200, WriteOptions::new().all_empty_blocks(true)), 40_000);
}

#[test]
fn a_matrix_beyond_javas_ints_streams() {
    let (scratch, side) = (Scratch::new(), 5_000_000_000_001);
    let writer = MatrixWriter::create(scratch.data(), side, side).unwrap();
    writer.write_dense_at(side - 1, side - 1, 1, &[7.0]).unwrap();
    writer.finish().unwrap();
    let data = DataSet::open(scratch.data()).unwrap();
    let blocks: Vec<_> = data.matrix_blocks().unwrap().map(Result::unwrap).collect();
    assert_eq!(
        blocks.iter().map(|at| (at.row, at.col, at.block.get(0, 0))).collect::<Vec<_>>(),
        [(side - 1, side - 1, Some(7.0))]
    );
    assert_fails(data.read_matrix(), ErrorKind::LimitExceeded, "matrix_blocks");
}

#[test]
fn pieces_must_be_whole_blocks_and_come_once() {
    let (scratch, invalid) = (Scratch::new(), ErrorKind::InvalidValue);
    assert_fails(
        WriteOptions::new().block_size(0).create_matrix(scratch.data(), 1, 1),
        invalid,
        "block size",
    );
    let writer = WriteOptions::new().block_size(2).create_matrix(scratch.data(), 5, 4).unwrap();
    for (row, col, cols) in [(1, 0, 2), (0, 0, 1), (4, 0, 2), (0, 4, 2), (u64::MAX - 1, 0, 2)] {
        assert_fails(writer.write_dense_at(row, col, cols, &[1.0; 4]), invalid, "not whole blocks");
    }
    assert_fails(writer.write_dense_at(0, 0, 3, &[1.0; 4]), invalid, "not whole rows");
    writer.write_dense_at(4, 0, 4, &[1.0; 4]).unwrap();
    assert_fails(
        writer.write_dense_at(4, 2, 2, &[1.0; 2]),
        invalid,
        "block (3, 2) is written twice",
    );
    assert_fails(writer.finish(), invalid, "an earlier write failed");
    assert!(scratch.names().is_empty());
}

#[test]
fn every_frame_comes_back() {
    let scratch = Scratch::new();
    for (name, json) in
        vectors("frame_block").into_iter().filter(|(name, _)| name.starts_with("frame_"))
    {
        for (block_size, compression) in [1000, 2, 1].into_iter().zip(compressions()) {
            let options = WriteOptions::new().block_size(block_size).compression(compression);
            options.write_frame(scratch.data(), &from_slice(&bytes_of(&name)).unwrap()).unwrap();
            crate::expected::assert_frame(&name, &read_frame(scratch.data()).unwrap(), &json);
        }
    }
}

#[test]
fn a_frame_is_cut_into_full_blocks_however_its_rows_come() {
    let (mut rng, scratch) = (fastrand::Rng::with_seed(6), Scratch::new());
    let ids = Column::nullable("id", (0..5500).map(|id| (id % 7 > 0).then_some(id)));
    let frame = FrameBlock::new(vec![
        ids,
        Column::new("text", (0..5500).map(|id| format!("é{id}")).collect::<Vec<_>>()),
    ])
    .unwrap();
    let (mut writer, mut start) = (FrameWriter::create(scratch.data()).unwrap(), 0);
    while start < frame.rows() {
        let end = frame.rows().min(start + rng.choice([0, 1, 300, 999, 2100]).unwrap());
        writer.write(&frame.slice(start..end).unwrap()).unwrap();
        start = end;
    }
    writer.finish().unwrap();
    let data = DataSet::open(scratch.data()).unwrap();
    let heights: Vec<_> = data.frame_blocks().unwrap().map(|block| block.unwrap().rows()).collect();
    assert_eq!(heights, [1000, 1000, 1000, 1000, 1000, 500]);
    assert_eq!(data.read_frame().unwrap(), frame);

    write_frame(scratch.data(), &frame.slice(0..2000).unwrap()).unwrap();
    assert_eq!(read_frame(scratch.data()).unwrap().rows(), 2000);
}
