//! Recognising files, and reading them by path.

use std::fs;

use serde_dataoutput::nd4j::{
    ByteOrder, Codec, DataType, FileKind, FlatArray, Generation, NdArray, binary_serde,
    read_arrays, stream,
};
use serde_dataoutput::{ErrorKind, to_vec};

use crate::expected::{assert_array, describe, rows};
use crate::support::allocation::peak_during;
use crate::support::vector_path;
use crate::{NUMERIC_TYPES, assert_fails, bytes, can_read, random_arrays, vectors};

#[test]
fn every_vector_is_recognised() {
    for (prefix, kind) in [
        ("stream_", FileKind::Stream),
        ("binaryserde_", FileKind::BinarySerde),
        ("flatarray", FileKind::FlatArray),
        ("histogram_", FileKind::UiHistogram),
        ("uilog_", FileKind::UiLog),
        ("descriptor", FileKind::CompressionDescriptor),
        ("dataset_", FileKind::DataSet),
        ("normalizer_", FileKind::Normalizer),
    ] {
        for vector in vectors(prefix).iter().filter(|v| v.name != "histogram_numbins_unsigned") {
            assert_eq!(FileKind::of_bytes(&vector.bytes), Some(kind), "{}", vector.name);
            let path = vector_path(&format!("nd4j/{}.bin", vector.name));
            assert_eq!(FileKind::of_file(path).unwrap(), Some(kind), "{}", vector.name);
        }
    }
}

#[test]
fn whatever_is_written_is_recognised_and_nothing_else() {
    for array in random_arrays(&NUMERIC_TYPES) {
        let kind =
            |bytes: serde_dataoutput::Result<Vec<u8>>| FileKind::of_bytes(&bytes.unwrap()).unwrap();
        assert_eq!(kind(to_vec(&array)), FileKind::Stream);
        assert_eq!(kind(binary_serde::to_vec(&array)), FileKind::BinarySerde);
        let flat = FlatArray::new(array).with_byte_order(ByteOrder::LittleEndian);
        assert_eq!(kind(flat.to_bytes()), FileKind::FlatArray);
        assert_eq!(
            kind(flat.with_generation(Generation::UpToBeta).to_bytes()),
            FileKind::FlatArray
        );
    }
    let others: [&[u8]; 7] = [
        b"",
        &[0; 44],
        &[0; 500],
        b"\xac\xed\0\x05",
        b"SEQ\x06",
        b"\x93NUMPY\x01\0",
        b"PK\x03\x04 a.npy",
    ];
    assert_eq!(others.map(FileKind::of_bytes), [None; 7]);
    let random = &mut fastrand::Rng::with_seed(3);
    for _ in 0..2000 {
        let noise: Vec<u8> = (0..100).map(|_| random.u8(..)).collect();
        assert_eq!(FileKind::of_bytes(&noise), None);
    }
}

#[test]
fn every_array_that_nd4j_saved_comes_back_under_its_name() {
    let listed = rows::<3>(&bytes("m2.1/arrays.tsv"));
    for file in listed.chunk_by(|a, b| a[0] == b[0]).filter(|file| can_read(&file[0][0])) {
        let arrays = read_arrays(vector_path(&format!("nd4j/m2.1/{}", file[0][0]))).unwrap();
        assert_eq!(arrays.len(), file.len());
        for [file, name, description] in file {
            let (_, array) = arrays.iter().find(|(found, _)| found == name).unwrap();
            assert_eq!(&describe(array), description, "{name} of {file}");
        }
    }
}

#[test]
fn errors_name_the_file_and_the_cause() {
    let read = |name: &str| read_arrays(vector_path(&format!("nd4j/{name}")));
    assert_fails(read("missing.bin"), ErrorKind::Io, "missing.bin");
    assert_fails(read("README.md"), ErrorKind::Unsupported, "not a file that ND4J");
    assert_fails(read("normalizer_image.bin"), ErrorKind::Unsupported, "IMAGE_MIN_MAX");
    assert_fails(read("descriptor40_gzip.bin"), ErrorKind::Unsupported, "compression descriptor");
    if cfg!(not(feature = "model-zip")) {
        assert_fails(read("m2.1/model.zip"), ErrorKind::Unsupported, "`model-zip` feature");
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, &bytes("stream_float.bin")[..150]).unwrap();
    assert_fails(stream::Reader::open(&file), ErrorKind::UnexpectedEnd, "needs 24 bytes, but 21");
    fs::write(&file, &bytes("uilog_current.bin")[..500]).unwrap();
    assert_fails(read_arrays(&file), ErrorKind::UnexpectedEnd, "unfinished frame");
}

