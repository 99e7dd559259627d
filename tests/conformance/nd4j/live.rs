//! ND4J 1.0.0-M2.1 with its native library reads what we write, and we read what it writes.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use half::f16;
use serde_dataoutput::nd4j::{
    ByteOrder, Codec, DataType, EventSubtype, FlatArray, Layout, NdArray, Order, UiEvent,
    UiHistogram, UiLog, UiLogWriter, UiValue, binary_serde, read_arrays, stream,
};

use crate::expected::{describe, from_description, order, rows};
use crate::support::{java, stdout_of};

fn run(class: &str, paths: &[&Path]) -> Vec<u8> {
    stdout_of(java("nd4j", class).args(paths))
}

/// Writes `array` in the form, and under the codec, that a file's name asks for.
fn encode(name: &str, array: &NdArray) -> Vec<u8> {
    let codecs = [Codec::Gzip, Codec::Noop, Codec::Float16];
    let codec = codecs.into_iter().find(|codec| name.contains(&format!("-{codec}")));
    let flat = || FlatArray::new(array.clone());
    let bytes = match (name.rsplit('.').next().unwrap(), codec) {
        ("stream", None) => serde_dataoutput::to_vec(array),
        ("stream", Some(codec)) => stream::to_compressed_vec(array, codec),
        ("serde", None) => binary_serde::to_vec(array),
        ("serde", Some(codec)) => binary_serde::to_compressed_vec(array, codec),
        _ if name.contains("-LE") => flat().with_byte_order(ByteOrder::LittleEndian).to_bytes(),
        _ => flat().to_bytes(),
    };
    bytes.unwrap()
}

/// Whether ND4J's reader gets such a file right. It fails on the others when it wrote them itself,
/// so for those the proof is that our bytes are its own.
fn nd4j_reads(name: &str, array: &NdArray) -> bool {
    use DataType::*;
    let is_rows = array.layout().order() == Order::RowMajor;
    match (name.rsplit('.').next().unwrap(), array.data_type()) {
        _ if name.contains("-GZIP") || name.contains("-NOOP") => true,
        // It copies longs by way of doubles.
        ("serde", Long) => name.starts_with("small"),
        ("serde", Bool | BFloat16 | UInt16 | UInt32 | UInt64 | Utf8) => false,
        ("flat", _) if array.is_empty() => true,
        ("flat", UInt32 | UInt64) => false,
        ("flat", BFloat16 | UInt16) => is_rows && name.contains("-LE"),
        ("flat", UByte) => is_rows,
        _ => true,
    }
}

#[test]
fn arrays_of_every_type_go_both_ways_in_every_form() {
    let (theirs, ours) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let mut sent = BTreeMap::new();
    let mut send = |name: String, array: &NdArray, comes_back_as: String| {
        if nd4j_reads(&name, array) {
            fs::write(ours.path().join(&name), encode(&name, array)).unwrap();
            sent.insert(name, comes_back_as);
        }
    };

    let written = rows(&run("WriteArrays", &[theirs.path()]));
    assert!(written.len() > 500);
    for [name, letter, description] in written {
        let path = theirs.path().join(&name);
        let (java_bytes, (_, read)) =
            (fs::read(&path).unwrap(), read_arrays(&path).unwrap().remove(0));
        assert_eq!(describe(&read), description, "{name}");

        // Its gzip differs from ours, its NOOP has no length, and its Nd4j.empty() has no buffer.
        if !["-GZIP", "-NOOP", "-empty.stream"].iter().any(|part| name.contains(part)) {
            assert!(encode(&name, &read) == java_bytes, "{name} is not written as it was read");
        }
        let fresh = from_description(&description).into_order(order(&letter));
        if !["-GZIP", "-NOOP", "-empty"].iter().any(|part| name.contains(part)) {
            assert!(encode(&name, &fresh) == java_bytes, "{name} is not written as ND4J does");
        }
        if let Some(stem) = name.strip_suffix(".flat") {
            send(format!("{stem}-LE.flat"), &fresh, description.clone());
        }
        if name.contains("-empty") && name.ends_with(".stream") {
            send(format!("as-read-{name}"), &read, description.clone());
        }
        send(name, &fresh, description);
    }

    let longs = NdArray::vector(vec![-1i64 << 53, 7]);
    send("small-longs.serde".into(), &longs, describe(&longs));
    let gaps = Layout::with_strides(&[2, 2], &[1, 3], Order::RowMajor).unwrap();
    let strided = NdArray::with_layout(gaps, vec![1f32, 2., 3., 4., 5.]).unwrap();
    let halves = NdArray::new(&[2, 2], [1., 4., 2., 5.].map(f16::from_f32).to_vec()).unwrap();
    for form in ["stream", "serde", "flat"] {
        send(format!("strided.{form}"), &strided, describe(&strided));
    }
    for form in ["stream", "serde"] {
        send(format!("lossy-FLOAT16.{form}"), &strided, describe(&halves));
    }

    let read: BTreeMap<_, _> =
        rows(&run("ReadArrays", &[ours.path()])).into_iter().map(|[a, b]| (a, b)).collect();
    let wrong: Vec<_> = sent.keys().filter(|name| read.get(*name) != sent.get(*name)).collect();
    assert!(wrong.is_empty(), "ND4J misread {wrong:?}; the first as {:?}", read.get(wrong[0]));
}

