//! SystemDS: matrix blocks, frame blocks of every layout, and whole data sets on disk.
#![no_main]

use std::fs;
use std::path::Path;

use serde_dataoutput::io::{DataInput, Writable};
use serde_dataoutput::systemds::{DataSet, FrameBlock, FrameLayout, MatrixBlock, SparseRows};
use serde_dataoutput::{Config, Error, ErrorKind, Result, from_slice};
use serde_dataoutput_fuzz::{Case, damage_readable, round_trip, within, write_every_way};

/// A column of a frame can be two bytes, and its bookkeeping a few hundred.
const EXPANSION: usize = 1024;
/// Larger matrices and frames are read, but not expanded.
const MOST_CELLS: u128 = 1 << 14;

/// A data set is the contents of these files, in this order, with [`SEPARATOR`] between them.
const FILES: [&str; 6] =
    ["data.mtd", "data.dict", "data/.part-0.crc", "data/part-0", "data/part-1", "data/part-2"];
const SEPARATOR: &[u8] = b"<next file>";

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some(case) = Case::new(input) else { return };
    match case.form % 8 {
        0 => matrix_block(case),
        1 => drop(round_trip::<SparseRows>(case, case.config())),
        2 => data_set(case),
        3 => frame_block(case, FrameLayout::SystemMl),
        4 => frame_block(case, FrameLayout::V2),
        5 => frame_block(case, FrameLayout::V3_1),
        6 => frame_block(case, FrameLayout::V3_2),
        _ => frame_block(case, FrameLayout::V3_3),
    }
});

fn is_small(rows: u64, cols: u64) -> bool {
    u128::from(rows.max(1)) * u128::from(cols.max(1)) <= MOST_CELLS
}

type Entry = (u64, u64, u64);

fn entries(matrix: &MatrixBlock) -> impl Iterator<Item = Entry> {
    matrix.non_zeros().map(|(row, col, value)| (row as u64, col as u64, value.to_bits()))
}

fn dense_entries(first_row: u64, cols: u64, cells: &[f64]) -> impl Iterator<Item = Entry> {
    let non_zeros = (0..).zip(cells).filter(|&(_, &value)| value != 0.0);
    non_zeros.map(move |(at, value)| (first_row + at / cols, at % cols, value.to_bits()))
}

fn matrix_content(matrix: &MatrixBlock) -> (usize, usize, Vec<Entry>) {
    (matrix.rows(), matrix.cols(), entries(matrix).take(MOST_CELLS as usize).collect())
}

/// The names, types and first rows. Printing makes NaN equal to itself.
fn frame_content(frame: &FrameBlock) -> String {
    let columns = frame.columns().iter().map(|column| {
        let cells: Vec<_> = column.cells().take(MOST_CELLS as usize / 4 / frame.cols()).collect();
        (column.name(), column.value_type(), cells)
    });
    format!("{} {:?}", frame.rows(), columns.collect::<Vec<_>>())
}

/// Reads from a slice and from a reader, which must agree.
fn read_both_ways<T, Content: PartialEq + std::fmt::Debug>(
    case: Case<'_>,
    read: impl Fn(&mut DataInput<'_>) -> Result<T>,
    content: impl Fn(&T) -> Content,
) -> Option<T> {
    let read = |input: DataInput<'_>| {
        let mut input = input.little_endian(case.option(0));
        within(case.budget(EXPANSION), || read(&mut input)).ok().map(|it| (it, input.position()))
    };
    let sliced = read(DataInput::new(case.bytes));
    let streamed = read(DataInput::from_reader(&mut case.stuttering(case.bytes)));
    let seen = |(value, position): &(T, u64)| (content(value), *position);
    assert_eq!(sliced.as_ref().map(seen), streamed.as_ref().map(seen));
    sliced.map(|(value, _)| value)
}

fn matrix_block(case: Case<'_>) {
    let Some(matrix) = read_both_ways(case, MatrixBlock::read, matrix_content) else { return };
    use_matrix(case, &matrix);
    if matrix.non_zero_count() <= MOST_CELLS as u64 {
        damage_readable(case, &matrix).inspect(|matrix| use_matrix(case, matrix));
    }
}

