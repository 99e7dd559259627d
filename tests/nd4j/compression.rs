//! The codecs, in both forms.

use serde_dataoutput::nd4j::{Codec, DataType, NdArray, binary_serde, stream};
use serde_dataoutput::{ErrorKind, Result, from_slice, to_vec};

use crate::expected::rows;
use crate::support::allocation::peak_during;
use crate::{NUMERIC_TYPES, assert_fails, bytes, can_read, random_arrays};

#[test]
fn every_codec_decodes_as_the_releases_that_had_it_do() {
    for release in ["0.9.1", "beta3"] {
        for [file, data_type, values] in rows(&bytes(&format!("{release}/values.tsv"))) {
            if !can_read(&file) {
                continue;
            }
            let bytes = bytes(&format!("{release}/{file}"));
            let array = if file.ends_with(".stream") {
                from_slice(&bytes)
            } else {
                binary_serde::from_slice(&bytes).map(|record| record.array)
            };
            let array = array.unwrap_or_else(|error| panic!("{release}/{file}: {error}"));
            assert_eq!((array.data_type().name(), array.shape()), (&*data_type, &[2, 3][..]));
            let values: Vec<f64> = serde_json::from_str(&values).unwrap();
            assert_eq!(array.to_f64_vec().unwrap(), values, "{release}/{file}");
        }
    }
}

#[test]
fn lossless_codecs_keep_any_array() {
    let codecs = [Codec::Noop, Codec::Gzip];
    for array in random_arrays(&NUMERIC_TYPES).into_iter().step_by(3) {
        for &codec in &codecs[..1 + usize::from(cfg!(feature = "gzip"))] {
            let bytes = stream::to_compressed_vec(&array, codec).unwrap();
            assert_eq!(from_slice::<NdArray>(&bytes).unwrap(), array);
            let bytes = binary_serde::to_compressed_vec(&array, codec).unwrap();
            assert_eq!(binary_serde::from_slice(&bytes).unwrap().array, array);
        }
    }
}

#[test]
fn float16_gives_the_payload_that_nd4j_does() {
    for data_type in ["float", "double"] {
        let array = from_slice(&bytes(&format!("beta3/{data_type}-none.stream"))).unwrap();
        let java = bytes(&format!("beta3/{data_type}-float16.stream"));
        let payload = &java[java.len() - 12..];
        assert!(stream::to_compressed_vec(&array, Codec::Float16).unwrap().ends_with(payload));
        assert!(
            binary_serde::to_compressed_vec(&array, Codec::Float16).unwrap().ends_with(payload)
        );
    }
    let exact = NdArray::vector((-2048..=2048).map(f64::from).collect::<Vec<_>>());
    let bytes = stream::to_compressed_vec(&exact, Codec::Float16).unwrap();
    assert_eq!(from_slice::<NdArray>(&bytes).unwrap(), exact);
}

#[test]
fn what_cannot_be_compressed_is_refused() {
    let compress = |array, codec| stream::to_compressed_vec(&array, codec);
    let large = NdArray::vector(vec![f32::INFINITY, 7e4]);
    assert_fails(compress(large, Codec::Float16), ErrorKind::InvalidValue, "70000 is too large");
    assert_fails(compress(NdArray::scalar(1), Codec::Float16), ErrorKind::Unsupported, "not INT");
    assert_fails(
        compress(NdArray::scalar(1.0), Codec::Int8),
        ErrorKind::Unsupported,
        "only be read",
    );
}

/// Reads a vector that claims `count` floats under `codec`, in little memory.
fn decode(codec: &str, count: i64, payload: &[u8]) -> Result<NdArray> {
    let (mode, len) = ("MIXED_DATA_TYPES", payload.len() as i64);
    let shape = (mode, 6i64, "LONG", [1, count, 1, 8192, 1, 99]);
    let header = (shape, mode, len, "COMPRESSED", codec, [len, 4 * count, count], DataType::Float);
    let bytes = [&to_vec(&header).unwrap(), payload].concat();
    let (array, peak) = peak_during(|| from_slice(&bytes));
    assert!(peak < 1 << 20, "{codec} took {peak} bytes");
    array
}

