//! BinarySerde records.

use serde_dataoutput::io::DataInput;
use serde_dataoutput::nd4j::{
    Codec, DataType, FlatArray, Generation, NdArray, RawString, binary_serde,
};
use serde_dataoutput::{ErrorKind, Result};

use crate::expected::{assert_array, data_type};
use crate::{NUMERIC_TYPES, assert_fails, bytes, random_arrays, vectors};

#[test]
fn all_three_generations_are_read_and_the_current_one_written() {
    for vector in vectors("binaryserde_") {
        let (name, expected) = (&vector.name, &vector.expected);
        let record = binary_serde::from_slice(&vector.bytes).unwrap();
        assert_array(name, &record.array, expected);
        let generation = match expected["generation"].as_str().unwrap() {
            "A" => Generation::UpToBeta,
            "B" => Generation::Beta2To3,
            _ => Generation::Current,
        };
        assert_eq!(record.generation, generation, "{name}");
        assert_eq!(
            binary_serde::read(&mut DataInput::new(&vector.bytes), Some(generation)).unwrap(),
            record
        );
        if let Some(descriptor) = record.descriptor {
            assert_eq!(descriptor.compressed_length, expected["descriptor"]["compressed_length"]);
            assert_eq!(record.array.data_type(), DataType::Float);
        } else {
            assert_eq!(record.array.data_type(), data_type(expected["dtype"].as_str().unwrap()));
            let written = binary_serde::to_vec(&record.array).unwrap();
            assert_eq!(written == vector.bytes, generation == Generation::Current);
        }
    }
}

#[test]
fn any_array_survives() {
    let six_words =
        FlatArray::from_bytes(&bytes("flatarray64_float_scalar_six_words.bin")).unwrap();
    let arrays = random_arrays(&[&NUMERIC_TYPES[..], &[DataType::Utf8]].concat());
    for array in arrays.into_iter().chain([six_words.into_array()]) {
        assert_eq!(
            binary_serde::from_slice(&binary_serde::to_vec(&array).unwrap()).unwrap().array,
            array
        );
    }
}

#[test]
fn a_type_in_doubt_is_said_and_the_caller_settles_it() {
    let mut longs = bytes("binaryserde_c_long.bin");
    let array = binary_serde::from_slice(&longs).unwrap().array;
    let extras = 8 + 8 * (2 * array.shape().len() + 1);
    longs[extras..][..8].fill(0);
    let read = |generation| binary_serde::read(&mut DataInput::new(&longs), generation);

    assert_fails(
        binary_serde::from_slice(&longs),
        ErrorKind::Unsupported,
        "HALF if ND4J 1.0.0-beta2",
    );
    assert_fails(read(None), ErrorKind::Unsupported, "LONG if ND4J 1.0.0-beta4");
    assert_eq!(read(Some(Generation::Current)).unwrap().array, array);
    assert_eq!(read(Some(Generation::Beta2To3)).unwrap().array.data_type(), DataType::Half);
    assert_fails(
        read(Some(Generation::UpToBeta)),
        ErrorKind::InvalidData,
        "not of ND4J 1.0.0-beta or",
    );
}

#[test]
fn a_record_is_read_out_of_an_aeron_message() {
    let record = bytes("binaryserde_c_float_f.bin");
    let message = [&1i32.to_le_bytes()[..], &record, &77i64.to_le_bytes()].concat();
    let mut input = DataInput::new(&message).little_endian(true);
    assert_eq!(input.read_int().unwrap(), 1);
    assert_eq!(
        binary_serde::read(&mut input, None).unwrap(),
        binary_serde::from_slice(&record).unwrap()
    );
    assert_eq!(input.read_long().unwrap(), 77);
    assert_fails(binary_serde::from_slice(&message[4..]), ErrorKind::TrailingBytes, "");
}

#[test]
fn strings_and_compressed_elements_may_be_permuted_but_not_repeated() {
    let strings =
        NdArray::new(&[2, 2], ["a", "b", "c", "d"].map(RawString::from).to_vec()).unwrap();
    let numbers = NdArray::new(&[2, 2], vec![1, 2, 3, 4]).unwrap();
    let restride = |bytes: Result<Vec<u8>>, strides: [i64; 2]| {
        let (mut bytes, old) = (bytes.unwrap(), [2i64, 2, 2, 2, 1].map(i64::to_le_bytes).concat());
        let shape = bytes.windows(old.len()).position(|window| window == old).unwrap();
        bytes[shape + 24..][..16].copy_from_slice(strides.map(i64::to_le_bytes).as_flattened());
        bytes
    };
    for (strides, refused) in [([1, 2], false), ([3, 0], true), ([1, 1], true)] {
        let record = |bytes| binary_serde::from_slice(&restride(bytes, strides)).map(drop);
        let flat = restride(FlatArray::new(strings.clone()).to_bytes(), strides);
        for outcome in [
            record(binary_serde::to_vec(&strings)),
            record(binary_serde::to_compressed_vec(&numbers, Codec::Noop)),
            FlatArray::from_bytes(&flat).map(drop),
        ] {
            assert_eq!(
                outcome.err().map(|e| e.kind()),
                refused.then_some(ErrorKind::LimitExceeded)
            );
        }
    }
}