#[test]
fn a_file_takes_the_memory_of_its_array_and_little_more() {
    let array = NdArray::new(&[1000, 1001], (0..1_001_000).collect::<Vec<i32>>()).unwrap();
    let flat = FlatArray::new(array.clone());
    let file = tempfile::NamedTempFile::new().unwrap();
    for bytes in [
        to_vec(&array),
        stream::to_compressed_vec(&array, Codec::Noop),
        binary_serde::to_vec(&array),
        flat.to_bytes(),
        flat.with_byte_order(ByteOrder::LittleEndian).to_bytes(),
    ] {
        fs::write(&file, bytes.unwrap()).unwrap();
        let (arrays, peak) = peak_during(|| read_arrays(&file).unwrap());
        assert!(arrays[0].1 == array);
        assert!(peak < 4 * array.len() + (512 << 10), "{peak}");
    }
}

#[test]
fn a_large_flat_array_that_is_not_plain_numbers_is_read_too() {
    let strings = NdArray::vector(vec![serde_dataoutput::nd4j::RawString::from("text"); 10_000]);
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, FlatArray::new(strings.clone()).to_bytes().unwrap()).unwrap();
    assert!(*FlatArray::read_file(&file).unwrap().array() == strings);
}

#[test]
fn data_sets_and_normalizers_give_their_arrays() {
    let (data_set, normalizer) =
        (vectors("dataset_masks").remove(0), vectors("normalizer_min_max").remove(0));
    let parts =
        ["features", "labels", "features_mask", "labels_mask"].map(|part| &data_set.expected[part]);
    let statistics = [0, 1, 2, 3].map(|index| &normalizer.expected["arrays"][index]);
    for (file, names, expected) in [
        (&data_set.name, ["features", "labels", "featuresMask", "labelsMask"], parts),
        (&normalizer.name, ["min", "max", "labels/min", "labels/max"], statistics),
    ] {
        let arrays = read_arrays(vector_path(&format!("nd4j/{file}.bin"))).unwrap();
        assert!(arrays.iter().map(|(name, _)| name).eq(names));
        arrays.iter().zip(expected).for_each(|((name, array), it)| assert_array(name, array, it));
    }

    // Features that are their own labels, and then metadata that only Java reads.
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, [&[1 | 4 | 32], &bytes("stream_float.bin")[..], b"\xac\xed\0\x05"].concat())
        .unwrap();
    let arrays = read_arrays(&file).unwrap();
    assert_eq!(arrays[1..], [("labels".into(), arrays[0].1.clone())]);
}

#[test]
fn a_file_of_any_form_is_copied_to_a_flat_array_in_pieces() {
    let large = NdArray::new(&[1001, 1003], (0..1001 * 1003).collect::<Vec<i32>>()).unwrap();
    let (input, output) =
        (tempfile::NamedTempFile::new().unwrap(), tempfile::NamedTempFile::new().unwrap());
    let small = random_arrays(&[DataType::Short]).into_iter().take(10);
    for array in small.chain([large]) {
        let order = array.layout().order();
        let flat = FlatArray::new(array.into_order(order));
        let little = flat.clone().with_byte_order(ByteOrder::LittleEndian);
        for (bytes, expected) in [
            (to_vec(flat.array()), &little),
            (binary_serde::to_vec(flat.array()), &flat),
            (flat.to_bytes(), &little),
            (little.to_bytes(), &flat),
        ] {
            fs::write(&input, bytes.unwrap()).unwrap();
            let mut reader = stream::Reader::open(&input).unwrap();
            let (data_type, shape) = (reader.data_type(), reader.layout().shape());
            if data_type == DataType::Int {
                let (start, byte_order) = reader.place_of_elements().unwrap();
                let second = &fs::read(&input).unwrap()[start as usize + 4..][..4];
                assert_eq!(second, [[0, 0, 0, 1], [1, 0, 0, 0]][byte_order as usize]);
            }
            let file = fs::File::create(&output).unwrap();
            let mut writer =
                stream::Writer::flat_array(file, data_type, shape, order, expected.byte_order())
                    .unwrap();
            while let Some(piece) = reader.next_piece().unwrap() {
                assert!(piece.len() <= 1 << 16);
                writer.write_elements(piece).unwrap();
            }
            writer.finish().unwrap();
            assert!(fs::read(&output).unwrap() == expected.to_bytes().unwrap());
        }
    }

    let compressed = stream::Reader::open(vector_path("nd4j/beta3/float-int8.serde")).unwrap();
    assert_eq!(
        (compressed.codec(), compressed.generation()),
        (Some(Codec::Int8), Generation::Beta2To3)
    );
    assert_eq!(compressed.place_of_elements(), None);
    assert_eq!(compressed.into_array().unwrap().get(&[0, 1]), Some(&15f32));
    let too_big = stream::Writer::flat_array(
        Vec::new(),
        DataType::Long,
        &[1 << 28],
        Default::default(),
        ByteOrder::BigEndian,
    );
    assert_fails(too_big, ErrorKind::InvalidValue, "2 GiB");
}
