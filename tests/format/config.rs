//! The options and limits of `Config`.

use std::collections::BTreeMap;

use half::f16;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_dataoutput::{Config, ErrorKind, from_slice, to_vec};

use crate::check::{
    both_ways, both_ways_with, read_error, read_error_with, reads, unhex, write_error,
    write_error_with, writes,
};
use crate::dice::Dice;
use crate::model::{Chain, Sample, Shape};
use crate::support::vector_json;

#[test]
fn nan_follows_the_table_alone_and_in_arrays() {
    fn check<F: Serialize + DeserializeOwned + Copy>(nan: F, raw: &[u8], canonical: &[u8]) {
        for (config, bytes) in
            [(Config::new(), raw), (Config::new().canonical_nan(true), canonical)]
        {
            writes(config, &nan, bytes);
            writes(config, &vec![nan; 37], &[unhex("00000025"), bytes.repeat(37)].concat());
            let pairs = [unhex("00000025"), [&[0; 4], bytes].concat().repeat(37)].concat();
            writes(config, &vec![(0i32, nan); 37], &pairs);
            // Java does not normalise what it reads.
            assert_eq!(to_vec(&config.from_slice::<F>(raw).unwrap()).unwrap(), raw);
        }
    }
    for case in vector_json("jdk/nan_table.json")["cases"].as_array().unwrap() {
        let [raw, canonical] = ["systemds_CacheDataOutput", "DataOutputStream"]
            .map(|by| unhex(case[by].as_str().unwrap()));
        let bits = u64::from_str_radix(&case["bits"].as_str().unwrap()[2..], 16).unwrap();
        match raw.len() {
            4 => check(f32::from_bits(bits as u32), &raw, &canonical),
            _ => check(f64::from_bits(bits), &raw, &canonical),
        }
    }
}

#[test]
fn canonical_nan_leaves_half_floats_alone_as_write_short_does() {
    let config = Config::new().canonical_nan(true);
    writes(config, &vec![f16::from_bits(0xfe01)], &unhex("00000001 fe01"));
}

#[test]
fn every_nonzero_byte_reads_as_true() {
    for case in vector_json("jdk/read_boolean_table.json")["cases"].as_array().unwrap() {
        let (byte, java) = (unhex(case["input"].as_str().unwrap()), case["jdk"].as_bool().unwrap());
        reads(Config::new(), &byte, &java);
        reads(Config::new(), &byte, &java.then_some(()));
        let many: Vec<bool> = from_slice(&[unhex("00000064"), byte.repeat(100)].concat()).unwrap();
        assert_eq!(to_vec(&many).unwrap()[4..], [u8::from(java); 100]);
    }
}

#[test]
fn little_endian_turns_numbers_counts_and_variant_indexes() {
    let config = Config::new().little_endian(true);
    both_ways_with(
        config,
        &(0x0102i16, 0x0102_0304u32, 1.0f64),
        &unhex("0201 04030201 000000000000f03f"),
    );
    both_ways_with(config, &1u128, &unhex("0100000000000000 0000000000000000"));
    both_ways_with(config, &('€', vec![1i16, 2]), &unhex("ac20 02000000 0100 0200"));
    both_ways_with(config, &Shape::Rectangle(1, 2), &unhex("02000000 01000000 02000000"));
    writes(config.canonical_nan(true), &vec![-f32::NAN], &unhex("01000000 0000c07f"));
}

#[test]
fn little_endian_carries_every_type() {
    let config = Config::new().little_endian(true);
    for sample in Dice(4).several::<Sample>(200) {
        let bytes = config.to_vec(&sample).unwrap();
        assert_eq!(bytes.len(), to_vec(&sample).unwrap().len());
        both_ways_with(config, &sample, &bytes);
    }
}

/// A chain of `links` structs, each of which nests two levels, and its bytes.
fn chain(links: usize) -> (Chain, Vec<u8>) {
    let last = Chain { link: 0, next: None };
    let chain = (1..links).fold(last, |next, _| Chain { link: 0, next: Some(Box::new(next)) });
    (chain, [[0, 1].repeat(links - 1), vec![0, 0]].concat())
}

