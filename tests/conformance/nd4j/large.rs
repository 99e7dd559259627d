//! An array past the 2 GiB at which Java's buffers end.

use std::fs::File;
use std::os::unix::fs::FileExt;

use serde_dataoutput::nd4j::{DataType, FlatArray, Order, binary_serde, stream};
use serde_dataoutput::{ErrorKind, serialized_size};

use crate::support::allocation::peak_during;

#[test]
fn a_stream_form_array_over_2_gib_is_read_and_written() {
    const COLUMNS: usize = (1 << 30) + 5;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("large.bin");
    // A sparse file: a header, zeros that take no disk, and one last element.
    let file = File::create(&path).unwrap();
    drop(stream::Writer::new(&file, DataType::UByte, &[2, COLUMNS], Order::RowMajor).unwrap());
    let len = file.metadata().unwrap().len() + 2 * COLUMNS as u64;
    file.write_all_at(&[7], len - 1).unwrap();

    let (array, peak) = peak_during(|| stream::read_file(&path).unwrap());
    assert_eq!(array.get::<u8>(&[1, COLUMNS - 1]), Some(&7));
    assert!(peak < 2 * COLUMNS + (1 << 20), "{peak}");

    assert_eq!(serialized_size(&array).unwrap() as u64, len);
    let (reader, writer) = std::io::pipe().unwrap();
    std::thread::scope(|scope| {
        scope.spawn(|| serde_dataoutput::to_writer(writer, &array).unwrap());
        let (mut reader, mut count, mut last) = (stream::Reader::new(reader).unwrap(), 0, None);
        while let Some(piece) = reader.next_piece().unwrap() {
            (count, last) = (count + piece.len(), piece.get_f64(piece.len() - 1));
        }
        assert_eq!((count, last), (2 * COLUMNS, Some(7.0)));
    });

    assert_eq!(binary_serde::to_vec(&array).unwrap_err().kind(), ErrorKind::InvalidValue);
    assert_eq!(FlatArray::new(array).to_bytes().unwrap_err().kind(), ErrorKind::InvalidValue);
}