fn use_matrix(case: Case<'_>, matrix: &MatrixBlock) {
    let expected = matrix_content(matrix);
    if matrix.non_zero_count() > MOST_CELLS as u64 {
        return;
    }
    assert_eq!(expected.2.len() as u64, matrix.non_zero_count());
    let bytes = write_every_way(case, Config::new(), matrix).unwrap();
    assert_eq!(matrix_content(&from_slice(&bytes).unwrap()), expected);
    if is_small(matrix.rows() as u64, matrix.cols() as u64) {
        let cells = matrix.to_dense().unwrap();
        assert!(dense_entries(0, matrix.cols() as u64, &cells).eq(entries(matrix)));
        let csr = MatrixBlock::from_csr(matrix.cols(), matrix.to_csr().unwrap().into_owned());
        assert_eq!(matrix_content(&csr.unwrap()), expected);
    }
}

fn frame_block(case: Case<'_>, layout: FrameLayout) {
    let Some(frame) = read_both_ways(case, |input| layout.read(input), frame_content) else {
        return;
    };
    if is_small(frame.rows() as u64, frame.cols() as u64) {
        use_frame(case, &frame);
        damage_readable(case, &frame).inspect(|frame| use_frame(case, frame));
    }
}

fn use_frame(case: Case<'_>, frame: &FrameBlock) {
    let expected = frame_content(frame);
    if !is_small(frame.rows() as u64, frame.cols() as u64) {
        return;
    }
    match write_every_way(case, Config::new(), frame) {
        Ok(bytes) => assert_eq!(frame_content(&from_slice(&bytes).unwrap()), expected),
        Err(error) => assert_eq!(error.kind(), ErrorKind::InvalidValue, "{error}"),
    }
    let middle = case.edits[0].0 % (frame.rows() + 1);
    let mut joined = frame.slice(0..middle).unwrap();
    joined.append(frame.slice(middle..frame.rows()).unwrap()).unwrap();
    assert_eq!(frame_content(&joined), expected);
}

fn lay_out(mut bytes: &[u8], folder: &Path) {
    fs::create_dir(folder.join("data")).unwrap();
    for name in FILES {
        let end = bytes.windows(SEPARATOR.len()).position(|window| window == SEPARATOR);
        let content = bytes.split_off(..end.unwrap_or(bytes.len())).unwrap();
        _ = bytes.split_off(..SEPARATOR.len());
        if !content.is_empty() {
            fs::write(folder.join(name), content).unwrap();
        }
    }
}

fn data_set(case: Case<'_>) {
    let folder = tempfile::tempdir().unwrap();
    lay_out(case.bytes, folder.path());
    let Ok(data) = DataSet::open(folder.path().join("data")) else { return };
    if let Ok(blocks) = data.frame_blocks() {
        let rows: Result<usize> = blocks.map(|block| Ok(block?.rows())).sum();
        assert_eq!(data.read_frame().ok().map(|frame| frame.rows()), rows.ok());
    } else if let Ok(by_block) = placed_entries(&data) {
        matrix_files(&data, &by_block);
    } else {
        assert!(data.read_matrix().is_err());
    }
}

fn placed_entries(data: &DataSet) -> Result<Vec<Entry>> {
    let mut all = Vec::new();
    for placed in data.matrix_blocks()? {
        let placed = placed?;
        let shift = |(row, col, bits)| (placed.row + row, placed.col + col, bits);
        all.extend(entries(&placed.block).map(shift));
    }
    all.sort_unstable();
    Ok(all)
}

fn matrix_files(data: &DataSet, expected: &[Entry]) {
    match data.read_matrix() {
        Ok(matrix) => assert!(entries(&matrix).eq(expected.iter().copied())),
        Err(error) => assert_eq!(error.kind(), ErrorKind::LimitExceeded, "{error}"),
    }
    let mut by_run = Vec::new();
    let streamed = data.for_each_sparse_rows(|first_row, rows| {
        for (row, cells) in (first_row..).zip(rows.iter()) {
            by_run.extend(cells.pairs().map(|(col, value)| (row, col as u64, value.to_bits())));
        }
        Ok::<(), Error>(())
    });
    match streamed {
        Ok(()) => assert_eq!(by_run, expected),
        Err(error) => assert_eq!(error.kind(), ErrorKind::LimitExceeded, "{error}"),
    }
    let (rows, cols) = (data.metadata().rows, data.metadata().cols);
    if is_small(rows, cols) {
        let mut by_row = Vec::new();
        let take = |first_row, cells: &[f64]| {
            by_row.extend(dense_entries(first_row, cols, cells));
            Ok::<(), Error>(())
        };
        data.for_each_dense_rows(take).unwrap();
        assert_eq!(by_row, expected);
    }
}