#[test]
fn the_default_depth_is_256() {
    let (value, bytes) = chain(128);
    both_ways(&value, &bytes);
    let (value, bytes) = chain(129);
    assert_eq!(write_error(&value).kind(), ErrorKind::LimitExceeded);
    assert_eq!(read_error::<Chain>(&bytes).kind(), ErrorKind::LimitExceeded);
    both_ways_with(Config::new().max_depth(300), &value, &bytes);
}

#[test]
fn a_wide_recursive_struct_at_the_default_depth_fits_a_small_stack() {
    #[derive(Deserialize)]
    #[expect(dead_code)]
    #[rustfmt::skip]
    struct Wide(u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, Option<Box<Wide>>);

    let thread = std::thread::Builder::new().stack_size(2 << 20);
    let reading = thread.spawn(|| read_error::<Wide>(&[1; 10_000]).kind()).unwrap();
    assert_eq!(reading.join().unwrap(), ErrorKind::LimitExceeded);
}

#[test]
fn the_writer_and_the_reader_meet_each_limit_at_the_same_value() {
    let depths = (0..7).map(|depth| Config::new().max_depth(depth));
    let empties = (0..4).map(|count| Config::new().max_empty_elements(count));
    let configs: Vec<_> = depths.chain(empties).collect();
    for sample in Dice(5).several::<Sample>(200) {
        let bytes = to_vec(&sample).unwrap();
        for config in &configs {
            let streamed: Result<Sample, _> = config.from_reader(bytes.as_slice());
            let written = config.to_vec(&sample).is_ok();
            assert_eq!(config.serialized_size(&sample).is_ok(), written, "{config:?} {sample:?}");
            assert_eq!(
                config.from_slice::<Sample>(&bytes).is_ok(),
                written,
                "{config:?} {sample:?}"
            );
            assert_eq!(streamed.is_ok(), written, "{config:?} {sample:?}");
        }
    }
}

#[test]
fn the_arrays_in_a_list_are_a_level_deeper() {
    let (rows, bytes) = (vec![[1_i16, 2]], unhex("00000001 0001 0002"));
    both_ways_with(Config::new().max_depth(2), &rows, &bytes);
    let shallow = Config::new().max_depth(1);
    assert_eq!(write_error_with(shallow, &rows).kind(), ErrorKind::LimitExceeded);
    assert_eq!(read_error_with::<Vec<[i16; 2]>>(shallow, &bytes).kind(), ErrorKind::LimitExceeded);
}

#[test]
fn the_default_allows_1_048_576_empty_elements() {
    let (allowed, refused) = (unhex("00100000"), unhex("00100001"));
    assert_eq!(to_vec(&vec![(); 1 << 20]).unwrap(), allowed);
    assert_eq!(from_slice::<Vec<()>>(&allowed).unwrap().len(), 1 << 20);
    assert_eq!(to_vec(&vec![(); (1 << 20) + 1]).unwrap_err().kind(), ErrorKind::LimitExceeded);
    assert_eq!(from_slice::<Vec<()>>(&refused).unwrap_err().kind(), ErrorKind::LimitExceeded);
}

#[test]
fn empty_elements_are_counted_over_a_whole_value_but_afresh_for_each_record() {
    let config = Config::new().max_empty_elements(10);
    both_ways_with(config, &vec![vec![(); 5]; 2], &unhex("00000002 00000005 00000005"));

    let too_many = (vec![vec![(); 5]; 2], BTreeMap::from([((), ())]));
    let bytes = unhex("00000002 00000005 00000005 00000001");
    assert_eq!(write_error_with(config, &too_many).kind(), ErrorKind::LimitExceeded);
    let error = read_error_with::<(Vec<Vec<()>>, BTreeMap<(), ()>)>(config, &bytes);
    assert_eq!(error.kind(), ErrorKind::LimitExceeded);
}
