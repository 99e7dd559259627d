//! The stream form, whole and in pieces.

use std::io::{self, Read};

use serde::{Deserialize, Serialize};
use serde_dataoutput::nd4j::{DataType, Generation, NdArray, Order, RawString, stream};
use serde_dataoutput::{
    Config, ErrorKind, from_reader, from_slice, records, to_vec, to_vec_checked,
};

use crate::expected::{assert_array, data_type};
use crate::support::allocation::peak_during;
use crate::{NUMERIC_TYPES, assert_fails, bytes, random_arrays, vectors};

#[test]
fn every_mode_is_read_and_the_current_one_written() {
    for vector in vectors("stream_") {
        let (name, expected) = (&vector.name, &vector.expected);
        let array: NdArray = from_slice(&vector.bytes).unwrap();
        assert_array(name, &array, expected);
        assert_eq!(from_reader::<NdArray, _>(&vector.bytes[..]).unwrap(), array);

        let reader = stream::Reader::new(&vector.bytes[..]).unwrap();
        let generation = match expected["shape_mode"].as_str().unwrap() {
            "MIXED_DATA_TYPES" => Generation::Current,
            "LONG_SHAPE" => Generation::Beta2To3,
            _ => Generation::UpToBeta,
        };
        assert_eq!(reader.generation(), generation, "{name}");
        assert_eq!(reader.codec().map(|codec| codec.name()), expected["algorithm"].as_str());
        if reader.codec().is_none() {
            assert_eq!(array.data_type(), data_type(expected["dtype"].as_str().unwrap()));
            assert_eq!(to_vec(&array).unwrap() == vector.bytes, generation == Generation::Current);
        }
        assert_eq!(reader.into_array().unwrap(), array);
    }
}

#[test]
fn any_array_survives_inside_a_struct_in_either_byte_order() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Layer(String, NdArray, u8);

    for array in random_arrays(&NUMERIC_TYPES) {
        let layer = Layer("dense".into(), array, 7);
        assert_eq!(from_slice::<Layer>(&to_vec_checked(&layer).unwrap()).unwrap(), layer);
        let little = Config::new().little_endian(true);
        assert_eq!(little.from_slice::<Layer>(&little.to_vec(&layer).unwrap()).unwrap(), layer);
    }
}

#[test]
fn the_layout_of_0_4_rc3_8_is_read() {
    let shape = (2, [2, 3], [1, 2], "float", "real");
    let bytes = to_vec(&(shape, "HEAP", 6, "FLOAT", [1f32, 2., 3., 4., 5., 6.])).unwrap();
    let array: NdArray = from_slice(&bytes).unwrap();
    assert_eq!(array.layout().order(), Order::ColumnMajor);
    assert_eq!(array.into_vec::<f32>().unwrap(), [1., 3., 5., 2., 4., 6.]);
}

#[test]
fn an_empty_array_without_data_can_only_come_last() {
    let (empty, floats) = (bytes("m2.1/empty.stream"), bytes("stream_float.bin"));
    let last: Vec<_> = records::<NdArray, _>(&[&floats[..], &empty].concat()[..]).collect();
    assert_eq!(*last[1].as_ref().unwrap(), NdArray::vector(Vec::<i32>::new()));
    let written = to_vec(last[1].as_ref().unwrap()).unwrap();
    assert_eq!(written, to_vec(&NdArray::vector(Vec::<i32>::new())).unwrap());
    let first = from_slice::<(NdArray, NdArray)>(&[empty, floats].concat());
    assert_fails(first, ErrorKind::InvalidData, "Nd4j.empty()");
}

#[test]
fn strings_are_refused_both_ways() {
    assert_fails(
        from_slice::<NdArray>(&bytes("m2.1/strings.stream")),
        ErrorKind::Unsupported,
        "FlatArray",
    );
    assert_fails(
        to_vec(&NdArray::scalar(RawString::from("a"))),
        ErrorKind::InvalidValue,
        "FlatArray",
    );
}

/// The header of an array of floats that claims `count` of them.
pub fn header(shape_info: &[i64], count: i64) -> Vec<u8> {
    let mut bytes = to_vec(&("MIXED_DATA_TYPES", shape_info.len() as i64, "LONG")).unwrap();
    bytes.extend(shape_info.iter().flat_map(|word| word.to_be_bytes()));
    bytes.extend(to_vec(&("MIXED_DATA_TYPES", count, "FLOAT")).unwrap());
    bytes
}

