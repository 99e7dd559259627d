//! `UiHistogram`.

use serde_dataoutput::nd4j::{NdArray, RawString, UiHistogram};
use serde_dataoutput::{ErrorKind, from_slice, to_vec};
use serde_json::{Value, json};

use crate::expected::assert_array;
use crate::{assert_fails, bytes, vectors};

pub fn assert_histogram(name: &str, histogram: &UiHistogram, expected: &Value) {
    assert_eq!(json!(histogram.kind()), expected["type"], "{name}");
    assert_eq!(histogram.len(), expected["numbins"], "{name}");
    assert_eq!(json!(histogram.labels()), expected["binlabels"], "{name}");
    for (array, field) in [(histogram.y(), "y"), (histogram.bin_ranges(), "binranges")] {
        assert_eq!(array.is_none(), expected[field].is_null(), "{name}");
        array.inspect(|array| assert_array(name, array, &expected[field]));
    }
}

#[test]
fn javas_vectors_are_read_and_written_identically() {
    for vector in vectors("histogram_") {
        let read = UiHistogram::from_bytes(&vector.bytes);
        if vector.name == "histogram_numbins_unsigned" {
            assert_fails(read, ErrorKind::InvalidData, "states 4000000000 bins, but y has 0");
            continue;
        }
        let histogram = read.unwrap();
        assert_histogram(&vector.name, &histogram, &vector.expected);
        assert_eq!(histogram.to_bytes().unwrap(), vector.bytes, "{}", vector.name);

        let nested = (1u8, histogram, 2u8);
        let bytes = to_vec(&nested).unwrap();
        assert_eq!(bytes, to_vec(&(1u8, &vector.bytes, 2u8)).unwrap());
        assert_eq!(from_slice::<(u8, UiHistogram, u8)>(&bytes).unwrap(), nested);
        assert_eq!(serde_json::from_value::<(u8, UiHistogram, u8)>(json!(nested)).unwrap(), nested);
    }
}

#[test]
fn each_constructor_gives_javas_bytes_and_the_right_bins() {
    let bounds =
        |histogram: &UiHistogram| histogram.bins().map(|bin| bin.bounds).collect::<Vec<_>>();

    let discrete = UiHistogram::discrete(NdArray::vector(vec![4, 0, 9])).unwrap();
    let discrete = discrete.with_labels(["cat", "dog", "bird"]).unwrap();
    assert_eq!(discrete.to_bytes().unwrap(), bytes("histogram_discrete.bin"));
    let last = discrete.bins().last().unwrap();
    assert_eq!((last.label, last.bounds, last.value), (Some("bird"), None, 9.0));

    let equal =
        UiHistogram::equal_spacing(-1.0, 1.0, NdArray::vector(vec![1f32, 5., 3., 0.])).unwrap();
    assert_eq!(equal.to_bytes().unwrap(), bytes("histogram_equal_spacing.bin"));
    assert_eq!(bounds(&equal), [(-1.0, -0.5), (-0.5, 0.0), (0.0, 0.5), (0.5, 1.0)].map(Some));

    let ranges = [(0.0, 1.0), (1.0, 4.0), (4.0, 9.0)];
    let custom = UiHistogram::custom(&ranges, NdArray::vector(vec![10i64, 20, 5])).unwrap();
    assert_eq!(custom.to_bytes().unwrap(), bytes("histogram_custom.bin"));
    assert_eq!(bounds(&custom), ranges.map(Some));
}

#[test]
fn an_inconsistent_one_is_an_error_however_it_comes() {
    use ErrorKind::InvalidValue;
    let y = || NdArray::vector(vec![1, 2]);
    assert_fails(
        UiHistogram::discrete(y()).unwrap().with_labels(["a"]),
        InvalidValue,
        "1 labels for 2",
    );
    assert_fails(UiHistogram::discrete(NdArray::scalar(1)), InvalidValue, "must be a vector");
    assert_fails(
        UiHistogram::discrete(NdArray::vector(vec![RawString::default()])),
        InvalidValue,
        "numeric",
    );
    assert_fails(UiHistogram::equal_spacing(1.0, 0.0, y()), InvalidValue, "from 1 to 0");
    assert_fails(UiHistogram::custom(&[(0.0, 1.0)], y()), InvalidValue, "shape [2, 1]");
    assert_fails(UiHistogram::custom(&[(0.0, 1.0), (1.0, f64::NAN)], y()), InvalidValue, "bin 1");

    let mut json = json!(UiHistogram::discrete(y()).unwrap());
    json["kind"] = "CUSTOM".into();
    assert!(
        serde_json::from_value::<UiHistogram>(json).unwrap_err().to_string().contains("no ranges")
    );

    // The bin count and the label count are the first two words that hold a 3.
    let sound = bytes("histogram_discrete.bin");
    let threes = (0..sound.len()).step_by(4).filter(|&at| sound[at..][..4] == [3, 0, 0, 0]);
    for (at, words) in threes.zip(["states 2 bins, but y has 3", "2 labels for 3 bins"]) {
        let mut changed = sound.clone();
        changed[at] = 2;
        assert_fails(UiHistogram::from_bytes(&changed), ErrorKind::InvalidData, words);
    }
}

#[test]
fn every_sample_is_counted_in_the_bin_whose_bounds_hold_it() {
    let random = &mut fastrand::Rng::with_seed(2);
    for scale in [0.1, 1e-320, 1e-9, f64::MAX / 20.0].into_iter().cycle().take(200) {
        let samples: Vec<f64> = (0..50).map(|_| f64::from(random.i8(-20..=20)) * scale).collect();
        let histogram = UiHistogram::from_samples(&samples, random.usize(1..45)).unwrap();
        for (index, bin) in histogram.bins().enumerate() {
            let ((lower, upper), is_last) = (bin.bounds.unwrap(), index + 1 == histogram.len());
            let inside = |&&x: &&f64| lower <= x && (x < upper || is_last && x == upper);
            assert_eq!(bin.value, samples.iter().filter(inside).count() as f64);
        }
        assert_eq!(histogram.bins().map(|bin| bin.value).sum::<f64>(), 50.0);
    }
}

#[test]
fn samples_with_no_range_get_one() {
    let range = |samples: &[f32]| {
        UiHistogram::from_samples(samples, 2).unwrap().bin_ranges().unwrap().to_f64_vec()
    };
    assert_eq!(range(&[3.0, 3.0]).unwrap(), [2.5, 3.5]);
    assert_eq!(range(&[]).unwrap(), [0.0, 1.0]);
    assert_fails(
        UiHistogram::from_samples(&[0.0, f64::NAN], 2),
        ErrorKind::InvalidValue,
        "sample 1 is NaN",
    );
    assert_fails(UiHistogram::from_samples(&[0.0], 0), ErrorKind::InvalidValue, "0 bins");
}

#[test]
fn bars_are_in_proportion_and_labels_stay_text() {
    let y = NdArray::vector(vec![8.0, 0.0, 2.5, f64::NAN]);
    let histogram =
        UiHistogram::discrete(y).unwrap().with_labels(["é", "b", "\x1b[2J", "d\n"]).unwrap();
    let lines =
        ["é          ████ 8", "b               0", "\\u{1b}[2J  █▎   2.5", "d\\n             NaN"];
    assert_eq!(format!("{histogram:4}").lines().collect::<Vec<_>>(), lines);

    let narrow = UiHistogram::equal_spacing(1000.0, 1000.02, NdArray::vector(vec![0, 0])).unwrap();
    assert_eq!(format!("{narrow:1}"), "[1000, 1000.01)       0\n[1000.01, 1000.02]    0\n");
}
