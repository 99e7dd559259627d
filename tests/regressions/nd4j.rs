use serde_dataoutput::nd4j::{FlatArray, NdArray, RawString, binary_serde};
use serde_dataoutput::{ErrorKind, from_slice};

use crate::support::vector;

#[track_caller]
fn replaced(mut bytes: Vec<u8>, old: &[u8], new: &[u8]) -> Vec<u8> {
    let start = bytes.windows(old.len()).position(|window| window == old).unwrap();
    bytes[start..][..old.len()].copy_from_slice(new);
    bytes
}

#[test]
fn a_32_bit_flat_array_with_the_highest_flag_set_is_written_again() {
    let end = |extras: i32| [extras, 1, b'c'.into()].map(i32::to_le_bytes).concat();
    let bytes = replaced(vector("nd4j/flatarray32_float_2x3.bin"), &end(0), &end(i32::MIN));
    assert_eq!(FlatArray::from_bytes(&bytes).unwrap().to_bytes().unwrap(), bytes);
}

#[test]
fn strides_cannot_multiply_what_a_codec_expands() {
    let dims = |dims: [i64; 4]| dims.map(i64::to_be_bytes).concat();
    let sound = vector("nd4j/beta3/float-threshold.stream");
    let repeating = replaced(sound, &dims([2, 3, 1, 2]), &dims([1024, 6, 0, 1]));
    assert_eq!(from_slice::<NdArray>(&repeating).unwrap_err().kind(), ErrorKind::LimitExceeded);
}

#[test]
fn strides_cannot_repeat_a_long_string() {
    let mut strings = vec![RawString::default(); 2000];
    strings[0] = "x".repeat(16_000).into();
    let sound = binary_serde::to_vec(&NdArray::new(&[2, 1000], strings).unwrap()).unwrap();
    let dims = |dims: [i64; 4]| dims.map(i64::to_le_bytes).concat();
    let repeating = replaced(sound, &dims([2, 1000, 1000, 1]), &dims([2, 1000, 1999, 0]));
    assert_eq!(binary_serde::from_slice(&repeating).unwrap_err().kind(), ErrorKind::LimitExceeded);
}
