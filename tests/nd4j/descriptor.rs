//! `CompressionDescriptor` and its enums.

use serde_dataoutput::nd4j::{
    CompressionAlgorithm, CompressionDescriptor, CompressionType, DataType,
};
use serde_dataoutput::{Config, ErrorKind, from_slice, to_vec};
use serde_test::{Token, assert_tokens};

use crate::{assert_fails, bytes, vectors};

#[test]
#[cfg(target_endian = "little")]
fn both_lengths_read_and_the_current_one_is_written_as_nd4j_does() {
    for vector in vectors("descriptor") {
        let descriptor = CompressionDescriptor::from_native_bytes(&vector.bytes).unwrap();
        let mut expected = vector.expected;
        expected["compression_algorithm"] = expected["algorithm"].clone();
        if vector.bytes.len() == 40 {
            expected["original_data_type"] = "UNKNOWN".into();
        }
        assert_eq!(descriptor, serde_json::from_value(expected).unwrap(), "{}", vector.name);
        assert_eq!(descriptor.to_native_bytes()[..vector.bytes.len()], vector.bytes);
    }
}

#[test]
fn serde_gives_javas_fields_big_endian() {
    let little = bytes("descriptor44_custom_large_uint64.bin");
    let descriptor: CompressionDescriptor =
        Config::new().little_endian(true).from_slice(&little).unwrap();
    let mut big = little;
    for field in [0..4, 4..8, 8..16, 16..24, 24..32, 32..40, 40..44] {
        big[field].reverse();
    }
    assert_eq!(to_vec(&descriptor).unwrap(), big);
    assert_eq!(from_slice::<CompressionDescriptor>(&big).unwrap(), descriptor);
}

#[test]
fn tokens_have_javas_names() {
    let descriptor =
        CompressionDescriptor::new(DataType::Half, 3, CompressionAlgorithm::UInt8).unwrap();
    assert_tokens(
        &descriptor,
        &[
            Token::Struct { name: "CompressionDescriptor", len: 7 },
            Token::Str("compression_type"),
            Token::UnitVariant { name: "CompressionType", variant: "LOSSY" },
            Token::Str("compression_algorithm"),
            Token::UnitVariant { name: "CompressionAlgorithm", variant: "UNIT8" },
            Token::Str("original_length"),
            Token::I64(6),
            Token::Str("compressed_length"),
            Token::I64(3),
            Token::Str("number_of_elements"),
            Token::I64(3),
            Token::Str("original_element_size"),
            Token::I64(2),
            Token::Str("original_data_type"),
            Token::UnitVariant { name: "DataType", variant: "HALF" },
            Token::StructEnd,
        ],
    );
}

#[test]
fn the_constructor_refuses_what_has_no_length() {
    let gzip =
        |data_type, count| CompressionDescriptor::new(data_type, count, CompressionAlgorithm::Gzip);
    assert_eq!(gzip(DataType::Long, 2).unwrap().compression_type, CompressionType::Lossless);
    assert_fails(gzip(DataType::Utf8, 2), ErrorKind::InvalidValue, "no fixed size");
    assert_fails(gzip(DataType::Long, 1 << 60), ErrorKind::InvalidValue, "2^63");
}

#[test]
fn other_lengths_and_ordinals_are_errors() {
    let descriptor =
        CompressionDescriptor::new(DataType::Float, 1, CompressionAlgorithm::Noop).unwrap();
    let mut bytes = descriptor.to_native_bytes().to_vec();
    bytes.push(0);
    for len in (0..=45).filter(|len| ![40, 44].contains(len)) {
        let kind = if len < 44 { ErrorKind::UnexpectedEnd } else { ErrorKind::TrailingBytes };
        assert_fails(CompressionDescriptor::from_native_bytes(&bytes[..len]), kind, "");
    }
    bytes[4..8].copy_from_slice(&8i32.to_ne_bytes());
    let error = CompressionDescriptor::from_native_bytes(&bytes[..44]).unwrap_err();
    assert_eq!(error.path(), "compression_algorithm");
}
