//! Reading and appending to UI logs.

use std::fs;
use std::io::Write;

use serde_dataoutput::ErrorKind;
use serde_dataoutput::nd4j::{NdArray, UiEvent, UiLog, UiLogReader, UiLogWriter, UiValue};

use crate::expected::assert_array;
use crate::histogram::assert_histogram;
use crate::support::flaky;
use crate::{assert_fails, bytes, vectors};

fn scalar(name: &str, value: f64) -> UiEvent {
    UiEvent::new(name, UiValue::Scalar(NdArray::scalar(value)))
}

#[test]
fn both_layouts_are_read_and_written_as_java_does() {
    for vector in vectors("uilog_") {
        let log = UiLog::from_reader(&vector.bytes[..]).unwrap();
        assert_eq!((log.is_beta4, log.unfinished), (vector.name == "uilog_beta4", None));

        // Starting from the first name, the writer has to keep to the layout that it finds.
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("log");
        fs::write(&path, &vector.bytes[..frame_ends(&vector.bytes)[1]]).unwrap();
        let mut writer = UiLogWriter::append(&path).unwrap();

        let (mut events, mut names) = (log.events.iter(), Vec::new());
        for expected in vector.expected["events"].as_array().unwrap() {
            let (content, timestamp) =
                (&expected["content"], expected["timestamp"].as_i64().unwrap());
            if let Some(name) = content["name"].as_str() {
                names.push(name);
                writer.register_name(name, timestamp).unwrap();
                continue;
            }
            let event = events.next().unwrap();
            assert_eq!(&*event.name, names[expected["name_index"].as_u64().unwrap() as usize]);
            assert_eq!(event.subtype as u64, expected["subtype"].as_u64().unwrap_or(0));
            assert_eq!(event.timestamp, timestamp);
            assert!(expected["iteration"] == event.iteration && expected["epoch"] == event.epoch);
            match &event.value {
                UiValue::Scalar(array) => assert_array(&vector.name, array, content),
                UiValue::Histogram(histogram) => assert_histogram(&vector.name, histogram, content),
                other => panic!("{other:?}"),
            }
            writer.write(event).unwrap();
        }
        assert_eq!(events.next(), None);
        assert_eq!(fs::read(&path).unwrap(), vector.bytes, "{}", vector.name);
    }
}

fn frame_ends(log: &[u8]) -> Vec<usize> {
    let length = |at: usize| u32::from_be_bytes(log[at..][..4].try_into().unwrap()) as usize;
    let next = |&at: &usize| (at < log.len()).then(|| at + 8 + length(at) + length(at + 4));
    std::iter::successors(Some(0), next).skip(1).collect()
}

#[test]
fn a_new_log_starts_as_javas_does_and_holds_every_kind_of_event() {
    let vector = || NdArray::vector(vec![1u8, 2]);
    let other = |event_type| UiValue::Other { event_type, content: vec![1, 2, 3] };
    let values = [
        UiValue::Array(vector()),
        UiValue::ArrayList(vec![vector(), NdArray::scalar(2f32)]),
        other(5),
    ];
    let events = values.map(|value| UiEvent::new("series", value));
    let mut writer = UiLogWriter::new(Vec::new()).unwrap();
    events.iter().for_each(|event| writer.write(event).unwrap());

    assert_fails(writer.write(&UiEvent::new("a", other(4))), ErrorKind::InvalidValue, "of its own");
    assert_fails(
        writer.write(&UiEvent::new("b", UiValue::Scalar(vector()))),
        ErrorKind::InvalidValue,
        "[2]",
    );
    assert_fails(writer.write(&scalar(&"n".repeat(4097), 0.0)), ErrorKind::LimitExceeded, "4096");

    let (ours, java) = (writer.into_inner(), bytes("uilog_current.bin"));
    assert!(ours.starts_with(&java[..frame_ends(&java)[0]]));
    let log = UiLog::from_reader(&ours[..]).unwrap();
    assert_eq!(log.events, events);
    let names: Vec<String> = log.arrays().into_iter().map(|(name, _)| name).collect();
    assert_eq!(names, ["series/0", "series/1/0", "series/1/1"]);
}

#[test]
fn scalars_of_mixed_types_make_a_series_of_doubles() {
    let mut writer = UiLogWriter::new(Vec::new()).unwrap();
    writer.write(&UiEvent::new("n", UiValue::Scalar(NdArray::scalar(2i8)))).unwrap();
    writer.write(&scalar("n", 0.5)).unwrap();
    let arrays = UiLog::from_reader(&writer.into_inner()[..]).unwrap().arrays();
    assert_eq!(arrays[0], ("n".to_owned(), NdArray::vector(vec![2.0, 0.5])));
}

#[test]
fn an_unfinished_frame_is_reported_and_the_earlier_ones_kept() {
    let whole = bytes("uilog_current.bin");
    let (ends, all) = (frame_ends(&whole), UiLog::from_reader(&whole[..]).unwrap().events);
    for len in 1..whole.len() {
        let log = UiLog::from_reader(&whole[..len]).unwrap();
        let complete = ends.iter().copied().rfind(|&end| end <= len).unwrap_or(0);
        let unfinished = (complete < len).then_some((complete as u64, (len - complete) as u64));
        assert_eq!(log.unfinished.map(|frame| (frame.offset, frame.len)), unfinished);
        assert_eq!(log.events, UiLog::from_reader(&whole[..complete]).unwrap().events);
        assert!(all.starts_with(&log.events));
    }
}

#[test]
fn a_reader_follows_a_growing_log() {
    let whole = bytes("m2.1/ui.log");
    let mut file = tempfile::NamedTempFile::new().unwrap();
    let (mut reader, mut events) = (UiLogReader::new(file.reopen().unwrap()), Vec::new());
    for piece in whole.chunks(7) {
        file.write_all(piece).unwrap();
        events.extend(reader.by_ref().map(Result::unwrap));
    }
    assert_eq!((events.len(), reader.unfinished()), (5, None));
    assert_eq!(events, UiLog::from_reader(&whole[..]).unwrap().events);
}

#[test]
fn appending_never_harms_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let (path, whole) = (folder.path().join("log"), bytes("m2.1/ui.log"));
    for (before, kind, words) in [
        (&whole[..whole.len() - 3], ErrorKind::UnexpectedEnd, "unfinished frame"),
        (b"not a log at all", ErrorKind::InvalidData, "UI log frame"),
    ] {
        fs::write(&path, before).unwrap();
        assert_fails(UiLogWriter::append(&path), kind, words);
        assert_eq!(fs::read(&path).unwrap(), before);
    }

    fs::write(&path, &whole).unwrap();
    let mut writer = UiLogWriter::append(&path).unwrap();
    let mut rival = UiLogWriter::append(&path).unwrap();
    let added = [scalar("loss", 0.25), scalar("new", 1.0)];
    added.iter().for_each(|event| writer.write(event).unwrap());
    assert_fails(rival.write(&scalar("other", 0.0)), ErrorKind::Io, "another writer");
    let after = fs::read(&path).unwrap();
    assert!(after.starts_with(&whole));
    assert_eq!(frame_ends(&after).len(), frame_ends(&whole).len() + 3);
    assert_eq!(UiLog::read_file(&path).unwrap().events[5..], added);
}

#[test]
fn nothing_is_written_after_a_torn_frame() {
    let mut writer = UiLogWriter::new(flaky::failing(Vec::new(), 50)).unwrap();
    assert_fails(writer.write(&scalar("a", 1.0)), ErrorKind::Io, "");
    assert_fails(writer.write(&scalar("a", 1.0)), ErrorKind::Io, "earlier write");
}
