//! What each entry point promises beyond the bytes.

use std::collections::BTreeMap;
use std::net::Ipv4Addr;

use serde::{Deserialize, Serialize, Serializer};
use serde_dataoutput::io::{DataInput, DataOutput};
use serde_dataoutput::{
    Config, ErrorKind, append_to_vec, explain, from_reader, from_slice, records, serialized_size,
    take_from_slice, to_slice, to_vec, to_writer,
};

use crate::check::{both_ways, unhex, writes};
use crate::goldens::sample_bytes;
use crate::model::{Point, Sample};
use crate::support::allocation::peak_during;
use crate::support::damage;

/// The even numbers of a list, whose count nobody knows beforehand.
struct Evens(Vec<i32>);

impl Serialize for Evens {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().filter(|number| *number % 2 == 0))
    }
}

#[test]
fn the_free_functions_use_the_default_config() {
    let (value, bytes) = ((1i16, -f32::from_bits(0x7fc0_0001)), unhex("0001 ffc00001"));
    let (mut appended, mut streamed, mut buffer) = (Vec::new(), Vec::new(), [0; 6]);
    append_to_vec(&mut appended, &value).unwrap();
    to_writer(&mut streamed, &value).unwrap();
    assert_eq!(to_slice(&mut buffer, &value).unwrap(), serialized_size(&value).unwrap());
    assert_eq!([to_vec(&value).unwrap(), appended, streamed, buffer.into()], [bytes.as_slice(); 4]);

    assert_eq!(take_from_slice::<i16>(&bytes).unwrap(), (1, &bytes[2..]));
    assert_eq!(from_reader::<i16, _>(bytes.as_slice()).unwrap(), 1);
}

#[test]
fn types_get_their_compact_form() {
    both_ways(&Ipv4Addr::new(10, 0, 0, 1), &[10, 0, 0, 1]);
}

#[test]
fn to_slice_reports_every_buffer_that_is_too_small() {
    for bytes in sample_bytes() {
        let sample: Sample = from_slice(bytes).unwrap();
        for len in 0..bytes.len() {
            let error = to_slice(&mut vec![0; len], &sample).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::BufferFull, "{error}");
        }
    }
}

#[test]
fn append_to_vec_works_with_any_spare_capacity() {
    for bytes in sample_bytes() {
        let sample: Sample = from_slice(bytes).unwrap();
        writes(Config::new(), &sample, bytes);
        for capacity in 0..bytes.len().min(70) {
            let mut vec = Vec::with_capacity(capacity);
            append_to_vec(&mut vec, &sample).unwrap();
            assert_eq!(vec, bytes);
        }
    }
}

#[test]
fn an_unknown_count_is_filled_in() {
    writes(Config::new(), &Evens(vec![1, 2, 3, 4]), &unhex("00000002 00000002 00000004"));
    writes(Config::new(), &Evens(vec![1]), &unhex("00000000"));
    writes(Config::new().little_endian(true), &Evens(vec![2]), &unhex("01000000 02000000"));
}

#[test]
fn unknown_counts_nest_and_outlast_the_stream_buffer() {
    struct NonEmpty(Vec<Evens>);
    impl Serialize for NonEmpty {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.collect_seq(self.0.iter().filter(|evens| !evens.0.is_empty()))
        }
    }
    let lists = NonEmpty(vec![Evens((0..100_000).collect()), Evens(vec![]), Evens(vec![6])]);
    let expected = [2, 50_000].into_iter().chain((0..100_000).step_by(2)).chain([1, 6]);
    writes(Config::new(), &lists, &expected.flat_map(i32::to_be_bytes).collect::<Vec<_>>());
}

#[test]
fn collect_map_over_a_filter_writes_an_ordinary_count() {
    struct Positive(BTreeMap<u8, i8>);
    impl Serialize for Positive {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.collect_map(self.0.iter().filter(|(_, value)| **value > 0))
        }
    }
    writes(Config::new(), &Positive([(1, -1), (2, 5)].into()), &unhex("00000001 0205"));
}

