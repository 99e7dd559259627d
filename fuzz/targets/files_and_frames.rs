//! File recognition, the command's NumPy readers, and the frames of the tokio codec.
#![no_main]

use std::fs;
use std::io::{Cursor, Write};
use std::path::Path;

use bytes::BytesMut;
use serde_dataoutput::interop::tokio::{FrameCodec, LengthField};
use serde_dataoutput::recognise::Format;
use serde_dataoutput::{Error, ErrorKind, Result};
use serde_dataoutput_fuzz::{Case, within};
use tokio_util::codec::{Decoder, Encoder};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use number::{Scalar, with_scalar};
use numpy::{Csr, NpyReader, NpzReader};

// The command has no library, so its readers are compiled here, with what they import.
#[path = "../../src/bin/dataoutput/number.rs"]
#[allow(dead_code)]
mod number;
#[path = "../../src/bin/dataoutput/numpy"]
#[allow(dead_code)]
mod numpy {
    mod csr_reader;
    mod npy_reader;
    mod npz;

    pub use csr_reader::Csr;
    pub use npy_reader::NpyReader;
    pub use npz::NpzReader;
}
#[path = "../../src/bin/dataoutput/plain_file.rs"]
#[allow(dead_code)]
mod plain_file;

mod array {
    /// Far fewer than the command takes, so that short inputs have several pieces.
    pub const PIECE_LEN: usize = 7;
}

fn refuse<T>(reason: impl std::fmt::Display) -> Result<T> {
    Err(Error::new(ErrorKind::Unsupported, reason))
}

/// Deflate packs about a thousand bytes into one, and an index is widened in a vector that grows.
const EXPANSION: usize = 8 << 10;
/// Larger sparse matrices are not made dense.
const MOST_CELLS: usize = 4096;
/// Stands between the files of one input.
const SEPARATOR: &[u8] = b"<next file>";

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some(case) = Case::new(input) else { return };
    match case.form % 4 {
        0 => file(case, case.bytes),
        1 => file(case, &scipy_zip(case.bytes)),
        2 => folder(case),
        _ => frames(case),
    }
});

fn parts(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut rest = Some(bytes);
    std::iter::from_fn(move || {
        let bytes = rest?;
        let end = bytes.windows(SEPARATOR.len()).position(|window| window == SEPARATOR);
        rest = end.map(|end| &bytes[end + SEPARATOR.len()..]);
        Some(&bytes[..end.unwrap_or(bytes.len())])
    })
}