#[test]
fn a_bad_shape_is_named_and_costs_no_memory() {
    use ErrorKind::{InvalidData, LimitExceeded, UnexpectedEnd};
    let huge = 1 << 30;
    let cases: [(&[i64], i64, ErrorKind, &str); 10] = [
        (&[1, huge, 1, 8192, 1, 99], huge, UnexpectedEnd, ""),
        (&[3, huge, huge, huge, 1, 1, 1, 8192, 1, 99], 1, InvalidData, "overflows"),
        (&[1, 2, 5, 8192, 1, 99], 2, InvalidData, "needs 6 elements, but the data has 2"),
        (&[1, 2, -1, 8192, 1, 99], 2, InvalidData, "outside the data"),
        (&[1, -2, 1, 8192, 1, 99], 2, InvalidData, "size -2"),
        (&[1, huge, 0, 8192, 1, 99], 1, LimitExceeded, "repeat"),
        (&[2, 2, 1, 8192, 1, 99], 2, InvalidData, "states rank 2"),
        (&[1, 2, 1, 8192, 1, 100], 2, InvalidData, "order is 100"),
        (&[1, 2, 1, 8200, 1, 99], 2, InvalidData, "marked empty"),
        (&[1, 2, 1, 8192, 1, 99], -2, InvalidData, "count -2"),
    ];
    for (shape_info, count, kind, words) in cases {
        let bytes = [header(shape_info, count), vec![0; 8]].concat();
        let ((), peak) = peak_during(|| {
            assert_fails(from_slice::<NdArray>(&bytes), kind, words);
            assert_fails(from_reader::<NdArray, _>(&bytes[..]), kind, words);
        });
        assert!(peak < 1 << 20, "{shape_info:?} took {peak} bytes");
        assert!(from_slice::<NdArray>(&bytes).unwrap_err().offset().is_some());
    }
}

#[test]
fn pieces_make_the_same_bytes_as_a_whole_array() {
    let big = NdArray::new(&[700, 300], (0..210_000).map(f64::from).collect::<Vec<_>>()).unwrap();
    for array in random_arrays(&NUMERIC_TYPES).into_iter().chain([big]) {
        let order = array.layout().order();
        let bytes = to_vec(&array.into_order(order)).unwrap();
        let mut reader = stream::Reader::new(&bytes[..]).unwrap();
        let mut writer =
            stream::Writer::new(Vec::new(), reader.data_type(), reader.layout().shape(), order)
                .unwrap();
        while let Some(piece) = reader.next_piece().unwrap() {
            writer.write_elements(piece).unwrap();
        }
        assert_eq!(writer.finish().unwrap(), bytes);
    }
}

#[test]
fn pieces_of_a_strided_array_follow_its_order() {
    let bytes = [header(&[1, 2, 2, 8192, 0, 99], 3), to_vec(&[1f32, 2., 3.]).unwrap()].concat();
    let mut reader = stream::Reader::new(&bytes[..]).unwrap();
    assert_eq!(reader.layout().strides(), [1]);
    assert_eq!(reader.next_piece().unwrap().unwrap().as_slice::<f32>().unwrap(), [1., 3.]);
    assert_eq!(reader.next_piece().unwrap(), None);
}

#[test]
fn pieces_take_constant_memory() {
    let count = 4 << 20;
    let input = io::Cursor::new(header(&[1, count, 1, 8192, 1, 99], count));
    let ((), peak) = peak_during(|| {
        let mut reader =
            stream::Reader::new(input.chain(io::repeat(0).take(4 * count as u64))).unwrap();
        let shape = reader.layout().shape();
        let mut writer =
            stream::Writer::new(io::sink(), DataType::Float, shape, Order::RowMajor).unwrap();
        while let Some(piece) = reader.next_piece().unwrap() {
            writer.write_elements(piece).unwrap();
        }
        writer.finish().unwrap();
    });
    assert!(peak < 1 << 20, "{peak}");
}

#[test]
fn the_piece_writer_and_reader_refuse_misuse() {
    use ErrorKind::InvalidValue;
    let mut writer = stream::Writer::new(Vec::new(), DataType::Int, &[3], Order::RowMajor).unwrap();
    assert_fails(writer.write(&[1f32]), InvalidValue, "3 more of type INT");
    assert_fails(writer.write(&[1, 2, 3, 4]), InvalidValue, "got 4");
    writer.write(&[1]).unwrap();
    assert_fails(writer.finish(), InvalidValue, "lacks 2");

    let bytes = [bytes("stream_float.bin"), vec![0]].concat();
    let mut reader = stream::Reader::new(&bytes[..]).unwrap();
    reader.next_piece().unwrap();
    assert_fails(reader.next_piece(), ErrorKind::TrailingBytes, "");
    assert_fails(reader.into_array(), InvalidValue, "already been read");
}
