//! NumPy's files, put together by hand. The conformance suite has the real thing.

use std::io::{Cursor, Read, Write};

use bytemuck::Pod;

pub fn npy_with_header(header: &str, data: &[u8]) -> Vec<u8> {
    [b"\x93NUMPY\x01\0", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data].concat()
}

/// `values` are in the order of the file, and each is turned to the byte order of `descr`.
pub fn npy<T: Pod>(descr: &str, fortran: bool, shape: &[usize], values: &[T]) -> Vec<u8> {
    let mut data = bytemuck::cast_slice(values).to_vec();
    if descr.starts_with('>') != cfg!(target_endian = "big") {
        data.chunks_mut(size_of::<T>()).for_each(<[u8]>::reverse);
    }
    let shape = String::from_iter(shape.iter().map(|size| format!("{size},")));
    let fortran = if fortran { "True" } else { "False" };
    let header =
        format!("{{'descr': '{descr}', 'fortran_order': {fortran}, 'shape': ({shape})}}\n");
    npy_with_header(&header, &data)
}

pub fn zip(entries: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn unzip(bytes: Vec<u8>) -> Vec<(String, Vec<u8>)> {
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let len = zip.len();
    let entry = |index| {
        let (mut entry, mut bytes) = (zip.by_index(index).unwrap(), Vec::new());
        entry.read_to_end(&mut bytes).unwrap();
        (entry.name().unwrap().into_owned(), bytes)
    };
    (0..len).map(entry).collect()
}

/// A matrix in SciPy's `format`, with CSR's three arrays.
pub fn scipy(
    format: &str,
    shape: [i64; 2],
    indptr: &[i32],
    indices: &[i64],
    data: Vec<u8>,
) -> Vec<u8> {
    zip(&[
        ("indices.npy", npy("<i8", false, &[indices.len()], indices)),
        ("indptr.npy", npy("<i4", false, &[indptr.len()], indptr)),
        ("format.npy", npy("|S3", false, &[], format.as_bytes())),
        ("shape.npy", npy("<i8", false, &[2], &shape)),
        ("data.npy", data),
    ])
}

/// The header of an `.npy` with its spaces taken out, and the elements.
pub fn parse<T: Pod>(npy: &[u8]) -> (String, Vec<T>) {
    let (header, data) = npy[10..].split_at(u16::from_le_bytes([npy[8], npy[9]]).into());
    let header = str::from_utf8(header).unwrap().split_whitespace().collect();
    (header, bytemuck::pod_collect_to_vec(data))
}