/// Damage inside a zip would seldom get past its checksums.
fn scipy_zip(bytes: &[u8]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for (name, part) in ["indices", "indptr", "format", "shape", "data"].iter().zip(parts(bytes)) {
        zip.start_file(format!("{name}.npy"), stored).unwrap();
        zip.write_all(part).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Recognition fails only where the file system does.
fn recognise(case: Case<'_>, path: &Path) -> Format {
    let format = within(case.budget(EXPANSION), || Format::of_path(path)).unwrap();
    assert!(!format.to_string().is_empty());
    format
}

fn file(case: Case<'_>, bytes: &[u8]) {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    let format = recognise(case, file.path());
    let outcome = within(case.budget(EXPANSION), || match format {
        Format::Npy => npy(file.path()),
        Format::Npz => npz(file.path()),
        _ => Ok(()),
    });
    if let Err(error) = outcome {
        assert!(!error.to_string().contains(char::is_control), "{error:?}");
    }
}

fn folder(case: Case<'_>) {
    let parent = tempfile::tempdir().unwrap();
    let folder = parent.path().join("set");
    fs::create_dir_all(folder.join("map")).unwrap();
    let names = ["part-00000", "../set.mtd", "data", "index", "map/data", "map/index", "_SUCCESS"];
    let chosen = (0..).zip(names).filter(|&(bit, _)| case.option(bit));
    for ((_, name), part) in chosen.zip(parts(case.bytes)) {
        fs::write(folder.join(name), part).unwrap();
    }
    if let Format::SequenceFiles(files) = recognise(case, &folder) {
        assert!(fs::read(&files[0]).unwrap().starts_with(b"SEQ"));
    }
}

/// The elements, as they lie in memory.
fn in_pieces<T: Scalar>(
    read: impl FnOnce(&mut dyn FnMut(&[T]) -> Result<()>) -> Result<()>,
) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    read(&mut |piece| {
        bytes.extend_from_slice(bytemuck::cast_slice(piece));
        Ok(())
    })?;
    Ok(bytes)
}

/// A file that opens must read, and give the same elements whole, in pieces and by position.
fn npy(path: &Path) -> Result<()> {
    let (mut whole, pieces) = (NpyReader::open(path)?, NpyReader::open(path)?);
    with_scalar!(whole.header.data_type, T => {
        let mut values = Vec::<T>::new();
        whole.read_onto(whole.remaining(), &mut values).unwrap();
        let bytes = in_pieces::<T>(|take| pieces.for_each_piece(take)).unwrap();
        assert_eq!(bytes, bytemuck::cast_slice::<T, u8>(&values));
        let half = values.len() / 2;
        values[half..].fill(T::default());
        whole.plain_file.unwrap().open()?.read_at(half, &mut values[half..]).unwrap();
        assert_eq!(bytes, bytemuck::cast_slice::<T, u8>(&values));
    }, else unreachable!("an .npy of text is refused"));
    Ok(())
}

fn npz(path: &Path) -> Result<()> {
    if let Some(csr) = Csr::open(path)? {
        return with_scalar!(csr.data_type, T => sparse::<T>(&csr), else unreachable!("text is refused"));
    }
    let mut archive = NpzReader::open(path)?;
    (0..archive.names().len()).try_for_each(|index| {
        let array = archive.array(index)?.boxed();
        let (len, data_type) = (array.remaining(), array.header.data_type);
        with_scalar!(data_type, T => {
            assert_eq!(in_pieces::<T>(|take| array.for_each_piece(take))?.len(), len * size_of::<T>());
        }, else unreachable!("text is refused"));
        Ok(())
    })
}

/// The bands must hold distinct cells in order, and the dense form the same ones.
fn sparse<T: Scalar>(csr: &Csr) -> Result<()> {
    let cells = csr.rows.checked_mul(csr.cols).filter(|&cells| cells <= MOST_CELLS);
    let (mut dense, mut last) = (cells.map(|cells| vec![T::default(); cells]), None);
    csr.count_entries()?;
    csr.for_each_band::<T>(3, &mut |band| {
        for (row, col, value) in band.entries() {
            assert!(
                row < csr.rows && col < csr.cols && last.replace((row, col)) < Some((row, col))
            );
            if let Some(dense) = &mut dense {
                dense[row * csr.cols + col] = value;
            }
        }
        Ok(())
    })?;
    if let Some(dense) = dense {
        let bytes = in_pieces::<T>(|take| csr.for_each_dense_piece(take)).unwrap();
        assert_eq!(bytes, bytemuck::cast_slice::<T, u8>(&dense));
    }
    Ok(())
}

type Message = (Option<i16>, Vec<String>);

/// The messages of a stream that arrives `step` bytes at a time, and what ended it.
fn receive(
    mut codec: FrameCodec<Message>,
    bytes: &[u8],
    step: usize,
) -> (Vec<Message>, Result<(), String>) {
    let (mut messages, mut buffer) = (Vec::new(), BytesMut::new());
    let mut receive_all = || {
        for piece in bytes.chunks(step) {
            buffer.extend_from_slice(piece);
            while let Some(message) = codec.decode(&mut buffer)? {
                messages.push(message);
            }
        }
        codec.decode_eof(&mut buffer).map(|last| assert_eq!(last, None))
    };
    let end = receive_all().map_err(|error| {
        assert!(error.offset() <= Some(bytes.len() as u64), "{error}");
        error.to_string()
    });
    (messages, end)
}

fn frames(case: Case<'_>) {
    use LengthField::*;
    let mut codec = FrameCodec::new()
        .config(case.config())
        .length_includes_itself(case.option(2))
        .length_field([I32, U8, U16, U24, I64][usize::from(case.options >> 4) % 5]);
    if case.option(3) {
        codec = codec.max_frame_len(case.edits[0].0);
    }
    let received = within(case.budget(64), || receive(codec.clone(), case.bytes, usize::MAX));
    assert_eq!(receive(codec.clone(), case.bytes, case.step), received);

    // A bare NUL is read as one byte and written as two, so a message may no longer fit.
    let (mut messages, mut sent) = (received.0, BytesMut::new());
    messages.retain(|message| codec.encode(message.clone(), &mut sent).is_ok());
    assert_eq!(receive(codec, &sent, case.step), (messages, Ok(())));
}