#[test]
fn float8_has_its_special_values() {
    let array = decode("FLOAT8", 6, &[0x0f, 0x10, 0x6f, 0x70, 0xf0, 0x71]).unwrap();
    let values = array.into_vec::<f32>().unwrap();
    assert_eq!(values[..5], [15. / 64., 0.25, 15.5, f32::INFINITY, f32::NEG_INFINITY]);
    assert!(values[5].is_nan());
}

#[test]
fn a_payload_must_fit_its_count() {
    for codec in ["FLOAT16", "FLOAT8", "INT8", "UINT8", "INT16", "NOOP", "THRESHOLD"] {
        assert_fails(decode(codec, 1 << 28, &[0; 16]), ErrorKind::InvalidData, codec);
    }
    assert_fails(decode("NOOP", 1 << 28, &[]), ErrorKind::UnexpectedEnd, "");
    assert_fails(decode("FTHRESHOLD", 1, &[]), ErrorKind::InvalidData, "\"FTHRESHOLD\"");
}

#[test]
fn threshold_entries_add_up_and_its_count_is_limited() {
    let threshold = |count: i32, entries: &[i32]| {
        let header = [entries.len() as i32, count, 0.5f32.to_bits() as i32, 0];
        let payload: Vec<u8> = header.iter().chain(entries).flat_map(|w| w.to_le_bytes()).collect();
        decode("THRESHOLD", count.into(), &payload)
    };
    assert_eq!(threshold(3, &[3, -1, 3]).unwrap().into_vec::<f32>().unwrap(), [-0.5, 0., 1.]);
    for entry in [0, 4, -4, i32::MIN] {
        assert_fails(threshold(3, &[entry]), ErrorKind::InvalidData, "outside 3 elements");
    }
    assert_fails(threshold(1 << 29, &[1, 2]), ErrorKind::LimitExceeded, "2 entries");
}

#[test]
#[cfg(feature = "gzip")]
fn gzip_must_inflate_to_exactly_what_it_states() {
    use std::io::Write;
    let gzip = |count: i64, data_len: usize| {
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        encoder.write_all(&to_vec(&("MIXED_DATA_TYPES", count, "FLOAT")).unwrap()).unwrap();
        encoder.write_all(&vec![0; data_len]).unwrap();
        encoder.finish().unwrap()
    };
    use ErrorKind::{InvalidData, LimitExceeded};
    assert_eq!(decode("GZIP", 2, &gzip(2, 8)).unwrap(), NdArray::vector(vec![0f32; 2]));
    assert_fails(decode("GZIP", 2, &gzip(2, 4 << 20)), InvalidData, "past its stated size of 8");
    assert_fails(decode("GZIP", 2, &gzip(1 << 20, 4 << 20)), InvalidData, "not the stated 2");
    assert_fails(decode("GZIP", 1 << 29, &gzip(1 << 29, 8)), InvalidData, "GZIP payload");
    assert_fails(decode("GZIP", 1 << 31, &gzip(1 << 31, 8)), LimitExceeded, "over the limit");
    assert_fails(decode("GZIP", 2, &[gzip(2, 8), vec![0]].concat()), InvalidData, "1 bytes follow");
    let mut wrong_checksum = gzip(2, 8);
    *wrong_checksum.iter_mut().nth_back(5).unwrap() ^= 1;
    assert_fails(decode("GZIP", 2, &wrong_checksum), InvalidData, "checksum");
}

#[test]
#[cfg(not(feature = "gzip"))]
fn gzip_names_its_feature() {
    let read = from_slice::<NdArray>(&bytes("stream_compressed_gzip.bin"));
    assert_fails(read, ErrorKind::Unsupported, "`gzip` feature");
    let written = stream::to_compressed_vec(&NdArray::scalar(1), Codec::Gzip);
    assert_fails(written, ErrorKind::Unsupported, "`gzip` feature");
}