#[test]
fn a_model_a_graph_and_a_log_go_both_ways() {
    let folder = tempfile::tempdir().unwrap();
    run("WriteFiles", &[folder.path()]);
    for [file, name, description] in rows(&fs::read(folder.path().join("arrays.tsv")).unwrap()) {
        let arrays: BTreeMap<_, _> =
            read_arrays(folder.path().join(&file)).unwrap().into_iter().collect();
        assert_eq!(describe(&arrays[&name]), description, "{name} of {file}");
    }

    let (new_log, their_log) = (folder.path().join("new.log"), folder.path().join("ui.log"));
    let theirs = UiLog::read_file(&their_log).unwrap().events;
    let event = |name: &str, value| UiEvent {
        subtype: EventSubtype::LearningRate,
        timestamp: 1 << 40,
        iteration: 9,
        epoch: 2,
        ..UiEvent::new(name, value)
    };
    let mut writer = UiLogWriter::append(&new_log).unwrap();
    writer.write(&event("rate", UiValue::Scalar(NdArray::scalar(1f32)))).unwrap();
    writer.write(&event("rate", UiValue::Array(NdArray::vector(vec![1i16, 2])))).unwrap();

    let mut writer = UiLogWriter::append(&their_log).unwrap();
    theirs.iter().for_each(|event| writer.write(event).unwrap());
    let histogram =
        UiHistogram::from_samples(&[0, 2, 2], 2).unwrap().with_labels(["lo", "hi"]).unwrap();
    writer.write(&event("new", UiValue::Histogram(histogram))).unwrap();
    writer
        .write(&event("loss", UiValue::ArrayList(vec![NdArray::scalar(1), NdArray::scalar(2i8)])))
        .unwrap();

    let printed = String::from_utf8(run("ReadLog", &[&new_log, &their_log])).unwrap();
    let lines: Vec<&str> = printed.lines().filter(|line| line.starts_with("name ")).collect();
    let ours = |name, value| {
        format!("name {name} subtype 3 time 1099511627776 iteration 9 epoch 2: {value}")
    };
    assert_eq!(
        lines[..3],
        ["name 0 is rate".into(), ours(0, "FLOAT [] 0000803f"), ours(0, "SHORT [2] 01000200")]
    );
    assert_eq!(lines[5..10], lines[10..15], "its own events, and our copies of them");
    let histogram = "kind 1, 2 bins, y LONG [2] 01000000000000000200000000000000, \
                     ranges DOUBLE [2] 00000000000000000000000000000040, lo, hi";
    assert_eq!(
        lines[15..],
        ["name 2 is new".into(), ours(2, histogram), ours(0, "2 arrays, the last BYTE [] 02")]
    );
}