#[test]
fn collect_str_writes_a_string() {
    writes(Config::new(), &format_args!("{}\0{}", 1, '😀'), &unhex("0009 31 c080 eda0bd edb880"));
}

#[test]
fn records_of_no_bytes_do_not_go_on_for_ever() {
    assert!(records::<(), _>(&[1u8][..]).take(100).count() < 100);
}

#[test]
fn the_offset_of_a_bad_record_counts_from_the_start_of_the_stream() {
    let bytes = [unhex("0001 61").repeat(50_000), unhex("0001 ff")].concat();
    let error = records::<String, _>(bytes.as_slice()).find_map(Result::err).unwrap();
    assert!((150_000..150_003).contains(&error.offset().unwrap()), "{error}");
}

const CONSTANT: usize = 256 << 10;

#[test]
fn decoding_takes_the_value_for_arrays_from_a_slice_and_otherwise_twice_that() {
    let bytes = to_vec(&vec![1.5f64; 300_001]).unwrap();
    let (_, peak) = peak_during(|| from_slice::<Vec<f64>>(&bytes).unwrap());
    assert!(peak <= bytes.len() + 1024, "{peak}");
    let (_, peak) = peak_during(|| from_reader::<Vec<f64>, _>(bytes.as_slice()).unwrap());
    assert!(peak <= 2 * bytes.len() + CONSTANT, "{peak}");

    let points = vec![Point { id: 1, layer: 2, weight: 3.0 }; 70_000];
    let bytes = to_vec(&points).unwrap();
    let (_, sliced) = peak_during(|| from_slice::<Vec<Point>>(&bytes).unwrap());
    let (_, streamed) = peak_during(|| from_reader::<Vec<Point>, _>(bytes.as_slice()).unwrap());
    assert!(sliced.max(streamed) <= 2 * size_of_val(points.as_slice()) + CONSTANT);
}

#[test]
fn streaming_takes_a_constant_buffer() {
    let value = (
        vec![1.5f64; 300_000],
        vec!["text"; 200_000],
        serde_bytes::ByteBuf::from(vec![0; 1 << 21]),
    );
    let (_, peak) = peak_during(|| to_writer(std::io::sink(), &value).unwrap());
    assert!(peak <= CONSTANT, "{peak}");
    let (_, peak) = peak_during(|| serialized_size(&value).unwrap());
    assert!(peak <= CONSTANT, "{peak}");

    let zeros = std::io::Read::take(std::io::repeat(0), 14 * 100_000);
    let (count, peak) = peak_during(|| records::<Point, _>(zeros).map(Result::unwrap).count());
    assert_eq!(count, 100_000);
    assert!(peak <= CONSTANT, "{peak}");
}

#[test]
fn the_public_serializer_and_deserializer_go_between_javas_calls() {
    for sample_bytes in sample_bytes() {
        let java = [&[7], sample_bytes, &[8]].concat();
        let mut input = DataInput::new(&java);
        assert_eq!(input.read_byte().unwrap(), 7);
        let sample =
            Sample::deserialize(&mut serde_dataoutput::Deserializer::new(&mut input)).unwrap();
        assert_eq!(input.read_byte().unwrap(), 8);

        let mut bytes = Vec::new();
        DataOutput::append_to_vec(&mut bytes, |out| {
            out.write_byte(7)?;
            sample.serialize(&mut serde_dataoutput::Serializer::new(out))?;
            out.write_byte(8)
        })
        .unwrap();
        assert_eq!(bytes, java);
    }
}

#[test]
fn explain_accounts_for_good_and_damaged_bytes() {
    for bytes in sample_bytes().into_iter().filter(|bytes| bytes.len() < 100) {
        assert!(!explain::<Sample>(bytes).to_string().contains("error:"));
        for cut in damage::cuts(bytes) {
            let error = from_slice::<Sample>(cut).unwrap_err().to_string();
            let report = explain::<Sample>(cut).to_string();
            assert!(report.contains(&error), "{error} is not in\n{report}");
        }
    }
}
