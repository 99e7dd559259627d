//! Seeded values of every type, as `Goldens.java` wrote them.

use serde_dataoutput::{Config, ErrorKind, take_from_slice};

use crate::dice::Dice;
use crate::model::{Sample, assert_agrees_with_java};
use crate::support::damage;

const COUNT: usize = 120;
const RAW_NAN: &[u8] = include_bytes!("../golden/samples_raw_nan.bin");
const CANONICAL_NAN: &[u8] = include_bytes!("../golden/samples_canonical_nan.bin");

fn samples() -> Vec<Sample> {
    Dice(1).several(COUNT)
}

/// The bytes of each value in the golden file.
pub fn sample_bytes() -> Vec<&'static [u8]> {
    let mut rest = RAW_NAN;
    let values = std::iter::from_fn(|| {
        let (_, after) = take_from_slice::<Sample>(rest).ok()?;
        rest.split_off(..rest.len() - after.len())
    });
    let values: Vec<_> = values.collect();
    assert_eq!(values.len(), COUNT);
    values
}

#[test]
fn the_default_is_what_cache_data_output_writes() {
    assert_agrees_with_java(Config::new(), &samples(), RAW_NAN);
}

#[test]
fn canonical_nan_is_what_data_output_stream_writes() {
    assert_ne!(RAW_NAN, CANONICAL_NAN, "the samples need NaNs with payloads");
    assert_agrees_with_java(Config::new().canonical_nan(true), &samples(), CANONICAL_NAN);
}

#[test]
fn every_cut_is_an_unexpected_end() {
    for cut in sample_bytes().into_iter().flat_map(damage::cuts) {
        let error = crate::check::read_error::<Sample>(cut);
        assert_eq!(error.kind(), ErrorKind::UnexpectedEnd, "{error}");
        assert!(error.offset() <= Some(cut.len() as u64), "{error}");
    }
}

#[test]
fn damage_costs_little_memory_and_slices_and_streams_judge_it_alike() {
    // The default limit would spend most of the test on corrupted counts of `()`.
    let config = Config::new().max_empty_elements(1000);
    for bytes in sample_bytes().into_iter().filter(|bytes| bytes.len() < 300) {
        damage::assert_survives("a sample", bytes, 1 << 20, |damaged| {
            let sliced = config.take_from_slice::<Sample>(damaged).map(|(sample, _)| sample);
            let streamed: Result<Sample, _> = config.from_reader(damaged);
            let [sliced, streamed] = [sliced, streamed]
                .map(|read| read.ok().map(|sample| config.to_vec(&sample).unwrap()));
            assert_eq!(sliced, streamed);
        });
    }
}

#[test]
fn the_golden_file_has_every_kind_of_sample() {
    let kinds: std::collections::HashSet<_> =
        samples().iter().map(std::mem::discriminant).collect();
    assert_eq!(kinds.len(), 17);
}
